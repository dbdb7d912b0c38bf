/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Registers, as byte offsets within a tile.
 */
#ifndef GPUPERF_INTEL_REGS_H
#define GPUPERF_INTEL_REGS_H

#include <linux/bitfield.h>
#include <linux/bits.h>
#include <linux/sizes.h>

/* In a masked register, the high half of a write picks the bits that change. */
#define MASKED(mask, value)		((u32)(mask) << 16 | (value))
#define MASKED_SET(bits)		((u32)(bits) * 0x10001)
#define MASKED_CLEAR(bits)		MASKED(bits, 0)

#define TILE_SIZE			SZ_16M
#define TILE_CONFIG			0x101800
#define   TILE_CONFIG_LAST		GENMASK(15, 8)

/* The media GT has its own copy of the registers below GT_LOCAL_END. */
#define GT_LOCAL_END			0x40000
#define MEDIA_GT_OFFSET			0x380000

#define GMD_ID				0xd8c
#define   GMD_ID_MAJOR			GENMASK(31, 22)
#define   GMD_ID_MINOR			GENMASK(21, 14)
#define   GMD_ID_STEP			GENMASK(5, 0)
#define     GMD_STEP_B0			4
#define     GMD_STEP_C0			8
#define READ_FLUSH			0x130030
#define VF_CAP				0x1901f8
#define   VF_CAP_VIRTUAL		BIT(0)
#define GUC_STATUS			0xc000
#define   GUC_STATUS_FIRMWARE		GENMASK(15, 8)
#define     GUC_READY			0xf0
#define RENDER_IRQ_ENABLE		0x190030
#define   RENDER_IRQ_USER		BIT(16)
#define   RENDER_IRQ_CONTEXT_SWITCH	BIT(24)
#define RC_STATE			0xa094
#define   RC_STATE_TARGET		GENMASK(18, 16)

/* Clocks */
#define RPM_CONFIG0			0xd00
#define   RPM_CONFIG0_CRYSTAL		GENMASK(5, 3)
#define   RPM_CONFIG0_SHIFT		GENMASK(2, 1)
#define CTC_MODE			0xa26c
#define   CTC_MODE_DIVIDER		BIT(0)
#define TIMESTAMP_OVERRIDE		0x44074
#define   TIMESTAMP_OVERRIDE_FRACTION	GENMASK(15, 12)
#define   TIMESTAMP_OVERRIDE_MHZ	GENMASK(9, 0)
#define RENDER_ENGINE			0x2000
#define COMPUTE_ENGINE			0x1a000
#define VIDEO_ENGINE(pair, odd)		(0x1c0000 + 0x10000 * (pair) + 0x4000 * (odd))
#define ENGINE_TIMESTAMP_LOW		0x358
#define ENGINE_TIMESTAMP_HIGH		0x35c
#define FREQUENCY_CAPS			0x145998
#define FREQUENCY_CAPS_PVC		0x281014
#define FREQUENCY_CAPS_MTL		0x138000

/* Fuses */
#define FUSE_COMPUTE_ENGINES		0x9114
#define   FUSE_COMPUTE_ENGINES_ON	GENMASK(19, 16)
#define FUSE_L3				0x9118
#define   FUSE_L3_NODES			GENMASK(31, 16)
#define   FUSE_L3_BANKS			GENMASK(7, 4)
#define FUSE_L3_BANKS_XE3		0x9130
#define FUSE_EUS			0x9134
#define FUSE_MEDIA			0x9140
#define   FUSE_MEDIA_ENHANCE		GENMASK(19, 16)
#define   FUSE_MEDIA_VIDEO		GENMASK(7, 0)
#define FUSE_GEOMETRY			0x913c
#define FUSE_MORE_GEOMETRY(n)		(0x914c + 4 * (n))
#define FUSE_COMPUTE(n)			(0x9144 + 4 * (n))

/* Forcewake */
#define WAKE_GT				0xa188
#define WAKE_GT_ACK			0x130044
#define WAKE_GT_ACK_MTL			0xdfc
#define WAKE_RENDER			0xa278
#define WAKE_RENDER_ACK			0xd84
#define WAKE_VIDEO(n)			(0xa540 + 4 * (n))
#define WAKE_VIDEO_ACK(n)		(0xd50 + 4 * (n))
#define WAKE_ENHANCE(n)			(0xa560 + 4 * (n))
#define WAKE_ENHANCE_ACK(n)		(0xd70 + 4 * (n))

/* The global page table */
#define GGTT_ENTRIES			SZ_8M
#define   GGTT_PRESENT			BIT_ULL(0)
#define   GGTT_PAT			GENMASK_ULL(53, 52)
#define GGTT_DIRECT_ACCESS		0x138914
#define GGTT_MEMORY_LOW			0x108100
#define GGTT_MEMORY_HIGH		0x108104
#define GMCH_CONTROL		0x50	/* in PCI configuration space */
#define   GMCH_GGTT_SIZE		GENMASK(7, 6)

/* Steering, for replicated registers */
#define STEER_SEMAPHORE			0xfd0
#define STEER_SELECTOR_MTL		0xfd4
#define   STEER_GROUP_MTL		GENMASK(12, 8)
#define   STEER_INSTANCE_MTL		GENMASK(3, 0)
#define STEER_SELECTOR			0xfdc
#define   STEER_MULTICAST		BIT(31)
#define   STEER_GROUP			GENMASK(30, 27)
#define   STEER_INSTANCE		GENMASK(26, 24)

#define ROW_CHICKEN			0xe4f0
#define   ROW_CHICKEN_NO_STALL_GATING	BIT(5)
#define ROW_CHICKEN2			0xe4f4
#define   ROW_CHICKEN2_NO_EU_GATING	BIT(0)
#define TDL_CHICKEN			0xe5f4
#define   TDL_CHICKEN_NO_STALL_PERF	BIT(5)

/* OA. OA_CONTROL to OA_BUFFER are offsets from a unit's block. */
#define OAG_BLOCK			0xdaf4
#define OAG_TIMER			0x2b28
#define OAG_TRIGGER			0xdb1c
#define OAM_FIRST_BASE			0x393000
#define OAM_OTHER_BASE(n)		(0x393800 + 0x800 * (n))
#define OAM_BLOCK			0x194
#define OAM_TIMER			0x1bc
#define OAM_TRIGGER			0x1d0

#define OA_CONTROL			0x00
#define   OA_CONTROL_ENABLE		BIT(0)
#define   OAG_CONTROL_FORMAT		GENMASK(4, 2)
#define   OAG_CONTROL_PEC64		BIT(8)
#define   OAG_CONTROL_BC		BIT(9)
#define   OAG_CONTROL_ENGINE		GENMASK(18, 16)
#define   OAG_CONTROL_DISAGGREGATE	GENMASK(27, 22)
#define   OAM_CONTROL_FORMAT		GENMASK(3, 1)
#define OA_DEBUG			0x04
#define   OA_DEBUG_NO_CONTEXT_REPORTS	BIT(1)
#define   OA_DEBUG_NO_RATIO_REPORTS	BIT(5)
#define   OA_DEBUG_INCLUDE_RATIO	BIT(6)
#define   OA_DEBUG_RUN_PEC		(BIT(7) | BIT(8) | BIT(13))
#define   OA_DEBUG_SIZE_X8		BIT(12)
#define   OA_DEBUG_NO_TRIGGER		BIT(14)
#define OA_STATUS			0x08
#define   OA_STATUS_REPORT_LOST		BIT(0)
#define   OA_STATUS_OVERFLOW		BIT(1)
#define   OA_STATUS_COUNTER_WRAP	BIT(2)
#define   OA_STATUS_TRIGGER_LOST	BIT(6)
#define OA_HEAD				0x0c
#define OA_TAIL				0x10
#define   OA_ADDRESS			GENMASK(31, 6)
#define OA_BUFFER			0x14
#define   OA_BUFFER_SIZE		GENMASK(5, 3)
#define   OA_BUFFER_GGTT		BIT(0)

/* Of a report's context id, the bits that GuC keeps the same for a context's life. */
#define OA_GUC_CONTEXT			GENMASK(22, 7)

#define OA_TIMER_RESUME			BIT(0)
#define OA_TIMER_ENABLE			BIT(1)
#define OA_TIMER_EXPONENT		GENMASK(7, 2)

#define RPM_CONFIG1			0xd04
#define   RPM_CONFIG1_NOA		BIT(9)
#define SQCNT1				0x8718
#define   SQCNT1_PMON			BIT(30)
#define   SQCNT1_BYTES_PER_CLOCK	BIT(29)
#define NOA_CHICKEN			0x9840
#define OA_TLB_INVALIDATE		0xceec
#define OAM_COMPRESSION			0x1c2e00
#define   OAM_COMPRESSION_LATENCY	BIT(4)

/* The interrupt */
#define OAG_IRQ_MASK			0xdb14
#define   OAG_IRQ_HALF_FULL		BIT(28)
#define IRQ_TILES			0x190008
#define IRQ_MASTER			0x190010
#define   IRQ_MASTER_ENABLE		BIT(31)
#define   IRQ_MASTER_BANK0		BIT(0)
#define IRQ_BANK0			0x190018
#define IRQ_OA_ENABLE			0x19003c
#define IRQ_OA_MASK			0x1900ec
#define   IRQ_OA_EVENT			BIT(12)
#define IRQ_IDENTITY			0x190060
#define   IRQ_IDENTITY_VALID		BIT(31)
#define   IRQ_IDENTITY_INSTANCE		GENMASK(25, 20)
#define     IRQ_INSTANCE_OA		2
#define   IRQ_IDENTITY_CLASS		GENMASK(18, 16)
#define     IRQ_CLASS_OTHER		4
#define IRQ_SELECTOR			0x190070

/* EU stall sampling; all steered */
#define STALL_BASE			0xe520
#define   STALL_BASE_ADDRESS		GENMASK(31, 6)
#define   STALL_BASE_SIZE		GENMASK(5, 3)
#define   STALL_BASE_ENABLE		BIT(1)
#define STALL_BASE_UPPER		0xe524
#define STALL_WRITE			0xe528
#define   STALL_WRITE_DROPPED		BIT(1)
#define STALL_READ			0xe52c
#define   STALL_POINTER			GENMASK(15, 2)
#define STALL_CONTROL			0xe53c
#define   STALL_CONTROL_MOCS		GENMASK(9, 3)
#define   STALL_CONTROL_RATE		GENMASK(2, 0)

#endif /* GPUPERF_INTEL_REGS_H */
