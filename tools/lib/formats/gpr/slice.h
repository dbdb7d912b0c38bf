/* SPDX-License-Identifier: MIT */
/* Reading the index, to pass over the reports that a range of time does not need. */
#ifndef LIB_FORMATS_GPR_SLICE_H
#define LIB_FORMATS_GPR_SLICE_H

#include "block.h"

struct gp_slice;

/*
 * The times are as in &struct gpuperf_query. It only ever saves time: it returns NULL, and the
 * whole file is to be read, after any failure. It leaves @input where it was.
 */
struct gp_slice *gp_slice_new(struct gp_input *input, uint64_t from_ns, uint64_t to_ns);
void gp_slice_free(struct gp_slice *slice);

/* Call between blocks. Returns whether it moved @input on to the next that is needed. */
bool gp_slice_skip(struct gp_slice *slice, struct gp_input *input);

#endif /* LIB_FORMATS_GPR_SLICE_H */
