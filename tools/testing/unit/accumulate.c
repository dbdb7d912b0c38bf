// SPDX-License-Identifier: GPL-2.0-only
/* Sums of counters of every width and vendor, and of EU stall records. */

#include <errno.h>
#include <stdio.h>

#include <gpuperf/intel_formats.h>

#include "analysis/decoder.h"
#include "base/word_sums.h"
#include "support/desk.h"

#define REPORTS	600
#define STRIDE	644

static uint8_t reports[REPORTS][STRIDE];
static uint64_t times[REPORTS];
static struct desk_sampling s;

/* In events of random lengths. */
static void analyse(size_t count, uint32_t flags, uint64_t seed)
{
	for (size_t i = 0; i < count; i++)
		times[i] = 1000 * (i + 1);

	desk_begin((struct gpuperf_query){ .flags = flags });
	for (size_t done = 0, some; done < count; done += some) {
		some = 1 + (desk_random(&seed) >> 32) % (count - done);
		desk_feed((struct gpuperf_event){
			.type = GPUPERF_EVENT_REPORTS,
			.sampling = &s.sampling, .count = some, .gpu_ticks = times + done,
			.time_ns = times + done, .reports = reports[done], .stride = STRIDE });
	}
	desk_end();
}

/* Give one counter random steps: tiny ones, those that nearly lap it, and any between. */
static void check_counter(const struct gpuperf_format *format, const struct gpuperf_field *field,
			  unsigned int number, uint64_t *seed)
{
	const struct gpuperf_gpu *gpu = desk_intel("lnl", 1);
	uint64_t mask = UINT64_MAX >> (64 - (field->bits < 54 ? field->bits : 54));
	uint64_t steps[REPORTS], value = -1000, total = 0;
	struct gpuperf_set *set;
	char xml[256];

	snprintf(xml, sizeof(xml), "<set symbol_name='S' oa_format='%s'>"
		 COUNTER("X", "uint64", "%s %u READ") "</set>",
		 format->name, gp_source_name(field->kind), number);
	assert_ok(desk_load(gpu, xml, "S", &set));
	desk_sample(&s, gpu, set, 0);
	s.format = *format;

	for (size_t i = 0; i < REPORTS; i++) {
		uint64_t random = desk_random(seed) >> 8;

		steps[i] = (i % 3 ? i % 3 == 1 ? random % 3 : ~(random % 3) : random) & mask;
		steps[i] += field->kind == GPUPERF_FIELD_CLOCK && !steps[i];
		total += i ? steps[i] : 0;
		value += steps[i];
		desk_put(format, reports[i], field->kind, number, value);
	}

	analyse(REPORTS, 0, *seed);
	assert_int_equal(desk_integer(0, "X"), total);
	analyse(REPORTS, GPUPERF_QUERY_EACH, *seed);
	for (size_t i = 1; i < REPORTS; i++)
		assert_int_equal(desk_integer(i - 1, "X"), steps[i]);
	gpuperf_set_free(set);
}

static void every_counter_of_every_format_sums_across_wraps(void **state)
{
	struct gpuperf_format odd = *gpuperf_intel_format(GPUPERF_FORMAT_PEC64U64);
	uint64_t seed = 1;

	desk_scramble(reports, sizeof(reports), &seed);
	for (uint32_t id = 1; id < GPUPERF_FORMAT_STALL_PVC; id++) {
		const struct gpuperf_format *format = gpuperf_intel_format(id);

		for (const struct gpuperf_field *f = format->fields; f->kind; f++)
			for (int i = 0; f->kind >= GPUPERF_FIELD_CLOCK && i < f->count; i++)
				check_counter(format, f, f->first + i, &seed);
	}

	/* Widths that no format has yet, with junk in the bits above them. */
	for (odd.fields[4].bits = 16; odd.fields[4].bits <= 56; odd.fields[4].bits += 8)
		check_counter(&odd, &odd.fields[4], 9, &seed);
}

static void the_portable_loops_equal_the_chosen_ones(void **state)
{
	struct gp_chunk chunks[] = { { 0, 0 }, { 32, 164 }, { 100, 3 } };
	const struct gp_decoder decoder = { .chunks = chunks, .nr_chunks = DESK_COUNT(chunks) };
	uint32_t sums[2][3 * 640 / 4] __attribute__((__aligned__(GP_CHUNK_SIZE))) = { 0 };
	const struct gp_kernels *kernels[] = { &gp_portable_kernels, gp_best_kernels() };
	uint64_t seed = 2;

	desk_scramble(reports, sizeof(reports), &seed);
	for (size_t count = 1; count <= GP_MAX_RUN; count++) {
		const struct gp_reports run = { reports[0], reports[1], STRIDE, count };

		for (int k = 0; k < 2; k++)
			kernels[k]->count_wraps(&decoder, &run, sums[k]);
		assert_memory_equal(sums[0], sums[1], sizeof(sums[0]));
		gp_add_words_portably((void *)sums[0], 640 / GP_WORD_LINE, reports[1], STRIDE,
				      count);
		gp_add_words((void *)sums[1], 640 / GP_WORD_LINE, reports[1], STRIDE, count);
		assert_memory_equal(sums[0], sums[1], sizeof(sums[0]));
	}
}

static struct gpuperf_set *amd_set(unsigned int version, const char *metrics)
{
	struct gpuperf_set *sets[GPUPERF_MAX_COVER];
	struct gpuperf_catalog *catalog;

	assert_ok(gpuperf_catalog_open(desk_amd(version), 0, NULL, &catalog));
	assert_ok(gpuperf_catalog_cover(catalog, 0, metrics, sets));
	gpuperf_catalog_close(catalog);
	desk_sample(&s, desk_amd(version), sets[0], 2);
	memset(reports, 0, sizeof(reports));
	return sets[0];
}

static void put_event(size_t report, unsigned int block, unsigned int event, unsigned int instance,
		      uint32_t value)
{
	for (size_t i = 0; i < s.sampling.nr_placements; i++) {
		const struct gpuperf_placement *p = &s.placements[i];

		if (p->counter.block == block && p->counter.event == event &&
		    p->counter.instance == instance) {
			memcpy(reports[report] + p->offset, &value, p->high_offset ? 4 : 2);
			return;
		}
	}
	fail_msg("block %u does not count event %#x", block, event);
}

/* In GFX11's Full set, instance 0 counts each event's number, and instance 1 twice that. */
static void amd_metrics_match_worked_arithmetic(void **state)
{
	struct gpuperf_set *set = amd_set(1100, "FetchedBytes");

	for (size_t i = 0; i < s.sampling.nr_placements; i++) {
		const struct gpuperf_counter *c = &s.placements[i].counter;

		put_event(0, c->block, c->event, c->instance, (c->event ?: 1000) << c->instance);
	}
	put_event(0, GPUPERF_BLOCK_GL2C, 0x03, 0, 166);
	put_event(0, GPUPERF_BLOCK_GL2C, 0x53, 0, 334);

	for (uint32_t flags = 0; flags <= GPUPERF_QUERY_EACH; flags++) {
		analyse(1, flags, 0);
		assert_int_equal(desk_integer(0, "AvgGpuCoreFrequency"), DESK_HZ);
		assert_true(desk_real(0, "L2HitRate") == 100.0 * (172 - 129) / 172);
		assert_true(desk_real(0, "L0HitRate") == 0);
		assert_true(desk_real(0, "InstCacheHitRate") == 100.0 * 270 / (270 + 271 + 272));
		assert_int_equal(desk_integer(0, "FetchedBytes"),
				 3 * (99 * 32 + 100 * 64 + 101 * 96 + 102 * 128));
		assert_int_equal(desk_integer(0, "WrittenBytes"), 32 * (500 - 255) + 64 * 255);
		assert_int_equal(desk_integer(0, "PcieBytes"), 32 * 3 * 0x39);
		assert_true(desk_real(0, "MemoryUnitBusy") == 100.0 * 30 / 24);
		assert_float_equal(desk_real(0, "LdsBankConflict"), 100.0 * 768 / 20 / 24,
				   0.000001);
		assert_int_equal(desk_integer(0, "RayBoxTests"), 3 * (0x74 + 0x75));
	}
	gpuperf_set_free(set);
}

static void each_generation_has_its_own_events(void **state)
{
	static const unsigned int cases[][3] = {
		{ 1010, 25, 0 }, { 1030, 28, 0 }, { 1150, 28, 0 }, { 1200, 36, 1 },
	};

	for (size_t i = 0; i < DESK_COUNT(cases); i++) {
		struct gpuperf_set *set = amd_set(cases[i][0], "VideoMemoryBytes");

		assert_int_equal(gpuperf_set_describe(set)->nr_entries, cases[i][1]);
		assert_int_equal(gpuperf_set_find(set, "L1HitRate") < 0, cases[i][2]);
		assert_int_equal(gpuperf_set_find(set, "WriteUnitStalled") >= 0, cases[i][2]);
		gpuperf_set_free(set);
	}
}

static void saturation_marks_only_what_depends_on_it(void **state)
{
	struct gpuperf_set *set = amd_set(1100, "L2HitRate");

	for (size_t i = 0; i < REPORTS; i++) {
		put_event(i, GPUPERF_BLOCK_CPG, 0, 0, 1000);
		put_event(i, GPUPERF_BLOCK_TCP, 0x09, 1, 0xfffe);
		put_event(i, GPUPERF_BLOCK_GL2C, 0x2b, 1, i == 300 ? 0xffff : 1);
	}
	analyse(REPORTS, 0, 3);
	assert_int_equal(desk_integer(0, "L0Requests"), 0xfffe * REPORTS);
	assert_int_equal(desk_integer(0, "GpuTime"), 1000 * REPORTS);
	assert_int_equal(desk_cell(0, "L2Misses")->state, GPUPERF_VALUE_SATURATED);
	assert_int_equal(desk_cell(0, "L2HitRate")->state, GPUPERF_VALUE_SATURATED);

	analyse(REPORTS, GPUPERF_QUERY_EACH, 3);
	assert_int_equal(desk_integer(299, "L2Misses"), 1);
	assert_int_equal(desk.rows[300].problems, 1 << GPUPERF_VALUE_SATURATED);

	memset(reports, 0, sizeof(reports));
	analyse(REPORTS, 0, 3);
	assert_int_equal(desk_cell(0, "L2HitRate")->state, GPUPERF_VALUE_NOT_COUNTING);
	gpuperf_set_free(set);
}

/* Two instances of a level, one rising and one falling; and a 32-bit count. */
static void raw_events_levels_and_instances(void **state)
{
	struct gpuperf_set *set = amd_set(1100, "gl2c:43,GL2C:0x2B[1],sq_wgp:7");

	assert_int_equal(gpuperf_set_describe(set)->nr_entries, 3);
	for (size_t i = 3; i < 5; i++) {
		s.placements[i].counter.flags = GPUPERF_COUNTER_LEVEL;
		s.placements[i].high_offset = 0;
	}
	for (size_t i = 0; i < 11; i++) {
		put_event(i, GPUPERF_BLOCK_CPG, 0, 0, 1000);
		put_event(i, GPUPERF_BLOCK_GL2C, 0x2b, 0, 0x1ffff);
		put_event(i, GPUPERF_BLOCK_GL2C, 0x2b, 1, 5);
		put_event(i, GPUPERF_BLOCK_SQ_WGP, 7, 0, i);
		put_event(i, GPUPERF_BLOCK_SQ_WGP, 7, 1, 40 - 2 * i);
	}
	analyse(11, 0, 4);
	assert_int_equal(desk_integer(0, "GL2C:0x2b"), 11 * 0x20004);
	assert_int_equal(desk_integer(0, "GL2C:0x2b[1]"), 55);
	assert_int_equal(desk_integer(0, "SQ_WGP:0x7"), (55 + 330) * 1000);

	analyse(11, GPUPERF_QUERY_PER_INSTANCE, 4);
	assert_int_equal(desk_integer(0, "SQ_WGP:0x7[0]"), 55 * 1000);
	assert_int_equal(desk_integer(0, "SQ_WGP:0x7[1]"), 330 * 1000);
	gpuperf_set_free(set);
}

static void a_counter_may_end_a_report_but_not_pass_it(void **state)
{
	static const uint16_t outside[][2] = { { 32, 30 }, { 28, 32 } };
	const struct gpuperf_event event = { .sampling = &s.sampling };
	struct gpuperf_set *set = amd_set(1100, "gl2c:43");
	struct gpuperf_placement *last = &s.placements[s.sampling.nr_placements - 1];

	assert_int_equal(s.sampling.format->report_size, 32);
	last->offset = 28;
	last->high_offset = 30;
	put_event(0, GPUPERF_BLOCK_CPG, 0, 0, 1000);
	put_event(0, GPUPERF_BLOCK_GL2C, 0x2b, 1, 0x12345);
	analyse(1, 0, 0);
	assert_int_equal(desk_integer(0, "GL2C:0x2b"), 0x12345);

	for (size_t i = 0; i < DESK_COUNT(outside); i++) {
		last->offset = outside[i][0];
		last->high_offset = outside[i][1];
		desk_begin((struct gpuperf_query){ 0 });
		assert_refused(gpuperf_analysis_feed(desk.analysis, &event), EINVAL,
			       "outside the report's 32 bytes");
		gpuperf_analysis_free(desk.analysis);
	}
	gpuperf_set_free(set);
}

/* The bit at which each reason's count starts, or 0. */
static const unsigned int stall_bits[2][GPUPERF_STALL_REASONS] = {
	{ 29, 37, 45, 53, 61, 69, 77, 85, 93, 0 },
	{ 101, 37, 45, 53, 61, 69, 77, 85, 93, 29 },
};

static void each_stall_bit_lands_in_its_field(void **state)
{
	for (int xe2 = 0; xe2 < 2; xe2++) {
		struct gpuperf_stalls *stalls;

		assert_ok(gpuperf_stalls_new(gpuperf_intel_format(GPUPERF_FORMAT_STALL_PVC + xe2),
					     &stalls));
		for (unsigned int bit = 0; bit < 512; bit++) {
			struct gpuperf_hotspot wanted = {
				.ip = bit < 29 ? 1U << bit : 0,
				.address = bit < 29 ? 8ULL << bit : 0,
			};
			uint8_t record[64] = { 0 };

			record[bit / 8] = 1 << bit % 8;
			for (int r = 0; r < GPUPERF_STALL_REASONS; r++) {
				if (stall_bits[xe2][r] && bit - stall_bits[xe2][r] < 8)
					wanted.counts[r] = 1 << (bit - stall_bits[xe2][r]);
				wanted.total += wanted.counts[r];
			}
			assert_ok(gpuperf_stalls_add(stalls, record, 64, 1));
			assert_memory_equal(gpuperf_stalls_take(stalls)->hotspots, &wanted,
					    sizeof(wanted));
		}
		gpuperf_stalls_free(stalls);
	}
}

/* Address n comes n times; the hottest then comes often enough to pass 32 bits. */
static void hotspots_are_sorted_and_do_not_overflow(void **state)
{
	const struct gpuperf_profile *profile;
	struct gpuperf_stalls *stalls;
	uint64_t record[8] = { 0 };

	assert_ok(gpuperf_stalls_new(gpuperf_intel_format(GPUPERF_FORMAT_STALL_PVC), &stalls));
	for (uint64_t n = 1; n <= 1000; n++) {
		record[0] = 255ULL << 29 | n;
		assert_ok(gpuperf_stalls_add(stalls, record, 0, n < 1000 ? n : 17000000));
	}
	profile = gpuperf_stalls_take(stalls);
	assert_int_equal(profile->nr_hotspots, 1000);
	assert_int_equal(profile->hotspots[0].counts[GPUPERF_STALL_ACTIVE], 255 * 17000000ULL);
	for (size_t i = 1; i < 1000; i++) {
		assert_int_equal(profile->hotspots[i].ip, 1000 - i);
		assert_int_equal(profile->hotspots[i].total, 255 * (1000 - i));
	}
	gpuperf_stalls_free(stalls);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_counter_of_every_format_sums_across_wraps),
		cmocka_unit_test(the_portable_loops_equal_the_chosen_ones),
		cmocka_unit_test(amd_metrics_match_worked_arithmetic),
		cmocka_unit_test(each_generation_has_its_own_events),
		cmocka_unit_test(saturation_marks_only_what_depends_on_it),
		cmocka_unit_test(raw_events_levels_and_instances),
		cmocka_unit_test(a_counter_may_end_a_report_but_not_pass_it),
		cmocka_unit_test(each_stall_bit_lands_in_its_field),
		cmocka_unit_test(hotspots_are_sorted_and_do_not_overflow),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
