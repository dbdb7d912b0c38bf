// SPDX-License-Identifier: GPL-2.0-only
/* Instances of AMD blocks: how they are numbered, and which ones GRBM_GFX_INDEX reaches. */
#include "amd.h"

#define INDEX_ALL_SAS		MODEL_BIT(29)
#define INDEX_ALL_INSTANCES	MODEL_BIT(30)
#define INDEX_ALL_SES		MODEL_BIT(31)
#define INDEX_BELOW_SPI		0x20

/* Its mode is one of the test modes. */
#define JUNK_SELECT		0x00a55a5a

static u32 nr_ses(const struct amd *amd, const struct amd_block *block)
{
	return block->scope == AMD_GLOBAL ? 1 : amd->chip->ses;
}

static u32 nr_sas(const struct amd *amd, const struct amd_block *block)
{
	return block->scope == AMD_PER_SA ? amd->chip->sas : 1;
}

static u32 nr_simds(const struct amd_block *block)
{
	return block->flags & AMD_SIMD_SELECTS ? AMD_SIMDS : 1;
}

static u32 per_se(const struct amd *amd, const struct amd_block *block)
{
	return nr_sas(amd, block) * amd_population(amd->chip, block);
}

void amd_selects_init(struct amd *amd)
{
	u32 total = 0;

	amd->nr_offsets = 0;
	for (u32 i = 0; amd_blocks[i].name; i++) {
		const struct amd_block *block = &amd_blocks[i];
		u32 count = amd_selects(amd->chip, block);

		amd->first_select[i] = total;
		total += nr_ses(amd, block) * per_se(amd, block) * nr_simds(block) * count;
		if (block->flags & AMD_OWN_REGISTERS)
			count *= per_se(amd, block);
		if (total > AMD_MAX_SELECTS || amd->nr_offsets + count > AMD_MAX_SELECT_OFFSETS) {
			model_violation(&amd->m, "the model has no room for a block", i, total);
			return;
		}
		for (u32 select = 0; select < count; select++)
			amd->offsets[amd->nr_offsets++] = (struct amd_select_offset){
				amd_select_offset(block, select), i, select
			};
	}
	for (u32 i = 0; i < total; i++)
		amd->selects[i] = JUNK_SELECT;
}

u32 *amd_unit_selects(struct amd *amd, const struct amd_unit *unit, u32 simd)
{
	const struct amd_block *block = unit->block;
	u32 n = (unit->se * nr_sas(amd, block) + unit->sa) * amd_population(amd->chip, block) +
		unit->local;

	return &amd->selects[amd->first_select[block - amd_blocks] +
			     (n * nr_simds(block) + simd) * amd_selects(amd->chip, block)];
}

static bool has_se(const struct amd *amd, u32 se)
{
	return amd->knobs.se_mask & MODEL_BIT(se);
}

static bool in_wgp(const struct amd_block *block)
{
	return block->population == AMD_CUS || block->population == AMD_WGPS;
}

static u32 wgp_of(const struct amd_unit *unit)
{
	return unit->block->population == AMD_CUS ? unit->local / 2 : unit->local;
}

bool amd_unit_works(const struct amd *amd, const struct amd_unit *unit)
{
	u32 array = unit->se * amd->chip->sas + unit->sa;

	if (unit->block->scope != AMD_GLOBAL && !has_se(amd, unit->se))
		return false;
	if (unit->block->scope == AMD_PER_SA &&
	    amd->knobs.fused_wgps[unit->se][unit->sa] == MODEL_BIT(amd->chip->wgps) - 1)
		return false;
	if (unit->block->population == AMD_GL2CS && amd->knobs.l2_disabled & MODEL_BIT(unit->local))
		return false;
	if (unit->block->population == AMD_RBS &&
	    amd->knobs.rb_disabled & MODEL_BIT(array * amd->chip->rbs + unit->local))
		return false;
	return !in_wgp(unit->block) ||
	       !(amd->knobs.fused_wgps[unit->se][unit->sa] & MODEL_BIT(wgp_of(unit)));
}

u32 amd_working_wgps(const struct amd *amd, u32 se)
{
	u32 count = 0;

	for (u32 sa = 0; has_se(amd, se) && sa < amd->chip->sas; sa++)
		for (u32 wgp = 0; wgp < amd->chip->wgps; wgp++)
			count += !(amd->knobs.fused_wgps[se][sa] & MODEL_BIT(wgp));
	return count;
}

/* Users number instances over the active engines alone. */
u32 amd_unit_instance(const struct amd *amd, const struct amd_unit *unit)
{
	u32 instance = unit->sa * amd_population(amd->chip, unit->block) + unit->local;

	for (u32 se = 0; se < unit->se; se++)
		if (has_se(amd, se))
			instance += per_se(amd, unit->block);
	return instance;
}

/* The inverse: completes @unit, whose block is set. */
bool amd_unit_find(const struct amd *amd, u64 instance, struct amd_unit *unit)
{
	const struct amd_block *block = unit->block;
	u32 population = amd_population(amd->chip, block);

	for (unit->se = 0; unit->se < nr_ses(amd, block); unit->se++) {
		if (block->scope != AMD_GLOBAL && !has_se(amd, unit->se))
			continue;
		if (instance < per_se(amd, block)) {
			unit->sa = instance / population;
			unit->local = instance % population;
			return true;
		}
		instance -= per_se(amd, block);
	}
	return false;
}

bool amd_index_has_se(const struct amd *amd, u32 se)
{
	u32 index = amd->regs[AMD_GFX_INDEX];

	return has_se(amd, se) && (index & INDEX_ALL_SES || model_bits(index, 23, 16) == se);
}

bool amd_index_has_sa(const struct amd *amd, u32 sa)
{
	u32 index = amd->regs[AMD_GFX_INDEX];

	return index & INDEX_ALL_SAS || model_bits(index, 15, 8) == sa;
}

/* A level that the block lacks must be broadcast, or the access is meant for another place. */
static bool index_has_array(const struct amd *amd, const struct amd_unit *unit)
{
	u32 index = amd->regs[AMD_GFX_INDEX];

	if (unit->block->scope == AMD_GLOBAL)
		return index & INDEX_ALL_SES && index & INDEX_ALL_SAS;
	if (unit->block->scope == AMD_PER_SE)
		return amd_index_has_se(amd, unit->se) && index & INDEX_ALL_SAS;
	return amd_index_has_se(amd, unit->se) && amd_index_has_sa(amd, unit->sa);
}

static bool index_has_instance(const struct amd *amd, const struct amd_unit *unit, u32 simd)
{
	u32 index = amd->regs[AMD_GFX_INDEX], instance = unit->local;

	if (in_wgp(unit->block)) {
		u32 wgp = wgp_of(unit), above = amd->chip->wgps_above;

		instance = wgp < above ? wgp << 2 : INDEX_BELOW_SPI + ((wgp - above) << 2);
		instance += unit->block->population == AMD_CUS ? unit->local % 2 : simd;
	}
	return index & INDEX_ALL_INSTANCES || model_bits(index, 7, 0) == instance;
}

static void access_select(u32 *select, u32 *value, bool write)
{
	if (write)
		*select = *value;
	else
		*value = *select;
}

static void access_array(struct amd *amd, struct amd_unit unit, u32 select, u32 *value, bool write)
{
	for (unit.local = 0; unit.local < amd_population(amd->chip, unit.block); unit.local++)
		for (u32 simd = 0; simd < nr_simds(unit.block); simd++)
			if (index_has_instance(amd, &unit, simd) && amd_unit_works(amd, &unit))
				access_select(amd_unit_selects(amd, &unit, simd) + select,
					      value, write);
}

/* Returns false if @offset is no select register. */
bool amd_select_access(struct amd *amd, u32 offset, u32 *value, bool write)
{
	const struct amd_select_offset *found = amd->offsets, *end = found + amd->nr_offsets;
	struct amd_unit unit = { };

	while (found < end && found->offset != offset)
		found++;
	if (found == end)
		return false;

	unit.block = &amd_blocks[found->block];
	if (unit.block->flags & AMD_OWN_REGISTERS) {
		access_select(amd_unit_selects(amd, &unit, 0) + found->select, value, write);
		return true;
	}
	for (unit.se = 0; unit.se < nr_ses(amd, unit.block); unit.se++)
		for (unit.sa = 0; unit.sa < nr_sas(amd, unit.block); unit.sa++)
			if (index_has_array(amd, &unit))
				access_array(amd, unit, found->select, value, write);
	return true;
}
