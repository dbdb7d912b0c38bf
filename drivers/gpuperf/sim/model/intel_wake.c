// SPDX-License-Identifier: GPL-2.0-only
/* Forcewake: a domain answers only once it has acknowledged a request. */
#include "intel.h"

/* The request bits that i915 and xe use. */
#define OWNER_BITS	0x8001

/* A driver that has found one of its requests cleared has this long to renew them all. */
#define RENEWAL_NS	(50 * MODEL_MS)

struct handshake {
	u32 request;
	u32 ack;
	u8 gens;
	u8 domain;
	u8 count;
};

static const struct handshake handshakes[] = {
	{ 0xa188, 0x130044, BEFORE_MTL, DOMAIN_GT, 1 },
	{ 0xa188, 0xdfc, FROM_MTL, DOMAIN_GT, 1 },
	{ 0xa278, 0xd84, GEN_ALL, DOMAIN_RENDER, 1 },
	{ 0xa540, 0xd50, BEFORE_MTL, DOMAIN_VIDEO, 8 },
	{ 0xa560, 0xd70, BEFORE_MTL, DOMAIN_ENHANCE, 4 },
	{ 0x38a188, 0x380dfc, FROM_MTL, DOMAIN_MEDIA, 1 },
	{ 0x38a540, 0x380d50, FROM_MTL, DOMAIN_VIDEO, 8 },
	{ 0x38a560, 0x380d70, FROM_MTL, DOMAIN_ENHANCE, 4 },
	{ }
};

static int find_domain(const struct intel *gpu, u32 offset, bool ack)
{
	for (const struct handshake *h = handshakes; h->gens; h++) {
		u32 index = (offset - (ack ? h->ack : h->request)) / 4;

		if (index < h->count && intel_is(gpu, h->gens))
			return h->domain + index;
	}
	return -1;
}

static bool fused_off(struct intel_tile *tile, unsigned int domain)
{
	u32 engines = tile->gpu->platform->video_fuse;

	if (domain >= DOMAIN_ENHANCE)
		return !(engines >> 16 & MODEL_BIT(domain - DOMAIN_ENHANCE));
	return domain >= DOMAIN_VIDEO && !(engines & MODEL_BIT(domain - DOMAIN_VIDEO));
}

static u32 acked_bits(struct intel_tile *tile, unsigned int domain)
{
	struct intel_wake *wake = &tile->wake[domain];
	struct intel *gpu = tile->gpu;

	if (wake->granted != wake->request && gpu->m.now >= wake->ack_ns &&
	    gpu->hang != HANG_FORCEWAKE && !fused_off(tile, domain))
		wake->granted = wake->request;
	return wake->granted;
}

/* For an access to @offset. The driver is not to blame if a neighbour took its forcewake. */
bool intel_awake(struct intel_tile *tile, enum intel_domain domain, u32 offset)
{
	if (domain == ALWAYS_ON || acked_bits(tile, domain) ||
	    tile->gpu->m.actor == MODEL_ACTOR_ENGINE)
		return true;

	intel_require(tile->gpu, tile->wake_stolen & MODEL_BIT(domain) &&
		      tile->gpu->m.now < tile->wake_excused_ns,
		      "access without forcewake", offset, domain);
	return intel_by_owner(tile->gpu);
}

/* The domains that anyone but a real graphics driver has asked for. */
u32 intel_wake_held(const struct intel_tile *tile)
{
	u32 ignored = tile->gpu && tile->gpu->m.env.owner_ggtt ? OWNER_BITS : 0;
	u32 held = 0;

	for (unsigned int domain = 0; domain < NR_DOMAINS; domain++)
		if (tile->wake[domain].request & ~ignored)
			held |= 1U << domain;
	return held;
}

static void steal_requests(struct intel_tile *tile, u32 domains)
{
	tile->wake_stolen |= domains;
	tile->wake_excused_ns = MODEL_NEVER;
}

void intel_wake_clear(struct intel_tile *tile)
{
	steal_requests(tile, intel_wake_held(tile));
	__builtin_memset(tile->wake, 0, sizeof(tile->wake));
}

bool intel_wake_read(struct intel_tile *tile, u32 offset, u32 *value)
{
	int ack = find_domain(tile->gpu, offset, true);
	int request = find_domain(tile->gpu, offset, false);

	if (ack >= 0)
		*value = acked_bits(tile, ack);
	else if (request >= 0)
		*value = tile->wake[request].request;
	return ack >= 0 || request >= 0;
}

static void fall_asleep(struct intel_tile *tile, unsigned int domain, u32 offset)
{
	struct intel *gpu = tile->gpu;
	bool sampling = domain == DOMAIN_RENDER && tile->stall.next_ns != MODEL_NEVER &&
			!tile->stall.stopping;

	for (struct intel_oa *oa = gpu->units; oa < gpu->units + gpu->nr_units; oa++)
		if (oa->tile == tile && intel_oa_domain(oa) == domain && oa->state == OA_RUNNING)
			sampling = true;
	intel_require(gpu, !sampling, "forcewake released under a running unit", offset, 0);

	/* Where no register invalidates the TLB, assume that an idle GPU's powers down. */
	if (!intel_is(gpu, HAS_TLB_REGISTER) && !intel_shared(gpu) && !intel_wake_held(tile) &&
	    !tile->ggtt.changed)
		intel_ggtt_forget(tile);
}

bool intel_wake_write(struct intel_tile *tile, u32 offset, u32 value)
{
	int domain = find_domain(tile->gpu, offset, false);
	struct intel *gpu = tile->gpu;
	struct intel_wake *wake;
	u32 before;

	if (domain < 0)
		return false;

	intel_require(gpu, !intel_shared(gpu) || intel_by_owner(gpu) || !(value >> 16 & OWNER_BITS),
		      "write to the owner's forcewake bit", offset, value);
	wake = &tile->wake[domain];
	before = wake->request;
	wake->granted = acked_bits(tile, domain) & intel_masked(before, value);
	wake->request = intel_masked(before, value);

	if (intel_by_owner(gpu)) {
		/* At once, or a stepped clock would keep the graphics driver waiting for ever. */
		wake->granted |= wake->request & OWNER_BITS;
		if (before & ~wake->request & ~OWNER_BITS)
			steal_requests(tile, MODEL_BIT(domain));
	} else if (wake->request & ~before) {
		wake->ack_ns = gpu->m.now + gpu->latency;
		tile->wake_excused_ns = model_min(tile->wake_excused_ns, gpu->m.now + RENEWAL_NS);
	} else if (!(wake->request & ~OWNER_BITS)) {
		tile->wake_stolen &= ~MODEL_BIT(domain);
	}
	if (before && !wake->request)
		fall_asleep(tile, domain, offset);
	if (!before != !wake->request)
		intel_plan(gpu);
	return true;
}
