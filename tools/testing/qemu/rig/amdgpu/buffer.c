// SPDX-License-Identifier: GPL-2.0-only
/* Buffer objects, and the dma-bufs that they are exported as. */
#include <drm/drm_prime.h>
#include <linux/dma-buf.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "amdgpu.h"

#define MAX_BUFFER_SIZE	SZ_256M

static int begin_cpu_access(struct dma_buf *dmabuf, enum dma_data_direction direction)
{
	WRITE_ONCE(to_radeon_buffer(dmabuf->priv)->announced, true);
	return 0;
}

static int mmap_dmabuf(struct dma_buf *dmabuf, struct vm_area_struct *vma)
{
	return drm_gem_prime_mmap(dmabuf->priv, vma);
}

static const struct dma_buf_ops dmabuf_ops = {
	.map_dma_buf = drm_gem_map_dma_buf,
	.unmap_dma_buf = drm_gem_unmap_dma_buf,
	.release = drm_gem_dmabuf_release,
	.begin_cpu_access = begin_cpu_access,
	.mmap = mmap_dmabuf,
	.vmap = drm_gem_dmabuf_vmap,
	.vunmap = drm_gem_dmabuf_vunmap,
};

/* The dma-buf shares the buffer's reservation, and so shows the fences of its jobs. */
static struct dma_buf *export_buffer(struct drm_gem_object *gem, int flags)
{
	DEFINE_DMA_BUF_EXPORT_INFO(info);

	info.ops = &dmabuf_ops;
	info.size = gem->size;
	info.flags = flags;
	info.priv = gem;
	info.resv = gem->resv;
	return drm_gem_dmabuf_export(gem->dev, &info);
}

struct drm_gem_object *radeon_buffer_import(struct drm_device *drm, struct dma_buf *dmabuf)
{
	struct drm_gem_object *gem = dmabuf->priv;

	if (dmabuf->ops != &dmabuf_ops || gem->dev != drm)
		return ERR_PTR(-EINVAL);

	drm_gem_object_get(gem);
	return gem;
}

static struct sg_table *list_pages(struct drm_gem_object *gem)
{
	return drm_prime_pages_to_sg(gem->dev, to_radeon_buffer(gem)->pages,
				     gem->size >> PAGE_SHIFT);
}

static int vmap_buffer(struct drm_gem_object *gem, struct iosys_map *map)
{
	iosys_map_set_vaddr(map, to_radeon_buffer(gem)->memory);
	return 0;
}

static void vunmap_buffer(struct drm_gem_object *gem, struct iosys_map *map)
{
	struct radeon_buffer *buffer = to_radeon_buffer(gem);

	radeon_require(to_radeon(gem->dev),
		       READ_ONCE(buffer->announced) || !memchr_inv(buffer->memory, 0, PAGE_SIZE),
		       "dma-buf used without dma_buf_begin_cpu_access()");
}

static int mmap_buffer(struct drm_gem_object *gem, struct vm_area_struct *vma)
{
	return remap_vmalloc_range(vma, to_radeon_buffer(gem)->memory,
				   vma->vm_pgoff - drm_vma_node_start(&gem->vma_node));
}

static void free_buffer(struct drm_gem_object *gem)
{
	struct radeon_buffer *buffer = to_radeon_buffer(gem);

	drm_gem_object_release(gem);
	kvfree(buffer->pages);
	vfree(buffer->memory);
	kfree(buffer);
}

static const struct vm_operations_struct vm_ops = {
	.open = drm_gem_vm_open,
	.close = drm_gem_vm_close,
};

static const struct drm_gem_object_funcs buffer_funcs = {
	.free = free_buffer,
	.close = radeon_unmap_buffer,
	.export = export_buffer,
	.get_sg_table = list_pages,
	.vmap = vmap_buffer,
	.vunmap = vunmap_buffer,
	.mmap = mmap_buffer,
	.vm_ops = &vm_ops,
};

static int allocate_pages(struct radeon_buffer *buffer)
{
	size_t count = buffer->gem.size >> PAGE_SHIFT;

	buffer->memory = vmalloc_user(buffer->gem.size);
	buffer->pages = kvmalloc_array(count, sizeof(struct page *), GFP_KERNEL);
	if (!buffer->memory || !buffer->pages)
		return -ENOMEM;

	for (size_t i = 0; i < count; i++)
		buffer->pages[i] = vmalloc_to_page(buffer->memory + i * PAGE_SIZE);
	return 0;
}

int radeon_gem_create_ioctl(struct drm_device *drm, void *data, struct drm_file *file)
{
	union drm_amdgpu_gem_create *args = data;
	struct radeon_buffer *buffer;
	u32 handle = 0;
	int err;

	if (!args->in.bo_size || args->in.domains & ~AMDGPU_GEM_DOMAIN_MASK)
		return -EINVAL;
	if (args->in.bo_size > MAX_BUFFER_SIZE)
		return -ENOMEM;

	buffer = kzalloc(sizeof(*buffer), GFP_KERNEL);
	if (!buffer)
		return -ENOMEM;

	buffer->domains = args->in.domains;
	buffer->gem.funcs = &buffer_funcs;
	drm_gem_private_object_init(drm, &buffer->gem, PAGE_ALIGN(args->in.bo_size));
	err = allocate_pages(buffer) ?: drm_gem_create_mmap_offset(&buffer->gem) ?:
	      drm_gem_handle_create(file, &buffer->gem, &handle);
	drm_gem_object_put(&buffer->gem);

	memset(args, 0, sizeof(*args));
	args->out.handle = handle;
	return err;
}

int radeon_gem_mmap_ioctl(struct drm_device *drm, void *data, struct drm_file *file)
{
	union drm_amdgpu_gem_mmap *args = data;
	struct drm_gem_object *gem = drm_gem_object_lookup(file, args->in.handle);

	if (!gem)
		return -ENOENT;

	args->out.addr_ptr = drm_vma_node_offset_addr(&gem->vma_node);
	drm_gem_object_put(gem);
	return 0;
}

GPUPERF_IMPORT_NS("DMA_BUF");
