// SPDX-License-Identifier: MIT
/*
 * Periods count from the span's start, and each report closes at the last sample in its period.
 * So an interval that is a whole number of periods gets the very samples that it would unsummed.
 * A report also closes wherever an analysis would divide the time: at a gap, a loss, a marker, a
 * region's edge, a context switch, and where the GPU's clock stops or starts.
 */

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <gpuperf/intel_formats.h>
#include <gpuperf/metrics.h>

#include "base/array.h"
#include "base/error.h"
#include "metrics/variables.h"
#include "spm_sum.h"
#include "stream_clock.h"
#include "summer.h"

/* An event can close the open report, give its own under two sets of flags, and be passed on. */
#define MAX_QUEUED 4

#define INTEL_TRIGGERS (2 * GPUPERF_INTEL_REPORT_MMIO - GPUPERF_INTEL_REPORT_TIMER)

/* What of an Intel report's header tells whether it can be left out. */
struct intel_header {
	uint32_t id;
	uint32_t context;
	uint32_t clock;
};

struct summed {
	struct summed *next;
	const struct gpuperf_sampling *sampled;
	struct gpuperf_sampling sampling;
	struct gp_spm_sum *spm;			/* NULL for Intel */
	struct intel_header offsets;
	struct intel_header header;		/* of the latest report */
	uint8_t latest[];			/* which is here */
};

struct gp_summer {
	uint64_t period_ns;
	struct summed *samplings;
	size_t largest_report;
	uint64_t reports_left;
	bool flush_due;
	bool marked;			/* the next sample reaches a marker */

	/* A heap, with the earliest first. */
	uint64_t *cuts;
	size_t nr_cuts;

	/* Whose samples the next one follows; NULL at the start and after a gap. */
	struct summed *running;
	uint64_t origin_ns;
	uint64_t due_ns;		/* the end of the latest sample's period */
	uint64_t latest_ns;
	uint64_t latest_ticks;
	uint64_t step_ns;		/* the latest sample's length */
	uint64_t step_period_ns;	/* and its nominal period */
	uint64_t told_ns;		/* the stream is accounted for up to here */
	bool open;			/* some samples are in no report yet */
	bool still;			/* the GPU's clock stood still in those */
	uint16_t flags;			/* any of theirs */
	struct gpuperf_event loss;	/* to go with the next report */

	/* What is ready to take, and the one allocation that it points into. */
	struct gpuperf_event queue[MAX_QUEUED];
	size_t queued;
	size_t taken;
	uint64_t *gpu_ticks;
	uint64_t *time_ns;
	uint8_t *reports;
	size_t room;
	size_t used;
	size_t used_bytes;
};

struct gp_summer *gp_summer_new(uint64_t period_ns)
{
	struct gp_summer *summer = calloc(1, sizeof(*summer));

	if (summer) {
		summer->period_ns = period_ns;
		summer->reports_left = UINT64_MAX;
	}
	return summer;
}

void gp_summer_free(struct gp_summer *summer)
{
	if (!summer)
		return;

	for (struct summed *summed = summer->samplings, *next; summed; summed = next) {
		next = summed->next;
		gp_spm_sum_free(summed->spm);
		free(summed);
	}
	free(summer->cuts);
	free(summer->gpu_ticks);
	free(summer);
}

static bool find_header_word(const struct gpuperf_format *format, unsigned int kind,
			     uint32_t *offset)
{
	const struct gpuperf_field *field = gp_format_field(format, kind, 0);

	*offset = field ? field->bit_offset / 8 : 0;
	return field;
}

/* Two reports that are kept may lie a period and a sample apart, and no wrap may hide in that. */
static bool prepare_intel(struct summed *summed)
{
	const struct gpuperf_sampling *sampled = summed->sampled;
	uint64_t safe_ns = gpuperf_set_safe_period(sampled->set, sampled->gpu);

	safe_ns -= MIN(safe_ns, sampled->period_ns);
	summed->sampling.period_ns = MIN(summed->sampling.period_ns, safe_ns);
	return find_header_word(sampled->format, GPUPERF_FIELD_REPORT_ID, &summed->offsets.id) &&
	       find_header_word(sampled->format, GPUPERF_FIELD_CONTEXT, &summed->offsets.context) &&
	       find_header_word(sampled->format, GPUPERF_FIELD_CLOCK, &summed->offsets.clock) &&
	       summed->sampling.period_ns > sampled->period_ns;
}

const struct gpuperf_sampling *gp_summer_announce(struct gp_summer *summer,
						  const struct gpuperf_sampling *sampled)
{
	bool spm = sampled->format->id == GPUPERF_FORMAT_SPM;
	struct summed *summed;

	if (!sampled->set || !sampled->period_ns || sampled->period_ns >= summer->period_ns)
		return sampled;
	summed = calloc(1, sizeof(*summed) + sampled->format->report_size);
	if (!summed)
		return sampled;

	summed->sampled = sampled;
	summed->sampling = *sampled;
	summed->sampling.period_ns = summer->period_ns;
	summed->sampling.sample_period_ns = sampled->period_ns;
	summed->spm = spm ? gp_spm_sum_new(sampled, &summed->sampling) : NULL;
	if (spm ? !summed->spm : !prepare_intel(summed)) {
		free(summed);
		return sampled;
	}

	summed->next = summer->samplings;
	summer->samplings = summed;
	summer->largest_report = MAX(summer->largest_report, summed->sampling.format->report_size);
	return &summed->sampling;
}

static struct summed *find_summed(const struct gp_summer *summer,
				  const struct gpuperf_sampling *sampled)
{
	struct summed *summed = summer->samplings;

	while (summed && summed->sampled != sampled)
		summed = summed->next;
	return summed;
}

const struct gpuperf_sampling *gp_summer_sampling(const struct gp_summer *summer,
						  const struct gpuperf_sampling *sampled)
{
	const struct summed *summed = find_summed(summer, sampled);

	return summed ? &summed->sampling : sampled;
}

void gp_summer_limit(struct gp_summer *summer, uint64_t count)
{
	if (summer->reports_left)
		summer->reports_left = count ?: UINT64_MAX;
}

bool gp_summer_is_done(const struct gp_summer *summer)
{
	return !summer->reports_left;
}

int gp_summer_cut(struct gp_summer *summer, uint64_t time_ns)
{
	size_t at = summer->nr_cuts;

	if (!gp_extend(&summer->cuts, summer->nr_cuts))
		return gp_no_memory();
	for (; at && summer->cuts[(at - 1) / 2] > time_ns; at = (at - 1) / 2)
		summer->cuts[at] = summer->cuts[(at - 1) / 2];
	summer->cuts[at] = time_ns;
	summer->nr_cuts++;
	return 0;
}

static void remove_earliest_cut(struct gp_summer *summer)
{
	uint64_t *cuts = summer->cuts, last = cuts[--summer->nr_cuts];
	size_t at = 0;

	for (size_t child; (child = 2 * at + 1) < summer->nr_cuts; at = child) {
		child += child + 1 < summer->nr_cuts && cuts[child + 1] < cuts[child];
		if (cuts[child] >= last)
			break;
		cuts[at] = cuts[child];
	}
	cuts[at] = last;
}

/* Returns whether there were any. */
static bool remove_cuts_before(struct gp_summer *summer, uint64_t time_ns)
{
	size_t before = summer->nr_cuts;

	while (summer->nr_cuts && summer->cuts[0] < time_ns)
		remove_earliest_cut(summer);
	return summer->nr_cuts < before;
}

/* Empty the queue, and make room for @count reports or moments. */
static int reset_queue(struct gp_summer *summer, size_t count)
{
	size_t size = count * (2 * sizeof(uint64_t) + summer->largest_report);

	summer->queued = 0;
	summer->taken = 0;
	summer->used = 0;
	summer->used_bytes = 0;
	if (size > summer->room) {
		uint64_t *block = malloc(size);

		if (!block)
			return gp_no_memory();
		free(summer->gpu_ticks);
		summer->gpu_ticks = block;
		summer->room = size;
	}
	summer->time_ns = summer->gpu_ticks + count;
	summer->reports = (uint8_t *)(summer->time_ns + count);
	return 0;
}

static void queue_time(struct gp_summer *summer, uint64_t time_ns, uint64_t ticks)
{
	summer->time_ns[summer->used] = time_ns;
	summer->gpu_ticks[summer->used++] = ticks;
}

static struct gpuperf_event *queue_event(struct gp_summer *summer,
					 const struct gpuperf_event *model)
{
	struct gpuperf_event *event = &summer->queue[summer->queued++];

	*event = *model;
	event->time_ns = summer->time_ns + summer->used;
	event->gpu_ticks = summer->gpu_ticks + summer->used;
	return event;
}

static bool has_loss(const struct gpuperf_event *event)
{
	return event->lost || event->missed || event->gap;
}

/* Queue the samples so far as a report, which ends at the latest time. */
static void close_report(struct gp_summer *summer, struct summed *summed)
{
	struct gpuperf_event *event = summer->queued ? &summer->queue[summer->queued - 1] : NULL;
	uint8_t *report = summer->reports + summer->used_bytes;
	size_t size = summed->sampling.format->report_size;

	summer->open = false;
	if (!summer->reports_left)
		return;

	if (!event || event->sampling != &summed->sampling || event->flags != summer->flags ||
	    has_loss(&summer->loss))
		event = queue_event(summer, &(struct gpuperf_event){
			GPUPERF_EVENT_REPORTS, &summed->sampling, .reports = report, .stride = size,
			.lost = summer->loss.lost, .missed = summer->loss.missed,
			.gap = summer->loss.gap, .flags = summer->flags,
		});
	if (summed->spm)
		gp_spm_sum_take(summed->spm, (uint64_t *)report);
	else
		memcpy(report, summed->latest, size);

	queue_time(summer, summer->latest_ns, summer->latest_ticks);
	event->count++;
	summer->used_bytes += size;
	summer->told_ns = MAX(summer->told_ns, summer->latest_ns);
	summer->loss = (struct gpuperf_event){};
	summer->flags = 0;
	summer->reports_left--;
}

/* The next sample does not follow the latest. */
static void end_run(struct gp_summer *summer)
{
	if (summer->open)
		close_report(summer, summer->running);
	summer->running = NULL;
}

static const uint8_t *sample_at(const struct gpuperf_event *event, size_t index)
{
	return (const uint8_t *)event->reports + index * event->stride;
}

/* Put the event's samples from @first up to @end in the open report. */
static void add_to_report(struct gp_summer *summer, struct summed *summed,
			  const struct gpuperf_event *event, size_t first, size_t end)
{
	if (first == end || !summer->reports_left)
		return;

	if (summed->spm)
		gp_spm_sum_add(summed->spm, event, first, end - first);
	else
		memcpy(summed->latest, sample_at(event, end - 1),
		       summed->sampled->format->report_size);
	summer->latest_ns = event->time_ns[end - 1];
	summer->latest_ticks = event->gpu_ticks[end - 1];
	summer->flags |= event->flags;
}

/* Returns whether the report must be kept, as more than a timer's or the first of a context. */
static bool step_intel(struct summed *summed, const uint8_t *report, bool *still)
{
	const struct intel_header before = summed->header;
	struct intel_header *now = &summed->header;

	memcpy(&now->id, report + summed->offsets.id, sizeof(now->id));
	memcpy(&now->context, report + summed->offsets.context, sizeof(now->context));
	memcpy(&now->clock, report + summed->offsets.clock, sizeof(now->clock));
	*still = now->clock == before.clock;
	return (now->id & INTEL_TRIGGERS) != GPUPERF_INTEL_REPORT_TIMER ||
	       (now->id ^ before.id) & GPUPERF_INTEL_REPORT_CONTEXT_VALID ||
	       now->context != before.context;
}

/*
 * An SPM sample counts from before its own time. Its length follows the shader clock, so the
 * next sample, or else an earlier one, is a better guide than the nominal period.
 */
static uint64_t spm_start_ns(const struct gp_summer *summer, const struct gpuperf_event *event,
			     size_t first)
{
	const uint64_t *times = event->time_ns + first;
	uint64_t ns = event->sampling->period_ns;

	if (first + 1 < event->count)
		ns = times[1] - MIN(times[1], times[0]);
	else if (summer->step_period_ns == ns)
		ns = summer->step_ns;
	return MAX(times[0] - MIN(times[0], ns), summer->told_ns);
}

/* Give the report that the next ones count from. Returns the first sample that is still to add. */
static size_t start_run(struct gp_summer *summer, struct summed *summed,
			const struct gpuperf_event *event, size_t first)
{
	uint64_t time_ns = event->time_ns[first], ticks = event->gpu_ticks[first];
	/* A sample from inside a gap that has been told does not end that gap. */
	bool in_gap = time_ns < summer->told_ns;
	bool counts = summed->spm && !in_gap;
	bool still;

	if (counts) {
		uint64_t least_ticks = summer->latest_ticks <= ticks ? summer->latest_ticks : 0;

		summer->latest_ns = spm_start_ns(summer, event, first);
		ticks = gp_ticks_at(event->sampling->unit, summer->latest_ns, ticks, time_ns);
		summer->latest_ticks = MAX(ticks, least_ticks);
	} else if (summed->spm) {
		summer->latest_ns = time_ns;
		summer->latest_ticks = ticks;
	} else {
		step_intel(summed, sample_at(event, first), &still);
		add_to_report(summer, summed, event, first, first + 1);
	}
	summer->marked &= counts;

	summer->flags = event->flags;
	close_report(summer, summed);
	summer->running = in_gap ? NULL : summed;
	summer->due_ns = 0;
	return first + !counts;
}

static uint64_t end_of_period(const struct gp_summer *summer, uint64_t period_ns, uint64_t time_ns)
{
	uint64_t late_ns, end_ns;

	if (time_ns <= summer->origin_ns)
		return summer->origin_ns;
	late_ns = (time_ns - summer->origin_ns) % period_ns;
	return __builtin_add_overflow(time_ns, late_ns ? period_ns - late_ns : 0, &end_ns) ?
	       UINT64_MAX : end_ns;
}

/* Add samples that follow one another, from @first on. Returns the first that does not. */
static size_t add_run(struct gp_summer *summer, struct summed *summed,
		      const struct gpuperf_event *event, size_t first)
{
	uint64_t previous_ns = summer->latest_ns;
	size_t i;

	for (i = first; i < event->count && event->time_ns[i] >= previous_ns; i++) {
		uint64_t time_ns = event->time_ns[i];
		bool still, keep = false, cut = remove_cuts_before(summer, time_ns);

		if (summed->spm)
			still = gp_spm_sum_is_still(summed->spm, sample_at(event, i));
		else
			keep = step_intel(summed, sample_at(event, i), &still);

		if (summer->open && (cut || time_ns > summer->due_ns || still != summer->still)) {
			add_to_report(summer, summed, event, first, i);
			close_report(summer, summed);
			first = i;
		}
		if (time_ns > summer->due_ns)
			summer->due_ns = end_of_period(summer, summed->sampling.period_ns, time_ns);
		summer->open = true;
		summer->still = still;

		if (summer->marked || keep) {
			summer->marked = false;
			add_to_report(summer, summed, event, first, i + 1);
			close_report(summer, summed);
			first = i + 1;
		}
		summer->step_ns = time_ns - previous_ns;
		previous_ns = time_ns;
	}
	summer->step_period_ns = event->sampling->period_ns;
	add_to_report(summer, summed, event, first, i);
	return i;
}

static void add_samples(struct gp_summer *summer, struct summed *summed,
			const struct gpuperf_event *event)
{
	if (summer->running != summed || has_loss(event))
		end_run(summer);
	summer->loss = *event;

	for (size_t next = 0; next < event->count && summer->reports_left;) {
		/* After a jump back in time, the account goes on from there. */
		if (event->time_ns[next] < summer->latest_ns) {
			end_run(summer);
			summer->told_ns = event->time_ns[next];
		}
		next = summer->running ? add_run(summer, summed, event, next) :
					 start_run(summer, summed, event, next);
	}
}

/* The reports of a sampling that is not summed stay where they are. */
static void pass_reports(struct gp_summer *summer, const struct gpuperf_event *event)
{
	struct gpuperf_event *copy = &summer->queue[summer->queued++];

	*copy = *event;
	copy->sampling = gp_summer_sampling(summer, event->sampling);
	copy->count = MIN(event->count, summer->reports_left);
	summer->reports_left -= copy->count;
	if (copy->count)
		summer->told_ns = event->time_ns[copy->count - 1];
}

static void pass_moment(struct gp_summer *summer, const struct gpuperf_event *event)
{
	struct gpuperf_event *copy = queue_event(summer, event);
	uint64_t time_ns = *event->time_ns;

	copy->sampling = gp_summer_sampling(summer, event->sampling);
	if (event->type == GPUPERF_EVENT_BEGIN) {
		summer->origin_ns = time_ns;
		summer->told_ns = 0;
	} else if (event->type == GPUPERF_EVENT_PROGRESS) {
		summer->told_ns = MAX(summer->told_ns, time_ns);
	} else if (event->type == GPUPERF_EVENT_END && !summer->reports_left) {
		time_ns = summer->told_ns;
		copy->gap = 0;
	}
	queue_time(summer, time_ns,
		   gp_ticks_at(event->sampling->unit, time_ns, *event->gpu_ticks, *event->time_ns));
}

int gp_summer_add(struct gp_summer *summer, const struct gpuperf_event *event)
{
	bool reports = event->type == GPUPERF_EVENT_REPORTS;
	struct summed *summed = reports && event->count ? find_summed(summer, event->sampling) :
							  NULL;
	/* At worst, each sample starts a run and closes a report. */
	int ret = reset_queue(summer, summed ? 2 * event->count + 1 : 2);

	if (ret)
		return ret;
	if (summed) {
		add_samples(summer, summed, event);
		return 0;
	}
	if (event->type == GPUPERF_EVENT_FACTS) {
		summer->queue[0] = *event;
		summer->queue[summer->queued++].sampling = gp_summer_sampling(summer,
									      event->sampling);
		return 0;
	}

	if (event->type != GPUPERF_EVENT_CLOCK && event->type != GPUPERF_EVENT_MARKER)
		end_run(summer);
	if (!summer->reports_left && event->type != GPUPERF_EVENT_END)
		return 0;
	if (reports)
		pass_reports(summer, event);
	else
		pass_moment(summer, event);
	/* A marker comes just before the sample that reaches it. */
	summer->marked |= event->type == GPUPERF_EVENT_MARKER;
	return 0;
}

bool gp_summer_take(struct gp_summer *summer, struct gpuperf_event *event)
{
	if (summer->taken == summer->queued)
		return false;
	*event = summer->queue[summer->taken++];
	return true;
}

uint64_t gp_summer_flush(struct gp_summer *summer, uint64_t waiting)
{
	const struct summed *summed = summer->running ?: summer->samplings;
	uint64_t count = waiting;

	summer->flush_due = true;
	if (summed)
		count = waiting / (summed->sampling.period_ns / summed->sampled->period_ns + 1) +
			(waiting || summer->open);
	for (size_t i = summer->taken; i < summer->queued; i++)
		if (summer->queue[i].type == GPUPERF_EVENT_REPORTS)
			count += summer->queue[i].count;
	return count;
}

bool gp_summer_pause(struct gp_summer *summer, struct gpuperf_event *event)
{
	bool due = summer->flush_due && summer->open;

	summer->flush_due = false;
	if (due && !reset_queue(summer, 1))
		close_report(summer, summer->running);
	return gp_summer_take(summer, event);
}
