// SPDX-License-Identifier: GPL-2.0-only
/*
 * A client's address space. A mapping enters the GPU's page table only when a job
 * lists its buffer, and leaves when neither the client nor a job has it any more.
 */
#include <drm/drm_drv.h>
#include <linux/dma-mapping.h>
#include <linux/slab.h>

#include "amdgpu.h"

#define VALID_FLAGS	(AMDGPU_VM_DELAY_UPDATE | AMDGPU_VM_PAGE_READABLE | \
			 AMDGPU_VM_PAGE_WRITEABLE | AMDGPU_VM_PAGE_EXECUTABLE | \
			 AMDGPU_VM_MTYPE_MASK | AMDGPU_VM_PAGE_NOALLOC)

static void write_page_table(struct radeon *gpu, const struct radeon_mapping *mapping, bool present)
{
	u64 address = model_in_space(mapping->space, mapping->address);
	struct scatterlist *segment;
	int i;

	for_each_sgtable_dma_sg(&mapping->table, segment, i) {
		for (u32 at = 0, size; at < sg_dma_len(segment); at += size, address += size) {
			size = min_t(u32, sg_dma_len(segment) - at, SZ_8M);
			mailbox_call(gpu->mailbox, present ? MAILBOX_MAP : MAILBOX_UNMAP,
				     address + size / MODEL_PAGE_SIZE,
				     sg_dma_address(segment) + at);
		}
	}
}

int radeon_mapping_make_resident(struct radeon *gpu, struct radeon_mapping *mapping)
{
	struct page **pages = mapping->buffer->pages + (mapping->offset >> PAGE_SHIFT);
	int err;

	if (drm_dev_is_unplugged(&gpu->drm))
		return -ENODEV;
	if (!list_empty(&mapping->resident))
		return 0;

	err = sg_alloc_table_from_pages_segment(&mapping->table, pages, mapping->size >> PAGE_SHIFT,
						0, mapping->size, SZ_64K, GFP_KERNEL);
	if (err)
		return err;

	err = dma_map_sgtable(gpu->drm.dev, &mapping->table, DMA_BIDIRECTIONAL, 0);
	if (err) {
		sg_free_table(&mapping->table);
		return err;
	}
	write_page_table(gpu, mapping, true);
	list_add(&mapping->resident, &gpu->resident);
	return 0;
}

static void evict_mapping(struct radeon *gpu, struct radeon_mapping *mapping)
{
	if (list_empty(&mapping->resident))
		return;

	list_del_init(&mapping->resident);
	write_page_table(gpu, mapping, false);
	dma_unmap_sgtable(gpu->drm.dev, &mapping->table, DMA_BIDIRECTIONAL, 0);
	sg_free_table(&mapping->table);
}

void radeon_evict_all(struct radeon *gpu)
{
	struct radeon_mapping *mapping, *next;

	list_for_each_entry_safe(mapping, next, &gpu->resident, resident)
		evict_mapping(gpu, mapping);
}

static void release_mapping(struct kref *refs)
{
	struct radeon_mapping *mapping = container_of(refs, struct radeon_mapping, refs);

	evict_mapping(to_radeon(mapping->buffer->gem.dev), mapping);
	drm_gem_object_put(&mapping->buffer->gem);
	kfree(mapping);
}

void radeon_mapping_put(struct radeon_mapping *mapping)
{
	kref_put(&mapping->refs, release_mapping);
}

static int add_mapping(struct radeon_client *client, struct drm_gem_object *gem,
		       const struct drm_amdgpu_gem_va *args)
{
	struct radeon_mapping *mapping;

	if (!args->map_size || args->offset_in_bo > gem->size ||
	    args->map_size > gem->size - args->offset_in_bo ||
	    !PAGE_ALIGNED(args->va_address | args->offset_in_bo | args->map_size))
		return -EINVAL;

	list_for_each_entry(mapping, &client->mappings, node)
		if (mapping->address < args->va_address + args->map_size &&
		    args->va_address < mapping->address + mapping->size)
			return -EINVAL;

	mapping = kzalloc(sizeof(*mapping), GFP_KERNEL);
	if (!mapping)
		return -ENOMEM;

	drm_gem_object_get(gem);
	kref_init(&mapping->refs);
	INIT_LIST_HEAD(&mapping->resident);
	mapping->buffer = to_radeon_buffer(gem);
	mapping->space = client->space;
	mapping->address = args->va_address;
	mapping->offset = args->offset_in_bo;
	mapping->size = args->map_size;
	mapping->flags = args->flags;
	list_add(&mapping->node, &client->mappings);
	return 0;
}

/* Removes the one at @address, or with 0 every one of the buffer. */
static int remove_mappings(struct radeon_client *client, const struct drm_gem_object *gem,
			   u64 address)
{
	struct radeon_mapping *mapping, *next;
	int err = -ENOENT;

	list_for_each_entry_safe(mapping, next, &client->mappings, node) {
		if (&mapping->buffer->gem != gem || (address && mapping->address != address))
			continue;
		list_del(&mapping->node);
		radeon_mapping_put(mapping);
		err = 0;
	}
	return err;
}

/* Closing a handle unmaps its buffer, even if a dma-buf keeps that alive. */
void radeon_unmap_buffer(struct drm_gem_object *gem, struct drm_file *file)
{
	guard(mutex)(&to_radeon(gem->dev)->lock);
	remove_mappings(file->driver_priv, gem, 0);
}

static bool is_usable_range(u64 address, u64 size)
{
	u64 limit = RADEON_ADDRESS_MASK + 1 - RADEON_RESERVED_TOP;

	return address >= RADEON_RESERVED_BOTTOM &&
	       (address < RADEON_HOLE_START || address >= RADEON_HOLE_END) && size <= limit &&
	       (address & RADEON_ADDRESS_MASK) <= limit - size;
}

int radeon_gem_va_ioctl(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct drm_amdgpu_gem_va *args = data;
	struct drm_gem_object *gem;
	int err = -EINVAL;

	if (!is_usable_range(args->va_address, args->map_size) || args->flags & ~VALID_FLAGS)
		return -EINVAL;

	gem = drm_gem_object_lookup(file, args->handle);
	if (!gem)
		return -ENOENT;

	args->va_address &= RADEON_ADDRESS_MASK;
	guard(mutex)(&to_radeon(drm)->lock);
	if (args->operation == AMDGPU_VA_OP_MAP)
		err = add_mapping(file->driver_priv, gem, args);
	else if (args->operation == AMDGPU_VA_OP_UNMAP)
		err = remove_mappings(file->driver_priv, gem, args->va_address);
	drm_gem_object_put(gem);
	return err;
}
