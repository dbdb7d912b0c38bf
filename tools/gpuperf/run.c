// SPDX-License-Identifier: MIT
/* The loops that carry a source's events to a sink. */

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

#define IDLE_NS (200 * NS_PER_MS)

struct run {
	struct gpuperf_source *source;
	struct gpuperf_sink *sink;
	size_t notices;
	size_t sink_notices;
	uint64_t reports;
	uint64_t lost;
	bool dry;		/* the last step found no event */
};

/* A recording or a page keeps it too, as the user saw it. */
static int tell(struct gpuperf_sink *sink, const char *text)
{
	char named[2048];

	snprintf(named, sizeof(named), "%s", text);
	say("%s", name_options(named));
	return gpuperf_sink_note(sink, named);
}

static int say_sink_notices(struct run *run, int ret)
{
	while (gpuperf_sink_notice(run->sink, run->sink_notices))
		say("%s", gpuperf_sink_notice(run->sink, run->sink_notices++));
	return ret;
}

static int tell_notices(struct run *run)
{
	int ret = 0;

	while (!ret && gpuperf_source_notice(run->source, run->notices))
		ret = tell(run->sink, gpuperf_source_notice(run->source, run->notices++));
	return ret;
}

/* Returns 1 while there is more, 0 at the end, or a negative errno that was reported. */
static int step_within(struct run *run, int64_t timeout_ns)
{
	struct gpuperf_sink *sink = run->sink;
	const struct gpuperf_event *event;
	int got = gpuperf_source_next(run->source, timeout_ns, &event);
	int ret = tell_notices(run);

	run->dry = got == -EAGAIN;
	if (!ret && got < 0 && got != -EAGAIN && got != -EINTR) {
		tell(sink, gpuperf_error());
		return got;
	}
	if (got > 0 && event->type == GPUPERF_EVENT_REPORTS) {
		run->reports += event->count;
		run->lost += event->lost + event->missed;
	}
	if (!ret && got > 0)
		ret = say_sink_notices(run, gpuperf_sink_add(sink, event));
	else if (!ret && got)
		ret = gpuperf_sink_flush(sink);
	return ret ? -fail_library() : !!got;
}

static int step(struct run *run)
{
	return step_within(run, IDLE_NS);
}

/* The newest reports are those that the user wants, so first take all that wait. */
static int dump_flight(struct run *run)
{
	uint64_t goal = run->reports + gpuperf_live_flush(run->source);
	const char *path;
	int ret;

	do {
		ret = step_within(run, 0);
	} while (ret > 0 && !run->dry && run->reports < goal);

	/* A snapshot that fails is no reason to stop recording. */
	if (gpuperf_recorder_snapshot(run->sink, &path))
		say("no snapshot: %s", gpuperf_error());
	else
		say("wrote a snapshot to %s", path);
	return ret;
}

/* What came before a failure is still written. */
static int finish(struct run *run, int ret)
{
	char reported[1024];

	snprintf(reported, sizeof(reported), "%s", ret < 0 ? gpuperf_error() : "");
	progress_clear();
	if (!say_sink_notices(run, gpuperf_sink_finish(run->sink)))
		return ret < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
	return strcmp(reported, gpuperf_error()) ? fail_library() : EXIT_FAILURE;
}

int run_file(struct gpuperf_source *source, struct gpuperf_sink *sink)
{
	struct run run = { .source = source, .sink = sink };
	int ret;

	while ((ret = step(&run)) > 0)
		progress("%" PRIu64 " reports read", run.reports);
	return finish(&run, ret);
}

#define COUNTS "%llu published, %llu lost, %llu gaps, %llu interrupts"

static void say_stats(struct gpuperf_source *source)
{
	const struct gpuperf_sampling *sampling;
	struct gpuperf_stats s;

	for (unsigned int i = 0; gpuperf_live_stats(source, i, &sampling, &s) > 0; i++)
		say("gpuperf%u %s: " COUNTS ", %llu polls, %llu wake-ups, %llu timestamp wraps",
		    sampling->gpu->index, sampling->unit->name, s.published, s.lost, s.gaps,
		    s.interrupts, s.polls, s.wakeups, s.wraps);
}

static int sample(struct run *run, const char *region)
{
	bool stopped = false;
	int ret = 0;

	do {
		struct signals signals = signals_take();

		if (!stopped && (signals.stop || signals.command_ended)) {
			stopped = true;
			if (region && gpuperf_live_end(run->source, region))
				return -fail_library();
			gpuperf_live_stop(run->source);
		}
		progress("%" PRIu64 " reports, %" PRIu64 " lost; Ctrl-C stops", run->reports,
			 run->lost);
		ret = signals.snapshot ? dump_flight(run) : step(run);
	} while (ret > 0);
	return ret;
}

/* How long -n intervals of -I last, or 0 if they have no end. */
uint64_t intervals_span(const struct options *options)
{
	uint64_t interval = options->output.interval_ns, span;

	return __builtin_mul_overflow(interval, options->count, &span) ? 0 : span;
}

int open_live(const struct options *options, struct gpuperf_source **source)
{
	uint64_t interval = options->output.interval_ns, duration = options->duration_ns;
	struct gpuperf_request request = options->request;
	uint64_t span = intervals_span(options);
	int ret;

	if (span && (!duration || span < duration))
		duration = span;
	request.resolution_ns = duration;
	if (interval && (!duration || interval < duration))
		request.resolution_ns = interval;

	ret = gpuperf_live_open(&request, source);
	if (!ret)
		gpuperf_live_limit(*source, duration, interval ? 0 : options->count);
	return ret;
}

static int begin_command(const struct options *options, struct run *run)
{
	const char *path = options->output.path;

	/* The command has the terminal now. */
	progress_disable();
	if (tell_notices(run) || gpuperf_live_begin(run->source, options->command[0]))
		return fail_library();
	return command_start(options->command, path && (!strcmp(path, "-") ||
						gpuperf_sink_writes_to(run->sink, STDOUT_FILENO)));
}

int run_live(const struct options *options, struct gpuperf_sink *sink)
{
	struct run run = { .sink = sink };
	int status = 0;

	if (open_live(options, &run.source))
		return fail_library();

	signals_catch(run.source);
	if (options->command)
		status = begin_command(options, &run);
	if (!status)
		status = finish(&run, sample(&run, options->command ? options->command[0] : NULL));
	if (options->given & OPT(STATS))
		say_stats(run.source);
	signals_catch(NULL);
	gpuperf_source_close(run.source);

	return command_wait() ?: status;
}
