/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_EXPORT_H
#define LIBGPUPERF_EXPORT_H

#include <gpuperf/sink.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * enum gpuperf_export_format - what to convert events to
 * @GPUPERF_EXPORT_PERFETTO: a Perfetto trace of counter tracks
 * @GPUPERF_EXPORT_HTML: one page, which needs no network, of timelines and totals
 * @GPUPERF_EXPORT_I915_PERF: the raw reports of one OA set, for i915-perf-reader
 * @GPUPERF_EXPORT_XE_PERF: the same, for xe-perf-reader
 * @GPUPERF_EXPORT_FOLDED: EU stall samples as folded stacks, for flame graphs
 */
enum gpuperf_export_format {
	GPUPERF_EXPORT_PERFETTO,
	GPUPERF_EXPORT_HTML,
	GPUPERF_EXPORT_I915_PERF,
	GPUPERF_EXPORT_XE_PERF,
	GPUPERF_EXPORT_FOLDED,
};

/**
 * gpuperf_export_open() - make an exporter: a sink that writes a file for another tool
 * @format: what to convert events to
 * @path: the file, or "-" for standard output. It appears only once it is whole
 * @query: NULL, or the metrics, interval and time range of a trace or a page; it
 *	takes no flags. Without an interval, each pair of reports gives a value
 * @exporter: set to the sink
 *
 * &struct gpuperf_export and the calls that are defined below are names for the sink's.
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_export_open(enum gpuperf_export_format format, const char *path,
			const struct gpuperf_query *query, struct gpuperf_sink **exporter);

#define gpuperf_export		gpuperf_sink
#define gpuperf_export_add	gpuperf_sink_add
#define gpuperf_export_note	gpuperf_sink_note
#define gpuperf_export_finish	gpuperf_sink_finish
#define gpuperf_export_notice	gpuperf_sink_notice
#define gpuperf_export_close	gpuperf_sink_close

/**
 * gpuperf_export_name() - name a format of exports
 * @format: an &enum gpuperf_export_format
 *
 * Return: a word such as "html", or NULL after the last format.
 */
const char *gpuperf_export_name(unsigned int format);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_EXPORT_H */
