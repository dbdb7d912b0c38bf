// SPDX-License-Identifier: GPL-2.0-only
/* Every AMD die, from its GC version to the totals of each built-in set. */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "sim/model/types.h"
#include "amd/chips.h"
#include "metrics/amd_events.h"
#include "support/radeon.h"

/* The longest interval at which the library expects no 16-bit counter to saturate. */
#define SAFE_INTERVAL	16383
#define SAMPLES		9

static const struct board {
	const char *spec;
	unsigned int ip_version, compute_units, tick_khz;
} boards[] = {
	{ "navi10", 1010, 40 }, { "navi12", 1010, 40 }, { "navi14", 1010, 24 },
	{ "skillfish", 1010, 40 }, { "skillfish,gc_version=0xa0104", 1010, 40 },
	{ "navi21", 1030, 80 }, { "navi22", 1030, 40 }, { "navi23", 1030, 32 },
	{ "navi24", 1030, 16 }, { "vangogh", 1030, 8 }, { "rembrandt", 1030, 12 },
	{ "raphael", 1030, 2 }, { "mendocino", 1030, 2 },
	{ "navi31", 1100, 96 }, { "navi32", 1100, 60 }, { "navi33", 1100, 32 },
	{ "phoenix", 1100, 12, 99810 }, { "phoenix2", 1100, 4, 99810 },
	{ "strix", 1150, 16, 99810 }, { "strixhalo", 1150, 40, 99810 },
	{ "krackan", 1150, 8, 99810 }, { "krackan2", 1150, 4, 99810 },
	{ "navi44", 1200, 32 }, { "navi48", 1200, 64 },

	/* The RX 5700, 5500 XT, 6800, 7900 GRE, 7700 XT, the 760M and the RX 9070 GRE. */
	{ "navi10,fused_wgps.0.1=0x2,fused_wgps.1.0=0x10", 1010, 36 },
	{ "navi14,fused_wgps.0.1=0x8", 1010, 22 },
	{ "navi21,se_mask=0xd", 1030, 60 },
	{ "navi31,se_mask=0x3e", 1100, 80 },
	{ "navi32,fused_wgps.0.0=0x1,fused_wgps.1.1=0x10,fused_wgps.2.0=0x4", 1100, 54 },
	{ "phoenix,fused_wgps.0.0=0x1,fused_wgps.0.1=0x4", 1100, 8, 99810 },
	{ "navi48,se_mask=0xb", 1200, 48 },
	/* A whole array is off. */
	{ "rembrandt,fused_wgps.0.0=0x7", 1030, 6 },
};

static struct radeon radeon;

static uint64_t instances_of(const char *block)
{
	return native_get(radeon.native, "instances.%s", block);
}

static void check_last_event(unsigned int block)
{
	uint64_t last = native_get(radeon.native, "last_event.%s", gpuperf_block_name(block));
	struct gpuperf_counter entry = { block, 0, last + 1 };
	struct gpuperf_config config = {
		.size = sizeof(config), .entries = (uintptr_t)&entry, .nr_entries = 1,
	};

	assert_int_equal(native_ioctl(radeon.file, GPUPERF_IOC_CONFIG, &config), -EINVAL);
	assert_int_equal(config.refusal.reason, GPUPERF_REASON_EVENT);
	assert_int_equal(config.refusal.detail, last);
}

static void every_die_is_described(void **state)
{
	for (const struct board *board = boards; board < boards + DESK_COUNT(boards); board++) {
		struct gpuperf_clock_pair pair = { .size = sizeof(pair) };

		radeon_open(&radeon, board->spec);
		assert_int_equal(strlen(radeon.info.chip), strcspn(board->spec, ","));
		assert_memory_equal(radeon.info.chip, board->spec, strlen(radeon.info.chip));
		assert_int_equal(radeon.info.ip_version, board->ip_version);
		assert_int_equal(radeon_property(&radeon, GPUPERF_PROP_COMPUTE_UNITS, 0),
				 board->compute_units);
		assert_int_equal(radeon.sampled.unit.tick_hz, (board->tick_khz ?: 100000) * 1000);

		/* The model's clock starts at 100,000,000, and is only in the die's register. */
		native_advance(radeon.native, 1000000000);
		assert_int_equal(native_ioctl(radeon.file, GPUPERF_IOC_CLOCK, &pair), 0);
		assert_int_equal(pair.gpu_ticks, 100000000 + radeon.sampled.unit.tick_hz);

		for (unsigned int block = 1; block < GPUPERF_BLOCK_LIMIT; block++) {
			uint64_t count = instances_of(gpuperf_block_name(block));

			assert_int_equal(radeon_property(&radeon, GPUPERF_PROP_BLOCK_INSTANCES,
							 block), count);
			if (count)
				check_last_event(block);
		}
		radeon_close(&radeon);
	}
}

static void apus_have_other_blocks(void **state)
{
	static const struct {
		const char *spec;
		unsigned int gus, atcl2;
	} dies[] = {
		{ "skillfish", 1, 1 }, { "navi23", 1, 0 }, { "vangogh", 0, 1 }, { "navi33", 1, 0 },
		{ "phoenix", 0, 0 },
	};

	for (size_t i = 0; i < DESK_COUNT(dies); i++) {
		radeon_open(&radeon, dies[i].spec);
		assert_int_equal(instances_of("GUS"), dies[i].gus);
		assert_int_equal(instances_of("CHCG"), dies[i].gus);
		assert_int_equal(instances_of("ATCL2"), dies[i].atcl2);
		radeon_close(&radeon);
	}
}

static void the_pci_id_plays_no_part(void **state)
{
	radeon_open(&radeon, "navi33:0x744c");
	assert_string_equal(radeon.info.chip, "navi33");
	radeon_close(&radeon);
}

static void an_unknown_die_gets_a_reason(void **state)
{
	static const struct {
		uint32_t gc_version;
		const char *words;
	} dies[] = {
		{ 0, "GC version is not known" },
		{ GPUPERF_GC(9, 4, 3), "older than Navi 10" },
		{ GPUPERF_GC(10, 3, 9), "GFX10.3 die is newer" },
		{ GPUPERF_GC(11, 5, 4), "GFX11.5 die is newer" },
		{ GPUPERF_GC(11, 7, 0), "generation that is newer" },
		{ GPUPERF_GC(12, 1, 0), "generation that is newer" },
	};

	for (size_t i = 0; i < DESK_COUNT(dies); i++) {
		const char *why = "";

		assert_null(spm_chip_find(dies[i].gc_version, &why));
		if (!strstr(why, dies[i].words))
			fail_msg("%#x: %s", dies[i].gc_version, why);
	}
}

/* Whether a metric is a count of one event. If so, @truth is what the model made of it. */
static bool truth_of(const struct gpuperf_metric *metric, uint64_t *truth)
{
	char block[16], event[16], read[16], more;

	if (sscanf(metric->equation, "%15s %15s %15s %c", block, event, read, &more) != 3 ||
	    strncmp(read, "READ", 4) != 0 || !strcmp(block, "GPU_TIME"))
		return false;

	*truth = 0;
	if (!strcmp(read, "READ"))
		*truth = native_get(radeon.native, "total.%s.all.%s", block, event);
	for (uint64_t i = strcmp(read, "READ") ? instances_of(block) : 0; i--;) {
		uint64_t one = native_get(radeon.native, "total.%s.%lu.%s", block, i, event);

		*truth = one > *truth ? one : *truth;
	}
	return true;
}

static void sample_set(const struct gpuperf_set *set)
{
	const struct gpuperf_metric *metric;
	size_t counts = 0;
	uint64_t truth;

	radeon_configure(&radeon, set, SAFE_INTERVAL);
	desk_begin((struct gpuperf_query){ 0 });
	radeon_sample(&radeon, SAMPLES);
	desk_end();

	for (size_t i = 0; (metric = gpuperf_set_metric(set, i)); i++) {
		const struct desk_cell *cell = desk_cell(0, metric->symbol);
		bool is_count = truth_of(metric, &truth);

		counts += is_count;
		if (cell->state != GPUPERF_VALUE_EXACT ||
		    (is_count && (!truth || cell->value.integer != truth)))
			fail_msg("%s, set %s: %s is %s, or not the truth", radeon.info.chip,
				 gpuperf_set_describe(set)->symbol, metric->symbol,
				 gpuperf_state_name(cell->state));
	}
	assert_true(counts >= gpuperf_set_describe(set)->nr_entries);
}

static void every_die_samples_every_set(void **state)
{
	for (const struct board *board = boards; board < boards + DESK_COUNT(boards); board++) {
		struct gpuperf_set *set;
		size_t i;

		radeon_open(&radeon, board->spec);
		for (i = 0; gpuperf_catalog_set(radeon.catalog, i, &set) > 0; i++) {
			sample_set(set);
			gpuperf_set_free(set);
		}
		assert_in_range(i, 8, 12);
		radeon_close(&radeon);
	}
}

static void sample_named_set(const char *name)
{
	struct gpuperf_set *set;

	assert_ok(gpuperf_catalog_load(radeon.catalog, name, &set));
	sample_set(set);
	gpuperf_set_free(set);
}

static double sum(const char *event)
{
	return (double)native_get(radeon.native, "total.%s", event);
}

static void expect_metric(const char *symbol, double value)
{
	assert_float_equal(desk_real(0, symbol), value, 0.0001);
}

/* The numbers are rocprofiler's and GPUPerfAPI's. */
static void formulas_match_worked_arithmetic(void **state)
{
	radeon_open(&radeon, "navi10,fused_wgps.1.1=0x3,load=50");
	sample_named_set("Overview");
	expect_metric("GpuBusy", 100 * sum("CPF.0.24") / sum("CPG.0.0"));
	expect_metric("WaveOccupancy", 100 * sum("SQG.all.26") / (72 * 20) / sum("CPF.0.24"));
	expect_metric("VectorAluBusy", 100 * sum("SQG.all.117") / 72 / sum("CPF.0.24"));
	expect_metric("ScalarAluBusy", 100 * sum("SQG.all.60") / 72 / sum("CPF.0.24"));
	expect_metric("WaveWait", 100 * sum("SQG.all.37") / sum("SQG.all.26"));
	radeon_close(&radeon);

	radeon_open(&radeon, "navi48");
	sample_named_set("Occupancy");
	expect_metric("WaveOccupancy",
		      100 * sum("SQ_WGP.all.24") / (128 * 16) / sum("CPF.0.24"));
	expect_metric("WaveIssueWait", 100 * sum("SQ_WGP.all.26") / sum("SQ_WGP.all.24"));
	expect_metric("WaveLifetime", sum("SQ_WGP.all.24") / sum("SQ_WGP.all.4"));
	sample_named_set("Alu");
	expect_metric("VectorInstsPerWave", sum("SQ_WGP.all.50") / sum("SQ_WGP.all.4"));
	expect_metric("ScalarInstsPerWave", sum("SQ_WGP.all.46") / sum("SQ_WGP.all.4"));
	sample_named_set("Busy");
	expect_metric("L2Busy", 100 * sum("GL2C.0.2") / sum("CPF.0.24"));
	expect_metric("DepthUnitBusy", 100 * sum("DB.0.144") / sum("CPF.0.24"));
	radeon_close(&radeon);
}

static void gfx12_traffic_has_every_size(void **state)
{
	radeon_open(&radeon, "navi44");
	sample_named_set("Memory");
	assert_int_equal(desk_integer(0, "FetchedBytes"),
			 32 * sum("GL2C.all.146") + 64 * sum("GL2C.all.147") +
			 128 * (sum("GL2C.all.148") + sum("GL2C.all.150")) +
			 256 * (sum("GL2C.all.149") + sum("GL2C.all.151")));
	assert_int_equal(desk_integer(0, "WrittenBytes"),
			 32 * sum("GL2C.all.113") + 64 * sum("GL2C.all.114") +
			 128 * (sum("GL2C.all.115") + sum("GL2C.all.117")) +
			 256 * (sum("GL2C.all.116") + sum("GL2C.all.118")));
	radeon_close(&radeon);
}

/* A wrong event number would give a rate that ignores the workload. */
static void metrics_follow_the_workload(void **state)
{
	static const struct {
		const char *workload, *symbol;
		unsigned int low, high;
	} ranges[] = {
		{ "alu", "VectorAluBusy", 80, 100 }, { "alu", "WaveWait", 10, 20 },
		{ "memory", "MemoryUnitBusy", 85, 95 }, { "memory", "WaveOccupancy", 60, 95 },
		{ "latency", "WaveOccupancy", 8, 15 }, { "latency", "WaveWait", 80, 90 },
	};
	static const char *const dies[] = { "navi14", "vangogh", "phoenix", "navi44" };

	for (size_t d = 0; d < DESK_COUNT(dies); d++) {
		radeon_open(&radeon, dies[d]);
		for (size_t i = 0; i < DESK_COUNT(ranges); i++) {
			native_set(radeon.native, "workload=%s", ranges[i].workload);
			sample_named_set("Overview");
			assert_in_range(desk_real(0, ranges[i].symbol), ranges[i].low,
					ranges[i].high);
		}
		radeon_close(&radeon);
	}
}

/* Samples each set that is chosen for @metrics. Returns how many there are. */
static int sample_metrics(const char *metrics)
{
	struct gpuperf_set *sets[GPUPERF_MAX_COVER];
	int count = gpuperf_catalog_cover(radeon.catalog, 0, metrics, sets);

	assert_ok(count);
	for (int i = 0; i < count; i++) {
		sample_set(sets[i]);
		gpuperf_set_free(sets[i]);
	}
	return count;
}

static void events_are_found_by_name(void **state)
{
	struct gpuperf_set *sets[GPUPERF_MAX_COVER];

	radeon_open(&radeon, "navi23");
	assert_int_equal(sample_metrics("sq_waves"), 1);
	assert_int_equal(desk_integer(0, "SQ_WAVES"), sum("SQG.all.4"));
	assert_int_equal(sample_metrics("GL2C_HIT,GL2C:0x2b,GpuBusy,GpuTime"), 1);
	assert_int_equal(desk_integer(0, "GL2C_HIT"), sum("GL2C.all.42"));
	radeon_close(&radeon);

	/* No built-in set has all of these, but the hardware can count them together. */
	radeon_open(&radeon, "strix");
	assert_int_equal(sample_metrics("SQ_WAVES,TA_ANISO_16_CYCLE_QUADS,TA_TA_BUSY,L2HitRate"),
			 1);
	assert_int_equal(desk_integer(0, "SQ_WAVES"), sum("SQ_WGP.all.4"));
	assert_int_equal(desk_integer(0, "TA_ANISO_16_CYCLE_QUADS"), sum("TA.all.97"));
	assert_int_equal(sample_metrics("TD_TD_BUSY"), 1);
	assert_int_equal(radeon.config.nr_entries, 2);

	/* TA has four counters. */
	assert_true(sample_metrics("TA_ANISO_1_CYCLE_QUADS,TA_ANISO_2_CYCLE_QUADS,"
				   "TA_ANISO_4_CYCLE_QUADS,TA_ANISO_6_CYCLE_QUADS,"
				   "TA_ANISO_8_CYCLE_QUADS") > 1);
	assert_refused(gpuperf_catalog_cover(radeon.catalog, 0, "SQ_WAVS", sets), ENOENT,
		       "did you mean 'SQ_WAVES'");
	radeon_close(&radeon);

	/* PAL and rocprofiler give it different numbers there. */
	radeon_open(&radeon, "navi10");
	assert_refused(gpuperf_catalog_cover(radeon.catalog, 0, "GL2C_HIT", sets), ENOENT,
		       "navi10 has no metric 'GL2C_HIT'");
	radeon_close(&radeon);
}

/* 'list metrics' shows what the sets hold. */
static void every_event_is_in_a_set(void **state)
{
	static const unsigned int versions[] = { 1010, 1030, 1100, 1200 };

	for (size_t v = 0; v < DESK_COUNT(versions); v++) {
		const struct gpuperf_gpu *gpu = desk_amd(versions[v]);
		struct gpuperf_catalog *catalog;
		size_t wanted = 0, listed = 0;
		struct gp_amd_event event;
		struct gpuperf_set *set;

		for (size_t cursor = 0; gp_amd_next_event(gp_amd_generation(gpu), &cursor, &event);)
			wanted++;
		assert_ok(gpuperf_catalog_open(gpu, 0, NULL, &catalog));
		for (size_t i = 0; gpuperf_catalog_set(catalog, i, &set) > 0; i++) {
			const struct gpuperf_metric *metric;

			for (size_t m = 0; (metric = gpuperf_set_metric(set, m)); m++) {
				assert_true(strlen(metric->description) > 10);
				listed += gp_amd_is_event(metric->symbol) &&
					  strstr(gpuperf_set_describe(set)->symbol, "Events");
			}
			gpuperf_set_free(set);
		}
		gpuperf_catalog_close(catalog);
		assert_in_range(wanted, 130, 200);
		assert_int_equal(listed, wanted);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_die_is_described),
		cmocka_unit_test(apus_have_other_blocks),
		cmocka_unit_test(the_pci_id_plays_no_part),
		cmocka_unit_test(an_unknown_die_gets_a_reason),
		cmocka_unit_test(every_die_samples_every_set),
		cmocka_unit_test(formulas_match_worked_arithmetic),
		cmocka_unit_test(gfx12_traffic_has_every_size),
		cmocka_unit_test(metrics_follow_the_workload),
		cmocka_unit_test(events_are_found_by_name),
		cmocka_unit_test(every_event_is_in_a_set),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
