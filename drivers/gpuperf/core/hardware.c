// SPDX-License-Identifier: GPL-2.0-only
/*
 * Opens, starts, stops, closes and switches a unit for the stream that has it.
 * Everything here runs under the unit's lock. What a failure means for the
 * stream is left to the caller.
 */

#include "core.h"

static int open_unit(struct gpuperf_stream *stream, struct gpuperf_refusal *why)
{
	const struct gpuperf_unit_desc *desc = &stream->unit->desc;
	int err = desc->ops->wake(desc->data, why);

	if (err)
		return err;

	err = desc->ops->open(desc->data, gpuperf_stream_config(stream), &stream->buffer, why);
	if (err)
		desc->ops->sleep(desc->data);
	else
		gpuperf_state_set(stream, GPUPERF_STREAM_OPEN);
	return err;
}

static void close_unit(struct gpuperf_stream *stream)
{
	const struct gpuperf_unit_desc *desc = &stream->unit->desc;

	desc->ops->close(desc->data);
	desc->ops->sleep(desc->data);
	gpuperf_state_set(stream, GPUPERF_STREAM_CLOSED);
}

/* Hardware that writes the slots itself starts at the first, and needs them all zero. */
bool gpuperf_hardware_start_rewinds(const struct gpuperf_stream *stream)
{
	return gpuperf_unit_writes_slots(stream->unit) && stream->drain.starts;
}

static int start_unit(struct gpuperf_stream *stream, enum gpuperf_readers await,
		      struct gpuperf_refusal *why)
{
	struct gpuperf_unit *unit = stream->unit;
	int err;

	if (gpuperf_hardware_start_rewinds(stream)) {
		gpuperf_readers_await(stream, await);
		scoped_guard(spinlock_bh, &unit->drain_lock)
			gpuperf_ring_rewind(&stream->ring);
		gpuperf_slots_clear(&stream->buffer);
	}

	scoped_guard(spinlock_bh, &unit->drain_lock) {
		gpuperf_clock_select(&unit->clock, gpuperf_stream_config(stream)->cpu_clock);
		if (!gpuperf_drain_read_clock(unit))
			return gpuperf_refuse_for(why, GPUPERF_REASON_UNRESPONSIVE);
		gpuperf_clock_raise(&unit->clock, stream->line.last_ticks);
		gpuperf_timeline_start(&stream->line);
	}

	err = unit->desc.ops->start(unit->desc.data, why);
	if (!err)
		gpuperf_drain_begin(stream);
	return err;
}

static int ask_for_job(struct gpuperf_stream *stream, struct gpuperf_refusal *why)
{
	if (!gpuperf_state_has_submitter(stream))
		return gpuperf_refuse_for(why, GPUPERF_REASON_SUBMIT);
	gpuperf_state_set(stream, GPUPERF_STREAM_UNSUBMITTED);
	return 0;
}

/* Write the job that an unsubmitted stream waits for, into the unit's handles. */
int gpuperf_hardware_write_job(struct gpuperf_stream *stream, struct gpuperf_refusal *why)
{
	return start_unit(stream, GPUPERF_ATTACHED_READERS, why);
}

/*
 * Open the unit, and start it if a holder wants that, unless the stream must wait.
 * The readers in @await get time to take what a start would drop from the ring.
 */
int gpuperf_hardware_enable(struct gpuperf_stream *stream, enum gpuperf_readers await,
			    struct gpuperf_refusal *why)
{
	int err = 0;

	if (stream->unit->stream != stream)
		return 0;
	if (stream->unit->suspended) {
		gpuperf_state_set(stream, GPUPERF_STREAM_SUSPENDED);
		return 0;
	}

	if (!gpuperf_state_is_programmed(stream))
		err = open_unit(stream, why);
	if (err || !stream->nr_starters || gpuperf_state_of(stream) != GPUPERF_STREAM_OPEN)
		return err;
	return gpuperf_unit_needs_job(stream->unit) ? ask_for_job(stream, why) :
						      start_unit(stream, await, why);
}

/* Stop the unit, and publish its last reports. */
int gpuperf_hardware_stop(struct gpuperf_stream *stream, struct gpuperf_refusal *why)
{
	struct gpuperf_unit *unit = stream->unit;
	struct gpuperf_host *host = unit->gdev->host;
	bool healthy = false;
	int err;

	if (gpuperf_state_of(stream) == GPUPERF_STREAM_UNSUBMITTED)
		gpuperf_state_set(stream, GPUPERF_STREAM_OPEN);
	if (!gpuperf_state_is_started(stream))
		return 0;

	scoped_guard(spinlock_bh, &unit->drain_lock) {
		healthy = gpuperf_state_is_drained(stream);
		gpuperf_state_set_locked(stream, GPUPERF_STREAM_STOPPING);
	}
	host->ops->timer_cancel(host, &unit->drain_timer);

	err = unit->desc.ops->stop(unit->desc.data, why);
	if (healthy && !err)
		gpuperf_drain(unit, GPUPERF_DRAIN_STOP);

	scoped_guard(spinlock_bh, &unit->drain_lock) {
		gpuperf_timeline_stop(&stream->line);
		gpuperf_state_set_locked(stream, GPUPERF_STREAM_OPEN);
	}

	if (!err && stream->drain.failure)
		return gpuperf_refuse_for(why, stream->drain.failure);
	/* After any fault but an overflow, the unit has to be programmed again. */
	if (stream->drain.restart & ~GPUPERF_GAP_OVERFLOW)
		close_unit(stream);
	return err;
}

/* Stop and close the unit. It ends up closed even if this fails. */
int gpuperf_hardware_disable(struct gpuperf_stream *stream, struct gpuperf_refusal *why)
{
	int err = gpuperf_hardware_stop(stream, why);

	if (gpuperf_state_is_programmed(stream))
		close_unit(stream);
	return err;
}

/* Change the entries with the unit running, so that the ring keeps what is unread. */
static int switch_running_unit(struct gpuperf_stream *stream, struct gpuperf_unit_config *config,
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

	err = unit->desc.ops->reprogram(unit->desc.data, config, why);
	gpuperf_config_push(stream, config);
	if (err)
		return err;

	guard(spinlock_bh)(&unit->drain_lock);
	if (!gpuperf_drain_read_clock(unit))
		return gpuperf_refuse_for(why, GPUPERF_REASON_UNRESPONSIVE);
	stream->line.skip_until = unit->clock.ticks;
	return 0;
}

/* Make @config the stream's next generation, whether or not the hardware then fails. */
int gpuperf_hardware_switch(struct gpuperf_stream *stream, struct gpuperf_unit_config *config,
			    struct gpuperf_refusal *why)
{
	int err;

	if (gpuperf_state_is_started(stream) && stream->unit->desc.ops->reprogram &&
	    gpuperf_config_similar(gpuperf_stream_config(stream), config))
		return switch_running_unit(stream, config, why);

	err = gpuperf_hardware_disable(stream, why);
	gpuperf_config_push(stream, config);
	if (stream->drain.starts) {
		guard(spinlock_bh)(&stream->unit->drain_lock);
		stream->line.gap |= GPUPERF_GAP_SWITCH;
	}
	return err ?: gpuperf_hardware_enable(stream, GPUPERF_ATTACHED_READERS, why);
}
