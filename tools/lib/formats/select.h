/* SPDX-License-Identifier: MIT */
#ifndef LIB_FORMATS_SELECT_H
#define LIB_FORMATS_SELECT_H

#include <gpuperf/live.h>

/* No source from a file has more samplings or streams. */
#define GP_MAX_SAMPLINGS 4096

/* Narrow *@source to the request's devices, units and sets. A failure closes it. */
int gp_select(const struct gpuperf_request *request, struct gpuperf_source **source);

#endif /* LIB_FORMATS_SELECT_H */
