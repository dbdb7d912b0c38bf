// SPDX-License-Identifier: MIT
/* gpuperf record: sample GPUs into a file. */

#include "cli.h"

static int add(void *recorder, const struct gpuperf_event *event)
{
	return gpuperf_recorder_add(recorder, event);
}

static int note(void *recorder, const char *text)
{
	return gpuperf_recorder_note(recorder, text);
}

static int flush(void *recorder)
{
	return gpuperf_recorder_flush(recorder);
}

/* A snapshot that fails is no reason to stop recording. */
static int dump(void *recorder)
{
	const char *path;

	if (gpuperf_recorder_snapshot(recorder, &path))
		say("no snapshot: %s", gpuperf_error());
	else
		say("wrote a snapshot to %s", path);
	return 0;
}

static int finish(void *recorder)
{
	int ret = gpuperf_recorder_finish(recorder);

	if (!ret)
		say("%s", gpuperf_recorder_summary(recorder));
	return ret;
}

static int run(struct options *options)
{
	struct gpuperf_recorder_options how = {
		.size = sizeof(how),
		.flags = options->given & OPT(COMPRESS) ? GPUPERF_RECORDER_COMPRESS : 0,
		.path = options->output.path,
		.last = options->last,
	};
	struct sink sink = {
		.event = add, .notice = note, .idle = flush, .snapshot = dump, .finish = finish,
	};
	struct gpuperf_recorder *recorder;
	int status;

	if (gpuperf_recorder_open(&how, &recorder))
		return fail_library();

	sink.data = recorder;
	status = run_live(options, &sink);
	gpuperf_recorder_close(recorder);
	return status;
}

const struct verb record_verb = {
	.name = "record",
	.summary = "Record every report to a file",
	.examples = "  gpuperf record -o game.gpr -- ./game\n"
		    "  gpuperf record -D all -p 100us -d 10s -z -o all.gpr\n"
		    "  gpuperf record --last 64M -o flight.gpr\n"
		    "  gpuperf record -d 1s -o - | gpuperf report -\n",
	.options = OPTS_LIVE | OPT(OUTPUT) | OPT(LAST) | OPT(COMPRESS),
	.required = OPT(OUTPUT),
	.takes_command = true,
	.run = run,
};
