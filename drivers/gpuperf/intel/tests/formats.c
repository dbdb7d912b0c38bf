// SPDX-License-Identifier: GPL-2.0-only
/*
 * The table of report layouts.
 */
#include <kunit/test.h>
#include <linux/bitmap.h>

#include <gpuperf/intel_formats.h>

#define MAX_REPORT	640
#define ABSENT		U64_MAX

/* Where bit @bit of a run's field @n is, in bits from the start of the report. */
static unsigned int bit_place(const struct gpuperf_field *field, unsigned int n, unsigned int bit)
{
	if (field->high_offset && bit >= 32)
		return (field->high_offset + n) * 8 + bit - 32;
	return field->bit_offset + n * field->bit_stride + bit;
}

static u64 read_field(u32 id, const void *report, enum gpuperf_field_kind kind, unsigned int number)
{
	for (const struct gpuperf_field *f = gpuperf_intel_format(id)->fields; f->kind; f++) {
		u64 value = 0;

		if (f->kind != kind || number < f->first || number >= f->first + f->count)
			continue;
		for (unsigned int bit = 0; bit < f->bits; bit++)
			if (test_bit(bit_place(f, number - f->first, bit), report))
				value |= BIT_ULL(bit);
		return value;
	}
	return ABSENT;
}

static void fields_fit_and_never_overlap(struct kunit *test)
{
	for (u32 id = GPUPERF_FORMAT_A12; id <= GPUPERF_FORMAT_STALL_XE2; id++) {
		const struct gpuperf_format *format = gpuperf_intel_format(id);
		unsigned long *used = kunit_kzalloc(test, MAX_REPORT, GFP_KERNEL);

		KUNIT_ASSERT_TRUE(test, format && used);
		KUNIT_EXPECT_EQ(test, format->report_size % 64, 0);
		KUNIT_ASSERT_EQ(test, format->fields[GPUPERF_MAX_FIELDS - 1].kind, 0);
		for (const struct gpuperf_field *f = format->fields; f->kind; f++) {
			for (unsigned int i = 0; i < f->count * f->bits; i++) {
				unsigned int at = bit_place(f, i / f->bits, i % f->bits);

				KUNIT_ASSERT_LT(test, at, format->report_size * 8);
				KUNIT_ASSERT_FALSE_MSG(test, __test_and_set_bit(at, used),
						       "%s, bit %u", format->name, at);
			}
		}
	}
	KUNIT_EXPECT_NULL(test, gpuperf_intel_format(GPUPERF_FORMAT_DEFAULT));
	KUNIT_EXPECT_NULL(test, gpuperf_intel_format(GPUPERF_FORMAT_SPM));
}

#define ROW(format, kind, number, value) \
	{ GPUPERF_FORMAT_##format, GPUPERF_FIELD_##kind, number, value }

/* Each byte of the report holds the low 8 bits of its own offset. */
static void counters_come_from_the_right_bytes(struct kunit *test)
{
	static const struct {
		u32 id, kind, number;
		u64 value;
	} rows[] = {
		ROW(A32U40_A4U32_B8_C8, A, 0, 0xa013121110),
		ROW(A32U40_A4U32_B8_C8, A, 31, 0xbf8f8e8d8c),
		ROW(A32U40_A4U32_B8_C8, A, 35, 0x9f9e9d9c),
		ROW(A32U40_A4U32_B8_C8, A, 36, ABSENT),
		ROW(A24U40_A14U32_B8_C8, A, 3, 0x1f1e1d1c),
		ROW(A24U40_A14U32_B8_C8, A, 4, 0xa423222120),
		ROW(A24U40_A14U32_B8_C8, A, 23, 0xb76f6e6d6c),
		ROW(A24U40_A14U32_B8_C8, A, 24, 0x73727170),
		ROW(A24U40_A14U32_B8_C8, A, 28, 0xbc83828180),
		ROW(A24U40_A14U32_B8_C8, A, 36, 0xa3a2a1a0),
		ROW(A24U40_A14U32_B8_C8, A, 37, 0xbbbab9b8),
		ROW(A24U40_A14U32_B8_C8, C, 7, 0xfffefdfc),
		ROW(A12, A, 18, 0x3f3e3d3c),
		ROW(C4_B8, C, 0, 0x13121110),
		ROW(MPEC8U64_B8_C8, C, 7, 0x9f9e9d9c),
		ROW(MPEC8U32_B8_C8, B, 0, 0x43424140),
		ROW(PEC64U64, TIMESTAMP, 0, 0x0e0d0c0b0a0908),
		ROW(PEC64U64, PEC, 63, 0x1f1e1d1c1b1a1918),
		ROW(PEC36U64_G1_4_G2_32, PEC, 4, ABSENT),
		ROW(PEC36U64_G1_4_G2_32, PEC, 32, 0x4746454443424140),
	};
	u8 report[MAX_REPORT] __aligned(8);

	for (unsigned int i = 0; i < sizeof(report); i++)
		report[i] = i;
	for (unsigned int i = 0; i < ARRAY_SIZE(rows); i++)
		KUNIT_EXPECT_EQ_MSG(test,
				    read_field(rows[i].id, report, rows[i].kind, rows[i].number),
				    rows[i].value, "row %u", i);
}

/* A record with only a field's lowest and highest bits set reads 0x81 there, and 0 elsewhere. */
static void check_stall(struct kunit *test, u32 id, const u64 words[2], int reason)
{
	unsigned int reasons = id == GPUPERF_FORMAT_STALL_PVC ? 9 : 10;

	KUNIT_EXPECT_EQ(test, read_field(id, words, GPUPERF_FIELD_IP, 0),
			reason < 0 ? 0x10000001 : 0);
	for (int i = 0; i < reasons; i++)
		KUNIT_EXPECT_EQ_MSG(test, read_field(id, words, GPUPERF_FIELD_STALL, i),
				    i == reason ? 0x81 : 0, "format %u, reason %d", id, i);
	KUNIT_EXPECT_EQ(test, read_field(id, words, GPUPERF_FIELD_STALL, reasons), ABSENT);
}

static void stall_fields_end_on_their_bits(struct kunit *test)
{
	static const struct {
		u64 words[2];
		int pvc, xe2;
	} rows[] = {
		{ { 0x0000000010000001, 0 }, -1, -1 },
		{ { 0x0000001020000000, 0 }, GPUPERF_STALL_ACTIVE, GPUPERF_STALL_TDR },
		{ { 0x0000102000000000, 0 }, GPUPERF_STALL_OTHER, GPUPERF_STALL_OTHER },
		{ { 0x0010200000000000, 0 }, GPUPERF_STALL_CONTROL, GPUPERF_STALL_CONTROL },
		{ { 0x1020000000000000, 0 }, GPUPERF_STALL_PIPE, GPUPERF_STALL_PIPE },
		{ { 0x2000000000000000, 0x10 }, GPUPERF_STALL_SEND, GPUPERF_STALL_SEND },
		{ { 0, 0x000000001020 }, GPUPERF_STALL_DIST_ACC, GPUPERF_STALL_DIST_ACC },
		{ { 0, 0x000000102000 }, GPUPERF_STALL_SBID, GPUPERF_STALL_SBID },
		{ { 0, 0x000010200000 }, GPUPERF_STALL_SYNC, GPUPERF_STALL_SYNC },
		{ { 0, 0x001020000000 }, GPUPERF_STALL_FETCH, GPUPERF_STALL_FETCH },
		/* Bits that PVC does not use; then Xe2's execution id and end flag. */
		{ { 0, 0x102000000000 }, INT_MAX, GPUPERF_STALL_ACTIVE },
		{ { 0, 0x1e00000000000 }, INT_MAX, INT_MAX },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(rows); i++) {
		check_stall(test, GPUPERF_FORMAT_STALL_PVC, rows[i].words, rows[i].pvc);
		check_stall(test, GPUPERF_FORMAT_STALL_XE2, rows[i].words, rows[i].xe2);
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE(fields_fit_and_never_overlap),
	KUNIT_CASE(counters_come_from_the_right_bytes),
	KUNIT_CASE(stall_fields_end_on_their_bits),
	{}
};

static struct kunit_suite formats_suite = { .name = "gpuperf_intel_formats", .test_cases = cases };
kunit_test_suite(formats_suite);
