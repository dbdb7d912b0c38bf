// SPDX-License-Identifier: GPL-2.0-only
/*
 * MI_REPORT_PERF_COUNT: a report from the counters that follow one context, OAR
 * for render and OAC for compute. gpuperf does not use those units and the model
 * lacks them, so only the clock and A0, the busy clocks, count.
 */
#include "engine.h"

#define OAR_CONTROL		0x2960
#define OAC_CONTROL		0x15114
#define  CONTROL_ENABLE		BIT(0)
#define ADDRESS_GLOBAL		BIT(0)
#define REPORT_ALIGNMENT	64

/* By the format in the control register. OAC's have a header of 64-bit fields. */
#define OAR_SIZE		256
#define OAC_FORMAT_64_BIT	1
#define OAC_64_BIT_SIZE		320
#define OAC_32_BIT_SIZE		192

/* The register that a context keeps its unit's switch in. Other engines have a spare one. */
u32 engine_query_control(const struct engine *engine)
{
	switch (engine->info->source.class) {
	case CLASS_RENDER:
		return OAR_CONTROL;
	case CLASS_COMPUTE:
		return OAC_CONTROL;
	default:
		return engine->info->base + OA_CONTEXT_CONTROL;
	}
}

static u64 context_clocks(struct engine *engine)
{
	struct model *model = engine->gfx->gpu->model;
	u64 mhz, hz;

	model_value(model, "gpu_mhz", &mhz);
	model_value(model, "timestamp_hz", &hz);
	return muldiv64(engine_context_timestamp(engine), mhz * 1000, hz / 1000);
}

enum command_result command_report_perf_count(const struct command *command)
{
	struct engine *engine = command->engine;
	u32 control = *gfx_stored(engine->gfx, engine_query_control(engine));
	u64 clocks = control & CONTROL_ENABLE ? context_clocks(engine) : 0;
	u64 ticks = engine_timestamp(engine);
	const u64 fields[] = { command->dw[3], ticks, engine->id, clocks, clocks };
	bool wide = engine->info->source.class == CLASS_COMPUTE;
	u8 report[OAC_64_BIT_SIZE] = { };
	size_t size = OAR_SIZE;

	if (wide)
		size = extract32(control, 1, 3) == OAC_FORMAT_64_BIT ? OAC_64_BIT_SIZE :
								       OAC_32_BIT_SIZE;
	for (unsigned int i = 0, width = wide ? 8 : 4; i < ARRAY_SIZE(fields); i++)
		stn_le_p(report + i * width, width, fields[i]);
	return command_store(command, command->dw[1] & ADDRESS_GLOBAL,
			     QEMU_ALIGN_DOWN(command_address(command, 1), REPORT_ALIGNMENT), report,
			     size);
}
