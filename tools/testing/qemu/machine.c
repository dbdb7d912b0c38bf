// SPDX-License-Identifier: GPL-2.0-only
/* The machine around the model: DMA, MSI, time and power. */
#include "device.h"

#include "hw/pci/msi.h"
#include "qemu/error-report.h"

/* In real time, events are gathered for this long, and may take this long to run. */
#define BATCH_NS	(200 * MODEL_US)
#define BUDGET_NS	(50 * MODEL_MS)

static bool dma_write(void *context, u64 address, const void *data, u32 size)
{
	struct gpu *gpu = context;

	return pci_dma_write(&gpu->pci, address, data, size) == MEMTX_OK;
}

static bool translate(struct gpu *gpu, u64 *address)
{
	void *page;

	if (!g_hash_table_lookup_extended(gpu->pages, GSIZE_TO_POINTER(*address / MODEL_PAGE_SIZE),
					  NULL, &page))
		return false;
	*address = GPOINTER_TO_SIZE(page) + *address % MODEL_PAGE_SIZE;
	return true;
}

static bool gpu_write(void *context, u64 address, const void *data, u32 size)
{
	return translate(context, &address) && dma_write(context, address, data, size);
}

static bool gpu_read(void *context, u64 address, void *data, u32 size)
{
	struct gpu *gpu = context;

	return translate(gpu, &address) && pci_dma_read(&gpu->pci, address, data, size) == MEMTX_OK;
}

bool gpu_send_msi(struct gpu *gpu)
{
	if (!msi_enabled(&gpu->pci))
		return false;

	msi_notify(&gpu->pci, 0);
	return true;
}

static void interrupt(void *context)
{
	struct gpu *gpu = context;

	if (gpu->stepped)
		gpu->held = true;
	else
		gpu_send_msi(gpu);
}

static void violation(void *context, const char *text, bool expected)
{
	struct gpu *gpu = context;

	if (!expected)
		error_report("gpuperf: VIOLATION: %s: %s", gpu->name, text);
}

static bool out_of_time(void *context)
{
	return qemu_clock_get_ns(QEMU_CLOCK_REALTIME) > ((struct gpu *)context)->deadline;
}

static bool is_set(struct gpu *gpu, const char *key)
{
	u64 value;

	return model_value(gpu->model, key, &value) == MODEL_OK && value;
}

void gpu_violation(struct gpu *gpu, const char *text)
{
	violation(gpu, text, is_set(gpu, "expect_violations"));
}

void gpu_renew(struct gpu *gpu, u64 now_ns, bool stepped)
{
	struct model_env env = {
		.context = gpu,
		.dma_write = dma_write,
		.gpu_write = gpu_write,
		.gpu_read = gpu_read,
		.interrupt = interrupt,
		.violation = violation,
		.out_of_time = stepped ? NULL : out_of_time,
	};

	if (gpu->gfx)
		gfx_extend_env(gpu->gfx, &env);
	g_free(gpu->model);
	gpu->stepped = stepped;
	gpu->offset = now_ns - qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
	gpu->held = false;
	gpu->off = false;
	gpu->model = model_init(g_malloc0(model_size(gpu->name)), gpu->name, &env, now_ns);
	if (gpu->gfx)
		gfx_renew(gpu->gfx);
}

void gpu_catch_up(struct gpu *gpu)
{
	u64 now = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL) + gpu->offset;

	gpu->deadline = qemu_clock_get_ns(QEMU_CLOCK_REALTIME) + BUDGET_NS;
	while (!gpu->stepped && model_advance(gpu->model, now) < now)
		;
}

void gpu_schedule(struct gpu *gpu)
{
	u64 next = gpu->stepped ? MODEL_NEVER : model_next_event(gpu->model);

	if (next == MODEL_NEVER)
		timer_del(gpu->timer);
	else
		timer_mod_anticipate(gpu->timer,
				     MAX(next, model_now(gpu->model) + BATCH_NS) - gpu->offset);
}

void gpu_tick(void *gpu)
{
	gpu_catch_up(gpu);
	gpu_schedule(gpu);
}

/* @violation says what happened, in case the GPU was sampling. */
void gpu_require_stopped(struct gpu *gpu, const char *violation)
{
	if (is_set(gpu, "running"))
		gpu_violation(gpu, violation);
}

void gpu_lose_power(struct gpu *gpu, const char *violation)
{
	gpu_require_stopped(gpu, violation);
	model_set(gpu->model, "power_loss");
	if (gpu->gfx)
		gfx_lose_power(gpu->gfx);
}
