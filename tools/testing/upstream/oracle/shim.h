/* SPDX-License-Identifier: GPL-2.0-only */
/* What xe's OA code needs from the rest of xe and the kernel. */
#ifndef ORACLE_SHIM_H
#define ORACLE_SHIM_H

#include <strings.h>

#include "core/host.h"

#define BIT_U32(n)		((u32)BIT(n))
#define GENMASK_U32(high, low)	((u32)GENMASK(high, low))
#define BUILD_BUG_ON_ZERO(x)	0
#define __is_constexpr		__builtin_constant_p
#define __bf_shf(mask)		__builtin_ctzll(mask)
#define const_ilog2(x)		(63 - __builtin_clzll(x))
#define BITS_TO_LONGS(n)	DIV_ROUND_UP(n, BITS_PER_LONG)
#define ALIGN			roundup
#define ERR_CAST(p)		((void *)(p))
#define kzalloc_obj(object)	calloc(1, sizeof(object))
#define UUID_STRING_LEN		36
#define XE_PAGE_SIZE		4096

/* Only their sizes are needed. */
struct idr { int unused; };
struct llist_head { int unused; };
struct llist_node { int unused; };
struct attribute_group { int unused; };
struct kobj_attribute { int unused; };
struct rcu_head { int unused; };

#include "instructions/xe_mi_commands.h"
#include "regs/xe_gt_regs.h"
#include "regs/xe_oa_regs.h"
#include "xe_oa_types.h"

struct xe_mmio {
	struct gpuperf_host *host;
	/* Registers of the media GT that also exist on the main one lie this much higher. */
	u32 adjust;
	bool pad_reads;
};

struct xe_device {
	unsigned int version;
	bool discrete;
	struct xe_oa oa;
};

struct xe_gt {
	struct xe_device *xe;
	struct xe_mmio mmio;
	struct xe_oa_gt oa;
};

enum { XE_ENGINE_CLASS_OTHER, XE_ENGINE_CLASS_COMPUTE };

struct xe_hw_engine {
	struct xe_gt *gt;
	int class;
	int instance;
};

struct xe_bo {
	u32 address;
	size_t size;
	void *vmap;
};

struct xe_bb {
	u32 len;
	u32 cs[];
};

#define GRAPHICS_VERx100(xe)		((xe)->version)
#define GRAPHICS_VER(xe)		((xe)->version / 100)
#define GT_VER(gt)			GRAPHICS_VER((gt)->xe)
#define IS_DGFX(xe)			((xe)->discrete)
#define gt_to_xe(gt)			((gt)->xe)
#define xe_gt_is_main_type(gt)		(!(gt)->mmio.adjust)
#define xe_device_has_mert(xe)		false
/* The one workaround that this code asks about, as xe_wa_oob.rules has it. */
#define XE_GT_WA(gt, number)		((number) == 1508761755 && (gt)->xe->version == 1255)
#define xe_bo_ggtt_addr(bo)		((bo)->address)
#define xe_bo_size(bo)			((bo)->size)
#define xe_map_memset(xe, map, offset, byte, size) memset(*(map), byte, size)
#define xe_bb_new(gt, words, usm)	calloc(1 + (words), sizeof(u32))
#define xe_gt_mcr_multicast_write(gt, reg, value) xe_mmio_write32(&(gt)->mmio, (reg).__reg, value)
#define xe_force_wake_get(gt, domains)	force_wake(gt, true)
#define xe_force_wake_put(gt, domains)	force_wake(gt, false)
#define xe_force_wake_ref_has_domain(reference, domains) (reference)
#define gt_to_fw(gt)			(gt)
#define xe_oa_config_get(config)	(config)
#define xe_file_get(file)		(file)
#define xe_exec_queue_create(...)	NULL
#define xe_oa_configure_oa_context(...)	({ abort(); 0; })
#define drm_err(...)			abort()

#define IGNORED(...)			((void)0)
#define drm_dbg				IGNORED
#define hrtimer_setup			IGNORED
#define llist_add			IGNORED
#define xe_assert			IGNORED
#define xe_exec_queue_put		IGNORED
#define xe_file_put			IGNORED
#define xe_gt_assert			IGNORED
#define xe_oa_free_configs		IGNORED
#define xe_pm_runtime_get		IGNORED
#define xe_pm_runtime_put		IGNORED
#define xe_reg_dewhitelist_oa_regs	IGNORED

static void xe_mmio_write32(struct xe_mmio *mmio, struct xe_reg reg, u32 value);
static void xe_mmio_rmw32(struct xe_mmio *mmio, struct xe_reg reg, u32 clear, u32 set);
static int xe_mmio_wait32(struct xe_mmio *mmio, struct xe_reg reg, u32 mask, u32 value, u32 us,
			  u32 *last, bool atomic);
static bool force_wake(struct xe_gt *gt, bool awake);
static struct xe_oa_config *xe_oa_get_oa_config(struct xe_oa *oa, int set);
static int xe_oa_alloc_oa_buffer(struct xe_oa_stream *stream, size_t size);
static void xe_oa_free_oa_buffer(struct xe_oa_stream *stream);
static int xe_oa_emit_oa_config(struct xe_oa_stream *stream, struct xe_oa_config *config);

#endif /* ORACLE_SHIM_H */
