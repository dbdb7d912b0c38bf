// SPDX-License-Identifier: MIT
/*
 * Reading a stream of i915 or xe, and noticing what they do not announce: that the unit has
 * been reset, and that the last report before a stop has come.
 */

#include <sys/param.h>

#include <gpuperf/reasons.h>

#include "base/clock.h"
#include "base/error.h"
#include "capture/backends/refusal.h"
#include "stream.h"

/*
 * The newest report is held back, and i915 shows only what its timer last saw. A unit
 * was reset if several reads in a row find nothing, over a longer time than those explain.
 */
#define QUIET_PERIODS		3
#define QUIET_READS		3
#define QUIET_NS		(50 * NS_PER_MS)
#define MAX_FRUITLESS_STARTS	3

/* xe finds stall records in a worker, whose 5 ms are rounded up to the kernel's ticks. */
#define STALL_WORKER_NS		(25 * NS_PER_MS)

/* Even a disabled stream holds the unit and keeps the GPU awake, and i915's unbind waits for it. */
static void fail_stream(struct gp_stock_stream *stream, int error)
{
	gp_stock_close_unit(stream);
	gp_stock_halt(stream, error == -ENODEV ? GPUPERF_STATE_GONE : GPUPERF_STATE_FAILED);
	stream->stats.failure.reason = gpuperf_error_reason();
	stream->stats.failure.index = GPUPERF_NO_INDEX;
}

static int refuse_stream(const struct gp_stock_stream *stream, int error,
			 enum gpuperf_reason reason)
{
	struct gpuperf_refusal why = { reason, GPUPERF_NO_INDEX };

	return gp_refuse(stream->stream.device, stream->config.unit, error, &why, NULL);
}

/* Only opening a stream programs the unit's timer and set. */
static int reopen_unit(struct gp_stock_stream *stream)
{
	gp_stock_drop_unit(stream);
	if (*stream->stop_ns) {
		gp_stock_halt(stream, GPUPERF_STATE_STOPPED);
		return 0;
	}
	if (++stream->fruitless_starts > MAX_FRUITLESS_STARTS)
		return refuse_stream(stream, EIO, GPUPERF_REASON_SILENT);
	return gp_stock_resume(stream);
}

static bool has_fallen_silent(struct gp_stock_stream *stream, uint64_t now_ns)
{
	if (!stream->quiet_reads++)
		stream->quiet_since_ns = now_ns;
	return stream->quiet_reads >= QUIET_READS &&
	       now_ns - stream->quiet_since_ns > QUIET_PERIODS * stream->line.period_ns + QUIET_NS;
}

static bool has_reached_stop(const struct gp_stock_stream *stream, uint64_t read_ns, bool full)
{
	uint64_t stop_ns = *stream->stop_ns;

	if (stop_ns && gp_stock_is_stall(stream->unit))
		return !full && read_ns >= stop_ns + STALL_WORKER_NS;
	return stop_ns && stream->line.clock.last.ns >= stop_ns;
}

static void schedule_read(const struct gp_stock_stream *stream)
{
	uint64_t wait = stream->interval_ns, period = stream->line.period_ns;

	if (*stream->stop_ns)
		wait = MIN(wait, MAX(period / 2, GP_STOCK_POLL_NS));
	else if (stream->quiet_reads)
		wait = MIN(wait, MAX(period, QUIET_NS / 2));
	gp_stock_wake_in(stream, wait);
}

/*
 * The reports are read into the end of the caller's buffer, and each is moved down to follow
 * its record's header. Sets @made even on failure.
 */
static int read_running(struct gp_stock_stream *stream, uint8_t *records, size_t size, size_t *made)
{
	struct gp_timeline *line = &stream->line;
	size_t header = stream->driver->header_size, stride = header + line->report_size;
	size_t room = size / stream->config.record_size, count;
	uint64_t read_ns = gp_stock_now_ns(stream);
	struct gp_stock_data data = { 0 };
	struct gpuperf_clock_pair now;
	bool steady, sound = true;
	int ret;

	ret = stream->driver->read(stream->fd, stream->unit,
				   records + room * (stream->config.record_size - stride),
				   room * stride, &data);
	if (ret)
		return refuse_stream(stream, -ret, GPUPERF_REASON_NONE);
	ret = gp_stock_read_clock(stream, &now);
	if (ret)
		return ret;
	steady = gp_timeline_correlate(line, &now);
	gp_timeline_lose(line, data.gap, read_ns);
	stream->stats.polls++;

	count = data.size / stride;
	if (gp_stock_is_stall(stream->unit)) {
		gp_timeline_add_stalls(line, data.reports, count, records,
				       *stream->stop_ns ?: now.time_ns);
		*made = count;
	} else if (count || data.gap) {
		*made = gp_timeline_add(line, data.reports + header, stride, count, records,
					&sound);
		stream->quiet_reads = 0;
	} else {
		sound = !has_fallen_silent(stream, read_ns);
	}
	if (*made || gp_stock_is_stall(stream->unit))
		stream->fruitless_starts = 0;

	if (has_reached_stop(stream, read_ns, count == room))
		gp_stock_halt(stream, GPUPERF_STATE_STOPPED);
	else if (!sound || (!steady && count < room))
		return reopen_unit(stream);
	else if (count < room)
		schedule_read(stream);
	stream->stats.wakeups += count < room;
	return 0;
}

ssize_t gp_stock_read(struct gpuperf_stream *base, void *records, size_t size)
{
	struct gp_stock_stream *stream = gp_stock_stream_of(base);
	const struct gpuperf_refusal *failure = &stream->stats.failure;
	size_t made = 0;
	int ret = 0;

	switch (stream->stats.state) {
	case GPUPERF_STATE_RUNNING:
		ret = read_running(stream, records, size, &made);
		break;
	case GPUPERF_STATE_YIELDED:
		if (*stream->stop_ns)
			gp_stock_halt(stream, GPUPERF_STATE_STOPPED);
		else
			ret = gp_stock_resume(stream);
		break;
	case GPUPERF_STATE_STOPPED:
		break;
	default:
		return refuse_stream(stream,
				     failure->reason ? gpuperf_reason_row(failure->reason)->error :
						       EIO, failure->reason);
	}

	if (ret)
		fail_stream(stream, ret);
	/* The records that came before a failure outrank it, and the next read tells of it. */
	if (ret && made)
		gp_stock_wake_in(stream, 1);
	if (made || ret || stream->stats.state == GPUPERF_STATE_STOPPED)
		return made ? (ssize_t)made : ret;
	return gp_fail(*stream->stop_ns ? EINPROGRESS : EAGAIN, "no report has arrived yet");
}
