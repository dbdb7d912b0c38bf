/* SPDX-License-Identifier: MIT */
/* What follows the head in a block of reports that is stored by column. */
#ifndef LIB_FORMATS_GPR_REPORTS_H
#define LIB_FORMATS_GPR_REPORTS_H

#include <stdbool.h>

#include "format.h"

/* Each array of times has room for a multiple of GP_TIMES_IN_LINE. */
struct gp_report_arrays {
	uint8_t *reports;
	uint64_t *gpu_ticks;
	uint64_t *time_ns;
	size_t count;
};

#define GP_TIMES_IN_LINE 4

/* Whether a report holds running counters, and not fresh counts. */
bool gp_reports_are_running(const struct gpuperf_format *format);

/* @to takes up to three times their size. Returns what it took, or 0 if that is no saving. */
size_t gp_reports_pack(const struct gp_report_arrays *arrays, const struct gpuperf_format *format,
		       uint8_t *to);

/* It starts zeroed, and grows to the largest block. Free its data. */
struct gp_unpacked {
	uint8_t *data;
	size_t room;
};

/* Unpack arrays->count reports, and point @arrays at them. Returns 0, -EBADMSG or -ENOMEM. */
int gp_reports_unpack(struct gp_report_arrays *arrays, const struct gpuperf_format *format,
		      const uint8_t *from, size_t size, struct gp_unpacked *unpacked);

#endif /* LIB_FORMATS_GPR_REPORTS_H */
