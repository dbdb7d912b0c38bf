// SPDX-License-Identifier: MIT
/* Counting each lost report once, whether a record or only the statistics show the loss. */

#include <errno.h>
#include <inttypes.h>
#include <sys/param.h>

#include "loss.h"

#define SWITCH_BY_JOB (GPUPERF_GAP_SWITCH | GPUPERF_GAP_SUBMIT)

void gp_loss_update(struct gp_loss_account *loss, const struct gpuperf_stream *stream)
{
	struct gpuperf_stats stats;
	int ret = stream->device->backend->statistics(stream, &stats);

	if (!ret)
		loss->stats = stats;
	else if (ret == -ENODEV)
		loss->stats.state = GPUPERF_STATE_GONE;
}

void gp_loss_ignore_past(struct gp_loss_account *loss, const struct gpuperf_stream *stream)
{
	gp_loss_update(loss, stream);
	loss->lost_told = loss->stats.lost;
	loss->missed_told = loss->stats.missed;
}

void gp_loss_totals(const struct gp_loss_account *loss, struct gpuperf_stats *totals)
{
	struct gpuperf_stats sum = loss->stats;

	sum.published += loss->earlier.published;
	sum.delivered += loss->earlier.delivered;
	sum.lost += loss->earlier.lost;
	sum.pending += loss->earlier.pending;
	sum.gaps += loss->earlier.gaps;
	sum.missed += loss->earlier.missed;
	sum.interrupts += loss->earlier.interrupts;
	sum.polls += loss->earlier.polls;
	sum.wakeups += loss->earlier.wakeups;
	sum.wraps += loss->earlier.wraps;
	*totals = sum;
}

void gp_loss_carry_over(struct gp_loss_account *loss)
{
	gp_loss_totals(loss, &loss->earlier);
	loss->stats = (struct gpuperf_stats){ .state = GPUPERF_STATE_STOPPED };
}

uint16_t gp_loss_present_gap(const struct gp_loss_account *loss)
{
	static const uint16_t causes[] = {
		[GPUPERF_STATE_REVOKED] = GPUPERF_GAP_ENDED,
		[GPUPERF_STATE_STOPPED] = GPUPERF_GAP_STOP,
		[GPUPERF_STATE_YIELDED] = GPUPERF_GAP_YIELD,
		[GPUPERF_STATE_SUSPENDED] = GPUPERF_GAP_SUSPEND,
		[GPUPERF_STATE_ENDED] = GPUPERF_GAP_ENDED,
		[GPUPERF_STATE_FAILED] = GPUPERF_GAP_FAULT,
		[GPUPERF_STATE_GONE] = GPUPERF_GAP_GONE,
		[GPUPERF_STATE_UNSUBMITTED] = GPUPERF_GAP_SUBMIT,
	};

	/* A unit that another profiler took is not at fault. */
	if (loss->stats.state == GPUPERF_STATE_FAILED &&
	    loss->stats.failure.reason == GPUPERF_REASON_FOREIGN)
		return GPUPERF_GAP_YIELD;
	return loss->stats.state <= GPUPERF_STATE_UNSUBMITTED ? causes[loss->stats.state] : 0;
}

/* The reports that a switch of sets or a yield displaces, with its job, are not lost. */
static bool is_planned(uint16_t gap)
{
	const uint16_t planned = GPUPERF_GAP_SWITCH | GPUPERF_GAP_YIELD;

	return gap & planned && !(gap & ~(planned | GPUPERF_GAP_SUBMIT));
}

void gp_loss_tell(struct gp_loss_account *loss, const struct gpuperf_record *record,
		  struct gpuperf_event *event)
{
	loss->lost_told += record->lost;
	loss->missed_told += record->missed;
	if (!event)
		return;

	event->lost = record->lost;
	event->gap = record->gap == SWITCH_BY_JOB ? GPUPERF_GAP_SWITCH : record->gap;
	event->missed = is_planned(record->gap) ? 0 : record->missed;
	loss->overrun += record->lost;
	if (record->gap & GPUPERF_GAP_OVERFLOW)
		loss->overrun += MAX(record->missed, 1);
	else if (record->gap & GPUPERF_GAP_DROPPED)
		loss->dropped += MAX(record->missed, 1);
}

void gp_loss_collect_untold(struct gp_loss_account *loss, const struct gpuperf_stream *stream,
			    uint64_t room)
{
	const struct gpuperf_stats *stats = &loss->stats;

	gp_loss_update(loss, stream);
	loss->trailing.lost = stats->lost - MIN(stats->lost, loss->lost_told);
	loss->trailing.missed = MIN(stats->missed - MIN(stats->missed, loss->missed_told), room);
	loss->trailing.gap = (stats->trailing_gap & ~GPUPERF_GAP_STOP) |
			     (stats->published ? 0 : stats->leading_gap);
}

void gp_loss_collect_late(struct gp_loss_account *loss, const struct gpuperf_record *late,
			  uint64_t room)
{
	loss->trailing.lost = MIN(late->lost, room);
	loss->trailing.missed = MIN(late->missed, room - loss->trailing.lost);
	loss->trailing.gap = room ? late->gap : 0;
}

bool gp_loss_tell_trailing(struct gp_loss_account *loss, struct gpuperf_event *event)
{
	if (!loss->trailing.lost && !loss->trailing.gap)
		return false;
	gp_loss_tell(loss, &loss->trailing, event);
	loss->trailing = (struct gpuperf_record){ 0 };
	return true;
}

void gp_loss_advise(const struct gp_loss_account *loss, const struct gp_rotation *rotation)
{
	uint64_t ring = rotation->ring_size, period = rotation->reading->sampling.period_ns;
	uint64_t larger = MIN(4 * ring, rotation->unit->max_ring_size);
	uint64_t longer = MIN(4 * period + 4, gp_rotation_safe_period(rotation));
	bool grow = larger > ring, slow = rotation->programmed && longer >= 2 * period;
	/* SPM skips samples when its core pauses, and never for lack of room. */
	bool spm = GPUPERF_UNIT_TYPE(rotation->unit->id) == GPUPERF_UNIT_SPM;
	uint64_t lost = loss->overrun + (spm ? 0 : loss->dropped);

	if (!lost)
		return;
	gp_rotation_notice(rotation, "reports came faster than they were read, and about %" PRIu64
			   " were lost; try %s%s%s%s%s%s", lost,
			   grow ? "request.ring_size " : "",
			   grow ? gpuperf_size_text(larger).text : "", grow && slow ? " or " : "",
			   slow ? "request.period_ns " : "",
			   slow ? gpuperf_duration_text(longer).text : "",
			   grow || slow ? "" : "a smaller set, or a less busy CPU");
}
