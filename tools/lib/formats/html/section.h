/* SPDX-License-Identifier: MIT */
#ifndef LIB_FORMATS_HTML_SECTION_H
#define LIB_FORMATS_HTML_SECTION_H

#include <jansson.h>

#include "formats/sink.h"

/* What the page says of one span of one unit, from its totals. NULL if there is no memory. */
json_t *gp_section_describe(const struct gpuperf_result *totals, uint64_t origin_ns);

#endif /* LIB_FORMATS_HTML_SECTION_H */
