// SPDX-License-Identifier: MIT
/*
 * AMD's events by name. The numbers are those of PAL's enumerations, GPUPerfAPI and
 * rocprofiler, and the names rocprofiler's where it has them. The kernel's headers
 * have other numbers, against all of those.
 */

#include "amd_events.h"
#include "base/array.h"
#include "common/c_locale.h"

/* In place of a number: the generation has no such event, or its sources disagree. */
#define NONE	(-1)

/* The sequencers' events are counted in SQG up to GFX10.3, and then in SQ_WGP. */
#define SQ	GPUPERF_BLOCK_SQ_WGP
#define CB	GPUPERF_BLOCK_CB
#define CPC	GPUPERF_BLOCK_CPC
#define CPF	GPUPERF_BLOCK_CPF
#define DB	GPUPERF_BLOCK_DB
#define EA	GPUPERF_BLOCK_EA
#define EA_SE	GPUPERF_BLOCK_EA_SE
#define GL1C	GPUPERF_BLOCK_GL1C
#define GL2C	GPUPERF_BLOCK_GL2C
#define PA	GPUPERF_BLOCK_PA
#define SC	GPUPERF_BLOCK_SC
#define SPI	GPUPERF_BLOCK_SPI
#define TA	GPUPERF_BLOCK_TA
#define TCP	GPUPERF_BLOCK_TCP
#define TD	GPUPERF_BLOCK_TD

/* What an event counts. A wide one sums over waves, lanes or pixels, so it needs 32 bits. */
enum { EVENTS = 0, CYCLES = 1, WIDE = 2 };

static const struct event_row {
	const char *name;
	uint8_t block;
	int16_t numbers[GP_AMD_GENERATIONS];
	uint8_t flags;
	const char *description;
} rows[] = {
	/* The command processor */
	{ "CPF_ALWAYS_COUNT", CPF, { 0x00, 0x00, 0x00, 0x00 }, CYCLES,
	  "Every shader clock." },
	{ "CPF_CPF_STAT_BUSY", CPF, { 0x18, 0x18, 0x18, 0x18 }, CYCLES,
	  "Clocks in which the command fetcher was busy." },
	{ "CPF_CPF_STAT_STALL", CPF, { 0x1a, 0x1a, 0x1a, 0x1a }, CYCLES,
	  "Clocks in which the command fetcher was stalled." },
	{ "CPC_CPC_STAT_BUSY", CPC, { 0x19, 0x19, 0x19, 0x19 }, CYCLES,
	  "Clocks in which the compute command processor was busy." },
	{ "CPC_CPC_STAT_STALL", CPC, { 0x1b, 0x1b, 0x1b, 0x1b }, CYCLES,
	  "Clocks in which the compute command processor was stalled." },

	/* Waves, and what they wait for */
	{ "SQ_WAVES", SQ, { 0x04, 0x04, 0x04, 0x04 }, EVENTS,
	  "Waves that were started." },
	{ "SQ_WAVES_32", SQ, { 0x05, 0x05, 0x05, 0x05 }, EVENTS,
	  "Waves of 32 lanes that were started." },
	{ "SQ_WAVES_64", SQ, { 0x06, 0x06, 0x06, 0x06 }, EVENTS,
	  "Waves of 64 lanes that were started." },
	{ "SQ_ITEMS", SQ, { 0x08, 0x08, 0x08, 0x08 }, EVENTS | WIDE,
	  "Work items in the waves that were started." },
	{ "SQ_BUSY_CYCLES", SQ, { 0x03, 0x03, 0x03, 0x03 }, CYCLES,
	  "Clocks in which a sequencer held any wave." },
	{ "SQ_WAVE_CYCLES", SQ, { 0x1a, 0x1a, 0x18, 0x18 }, CYCLES | WIDE,
	  "Clocks that waves were resident for, summed over waves." },
	{ "SQ_WAIT_ANY", SQ, { 0x25, 0x25, 0x23, 0x1b }, CYCLES | WIDE,
	  "Clocks that waves waited for a result or a barrier, summed over waves." },
	{ "SQ_WAIT_INST_ANY", SQ, { 0x1c, 0x1c, 0x1a, 0x1a }, CYCLES | WIDE,
	  "Clocks that ready waves waited to issue, summed over waves." },
	{ "SQ_WAIT_INST_LDS", SQ, { 0x1f, 0x1f, 0x1d, NONE }, CYCLES | WIDE,
	  "Clocks that waves waited to issue an LDS instruction." },
	{ "SQ_WAIT_CNT_ANY", SQ, { 0x26, 0x26, 0x24, 0x1c }, CYCLES | WIDE,
	  "Clocks that waves waited for their outstanding accesses." },
	{ "SQ_WAIT_BARRIER", SQ, { 0x2c, 0x2c, 0x2a, 0x21 }, CYCLES | WIDE,
	  "Clocks that waves waited at a barrier." },

	/* Instructions */
	{ "SQ_INSTS_ALL", SQ, { 0x31, 0x31, 0x30, 0x27 }, EVENTS | WIDE,
	  "Instructions of any kind." },
	{ "SQ_INSTS_VALU", SQ, { 0x40, 0x40, 0x3e, 0x32 }, EVENTS | WIDE,
	  "Vector ALU instructions." },
	{ "SQ_INSTS_VALU_TRANS", SQ, { NONE, 0xc2, 0xaa, 0xa4 }, EVENTS,
	  "Transcendental vector ALU instructions." },
	{ "SQ_INSTS_SALU", SQ, { 0x3c, 0x3c, 0x3a, 0x2e }, EVENTS,
	  "Scalar ALU instructions." },
	{ "SQ_INSTS_SMEM", SQ, { 0x3d, 0x3d, 0x3b, 0x2f }, EVENTS,
	  "Scalar memory instructions." },
	{ "SQ_INSTS_BRANCH", SQ, { 0x32, 0x32, 0x31, 0x28 }, EVENTS,
	  "Branch instructions." },
	{ "SQ_INSTS_FLAT", SQ, { 0x39, 0x39, 0x38, 0x2c }, EVENTS,
	  "Memory instructions with flat addresses." },
	{ "SQ_INSTS_LDS", SQ, { 0x3b, 0x3b, 0x39, 0x2d }, EVENTS,
	  "Instructions that use the local data share (LDS)." },
	{ "SQ_INSTS_GDS", SQ, { 0x37, 0x37, 0x36, NONE }, EVENTS,
	  "Instructions that use the global data share." },
	{ "SQ_INSTS_TEX_LOAD", SQ, { 0x45, 0x45, 0x42, 0x36 }, EVENTS,
	  "Vector instructions that load or sample." },
	{ "SQ_INSTS_TEX_STORE", SQ, { 0x46, 0x46, 0x43, 0x37 }, EVENTS,
	  "Vector instructions that store." },
	{ "SQ_WAVE32_INSTS", SQ, { 0x54, 0x54, 0x52, 0x46 }, EVENTS | WIDE,
	  "Instructions of waves with 32 lanes." },
	{ "SQ_WAVE64_INSTS", SQ, { 0x55, 0x55, 0x53, 0x47 }, EVENTS | WIDE,
	  "Instructions of waves with 64 lanes." },
	{ "SQ_INST_CYCLES_VALU", SQ, { 0x75, 0x75, 0x67, 0x63 }, CYCLES | WIDE,
	  "Clocks spent on vector ALU instructions, summed over SIMDs." },
	{ "SQ_ITEM_CYCLES_VALU", SQ, { 0x52, 0x52, 0x50, 0x44 }, CYCLES | WIDE,
	  "Clocks spent on vector ALU instructions, times their active lanes." },
	{ "SQ_INST_CYCLES_VMEM", SQ, { 0x78, 0x78, 0x6a, 0x66 }, CYCLES,
	  "Clocks spent sending vector memory instructions' addresses and data." },

	/* The LDS, and the instruction and scalar caches */
	{ "SQC_LDS_IDX_ACTIVE", SQ, { 0x122, 0x122, 0x105, 0x125 }, CYCLES,
	  "Clocks in which the LDS served indexed accesses." },
	{ "SQC_LDS_BANK_CONFLICT", SQ, { 0x11d, 0x11d, 0x100, 0x120 }, CYCLES,
	  "Clocks lost to LDS bank conflicts." },
	{ "SQC_ICACHE_REQ", SQ, { 0x12b, 0x12b, 0x10d, 0x12d }, EVENTS,
	  "Requests to the instruction caches." },
	{ "SQC_ICACHE_HITS", SQ, { 0x12c, 0x12c, 0x10e, 0x12e }, EVENTS,
	  "Hits in the instruction caches." },
	{ "SQC_ICACHE_MISSES", SQ, { 0x12d, 0x12d, 0x10f, 0x12f }, EVENTS,
	  "First misses in the instruction caches." },
	{ "SQC_ICACHE_MISSES_DUPLICATE", SQ, { 0x12e, 0x12e, 0x110, 0x130 }, EVENTS,
	  "Instruction misses on a line already asked for." },
	{ "SQC_DCACHE_REQ", SQ, { 0x14e, 0x14e, 0x125, 0x145 }, EVENTS,
	  "Requests to the scalar caches." },
	{ "SQC_DCACHE_HITS", SQ, { 0x14f, 0x14f, 0x126, 0x146 }, EVENTS,
	  "Hits in the scalar caches." },
	{ "SQC_DCACHE_MISSES", SQ, { 0x150, 0x150, 0x127, 0x147 }, EVENTS,
	  "First misses in the scalar caches." },
	{ "SQC_DCACHE_MISSES_DUPLICATE", SQ, { 0x151, 0x151, 0x128, 0x148 }, EVENTS,
	  "Scalar misses on a line already asked for." },

	/* Starting waves */
	{ "SPI_VS_WAVE", SPI, { 0x09, 0x09, NONE, NONE }, EVENTS,
	  "Waves of the hardware's vertex stage." },
	{ "SPI_VS_BUSY", SPI, { 0x01, 0x01, NONE, NONE }, CYCLES,
	  "Clocks in which an engine had vertex waves." },
	{ "SPI_HS_WAVE", SPI, { 0x29, 0x29, 0x1b, 0x1b }, EVENTS,
	  "Waves of the hardware's hull stage." },
	{ "SPI_HS_BUSY", SPI, { 0x22, 0x22, 0x16, 0x16 }, CYCLES,
	  "Clocks in which an engine had hull waves." },
	{ "SPI_GS_WAVE", SPI, { 0x15, 0x15, 0x05, 0x05 }, EVENTS,
	  "Waves of the hardware's geometry stage." },
	{ "SPI_GS_BUSY", SPI, { 0x12, 0x12, 0x02, 0x02 }, CYCLES,
	  "Clocks in which an engine had geometry waves." },
	{ "SPI_PS0_WAVE", SPI, { 0x50, 0x50, 0x49, 0x49 }, EVENTS,
	  "Pixel waves from packer 0." },
	{ "SPI_PS0_BUSY", SPI, { 0x3c, 0x3c, 0x39, 0x39 }, CYCLES,
	  "Clocks in which packer 0 of an engine had pixel waves." },
	{ "SPI_PS1_WAVE", SPI, { 0x51, 0x51, 0x4a, 0x4a }, EVENTS,
	  "Pixel waves from packer 1." },
	{ "SPI_PS1_BUSY", SPI, { 0x3d, 0x3d, 0x3a, 0x3a }, CYCLES,
	  "Clocks in which packer 1 of an engine had pixel waves." },
	{ "SPI_PS2_WAVE", SPI, { 0x52, 0x52, 0x4b, 0x4b }, EVENTS,
	  "Pixel waves from packer 2." },
	{ "SPI_PS2_BUSY", SPI, { 0x3e, 0x3e, 0x3b, 0x3b }, CYCLES,
	  "Clocks in which packer 2 of an engine had pixel waves." },
	{ "SPI_PS3_WAVE", SPI, { 0x53, 0x53, 0x4c, 0x4c }, EVENTS,
	  "Pixel waves from packer 3." },
	{ "SPI_PS3_BUSY", SPI, { 0x3f, 0x3f, 0x3c, 0x3c }, CYCLES,
	  "Clocks in which packer 3 of an engine had pixel waves." },
	{ "SPI_CSGN_WAVE", SPI, { 0x31, 0x31, 0x2a, 0x2a }, EVENTS,
	  "Compute waves from the graphics queue." },
	{ "SPI_CSGN_NUM_THREADGROUPS", SPI, { 0x2e, 0x2e, 0x27, 0x27 }, EVENTS,
	  "Workgroups from the graphics queue." },
	{ "SPI_CSGN_BUSY", SPI, { 0x2d, 0x2d, 0x26, 0x26 }, CYCLES,
	  "Clocks in which an engine had compute waves from the graphics queue." },
	{ "SPI_CSN_WAVE", SPI, { 0x37, 0x37, 0x32, 0x32 }, EVENTS,
	  "Compute waves from a compute pipe." },
	{ "SPI_CSN_NUM_THREADGROUPS", SPI, { 0x34, 0x34, 0x2f, 0x2f }, EVENTS,
	  "Workgroups from a compute pipe." },
	{ "SPI_CSN_BUSY", SPI, { 0x33, 0x33, 0x2e, 0x2e }, CYCLES,
	  "Clocks in which an engine had waves from a compute pipe." },

	/* What keeps a wave from starting */
	{ "SPI_RA_WAVE_SIMD_FULL_PS", SPI, { 0xa8, 0xa8, 0xa0, 0xa0 }, EVENTS | WIDE,
	  "SIMDs with no slot for a waiting pixel wave." },
	{ "SPI_RA_WAVE_SIMD_FULL_CSG", SPI, { 0xae, 0xae, 0xa3, 0xa3 }, EVENTS | WIDE,
	  "SIMDs with no slot for a waiting compute wave." },
	{ "SPI_RA_VGPR_SIMD_FULL_PS", SPI, { 0xb0, 0xb0, 0xa5, 0xa5 }, EVENTS | WIDE,
	  "SIMDs with too few registers for a waiting pixel wave." },
	{ "SPI_RA_VGPR_SIMD_FULL_CSG", SPI, { 0xb6, 0xb6, 0xa8, 0xa8 }, EVENTS | WIDE,
	  "SIMDs with too few registers for a waiting compute wave." },
	{ "SPI_RA_LDS_CU_FULL_PS", SPI, { 0xc0, 0xc0, 0xaa, 0xaa }, EVENTS | WIDE,
	  "Compute units with too little LDS for a waiting pixel wave." },
	{ "SPI_RA_LDS_CU_FULL_CSG", SPI, { 0xc5, 0xc5, 0xad, 0xad }, EVENTS | WIDE,
	  "Compute units with too little LDS for a waiting compute wave." },
	{ "SPI_RA_BAR_CU_FULL_CSG", SPI, { 0xc8, 0xc8, 0xb2, 0xb2 }, EVENTS | WIDE,
	  "Compute units with no barrier for a waiting compute wave." },
	{ "SPI_RA_TGLIM_CU_FULL_CSG", SPI, { 0xcc, 0xcc, 0xb6, 0xb6 }, CYCLES,
	  "Clocks that a compute wave waited at the limit on workgroups." },
	{ "SPI_RA_TMP_STALL_PS", SPI, { 0xa0, 0xa0, 0x9b, 0x9b }, CYCLES,
	  "Clocks that a pixel wave waited for scratch memory." },
	{ "SPI_RA_TMP_STALL_CSG", SPI, { 0xa6, 0xa6, 0x9e, 0x9e }, CYCLES,
	  "Clocks that a compute wave waited for scratch memory." },

	/* Vector memory */
	{ "TA_TA_BUSY", TA, { 0x0f, 0x0f, 0x0f, 0x0f }, CYCLES,
	  "Clocks in which a texture addresser was busy." },
	{ "TA_BUFFER_LOAD_WAVEFRONTS", TA, { 0x2d, 0x2d, 0x2d, 0x2d }, EVENTS,
	  "Waves' buffer loads." },
	{ "TA_BUFFER_STORE_WAVEFRONTS", TA, { 0x2e, 0x2e, 0x2e, 0x2e }, EVENTS,
	  "Waves' buffer stores." },
	{ "TA_FLAT_LOAD_WAVEFRONTS", TA, { 0x65, 0x65, 0x65, 0x65 }, EVENTS,
	  "Waves' loads from flat addresses." },
	{ "TA_FLAT_STORE_WAVEFRONTS", TA, { 0x66, 0x66, 0x66, 0x66 }, EVENTS,
	  "Waves' stores to flat addresses." },
	{ "TA_MIP_1_CYCLE_QUADS", TA, { NONE, 0x44, 0x44, 0x44 }, EVENTS,
	  "Quads filtered from one mip level." },
	{ "TA_MIP_2_CYCLE_QUADS", TA, { NONE, 0x45, 0x45, 0x45 }, EVENTS,
	  "Quads filtered between two mip levels." },
	{ "TA_VOL_1_CYCLE_QUADS", TA, { NONE, 0x46, 0x46, 0x46 }, EVENTS,
	  "Quads filtered from one slice of a texture." },
	{ "TA_VOL_2_CYCLE_QUADS", TA, { NONE, 0x47, 0x47, 0x47 }, EVENTS,
	  "Quads filtered between two slices of a volume." },
	{ "TA_ANISO_1_CYCLE_QUADS", TA, { 0x59, 0x59, 0x59, 0x59 }, EVENTS,
	  "Quads that took one anisotropic sample." },
	{ "TA_ANISO_2_CYCLE_QUADS", TA, { 0x5a, 0x5a, 0x5a, 0x5a }, EVENTS,
	  "Quads that took 2 anisotropic samples." },
	{ "TA_ANISO_4_CYCLE_QUADS", TA, { 0x5b, 0x5b, 0x5b, 0x5b }, EVENTS,
	  "Quads that took 4 anisotropic samples." },
	{ "TA_ANISO_6_CYCLE_QUADS", TA, { 0x5c, 0x5c, 0x5c, 0x5c }, EVENTS,
	  "Quads that took 6 anisotropic samples." },
	{ "TA_ANISO_8_CYCLE_QUADS", TA, { 0x5d, 0x5d, 0x5d, 0x5d }, EVENTS,
	  "Quads that took 8 anisotropic samples." },
	{ "TA_ANISO_10_CYCLE_QUADS", TA, { 0x5e, 0x5e, 0x5e, 0x5e }, EVENTS,
	  "Quads that took 10 anisotropic samples." },
	{ "TA_ANISO_12_CYCLE_QUADS", TA, { 0x5f, 0x5f, 0x5f, 0x5f }, EVENTS,
	  "Quads that took 12 anisotropic samples." },
	{ "TA_ANISO_14_CYCLE_QUADS", TA, { 0x60, 0x60, 0x60, 0x60 }, EVENTS,
	  "Quads that took 14 anisotropic samples." },
	{ "TA_ANISO_16_CYCLE_QUADS", TA, { 0x61, 0x61, 0x61, 0x61 }, EVENTS,
	  "Quads that took 16 anisotropic samples." },
	{ "TD_TD_BUSY", TD, { 0x01, 0x01, 0x01, 0x01 }, CYCLES,
	  "Clocks in which a texture data unit was busy." },
	{ "TD_TOTAL_NUM_RAY_TRACING_BVH4_INSTR", TD, { NONE, 0x52, 0x52, 0x52 }, EVENTS,
	  "Ray intersection instructions." },
	{ "TD_RAY_TRACING_BVH4_TRI_NODE", TD, { NONE, 0x76, 0x76, 0x76 }, EVENTS,
	  "Ray and triangle intersection tests." },
	{ "TD_RAY_TRACING_BVH4_FP16_BOX_NODE", TD, { NONE, 0x74, 0x74, 0x74 }, EVENTS,
	  "Ray tests on half-precision boxes." },
	{ "TD_RAY_TRACING_BVH4_FP32_BOX_NODE", TD, { NONE, 0x75, 0x75, 0x75 }, EVENTS,
	  "Ray tests on single-precision boxes." },
	{ "TCP_REQ", TCP, { 0x09, 0x09, 0x09, 0x09 }, EVENTS,
	  "Requests to the vector L0 caches." },
	{ "TCP_REQ_READ", TCP, { 0x0a, 0x0a, 0x0a, 0x0a }, EVENTS,
	  "Reads of the vector L0 caches." },
	{ "TCP_REQ_WRITE", TCP, { 0x0e, 0x0e, 0x0e, 0x0e }, EVENTS,
	  "Writes to the vector L0 caches." },
	{ "TCP_REQ_MISS", TCP, { 0x12, 0x12, 0x11, 0x11 }, EVENTS,
	  "Misses in the vector L0 caches." },
	{ "TCP_TCP_TA_REQ_STALL", TCP, { 0x24, 0x24, 0x27, 0x27 }, CYCLES,
	  "Clocks in which an L0 cache held up its texture addresser." },
	{ "TCP_READ_TAGCONFLICT_STALL", TCP, { 0x2c, 0x2b, 0x2e, 0x2e }, CYCLES,
	  "Clocks that L0 reads lost to tag conflicts." },
	{ "TCP_WRITE_TAGCONFLICT_STALL", TCP, { 0x2d, 0x2c, 0x2f, 0x2f }, CYCLES,
	  "Clocks that L0 writes lost to tag conflicts." },
	{ "TCP_ATOMIC_TAGCONFLICT_STALL", TCP, { 0x2e, 0x2d, 0x30, 0x30 }, CYCLES,
	  "Clocks that L0 atomics lost to tag conflicts." },

	/* The L1 and L2 caches, and memory */
	{ "GL1C_REQ", GL1C, { 0x0e, 0x0e, 0x0e, NONE }, EVENTS,
	  "Requests to the L1 caches." },
	{ "GL1C_REQ_READ", GL1C, { 0x15, 0x15, 0x15, NONE }, EVENTS,
	  "Reads of the L1 caches." },
	{ "GL1C_REQ_WRITE", GL1C, { 0x1c, 0x1c, 0x1c, NONE }, EVENTS,
	  "Writes through the L1 caches." },
	{ "GL1C_REQ_MISS", GL1C, { 0x12, 0x12, 0x12, NONE }, EVENTS,
	  "Misses in the L1 caches." },
	{ "GL2C_BUSY", GL2C, { 0x02, 0x02, 0x02, 0x02 }, CYCLES,
	  "Clocks in which an L2 slice was busy." },
	{ "GL2C_REQ", GL2C, { 0x03, 0x03, 0x03, 0x03 }, EVENTS,
	  "Requests to the L2 cache." },
	{ "GL2C_READ", GL2C, { 0x06, 0x06, 0x06, 0x05 }, EVENTS,
	  "Reads of the L2 cache." },
	{ "GL2C_WRITE", GL2C, { 0x07, 0x07, 0x07, 0x06 }, EVENTS,
	  "Writes to the L2 cache." },
	{ "GL2C_ATOMIC", GL2C, { 0x08, 0x08, 0x08, 0x09 }, EVENTS,
	  "Atomic operations in the L2 cache." },
	{ "GL2C_HIT", GL2C, { NONE, 0x2a, 0x2a, 0x29 }, EVENTS,
	  "Hits in the L2 cache." },
	{ "GL2C_MISS", GL2C, { 0x23, 0x2b, 0x2b, 0x2a }, EVENTS,
	  "Misses in the L2 cache." },
	{ "GL2C_MC_RDREQ", GL2C, { NONE, 0x60, 0x60, NONE }, EVENTS,
	  "Reads of any size by the L2 cache." },
	{ "GL2C_EA_RDREQ", GL2C, { NONE, NONE, NONE, 0x8c }, EVENTS,
	  "Reads of any size by the L2 cache." },
	{ "GL2C_EA_RDREQ_32B", GL2C, { 0x59, 0x63, 0x63, 0x92 }, EVENTS,
	  "32-byte reads by the L2 cache." },
	{ "GL2C_EA_RDREQ_64B", GL2C, { 0x5a, 0x64, 0x64, 0x93 }, EVENTS,
	  "64-byte reads by the L2 cache." },
	{ "GL2C_EA_RDREQ_96B", GL2C, { 0x5b, 0x65, 0x65, NONE }, EVENTS,
	  "96-byte reads by the L2 cache." },
	{ "GL2C_EA_RDREQ_128B", GL2C, { 0x5c, 0x66, 0x66, 0x94 }, EVENTS,
	  "128-byte reads by the L2 cache." },
	{ "GL2C_EA_RDREQ_256B", GL2C, { NONE, NONE, NONE, 0x95 }, EVENTS,
	  "256-byte reads by the L2 cache." },
	{ "GL2C_EA_RDREQ_COMPRESSED_128B", GL2C, { NONE, NONE, NONE, 0x96 }, EVENTS,
	  "Compressed reads by the L2 cache that stand for 128 bytes." },
	{ "GL2C_EA_RDREQ_COMPRESSED_256B", GL2C, { NONE, NONE, NONE, 0x97 }, EVENTS,
	  "Compressed reads by the L2 cache that stand for 256 bytes." },
	{ "GL2C_MC_WRREQ", GL2C, { 0x4b, 0x53, 0x53, NONE }, EVENTS,
	  "Writes of any size by the L2 cache." },
	{ "GL2C_EA_WRREQ", GL2C, { NONE, NONE, NONE, 0x6c }, EVENTS,
	  "Writes of any size by the L2 cache." },
	{ "GL2C_EA_WRREQ_32B", GL2C, { NONE, NONE, NONE, 0x71 }, EVENTS,
	  "32-byte writes by the L2 cache." },
	{ "GL2C_EA_WRREQ_64B", GL2C, { 0x4c, 0x55, 0x55, 0x72 }, EVENTS,
	  "64-byte writes by the L2 cache." },
	{ "GL2C_EA_WRREQ_128B", GL2C, { NONE, NONE, NONE, 0x73 }, EVENTS,
	  "128-byte writes by the L2 cache." },
	{ "GL2C_EA_WRREQ_256B", GL2C, { NONE, NONE, NONE, 0x74 }, EVENTS,
	  "256-byte writes by the L2 cache." },
	{ "GL2C_EA_WRREQ_COMPRESSED_128B", GL2C, { NONE, NONE, NONE, 0x75 }, EVENTS,
	  "Compressed writes by the L2 cache that stand for 128 bytes." },
	{ "GL2C_EA_WRREQ_COMPRESSED_256B", GL2C, { NONE, NONE, NONE, 0x76 }, EVENTS,
	  "Compressed writes by the L2 cache that stand for 256 bytes." },
	{ "GL2C_MC_WRREQ_STALL", GL2C, { 0x4f, 0x58, 0x58, NONE }, CYCLES,
	  "Clocks in which an L2 slice could not write." },
	{ "GL2C_EA_WRREQ_STALL", GL2C, { NONE, NONE, NONE, 0x7a }, CYCLES,
	  "Clocks in which an L2 slice could not write." },
	{ "GCEA_SARB_DRAM_SIZED_REQUESTS", EA, { 0x37, 0x37, 0x37, NONE }, EVENTS,
	  "32-byte transfers to and from video memory." },
	{ "GCEA_SARB_IO_SIZED_REQUESTS", EA, { 0x39, 0x39, 0x39, NONE }, EVENTS,
	  "32-byte transfers over PCIe." },
	{ "GCEA_SARB_DRAM_RD_SIZE_REQ", EA, { NONE, NONE, NONE, 0x03 }, EVENTS,
	  "32-byte reads of video memory." },
	{ "GCEA_SARB_DRAM_WR_SIZE_REQ", EA, { NONE, NONE, NONE, 0x04 }, EVENTS,
	  "32-byte writes to video memory." },
	{ "GCEA_SARB_IO_RD_SIZE_REQ", EA_SE, { NONE, NONE, NONE, 0x01 }, EVENTS,
	  "32-byte reads over PCIe; their routing is unverified." },
	{ "GCEA_SARB_IO_WR_SIZE_REQ", EA_SE, { NONE, NONE, NONE, 0x02 }, EVENTS,
	  "32-byte writes over PCIe; their routing is unverified." },

	/* Primitives and pixels */
	{ "PA_INPUT_PRIM", PA, { 0x08, 0x08, 0x08, 0x08 }, EVENTS,
	  "Primitives that reached the clipper." },
	{ "PA_CLPR_CULL_PRIM", PA, { 0x0e, 0x0e, 0x0e, 0x0e }, EVENTS,
	  "Primitives that the clipper culled." },
	{ "PA_CLIP_BUSY", PA, { 0x69, 0x69, 0x69, 0x69 }, CYCLES,
	  "Clocks in which a clipper was busy." },
	{ "PA_SU_ZERO_AREA_CULL_PRIM", PA, { 0x36, 0x36, 0x36, 0x36 }, EVENTS,
	  "Primitives culled for having no area." },
	{ "PA_SU_BACK_FACE_CULL_PRIM", PA, { 0x37, 0x37, 0x37, 0x37 }, EVENTS,
	  "Primitives culled for facing away." },
	{ "PA_SU_FRONT_FACE_CULL_PRIM", PA, { 0x38, 0x38, 0x38, 0x38 }, EVENTS,
	  "Primitives culled for facing the viewer." },
	{ "PA_SU_OUTPUT_PRIM", PA, { 0x3d, 0x3d, 0x3d, 0x3d }, EVENTS,
	  "Primitives sent to the scan converters." },
	{ "PA_SU_STALLED_SC", PA, { 0x6d, 0x6d, 0x6d, 0x6d }, CYCLES,
	  "Clocks in which a scan converter held up primitive set-up." },
	{ "SC_EARLYZ_QUAD_COUNT", SC, { 0x103, 0x103, 0x103, 0x103 }, EVENTS,
	  "Quads that passed the early depth test." },
	{ "DB_OP_PIPE_BUSY", DB, { 0x90, 0x90, 0x90, 0x90 }, CYCLES,
	  "Clocks in which a depth block worked on quads." },
	{ "DB_PREZ_SAMPLES_PASSING_Z", DB, { 0xb1, 0xb1, 0xb1, 0xb1 }, EVENTS | WIDE,
	  "Samples that passed the depth test before shading." },
	{ "DB_PREZ_SAMPLES_FAILING_Z", DB, { 0xb2, 0xb2, 0xb2, 0xb2 }, EVENTS | WIDE,
	  "Samples that failed the depth test before shading." },
	{ "DB_PREZ_SAMPLES_FAILING_S", DB, { 0xb3, 0xb3, 0xb3, 0xb3 }, EVENTS | WIDE,
	  "Samples that failed the stencil test before shading." },
	{ "DB_POSTZ_SAMPLES_PASSING_Z", DB, { 0xae, 0xae, 0xae, 0xae }, EVENTS | WIDE,
	  "Samples that passed the depth test after shading." },
	{ "DB_POSTZ_SAMPLES_FAILING_Z", DB, { 0xaf, 0xaf, 0xaf, 0xaf }, EVENTS | WIDE,
	  "Samples that failed the depth test after shading." },
	{ "DB_POSTZ_SAMPLES_FAILING_S", DB, { 0xb0, 0xb0, 0xb0, 0xb0 }, EVENTS | WIDE,
	  "Samples that failed the stencil test after shading." },
	{ "CB_DRAWN_PIXEL", CB, { 0x06, 0x06, 0x03, 0x03 }, EVENTS | WIDE,
	  "Pixels drawn into render targets." },
};

enum gp_amd_generation gp_amd_generation(const struct gpuperf_gpu *gpu)
{
	uint32_t version = gpu->info->ip_version;

	return version >= 1200 ? GP_GFX12 :
	       version >= 1100 ? GP_GFX11 :
	       version >= 1030 ? GP_GFX10_3 :
				 GP_GFX10;
}

bool gp_amd_next_event(enum gp_amd_generation generation, size_t *cursor,
		       struct gp_amd_event *event)
{
	const struct event_row *row;

	do {
		if (*cursor == GP_COUNT(rows))
			return false;
		row = &rows[(*cursor)++];
	} while (row->numbers[generation] == NONE);

	*event = (struct gp_amd_event){
		.name = row->name,
		.description = row->description,
		.units = row->flags & CYCLES ? "cycles" : "events",
		.counter.block = row->block == SQ && generation < GP_GFX11 ? GPUPERF_BLOCK_SQG :
									     row->block,
		.counter.instance = GPUPERF_ALL_INSTANCES,
		.counter.event = row->numbers[generation],
		.counter.flags = row->flags & WIDE ? GPUPERF_COUNTER_32BIT : 0,
	};
	return true;
}

bool gp_amd_find_event(enum gp_amd_generation generation, const char *name,
		       struct gp_amd_event *event)
{
	for (size_t cursor = 0; gp_amd_next_event(generation, &cursor, event);)
		if (!gp_casecmp(event->name, name))
			return true;
	return false;
}

bool gp_amd_is_event(const char *name)
{
	for (size_t i = 0; i < GP_COUNT(rows); i++)
		if (!gp_casecmp(rows[i].name, name))
			return true;
	return false;
}

bool gp_amd_needs_32_bits(enum gp_amd_generation generation, const struct gpuperf_counter *counter)
{
	struct gp_amd_event event;

	for (size_t cursor = 0; gp_amd_next_event(generation, &cursor, &event);)
		if (event.counter.block == counter->block && event.counter.event == counter->event)
			return event.counter.flags;
	return false;
}

/* Modules of four 16-bit counters in a block that has named events, or the least in any other. */
static unsigned int modules_of(enum gp_amd_generation generation, unsigned int block)
{
	switch (block) {
	case GPUPERF_BLOCK_SQG:
		return generation < GP_GFX11 ? 8 : 4;
	case SQ:
	case SPI:
	case PA:
		return 4;
	case GL2C:
	case DB:
		return generation == GP_GFX12 ? 4 : 2;
	case TCP:
		return 2;
	default:
		return 1;
	}
}

bool gp_amd_take_counter(struct gp_amd_usage *usage, enum gp_amd_generation generation,
			 const struct gpuperf_counter *counter)
{
	unsigned int block = counter->block;
	bool is_wide = counter->flags & GPUPERF_COUNTER_32BIT || block == GPUPERF_BLOCK_SQG;
	unsigned int narrow = usage->narrow[block] + !is_wide, wide = usage->wide[block] + is_wide;
	/* Only in SQ_WGP can counters of both widths share a module. */
	unsigned int taken = block == SQ ? narrow + 2 * wide : (narrow + 3) / 4 * 4 + 2 * wide;

	if (taken > 4 * modules_of(generation, block))
		return false;

	usage->narrow[block] = narrow;
	usage->wide[block] = wide;
	return true;
}
