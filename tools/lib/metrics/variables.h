/* SPDX-License-Identifier: MIT */
/* What equations can know about a GPU. */
#ifndef LIB_METRICS_VARIABLES_H
#define LIB_METRICS_VARIABLES_H

#include <stdbool.h>

#include <gpuperf/source.h>

/* One tile of a GPU, as seen by a unit whose timestamp runs at @tick_hz. */
struct gp_target {
	const struct gpuperf_gpu *gpu;
	unsigned int tile;
	uint64_t tick_hz;
};

/* A topology figure, or 0 if the GPU did not give it. */
uint64_t gp_property(const struct gp_target *target, unsigned int id, unsigned int index);

uint64_t gp_core_count(const struct gp_target *target);
uint64_t gp_eu_count(const struct gp_target *target);

/*
 * Look up a variable, named without its dollar sign. Returns 0, -ENODATA if the
 * topology lacks it, or -ENOENT if there is no such variable. Sets no message.
 */
int gp_variable(const struct gp_target *target, const char *name, uint64_t *value);

/*
 * The longest time in which a counter of this &enum gpuperf_field_kind, number
 * and width cannot come round to the same value; UINT64_MAX if it never can.
 */
uint64_t gp_safe_ns(const struct gp_target *target, const struct gpuperf_format *format,
		    unsigned int kind, unsigned int number, unsigned int bits);

/* The same for an SPM counter with these &enum gpuperf_counter_flags, which may saturate. */
uint64_t gp_spm_safe_ns(const struct gp_target *target, unsigned int flags);

/* Whether a set's registers choose what this OAG counter counts. */
bool gp_is_programmable(unsigned int kind, unsigned int number);

/* The run of a format that holds a counter, or NULL. */
const struct gpuperf_field *gp_format_field(const struct gpuperf_format *format, unsigned int kind,
					    unsigned int number);

#endif /* LIB_METRICS_VARIABLES_H */
