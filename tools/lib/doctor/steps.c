// SPDX-License-Identifier: MIT
/* The steps from an open node to right counts, in the order in which they can fail. */

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include <gpuperf/text.h>

#include "capture/backends/gpuperf/device.h"
#include "base/error.h"
#include "exam.h"

#define PASS GPUPERF_VERDICT_PASS
#define FAIL GPUPERF_VERDICT_FAIL
#define SKIP GPUPERF_VERDICT_SKIP

#define REPORT_IT "report it, with the block below"

/* Crystals are good to 0.01%, and the rates that can be mistaken differ by 4% or more. */
#define RATE_TOLERANCE 0.01
#define RATE_WAIT_US 50000
#define RATE_ATTEMPTS 20
#define PERIOD_TOLERANCE 0.02
#define RATIO_TOLERANCE 0.01
/* SPM's period is stated at the highest shader clock, and an idle GPU runs far slower. */
#define SPM_SLOWEST 100

__attribute__((format(__printf__, 3, 4)))
static enum gpuperf_verdict tell(struct gp_exam *exam, enum gpuperf_verdict verdict,
				 const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(exam->detail, sizeof(exam->detail), format, args);
	va_end(args);
	return verdict;
}

static int keep(struct gp_exam *exam, int error, uint32_t reason)
{
	exam->error = error;
	exam->reason = error ? reason : GPUPERF_REASON_NONE;
	snprintf(exam->message, sizeof(exam->message), "%s", error ? gpuperf_error() : "");
	return error;
}

/* A refusal ends with its own remedy, which may be to come here. */
static enum gpuperf_verdict blame(struct gp_exam *exam)
{
	char *remedy = strstr(exam->message, "; ");

	if (remedy) {
		*remedy = '\0';
		exam->remedy = strstr(remedy + 2, "doctor") ? NULL : remedy + 2;
	}
	return tell(exam, FAIL, "%s", exam->message);
}

static bool is_spm(const struct gp_exam *exam)
{
	return GPUPERF_UNIT_TYPE(exam->unit->id) == GPUPERF_UNIT_SPM;
}

/* With no @name, run the unit's default set. */
static int run(struct gp_exam *exam, const char *name, struct gp_trial *trial)
{
	struct gpuperf_set *set;
	int ret = name ? gpuperf_catalog_load(exam->catalog, name, &set) :
			 gpuperf_catalog_default(exam->catalog, exam->unit->id, &set);

	ret = ret ?: gp_trial_run(trial, exam->device, exam->unit, set);
	return keep(exam, ret, trial->reason);
}

static enum gpuperf_verdict permissions(struct gp_exam *exam)
{
	struct gpuperf_set *set = NULL;
	int ret;

	if (!exam->device)
		return blame(exam);
	ret = gpuperf_catalog_default(exam->catalog, exam->unit->id, &set);
	keep(exam, ret ?: gp_trial_validate(exam->device, exam->unit, set), 0);
	gpuperf_set_free(set);
	if (exam->error == -EACCES)
		return blame(exam);
	return tell(exam, PASS, "the node opens, and CAP_PERFMON is held");
}

static int read_clock(struct gp_exam *exam, struct gpuperf_clock_pair *pair)
{
	int ret = gpuperf_device_clock(exam->device, exam->unit, GPUPERF_CLOCK_MONOTONIC_RAW, pair);

	return keep(exam, ret, gp_last_reason());
}

static enum gpuperf_verdict registers(struct gp_exam *exam)
{
	struct gpuperf_clock_pair pair;

	if (read_clock(exam, &pair) && exam->reason != GPUPERF_REASON_POWER)
		return blame(exam);
	return tell(exam, PASS, "the GPU answers");
}

static enum gpuperf_verdict forcewake(struct gp_exam *exam)
{
	if (exam->error)
		return blame(exam);
	return is_spm(exam) ? tell(exam, SKIP, "AMD GPUs have none") :
			      tell(exam, PASS, "the GPU wakes");
}

static enum gpuperf_verdict timestamp_rate(struct gp_exam *exam)
{
	double nominal = (double)exam->unit->tick_hz, elapsed = 0, doubt = 0, hz;
	struct gpuperf_clock_pair first, last = { 0 };

	if (read_clock(exam, &first))
		return blame(exam);
	/* A reading that was interrupted is vague, so wait until that no longer matters. */
	for (int i = 0; i < RATE_ATTEMPTS && doubt >= elapsed * RATE_TOLERANCE / 4; i++) {
		usleep(RATE_WAIT_US);
		if (read_clock(exam, &last))
			return blame(exam);
		elapsed = (double)(last.time_ns - first.time_ns);
		doubt = (double)(first.error_ns + last.error_ns);
	}
	if (elapsed < RATE_WAIT_US * 1000.0 / 2) {
		exam->remedy = "add the simulated GPU without clock=stepped";
		return tell(exam, FAIL, "time stands still");
	}

	hz = (double)(last.gpu_ticks - first.gpu_ticks) * 1e9 / elapsed;
	return tell(exam, fabs(hz / nominal - 1) <= RATE_TOLERANCE + doubt / elapsed ? PASS : FAIL,
		    "%.3f MHz measured, %.3f MHz expected", hz / 1e6, nominal / 1e6);
}

static enum gpuperf_verdict start(struct gp_exam *exam)
{
	exam->trial = (struct gp_trial){ .period_ns = 1000000, .count = 64 };
	if (run(exam, NULL, &exam->trial) && !exam->trial.total.reports &&
	    exam->reason != GPUPERF_REASON_MAPPING && exam->reason != GPUPERF_REASON_SILENT)
		return blame(exam);
	return tell(exam, PASS, "%s is free, and takes the default set", exam->unit->name);
}

static enum gpuperf_verdict buffer_mapping(struct gp_exam *exam)
{
	if (exam->reason == GPUPERF_REASON_MAPPING)
		return blame(exam);
	return tell(exam, PASS, "the ring is mapped for the GPU");
}

static enum gpuperf_verdict first_report(struct gp_exam *exam)
{
	if (exam->trial.total.reports < 2)
		return exam->error ? blame(exam) : tell(exam, FAIL, "no reports came in a second");
	return tell(exam, PASS, "%" PRIu64 " reports came", exam->trial.total.reports);
}

static enum gpuperf_verdict period(struct gp_exam *exam)
{
	const struct gp_trial *trial = &exam->trial;
	double seen, ratio, most = is_spm(exam) ? SPM_SLOWEST : 1 + PERIOD_TOLERANCE;

	if (!trial->timer_periods)
		return tell(exam, FAIL, "no two timer reports came in a row");
	seen = (double)trial->timer_ticks * 1e9 / (double)exam->unit->tick_hz /
	       (double)trial->timer_periods;
	ratio = seen / (double)trial->period_ns;
	return tell(exam, ratio >= 1 - PERIOD_TOLERANCE && ratio <= most ? PASS : FAIL,
		    "%s measured, %s expected", gpuperf_duration_text(llround(seen)).text,
		    gpuperf_duration_text(trial->period_ns).text);
}

static enum gpuperf_verdict counting(struct gp_exam *exam)
{
	if (!exam->trial.advice[0])
		return tell(exam, PASS, "the counters' clock runs");
	exam->remedy = exam->trial.advice;
	return tell(exam, FAIL, "reports come, but the counters stand still");
}

static enum gpuperf_verdict stopping(struct gp_exam *exam)
{
	if (exam->error)
		return blame(exam);
	if (exam->trial.stuck || exam->trial.stats.state == GPUPERF_STATE_FAILED)
		return tell(exam, FAIL, "a wait timed out while the unit was being stopped");
	return tell(exam, PASS, "the unit stops when told to");
}

static enum gpuperf_verdict interrupt(struct gp_exam *exam)
{
	/* Fill the smallest ring with the smallest default reports, and again. */
	struct gp_trial trial = {
		.period_ns = 200000,
		.ring_size = exam->unit->min_ring_size,
		.count = exam->unit->min_ring_size / 128,
	};

	if (!(exam->unit->flags & GPUPERF_UNIT_INTERRUPT))
		return tell(exam, SKIP, "this unit is polled");
	if (run(exam, NULL, &trial))
		return blame(exam);
	return tell(exam, trial.stats.interrupts ? PASS : FAIL,
		    "%llu interrupts and %llu polls for %llu reports", trial.stats.interrupts,
		    trial.stats.polls, trial.stats.published);
}

static enum gpuperf_verdict test_counters(struct gp_exam *exam)
{
	static const double sixths[GP_TEST_COUNTERS] = { 0, 6, 6, 3, 2, 2, 1, 4 };
	struct gp_trial trial = { .period_ns = 1000000, .count = 16 };
	unsigned int compared = 0;

	if (GPUPERF_UNIT_TYPE(exam->unit->id) != GPUPERF_UNIT_OAG)
		return tell(exam, SKIP, "only Intel's OAG unit has them");
	if (run(exam, "TestOa", &trial) == -ENOENT)
		return tell(exam, SKIP, "%s",
			    gpuperf_missing_metrics(&exam->device->gpu, exam->catalog) ?:
			    "the metric file has no TestOa set");
	if (exam->error)
		return blame(exam);

	for (unsigned int i = 0; trial.clocks > 0 && i < GP_TEST_COUNTERS; i++) {
		double ratio = trial.counters[i] / trial.clocks;

		if (ratio >= 0 && fabs(ratio - sixths[i] / 6) > RATIO_TOLERANCE)
			return tell(exam, FAIL, "Counter%u counts %.3f for each clock, not %.3f", i,
				    ratio, sixths[i] / 6);
		compared += ratio >= 0;
	}
	if (!compared)
		return tell(exam, SKIP, "this GPU's TestOa set has no counters with known ratios");
	return tell(exam, PASS, "%u counters keep their ratios to the clock", compared);
}

const struct gp_step gp_steps[] = {
	{ "permissions", permissions, "run as root", true },
	{ "registers", registers, "check that the GPU is powered and still on the bus", true },
	{ "forcewake", forcewake,
	  "load i915 or xe first, so that the GPU is set up; else " REPORT_IT,
	  true },
	{ "timestamp rate", timestamp_rate, "every time would be wrong: " REPORT_IT, true },
	{ "start", start, "close other profilers; else " REPORT_IT, true },
	{ "buffer mapping", buffer_mapping,
	  "look for IOMMU faults in the kernel log, then detach and attach the GPU", true },
	{ "first report", first_report,
	  "look for IOMMU faults in the kernel log, and try again while the GPU is busy", true },
	{ "period", period, REPORT_IT, false },
	{ "counting", counting, REPORT_IT, true },
	{ "stop", stopping, "reset the GPU or reboot, and " REPORT_IT, true },
	{ "interrupt", interrupt,
	  "sampling still works by timer; see /proc/interrupts, and boot without pci=nomsi",
	  false },
	{ "TestOa ratios", test_counters,
	  "check that the metric file is for this GPU; else " REPORT_IT, false },
	{ NULL },
};
