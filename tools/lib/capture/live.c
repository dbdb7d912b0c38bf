// SPDX-License-Identifier: MIT
/*
 * The live source. plan.c turns its request into a rotation for each unit, a
 * sampler turns each unit's stream into events, and this file waits on them all.
 */

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <gpuperf/mark.h>

#include "base/error.h"
#include "base/file.h"
#include "base/sized.h"
#include "base/source.h"
#include "collector.h"
#include "marks.h"
#include "namer.h"
#include "origin.h"
#include "plan.h"
#include "sampler.h"
#include "summer.h"

#define KNOWN_FLAGS (GPUPERF_REQUEST_YIELD | GPUPERF_REQUEST_ATTACH | GPUPERF_REQUEST_TOLERANT | \
		     GPUPERF_REQUEST_EVERY_SAMPLE | GPUPERF_REQUEST_WATCH | \
		     GPUPERF_REQUEST_PROCESSES | GPUPERF_REQUEST_NEED_PROCESSES | \
		     GPUPERF_REQUEST_REGIONS | GPUPERF_REQUEST_NAME_CONTEXTS)

/* In shared memory, for a child process that ends the span. */
struct shared_state {
	atomic_uint last_tag;
	atomic_bool stopped;
};

struct live {
	struct gpuperf_source source;
	struct gpuperf_request request;
	struct gp_plan plan;
	struct gp_sampler *samplers[GPUPERF_MAX_LIVE_UNITS];
	/* NULL where the reader takes every sample. */
	struct gp_summer *summers[GPUPERF_MAX_LIVE_UNITS];
	/* NULL until gpuperf_live_collect(). */
	struct gp_collector *collector;
	struct gp_namer *namers[GPUPERF_MAX_LIVE_UNITS];
	size_t nr_namers;
	struct gp_origin origins[GPUPERF_MAX_LIVE_UNITS];
	size_t nr_samplers;
	size_t nr_main;			/* those that are beside no other, which come first */
	size_t nr_failed;
	size_t next_sampler;
	unsigned int nr_samplings;
	bool all_announced;

	uint64_t duration_ns;
	bool in_region;
	bool stop_called;
	bool flushed;		/* and not all of that has been taken */
	struct shared_state *shared;
	atomic_bool interrupted;

	int wake_fd;
	/* -1 until gpuperf_live_fd() needs them. */
	int epoll_fd;
	int timer_fd;
};

static const struct gpuperf_sampling *announce_summed(struct live *live, size_t stream,
						      const struct gpuperf_sampling *sampled)
{
	const struct gpuperf_sampling *summed = gp_summer_announce(live->summers[stream], sampled);
	const struct gp_rotation *rotation = gp_sampler_rotation(live->samplers[stream]);

	if (sampled->set && sampled->format->id != GPUPERF_FORMAT_SPM &&
	    summed->period_ns < rotation->summed_period_ns)
		gp_rotation_tell_of_wrap(rotation, summed->period_ns);
	return summed;
}

static bool announce_sampling(struct live *live, struct gpuperf_event *event)
{
	struct gp_config *config;

	for (size_t i = 0; !live->all_announced && i < live->nr_samplers; i++) {
		STAILQ_FOREACH(config, &gp_sampler_rotation(live->samplers[i])->configs, link) {
			if (config->announced || !config->sampling.gpu)
				continue;
			config->announced = true;
			config->sampling.id = live->nr_samplings++;
			config->sampling.stream = i;
			config->sampling.origin = &live->origins[i].told;
			event->type = GPUPERF_EVENT_SAMPLING;
			event->sampling = &config->sampling;
			if (live->summers[i])
				event->sampling = announce_summed(live, i, event->sampling);
			return true;
		}
	}
	live->all_announced = true;
	return false;
}

/* Such a unit was not asked for by name, so it neither ends a run nor keeps one going. */
static bool is_beside(const struct gp_sampler *sampler)
{
	return gp_sampler_rotation(sampler)->unit->flags & GPUPERF_UNIT_BESIDE;
}

/* The other units go on, and the source returns the first failure after their last event. */
static void note_failure(struct live *live, int error, bool has_others)
{
	if (has_others)
		gp_source_notice(&live->source, "%s", gpuperf_error());
	gp_failure_keep(&live->plan.failure, error);
}

/* The collector has events that must come first. */
#define COLLECTOR_FIRST (GP_SAMPLER_NEW_CONFIG + 1)

/* As gp_sampler_next(), but no event comes before the regions of its time. */
static int next_of_sampler(struct live *live, size_t stream, struct gpuperf_event *event)
{
	struct gp_collector *collector = stream < live->nr_main ? live->collector : NULL;
	enum gp_release held = collector ? gp_collector_release(collector, stream, event) :
					   GP_NOTHING_HELD;
	int ret;

	if (held != GP_NOTHING_HELD)
		return held == GP_RELEASED ? 1 : COLLECTOR_FIRST;
	ret = gp_sampler_next(live->samplers[stream], event);
	return ret == 1 && collector && gp_collector_hold(collector, stream, event) ?
	       COLLECTOR_FIRST : ret;
}

static const struct gpuperf_sampling *sampling_of(const struct live *live, size_t stream)
{
	const struct gp_config *config = gp_sampler_rotation(live->samplers[stream])->reading;

	return live->summers[stream] ?
	       gp_summer_sampling(live->summers[stream], &config->sampling) : &config->sampling;
}

static bool take_collected_event(struct live *live, struct gpuperf_event *event)
{
	int stream = live->collector ? gp_collector_next(live->collector, event) : -1;

	if (stream < 0)
		return false;
	event->sampling = sampling_of(live, stream);
	for (size_t i = 0; live->summers[stream] && event->facts && i < event->count; i++)
		if (gp_summer_cut(live->summers[stream], event->facts[i].time_ns))
			gp_failure_keep(&live->plan.failure, -ENOMEM);
	return true;
}

/* As next_of_sampler(), at the reader's own period. */
static int next_of_stream(struct live *live, size_t stream, struct gpuperf_event *event)
{
	struct gp_sampler *sampler = live->samplers[stream];
	struct gp_summer *summer = live->summers[stream];

	if (!summer)
		return next_of_sampler(live, stream, event);

	while (!gp_summer_take(summer, event)) {
		int ret = next_of_sampler(live, stream, event);

		if (ret != 1)
			return ret ?: gp_summer_pause(summer, event);
		ret = gp_summer_add(summer, event);
		if (ret)
			return ret;
		if (gp_summer_is_done(summer))
			gp_sampler_end(sampler, 0, NULL);
	}
	return 1;
}

/* Samplers take turns, so that a fast unit cannot starve the others. */
static bool take_any_event(struct live *live, struct gpuperf_event *event)
{
	for (size_t idle = 0; idle < live->nr_samplers;) {
		size_t stream;
		int ret;

		if (announce_sampling(live, event) || take_collected_event(live, event))
			return true;
		stream = live->next_sampler++ % live->nr_samplers;
		if (gp_origin_take_held(&live->origins[stream], event))
			return true;
		ret = next_of_stream(live, stream, event);
		if (ret == 1) {
			gp_origin_follow_wall_clock(&live->origins[stream], event);
			return true;
		}

		idle = ret ? 0 : idle + 1;
		live->all_announced = ret != GP_SAMPLER_NEW_CONFIG;
		if (ret >= 0)
			continue;
		if (is_beside(live->samplers[stream])) {
			gp_source_notice(&live->source, "%s", gpuperf_error());
		} else {
			note_failure(live, ret, live->nr_main > 1 || live->plan.failure.error);
			live->nr_failed++;
		}
		gp_sampler_abandon(live->samplers[stream]);
	}
	return false;
}

/* Namers learn from every event, and theirs come first. */
static bool take_event_for_namers(struct live *live, struct gpuperf_event *event)
{
	for (size_t i = 0; i < live->nr_namers; i++)
		if (gp_namer_next(live->namers[i], event))
			return true;
	if (!take_any_event(live, event))
		return false;
	for (size_t i = 0; i < live->nr_namers; i++)
		gp_namer_watch(live->namers[i], event);
	return true;
}

static size_t count_samplers(const struct live *live, bool (*test)(const struct gp_sampler *))
{
	size_t count = 0;

	for (size_t i = 0; i < live->nr_samplers; i++)
		count += test(live->samplers[i]);
	return count;
}

static void stop_units(const struct live *live)
{
	for (size_t i = 0; i < live->nr_samplers; i++)
		if (gp_sampler_has_stream(live->samplers[i]))
			gp_sampler_stop_unit(live->samplers[i]);
}

/* A named end is marked while the units still run. Any other is marked after they stop. */
static void end_spans(struct live *live, const char *name)
{
	uint32_t tag;

	if (atomic_exchange(&live->shared->stopped, true))
		return;
	tag = name ? ++live->shared->last_tag : 0;
	if (!name)
		stop_units(live);
	for (size_t i = 0; i < live->nr_samplers; i++)
		gp_sampler_end(live->samplers[i], tag, name);
	if (name)
		stop_units(live);
	eventfd_write(live->wake_fd, 1);
}

static bool has_main_stream(const struct gp_sampler *sampler)
{
	return !is_beside(sampler) && gp_sampler_has_stream(sampler);
}

static bool is_main_and_has_ended(const struct gp_sampler *sampler)
{
	return !is_beside(sampler) && gp_sampler_has_ended(sampler);
}

/* With no stream left, end at once, unless a region is open or intervals are still due. */
static void end_if_no_stream_is_left(struct live *live)
{
	uint64_t resolution = live->request.resolution_ns;

	if (count_samplers(live, is_main_and_has_ended) == live->nr_main)
		end_spans(live, NULL);
	if (live->in_region || count_samplers(live, has_main_stream))
		return;
	if (!live->duration_ns)
		end_spans(live, NULL);
	else if (!resolution || resolution >= live->duration_ns)
		for (size_t i = 0; i < live->nr_main; i++)
			gp_sampler_skip_to_end(live->samplers[i]);
}

static uint64_t earliest_due_ns(const struct live *live, uint64_t limit_ns)
{
	for (size_t i = 0; i < live->nr_samplers; i++) {
		uint64_t due_ns = gp_sampler_due_ns(live->samplers[i]);

		limit_ns = MIN(limit_ns, due_ns);
	}
	return limit_ns;
}

/* Wait until a sampler has work or @limit_ns comes. Returns 1 if it came, 0, or an errno. */
static int wait_for_samplers(struct live *live, uint64_t limit_ns)
{
	uint64_t until = earliest_due_ns(live, limit_ns), now = gp_clock_ns(CLOCK_MONOTONIC);
	struct pollfd fds[GPUPERF_MAX_LIVE_UNITS + 1];
	size_t count = live->nr_samplers;
	eventfd_t wakes;
	int ret;

	for (size_t i = 0; i < count; i++)
		fds[i] = (struct pollfd){ gp_sampler_fd(live->samplers[i]), POLLIN };
	fds[count] = (struct pollfd){ live->wake_fd, POLLIN };

	ret = gp_poll(fds, count + 1, (int64_t)MIN(until - MIN(until, now), INT64_MAX));
	if (ret < 0)
		return ret;
	if (fds[count].revents && !eventfd_read(live->wake_fd, &wakes) &&
	    atomic_exchange(&live->interrupted, false))
		return gp_fail(EINTR, "the wait for reports was interrupted");

	now = gp_clock_ns(CLOCK_MONOTONIC);
	for (size_t i = 0; i < count; i++)
		gp_sampler_wake(live->samplers[i], fds[i].revents || now >= limit_ns, now);
	return now >= limit_ns;
}

/* Make epoll_fd wait for what wait_for_samplers() would, with the timer set to @due_ns. */
static void arm_descriptor(const struct live *live, uint64_t due_ns)
{
	struct itimerspec timer = {
		.it_value = { (time_t)(due_ns / NS_PER_S), (long)(due_ns % NS_PER_S) },
	};

	for (size_t i = 0; i < live->nr_samplers; i++) {
		struct gpuperf_stream *stream = gp_sampler_rotation(live->samplers[i])->stream;
		int change = gp_sampler_fd(live->samplers[i]) < 0 ? EPOLL_CTL_DEL : EPOLL_CTL_ADD;

		epoll_ctl(live->epoll_fd, change, stream->device->backend->descriptor(stream),
			  &(struct epoll_event){ EPOLLIN });
	}
	timerfd_settime(live->timer_fd, TFD_TIMER_ABSTIME, &timer, NULL);
	/* Even a timer that is overdue takes an interrupt to fire, and 0 means "ready now". */
	if (!due_ns)
		eventfd_write(live->wake_fd, 1);
}

static int wait_for_event(struct live *live, int64_t timeout_ns, struct gpuperf_event *event)
{
	uint64_t limit_ns = timeout_ns < 0 ? UINT64_MAX : gp_clock_ns(CLOCK_MONOTONIC) + timeout_ns;
	/* What a flush made ready has an end, even if the units give more all the time. */
	int timed_out = live->flushed && !timeout_ns;

	while (timed_out >= 0) {
		if (take_event_for_namers(live, event))
			return 1;
		if (count_samplers(live, gp_sampler_has_ended) == live->nr_samplers) {
			if (live->collector)
				gp_collector_tell_drops(live->collector);
			if (live->request.flags & GPUPERF_REQUEST_TOLERANT &&
			    live->nr_failed < live->nr_main)
				return 0;
			return gp_failure_raise(&live->plan.failure);
		}
		end_if_no_stream_is_left(live);
		live->flushed = false;
		if (timed_out)
			return gp_fail(EAGAIN, "no report has arrived yet");
		timed_out = wait_for_samplers(live, limit_ns);
		if (live->collector)
			gp_collector_poll(live->collector);
	}
	return timed_out;
}

static int live_next(struct gpuperf_source *source, int64_t timeout_ns, struct gpuperf_event *event)
{
	struct live *live = (struct live *)source;
	int ret = wait_for_event(live, timeout_ns, event);

	if (live->epoll_fd >= 0 && ret <= 0)
		arm_descriptor(live, ret == -EAGAIN ? earliest_due_ns(live, INT64_MAX) : 0);
	return ret;
}

static void live_close(struct gpuperf_source *source)
{
	struct live *live = (struct live *)source;

	gp_collector_close(live->collector);
	for (size_t i = 0; i < live->nr_namers; i++)
		gp_namer_free(live->namers[i]);
	for (size_t i = 0; i < live->nr_samplers; i++) {
		gp_summer_free(live->summers[i]);
		gp_sampler_free(live->samplers[i]);
	}
	for (size_t i = 0; i < live->plan.nr_rotations; i++)
		gp_rotation_free(live->plan.rotations[i]);
	for (size_t i = 0; i < live->plan.nr_devices; i++)
		gpuperf_device_close(live->plan.devices[i]);
	gp_scan_free(live->plan.scan);
	if (live->shared != MAP_FAILED)
		munmap(live->shared, sizeof(*live->shared));
	gp_close_if_open(&live->wake_fd);
	gp_close_if_open(&live->epoll_fd);
	gp_close_if_open(&live->timer_fd);
	free(live);
}

static int copy_request(struct gpuperf_request *request, const struct gpuperf_request *given)
{
	int ret = given ? gp_copy_sized(request, sizeof(*request), given, "gpuperf_request") : 0;

	if (ret)
		return ret;
	if (request->flags & ~KNOWN_FLAGS)
		return gp_fail(EOPNOTSUPP, "the request has unknown flags");
	if (request->flags & GPUPERF_REQUEST_ATTACH &&
	    (request->flags & GPUPERF_REQUEST_YIELD || request->ring_size || request->rotation_ns ||
	     request->clock))
		return gp_fail(EINVAL,
			       "a reader that attaches takes the stream as it is; leave out the ring size, rotation, clock and yielding");
	return 0;
}

static bool samples_gpu(const struct live *live, unsigned int index)
{
	for (size_t i = 0; i < live->nr_samplers; i++)
		if (gp_sampler_rotation(live->samplers[i])->device->gpu.index == index)
			return true;
	return false;
}

static int start_samplers(struct live *live)
{
	struct gp_plan *plan = &live->plan;

	for (size_t i = 0; i < plan->nr_rotations; i++) {
		bool beside = plan->rotations[i]->unit->flags & GPUPERF_UNIT_BESIDE;
		int ret;

		if (beside && !samples_gpu(live, plan->rotations[i]->device->gpu.index)) {
			gp_rotation_free(plan->rotations[i]);
			continue;
		}
		ret = gp_sampler_start(plan->rotations[i], &live->samplers[live->nr_samplers]);
		if (ret)
			note_failure(live, ret, true);
		live->nr_samplers += !ret;
		live->nr_main += !ret && !beside;
	}
	plan->nr_rotations = 0;

	for (size_t i = 0; i < live->nr_samplers; i++) {
		uint64_t period_ns = gp_sampler_rotation(live->samplers[i])->summed_period_ns;

		gp_origin_find(&live->origins[i], gp_sampler_rotation(live->samplers[i]));
		live->summers[i] = period_ns ? gp_summer_new(period_ns) : NULL;
		if (period_ns && !live->summers[i])
			return gp_no_memory();
	}

	for (size_t i = 0; i < live->nr_main; i++) {
		struct gp_namer *namer = gp_namer_new(gp_sampler_rotation(live->samplers[i]));

		if (namer)
			live->namers[live->nr_namers++] = namer;
	}

	/* Starting a unit is slow, so the spans begin together once all are running. */
	for (size_t i = 0; i < live->nr_samplers; i++)
		gp_sampler_begin(live->samplers[i], 0, NULL);
	if (live->nr_samplers)
		return 0;
	return gp_failure_raise(&plan->failure) ?: gp_fail(ENOENT, "no unit suits the request");
}

int gpuperf_live_open(const struct gpuperf_request *request, struct gpuperf_source **source)
{
	struct live *live = calloc(1, sizeof(*live));
	int ret;

	if (!live)
		return gp_no_memory();
	live->source.next = live_next;
	live->source.close = live_close;
	live->plan.request = &live->request;
	live->plan.notices = &live->source.notices;
	live->epoll_fd = -1;
	live->timer_fd = -1;
	live->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	live->shared = mmap(NULL, sizeof(*live->shared), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (live->wake_fd < 0 || live->shared == MAP_FAILED)
		ret = gp_fail(errno, "cannot make a live source: %m");
	else
		ret = copy_request(&live->request, request) ?: gp_plan_make(&live->plan) ?:
		      start_samplers(live);
	if (ret)
		gpuperf_source_close(&live->source);
	else
		*source = &live->source;
	return ret;
}

static bool is_live(const struct gpuperf_source *source)
{
	return source && source->next == live_next;
}

/* Returns NULL, with the message set for -EINVAL, if @source is not live. */
static struct live *live_of(struct gpuperf_source *source)
{
	if (is_live(source))
		return (struct live *)source;
	gp_set_error("this call needs a source from gpuperf_live_open()");
	return NULL;
}

int gpuperf_live_fd(struct gpuperf_source *source)
{
	struct epoll_event readable = { EPOLLIN };
	struct live *live = live_of(source);
	int ret;

	if (!live || live->epoll_fd >= 0)
		return live ? live->epoll_fd : -EINVAL;

	live->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
	live->timer_fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
	if (live->epoll_fd >= 0 && live->timer_fd >= 0 &&
	    !epoll_ctl(live->epoll_fd, EPOLL_CTL_ADD, live->wake_fd, &readable) &&
	    !epoll_ctl(live->epoll_fd, EPOLL_CTL_ADD, live->timer_fd, &readable)) {
		arm_descriptor(live, 0);
		return live->epoll_fd;
	}
	ret = gp_fail(errno, "cannot make a descriptor to poll: %m");
	gp_close_if_open(&live->epoll_fd);
	gp_close_if_open(&live->timer_fd);
	return ret;
}

int gpuperf_live_limit(struct gpuperf_source *source, uint64_t duration_ns, uint64_t count)
{
	struct live *live = live_of(source);

	if (!live)
		return -EINVAL;
	live->duration_ns = duration_ns < INT64_MAX ? duration_ns : 0;
	for (size_t i = 0; i < live->nr_samplers; i++) {
		if (live->summers[i])
			gp_summer_limit(live->summers[i], count);
		gp_sampler_limit(live->samplers[i], live->duration_ns,
				 live->summers[i] || i >= live->nr_main ? 0 : count);
	}
	eventfd_write(live->wake_fd, 1);
	return 0;
}

uint64_t gpuperf_live_flush(struct gpuperf_source *source)
{
	struct live *live = live_of(source);
	uint64_t waiting = 0;

	for (size_t i = 0; live && i < live->nr_samplers; i++) {
		uint64_t samples;

		gp_sampler_wake(live->samplers[i], true, gp_clock_ns(CLOCK_MONOTONIC));
		samples = gp_sampler_flush(live->samplers[i]);
		waiting += live->summers[i] ? gp_summer_flush(live->summers[i], samples) : samples;
		live->flushed = true;
	}
	return waiting;
}

int gpuperf_live_stop(struct gpuperf_source *source)
{
	struct live *live = live_of(source);

	if (!live)
		return -EINVAL;
	live->stop_called = true;
	end_spans(live, NULL);
	return 0;
}

void gpuperf_live_release(struct gpuperf_source *source)
{
	struct live *live = live_of(source);

	for (size_t i = 0; live && i < live->nr_samplers; i++)
		gp_rotation_close(gp_sampler_rotation(live->samplers[i]));
}

void gpuperf_live_interrupt(struct gpuperf_source *source)
{
	struct live *live = (struct live *)source;

	if (!is_live(source))
		return;
	live->interrupted = true;
	eventfd_write(live->wake_fd, 1);
}

static int check_marker(const struct live *live, const char *name)
{
	if (!live)
		return -EINVAL;
	if (!name)
		return gp_fail(EINVAL, "a marker needs a name");
	if (live->stop_called)
		return gp_fail(EINVAL,
			       "the source has been stopped; for several regions in one run, call gpuperf_live_mark() at each boundary");
	return 0;
}

static int mark_samplers(struct live *live, const char *name,
			 void (*mark)(struct gp_sampler *, uint32_t, const char *))
{
	int ret = check_marker(live, name);
	uint32_t tag;

	if (ret)
		return ret;
	if (count_samplers(live, gp_sampler_can_mark) < live->nr_samplers)
		return gp_fail(ENOBUFS, "%d markers are waiting; take the source's events first",
			       GP_MAX_MARKS);

	tag = ++live->shared->last_tag;
	for (size_t i = 0; i < live->nr_samplers; i++)
		mark(live->samplers[i], tag, name);
	return 0;
}

int gpuperf_live_mark(struct gpuperf_source *source, const char *name)
{
	int ret = mark_samplers(live_of(source), name, gp_sampler_mark);

	/* A gpuperf that runs this program gets the name too. */
	if (!ret)
		gpuperf_mark(name);
	return ret;
}

int gpuperf_live_collect(struct gpuperf_source *source, const char **variable)
{
	struct live *live = live_of(source);
	int ret = live ? 0 : -EINVAL;

	if (live && !live->collector)
		ret = gp_collector_open(gp_clock_id(sampling_of(live, 0)->clock), live->nr_main,
					&source->notices, &live->collector);
	if (!ret)
		*variable = gp_collector_variable(live->collector);
	return ret;
}

int gpuperf_live_begin(struct gpuperf_source *source, const char *name)
{
	struct live *live = live_of(source);
	int ret;

	if (live && live->in_region && !live->stop_called)
		return gp_fail(EINVAL,
			       "a region has begun already; gpuperf_live_mark() divides it into parts");
	ret = mark_samplers(live, name, gp_sampler_begin);
	if (!ret)
		live->in_region = true;
	return ret;
}

int gpuperf_live_end(struct gpuperf_source *source, const char *name)
{
	struct live *live = live_of(source);
	int ret = check_marker(live, name);

	if (ret)
		return ret;
	live->stop_called = true;
	end_spans(live, name);
	return 0;
}

int gpuperf_live_stats(struct gpuperf_source *source, unsigned int stream,
		       const struct gpuperf_sampling **sampling, struct gpuperf_stats *stats)
{
	struct live *live = live_of(source);
	struct gpuperf_stats whole;

	if (!live || stream >= live->nr_samplers)
		return live ? 0 : -EINVAL;
	gp_sampler_stats(live->samplers[stream], &whole);
	whole.size = GP_SIZE_UP_TO(stats, failure);
	memcpy(stats, &whole, whole.size);
	*sampling = sampling_of(live, stream);
	return 1;
}
