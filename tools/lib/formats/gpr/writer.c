// SPDX-License-Identifier: MIT
/* The recorder: events into blocks, and blocks into a file or a flight recorder. */

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <gpuperf/recording.h>
#include <gpuperf/text.h>

#include "describe.h"
#include "base/error.h"
#include "flight.h"
#include "base/sized.h"

/* Small enough to stay in cache between a reader's checksum and its sums. */
#define BLOCK_TARGET	(256U << 10)

/* A flight recorder drops whole blocks, so it needs this many to stay nearly full. */
#define FLIGHT_BLOCKS	16
#define FLIGHT_MIN	(64U << 10)

#define FLUSH_NS	100000000
#define TIMES_SIZE	(2 * sizeof(uint64_t))
#define MAX_BATCH	4096
#define MAX_TEXT	1024

struct gpuperf_recorder {
	char *path;
	ZSTD_CCtx *zstd;
	struct gp_flight *flight;
	size_t block_target;
	struct gp_block_writer writer;
	bool started;
	uint64_t flushed_ns;

	uint64_t indices[GP_MAX_SAMPLINGS];	/* by stream */
	size_t descriptions;			/* their bytes */
	uint64_t reports;
	uint64_t lost;
	uint64_t gaps;
	uint64_t written;			/* reports in the finished file */
	bool simulated;
	struct gp_block_writer snapshot_writer;
	char snapshot[PATH_MAX];
	char summary[PATH_MAX + 256];

	/* Reports gather here, so that many short events make one block. */
	const struct gpuperf_sampling *batch;
	struct gp_reports_head head;
	uint64_t gpu_ticks[MAX_BATCH];
	uint64_t time_ns[MAX_BATCH];
	struct gp_block block;
	struct gp_block packed;
};

static int set_up(struct gpuperf_recorder *recorder, const struct gpuperf_recorder_options *options)
{
	recorder->block_target = BLOCK_TARGET;
	recorder->path = strdup(options->path);
	if (!recorder->path)
		return gp_no_memory();

	if (options->flags & GPUPERF_RECORDER_COMPRESS) {
		recorder->zstd = ZSTD_createCCtx();
		if (!recorder->zstd)
			return gp_no_memory();
	}
	if (options->last) {
		if (options->last / FLIGHT_BLOCKS < BLOCK_TARGET)
			recorder->block_target = options->last / FLIGHT_BLOCKS;
		recorder->flight = gp_flight_new(options->last);
		if (!recorder->flight)
			return gp_no_memory();
	}
	return 0;
}

static int check(const struct gpuperf_recorder_options *options)
{
	uint64_t most = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 2;

	if (options->flags & ~GPUPERF_RECORDER_COMPRESS || !options->path)
		return gp_fail(EINVAL,
			       "the recorder's options lack a path, or have an unknown flag");
	if (options->last && (options->last < FLIGHT_MIN || options->last > most))
		return gp_fail(EINVAL,
			       "a flight recorder holds from %s to half of memory, which is %s",
			       gpuperf_size_text(FLIGHT_MIN).text, gpuperf_size_text(most).text);
	return 0;
}

int gpuperf_recorder_open(const struct gpuperf_recorder_options *options,
			  struct gpuperf_recorder **recorder)
{
	struct gpuperf_recorder_options copy;
	struct gpuperf_recorder *new;
	int ret;

	ret = gp_copy_sized(&copy, sizeof(copy), options, "gpuperf_recorder_options") ?:
	      check(&copy);
	if (ret)
		return ret;

	new = calloc(1, sizeof(*new));
	ret = new ? set_up(new, &copy) : gp_no_memory();
	if (ret)
		gpuperf_recorder_close(new);
	else
		*recorder = new;
	return ret;
}

static int start(struct gpuperf_recorder *recorder)
{
	if (recorder->writer.file.name)
		return gp_outfile_status(&recorder->writer.file);
	if (recorder->started)
		return gp_fail(EBADF, "%s is not open for recording", recorder->path);

	recorder->started = true;
	return gp_block_writer_open(&recorder->writer, recorder->path);
}

/* Send off the payload that has been built in the recorder's block. */
static int emit(struct gpuperf_recorder *recorder, enum gp_block_type type, size_t size,
		unsigned int stream)
{
	const struct gp_block_header *header = &recorder->block.header;

	gp_block_seal(&recorder->block.header, type, size);
	if (recorder->zstd)
		header = gp_block_compress(recorder->zstd, header, &recorder->packed);
	if (recorder->flight)
		return gp_flight_add(recorder->flight, header, stream,
				     type == GP_BLOCK_REPORTS ? recorder->head.count : 0);

	gp_block_write(&recorder->writer, header);
	return gp_outfile_status(&recorder->writer.file);
}

static int emit_batch(struct gpuperf_recorder *recorder)
{
	const struct gpuperf_sampling *sampling = recorder->batch;
	size_t count = recorder->head.count;
	uint8_t *at = recorder->block.payload;

	if (!sampling)
		return 0;

	recorder->batch = NULL;
	at = mempcpy(at, &recorder->head, sizeof(recorder->head));
	at += count * sampling->format->report_size;
	at = mempcpy(at, recorder->gpu_ticks, count * sizeof(uint64_t));
	at = mempcpy(at, recorder->time_ns, count * sizeof(uint64_t));
	return emit(recorder, GP_BLOCK_REPORTS, at - recorder->block.payload, sampling->stream);
}

static void begin_batch(struct gpuperf_recorder *recorder, const struct gpuperf_event *event,
			bool first)
{
	recorder->batch = event->sampling;
	recorder->head = (struct gp_reports_head){
		.size = sizeof(recorder->head),
		.sampling = event->sampling->id,
		.index = recorder->indices[event->sampling->stream],
		.lost = first ? event->lost : 0,
		.missed = first ? event->missed : 0,
		.gap = first ? event->gap : 0,
		.flags = event->flags,
	};
}

static void gather(struct gpuperf_recorder *recorder, const struct gpuperf_event *event,
		   size_t first, size_t count)
{
	size_t size = event->sampling->format->report_size, have = recorder->head.count;
	uint8_t *to = recorder->block.payload + sizeof(recorder->head) + have * size;
	const uint8_t *from = (const uint8_t *)event->reports + first * event->stride;

	if (event->stride == size)
		memcpy(to, from, count * size);
	else
		for (size_t i = 0; i < count; i++)
			memcpy(to + i * size, from + i * event->stride, size);
	memcpy(recorder->gpu_ticks + have, event->gpu_ticks + first, count * sizeof(uint64_t));
	memcpy(recorder->time_ns + have, event->time_ns + first, count * sizeof(uint64_t));
	recorder->head.count += count;
	recorder->indices[event->sampling->stream] += count;
}

static int add_reports(struct gpuperf_recorder *recorder, const struct gpuperf_event *event)
{
	size_t full = recorder->block_target / (event->sampling->format->report_size + TIMES_SIZE);
	bool follows = recorder->batch == event->sampling && recorder->head.flags == event->flags &&
		       !event->lost && !event->missed && !event->gap;
	int ret = follows ? 0 : emit_batch(recorder);
	size_t done = 0;

	full = full > MAX_BATCH ? MAX_BATCH : full ?: 1;
	recorder->reports += event->count;
	recorder->lost += event->lost + event->missed;
	recorder->gaps += !!(event->gap & ~GPUPERF_GAP_SWITCH);

	while (!ret) {
		size_t count;

		if (!recorder->batch)
			begin_batch(recorder, event, !done);
		count = full - recorder->head.count;
		if (count > event->count - done)
			count = event->count - done;
		if (count)
			gather(recorder, event, done, count);
		done += count;

		if (recorder->head.count == full)
			ret = emit_batch(recorder);
		if (done == event->count)
			break;
	}
	return ret;
}

static size_t put_text(uint8_t *to, const char *text)
{
	size_t length = strnlen(text, MAX_TEXT);

	memcpy(to, text, length);
	to[length] = '\0';
	return length + 1;
}

static int add_moment(struct gpuperf_recorder *recorder, const struct gpuperf_event *event)
{
	bool marker = event->type == GPUPERF_EVENT_MARKER;
	struct gp_moment_head head = {
		.size = sizeof(head),
		.sampling = event->sampling->id,
		.gpu_ticks = *event->gpu_ticks,
		.time_ns = *event->time_ns,
		.tag = event->tag,
	};
	size_t size = sizeof(head);

	memcpy(recorder->block.payload, &head, size);
	if (marker)
		size += put_text(recorder->block.payload + size, event->name ?: "");
	return emit(recorder, marker ? GP_BLOCK_MARKER : GP_BLOCK_CLOCK, size,
		    event->sampling->stream);
}

static int add_sampling(struct gpuperf_recorder *recorder, const struct gpuperf_sampling *sampling)
{
	ssize_t size = gp_sampling_write(sampling, recorder->block.payload, GP_BLOCK_MAX);

	if (size < 0)
		return (int)size;
	/* Readers would refuse the whole file. */
	if (recorder->descriptions + size > GP_MAX_DESCRIPTIONS)
		return gp_fail(E2BIG,
			       "a recording holds at most %u MiB of metric descriptions; choose fewer sets or units",
			       GP_MAX_DESCRIPTIONS >> 20);

	recorder->descriptions += size;
	recorder->simulated |= sampling->gpu->info->flags & GPUPERF_DEVICE_SIMULATED;
	return emit(recorder, GP_BLOCK_SAMPLING, size, sampling->stream);
}

int gpuperf_recorder_flush(struct gpuperf_recorder *recorder)
{
	if (!recorder->writer.file.name || recorder->flight)
		return 0;
	return emit_batch(recorder) ?: gp_outfile_flush(&recorder->writer.file);
}

static int flush_if_due(struct gpuperf_recorder *recorder)
{
	struct timespec now;
	uint64_t now_ns;

	clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
	now_ns = now.tv_sec * 1000000000ULL + now.tv_nsec;
	if (now_ns - recorder->flushed_ns < FLUSH_NS)
		return 0;

	recorder->flushed_ns = now_ns;
	return gpuperf_recorder_flush(recorder);
}

int gpuperf_recorder_add(struct gpuperf_recorder *recorder, const struct gpuperf_event *event)
{
	int ret = start(recorder);

	if (ret)
		return ret;
	if (event->sampling->id >= GP_MAX_SAMPLINGS || event->sampling->stream >= GP_MAX_SAMPLINGS)
		return gp_fail(E2BIG, "a recording holds at most %d configurations",
			       GP_MAX_SAMPLINGS);

	switch (event->type) {
	case GPUPERF_EVENT_REPORTS:
		ret = add_reports(recorder, event);
		break;
	case GPUPERF_EVENT_SAMPLING:
		ret = emit_batch(recorder) ?: add_sampling(recorder, event->sampling);
		break;
	case GPUPERF_EVENT_CLOCK:
	case GPUPERF_EVENT_MARKER:
		ret = emit_batch(recorder) ?: add_moment(recorder, event);
		break;
	}
	return ret ?: flush_if_due(recorder);
}

int gpuperf_recorder_note(struct gpuperf_recorder *recorder, const char *text)
{
	return start(recorder) ?: emit_batch(recorder) ?:
	       emit(recorder, GP_BLOCK_NOTE, put_text(recorder->block.payload, text), 0);
}

int gpuperf_recorder_snapshot(struct gpuperf_recorder *recorder, const char **path)
{
	struct gp_block_writer *writer = &recorder->snapshot_writer;
	unsigned int number = 0;
	int ret;

	if (!recorder->flight || !strcmp(recorder->path, "-"))
		return gp_fail(EINVAL,
			       "a snapshot needs a flight recorder that writes to a named file");

	do {
		if (snprintf(recorder->snapshot, PATH_MAX, "%s.%u", recorder->path,
			     ++number) >= PATH_MAX)
			return gp_fail(ENAMETOOLONG, "the snapshot's name is too long");
	} while (!access(recorder->snapshot, F_OK));

	ret = emit_batch(recorder) ?: gp_block_writer_open(writer, recorder->snapshot);
	if (ret)
		return ret;

	*path = recorder->snapshot;
	gp_flight_write(recorder->flight, writer);
	return gp_block_writer_finish(writer);
}

int gpuperf_recorder_finish(struct gpuperf_recorder *recorder)
{
	int ret;

	/* A file that could not be made has had its error. */
	if (recorder->started && !recorder->writer.file.name)
		return -EBADF;

	ret = start(recorder) ?: emit_batch(recorder);
	if (ret)
		return ret;

	recorder->written = recorder->reports;
	if (recorder->flight)
		recorder->written = gp_flight_write(recorder->flight, &recorder->writer);
	return gp_block_writer_finish(&recorder->writer);
}

const char *gpuperf_recorder_summary(struct gpuperf_recorder *recorder)
{
	char newest[64] = "";

	if (recorder->written < recorder->reports)
		snprintf(newest, sizeof(newest), "the newest %ju of ", recorder->written);
	snprintf(recorder->summary, sizeof(recorder->summary),
		 "wrote %s%ju %sreports to %s (%s); %ju lost, %ju gaps",
		 newest, recorder->reports, recorder->simulated ? "simulated " : "",
		 strcmp(recorder->path, "-") ? recorder->path : "standard output",
		 gpuperf_size_text(recorder->writer.file.written).text, recorder->lost,
		 recorder->gaps);
	return recorder->summary;
}

void gpuperf_recorder_close(struct gpuperf_recorder *recorder)
{
	if (!recorder)
		return;

	gp_outfile_close(&recorder->writer.file);
	gp_flight_free(recorder->flight);
	ZSTD_freeCCtx(recorder->zstd);
	free(recorder->path);
	free(recorder);
}
