// SPDX-License-Identifier: GPL-2.0-only
/* Packing by column: it loses nothing, is laid out as specified, and trusts no file. */

#include <stdlib.h>

#include "formats/gpr/columns.h"
#include "support/desk.h"

#define MAX_ROWS	300
#define MAX_COLUMNS	24

static uint32_t rows[MAX_ROWS * MAX_COLUMNS], copy[MAX_ROWS * MAX_COLUMNS];
static uint8_t packed[2][3 * sizeof(rows) + GP_LINE_OVERRUN];

/* Each column is a counter or a fresh count, of any width, or else it seldom changes. */
static void invent_table(size_t columns, size_t count, uint64_t *seed)
{
	for (size_t c = 0; c < columns; c++) {
		uint64_t dice = desk_random(seed) >> 8;
		uint32_t mask = (1ULL << (dice >> 8) % 33) - 1;
		uint32_t base = dice & 4 ? desk_random(seed) >> 32 : 0, word = base;

		for (size_t r = 0; r < count; r++) {
			uint32_t noise = desk_random(seed) >> 32;

			if (dice % 4 == 3)
				word = noise % 50 ? word : noise;
			else
				word = (dice % 4 ? word : 0) + base + (noise & mask);
			rows[r * columns + c] = word;
		}
	}
}

/* From an allocation of exactly @size, so that the sanitizer sees any read beyond it. */
static size_t unpack_exactly(struct gp_table table, const uint8_t *data, size_t size)
{
	uint8_t *exact = memcpy(malloc(size), data, size);
	const uint8_t *end;
	size_t used;

	table.rows = memset(copy, 0xa5, table.count * table.row_size);
	end = gp_table_unpack(&table, exact, exact + size);
	used = end ? end - exact : 0;
	free(exact);
	return used;
}

static void any_table_comes_back_on_any_processor(void **state)
{
	const struct gp_line_loops *loops[] = { &gp_portable_line_loops, gp_best_line_loops() };
	uint64_t seed = 1;

	for (size_t round = 0; round < 2 * MAX_ROWS; round++) {
		size_t columns = GP_LINE_COLUMNS * (1 + round % 3), sizes[2];
		struct gp_table table = { (uint8_t *)rows, 4 * columns, 1 + round / 2 };

		invent_table(columns, table.count, &seed);
		for (int i = 0; i < 2; i++) {
			table.loops = loops[i];
			sizes[i] = gp_table_pack(&table, round % 2, packed[i]) - packed[i];
			assert_int_equal(unpack_exactly(table, packed[i],
							sizes[i] + GP_LINE_OVERRUN), sizes[i]);
			assert_memory_equal(copy, rows, table.count * table.row_size);
		}
		assert_int_equal(sizes[0], sizes[1]);
		assert_memory_equal(packed[0], packed[1], sizes[0]);
	}
}

/* Worked by hand from recording-format.rst. */
static void a_small_table_is_laid_out_as_specified(void **state)
{
	static uint32_t table[4][GP_LINE_COLUMNS] = {
		{ 1, 10, 0, 0, 7 },
		{ 1, 20, 5, 0x40000000, 7 },
		{ 1, 31, 5, 0x40000000, 7 },
		{ 1, 43, 8, 0x40000000, 0x10000007 },
	};
	static const uint8_t expected[] = {
		0, 0x42, 3, 0x80, 0x80, 0, 0, 0,	/* the kinds: two widths, and two lists */
		10, 0, 0, 0,				/* column 1's base */
		0 | 5 << 2, 1 | 0 << 2, 2 | 3 << 2,
		1, 0, 0, 0, 0, 0x40,
		1, 2, 7, 0, 0, 0x10,
	};
	const struct gp_table given = { (uint8_t *)table, GP_LINE_SIZE, 4, gp_best_line_loops() };
	uint8_t *end = gp_table_pack(&given, true, packed[0]);

	assert_int_equal(packed[0][0], 1);
	assert_memory_equal(packed[0] + 1, table[0], GP_LINE_SIZE);
	assert_int_equal(end - packed[0], 1 + GP_LINE_SIZE + sizeof(expected));
	assert_memory_equal(packed[0] + 1 + GP_LINE_SIZE, expected, sizeof(expected));
}

static void a_short_or_changed_table_is_never_overrun(void **state)
{
	const struct gp_table table = { (uint8_t *)rows, 64, 140, gp_best_line_loops() };
	size_t size, refused = 0;
	uint64_t seed = 2;

	invent_table(16, table.count, &seed);
	size = gp_table_pack(&table, true, packed[0]) - packed[0] + GP_LINE_OVERRUN;
	for (size_t at = 1; at < size; at++) {
		uint8_t change = desk_random(&seed) >> 56;

		assert_int_equal(unpack_exactly(table, packed[0], at), 0);
		packed[0][at] ^= change;
		refused += !unpack_exactly(table, packed[0], size);
		packed[0][at] ^= change;
	}
	assert_in_range(refused, 10, size);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_table_comes_back_on_any_processor),
		cmocka_unit_test(a_small_table_is_laid_out_as_specified),
		cmocka_unit_test(a_short_or_changed_table_is_never_overrun),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
