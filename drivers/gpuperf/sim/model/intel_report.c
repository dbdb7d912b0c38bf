// SPDX-License-Identifier: GPL-2.0-only
/* The bytes of an OA report. Like the GPU, every host of the model is little-endian. */
#include "intel.h"

#define WIDE		0x100
#define WITH_BC		0x200
#define HIGH_BYTES	160

/* For padding and for bits that hardware does not define. */
#define JUNK		0xa5

#define B(offset)	{ offset, COUNTER_B, 8, 4 }
#define C(offset)	{ offset, COUNTER_C, 8, 4 }

static const struct intel_format formats[] = {
	{ GEN_12_0, false, 0, 64, { { 16, 7, 12, 4 } } },
	{ GEN_12_0, false, 2, 128, { { 16, 7, 12, 4 }, B(64), C(96) } },
	{ GEN_12_0, false, 7, 64, { { 16, COUNTER_C, 4, 4 }, B(32) } },
	{ GEN_12_0, false, 5, 256, { { 16, 0, 32, 5 }, { 144, 32, 4, 4 }, B(192), C(224) } },
	{ GEN_12_5, false, 5, 256, { { 16, 0, 4, 4 }, { 32, 4, 20, 5 }, { 112, 24, 4, 4 },
				     { 128, 28, 4, 5 }, { 144, 32, 5, 4 }, { 184, 37, 1, 4 },
				     B(192), C(224) } },
	{ FROM_MTL, true, 1, 192, { { 32, 0, 8, 8 }, B(96), C(128) } },
	{ FROM_MTL, true, 2, 128, { { 32, 0, 8, 4 }, B(64), C(96) } },
	{ FROM_XE2, false, 1 | WIDE, 576, { { 32, 0, 64, 8 } } },
	{ FROM_XE2, false, 1 | WIDE | WITH_BC, 640, { { 32, 0, 64, 8 }, B(544), C(576) } },
	{ FROM_XE2, false, 1, 320, { { 32, 0, 64, 4 } } },
	{ FROM_XE2, false, 5 | WIDE, 320, { { 32, 0, 32, 8 } } },
	{ FROM_XE2, false, 6 | WIDE, 320, { { 32, 32, 32, 8 } } },
	{ FROM_XE2, false, 5, 192, { { 32, 0, 32, 4 } } },
	{ FROM_XE2, false, 6, 192, { { 32, 32, 32, 4 } } },
	{ FROM_XE2, false, 3 | WIDE, 320, { { 32, 0, 36, 8 } } },
	{ FROM_XE2, false, 4 | WIDE, 320, { { 32, 0, 4, 8 }, { 64, 32, 32, 8 } } },
	{ }
};

const struct intel_format *intel_format(const struct intel_oa *oa, u32 control)
{
	u32 select = oa->media ? model_bits(control, 3, 1) :
				 model_bits(control, 4, 2) | (control & (WIDE | WITH_BC));

	for (const struct intel_format *format = formats; format->gens; format++)
		if (intel_is(oa->tile->gpu, format->gens) && format->media == !!oa->media &&
		    format->select == select)
			return format;
	return NULL;
}

static void put32(u8 *at, u32 value)
{
	__builtin_memcpy(at, &value, sizeof(value));
}

static void put64(u8 *at, u64 value)
{
	__builtin_memcpy(at, &value, sizeof(value));
}

static u64 shown_count(const struct intel_oa *oa, unsigned int counter)
{
	return oa->totals.last[counter] + oa->counters[counter].bias;
}

static void put_run(const struct intel_oa *oa, struct intel_run run, u8 *report)
{
	u8 *at = report + run.offset;

	for (unsigned int n = run.first; n < run.first + run.count; n++) {
		u64 value = shown_count(oa, n);

		if (run.bytes == 8) {
			put64(at, value);
			at += 8;
			continue;
		}
		put32(at, value);
		at += 4;
		if (run.bytes == 5)
			report[HIGH_BYTES + n] = value >> 32;
	}
}

/* From the counts and the timestamp that the truth has just taken. */
void intel_report_build(struct intel_oa *oa, u32 id, u32 context_id, u8 *report)
{
	u64 ticks = oa->truth.last_ticks;

	__builtin_memset(report, JUNK, oa->format->size);
	if (oa->media || intel_is(oa->tile->gpu, FROM_XE2)) {
		put64(report, id);
		put64(report + 8, model_bits(ticks, 55, 0) | (u64)JUNK << 56);
		put32(report + 16, context_id);
		put64(report + 24, shown_count(oa, COUNTER_CLOCKS));
	} else {
		put32(report, id);
		put32(report + 4, ticks);
		put32(report + 8, context_id);
		put32(report + 12, shown_count(oa, COUNTER_CLOCKS));
	}

	for (const struct intel_run *run = oa->format->runs; run->count; run++)
		put_run(oa, *run, report);
}
