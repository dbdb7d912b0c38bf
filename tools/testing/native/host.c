// SPDX-License-Identifier: GPL-2.0-only
/* The host seam on the model. A bus address is a page's own, less a constant. */

#include "gpu.h"

#define START_NS	(1000 * NSEC_PER_SEC)
#define GPU_ADDRESS	BIT_ULL(40)

/* Where bus address 0 would be: all pages lie within 1 GiB of each other. */
static uintptr_t bus_base;

struct model *native_enter(struct gpuperf_host *host)
{
	const struct native_hooks *hooks = &to_native(host)->hooks;

	if (hooks->model)
		hooks->model(hooks->data, true);
	return to_native(host)->model;
}

void native_leave(struct gpuperf_host *host)
{
	const struct native_hooks *hooks = &to_native(host)->hooks;

	if (hooks->model)
		hooks->model(hooks->data, false);
}

static u32 read32(struct gpuperf_host *host, u32 offset)
{
	const struct native_hooks *hooks = &to_native(host)->hooks;
	u32 value = model_read32(native_enter(host), offset);

	native_leave(host);
	return hooks->read ? hooks->read(hooks->data, offset, value) : value;
}

static void write32(struct gpuperf_host *host, u32 offset, u32 value)
{
	const struct native_hooks *hooks = &to_native(host)->hooks;

	if (hooks->write)
		hooks->write(hooks->data, offset, value);
	model_write32(native_enter(host), offset, value);
	native_leave(host);
}

static u64 read64(struct gpuperf_host *host, u32 offset)
{
	return model_read64(to_native(host)->model, offset);
}

static void write64(struct gpuperf_host *host, u32 offset, u64 value)
{
	model_write64(to_native(host)->model, offset, value);
}

static u16 read_config(struct gpuperf_host *host, u32 offset)
{
	return model_read_config(to_native(host)->model, offset);
}

static int power_get(struct gpuperf_host *host)
{
	return 0;
}

static void power_put(struct gpuperf_host *host)
{
}

static int dma_map(struct gpuperf_host *host, struct page *page, unsigned int bits,
		   dma_addr_t *address)
{
	if (!bus_base)
		bus_base = (uintptr_t)page_address(page) - SZ_4G;
	*address = (uintptr_t)page_address(page) - bus_base;
	return 0;
}

static void dma_unmap(struct gpuperf_host *host, dma_addr_t address)
{
}

static int gpu_map(struct gpuperf_host *host, struct page **pages, unsigned int count, u64 *address)
{
	assert(!to_native(host)->mapped);
	to_native(host)->mapped = native_vmap(pages, count);
	*address = GPU_ADDRESS;
	return 0;
}

static void gpu_unmap(struct gpuperf_host *host, u64 address)
{
	vunmap(to_native(host)->mapped);
	to_native(host)->mapped = NULL;
}

static bool store(const struct native_gpu *gpu, void *to, const void *data, u32 size)
{
	memcpy(to, data, size);
	if (gpu->hooks.dma)
		gpu->hooks.dma(gpu->hooks.data, to, size);
	return true;
}

static bool dma_write(void *gpu, u64 address, const void *data, u32 size)
{
	return store(gpu, (void *)(bus_base + (uintptr_t)address), data, size);
}

static bool gpu_write(void *context, u64 address, const void *data, u32 size)
{
	const struct native_gpu *gpu = context;

	return gpu->mapped && store(gpu, gpu->mapped + (address - GPU_ADDRESS), data, size);
}

static int request_irq(struct gpuperf_host *host, irq_handler_t handler, void *data)
{
	to_native(host)->handler = handler;
	to_native(host)->handler_data = data;
	return 0;
}

static void free_irq(struct gpuperf_host *host, void *data)
{
	to_native(host)->handler = NULL;
}

static void interrupt(void *gpu)
{
	((struct native_gpu *)gpu)->interrupted = true;
}

static void violation(void *gpu, const char *text, bool expected)
{
	if (expected)
		return;
	fprintf(stderr, "VIOLATION: %s\n", text);
	abort();
}

static u64 now(struct gpuperf_host *host, enum gpuperf_cpu_clock clock)
{
	return model_now(to_native(host)->model);
}

static void delay(struct gpuperf_host *host, u32 us, bool may_sleep)
{
	native_enter(host);
	native_advance(to_native(host), us * NSEC_PER_USEC);
	native_leave(host);
}

static void timer_cancel(struct gpuperf_host *host, struct gpuperf_timer *timer)
{
	bool armed = timer->node.next != &timer->node;

	list_del(&timer->node);
	if (armed && to_native(host)->hooks.late_timers)
		timer->expire(timer);
}

static void timer_start(struct gpuperf_host *host, struct gpuperf_timer *timer, u64 ns)
{
	list_del(&timer->node);
	timer->expires_ns = ns;
	list_add_tail(&timer->node, &to_native(host)->timers);
}

void gpuperf_timer_init(struct gpuperf_timer *timer, void (*expire)(struct gpuperf_timer *))
{
	timer->expire = expire;
	INIT_LIST_HEAD(&timer->node);
}

void native_host_init(struct native_gpu *gpu, const char *name)
{
	const struct model_env env = {
		.context = gpu,
		.dma_write = dma_write,
		.gpu_write = gpu_write,
		.interrupt = interrupt,
		.violation = violation,
	};

	assert(model_size(name));
	gpu->model = model_init(calloc(1, model_size(name)), name, &env, START_NS);
	gpu->ops = (struct gpuperf_host_ops){
		.read32 = read32,
		.write32 = write32,
		.read64 = read64,
		.write64 = write64,
		.read_config = read_config,
		.power_get = power_get,
		.power_put = power_put,
		.dma_map = dma_map,
		.dma_unmap = dma_unmap,
		.gpu_map = gpu_map,
		.gpu_unmap = gpu_unmap,
		.request_irq = request_irq,
		.free_irq = free_irq,
		.now = now,
		.delay = delay,
		.timer_start = timer_start,
		.timer_cancel = timer_cancel,
	};
	gpu->host.ops = &gpu->ops;
	gpu->host.simulated = true;
	INIT_LIST_HEAD(&gpu->timers);
}
