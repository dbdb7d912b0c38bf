/* SPDX-License-Identifier: MIT */
/* A set as text, so that a recording can carry it. */
#ifndef LIB_METRICS_SERIAL_H
#define LIB_METRICS_SERIAL_H

#include <gpuperf/metrics.h>

/* The text is a metric file that holds the one set. The caller frees it. */
int gp_set_serialize(const struct gpuperf_set *set, char **text, size_t *size);

/* Rebuild a set. The text need not be trusted, nor end in a NUL. */
int gp_set_deserialize(const char *text, size_t size, const struct gpuperf_gpu *gpu,
		       unsigned int tile, struct gpuperf_set **set);

#endif /* LIB_METRICS_SERIAL_H */
