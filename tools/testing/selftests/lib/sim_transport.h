/* SPDX-License-Identifier: GPL-2.0-only */
/* How sim.c reaches a model. */
#ifndef GPUPERF_SELFTESTS_SIM_TRANSPORT_H
#define GPUPERF_SELFTESTS_SIM_TRANSPORT_H

#define SIM_TEXT_SIZE	4096

/**
 * struct sim_transport - a way to a model. Calls that return int give 0 or -errno
 * @create: make a GPU that no driver has yet, and return its handle in @gpu even
 *	on failure, for @error. It is to be stepped if it can be, unless @spec
 *	names a clock
 * @destroy: remove it
 * @plug: probe the driver; returns N of /dev/gpuperfN
 * @unplug: remove the driver, if it is there
 * @set: apply settings
 * @get: read a key into %SIM_TEXT_SIZE bytes. "stepped" says whether "step" can be set
 * @error: likewise, why the last call failed
 */
struct sim_transport {
	int (*create)(const char *spec, void **gpu);
	int (*destroy)(void *gpu);
	int (*plug)(void *gpu);
	int (*unplug)(void *gpu);
	int (*set)(void *gpu, const char *settings);
	int (*get)(void *gpu, const char *key, char *reply);
	int (*error)(void *gpu, char *text);
};

extern const struct sim_transport sim_configfs;

#endif /* GPUPERF_SELFTESTS_SIM_TRANSPORT_H */
