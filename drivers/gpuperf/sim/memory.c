// SPDX-License-Identifier: GPL-2.0-only
/*
 * The simulator's IOMMU. Addresses have their top bit set, leave a hole after
 * each mapping and are not soon used again, so that a truncated address, an
 * overrun and a stale mapping all fault.
 */
#include <linux/mm.h>
#include <linux/sizes.h>

#include "sim.h"

#define VIRTUAL_BITS	47

static void sim_unmap(struct sim_gpu *gpu, struct sim_space *space, u64 address)
{
	struct page *page;

	for (unsigned long index = address >> PAGE_SHIFT; ; index++) {
		/* Writes that are due land first, and none is in progress afterwards. */
		unsigned long flags = sim_enter(gpu);

		page = xa_erase(&space->pages, index);
		sim_leave(gpu, flags);
		if (!page)
			return;
		put_page(page);
		atomic64_dec(&gpu->mapped_pages);
	}
}

static int sim_map(struct sim_gpu *gpu, struct sim_space *space, struct page **pages,
		   unsigned int count, unsigned int bits, u64 *address)
{
	u64 half = BIT_ULL(bits - 1 - PAGE_SHIFT);
	u64 first = half + atomic64_fetch_add(count + 1, &space->next) % half;

	*address = first << PAGE_SHIFT;
	for (unsigned int i = 0; i < count; i++) {
		int err = xa_insert_irq(&space->pages, first + i, pages[i], GFP_KERNEL);

		if (err) {
			if (i)
				sim_unmap(gpu, space, *address);
			return err;
		}
		get_page(pages[i]);
		atomic64_inc(&gpu->mapped_pages);
	}
	return 0;
}

static bool sim_write(struct sim_space *space, u64 address, const void *data, u32 size)
{
	struct page *page = xa_load(&space->pages, address >> PAGE_SHIFT);
	u8 *to;

	if (!page)
		return false;

	/* A line at a time and in order, which memcpy() does not promise. */
	to = page_address(page) + offset_in_page(address);
	for (u32 done = 0; done < size; done += SZ_64) {
		/* Readers race with a GPU by design, and check what they copied. */
		data_race(memcpy(to + done, data + done, min_t(u32, size - done, SZ_64)));
		/* Pairs with the dma_rmb() of whoever reads what a GPU wrote. */
		smp_wmb();
	}
	return true;
}

bool sim_dma_write(void *context, u64 address, const void *data, u32 size)
{
	return sim_write(&((struct sim_gpu *)context)->bus, address, data, size);
}

bool sim_virtual_write(void *context, u64 address, const void *data, u32 size)
{
	return sim_write(&((struct sim_gpu *)context)->virtual, address, data, size);
}

static int sim_dma_map(struct gpuperf_host *host, struct page *page, unsigned int bits,
		       dma_addr_t *address)
{
	if (READ_ONCE(to_sim(host)->dma_error))
		return -ENOMEM;
	return sim_map(to_sim(host), &to_sim(host)->bus, &page, 1, bits, address);
}

static void sim_dma_unmap(struct gpuperf_host *host, dma_addr_t address)
{
	struct sim_gpu *gpu = to_sim(host);

	if (!xa_load(&gpu->bus.pages, address >> PAGE_SHIFT))
		sim_violation(gpu, "unmapped a page that was not mapped", false);
	sim_unmap(gpu, &gpu->bus, address);
}

int sim_virtual_map(struct gpuperf_host *host, struct page **pages, unsigned int count,
		    u64 *address)
{
	return sim_map(to_sim(host), &to_sim(host)->virtual, pages, count, VIRTUAL_BITS, address);
}

void sim_virtual_unmap(struct gpuperf_host *host, u64 address)
{
	sim_unmap(to_sim(host), &to_sim(host)->virtual, address);
}

void sim_memory_init(struct sim_gpu *gpu)
{
	xa_init_flags(&gpu->bus.pages, XA_FLAGS_LOCK_IRQ);
	xa_init_flags(&gpu->virtual.pages, XA_FLAGS_LOCK_IRQ);
	gpu->ops.dma_map = sim_dma_map;
	gpu->ops.dma_unmap = sim_dma_unmap;
}

/* A driver leaves pages mapped on purpose when a unit will not stop. */
static void sim_space_fini(struct sim_space *space)
{
	unsigned long index;
	struct page *page;

	xa_for_each(&space->pages, index, page)
		put_page(page);
	xa_destroy(&space->pages);
}

void sim_memory_fini(struct sim_gpu *gpu)
{
	sim_space_fini(&gpu->bus);
	sim_space_fini(&gpu->virtual);
}
