// SPDX-License-Identifier: GPL-2.0-only
/*
 * synth_record PCIID XML SET FILE STEP...: record a synthetic GPU, with no driver.
 *
 * A step is busy=N or idle=N (so many reports); lost=N, reset=N, yield=N or suspend=N
 * (so many are missing); mark=NAME or note=TEXT; span=begin, at the time of the next
 * report, or span=end, at that of the last, be it missing or not. Counter 0 counts
 * half of the clocks while busy. context=ID gives the next reports that id, and
 * switch=SET rotates to that set, of at most two, in the time of one report.
 */

#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "unit/support/synth.h"

static uint64_t step_start, work_before;
static bool idle;

/* A report tells of the period that it ends. */
static double work(uint64_t report)
{
	return (double)(work_before + (idle ? 0 : report + 1 - step_start));
}

/* Each set keeps its sampling. */
static struct synth *switch_set(struct synth *gpu, struct synth *other, char **argv,
				const char *set, struct gpuperf_recorder *recorder)
{
	if (!other->set) {
		synth_init(other, gpu->info.device_id, argv[2], set);
		other->work = work;
		other->sampling.id = 1;
		other->sampling.gpu = &gpu->gpu;
		other->sampling.unit = &gpu->unit;
		synth_announce(other, recorder);
	}
	return strcmp(set, argv[3]) ? other : gpu;
}

int main(int argc, char **argv)
{
	struct gpuperf_recorder *recorder;
	struct gpuperf_event before = {};
	struct synth first, second = {}, *gpu = &first;

	if (argc < 5)
		errx(2, "usage: synth_record PCIID XML SET FILE STEP...");

	synth_init(gpu, strtoul(argv[1], NULL, 16), argv[2], argv[3]);
	gpu->work = work;
	recorder = synth_recorder(argv[4], 0, 0);
	synth_announce(gpu, recorder);

	for (int i = 5; i < argc; i++) {
		char *value = argv[i], *step = strsep(&value, "=");
		bool text = !strcmp(step, "mark") || !strcmp(step, "note") || !strcmp(step, "span");
		uint64_t count = text ? 0 : strtoull(value, NULL, 10);

		idle = !strcmp(step, "idle");
		if (!strcmp(step, "mark")) {
			synth_marker(gpu, recorder, step_start, value);
		} else if (!strcmp(step, "note")) {
			if (gpuperf_recorder_note(recorder, value))
				errx(1, "%s", gpuperf_error());
		} else if (!strcmp(step, "span") && !strcmp(value, "begin")) {
			synth_span(gpu, recorder, step_start, GPUPERF_EVENT_BEGIN, 0);
		} else if (!strcmp(step, "span")) {
			synth_span(gpu, recorder, step_start - 1, GPUPERF_EVENT_END, before.gap);
		} else if (!strcmp(step, "context")) {
			gpu->context = count;
			count = 0;
		} else if (!strcmp(step, "switch")) {
			gpu = switch_set(&first, &second, argv, value, recorder);
			before.gap = GPUPERF_GAP_SWITCH;
			count = 1;
		} else if (!strcmp(step, "yield")) {
			before.gap = GPUPERF_GAP_YIELD;
			synth_span(gpu, recorder, step_start + count - 1, GPUPERF_EVENT_PROGRESS,
				   before.gap);
		} else if (!strcmp(step, "suspend")) {
			before.gap = GPUPERF_GAP_SUSPEND;
			gpu->restarted_ticks = synth_ticks(gpu, step_start + count - 1);
		} else if (!strcmp(step, "lost")) {
			before.lost = count;
		} else if (!strcmp(step, "reset")) {
			before.gap = GPUPERF_GAP_RESET;
			before.missed = count;
		} else {
			synth_reports(gpu, recorder, step_start, count, before);
			before = (struct gpuperf_event){};
		}
		step_start += count;
		work_before += idle ? 0 : count;
	}
	synth_finish(recorder);
	synth_free(&first);
	synth_free(&second);
	return 0;
}
