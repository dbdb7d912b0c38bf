/* SPDX-License-Identifier: MIT */
/* The page's data, as JSON in script elements. */
#ifndef LIB_FORMATS_HTML_ELEMENT_H
#define LIB_FORMATS_HTML_ELEMENT_H

#include <jansson.h>

#include "analysis/ledger.h"
#include "base/writer.h"

/* Printable text, or null for NULL. */
json_t *gp_page_text(const char *raw);

/* As text, because JavaScript's numbers hold only 53 bits. */
json_t *gp_page_count(uint64_t value);

static inline json_t *gp_page_time(uint64_t time_ns, uint64_t origin_ns)
{
	return json_integer((int64_t)(time_ns - origin_ns));
}

/* Long lists of numbers are written straight between these two. */
__attribute__((format(__printf__, 2, 3)))
void gp_element_open(struct gp_writer *out, const char *id_format, ...);
void gp_element_close(struct gp_writer *out);

/* Takes @value, which is NULL if building it failed. */
int gp_element_put_json(struct gp_writer *out, json_t *value);

/* A span's sums and equations, from which script/totals.js works out the totals of a range. */
void gp_element_put_sums(struct gp_writer *out, const struct gp_ledger *ledger,
			 const struct gpuperf_result *totals);

#endif /* LIB_FORMATS_HTML_ELEMENT_H */
