/* SPDX-License-Identifier: GPL-2.0-only */
/* What xe's read path needs from the rest of xe. Its registers are the host's. */
#ifndef PEER_SHIM_H
#define PEER_SHIM_H

#include "core/host.h"
#include "xe.h"

#define XE_OA_BUFFER_SIZE		XE_PEER_RING_SIZE
#define OABUFFER_SIZE_16M		(7 << 3)
#define OAG_OABUFFER_MEMORY_SELECT	BIT(0)
#define OAG_OAHEADPTR_MASK		GENMASK(31, 6)
#define OAG_OATAILPTR_MASK		GENMASK(31, 6)
#define OASTATUS_REPORT_LOST		BIT(0)
#define OASTATUS_BUFFER_OVERFLOW	BIT(1)
#define OASTATUS_COUNTER_OVERFLOW	BIT(2)
#define OASTATUS_MMIO_TRG_Q_FULL	BIT(6)
#define HDR_64_BIT			1
#define GGTT_ADDRESS			0x40000000U

struct xe_reg {
	u32 addr;
};

struct xe_oa_regs {
	struct xe_reg oa_status, oa_head_ptr, oa_tail_ptr, oa_buffer;
};

struct xe_oa_format {
	int size;
	int header;
};

struct xe_bo {
	size_t size;
};

struct xe_oa_unit {
	struct xe_oa_regs regs;
};

struct xe_hw_engine {
	struct xe_oa_unit *oa_unit;
};

struct xe_oa_stream {
	struct gpuperf_host *gt;
	struct xe_hw_engine *hwe;
	struct mutex stream_lock; /* serialises read() and poll() */
	struct hrtimer poll_check_timer;
	wait_queue_head_t poll_wq;
	bool sample, periodic, pollin;
	u64 poll_period_ns;
	u32 oa_status;
	struct {
		const struct xe_oa_format *format;
		struct xe_bo *bo;
		u8 *vaddr;
		spinlock_t ptr_lock; /* guards head and tail */
		u32 head, tail, circ_size;
	} oa_buffer;
};

#define xe_bo_ggtt_addr(bo)		GGTT_ADDRESS
#define xe_assert(xe, condition)	((void)0)
#define drm_dbg(drm, ...)		((void)0)
/* The host's timer stands in for xe's, and is set again by its caller. */
#define hrtimer_forward_now(timer, period) ((void)0)

static inline u32 xe_mmio_read32(struct gpuperf_host *host, struct xe_reg reg)
{
	/* Lunar Lake needs these before each read, from xe as from gpuperf. */
	for (int i = 0; i < 4 && host->device_id >> 8 == 0x64; i++)
		host->ops->write32(host, 0x130030, 0);
	return host->ops->read32(host, reg.addr);
}

static inline void xe_mmio_write32(struct gpuperf_host *host, struct xe_reg reg, u32 value)
{
	host->ops->write32(host, reg.addr, value);
}

static inline u32 xe_mmio_rmw32(struct gpuperf_host *host, struct xe_reg reg, u32 clear, u32 set)
{
	u32 old = xe_mmio_read32(host, reg);

	xe_mmio_write32(host, reg, (old & ~clear) | set);
	return old;
}

#endif /* PEER_SHIM_H */
