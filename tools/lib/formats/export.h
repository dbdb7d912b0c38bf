/* SPDX-License-Identifier: MIT */
#ifndef LIB_EXPORT_EXPORT_H
#define LIB_EXPORT_EXPORT_H

#include <stdbool.h>

#include <gpuperf/export.h>

#include "base/outfile.h"
#include "base/source.h"

/* Units in one trace or page. */
#define GP_EXPORT_STREAMS 64

#define GP_EXPORT_NO_STALLS "stall samples have no times, and so no timeline; use 'gpuperf report'"

struct gp_export_ops {
	size_t state_size;
	int (*open)(struct gpuperf_export *exporter, const struct gpuperf_query *query);
	int (*add)(struct gpuperf_export *exporter, const struct gpuperf_event *event);
	int (*finish)(struct gpuperf_export *exporter);
	void (*close)(struct gpuperf_export *exporter);
};

extern const struct gp_export_ops gp_perfetto_ops, gp_html_ops, gp_peer_ops;

struct gpuperf_export {
	enum gpuperf_export_format format;
	const struct gp_export_ops *ops;
	void *state;			/* the format's own, which starts as zeros */
	char *path;
	struct gp_outfile file;
	int error;
	/* Only their notices are used: those about the source, and those about the export. */
	struct gpuperf_source notes;
	struct gpuperf_source notices;
};

/* Make the file, unless it is made. */
int gp_export_start(struct gpuperf_export *exporter);

/* Such as "gpuperf0 dg2 oag (simulated)". */
void gp_export_title(const struct gpuperf_sampling *sampling, char *title, size_t size);

/* What is missing from a row, such as "gap: reset"; NULL if nothing is. */
const char *gp_export_hole(const struct gpuperf_row *row, char *text, size_t size);

#endif /* LIB_EXPORT_EXPORT_H */
