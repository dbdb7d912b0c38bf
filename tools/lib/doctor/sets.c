// SPDX-License-Identifier: MIT
/* Try every metric set of a GPU. */

#include <stdlib.h>

#include "capture/backends/gpuperf/device.h"
#include "base/error.h"
#include "base/sized.h"
#include "trial.h"

#define PERIOD_NS 500000
#define REPORTS 3
/* A busy machine can lose the few reports, which is no fault of the set. */
#define ATTEMPTS 5

struct survey {
	struct gpuperf_request request;
	size_t sample;
	unsigned short random[3];
	gpuperf_check_fn handler;
	void *data;
	int failed;
};

/* Returns 0, 1 to be tried again, or a negative errno. */
static int try_set(const struct gpuperf_device *device, struct gpuperf_catalog *catalog,
		   const char *name, bool sample)
{
	struct gp_trial trial = { .period_ns = PERIOD_NS, .count = REPORTS };
	const struct gpuperf_unit_info *unit;
	struct gpuperf_set *set;
	int ret = gpuperf_catalog_load(catalog, name, &set);

	if (ret)
		return ret;
	unit = gp_device_unit(device, gpuperf_set_describe(set)->unit);
	ret = unit ? gp_trial_validate(device, unit, set) :
		     gp_fail(ENOENT, "the GPU lacks the unit that the set is for");
	if (ret || !sample) {
		gpuperf_set_free(set);
		return ret;
	}

	/* Clearing the default ring would take longer than all the rest. */
	if (GPUPERF_UNIT_TYPE(unit->id) != GPUPERF_UNIT_SPM)
		trial.ring_size = unit->min_ring_size;
	ret = gp_trial_run(&trial, device, unit, set);
	if (ret || (trial.total.measured_ns && !trial.valueless[0]))
		return ret;
	gp_set_error("%s", trial.total.reports < 2 ? "too few reports came" : trial.valueless);
	return trial.total.lost || trial.total.gap ? 1 : -ENODATA;
}

static int survey_catalog(struct survey *survey, const struct gpuperf_device *device,
			  struct gpuperf_catalog *catalog)
{
	size_t count = 0, wanted = survey->sample;
	const char *name;
	int ret;

	while ((ret = gpuperf_catalog_name(catalog, count, &name)) > 0)
		count++;

	for (size_t i = 0; ret >= 0 && i < count; i++) {
		/* Selection sampling: exactly the wanted number, each set as likely as any. */
		bool sample = (size_t)nrand48(survey->random) % (count - i) < wanted;
		struct gpuperf_check check = { .gpu = &device->gpu, .remedy = "" };

		wanted -= sample;
		gpuperf_catalog_name(catalog, i, &check.name);
		ret = 1;
		for (int attempt = 0; ret > 0 && attempt < ATTEMPTS; attempt++)
			ret = try_set(device, catalog, check.name, sample);
		if (ret == -EACCES || ret == -ENODEV || ret == -EBUSY)
			return ret;

		check.verdict = ret ? GPUPERF_VERDICT_FAIL : GPUPERF_VERDICT_PASS;
		check.detail = ret ? gpuperf_error() : sample ? "sampled" : "validated";
		survey->failed += !!ret;
		survey->handler(&check, survey->data);
		ret = 0;
	}
	return ret;
}

static int survey_device(struct survey *survey, unsigned int index)
{
	struct gpuperf_catalog *catalog = NULL;
	struct gpuperf_device *device = NULL;
	int ret = gpuperf_device_open(index, &device);

	ret = ret ?: gpuperf_catalog_open(&device->gpu, 0, survey->request.metrics_file, &catalog);
	if (!ret) {
		const struct gpuperf_check check = {
			&device->gpu, "metric file", GPUPERF_VERDICT_SKIP,
			gpuperf_missing_metrics(&device->gpu, catalog), "",
		};

		if (check.detail)
			survey->handler(&check, survey->data);
	}
	ret = ret ?: survey_catalog(survey, device, catalog);
	gpuperf_catalog_close(catalog);
	gpuperf_device_close(device);
	return ret;
}

int gpuperf_doctor_sets(const struct gpuperf_request *request, size_t sample, uint64_t seed,
			gpuperf_check_fn handler, void *data)
{
	struct survey survey = {
		.sample = sample,
		.random = { seed >> 32, seed, seed >> 16 },
		.handler = handler,
		.data = data,
	};
	unsigned int indices[GPUPERF_MAX_DEVICES] = { 0 };
	int count = gp_copy_sized(&survey.request, sizeof(*request), request, "gpuperf_request") ?:
		    gpuperf_device_select(survey.request.devices, indices);
	int ret = count < 0 ? count : 0;

	for (int i = 0; !ret && i < count; i++)
		ret = survey_device(&survey, indices[i]);
	return ret ?: survey.failed;
}
