// SPDX-License-Identifier: GPL-2.0-only
/*
 * The pages of a ring's slots. They are their stream's own, charged to the cgroup
 * of whoever made it and freed with it, unless the unit has to keep its pages.
 *
 * Kept pages outlast every caller, so none is charged for them. They are added
 * to but never replaced, and each stream uses as many as it needs from the first.
 */

#include <linux/gfp.h>
#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "core.h"

static void put_pages(struct page **pages, u32 count)
{
	/* A back end has its own references, in case it cannot stop the hardware. */
	for (u32 i = 0; i < count; i++)
		put_page(pages[i]);
	kvfree(pages);
}

/* An array of @count pages: new references to the first of @old, and then new pages. */
static struct page **get_pages(u32 count, struct page **old, u32 nr_old, gfp_t gfp)
{
	struct page **pages = kvmalloc_array(count, sizeof(*pages), gfp | __GFP_NOWARN);

	for (u32 i = 0; pages && i < count; i++) {
		if (i < nr_old) {
			pages[i] = old[i];
			get_page(pages[i]);
			continue;
		}
		pages[i] = alloc_page(gfp | __GFP_NOWARN | __GFP_ZERO | __GFP_RETRY_MAYFAIL);
		if (!pages[i]) {
			put_pages(pages, i);
			return NULL;
		}
		cond_resched();
	}
	return pages;
}

/* Make @unit keep @count pages, of which the first are those that @from keeps. */
static int keep_pages(struct gpuperf_unit *unit, u32 count, const struct gpuperf_unit *from)
{
	struct page **pages = get_pages(count, from->kept_pages, from->nr_kept_pages, GFP_KERNEL);

	if (!pages)
		return -ENOMEM;
	gpuperf_slots_drop_kept(unit);
	unit->kept_pages = pages;
	unit->nr_kept_pages = count;
	return 0;
}

int gpuperf_slots_inherit_kept(struct gpuperf_unit *unit, const struct gpuperf_unit *old)
{
	return keep_pages(unit, old->nr_kept_pages, old);
}

void gpuperf_slots_drop_kept(struct gpuperf_unit *unit)
{
	put_pages(unit->kept_pages, unit->nr_kept_pages);
}

/* Map pages twice in a row, so that a report that straddles the end is contiguous. */
static void *vmap_twice(struct page **pages, u32 count)
{
	struct page **twice = kvmalloc_array(2 * count, sizeof(*twice),
					     GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
	void *address;

	if (!twice)
		return NULL;
	memcpy(twice, pages, count * sizeof(*twice));
	memcpy(twice + count, pages, count * sizeof(*twice));
	address = vmap(twice, 2 * count, VM_MAP, PAGE_KERNEL);
	kvfree(twice);
	return address;
}

/* Give a buffer its slots. Even if this fails, gpuperf_slots_free() is due. */
int gpuperf_slots_alloc(struct gpuperf_unit *unit, struct gpuperf_buffer *buffer)
{
	u32 count = buffer->size >> PAGE_SHIFT;

	lockdep_assert_held(&unit->lock);

	if (unit->desc.keeps_pages && count > unit->nr_kept_pages && keep_pages(unit, count, unit))
		return -ENOMEM;

	buffer->pages = get_pages(count, unit->kept_pages, unit->nr_kept_pages, GFP_KERNEL_ACCOUNT);
	if (!buffer->pages)
		return -ENOMEM;
	buffer->slots = vmap_twice(buffer->pages, count);
	return buffer->slots ? 0 : -ENOMEM;
}

void gpuperf_slots_free(struct gpuperf_buffer *buffer)
{
	vunmap(buffer->slots);
	if (buffer->pages)
		put_pages(buffer->pages, buffer->size >> PAGE_SHIFT);
}

void gpuperf_slots_clear(const struct gpuperf_buffer *buffer)
{
	for (u32 offset = 0; offset < buffer->size; offset += GPUPERF_MIN_RING_SIZE) {
		/* A reader may still be copying these; it will then find that they were retired. */
		data_race(memset(buffer->slots + offset, 0, GPUPERF_MIN_RING_SIZE));
		cond_resched();
	}
}
