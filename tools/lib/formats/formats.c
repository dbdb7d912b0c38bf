// SPDX-License-Identifier: MIT
/* The tables of formats that can be written, and the calls that open a sink for one. */

#include <gpuperf/export.h>
#include <gpuperf/output.h>

#include "base/array.h"
#include "base/sized.h"
#include "sink.h"

#define OUTPUT_FLAGS (GPUPERF_OUTPUT_EACH | GPUPERF_OUTPUT_PER_CONTEXT | \
		      GPUPERF_OUTPUT_PER_PROCESS | GPUPERF_OUTPUT_PER_INSTANCE | \
		      GPUPERF_OUTPUT_PER_REGION | GPUPERF_OUTPUT_REQUESTED)

static const struct gp_sink_ops *const outputs[] = {
	[GPUPERF_OUTPUT_TABLE] = &gp_table_ops,
	[GPUPERF_OUTPUT_CSV] = &gp_csv_ops,
	[GPUPERF_OUTPUT_JSON] = &gp_json_ops,
	[GPUPERF_OUTPUT_OPENMETRICS] = &gp_openmetrics_ops,
};

static const struct gp_sink_ops *const exports[] = {
	[GPUPERF_EXPORT_PERFETTO] = &gp_perfetto_ops,
	[GPUPERF_EXPORT_HTML] = &gp_html_ops,
	[GPUPERF_EXPORT_I915_PERF] = &gp_i915_perf_ops,
	[GPUPERF_EXPORT_XE_PERF] = &gp_xe_perf_ops,
	[GPUPERF_EXPORT_FOLDED] = &gp_folded_ops,
};

const char *gpuperf_output_name(unsigned int format)
{
	return format < GP_COUNT(outputs) ? outputs[format]->name : NULL;
}

const char *gpuperf_export_name(unsigned int format)
{
	return format < GP_COUNT(exports) ? exports[format]->name : NULL;
}

int gpuperf_output_open(const struct gpuperf_output_options *given, struct gpuperf_sink **sink)
{
	struct gpuperf_output_options options;
	struct gpuperf_query query;
	bool wall_clock;
	int ret = gp_copy_sized(&options, sizeof(options), given, "gpuperf_output_options");

	if (ret)
		return ret;
	wall_clock = options.flags & GPUPERF_OUTPUT_WALL_CLOCK;
	options.flags &= ~GPUPERF_OUTPUT_WALL_CLOCK;
	if (wall_clock && options.format == GPUPERF_OUTPUT_OPENMETRICS)
		return gp_fail(EINVAL,
			       "whoever collects OpenMetrics dates them; for wall-clock time, choose another format");
	if (options.format >= GP_COUNT(outputs) || options.flags & ~OUTPUT_FLAGS)
		return gp_fail(EOPNOTSUPP, "the output's format or flags are unknown");

	query = (struct gpuperf_query){
		.flags = options.flags | GPUPERF_QUERY_MEAN,
		.metrics = options.metrics,
		.interval_ns = options.interval_ns,
		.from_ns = options.from_ns,
		.to_ns = options.to_ns,
		.code = options.code,
	};
	ret = gp_sink_open(outputs[options.format], options.path ?: "-", &query, sink);
	if (ret)
		return ret;
	(*sink)->hot_spots = options.hot_spots;
	(*sink)->wall_clock = wall_clock;
	(*sink)->width = options.width ?: GPUPERF_TABLE_WIDTH;
	return 0;
}

int gpuperf_export_open(enum gpuperf_export_format format, const char *path,
			const struct gpuperf_query *given, struct gpuperf_sink **sink)
{
	struct gpuperf_query query = {};
	int ret = given ? gp_copy_sized(&query, sizeof(query), given, "gpuperf_query") : 0;

	if (ret)
		return ret;
	if (format >= GP_COUNT(exports) || query.flags || !path)
		return gp_fail(EINVAL,
			       "an export needs a known format, a path, and a query with no flags");
	return gp_sink_open(exports[format], path, &query, sink);
}
