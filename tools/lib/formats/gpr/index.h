/* SPDX-License-Identifier: MIT */
/* Writing the index: a block after each section of the file, which says what times that holds. */
#ifndef LIB_FORMATS_GPR_INDEX_H
#define LIB_FORMATS_GPR_INDEX_H

#include "block.h"

struct gp_index;

/* For one file. Returns NULL without memory. Free it with free(). */
struct gp_index *gp_index_new(void);

void gp_index_add(struct gp_index *index, uint64_t offset, enum gp_block_type type,
		  const struct gp_block_about *about);

/* The block to write at @offset, if a section ends there, or else NULL. */
const struct gp_block_header *gp_index_take(struct gp_index *index, uint64_t offset, bool last);

#endif /* LIB_FORMATS_GPR_INDEX_H */
