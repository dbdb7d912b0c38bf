/* SPDX-License-Identifier: MIT */
/* One GPU's usage, as running totals. Monitors and the back end's streams both poll it. */
#ifndef LIB_CAPTURE_BACKENDS_DRM_USAGE_H
#define LIB_CAPTURE_BACKENDS_DRM_USAGE_H

#include "clients.h"
#include "power.h"
#include "sensors.h"

enum gp_usage_flags {
	/* Read a GPU that is awake, even if that keeps it so. */
	GP_USAGE_NO_REST = 1 << 0,
	/* Our own counters keep it out of RC6, which then says nothing about its work. */
	GP_USAGE_HELD_AWAKE = 1 << 1,
};

/* It starts zeroed. */
struct gp_usage {
	struct gpuperf_usage public;
	struct gp_card card;
	ino_t card_inode;
	const struct gp_graphics_driver *driver;
	struct gp_clients clients;
	struct gp_sensors sensors;
	struct gp_power power;

	/* Time that the totals of busy time and of processes have yet to take in. */
	uint64_t busy_pending_ns;
	uint64_t engines_pending_ns;
	/* The part of the first in which the GPU may have had work, and whether it slept. */
	uint64_t unknown_ns;
	bool slept;

	/* The latest running totals, or NaN, and when each was read. */
	double totals[GP_READINGS];
	uint64_t totals_ns[GP_READINGS];
	double rc6_excess_ns[GP_MAX_GTS];
	/* For how long the first GT has had no RC6, and whether the cause is other than work. */
	uint64_t rc6_absent_ns;
	bool rc6_held_off;
	uint64_t reading_cost_ns;
	/* The sum, over refreshes, of what the processes gained on the busiest class of engine. */
	uint64_t processes_busy_ns;
};

/* Follow @card, at first and whenever it comes back; or if that is NULL, note that it has gone. */
int gp_usage_bind(struct gp_usage *usage, const struct gp_card *card);
/* False once the driver has let go of the GPU, even if it has taken it again. */
bool gp_usage_is_bound(const struct gp_usage *usage);
void gp_usage_release(struct gp_usage *usage);
/* Update the scan first. */
int gp_usage_refresh(struct gp_usage *usage, struct gp_scan *scan, unsigned int flags);

#endif /* LIB_CAPTURE_BACKENDS_DRM_USAGE_H */
