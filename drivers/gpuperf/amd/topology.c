// SPDX-License-Identifier: GPL-2.0-only
/*
 * Which parts of its die a GPU has. amdgpu says so. Only where there is none to power the
 * graphics core down are the fuses read.
 */
#include <linux/kernel.h>

#include "mmio.h"
#include "regs.h"
#include "spm.h"

/* A part is off if either its fuse or the firmware says so. */
static bool read_disabled(struct gpuperf_host *host, u32 index, u32 fuse, u32 firmware, u32 *bits)
{
	u32 more;

	if (!spm_indexed_read(host, index, fuse, bits) ||
	    !spm_indexed_read(host, index, firmware, &more))
		return false;
	*bits |= more;
	return *bits != U32_MAX;
}

static bool read_fuses(struct gpuperf_host *host, const struct spm_chip *chip,
		       struct gpuperf_amd_facts *facts)
{
	const struct spm_generation *gen = chip->gen;
	u32 arrays = 0;

	if (gen->user_sa_disable && !read_disabled(host, INDEX_BROADCAST, CC_GC_SA_UNIT_DISABLE,
						   gen->user_sa_disable, &arrays))
		return false;

	for (u32 i = 0; i < chip->ses * chip->sas; i++) {
		u32 se = i / chip->sas, sa = i % chip->sas, wgps;
		u32 index = INDEX_ALL_INSTANCES | FIELD_PREP(INDEX_SE, se) |
			    FIELD_PREP(INDEX_SA, sa);

		if (FIELD_GET(SA_DISABLE, arrays) & BIT(i))
			continue;
		if (!read_disabled(host, index, CC_GC_SHADER_ARRAY_CONFIG, gen->user_array_config,
				   &wgps))
			return false;
		for (u32 wgp = 0; wgp < chip->wgps; wgp++)
			if (!(FIELD_GET(INACTIVE_WGPS, wgps) & BIT(wgp)))
				facts->cus[se][sa] |= SPM_WGP_CUS(wgp);
	}
	return true;
}

static int find_facts(struct gpuperf_host *host, const struct spm_chip *chip,
		      struct gpuperf_amd_facts *facts, const char **why)
{
	int err;

	*facts = host->amd;
	if (facts->ses)
		return 0;

	err = host->ops->power_get(host);
	if (err) {
		*why = "the GPU did not wake";
		return err;
	}
	*why = "the graphics core does not answer";
	err = read_fuses(host, chip, facts) ? 0 : -EIO;
	host->ops->power_put(host);
	return err;
}

/* A board has its own clocks, and the table has some dies' shapes only from product data. */
static bool adopt_shape(struct spm_chip *chip, const struct gpuperf_amd_facts *facts)
{
	u32 most_ses = chip->gen->packed ? SPM_MAX_PACKED_SES : SPM_MAX_SES;
	u32 mhz = DIV_ROUND_UP(facts->max_khz, 1000);

	chip->tick_khz = facts->tick_khz;
	/* Van Gogh reports no clock, and Raphael its lowest. That would make the ring too small. */
	if (mhz >= chip->max_mhz / 2)
		chip->max_mhz = mhz;
	chip->gl2cs = facts->l2_slices ?: chip->gl2cs;
	chip->rbs = facts->rbs ?: chip->rbs;
	chip->ses = facts->ses;
	for (u32 se = 0; se < facts->ses; se++) {
		const u32 *cus = facts->cus[se];

		if (cus[0] | cus[1])
			chip->wgps = max_t(u32, chip->wgps,
					   __fls(cus[0] | cus[1]) / SPM_CUS_PER_WGP + 1);
		if (cus[1])
			chip->sas = SPM_MAX_SAS;
	}
	return chip->ses <= most_ses && chip->wgps <= SPM_MAX_WGPS &&
	       facts->l2_slices <= SPM_MAX_L2_SLICES && facts->rbs <= SPM_MAX_RBS;
}

static unsigned long active_engines(const struct spm_chip *chip,
				    const struct gpuperf_amd_facts *facts)
{
	unsigned long mask = 0;

	for (u32 se = 0; se < chip->ses; se++)
		if (facts->cus[se][0] | facts->cus[se][1])
			mask |= BIT(se);
	return mask;
}

/**
 * spm_topology_find() - fill in &spm.gpu, &spm.compute_units and the board's part of &spm.chip
 * @spm: has its host, and its die's row as its chip
 * @why: set to a sentence for the user on failure
 *
 * Return: 0 or a negative errno.
 */
int spm_topology_find(struct spm *spm, const char **why)
{
	struct spm_chip *chip = &spm->chip;
	struct gpuperf_amd_facts facts;
	int err = find_facts(spm->host, chip, &facts, why);

	if (err)
		return err;
	if (facts.ses && !adopt_shape(chip, &facts)) {
		*why = "amdgpu describes more engines, units or L2 slices than SPM can address";
		return -ENODEV;
	}
	if (!active_engines(chip, &facts)) {
		*why = "the GPU shows no working compute unit";
		return -EIO;
	}

	spm_gpu_init(&spm->gpu, chip, active_engines(chip, &facts));
	spm->gpu.l2_disabled = facts.l2_disabled;
	spm->gpu.rb_disabled = facts.rb_disabled;
	for (u32 se = 0; se < chip->ses; se++) {
		for (u32 sa = 0; sa < chip->sas; sa++) {
			spm->gpu.cus_disabled[se][sa] = ~facts.cus[se][sa];
			spm->compute_units += hweight32(facts.cus[se][sa]);
		}
	}
	return 0;
}
