/* SPDX-License-Identifier: GPL-2.0-only */
/* GPUs on paper: topologies, sets from text, and reports filled in by a test. */
#ifndef SUPPORT_DESK_H
#define SUPPORT_DESK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include <gpuperf/analysis.h>
#include <gpuperf/error.h>

#define DESK_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Both the timestamp and the shader clock, so that a tick, a clock and a nanosecond are one. */
#define DESK_HZ 1000000000ULL

#define assert_ok(call) \
	do { \
		if ((call) < 0) \
			fail_msg("%s", gpuperf_error()); \
	} while (0)

/* @call fails with @error, and a message that holds @words. */
#define assert_refused(call, error, words) desk_refused(call, error, words)
void desk_refused(int ret, int error, const char *words);

/* An Intel chip such as "acmgt3" with these XeCores, or an AMD one. Valid until the next call. */
const struct gpuperf_gpu *desk_intel(const char *chip, uint64_t cores);
const struct gpuperf_gpu *desk_amd(unsigned int ip_version);

/* A file with this content, valid until the next call. */
const char *desk_file(const void *data, size_t size);

/* Load a set from the text of a metric file; or from just its counter elements. */
int desk_load(const struct gpuperf_gpu *gpu, const char *xml, const char *name,
	      struct gpuperf_set **set);
int desk_counters(const struct gpuperf_gpu *gpu, const char *counters, struct gpuperf_set **set);

#define COUNTER(symbol, type, equation) \
	"<counter symbol_name='" symbol "' data_type='" type "' equation='" equation "'/>\n"

/* A set on its unit. SPM counters get @instances each, laid side by side. */
struct desk_sampling {
	struct gpuperf_sampling sampling;
	struct gpuperf_unit_info unit;
	struct gpuperf_format format;
	struct gpuperf_placement placements[4096];
};

void desk_sample(struct desk_sampling *desk, const struct gpuperf_gpu *gpu,
		 const struct gpuperf_set *set, unsigned int instances);

/* Store the low bits of @value in a counter of a report. */
void desk_put(const struct gpuperf_format *format, uint8_t *report, unsigned int kind,
	      unsigned int number, uint64_t value);

/* A seeded generator. */
uint64_t desk_random(uint64_t *seed);
void desk_scramble(void *data, size_t size, uint64_t *seed);

#define DESK_ROWS	2048
#define DESK_COLUMNS	128

struct desk_cell {
	union gpuperf_value value;
	uint8_t state;
	double share;
	uint64_t covered_ns;
	/* In a row of regions. */
	struct gpuperf_spread spread;
};

/* Every row that the analysis has given. */
extern struct desk_results {
	struct gpuperf_analysis *analysis;
	size_t nr_rows;
	size_t nr_columns;
	char symbols[DESK_COLUMNS][96];
	struct gpuperf_row rows[DESK_ROWS];
	char regions[DESK_ROWS][16];
	/* Its pointers are stale. */
	struct gpuperf_region named[DESK_ROWS];
	/* By the number of the cause's bit. */
	uint64_t unmeasured_ns[DESK_ROWS][16];
	struct gpuperf_row total;
	struct desk_cell cells[DESK_ROWS][DESK_COLUMNS];
	/* As the analysis ended: its verdict, and its notices, a line each. */
	int verdict;
	char notices[2048];
} desk;

/* Forget the results and start an analysis; feed it; flush and free it. */
void desk_begin(struct gpuperf_query query);
void desk_feed(struct gpuperf_event event);
void desk_end(void);

const struct desk_cell *desk_cell(size_t row, const char *symbol);

/* The value of a cell, which must be exact. */
uint64_t desk_integer(size_t row, const char *symbol);
double desk_real(size_t row, const char *symbol);

/* A handler that does nothing. */
int desk_ignore(const struct gpuperf_result *result, void *data);

/* Analyse random reports of a set, as totals and row by row. Returns 0 or a negative errno. */
int desk_exercise(const struct gpuperf_gpu *gpu, const struct gpuperf_set *set);

#endif
