// SPDX-License-Identifier: MIT
/* gpuperf doctor --all-sets: try every metric set of a GPU. */

#include <errno.h>

#include "doctor.h"

#define PERIOD_NS 500000
#define REPORTS 3
/* A busy machine can lose the few reports, which is no fault of the set. */
#define ATTEMPTS 5

/* Returns 0, or a negative errno and the cause in @why, which may point into @trial. */
static int try_set(struct patient *patient, const struct gpuperf_set *set, bool sample,
		   struct trial *trial, const char **why)
{
	const struct gpuperf_unit_info *unit;
	int ret;

	unit = find_unit_by_id(patient->device, gpuperf_set_describe(set)->unit);
	*why = "the GPU lacks the unit that the set is for";
	if (!unit)
		return -ENOENT;

	patient->unit = unit;
	ret = trial_validate(patient, set);
	for (int attempt = 1; !ret && sample; attempt++) {
		*trial = (struct trial){ .period_ns = PERIOD_NS, .count = REPORTS };
		/* Clearing the default ring would take longer than all the rest. */
		if (GPUPERF_UNIT_TYPE(unit->id) != GPUPERF_UNIT_SPM)
			trial->ring_size = unit->min_ring_size;
		ret = trial_run(trial, patient, set);
		if (ret || (trial->total.measured_ns && !trial->valueless[0]))
			break;

		*why = trial->total.reports < 2 ? "too few reports came" : trial->valueless;
		if (attempt == ATTEMPTS || !(trial->total.lost || trial->total.gap))
			return -ENODATA;
	}
	*why = gpuperf_error();
	return ret;
}

/* Returns 0, or the library's errno for a failure that is the GPU's and not one set's. */
static int try_catalog(const struct options *options, struct patient *patient, struct tally *tally)
{
	unsigned short random[3] = { options->seed >> 32, options->seed, options->seed >> 16 };
	size_t count = 0, wanted = options->given & OPT(SAMPLE) ? options->sample : SIZE_MAX;
	const char *name, *why;
	struct trial trial;
	int ret;

	while ((ret = gpuperf_catalog_name(patient->catalog, count, &name)) > 0)
		count++;

	for (size_t i = 0; ret >= 0 && i < count; i++) {
		/* Selection sampling: exactly the wanted number, each set as likely as any. */
		bool sample = (size_t)nrand48(random) % (count - i) < wanted;
		struct gpuperf_set *set = NULL;

		wanted -= sample;
		gpuperf_catalog_name(patient->catalog, i, &name);
		progress("%u sets tried; %s", tally->checks, name);
		ret = gpuperf_catalog_set(patient->catalog, i, &set);
		why = gpuperf_error();
		if (ret > 0)
			ret = try_set(patient, set, sample, &trial, &why);
		gpuperf_set_free(set);
		if (ret == -EACCES || ret == -ENODEV || ret == -EBUSY)
			return ret;

		if (ret)
			report_check(tally, name, FAIL, why, NULL);
		tally->checks += !ret;
		tally->sampled += !ret && sample;
		ret = 0;
	}
	return ret;
}

void check_sets(const struct options *options, unsigned int index, struct tally *tally)
{
	struct patient patient = { 0 };
	int ret = gpuperf_device_open(index, &patient.device);

	if (!ret) {
		patient.gpu = gpuperf_device_gpu(patient.device);
		progress_clear();
		puts(gpuperf_gpu_title(patient.gpu).text);
	}
	if (!ret && !has_counters(patient.gpu)) {
		report_check(tally, "counters", SKIP, gpuperf_device_next_step(patient.device),
			     NULL);
		gpuperf_device_close(patient.device);
		return;
	}
	ret = ret ?: gpuperf_catalog_open(patient.gpu, 0, options->request.metrics_file,
					  &patient.catalog);
	if (!ret && gpuperf_missing_metrics(patient.gpu, patient.catalog))
		report_check(tally, "metric file", SKIP,
			     gpuperf_missing_metrics(patient.gpu, patient.catalog), NULL);
	if (ret || try_catalog(options, &patient, tally))
		report_check(tally, "the other sets", FAIL, gpuperf_error(), NULL);
	gpuperf_catalog_close(patient.catalog);
	gpuperf_device_close(patient.device);
}
