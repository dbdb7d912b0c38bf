// SPDX-License-Identifier: GPL-2.0-only
/* A simulated GPU's life, and its registers as the driver reaches them. */
#include <linux/dma-mapping.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "amd/amd.h"
#include "core/backend.h"
#include "intel/intel.h"
#include "sim.h"

static const struct gpuperf_backend *const sim_backends[] = {
	&gpuperf_intel_backend,
	&gpuperf_amd_backend,
};

static const enum gpuperf_owner sim_owners[] = {
	[MODEL_OWNER_NONE] = GPUPERF_OWNER_NONE,
	[MODEL_OWNER_I915] = GPUPERF_OWNER_I915,
	[MODEL_OWNER_XE] = GPUPERF_OWNER_XE,
	[MODEL_OWNER_AMDGPU] = GPUPERF_OWNER_AMDGPU,
};

/* scripts/vm fails a run whose log has the word in capitals. */
void sim_violation(void *context, const char *text, bool expected)
{
	const char *name = dev_name(((struct sim_gpu *)context)->host.dev);

	if (expected)
		pr_info("gpuperf_sim: expected violation: %s: %s\n", name, text);
	else
		pr_err("gpuperf_sim: VIOLATION: %s: %s\n", name, text);
}

static u32 sim_read32(struct gpuperf_host *host, u32 offset)
{
	struct sim_gpu *gpu = to_sim(host);
	unsigned long flags = sim_enter(gpu);
	u32 value = model_read32(gpu->model, offset);

	sim_leave(gpu, flags);
	return value;
}

static u64 sim_read64(struct gpuperf_host *host, u32 offset)
{
	struct sim_gpu *gpu = to_sim(host);
	unsigned long flags = sim_enter(gpu);
	u64 value = model_read64(gpu->model, offset);

	sim_leave(gpu, flags);
	return value;
}

static void sim_write32(struct gpuperf_host *host, u32 offset, u32 value)
{
	struct sim_gpu *gpu = to_sim(host);
	unsigned long flags = sim_enter(gpu);

	model_write32(gpu->model, offset, value);
	sim_leave(gpu, flags);
}

static void sim_write64(struct gpuperf_host *host, u32 offset, u64 value)
{
	struct sim_gpu *gpu = to_sim(host);
	unsigned long flags = sim_enter(gpu);

	model_write64(gpu->model, offset, value);
	sim_leave(gpu, flags);
}

static u16 sim_read_config(struct gpuperf_host *host, u32 offset)
{
	struct sim_gpu *gpu = to_sim(host);
	unsigned long flags = sim_enter(gpu);
	u16 value = model_read_config(gpu->model, offset);

	sim_leave(gpu, flags);
	return value;
}

static int sim_power_get(struct gpuperf_host *host)
{
	might_sleep();
	if (READ_ONCE(to_sim(host)->power_error))
		return -EIO;

	atomic64_inc(&to_sim(host)->power_refs);
	return 0;
}

static void sim_power_put(struct gpuperf_host *host)
{
	if (atomic64_dec_return(&to_sim(host)->power_refs) < 0)
		sim_violation(to_sim(host), "dropped a power reference too many", false);
}

static int sim_gpu_register(struct sim_gpu *gpu)
{
	const struct platform_device_info info = {
		.name = "gpuperf-sim",
		.id = PLATFORM_DEVID_AUTO,
		.dma_mask = U64_MAX,
	};
	int err = sim_irq_init(gpu);

	if (err)
		return err;

	gpu->pdev = platform_device_register_full(&info);
	if (IS_ERR(gpu->pdev)) {
		sim_irq_fini(gpu);
		return PTR_ERR(gpu->pdev);
	}
	gpu->host.dev = &gpu->pdev->dev;
	return 0;
}

static void sim_gpu_init(struct sim_gpu *gpu, void *memory, const char *name)
{
	const struct model_env env = {
		.context = gpu,
		.dma_write = sim_dma_write,
		.gpu_write = sim_virtual_write,
		.interrupt = sim_interrupt,
		.violation = sim_violation,
		.out_of_time = gpu->stepped ? NULL : sim_out_of_time,
	};

	gpu->ops = (struct gpuperf_host_ops){
		.read32 = sim_read32,
		.write32 = sim_write32,
		.read64 = sim_read64,
		.write64 = sim_write64,
		.read_config = sim_read_config,
		.power_get = sim_power_get,
		.power_put = sim_power_put,
		.gpu_unmap = sim_virtual_unmap,
		.free_irq = sim_free_irq,
	};
	gpu->host.ops = &gpu->ops;
	gpu->host.simulated = true;
	sim_memory_init(gpu);
	gpu->model = model_init(memory, name, &env, sim_clock_init(gpu));
}

struct sim_gpu *sim_gpu_create(const char *name, bool stepped, char *error)
{
	size_t size = model_size(name);
	struct sim_gpu *gpu;
	void *memory;
	int err;

	if (!size) {
		scnprintf(error, SIM_ERROR_SIZE, "no model is called \"%.40s\"%s", name,
			  strchr(name, ':') ? ", or has that PCI id" : "");
		return ERR_PTR(-ENOENT);
	}

	gpu = kzalloc(sizeof(*gpu), GFP_KERNEL);
	memory = vzalloc(size);
	err = gpu && memory ? sim_gpu_register(gpu) : -ENOMEM;
	if (err) {
		vfree(memory);
		kfree(gpu);
		strscpy(error, "out of memory or interrupt numbers", SIM_ERROR_SIZE);
		return ERR_PTR(err);
	}
	gpu->stepped = stepped;
	sim_gpu_init(gpu, memory, name);
	return gpu;
}

static const struct gpuperf_backend *sim_backend(const struct sim_gpu *gpu)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(sim_backends); i++)
		if (sim_backends[i]->vendor_id == gpu->host.vendor_id)
			return sim_backends[i];
	return NULL;
}

static void sim_gpu_forget(struct sim_gpu *gpu)
{
	if (gpu->host.kept)
		sim_backend(gpu)->forget(&gpu->host);
}

void sim_gpu_destroy(struct sim_gpu *gpu)
{
	sim_gpu_unplug(gpu);
	sim_gpu_forget(gpu);
	sim_clock_fini(gpu);
	sim_irq_fini(gpu);
	sim_memory_fini(gpu);
	platform_device_unregister(gpu->pdev);
	vfree(gpu->model);
	kfree(gpu);
}

static void sim_gpu_present(struct sim_gpu *gpu)
{
	const struct model_identity *id = model_identity(gpu->model);
	bool shared = id->owner != MODEL_OWNER_NONE;

	/* As on PCI, mappings are kept for as long as an owner stays bound. */
	if (gpu->host.owner != sim_owners[id->owner])
		sim_gpu_forget(gpu);
	gpu->host.keeps = shared;
	gpu->host.vendor_id = id->vendor_id;
	gpu->host.device_id = id->device_id;
	gpu->host.revision = id->revision;
	gpu->host.gc_version = id->gc_version;
	model_value(gpu->model, "l2_disabled", &gpu->host.amd.l2_disabled);
	model_value(gpu->model, "rb_disabled", &gpu->host.amd.rb_disabled);
	gpu->host.mmio_size = id->mmio_size;
	gpu->host.owner = sim_owners[id->owner];
	gpu->ops.request_irq = shared ? NULL : sim_request_irq;
	gpu->ops.gpu_map = shared ? NULL : sim_virtual_map;
}

int sim_gpu_plug(struct sim_gpu *gpu, char *error)
{
	struct gpuperf_device *gdev = ERR_PTR(-ENODEV);
	const char *why = NULL;

	if (gpu->gdev)
		return 0;

	sim_gpu_present(gpu);
	if (sim_backend(gpu))
		gdev = gpuperf_device_create(&gpu->host, sim_backend(gpu), &why);
	if (IS_ERR(gdev)) {
		strscpy(error, why ?: "the driver's probe failed", SIM_ERROR_SIZE);
		return PTR_ERR(gdev);
	}
	gpu->gdev = gdev;
	return 0;
}

void sim_gpu_unplug(struct sim_gpu *gpu)
{
	if (!gpu->gdev)
		return;

	gpuperf_device_destroy(gpu->gdev);
	gpu->gdev = NULL;
	gpu->suspended = false;
	if (atomic64_read(&gpu->power_refs) > 0)
		sim_violation(gpu, "removed with a power reference held", false);
}

void sim_gpu_suspend(struct sim_gpu *gpu, bool suspend)
{
	unsigned long flags;

	if (suspend == gpu->suspended)
		return;

	gpu->suspended = suspend;
	if (!suspend) {
		gpuperf_device_resume(gpu->gdev);
		gpuperf_device_settle(gpu->gdev);
		return;
	}
	gpuperf_device_suspend(gpu->gdev);
	flags = sim_enter(gpu);
	model_set(gpu->model, "power_loss");
	sim_leave(gpu, flags);
}

static int __init sim_init(void)
{
	return sim_configfs_init("gpuperf-sim");
}
module_init(sim_init);

static void __exit sim_exit(void)
{
	sim_configfs_exit();
}
module_exit(sim_exit);

MODULE_DESCRIPTION("Simulated GPUs for gpuperf");
MODULE_LICENSE("GPL");
