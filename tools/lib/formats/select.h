/* SPDX-License-Identifier: MIT */
#ifndef LIB_RECORDING_SELECT_H
#define LIB_RECORDING_SELECT_H

#include <gpuperf/live.h>

/* Narrow *@source to the request's devices, units and sets. A failure closes it. */
int gp_select(const struct gpuperf_request *request, struct gpuperf_source **source);

#endif /* LIB_RECORDING_SELECT_H */
