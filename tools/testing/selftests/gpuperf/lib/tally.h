/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Adds up the records of one file, by read() or by mmap, and aborts the test if
 * time ever falls or a header disagrees with its report.
 */
#ifndef GPUPERF_SELFTESTS_TALLY_H
#define GPUPERF_SELFTESTS_TALLY_H

#include "stream.h"

#define TALLY_MAX_COUNTERS	64

struct tally {
	/* Optional: called for each record, while @last and @previous are the one before. */
	void (*visit)(struct tally *tally, const struct gpuperf_record *record, const __u8 *report);
	void *data;

	int fd;
	struct gpuperf_config config;
	struct gpuperf_format format;
	struct gpuperf_placement placements[TALLY_MAX_COUNTERS];

	__u64 records;
	__u64 lost;
	__u64 missed;
	__u64 gaps;
	__u32 gap_causes;
	__u32 flags;
	struct gpuperf_record first;
	struct gpuperf_record last;
	/* The least and most ticks between neighbours that no loss or gap parts. */
	__u64 min_step;
	__u64 max_step;

	/* Differences, by field kind and counter number; none spans a loss or a gap. */
	__u64 totals[GPUPERF_FIELD_PEC + 1][TALLY_MAX_COUNTERS];
	/* SPM: the sum for each of the first placements. */
	__u64 sums[TALLY_MAX_COUNTERS];
	__u8 previous[STREAM_MAX_REPORT];
};

/* Start a tally of a file that has a stream. */
void tally_init(struct tally *tally, int fd);
void tally_add(struct tally *tally, const struct gpuperf_record *record, const __u8 *report);

/*
 * read() until there is no more, and submit a job that is due. Returns what ended
 * the reading: 0 for end of file, or an errno.
 */
int tally_read(struct tally *tally);
void tally_map(struct tally *tally, struct stream_map *map);

/* Step the GPU by @ns in strides of @stride, reading after each. */
void tally_run(struct tally *tally, struct sim *sim, __u64 ns, __u64 stride);

/* Field @index of a run, from a raw report. */
__u64 tally_field(const struct gpuperf_field *field, unsigned int index, const __u8 *report);

/* Whether the count and every total equal the truth of @unit, such as "oag"; else says why. */
bool tally_is_true(const struct tally *tally, struct sim *sim, const char *unit);

/* Whether an idle GPU runs a short stream, and it gives every report that @unit wrote. */
bool tally_stream_works(struct sim *sim, struct gpuperf_config config, const char *unit);

#endif /* GPUPERF_SELFTESTS_TALLY_H */
