// SPDX-License-Identifier: GPL-2.0-only
/* What i915 and xe do to the GPU, for tests that have neither. */
#include "intel.h"

#define DEBUG_NO_RATIO_REPORTS	MODEL_BIT(5)
#define GUC_CONTEXT_BITS	0x7fff80

/* Where the owner puts its buffers. */
#define OWNER_BUFFER		0x01000000

/* Setting the actor keeps the driver's rules from being applied to the owner's writes. */
static void load_register(struct intel_tile *tile, u32 offset, u32 value)
{
	struct model *m = &tile->gpu->m;

	m->actor = MODEL_ACTOR_ENGINE;
	intel_regs_write(tile, offset, value);
	m->actor = MODEL_ACTOR_GPUPERF;
}

/* The timer is left alone, as by a stream that happens to have the same period. */
static void open_stream(struct intel_oa *oa)
{
	struct intel_tile *tile = oa->tile;

	oa->reg[OA_DEBUG] |= DEBUG_NO_RATIO_REPORTS | OA_DEBUG_CLOCK_RATIO;
	if (tile->gpu->m.id.owner != MODEL_OWNER_I915)
		oa->reg[OA_DEBUG] &= ~OA_DEBUG_NO_TRIGGER;
	*intel_stored(tile, intel_oa_monitor(oa)) |= SQCNT1_PMON;

	if (oa->media) {
		load_register(tile, oa->media + 0x200, 0x51);
	} else {
		load_register(tile, intel_is(tile->gpu, FROM_XE2) ? 0x13008 : 0x9888, 0x51);
		load_register(tile, 0xe758, 0x51);
	}
	oa->owner_open = true;
}

/* Whatever the unit was doing, it now writes where the driver under test cannot see. */
static void enable_stream(struct intel_oa *oa)
{
	intel_oa_halt(oa);
	oa->state = OA_FOREIGN;
	oa->reg[OA_CONTROL] = oa->media ? 0x5 : 0x15;
	oa->reg[OA_BUFFER] = OWNER_BUFFER | 7 << 3 | 1;
	oa->reg[OA_HEAD] = OWNER_BUFFER;
	oa->reg[OA_TAIL] = OWNER_BUFFER;
}

static void disable_stream(struct intel_oa *oa)
{
	if (oa->state != OA_FOREIGN)
		return;
	oa->state = OA_OFF;
	oa->reg[OA_CONTROL] = 0;
}

static void close_stream(struct intel_oa *oa)
{
	disable_stream(oa);
	if (oa->tile->gpu->m.id.owner != MODEL_OWNER_I915)
		oa->reg[OA_DEBUG] |= OA_DEBUG_NO_TRIGGER;
	*intel_stored(oa->tile, (oa->media ? INTEL_MEDIA : 0) + RPM_CONFIG1) = 0;
	*intel_stored(oa->tile, intel_oa_monitor(oa)) &= ~(SQCNT1_PMON | MODEL_BIT(29));
	oa->owner_open = false;
}

void intel_stock_oa(struct intel_oa *oa, enum intel_stock_step step)
{
	static void (*const steps[])(struct intel_oa *oa) = {
		open_stream, enable_stream, disable_stream, close_stream,
	};

	steps[step](oa);
}

/* xe touches the stall sampler only to enable and to disable it. */
void intel_stock_stall(struct intel_stall *stall, enum intel_stock_step step)
{
	if (step == STOCK_OPEN || (step != STOCK_ENABLE && !stall->foreign))
		return;
	stall->foreign = step == STOCK_ENABLE;
	stall->base = stall->foreign ? OWNER_BUFFER | 2 << 3 | 2 : 0;
	stall->stopping = false;
}

/* A reset of the render engine. Only i915 asks GuC to restore the flex registers after it. */
void intel_engine_reset(struct intel_tile *tile)
{
	const struct intel *gpu = tile->gpu;

	intel_regs_reset_cores(tile, gpu->m.id.owner == MODEL_OWNER_I915 &&
			       gpu->submission == SUBMISSION_GUC && !gpu->m.env.owner_ggtt);
	intel_stall_reset(tile);
}

/* The id in reports for the context that has just come in. A real owner chooses its own. */
u32 intel_context_id(struct intel_oa *oa)
{
	const struct intel *gpu = oa->tile->gpu;

	oa->switches++;
	if (!intel_shared(gpu) || gpu->m.env.owner_ggtt)
		return oa->context;
	/* The lowest free tag, which depends on whether the last context has let go of its own. */
	if (gpu->submission == SUBMISSION_EXECLISTS)
		return 0x20 << model_hash(oa->switches) % 2;
	return (oa->context & GUC_CONTEXT_BITS) | (model_hash(oa->switches) & 0x7f80007f);
}
