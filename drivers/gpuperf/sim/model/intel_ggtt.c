// SPDX-License-Identifier: GPL-2.0-only
/* The global page table and its TLB, which every write to memory passes through. */
#include "intel.h"

#define TLB_INVALIDATE		0xceec
#define ENTRY_PRESENT		1ULL
#define ENTRY_PAT_SHIFT		52

/* An owner points unused entries at a page of its own. */
#define SCRATCH_ENTRY		(0x7f000000 | ENTRY_PRESENT)

/* The pages that an owner leaves alone. i915's count back from the end of the table. */
#define XE_FREE_FIRST		0xfee00
#define I915_FREE_PAGES		0x400

static u32 table_entries(const struct intel *gpu)
{
	return gpu->ggtt_size ? GGTT_ENTRIES >> (3 - gpu->ggtt_size) : 0;
}

/* What an entry holds unless gpuperf has changed it. */
static u64 unused_entry(const struct intel *gpu, u32 page)
{
	if (gpu->m.env.owner_ggtt)
		return gpu->m.env.owner_ggtt[page];
	return intel_shared(gpu) ? SCRATCH_ENTRY : 0;
}

static struct intel_ggtt_chunk *find_chunk(struct intel_ggtt *ggtt, u32 page)
{
	unsigned int number = ggtt->chunk_of[page / GGTT_CHUNK_ENTRIES];

	return number ? &ggtt->chunks[number - 1] : NULL;
}

u64 intel_ggtt_entry(struct intel_tile *tile, u32 page)
{
	struct intel_ggtt_chunk *chunk = find_chunk(&tile->ggtt, page);

	return unused_entry(tile->gpu, page) ^
	       (chunk ? chunk->entry[page % GGTT_CHUNK_ENTRIES] : 0);
}

static bool may_write(const struct intel *gpu, u32 page)
{
	if (intel_by_owner(gpu))
		return true;
	if (gpu->m.id.owner == MODEL_OWNER_I915)
		return page + I915_FREE_PAGES >= table_entries(gpu) &&
		       page + 1 < table_entries(gpu);
	return !intel_shared(gpu) || page >= XE_FREE_FIRST;
}

/* Some Xe2 parts take only so many entries before a write to one GMD_ID register. */
static u32 pacing_register(struct intel *gpu, unsigned int *limit)
{
	*limit = gpu->part->version == 2001 ? 1100 : 63;
	if (gpu->part->version == 2001)
		return GMD_ID;
	if (intel_first_stepping(gpu) && gpu->platform->media_version <= 3000)
		return INTEL_MEDIA + GMD_ID;
	return 0;
}

/* The owner paces its own writes, and knows nothing of the driver's. */
static void add_owner_traffic(struct intel_ggtt *ggtt, u64 writes, unsigned int limit)
{
	while (writes--) {
		ggtt->unpaced++;
		if (!(++ggtt->owner_unpaced % limit))
			ggtt->unpaced = 0;
	}
}

void intel_ggtt_set(struct intel_tile *tile, u32 page, u64 entry)
{
	struct intel_ggtt *ggtt = &tile->ggtt;
	unsigned int index = page % GGTT_CHUNK_ENTRIES, limit;
	struct intel *gpu = tile->gpu;
	struct intel_ggtt_chunk *chunk;
	u64 kept;

	if (intel_by_owner(gpu))
		gpu->m.env.owner_ggtt[page] = entry;
	kept = entry ^ unused_entry(gpu, page);
	intel_require(gpu, may_write(gpu, page), "write to the owner's part of the GGTT",
		      (u64)page * MODEL_PAGE_SIZE, entry);
	intel_require(gpu, page < table_entries(gpu), "write beyond the end of the GGTT",
		      (u64)page * MODEL_PAGE_SIZE, entry);
	if (pacing_register(gpu, &limit)) {
		add_owner_traffic(ggtt, gpu->ggtt_traffic, limit);
		ggtt->unpaced++;
		intel_require(gpu, ggtt->unpaced <= limit, "too many GGTT writes in a row",
			      (u64)page * MODEL_PAGE_SIZE, ggtt->unpaced);
	}
	if (entry == intel_ggtt_entry(tile, page))
		return;

	if (!find_chunk(ggtt, page) && ggtt->nr_chunks < GGTT_CHUNKS)
		ggtt->chunk_of[page / GGTT_CHUNK_ENTRIES] = ++ggtt->nr_chunks;
	chunk = find_chunk(ggtt, page);
	if (!chunk) {
		model_violation(&gpu->m, "more of the GGTT in use than the model holds",
				(u64)page * MODEL_PAGE_SIZE, entry);
		return;
	}
	ggtt->changed += !!kept - !!chunk->entry[index];
	chunk->entry[index] = kept;
}

/* Everything in an entry but its address. */
static u64 entry_flags(const struct intel *gpu)
{
	u64 coherent = intel_is(gpu, FROM_XE2) ? 2 : intel_is(gpu, GEN_MTL) ? 3 : 0;

	return coherent << ENTRY_PAT_SHIFT | ENTRY_PRESENT;
}

static void store_in_page(struct intel_tile *tile, u32 address, const u8 *data, u32 size)
{
	u32 page = address / MODEL_PAGE_SIZE, index = page % GGTT_CHUNK_ENTRIES;
	struct intel_ggtt_chunk *chunk = find_chunk(&tile->ggtt, page);
	struct intel *gpu = tile->gpu;
	u64 entry = intel_ggtt_entry(tile, page);
	u64 bus = entry & (MODEL_BIT(gpu->platform->dma_bits) - MODEL_PAGE_SIZE);
	u32 tag = (u32)(bus / MODEL_PAGE_SIZE) << 1 | 1;

	if (entry == unused_entry(gpu, page) && gpu->m.env.owner_ggtt && entry & ENTRY_PRESENT) {
		model_dma_write(&gpu->m, bus + address % MODEL_PAGE_SIZE, data, size);
	} else if (entry == unused_entry(gpu, page)) {
		intel_require(gpu, tile->ggtt.refilled, "write through an unused GGTT entry",
			      address, entry);
	} else if (entry != (bus | entry_flags(gpu))) {
		model_violation(&gpu->m, "write through a malformed GGTT entry", address, entry);
	} else if (chunk->cached[index] && chunk->cached[index] != tag) {
		model_violation(&gpu->m, "write through a stale TLB entry", address, entry);
	} else {
		chunk->cached[index] = tag;
		model_dma_write(&gpu->m, bus + address % MODEL_PAGE_SIZE, data, size);
	}
}

void intel_ggtt_store(struct intel_tile *tile, u32 address, const u8 *data, u32 size)
{
	for (u32 done = 0, part; done < size; done += part) {
		part = model_page_part(address + done, size - done);
		store_in_page(tile, address + done, data + done, part);
	}
}

void intel_ggtt_forget(struct intel_tile *tile)
{
	for (unsigned int i = 0; i < tile->ggtt.nr_chunks; i++) {
		struct intel_ggtt_chunk *chunk = &tile->ggtt.chunks[i];

		__builtin_memset(chunk->cached, 0, sizeof(chunk->cached));
	}
}

void intel_ggtt_clear(struct intel_tile *tile)
{
	struct intel_ggtt *ggtt = &tile->ggtt;

	__builtin_memset(ggtt->chunks, 0, ggtt->nr_chunks * sizeof(*ggtt->chunks));
	__builtin_memset(ggtt, 0, offsetof(struct intel_ggtt, chunks));
}

/* The domain that an invalidation register is in, or ALWAYS_ON if @offset is none. */
static enum intel_domain tlb_domain(const struct intel *gpu, u32 offset)
{
	if (offset == TLB_INVALIDATE && intel_is(gpu, HAS_TLB_REGISTER))
		return DOMAIN_GT;
	if (offset == INTEL_MEDIA + TLB_INVALIDATE && intel_is(gpu, GEN_MTL))
		return DOMAIN_MEDIA;
	return ALWAYS_ON;
}

bool intel_ggtt_read(struct intel_tile *tile, u32 offset, u32 *value)
{
	struct intel *gpu = tile->gpu;
	enum intel_domain domain = tlb_domain(gpu, offset);

	if (domain != ALWAYS_ON && intel_awake(tile, domain, offset))
		*value = gpu->m.now < tile->ggtt.flush_ns || gpu->hang == HANG_TLB;
	return domain != ALWAYS_ON;
}

bool intel_ggtt_write(struct intel_tile *tile, u32 offset, u32 value)
{
	struct intel *gpu = tile->gpu;
	enum intel_domain domain = tlb_domain(gpu, offset);
	unsigned int limit;

	if ((offset & ~INTEL_MEDIA) == GMD_ID && intel_stored(tile, offset) && !value) {
		if (offset == pacing_register(gpu, &limit))
			tile->ggtt.unpaced = 0;
		return true;
	}
	if (domain != ALWAYS_ON && intel_awake(tile, domain, offset) && value & 1) {
		tile->ggtt.flush_ns = gpu->m.now + gpu->latency;
		if (gpu->hang != HANG_TLB)
			intel_ggtt_forget(tile);
	}
	return domain != ALWAYS_ON;
}
