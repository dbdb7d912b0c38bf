/* SPDX-License-Identifier: MIT */
#ifndef LIB_FORMATS_GPR_FLIGHT_H
#define LIB_FORMATS_GPR_FLIGHT_H

#include "block.h"

struct gp_flight;

struct gp_flight *gp_flight_new(uint64_t limit);
void gp_flight_free(struct gp_flight *flight);

/* Copy a block, and let go of the oldest beyond the limit. */
int gp_flight_add(struct gp_flight *flight, const struct gp_block_header *header,
		  const struct gp_block_about *about);

/* Write all that is held. Returns the number of reports. */
uint64_t gp_flight_write(const struct gp_flight *flight, struct gp_block_writer *writer);

#endif /* LIB_FORMATS_GPR_FLIGHT_H */
