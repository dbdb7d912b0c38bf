// SPDX-License-Identifier: MIT
/* The states of a stream of i915 or xe: stopped, running, or waiting for a busy unit. */

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "capture/backends/refusal.h"
#include "metrics/variables.h"
#include "stream.h"

#define BUSY_RETRY_NS (250 * NS_PER_MS)

/* Two clocks that are read in turn can differ by less than this without any sleep. */
#define MIN_SLEEP_NS (200 * NS_PER_MS)

uint64_t gp_stock_now_ns(const struct gp_stock_stream *stream)
{
	return gp_clock_ns(gp_clock_id(stream->config.clock));
}

int gp_stock_read_clock(const struct gp_stock_stream *stream, struct gpuperf_clock_pair *pair)
{
	pair->unit = stream->config.unit;
	pair->clock = stream->config.clock;
	return gp_stock_clock(stream->stream.device, pair);
}

/* This also clears the descriptor's readiness. 0 means never. */
void gp_stock_wake_in(const struct gp_stock_stream *stream, uint64_t ns)
{
	struct itimerspec once = { .it_value = { (time_t)(ns / NS_PER_S), (long)(ns % NS_PER_S) } };

	timerfd_settime(stream->timer_fd, 0, &once, NULL);
}

static void enter_state(struct gp_stock_stream *stream, enum gpuperf_state state)
{
	if (stream->stats.state != state)
		stream->stats.state_ns = gp_stock_now_ns(stream);
	stream->stats.state = state;
}

static uint64_t time_asleep_ns(void)
{
	uint64_t awake_ns = gp_clock_ns(CLOCK_MONOTONIC);

	return gp_clock_ns(CLOCK_BOOTTIME) - awake_ns;
}

void gp_stock_close_unit(struct gp_stock_stream *stream)
{
	if (stream->fd >= 0)
		close(stream->fd);
	stream->fd = -1;
}

void gp_stock_drop_unit(struct gp_stock_stream *stream)
{
	bool slept = time_asleep_ns() > stream->slept_ns + MIN_SLEEP_NS;

	stream->line.gap |= slept ? GPUPERF_GAP_SUSPEND : GPUPERF_GAP_RESET;
	gp_stock_close_unit(stream);
}

void gp_stock_halt(struct gp_stock_stream *stream, enum gpuperf_state state)
{
	if (stream->fd >= 0)
		gp_stock_ioctl(stream->fd, GP_STOCK_DISABLE, NULL);
	gp_stock_wake_in(stream, 0);
	enter_state(stream, state);
}

int gp_stock_resume(struct gp_stock_stream *stream)
{
	static const struct gpuperf_refusal unexplained = { .index = GPUPERF_NO_INDEX };
	int ret = stream->fd < 0 ? gp_stock_open_unit(stream) : 0;
	struct gpuperf_clock_pair now;

	if (ret == -EBUSY) {
		stream->line.clock.last.ns = stream->line.clock.last.ns ?: gp_stock_now_ns(stream);
		stream->line.gap |= GPUPERF_GAP_YIELD;
		enter_state(stream, GPUPERF_STATE_YIELDED);
		gp_stock_wake_in(stream, BUSY_RETRY_NS);
		return 0;
	}
	ret = ret ?: gp_stock_read_clock(stream, &now);
	if (ret)
		return ret;

	gp_timeline_start(&stream->line, stream->unit->info->tick_hz, &now);
	ret = gp_stock_ioctl(stream->fd, GP_STOCK_ENABLE, NULL);
	if (ret)
		return gp_refuse(stream->stream.device, stream->config.unit, -ret, &unexplained,
				 NULL);
	stream->slept_ns = time_asleep_ns();
	stream->quiet_reads = 0;
	enter_state(stream, GPUPERF_STATE_RUNNING);
	gp_stock_wake_in(stream, stream->interval_ns);
	return 0;
}

int gp_stock_open(const struct gpuperf_device *device, struct gpuperf_stream **result)
{
	struct gp_stock_stream *stream = malloc(sizeof(*stream));
	int ret;

	if (!stream)
		return gp_no_memory();
	*stream = (struct gp_stock_stream){
		.stream = { device },
		.driver = gp_stock_of(device)->driver,
		.fd = -1,
		.timer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC),
		.stop_ns = mmap(NULL, sizeof(*stream->stop_ns), PROT_READ | PROT_WRITE,
				MAP_SHARED | MAP_ANONYMOUS, -1, 0),
		.stats.state = GPUPERF_STATE_STOPPED,
	};
	if (stream->timer_fd >= 0 && stream->stop_ns != MAP_FAILED) {
		*result = &stream->stream;
		return 0;
	}
	ret = gp_fail(errno, "cannot make a stream: %m");
	gp_stock_close(&stream->stream);
	return ret;
}

void gp_stock_close(struct gpuperf_stream *base)
{
	struct gp_stock_stream *stream = gp_stock_stream_of(base);

	gp_stock_close_unit(stream);
	if (stream->timer_fd >= 0)
		close(stream->timer_fd);
	if (stream->stop_ns != MAP_FAILED)
		munmap(stream->stop_ns, sizeof(*stream->stop_ns));
	free((void *)(uintptr_t)stream->config.entries);
	free(stream);
}

/* Keep a config for opening the unit again. Takes @entries. */
static void adopt_config(struct gp_stock_stream *stream, struct gpuperf_config *config,
			 void *entries)
{
	const struct gpuperf_device *device = stream->stream.device;
	const struct gpuperf_format *format = gpuperf_intel_format(config->format);
	const struct gpuperf_field *timestamp = gp_format_field(format, GPUPERF_FIELD_TIMESTAMP, 0);

	config->generation = stream->config.generation + 1;
	free((void *)(uintptr_t)stream->config.entries);
	stream->config = *config;
	stream->config.entries = (uintptr_t)entries;
	stream->unit = &gp_stock_of(device)->units[gp_device_unit(device, config->unit)->index];
	stream->interval_ns = gp_stock_read_interval(config);

	stream->line.generation = config->generation;
	stream->line.report_size = format->report_size;
	stream->line.timestamp_offset = timestamp ? timestamp->bit_offset / 8 : 0;
	stream->line.period_ns = timestamp ? config->period_ns : 0;
}

/* No report marks a switch, so the clock is read on each side of it. */
static int switch_running_unit(struct gp_stock_stream *stream, struct gpuperf_config *config)
{
	struct gpuperf_clock_pair before, after;
	int ret = gp_stock_read_clock(stream, &before) ?: gp_stock_switch_unit(stream, config) ?:
		  gp_stock_read_clock(stream, &after);

	if (ret)
		return ret;
	stream->line.switch_from = before.gpu_ticks;
	stream->line.switch_until = after.gpu_ticks + 1;
	return 0;
}

int gp_stock_configure(struct gpuperf_stream *base, struct gpuperf_config *config)
{
	struct gp_stock_stream *stream = gp_stock_stream_of(base);
	size_t size = config->nr_entries * sizeof(struct gpuperf_register);
	int ret = gp_stock_validate(base->device, config);
	void *entries;

	if (ret || config->flags & GPUPERF_CONFIG_VALIDATE)
		return ret;
	entries = malloc(size + 1);
	if (!entries)
		return gp_no_memory();
	if (size)
		memcpy(entries, (const void *)(uintptr_t)config->entries, size);

	ret = stream->fd >= 0 ? switch_running_unit(stream, config) : 0;
	if (ret) {
		free(entries);
		return ret;
	}
	adopt_config(stream, config, entries);
	if (stream->fd >= 0 || stream->stats.state == GPUPERF_STATE_YIELDED)
		return 0;

	ret = gp_stock_open_unit(stream);
	if (ret == -EBUSY)
		return config->flags & GPUPERF_CONFIG_YIELD ? 0 : gp_stock_refuse_busy(stream);
	return ret;
}

int gp_stock_release(struct gpuperf_stream *base, const struct gpuperf_config *next)
{
	struct gp_stock_stream *stream = gp_stock_stream_of(base);
	struct gpuperf_config trial = *next;
	int ret = gp_stock_validate(base->device, &trial);

	if (ret)
		return ret;
	gp_stock_close_unit(stream);
	stream->line = (struct gp_timeline){ 0 };
	stream->stats = (struct gpuperf_stats){ .state = GPUPERF_STATE_STOPPED };
	return 0;
}

int gp_stock_attach(struct gpuperf_stream *stream, struct gpuperf_attach *attach)
{
	return gp_fail(EOPNOTSUPP,
		       "gpuperf%u: a stream of %s has only one reader; leave out GPUPERF_REQUEST_ATTACH, or install gpuperf's driver and run 'gpuperf attach all' as root",
		       stream->device->gpu.index, gp_stock_stream_of(stream)->driver->name);
}

int gp_stock_start(struct gpuperf_stream *base)
{
	struct gp_stock_stream *stream = gp_stock_stream_of(base);

	/* It still runs if it was not read to its end. */
	gp_stock_halt(stream, GPUPERF_STATE_STOPPED);
	*stream->stop_ns = 0;
	if (stream->line.reports)
		stream->line.gap |= GPUPERF_GAP_STOP;
	return gp_stock_resume(stream);
}

/* A disabled stream cannot be read, so the unit runs on until gp_stock_read() has emptied it. */
int gp_stock_stop(struct gpuperf_stream *base)
{
	const struct gp_stock_stream *stream = gp_stock_stream_of(base);
	uint64_t running = 0;

	atomic_compare_exchange_strong(stream->stop_ns, &running, gp_stock_now_ns(stream));
	return 0;
}

/* A read takes all that the driver will give. */
int gp_stock_flush(struct gpuperf_stream *stream)
{
	return 0;
}

/* The driver keeps no count, so this is an estimate. */
static uint64_t count_pending(const struct gp_stock_stream *stream, uint64_t now_ns)
{
	struct pollfd records = { stream->fd, POLLIN };

	if (gp_stock_is_stall(stream->unit))
		return poll(&records, 1, 0) > 0;
	return gp_timeline_due(&stream->line, now_ns);
}

int gp_stock_statistics(const struct gpuperf_stream *base, struct gpuperf_stats *stats)
{
	const struct gp_stock_stream *stream = gp_stock_stream_of(base);
	const struct gp_timeline *line = &stream->line;
	uint64_t until_ns = *stream->stop_ns ?: gp_stock_now_ns(stream);

	*stats = stream->stats;
	stats->size = sizeof(*stats);
	stats->delivered = line->reports;
	stats->gaps = line->gaps + !!line->gap;
	stats->missed = line->missed;
	stats->trailing_gap = line->gap;
	if (line->reports)
		stats->wraps = (line->clock.last.ticks >> 32) - (line->first_ticks >> 32);

	if (line->gap)
		stats->missed += gp_timeline_due(line, until_ns);
	else if (stats->state == GPUPERF_STATE_RUNNING)
		stats->pending = count_pending(stream, until_ns);
	stats->published = stats->delivered + stats->pending;
	return 0;
}

int gp_stock_descriptor(const struct gpuperf_stream *stream)
{
	return gp_stock_stream_of(stream)->timer_fd;
}
