/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_EXPORT_H
#define LIBGPUPERF_EXPORT_H

#include <gpuperf/analysis.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * enum gpuperf_export_format - what to convert events to
 * @GPUPERF_EXPORT_PERFETTO: a Perfetto trace of GPU counter tracks
 * @GPUPERF_EXPORT_HTML: one page, which needs no network, of timelines and totals
 * @GPUPERF_EXPORT_I915_PERF: the raw reports of one OA set, for i915-perf-reader
 * @GPUPERF_EXPORT_XE_PERF: the same, for xe-perf-reader
 */
enum gpuperf_export_format {
	GPUPERF_EXPORT_PERFETTO,
	GPUPERF_EXPORT_HTML,
	GPUPERF_EXPORT_I915_PERF,
	GPUPERF_EXPORT_XE_PERF,
};

struct gpuperf_export;

/**
 * gpuperf_export_open() - make an exporter, which converts a source's events
 * @format: what to convert them to
 * @path: the file, or "-" for standard output. Only its owner may read it, and
 *	one that exists is kept, with ".old" after its name
 * @query: NULL, or the metrics, interval and time range of a trace or a page; it
 *	takes no flags. Without an interval, each pair of reports gives a value
 * @exporter: set to the exporter
 *
 * The file is made only once there is something to put in it.
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_export_open(enum gpuperf_export_format format, const char *path,
			const struct gpuperf_query *query, struct gpuperf_export **exporter);

/**
 * gpuperf_export_add() - convert an event
 * @exporter: the exporter
 * @event: a source's next event
 *
 * Return: 0 or a negative errno, which later calls return too.
 */
int gpuperf_export_add(struct gpuperf_export *exporter, const struct gpuperf_event *event);

/**
 * gpuperf_export_note() - pass on a notice about the source, for a page to show
 * @exporter: the exporter
 * @text: the notice
 */
void gpuperf_export_note(struct gpuperf_export *exporter, const char *text);

/**
 * gpuperf_export_finish() - complete the file, before the source is closed
 * @exporter: the exporter
 *
 * Return: 0 or a negative errno; -ENODATA if there was nothing to export.
 */
int gpuperf_export_finish(struct gpuperf_export *exporter);

/**
 * gpuperf_export_notice() - what the user should know about the export
 * @exporter: a finished exporter
 * @index: which notice, from 0
 *
 * Return: a sentence, such as what the format cannot hold, or NULL after the last.
 */
const char *gpuperf_export_notice(const struct gpuperf_export *exporter, size_t index);

/**
 * gpuperf_export_close() - free an exporter
 * @exporter: the exporter, or NULL
 */
void gpuperf_export_close(struct gpuperf_export *exporter);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_EXPORT_H */
