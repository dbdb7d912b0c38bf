// SPDX-License-Identifier: GPL-2.0-only
/* The DRM device and its files. */
#include <drm/drm_drv.h>
#include <drm/drm_ioctl.h>
#include <drm/drm_prime.h>
#include <linux/module.h>
#include <linux/pm_runtime.h>
#include <linux/sched/signal.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "amdgpu.h"

static int open_client(struct drm_device *drm, struct drm_file *file)
{
	struct radeon_client *client = kzalloc(sizeof(*client), GFP_KERNEL);
	static atomic_t spaces;
	int err;

	if (!client)
		return -ENOMEM;

	/* Even to open the node wakes the GPU. */
	err = pm_runtime_resume_and_get(drm->dev);
	if (err) {
		kfree(client);
		return err;
	}
	pm_runtime_put(drm->dev);

	client->space = 1 + (u32)atomic_fetch_inc(&spaces) % U16_MAX;
	INIT_LIST_HEAD(&client->mappings);
	xa_init_flags(&client->contexts, XA_FLAGS_ALLOC1);
	file->driver_priv = client;
	return 0;
}

/* DRM has closed its handles, which took its mappings. Nothing here stops SPM. */
static void close_client(struct drm_device *drm, struct drm_file *file)
{
	struct radeon_client *client = file->driver_priv;
	struct radeon *gpu = to_radeon(drm);
	struct radeon_context *context;
	unsigned long id;

	guard(mutex)(&gpu->lock);
	xa_for_each(&client->contexts, id, context)
		radeon_context_free(gpu, context);
	xa_destroy(&client->contexts);
	radeon_vmid_unreserve(gpu, client);
	kfree(client);
}

/* SIGKILL ends the contexts that the process submitted to last, whoever else has the file. */
static int flush_client(struct file *filp, fl_owner_t owner)
{
	struct drm_file *file = filp->private_data;
	struct radeon_client *client = file->driver_priv;
	struct radeon *gpu = to_radeon(file->minor->dev);
	bool killed = current->flags & PF_EXITING && current->exit_code == SIGKILL;
	struct radeon_context *context;
	unsigned long id;

	guard(mutex)(&gpu->lock);
	xa_for_each(&client->contexts, id, context) {
		if (context->submitter != current->group_leader)
			continue;
		context->submitter = NULL;
		context->killed = killed;
		if (killed)
			radeon_queue_forget(gpu, context);
	}
	return 0;
}

static long wake_and_ioctl(struct file *filp, unsigned int command, unsigned long arg)
{
	const struct drm_file *file = filp->private_data;
	struct device *dev = file->minor->dev->dev;
	long result = pm_runtime_resume_and_get(dev);

	if (result)
		return result;

	result = drm_ioctl(filp, command, arg);
	pm_runtime_put(dev);
	return result;
}

/* DRM's own structures differ for 32-bit programs, and amdgpu's do not. */
#ifdef CONFIG_COMPAT
static long compat_ioctl(struct file *filp, unsigned int command, unsigned long arg)
{
	if (DRM_IOCTL_NR(command) < DRM_COMMAND_BASE)
		return drm_compat_ioctl(filp, command, arg);
	return wake_and_ioctl(filp, command, arg);
}
#else
#define compat_ioctl NULL
#endif

static u64 mapped_kib(const struct radeon_client *client, bool vram)
{
	const struct radeon_mapping *mapping;
	u64 bytes = 0;

	list_for_each_entry(mapping, &client->mappings, node)
		if (!!(mapping->buffer->domains & AMDGPU_GEM_DOMAIN_VRAM) == vram)
			bytes += mapping->size;
	return bytes / SZ_1K;
}

/* amdgpu's usage statistics, with its spacing. An engine shows only once it has been used. */
static void show_fdinfo(struct seq_file *out, struct file *filp)
{
	const struct drm_file *file = filp->private_data;
	const struct radeon_client *client = file->driver_priv;
	struct radeon *gpu = to_radeon(file->minor->dev);

	guard(mutex)(&gpu->lock);
	seq_printf(out, "drm-driver:\tamdgpu\ndrm-client-id:\t%u\ndrm-pdev:\t%s\npasid:\t%u\n",
		   client->space, dev_name(gpu->drm.dev), client->space);
	seq_printf(out, "drm-memory-vram:\t%llu KiB\n", mapped_kib(client, true));
	seq_printf(out, "drm-memory-gtt: \t%llu KiB\n", mapped_kib(client, false));
	seq_puts(out, "drm-memory-cpu: \t0 KiB\n");
	if (client->busy_ns)
		seq_printf(out, "drm-engine-gfx:\t%llu ns\n", client->busy_ns);
}

static const struct file_operations file_ops = {
	.owner = THIS_MODULE,
	.open = drm_open,
	.flush = flush_client,
	.release = drm_release,
	.unlocked_ioctl = wake_and_ioctl,
	.compat_ioctl = compat_ioctl,
	.mmap = drm_gem_mmap,
	.show_fdinfo = show_fdinfo,
#ifdef FOP_UNSIGNED_OFFSET
	.fop_flags = FOP_UNSIGNED_OFFSET,
#endif
};

static const struct drm_ioctl_desc ioctls[] = {
	DRM_IOCTL_DEF_DRV(AMDGPU_GEM_CREATE, radeon_gem_create_ioctl, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(AMDGPU_GEM_MMAP, radeon_gem_mmap_ioctl, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(AMDGPU_CTX, radeon_ctx_ioctl, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(AMDGPU_CS, radeon_cs_ioctl, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(AMDGPU_INFO, radeon_info_ioctl, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(AMDGPU_GEM_VA, radeon_gem_va_ioctl, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(AMDGPU_WAIT_CS, radeon_wait_cs_ioctl, DRM_RENDER_ALLOW),
	DRM_IOCTL_DEF_DRV(AMDGPU_VM, radeon_vm_ioctl, DRM_RENDER_ALLOW),
};

static const struct drm_driver common = {
	.driver_features = DRIVER_GEM | DRIVER_RENDER,
	.open = open_client,
	.postclose = close_client,
	.gem_prime_import = radeon_buffer_import,
	.ioctls = ioctls,
	.num_ioctls = ARRAY_SIZE(ioctls),
	.fops = &file_ops,
	.name = "amdgpu",
	.desc = "gpuperf's stand-in for amdgpu",
	.major = 3,
#ifndef FOP_UNSIGNED_OFFSET
	/* Kernels as old as that have no defaults for these. */
	.date = "0",
	.prime_handle_to_fd = drm_gem_prime_handle_to_fd,
	.prime_fd_to_handle = drm_gem_prime_fd_to_handle,
#endif
};

/* Programs tell one kernel's amdgpu from another by the minor version. */
static const struct drm_driver *driver_of(enum model_kernel kernel)
{
	static const int minors[] = {
		[MODEL_LINUX_6_1] = 49, [MODEL_LINUX_6_12] = 61, [MODEL_LINUX_7_3] = 64,
	};
	static struct drm_driver drivers[ARRAY_SIZE(minors)];
	static DEFINE_MUTEX(lock);

	guard(mutex)(&lock);
	if (!drivers[kernel].name) {
		drivers[kernel] = common;
		drivers[kernel].minor = minors[kernel];
	}
	return &drivers[kernel];
}

/* The GPU is freed when its driver has gone and its last file has closed. */
struct radeon *radeon_create(struct pci_dev *pdev, void __iomem *mailbox)
{
	enum model_kernel kernel = mailbox_value(mailbox, "kernel");
	struct radeon *gpu = devm_drm_dev_alloc(&pdev->dev, driver_of(kernel), struct radeon, drm);

	if (IS_ERR(gpu))
		return gpu;

	gpu->mailbox = mailbox;
	gpu->kernel = kernel;
	mutex_init(&gpu->lock);
	INIT_LIST_HEAD(&gpu->resident);
	radeon_queue_init(gpu);
	radeon_vmids_init(gpu);
	radeon_set(gpu, "idle_desktop");
	return gpu;
}

int radeon_register(struct radeon *gpu)
{
	int err = radeon_sysfs_add(gpu);

	if (err)
		return err;

	err = drm_dev_register(&gpu->drm, 0);
	if (err)
		radeon_sysfs_remove(gpu);
	return err;
}

void radeon_unregister(struct radeon *gpu)
{
	radeon_sysfs_remove(gpu);
	drm_dev_unplug(&gpu->drm);
	scoped_guard(mutex, &gpu->lock) {
		radeon_queue_cancel(gpu);
		radeon_evict_all(gpu);
	}
	cancel_delayed_work_sync(&gpu->runner);
}
