/* SPDX-License-Identifier: MIT */
/* The parts of a table for people. */
#ifndef LIB_FORMATS_TEXT_TABLE_H
#define LIB_FORMATS_TEXT_TABLE_H

#include "text.h"

/* Turn spaces into line ends, so that what was written from byte @start on fits @width. */
void gp_table_wrap(struct gp_writer *out, size_t start, size_t width);

/* A value in its scaled units, with a mark if it is too low or a bound; or "-". */
struct gpuperf_text gp_table_value(const struct gpuperf_column *column, size_t row,
				   const char *units);

/* Such as "(scaled, may be low)"; or "" if there is nothing to say of the value. */
struct gpuperf_text gp_table_remark(const struct gpuperf_column *column, size_t row);

/* @before, and the deviation as a part of the mean, such as "+-1.5%"; or "" if there is none. */
struct gpuperf_text gp_table_spread(const struct gpuperf_spread *spread, const char *before);

/* A line for each metric of a row. */
int gp_table_list(struct gpuperf_sink *sink, const struct gp_text_stream *stream,
		  const struct gpuperf_result *result, size_t row);

/* The parts of the GPU and the verdict, if the row has a summary. */
void gp_table_summary(struct gpuperf_sink *sink, const struct gpuperf_result *result, size_t row);

/* The rows of processes, which follow the first. */
int gp_table_processes(struct gpuperf_sink *sink, const struct gp_text_stream *stream,
		       const struct gpuperf_result *result);

/* EU stall samples by reason, kernel, source line and address. */
void gp_table_profile(struct gpuperf_sink *sink, const struct gpuperf_profile *profile);

/* A line for each name of regions; and for one name, its counts, and its metrics. */
void gp_table_region_overview(struct gpuperf_sink *sink, const struct gpuperf_result *result);
void gp_table_region_title(struct gp_writer *out, const struct gpuperf_region *region);
void gp_table_region_list(struct gpuperf_sink *sink, const struct gp_text_stream *stream,
			  const struct gpuperf_result *result, size_t row);

#endif /* LIB_FORMATS_TEXT_TABLE_H */
