// SPDX-License-Identifier: MIT

#include <stdarg.h>
#include <stdio.h>

#include <gpuperf/text.h>

#include "base/error.h"
#include "element.h"

json_t *gp_page_text(const char *raw)
{
	char safe[4096];

	return raw ? json_string(gpuperf_printable(safe, sizeof(safe), raw)) : json_null();
}

json_t *gp_page_count(uint64_t value)
{
	return json_sprintf("%ju", value);
}

void gp_element_open(struct gp_writer *out, const char *id_format, ...)
{
	va_list args;
	char id[64];

	va_start(args, id_format);
	vsnprintf(id, sizeof(id), id_format, args);
	va_end(args);
	gp_write_format(out, "<script type=\"application/json\" id=\"%s\">", id);
}

void gp_element_close(struct gp_writer *out)
{
	gp_write_text(out, "</script>\n");
}

/* With no "<" in it, no text can end its element or open a comment. */
static int put_escaped(const char *json, size_t size, void *out)
{
	for (const char *open; (open = memchr(json, '<', size)); json = open + 1) {
		gp_write(out, json, open - json);
		gp_write_text(out, "\\u003c");
		size -= open + 1 - json;
	}
	gp_write(out, json, size);
	return 0;
}

int gp_element_put_json(struct gp_writer *out, json_t *value)
{
	int failed = json_dump_callback(value, put_escaped, out, JSON_COMPACT);

	json_decref(value);
	return failed ? gp_no_memory() : 0;
}
