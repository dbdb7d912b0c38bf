/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The names of AMD's hardware blocks, shared by the driver and the library.
 */
#ifndef GPUPERF_AMD_BLOCKS_H
#define GPUPERF_AMD_BLOCKS_H

#include <linux/gpuperf.h>

/* Blocks are numbered from 1 to one below this. */
#define GPUPERF_BLOCK_LIMIT	(GPUPERF_BLOCK_GL1XC + 1)

#define NAME(block) [GPUPERF_BLOCK_##block] = #block

/* Returns a null pointer for a number that is no block. */
static inline const char *gpuperf_block_name(__u32 block)
{
	static const char *const names[GPUPERF_BLOCK_LIMIT] = {
		NAME(CPG), NAME(CPC), NAME(CPF), NAME(GDS), NAME(GCR),
		NAME(PH), NAME(GE), NAME(GL2A), NAME(GL2C), NAME(SDMA),
		NAME(GUS), NAME(EA), NAME(CHA), NAME(CHC), NAME(CHCG),
		NAME(ATCL2), NAME(VML2), NAME(GE2_SE), NAME(GE2_DIST), NAME(EA_SE),
		NAME(CB), NAME(DB), NAME(PA), NAME(SX), NAME(SC),
		NAME(TA), NAME(TD), NAME(TCP), NAME(SPI), NAME(SQG),
		NAME(GL1A), NAME(RMI), NAME(GL1C), NAME(SQ_WGP), NAME(PC),
		NAME(WGS), NAME(GL1XA), NAME(GL1XC),
	};

	return names[block < GPUPERF_BLOCK_LIMIT ? block : 0];
}

#undef NAME

#endif /* GPUPERF_AMD_BLOCKS_H */
