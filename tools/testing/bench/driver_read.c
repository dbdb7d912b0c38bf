// SPDX-License-Identifier: GPL-2.0-only
/*
 * CPU per report through drain, read() and mmap, beside xe's read() and beside
 * one bulk copy. All get the same cold reports, ring size and batch.
 */

#include <string.h>

#include <gpuperf/intel_formats.h>

#include "meter.h"
#include "upstream/peer/xe.h"

#define BATCH		4096
#define ROUNDS		100
#define MAX_READERS	8

struct platform {
	const char *model;
	__u32 exponent;
	const char *suffix;
	__u32 unit;
	__u32 format;
	/* Filled in by describe(). */
	__u32 report_size;
	__u64 batch_ns;
};

static char buffer[(BATCH + 8) * 704] __attribute__((__aligned__(4096)));
static struct meter meter;

struct stream {
	struct native_gpu *gpu;
	struct gpuperf_config config;
	struct file *files[MAX_READERS];
	struct gpuperf_cursor *cursors[MAX_READERS];
	struct gpuperf_view view;
	int nr_files;
};

static struct gpuperf_config config_for(const struct platform *platform, __u32 flags)
{
	return (struct gpuperf_config){
		.size = sizeof(struct gpuperf_config),
		.flags = GPUPERF_CONFIG_NATIVE_PERIOD | flags,
		.unit = platform->unit,
		.format = platform->format,
		.native_period = platform->exponent,
		.ring_size = XE_PEER_RING_SIZE,
		/* Each batch then finds the timer due, and wakes every reader. */
		.wakeup.threshold = BATCH / 2,
	};
}

/* Returns false if the unit lacks the format. */
static bool describe(struct platform *platform)
{
	struct gpuperf_config config = config_for(platform, GPUPERF_CONFIG_VALIDATE);
	struct native_gpu *gpu = native_create(platform->model);
	struct file *file = native_open(gpu);
	long err = native_ioctl(file, GPUPERF_IOC_CONFIG, &config);

	platform->report_size = config.record_size - sizeof(struct gpuperf_record);
	platform->batch_ns = BATCH * config.period_ns;
	native_close(file);
	native_destroy(gpu);
	return !err;
}

static void open_stream(struct stream *stream, const struct platform *platform, int mappers)
{
	*stream = (struct stream){
		.gpu = meter_gpu(&meter, platform->model),
		.config = config_for(platform, 0),
		.nr_files = mappers ?: 1,
	};
	native_set(stream->gpu, "drop_irq");
	for (int i = 0; i < stream->nr_files; i++) {
		stream->files[i] = meter_stream(stream->gpu, &stream->config);
		if (mappers)
			stream->cursors[i] = native_map(stream->files[i], &stream->view);
	}
}

static void close_stream(struct stream *stream)
{
	for (int i = 0; i < stream->nr_files; i++) {
		struct gpuperf_stats stats = { .size = sizeof(stats) };

		native_ioctl(stream->files[i], GPUPERF_IOC_STATS, &stats);
		assert(stats.delivered && !stats.lost && !stats.gaps);
		native_close(stream->files[i]);
	}
	native_destroy(stream->gpu);
}

/* Read a whole batch, @each records to a call. */
static double time_read(const struct platform *platform, size_t each)
{
	struct stream stream;

	open_stream(&stream, platform, 0);
	for (int round = 0; round < ROUNDS; round++) {
		size_t size = each * stream.config.record_size, bytes = 0;
		ssize_t got;

		native_advance(stream.gpu, platform->batch_ns);
		meter_start(&meter);
		native_service(stream.gpu);
		do {
			got = native_read(stream.files[0], buffer, size);
			bytes += got > 0 ? got : 0;
		} while (got == (ssize_t)size && bytes < BATCH * stream.config.record_size);
		meter_stop(&meter, (double)bytes / stream.config.record_size);
	}
	close_stream(&stream);
	return meter_median(&meter);
}

static double time_xe(const struct platform *platform, size_t each)
{
	struct native_gpu *gpu = meter_gpu(&meter, platform->model);
	struct xe_peer *peer = xe_peer_start(native_host(gpu), platform->exponent);

	for (int round = 0; round < ROUNDS; round++) {
		size_t size = each * platform->report_size, bytes = 0;
		long got;

		native_advance(gpu, platform->batch_ns);
		meter_start(&meter);
		do {
			got = xe_peer_read(peer, buffer, size);
			bytes += got > 0 ? got : 0;
		} while (got == (long)size && bytes < BATCH * platform->report_size);
		meter_stop(&meter, (double)bytes / platform->report_size);
	}
	xe_peer_stop(peer);
	native_destroy(gpu);
	return meter_median(&meter);
}

enum use { DRAIN_ONLY, TAKE, TAKE_WITH_TIMES, COPY };

static size_t consume(const struct gpuperf_view *view, struct gpuperf_cursor *cursor, enum use use)
{
	__u64 *times = (__u64 *)buffer;
	struct gpuperf_record first;
	struct gpuperf_run run;
	size_t count = 0;

	while (gpuperf_cursor_peek(view, cursor, BATCH, &run)) {
		gpuperf_cursor_header(cursor, &run, &first);
		bench_keep(&first);
		if (use == COPY)
			memcpy(buffer + count * view->report_size, run.reports,
			       run.count * view->report_size);
		if (use == TAKE_WITH_TIMES)
			gpuperf_run_times(view, &run, times + count, times + 2 * BATCH + count);
		bench_keep(buffer);
		if (gpuperf_cursor_take(view, cursor, &run))
			count += run.count;
	}
	return count;
}

static double time_mapped(const struct platform *platform, int readers, enum use use)
{
	struct stream stream;

	open_stream(&stream, platform, readers);
	for (int round = 0; round < ROUNDS; round++) {
		native_advance(stream.gpu, platform->batch_ns);
		meter_start(&meter);
		native_service(stream.gpu);
		if (use == DRAIN_ONLY)
			meter_stop(&meter, BATCH);
		if (use == COPY)
			meter_start(&meter);
		for (int i = 0; i < readers; i++) {
			size_t count = consume(&stream.view, stream.cursors[i], use);

			if (use != DRAIN_ONLY)
				meter_stop(&meter, count);
		}
	}
	close_stream(&stream);
	return meter_median(&meter);
}

static void show(const char *what, const struct platform *platform, double ours, double peer,
		 double machine, double goal)
{
	char name[64];

	snprintf(name, sizeof(name), what, platform->report_size, platform->suffix);
	bench_report_bound(name, ours, peer, machine, goal, "ns/report");
}

static void beside_xe(const struct platform *platform)
{
	double copy = time_mapped(platform, 1, COPY);
	double xe = time_xe(platform, BATCH + 8);

	show("read_%u%s", platform, time_read(platform, BATCH + 8), xe, copy,
	     fmin(xe, 1.15 * copy));
	show("mmap_%u%s", platform, time_mapped(platform, 1, TAKE), xe, NAN,
	     *platform->suffix ? NAN : xe / 10);
	show("mmap_%u%s_with_each_time", platform, time_mapped(platform, 1, TAKE_WITH_TIMES), xe,
	     NAN, NAN);
	show("read_%u%s_by_16", platform, time_read(platform, 16), time_xe(platform, 16), copy,
	     NAN);
	show("read_%u%s_by_1", platform, time_read(platform, 1), time_xe(platform, 1), copy, NAN);
}

static void time_format(__u32 format)
{
	struct platform units[] = {
		{ "dg2", 5 }, { "tgl", 5 }, { "lnl", 5 },
		{ "mtl", 5, .unit = GPUPERF_UNIT_ID(GPUPERF_UNIT_OAM, 0, 0) },
	}, *unit = units;

	for (;; unit++) {
		assert(unit < units + sizeof(units) / sizeof(*units));
		unit->format = format;
		if (describe(unit))
			break;
	}

	unit->suffix = gpuperf_intel_format(format)->name;
	show("read_%u_%s", unit, time_read(unit, BATCH + 8), NAN, time_mapped(unit, 1, COPY), NAN);
	show("mmap_%u_%s", unit, time_mapped(unit, 1, TAKE), NAN, NAN, NAN);
}

int main(void)
{
	/* At 2 or 3 us, and at 850 us, where the driver marks each slot that it frees. */
	struct platform platforms[] = {
		{ "dg2", 5, "" }, { "lnl", 5, "" }, { "dg2", 14, "_slow" }, { "lnl", 13, "_slow" },
	};
	double one, eight;

	for (size_t i = 0; i < sizeof(platforms) / sizeof(*platforms); i++) {
		if (!describe(&platforms[i]))
			abort();
		beside_xe(&platforms[i]);
	}

	one = time_mapped(&platforms[0], 1, DRAIN_ONLY);
	eight = time_mapped(&platforms[0], MAX_READERS, DRAIN_ONLY);
	bench_report("readers_8", eight, one, NAN, "ns/report; the peer is one reader");

	for (__u32 id = GPUPERF_FORMAT_A12; id < GPUPERF_FORMAT_STALL_PVC; id++)
		time_format(id);
	return 0;
}
