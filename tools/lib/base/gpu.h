/* SPDX-License-Identifier: MIT */
#ifndef LIB_BASE_GPU_H
#define LIB_BASE_GPU_H

#include <stdbool.h>

#include <gpuperf/source.h>

/* The N in "N", "gpuperfN" or "/dev/gpuperfN", or -1 for any other name. */
int gp_gpu_number(const char *name);

/* Whether @name is the GPU's number, node, platform, chip, PCI id or address. */
bool gp_gpu_matches(const struct gpuperf_gpu *gpu, const char *name);

#endif /* LIB_BASE_GPU_H */
