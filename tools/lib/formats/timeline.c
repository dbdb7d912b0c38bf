// SPDX-License-Identifier: MIT
/* What the formats that draw timelines have in common. */

#include <stdio.h>
#include <string.h>

#include "sink.h"

void gp_timeline_query(struct gpuperf_query *query)
{
	query->flags = query->interval_ns ? 0 : GPUPERF_QUERY_EACH;
}

int gp_timeline_check(const struct gpuperf_sink *sink)
{
	for (size_t i = 0; i < sink->nr_streams; i++) {
		const struct gp_sink_stream *stream = sink->streams[i];

		if (stream && stream->nr_columns &&
		    (stream->total.measured_ns || stream->total.problems))
			return 0;
	}
	return gp_fail(ENODATA,
		       "there is nothing to export: no two reports with metrics are in range");
}

unsigned int gp_gap_causes(const struct gpuperf_result *result, size_t row)
{
	unsigned int causes = result->rows[row].gap;
	const struct gpuperf_unmeasured *parts;
	size_t count;

	if (result->rows[row].measured_ns == result->rows[row].elapsed_ns)
		return causes;

	parts = gp_unmeasured_in(result, row, &count);
	for (size_t i = 0; i < count; i++)
		causes |= parts[i].cause;
	return causes & ~GPUPERF_GAP_EDGE;
}

struct gpuperf_text gp_gap_text(unsigned int causes, const struct gpuperf_row *row)
{
	struct gpuperf_text out = {};
	size_t used = 0;

	if (gp_gap_is_planned(causes, row))
		return (struct gpuperf_text){ "switching sets" };
	for (; causes; causes &= causes - 1, used = strlen(out.text))
		snprintf(out.text + used, sizeof(out.text) - used, "%s%s", used ? ", " : "gap: ",
			 gpuperf_gap_name(causes));
	if (row->lost)
		snprintf(out.text + used, sizeof(out.text) - used, "%s%s%ju reports lost",
			 used ? ", " : "", row->estimated ? "about " : "", row->lost);
	return out;
}
