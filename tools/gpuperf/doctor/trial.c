// SPDX-License-Identifier: MIT
/* Sample one set briefly, and keep what the checks ask about. */

#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include <gpuperf/intel_formats.h>

#include "doctor.h"

/* A trial's limit by the stream's clock, and by the wall clock in case that stands still. */
#define LIMIT_NS NS_PER_S
#define WALL_LIMIT_NS (30 * NS_PER_S)

static double metric_value(const struct gpuperf_result *result, const char *symbol)
{
	for (size_t i = 0; i < result->nr_columns; i++) {
		const struct gpuperf_column *column = &result->columns[i];

		if (!strcmp(column->metric->symbol, symbol) && GPUPERF_HAS_VALUE(column->states[0]))
			return column->metric->flags & GPUPERF_METRIC_REAL ?
			       column->values[0].real : (double)column->values[0].integer;
	}
	return -1;
}

static int keep_trial_result(const struct gpuperf_result *result, void *data)
{
	struct trial *trial = data;
	char symbol[16];

	trial->total = result->rows[0];
	if (trial->total.problems & 1 << GPUPERF_VALUE_NOT_COUNTING)
		snprintf(trial->advice, sizeof(trial->advice), "%s",
			 gpuperf_state_advice(GPUPERF_VALUE_NOT_COUNTING, result->samplings[0]));

	/* An equation can fall below zero on some workloads, which is no fault of the set. */
	for (size_t i = 0; !trial->valueless[0] && i < result->nr_columns; i++) {
		unsigned int state = result->columns[i].states[0];

		if (!GPUPERF_HAS_VALUE(state) && state != GPUPERF_VALUE_RANGE)
			snprintf(trial->valueless, sizeof(trial->valueless), "%.64s is %s",
				 result->columns[i].metric->symbol, gpuperf_state_name(state));
	}

	trial->clocks = metric_value(result, "GpuCoreClocks");
	for (unsigned int i = 0; i < TEST_COUNTERS; i++) {
		snprintf(symbol, sizeof(symbol), "Counter%u", i);
		trial->counters[i] = metric_value(result, symbol);
	}
	return 0;
}

static void time_periods(struct trial *trial, const struct gpuperf_event *event,
			 uint64_t *last_ticks)
{
	bool spm = GPUPERF_UNIT_TYPE(event->sampling->unit->id) == GPUPERF_UNIT_SPM;

	if (event->lost || event->gap)
		*last_ticks = 0;
	for (size_t i = 0; i < event->count; i++) {
		const uint32_t *id =
			(const void *)((const char *)event->reports + i * event->stride);

		if (!spm && !(*id & GPUPERF_INTEL_REPORT_TIMER))
			continue;
		if (*last_ticks) {
			trial->timer_ticks += event->gpu_ticks[i] - *last_ticks;
			trial->timer_periods++;
		}
		*last_ticks = event->gpu_ticks[i];
	}
}

static int analyse_trial(struct trial *trial, struct gpuperf_source *source)
{
	const struct gpuperf_query query = { .size = sizeof(query) };
	uint64_t give_up = monotonic_ns() + WALL_LIMIT_NS, last_ticks = 0;
	const struct gpuperf_event *event;
	struct gpuperf_analysis *analysis;
	int got, ret = gpuperf_analysis_new(&query, keep_trial_result, trial, &analysis);

	if (ret)
		return ret;
	while (!ret && (got = gpuperf_source_next(source, NS_PER_S, &event))) {
		if (monotonic_ns() > give_up)
			gpuperf_live_stop(source);
		if (got > 0 && event->type == GPUPERF_EVENT_REPORTS)
			time_periods(trial, event, &last_ticks);
		if (got > 0)
			ret = gpuperf_analysis_feed(analysis, event);
		else if (got != -EAGAIN && got != -EINTR)
			ret = got;
	}
	got = gpuperf_analysis_flush(analysis);
	gpuperf_analysis_free(analysis);
	return ret ?: got;
}

int trial_run(struct trial *trial, const struct patient *patient, const struct gpuperf_set *set)
{
	const struct gpuperf_unit_info *unit = patient->unit;
	uint64_t safe = MIN(gpuperf_set_safe_period(set, patient->gpu), unit->max_period_ns);
	char number[16];
	const struct gpuperf_request request = {
		.size = sizeof(request),
		.devices = number,
		.units = unit->name,
		.sets = gpuperf_set_describe(set)->symbol,
		.catalog = patient->catalog,
		.period_ns = MAX(MIN(trial->period_ns, safe), unit->min_period_ns),
		.ring_size = trial->ring_size,
		.wakeup.threshold = trial->count,
	};
	const struct gpuperf_sampling *sampling;
	struct gpuperf_source *source;
	int ret;

	snprintf(number, sizeof(number), "%u", patient->gpu->index);
	ret = gpuperf_live_open(&request, &source);
	if (ret)
		return ret;

	gpuperf_live_limit(source, LIMIT_NS, trial->count);
	ret = analyse_trial(trial, source);
	gpuperf_live_stats(source, 0, &sampling, &trial->stats);
	trial->period_ns = sampling->period_ns;
	gpuperf_source_close(source);
	return ret;
}

int trial_validate(const struct patient *patient, const struct gpuperf_set *set)
{
	const struct gpuperf_set_info *info = gpuperf_set_describe(set);
	struct gpuperf_config config = {
		.unit = patient->unit->id,
		.format = info->format,
		.entries = (uintptr_t)info->entries,
		.nr_entries = info->nr_entries,
	};

	gpuperf_printable(config.label, sizeof(config.label), info->symbol);
	return gpuperf_device_validate(patient->device, &config);
}
