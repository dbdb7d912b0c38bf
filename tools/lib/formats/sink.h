/* SPDX-License-Identifier: MIT */
/*
 * What a format implements. To add one, fill in a &struct gp_sink_ops in a file of its own,
 * and declare that at the end of this header. Give it a value in the enum of
 * <gpuperf/export.h> or <gpuperf/output.h>, and a row in formats.c. The command then accepts
 * its name; list that in its help, man page and bash completion. A format that can be read is
 * a &struct gp_source_format, with a row in open.c.
 */
#ifndef LIB_FORMATS_SINK_H
#define LIB_FORMATS_SINK_H

#include <gpuperf/sink.h>
#include <gpuperf/text.h>

#include "base/error.h"
#include "base/input.h"
#include "base/notices.h"
#include "base/writer.h"
#include "wall_clock.h"

/* One stream of the source. A format's own state for a stream starts with this. */
struct gp_sink_stream {
	const struct gpuperf_sampling *sampling;	/* its first */
	size_t nr_samplings;				/* announced so far */
	struct gp_wall_clock wall_clock;
	/* From its latest result. */
	struct gpuperf_row total;
	size_t nr_columns;
	size_t nr_result_samplings;
};

/* A format's own state starts with this, and is zeroed. */
struct gpuperf_sink {
	const struct gp_sink_ops *ops;
	struct gp_writer out;
	struct gpuperf_query query;
	size_t hot_spots;		/* how many EU stall addresses were asked for, or 0 */
	size_t width;			/* columns that a table may take */
	bool wall_clock;		/* results are to be dated */
	struct gp_notices notices;
	/* By &gpuperf_sampling.stream; NULL where there has been no event. */
	struct gp_sink_stream **streams;
	size_t nr_streams;

	/* The rest is for sink.c alone. */
	struct gpuperf_analysis *analysis;
	size_t analysis_notices;
	struct gp_failure failure;
	struct gp_relay *relay;
	const struct gpuperf_sampling *relayed;	/* whose results the relay may be writing */
};

enum gp_sink_flags {
	/* Results are written as they come. Otherwise the file appears only when it is whole. */
	GP_SINK_PROGRESSIVE = 1 << 0,
	/* A file that has appeared is worth having, even after a failure or with no finish. */
	GP_SINK_SALVAGED = 1 << 1,
	/* It takes the events of a unit with %GPUPERF_UNIT_BESIDE, though that has no results. */
	GP_SINK_BESIDE = 1 << 2,
	/*
	 * Another thread may write the rows of each report. So the format does nothing at an event
	 * of reports, and for a result looks at no sampling, and no text of a metric.
	 */
	GP_SINK_RELAYED = 1 << 3,
};

/* Each operation is optional, writes to sink->out, and returns 0 or a negative errno. */
struct gp_sink_ops {
	const char *name;
	unsigned int flags;		/* &enum gp_sink_flags */
	unsigned int file_flags;	/* &enum gp_file_flags */
	unsigned int max_streams;
	size_t sink_size;
	size_t stream_size;		/* 0 if it keeps nothing for a stream */

	/* Check sink->query, which may be changed, before any file is claimed. */
	int (*open)(struct gpuperf_sink *sink);
	/* Take a raw event, ahead of the results that it completes. */
	int (*event)(struct gpuperf_sink *sink, struct gp_sink_stream *stream,
		     const struct gpuperf_event *event);
	/* Before a stream's first result, and again whenever it gains columns or sets. */
	int (*columns)(struct gpuperf_sink *sink, struct gp_sink_stream *stream,
		       const struct gpuperf_result *result);
	/* Take a result. For a format with no such operation, no metric is evaluated. */
	int (*result)(struct gpuperf_sink *sink, struct gp_sink_stream *stream,
		      const struct gpuperf_result *result);
	int (*note)(struct gpuperf_sink *sink, const char *text);
	int (*flush)(struct gpuperf_sink *sink);
	/* After the last result. If it fails, no new file appears. */
	int (*finish)(struct gpuperf_sink *sink);
	void (*free_stream)(struct gp_sink_stream *stream);
	void (*free)(struct gpuperf_sink *sink);
};

/* @path is "-" for standard output, or NULL for a sink that writes nothing. */
int gp_sink_open(const struct gp_sink_ops *ops, const char *path, const struct gpuperf_query *query,
		 struct gpuperf_sink **sink);

/* For formats of timelines, in timeline.c. */

#define GP_TIMELINE_STREAMS 64

/* Without an interval, ask for a row from each report to the next. */
void gp_timeline_query(struct gpuperf_query *query);
/* Returns 0, or -ENODATA if there is nothing to draw. */
int gp_timeline_check(const struct gpuperf_sink *sink);
/* The causes of a row's unmeasured time, but for the wait at the span's edges. */
unsigned int gp_gap_causes(const struct gpuperf_result *result, size_t row);

/* Whether nothing is missing but the time that a rotation takes to switch sets. */
static inline bool gp_gap_is_planned(unsigned int causes, const struct gpuperf_row *row)
{
	return causes == GPUPERF_GAP_SWITCH && row->lost == row->estimated;
}

/* Such as "gap: reset, about 3 reports lost". */
struct gpuperf_text gp_gap_text(unsigned int causes, const struct gpuperf_row *row);

/* The parts of a row's time that were not measured, and in @count how many they are. */
const struct gpuperf_unmeasured *gp_unmeasured_in(const struct gpuperf_result *result, size_t row,
						  size_t *count);

/* The date of a result's moment, or "". */
static inline struct gpuperf_text gp_stream_date(const struct gp_sink_stream *stream,
						 uint64_t time_ns)
{
	return gp_wall_clock_text(&stream->wall_clock, time_ns);
}

/* The formats. */

extern const struct gp_sink_ops gp_table_ops, gp_csv_ops, gp_json_ops, gp_openmetrics_ops,
				gp_perfetto_ops, gp_html_ops, gp_i915_perf_ops, gp_xe_perf_ops,
				gp_folded_ops;

/* A format that can be read. */
struct gp_source_format {
	bool (*recognises)(const uint8_t *start, size_t size);
	/* It takes @input, even if it fails. */
	int (*open)(struct gp_input *input, const char *metrics_file,
		    struct gpuperf_source **source);
	/* Optional: let a source that was just opened leave out reports outside this range. */
	void (*slice)(struct gpuperf_source *source, uint64_t from_ns, uint64_t to_ns);
};

extern const struct gp_source_format gp_gpr_source, gp_igt_source;

#endif /* LIB_FORMATS_SINK_H */
