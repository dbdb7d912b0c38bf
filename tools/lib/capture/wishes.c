// SPDX-License-Identifier: MIT

#include <sys/param.h>

#include "backends/drm/drm.h"
#include "base/clock.h"
#include "common/c_locale.h"
#include "metrics/usage.h"
#include "wishes.h"

/* A sample costs system calls for each client, so the drm unit is slower than the others. */
#define DEFAULT_PERIOD_NS (100 * NS_PER_MS)
#define LEAST_DEFAULT_PERIOD_NS (10 * NS_PER_MS)
#define REPORTS_PER_RESOLUTION 5

bool gp_is_drm_name(enum gp_list list, const char *name)
{
	if (list == GP_METRICS_LIST)
		return gp_only_usage_has_metric(name);
	return !gp_casecmp(name, list == GP_UNITS_LIST ? GP_DRM_UNIT : GP_USAGE_SET);
}

struct gp_wishes gp_wishes_of(const struct gpuperf_request *request,
			      const struct gp_names *const lists[GP_LISTS])
{
	struct gp_wishes wishes = { request->flags & GPUPERF_REQUEST_ATTACH };

	for (enum gp_list list = 0; list < GP_LISTS; list++) {
		/* Once the drm unit is the only one chosen, any formula is one of its metrics. */
		if (list == GP_METRICS_LIST && wishes.drm && !wishes.counters)
			return wishes;
		for (size_t i = 0; i < lists[list]->count; i++) {
			const char *name = lists[list]->items[i];

			if (gp_is_drm_name(list, name))
				wishes.drm = true;
			else if (list != GP_METRICS_LIST || !gp_usage_has_metric(name))
				wishes.counters = true;
		}
	}
	wishes.counters |= request->metrics_file || request->catalog;
	return wishes;
}

struct gpuperf_request gp_drm_request(const struct gpuperf_request *request, bool alone)
{
	uint64_t period_ns = MIN((request->resolution_ns ?: UINT64_MAX) / REPORTS_PER_RESOLUTION,
				 DEFAULT_PERIOD_NS);

	return (struct gpuperf_request){
		.period_ns = alone && request->period_ns ? request->period_ns :
			     MAX(period_ns, LEAST_DEFAULT_PERIOD_NS),
		.resolution_ns = request->resolution_ns,
		.clock = request->clock,
	};
}
