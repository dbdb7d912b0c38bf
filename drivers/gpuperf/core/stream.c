// SPDX-License-Identifier: GPL-2.0-only
/*
 * A stream's life: taking the unit, giving way, recovering, sleeping and ending.
 * Everything here runs under the unit's lock, or takes it.
 */

#include <linux/dma-buf.h>
#include <linux/export.h>
#include <linux/file.h>
#include <linux/slab.h>

#include "core.h"

/* A unit that faults this often with no report in between is given up. */
#define MAX_FAULTS		3
/* How long an ended stream's readers have to finish before a parked one returns. */
#define RETURN_GRACE_NS		NSEC_PER_SEC

/* Make @profile the next generation. The stream takes a reference. */
void gpuperf_stream_push(struct gpuperf_stream *stream, struct gpuperf_profile *profile)
{
	struct gpuperf_profile *evicted = profile;

	kref_get(&profile->ref);
	scoped_guard(spinlock_bh, &stream->unit->drain_lock) {
		stream->line.generation++;
		stream->line.period_ticks = profile->setup.period_ticks;
		swap(evicted, stream->profiles[stream->line.generation % GPUPERF_MAX_GENERATIONS]);
	}
	gpuperf_profile_put(evicted);
}

static enum gpuperf_state state_of(const struct gpuperf_stream *stream)
{
	if (stream->end)
		return stream->end;
	if (stream->unit->parked == stream)
		return GPUPERF_STATE_YIELDED;
	if (stream->unit->suspended)
		return GPUPERF_STATE_SUSPENDED;
	return stream->nr_starters ? GPUPERF_STATE_RUNNING : GPUPERF_STATE_STOPPED;
}

/* Show readers the stream's state. */
void gpuperf_stream_update(struct gpuperf_stream *stream)
{
	struct gpuperf_reader *reader;

	gpuperf_ring_set_state(&stream->ring, state_of(stream));
	list_for_each_entry(reader, &stream->readers, node)
		wake_up_interruptible(&reader->wait);
}

static int get_handles(struct gpuperf_stream *stream, struct gpuperf_config *config)
{
	struct dma_buf *import;
	struct file *file;

	if (!(stream->unit->desc.info.flags & GPUPERF_UNIT_NEEDS_HANDLES))
		return 0;
	if (!(config->flags & GPUPERF_CONFIG_HANDLES))
		return -EINVAL;

	import = dma_buf_get(config->ring_fd);
	if (IS_ERR(import))
		return PTR_ERR(import);
	stream->buffer.import = import;
	stream->buffer.import_address = config->ring_address;

	/* A socket, or one of our own files, could hold this stream and never be freed. */
	file = fget(config->owner_fd);
	stream->owner_file = file;
	if (!file || !S_ISCHR(file_inode(file)->i_mode) || file->f_op == &gpuperf_fops)
		return -EINVAL;
	return 0;
}

static void put_handles(struct gpuperf_stream *stream)
{
	if (stream->buffer.import)
		dma_buf_put(stream->buffer.import);
	if (stream->owner_file)
		fput(stream->owner_file);
	stream->buffer.import = NULL;
	stream->owner_file = NULL;
}

static int init_ring(struct gpuperf_stream *stream, const struct gpuperf_profile *profile, u32 size)
{
	int timestamp = gpuperf_profile_timestamp(profile);
	struct gpuperf_ring_shape shape = {
		.size = size,
		.wrap = size,
		.report_size = profile->setup.report_size,
		.timestamp_offset = max(timestamp, 0),
	};

	if (profile->setup.whole_slots || !gpuperf_unit_direct(stream->unit))
		shape.wrap -= size % shape.report_size;

	stream->line.ring = &stream->ring;
	stream->line.clock = &stream->unit->clock;
	stream->line.approximate = timestamp < 0;
	stream->buffer.size = size;
	stream->buffer.wrap = shape.wrap;

	return gpuperf_pages_map(stream->unit, &stream->buffer) ?:
	       gpuperf_ring_init(&stream->ring, stream->buffer.slots, &shape);
}

/* Give a unit's pages to @stream, or to none, and out of sight of the stream that had them. */
static void hand_over(struct gpuperf_unit *unit, struct gpuperf_stream *stream)
{
	struct gpuperf_stream *old = unit->stream;
	struct gpuperf_reader *reader;

	scoped_guard(spinlock_bh, &unit->drain_lock) {
		if (old)
			gpuperf_ring_rewind(&old->ring);
		unit->stream = stream;
	}
	if (old)
		list_for_each_entry(reader, &old->readers, node)
			gpuperf_mmap_revoke(reader);
}

/* Take the pages from whichever stream has them, and leave no byte of it in sight. */
static void take_pages(struct gpuperf_stream *stream)
{
	hand_over(stream->unit, stream);
	gpuperf_pages_clear(&stream->buffer);
	stream->dirty = false;
}

/* Bring the hardware up for a stream whose holders are not there to be told of a failure. */
static void carry_on(struct gpuperf_stream *stream)
{
	if (gpuperf_hardware_raise(stream, &stream->failure))
		gpuperf_stream_end(stream, GPUPERF_STATE_FAILED);
	else
		gpuperf_stream_update(stream);
}

static void pause_stream(struct gpuperf_stream *stream, u16 gap)
{
	if (gpuperf_hardware_lower(stream, gap, &stream->failure))
		gpuperf_stream_end(stream, GPUPERF_STATE_FAILED);
	else
		gpuperf_stream_update(stream);
}

static struct gpuperf_stream *live_stream(const struct gpuperf_unit *unit)
{
	return unit->stream && !unit->stream->end ? unit->stream : NULL;
}

static void unpark(struct gpuperf_unit *unit)
{
	struct gpuperf_stream *stream = unit->parked;

	if (!stream || unit->gone || live_stream(unit))
		return;
	unit->parked = NULL;
	take_pages(stream);
	carry_on(stream);
}

/* The caller has checked that a live stream is one that this one may wait for or displace. */
static int take_unit(struct gpuperf_stream *stream, struct gpuperf_refusal *why)
{
	struct gpuperf_unit *unit = stream->unit;
	struct gpuperf_stream *live = live_stream(unit);

	if (live && stream->yields) {
		unit->parked = stream;
		return 0;
	}
	if (live) {
		unit->parked = live;
		pause_stream(live, GPUPERF_GAP_YIELD);
	}
	take_pages(stream);
	return gpuperf_hardware_raise(stream, why);
}

/* Make a stream and program the unit for it. It has no reader yet. */
struct gpuperf_stream *gpuperf_stream_create(struct gpuperf_unit *unit,
					     struct gpuperf_profile *profile,
					     struct gpuperf_config *config)
{
	struct gpuperf_refusal *why = &config->refusal;
	struct gpuperf_stream *stream;
	int err;

	stream = kzalloc(sizeof(*stream), GFP_KERNEL_ACCOUNT);
	if (!stream)
		return ERR_PTR(gpuperf_refuse_for(why, GPUPERF_REASON_MEMORY));
	stream->unit = unit;
	stream->yields = profile->setup.flags & GPUPERF_CONFIG_YIELD;
	INIT_LIST_HEAD(&stream->readers);
	gpuperf_stream_push(stream, profile);

	if (get_handles(stream, config))
		err = gpuperf_refuse_for(why, GPUPERF_REASON_HANDLES);
	else if (init_ring(stream, profile, config->ring_size))
		err = gpuperf_refuse(why, GPUPERF_REASON_MEMORY, GPUPERF_NO_INDEX,
				     config->ring_size);
	else
		err = take_unit(stream, why);
	if (err) {
		gpuperf_stream_free(stream);
		return ERR_PTR(err);
	}

	gpuperf_stream_update(stream);
	return stream;
}

/* Leave the hardware for good. Readers get the remaining records, then the end. */
void gpuperf_stream_end(struct gpuperf_stream *stream, enum gpuperf_state state)
{
	struct gpuperf_unit *unit = stream->unit;
	struct gpuperf_host *host = unit->gdev->host;
	struct gpuperf_refusal ignored;

	if (stream->end)
		return;

	gpuperf_hardware_lower(stream, 0, &ignored);
	put_handles(stream);
	stream->end = state;
	gpuperf_stream_update(stream);

	if (unit->parked == stream)
		unit->parked = NULL;
	if (unit->parked && unit->stream == stream && !unit->gone)
		host->ops->timer_start(host, &unit->timer, gpuperf_now(host) + RETURN_GRACE_NS);
}

/* Free a stream that has no readers and no hardware. */
void gpuperf_stream_free(struct gpuperf_stream *stream)
{
	struct gpuperf_unit *unit = stream->unit;

	if (unit->stream == stream) {
		scoped_guard(spinlock_bh, &unit->drain_lock)
			unit->stream = NULL;
		unpark(unit);
	}

	put_handles(stream);
	for (int i = 0; i < GPUPERF_MAX_GENERATIONS; i++)
		gpuperf_profile_put(stream->profiles[i]);
	gpuperf_ring_fini(&stream->ring);
	gpuperf_pages_unmap(&stream->buffer);
	kfree(stream);
}

static void recover(struct gpuperf_stream *stream)
{
	struct gpuperf_drain *drain = &stream->drain;

	scoped_guard(spinlock_bh, &stream->unit->drain_lock) {
		if (!stream->started || drain->sampling)
			return;
		drain->restarts++;
		if (drain->restart & GPUPERF_GAP_FAULT && ++drain->faults > MAX_FAULTS)
			drain->failure = drain->failure ?: GPUPERF_REASON_SILENT;
	}

	if (gpuperf_hardware_stop(stream, &stream->failure))
		gpuperf_stream_end(stream, GPUPERF_STATE_FAILED);
	else
		carry_on(stream);
}

void gpuperf_unit_work(struct work_struct *work)
{
	struct gpuperf_unit *unit = container_of(work, struct gpuperf_unit, work);

	guard(mutex)(&unit->lock);
	if (live_stream(unit))
		recover(unit->stream);
	else
		unpark(unit);
}

void gpuperf_unit_suspend(struct gpuperf_unit *unit, bool suspended)
{
	guard(mutex)(&unit->lock);

	unit->suspended = suspended;
	if (!live_stream(unit))
		return;
	if (suspended)
		pause_stream(unit->stream, GPUPERF_GAP_SUSPEND);
	else
		carry_on(unit->stream);
}

/* After this, nothing calls the back end or the host for this unit. */
void gpuperf_unit_remove(struct gpuperf_unit *unit)
{
	struct gpuperf_host *host = unit->gdev->host;

	scoped_guard(mutex, &unit->lock) {
		unit->gone = true;
		if (unit->parked)
			gpuperf_stream_end(unit->parked, GPUPERF_STATE_GONE);
		if (unit->stream)
			gpuperf_stream_end(unit->stream, GPUPERF_STATE_GONE);
	}
	host->ops->timer_cancel(host, &unit->timer);
	cancel_work_sync(&unit->work);
}

/**
 * gpuperf_unit_inherit() - give a unit the slot pages of an earlier device's
 * @unit: just added, by the back end's probe
 * @old: held by gpuperf_unit_get(). Files that are still open on it lose their
 *	records and mappings, as they would to its next stream
 *
 * Return: 0 or -ENOMEM.
 */
int gpuperf_unit_inherit(struct gpuperf_unit *unit, struct gpuperf_unit *old)
{
	guard(mutex)(&old->lock);

	hand_over(old, NULL);
	return gpuperf_pages_share(unit, old);
}
EXPORT_SYMBOL_GPL(gpuperf_unit_inherit);
