// SPDX-License-Identifier: MIT
/* The words for what a result says about its numbers. */

#include <stdio.h>

#include <gpuperf/analysis.h>

#include "base/array.h"
#include "words.h"

const char *gpuperf_state_name(unsigned int state)
{
	static const char *const names[] = {
		[GPUPERF_VALUE_EXACT] = "exact",
		[GPUPERF_VALUE_SCALED] = "scaled",
		[GPUPERF_VALUE_AT_LEAST] = "at least",
		[GPUPERF_VALUE_AT_MOST] = "at most",
		[GPUPERF_VALUE_SATURATED] = "saturated",
		[GPUPERF_VALUE_UNMEASURED] = "not measured",
		[GPUPERF_VALUE_NOT_COUNTING] = "not counting",
		[GPUPERF_VALUE_WRAPPED] = "may have wrapped",
		[GPUPERF_VALUE_RANGE] = "out of range",
	};

	return state < GP_COUNT(names) ? names[state] : NULL;
}

enum { GATED_AMD, GATED_INTEL, NEGATIVE, CLIENTS_VANISH, ONLY_AWAKE };

static const char *const advice[] = {
	"not counting: time passed but the counters' clock stood still, most likely gated to save power; write profile_standard to the GPU's power_dpm_force_performance_level in sysfs",
	"not counting: time passed but the GPU clock stood still, most likely gated to save power; keep the GPU out of RC6, and check it with 'gpuperf doctor'",
	"an equation gave a negative or oversized count, as when related events fall on either side of a report; look at a longer interval",
	"engine times are lower bounds, because a client's totals vanish when it closes",
	"busy time is an upper bound: it is the time out of RC6, and only counters tell work from wakefulness",
};

/* @fault, and the period that would avoid it. */
static const char *advise_period(const char *fault, const struct gpuperf_sampling *sampling)
{
	uint64_t period_ns = sampling->sample_period_ns ?: sampling->period_ns;
	uint64_t safe_ns = sampling->set ? gpuperf_set_safe_period(sampling->set, sampling->gpu) :
					   UINT64_MAX;
	static __thread char text[512];

	if (period_ns && period_ns <= safe_ns)
		snprintf(text, sizeof(text), "%s; sample with a period below %s", fault,
			 gpuperf_duration_text(period_ns).text);
	else
		snprintf(text, sizeof(text), "%s; the longest safe period is %s", fault,
			 gpuperf_duration_text(safe_ns).text);
	return text;
}

const char *gpuperf_state_advice(unsigned int state, const struct gpuperf_sampling *sampling)
{
	switch (state) {
	case GPUPERF_VALUE_AT_LEAST:
		return advice[CLIENTS_VANISH];
	case GPUPERF_VALUE_AT_MOST:
		return advice[ONLY_AWAKE];
	case GPUPERF_VALUE_SATURATED:
		return advise_period("counters saturated, so the marked counts are too low",
				     sampling);
	case GPUPERF_VALUE_WRAPPED:
		return advise_period("counters may have wrapped unseen between two reports",
				     sampling);
	case GPUPERF_VALUE_NOT_COUNTING:
		if (GPUPERF_UNIT_TYPE(sampling->unit->id) == GPUPERF_UNIT_SPM)
			return advice[GATED_AMD];
		return advice[GATED_INTEL];
	case GPUPERF_VALUE_RANGE:
		return advice[NEGATIVE];
	default:
		return NULL;
	}
}

const char *gpuperf_trigger_name(unsigned int trigger)
{
	static const char *const names[] = {
		"timer", "event1", "event2", "context", "go", "clock", "marker"
	};

	for (size_t bit = GP_COUNT(names); bit--;)
		if (trigger >> bit & 1)
			return names[bit];
	return "";
}

const char *gpuperf_gap_name(unsigned int cause)
{
	static const char *const names[] = {
		"overflow", "dropped", "reset", "switch", "suspend", "yield", "stop", "fault",
		"power", "submit", "ended", "gone", "silent", "lost", "not counting", "edge",
	};

	for (size_t bit = 0; bit < GP_COUNT(names); bit++)
		if (cause >> bit & 1)
			return names[bit];
	return "";
}

struct gpuperf_text gp_stream_title(const struct gpuperf_sampling *sampling)
{
	const struct gpuperf_gpu *gpu = sampling->gpu;
	struct gpuperf_text title;

	snprintf(title.text, sizeof(title.text), "gpuperf%u %.32s %.32s%s", gpu->index,
		 gpu->info->platform, sampling->unit->name,
		 gpu->info->flags & GPUPERF_DEVICE_SIMULATED ? " (simulated)" : "");
	return title;
}
