// SPDX-License-Identifier: MIT
/*
 * How fast a counter can run, and so how far apart two reports may be. No
 * vendor publishes this, so the figures are bounds drawn from what is counted.
 */

#include "variables.h"

/* For a recording that does not give the GPU's highest clock. */
#define FASTEST_CLOCK_HZ	3500000000ULL

/* Events in a shader clock, for each instance. */
#define SPM_EVENT_RATE		4

/* The A counters that sum an event over all EUs. */
#define FIRST_EU_COUNTER	7
#define LAST_EU_COUNTER		20

const struct gpuperf_field *gp_format_field(const struct gpuperf_format *format, unsigned int kind,
					    unsigned int number)
{
	for (int i = 0; i < GPUPERF_MAX_FIELDS && format->fields[i].kind; i++) {
		const struct gpuperf_field *field = &format->fields[i];

		if (field->kind == kind && number - field->first < field->count)
			return field;
	}
	return NULL;
}

bool gp_is_programmable(unsigned int kind, unsigned int number)
{
	if (kind == GPUPERF_FIELD_A)
		return number >= FIRST_EU_COUNTER && number <= LAST_EU_COUNTER;
	return kind != GPUPERF_FIELD_TIMESTAMP && kind != GPUPERF_FIELD_CLOCK;
}

static uint64_t counts_per_clock(const struct gp_target *target,
				 const struct gpuperf_format *format, unsigned int kind,
				 unsigned int number)
{
	if (kind == GPUPERF_FIELD_PEC)
		return 2 * gp_eu_count(target);
	if (kind != GPUPERF_FIELD_A || !number || format->id == GPUPERF_FORMAT_MPEC8U32_B8_C8)
		return 1;
	if (gp_is_programmable(kind, number))
		return 2 * gp_eu_count(target);
	return gp_core_count(target);
}

static uint64_t time_to_fill(const struct gp_target *target, unsigned int bits, uint64_t rate)
{
	uint64_t hz = gp_property(target, GPUPERF_PROP_MAX_FREQUENCY, 0) ?: FASTEST_CLOCK_HZ;
	__uint128_t ns;

	if (bits >= 64)
		return UINT64_MAX;

	ns = (__uint128_t)(((1ULL << bits) - 1) / (rate ?: 1)) * 1000000000 / hz;
	return ns < UINT64_MAX ? (uint64_t)ns : UINT64_MAX;
}

uint64_t gp_safe_ns(const struct gp_target *target, const struct gpuperf_format *format,
		    unsigned int kind, unsigned int number, unsigned int bits)
{
	return time_to_fill(target, bits, counts_per_clock(target, format, kind, number));
}

uint64_t gp_spm_safe_ns(const struct gp_target *target, unsigned int flags)
{
	return time_to_fill(target, flags & GPUPERF_COUNTER_32BIT ? 32 : 16, SPM_EVENT_RATE);
}
