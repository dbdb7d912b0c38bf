// SPDX-License-Identifier: MIT
/* The steps from an open node to right counts, in the order in which they can fail. */

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "doctor.h"

#define REPORT_IT "report it, with the block below"

/* Crystals are good to 0.01%, and the rates that can be mistaken differ by 4% or more. */
#define RATE_TOLERANCE 0.01
#define RATE_WAIT_US 50000
#define RATE_ATTEMPTS 20
#define PERIOD_TOLERANCE 0.02
#define RATIO_TOLERANCE 0.01
/* SPM's period is stated at the highest shader clock, and an idle GPU runs far slower. */
#define SPM_SLOWEST 100

/* The examination of one GPU. */
struct exam {
	struct patient patient;

	/* The latest attempt. Several steps judge it, and each fails only for its own reasons. */
	int error;
	uint32_t reason;
	char message[1024];
	struct trial trial;

	char detail[1024];
	const char *remedy;		/* in place of the step's own */
};

__attribute__((format(__printf__, 3, 4)))
static enum verdict judge_as(struct exam *exam, enum verdict verdict, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(exam->detail, sizeof(exam->detail), format, args);
	va_end(args);
	return verdict;
}

static int keep_outcome(struct exam *exam, int error)
{
	exam->error = error;
	exam->reason = error ? gpuperf_error_reason() : GPUPERF_REASON_NONE;
	snprintf(exam->message, sizeof(exam->message), "%s", error ? gpuperf_error() : "");
	return error;
}

/* A refusal ends with its own remedy. Use that, unless it says to run 'gpuperf doctor'. */
static enum verdict fail_with_refusal(struct exam *exam)
{
	char *remedy = strstr(exam->message, "; ");

	if (remedy) {
		*remedy = '\0';
		exam->remedy = strstr(remedy + 2, "doctor") ? NULL : remedy + 2;
	}
	return judge_as(exam, FAIL, "%s", exam->message);
}

static bool is_spm(const struct exam *exam)
{
	return GPUPERF_UNIT_TYPE(exam->patient.unit->id) == GPUPERF_UNIT_SPM;
}

/* With no @name, take the unit's default set. With no @trial, only validate it. */
static int run_set(struct exam *exam, const char *name, struct trial *trial)
{
	const struct patient *patient = &exam->patient;
	struct gpuperf_set *set = NULL;
	int ret = name ? gpuperf_catalog_load(patient->catalog, name, &set) :
			 gpuperf_catalog_default(patient->catalog, patient->unit->id, &set);

	keep_outcome(exam, ret ?: trial ? trial_run(trial, patient, set) :
					  trial_validate(patient, set));
	gpuperf_set_free(set);
	return exam->error;
}

static enum verdict check_permissions(struct exam *exam)
{
	if (!exam->patient.device || run_set(exam, NULL, NULL) == -EACCES)
		return fail_with_refusal(exam);
	return judge_as(exam, PASS, "the node opens, and CAP_PERFMON is held");
}

static int read_clock(struct exam *exam, struct gpuperf_clock_pair *pair)
{
	return keep_outcome(exam, gpuperf_device_clock(exam->patient.device, exam->patient.unit,
						       GPUPERF_CLOCK_MONOTONIC_RAW, pair));
}

static enum verdict check_registers(struct exam *exam)
{
	struct gpuperf_clock_pair pair;

	if (read_clock(exam, &pair) && exam->reason != GPUPERF_REASON_POWER)
		return fail_with_refusal(exam);
	return judge_as(exam, PASS, "the GPU answers");
}

static enum verdict check_forcewake(struct exam *exam)
{
	if (exam->error)
		return fail_with_refusal(exam);
	return is_spm(exam) ? judge_as(exam, SKIP, "AMD GPUs have none") :
			      judge_as(exam, PASS, "the GPU wakes");
}

static enum verdict check_timestamp_rate(struct exam *exam)
{
	double nominal = (double)exam->patient.unit->tick_hz, elapsed = 0, doubt = 0, hz;
	struct gpuperf_clock_pair first, last = { 0 };

	if (read_clock(exam, &first))
		return fail_with_refusal(exam);
	/* Preemption makes a reading uncertain, so measure until that is negligible. */
	for (int i = 0; i < RATE_ATTEMPTS && doubt >= elapsed * RATE_TOLERANCE / 4; i++) {
		usleep(RATE_WAIT_US);
		if (read_clock(exam, &last))
			return fail_with_refusal(exam);
		elapsed = (double)(last.time_ns - first.time_ns);
		doubt = (double)(first.error_ns + last.error_ns);
	}
	if (elapsed < RATE_WAIT_US * 1000.0 / 2) {
		exam->remedy = "add the simulated GPU without clock=stepped";
		return judge_as(exam, FAIL, "time stands still");
	}

	hz = (double)(last.gpu_ticks - first.gpu_ticks) * 1e9 / elapsed;
	return judge_as(exam,
			fabs(hz / nominal - 1) <= RATE_TOLERANCE + doubt / elapsed ? PASS : FAIL,
			"%.3f MHz measured, %.3f MHz expected", hz / 1e6, nominal / 1e6);
}

static enum verdict check_start(struct exam *exam)
{
	exam->trial = (struct trial){ .period_ns = 1000000, .count = 64 };
	if (run_set(exam, NULL, &exam->trial) && !exam->trial.total.reports &&
	    exam->reason != GPUPERF_REASON_MAPPING && exam->reason != GPUPERF_REASON_SILENT)
		return fail_with_refusal(exam);
	return judge_as(exam, PASS, "%s is free, and takes the default set",
			exam->patient.unit->name);
}

static enum verdict check_buffer_mapping(struct exam *exam)
{
	if (exam->reason == GPUPERF_REASON_MAPPING)
		return fail_with_refusal(exam);
	return judge_as(exam, PASS, "the ring is mapped for the GPU");
}

static enum verdict check_first_report(struct exam *exam)
{
	if (exam->trial.total.reports < 2)
		return exam->error ? fail_with_refusal(exam) :
				     judge_as(exam, FAIL, "no reports came in a second");
	return judge_as(exam, PASS, "%" PRIu64 " reports came", exam->trial.total.reports);
}

static enum verdict check_period(struct exam *exam)
{
	const struct trial *trial = &exam->trial;
	double seen, ratio, most = is_spm(exam) ? SPM_SLOWEST : 1 + PERIOD_TOLERANCE;

	if (!trial->timer_periods)
		return judge_as(exam, FAIL, "no two timer reports came in a row");
	seen = (double)trial->timer_ticks * 1e9 / (double)exam->patient.unit->tick_hz /
	       (double)trial->timer_periods;
	ratio = seen / (double)trial->period_ns;
	return judge_as(exam, ratio >= 1 - PERIOD_TOLERANCE && ratio <= most ? PASS : FAIL,
			"%s measured, %s expected", gpuperf_duration_text(llround(seen)).text,
			gpuperf_duration_text(trial->period_ns).text);
}

static enum verdict check_counting(struct exam *exam)
{
	if (!exam->trial.advice[0])
		return judge_as(exam, PASS, "the counters' clock runs");
	exam->remedy = exam->trial.advice;
	return judge_as(exam, FAIL, "reports come, but the counters stand still");
}

static enum verdict check_stopping(struct exam *exam)
{
	if (exam->error)
		return fail_with_refusal(exam);
	if (exam->trial.stats.state == GPUPERF_STATE_FAILED)
		return judge_as(exam, FAIL, "a wait timed out while the unit was being stopped");
	return judge_as(exam, PASS, "the unit stops when told to");
}

static enum verdict check_interrupt(struct exam *exam)
{
	/* Enough reports to fill the smallest ring at least once, whatever their size. */
	struct trial trial = {
		.period_ns = 200000,
		.ring_size = exam->patient.unit->min_ring_size,
		.count = exam->patient.unit->min_ring_size / 128,
	};

	if (!(exam->patient.unit->flags & GPUPERF_UNIT_INTERRUPT))
		return judge_as(exam, SKIP, "this unit is polled");
	if (run_set(exam, NULL, &trial))
		return fail_with_refusal(exam);
	return judge_as(exam, trial.stats.interrupts ? PASS : FAIL,
			"%llu interrupts and %llu polls for %llu reports", trial.stats.interrupts,
			trial.stats.polls, trial.stats.published);
}

static enum verdict check_test_counters(struct exam *exam)
{
	static const double sixths[TEST_COUNTERS] = { 0, 6, 6, 3, 2, 2, 1, 4 };
	struct trial trial = { .period_ns = 1000000, .count = 16 };
	unsigned int compared = 0;

	if (GPUPERF_UNIT_TYPE(exam->patient.unit->id) != GPUPERF_UNIT_OAG)
		return judge_as(exam, SKIP, "only Intel's OAG unit has them");
	if (run_set(exam, "TestOa", &trial) == -ENOENT)
		return judge_as(exam, SKIP, "%s",
				gpuperf_missing_metrics(exam->patient.gpu, exam->patient.catalog) ?:
				"the metric file has no TestOa set");
	if (exam->error)
		return fail_with_refusal(exam);

	for (unsigned int i = 0; trial.clocks > 0 && i < TEST_COUNTERS; i++) {
		double ratio = trial.counters[i] / trial.clocks;

		if (ratio >= 0 && fabs(ratio - sixths[i] / 6) > RATIO_TOLERANCE)
			return judge_as(exam, FAIL,
					"Counter%u counts %.3f for each clock, not %.3f",
					i, ratio, sixths[i] / 6);
		compared += ratio >= 0;
	}
	if (!compared)
		return judge_as(exam, SKIP,
				"this GPU's TestOa set has no counters with known ratios");
	return judge_as(exam, PASS, "%u counters keep their ratios to the clock", compared);
}

static const struct step {
	const char *name;
	enum verdict (*check)(struct exam *exam);
	const char *remedy;
	bool vital;			/* later steps mean nothing if it fails */
} steps[] = {
	{ "permissions", check_permissions, "run as root", true },
	{ "registers", check_registers,
	  "check that the GPU is powered and still on the bus", true },
	{ "forcewake", check_forcewake,
	  "load i915 or xe first, so that the GPU is set up; else " REPORT_IT,
	  true },
	{ "timestamp rate", check_timestamp_rate,
	  "every time would be wrong: " REPORT_IT, true },
	{ "start", check_start, "close other profilers; else " REPORT_IT, true },
	{ "buffer mapping", check_buffer_mapping,
	  "look for IOMMU faults in the kernel log, then detach and attach the GPU", true },
	{ "first report", check_first_report,
	  "look for IOMMU faults in the kernel log, and try again while the GPU is busy", true },
	{ "period", check_period, REPORT_IT, false },
	{ "counting", check_counting, REPORT_IT, true },
	{ "stop", check_stopping, "reset the GPU or reboot, and " REPORT_IT, true },
	{ "interrupt", check_interrupt,
	  "sampling still works by timer; see /proc/interrupts, and boot without pci=nomsi",
	  false },
	{ "TestOa ratios", check_test_counters,
	  "check that the metric file is for this GPU; else " REPORT_IT, false },
};

/* Returns NULL, or why the unit and metric file that the options name cannot be checked. */
static const char *prepare_patient(struct patient *patient, const struct gpuperf_request *request)
{
	patient->unit = gpuperf_device_unit(patient->device, 0);
	if (request->units &&
	    gpuperf_device_find_unit(patient->device, request->units, &patient->unit))
		return gpuperf_error();
	if (GPUPERF_UNIT_TYPE(patient->unit->id) == GPUPERF_UNIT_STALL)
		return "an idle GPU gives no stall samples to check; choose another unit";
	return gpuperf_catalog_open(patient->gpu, GPUPERF_UNIT_TILE(patient->unit->id),
				    request->metrics_file, &patient->catalog) ? gpuperf_error() :
										NULL;
}

static void take_steps(struct exam *exam, const struct gpuperf_request *request,
		       struct tally *tally)
{
	const char *obstacle = exam->error ? NULL : prepare_patient(&exam->patient, request);
	bool blocked = false;

	if (obstacle)
		report_check(tally, "options", FAIL, obstacle, NULL);
	for (size_t i = 0; !obstacle && i < ARRAY_SIZE(steps); i++) {
		enum verdict verdict;

		exam->remedy = NULL;
		verdict = blocked ? judge_as(exam, SKIP, "an earlier step failed") :
				    steps[i].check(exam);
		report_check(tally, steps[i].name, verdict, exam->detail,
			     exam->remedy ?: steps[i].remedy);
		blocked |= verdict == FAIL && steps[i].vital;
	}
}

static void check_back_end(const struct patient *patient, struct tally *tally)
{
	const char *name = gpuperf_device_backend(patient->device);
	char detail[128];

	snprintf(detail, sizeof(detail), "%s: %s", name,
		 !has_counters(patient->gpu) ? "engine time and sensors, but no counters" :
		 strcmp(name, "gpuperf") != 0 ? "the graphics driver's own stream" :
						"gpuperf's driver");
	report_check(tally, "back end", PASS, detail, NULL);
}

static void check_usage(const struct gpuperf_gpu *gpu, struct tally *tally)
{
	struct gpuperf_monitor *monitor;
	char number[16];

	snprintf(number, sizeof(number), "%u", gpu->index);
	if (gpuperf_monitor_open(number, &monitor)) {
		report_check(tally, "processes", FAIL, gpuperf_error(), REPORT_IT);
		return;
	}
	report_check(tally, "processes", PASS,
		     gpuperf_monitor_usage(monitor, 0)->all_seen ? "all can be seen" :
		     "only some can be seen; root sees other users' too", NULL);
	gpuperf_monitor_close(monitor);
}

void check_steps(const struct options *options, unsigned int index, struct tally *tally)
{
	unsigned int failed = tally->failed;
	struct exam exam = { 0 };
	struct patient *patient = &exam.patient;

	/* A node that does not open is the first step's finding. */
	if (keep_outcome(&exam, gpuperf_device_open(index, &patient->device))) {
		printf("gpuperf%u\n", index);
		take_steps(&exam, &options->request, tally);
		return;
	}

	patient->gpu = gpuperf_device_gpu(patient->device);
	puts(gpuperf_gpu_title(patient->gpu).text);
	check_back_end(patient, tally);
	if (has_counters(patient->gpu))
		take_steps(&exam, &options->request, tally);
	else
		check_usage(patient->gpu, tally);
	/* After a failure, its remedy is the next step. */
	if (tally->failed == failed)
		report_next_step(gpuperf_device_next_step(patient->device));
	gpuperf_catalog_close(patient->catalog);
	gpuperf_device_close(patient->device);
}
