// SPDX-License-Identifier: MIT
/* Sample one set briefly, and keep what the checks ask about. */

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include <gpuperf/intel_formats.h>

#include "capture/backends/gpuperf/device.h"
#include "base/error.h"
#include "capture/live.h"
#include "trial.h"

/* By the stream's clock, and by the wall's in case that stands still. */
#define LIMIT_NS NS_PER_S
#define WALL_LIMIT_NS (30 * NS_PER_S)

static double value_of(const struct gpuperf_result *result, const char *symbol)
{
	for (size_t i = 0; i < result->nr_columns; i++) {
		const struct gpuperf_column *column = &result->columns[i];

		if (!strcmp(column->metric->symbol, symbol) && GPUPERF_HAS_VALUE(column->states[0]))
			return column->metric->flags & GPUPERF_METRIC_REAL ?
			       column->values[0].real : (double)column->values[0].integer;
	}
	return -1;
}

static int take_result(const struct gpuperf_result *result, void *data)
{
	struct gp_trial *trial = data;
	char symbol[16];

	trial->total = result->rows[0];
	if (trial->total.problems & 1 << GPUPERF_VALUE_NOT_COUNTING)
		snprintf(trial->advice, sizeof(trial->advice), "%s",
			 gpuperf_state_advice(GPUPERF_VALUE_NOT_COUNTING, result->samplings[0]));

	/* A difference that falls below zero is the workload's doing, not the set's. */
	for (size_t i = 0; !trial->valueless[0] && i < result->nr_columns; i++) {
		unsigned int state = result->columns[i].states[0];

		if (!GPUPERF_HAS_VALUE(state) && state != GPUPERF_VALUE_RANGE)
			snprintf(trial->valueless, sizeof(trial->valueless), "%.64s is %s",
				 result->columns[i].metric->symbol, gpuperf_state_name(state));
	}

	trial->clocks = value_of(result, "GpuCoreClocks");
	for (unsigned int i = 0; i < GP_TEST_COUNTERS; i++) {
		snprintf(symbol, sizeof(symbol), "Counter%u", i);
		trial->counters[i] = value_of(result, symbol);
	}
	return 0;
}

static void time_periods(struct gp_trial *trial, const struct gpuperf_event *event,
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

static int consume(struct gp_trial *trial, struct gpuperf_source *source)
{
	const struct gpuperf_query query = { .size = sizeof(query) };
	uint64_t give_up = gp_wall_ns() + WALL_LIMIT_NS, last_ticks = 0;
	const struct gpuperf_event *event;
	struct gpuperf_analysis *analysis;
	int got, ret = gpuperf_analysis_new(&query, take_result, trial, &analysis);

	if (ret)
		return ret;
	while (!ret && (got = gpuperf_source_next(source, NS_PER_S, &event))) {
		if (gp_wall_ns() > give_up)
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

static int sample(struct gp_trial *trial, struct gp_live *live)
{
	const struct gpuperf_sampling *sampling;
	int ret = gp_live_start(live);

	if (ret) {
		trial->reason = gp_last_reason();
		return ret;
	}
	gpuperf_live_limit(&live->source, LIMIT_NS, trial->count);
	ret = consume(trial, &live->source);
	trial->reason = live->reason;
	trial->stuck = live->feeds[0]->stuck;
	gpuperf_live_stats(&live->source, 0, &sampling, &trial->stats);
	trial->period_ns = sampling->period_ns;
	return live->error ? gp_fail(-live->error, "%s", live->message) : ret;
}

int gp_trial_run(struct gp_trial *trial, const struct gpuperf_device *device,
		 const struct gpuperf_unit_info *unit, struct gpuperf_set *set)
{
	uint64_t safe = MIN(gpuperf_set_safe_period(set, &device->gpu), unit->max_period_ns);
	const struct gpuperf_request request = {
		.size = sizeof(request),
		.period_ns = MAX(MIN(trial->period_ns, safe), unit->min_period_ns),
		.ring_size = trial->ring_size,
		.wakeup.threshold = trial->count,
	};
	struct gp_feed *feed = NULL;
	struct gp_live *live;
	struct gp_turn *turn;
	int ret = gp_live_new(&request, &live);

	if (!ret)
		feed = gp_live_feed(live, device, unit);
	if (feed)
		ret = gp_turn_add(feed, set, &turn) ?: sample(trial, live);
	else
		gpuperf_set_free(set);
	gpuperf_source_close(live ? &live->source : NULL);
	return ret ?: feed ? 0 : -ENOMEM;
}

int gp_trial_validate(const struct gpuperf_device *device, const struct gpuperf_unit_info *unit,
		      const struct gpuperf_set *set)
{
	struct gpuperf_config config = gp_set_config(set);
	struct gpuperf_stream *stream = NULL;
	int ret = gpuperf_stream_open(device, &stream);

	config.flags = GPUPERF_CONFIG_VALIDATE;
	config.unit = unit->id;
	ret = ret ?: gpuperf_stream_configure(stream, &config);
	gpuperf_stream_close(stream);
	return ret;
}
