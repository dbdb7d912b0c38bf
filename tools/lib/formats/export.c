// SPDX-License-Identifier: MIT
/* What the export formats have in common. */

#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "export.h"
#include "base/sized.h"

static const struct gp_export_ops *const formats[] = {
	[GPUPERF_EXPORT_PERFETTO] = &gp_perfetto_ops,
	[GPUPERF_EXPORT_HTML] = &gp_html_ops,
	[GPUPERF_EXPORT_I915_PERF] = &gp_peer_ops,
	[GPUPERF_EXPORT_XE_PERF] = &gp_peer_ops,
};

int gpuperf_export_open(enum gpuperf_export_format format, const char *path,
			const struct gpuperf_query *query, struct gpuperf_export **exporter)
{
	struct gpuperf_query copy = {};
	struct gpuperf_export *new;
	int ret = query ? gp_copy_sized(&copy, sizeof(copy), query, "gpuperf_query") : 0;

	if (ret)
		return ret;
	if (format >= sizeof(formats) / sizeof(*formats) || copy.flags || !path)
		return gp_fail(EINVAL,
			       "an export needs a known format, a path, and a query with no flags");

	new = calloc(1, sizeof(*new));
	if (!new)
		return gp_no_memory();

	copy.size = sizeof(copy);
	copy.flags = copy.interval_ns ? 0 : GPUPERF_QUERY_EACH;
	new->format = format;
	new->ops = formats[format];
	new->state = calloc(1, new->ops->state_size);
	new->path = strdup(path);
	ret = new->state && new->path ? new->ops->open(new, &copy) : gp_no_memory();
	if (ret)
		gpuperf_export_close(new);
	else
		*exporter = new;
	return ret;
}

int gp_export_start(struct gpuperf_export *exporter)
{
	return exporter->file.name ? 0 : gp_outfile_open(&exporter->file, exporter->path);
}

int gpuperf_export_add(struct gpuperf_export *exporter, const struct gpuperf_event *event)
{
	if (!exporter->error && event->sampling->stream >= GP_EXPORT_STREAMS)
		exporter->error = gp_fail(E2BIG,
					  "an export holds at most %d units; choose with -D and -u",
					  GP_EXPORT_STREAMS);
	if (!exporter->error)
		exporter->error = exporter->ops->add(exporter, event) ?:
				  gp_outfile_status(&exporter->file);
	return exporter->error;
}

void gpuperf_export_note(struct gpuperf_export *exporter, const char *text)
{
	gp_source_notice(&exporter->notes, "%s", text);
}

int gpuperf_export_finish(struct gpuperf_export *exporter)
{
	int ret = exporter->error ?: exporter->ops->finish(exporter);

	if (!ret && !exporter->file.name)
		ret = gp_fail(ENODATA,
			      "there is nothing to export: no two reports with metrics are in range");
	exporter->error = ret ?: -EBADF;
	return ret ?: gp_outfile_close(&exporter->file);
}

const char *gpuperf_export_notice(const struct gpuperf_export *exporter, size_t index)
{
	return gpuperf_source_notice(&exporter->notices, index);
}

void gpuperf_export_close(struct gpuperf_export *exporter)
{
	if (!exporter)
		return;

	if (exporter->state && exporter->ops->close)
		exporter->ops->close(exporter);
	gp_outfile_close(&exporter->file);
	free(exporter->state);
	free(exporter->path);
	gp_notices_free(&exporter->notices.notices);
	free(exporter);
}

void gp_export_title(const struct gpuperf_sampling *sampling, char *title, size_t size)
{
	const struct gpuperf_gpu *gpu = sampling->gpu;

	snprintf(title, size, "gpuperf%u %s %s%s", gpu->index, gpu->info->platform,
		 sampling->unit->name,
		 gpu->info->flags & GPUPERF_DEVICE_SIMULATED ? " (simulated)" : "");
}

const char *gp_export_hole(const struct gpuperf_row *row, char *text, size_t size)
{
	const char *cause = row->gap ? gpuperf_gap_name(row->gap) : "slow reader";

	if (row->lost)
		snprintf(text, size, "gap: %s, %s%ju reports lost", cause,
			 row->estimated ? "about " : "", row->lost);
	else if (row->gap)
		snprintf(text, size, "gap: %s", cause);
	return row->lost || row->gap ? text : NULL;
}
