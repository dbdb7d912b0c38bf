/* SPDX-License-Identifier: MIT */
#ifndef LIB_FORMATS_GPR_DESCRIBE_H
#define LIB_FORMATS_GPR_DESCRIBE_H

#include <sys/types.h>

#include <gpuperf/metrics.h>

/* A sampling from a file, with all that it points to. */
struct gp_sampling {
	struct gpuperf_sampling sampling;
	struct gpuperf_gpu gpu;
	struct gpuperf_device_info info;
	struct gpuperf_unit_info unit;
	struct gpuperf_format format;
	struct gpuperf_origin origin;
	struct gpuperf_property *properties;
	struct gpuperf_placement *placements;
	struct gpuperf_set *set;
};

/* Write the payload of a sampling block. Returns its size, or a negative errno. */
ssize_t gp_sampling_write(const struct gpuperf_sampling *sampling, uint8_t *payload, size_t room);

/* Its id and stream are the file's. */
int gp_sampling_read(const uint8_t *payload, size_t size, struct gp_sampling **sampling);
void gp_sampling_free(struct gp_sampling *sampling);

#endif /* LIB_FORMATS_GPR_DESCRIBE_H */
