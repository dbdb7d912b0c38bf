// SPDX-License-Identifier: GPL-2.0-only
/*
 * The zero-copy path: a read-only view of the ring, and a writable cursor.
 *
 * The slot pages may go on to the unit's next stream, so a mapping must be
 * revocable. Pages are therefore inserted only by the fault handler, under a
 * lock, and by frame number, which keeps anyone from pinning them. That takes
 * no reference, and needs none: a mapping holds its file, which holds the pages.
 */

#include <linux/mm.h>
#include <linux/pagemap.h>
#include <linux/vmalloc.h>

#include "core.h"

/* A reader goes through the ring in order, so one fault maps this much. */
#define FAULT_BYTES	SZ_2M
#define CURSOR_PGOFF	(GPUPERF_MMAP_CURSOR >> PAGE_SHIFT)

void gpuperf_mmap_open(struct gpuperf_reader *reader, struct inode *inode, struct file *file)
{
	mutex_init(&reader->map_lock);
	address_space_init_once(&reader->mapping);
	reader->mapping.host = inode;
	reader->mapping.a_ops = &empty_aops;
	file->f_mapping = &reader->mapping;
}

static struct page *page_at(const struct gpuperf_reader *reader, pgoff_t pgoff)
{
	const struct gpuperf_ring *ring = &reader->stream->ring;
	size_t slots_offset = ring->control->slots_offset;
	size_t offset = pgoff << PAGE_SHIFT;

	if (pgoff == CURSOR_PGOFF)
		return virt_to_page(READ_ONCE(reader->shared_cursor));
	if (reader->revoked)
		return ZERO_PAGE(0);
	if (offset < slots_offset)
		return vmalloc_to_page((const u8 *)ring->control + offset);
	return vmalloc_to_page(ring->view.slots + offset - slots_offset);
}

static vm_fault_t gpuperf_fault(struct vm_fault *vmf)
{
	struct vm_area_struct *vma = vmf->vma;
	struct gpuperf_reader *reader = vma->vm_file->private_data;
	unsigned long address = vmf->address & PAGE_MASK;
	unsigned long end = min(address + FAULT_BYTES, vma->vm_end);
	pgoff_t pgoff = vmf->pgoff;
	vm_fault_t result;

	guard(mutex)(&reader->map_lock);
	result = vmf_insert_pfn(vma, address, page_to_pfn(page_at(reader, pgoff)));
	for (address += PAGE_SIZE; address < end; address += PAGE_SIZE)
		if (vmf_insert_pfn(vma, address, page_to_pfn(page_at(reader, ++pgoff))) &
		    VM_FAULT_ERROR)
			break;
	return result;
}

static const struct vm_operations_struct gpuperf_vm_ops = {
	.fault = gpuperf_fault,
};

static int map_cursor(struct gpuperf_reader *reader, struct vm_area_struct *vma)
{
	struct gpuperf_cursor *cursor;

	if (vma_pages(vma) != 1)
		return -EINVAL;

	cursor = (struct gpuperf_cursor *)get_zeroed_page(GFP_KERNEL_ACCOUNT);
	if (!cursor)
		return -ENOMEM;

	if (!gpuperf_reader_share_cursor(reader, cursor))
		free_page((unsigned long)cursor);
	return 0;
}

static int map_ring(const struct gpuperf_stream *stream, struct vm_area_struct *vma)
{
	unsigned long pages = stream->ring.control->map_size >> PAGE_SHIFT;

	if (vma->vm_pgoff >= pages || vma_pages(vma) > pages - vma->vm_pgoff)
		return -EINVAL;
	if (vma->vm_flags & VM_WRITE)
		return -EPERM;
	vm_flags_clear(vma, VM_MAYWRITE);
	return 0;
}

int gpuperf_mmap(struct file *file, struct vm_area_struct *vma)
{
	struct gpuperf_reader *reader = file->private_data;
	const struct gpuperf_stream *stream = gpuperf_reader_stream(reader);
	int err;

	if (!stream)
		return -ENOENT;
	if (stream->yields)
		return -EOPNOTSUPP;
	if (!(vma->vm_flags & VM_MAYSHARE) || vma->vm_flags & VM_EXEC)
		return -EINVAL;

	err = vma->vm_pgoff == CURSOR_PGOFF ? map_cursor(reader, vma) : map_ring(stream, vma);
	if (err)
		return err;

	vm_flags_clear(vma, VM_MAYEXEC);
	vm_flags_set(vma, VM_PFNMAP | VM_IO | VM_DONTEXPAND | VM_DONTDUMP);
	vma->vm_ops = &gpuperf_vm_ops;
	return 0;
}

/* From here on, the file's mappings of the ring read as zeros. */
void gpuperf_mmap_revoke(struct gpuperf_reader *reader)
{
	scoped_guard(mutex, &reader->map_lock)
		reader->revoked = true;
	unmap_mapping_range(&reader->mapping, GPUPERF_MMAP_RING, GPUPERF_MMAP_CURSOR, 1);
}
