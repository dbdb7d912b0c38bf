// SPDX-License-Identifier: GPL-2.0-only
/* The equation language and the device variables, against worked arithmetic. */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/desk.h"

static int load(const struct gpuperf_gpu *gpu, const char *type, const char *equation,
		struct gpuperf_set **set)
{
	char *xml;
	int err;

	assert_true(asprintf(&xml, COUNTER("X", "%s", "%s"), type, equation) > 0);
	err = desk_counters(gpu, xml, set);
	free(xml);
	return err;
}

/* Enough for the batch evaluator's vectors and for what they leave over. */
#define ROWS 29

/* The value with PEC 0 = @a and PEC 1 = @b, which totals and every row must agree on. */
static struct desk_cell evaluate(const struct gpuperf_gpu *gpu, const char *type,
				 const char *equation, uint64_t a, uint64_t b)
{
	uint64_t times[ROWS + 1], reports[ROWS + 1][72] = { 0 };
	static struct desk_sampling s;
	struct gpuperf_set *set;
	struct desk_cell total;

	assert_ok(load(gpu, type, equation, &set));
	desk_sample(&s, gpu, set, 0);
	for (uint64_t i = 0; i <= ROWS; i++) {
		times[i] = 1000 * (i + 1);
		memcpy(&reports[i][3], (uint64_t[]){ 1000 * i, a * i, b * i }, 3 * sizeof(a));
	}
	for (uint32_t each = 0; each < 2; each++) {
		desk_begin((struct gpuperf_query){ .flags = each ? GPUPERF_QUERY_EACH : 0 });
		desk_feed((struct gpuperf_event){
			.type = GPUPERF_EVENT_REPORTS, .count = each ? ROWS + 1 : 2,
			.sampling = &s.sampling, .gpu_ticks = times, .time_ns = times,
			.reports = reports, .stride = sizeof(reports[0]) });
		desk_end();
		if (!each)
			total = *desk_cell(0, "X");
	}
	for (size_t i = 0; i < ROWS; i++) {
		assert_int_equal(desk_cell(i, "X")->state, total.state);
		assert_int_equal(desk_cell(i, "X")->value.integer, total.value.integer);
	}
	gpuperf_set_free(set);
	return total;
}

#define AB "PEC 0 READ PEC 1 READ "

static void integers(void **state)
{
	static const struct {
		const char *equation;
		uint64_t a, b, value;
	} cases[] = {
		{ AB "UADD", 7, 5, 12 }, { AB "USUB", 7, 5, 2 }, { AB "UMUL", 7, 5, 35 },
		{ AB "UDIV", 7, 2, 3 }, { AB "UDIV", 7, 0, 0 }, { AB "UMIN", 7, 5, 5 },
		{ AB "UMAX", 7, 5, 7 }, { AB "UGT", 5, 5, 0 }, { AB "UGTE", 5, 5, 1 },
		{ AB "ULT", 5, 5, 0 }, { AB "ULTE", 5, 5, 1 }, { AB "==", 5, 5, 1 },
		{ AB "AND", 6, 3, 2 }, { AB "OR", 6, 3, 7 }, { AB "XOR", 6, 3, 5 },
		{ AB "&amp;&amp;", 4, 3, 1 }, { AB "&lt;&lt;", 3, 4, 48 }, { AB ">>", 48, 4, 3 },
		{ "0x10 true UADD", 0, 0, 17 },
		/* 7 / 4 x 100 is truncated after the product, but a quotient's operands before. */
		{ AB "FDIV 100 UMUL", 7, 4, 175 }, { "10 " AB "FDIV UDIV", 7, 4, 10 },
		/* A difference may be negative on the way. */
		{ AB "USUB 10 UADD", 5, 7, 8 },
		/* An hour at 2.4 GHz: the product needs 73 bits. */
		{ "PEC 0 READ 1000000000 UMUL PEC 1 READ UDIV", 8640000000000, 3600000000000,
		  2400000000 },
		{ "PEC 0 READ", UINT64_MAX, 0, UINT64_MAX },
	};

	for (size_t i = 0; i < DESK_COUNT(cases); i++) {
		struct desk_cell cell = evaluate(desk_intel("lnl", 0xff), "uint64",
						 cases[i].equation, cases[i].a, cases[i].b);

		if (cell.state || cell.value.integer != cases[i].value)
			fail_msg("%s gave %lu", cases[i].equation, cell.value.integer);
	}
}

static void reals(void **state)
{
	static const struct {
		const char *equation;
		double value;
	} cases[] = {
		{ AB "FADD", 7 }, { AB "FSUB", -1 }, { AB "FMUL", 12 }, { AB "FDIV", 0.75 },
		{ AB "FMIN", 3 }, { AB "FMAX", 4 }, { "PEC 0 READ 0 FDIV", 0 },
		{ "PEC 0 READ 0.25 FMUL", 0.75 }, { AB "USUB", -1 },
		{ AB "FSUB 0 FDIV", 0 }, { AB "FDIV " AB "FMUL FADD", 12.75 },
	};

	for (size_t i = 0; i < DESK_COUNT(cases); i++)
		assert_true(evaluate(desk_intel("lnl", 0xff), "float", cases[i].equation, 3,
				     4).value.real == cases[i].value);
}

#define FOURTH_POWER AB "FMUL " AB "FMUL FMUL "

static void wide_counts_become_reals(void **state)
{
	const struct gpuperf_gpu *gpu = desk_intel("lnl", 0xff);

	/* Past 53 bits a tie goes to the even neighbour, and anything more goes up. */
	assert_true(evaluate(gpu, "float", "PEC 0 READ", (1ULL << 53) + 1, 0).value.real == 0x1p53);
	assert_true(evaluate(gpu, "float", "PEC 0 READ", (1ULL << 62) + 513, 0).value.real ==
		    0x1p62 + 1024);

	/* 2^62 to the 20th power is infinite, even if a later step would hide that. */
	assert_int_equal(evaluate(gpu, "float",
				  "1 " FOURTH_POWER FOURTH_POWER FOURTH_POWER FOURTH_POWER
				  FOURTH_POWER "FMUL FMUL FMUL FMUL FDIV",
				  1ULL << 62, 1ULL << 62).state, GPUPERF_VALUE_RANGE);
}

static void a_count_out_of_range_has_no_value(void **state)
{
	static const char *const equations[] = {
		AB "USUB", AB "FSUB", AB "UMUL", AB "UMUL " AB "UMUL UMUL 2 UDIV", "1 2 USUB",
	};

	for (size_t i = 0; i < DESK_COUNT(equations); i++)
		assert_int_equal(evaluate(desk_intel("lnl", 0xff), "uint64", equations[i],
					  1ULL << 40, 1ULL << 41)
					 .state,
				 GPUPERF_VALUE_RANGE);
}

/* Slices of four: slice 0 lacks core 1, slice 1 is fused off, and slice 2 has cores 0 and 3. */
static void variables_have_their_true_values(void **state)
{
	static const struct {
		const char *name;
		uint64_t value;
	} cases[] = {
		{ "$XeCoreTotalCount", 5 }, { "$EuSubslicesTotalCount", 5 },
		{ "$EuCoresTotalCount", 40 }, { "$VectorEngineTotalCount", 40 },
		{ "$VectorEngineThreadsCount", 8 }, { "$SliceTotalCount", 2 }, { "$SliceMask", 5 },
		{ "$XeCoreMask", 0x09000d }, { "$GtSlice1", 0 }, { "$GtSlice2", 1 },
		{ "$GtSlice0XeCore1", 0 }, { "$GtSlice2XeCore3", 1 }, { "$GtSlice2XeCore2", 0 },
		{ "$GtXeCore11", 1 }, { "$GtXeCore4", 0 }, { "$ComputeEngineTotalCount", 3 },
		{ "$CopyEngineTotalCount", 2 }, { "$L3BankTotalCount", 20 },
		{ "$L3NodeTotalCount", 5 }, { "$SqidiTotalCount", 6 },
		{ "$GeometryPipeTotalCount", 7 }, { "$ColorPipeTotalCount", 9 },
		{ "$DepthPipeTotalCount", 11 }, { "$GpuTimestampFrequency", DESK_HZ },
		{ "$QueryMode", 0 }, { "$EuDualSubslicesSlice0123Count", 5 },
	};

	for (size_t i = 0; i < DESK_COUNT(cases); i++)
		if (evaluate(desk_intel("lnl", 0x90d), "uint64", cases[i].name, 0, 0)
			    .value.integer != cases[i].value)
			fail_msg("%s is not %lu", cases[i].name, cases[i].value);
}

static void bad_equations_are_refused_with_their_line(void **state)
{
	static const char *const cases[][2] = {
		{ "1 UADD", ":3: UADD needs two operands" }, { "1 2", ":3: the equation leaves 2" },
		{ "1 2 UPLUS", "unknown word 'UPLUS'" }, { "$Nothing", "'$Nothing' is neither" },
		{ "PEC 64 READ", "has no counter PEC 64" }, { "PEC x READ", "not 'x'" },
		{ "PEC 1", "expected READ" }, { "18446744073709551616", "up to 64 bits" },
		{ "1,5", "'1,5' is not a number" },
	};
	struct gpuperf_set *set;

	for (size_t i = 0; i < DESK_COUNT(cases); i++)
		assert_refused(load(desk_intel("lnl", 1), "uint64", cases[i][0], &set), EINVAL,
			       cases[i][1]);
}

static const char *repeat(const char *start, const char *format, int count)
{
	static char text[1 << 18];
	char *end = stpcpy(text, start);

	for (int i = 0; i < count; i++)
		end += sprintf(end, format, i, i + 1, i + 1);
	return text;
}

static void limits_and_cycles(void **state)
{
	const struct gpuperf_gpu *gpu = desk_intel("lnl", 1);
	struct gpuperf_set *set;

	assert_refused(load(gpu, "uint64", repeat("", "1 ", 65), &set), E2BIG, "64 operands deep");
	assert_refused(load(gpu, "uint64", repeat("1", " 1 UADD", 512), &set), E2BIG, "1024 words");
	assert_refused(load(gpu, "uint64", repeat("", "1", 128), &set), E2BIG, "127 bytes");
	assert_int_equal(evaluate(gpu, "uint64", repeat("1", " 1 UADD", 511), 0, 0).value.integer,
			 512);

	assert_refused(desk_counters(gpu, COUNTER("P", "float", "$Q") COUNTER("Q", "float", "$P"),
				     &set), ELOOP, ":3: metric P depends on itself");
	assert_refused(desk_counters(gpu, repeat("", COUNTER("M%d", "float", "$M%d"), 40), &set),
		       E2BIG, ":35: metrics refer to later ones more than 32 deep");
	assert_refused(desk_counters(gpu, repeat("", COUNTER("M%d", "float", "1"), 1025), &set),
		       E2BIG, "more than 1024 metrics");
}

static void counts_are_told_from_ratios(void **state)
{
	struct gpuperf_set *set;

	assert_ok(desk_counters(desk_intel("lnl", 1),
				COUNTER("Bytes", "uint64", AB "UADD 64 UMUL 8 UDIV")
				COUNTER("Rate", "uint64", "$Bytes GPU_TIME 0 READ UDIV"), &set));
	assert_int_equal(gpuperf_set_metric(set, 0)->flags, GPUPERF_METRIC_ADDITIVE);
	assert_int_equal(gpuperf_set_metric(set, 1)->flags, 0);
	gpuperf_set_free(set);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(integers),
		cmocka_unit_test(reals),
		cmocka_unit_test(wide_counts_become_reals),
		cmocka_unit_test(a_count_out_of_range_has_no_value),
		cmocka_unit_test(variables_have_their_true_values),
		cmocka_unit_test(bad_equations_are_refused_with_their_line),
		cmocka_unit_test(limits_and_cycles),
		cmocka_unit_test(counts_are_told_from_ratios),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
