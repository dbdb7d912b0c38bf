/* SPDX-License-Identifier: MIT */
/* Every GPU that some back end can reach, and its number. */
#ifndef LIB_CAPTURE_BACKENDS_MACHINE_H
#define LIB_CAPTURE_BACKENDS_MACHINE_H

#include <stdbool.h>

#include "cards.h"

struct gp_machine_gpu {
	unsigned int index;
	bool has_node;			/* /dev/gpuperfN */
	const struct gp_card *card;	/* NULL with no graphics driver */
};

struct gp_machine {
	struct gp_machine_gpu gpus[GPUPERF_MAX_DEVICES];	/* in rising order */
	size_t count;
	struct gp_card *cards;
};

/* Opens nothing. After a failure there is nothing to release. */
int gp_machine_find(struct gp_machine *machine);
void gp_machine_release(struct gp_machine *machine);

/* choice.c: through the best back end that works, and through drm, which wakes nothing. */
int gp_machine_open(const struct gp_machine_gpu *gpu, struct gpuperf_device **device);
int gp_machine_open_drm(const struct gp_machine_gpu *gpu, struct gpuperf_device **device);

#endif /* LIB_CAPTURE_BACKENDS_MACHINE_H */
