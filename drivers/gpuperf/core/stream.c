// SPDX-License-Identifier: GPL-2.0-only
/*
 * A stream's life: taking the unit, giving way, restarting, sleeping and ending.
 * Everything here runs under the unit's lock.
 */

#include <linux/slab.h>

#include "core.h"

/* A unit that faults this often with no report in between is given up. */
#define MAX_FAULTS		3
/* How long an ended stream's readers have to finish before a yielded one returns. */
#define RETURN_GRACE_NS		NSEC_PER_SEC
/* The graphics driver does not say when its stream ends, so an evicted one keeps trying. */
#define RETURN_RETRY_NS		(250 * NSEC_PER_MSEC)

static int init_ring(struct gpuperf_stream *stream, u32 size)
{
	const struct gpuperf_unit_config *config = gpuperf_stream_config(stream);
	int timestamp = gpuperf_config_timestamp(config);
	struct gpuperf_ring_shape shape = {
		.size = size,
		.wrap = size,
		.report_size = config->report_size,
		.timestamp_offset = max(timestamp, 0),
	};

	if (config->whole_slots || !gpuperf_unit_writes_slots(stream->unit))
		shape.wrap -= size % shape.report_size;

	stream->line.ring = &stream->ring;
	stream->line.clock = &stream->unit->clock;
	stream->line.approximate = timestamp < 0;
	stream->buffer.size = size;
	stream->buffer.wrap = shape.wrap;

	return gpuperf_slots_alloc(stream->unit, &stream->buffer) ?:
	       gpuperf_ring_init(&stream->ring, stream->buffer.slots, &shape);
}

/* The stream that has the unit, unless it has ended. */
struct gpuperf_stream *gpuperf_stream_current(const struct gpuperf_unit *unit)
{
	return unit->stream && !gpuperf_state_is_final(unit->stream) ? unit->stream : NULL;
}

/* Drop a stopped stream's records, and make its mappings read as zeros. */
static void revoke_ring(struct gpuperf_stream *stream)
{
	struct gpuperf_reader *reader;

	gpuperf_readers_await(stream, GPUPERF_ALL_READERS);
	scoped_guard(spinlock_bh, &stream->unit->drain_lock)
		gpuperf_ring_rewind(&stream->ring);
	list_for_each_entry(reader, &stream->readers, node)
		gpuperf_mmap_revoke(reader);
}

/* Give the unit to @stream, or to none. The stream that had it has ended or yielded. */
void gpuperf_stream_hand_over(struct gpuperf_unit *unit, struct gpuperf_stream *stream)
{
	struct gpuperf_stream *old = unit->stream;

	/* A yielded stream with pages of its own keeps its unread records. */
	if (old && (unit->desc.keeps_pages || gpuperf_state_is_final(old)))
		revoke_ring(old);
	scoped_guard(spinlock_bh, &unit->drain_lock)
		unit->stream = stream;

	/* Kept pages still hold the last stream's reports. */
	if (stream && unit->desc.keeps_pages && !gpuperf_hardware_start_rewinds(stream))
		gpuperf_slots_clear(&stream->buffer);
}

static void return_after(struct gpuperf_unit *unit, u64 ns)
{
	struct gpuperf_host *host = unit->gdev->host;

	unit->return_ns = gpuperf_now(host) + ns;
	host->ops->timer_start(host, &unit->return_timer, unit->return_ns);
}

/*
 * The hardware has refused for the reason in @why. If that is the graphics driver's
 * own stream, and this one yields, make it wait, clear @why and return true.
 */
bool gpuperf_stream_evict(struct gpuperf_stream *stream, struct gpuperf_refusal *why)
{
	if (!stream->yields || why->reason != GPUPERF_REASON_FOREIGN)
		return false;

	gpuperf_hardware_disable(stream, why);
	gpuperf_handles_release(stream->unit);
	gpuperf_state_set(stream, GPUPERF_STREAM_EVICTED);
	return_after(stream->unit, RETURN_RETRY_NS);
	*why = (struct gpuperf_refusal){ .index = GPUPERF_NO_INDEX };
	return true;
}

/* Leave the hardware for good. Readers get the remaining records, then the end. */
void gpuperf_stream_end(struct gpuperf_stream *stream, enum gpuperf_stream_state final)
{
	struct gpuperf_unit *unit = stream->unit;
	struct gpuperf_refusal ignored;

	if (gpuperf_state_is_final(stream))
		return;

	gpuperf_hardware_disable(stream, &ignored);
	if (unit->stream == stream)
		gpuperf_handles_release(unit);
	gpuperf_state_set(stream, final);

	if (unit->yielded == stream)
		unit->yielded = NULL;
	else if (unit->yielded && !unit->gone)
		return_after(unit, RETURN_GRACE_NS);
}

/* End the stream if the hardware gave an error that it cannot wait out. Returns that, or 0. */
int gpuperf_stream_check(struct gpuperf_stream *stream, int err, struct gpuperf_refusal *why)
{
	if (!err || gpuperf_stream_evict(stream, why))
		return 0;
	gpuperf_state_set_failure(stream, why);
	gpuperf_stream_end(stream, GPUPERF_STREAM_FAILED);
	return err;
}

/* Enable the hardware again, when no holder is in an ioctl to be told of a failure. */
static void resume_stream(struct gpuperf_stream *stream)
{
	struct gpuperf_refusal why;

	gpuperf_stream_check(stream, gpuperf_hardware_enable(stream, GPUPERF_ALL_READERS, &why),
			     &why);
}

/* Close the unit, and wait in @state. Returns false if the stream failed instead. */
bool gpuperf_stream_pause(struct gpuperf_stream *stream, enum gpuperf_stream_state state)
{
	struct gpuperf_refusal why;

	if (gpuperf_stream_check(stream, gpuperf_hardware_disable(stream, &why), &why))
		return false;
	gpuperf_state_set(stream, state);
	return true;
}

static void set_job_deferred(struct gpuperf_stream *stream, bool deferred)
{
	guard(spinlock_bh)(&stream->unit->drain_lock);
	WRITE_ONCE(stream->submission.deferred, deferred);
	gpuperf_state_offer_job(stream);
}

/* Offer an unsubmitted stream's job to no holder for a while. */
void gpuperf_stream_defer_job(struct gpuperf_stream *stream, u64 ns)
{
	set_job_deferred(stream, true);
	return_after(stream->unit, ns);
}

/* Let a stream that is yielded, evicted, suspended or deferred carry on, if it can. */
void gpuperf_stream_return(struct gpuperf_unit *unit)
{
	struct gpuperf_host *host = unit->gdev->host;
	struct gpuperf_stream *stream = gpuperf_stream_current(unit);

	if (unit->gone)
		return;
	host->ops->timer_cancel(host, &unit->return_timer);

	if (!stream && unit->yielded) {
		swap(stream, unit->yielded);
		gpuperf_stream_hand_over(unit, stream);
	}
	if (stream && !gpuperf_state_is_programmed(stream))
		resume_stream(stream);
	else if (stream)
		set_job_deferred(stream, false);
}

/* Stop and start a unit in which a drain found a fault, or else end its stream. */
void gpuperf_stream_restart(struct gpuperf_stream *stream)
{
	struct gpuperf_drain *drain = &stream->drain;
	struct gpuperf_refusal why;
	int err;

	scoped_guard(spinlock_bh, &stream->unit->drain_lock) {
		drain->restarts++;
		if (drain->restart & GPUPERF_GAP_FAULT && ++drain->faults > MAX_FAULTS)
			drain->failure = drain->failure ?: GPUPERF_REASON_SILENT;
	}

	err = gpuperf_hardware_stop(stream, &why) ?:
	      gpuperf_hardware_enable(stream, GPUPERF_ALL_READERS, &why);
	gpuperf_stream_check(stream, err, &why);
}

/* If the unit has a stream, the caller has checked that exactly one of the two yields. */
static int take_unit(struct gpuperf_stream *stream, struct gpuperf_refusal *why)
{
	struct gpuperf_unit *unit = stream->unit;
	struct gpuperf_stream *rival = gpuperf_stream_current(unit);
	int err;

	if (rival && stream->yields) {
		gpuperf_state_set(stream, GPUPERF_STREAM_YIELDED);
		unit->yielded = stream;
		return 0;
	}
	if (rival && gpuperf_stream_pause(rival, GPUPERF_STREAM_YIELDED))
		unit->yielded = rival;
	/* The new holder has yet to ask amdgpu for the VMID and the power state. */
	gpuperf_handles_release(unit);

	gpuperf_stream_hand_over(unit, stream);
	err = gpuperf_hardware_enable(stream, GPUPERF_ALL_READERS, why);
	return err && !gpuperf_stream_evict(stream, why) ? err : 0;
}

/* Make a stream and program the unit for it. It has no reader yet. */
struct gpuperf_stream *gpuperf_stream_create(struct gpuperf_unit *unit,
					     struct gpuperf_unit_config *config,
					     struct gpuperf_config *request)
{
	struct gpuperf_refusal *why = &request->refusal;
	struct gpuperf_stream *stream;
	int err;

	stream = kzalloc(sizeof(*stream), GFP_KERNEL_ACCOUNT);
	if (!stream)
		return ERR_PTR(gpuperf_refuse_for(why, GPUPERF_REASON_MEMORY));
	stream->unit = unit;
	stream->state = GPUPERF_STREAM_CLOSED;
	stream->yields = config->flags & GPUPERF_CONFIG_YIELD;
	INIT_LIST_HEAD(&stream->readers);
	gpuperf_config_push(stream, config);

	if (gpuperf_unit_needs_job(unit) && !(request->flags & GPUPERF_CONFIG_SUBMITS))
		err = gpuperf_refuse_for(why, GPUPERF_REASON_SUBMIT);
	else if (init_ring(stream, request->ring_size))
		err = gpuperf_refuse(why, GPUPERF_REASON_MEMORY, GPUPERF_NO_INDEX,
				     request->ring_size);
	else
		err = take_unit(stream, why);
	if (err) {
		gpuperf_stream_free(stream);
		return ERR_PTR(err);
	}
	return stream;
}

/* Free a stream that has no readers, and for which the unit is not programmed. */
void gpuperf_stream_free(struct gpuperf_stream *stream)
{
	struct gpuperf_unit *unit = stream->unit;

	if (unit->stream == stream) {
		scoped_guard(spinlock_bh, &unit->drain_lock)
			unit->stream = NULL;
		gpuperf_stream_return(unit);
	}

	for (int i = 0; i < GPUPERF_MAX_GENERATIONS; i++)
		gpuperf_config_put(stream->configs[i]);
	gpuperf_ring_fini(&stream->ring);
	gpuperf_slots_free(&stream->buffer);
	kfree(stream);
}
