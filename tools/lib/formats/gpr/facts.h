/* SPDX-License-Identifier: MIT */
#ifndef LIB_FORMATS_GPR_FACTS_H
#define LIB_FORMATS_GPR_FACTS_H

#include <stdbool.h>

#include "format.h"

/* Returns the end of what was written, which is less than 2 KiB. */
uint8_t *gp_fact_write(uint8_t *to, const struct gpuperf_fact *fact);

/* Returns false unless @size bytes hold @count whole facts. Their texts stay in @data. */
bool gp_facts_read(const uint8_t *data, size_t size, struct gpuperf_fact *facts, size_t count);

#endif /* LIB_FORMATS_GPR_FACTS_H */
