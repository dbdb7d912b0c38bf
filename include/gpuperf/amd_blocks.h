/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The names of AMD's hardware blocks, shared by the driver and the library.
 */
#ifndef GPUPERF_AMD_BLOCKS_H
#define GPUPERF_AMD_BLOCKS_H

#include <linux/gpuperf.h>

/* Blocks are numbered from 1 to one below this. */
#define GPUPERF_BLOCK_LIMIT	(GPUPERF_BLOCK_GL1XC + 1)

/* Returns a null pointer for a number that is no block. */
static inline const char *gpuperf_block_name(__u32 block)
{
	static const char *const names[GPUPERF_BLOCK_LIMIT] = {
		[GPUPERF_BLOCK_CPG] = "CPG",
		[GPUPERF_BLOCK_CPC] = "CPC",
		[GPUPERF_BLOCK_CPF] = "CPF",
		[GPUPERF_BLOCK_GDS] = "GDS",
		[GPUPERF_BLOCK_GCR] = "GCR",
		[GPUPERF_BLOCK_PH] = "PH",
		[GPUPERF_BLOCK_GE] = "GE",
		[GPUPERF_BLOCK_GL2A] = "GL2A",
		[GPUPERF_BLOCK_GL2C] = "GL2C",
		[GPUPERF_BLOCK_SDMA] = "SDMA",
		[GPUPERF_BLOCK_GUS] = "GUS",
		[GPUPERF_BLOCK_EA] = "EA",
		[GPUPERF_BLOCK_CHA] = "CHA",
		[GPUPERF_BLOCK_CHC] = "CHC",
		[GPUPERF_BLOCK_CHCG] = "CHCG",
		[GPUPERF_BLOCK_ATCL2] = "ATCL2",
		[GPUPERF_BLOCK_VML2] = "VML2",
		[GPUPERF_BLOCK_GE2_SE] = "GE2_SE",
		[GPUPERF_BLOCK_GE2_DIST] = "GE2_DIST",
		[GPUPERF_BLOCK_EA_SE] = "EA_SE",
		[GPUPERF_BLOCK_CB] = "CB",
		[GPUPERF_BLOCK_DB] = "DB",
		[GPUPERF_BLOCK_PA] = "PA",
		[GPUPERF_BLOCK_SX] = "SX",
		[GPUPERF_BLOCK_SC] = "SC",
		[GPUPERF_BLOCK_TA] = "TA",
		[GPUPERF_BLOCK_TD] = "TD",
		[GPUPERF_BLOCK_TCP] = "TCP",
		[GPUPERF_BLOCK_SPI] = "SPI",
		[GPUPERF_BLOCK_SQG] = "SQG",
		[GPUPERF_BLOCK_GL1A] = "GL1A",
		[GPUPERF_BLOCK_RMI] = "RMI",
		[GPUPERF_BLOCK_GL1C] = "GL1C",
		[GPUPERF_BLOCK_SQ_WGP] = "SQ_WGP",
		[GPUPERF_BLOCK_PC] = "PC",
		[GPUPERF_BLOCK_WGS] = "WGS",
		[GPUPERF_BLOCK_GL1XA] = "GL1XA",
		[GPUPERF_BLOCK_GL1XC] = "GL1XC",
	};

	return names[block < GPUPERF_BLOCK_LIMIT ? block : 0];
}

#endif /* GPUPERF_AMD_BLOCKS_H */
