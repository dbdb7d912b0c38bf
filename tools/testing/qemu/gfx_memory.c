// SPDX-License-Identifier: GPL-2.0-only
/* GPU addresses: the global page table, and the levels of a process's own. */
#include "gfx.h"

#define ENTRY_PRESENT	BIT_ULL(0)
#define ENTRY_LARGE	BIT_ULL(7)
#define ENTRY_NULL	BIT_ULL(9)
#define ENTRY_ADDRESS	MAKE_64BIT_MASK(12, 34)
#define LEVEL_BITS	9
#define PAGE_BITS	12

/* An entry for the 4 KiB at @address. The drivers fill in all sixteen of a 64 KiB page. */
static u64 walk_process_table(struct gfx *gfx, u64 root, u64 address)
{
	u64 entry = root;

	for (int level = gfx->platform->version >= 20 ? 4 : 3; level >= 0; level--) {
		unsigned int shift = PAGE_BITS + level * LEVEL_BITS;
		u64 at = (entry & ENTRY_ADDRESS) + extract64(address, shift, LEVEL_BITS) * 8;

		if (pci_dma_read(&gfx->gpu->pci, at, &entry, 8) || !(entry & ENTRY_PRESENT))
			return 0;
		if ((level == 1 || level == 2) && entry & ENTRY_LARGE)
			return deposit64(entry, PAGE_BITS, shift - PAGE_BITS, address >> PAGE_BITS);
	}
	return entry;
}

static u64 find_entry(struct gfx *gfx, u64 root, u64 address)
{
	u64 page = address / GFX_PAGE_SIZE;

	if (root != GFX_GGTT)
		return walk_process_table(gfx, root, address);
	if (page >= GFX_GGTT_ENTRIES)
		return 0;
	return model_owner_read64(gfx->gpu->model, GFX_GGTT_OFFSET + page * 8) & ~ENTRY_NULL;
}

static bool transfer(struct gfx *gfx, u64 root, u64 address, u8 *data, size_t size,
		     DMADirection direction)
{
	for (u32 part; size; address += part, data += part, size -= part) {
		u64 entry = find_entry(gfx, root, address);

		part = model_page_part(address, MIN(size, GFX_PAGE_SIZE));
		if (!(entry & ENTRY_PRESENT))
			return false;
		if (!(entry & ENTRY_NULL) &&
		    pci_dma_rw(&gfx->gpu->pci, (entry & ENTRY_ADDRESS) + address % GFX_PAGE_SIZE,
			       data, part, direction, MEMTXATTRS_UNSPECIFIED))
			return false;
	}
	return true;
}

bool gfx_load(struct gfx *gfx, u64 root, u64 address, void *data, size_t size)
{
	memset(data, 0, size);
	return transfer(gfx, root, address, data, size, DMA_DIRECTION_TO_DEVICE);
}

bool gfx_store(struct gfx *gfx, u64 root, u64 address, const void *data, size_t size)
{
	return transfer(gfx, root, address, (void *)data, size, DMA_DIRECTION_FROM_DEVICE);
}

u32 gfx_load32(struct gfx *gfx, u64 root, u64 address)
{
	u32 value;

	gfx_load(gfx, root, address, &value, sizeof(value));
	return value;
}

void gfx_store32(struct gfx *gfx, u64 root, u64 address, u32 value)
{
	gfx_store(gfx, root, address, &value, sizeof(value));
}
