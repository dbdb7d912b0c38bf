// SPDX-License-Identifier: MIT
/* EU stall samples as JSON. Short intervals give as many hot spots as there were records. */

#include <inttypes.h>

#include "text.h"

#define KEY_ROOM	16
#define SPOT_ROOM	((GPUPERF_STALL_REASONS + 5UL) * (KEY_ROOM + GP_NUMBER_ROOM))

#define put_literal(end, text) ((char *)mempcpy(end, text, sizeof(text) - 1))

enum level { KERNELS, LINES, ADDRESSES };

/* The reasons that a format has, each spelled once as the start of a member. */
struct reason_keys {
	struct {
		char text[KEY_ROOM];
		uint32_t length;
		uint32_t reason;
	} items[GPUPERF_STALL_REASONS];
	size_t count;
};

static void spell_reasons(struct reason_keys *keys, const struct gpuperf_profile *profile)
{
	for (unsigned int reason = 0; reason < GPUPERF_STALL_REASONS; reason++) {
		char *text = keys->items[keys->count].text;

		if (!gp_has_reason(profile, reason))
			continue;
		keys->items[keys->count].reason = reason;
		stpcpy(stpcpy(stpcpy(text, ",\""), gpuperf_stall_name(reason)), "\":");
		keys->items[keys->count++].length = strlen(text);
	}
}

/* End an object with the count for each reason; null with no @counts. */
static char *put_reasons(char *end, const struct reason_keys *keys, const uint64_t *counts)
{
	for (size_t i = 0; i < keys->count; i++) {
		end = (char *)memcpy(end, keys->items[i].text, KEY_ROOM) + keys->items[i].length;
		end = counts ? gp_put_count(end, counts[keys->items[i].reason]) :
			       put_literal(end, "null");
	}
	return put_literal(end, "}");
}

static void write_name(struct gp_writer *out, const char *key, const char *name)
{
	gp_write_format(out, "\"%s\":", key);
	if (name)
		gp_write_and_free(out, gp_quote_json(name));
	gp_write_text(out, name ? "," : "null,");
}

static void write_number(struct gp_writer *out, const char *key, uint64_t number, bool known)
{
	if (known)
		gp_write_format(out, "\"%s\":%" PRIu64 ",", key, number);
	else
		write_name(out, key, NULL);
}

static void write_place(struct gp_writer *out, const struct gpuperf_place *known, enum level level)
{
	const struct gpuperf_place *place = known ?: &(struct gpuperf_place){ 0 };

	if (level != LINES)
		write_name(out, "kernel", place->kernel);
	if (level == ADDRESSES) {
		write_number(out, "offset", place->offset, known);
		write_name(out, "instruction", place->instruction);
	}
	if (level != KERNELS) {
		write_name(out, "file", place->file);
		write_number(out, "line", place->line, place->file);
		write_name(out, "function", place->function);
	}
}

static void write_level(struct gpuperf_sink *sink, const struct gpuperf_profile *profile,
			const struct reason_keys *keys, enum level level,
			const struct gpuperf_hotspot *spots, size_t count)
{
	static const char *const names[] = { "kernels", "lines", "hotspots" };
	struct gp_writer *out = &sink->out;

	gp_write_format(out, ",\"%s\":[", names[level]);
	count = gp_hot_spots(sink, count, SIZE_MAX);
	for (const struct gpuperf_hotspot *spot = spots; count--; spot++) {
		char *end = gp_writer_reserve(out, SPOT_ROOM);

		if (!end)
			return;
		end = spot == spots ? put_literal(end, "{") : put_literal(end, ",{");
		if (level == ADDRESSES) {
			end = gp_put_hex(put_literal(end, "\"ip\":\""), spot->ip);
			end = gp_put_hex(put_literal(end, "\",\"address\":\""), spot->address);
			end = put_literal(end, "\",");
		}
		if (profile->kernels) {
			gp_writer_commit(out, end);
			write_place(out, spot->place, level);
			end = gp_writer_reserve(out, SPOT_ROOM);
		}
		if (!end)
			return;
		end = gp_put_count(put_literal(end, "\"samples\":"), spot->total);
		end = gp_put_real(put_literal(end, ",\"percent\":"),
				  gp_percent(spot->total, profile->total));
		gp_writer_commit(out, put_reasons(end, keys, spot->counts));
	}
	gp_write_text(out, "]");
}

void gp_write_profile_json(struct gpuperf_sink *sink, const struct gpuperf_result *result)
{
	const struct gpuperf_profile *profile = result->profile;
	bool measured = gp_has_stall_counts(result->rows);
	char *end = gp_writer_reserve(&sink->out, SPOT_ROOM);
	struct reason_keys keys = { 0 };

	if (!end)
		return;
	spell_reasons(&keys, profile);
	end = put_literal(end, ",\"metrics\":{\"samples\":");
	end = measured ? gp_put_count(end, profile->total) : put_literal(end, "null");
	gp_writer_commit(&sink->out, put_reasons(end, &keys, measured ? profile->counts : NULL));

	write_level(sink, profile, &keys, ADDRESSES, profile->hotspots, profile->nr_hotspots);
	if (profile->kernels) {
		write_level(sink, profile, &keys, KERNELS, profile->kernels, profile->nr_kernels);
		write_level(sink, profile, &keys, LINES, profile->lines, profile->nr_lines);
	}
}
