/* SPDX-License-Identifier: MIT */
/*
 * One GPU's clients and the processes that hold them. A client is an open file of one of its
 * nodes, which several descriptors and processes may share.
 */
#ifndef LIB_CAPTURE_BACKENDS_DRM_CLIENTS_H
#define LIB_CAPTURE_BACKENDS_DRM_CLIENTS_H

#include "capture/backends/cards.h"
#include "engines.h"
#include "process.h"

struct gp_process {
	struct gpuperf_process public;	/* its id is 0 until it is listed */
	struct gp_process_stat stat;
	bool changed;			/* its name, cgroup, flags or id, in the latest update */
	bool present;
	bool owns_a_client;
	bool only_shares;
	bool predates_us;		/* and has yet to be read */
};

/* It starts zeroed. */
struct gp_clients {
	struct gp_process **processes;
	size_t nr_processes;
	/* Those for &gpuperf_usage.processes. */
	const struct gpuperf_process **listed;
	size_t nr_listed;
	uint32_t last_id;

	struct gp_client *clients;
	size_t nr_clients;
	struct gp_engines engines;
	/* Some client's fdinfo has no engine time, as under i915's GuC in Linux 6.1. */
	bool lacks_time;

	/* As of the last update, and of the last two at which all time was accounted for. */
	bool updated;
	uint64_t passes;
	uint64_t settled_ns;
	uint64_t settled_boot_ns;
	uint64_t settled_opens[2];
};

enum gp_clients_action {
	GP_CLIENTS_READ,
	/* These two read no fdinfo. With the second, nothing can have run. */
	GP_CLIENTS_LIST,
	GP_CLIENTS_LIST_ASLEEP,
};

/* @card is NULL once the GPU has gone. @omits_zero: its fdinfo leaves out unused engines. */
int gp_clients_update(struct gp_clients *clients, struct gp_scan *scan, const struct gp_card *card,
		      enum gp_clients_action action, bool omits_zero);
void gp_clients_release(struct gp_clients *clients);

#endif /* LIB_CAPTURE_BACKENDS_DRM_CLIENTS_H */
