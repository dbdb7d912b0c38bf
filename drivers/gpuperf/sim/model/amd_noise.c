// SPDX-License-Identifier: GPL-2.0-only
/*
 * Noise in AMD samples. The truth knows an event only by its rate, so noise is
 * drawn for each rate, and a tally keeps what it has added up to.
 */
#include "amd.h"

/* What the noise adds to a count in the sample that is being taken. */
s64 amd_noise(const struct amd *amd, u32 rate, struct amd_span span)
{
	if (!amd->m.knobs.noise || rate == AMD_EVERY_CLOCK)
		return 0;
	return model_noise(&amd->m, rate, amd_count(rate, span),
			   rate <= AMD_ONE_A_CLOCK ? span.clocks : MODEL_NEVER);
}

/* The entry that has @rate, or else the free one where it belongs, or AMD_NOISY_RATES. */
static u32 find_noisy_rate(const struct amd_tally *tally, u32 rate)
{
	for (u32 i = 0; i < AMD_NOISY_RATES; i++) {
		u32 at = (model_hash(rate) + i) % AMD_NOISY_RATES;

		if (!tally->noise[at].rate || tally->noise[at].rate == rate)
			return at;
	}
	return AMD_NOISY_RATES;
}

s64 amd_noise_total(const struct amd_tally *tally, u32 rate)
{
	u32 at = find_noisy_rate(tally, rate);

	return at < AMD_NOISY_RATES ? tally->noise[at].sum : 0;
}

/* Adds the sample that is being taken. */
void amd_tally_sample(struct amd *amd, struct amd_tally *tally, u32 load, u32 ripple)
{
	struct amd_span span = amd_span(amd->run.interval, load, ripple);

	tally->samples[load][ripple]++;
	tally->serial++;
	for (u32 i = 0; amd->m.knobs.noise && i < amd->plan.nr_slots; i++) {
		const struct amd_slot *slot = &amd->plan.slots[i];
		u32 at;

		if (!(slot->flags & AMD_SLOT_COUNTS) || !slot->rate)
			continue;
		at = find_noisy_rate(tally, slot->rate);
		if (at == AMD_NOISY_RATES) {
			model_violation(&amd->m, "too many rates have noise", i, slot->rate);
			return;
		}
		if (tally->noise[at].serial != tally->serial)
			tally->noise[at].sum += amd_noise(amd, slot->rate, span);
		tally->noise[at].rate = slot->rate;
		tally->noise[at].serial = tally->serial;
	}
}
