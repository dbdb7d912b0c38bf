/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Every Intel report layout, shared by the driver and the library.
 */
#ifndef GPUPERF_INTEL_FORMATS_H
#define GPUPERF_INTEL_FORMATS_H

#include <linux/gpuperf.h>

#ifdef __KERNEL__
#include <linux/stddef.h>
#else
#include <stddef.h>
#endif

/* Why a report was taken: bits of its GPUPERF_FIELD_REPORT_ID. */
#define GPUPERF_INTEL_REPORT_TIMER		0x00080000
#define GPUPERF_INTEL_REPORT_TRIGGER1		0x00100000
#define GPUPERF_INTEL_REPORT_TRIGGER2		0x00200000
#define GPUPERF_INTEL_REPORT_CONTEXT_SWITCH	0x00400000
#define GPUPERF_INTEL_REPORT_GO			0x00800000
#define GPUPERF_INTEL_REPORT_CLOCK_RATIO	0x01000000
#define GPUPERF_INTEL_REPORT_MMIO		0x02000000

/* Its meaning depends on gpuperf_intel_platform.context_valid_on_switch. */
#define GPUPERF_INTEL_REPORT_CONTEXT_VALID	0x00010000

/* @count fields from number @first, of @bits bits, every @stride bytes from @byte. */
#define RUN(kind, first, count, bits, byte, stride) \
	{ GPUPERF_FIELD_##kind, first, count, bits, 8 * (byte), 8 * (stride), 0 }
#define RUN32(kind, first, count, byte)	RUN(kind, first, count, 32, byte, 4)
#define RUN64(kind, first, count, byte)	RUN(kind, first, count, 64, byte, 8)

/* 40-bit counters, with their low words from byte @low and their high bytes from @high. */
#define A40(first, count, low, high)	{ GPUPERF_FIELD_A, first, count, 40, 8 * (low), 32, high }

#define RUNS(...)			__VA_ARGS__
#define HEADER32 \
	RUNS(RUN32(REPORT_ID, 0, 1, 0), RUN32(TIMESTAMP, 0, 1, 4), \
	     RUN32(CONTEXT, 0, 1, 8), RUN32(CLOCK, 0, 1, 12))
#define HEADER64 \
	RUNS(RUN32(REPORT_ID, 0, 1, 0), RUN(TIMESTAMP, 0, 1, 56, 8, 8), \
	     RUN32(CONTEXT, 0, 1, 16), RUN64(CLOCK, 0, 1, 24))

#define STALL(first, count, bit)	{ GPUPERF_FIELD_STALL, first, count, 8, bit, 8, 0 }
#define STALL_IP			{ GPUPERF_FIELD_IP, 0, 1, 29, 0, 29, 0 }

#define FORMAT(format, size, text, ...) \
	{ GPUPERF_FORMAT_##format, size, .name = text, .fields = { __VA_ARGS__ } }

static const struct gpuperf_format gpuperf_intel_formats[] = {
	FORMAT(A12, 64, "A12", HEADER32, RUN32(A, 7, 12, 16)),
	FORMAT(A12_B8_C8, 128, "A12_B8_C8", HEADER32, RUN32(A, 7, 12, 16),
	       RUN32(B, 0, 8, 64), RUN32(C, 0, 8, 96)),
	FORMAT(C4_B8, 64, "C4_B8", HEADER32, RUN32(B, 0, 8, 32), RUN32(C, 0, 4, 16)),
	FORMAT(A32U40_A4U32_B8_C8, 256, "A32u40_A4u32_B8_C8", HEADER32,
	       A40(0, 32, 16, 160), RUN32(A, 32, 4, 144),
	       RUN32(B, 0, 8, 192), RUN32(C, 0, 8, 224)),
	FORMAT(A24U40_A14U32_B8_C8, 256, "A24u40_A14u32_B8_C8", HEADER32,
	       RUN32(A, 0, 4, 16), A40(4, 20, 32, 164), RUN32(A, 24, 4, 112),
	       A40(28, 4, 128, 188), RUN32(A, 32, 5, 144), RUN32(A, 37, 1, 184),
	       RUN32(B, 0, 8, 192), RUN32(C, 0, 8, 224)),
	FORMAT(MPEC8U64_B8_C8, 192, "MPEC8u64_B8_C8", HEADER64, RUN64(A, 0, 8, 32),
	       RUN32(B, 0, 8, 96), RUN32(C, 0, 8, 128)),
	FORMAT(MPEC8U32_B8_C8, 128, "MPEC8u32_B8_C8", HEADER64, RUN32(A, 0, 8, 32),
	       RUN32(B, 0, 8, 64), RUN32(C, 0, 8, 96)),
	FORMAT(PEC64U64, 576, "PEC64u64", HEADER64, RUN64(PEC, 0, 64, 32)),
	FORMAT(PEC64U64_B8_C8, 640, "PEC64u64_B8_C8", HEADER64, RUN64(PEC, 0, 64, 32),
	       RUN32(B, 0, 8, 544), RUN32(C, 0, 8, 576)),
	FORMAT(PEC64U32, 320, "PEC64u32", HEADER64, RUN32(PEC, 0, 64, 32)),
	FORMAT(PEC32U64_G1, 320, "PEC32u64_G1", HEADER64, RUN64(PEC, 0, 32, 32)),
	FORMAT(PEC32U64_G2, 320, "PEC32u64_G2", HEADER64, RUN64(PEC, 32, 32, 32)),
	FORMAT(PEC32U32_G1, 192, "PEC32u32_G1", HEADER64, RUN32(PEC, 0, 32, 32)),
	FORMAT(PEC32U32_G2, 192, "PEC32u32_G2", HEADER64, RUN32(PEC, 32, 32, 32)),
	FORMAT(PEC36U64_G1_32_G2_4, 320, "PEC36u64_G1_32_G2_4", HEADER64,
	       RUN64(PEC, 0, 36, 32)),
	FORMAT(PEC36U64_G1_4_G2_32, 320, "PEC36u64_G1_4_G2_32", HEADER64,
	       RUN64(PEC, 0, 4, 32), RUN64(PEC, 32, 32, 64)),
	FORMAT(STALL_PVC, 64, "stall_pvc", STALL_IP, STALL(GPUPERF_STALL_ACTIVE, 9, 29)),
	FORMAT(STALL_XE2, 64, "stall_xe2", STALL_IP, STALL(GPUPERF_STALL_ACTIVE, 1, 101),
	       STALL(GPUPERF_STALL_OTHER, 8, 37), STALL(GPUPERF_STALL_TDR, 1, 29)),
};

/* The layout with this &enum gpuperf_format_id, or NULL if it is not Intel's. */
static inline const struct gpuperf_format *gpuperf_intel_format(__u32 id)
{
	for (__u32 i = 0; i < sizeof(gpuperf_intel_formats) / sizeof(*gpuperf_intel_formats); i++)
		if (gpuperf_intel_formats[i].id == id)
			return &gpuperf_intel_formats[i];
	return NULL;
}

#undef FORMAT
#undef STALL_IP
#undef STALL
#undef HEADER64
#undef HEADER32
#undef RUNS
#undef A40
#undef RUN64
#undef RUN32
#undef RUN

#endif /* GPUPERF_INTEL_FORMATS_H */
