// SPDX-License-Identifier: GPL-2.0-only
/* Formulas, patterns and common metrics, on counts that are set by hand. */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include <gpuperf/intel_formats.h>

#include "support/desk.h"

#define CLOSE 0.000001

#define SET \
	COUNTER("GpuTime", "uint64", "GPU_TIME 0 READ") \
	COUNTER("GpuCoreClocks", "uint64", "GPU_CLOCK 0 READ") \
	COUNTER("AvgGpuCoreFrequency", "uint64", "$GpuCoreClocks 1000000000 UMUL $GpuTime UDIV") \
	COUNTER("GPU_BUSY", "float", "A 0 READ 100 UMUL $GpuCoreClocks FDIV") \
	COUNTER("L3_HIT", "uint64", "A 1 READ") \
	COUNTER("L3_MISS", "uint64", "A 2 READ") \
	COUNTER("Nothing", "uint64", "A 3 READ") \
	"<counter symbol_name='GtiReadThroughput' data_type='uint64' equation='A 4 READ'" \
	" max_equation='$GpuCoreClocks 64 UMUL'/>" \
	"<counter symbol_name='GtiWriteThroughput' data_type='uint64' equation='A 5 READ'" \
	" max_equation='$GpuCoreClocks 8 UMUL'/>"

/* In 2,000 ns: 1,000 clocks, 400 of them busy; 30 hits, 10 misses; 16,000 and 4,000 bytes. */
static void analyse(const char *metrics, uint32_t flags)
{
	static const uint64_t counts[] = { 400, 30, 10, 0, 16000, 4000 }, times[] = { 1000, 3000 };
	const struct gpuperf_gpu *gpu = desk_intel("tglgt2", 0x3f);
	static struct desk_sampling unit;
	uint8_t reports[2][256] = { 0 };
	struct gpuperf_set *set;

	assert_ok(desk_counters(gpu, SET, &set));
	desk_sample(&unit, gpu, set, 0);
	desk_put(&unit.format, reports[1], GPUPERF_FIELD_CLOCK, 0, 1000);
	for (unsigned int i = 0; i < DESK_COUNT(counts); i++)
		desk_put(&unit.format, reports[1], GPUPERF_FIELD_A, i, counts[i]);

	desk_begin((struct gpuperf_query){ .flags = flags, .metrics = metrics });
	desk_feed((struct gpuperf_event){
		GPUPERF_EVENT_REPORTS, &unit.sampling, 2, times, times, reports, sizeof(*reports)
	});
	desk_end();
	gpuperf_set_free(set);
}

static void assert_columns(const char *metrics, const char *expected)
{
	char symbols[512] = "";

	analyse(metrics, 0);
	for (size_t i = 0; i < desk.nr_columns; i++)
		snprintf(symbols + strlen(symbols), sizeof(symbols) - strlen(symbols), "%s%s",
			 i ? " " : "", desk.symbols[i]);
	assert_string_equal(symbols, expected);
}

static void formulas_follow_arithmetic(void **state)
{
	static const struct {
		const char *list;
		double value;
	} cases[] = {
		{ "x=1+2*3-8/4/2", 6 }, { "x = (1 + 2) * -L3_MISS", -30 }, { "x=10-3-2", 5 },
		{ "x[percent]=100*l3_hit/(L3_HIT+$L3_MISS)", 75 }, { "x=1.5e1+.5", 15.5 },
		{ "x=max(1, L3_HIT, 2) - min(7,L3_MISS),GpuTime", 23 }, { "a=L3_HIT*2,x=a+a", 120 },
		{ "x=gpu.busy/2", 20 }, { "x=Absent|L3_MISS+1|L3_HIT", 11 },
		{ "x=peak(GtiReadThroughput)", 64000 }, { "x=L3_HIT/XeCoreTotalCount", 5 },
		{ "L3_HIT=L3_HIT+1,x=L3_HIT", 31 },
	};

	for (size_t i = 0; i < DESK_COUNT(cases); i++) {
		analyse(cases[i].list, 0);
		assert_float_equal(desk_real(0, "x"), cases[i].value, CLOSE);
		analyse(cases[i].list, GPUPERF_QUERY_EACH);
		assert_float_equal(desk_real(0, "x"), cases[i].value, CLOSE);
	}
}

static void a_ratio_of_nothing_is_no_zero(void **state)
{
	for (uint32_t flags = 0; flags <= GPUPERF_QUERY_EACH; flags++) {
		analyse("x=1+L3_HIT/Nothing,y=Nothing/Nothing,z=Nothing/L3_HIT", flags);
		assert_int_equal(desk_cell(0, "x")->state, GPUPERF_VALUE_UNMEASURED);
		assert_int_equal(desk_cell(0, "y")->state, GPUPERF_VALUE_UNMEASURED);
		assert_float_equal(desk_real(0, "z"), 0, 0);
	}
}

static void common_metrics_are_worked_out_from_the_sets_own(void **state)
{
	analyse("gpu.*,total.*", 0);
	assert_float_equal(desk_real(0, "gpu.busy"), 40, CLOSE);
	assert_int_equal(desk_integer(0, "gpu.frequency"), 500000000);
	assert_float_equal(desk_real(0, "gpu.bandwidth"), 1e10, 1);
	/* Reads are at a quarter of their peak, and writes at half of theirs. */
	assert_float_equal(desk_real(0, "gpu.memory_busy"), 50, CLOSE);
	assert_float_equal(desk_real(0, "gpu.llc_hit_rate"), 75, CLOSE);
	assert_int_equal(desk_integer(0, "total.busy_time"), 800);
}

static double in_base_units(const char *symbol)
{
	struct gpuperf_common common;

	for (size_t i = 0; gpuperf_common_metric(i, &common); i++)
		if (!strcmp(common.metric->symbol, symbol))
			return common.to_base * (common.metric->flags & GPUPERF_METRIC_REAL ?
						 desk_real(0, symbol) : desk_integer(0, symbol));
	fail_msg("%s is no common metric", symbol);
	return 0;
}

static void each_ratio_is_its_part_over_its_whole(void **state)
{
	struct gpuperf_common common;
	size_t ratios = 0;

	analyse("gpu.*,total.*", 0);
	for (size_t i = 0; gpuperf_common_metric(i, &common); i++) {
		assert_non_null(common.base_units);
		assert_int_equal(!common.part, !!(common.metric->flags & GPUPERF_METRIC_ADDITIVE));
		for (size_t c = 0; common.part && c < desk.nr_columns; c++) {
			if (strcmp(desk.symbols[c], common.metric->symbol) != 0)
				continue;
			assert_float_equal(in_base_units(common.part) /
					   in_base_units(common.whole) /
					   in_base_units(common.metric->symbol), 1, CLOSE);
			ratios++;
		}
	}
	assert_int_equal(ratios, 7);
}

static void patterns_pick_columns(void **state)
{
	assert_columns("l3*", "L3_HIT L3_MISS");
	assert_columns("*busy,L3_HIT,*HIT", "GPU_BUSY gpu.busy gpu.memory_busy L3_HIT");
	assert_columns("GPU.BUSY gputime", "gpu.busy GpuTime");
	analyse("*,x=1", 0);
	assert_int_equal(desk.nr_columns, 10);
	analyse("L3*,L3_HIT=7", 0);
	assert_float_equal(desk_real(0, "L3_HIT"), 7, 0);
}

static int check_list(const char *list)
{
	const struct gpuperf_query query = { sizeof(query), .metrics = list };
	struct gpuperf_analysis *analysis = NULL;
	int ret = gpuperf_analysis_new(&query, NULL, NULL, &analysis);

	gpuperf_analysis_free(analysis);
	return ret;
}

static void bad_formulas_are_refused_at_once(void **state)
{
	static const char *const cases[][2] = {
		{ "x=", "ends where it needs a metric" }, { "x=1+", "ends where it needs" },
		{ "x=(1", "an operator or ')'" }, { "x=1)", "an operator at ')'" },
		{ "x=A B", "an operator at 'B'" }, { "x=A^2", "an operator at '^2'" },
		{ "x=sqrt(2)", "calls 'sqrt'" }, { "x=1e999", "a number below" },
		{ "x=peak(1)", "a metric" }, { "=1", "cannot name a metric" },
		{ "2x=1", "cannot name a metric" }, { "a*=1", "cannot name a metric" },
		{ "gpu.busy=1", "is a common metric" }, { "x=1,X=2", "before its formula" },
	};
	char deep[5000] = "x=";

	for (size_t i = 0; i < DESK_COUNT(cases); i++)
		assert_refused(check_list(cases[i][0]), EINVAL, cases[i][1]);
	memset(deep + 2, '(', 4000);
	assert_refused(check_list(deep), E2BIG, "32 brackets deep");
	memset(deep + 2, '1', 4500);
	assert_refused(check_list(deep), E2BIG, "4096 bytes");
}

/* Each formula uses the one before it many times, so that the work would grow as a power. */
static void formulas_that_multiply_are_refused(void **state)
{
	const struct gpuperf_gpu *gpu = desk_intel("tglgt2", 0x3f);
	struct gpuperf_set *sets[GPUPERF_MAX_COVER];
	struct gpuperf_catalog *catalog;
	char list[1024] = "a=1";

	for (char c = 'a'; c < 'm'; c++)
		sprintf(list + strlen(list), ",%c=%c+%c+%c+%c+%c", c + 1, c, c, c, c, c);
	assert_ok(gpuperf_catalog_open(gpu, 0, NULL, &catalog));
	assert_refused(gpuperf_catalog_cover(catalog, 0, list, sets), E2BIG, "65536 words");
	gpuperf_catalog_close(catalog);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(formulas_follow_arithmetic),
		cmocka_unit_test(a_ratio_of_nothing_is_no_zero),
		cmocka_unit_test(common_metrics_are_worked_out_from_the_sets_own),
		cmocka_unit_test(each_ratio_is_its_part_over_its_whole),
		cmocka_unit_test(patterns_pick_columns),
		cmocka_unit_test(bad_formulas_are_refused_at_once),
		cmocka_unit_test(formulas_that_multiply_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
