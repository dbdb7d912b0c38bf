// SPDX-License-Identifier: GPL-2.0-only
/*
 * What a device is doing, for people. Every file is read-only, and none is ABI.
 */

#include <linux/debugfs.h>
#include <linux/pid.h>
#include <linux/seq_file.h>

#include <gpuperf/reasons.h>

#include "core.h"

static struct dentry *gpuperf_debugfs_root;

static const char *const state_names[] = {
	[GPUPERF_STATE_STOPPED] = "stopped",
	[GPUPERF_STATE_RUNNING] = "running",
	[GPUPERF_STATE_YIELDED] = "yielded",
	[GPUPERF_STATE_SUSPENDED] = "suspended",
	[GPUPERF_STATE_ENDED] = "ended",
	[GPUPERF_STATE_FAILED] = "failed",
	[GPUPERF_STATE_GONE] = "gone",
	[GPUPERF_STATE_UNSUBMITTED] = "unsubmitted",
};

static void show_refusal(struct seq_file *m, const struct gpuperf_refusal *why)
{
	if (why->index != GPUPERF_NO_INDEX)
		seq_printf(m, "entry %u: ", why->index);
	seq_puts(m, gpuperf_reason_row(why->reason)->text);
	if (why->detail)
		seq_printf(m, " (%#llx)", why->detail);
	if (why->holder_pid)
		seq_printf(m, " (\"%s\", held by process %u)", why->holder_label, why->holder_pid);
	seq_putc(m, '\n');
}

static int refusal_show(struct seq_file *m, void *unused)
{
	struct gpuperf_device *gdev = m->private;

	guard(spinlock)(&gdev->refusal_lock);
	if (!gdev->refusal.reason) {
		seq_puts(m, "none\n");
		return 0;
	}
	seq_printf(m, "process %d: ", gdev->refused_pid);
	show_refusal(m, &gdev->refusal);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(refusal);

static int device_show(struct seq_file *m, void *unused)
{
	const struct gpuperf_device *gdev = m->private;
	const struct gpuperf_device_info *info = &gdev->info;

	seq_printf(m, "platform: %s\nchip: %s\npci id: %04x:%04x\naddress: %s\n", info->platform,
		   info->chip, info->vendor_id, info->device_id, info->address);
	seq_printf(m, "simulated: %d\nshared: %d\n", !!(info->flags & GPUPERF_DEVICE_SIMULATED),
		   !!(info->flags & GPUPERF_DEVICE_SHARED));
	seq_printf(m, "register reads: %lld\nregister writes: %lld\n",
		   atomic64_read(&gdev->host->reads), atomic64_read(&gdev->host->writes));
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(device);

static void show_ring(struct seq_file *m, const struct gpuperf_stream *stream)
{
	const struct gpuperf_ring *ring = &stream->ring;
	const struct gpuperf_drain *drain = &stream->drain;
	const struct gpuperf_timeline *line = &stream->line;

	guard(spinlock_bh)(&stream->unit->drain_lock);
	seq_printf(m, "ring size: %u\nreport size: %u\nslots: %u\nslots kept: %u\n",
		   stream->buffer.size, ring->view.report_size, ring->nr_slots, ring->keep);
	seq_printf(m, "head: %llu\noldest: %llu\nhead offset: %u\n", ring->control->head,
		   ring->control->oldest, ring->head_offset);
	seq_printf(m, "interrupts: %llu\npolls: %llu\nrestarts: %llu\n", drain->interrupts,
		   drain->polls, drain->restarts);
	seq_printf(m, "wraps: %llu\ngaps: %u\nmissed: %llu\n", gpuperf_timeline_wraps(line),
		   line->gaps + !!line->gap, gpuperf_timeline_missed(line));
}

static void show_stream(struct seq_file *m, const struct gpuperf_stream *stream)
{
	const struct gpuperf_unit_config *config = gpuperf_stream_config(stream);
	const struct gpuperf_reader *reader;
	struct gpuperf_stats stats;

	seq_printf(m, "state: %s\nlabel: %s\ngeneration: %u\nformat: %s\nperiod ns: %llu\n",
		   state_names[READ_ONCE(stream->ring.control->state)], config->label,
		   stream->line.generation, config->format->name, config->period_ns);
	if (stream->failure.reason) {
		seq_puts(m, "failure: ");
		show_refusal(m, &stream->failure);
	}
	show_ring(m, stream);

	list_for_each_entry(reader, &stream->readers, node) {
		gpuperf_reader_stats(reader, &stats);
		seq_printf(m, "%s %d: lag %llu, delivered %llu, lost %llu, wake-ups %llu\n",
			   reader->holder ? "holder" : "reader", pid_vnr(reader->pid),
			   stats.pending, stats.delivered, stats.lost, stats.wakeups);
	}
}

static unsigned long slot_memory(const struct gpuperf_unit *unit)
{
	if (unit->desc.keeps_pages)
		return unit->nr_kept_pages * PAGE_SIZE;
	return (unit->stream ? unit->stream->buffer.size : 0) +
	       (unit->yielded ? unit->yielded->buffer.size : 0);
}

static int unit_show(struct seq_file *m, void *unused)
{
	struct gpuperf_unit *unit = m->private;

	guard(mutex)(&unit->lock);
	seq_printf(m, "slot memory: %lu\n", slot_memory(unit));
	if (unit->handles.ring)
		seq_printf(m, "handles: %s\n",
			   unit->handles_unwanted ? "kept until the unit stops" : "in use");
	if (unit->stream)
		show_stream(m, unit->stream);
	else
		seq_puts(m, "state: idle\n");
	if (unit->yielded) {
		seq_putc(m, '\n');
		show_stream(m, unit->yielded);
	}
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(unit);

static int registers_show(struct seq_file *m, void *unused)
{
	struct gpuperf_unit *unit = m->private;

	guard(mutex)(&unit->lock);
	if (unit->stream && gpuperf_state_is_programmed(unit->stream))
		unit->desc.ops->show(unit->desc.data, m);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(registers);

void gpuperf_debugfs_add(struct gpuperf_device *gdev)
{
	gdev->debugfs = debugfs_create_dir(dev_name(&gdev->dev), gpuperf_debugfs_root);
	debugfs_create_file("device", 0444, gdev->debugfs, gdev, &device_fops);
	debugfs_create_file("refusal", 0444, gdev->debugfs, gdev, &refusal_fops);

	for (u32 i = 0; i < gdev->info.nr_units; i++) {
		struct gpuperf_unit *unit = gdev->units[i];
		struct dentry *dir = debugfs_create_dir(unit->desc.info.name, gdev->debugfs);

		debugfs_create_file("stream", 0444, dir, unit, &unit_fops);
		debugfs_create_file("registers", 0444, dir, unit, &registers_fops);
	}
}

void gpuperf_debugfs_remove(struct gpuperf_device *gdev)
{
	debugfs_remove_recursive(gdev->debugfs);
}

void gpuperf_debugfs_init(void)
{
	gpuperf_debugfs_root = debugfs_create_dir("gpuperf", NULL);
}

void gpuperf_debugfs_exit(void)
{
	debugfs_remove_recursive(gpuperf_debugfs_root);
}
