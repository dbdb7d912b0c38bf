/* SPDX-License-Identifier: MIT */
/* What a request's names ask of a GPU: its counters, its drm unit, or either. */
#ifndef LIB_CAPTURE_WISHES_H
#define LIB_CAPTURE_WISHES_H

#include <stdbool.h>

#include <gpuperf/live.h>

#include "base/names.h"

enum gp_list { GP_UNITS_LIST, GP_SETS_LIST, GP_METRICS_LIST, GP_LISTS };

/* With neither, both would do. */
struct gp_wishes {
	bool counters;
	bool drm;
};

/* Whether a name in one of the request's lists belongs to the drm unit alone. */
bool gp_is_drm_name(enum gp_list list, const char *name);
struct gp_wishes gp_wishes_of(const struct gpuperf_request *request,
			      const struct gp_names *const lists[GP_LISTS]);

/* The request as the drm unit takes it, alone or beside counters. */
struct gpuperf_request gp_drm_request(const struct gpuperf_request *request, bool alone);

#endif /* LIB_CAPTURE_WISHES_H */
