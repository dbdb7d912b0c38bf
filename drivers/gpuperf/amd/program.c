// SPDX-License-Identifier: GPL-2.0-only
/*
 * A config as a list of register writes, which can be shown, replayed by MMIO or made a job.
 */
#include <linux/bitmap.h>
#include <linux/kernel.h>

#include "program.h"
#include "regs.h"

#define SIMDS_PER_WGP	4

static void emit_at(struct spm_program *program, u32 index, u32 reg, u32 value)
{
	if (program->writes)
		program->writes[program->nr_writes] = (struct spm_write){ index, reg, value };
	program->nr_writes++;
}

static void emit_broadcast(struct spm_program *program, u32 reg, u32 value)
{
	emit_at(program, INDEX_BROADCAST, reg, value);
}

static void emit_enables(struct spm_program *program, const struct spm_generation *gen)
{
	/* First, because the command processor ties the stage masks to this state. */
	emit_broadcast(program, CP_PERFMON_CNTL, CP_PERFMON_RESET);
	if (spm_program_sets_clock(program))
		emit_broadcast(program, gen->clock_on.reg,
			       program->found.clock_on | gen->clock_on.mask);
	emit_broadcast(program, gen->sqg_events.reg,
		       program->found.sqg_events | gen->sqg_events.mask);
	emit_broadcast(program, SQ_PERFCOUNTER_CTRL, program->config->stages);
	if (gen->has_sqg_ctrl)
		emit_broadcast(program, SQG_PERFCOUNTER_CTRL, program->config->stages);
}

static void emit_ring(struct spm_program *program, const struct spm_generation *gen)
{
	emit_broadcast(program, RLC_SPM_PERFMON_CNTL,
		       FIELD_PREP(SAMPLE_INTERVAL, program->config->native_period));
	emit_broadcast(program, RLC_SPM_RING_BASE_LO, lower_32_bits(program->ring_address));
	emit_broadcast(program, RLC_SPM_RING_BASE_HI, upper_32_bits(program->ring_address));
	emit_broadcast(program, RLC_SPM_RING_SIZE, program->ring_size);
	if (gen->has_wrptr)
		emit_broadcast(program, RLC_SPM_RING_WRPTR, 0);
	emit_broadcast(program, RLC_SPM_ACCUM_MODE, 0);
}

static void emit_sizes(struct spm_program *program, const struct spm_layout *layout)
{
	const struct spm_chip *chip = program->gpu->chip;
	u32 global = layout->segments[0].lines, engines = 0;

	if (!chip->gen->packed) {
		emit_broadcast(program, chip->gen->segment_size,
			       layout->lines | FIELD_PREP(SEGMENT_GLOBAL, global) |
			       FIELD_PREP(SEGMENT_EACH_SE, layout->segments[1].lines));
		return;
	}

	/* The older, single register has no field for a fourth engine. */
	for (u32 se = 0; se < chip->ses; se++)
		engines |= layout->segments[1 + se].lines << (se * BITS_PER_BYTE);
	emit_broadcast(program, chip->gen->segment_size, 0);
	emit_broadcast(program, RLC_SPM_SE3TO0_SEGMENT_SIZE, engines);
	emit_broadcast(program, RLC_SPM_GLB_SEGMENT_SIZE,
		       layout->lines | FIELD_PREP(GLB_SEGMENT_GLOBAL, global));
}

static void emit_muxsels(struct spm_program *program, u32 index, const struct spm_mux_ram *ram,
			 const struct spm_segment *segment)
{
	const struct spm_layout *layout = program->config->program;
	const u16 *muxsels = &layout->muxsels[(size_t)segment->first_line * SPM_LINE_SLOTS];

	if (!segment->lines)
		return;
	emit_at(program, index, ram->addr, 0);
	for (u32 i = 0; i < segment->lines * SPM_LINE_SLOTS; i += 2)
		emit_at(program, index, ram->data, muxsels[i] | (u32)muxsels[i + 1] << 16);
}

static bool select_in_use(const struct spm_bank *bank, u32 n)
{
	switch (bank->row->kind) {
	case SPM_MODULES:
		/* The first register of the pair has the mode. */
		return bank->selects[round_down(n, 2)];
	case SPM_WIDE_SELECTS:
		return bank->selects[n];
	default:
		/* The odd half of a 32-bit counter is in use, and has to be 0. */
		return bank->used & BIT(n);
	}
}

static void emit_selects(struct spm_program *program, const struct spm_bank *bank, u32 index)
{
	bool clear = bank->row->kind == SPM_NARROW_SELECTS &&
		     program->gpu->chip->gen->clear_sq_counters;

	for (u32 n = 0; n < SPM_MAX_SELECTS; n++) {
		if (!select_in_use(bank, n))
			continue;
		emit_at(program, index, spm_select_register(bank->row, bank->site, n),
			bank->selects[n]);
		if (clear && n % 2 == 0)
			emit_at(program, index, SQ_PERFCOUNTER_LO(n / 2), 0);
	}
}

static void emit_bank(struct spm_program *program, const struct spm_bank *bank)
{
	u32 index = spm_site_index(program->gpu, bank->row, bank->site);
	u32 copies = bank->row->kind == SPM_NARROW_SELECTS ? SIMDS_PER_WGP : 1;

	for (u32 simd = 0; simd < copies; simd++)
		emit_selects(program, bank, index + simd);
}

void spm_program_build(struct spm_program *program)
{
	const struct spm_generation *gen = program->gpu->chip->gen;
	const struct spm_layout *layout = program->config->program;
	unsigned int se;

	if (program->gpu->by_job && gen->sqg_events.reg == SPI_CONFIG_CNTL)
		program->found.sqg_events = SPI_CONFIG_PRIORITIES;

	program->nr_writes = 0;
	emit_enables(program, gen);
	emit_ring(program, gen);
	emit_sizes(program, layout);
	for_each_set_bit(se, &program->gpu->se_mask, SPM_MAX_SES)
		emit_muxsels(program, INDEX_WHOLE_SE | FIELD_PREP(INDEX_SE, se),
			     &gen->se_mux, &layout->segments[1 + se]);
	emit_muxsels(program, INDEX_BROADCAST, &gen->global_mux, &layout->segments[0]);
	for (u32 i = 0; i < layout->nr_banks; i++)
		if (layout->banks[i].used)
			emit_bank(program, &layout->banks[i]);
}
