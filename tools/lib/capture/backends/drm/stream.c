// SPDX-License-Identifier: MIT
/* The drm unit's stream: when to take a sample. Nothing is sampled unless the stream is read. */

#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/param.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "drm.h"
#include "reports.h"

/* In a region, the wait for a sample is at most this part of the newest client's age. */
#define AGE_SHARE 4

struct drm_stream {
	struct gpuperf_stream stream;
	struct gp_scan *scan;
	struct gp_usage usage;
	struct gp_usage_reports reports;
	struct gpuperf_stats stats;
	unsigned int flags;		/* &enum gp_usage_flags */
	pid_t owner;
	int epoll_fd;
	int timer_fd;

	uint32_t clock;
	uint64_t period_ns;
	/* These are on CLOCK_MONOTONIC. The last is 0 outside a region. */
	uint64_t sampled_ns;
	uint64_t due_ns;
	uint64_t newest_ns;
	uint64_t opens;
	uint64_t passes;
};

#define drm_of(base) ((struct drm_stream *)(base))

static uint64_t shortest_wait_ns(const struct drm_stream *drm)
{
	return drm->stream.device->units->min_period_ns;
}

static void set_due(struct drm_stream *drm, uint64_t due_ns)
{
	const struct itimerspec timer = {
		.it_value = { (time_t)(due_ns / NS_PER_S), (long)(due_ns % NS_PER_S) },
	};

	drm->due_ns = due_ns;
	timerfd_settime(drm->timer_fd, TFD_TIMER_ABSTIME, &timer, NULL);
}

/*
 * Waits vary by an eighth either way, or readings could keep step with an application's frames.
 * A client's totals vanish with it, so in a region a young one is read more often.
 */
static void schedule_sample(struct drm_stream *drm)
{
	uint64_t wait_ns = drm->period_ns - drm->period_ns / 8 +
			   drm->period_ns / 64 * (drm->stats.published * 7 % 17);

	if (drm->newest_ns && drm->opens != drm->scan->opens)
		drm->newest_ns = drm->sampled_ns;
	drm->opens = drm->scan->opens;
	if (drm->newest_ns)
		wait_ns = MIN(wait_ns, (drm->sampled_ns - drm->newest_ns) / AGE_SHARE);
	set_due(drm, drm->sampled_ns + MAX(wait_ns, shortest_wait_ns(drm)));
}

/* Beside counters, whose stream tells of a removal too, it is enough to look after each pass. */
static bool is_gone(struct drm_stream *drm)
{
	if (drm->flags & GP_USAGE_HELD_AWAKE && drm->passes == drm->scan->passes)
		return false;
	drm->passes = drm->scan->passes;
	return !gp_usage_is_bound(&drm->usage);
}

static int take_sample(struct drm_stream *drm, unsigned int flags, uint64_t *time_ns)
{
	int ret = gp_scan_update(drm->scan);

	*time_ns = gp_clock_ns(gp_clock_id(drm->clock));
	if (!ret && is_gone(drm)) {
		drm->stats.state = GPUPERF_STATE_GONE;
		drm->stats.state_ns = *time_ns;
		set_due(drm, 1);
		return 0;
	}
	ret = ret ?: gp_usage_refresh(&drm->usage, drm->scan, drm->flags | flags) ?:
	      gp_usage_reports_add(&drm->reports, &drm->usage, *time_ns);
	drm->stats.published += !ret;
	drm->sampled_ns = gp_clock_ns(CLOCK_MONOTONIC);
	schedule_sample(drm);
	return ret;
}

/* What a child process sampled would be lost with it, so its parent samples instead. */
static bool can_sample(const struct drm_stream *drm)
{
	return drm->stats.state == GPUPERF_STATE_RUNNING && drm->owner == getpid();
}

static void drm_close(struct gpuperf_stream *stream)
{
	struct drm_stream *drm = drm_of(stream);

	if (drm->epoll_fd >= 0)
		close(drm->epoll_fd);
	if (drm->timer_fd >= 0)
		close(drm->timer_fd);
	gp_usage_reports_release(&drm->reports);
	gp_usage_release(&drm->usage);
	free(drm);
}

static int drm_open(const struct gpuperf_device *device, struct gpuperf_stream **stream)
{
	const struct gp_drm_device *setup = device->private;
	struct drm_stream *drm = calloc(1, sizeof(*drm));
	int ret;

	if (!drm)
		return gp_no_memory();
	drm->stream.device = device;
	drm->scan = setup->scan;
	drm->flags = setup->beside_counters ? GP_USAGE_NO_REST | GP_USAGE_HELD_AWAKE : 0;
	drm->stats = (struct gpuperf_stats){ sizeof(drm->stats), GPUPERF_STATE_STOPPED };
	drm->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
	drm->timer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);

	if (epoll_ctl(drm->epoll_fd, EPOLL_CTL_ADD, drm->timer_fd,
		      &(struct epoll_event){ EPOLLIN }))
		ret = gp_fail(errno, "cannot make a timer: %m");
	else
		ret = gp_usage_bind(&drm->usage, &device->card);
	if (ret)
		drm_close(&drm->stream);
	else
		*stream = &drm->stream;
	return ret;
}

static int drm_configure(struct gpuperf_stream *stream, struct gpuperf_config *config)
{
	const struct gpuperf_unit_info *unit = stream->device->units;
	struct drm_stream *drm = drm_of(stream);

	/* The unit's own measure of a period is the microsecond. */
	if (config->flags & GPUPERF_CONFIG_NATIVE_PERIOD)
		config->period_ns = config->native_period * 1000ULL;
	if (config->period_ns < unit->min_period_ns || config->period_ns > unit->max_period_ns)
		return gp_fail(EINVAL, "gpuperf%u %s: the period must be from %s to %s",
			       stream->device->gpu.index, unit->name,
			       gpuperf_duration_text(unit->min_period_ns).text,
			       gpuperf_duration_text(unit->max_period_ns).text);
	if (config->clock > GPUPERF_CLOCK_MONOTONIC_RAW)
		return gp_fail(EOPNOTSUPP, "there is no CPU clock %u", config->clock);

	config->native_period = config->period_ns / 1000;
	config->format = GPUPERF_FORMAT_USAGE;
	config->record_size = sizeof(struct gp_usage_record);
	config->generation = 1;
	config->nr_placements = 0;
	drm->period_ns = config->period_ns;
	drm->clock = config->clock;
	return 0;
}

static int drm_start(struct gpuperf_stream *stream)
{
	struct drm_stream *drm = drm_of(stream);
	uint64_t time_ns;

	drm->owner = getpid();
	drm->newest_ns = 0;
	drm->stats.state = GPUPERF_STATE_RUNNING;
	return take_sample(drm, 0, &time_ns);
}

/* One last reading brings the totals up to date, even if the GPU is being left alone. */
static int drm_stop(struct gpuperf_stream *stream)
{
	struct drm_stream *drm = drm_of(stream);
	uint64_t time_ns;
	int ret = 0;

	if (!can_sample(drm))
		return 0;
	if (drm->usage.public.state == GPUPERF_USAGE_IDLE ||
	    gp_clock_ns(CLOCK_MONOTONIC) - drm->sampled_ns >= shortest_wait_ns(drm))
		ret = take_sample(drm, GP_USAGE_NO_REST, &time_ns);
	if (drm->stats.state == GPUPERF_STATE_RUNNING)
		drm->stats.state = GPUPERF_STATE_STOPPED;
	return ret;
}

/* No sample ever waits to be made readable. */
static int drm_flush(struct gpuperf_stream *stream)
{
	return 0;
}

/* The first named mark begins a region. Its work must not be missed, so a new client wakes us. */
static int drm_mark(struct gpuperf_stream *stream, uint32_t tag, uint64_t *time_ns)
{
	struct drm_stream *drm = drm_of(stream);

	if (!can_sample(drm))
		return gp_fail(EPERM, "only the process that started the stream can sample it");
	if (tag && !drm->newest_ns) {
		drm->newest_ns = gp_clock_ns(CLOCK_MONOTONIC);
		drm->flags |= GP_USAGE_NO_REST;
		epoll_ctl(drm->epoll_fd, EPOLL_CTL_ADD, drm->scan->watch_fd,
			  &(struct epoll_event){ EPOLLIN });
	}
	return take_sample(drm, 0, time_ns);
}

static int sample_if_due(struct drm_stream *drm)
{
	uint64_t time_ns;
	int ret;

	if (gp_clock_ns(CLOCK_MONOTONIC) >= drm->due_ns)
		return take_sample(drm, 0, &time_ns);
	if (!drm->newest_ns)
		return 0;
	ret = gp_scan_update(drm->scan);
	schedule_sample(drm);
	return ret;
}

static ssize_t drm_read(struct gpuperf_stream *stream, void *records, size_t size)
{
	struct drm_stream *drm = drm_of(stream);
	int ret = can_sample(drm) ? sample_if_due(drm) : 0;
	size_t count = gp_usage_reports_take(&drm->reports, records, size);

	drm->stats.delivered += count;
	if (count || ret)
		return count ? (ssize_t)count : ret;
	if (drm->stats.state == GPUPERF_STATE_GONE)
		return gp_fail(ENODEV, "gpuperf%u was removed, or its graphics driver was unbound",
			       stream->device->gpu.index);
	return drm->stats.state == GPUPERF_STATE_RUNNING ? -EAGAIN : 0;
}

static ssize_t drm_facts(struct gpuperf_stream *stream, uint64_t ticks, uint64_t time_ns,
			 const struct gpuperf_fact **facts)
{
	return gp_usage_reports_facts(&drm_of(stream)->reports, ticks, time_ns, facts);
}

static int drm_statistics(const struct gpuperf_stream *stream, struct gpuperf_stats *stats)
{
	*stats = drm_of(stream)->stats;
	stats->pending = stats->published - stats->delivered;
	return 0;
}

static int drm_descriptor(const struct gpuperf_stream *stream)
{
	return drm_of(stream)->epoll_fd;
}

static int drm_clock(const struct gpuperf_device *device, struct gpuperf_clock_pair *pair)
{
	if (pair->clock > GPUPERF_CLOCK_MONOTONIC_RAW)
		return gp_fail(EOPNOTSUPP, "there is no CPU clock %u", pair->clock);
	pair->time_ns = gp_clock_ns(gp_clock_id(pair->clock));
	pair->gpu_ticks = pair->time_ns;
	return 0;
}

/* With one config, and nobody to share a stream with, it needs no other operation. */
const struct gp_backend gp_drm_backend = {
	.name = "drm",
	.is_polled = true,
	.describe = gp_drm_describe,
	.describe_format = gp_drm_describe_format,
	.clock = drm_clock,
	.open = drm_open,
	.close = drm_close,
	.configure = drm_configure,
	.start = drm_start,
	.stop = drm_stop,
	.flush = drm_flush,
	.mark = drm_mark,
	.read = drm_read,
	.facts = drm_facts,
	.statistics = drm_statistics,
	.descriptor = drm_descriptor,
};
