// SPDX-License-Identifier: GPL-2.0-only
/*
 * Moves a unit between closed, open and started for the stream that has it.
 * Everything here runs under the unit's lock.
 */

#include "core.h"

static int open_unit(struct gpuperf_stream *stream, struct gpuperf_refusal *why)
{
	const struct gpuperf_unit_desc *desc = &stream->unit->desc;
	int err = desc->ops->wake(desc->data, why);

	if (err)
		return err;

	stream->buffer.pages = stream->unit->pages;
	err = desc->ops->open(desc->data, &gpuperf_stream_profile(stream)->setup, &stream->buffer,
			      why);
	if (err)
		desc->ops->sleep(desc->data);
	stream->opened = !err;
	return err;
}

static void close_unit(struct gpuperf_stream *stream)
{
	const struct gpuperf_unit_desc *desc = &stream->unit->desc;

	desc->ops->close(desc->data);
	desc->ops->sleep(desc->data);
	stream->opened = false;
}

static int start_unit(struct gpuperf_stream *stream, struct gpuperf_refusal *why)
{
	struct gpuperf_unit *unit = stream->unit;
	int err;

	if (stream->dirty) {
		scoped_guard(spinlock_bh, &unit->drain_lock)
			gpuperf_ring_rewind(&stream->ring);
		gpuperf_pages_clear(&stream->buffer);
	}
	stream->dirty = gpuperf_unit_direct(unit);

	scoped_guard(spinlock_bh, &unit->drain_lock) {
		gpuperf_clock_select(&unit->clock, gpuperf_stream_profile(stream)->cpu_clock);
		if (!gpuperf_drain_read_clock(unit))
			return gpuperf_refuse_for(why, GPUPERF_REASON_UNRESPONSIVE);
		gpuperf_clock_raise(&unit->clock, stream->line.last_ticks);
		gpuperf_timeline_start(&stream->line);
		stream->drain.restart = 0;
	}

	err = unit->desc.ops->start(unit->desc.data, why);
	if (err)
		return err;

	stream->started = true;
	stream->has_run = true;
	scoped_guard(spinlock_bh, &unit->drain_lock)
		gpuperf_drain_begin(stream);
	return 0;
}

/* Open the unit, and start it if a holder wants that, unless the stream must wait. */
int gpuperf_hardware_raise(struct gpuperf_stream *stream, struct gpuperf_refusal *why)
{
	const struct gpuperf_unit *unit = stream->unit;
	int err = 0;

	if (unit->stream != stream || unit->suspended)
		return 0;
	if (!stream->opened)
		err = open_unit(stream, why);
	if (!err && stream->nr_starters && !stream->started)
		err = start_unit(stream, why);
	return err;
}

/* Stop the unit, and publish its last reports. */
int gpuperf_hardware_stop(struct gpuperf_stream *stream, struct gpuperf_refusal *why)
{
	struct gpuperf_unit *unit = stream->unit;
	struct gpuperf_host *host = unit->gdev->host;
	bool healthy = false;
	int err;

	if (!stream->started)
		return 0;

	scoped_guard(spinlock_bh, &unit->drain_lock)
		swap(healthy, stream->drain.sampling);
	host->ops->timer_cancel(host, &unit->timer);

	err = unit->desc.ops->stop(unit->desc.data, why);
	stream->started = false;
	if (healthy && !err)
		gpuperf_drain(unit, GPUPERF_DRAIN_STOP);

	scoped_guard(spinlock_bh, &unit->drain_lock)
		gpuperf_timeline_stop(&stream->line);

	if (!err && stream->drain.failure)
		return gpuperf_refuse_for(why, stream->drain.failure);
	/* Only an overflow leaves the unit's programming to be trusted. */
	if (stream->drain.restart & ~GPUPERF_GAP_OVERFLOW)
		close_unit(stream);
	return err;
}

/* Stop and close the unit. If it was started, a gap with this cause begins. */
int gpuperf_hardware_lower(struct gpuperf_stream *stream, u16 gap, struct gpuperf_refusal *why)
{
	bool started = stream->started;
	int err = gpuperf_hardware_stop(stream, why);

	if (stream->opened)
		close_unit(stream);
	if (started) {
		guard(spinlock_bh)(&stream->unit->drain_lock);
		stream->line.gap |= gap;
	}
	return err;
}

/* Change the entries with the unit running, so that the ring keeps what is unread. */
static int switch_live(struct gpuperf_stream *stream, struct gpuperf_profile *profile,
		       struct gpuperf_refusal *why)
{
	struct gpuperf_unit *unit = stream->unit;
	int err;

	/* A report that does not land in time falls in the gap. */
	gpuperf_drain_flush(stream);
	scoped_guard(spinlock_bh, &unit->drain_lock) {
		stream->line.gap |= GPUPERF_GAP_SWITCH;
		stream->line.skip_until = U64_MAX;
	}

	err = unit->desc.ops->reprogram(unit->desc.data, &profile->setup, why);
	gpuperf_stream_push(stream, profile);
	if (err)
		return err;

	guard(spinlock_bh)(&unit->drain_lock);
	if (!gpuperf_drain_read_clock(unit))
		return gpuperf_refuse_for(why, GPUPERF_REASON_UNRESPONSIVE);
	stream->line.skip_until = unit->clock.ticks;
	return 0;
}

/* Make @profile the stream's next generation. After a failure, the stream must end. */
int gpuperf_hardware_switch(struct gpuperf_stream *stream, struct gpuperf_profile *profile,
			    struct gpuperf_refusal *why)
{
	int err;

	if (stream->started && stream->unit->desc.ops->reprogram &&
	    gpuperf_profile_similar(gpuperf_stream_profile(stream), profile))
		return switch_live(stream, profile, why);

	err = gpuperf_hardware_lower(stream, 0, why);
	if (err)
		return err;

	gpuperf_stream_push(stream, profile);
	if (stream->has_run) {
		guard(spinlock_bh)(&stream->unit->drain_lock);
		stream->line.gap |= GPUPERF_GAP_SWITCH;
	}
	return gpuperf_hardware_raise(stream, why);
}
