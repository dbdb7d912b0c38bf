// SPDX-License-Identifier: MIT
/*
 * JSON, an object on a line for each row. Jansson spells the strings, once for
 * each unit; building its trees for a million rows would take a minute.
 */

#include <inttypes.h>

#include "writer.h"

static void put_string(struct gp_buffer *out, const char *before, const char *text)
{
	gp_buffer_text(out, before);
	gp_buffer_quoted(out, GPUPERF_OUTPUT_JSON, text);
}

static int prepare(struct gpuperf_output *output, struct gp_unit *unit,
		   const struct gpuperf_result *result)
{
	const struct gpuperf_sampling *sampling = unit->sampling;
	struct gp_buffer *out = &unit->label;

	gp_buffer_count(out, "{\"device\":", sampling->gpu->index);
	put_string(out, ",\"platform\":", sampling->gpu->info->platform);
	gp_buffer_printf(out, ",\"simulated\":%s", gp_is_simulated(sampling) ? "true" : "false");
	put_string(out, ",\"unit\":", sampling->unit->name);
	for (size_t i = 0; i < result->nr_samplings; i++)
		put_string(out, i ? "," : ",\"sets\":[", result->samplings[i]->label);
	gp_buffer_count(out, "],\"period_ns\":", sampling->period_ns);
	return 0;
}

static void put_facts(struct gpuperf_output *output, const struct gpuperf_row *row)
{
	struct gp_buffer *out = &output->text;

	if (output->options.flags & GPUPERF_OUTPUT_PER_CONTEXT)
		gp_buffer_printf(out, ",\"context\":\"%s\"", gp_owner_text(row).text);
	if (output->options.flags & GPUPERF_OUTPUT_EACH)
		gp_buffer_printf(out, ",\"trigger\":\"%s\"", gpuperf_trigger_name(row->trigger));
	gp_buffer_count(out, ",\"start_ns\":", row->start_ns);
	gp_buffer_count(out, ",\"end_ns\":", row->end_ns);
	gp_buffer_count(out, ",\"elapsed_ns\":", row->elapsed_ns);
	gp_buffer_count(out, ",\"measured_ns\":", row->measured_ns);
	gp_buffer_count(out, ",\"reports\":", row->reports);
	gp_buffer_count(out, ",\"lost\":", row->lost);
	gp_buffer_count(out, ",\"estimated\":", row->estimated);
	gp_buffer_count(out, ",\"gaps\":", row->gaps);
	gp_buffer_text(out, ",\"gap\":[");
	gp_put_gaps(out, row->gap, "\"", ",");
	gp_buffer_text(out, "],\"problems\":[");
	gp_put_problems(out, row->problems, "\"", ",");
	gp_buffer_text(out, "]");
}

/* Start a member of the object that is open at the end of @out. */
static void put_key(struct gp_buffer *out, const char *quoted)
{
	char *end = gp_buffer_reserve(out, strlen(quoted) + sizeof(",:"));

	if (!end)
		return;
	if (out->used && end[-1] != '{')
		*end++ = ',';
	end = stpcpy(end, quoted);
	*end++ = ':';
	gp_buffer_commit(out, end);
}

static void put_metrics(struct gp_buffer *out, const struct gp_unit *unit,
			const struct gpuperf_result *result, size_t row)
{
	const struct gpuperf_column *columns = result->columns;

	gp_buffer_text(out, ",\"metrics\":{");
	for (size_t i = 0; i < result->nr_columns; i++) {
		put_key(out, unit->names[i]);
		if (GPUPERF_HAS_VALUE(columns[i].states[row]))
			gp_buffer_value(out, &columns[i], row);
		else
			gp_buffer_text(out, "null");
	}

	gp_buffer_text(out, "},\"states\":{");
	for (size_t i = 0; i < result->nr_columns; i++) {
		if (columns[i].states[row] == GPUPERF_VALUE_EXACT)
			continue;
		put_key(out, unit->names[i]);
		gp_buffer_printf(out, "\"%s\"", gpuperf_state_name(columns[i].states[row]));
	}

	if (result->nr_samplings > 1)
		gp_buffer_text(out, "},\"shares\":{");
	for (size_t i = 0; result->nr_samplings > 1 && i < result->nr_columns; i++) {
		put_key(out, unit->names[i]);
		gp_buffer_real(out, "", columns[i].shares[row]);
	}
	gp_buffer_text(out, "}");
}

static void put_reasons(struct gp_buffer *out, const struct gpuperf_profile *profile,
			const uint64_t *counts)
{
	for (unsigned int reason = 0; reason < GPUPERF_STALL_REASONS; reason++)
		if (gp_has_reason(profile, reason))
			gp_buffer_printf(out, ",\"%s\":%" PRIu64, gpuperf_stall_name(reason),
					 counts[reason]);
	gp_buffer_text(out, "}");
}

static void put_profile(struct gpuperf_output *output, const struct gpuperf_profile *profile)
{
	uint64_t sums[GPUPERF_STALL_REASONS] = { 0 };
	struct gp_buffer *out = &output->text;

	for (size_t i = 0; i < profile->nr_hotspots; i++)
		for (unsigned int reason = 0; reason < GPUPERF_STALL_REASONS; reason++)
			sums[reason] += profile->hotspots[i].counts[reason];
	gp_buffer_count(out, ",\"metrics\":{\"samples\":", profile->total);
	put_reasons(out, profile, sums);

	gp_buffer_text(out, ",\"hotspots\":[");
	for (size_t i = 0; i < gp_hot_spots(output, profile); i++) {
		const struct gpuperf_hotspot *spot = &profile->hotspots[i];

		gp_buffer_printf(out, "%s{\"ip\":\"0x%" PRIx64 "\",\"samples\":%" PRIu64,
				 i ? "," : "",
				 spot->ip, spot->total);
		gp_buffer_real(out, ",\"percent\":", gp_percent(spot->total, profile->total));
		put_reasons(out, profile, spot->counts);
	}
	gp_buffer_text(out, "]");
}

static int write_result(struct gpuperf_output *output, struct gp_unit *unit,
			const struct gpuperf_result *result)
{
	for (size_t row = 0; row < result->nr_rows; row++) {
		gp_buffer_append(&output->text, unit->label.data, unit->label.used);
		put_facts(output, &result->rows[row]);
		if (result->profile)
			put_profile(output, result->profile);
		else
			put_metrics(&output->text, unit, result, row);
		gp_buffer_text(&output->text, "}\n");
	}
	return 0;
}

const struct gp_writer gp_json_writer = { .prepare = prepare, .write = write_result };
