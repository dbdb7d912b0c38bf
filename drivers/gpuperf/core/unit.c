// SPDX-License-Identifier: GPL-2.0-only
/*
 * A unit's life, and its timers and work items. Each of those has one purpose,
 * and checks that it is still wanted, since it may run after what it was set for
 * has gone.
 */

#include <linux/export.h>
#include <linux/slab.h>

#include "core.h"

static void gpuperf_drain_timer(struct gpuperf_timer *timer)
{
	gpuperf_drain(container_of(timer, struct gpuperf_unit, drain_timer), GPUPERF_DRAIN_TIMER);
}

static void gpuperf_restart_work(struct work_struct *work)
{
	struct gpuperf_unit *unit = container_of(work, struct gpuperf_unit, restart_work);

	guard(mutex)(&unit->lock);
	if (!unit->stream)
		return;
	gpuperf_drain_inspect(unit->stream);
	if (gpuperf_state_of(unit->stream) == GPUPERF_STREAM_FAULTED)
		gpuperf_stream_restart(unit->stream);
}

static void queue_return_work(struct gpuperf_unit *unit)
{
	/* It waits for readers, so after system sleep it must not run until they can. */
	queue_work(system_freezable_wq, &unit->return_work);
}

static void gpuperf_return_timer(struct gpuperf_timer *timer)
{
	queue_return_work(container_of(timer, struct gpuperf_unit, return_timer));
}

static void gpuperf_return_work(struct work_struct *work)
{
	struct gpuperf_unit *unit = container_of(work, struct gpuperf_unit, return_work);

	guard(mutex)(&unit->lock);
	if (!unit->gone && gpuperf_now(unit->gdev->host) >= unit->return_ns)
		gpuperf_stream_return(unit);
}

static void gpuperf_release_timer(struct gpuperf_timer *timer)
{
	schedule_work(&container_of(timer, struct gpuperf_unit, release_timer)->release_work);
}

static void gpuperf_release_work(struct work_struct *work)
{
	struct gpuperf_unit *unit = container_of(work, struct gpuperf_unit, release_work);

	guard(mutex)(&unit->lock);
	if (unit->handles_unwanted)
		gpuperf_handles_release(unit);
}

void gpuperf_unit_free(struct gpuperf_unit *unit)
{
	gpuperf_slots_drop_kept(unit);
	kfree(unit->formats);
	kfree(unit);
}

/**
 * gpuperf_unit_add() - add a sampler, from the back end's probe
 * @gdev: the device
 * @desc: copied
 *
 * Return: the unit, which lasts as long as the device, or an ERR_PTR().
 */
struct gpuperf_unit *gpuperf_unit_add(struct gpuperf_device *gdev,
				      const struct gpuperf_unit_desc *desc)
{
	struct gpuperf_unit *unit;

	if (WARN_ON(gdev->info.nr_units == GPUPERF_MAX_UNITS))
		return ERR_PTR(-ENOSPC);

	unit = kzalloc(sizeof(*unit), GFP_KERNEL);
	if (!unit)
		return ERR_PTR(-ENOMEM);
	unit->formats = kcalloc(desc->info.nr_formats, sizeof(*unit->formats), GFP_KERNEL);
	if (!unit->formats) {
		gpuperf_unit_free(unit);
		return ERR_PTR(-ENOMEM);
	}
	for (u32 i = 0; i < desc->info.nr_formats; i++)
		unit->formats[i] = *desc->formats[i];

	unit->gdev = gdev;
	unit->desc = *desc;
	unit->desc.formats = NULL;
	unit->desc.info.index = gdev->info.nr_units;
	mutex_init(&unit->lock);
	spin_lock_init(&unit->drain_lock);
	gpuperf_clock_init(&unit->clock, desc->info.tick_hz, desc->clock_bits);
	gpuperf_timer_init(&unit->drain_timer, gpuperf_drain_timer);
	INIT_WORK(&unit->restart_work, gpuperf_restart_work);
	gpuperf_timer_init(&unit->return_timer, gpuperf_return_timer);
	INIT_WORK(&unit->return_work, gpuperf_return_work);
	gpuperf_timer_init(&unit->release_timer, gpuperf_release_timer);
	INIT_WORK(&unit->release_work, gpuperf_release_work);

	gdev->units[gdev->info.nr_units++] = unit;
	return unit;
}
EXPORT_SYMBOL_GPL(gpuperf_unit_add);

/**
 * gpuperf_unit_get() - keep a unit's memory, and its kept pages, after its device is destroyed
 * @unit: the unit
 */
void gpuperf_unit_get(struct gpuperf_unit *unit)
{
	get_device(&unit->gdev->dev);
}
EXPORT_SYMBOL_GPL(gpuperf_unit_get);

/**
 * gpuperf_unit_put() - undo gpuperf_unit_get()
 * @unit: the unit
 */
void gpuperf_unit_put(struct gpuperf_unit *unit)
{
	put_device(&unit->gdev->dev);
}
EXPORT_SYMBOL_GPL(gpuperf_unit_put);

/**
 * gpuperf_unit_inherit() - give a unit the pages that an earlier device's unit kept
 * @unit: just added, by the back end's probe
 * @old: held by gpuperf_unit_get(). Files that are still open on it lose their
 *	records and mappings, as they would to its next stream
 *
 * Return: 0 or -ENOMEM.
 */
int gpuperf_unit_inherit(struct gpuperf_unit *unit, struct gpuperf_unit *old)
{
	guard(mutex)(&old->lock);

	gpuperf_stream_hand_over(old, NULL);
	return gpuperf_slots_inherit_kept(unit, old);
}
EXPORT_SYMBOL_GPL(gpuperf_unit_inherit);

void gpuperf_unit_suspend(struct gpuperf_unit *unit)
{
	guard(mutex)(&unit->lock);

	unit->suspended = true;
	if (gpuperf_stream_current(unit))
		gpuperf_stream_pause(unit->stream, GPUPERF_STREAM_SUSPENDED);
}

void gpuperf_unit_resume(struct gpuperf_unit *unit)
{
	struct gpuperf_stream *stream;

	guard(mutex)(&unit->lock);
	unit->suspended = false;
	stream = gpuperf_stream_current(unit);
	if (!stream)
		return;

	/* Readers are still frozen, and a start now would drop the records from before sleep. */
	if (gpuperf_hardware_start_rewinds(stream) &&
	    gpuperf_readers_catching_up(stream, GPUPERF_ALL_READERS)) {
		unit->return_ns = 0;
		queue_return_work(unit);
	} else {
		gpuperf_stream_return(unit);
	}
}

void gpuperf_unit_settle(struct gpuperf_unit *unit)
{
	flush_work(&unit->restart_work);
	flush_work(&unit->return_work);
	flush_work(&unit->release_work);
}

/* After this, nothing calls the back end or the host for this unit. */
void gpuperf_unit_remove(struct gpuperf_unit *unit)
{
	struct gpuperf_host *host = unit->gdev->host;

	scoped_guard(mutex, &unit->lock) {
		unit->gone = true;
		if (unit->yielded)
			gpuperf_stream_end(unit->yielded, GPUPERF_STREAM_GONE);
		if (unit->stream)
			gpuperf_stream_end(unit->stream, GPUPERF_STREAM_GONE);
		gpuperf_handles_release(unit);
	}
	host->ops->timer_cancel(host, &unit->release_timer);
	cancel_work_sync(&unit->release_work);
	host->ops->timer_cancel(host, &unit->return_timer);
	cancel_work_sync(&unit->return_work);
	cancel_work_sync(&unit->restart_work);
}
