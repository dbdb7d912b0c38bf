/* SPDX-License-Identifier: GPL-2.0-only */
/* The host that puts a model GPU under the real back ends. */
#ifndef GPUPERF_SIM_H
#define GPUPERF_SIM_H

#include <linux/hrtimer.h>
#include <linux/irq_work.h>
#include <linux/mutex.h>
#include <linux/spinlock.h>
#include <linux/xarray.h>

#include "core/host.h"
#include "model/model.h"

#define SIM_ERROR_SIZE	256

struct gpuperf_device;
struct platform_device;

/* Pages by their address, and where the next may go. */
struct sim_space {
	struct xarray pages;
	atomic64_t next;
};

/**
 * struct sim_gpu - one simulated GPU
 * @host: what the driver sees
 * @ops: its operations, less those that an owner would keep for itself
 * @pdev: the GPU's place in sysfs
 * @gdev: the driver's device, while live
 * @suspended: @gdev is suspended
 * @stepped: time moves only when told to
 * @lock: guards @model and everything from here to @expiring
 * @model: the GPU
 * @tick: in real time, runs the model when no register access does
 * @tick_ns: when it is due
 * @credit_ns: CPU time that the model may still spend
 * @credit_since: when that was last brought up to date
 * @timers: the driver's timers, from their start until they are cancelled
 * @hold_timer: they are not to fire
 * @timers_fired: how many have, on a stepped clock
 * @irq_pending: on a stepped clock, the next step has an interrupt to deliver
 * @expiring: held while a step runs a timer's callback
 * @irq: the GPU's interrupt number
 * @irq_work: raises it, in hard interrupt context
 * @bus: pages by bus address
 * @virtual: pages by GPU virtual address
 * @mapped_pages: how many the two hold
 * @power_refs: runtime power references
 * @power_error: the GPU will not power up
 * @dma_error: no page can be mapped for it
 *
 * Whoever owns a &struct sim_gpu serialises the sim_gpu_*() calls on it.
 */
struct sim_gpu {
	struct gpuperf_host host;
	struct gpuperf_host_ops ops;
	struct platform_device *pdev;
	struct gpuperf_device *gdev;
	bool suspended;
	bool stepped;

	spinlock_t lock; /* see above */
	struct model *model;
	struct hrtimer tick;
	u64 tick_ns;
	u64 credit_ns;
	u64 credit_since;
	struct list_head timers;
	bool hold_timer;
	u64 timers_fired;
	bool irq_pending;
	struct mutex expiring; /* see above */

	int irq;
	struct irq_work irq_work;
	struct sim_space bus;
	struct sim_space virtual;
	atomic64_t mapped_pages;
	atomic64_t power_refs;
	bool power_error;
	bool dma_error;
};

static inline struct sim_gpu *to_sim(struct gpuperf_host *host)
{
	return container_of(host, struct sim_gpu, host);
}

/* gpu.c. A failure leaves a sentence in @error, which holds %SIM_ERROR_SIZE bytes. */
struct sim_gpu *sim_gpu_create(const char *name, bool stepped, char *error);
void sim_gpu_destroy(struct sim_gpu *gpu);
int sim_gpu_plug(struct sim_gpu *gpu, char *error);
void sim_gpu_unplug(struct sim_gpu *gpu);
void sim_gpu_suspend(struct sim_gpu *gpu, bool suspend);
void sim_violation(void *context, const char *text, bool expected);

/* configfs.c */
int sim_configfs_init(const char *name);
void sim_configfs_exit(void);

/* control.c */
struct sim_gpu *sim_gpu_build(const char *spec, char *error);
int sim_gpu_control(struct sim_gpu *gpu, const char *settings, char *error);
int sim_gpu_query(struct sim_gpu *gpu, const char *key, char *reply, char *error);

/* clock.c. Between sim_enter() and sim_leave(), the model is locked and up to date. */
u64 sim_clock_init(struct sim_gpu *gpu);
void sim_clock_fini(struct sim_gpu *gpu);
unsigned long sim_enter(struct sim_gpu *gpu) __acquires(&gpu->lock);
void sim_leave(struct sim_gpu *gpu, unsigned long flags) __releases(&gpu->lock);
bool sim_out_of_time(void *context);
void sim_gpu_hold_timer(struct sim_gpu *gpu, bool hold);
int sim_gpu_step(struct sim_gpu *gpu, u64 ns);

/* irq.c */
int sim_irq_init(struct sim_gpu *gpu);
void sim_irq_fini(struct sim_gpu *gpu);
void sim_interrupt(void *context);
void sim_irq_deliver(struct sim_gpu *gpu);
int sim_request_irq(struct gpuperf_host *host, irq_handler_t handler, void *data);
void sim_free_irq(struct gpuperf_host *host, void *data);

/* memory.c */
void sim_memory_init(struct sim_gpu *gpu);
void sim_memory_fini(struct sim_gpu *gpu);
bool sim_dma_write(void *context, u64 address, const void *data, u32 size);
bool sim_virtual_write(void *context, u64 address, const void *data, u32 size);
int sim_virtual_map(struct gpuperf_host *host, struct page **pages, unsigned int count,
		    u64 *address);
void sim_virtual_unmap(struct gpuperf_host *host, u64 address);

#endif /* GPUPERF_SIM_H */
