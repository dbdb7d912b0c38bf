/* SPDX-License-Identifier: MIT */
/*
 * A sampler turns one unit's stream into events, and tells the span of time that
 * they cover. It never waits: live.c does that for all samplers at once.
 */
#ifndef LIB_CAPTURE_SAMPLER_H
#define LIB_CAPTURE_SAMPLER_H

#include "rotation.h"

struct gp_sampler;

/* Start the unit. Takes @rotation, even if it fails. */
int gp_sampler_start(struct gp_rotation *rotation, struct gp_sampler **sampler);
void gp_sampler_free(struct gp_sampler *sampler);
struct gp_rotation *gp_sampler_rotation(const struct gp_sampler *sampler);
void gp_sampler_stats(struct gp_sampler *sampler, struct gpuperf_stats *stats);

/* Begin the span now, and drop the reports before it. With a @name, mark the moment too. */
void gp_sampler_begin(struct gp_sampler *sampler, uint32_t tag, const char *name);
void gp_sampler_limit(struct gp_sampler *sampler, uint64_t duration_ns, uint64_t count);
bool gp_sampler_can_mark(const struct gp_sampler *sampler);
void gp_sampler_mark(struct gp_sampler *sampler, uint32_t tag, const char *name);
/* Make all that has been sampled ready to take. Returns how many reports that is. */
uint64_t gp_sampler_flush(struct gp_sampler *sampler);

/* These two work in a child process too. The first ends the span now; call it only once. */
void gp_sampler_end(const struct gp_sampler *sampler, uint32_t tag, const char *name);
void gp_sampler_stop_unit(const struct gp_sampler *sampler);

/* The next reports are of another config, whose sampling may have to be announced first. */
#define GP_SAMPLER_NEW_CONFIG 2

/*
 * Returns 1 with an event, 0 if it must wait or has ended, GP_SAMPLER_NEW_CONFIG,
 * or a negative errno, which gp_sampler_abandon() must follow.
 */
int gp_sampler_next(struct gp_sampler *sampler, struct gpuperf_event *event);
/* Read no more. The rest of the span is a gap. */
void gp_sampler_abandon(struct gp_sampler *sampler);
/* End the span of a sampler that has a duration but no stream, without waiting for the time. */
void gp_sampler_skip_to_end(struct gp_sampler *sampler);

bool gp_sampler_has_stream(const struct gp_sampler *sampler);
bool gp_sampler_has_ended(const struct gp_sampler *sampler);

/* What to wait for: a descriptor or -1, and a time on CLOCK_MONOTONIC. Then say what came. */
int gp_sampler_fd(const struct gp_sampler *sampler);
uint64_t gp_sampler_due_ns(const struct gp_sampler *sampler);
void gp_sampler_wake(struct gp_sampler *sampler, bool readable, uint64_t now_ns);

#endif /* LIB_CAPTURE_SAMPLER_H */
