// SPDX-License-Identifier: MIT
/* A set as a metric file of its own, and back. */

#include <stdlib.h>
#include <string.h>

#include <gpuperf/intel_formats.h>

#include "xml.h"
#include "serial.h"
#include "set.h"
#include "usage.h"

/* The text came through expat or from the library, so it is UTF-8 that XML can hold. */
static void put_attribute(FILE *file, const char *name, const char *text)
{
	if (!*text)
		return;

	fprintf(file, " %s=\"", name);
	for (; *text; text++)
		fprintf(file, strchr("<&\"\t\n\r", *text) ? "&#%d;" : "%c", *text);
	fputc('"', file);
}

/* Availability is settled, and a maximum may name a metric that was left out. */
static void put_counter(FILE *file, const struct gp_counter *counter, bool has_max)
{
	fputs("<counter", file);
	put_attribute(file, "data_type", counter->real ? "float" : "uint64");
	for (int i = 0; i < GP_TEXTS; i++)
		if (i != GP_AVAILABILITY && (i != GP_MAX_EQUATION || has_max))
			put_attribute(file, gp_text_attributes[i], counter->text[i]);
	fputs("/>\n", file);
}

int gp_set_serialize(const struct gpuperf_set *set, char **text, size_t *size)
{
	const struct gp_definition *def = set->def;
	const struct gpuperf_format *format = gpuperf_intel_format(def->format);
	FILE *file = open_memstream(text, size);
	bool failed;

	if (!file)
		return gp_no_memory();

	fputs("<metrics>\n<set", file);
	put_attribute(file, "symbol_name", def->symbol);
	put_attribute(file, "name", def->name);
	put_attribute(file, "hw_config_guid", def->guid);
	put_attribute(file, "oa_format", format ? format->name :
		      def->format == GPUPERF_FORMAT_USAGE ? GP_USAGE_SET : "SPM");
	put_attribute(file, "builtin", def->builtin ? "true" : "");
	put_attribute(file, "wide", def->wide ? "true" : "");
	fputs(">\n", file);

	for (size_t i = 0; i < set->info.nr_metrics; i++)
		put_counter(file, &def->counters[set->counters[i]], set->has_max[i]);
	fputs("<register_config>\n", file);
	for (size_t i = 0; i < def->nr_registers; i++)
		fprintf(file, "<register address=\"%#x\" value=\"%#x\"/>\n",
			def->registers[i].offset, def->registers[i].value);
	fputs("</register_config>\n</set>\n</metrics>\n", file);

	failed = ferror(file);
	if (!fclose(file) && !failed)
		return 0;
	free(*text);
	return gp_no_memory();
}

int gp_set_deserialize(const char *text, size_t size, const struct gpuperf_gpu *gpu,
		       unsigned int tile, struct gpuperf_set **set)
{
	const struct gp_target target = { .gpu = gpu, .tile = tile };
	FILE *file = fmemopen((void *)text, size, "r");
	struct gp_xml xml;
	int ret;

	if (!file)
		return gp_no_memory();

	ret = gp_xml_init(&xml, file, "the recorded set", &target) ?:
	      gp_xml_read_sets(&xml, SIZE_MAX) ?: gp_set_new(xml.defs[0], &target, set);
	gp_xml_release(&xml);
	return ret;
}
