/* SPDX-License-Identifier: MIT */
#ifndef LIB_CAPTURE_BACKENDS_REFUSAL_H
#define LIB_CAPTURE_BACKENDS_REFUSAL_H

#include "backend.h"

/*
 * Fail with @error and a sentence about a unit that gives the cause and its
 * remedy. @config is what was refused, if anything was.
 */
int gp_refuse(const struct gpuperf_device *device, uint32_t unit, int error,
	      const struct gpuperf_refusal *refusal, const struct gpuperf_config *config);

#endif /* LIB_CAPTURE_BACKENDS_REFUSAL_H */
