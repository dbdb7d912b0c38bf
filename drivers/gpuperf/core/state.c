// SPDX-License-Identifier: GPL-2.0-only
/*
 * A stream's state machine: the changes that it allows, and what readers see of each.
 *
 *	CLOSED  <--------->  OPEN  ------>  SAMPLING
 *	  ^                  ^  ^            |     |
 *	  v                  |  |            v     v
 *	SUSPENDED            |  +---- STOPPING <-- FAULTED
 *	YIELDED  ------------+
 *	EVICTED
 *
 * In the four states on the left the unit is not programmed for the stream. Each
 * of them can change to any other, and to ENDED, FAILED or GONE, which are final.
 *
 * A unit that only a job can start goes from OPEN to SAMPLING by way of UNSUBMITTED
 * and QUEUED. A stop takes it back from either.
 */

#include "core.h"

#define STATE(name)	BIT(GPUPERF_STREAM_##name)
#define UNPROGRAMMED	(STATE(CLOSED) | STATE(SUSPENDED) | STATE(YIELDED) | STATE(EVICTED))
#define FINAL		(STATE(ENDED) | STATE(FAILED) | STATE(GONE))
#define FROM_CLOSED	(UNPROGRAMMED | STATE(OPEN) | FINAL)

/**
 * struct gpuperf_state_rule - one &enum gpuperf_stream_state
 * @next: the states that may follow, a bit each
 * @shown: its &enum gpuperf_state. RUNNING shows as STOPPED if no holder has it started
 * @gap: the &enum gpuperf_gap_cause for time spent in it while a holder has it started
 */
struct gpuperf_state_rule {
	u16 next;
	u8 shown;
	u16 gap;
};

static const struct gpuperf_state_rule state_rules[] = {
	[GPUPERF_STREAM_CLOSED] = { FROM_CLOSED, GPUPERF_STATE_RUNNING },
	[GPUPERF_STREAM_SUSPENDED] = { FROM_CLOSED, GPUPERF_STATE_SUSPENDED, GPUPERF_GAP_SUSPEND },
	[GPUPERF_STREAM_YIELDED] = { FROM_CLOSED, GPUPERF_STATE_YIELDED, GPUPERF_GAP_YIELD },
	[GPUPERF_STREAM_EVICTED] = { FROM_CLOSED, GPUPERF_STATE_YIELDED, GPUPERF_GAP_YIELD },
	[GPUPERF_STREAM_OPEN] = { STATE(CLOSED) | STATE(UNSUBMITTED) | STATE(SAMPLING),
				  GPUPERF_STATE_RUNNING },
	[GPUPERF_STREAM_UNSUBMITTED] = { STATE(OPEN) | STATE(QUEUED), GPUPERF_STATE_UNSUBMITTED,
					 GPUPERF_GAP_SUBMIT },
	[GPUPERF_STREAM_QUEUED] = { STATE(SAMPLING) | STATE(FAULTED) | STATE(STOPPING),
				    GPUPERF_STATE_UNSUBMITTED },
	[GPUPERF_STREAM_SAMPLING] = { STATE(FAULTED) | STATE(STOPPING), GPUPERF_STATE_RUNNING },
	[GPUPERF_STREAM_FAULTED] = { STATE(STOPPING), GPUPERF_STATE_RUNNING },
	[GPUPERF_STREAM_STOPPING] = { STATE(OPEN), GPUPERF_STATE_RUNNING },
	[GPUPERF_STREAM_ENDED] = { 0, GPUPERF_STATE_ENDED },
	[GPUPERF_STREAM_FAILED] = { 0, GPUPERF_STATE_FAILED },
	[GPUPERF_STREAM_GONE] = { 0, GPUPERF_STATE_GONE },
};

/* Whether the back end's open() is in force. */
bool gpuperf_state_is_programmed(const struct gpuperf_stream *stream)
{
	return !(BIT(gpuperf_state_of(stream)) & (UNPROGRAMMED | FINAL));
}

/* Whether the back end's start() is in force. */
bool gpuperf_state_is_started(const struct gpuperf_stream *stream)
{
	return BIT(gpuperf_state_of(stream)) & (STATE(QUEUED) | STATE(SAMPLING) | STATE(FAULTED));
}

bool gpuperf_state_is_drained(const struct gpuperf_stream *stream)
{
	return BIT(gpuperf_state_of(stream)) & (STATE(QUEUED) | STATE(SAMPLING));
}

bool gpuperf_state_is_final(const struct gpuperf_stream *stream)
{
	return BIT(gpuperf_state_of(stream)) & FINAL;
}

bool gpuperf_state_has_submitter(const struct gpuperf_stream *stream)
{
	const struct gpuperf_reader *reader;

	list_for_each_entry(reader, &stream->readers, node)
		if (reader->submits)
			return true;
	return false;
}

/* Whether @reader may claim a job. Without the unit's lock, that may change at once. */
bool gpuperf_state_offers_job(const struct gpuperf_reader *reader)
{
	const struct gpuperf_stream *stream = reader->stream;

	return READ_ONCE(reader->submits) &&
	       gpuperf_state_of(stream) == GPUPERF_STREAM_UNSUBMITTED &&
	       !READ_ONCE(stream->submission.claimer) && !READ_ONCE(stream->submission.deferred);
}

/* Wake the holders that may now claim a job. */
void gpuperf_state_offer_job(struct gpuperf_stream *stream)
{
	struct gpuperf_reader *reader;

	lockdep_assert_held(&stream->unit->drain_lock);

	list_for_each_entry(reader, &stream->readers, node)
		if (gpuperf_state_offers_job(reader))
			wake_up_interruptible(&reader->wait);
}

/* Bring what readers see up to date with the state and with the holders' wishes. */
static void publish_state(struct gpuperf_stream *stream)
{
	const struct gpuperf_state_rule *rule = &state_rules[stream->state];
	struct gpuperf_host *host = stream->unit->gdev->host;
	enum gpuperf_state shown = rule->shown;
	struct gpuperf_reader *reader;

	if (stream->nr_starters && stream->drain.starts)
		stream->line.gap |= rule->gap;
	else if (stream->nr_starters)
		stream->leading_gap |= rule->gap;
	else if (shown == GPUPERF_STATE_RUNNING)
		shown = GPUPERF_STATE_STOPPED;

	if (shown == stream->ring.control->state && stream->state_ns)
		return;
	stream->state_ns = host->ops->now(host, gpuperf_stream_config(stream)->cpu_clock);
	gpuperf_ring_set_state(&stream->ring, shown);

	/* No other state ends a read() or a poll(). */
	if (gpuperf_state_is_final(stream))
		list_for_each_entry(reader, &stream->readers, node)
			wake_up_interruptible(&reader->wait);
}

void gpuperf_state_set_locked(struct gpuperf_stream *stream, enum gpuperf_stream_state state)
{
	lockdep_assert_held(&stream->unit->drain_lock);

	WARN_ON_ONCE(!(state_rules[stream->state].next & BIT(state)));
	WRITE_ONCE(stream->state, state);
	WRITE_ONCE(stream->submission.deferred, false);
	publish_state(stream);
	gpuperf_state_offer_job(stream);
}

void gpuperf_state_set(struct gpuperf_stream *stream, enum gpuperf_stream_state state)
{
	lockdep_assert_held(&stream->unit->lock);

	guard(spinlock_bh)(&stream->unit->drain_lock);
	gpuperf_state_set_locked(stream, state);
}

/* A holder has started the stream, or has taken that back. */
void gpuperf_state_count_starter(struct gpuperf_reader *holder, bool started)
{
	struct gpuperf_stream *stream = holder->stream;

	lockdep_assert_held(&stream->unit->lock);

	guard(spinlock_bh)(&stream->unit->drain_lock);
	if (started && !stream->nr_starters && stream->drain.starts)
		stream->line.gap |= GPUPERF_GAP_STOP;
	stream->nr_starters += started - holder->started;
	holder->started = started;
	publish_state(stream);
}

void gpuperf_state_set_failure(struct gpuperf_stream *stream, const struct gpuperf_refusal *why)
{
	lockdep_assert_held(&stream->unit->lock);

	guard(spinlock_bh)(&stream->unit->drain_lock);
	stream->failure = *why;
}
