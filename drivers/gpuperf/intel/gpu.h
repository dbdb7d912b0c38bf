/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * One Intel GPU, and the services that its units share.
 */
#ifndef GPUPERF_INTEL_GPU_H
#define GPUPERF_INTEL_GPU_H

#include <linux/bitmap.h>
#include <linux/mutex.h>
#include <linux/spinlock.h>

#include "core/backend.h"
#include "platform.h"
#include "regs.h"

#define INTEL_MAX_CORES		96
#define INTEL_MAX_DOMAINS	14
#define INTEL_MAX_PROPERTIES	18

/* What a register reads as when the GPU is off or gone. */
#define INTEL_DEAD		U32_MAX

/* The longest that hardware may take over a handshake. */
#define INTEL_TIMEOUT_US	50000

struct intel_gpu;
struct intel_oa;
struct intel_stall;

/* A power domain's request and acknowledge registers. */
struct intel_domain {
	u32 request;
	u32 ack;
};

/**
 * struct intel_gt - a block of engines with its own registers and power domains
 * @gpu: its GPU
 * @tile: the tile that it is on
 * @offset: added to registers below %GT_LOCAL_END
 * @engine: base of the engine whose timestamp stands for the GT's
 * @engine_hz: rate of that timestamp
 * @clock_shift: report timestamps run faster than that by this power of two
 * @domains: the domains that exist, the GT's own first
 * @nr_domains: their count
 * @lock: guards @wake_count, @oa_users and the registers that OA units share
 * @wake_count: holders of forcewake
 * @oa_users: open OA units
 * @steer_lock: held while the selector is ours
 * @steer_waited_us: all the time ever spent waiting for the steering semaphore; it wraps
 * @steer_burst_ns: when the present run of closely spaced holds of the semaphore began
 * @steer_released_ns: when the last hold ended
 */
struct intel_gt {
	struct intel_gpu *gpu;
	unsigned int tile;
	u32 offset;
	u32 engine;
	u64 engine_hz;
	unsigned int clock_shift;
	struct intel_domain domains[INTEL_MAX_DOMAINS];
	unsigned int nr_domains;
	struct mutex lock;	/* see above */
	unsigned int wake_count;
	unsigned int oa_users;
	spinlock_t steer_lock;	/* see above */
	u32 steer_waited_us;
	u64 steer_burst_ns;
	u64 steer_released_ns;
};

/**
 * struct intel_tile - a tile's GTs, XeCores and units
 * @gt: the primary GT
 * @media: the media GT, if &intel_gpu.nr_oams is not 0
 * @cores: the XeCores that are not fused off
 * @eu_mask: the EUs of each
 * @max_hz: highest shader clock
 * @oa: OAG, then the media units
 * @stall: EU stall sampling, or NULL
 */
struct intel_tile {
	struct intel_gt gt;
	struct intel_gt media;
	DECLARE_BITMAP(cores, INTEL_MAX_CORES);
	u32 eu_mask;
	u64 max_hz;
	struct intel_oa *oa[1 + INTEL_MAX_OAMS];
	struct intel_stall *stall;
};

/**
 * struct intel_gpu - one GPU; constant once probed
 * @host: how to reach it
 * @gdev: its character device
 * @die: what its PCI id says
 * @platform: likewise
 * @hw: how it is programmed
 * @features: &intel_hw.features, with the workarounds of this version and stepping
 * @ip_version: graphics version times 100
 * @nr_oams: usable media units
 * @ggtt_size: bytes of address space that a tile's page table covers
 * @ggtt_fence: the register to write between page table writes, or 0
 * @has_irq: the interrupt is ours
 * @nr_tiles: entries in @tiles
 * @tiles: its tiles
 */
struct intel_gpu {
	struct gpuperf_host *host;
	struct gpuperf_device *gdev;
	const struct gpuperf_intel_die *die;
	const struct gpuperf_intel_platform *platform;
	const struct intel_hw *hw;
	u32 features;
	u32 ip_version;
	unsigned int nr_oams;
	u64 ggtt_size;
	u32 ggtt_fence;
	bool has_irq;
	unsigned int nr_tiles;
	struct intel_tile tiles[INTEL_MAX_TILES];
};

static inline bool intel_has(const struct intel_gpu *gpu, enum intel_feature feature)
{
	return gpu->features & feature;
}

static inline bool intel_is_shared(const struct intel_gpu *gpu)
{
	return gpu->host->owner != GPUPERF_OWNER_NONE;
}

/* Rate of report timestamps. */
static inline u64 intel_tick_hz(const struct intel_gt *gt)
{
	return gt->engine_hz << gt->clock_shift;
}

/* A step of probing that fails leaves a sentence for the user in @why. */
static inline int intel_fail(const char **why, int err, const char *sentence)
{
	*why = sentence;
	return err;
}

/* mmio.c. Functions that fail return -EIO if the GPU reads as all ones, or -ETIMEDOUT. */
u32 intel_address(const struct intel_gt *gt, u32 reg);
u32 intel_read_once(const struct intel_gt *gt, u32 reg);
u32 intel_read(const struct intel_gt *gt, u32 reg);
void intel_write(const struct intel_gt *gt, u32 reg, u32 value);
int intel_wait(const struct intel_gt *gt, u32 reg, u32 mask, u32 value, u32 timeout_us);
int intel_refuse(const struct intel_gt *gt, u32 reg, int err, struct gpuperf_refusal *why);

/* forcewake.c */
void intel_gt_init(struct intel_gt *gt, struct intel_gpu *gpu, unsigned int tile, u32 offset);
int intel_gt_find_engines(struct intel_gt *gt, struct gpuperf_refusal *why);
int intel_wake(struct intel_gt *gt, struct gpuperf_refusal *why);
int intel_stay_awake(struct intel_gt *gt, struct gpuperf_refusal *why);
void intel_sleep(struct intel_gt *gt);

/* steering.c; any context */
int intel_core_read(struct intel_gt *gt, unsigned int core, u32 reg, u32 *value);
int intel_cores_read(struct intel_gt *gt, unsigned int *core, u32 reg, u32 *values);
int intel_core_write(struct intel_gt *gt, unsigned int core, u32 reg, u32 value);
int intel_multicast_write(struct intel_gt *gt, u32 reg, u32 value);
int intel_read_bits(struct intel_gt *gt, u32 reg, u32 mask, u32 *bits);
int intel_update(struct intel_gt *gt, u32 reg, u32 clear, u32 set);
bool intel_is_per_core(u32 reg);

/* clock.c */
int intel_clock_probe(struct intel_gt *gt);
unsigned int intel_clock_bits(const struct intel_gt *gt);
bool intel_clock_read(const struct intel_gt *gt, u32 *last_high, u64 *ticks);

/* fuses.c, which touches no hardware */
u64 intel_crystal_hz(u32 rpm_config0);
u32 intel_eu_mask(u32 fuse, unsigned int eus_per_core, bool inverted);
unsigned int intel_count_slices(const unsigned long *cores, unsigned int cores_per_slice);
bool intel_slices_have_gap(const unsigned long *cores, unsigned int cores_per_slice);

/* topology.c */
int intel_topology_probe(struct intel_tile *tile, struct gpuperf_property *properties);

/* irq.c */
int intel_irq_init(struct intel_gpu *gpu);
void intel_irq_enable(struct intel_gpu *gpu);
void intel_irq_fini(struct intel_gpu *gpu);

/* unit.c */
void intel_unit_identify(struct gpuperf_unit_desc *desc, const struct intel_gt *gt,
			 enum gpuperf_unit_type type, unsigned int instance);

#endif /* GPUPERF_INTEL_GPU_H */
