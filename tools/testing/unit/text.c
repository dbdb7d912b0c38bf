// SPDX-License-Identifier: GPL-2.0-only
/* Durations, sizes, names and numbers, to and from text. */

#include <inttypes.h>
#include <stdio.h>
#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include <gpuperf/gpuperf.h>

#include "common/hint.h"
#include "common/number.h"
#include "base/names.h"

static uint64_t parsed(int (*parse)(const char *text, uint64_t *value), const char *text)
{
	uint64_t value;

	return parse(text, &value) ? UINT64_MAX : value;
}

static void reads_durations(void **state)
{
	static const char * const bad[] = {
		"", "5", "s", ".s", "-1s", "+1s", "1e3s", "1ss", "1,5s", "0x10s", "300000d",
		"99999999999999999999ns", "nan",
	};

	assert_int_equal(parsed(gpuperf_parse_duration, "0"), 0);
	assert_int_equal(parsed(gpuperf_parse_duration, "1.5S"), 1500000000);
	assert_int_equal(parsed(gpuperf_parse_duration, ".25 ms"), 250000);
	assert_int_equal(parsed(gpuperf_parse_duration, "7\u00b5s"), 7000);
	assert_int_equal(parsed(gpuperf_parse_duration, "0.3333333333333333333333h"),
			 1199999999999);
	assert_int_equal(parsed(gpuperf_parse_duration, "9007199.254740993s"), 9007199254740993);
	for (size_t i = 0; i < sizeof(bad) / sizeof(*bad); i++)
		assert_int_equal(parsed(gpuperf_parse_duration, bad[i]), UINT64_MAX);
}

static void reads_sizes(void **state)
{
	assert_int_equal(parsed(gpuperf_parse_size, "4096"), 4096);
	assert_int_equal(parsed(gpuperf_parse_size, "1.5m"), 3 << 19);
	assert_int_equal(parsed(gpuperf_parse_size, "2GiB"), 1ULL << 31);
	assert_int_equal(parsed(gpuperf_parse_size, "16777216T"), UINT64_MAX);
	assert_int_equal(parsed(gpuperf_parse_size, "K"), UINT64_MAX);
}

static void writes_durations_and_sizes(void **state)
{
	assert_string_equal(gpuperf_duration_text(0).text, "0ns");
	assert_string_equal(gpuperf_duration_text(6826666).text, "6.826ms");
	assert_string_equal(gpuperf_duration_text(1050000000).text, "1.05s");
	assert_string_equal(gpuperf_duration_text(90000000000).text, "1.5min");
	assert_string_equal(gpuperf_size_text(512 << 10).text, "512KiB");
}

static void keeps_terminals_safe(void **state)
{
	char text[64];

	assert_string_equal(gpuperf_printable(text, sizeof(text), "a\033[2J\n\u00e9\u20ac"),
			    "a\\x1b[2J\\x0a\u00e9\u20ac");
	/* The one-character CSI, an overlong escape, a surrogate, and a character cut short. */
	assert_string_equal(gpuperf_printable(text, sizeof(text),
					      "\xc2\x9b\xc0\x9b\xed\xa0\x80\xe2\x82"),
			    "\\xc2\\x9b\\xc0\\x9b\\xed\\xa0\\x80\\xe2\\x82");
	assert_string_equal(gpuperf_printable(text, 4, "a\u20ac"), "a");
}

static void assert_hint(const char *typed, const char *expected)
{
	struct gp_hint hint = { .typed = typed };

	gp_hint_offer(&hint, "RenderPipeProfile");
	gp_hint_offer(&hint, "RenderBasic");
	gp_hint_offer(&hint, "top");
	assert_string_equal(hint.text, expected);
}

static void hints_only_at_near_names(void **state)
{
	assert_hint("renderbsaic", " (did you mean 'RenderBasic'?)");
	assert_hint("tpo", " (did you mean 'top'?)");
	assert_hint("PipeProf", " (did you mean 'RenderPipeProfile'?)");
	assert_hint("Memory", "");
}

static void splits_lists_as_typed(void **state)
{
	struct gp_names names;

	assert_int_equal(gp_names_split(" A, b,,a,\r\nC,", &names), 0);
	assert_int_equal(names.count, 3);
	assert_string_equal(names.items[2], "C");
	gp_names_free(&names);
	assert_int_equal(gp_names_split(",", &names), -EINVAL);
	gp_names_free(&names);
}

/* "b!" has the hash of the last name. */
static void an_index_prefers_the_exact_spelling(void **state)
{
	static const char *const names[] = { "Busy", "busy", "BusyTime", "busy", "a\xa0" };
	struct gp_name_index index = {};

	assert_int_equal(gp_name_index_find(&index, "busy", 4), -1);
	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++)
		assert_int_equal(gp_name_index_add(&index, names[i]), 0);
	assert_int_equal(gp_name_index_find(&index, "busy", 4), 1);
	assert_int_equal(gp_name_index_find(&index, "BUSY", 4), 0);
	assert_int_equal(gp_name_index_find(&index, "BusyTime", 4), 0);
	assert_int_equal(gp_name_index_find(&index, "busytime", 8), 2);
	assert_int_equal(gp_name_index_find(&index, "Bus", 3), -1);
	assert_int_equal(gp_name_index_find(&index, "b!", 2), -1);
	gp_name_index_release(&index);
}

static void assert_count(uint64_t count)
{
	char ours[GP_NUMBER_ROOM], theirs[GP_NUMBER_ROOM];

	*gp_put_count(ours, count) = '\0';
	snprintf(theirs, sizeof(theirs), "%" PRIu64, count);
	assert_string_equal(ours, theirs);
}

static void counts_match_printf(void **state)
{
	srand48(1);
	assert_count(UINT64_MAX);
	for (uint64_t power = 1, i = 0; i < 20; i++, power *= 10) {
		assert_count(power - 1);
		assert_count(power);
	}
	for (uint64_t i = 0; i < 100000; i++) {
		assert_count(i * 10001);
		assert_count(((uint64_t)mrand48() << 32 ^ lrand48()) >> i % 64);
	}
}

static const char *real(double value)
{
	static char text[GP_NUMBER_ROOM];

	*gp_put_real(text, value) = '\0';
	return text;
}

static void reals_read_back(void **state)
{
	assert_string_equal(real(0), "0");
	assert_string_equal(real(75), "75");
	assert_string_equal(real(0.05), "0.05");
	assert_string_equal(real(2.0 / 3), "0.66666667");
	assert_string_equal(real(99.999999999), "100");
	assert_string_equal(real(-1.5), "-1.5");
	assert_string_equal(real(-2.0 / 3), "-0.666666667");
	assert_string_equal(real(1 / 1e12), "1e-12");

	srand48(2);
	for (int i = 0; i < 100000; i++) {
		double value = ldexp(drand48() + 0.5, i % 160 - 60);
		double error = fabs(strtod(real(value), NULL) - value);

		assert_true(error <= value * 5 / 1e5 && error <= 0.51 / 1e8 + value / 1e14);
	}
}

static void quantities_get_a_unit_that_suits_them(void **state)
{
	static const struct {
		double value;
		const char *units, *text;
	} cases[] = {
		{ 38120193536, "bytes", "38.12 GB" }, { 293.5e6, "ns", "293.5 ms" },
		{ 86400e9, "ns", "86400 s" }, { 0, "ns", "0 ns" }, { 999.96e6, "hz", "1 GHz" },
		{ 0.5, "gbps", "500 MB/s" }, { 1500, "MHz", "1.5 GHz" },
		{ -2500, "bytes", "-2.5 kB" },
		{ 46.512, "percent", "46.51%" }, { 9999, "threads", "9999 threads" },
		{ 1.2e6, "threads", "1.2 M threads" }, { 12346, "number", "12.35 k" },
		{ 0.00123, "", "0.00123" }, { 3e9, "bytes/s", "3 GB/s" }, { 2e6, "/s", "2 M/s" },
		{ 1e300, "", "1e+282 E" }, { 1, "\033[2J", "1 \\x1b[2J" },
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++)
		assert_string_equal(gpuperf_quantity_text(cases[i].value, cases[i].units).text,
				    cases[i].text);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(quantities_get_a_unit_that_suits_them),
		cmocka_unit_test(reads_durations),
		cmocka_unit_test(reads_sizes),
		cmocka_unit_test(writes_durations_and_sizes),
		cmocka_unit_test(keeps_terminals_safe),
		cmocka_unit_test(hints_only_at_near_names),
		cmocka_unit_test(splits_lists_as_typed),
		cmocka_unit_test(an_index_prefers_the_exact_spelling),
		cmocka_unit_test(counts_match_printf),
		cmocka_unit_test(reals_read_back),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
