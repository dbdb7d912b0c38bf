// SPDX-License-Identifier: GPL-2.0-only
/*
 * Mesa as an oracle, on each board that it has a dump of. Its packets and gpuperf's must
 * leave the model in the same state, and its decoder must give gpuperf's figures.
 */

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "radv.h"
#include "sim/model/amd.h"
#include "unit/support/radeon.h"

#define BOARDS_IN_MESA_26_1	10
#define RING_SAMPLES		64
#define SAMPLES			16

#define SQG_ID			9
#define SQG_BANK_MASK		0xf000U

struct card {
	struct model *model;
	uint64_t ring[1 << 16];
	char violation[256];
};

static struct card mesas, ours;
static struct job job;

static bool write_ring(void *context, u64 address, const void *data, u32 size)
{
	struct card *card = context;

	assert_in_range(address, JOB_RING_ADDRESS, JOB_RING_ADDRESS + sizeof(card->ring) - size);
	memcpy((char *)card->ring + (address - JOB_RING_ADDRESS), data, size);
	return true;
}

static void note_violation(void *context, const char *text, bool expected)
{
	struct card *card = context;

	snprintf(card->violation, sizeof(card->violation), "%s", text);
}

static const struct amd_chip *die_of(const struct radv_board *board)
{
	for (const struct amd_chip *chip = amd_chips; chip->name; chip++)
		if (board->gc_version ? chip->gc_version == board->gc_version :
					chip->family == board->family)
			return chip;
	fail_msg("%s is no die of ours", board->name);
	return NULL;
}

static unsigned int se_mask_of(const struct radv_board *board)
{
	unsigned int mask = 0;

	for (unsigned int se = 0; se < board->ses; se++) {
		if (!board->cu_masks[se][0])
			continue;
		mask |= 1U << se;
		/* No dump has single WGPs fused off, so nothing here provides for them. */
		for (unsigned int sa = 0; sa < board->sas; sa++)
			assert_int_equal(board->cu_masks[se][sa], (1U << board->cus_per_sa) - 1);
	}
	return mask;
}

static void run_job(struct card *card, const struct radv_board *board)
{
	const struct model_env env = {
		.context = card, .gpu_write = write_ring, .violation = note_violation,
	};
	const char *name = die_of(board)->name;
	char setting[32];

	free(card->model);
	memset(card, 0, sizeof(*card));
	card->model = model_init(calloc(1, model_size(name)), name, &env, 0);
	snprintf(setting, sizeof(setting), "se_mask=%u", se_mask_of(board));
	assert_int_equal(model_set(card->model, setting), MODEL_OK);
	assert_int_equal(model_set(card->model, "window=0"), MODEL_OK);
	model_run_packets(card->model, job.words, job.nr_words);
}

static u16 muxsel_at(const struct amd *amd, u32 se, u32 slot)
{
	return amd->ram[se][slot / 2] >> slot % 2 * 16;
}

/* The next used slot in the lines of one parity, or 0. It passes over SQG's high halves. */
static u16 next_muxsel(const struct amd *amd, u32 se, u32 parity, u32 *slot)
{
	while (*slot < amd->run.lines[se] * AMD_LINE_SLOTS) {
		u16 muxsel = muxsel_at(amd, se, *slot);
		bool high_half = parity && (muxsel >> 6 & 0xf) == SQG_ID;

		if ((*slot)++ / AMD_LINE_SLOTS % 2 == parity && muxsel && !high_half)
			return muxsel;
	}
	return 0;
}

/*
 * Mesa streams only the low half of SQG's 32-bit counters, and PAL's AddSpmCounter() both.
 * So on GFX10 an engine's segment is longer, and only the order in it can be the same.
 */
static bool same_but_for_high_halves(const struct amd *a, const struct amd *b, u32 se)
{
	for (u32 parity = 0; parity < 2; parity++) {
		u32 slot_a = 0, slot_b = 0;
		u16 muxsel;

		do {
			muxsel = next_muxsel(a, se, parity, &slot_a);
			if (muxsel != next_muxsel(b, se, parity, &slot_b))
				return false;
		} while (muxsel);
	}
	return true;
}

static bool same_ram(const struct amd *a, const struct amd *b, u32 ram)
{
	if (amd_is_gfx10(a) && ram != AMD_GLOBAL_RAM)
		return same_but_for_high_halves(a, b, ram);
	return !memcmp(a->ram[ram], b->ram[ram], sizeof(a->ram[ram]));
}

static bool same_register(const struct amd *a, const struct amd *b, enum amd_register name)
{
	/* Those longer segments show in the engines' sizes, and in the total. */
	if (amd_is_gfx10(a) && name == AMD_SE_SEGMENT_SIZE)
		return true;
	if (amd_is_gfx10(a) && name == AMD_GLOBAL_SEGMENT_SIZE)
		return a->regs[name] >> 8 == b->regs[name] >> 8;
	return a->regs[name] == b->regs[name];
}

/* Mesa sets SQG's bank mask on GFX10.3 too, where the register has none. PAL does not. */
static u32 select_bits(const struct amd *amd, u32 select)
{
	u32 block = 0;

	while (amd_blocks[block + 1].name && amd->first_select[block + 1] <= select)
		block++;
	return amd->chip->generation == AMD_GFX10_3 && amd_blocks[block].flags & AMD_WIRE_SELECTS ?
	       ~SQG_BANK_MASK : ~0U;
}

/* Returns NULL, or the first thing that differs. */
static const char *compare_cards(void)
{
	const struct amd *a = to_amd(mesas.model), *b = to_amd(ours.model);
	static char text[300];

	text[0] = '\0';
	for (u32 i = 0; i < AMD_MAX_SELECTS; i++)
		if ((a->selects[i] ^ b->selects[i]) & select_bits(a, i))
			sprintf(text, "select %u: %#x, not %#x", i, b->selects[i], a->selects[i]);
	for (u32 ram = 0; ram < AMD_RAMS; ram++)
		if (!same_ram(a, b, ram))
			sprintf(text, "muxsel RAM %u", ram);
	for (u32 i = 0; i < AMD_REGISTERS; i++)
		if (!same_register(a, b, i))
			sprintf(text, "register %u: %#x, not %#x", i, b->regs[i], a->regs[i]);
	if (mesas.violation[0])
		sprintf(text, "Mesa's job: %s", mesas.violation);
	else if (!a->run.sampling || !a->knobs.window)
		sprintf(text, "Mesa's job did not start the unit");
	return text[0] ? text : NULL;
}

static const char *compare_jobs(const struct radv_board *board, unsigned int differences)
{
	struct radv *radv = radv_open(board, differences);

	radv_build_job(radv, &job, RING_SAMPLES);
	radv_close(radv);
	run_job(&mesas, board);

	gpuperf_build_job(&job, die_of(board)->gc_version, se_mask_of(board));
	run_job(&ours, board);
	assert_string_equal(ours.violation, "");
	assert_true(to_amd(ours.model)->run.sampling && to_amd(ours.model)->knobs.window);
	return compare_cards();
}

static void open_board(struct radeon *radeon, const struct radv_board *board)
{
	char spec[64];

	snprintf(spec, sizeof(spec), "%s,se_mask=%u", die_of(board)->name, se_mask_of(board));
	radeon_open(radeon, spec);
}

static uint64_t instances(const struct radeon *radeon, unsigned int block)
{
	return radeon_property(radeon, GPUPERF_PROP_BLOCK_INSTANCES, block);
}

static void dies_have_the_shape_of_real_boards(void **state)
{
	static struct radeon radeon;
	struct radv_board board;
	unsigned int count = 0;

	for (size_t cursor = 0; radv_next_board(&cursor, &board); count++) {
		const struct amd_chip *die = die_of(&board);
		unsigned int ses = __builtin_popcount(se_mask_of(&board));

		assert_int_equal(die->family, board.family);
		assert_int_equal(die->ses, board.ses);
		assert_int_equal(die->apu, board.apu);

		open_board(&radeon, &board);
		assert_int_equal(radeon_property(&radeon, GPUPERF_PROP_SA_PER_SE, 0), board.sas);
		assert_int_equal(radeon_property(&radeon, GPUPERF_PROP_COMPUTE_UNITS, 0),
				 board.active_cus);
		assert_int_equal(instances(&radeon, GPUPERF_BLOCK_CB), board.rbs / board.ses * ses);
		assert_int_equal(instances(&radeon, GPUPERF_BLOCK_GL2C), board.l2_slices);
		/* This dump is older than Linux's correction, in soc21_get_xclk(). */
		assert_int_equal(radeon.sampled.unit.tick_hz / 1000,
				 strcmp(board.name, "strix1") ? board.tick_khz : 99810);
		radeon_close(&radeon);
	}
	assert_true(count >= BOARDS_IN_MESA_26_1);
}

static void packets_leave_the_same_state(void **state)
{
	struct radv_board board;

	for (size_t cursor = 0; radv_next_board(&cursor, &board);) {
		const char *difference = compare_jobs(&board, RADV_ALL_DIFFERENCES);

		if (difference)
			fail_msg("%s: %s", board.name, difference);
	}
}

/* So the comparison can fail, and a difference that Mesa has given up does not stay listed. */
static void every_listed_difference_shows(void **state)
{
	for (unsigned int left_out = 0; left_out < RADV_DIFFERENCES; left_out++) {
		struct radv_board board;
		bool shows = false;

		for (size_t cursor = 0; !shows && radv_next_board(&cursor, &board);)
			shows = compare_jobs(&board, RADV_ALL_DIFFERENCES & ~(1U << left_out));
		if (!shows)
			fail_msg("difference %u makes none", left_out);
	}
}

static double count_at(size_t sample, const char *symbol)
{
	return (double)desk_integer(sample, symbol);
}

/*
 * On GFX12 Mesa leaves out compressed reads, and takes every write but those of 64 bytes
 * for one of 32. GPUPerfAPI's FetchSize and WriteSize count each at its size.
 */
static double bytes_that_mesa_misses(size_t sample, const char *symbol)
{
	if (!strcmp(symbol, "FetchedBytes"))
		return 128 * count_at(sample, "GL2C_EA_RDREQ_COMPRESSED_128B") +
		       256 * count_at(sample, "GL2C_EA_RDREQ_COMPRESSED_256B");
	if (strcmp(symbol, "WrittenBytes") != 0)
		return 0;
	return 128 * count_at(sample, "GL2C_EA_WRREQ_128B") +
	       128 * count_at(sample, "GL2C_EA_WRREQ_COMPRESSED_128B") +
	       256 * count_at(sample, "GL2C_EA_WRREQ_256B") +
	       256 * count_at(sample, "GL2C_EA_WRREQ_COMPRESSED_256B") -
	       32 * (count_at(sample, "MemoryWrites") - count_at(sample, "MemoryWrites64") -
		     count_at(sample, "GL2C_EA_WRREQ_32B"));
}

static void compare_figure(const struct radv_board *board, const struct gpuperf_set *set,
			   const char *symbol, const double *theirs)
{
	int index = gpuperf_set_find(set, symbol);
	bool real;

	assert_ok(index);
	real = gpuperf_set_metric(set, index)->flags & GPUPERF_METRIC_REAL;
	for (size_t k = 0; k < SAMPLES; k++) {
		double value = real ? desk_real(k, symbol) : count_at(k, symbol);

		if (die_of(board)->generation == AMD_GFX12)
			value -= bytes_that_mesa_misses(k, symbol);
		if (!(theirs[k] > 0) || fabs(value / theirs[k] - 1) > DBL_EPSILON * 16)
			fail_msg("%s, sample %zu: %s is %f, and for Mesa %f", board->name, k,
				 symbol, value, theirs[k]);
	}
}

static void decode_with_mesa(struct radv *radv, const struct radv_board *board)
{
	/* Just before the next sample is taken, the last is in memory. */
	u64 until = (SAMPLES + 1) * JOB_INTERVAL * 1000 / die_of(board)->mhz - 10, written, ticks;

	radv_build_job(radv, &job, RING_SAMPLES);
	run_job(&mesas, board);
	while (model_advance(mesas.model, until) < until)
		;
	assert_string_equal(mesas.violation, "");

	model_value(mesas.model, "reports", &written);
	model_value(mesas.model, "last_ticks", &ticks);
	assert_true(written >= SAMPLES);
	assert_int_equal(radv_decode(radv, mesas.ring), written);
	assert_int_equal(radv_timestamp(radv, written - 1), ticks);
}

/* The model's kth sample is the same in any run, so each side may have a ring of its own. */
static void decoders_agree_on_each_sample(void **state)
{
	static struct radeon radeon;
	struct radv_board board;

	for (size_t cursor = 0; radv_next_board(&cursor, &board);) {
		struct radv *radv = radv_open(&board, RADV_ALL_DIFFERENCES);
		struct gpuperf_set *set;
		const double *theirs;
		const char *symbol;
		unsigned int i;

		decode_with_mesa(radv, &board);

		open_board(&radeon, &board);
		assert_ok(gpuperf_catalog_load(radeon.catalog, "Full", &set));
		radeon_configure(&radeon, set, JOB_INTERVAL);
		desk_begin((struct gpuperf_query){ .flags = GPUPERF_QUERY_EACH });
		radeon_sample(&radeon, SAMPLES);
		desk_end();

		for (i = 0; (theirs = radv_figure(radv, i, &symbol)); i++)
			compare_figure(&board, set, symbol, theirs);
		assert_true(i >= 12);
		gpuperf_set_free(set);
		radeon_close(&radeon);
		radv_close(radv);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(dies_have_the_shape_of_real_boards),
		cmocka_unit_test(packets_leave_the_same_state),
		cmocka_unit_test(every_listed_difference_shows),
		cmocka_unit_test(decoders_agree_on_each_sample),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
