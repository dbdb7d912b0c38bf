// SPDX-License-Identifier: MIT
/* gpuperf record: sample GPUs into a file. */

#include <unistd.h>

#include "cli.h"

static int run_record(struct options *options)
{
	struct gpuperf_recorder_options how = {
		.size = sizeof(how),
		.flags = options->given & OPT(COMPRESS) ? GPUPERF_RECORDER_COMPRESS : 0,
		.path = options->output.path,
		.last = options->last,
	};
	struct gpuperf_sink *recorder;
	int status;

	options->request.flags |= GPUPERF_REQUEST_PROCESSES | GPUPERF_REQUEST_NAME_CONTEXTS;
	if (gpuperf_recorder_open(&how, &recorder))
		return fail_library();

	if (gpuperf_sink_writes_to(recorder, STDERR_FILENO))
		status = fail("standard error goes into the recording; send it elsewhere");
	else
		status = run_live(options, recorder);
	if (*gpuperf_recorder_summary(recorder))
		say("%s", gpuperf_recorder_summary(recorder));
	gpuperf_sink_close(recorder);
	return status;
}

const struct verb record_verb = {
	.name = "record",
	.summary = "Record reports to a file",
	.examples = "  gpuperf record -o game.gpr -- ./game\n"
		    "  gpuperf record -D all -p 100us -d 10s -z -o all.gpr\n"
		    "  gpuperf record --last 64M -o flight.gpr\n"
		    "  gpuperf record -d 1s -o - | gpuperf report -\n",
	.options = OPTS_LIVE | OPT(REPEAT) | OPT(REGIONS) | OPT(OUTPUT) | OPT(LAST) |
		   OPT(COMPRESS),
	.required = OPT(OUTPUT),
	.takes_command = true,
	.run = run_record,
};
