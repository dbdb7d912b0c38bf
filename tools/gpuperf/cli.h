/* SPDX-License-Identifier: MIT */
#ifndef CLI_H
#define CLI_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include <gpuperf/gpuperf.h>

#include "sheet.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))

#define EXIT_USAGE 2

#define MAX_GATES 256
#define MAX_RUNS 10000

#define NS_PER_MS 1000000ULL
#define NS_PER_S 1000000000ULL

enum option_id {
	OPT_DEVICE,
	OPT_UNIT,
	OPT_SET,
	OPT_METRICS,
	OPT_METRICS_FILE,
	OPT_PERIOD,
	OPT_EVERY_SAMPLE,
	OPT_DURATION,
	OPT_COUNT,
	OPT_REPEAT,
	OPT_INTERVAL,
	OPT_EACH,
	OPT_PER_CONTEXT,
	OPT_PER_PROCESS,
	OPT_PER_INSTANCE,
	OPT_REGIONS,
	OPT_HOT_SPOTS,
	OPT_CODE,
	OPT_TIME,
	OPT_FAIL_IF,
	OPT_WALL_CLOCK,
	OPT_HEADER,
	OPT_FORMAT,
	OPT_OUTPUT,
	OPT_TO,
	OPT_LAST,
	OPT_COMPRESS,
	OPT_YIELD,
	OPT_ATTACH,
	OPT_ROTATE,
	OPT_CLOCK,
	OPT_RING_SIZE,
	OPT_WAKEUP,
	OPT_DEADLINE,
	OPT_STATS,
	OPT_BEGIN,
	OPT_END,
	OPT_LISTEN,
	OPT_COUNTERS,
	OPT_IF_LISTED,
	OPT_ALL_SETS,
	OPT_SAMPLE,
	OPT_SEED,
	OPT_QUIET,
	OPT_HELP,
	NR_OPTIONS
};

#define OPT(name) (1ULL << OPT_##name)

/* What picks the counters, what run_live() honours, and what shapes the results. */
#define OPTS_SELECT (OPT(DEVICE) | OPT(UNIT) | OPT(SET) | OPT(METRICS) | OPT(METRICS_FILE))
#define OPTS_LIVE \
	(OPTS_SELECT | OPT(PERIOD) | OPT(DURATION) | OPT(COUNT) | OPT(YIELD) | OPT(ATTACH) | \
	 OPT(ROTATE) | OPT(CLOCK) | OPT(RING_SIZE) | OPT(WAKEUP) | OPT(DEADLINE) | OPT(STATS) | \
	 OPT(EVERY_SAMPLE) | OPT(QUIET))
#define OPTS_RESULTS \
	(OPT(INTERVAL) | OPT(EACH) | OPT(PER_CONTEXT) | OPT(PER_INSTANCE) | OPT(HOT_SPOTS) | \
	 OPT(PER_PROCESS) | OPT(REGIONS) | OPT(CODE) | OPT(WALL_CLOCK) | OPT(FORMAT) | OPT(OUTPUT))

struct options {
	uint64_t given;				/* OPT() bits */
	struct gpuperf_request request;
	struct gpuperf_output_options output;
	uint64_t duration_ns;
	uint64_t count;
	uint64_t repeat;
	const char *gates[MAX_GATES];		/* each --fail-if */
	size_t nr_gates;
	const char *to;
	const char *begin;
	const char *end;
	const char *listen;
	const char *list_file;
	uint64_t last;
	uint64_t sample;
	uint64_t seed;
	char **args;				/* the operands, then NULL */
	int nr_args;
	char **command;				/* what follows "--", or NULL */
};

struct verb {
	const char *name;
	const char *operands;			/* for the usage line */
	const char *summary;
	const char *examples;			/* whole lines, indented by two */
	uint64_t options;			/* OPT() bits that it takes */
	uint64_t required;			/* and those that it needs */
	int min_args;
	int max_args;
	bool takes_command;
	int (*run)(struct options *options);	/* returns the exit status */
};

extern const struct verb list_verb, stat_verb, top_verb, record_verb, report_verb, diff_verb,
			 export_verb, mark_verb, serve_verb, sim_verb, attach_verb, detach_verb,
			 doctor_verb, index_verb;

/* options.c: returns 0 or EXIT_USAGE. */
int parse_options(const struct verb *verb, int argc, char **argv, struct options *options);
void print_help(const struct verb *verb);
/* Returns the index of @word in @words, which end with NULL, or complains and returns -1. */
int choose(const char *what, const char *word, const char *const *words);
/* The same for a format, whose names the library gives. */
int choose_format(const char *what, const char *word, const char *(*name)(unsigned int format));

/* In any letter case, and with '*' for any text. */
bool name_matches(const char *pattern, const char *name);

/* message.c: a line on standard error, made printable. The last three return an exit status. */
__attribute__((format(__printf__, 1, 2))) void say(const char *format, ...);
__attribute__((format(__printf__, 1, 2))) int fail(const char *format, ...);
__attribute__((format(__printf__, 1, 2))) int fail_usage(const char *format, ...);
int fail_library(void);

/* Rewrite a message from the library so that its remedy names options. Returns @text. */
char *name_options(char *text);
/* Shown only at a terminal, once the work has taken a while; say() clears it. */
__attribute__((format(__printf__, 1, 2))) void progress(const char *format, ...);
void progress_clear(void);
void progress_disable(void);
uint64_t monotonic_ns(void);

/* run.c: each feeds a sink, prints notices and errors, and returns the exit status. */
int run_live(const struct options *options, struct gpuperf_sink *sink);
int run_file(struct gpuperf_source *source, struct gpuperf_sink *sink);
/* Start sampling within the limits that the options set; returns 0 or a negative errno. */
int open_live(const struct options *options, struct gpuperf_source **source);

/* results.c: write the results of a file, or of GPUs if @source is NULL. */
int show_results(const struct options *options, struct gpuperf_source *source);
/* The columns that a table may take: more than usual only on a wider terminal. */
size_t table_width(const struct options *options);
/* NaN if it was not measured. */
double column_value(const struct gpuperf_column *column, size_t row);
/* Write a sheet to standard output in the chosen format, and free it. */
int show_sheet(const struct options *options, struct sheet *sheet);

/* header.c: say where a recording comes from. Returns the exit status. */
int show_header(const struct options *options, const char *path);

/* list.c: NULL if the device has no such unit. */
const struct gpuperf_unit_info *find_unit_by_id(const struct gpuperf_device *device, uint32_t id);
/* Such as "8086:56a0". */
struct gpuperf_text pci_id_text(uint16_t vendor_id, uint16_t device_id);
/* For a GPU that no back end reaches: a sentence, valid until the next call, or NULL. */
const char *pci_next_step(const struct gpuperf_pci_gpu *gpu);

/* listed.c: pass each name in a file to @take. Both return an exit status. */
int read_listed_names(const char *path, int (*take)(const char *name, void *data), void *data);

#endif /* CLI_H */
