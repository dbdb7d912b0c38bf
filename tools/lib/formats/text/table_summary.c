// SPDX-License-Identifier: MIT
/* The answer that a table opens with. */

#include <math.h>

#include <gpuperf/summary.h>

#include "base/array.h"
#include "table.h"

#define BAR "####################"

static void put_headline(struct gp_writer *out, const struct gpuperf_summary *summary)
{
	const struct {
		const char *name;
		double value;
		const char *units;
	} figures[] = {
		{ "busy", summary->busy, "percent" },
		{ "clock", summary->frequency, "hz" },
		{ "memory traffic", summary->bandwidth, "bytes/s" },
	};
	const char *before = "GPU";

	for (size_t i = 0; i < GP_COUNT(figures); i++) {
		if (isnan(figures[i].value))
			continue;
		gp_write_format(out, "%s %s %s", before, figures[i].name,
				gpuperf_quantity_text(figures[i].value, figures[i].units).text);
		before = ",";
	}
	gp_write_text(out, *before == ',' ? "\n" : "");
}

static void put_part(struct gp_writer *out, const struct gpuperf_part *part)
{
	int length = (int)lround(fmax(fmin(part->percent, 100), 0) / 100 * strlen(BAR));

	gp_write_format(out, "  %-12s  %7s  %10s%s%.*s\n", part->name,
			gp_percent_text(part->percent).text,
			isnan(part->busy_percent) ? "-" : gp_percent_text(part->busy_percent).text,
			length ? "  " : "", length, BAR);
}

void gp_table_summary(struct gpuperf_sink *sink, const struct gpuperf_result *result, size_t row)
{
	unsigned int owner = result->rows[row].owner;
	struct gp_writer *out = &sink->out;
	struct gpuperf_summary summary;
	size_t start;

	if (!result->rows[row].measured_ns || owner == GPUPERF_OWNER_IDLE ||
	    owner == GPUPERF_OWNER_UNKNOWN || !gpuperf_summarize(result, row, &summary))
		return;

	put_headline(out, &summary);
	if (summary.nr_parts)
		gp_write_format(out, "  %-12s  %7s  %10s\n", "part", "of peak", "while busy");
	for (size_t i = 0; i < summary.nr_parts; i++)
		put_part(out, &summary.parts[i]);

	start = out->used;
	gp_write_format(out, "%s\n%s%s\n", summary.verdict, summary.advice,
			*summary.advice ? "\n" : "");
	gp_table_wrap(out, start, sink->width);
}
