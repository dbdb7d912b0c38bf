// SPDX-License-Identifier: MIT
/*
 * Dividing a stream's span into stretches, each of which starts where the last
 * one ended. Time is measured only between two reports of one config that have
 * no gap between them. All other time gets a cause here, and nowhere else.
 */

#include <stdlib.h>
#include <sys/param.h>

#include "account.h"
#include "base/array.h"

/* How far ahead to prefetch report times: one whole stretch, in bytes. */
#define TIMES_AHEAD (GP_MAX_RUN * sizeof(uint64_t))

/* How long an edge can be. SPM counts shader clocks, so a slow GPU stretches its period. */
#define EDGE_PERIODS		2
#define SPM_EDGE_PERIODS	16
#define EDGE_SLACK_NS		50000000

/* Only the account assigns these causes, so they are ignored in an event from a damaged file. */
#define FOUND_CAUSES (GPUPERF_GAP_LOST | GPUPERF_GAP_NOT_COUNTING | GPUPERF_GAP_EDGE)

/* EU stall sampling goes on through these, and only some records are missing. */
#define OVERRUN_CAUSES (GPUPERF_GAP_OVERFLOW | GPUPERF_GAP_DROPPED)

/* The reports of an event that have not yet been added to a stretch. */
struct rest {
	struct gp_evaluator *evaluator;
	struct gp_reports reports;
	const uint64_t *times;
	const uint64_t *ticks;
};

static bool per_context(const struct gp_account *account)
{
	return account->intervals.results.query->flags & GPUPERF_QUERY_PER_CONTEXT;
}

static bool has_loss(const struct gp_account *account)
{
	return account->loss.lost || account->loss.gap || account->broken;
}

static struct gp_owner unknown_owner(const struct gp_account *account)
{
	uint32_t kind = per_context(account) ? GPUPERF_OWNER_UNKNOWN : GPUPERF_OWNER_ALL;

	return (struct gp_owner){ kind };
}

static bool step_contexts(struct gp_account *account, const struct gp_evaluator *evaluator,
			  const uint8_t *report)
{
	return per_context(account) && gp_contexts_step(&account->contexts, evaluator, report);
}

/* A gap may have several causes. Its time goes to the one that usually lasts longest. */
static uint16_t main_cause(uint16_t causes)
{
	static const uint16_t ranking[] = {
		GPUPERF_GAP_GONE, GPUPERF_GAP_ENDED, GPUPERF_GAP_SUSPEND, GPUPERF_GAP_YIELD,
		GPUPERF_GAP_STOP, GPUPERF_GAP_OVERFLOW, GPUPERF_GAP_RESET, GPUPERF_GAP_FAULT,
	};

	for (size_t i = 0; i < GP_COUNT(ranking); i++)
		if (causes & ranking[i])
			return ranking[i];
	return causes & -causes;
}

/* Close the time from the last stretch's end to @stretch's, and give it the pending loss. */
static int add_stretch(struct gp_account *account, struct gp_stretch *stretch)
{
	stretch->start_ns = account->until_ns;
	stretch->end_ns = MAX(stretch->end_ns, account->until_ns);
	stretch->loss = account->loss;

	account->until_ns = stretch->end_ns;
	account->charged = true;
	account->broken = has_loss(account);
	account->loss = (struct gp_loss){
		.gap = stretch->loss.gap,
		.continued = stretch->loss.gap,
	};
	return gp_intervals_add(&account->intervals, stretch);
}

static bool fits_an_edge(const struct gp_evaluator *evaluator, uint64_t ns)
{
	uint64_t periods = evaluator->decoder.spm ? SPM_EDGE_PERIODS : EDGE_PERIODS;
	uint64_t period_ns = evaluator->sampling->period_ns;

	return !period_ns || ns <= EDGE_SLACK_NS || (ns - EDGE_SLACK_NS) / periods <= period_ns;
}

/* The time up to @end_ns, which no pair of reports covers. It ends in @report, if there is one. */
static int add_gap(struct gp_account *account, struct gp_evaluator *evaluator, uint64_t end_ns,
		   const uint8_t *report)
{
	uint64_t ns = end_ns - MIN(end_ns, account->until_ns);
	struct gp_stretch stretch = {
		.end_ns = end_ns,
		.owner = unknown_owner(account),
		.reports = { .first = report, .count = !!report },
		.evaluator = evaluator,
	};
	uint16_t causes;

	if (!has_loss(account) && !fits_an_edge(evaluator, ns))
		account->loss.gap = GPUPERF_GAP_SILENT;
	/* If a gap is told in parts, each part goes to its own cause. */
	causes = account->new_causes & account->loss.gap ?: account->loss.gap;
	account->new_causes = 0;
	stretch.cause = has_loss(account) ? main_cause(causes) ?: GPUPERF_GAP_LOST :
					    GPUPERF_GAP_EDGE;

	if (!ns && !account->loss.lost && (!account->loss.gap || account->loss.continued)) {
		if (!report)
			return 0;
		/* A report that only starts the count belongs to whoever runs after it. */
		if (!has_loss(account))
			stretch.owner = account->contexts.owner;
	}
	return add_stretch(account, &stretch);
}

/* Step past @count reports that were added to a stretch, and remember the last of them. */
static void pass_reports(struct gp_account *account, struct rest *rest, size_t count)
{
	account->evaluator = rest->evaluator;
	account->time_ns = rest->times[count - 1];
	account->ticks = rest->ticks[count - 1];
	/* A report that is dated inside a gap already accounted for does not end that gap. */
	if (account->time_ns >= account->until_ns || rest->evaluator->stall) {
		account->loss = (struct gp_loss){ 0 };
		account->broken = false;
	}

	rest->reports.previous = rest->reports.first + (count - 1) * rest->reports.stride;
	rest->reports.count -= count;
	if (rest->reports.count)
		rest->reports.first = rest->reports.previous + rest->reports.stride;
	rest->times += count;
	rest->ticks += count;
}

/*
 * Count the reports that can share a stretch with the first: stop at an interval's end, a
 * context switch, a possible wrap or a stopped clock. This is the hot loop, so the usual case
 * gets a copy in which @usual is a constant.
 */
static __always_inline size_t scan_reports(struct gp_account *account, const struct rest *rest,
					   bool usual)
{
	const struct gp_decoder *decoder = &rest->evaluator->decoder;
	const struct gp_slot clock = decoder->has_clock ? decoder->slots[0] : (struct gp_slot){ 0 };
	/* With the top bit clear, a step back counts as too long a step. */
	const uint64_t safe_ticks = decoder->safe_ticks & INT64_MAX;
	const uint64_t *times = rest->times, *ticks = rest->ticks;
	const uint64_t limit_ns = gp_intervals_limit_ns(&account->intervals, times[0]);
	const size_t max = MIN(rest->evaluator->height ?: GP_MAX_RUN, rest->reports.count);
	const uint8_t *report = rest->reports.first;
	const size_t stride = rest->reports.stride;
	size_t count;

	for (count = 1;; count++, report += stride) {
		__builtin_prefetch((const void *)((uintptr_t)(times + count) + TIMES_AHEAD));
		if (!usual && step_contexts(account, rest->evaluator, report))
			break;
		if (count == max || times[count] > limit_ns || times[count] < times[count - 1] ||
		    ticks[count] - ticks[count - 1] > safe_ticks)
			break;
		if (usual ? !memcmp(report + clock.offset, report + stride + clock.offset, 4) :
			    clock.mask && !gp_slot_count(&clock, report, report + stride))
			break;
	}
	return count;
}

static size_t count_plain_reports(struct gp_account *account, const struct rest *rest)
{
	const struct gp_decoder *decoder = &rest->evaluator->decoder;

	if (!decoder->spm && decoder->has_clock && decoder->slots[0].mask >= UINT32_MAX &&
	    !per_context(account))
		return scan_reports(account, rest, true);
	return scan_reports(account, rest, false);
}

/* A report that holds no count, and that the next one counts from. */
static int add_starting_report(struct gp_account *account, struct rest *rest)
{
	int err;

	step_contexts(account, rest->evaluator, rest->reports.first);
	err = add_gap(account, rest->evaluator, rest->times[0], rest->reports.first);
	pass_reports(account, rest, 1);
	return err;
}

/* Reports that each have their count, the first of them since @start_ticks. */
static int add_counted(struct gp_account *account, struct rest *rest, uint64_t start_ticks)
{
	const struct gp_decoder *decoder = &rest->evaluator->decoder;
	const struct gp_contexts before = account->contexts;
	uint64_t first_ticks = rest->ticks[0] - start_ticks;
	struct gp_stretch stretch = {
		.owner = before.owner,
		.reports = rest->reports,
		.evaluator = rest->evaluator,
		.times = rest->times,
		.ticks = rest->ticks,
		.start_ticks = start_ticks,
	};
	int err;

	/* A report at the same moment as the last measures nothing, not even a zero. */
	if (!first_ticks && decoder->needs_previous && gp_is_still(decoder, &rest->reports))
		return add_starting_report(account, rest);
	/* A running clock that wrapped exactly also looks still; that is marked as a wrap. */
	if (first_ticks && decoder->has_clock && first_ticks <= decoder->slots[0].safe_ticks &&
	    gp_is_still(decoder, &rest->reports))
		stretch.cause = GPUPERF_GAP_NOT_COUNTING;

	if (stretch.cause || first_ticks > decoder->safe_ticks) {
		stretch.reports.count = 1;
		step_contexts(account, rest->evaluator, rest->reports.first);
	} else {
		stretch.reports.count = count_plain_reports(account, rest);
	}
	if (before.suspected && !stretch.cause)
		gp_contexts_confirm(&account->contexts, before.id, &stretch);

	stretch.end_ns = rest->times[stretch.reports.count - 1];
	/* As the summer has it, so that a span measures the same whether or not it is summed. */
	account->step_ns = stretch.end_ns - (stretch.reports.count > 1 ?
					     rest->times[stretch.reports.count - 2] :
					     account->until_ns);
	err = add_stretch(account, &stretch);
	pass_reports(account, rest, stretch.reports.count);
	return err;
}

/* Whether the next report can be compared with the latest. Also finds unreported gaps. */
static bool follows_latest(struct gp_account *account, const struct rest *rest)
{
	const struct gp_decoder *decoder = &rest->evaluator->decoder;

	if (!account->evaluator)
		return false;
	if (account->evaluator != rest->evaluator)
		account->loss.gap = account->loss.gap ?: GPUPERF_GAP_SWITCH;
	if (rest->times[0] < account->time_ns || rest->ticks[0] < account->ticks)
		account->loss.gap = account->loss.gap ?: GPUPERF_GAP_FAULT;
	/* After a jump back in time, the account goes on from there. */
	if (rest->times[0] < account->time_ns)
		account->until_ns = rest->times[0];
	if (account->loss.gap || account->broken || account->time_ns != account->until_ns)
		return false;

	/* Running counters still give a count across lost reports, unless they may have wrapped. */
	return !account->loss.lost ||
	       (!decoder->spm && rest->ticks[0] - account->ticks <= decoder->safe_ticks);
}

/*
 * When the first report's count started, if nothing came before it. An SPM sample
 * holds a count of its own. Its length follows the shader clock, so the next
 * sample, or else an earlier one, is a better guide than the nominal period.
 */
static uint64_t lone_start_ns(const struct gp_account *account, const struct rest *rest)
{
	const struct gp_evaluator *evaluator = rest->evaluator;
	uint64_t ns = evaluator->sampling->period_ns;

	if (!evaluator->decoder.spm || evaluator->decoder.needs_previous)
		return rest->times[0];
	if (rest->reports.count > 1)
		ns = rest->times[1] - MIN(rest->times[1], rest->times[0]);
	else if (account->step_ns && account->evaluator &&
		 account->evaluator->sampling->period_ns == ns)
		ns = account->step_ns;
	return rest->times[0] - MIN(rest->times[0], ns);
}

static int add_lone_report(struct gp_account *account, struct rest *rest)
{
	struct gp_evaluator *evaluator = rest->evaluator;
	uint64_t start_ns = MAX(lone_start_ns(account, rest), account->until_ns);
	__uint128_t ticks;
	int err;

	if (evaluator->decoder.needs_previous || start_ns > rest->times[0])
		return add_starting_report(account, rest);

	err = add_gap(account, evaluator, start_ns, NULL);
	account->loss = (struct gp_loss){ 0 };
	ticks = (__uint128_t)(rest->times[0] - start_ns) * evaluator->sampling->unit->tick_hz;
	return err ?: add_counted(account, rest,
				  rest->ticks[0] - (uint64_t)((ticks + 500000000) / 1000000000));
}

/*
 * An idle GPU writes no stall records, so time without any is measured too. The
 * records of one drain share its time.
 */
static int add_stall_time(struct gp_account *account, struct gp_evaluator *evaluator,
			  uint64_t end_ns, struct gp_reports records)
{
	struct gp_stretch stretch = {
		.end_ns = end_ns,
		.reports = records,
		.evaluator = evaluator,
	};
	int err;

	if (!(account->loss.gap & ~OVERRUN_CAUSES))
		return add_stretch(account, &stretch);

	err = add_gap(account, evaluator, end_ns, NULL);
	if (err || !records.count)
		return err;
	account->loss = (struct gp_loss){ 0 };
	return add_stretch(account, &stretch);
}

static int add_stall_records(struct gp_account *account, struct rest *rest)
{
	uint64_t limit_ns = MAX(gp_intervals_limit_ns(&account->intervals, rest->times[0]),
				rest->times[0]);
	struct gp_reports records = rest->reports;
	int err;

	/* A gap ends at the first drain after it. */
	if (account->loss.gap)
		limit_ns = rest->times[0];
	for (records.count = 1; records.count < rest->reports.count; records.count++)
		if (rest->times[records.count] > limit_ns)
			break;

	err = add_stall_time(account, rest->evaluator, rest->times[records.count - 1], records);
	pass_reports(account, rest, records.count);
	return err;
}

static int add_next_reports(struct gp_account *account, struct rest *rest)
{
	bool follows;

	if (rest->evaluator->stall)
		return add_stall_records(account, rest);

	follows = follows_latest(account, rest);
	/* The missing reports may have held context switches. */
	if (!follows || account->loss.lost)
		account->contexts = (struct gp_contexts){ unknown_owner(account) };
	return follows ? add_counted(account, rest, account->ticks) :
			 add_lone_report(account, rest);
}

static void begin_span(struct gp_account *account, uint64_t start_ns, uint64_t origin_ns)
{
	account->begun = true;
	account->until_ns = start_ns;
	account->charged = false;
	account->evaluator = NULL;
	gp_intervals_begin(&account->intervals, origin_ns);
}

static int add_reports(struct gp_account *account, struct gp_evaluator *evaluator,
		       const struct gpuperf_event *event, uint64_t *origin_ns)
{
	size_t size = evaluator->decoder.report_size;
	struct rest rest = {
		.evaluator = evaluator,
		.reports = { NULL, event->reports, event->stride, event->count },
		.times = event->time_ns,
		.ticks = event->gpu_ticks,
	};
	uint64_t first_ns = lone_start_ns(account, &rest);
	int err = 0;

	if (size >= account->report_room) {
		uint8_t *report = realloc(account->report, size + 1);

		if (!report)
			return gp_no_memory();
		account->report = report;
		account->report_room = size + 1;
	}
	rest.reports.previous = account->report;

	if (*origin_ns == UINT64_MAX)
		*origin_ns = first_ns;
	if (!account->begun)
		begin_span(account, first_ns, *origin_ns);
	/* The source says which reports belong to the span, so it grows to hold them. */
	if (!account->charged)
		account->until_ns = MIN(account->until_ns, first_ns);

	while (!err && rest.reports.count)
		err = add_next_reports(account, &rest);
	memcpy(account->report, rest.reports.previous, size);
	return err;
}

/* No more reports will come from before @time_ns. */
static int add_time_without_reports(struct gp_account *account, struct gp_evaluator *evaluator,
				    uint64_t time_ns)
{
	if (!account->begun)
		begin_span(account, time_ns, time_ns);
	if (evaluator->stall)
		return add_stall_time(account, evaluator, time_ns, (struct gp_reports){ 0 });
	return add_gap(account, evaluator, time_ns, NULL);
}

int gp_account_feed(struct gp_account *account, struct gp_evaluator *evaluator,
		    const struct gpuperf_event *event, uint64_t *origin_ns)
{
	int err = 0;

	if (event->type == GPUPERF_EVENT_BEGIN && account->begun) {
		err = gp_account_flush(account, evaluator);
		account->loss = (struct gp_loss){ 0 };
		account->broken = false;
	}
	account->loss.lost += event->lost + event->missed;
	account->loss.estimated += event->missed;
	/* Gaps that no report separates are one gap. */
	account->loss.gap |= event->gap & ~FOUND_CAUSES;
	account->new_causes |= event->gap;

	switch (event->type) {
	case GPUPERF_EVENT_BEGIN:
		begin_span(account, event->time_ns[0], event->time_ns[0]);
		return err;
	case GPUPERF_EVENT_REPORTS:
		return event->count ? add_reports(account, evaluator, event, origin_ns) : 0;
	case GPUPERF_EVENT_MARKER:
		if (!(account->intervals.results.query->flags & GPUPERF_QUERY_REGIONS))
			return 0;
		return gp_intervals_mark(&account->intervals, event->time_ns[0], event->name ?: "");
	case GPUPERF_EVENT_FACTS:
		if (!(account->intervals.results.query->flags & GPUPERF_QUERY_PER_REGION))
			return 0;
		return gp_regions_feed(&account->intervals.regions, &account->intervals.results,
				       event);
	case GPUPERF_EVENT_PROGRESS:
		/* A unit that is running may still count across this moment. */
		if (!account->loss.gap && !evaluator->stall)
			return 0;
		return add_time_without_reports(account, evaluator, event->time_ns[0]);
	case GPUPERF_EVENT_END:
		return add_time_without_reports(account, evaluator, event->time_ns[0]);
	default:
		return 0;
	}
}

int gp_account_flush(struct gp_account *account, struct gp_evaluator *evaluator)
{
	/* Loss that no report followed has no length, unless the span's end has given it one. */
	return add_gap(account, evaluator, account->until_ns, NULL) ?:
	       gp_intervals_flush(&account->intervals, account->until_ns);
}

void gp_account_release(struct gp_account *account)
{
	gp_intervals_release(&account->intervals);
	free(account->report);
}
