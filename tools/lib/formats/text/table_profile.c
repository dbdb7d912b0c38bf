// SPDX-License-Identifier: MIT
/* EU stall samples for people: why threads waited, and then in which kernels, lines and places. */

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "table.h"

/* The columns that a row's reasons get, beside an address alone and beside a name. */
#define WIDE_REASONS	44
#define NARROW_REASONS	26

/* Those that are left for the text below an address. */
#define DETAIL_WIDTH	68

enum level { KERNELS, LINES, ADDRESSES };

/* Take the most frequent of the reasons in *@left. Returns -1 if they have no samples. */
static int take_main_reason(const uint64_t *counts, uint32_t *left)
{
	int most = -1;

	for (int reason = 0; reason < GPUPERF_STALL_REASONS; reason++)
		if (*left >> reason & 1 && counts[reason] > (most < 0 ? 0 : counts[most]))
			most = reason;
	if (most >= 0)
		*left &= ~(1U << most);
	return most;
}

static void put_share(struct gp_writer *out, uint64_t part, uint64_t whole)
{
	int tenths = (int)lround(10 * gp_percent(part, whole));

	gp_write_format(out, "  %5d.%d%%  %10" PRIu64 "  ", tenths / 10, tenths % 10, part);
}

static void put_meanings(struct gp_writer *out, const struct gpuperf_profile *profile)
{
	uint32_t left = profile->reasons;

	gp_write_format(out, "  %8s  %10s  reason\n", "overhead", "samples");
	for (int reason; (reason = take_main_reason(profile->counts, &left)) >= 0;) {
		put_share(out, profile->counts[reason], profile->total);
		gp_write_format(out, "%-8s  %s\n", gpuperf_stall_name(reason),
				gpuperf_stall_meaning(reason));
	}
}

static void put_main_reasons(struct gp_writer *out, const struct gpuperf_hotspot *spot, int width)
{
	char text[2 * WIDE_REASONS] = "";
	uint32_t left = UINT32_MAX;
	int fits = 0;

	for (int reason; (reason = take_main_reason(spot->counts, &left)) >= 0;) {
		int percent = (int)lround(gp_percent(spot->counts[reason], spot->total));
		int used = fits + sprintf(text + fits, "%s%d%% %s", fits ? ", " : "", percent,
					  gpuperf_stall_name(reason));

		if (used > width)
			break;
		fits = used;
	}
	gp_write_format(out, "%-*.*s  ", width, fits, text);
}

static void put_source_line(struct gp_writer *out, const struct gpuperf_place *place)
{
	const char *slash = strrchr(place->file, '/');

	gp_write_and_free(out, gp_quote_for_terminal(slash ? slash + 1 : place->file));
	gp_write_count(out, ":", place->line);
	if (place->function)
		gp_write_quoted(out, " in ", gp_quote_for_terminal(place->function));
}

static void put_address(struct gp_writer *out, const struct gpuperf_hotspot *spot)
{
	const struct gpuperf_place *place = spot->place;
	char text[DETAIL_WIDTH + 1];

	gp_write_format(out, "0x%" PRIx64, spot->address);
	if (!place)
		return;
	gp_write_quoted(out, " ", gp_quote_for_terminal(place->kernel));
	gp_write_format(out, "+0x%" PRIx64 "%s", place->offset,
			place->instruction || place->file ? "\n            " : "");
	if (place->instruction)
		gp_write_text(out, gp_printable(text, sizeof(text), place->instruction));
	else if (place->file)
		put_source_line(out, place);
}

static void put_level(struct gpuperf_sink *sink, const struct gpuperf_profile *profile,
		      enum level level, const struct gpuperf_hotspot *spots, size_t count)
{
	static const char *const headings[] = { "kernel", "source line", "address" };
	int width = profile->nr_kernels ? NARROW_REASONS : WIDE_REASONS;
	struct gp_writer *out = &sink->out;

	if (!count)
		return;
	gp_write_format(out, "\n  %8s  %10s  %-*s  %s\n", "overhead", "samples", width,
			"main reasons", headings[level]);
	for (size_t i = 0; i < gp_hot_spots(sink, count, GP_USUAL_HOT_SPOTS); i++) {
		const struct gpuperf_place *place = spots[i].place;

		put_share(out, spots[i].total, profile->total);
		put_main_reasons(out, &spots[i], width);
		if (level == ADDRESSES)
			put_address(out, &spots[i]);
		else if (level == LINES)
			put_source_line(out, place);
		else
			gp_write_and_free(out, gp_quote_for_terminal(place ? place->kernel :
								     "[unknown]"));
		gp_write_text(out, "\n");
	}
}

void gp_table_profile(struct gpuperf_sink *sink, const struct gpuperf_profile *profile)
{
	if (profile->total)
		put_meanings(&sink->out, profile);
	put_level(sink, profile, KERNELS, profile->kernels, profile->nr_kernels);
	put_level(sink, profile, LINES, profile->lines, profile->nr_lines);
	put_level(sink, profile, ADDRESSES, profile->hotspots, profile->nr_hotspots);
	gp_write_format(&sink->out, "%s%zu of %zu addresses; %" PRIu64 " samples in all\n",
			profile->nr_hotspots ? "\n" : "",
			gp_hot_spots(sink, profile->nr_hotspots, GP_USUAL_HOT_SPOTS),
			profile->nr_hotspots, profile->total);
}
