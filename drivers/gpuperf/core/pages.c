// SPDX-License-Identifier: GPL-2.0-only
/*
 * A unit's slot pages. Beside xe, a GPU page table entry can be written only
 * once, so the pages belong to the unit: they are added to, never replaced,
 * and each stream uses as many as it needs from the start.
 */

#include <linux/gfp.h>
#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "core.h"

#define GFP_RING	(GFP_KERNEL_ACCOUNT | __GFP_NOWARN)

static void put_pages(struct page **pages, u32 from, u32 to)
{
	/* A back end keeps its own references if it could not stop the hardware. */
	while (from < to)
		put_page(pages[from++]);
}

static int grow(struct gpuperf_unit *unit, u32 count)
{
	struct page **pages = kvmalloc_array(count, sizeof(*pages), GFP_RING);

	if (!pages)
		return -ENOMEM;

	for (u32 i = 0; i < count; i++) {
		pages[i] = i < unit->nr_pages ? unit->pages[i] :
			   alloc_page(GFP_RING | __GFP_ZERO | __GFP_RETRY_MAYFAIL);
		if (!pages[i]) {
			put_pages(pages, unit->nr_pages, i);
			kvfree(pages);
			return -ENOMEM;
		}
		cond_resched();
	}

	/* A stream that is about to yield is still open, and its back end may look. */
	if (unit->stream)
		unit->stream->buffer.pages = pages;
	kvfree(unit->pages);
	unit->pages = pages;
	unit->nr_pages = count;
	return 0;
}

/* Give a buffer its slots, mapped twice so that a report that straddles the end is whole. */
int gpuperf_pages_map(struct gpuperf_unit *unit, struct gpuperf_buffer *buffer)
{
	u32 count = buffer->size >> PAGE_SHIFT;
	struct page **twice;

	lockdep_assert_held(&unit->lock);

	if (count > unit->nr_pages && grow(unit, count))
		return -ENOMEM;

	twice = kvmalloc_array(2 * count, sizeof(*twice), GFP_RING);
	if (!twice)
		return -ENOMEM;
	memcpy(twice, unit->pages, count * sizeof(*twice));
	memcpy(twice + count, unit->pages, count * sizeof(*twice));
	buffer->slots = vmap(twice, 2 * count, VM_MAP, PAGE_KERNEL);
	kvfree(twice);

	return buffer->slots ? 0 : -ENOMEM;
}

void gpuperf_pages_unmap(struct gpuperf_buffer *buffer)
{
	vunmap(buffer->slots);
}

void gpuperf_pages_clear(const struct gpuperf_buffer *buffer)
{
	for (u32 offset = 0; offset < buffer->size; offset += GPUPERF_MIN_RING_SIZE) {
		/* A reader may still be copying what it will then find was retired. */
		data_race(memset(buffer->slots + offset, 0, GPUPERF_MIN_RING_SIZE));
		cond_resched();
	}
}

/* Give a unit that has no pages those of @old. Each keeps its own references. */
int gpuperf_pages_share(struct gpuperf_unit *unit, const struct gpuperf_unit *old)
{
	unit->pages = kvmalloc_array(old->nr_pages, sizeof(*unit->pages), GFP_RING);
	if (!unit->pages)
		return -ENOMEM;

	for (; unit->nr_pages < old->nr_pages; unit->nr_pages++) {
		unit->pages[unit->nr_pages] = old->pages[unit->nr_pages];
		get_page(unit->pages[unit->nr_pages]);
	}
	return 0;
}

void gpuperf_pages_free(struct gpuperf_unit *unit)
{
	put_pages(unit->pages, 0, unit->nr_pages);
	kvfree(unit->pages);
}
