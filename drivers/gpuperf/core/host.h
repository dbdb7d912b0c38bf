/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The seam below the back ends: registers, DMA, the interrupt and time. The PCI
 * host and the simulator implement it, and nothing above can tell which did.
 */
#ifndef GPUPERF_CORE_HOST_H
#define GPUPERF_CORE_HOST_H

#include <linux/atomic.h>
#include <linux/gpuperf.h>
#include <linux/hrtimer.h>
#include <linux/interrupt.h>
#include <linux/list.h>
#include <linux/types.h>

struct device;
struct gpuperf_host;
struct page;

/**
 * struct gpuperf_timer - a one-shot timer on the host's clock
 * @expire: called in soft interrupt or process context; may start the timer again
 * @hrtimer: calls @expire, for a host that runs in real time
 * @node: for a host that keeps its own list of timers; starts out empty
 * @expires_ns: likewise the host's to use
 */
struct gpuperf_timer {
	void (*expire)(struct gpuperf_timer *timer);
	struct hrtimer hrtimer;
	struct list_head node;
	u64 expires_ns;
};

/**
 * struct gpuperf_host_ops - how to reach one GPU
 * @read32: read a register; any context
 * @write32: write a register; any context
 * @read64: read a page table entry in one access; any context
 * @write64: write a page table entry in one access; any context
 * @read_config: read a word of PCI configuration space
 * @map_memory: optional, once: have @read64 and @write64 reach @size bytes from @offset
 *	at a physical @address, and not through the BAR. -EOPNOTSUPP in a virtual machine
 * @power_get: keep the device powered; counted; may sleep
 * @power_put: undo @power_get
 * @clocks_pinned: beside amdgpu: 1 if a stable power state keeps the graphics core
 *	powered, 0 if none does, or a negative errno while amdgpu resets; may sleep
 * @with_clocks_pinned: likewise: enter such a state, call @action if that worked, and
 *	put back the level that root had set; may sleep
 * @dma_map: let the device write a page, at a bus address of @bits bits at most
 * @dma_unmap: undo @dma_map
 * @gpu_map: map pages in a row in the GPU's own address space. NULL where another
 *	driver owns that space, so that user space must bring a mapped buffer
 * @gpu_unmap: undo @gpu_map
 * @request_irq: call @handler in a thread for each interrupt. NULL where
 *	another driver owns the interrupt
 * @free_irq: undo @request_irq, and wait for a running handler
 * @now: read an &enum gpuperf_cpu_clock; any context
 * @delay: let time pass, sleeping if @may_sleep. It runs no timer or handler
 *	in the caller's context, so the caller may hold locks that those take
 * @timer_start: set or move a timer, to a monotonic time; any context
 * @timer_cancel: stop a timer and wait for its callback; may sleep
 */
struct gpuperf_host_ops {
	u32 (*read32)(struct gpuperf_host *host, u32 offset);
	void (*write32)(struct gpuperf_host *host, u32 offset, u32 value);
	u64 (*read64)(struct gpuperf_host *host, u32 offset);
	void (*write64)(struct gpuperf_host *host, u32 offset, u64 value);
	u16 (*read_config)(struct gpuperf_host *host, u32 offset);
	int (*map_memory)(struct gpuperf_host *host, u32 offset, u64 address, u32 size);
	int (*power_get)(struct gpuperf_host *host);
	void (*power_put)(struct gpuperf_host *host);
	int (*clocks_pinned)(struct gpuperf_host *host);
	void (*with_clocks_pinned)(struct gpuperf_host *host, void (*action)(void *data),
				   void *data);
	int (*dma_map)(struct gpuperf_host *host, struct page *page, unsigned int bits,
		       dma_addr_t *address);
	void (*dma_unmap)(struct gpuperf_host *host, dma_addr_t address);
	int (*gpu_map)(struct gpuperf_host *host, struct page **pages, unsigned int count,
		       u64 *address);
	void (*gpu_unmap)(struct gpuperf_host *host, u64 address);
	int (*request_irq)(struct gpuperf_host *host, irq_handler_t handler, void *data);
	void (*free_irq)(struct gpuperf_host *host, void *data);
	u64 (*now)(struct gpuperf_host *host, enum gpuperf_cpu_clock clock);
	void (*delay)(struct gpuperf_host *host, u32 us, bool may_sleep);
	void (*timer_start)(struct gpuperf_host *host, struct gpuperf_timer *timer, u64 ns);
	void (*timer_cancel)(struct gpuperf_host *host, struct gpuperf_timer *timer);
};

/**
 * enum gpuperf_owner - the graphics driver that gpuperf works beside
 * @GPUPERF_OWNER_NONE: gpuperf is the sole driver
 * @GPUPERF_OWNER_I915: i915, with GuC loaded
 * @GPUPERF_OWNER_XE: xe
 * @GPUPERF_OWNER_AMDGPU: amdgpu
 */
enum gpuperf_owner {
	GPUPERF_OWNER_NONE,
	GPUPERF_OWNER_I915,
	GPUPERF_OWNER_XE,
	GPUPERF_OWNER_AMDGPU,
};

#define GPUPERF_AMD_MAX_SES	8
#define GPUPERF_AMD_MAX_SAS	2

/**
 * struct gpuperf_amd_facts - a GPU as amdgpu describes it, which takes no register access
 * @tick_khz: rate of its timestamps
 * @max_khz: its highest shader clock, which some APUs give as 0 or far too low
 * @l2_slices: its L2 slices, with those that are fused off; 0 if that is not known
 * @l2_disabled: its L2 slices that are fused off
 * @rbs: the render back ends of each shader array, with those that are fused off; or 0
 * @rb_disabled: its render back ends that are fused off, counted over physical arrays
 * @ses: its shader engines, with those that are fused off; 0 if amdgpu was not asked
 * @cus: the working compute units of each physical shader engine and array
 */
struct gpuperf_amd_facts {
	u32 tick_khz;
	u32 max_khz;
	u32 l2_slices;
	u64 l2_disabled;
	u32 rbs;
	u64 rb_disabled;
	u32 ses;
	u32 cus[GPUPERF_AMD_MAX_SES][GPUPERF_AMD_MAX_SAS];
};

/**
 * struct gpuperf_host - one GPU, as its host presents it
 * @ops: how to reach it
 * @dev: parent of the character device; its name is the GPU's address
 * @vendor_id: PCI vendor
 * @device_id: PCI device
 * @revision: PCI revision
 * @gc_version: AMD: the graphics core's major, minor and revision, a byte each; or 0
 * @mmio_size: bytes of register space
 * @owner: who else drives it
 * @amd: beside amdgpu, what that says of the GPU. Otherwise only its two masks are set
 * @simulated: for the device query alone; no back end may look
 * @keeps: the host outlives its device, and will call &gpuperf_backend.forget
 * @kept: the back end's, from one device of a host that @keeps to the next
 * @reads: register reads so far
 * @writes: register writes so far
 */
struct gpuperf_host {
	const struct gpuperf_host_ops *ops;
	struct device *dev;
	u16 vendor_id;
	u16 device_id;
	u8 revision;
	u32 gc_version;
	u64 mmio_size;
	enum gpuperf_owner owner;
	struct gpuperf_amd_facts amd;
	bool simulated;
	bool keeps;
	void *kept;
	atomic64_t reads;
	atomic64_t writes;
};

static inline u32 gpuperf_read32(struct gpuperf_host *host, u32 offset)
{
	atomic64_inc(&host->reads);
	return host->ops->read32(host, offset);
}

static inline void gpuperf_write32(struct gpuperf_host *host, u32 offset, u32 value)
{
	atomic64_inc(&host->writes);
	host->ops->write32(host, offset, value);
}

static inline u64 gpuperf_read64(struct gpuperf_host *host, u32 offset)
{
	atomic64_inc(&host->reads);
	return host->ops->read64(host, offset);
}

static inline void gpuperf_write64(struct gpuperf_host *host, u32 offset, u64 value)
{
	atomic64_inc(&host->writes);
	host->ops->write64(host, offset, value);
}

static inline u64 gpuperf_now(struct gpuperf_host *host)
{
	return host->ops->now(host, GPUPERF_CLOCK_MONOTONIC);
}

/* The four time operations of a host that runs in real time. */
u64 gpuperf_real_now(struct gpuperf_host *host, enum gpuperf_cpu_clock clock);
void gpuperf_real_delay(struct gpuperf_host *host, u32 us, bool may_sleep);
void gpuperf_real_timer_start(struct gpuperf_host *host, struct gpuperf_timer *timer, u64 ns);
void gpuperf_real_timer_cancel(struct gpuperf_host *host, struct gpuperf_timer *timer);

void gpuperf_timer_init(struct gpuperf_timer *timer, void (*expire)(struct gpuperf_timer *));

#endif /* GPUPERF_CORE_HOST_H */
