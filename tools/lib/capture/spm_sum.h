/* SPDX-License-Identifier: MIT */
/* One report of GPUPERF_FORMAT_SPM_SUMS in the making. */
#ifndef LIB_CAPTURE_SPM_SUM_H
#define LIB_CAPTURE_SPM_SUM_H

#include <stdbool.h>

#include <gpuperf/source.h>

struct gp_spm_sum;

/*
 * Give @summed, a copy of @sampled, the layout of its sums, which lasts as long as the result.
 * Returns NULL without memory, or if no recording could hold so large a report.
 */
struct gp_spm_sum *gp_spm_sum_new(const struct gpuperf_sampling *sampled,
				  struct gpuperf_sampling *summed);
void gp_spm_sum_free(struct gp_spm_sum *sum);

/* Whether the shader clock stood still for @sample. */
bool gp_spm_sum_is_still(const struct gp_spm_sum *sum, const uint8_t *sample);

/* Add @count of the event's samples, from @first on. */
void gp_spm_sum_add(struct gp_spm_sum *sum, const struct gpuperf_event *event, size_t first,
		    size_t count);
/* Write the report, and begin the next. */
void gp_spm_sum_take(struct gp_spm_sum *sum, uint64_t *report);

#endif /* LIB_CAPTURE_SPM_SUM_H */
