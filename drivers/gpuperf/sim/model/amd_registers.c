// SPDX-License-Identifier: GPL-2.0-only
/* Each AMD generation's register map, and what an access does. */
#include "amd.h"

#define GFX10_1		MODEL_BIT(AMD_GFX10)
#define GFX10_3		MODEL_BIT(AMD_GFX10_3)
#define GFX10		(GFX10_1 | GFX10_3)
#define GFX11		(MODEL_BIT(AMD_GFX11) | MODEL_BIT(AMD_GFX11_5))
#define GFX12		MODEL_BIT(AMD_GFX12)
#define GFX11_UP	(GFX11 | GFX12)
#define ALL		(GFX10 | GFX11_UP)

#define SQ_COUNTER_BASE	0x34700
#define SQ_COUNTERS	8
#define STATUS_SAMPLING	(4 << 16 | 1)
#define NO_VMID		15

enum access {
	FREE,
	LATCHED,	/* read once, at the start */
	READ_ONLY,	/* to a profiler */
};

static const struct register_row {
	u32 offset;
	u8 generations;
	u8 name;
	u8 access;
	u32 reset;
} map[] = {
	{ 0x30800, ALL, AMD_GFX_INDEX, FREE, AMD_BROADCAST },
	{ 0x3721c, GFX10, AMD_SE_MUXSEL_ADDR },
	{ 0x37220, GFX10, AMD_SE_MUXSEL_DATA },
	{ 0x37224, GFX10, AMD_GLOBAL_MUXSEL_ADDR },
	{ 0x37228, GFX10, AMD_GLOBAL_MUXSEL_DATA },
	{ 0x37220, GFX11_UP, AMD_GLOBAL_MUXSEL_ADDR },
	{ 0x37224, GFX11_UP, AMD_GLOBAL_MUXSEL_DATA },
	{ 0x37228, GFX11_UP, AMD_SE_MUXSEL_ADDR },
	{ 0x3722c, GFX11_UP, AMD_SE_MUXSEL_DATA },
	{ 0x36020, ALL, AMD_CP_PERFMON_CNTL },
	{ 0x37200, ALL, AMD_SPM_CNTL, LATCHED },
	{ 0x37204, ALL, AMD_RING_BASE_LO, LATCHED },
	{ 0x37208, ALL, AMD_RING_BASE_HI, LATCHED },
	{ 0x3720c, ALL, AMD_RING_SIZE, LATCHED },
	{ 0x37210, GFX10, AMD_SEGMENT_SIZE, LATCHED },
	{ 0x3721c, GFX11_UP, AMD_SEGMENT_SIZE, LATCHED },
	{ 0x3727c, GFX10, AMD_SE_SEGMENT_SIZE, LATCHED },
	{ 0x37280, GFX10, AMD_GLOBAL_SEGMENT_SIZE, LATCHED },
	{ 0x37250, GFX10, AMD_RING_WRPTR, READ_ONLY },
	{ 0x37210, GFX11_UP, AMD_RING_WRPTR, LATCHED },
	{ 0x37214, ALL, AMD_RING_RDPTR },
	{ 0x37218, ALL, AMD_SEGMENT_THRESHOLD },
	{ 0x3726c, GFX10_1, AMD_ACCUM_MODE, LATCHED },
	{ 0x3726c, GFX10_3, AMD_ACCUM_MODE, LATCHED, 0x7e004 },
	{ 0x3726c, GFX11_UP, AMD_ACCUM_MODE, LATCHED, 0x7fe004 },
	{ 0x3728c, GFX11_UP, AMD_STATUS, READ_ONLY },
	{ 0x37288, GFX11_UP, AMD_PAUSE, READ_ONLY },
	{ 0x3b1c4, GFX10, AMD_MC_CNTL, READ_ONLY },
	{ 0x3b1c8, GFX10, AMD_INT_CNTL, READ_ONLY },
	{ 0x3b1cc, GFX10, AMD_INT_STATUS, READ_ONLY },
	{ 0x3b494, GFX10, AMD_SAMPLE_CNT, READ_ONLY },
	{ 0x2a604, GFX11_UP, AMD_SAMPLE_CNT, READ_ONLY },
	{ 0x2a608, GFX11_UP, AMD_MC_CNTL, READ_ONLY },
	{ 0x2a60c, GFX11_UP, AMD_INT_CNTL, READ_ONLY },
	{ 0x2a610, GFX11_UP, AMD_INT_STATUS, READ_ONLY },
	{ 0x36780, ALL, AMD_SQ_CTRL, LATCHED },
	{ 0x36760, GFX11_UP, AMD_SQG_CTRL, LATCHED },
	{ SQ_COUNTER_BASE, GFX11_UP, AMD_SQ_COUNTER },
	{ 0x0b82c, ALL, AMD_COMPUTE_ENABLE },
	{ 0x31100, GFX10 | GFX11, AMD_SQG_EVENTS, FREE, 0xc062c688 },
	{ 0x31120, GFX12, AMD_SQG_EVENTS },
	{ 0x081cc, GFX12, AMD_GRBMH_SYNC },
	{ 0x37390, GFX10, AMD_CLOCK_CONTROL },
	{ 0x3b120, GFX11_UP, AMD_CLOCK_CONTROL, FREE, 0x603ff },
	{ 0x08924, GFX10_3 | GFX11_UP, AMD_SA_FUSES, READ_ONLY },
	{ 0x089bc, ALL, AMD_WGP_FUSES, READ_ONLY },
	{ 0x08928, GFX10_3, AMD_USER_FUSES, READ_ONLY },
	{ 0x089c0, GFX10, AMD_USER_FUSES, READ_ONLY },
	{ 0x3ee40, GFX11_UP, AMD_USER_FUSES, READ_ONLY },
	{ 0x3ee48, GFX11_UP, AMD_USER_FUSES, READ_ONLY },
};

static const struct register_row *find_register(const struct amd *amd, u32 offset)
{
	static const struct register_row clock[] = {
		{ 0, ALL, AMD_TSC_HI, READ_ONLY }, { 4, ALL, AMD_TSC_LO, READ_ONLY },
	};

	if (offset == amd->chip->clock || offset == amd->chip->clock + 4)
		return &clock[offset != amd->chip->clock];
	if (offset - SQ_COUNTER_BASE < SQ_COUNTERS * 8 && !(offset % 8))
		offset = SQ_COUNTER_BASE;

	for (unsigned int i = 0; i < MODEL_COUNT(map); i++)
		if (map[i].offset == offset &&
		    map[i].generations & MODEL_BIT(amd->chip->generation))
			return &map[i];
	return NULL;
}

/* The bit of AMD_CLOCK_CONTROL that keeps the counters' clocks on. */
u32 amd_clock_bit(const struct amd *amd)
{
	return amd_is_gfx10(amd) ? 1 : 1 << 10;
}

u32 amd_ram_words(const struct amd *amd, u32 ram)
{
	if (amd_is_gfx10(amd))
		return ram == AMD_GLOBAL_RAM ? 256 : 512;
	return amd->chip->generation == AMD_GFX12 ? 1024 : AMD_RAM_WORDS;
}

void amd_registers_reset(struct amd *amd)
{
	for (unsigned int i = 0; i < MODEL_COUNT(map); i++)
		if (map[i].generations & MODEL_BIT(amd->chip->generation))
			amd->regs[map[i].name] = map[i].reset;
	if (amd->knobs.pstate && !amd_is_gfx10(amd))
		amd->regs[AMD_CLOCK_CONTROL] |= amd_clock_bit(amd);

	for (u32 ram = 0; ram < AMD_RAMS; ram++) {
		amd->ram_address[ram] = 1 + ram;
		for (u32 i = 0; i < amd_ram_words(amd, ram); i++)
			amd->ram[ram][i] = model_hash(1 + ram * AMD_RAM_WORDS + i);
	}
	amd_selects_init(amd);
}

static u32 sa_fuses(const struct amd *amd)
{
	u32 off = 0;

	for (u32 n = 0; n < amd->chip->ses * amd->chip->sas; n++)
		if (!(amd->knobs.se_mask & MODEL_BIT(n / amd->chip->sas)))
			off |= 1U << n;
	return off << 8;
}

/* An array that is absent has no WGP. */
static u32 wgp_fuses(const struct amd *amd)
{
	u32 sas = amd->chip->sas;

	for (u32 n = 0; n < amd->chip->ses * sas; n++)
		if (amd_index_has_se(amd, n / sas) && amd_index_has_sa(amd, n % sas))
			return (amd->knobs.fused_wgps[n / sas][n % sas] |
				~0U << amd->chip->wgps) << 16;
	return 0xffff0000;
}

/* A read by anyone. */
u32 amd_load(struct amd *amd, u32 offset)
{
	const struct register_row *row = find_register(amd, offset);
	struct model *m = &amd->m;
	u32 value = 0;

	if (!row) {
		if (!amd_select_access(amd, offset, &value, false))
			model_violation(m, "read of a register that this chip lacks", offset, 0);
		return value;
	}

	switch (row->name) {
	case AMD_TSC_HI:
		return model_clock_read(&amd->timestamp, m->now) >> 32;
	case AMD_TSC_LO:
		return model_clock_read(&amd->timestamp, m->now);
	case AMD_STATUS:
		return amd->run.sampling ? STATUS_SAMPLING : !!amd->run.in_flight;
	case AMD_MC_CNTL:
		return amd->knobs.vmid ?: NO_VMID;
	case AMD_SAMPLE_CNT:
		return amd->run.taken;
	case AMD_SA_FUSES:
		return sa_fuses(amd);
	case AMD_WGP_FUSES:
		return wgp_fuses(amd);
	default:
		return amd->regs[row->name];
	}
}

/* A read by the driver. The reference clock is outside the graphics core. */
u32 amd_read32(struct model *m, u32 offset)
{
	struct amd *amd = to_amd(m);

	if (amd_beside_amdgpu(amd) && offset - amd->chip->clock >= sizeof(u64) &&
	    !amd_core_answers(amd, offset, 0))
		return ~0U;
	return amd_load(amd, offset);
}

static void store_ram(struct amd *amd, u32 ram, u32 value, bool data)
{
	u32 *address = &amd->ram_address[ram];

	if (data)
		amd->ram[ram][*address] = value;
	*address = (data ? *address + 1 : value) % amd_ram_words(amd, ram);
	amd->plan.stale = true;
}

static void store_register(struct amd *amd, enum amd_register name, u32 value)
{
	switch (name) {
	case AMD_CP_PERFMON_CNTL:
		amd_control(amd, value);
		break;
	case AMD_GLOBAL_MUXSEL_ADDR:
	case AMD_GLOBAL_MUXSEL_DATA:
		store_ram(amd, AMD_GLOBAL_RAM, value, name == AMD_GLOBAL_MUXSEL_DATA);
		break;
	case AMD_SE_MUXSEL_ADDR:
	case AMD_SE_MUXSEL_DATA:
		for (u32 se = 0; se < amd->chip->ses; se++)
			if (amd_index_has_se(amd, se))
				store_ram(amd, se, value, name == AMD_SE_MUXSEL_DATA);
		break;
	case AMD_RING_WRPTR:
		amd_land(amd);
		amd->regs[name] = value - value % AMD_LINE_SIZE;
		break;
	default:
		amd->regs[name] = value;
	}
}

/* A write by anyone. */
void amd_store(struct amd *amd, u32 offset, u32 value)
{
	const struct register_row *row = find_register(amd, offset);

	if (row)
		store_register(amd, row->name, value);
	else if (amd_select_access(amd, offset, &value, true))
		amd->plan.stale = true;
	else
		model_violation(&amd->m, "write to a register that this chip lacks", offset, value);
}

static void check_write(struct amd *amd, const struct register_row *row, u32 value)
{
	u32 shared = row->name == AMD_SQG_EVENTS && row->reset ? ~(3U << 24) : 0;
	const char *rule = NULL;

	if (row->name == AMD_CLOCK_CONTROL)
		shared = ~amd_clock_bit(amd);

	if (row->access == READ_ONLY)
		rule = "write to a register that is not a profiler's to write";
	else if (row->access == LATCHED && amd->run.sampling && !amd->m.knobs.stuck)
		rule = "set-up register written while sampling";
	else if ((amd->regs[row->name] ^ value) & shared)
		rule = "write that changes the graphics driver's bits";
	if (rule)
		model_violation(&amd->m, rule, row->offset, value);
}

/* A write by the driver. */
void amd_write32(struct model *m, u32 offset, u32 value)
{
	struct amd *amd = to_amd(m);
	const struct register_row *row = find_register(amd, offset);

	if (!amd_core_answers(amd, offset, value))
		return;

	if (!amd_mmio_may_write(amd, row ? row->name : AMD_REGISTERS, value))
		model_violation(m, "MMIO write that needs a packet beside amdgpu", offset, value);
	if (row)
		check_write(amd, row, value);
	if (row && row->name == AMD_GFX_INDEX)
		amd->index_foreign = false;
	if (!row || row->access != READ_ONLY)
		amd_store(amd, offset, value);

	if (amd->knobs.foreign_after && !--amd->knobs.foreign_after) {
		amd->regs[AMD_GFX_INDEX] = amd->knobs.foreign_index;
		amd->index_foreign = true;
	}
}

/* Whether the same value may be written twice running, and be meant to act twice. */
static bool repeats_matter(const struct register_row *row)
{
	return !row || row->name == AMD_SQ_COUNTER ||
	       (row->name >= AMD_GLOBAL_MUXSEL_ADDR && row->name <= AMD_SE_MUXSEL_DATA);
}

static bool is_privileged(const struct amd *amd, const struct register_row *row, u32 offset,
			  enum amd_path path)
{
	if (row && (row->access == READ_ONLY || row->name == AMD_RING_RDPTR ||
		    (row->name == AMD_CLOCK_CONTROL && !amd_is_gfx10(amd))))
		return true;
	return offset - AMD_UCONFIG_BASE >= AMD_UCONFIG_SIZE && path != AMD_PRIVILEGED;
}

/* A write by a user's packet. */
void amd_packet_write(struct amd *amd, u32 offset, u32 value, enum amd_path path)
{
	const struct register_row *row = find_register(amd, offset);

	if (is_privileged(amd, row, offset, path)) {
		model_violation(&amd->m, "packet that writes a privileged register", offset, value);
		return;
	}
	if (path == AMD_FILTERED && repeats_matter(row))
		model_violation(&amd->m, "select or muxsel written without RESET_FILTER_CAM",
				offset, value);
	if (row)
		check_write(amd, row, value);
	if (row && row->name == AMD_GFX_INDEX)
		amd->index_foreign = false;
	amd_store(amd, offset, value);
}
