// SPDX-License-Identifier: MIT
/* The loops that carry a source's events to a sink. */

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "run.h"
#include "share.h"

#define IDLE_NS (200 * NS_PER_MS)

struct run {
	struct gpuperf_source *source;
	struct gpuperf_sink *sink;
	struct share *share;	/* NULL with no command */
	struct repeats repeats;
	bool finished;		/* the sink is */
	size_t notices;
	size_t sink_notices;
	uint64_t reports;
	uint64_t lost;
	uint64_t flush_due_ns;	/* 0 for a file, whose reports never pause */
	bool dry;		/* the last step found no event */
};

/* A recording or a page keeps it too, as the user saw it. */
static int tell_user_and_sink(struct gpuperf_sink *sink, const char *text)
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
	const char *notice;
	int ret = 0;

	for (; !ret && (notice = gpuperf_source_notice(run->source, run->notices)); run->notices++)
		if (!repeats_said(&run->repeats, notice))
			ret = tell_user_and_sink(run->sink, notice);
	return ret;
}

/* A unit's failure is a notice while the others go on, and the source's error at the end. */
static void tell_source_error(struct run *run)
{
	for (size_t i = 0; i < run->notices; i++)
		if (strstr(gpuperf_source_notice(run->source, i), gpuperf_error()))
			return;
	tell_user_and_sink(run->sink, gpuperf_error());
}

/* A sink writes by itself while reports come. When they pause, it has to be told to. */
static int flush_if_due(struct run *run)
{
	uint64_t now = monotonic_ns();

	if (!run->dry && now < run->flush_due_ns)
		return 0;
	run->flush_due_ns = now + IDLE_NS;
	return gpuperf_sink_flush(run->sink);
}

/* Returns 1 while there is more, 0 at the end, or a negative errno that was reported. */
static int carry_event(struct run *run, int64_t timeout_ns)
{
	const struct gpuperf_event *event;
	int got = gpuperf_source_next(run->source, timeout_ns, &event);
	bool reports = got > 0 && event->type == GPUPERF_EVENT_REPORTS;
	bool sampling = got > 0 && event->type == GPUPERF_EVENT_SAMPLING;
	int ret = tell_notices(run), wanted;

	run->dry = got == -EAGAIN;
	if (!ret && got < 0 && got != -EAGAIN && got != -EINTR) {
		tell_source_error(run);
		return got;
	}
	if (got > 0)
		share_feed(run->share, event);
	if (reports) {
		run->reports += event->count;
		run->lost += event->lost + event->missed;
	}
	wanted = !ret && got > 0 ? repeats_translate(&run->repeats, &event) : 0;
	if (wanted < 0)
		return wanted;
	if (wanted)
		ret = say_sink_notices(run, gpuperf_sink_add(run->sink, event));
	/* A flush replaces the old file, so it waits until every sampling has been accepted. */
	if (!ret && got && !reports && !sampling && run->flush_due_ns)
		ret = flush_if_due(run);
	return ret ? -fail_library() : !!got;
}

/* The newest reports are those that the user wants, so first take all that wait. */
static int write_snapshot(struct run *run)
{
	const char *path;
	int ret;

	gpuperf_live_flush(run->source);
	do {
		ret = carry_event(run, 0);
	} while (ret > 0 && !run->dry);

	/* A snapshot that fails is no reason to stop recording. */
	if (gpuperf_recorder_snapshot(run->sink, &path))
		say("no snapshot: %s", gpuperf_error());
	else
		say("wrote a snapshot to %s", path);
	return ret;
}

/* What came before a failure is still written. */
static int finish_sink(struct run *run, int ret)
{
	char reported[1024];

	snprintf(reported, sizeof(reported), "%s", ret < 0 ? gpuperf_error() : "");
	progress_clear();
	run->finished = true;
	if (!say_sink_notices(run, gpuperf_sink_finish(run->sink)))
		return ret < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
	return strcmp(reported, gpuperf_error()) ? fail_library() : EXIT_FAILURE;
}

int run_file(struct gpuperf_source *source, struct gpuperf_sink *sink)
{
	struct run run = { .source = source, .sink = sink };
	int ret;

	while ((ret = carry_event(&run, -1)) > 0)
		progress("%" PRIu64 " reports read", run.reports);
	return finish_sink(&run, ret);
}

#define COUNTS "%llu published, %llu lost, %llu gaps, %llu interrupts"

static void say_stats(struct gpuperf_source *source)
{
	const struct gpuperf_sampling *sampling;
	struct gpuperf_stats s;

	for (unsigned int i = 0; gpuperf_live_stats(source, i, &sampling, &s) > 0 &&
	     !(sampling->unit->flags & GPUPERF_UNIT_BESIDE); i++)
		say("gpuperf%u %s: " COUNTS ", %llu polls, %llu wake-ups, %llu timestamp wraps",
		    sampling->gpu->index, sampling->unit->name, s.published, s.lost, s.gaps,
		    s.interrupts, s.polls, s.wakeups, s.wraps);
}

static int carry_live_events(struct run *run, const struct command *command)
{
	bool stopped = false;
	int ret;

	run->flush_due_ns = monotonic_ns() + IDLE_NS;
	do {
		struct signals signals = signals_take();
		bool ended = signals.child_ended && command_has_ended(command);

		if (!stopped && (signals.stop || ended)) {
			stopped = true;
			if (command->argv)
				command_mark_end(command, run->source);
			else
				gpuperf_live_stop(run->source);
		}
		progress("%" PRIu64 " reports, %" PRIu64 " lost; Ctrl-C stops", run->reports,
			 run->lost);
		ret = signals.snapshot ? write_snapshot(run) : carry_event(run, IDLE_NS);
	} while (ret > 0);
	return ret;
}

int open_live(const struct options *options, struct gpuperf_source **source)
{
	uint64_t interval = options->output.interval_ns, duration = options->duration_ns;
	struct gpuperf_request request = options->request;
	uint64_t span;
	int ret;

	/* With -I, -n counts intervals. */
	if (!__builtin_mul_overflow(interval, options->count, &span) && span &&
	    (!duration || span < duration))
		duration = span;
	request.resolution_ns = duration;
	if (interval && (!duration || interval < duration))
		request.resolution_ns = interval;

	ret = gpuperf_live_open(&request, source);
	if (!ret)
		gpuperf_live_limit(*source, duration, interval ? 0 : options->count);
	return ret;
}

/* The last run's results are written at once, as its command may go on after the sampling. */
static int sample_run(struct run *run, const struct command *command)
{
	int ret = carry_live_events(run, command), status = EXIT_SUCCESS;

	if (ret || run->repeats.done + 1 >= run->repeats.wanted || signals_interrupted())
		status = finish_sink(run, ret);
	if (!status && command->argv)
		share_tell(run->share, command->argv[0]);
	return status;
}

static int run_once(const struct options *options, struct run *run, bool stdout_to_stderr)
{
	struct command command = { .argv = options->command };
	int status = command_prepare(&command, stdout_to_stderr);

	if (!status && open_live(options, &run->source))
		status = fail_library();
	if (status)
		return command_finish(&command) ?: status;

	signals_catch(run->source, command.pid);
	run->notices = 0;
	/* The command has the terminal. */
	if (command.argv) {
		progress_disable();
		run->share = share_new();
	}
	status = tell_notices(run) ? fail_library() : command_start(&command, run->source);
	status = status ?: sample_run(run, &command);
	share_free(run->share);
	if (options->given & OPT(STATS))
		say_stats(run->source);

	command_unwatch(&command);
	signals_catch(NULL, command.pid);
	repeats_end_run(&run->repeats, run->source);
	return command_finish(&command) ?: status;
}

int run_live(const struct options *options, struct gpuperf_sink *sink)
{
	struct run run = { .sink = sink, .repeats.wanted = options->repeat };
	const char *path = options->output.path;
	/* If the results are sent to standard output by name, nothing else may mix with them. */
	bool taken = path && (!strcmp(path, "-") || gpuperf_sink_writes_to(sink, STDOUT_FILENO));
	int status;

	if (options->repeat && !options->command && !options->duration_ns && !options->count)
		return fail_usage("--repeat needs a command, --duration or --count to end a run");

	do {
		status = run_once(options, &run, taken);
	} while (!status && !run.finished && !signals_interrupted());

	if (run.repeats.nr_samplings && run.repeats.done < run.repeats.wanted)
		say("stopped after %u of %u runs", run.repeats.done, run.repeats.wanted);
	if (run.repeats.nr_samplings && !run.finished) {
		int finishing = finish_sink(&run, 0);

		status = status ?: finishing;
	}
	repeats_free(&run.repeats);
	return status;
}
