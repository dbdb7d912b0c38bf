// SPDX-License-Identifier: MIT
/* The recorder: events into blocks, and blocks into a file or a flight recorder. */

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include <gpuperf/recording.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/sized.h"
#include "describe.h"
#include "facts.h"
#include "flight.h"
#include "formats/sink.h"
#include "index.h"
#include "reports.h"

/* Small enough to stay in cache between a reader's checksum and its sums. */
#define BLOCK_TARGET	(256U << 10)

/* A flight recorder drops whole blocks, so it needs this many to stay nearly full. */
#define FLIGHT_BLOCKS	16
#define FLIGHT_MIN	(64U << 10)

/* A description or a block of facts is compressed from this size on. */
#define WORTH_ZSTD	4096

#define FLUSH_NS	100000000
#define TIMES_SIZE	(2 * sizeof(uint64_t))
#define MAX_BATCH	4096

struct recorder {
	struct gpuperf_sink sink;
	char *path;
	bool compress;
	ZSTD_CCtx *zstd;
	struct gp_flight *flight;
	size_t block_target;
	struct gp_index *index;
	struct gp_block_writer writer;
	uint64_t flushed_ns;

	uint64_t indices[GP_MAX_SAMPLINGS];	/* by stream */
	size_t descriptions;			/* their bytes */
	uint64_t reports;
	uint64_t lost;
	uint64_t gaps;
	uint64_t kept;				/* reports in the finished file */
	bool simulated;
	char snapshot[PATH_MAX];
	char summary[PATH_MAX + 256];

	/* Reports gather here, so that many short events make one block. */
	const struct gpuperf_sampling *batch;
	struct gp_reports_head head;
	uint64_t gpu_ticks[MAX_BATCH];
	uint64_t time_ns[MAX_BATCH];
	struct gp_block block;
	struct gp_block by_column;
	struct gp_block compressed;
};

struct recorded_stream {
	struct gp_sink_stream base;
	bool in_gap;
};

static int emit_sealed(struct recorder *recorder, const struct gp_block_header *header,
		       bool worth_zstd, struct gp_block_about about)
{
	if (recorder->compress || worth_zstd)
		header = gp_block_compress(recorder->zstd, header, &recorder->compressed);
	if (recorder->flight)
		return gp_flight_add(recorder->flight, header, &about);

	gp_block_write(&recorder->writer, header, &about);
	return gp_writer_status(&recorder->sink.out);
}

/* Send off the payload that has been built in the recorder's block. */
static int emit_block(struct recorder *recorder, enum gp_block_type type, size_t size,
		      struct gp_block_about about)
{
	gp_block_seal(&recorder->block.header, type, 0, size);
	return emit_sealed(recorder, &recorder->block.header, size >= WORTH_ZSTD, about);
}

/*
 * A flight recorder lets go of most blocks, so it spends time on them only if asked to. In fresh
 * counts zstd finds repeats, which packing would hide from it.
 */
static bool should_pack(const struct recorder *recorder, const struct gpuperf_format *format)
{
	return recorder->compress ? gp_reports_are_running(format) : !recorder->flight;
}

/* Returns whether the batch is now sealed in the recorder's other block. */
static bool pack_batch(struct recorder *recorder, const struct gpuperf_format *format)
{
	const struct gp_report_arrays arrays = {
		recorder->block.payload + sizeof(recorder->head), recorder->gpu_ticks,
		recorder->time_ns, recorder->head.count,
	};
	struct gp_block *block = &recorder->by_column;
	size_t size = gp_reports_pack(&arrays, format, mempcpy(block->payload, &recorder->head,
							       sizeof(recorder->head)));

	if (size)
		gp_block_seal(&block->header, GP_BLOCK_REPORTS, GP_BLOCK_COLUMNS,
			      sizeof(recorder->head) + size);
	return size;
}

static struct gp_block_about about_batch(const struct recorder *recorder)
{
	struct gp_block_about about = {
		recorder->batch->stream, recorder->batch->id, recorder->head.count, UINT64_MAX,
	};

	for (size_t i = 0; i < about.reports; i++) {
		about.first_ns = MIN(about.first_ns, recorder->time_ns[i]);
		about.last_ns = MAX(about.last_ns, recorder->time_ns[i]);
	}
	return about;
}

static int emit_batch(struct recorder *recorder)
{
	const struct gpuperf_sampling *sampling = recorder->batch;
	size_t count = recorder->head.count;
	uint8_t *at = recorder->block.payload;
	struct gp_block_about about;
	bool slow;

	if (!sampling)
		return 0;

	/* Few sums come between two flushes, and a block's first report is not packed. */
	slow = sampling->format->id == GPUPERF_FORMAT_SPM_SUMS &&
	       sampling->period_ns >= NS_PER_MS && !recorder->flight;
	about = about_batch(recorder);
	recorder->batch = NULL;
	if (should_pack(recorder, sampling->format) && pack_batch(recorder, sampling->format))
		return emit_sealed(recorder, &recorder->by_column.header, slow, about);

	at = mempcpy(at, &recorder->head, sizeof(recorder->head));
	at += count * sampling->format->report_size;
	at = mempcpy(at, recorder->gpu_ticks, count * sizeof(uint64_t));
	at = mempcpy(at, recorder->time_ns, count * sizeof(uint64_t));
	gp_block_seal(&recorder->block.header, GP_BLOCK_REPORTS, 0, at - recorder->block.payload);
	return emit_sealed(recorder, &recorder->block.header, slow, about);
}

static void begin_batch(struct recorder *recorder, const struct gpuperf_event *event,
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

static void gather_reports(struct recorder *recorder, const struct gpuperf_event *event,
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

static int add_reports(struct recorder *recorder, const struct gpuperf_event *event)
{
	size_t full = recorder->block_target / (event->sampling->format->report_size + TIMES_SIZE);
	bool follows = recorder->batch == event->sampling && recorder->head.flags == event->flags &&
		       !event->lost && !event->missed && !event->gap;
	int ret = follows ? 0 : emit_batch(recorder);
	size_t done = 0;

	full = full > MAX_BATCH ? MAX_BATCH : full ?: 1;
	recorder->reports += event->count;
	recorder->lost += event->lost + event->missed;

	while (!ret) {
		size_t count;

		if (!recorder->batch)
			begin_batch(recorder, event, !done);
		count = full - recorder->head.count;
		if (count > event->count - done)
			count = event->count - done;
		if (count)
			gather_reports(recorder, event, done, count);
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
	size_t length = strnlen(text, GP_MAX_TEXT);

	memcpy(to, text, length);
	to[length] = '\0';
	return length + 1;
}

static int add_moment(struct recorder *recorder, const struct gpuperf_event *event)
{
	bool marker = event->type == GPUPERF_EVENT_MARKER;
	struct gp_moment_head head = {
		.size = sizeof(head),
		.sampling = event->sampling->id,
		.gpu_ticks = *event->gpu_ticks,
		.time_ns = *event->time_ns,
		.tag = event->tag,
		.gap = event->gap,
	};
	size_t size = sizeof(head);

	memcpy(recorder->block.payload, &head, size);
	if (marker)
		size += put_text(recorder->block.payload + size, event->name ?: "");
	return emit_block(recorder, gp_event_blocks[event->type], size,
			  (struct gp_block_about){ event->sampling->stream,
						   .first_ns = head.time_ns });
}

/* A flight recorder keeps or drops whole blocks, so there a lasting fact has one to itself. */
static uint64_t lasting_subject(const struct recorder *recorder, const struct gpuperf_fact *fact)
{
	if (!recorder->flight || !(fact->flags & GPUPERF_FACT_LASTING))
		return 0;
	return 1ULL << 63 | (uint64_t)fact->kind << 32 | fact->id;
}

static int add_facts(struct recorder *recorder, const struct gpuperf_event *event)
{
	const struct gpuperf_fact *fact = event->facts;
	uint8_t *payload = recorder->block.payload;
	int ret = 0;

	for (size_t left = event->count; !ret && left;) {
		struct gp_facts_head head = { sizeof(head), event->sampling->id };
		struct gp_block_about about = {
			event->sampling->stream,
			.lasting = lasting_subject(recorder, fact),
		};
		uint8_t *at = payload + sizeof(head);

		do {
			at = gp_fact_write(at, fact++);
			head.count++;
		} while (head.count < MIN(left, GP_MAX_FACTS) &&
			 at < payload + recorder->block_target &&
			 !about.lasting && !lasting_subject(recorder, fact));

		left -= head.count;
		memcpy(payload, &head, sizeof(head));
		ret = emit_block(recorder, GP_BLOCK_FACTS, at - payload, about);
	}
	return ret;
}

static int add_sampling(struct recorder *recorder, const struct gpuperf_sampling *sampling)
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
	return emit_block(recorder, GP_BLOCK_SAMPLING, size,
			  (struct gp_block_about){ sampling->stream });
}

/*
 * Once every description has been accepted, the recording takes its name. A flight
 * recorder's file stays empty, so that if it is killed, the next run keeps NAME.old.
 */
static int recorder_flush(struct gpuperf_sink *sink)
{
	struct recorder *recorder = (struct recorder *)sink;

	if (!recorder->descriptions)
		return 0;
	if (recorder->flight)
		return gp_file_publish(sink->out.file);
	return emit_batch(recorder) ?: gp_writer_publish(&sink->out);
}

static int flush_if_due(struct recorder *recorder)
{
	uint64_t now_ns = gp_clock_ns(CLOCK_MONOTONIC_COARSE);

	if (now_ns - recorder->flushed_ns < FLUSH_NS)
		return 0;

	recorder->flushed_ns = now_ns;
	return recorder_flush(&recorder->sink);
}

/* Several events may tell of one gap, which lasts until the next report. */
static void count_gap(struct recorder *recorder, struct recorded_stream *stream,
		      const struct gpuperf_event *event)
{
	bool gap = event->gap & ~GPUPERF_GAP_SWITCH;

	recorder->gaps += gap && !stream->in_gap;
	stream->in_gap = (stream->in_gap || gap) &&
			 !(event->type == GPUPERF_EVENT_REPORTS && event->count);
}

static int recorder_event(struct gpuperf_sink *sink, struct gp_sink_stream *stream,
			  const struct gpuperf_event *event)
{
	struct recorder *recorder = (struct recorder *)sink;

	if (event->sampling->id >= GP_MAX_SAMPLINGS)
		return gp_fail(E2BIG, "a recording holds at most %d configurations",
			       GP_MAX_SAMPLINGS);
	if (event->type >= GP_COUNT(gp_event_blocks))
		return 0;

	count_gap(recorder, (struct recorded_stream *)stream, event);
	if (event->type == GPUPERF_EVENT_SAMPLING)
		return emit_batch(recorder) ?: add_sampling(recorder, event->sampling);
	if (event->type == GPUPERF_EVENT_REPORTS)
		return (recorder->flushed_ns ? 0 : flush_if_due(recorder)) ?:
		       add_reports(recorder, event) ?: flush_if_due(recorder);
	if (event->type == GPUPERF_EVENT_FACTS)
		return emit_batch(recorder) ?: add_facts(recorder, event);
	return emit_batch(recorder) ?: add_moment(recorder, event) ?:
	       event->type == GPUPERF_EVENT_PROGRESS ? flush_if_due(recorder) : 0;
}

static int recorder_note(struct gpuperf_sink *sink, const char *text)
{
	struct recorder *recorder = (struct recorder *)sink;

	return emit_batch(recorder) ?:
	       emit_block(recorder, GP_BLOCK_NOTE, put_text(recorder->block.payload, text),
			  (struct gp_block_about){});
}

static int recorder_finish(struct gpuperf_sink *sink)
{
	struct recorder *recorder = (struct recorder *)sink;
	int ret = emit_batch(recorder);

	if (ret)
		return ret;
	recorder->kept = recorder->flight ? gp_flight_write(recorder->flight, &recorder->writer) :
					    recorder->reports;
	gp_block_write_end(&recorder->writer);
	return 0;
}

static void recorder_free(struct gpuperf_sink *sink)
{
	struct recorder *recorder = (struct recorder *)sink;

	gp_flight_free(recorder->flight);
	ZSTD_freeCCtx(recorder->zstd);
	free(recorder->index);
	free(recorder->path);
}

static const struct gp_sink_ops recorder_ops = {
	.name = "gpr",
	.flags = GP_SINK_SALVAGED | GP_SINK_BESIDE,
	.file_flags = GP_FILE_NO_TERMINAL,
	.max_streams = GP_MAX_SAMPLINGS,
	.sink_size = sizeof(struct recorder),
	.stream_size = sizeof(struct recorded_stream),
	.event = recorder_event,
	.note = recorder_note,
	.flush = recorder_flush,
	.finish = recorder_finish,
	.free = recorder_free,
};

static int check_recorder_options(const struct gpuperf_recorder_options *options)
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

int gpuperf_recorder_open(const struct gpuperf_recorder_options *given, struct gpuperf_sink **out)
{
	struct gpuperf_recorder_options options;
	struct gpuperf_sink *sink = NULL;
	struct recorder *recorder;
	int ret = gp_copy_sized(&options, sizeof(options), given, "gpuperf_recorder_options") ?:
		  check_recorder_options(&options) ?:
		  gp_sink_open(&recorder_ops, options.path, NULL, &sink);

	if (ret)
		return ret;

	recorder = (struct recorder *)sink;
	recorder->index = gp_index_new();
	recorder->block_target = MIN(options.last / FLIGHT_BLOCKS ?: BLOCK_TARGET, BLOCK_TARGET);
	recorder->path = strdup(options.path);
	recorder->compress = options.flags & GPUPERF_RECORDER_COMPRESS;
	recorder->zstd = ZSTD_createCCtx();
	recorder->flight = options.last ? gp_flight_new(options.last) : NULL;
	if (!recorder->path || !recorder->zstd || !recorder->index ||
	    (options.last && !recorder->flight)) {
		gpuperf_sink_close(sink);
		return gp_no_memory();
	}
	recorder->writer = gp_block_writer_start(&sink->out, recorder->index);
	*out = sink;
	return 0;
}

static int write_snapshot(struct recorder *recorder)
{
	struct gp_writer out = {};
	struct gp_index *index = gp_index_new();
	int ret = index ? gp_file_open(recorder->snapshot, GP_FILE_NO_TERMINAL, &out.file) :
			  gp_no_memory();

	if (!ret) {
		struct gp_block_writer writer = gp_block_writer_start(&out, index);

		gp_flight_write(recorder->flight, &writer);
		gp_block_write_end(&writer);
		ret = gp_writer_publish(&out);
	}
	free(index);
	return gp_writer_close(&out) ?: ret;
}

int gpuperf_recorder_snapshot(struct gpuperf_sink *sink, const char **path)
{
	struct recorder *recorder = (struct recorder *)sink;
	unsigned int number = 0;
	struct stat st;

	if (sink->ops != &recorder_ops || !recorder->flight || !sink->out.file ||
	    sink->out.file->state == GP_FILE_DIRECT)
		return gp_fail(EINVAL,
			       "a snapshot needs a flight recorder that writes to a named file");

	do {
		if (snprintf(recorder->snapshot, PATH_MAX, "%s.%u", recorder->path,
			     ++number) >= PATH_MAX)
			return gp_fail(ENAMETOOLONG, "the snapshot's name is too long");
	} while (!lstat(recorder->snapshot, &st));

	*path = recorder->snapshot;
	return emit_batch(recorder) ?: write_snapshot(recorder);
}

const char *gpuperf_recorder_summary(struct gpuperf_sink *sink)
{
	struct recorder *recorder = (struct recorder *)sink;
	char newest[64] = "";

	if (sink->ops != &recorder_ops || sink->out.file)
		return "";
	if (recorder->kept < recorder->reports)
		snprintf(newest, sizeof(newest), "the newest %ju of ", recorder->kept);
	snprintf(recorder->summary, sizeof(recorder->summary),
		 "wrote %s%ju %sreports to %s (%s); %ju lost, %ju gaps",
		 newest, recorder->reports, recorder->simulated ? "simulated " : "",
		 strcmp(recorder->path, "-") ? recorder->path : "standard output",
		 gpuperf_size_text(sink->out.written).text, recorder->lost, recorder->gaps);
	return recorder->summary;
}
