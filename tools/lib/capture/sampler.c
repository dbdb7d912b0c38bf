// SPDX-License-Identifier: MIT
/* Driving one unit: start, the switch to the next set, and stop. */

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "capture/backends/gpuperf/companion.h"
#include "capture/backends/gpuperf/device.h"
#include "base/error.h"
#include "live.h"

/* A batch should stay in the CPU's cache between read() and its use. */
#define BATCH_BYTES (256 * 1024UL)

#define CLOCK_EVERY_NS NS_PER_S
#define CLOCK_SOONEST_NS (2 * NS_PER_MS)

void gp_feed_notice(const struct gp_feed *feed, const char *format, ...)
{
	char text[512];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	gp_source_notice(&feed->live->source, "gpuperf%u %s: %s", feed->device->gpu.index,
			 feed->unit->name, text);
}

static int make_room(struct gp_feed *feed, size_t record_size)
{
	size_t room = BATCH_BYTES / record_size + 1;
	uint64_t *block = malloc(room * (2 * sizeof(*block) + record_size));

	if (!block)
		return gp_no_memory();
	free(feed->gpu_ticks);
	feed->gpu_ticks = block;
	feed->time_ns = block + room;
	feed->records = (char *)(block + 2 * room);
	feed->record_size = record_size;
	feed->room = room;
	return 0;
}

static int configure(struct gp_feed *feed, struct gp_turn *turn)
{
	struct gpuperf_config config = turn->config;
	int ret;

	config.flags |= GPUPERF_CONFIG_NATIVE_PERIOD;
	config.period_ns = 0;
	config.ring_size = feed->applied.ring_size ?: feed->live->request.ring_size;
	config.wakeup = feed->wakeup;
	if (feed->companion) {
		config.flags |= GPUPERF_CONFIG_HANDLES;
		config.ring_fd = feed->applied.ring_fd;
		config.owner_fd = feed->applied.owner_fd;
		config.ring_address = feed->applied.ring_address;
	}

	/* Only one process can hold a companion, and joining its stream needs none. */
	ret = gpuperf_stream_configure(feed->stream, &config);
	if (ret && gp_last_reason() == GPUPERF_REASON_HANDLES && !feed->companion)
		ret = gp_companion_open(feed->device->gpu.info, &config, &feed->companion) ?:
		      gpuperf_stream_configure(feed->stream, &config);
	if (ret)
		return ret;
	feed->applied = config;
	feed->configured = turn;
	feed->turn_end_ns = 0;
	feed->generation = 0;
	turn->config.generation = config.generation;
	return 0;
}

/* The period at which another program samples our first set, or 0. */
static uint64_t holders_period(const struct gp_feed *feed)
{
	struct gpuperf_attach attach = { .unit = feed->unit->id };
	struct gpuperf_stream *stream = NULL;
	struct gpuperf_config config;
	uint64_t period = 0;

	if (!gpuperf_stream_open(feed->device, &stream) &&
	    !gpuperf_stream_attach(stream, &attach) &&
	    !gpuperf_stream_config(stream, 0, &config) &&
	    !strcmp(config.label, STAILQ_FIRST(&feed->turns)->config.label))
		period = config.period_ns;
	gpuperf_stream_close(stream);
	return period;
}

/* A user who named no period would rather share a running stream than be refused. */
static int configure_or_join(struct gp_feed *feed)
{
	struct gp_turn *first = STAILQ_FIRST(&feed->turns);
	const struct gpuperf_request *request = &feed->live->request;
	int ret = configure(feed, first);
	uint64_t period;

	if (ret != -EBUSY || gp_last_reason() != GPUPERF_REASON_BUSY || request->period_ns)
		return ret;
	period = holders_period(feed);
	if (period && period <= gp_turns_safe_period(feed) &&
	    (!request->resolution_ns || period <= request->resolution_ns / 2)) {
		ret = gp_turns_validate(feed, period);
		if (ret)
			return ret;
	}
	return configure(feed, first);
}

/* A stream that we join has a past, which is not our loss. */
static int begin(struct gp_feed *feed, size_t record_size)
{
	int ret = make_room(feed, record_size);

	gp_feed_update_stats(feed);
	feed->lost_told = 0;
	feed->missed_told = feed->stats.missed;
	feed->state = GP_FEED_RUNNING;
	if (ret || !feed->configured)
		return ret;
	feed->reading = feed->configured;
	return gpuperf_stream_start(feed->stream);
}

int gp_feed_start(struct gp_feed *feed)
{
	struct gpuperf_attach attach = {
		.unit = feed->unit->id,
		.wakeup.threshold = feed->live->request.wakeup.threshold,
		.wakeup.deadline_ns = feed->live->request.wakeup.deadline_ns,
	};
	int ret = gpuperf_stream_open(feed->device, &feed->stream);

	feed->wakeup = attach.wakeup;
	feed->end_ns = UINT64_MAX;
	feed->reports_left = UINT64_MAX;
	if (feed->live->request.flags & GPUPERF_REQUEST_ATTACH) {
		ret = ret ?: gpuperf_stream_attach(feed->stream, &attach);
		ret = ret ?: gp_turn_find(feed, 0);
	} else {
		ret = ret ?: gp_turns_prepare(feed);
		ret = ret ?: configure_or_join(feed);
	}
	ret = ret ?: begin(feed, attach.record_size ?: feed->applied.record_size);
	ret = ret ?: gp_feed_read_clock(feed);
	feed->start_ns = feed->clock.time_ns;
	feed->last_ns = feed->start_ns;
	return ret;
}

static struct gp_turn *next_turn(const struct gp_feed *feed)
{
	return STAILQ_NEXT(feed->configured, link) ?: STAILQ_FIRST(&feed->turns);
}

static int keep_turn(struct gp_feed *feed)
{
	gp_feed_notice(feed, "sets could not take turns while another program held the stream");
	feed->turn_end_ns = 0;
	return 0;
}

int gp_feed_rotate(struct gp_feed *feed)
{
	struct gp_turn *next = next_turn(feed);
	int ret;

	if (next->config.record_size == feed->record_size &&
	    next->config.format == feed->configured->config.format) {
		ret = configure(feed, next);
		return ret == -EBUSY ? keep_turn(feed) : ret;
	}

	/* An open file keeps its record size, and a new format would rewind the ring. */
	feed->state = GP_FEED_REOPENING;
	return gpuperf_stream_stop(feed->stream);
}

int gp_feed_reopen(struct gp_feed *feed)
{
	int ret;

	gp_stats_add(&feed->past, &feed->stats);
	feed->stats = (struct gpuperf_stats){ 0 };
	gpuperf_stream_close(feed->stream);
	feed->stream = NULL;
	feed->applied.ring_size = 0;
	feed->next_gap = GPUPERF_GAP_SWITCH;

	ret = gpuperf_stream_open(feed->device, &feed->stream);
	ret = ret ?: configure(feed, next_turn(feed));
	if (ret == -EBUSY)
		ret = keep_turn(feed) ?: configure(feed, feed->configured);
	return ret ?: begin(feed, feed->applied.record_size);
}

uint64_t gp_feed_flush(struct gp_feed *feed)
{
	gpuperf_stream_flush(feed->stream);
	gp_feed_update_stats(feed);
	return feed->count - feed->done + feed->stats.pending;
}

void gp_feed_stop(struct gp_feed *feed)
{
	uint64_t waiting;

	if (feed->state > GP_FEED_REOPENING)
		return;

	feed->state = GP_FEED_STOPPING;
	if (feed->configured) {
		/* A stream that never had the unit has no report or gap to say so. */
		gp_feed_update_stats(feed);
		if (feed->stats.state == GPUPERF_STATE_YIELDED && !feed->stats.published)
			feed->trailing.gap |= GPUPERF_GAP_YIELD;

		/* Any other failure is the stream's, and reading will tell of it. */
		feed->stuck = gpuperf_stream_stop(feed->stream) == -ETIMEDOUT;
		if (feed->stuck)
			gp_feed_notice(feed, "the unit did not stop cleanly; run 'gpuperf doctor'");
		return;
	}
	/* The stream is another program's, and will go on: take only what it has by now. */
	waiting = gp_feed_flush(feed);
	feed->reports_left = MIN(feed->reports_left, waiting);
}

/*
 * Limits go by the stream's clock, which a simulator can hold still or run
 * ahead. The wall clock only says when to look, and stands in if that fails.
 */
int gp_feed_read_clock(struct gp_feed *feed)
{
	struct gpuperf_clock_pair pair;
	int ret = gpuperf_device_clock(feed->device, feed->unit, feed->reading->sampling.clock,
				       &pair);
	uint64_t wall = gp_wall_ns();

	if (ret)
		feed->clock.time_ns += wall - feed->clock_wall_ns;
	else
		feed->clock = pair;
	feed->clock_fresh = !ret;
	feed->clock_wall_ns = wall;
	gp_feed_plan_clock(feed);
	return ret;
}

void gp_feed_plan_clock(struct gp_feed *feed)
{
	uint64_t left = feed->end_ns - MIN(feed->end_ns, feed->clock.time_ns);

	feed->clock_due_ns = feed->clock_wall_ns + MAX(CLOCK_SOONEST_NS, MIN(CLOCK_EVERY_NS, left));
}

/* Once the device is gone, the last counts stand. */
void gp_feed_update_stats(struct gp_feed *feed)
{
	struct gpuperf_stats stats;

	if (feed->stream && !gpuperf_stream_stats(feed->stream, &stats))
		feed->stats = stats;
	else
		feed->stats.state = GPUPERF_STATE_GONE;
}

void gp_stats_add(struct gpuperf_stats *sum, const struct gpuperf_stats *part)
{
	sum->published += part->published;
	sum->delivered += part->delivered;
	sum->lost += part->lost;
	sum->pending += part->pending;
	sum->gaps += part->gaps;
	sum->missed += part->missed;
	sum->interrupts += part->interrupts;
	sum->polls += part->polls;
	sum->wakeups += part->wakeups;
	sum->wraps += part->wraps;
}

void gp_feed_free(struct gp_feed *feed)
{
	struct gp_turn *turn;

	gpuperf_stream_close(feed->stream);
	gp_companion_close(feed->companion);
	gpuperf_catalog_close(feed->catalog);
	while ((turn = STAILQ_FIRST(&feed->turns))) {
		STAILQ_REMOVE_HEAD(&feed->turns, link);
		gp_turn_free(turn);
	}
	free(feed->gpu_ticks);
	free(feed);
}
