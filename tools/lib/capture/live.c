// SPDX-License-Identifier: MIT
/* The live source: one wait over every feed. */

#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "capture/backends/gpuperf/device.h"
#include "base/error.h"
#include "base/sized.h"
#include "live.h"
#include "capture/backends/gpuperf/stream.h"

#define KNOWN_FLAGS (GPUPERF_REQUEST_YIELD | GPUPERF_REQUEST_ATTACH | GPUPERF_REQUEST_TOLERANT)

uint64_t gp_wall_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

void gp_live_fail(struct gp_feed *feed, int error)
{
	struct gp_live *live = feed->live;

	if (live->request.flags & GPUPERF_REQUEST_TOLERANT && ++live->nr_failed < live->nr_feeds) {
		gp_source_notice(&live->source, "%s", gpuperf_error());
	} else if (!live->error) {
		live->error = error;
		live->reason = gp_last_reason();
		snprintf(live->message, sizeof(live->message), "%s", gpuperf_error());
	}

	gp_feed_empty(feed);
	if (live->error)
		gpuperf_live_stop(&live->source);
}

static bool announce(struct gp_live *live, struct gpuperf_event *event)
{
	struct gp_turn *turn;

	for (size_t i = 0; !live->all_announced && i < live->nr_feeds; i++) {
		STAILQ_FOREACH(turn, &live->feeds[i]->turns, link) {
			if (turn->announced || !turn->sampling.gpu)
				continue;
			turn->announced = true;
			turn->sampling.id = live->nr_samplings++;
			event->type = GPUPERF_EVENT_SAMPLING;
			event->sampling = &turn->sampling;
			return true;
		}
	}
	live->all_announced = true;
	return false;
}

static bool any_event(struct gp_live *live, struct gpuperf_event *event)
{
	for (size_t i = 0; i < live->nr_feeds; i++) {
		if (announce(live, event) ||
		    gp_feed_next(live->feeds[live->next_feed++ % live->nr_feeds], event))
			return true;
	}
	return announce(live, event);
}

static bool all_ended(const struct gp_live *live)
{
	for (size_t i = 0; i < live->nr_feeds; i++)
		if (live->feeds[i]->state != GP_FEED_ENDED)
			return false;
	return true;
}

/* Wait until a feed has work or @limit_ns comes. Returns 1 if it came, 0, or a negative errno. */
static int wait_for_feeds(struct gp_live *live, uint64_t limit_ns)
{
	struct pollfd fds[GPUPERF_MAX_LIVE_UNITS + 1];
	uint64_t until = limit_ns, now = gp_wall_ns();
	size_t count = live->nr_feeds;
	eventfd_t interrupts;
	int ret;

	for (size_t i = 0; i < count; i++) {
		const struct gp_feed *feed = live->feeds[i];
		bool running = feed->state == GP_FEED_RUNNING;

		fds[i] = (struct pollfd){ running ? gpuperf_stream_fd(feed->stream) : -1, POLLIN };
		if (feed->state != GP_FEED_ENDED)
			until = MIN(until, running && !feed->backlog ? feed->clock_due_ns : 0);
	}
	fds[count] = (struct pollfd){ live->interrupt_fd, POLLIN };

	ret = gp_poll(fds, count + 1, (int64_t)(until - MIN(until, now)));
	if (ret < 0)
		return ret;
	if (fds[count].revents && !eventfd_read(live->interrupt_fd, &interrupts))
		return gp_fail(EINTR, "the wait for reports was interrupted");

	now = gp_wall_ns();
	for (size_t i = 0; i < count; i++) {
		struct gp_feed *feed = live->feeds[i];

		if (feed->state != GP_FEED_RUNNING)
			continue;
		feed->readable = fds[i].revents || feed->backlog || now >= limit_ns;
		if (now >= feed->clock_due_ns)
			gp_feed_read_clock(feed);
	}
	return now >= limit_ns;
}

static int live_next(struct gpuperf_source *source, int64_t timeout_ns, struct gpuperf_event *event)
{
	struct gp_live *live = gp_live_of(source);
	uint64_t limit_ns = timeout_ns < 0 ? UINT64_MAX : gp_wall_ns() + timeout_ns;
	int timed_out = 0;

	while (timed_out >= 0) {
		if (any_event(live, event))
			return 1;
		if (all_ended(live))
			return live->error ? gp_fail(-live->error, "%s", live->message) : 0;
		if (timed_out)
			return gp_fail(EAGAIN, "no report has arrived yet");
		timed_out = wait_for_feeds(live, limit_ns);
	}
	return timed_out;
}

static void live_close(struct gpuperf_source *source)
{
	struct gp_live *live = gp_live_of(source);

	for (size_t i = 0; i < live->nr_feeds; i++)
		gp_feed_free(live->feeds[i]);
	for (size_t i = 0; i < live->nr_devices; i++)
		gpuperf_device_close(live->devices[i]);
	if (live->interrupt_fd >= 0)
		close(live->interrupt_fd);
	free(live);
}

static int check_request(const struct gpuperf_request *request)
{
	if (request->flags & ~KNOWN_FLAGS)
		return gp_fail(EOPNOTSUPP, "the request has unknown flags");
	if (request->flags & GPUPERF_REQUEST_ATTACH &&
	    (request->flags & GPUPERF_REQUEST_YIELD || request->period_ns || request->ring_size ||
	     request->rotation_ns || request->clock))
		return gp_fail(EINVAL,
			       "a reader that attaches takes the stream as it is; leave out the period, ring size, rotation, clock and yielding");
	return 0;
}

int gp_live_new(const struct gpuperf_request *request, struct gp_live **result)
{
	struct gp_live *live = calloc(1, sizeof(*live));

	*result = live;
	if (!live)
		return gp_no_memory();
	live->source.next = live_next;
	live->source.close = live_close;
	live->interrupt_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (live->interrupt_fd < 0)
		return gp_fail(errno, "cannot make an eventfd: %m");
	return gp_copy_sized(&live->request, sizeof(live->request), request, "gpuperf_request") ?:
	       check_request(&live->request);
}

int gp_live_start(struct gp_live *live)
{
	size_t planned = live->nr_feeds;
	int ret = 0;

	live->nr_feeds = 0;
	for (size_t i = 0; i < planned; i++) {
		struct gp_feed *feed = live->feeds[i];

		feed->index = live->nr_feeds;
		ret = ret ?: gp_feed_start(feed);
		if (!ret) {
			live->feeds[live->nr_feeds++] = feed;
			continue;
		}
		gp_feed_free(feed);
		if (live->request.flags & GPUPERF_REQUEST_TOLERANT &&
		    (live->nr_feeds || i + 1 < planned)) {
			gp_source_notice(&live->source, "%s", gpuperf_error());
			ret = 0;
		}
	}
	return ret;
}

int gpuperf_live_open(const struct gpuperf_request *request, struct gpuperf_source **source)
{
	struct gp_live *live;
	int ret = gp_live_new(request, &live);

	ret = ret ?: gp_live_plan(live);
	ret = ret ?: gp_live_start(live);
	if (!ret)
		*source = &live->source;
	else if (live)
		live_close(&live->source);
	return ret;
}

void gpuperf_live_limit(struct gpuperf_source *source, uint64_t duration_ns, uint64_t count)
{
	struct gp_live *live = gp_live_of(source);

	for (size_t i = 0; i < live->nr_feeds; i++) {
		struct gp_feed *feed = live->feeds[i];

		feed->reports_left = count ?: UINT64_MAX;
		if (!duration_ns ||
		    __builtin_add_overflow(feed->start_ns, duration_ns, &feed->end_ns))
			feed->end_ns = UINT64_MAX;
		gp_feed_plan_clock(feed);
	}
}

uint64_t gpuperf_live_flush(struct gpuperf_source *source)
{
	struct gp_live *live = gp_live_of(source);
	uint64_t waiting = 0;

	for (size_t i = 0; i < live->nr_feeds; i++)
		if (live->feeds[i]->state < GP_FEED_EMPTY)
			waiting += gp_feed_flush(live->feeds[i]);
	return waiting;
}

void gpuperf_live_stop(struct gpuperf_source *source)
{
	struct gp_live *live = gp_live_of(source);

	for (size_t i = 0; i < live->nr_feeds; i++)
		gp_feed_stop(live->feeds[i]);
}

void gpuperf_live_interrupt(struct gpuperf_source *source)
{
	eventfd_write(gp_live_of(source)->interrupt_fd, 1);
}

int gpuperf_live_stats(struct gpuperf_source *source, unsigned int stream,
		       const struct gpuperf_sampling **sampling, struct gpuperf_stats *stats)
{
	struct gp_live *live = gp_live_of(source);
	struct gp_feed *feed;

	if (stream >= live->nr_feeds)
		return 0;
	feed = live->feeds[stream];
	gp_feed_update_stats(feed);
	*sampling = &feed->reading->sampling;
	*stats = feed->stats;
	gp_stats_add(stats, &feed->past);
	return 1;
}
