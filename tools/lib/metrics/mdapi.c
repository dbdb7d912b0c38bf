// SPDX-License-Identifier: MIT
/*
 * The dialect of Intel's Metrics Discovery. Its files also describe queries and
 * other samplers, so what no stream can supply is left out, and is no error.
 */

#include <stdlib.h>
#include <string.h>

#include <gpuperf/intel_formats.h>

#include "common/c_locale.h"
#include "mdapi.h"
#include "xml.h"

/* The context id register belongs to the graphics driver. */
#define OACTXID		0x2364

#define MAX_CONFIG_IDS	16

/* Rewriting repeats read equations, and must not turn a small file into a huge one. */
#define MAX_GROWTH	8
#define FREE_GROWTH	(1 << 20)

enum register_class { MUX, BOOLEAN, FLEX, CLASSES };

struct gp_mdapi {
	struct gp_mdapi_metrics metrics;
	/* Blocks with one id are alternatives: the first available one supplies each class. */
	unsigned int supplier[MAX_CONFIG_IDS][CLASSES];
	unsigned int block;
	uint64_t config_id;
	uint64_t written;
	char text[2][GP_MDAPI_TEXT_SIZE];
};

static void forget_metrics(struct gp_mdapi_metrics *metrics)
{
	for (size_t i = 0; metrics->def && i < metrics->def->nr_counters; i++)
		free(metrics->reads[i]);
	gp_definition_put(metrics->def);
	memset(metrics, 0, sizeof(*metrics));
}

void gp_mdapi_free(struct gp_mdapi *mdapi)
{
	if (mdapi)
		forget_metrics(&mdapi->metrics);
	free(mdapi);
}

static int start_group(struct gp_xml *xml, const char **attributes)
{
	char chip[64];

	snprintf(chip, sizeof(chip), "%s%s", gp_xml_attribute(attributes, "SupportedHW") ?: "",
		 gp_xml_attribute(attributes, "SupportedGT") ?: "");
	return gp_xml_check_chip(xml, chip);
}

static bool can_stream(const char *apis)
{
	GP_IN_C_LOCALE;

	return !apis || strcasestr(apis, "IO") || strcasestr(apis, "OGL") ||
	       strcasestr(apis, "OCL") || strcasestr(apis, "MEDIA");
}

static int start_set(struct gp_xml *xml, const char **attributes)
{
	const char *symbol = gp_xml_attribute(attributes, "SymbolName");
	const char *type = gp_xml_attribute(attributes, "ReportType");
	const char *size = gp_xml_attribute(attributes, "SnapshotReportSize");
	const char *availability = gp_xml_attribute(attributes, "AvailabilityEquation") ?: "";
	const struct gpuperf_format *format;
	struct gp_mdapi *mdapi;
	int err;

	format = gpuperf_intel_format(gp_xml_format(xml, type) ?:
				      gp_xml_format(xml, NULL));
	if (!format)
		return 0;

	xml->mdapi = xml->mdapi ?: calloc(1, sizeof(*xml->mdapi));
	mdapi = xml->mdapi;
	if (!mdapi)
		return gp_no_memory();
	err = gp_xml_open_set(xml, symbol, gp_xml_attribute(attributes, "ShortName"), NULL);
	if (err)
		return err;

	xml->def->format = format->id;
	xml->def->mdapi = true;
	memset(mdapi->supplier, 0, sizeof(mdapi->supplier));
	mdapi->block++;
	mdapi->metrics.def = gp_definition_new(xml->path, symbol, NULL, NULL);
	if (!mdapi->metrics.def)
		return gp_no_memory();

	if (!can_stream(gp_xml_attribute(attributes, "SupportedAPI")))
		xml->def->unusable = "is for queries, not for a stream";
	else if (size && strtoul(size, NULL, 0) != format->report_size)
		xml->def->unusable = "is for a sampler with another size of report";
	else if (!gp_mdapi_is_plain(availability))
		xml->def->unusable = "has an availability equation with an unknown word";
	return xml->def->unusable ? 0 : gp_xml_set_condition(xml, availability);
}

/* Only a difference of two snapshots can be summed: not a level, a flag or a last value. */
static bool is_counter(const char **attributes)
{
	GP_IN_C_LOCALE;
	const char *function = gp_xml_attribute(attributes, "SnapshotReportDeltaFunction");
	const char *signal = gp_xml_attribute(attributes, "SignalName");

	return (gp_is_word(function, "") || strcasestr(function, "DELTA") ||
		gp_is_word(function, "NS_TIME")) && !(signal && strcasestr(signal, "perfmon"));
}

/* Leave the metric's read equation in text[0], or "" if it has none. */
static int rewrite_reads(struct gp_xml *xml, const char **attributes)
{
	const struct gpuperf_format *format = gpuperf_intel_format(xml->def->format);
	const char *snapshot = gp_xml_attribute(attributes, "SnapshotReportReadEquation");
	const char *delta = gp_xml_attribute(attributes, "DeltaReportReadEquation");
	char *text = xml->mdapi->text[0], *other = xml->mdapi->text[1];
	int err;

	if (!is_counter(attributes))
		return -EOPNOTSUPP;
	if (gp_is_word(snapshot, ""))
		return gp_mdapi_read(format, delta ?: "", true, text);

	err = gp_mdapi_read(format, snapshot, false, text);
	if (err || gp_is_word(delta, ""))
		return err;

	/* If the two disagree, the set was written for another layout. */
	return gp_mdapi_read(format, delta, true, other) ?: strcmp(text, other) ? -EOPNOTSUPP : 0;
}

static int too_long(const struct gp_definition *def, unsigned long line)
{
	return gp_fail_at(def, line, E2BIG, "the equation grows too long once it is expanded");
}

static int add_metric(struct gp_xml *xml, const char **attributes)
{
	struct gp_mdapi_metrics *metrics = &xml->mdapi->metrics;
	const char *equation = gp_xml_attribute(attributes, "NormalizationEquation");
	const char *units = gp_xml_attribute(attributes, "MetricUnits");
	struct gp_counter counter = {
		.text = {
			[GP_SYMBOL] = gp_xml_attribute(attributes, "SymbolName"),
			[GP_NAME] = gp_xml_attribute(attributes, "ShortName"),
			[GP_DESCRIPTION] = gp_xml_attribute(attributes, "LongName"),
			[GP_GROUP] = gp_xml_attribute(attributes, "Group"),
			[GP_UNITS] = gp_is_word(units, "") ? NULL : units,
			[GP_EQUATION] = gp_is_word(equation, "") ? "$Self" : equation,
			[GP_MAX_EQUATION] = gp_xml_attribute(attributes, "MaxValueEquation"),
			[GP_AVAILABILITY] = gp_xml_attribute(attributes, "AvailabilityEquation"),
		},
		.real = gp_is_word(gp_xml_attribute(attributes, "ResultType"), "FLOAT"),
		.line = gp_xml_line(xml),
	};
	size_t index = metrics->def->nr_counters;
	int read = rewrite_reads(xml, attributes), err;

	if (read == -E2BIG)
		return too_long(xml->def, counter.line);
	counter.unsupported = read;
	err = gp_definition_add(metrics->def, &counter);
	if (err)
		return err;

	gp_mdapi_symbol((char *)metrics->def->counters[index].text[GP_SYMBOL]);
	for (char *c = (char *)metrics->def->counters[index].text[GP_UNITS]; *c; c++)
		*c = gp_lower(*c);
	if (read || !*xml->mdapi->text[0])
		return 0;
	metrics->reads[index] = strdup(xml->mdapi->text[0]);
	return metrics->reads[index] ? 0 : gp_no_memory();
}

/* Files spell the time and clock metrics in several ways, so every set gets the library's. */
static bool is_clock(const char *symbol)
{
	return !strcmp(symbol, "GpuTime") || !strcmp(symbol, "GpuCoreClocks") ||
	       !strcmp(symbol, "AvgGpuCoreFrequency");
}

static int finish_metric(struct gp_xml *xml, size_t index)
{
	struct gp_mdapi *mdapi = xml->mdapi;
	struct gp_counter counter = mdapi->metrics.def->counters[index];
	const char **text = counter.text;
	int err, max_err;

	if (is_clock(text[GP_SYMBOL]))
		return 0;

	err = gp_mdapi_normalize(&mdapi->metrics, index, text[GP_EQUATION], mdapi->text[0]);
	max_err = gp_mdapi_normalize(&mdapi->metrics, index, text[GP_MAX_EQUATION], mdapi->text[1]);
	mdapi->written += strlen(mdapi->text[0]) + strlen(mdapi->text[1]);
	if (err == -E2BIG || mdapi->written > xml->fed * MAX_GROWTH + FREE_GROWTH)
		return too_long(xml->def, counter.line);

	text[GP_EQUATION] = err ? "0" : mdapi->text[0];
	text[GP_MAX_EQUATION] = max_err ? NULL : mdapi->text[1];
	counter.unsupported |= err;

	/* An availability in words that are unknown here costs this metric, not its set. */
	if (!gp_mdapi_is_plain(text[GP_AVAILABILITY])) {
		counter.unsupported = true;
		text[GP_AVAILABILITY] = NULL;
	}
	return gp_definition_add(xml->def, &counter);
}

int gp_mdapi_finish_set(struct gp_xml *xml)
{
	struct gp_mdapi_metrics *metrics = &xml->mdapi->metrics;
	int err = gp_add_clocks(xml->def, "GPU_CLOCK 0 READ");

	for (size_t i = 0; i < metrics->def->nr_counters; i++) {
		if (is_clock(metrics->def->counters[i].text[GP_SYMBOL])) {
			free(metrics->reads[i]);
			metrics->reads[i] = NULL;
		}
	}
	for (size_t i = 0; !err && i < metrics->def->nr_counters; i++)
		err = finish_metric(xml, i);
	forget_metrics(metrics);
	return err;
}

static int start_registers(struct gp_xml *xml, const char **attributes)
{
	const char *id = gp_xml_attribute(attributes, "ConfigId") ?: "0";
	uint64_t number;

	if (!gp_parse_number(id, &number) || number >= MAX_CONFIG_IDS)
		return gp_xml_fail(xml, EINVAL, "ConfigId is '%s', not a number below %d", id,
				   MAX_CONFIG_IDS);

	xml->mdapi->config_id = number;
	xml->mdapi->block++;
	return gp_xml_register_condition(xml, gp_xml_attribute(attributes, "AvailabilityEquation"));
}

static int add_register(struct gp_xml *xml, const char **attributes)
{
	const char *type = gp_xml_attribute(attributes, "type");
	struct gp_mdapi *mdapi = xml->mdapi;
	struct gpuperf_register entry;
	unsigned int *supplier = mdapi->supplier[mdapi->config_id];
	int err;

	if (gp_is_word(type, "OA"))
		supplier += BOOLEAN;
	else if (gp_is_word(type, "FLEX"))
		supplier += FLEX;
	else if (!gp_is_word(type, "NOA") && !gp_is_word(type, "PM"))
		return gp_xml_fail(xml, EINVAL, "type '%s' is not NOA, PM, OA or FLEX",
				   type ?: "");

	err = gp_xml_register(xml, gp_xml_attribute(attributes, "offset"),
			      gp_xml_attribute(attributes, "value"), &entry);
	if (err || xml->skip_registers || entry.offset == OACTXID)
		return err;

	*supplier = *supplier ?: mdapi->block;
	if (*supplier != mdapi->block)
		return 0;
	return gp_definition_add_register(xml->def, entry.offset, entry.value);
}

int gp_mdapi_start(struct gp_xml *xml, const char *element, const char **attributes)
{
	if (!gp_casecmp(element, "ConcurrentGroup"))
		return start_group(xml, attributes);
	if (!gp_casecmp(element, "MetricSet"))
		return start_set(xml, attributes);
	if (!xml->def || xml->def->unusable)
		return 0;

	if (!gp_casecmp(element, "Metric"))
		return add_metric(xml, attributes);
	if (!gp_casecmp(element, "RegConfigStart"))
		return start_registers(xml, attributes);
	if (!gp_casecmp(element, "Register"))
		return add_register(xml, attributes);

	/* Any other part of a set, such as RegConfigStop, ends the start registers. */
	if (xml->depth == xml->def_depth + 1)
		xml->skip_registers = true;
	return 0;
}
