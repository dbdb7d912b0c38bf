/* SPDX-License-Identifier: GPL-2.0-only */
/* Read a file back, and hold every report in it to a synthetic GPU's truth. */
#ifndef SUPPORT_REPLAY_H
#define SUPPORT_REPLAY_H

#include "synth.h"

struct replay {
	int error;
	char text[4096];	/* the error and the notices */
	uint64_t samplings;
	uint64_t reports;
	uint64_t first;		/* number of the first report */
	uint64_t end;		/* and one past the last */
	uint64_t lost;
	uint64_t missed;
	uint64_t clocks;
	uint64_t worst_ns;	/* the largest error in a CPU time */
	uint64_t tick_hz;
	uint64_t period_ns;
	uint64_t context_mask;	/* all ones if the GPU has none */
	uint16_t gap;
	uint16_t flags;
	char marker[64];	/* the last one's name */
};

/* The test fails if a report differs, is out of order, or follows a hole that is not marked. */
struct replay replay_file(const struct synth *synth, const char *path);
struct replay replay_bytes(const struct synth *synth, const void *data, size_t size);
struct replay replay_pipe(const struct synth *synth, const void *data, size_t size);

/* An empty file with no name in any folder; the path is valid until the next call. */
const char *scratch_file(void);

struct bytes {
	uint8_t *data;
	size_t size;
};

/* The caller frees the data. */
struct bytes file_bytes(const char *path);
void bytes_append(struct bytes *bytes, const void *data, size_t size);

#define assert_says(replay, words) \
	do { \
		const char *said_ = (replay).text, *words_ = (words); \
		if (!strstr(said_, words_)) \
			fail_msg("no '%s' in '%s'", words_, said_); \
	} while (0)

#endif
