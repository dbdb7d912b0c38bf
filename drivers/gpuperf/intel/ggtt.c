// SPDX-License-Identifier: GPL-2.0-only
/*
 * Buffers in the GPU's global address space.
 *
 * Each unit has its own range of addresses. Where a register invalidates the OA
 * unit's TLB, a ring is mapped only while its unit is open.
 *
 * Elsewhere only the GPU's firmware can invalidate the TLB, so an address never
 * changes its page, and a mapping only grows. That must hold from one attachment
 * to the next: the table is put back, but the host keeps the pages and their bus
 * addresses, so that the same entries are written again.
 */
#include <linux/device.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "ggtt.h"

#define ENTRIES_PER_PAGE	(PAGE_SIZE / SZ_4K)

/* A mapped page, and what its entries held before. */
struct intel_ggtt_page {
	struct page *page;
	dma_addr_t address;
	u64 found[ENTRIES_PER_PAGE];
};

/* Wa_22018444074: reaching the table through the BAR can hang the GPU, so use its memory. */
static int bypass_bar(struct intel_gpu *gpu, const char **why)
{
	const struct intel_gt *gt = &gpu->tiles[0].gt;
	struct gpuperf_host *host = gpu->host;
	u64 address;
	int err;

	if (intel_read(gt, GGTT_DIRECT_ACCESS) != 1)
		return intel_fail(why, -EOPNOTSUPP,
				  "the firmware bars direct access to the GPU's page table, and other ways can hang this GPU; update the firmware");
	if (!host->ops->map_memory)
		return 0;

	address = intel_read(gt, GGTT_MEMORY_LOW) | (u64)intel_read(gt, GGTT_MEMORY_HIGH) << 32;
	err = !address || address == U64_MAX ? -EIO :
	      host->ops->map_memory(host, GGTT_ENTRIES, round_down(address, SZ_1M),
				    gpu->ggtt_size / SZ_4K * sizeof(u64));
	if (err == -EOPNOTSUPP)
		return intel_fail(why, err,
				  "a virtual machine cannot write this GPU's page table safely; measure it on the host");
	if (err)
		return intel_fail(why, err,
				  "the firmware has not said where the GPU's page table is; update it");
	return 0;
}

/* Find the table's size, and the way to its entries. */
int intel_ggtt_probe(struct intel_gpu *gpu, const char **why)
{
	struct gpuperf_host *host = gpu->host;
	u32 code = FIELD_GET(GMCH_GGTT_SIZE, host->ops->read_config(host, GMCH_CONTROL));

	/* From DG2 the table has a fixed size, but i915 still uses the size that firmware gives. */
	if (gpu->ip_version >= 1250 && host->owner != GPUPERF_OWNER_I915)
		gpu->ggtt_size = SZ_4G;
	else
		gpu->ggtt_size = code ? (u64)SZ_1G << (code - 1) : 0;

	if (!intel_ggtt_window(host->owner, gpu->ggtt_size).size)
		return intel_fail(why, -ENOSPC,
				  "the GPU's page table is too small to leave any address free; set the GTT size to 8 MB in the firmware's setup");
	return intel_has(gpu, INTEL_WA_GGTT_HANG) ? bypass_bar(gpu, why) : 0;
}

/* The mapping of @range that the last attachment left, or else a new one. NULL without memory. */
struct intel_mapping *intel_ggtt_claim(struct intel_gt *gt, struct intel_range range)
{
	struct intel_mapping **link = (struct intel_mapping **)&gt->gpu->host->kept;
	struct intel_mapping *map;

	while (*link && ((*link)->tile != gt->tile || (*link)->range.start != range.start))
		link = &(*link)->next;

	map = *link;
	if (map)
		*link = map->next;
	else
		map = kzalloc(sizeof(*map), GFP_KERNEL);
	if (!map)
		return NULL;

	map->gt = gt;
	map->tile = gt->tile;
	map->range = range;
	return map;
}

/* Have a new @unit use the slot pages that a claimed mapping already holds. */
int intel_ggtt_adopt(struct intel_mapping *map, struct gpuperf_unit *unit)
{
	if (!map->unit)
		return 0;
	if (gpuperf_unit_inherit(unit, map->unit))
		return -ENOMEM;
	gpuperf_unit_put(map->unit);
	map->unit = NULL;
	return 0;
}

static u32 entry_offset(const struct intel_mapping *map, unsigned int n)
{
	return intel_address(map->gt, GGTT_ENTRIES) + (map->range.start / SZ_4K + n) * sizeof(u64);
}

static u64 our_entry(const struct intel_mapping *map, unsigned int n)
{
	dma_addr_t address = map->pages[n / ENTRIES_PER_PAGE].address;

	return (address + n % ENTRIES_PER_PAGE * SZ_4K) | GGTT_PRESENT |
	       FIELD_PREP(GGTT_PAT, map->gt->gpu->hw->pat);
}

static u64 *found_entry(const struct intel_mapping *map, unsigned int n)
{
	return &map->pages[n / ENTRIES_PER_PAGE].found[n % ENTRIES_PER_PAGE];
}

/* Like intel_read(), this reads again before it accepts all ones. */
static u64 read_entry(const struct intel_mapping *map, unsigned int n)
{
	struct gpuperf_host *host = map->gt->gpu->host;
	u64 entry = gpuperf_read64(host, entry_offset(map, n));

	return entry == U64_MAX ? gpuperf_read64(host, entry_offset(map, n)) : entry;
}

/*
 * Wa_22019338487: only so many entry writes may be in flight in the whole table, and
 * a write to a read-only register waits for them. Other units and the graphics driver
 * write entries too, with no lock in common, so we never have more than one in flight.
 */
static void fence_entries(const struct intel_gpu *gpu)
{
	if (gpu->ggtt_fence)
		gpuperf_write32(gpu->host, gpu->ggtt_fence, 0);
}

static void write_entry(const struct intel_mapping *map, unsigned int n, u64 entry)
{
	fence_entries(map->gt->gpu);
	gpuperf_write64(map->gt->gpu->host, entry_offset(map, n), entry);
}

/* The read ends the posted writes. */
static void finish_writes(const struct intel_mapping *map)
{
	fence_entries(map->gt->gpu);
	intel_read(map->gt, RPM_CONFIG0);
}

static int grow_mapping(struct intel_mapping *map, struct page **pages, unsigned int count,
			struct gpuperf_refusal *why)
{
	const struct intel_gpu *gpu = map->gt->gpu;
	struct intel_ggtt_page *grown;

	grown = kvcalloc(count, sizeof(*grown), GFP_KERNEL);
	if (!grown)
		return gpuperf_refuse(why, GPUPERF_REASON_MEMORY, GPUPERF_NO_INDEX, 0);
	if (map->pages)
		memcpy(grown, map->pages, map->nr_pages * sizeof(*grown));
	kvfree(map->pages);
	map->pages = grown;

	for (; map->nr_pages < count; map->nr_pages++) {
		struct intel_ggtt_page *slot = &grown[map->nr_pages];

		slot->page = pages[map->nr_pages];
		if (gpu->host->ops->dma_map(gpu->host, slot->page, gpu->hw->dma_bits,
					    &slot->address))
			return gpuperf_refuse(why, GPUPERF_REASON_MAPPING, GPUPERF_NO_INDEX, 0);
		get_page(slot->page);
	}
	return 0;
}

static int write_entries(struct intel_mapping *map, unsigned int count,
			 struct gpuperf_refusal *why)
{
	unsigned int n, last = 0;
	bool written = false;
	u64 entry = 0;

	for (n = 0; n < count; n++) {
		entry = read_entry(map, n);
		if (entry == U64_MAX)
			break;
		if (entry == our_entry(map, n))
			continue;
		*found_entry(map, n) = entry;
		write_entry(map, n, our_entry(map, n));
		written = true;
		last = n;
	}
	if (written)
		finish_writes(map);

	if (entry != U64_MAX)
		entry = read_entry(map, last);
	if (entry == U64_MAX)
		return gpuperf_refuse(why, GPUPERF_REASON_UNRESPONSIVE, GPUPERF_NO_INDEX,
				      entry_offset(map, last));
	if (entry != our_entry(map, last))
		return gpuperf_refuse(why, GPUPERF_REASON_MAPPING, GPUPERF_NO_INDEX,
				      entry_offset(map, last));
	return 0;
}

/*
 * Have @count pages mapped, of which any that were mapped before come first.
 * Entries are lost in system sleep, and i915 refills the table when it resumes,
 * so all are checked each time. The device is powered.
 */
int intel_ggtt_map(struct intel_mapping *map, struct page **pages, unsigned int count,
		   struct gpuperf_refusal *why)
{
	int err = count > map->nr_pages ? grow_mapping(map, pages, count, why) : 0;

	return err ?: write_entries(map, count * ENTRIES_PER_PAGE, why);
}

/* Put the table back as it was found. The unit has stopped. */
static void restore_entries(struct intel_mapping *map)
{
	struct gpuperf_host *host = map->gt->gpu->host;

	if (!map->nr_pages || host->ops->power_get(host))
		return;
	for (unsigned int n = 0; n < map->nr_pages * ENTRIES_PER_PAGE; n++)
		if (read_entry(map, n) == our_entry(map, n))
			write_entry(map, n, *found_entry(map, n));
	finish_writes(map);
	host->ops->power_put(host);
}

static void free_mapping_pages(struct gpuperf_host *host, struct intel_mapping *map)
{
	for (unsigned int i = 0; i < map->nr_pages; i++) {
		host->ops->dma_unmap(host, map->pages[i].address);
		put_page(map->pages[i].page);
	}
	kvfree(map->pages);
	map->pages = NULL;
	map->nr_pages = 0;
}

/* Undo intel_ggtt_map(). The unit has stopped, and its TLB holds none of the entries. */
void intel_ggtt_unmap(struct intel_mapping *map)
{
	restore_entries(map);
	free_mapping_pages(map->gt->gpu->host, map);
}

static void free_mapping(struct intel_mapping *map)
{
	if (map->unit)
		gpuperf_unit_put(map->unit);
	vfree(map->memory);
	kvfree(map->pages);
	kfree(map);
}

static void unmap_and_free(struct gpuperf_host *host, struct intel_mapping *map)
{
	free_mapping_pages(host, map);
	free_mapping(map);
}

static void keep_for_next_attach(struct gpuperf_host *host, struct intel_mapping *map,
				 struct gpuperf_unit *unit)
{
	/* After a probe that failed, the pages may still be the unit's before this one. */
	if (unit && !map->unit) {
		gpuperf_unit_get(unit);
		map->unit = unit;
	}
	map->next = host->kept;
	host->kept = map;
}

/* A unit that will not stop may still write to its pages, so never free them. */
static void leak_pages(struct intel_mapping *map)
{
	dev_err(map->gt->gpu->host->dev,
		"a sampler will not stop, so its %lu KiB buffer stays allocated until reboot\n",
		map->nr_pages * (PAGE_SIZE / SZ_1K));
	free_mapping(map);
}

/*
 * End a claim. @unit is the one whose slots are mapped, or NULL. A sampler whose
 * last stop failed passes its operations as @running, and gets one more try. A
 * GPU that reads as all ones writes nothing.
 */
void intel_ggtt_retire(struct intel_mapping *map, struct gpuperf_unit *unit,
		       const struct gpuperf_unit_ops *running, void *data)
{
	const struct intel_gpu *gpu = map->gt->gpu;
	struct gpuperf_refusal why = {};

	if (running && !running->wake(data, &why)) {
		running->stop(data, &why);
		running->sleep(data);
	}
	if (why.reason && why.reason != GPUPERF_REASON_UNRESPONSIVE) {
		leak_pages(map);
		return;
	}

	restore_entries(map);
	if (map->nr_pages && gpu->host->keeps && !intel_has(gpu, INTEL_OA_TLB))
		keep_for_next_attach(gpu->host, map, unit);
	else
		unmap_and_free(gpu->host, map);
}

void intel_ggtt_drop_kept(struct gpuperf_host *host)
{
	while (host->kept) {
		struct intel_mapping *map = host->kept;

		host->kept = map->next;
		unmap_and_free(host, map);
	}
}
