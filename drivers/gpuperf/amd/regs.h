/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Byte offsets in BAR 5 that every generation with the register agrees on. Those
 * that moved are in struct spm_generation, and select registers in blocks.c.
 */
#ifndef GPUPERF_AMD_REGS_H
#define GPUPERF_AMD_REGS_H

#include <linux/bitfield.h>
#include <linux/bits.h>

#define CC_GC_SA_UNIT_DISABLE		0x08924
#define   SA_DISABLE			GENMASK(23, 8)
#define CC_GC_SHADER_ARRAY_CONFIG	0x089bc
#define   INACTIVE_WGPS			GENMASK(31, 16)

#define COMPUTE_PERFCOUNT_ENABLE	0x0b82c

#define GRBM_GFX_INDEX			0x30800
#define   INDEX_SA			GENMASK(15, 8)
#define   INDEX_SE			GENMASK(23, 16)
#define   INDEX_ALL_SAS			0x20000000U
#define   INDEX_ALL_INSTANCES		0x40000000U
#define   INDEX_ALL_SES			0x80000000U
#define   INDEX_WHOLE_SE		(INDEX_ALL_SAS | INDEX_ALL_INSTANCES)
#define   INDEX_BROADCAST		(INDEX_ALL_SES | INDEX_WHOLE_SE)
/* The instance field, for units inside a workgroup processor. */
#define   INDEX_WGP_SHIFT		2
#define   INDEX_BELOW_SPI		BIT(5)

#define SPI_CONFIG_CNTL			0x31100
#define   SPI_CONFIG_PRIORITIES		0xc062c688
#define   SPI_CONFIG_SQG_EVENTS		GENMASK(25, 24)
#define SPI_SQG_EVENT_CTL		0x31120
#define   SPI_SQG_EVENTS		GENMASK(1, 0)

#define SQ_PERFCOUNTER_LO(n)		(0x34700 + 8 * (n))
#define SQG_PERFCOUNTER_CTRL		0x36760
#define SQ_PERFCOUNTER_CTRL		0x36780

#define CP_PERFMON_CNTL			0x36020
#define   CP_PERFMON_RESET		0x00
#define   CP_PERFMON_SPM_START		0x10
#define   CP_PERFMON_SPM_STOP		0x20

#define RLC_SPM_PERFMON_CNTL		0x37200
#define   SAMPLE_INTERVAL		GENMASK(31, 16)
#define RLC_SPM_RING_BASE_LO		0x37204
#define RLC_SPM_RING_BASE_HI		0x37208
#define RLC_SPM_RING_SIZE		0x3720c
#define RLC_SPM_ACCUM_MODE		0x3726c

/* GFX10 and 10.3 */
#define RLC_SPM_SE3TO0_SEGMENT_SIZE	0x3727c
#define RLC_SPM_GLB_SEGMENT_SIZE	0x37280
#define   GLB_SEGMENT_GLOBAL		GENMASK(15, 8)
#define RLC_PERFMON_CLK_CNTL		0x37390
#define   PERFMON_CLK_ON		BIT(0)

/* GFX11 and later */
#define RLC_SPM_RING_WRPTR		0x37210
#define   SEGMENT_GLOBAL		GENMASK(23, 16)
#define   SEGMENT_EACH_SE		GENMASK(31, 24)
#define RLC_SPM_STATUS			0x3728c
#define   FSM_MASTER_STATE		GENMASK(19, 16)
#define   FSM_SAMPLING			4
#define RLC_CGTT_MGCG_OVERRIDE		0x3b120
#define   MGCG_PERFMON_CLK_ON		BIT(10)

/* From one copy engine's select registers to the next's */
#define SDMA_STRIDE_GFX10		0x1800
#define SDMA_STRIDE			0x30

/* Fields of RLC_SPM_MC_CNTL */
#define SPM_VMID			GENMASK(3, 0)

/* Fields of the select registers */
#define SELECT_EVENT_BITS		10
#define SELECT_SQC_BANKS		GENMASK(15, 12)
#define SELECT_MODE			GENMASK(23, 20)
#define   MODE_16BIT_CLAMP		1
#define   MODE_32BIT_CLAMP		3
#define   MODE_32BIT_NO_CLAMP		4

#endif /* GPUPERF_AMD_REGS_H */
