/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The Intel back end, as hosts see it.
 */
#ifndef GPUPERF_INTEL_INTEL_H
#define GPUPERF_INTEL_INTEL_H

#include "core/backend.h"

extern const struct gpuperf_backend gpuperf_intel_backend;

#endif /* GPUPERF_INTEL_INTEL_H */
