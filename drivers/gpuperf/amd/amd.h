/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GPUPERF_AMD_H
#define GPUPERF_AMD_H

#include "core/backend.h"

extern const struct gpuperf_backend gpuperf_amd_backend;

#endif /* GPUPERF_AMD_H */
