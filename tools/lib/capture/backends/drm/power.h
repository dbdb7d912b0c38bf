/* SPDX-License-Identifier: MIT */
/* When a GPU may be read without keeping it from runtime suspend. Asking wakes nothing. */
#ifndef LIB_CAPTURE_BACKENDS_DRM_POWER_H
#define LIB_CAPTURE_BACKENDS_DRM_POWER_H

#include <limits.h>
#include <stdbool.h>

#include "capture/backends/cards.h"

struct gp_power {
	char folder[PATH_MAX];		/* of the device's power files */
	bool asleep;			/* or on its way there or back */
	bool known;			/* these two have been read */
	long long active_ns;
	long long suspended_ms;
	uint64_t worked_ns;		/* when it was last seen to work, or first seen awake */
	uint64_t rest_until_ns;
	unsigned int rests;		/* in a row */
};

/* How the time since the last gp_power_check() went. */
struct gp_power_span {
	bool slept;
	uint64_t asleep_ns;
	/* If it fell asleep, it had been idle for this long, perhaps since an earlier span. */
	uint64_t idle_ns;
};

/* @card may be NULL. */
void gp_power_bind(struct gp_power *power, const struct gp_card *card);
/* If counters are likely to hold it awake, @held saves work, but may miss a suspend's start. */
struct gp_power_span gp_power_check(struct gp_power *power, uint64_t elapsed_ns, bool held);
/* For a GPU that is awake. */
bool gp_power_allows_reading(const struct gp_power *power, uint64_t now_ns);
/* Whether the kernel says that nothing holds the GPU, and so that it has no work now. */
bool gp_power_is_unused(const struct gp_power *power);
/* Say what a reading that has just ended found. */
void gp_power_note_reading(struct gp_power *power, bool idle);

#endif /* LIB_CAPTURE_BACKENDS_DRM_POWER_H */
