/* SPDX-License-Identifier: MIT */
/*
 * A namer finds the processes behind the context ids in one GPU's OAG reports. It watches a live
 * source's events, which bring those reports and the drm unit's facts, and adds facts of its own.
 * Names are an extra, so a namer that cannot go on takes them back and fails nothing.
 */
#ifndef LIB_CAPTURE_NAMER_H
#define LIB_CAPTURE_NAMER_H

#include "rotation.h"

struct gp_namer;

/* Returns NULL unless names are wanted and can be had. Else it sets the unit's flag for them. */
struct gp_namer *gp_namer_new(const struct gp_rotation *rotation);
void gp_namer_free(struct gp_namer *namer);

/* Show it each event of the source. */
void gp_namer_watch(struct gp_namer *namer, const struct gpuperf_event *event);
/* Returns true with an event of its own. */
bool gp_namer_next(struct gp_namer *namer, struct gpuperf_event *event);

#endif /* LIB_CAPTURE_NAMER_H */
