/* SPDX-License-Identifier: MIT */
#ifndef LIB_BASE_QUANTITY_H
#define LIB_BASE_QUANTITY_H

#include <stdbool.h>

/* Whether gpuperf_quantity_text() writes these units as a symbol, such as "ms" or "GB/s". */
bool gp_has_unit_symbol(const char *units);

#endif /* LIB_BASE_QUANTITY_H */
