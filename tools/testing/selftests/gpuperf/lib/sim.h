/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Simulated GPUs for selftests. Documentation/simulator.rst lists the keys.
 *
 * A call that returns no error code prints the cause and aborts the test when
 * it fails. A handle works from any thread, and in a forked child.
 */
#ifndef GPUPERF_SELFTESTS_SIM_H
#define GPUPERF_SELFTESTS_SIM_H

#include <linux/types.h>
#include <stddef.h>

#define SIM_US		1000ULL
#define SIM_MS		1000000ULL
#define SIM_SECOND	1000000000ULL

#define SIM_PRINTF(text, args)	__attribute__((format(printf, text, args)))

struct sim;

struct sim_write {
	__u32 offset;
	__u32 value;
};

/*
 * Takes "MODEL[:PCIID][,key=value...]". The clock is stepped unless that says
 * clock=real. sim_create() is sim_prepare() and then sim_plug().
 */
struct sim *sim_create(const char *format, ...) SIM_PRINTF(1, 2);
struct sim *sim_prepare(const char *format, ...) SIM_PRINTF(1, 2);

/* Removes the GPU, and aborts if it saw a violation that was not expected. Takes NULL. */
void sim_destroy(struct sim *sim);

/* Probes the driver, returning 0 or -errno; and removes it. The model outlives that. */
int sim_plug(struct sim *sim);
void sim_unplug(struct sim *sim);

/* N, "/dev/gpuperfN", and a descriptor for it; @flags are added to O_RDWR. */
unsigned int sim_index(struct sim *sim);
const char *sim_node(struct sim *sim);
int sim_open(struct sim *sim, int flags);

/* Knobs and actions: "key=value[,key=value...]". sim_try_set() returns 0 or -errno. */
void sim_set(struct sim *sim, const char *format, ...) SIM_PRINTF(2, 3);
int sim_try_set(struct sim *sim, const char *format, ...) SIM_PRINTF(2, 3);

/* Lets time pass; returns when every timer and interrupt on the way has been handled. */
void sim_step(struct sim *sim, __u64 ns);

/* Truth, or a knob's value: sim_get(sim, "total.oag.A%d", 7). */
__u64 sim_get(struct sim *sim, const char *format, ...) SIM_PRINTF(2, 3);

/* The same, but 0 for a unit or register that this GPU lacks. */
__u64 sim_get_if_present(struct sim *sim, const char *key);

/* The same as text, such as "violation.0"; and why the last request failed. Free both. */
char *sim_get_text(struct sim *sim, const char *format, ...) SIM_PRINTF(2, 3);
char *sim_error(struct sim *sim);

/* Register writes in order, from number @first, an earlier value of "writes". Free them. */
struct sim_write *sim_writes(struct sim *sim, __u64 first, size_t *count);

#endif /* GPUPERF_SELFTESTS_SIM_H */
