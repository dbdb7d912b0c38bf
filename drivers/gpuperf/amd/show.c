// SPDX-License-Identifier: GPL-2.0-only
/*
 * An open unit in debugfs: its ring, its mux tables decoded, and its register writes.
 */
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "spm.h"

static void show_slot(struct seq_file *m, const struct spm_gpu *gpu, u32 offset,
		      const struct gpuperf_placement *placement)
{
	const struct gpuperf_counter *counter = &placement->counter;
	const struct spm_block *block = &gpu->blocks[counter->block];
	struct spm_site site = spm_locate(gpu, block, counter->instance);

	seq_printf(m, "%s[%u] event 0x%03x", gpuperf_block_name(counter->block), counter->instance,
		   counter->event);
	if (counter->flags & GPUPERF_COUNTER_32BIT)
		seq_puts(m, offset == placement->offset ? " low" : " high");
	if (counter->flags & GPUPERF_COUNTER_LEVEL)
		seq_puts(m, " level");
	if (block->row->scope == SPM_PER_SA)
		seq_printf(m, " (sa %u, unit %u)", site.sa, site.local);
	seq_putc(m, '\n');
}

/* A muxsel of 0 may be a counter or padding, and only the placements say which. */
static void show_segment(struct seq_file *m, const struct spm *spm,
			 const struct spm_segment *segment,
			 const struct gpuperf_placement **by_slot)
{
	const struct spm_layout *layout = spm->program.config->program;

	for (u32 i = 0; i < segment->lines * SPM_LINE_SLOTS; i++) {
		u32 slot = segment->first_line * SPM_LINE_SLOTS + i;

		if (slot >= SPM_TIMESTAMP_SLOTS && !by_slot[slot])
			continue;
		seq_printf(m, "  line %3u slot %2u  byte %5u  muxsel 0x%04x  ", i / SPM_LINE_SLOTS,
			   i % SPM_LINE_SLOTS, slot * 2, layout->muxsels[slot]);
		if (by_slot[slot])
			show_slot(m, &spm->gpu, slot * 2, by_slot[slot]);
		else
			seq_printf(m, "timestamp word %u\n", slot);
	}
}

static void show_muxsels(struct seq_file *m, const struct spm *spm)
{
	const struct gpuperf_unit_config *config = spm->program.config;
	const struct spm_layout *layout = config->program;
	const struct gpuperf_placement **by_slot;

	by_slot = kvcalloc(config->report_size / 2, sizeof(void *), GFP_KERNEL);
	if (!by_slot)
		return;
	for (u32 i = 0; i < config->nr_placements; i++) {
		const struct gpuperf_placement *placement = &config->placements[i];

		by_slot[placement->offset / 2] = placement;
		if (placement->counter.flags & GPUPERF_COUNTER_32BIT)
			by_slot[placement->high_offset / 2] = placement;
	}

	for (u32 i = 0; i <= spm->gpu.chip->ses; i++) {
		if (i)
			seq_printf(m, "segment se%u: ", i - 1);
		else
			seq_puts(m, "segment global: ");
		seq_printf(m, "%u lines\n", layout->segments[i].lines);
		show_segment(m, spm, &layout->segments[i], by_slot);
	}
	kvfree(by_slot);
}

void spm_show(void *data, struct seq_file *m)
{
	const struct spm *spm = data;
	const struct spm_program *program = &spm->program;

	seq_printf(m, "interval: %u clocks\n", program->config->native_period);
	seq_printf(m, "hardware ring: %u samples of %u bytes, %s, write pointer %u\n",
		   spm->ring.nr_samples, spm->ring.sample_size,
		   spm->gpu.by_job ? "imported" : "own",
		   spm->ring.memory ? spm_ring_pointer(&spm->ring) : 0);
	show_muxsels(m, spm);

	seq_printf(m, "program: %u writes (index, register, value)\n", program->nr_writes);
	for (u32 i = 0; i < program->nr_writes; i++)
		seq_printf(m, "  0x%08x 0x%05x 0x%08x\n", program->writes[i].index,
			   program->writes[i].reg, program->writes[i].value);
}
