/* SPDX-License-Identifier: MIT */
/* AMD's events by name, and how many of them a GPU can count at once. */
#ifndef LIB_METRICS_AMD_EVENTS_H
#define LIB_METRICS_AMD_EVENTS_H

#include <stdbool.h>

#include <gpuperf/amd_blocks.h>
#include <gpuperf/source.h>

/* GFX11.5 has the events of GFX11. */
enum gp_amd_generation { GP_GFX10, GP_GFX10_3, GP_GFX11, GP_GFX12, GP_AMD_GENERATIONS };

enum gp_amd_generation gp_amd_generation(const struct gpuperf_gpu *gpu);

/* An event, as one generation has it. @counter has the width that it needs. */
struct gp_amd_event {
	const char *name;
	const char *description;
	const char *units;
	struct gpuperf_counter counter;
};

/* Step through a generation's events. Start *@cursor at 0. Returns false after the last. */
bool gp_amd_next_event(enum gp_amd_generation generation, size_t *cursor,
		       struct gp_amd_event *event);

/* Letter case does not matter. */
bool gp_amd_find_event(enum gp_amd_generation generation, const char *name,
		       struct gp_amd_event *event);

/* Whether any generation has an event of this name. */
bool gp_amd_is_event(const char *name);

/* Whether the event can fire so often that a 16-bit counter would saturate. */
bool gp_amd_needs_32_bits(enum gp_amd_generation generation, const struct gpuperf_counter *counter);

/* The counters that are taken in each block. Start it zeroed. */
struct gp_amd_usage {
	uint16_t narrow[GPUPERF_BLOCK_LIMIT];
	uint16_t wide[GPUPERF_BLOCK_LIMIT];
};

/* Take a counter, unless its block is full. */
bool gp_amd_take_counter(struct gp_amd_usage *usage, enum gp_amd_generation generation,
			 const struct gpuperf_counter *counter);

#endif /* LIB_METRICS_AMD_EVENTS_H */
