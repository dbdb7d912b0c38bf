/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GPUPERF_AMD_LAYOUT_H
#define GPUPERF_AMD_LAYOUT_H

#include "blocks.h"
#include "core/backend.h"
#include "ring.h"

#define SPM_LINE_SLOTS		(SPM_LINE_SIZE / 2)
#define SPM_TIMESTAMP_SLOTS	4
#define SPM_MAX_SELECTS		16

/* The global segment is number 0, and physical engine n's is n + 1. */
#define SPM_NR_SEGMENTS		(1 + SPM_MAX_SES)

/**
 * struct spm_bank - the counters of one instance of a block
 * @row: the block; NULL while @used is 0
 * @site: the instance
 * @used: a bit for each 16-bit counter that is taken
 * @selects: values for its select registers, numbered as by spm_select_register()
 */
struct spm_bank {
	const struct spm_block_row *row;
	struct spm_site site;
	u32 used;
	u32 selects[SPM_MAX_SELECTS];
};

/**
 * struct spm_segment - a part of the sample that one muxsel RAM describes
 * @first_line: where it starts
 * @lines: its length, padding included
 */
struct spm_segment {
	u32 first_line;
	u32 lines;
};

/**
 * struct spm_layout - which counter counts what, and where it lands; one allocation
 * @segments: the sample's parts
 * @lines: the sample's length
 * @watch: for each 8 bytes of a sample, the top bit of every slot in which all
 *	ones mean saturation
 * @muxsels: for each slot of a sample, what the RLC puts there
 * @nr_banks: count of @banks
 * @banks: every instance of the blocks in use
 */
struct spm_layout {
	struct spm_segment segments[SPM_NR_SEGMENTS];
	u32 lines;
	u64 *watch;
	u16 *muxsels;
	u32 nr_banks;
	struct spm_bank banks[];
};

static inline u32 spm_sample_size(const struct spm_layout *layout)
{
	return layout->lines * SPM_LINE_SIZE;
}

int spm_layout_build(const struct spm_gpu *gpu, struct gpuperf_unit_config *config,
		     struct gpuperf_refusal *why);

#endif /* GPUPERF_AMD_LAYOUT_H */
