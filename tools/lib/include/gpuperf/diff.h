/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_DIFF_H
#define LIBGPUPERF_DIFF_H

#include <gpuperf/analysis.h>
#include <gpuperf/sheet.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * DOC: Comparing
 *
 * A diff sets the totals of two sources, A and B, side by side. Units are paired
 * by name, in order, and metrics by symbol; if each source has one unit, those
 * two are paired. What only one side measured is shown, with no change.
 */

struct gpuperf_diff;

/**
 * gpuperf_diff_new() - start a comparison
 * @query: NULL, or the metrics and time range; it takes no flags or interval
 * @diff: set to the comparison
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_diff_new(const struct gpuperf_query *query, struct gpuperf_diff **diff);

/**
 * gpuperf_diff_add() - take in an event
 * @diff: the comparison
 * @side: 0 for A, 1 for B
 * @event: that source's next event
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_diff_add(struct gpuperf_diff *diff, unsigned int side,
		     const struct gpuperf_event *event);

/**
 * gpuperf_diff_finish() - compare, while both sources are still open
 * @diff: the comparison, which can then only be freed
 * @sheet: set to a row for each figure, for gpuperf_sheet_free()
 *
 * Return: 0 or a negative errno; -ENODATA if a side measured nothing.
 */
int gpuperf_diff_finish(struct gpuperf_diff *diff, struct gpuperf_sheet **sheet);

/**
 * gpuperf_diff_free() - free a comparison
 * @diff: the comparison, or NULL
 */
void gpuperf_diff_free(struct gpuperf_diff *diff);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_DIFF_H */
