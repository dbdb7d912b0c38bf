// SPDX-License-Identifier: GPL-2.0-only
/* What every model shares: names, keys, the workload, the write log and bus faults. */
#include <string.h>

#include "support/rig.h"

static void names_pick_a_model_and_a_part(void **state)
{
	static const char *const bad[] = {
		"", "dg", "dg22", "dg2:", "dg2:0", "dg2:9a49", "dg2:0x156a0", "dg2:56a0:1",
		"a-name-that-is-longer-than-any-buffer-for-one",
	};
	unsigned int count;

	for (count = 0; model_name(count); count++)
		rig_create(model_name(count));
	assert_true(count >= 15);

	for (unsigned int i = 0; i < MODEL_COUNT(bad); i++)
		assert_int_equal(model_size(bad[i]), 0);
	rig_create("DG2:0X56A5");
	assert_int_equal(model_identity(rig.m)->device_id, 0x56a5);
}

static void numbers_have_bases_signs_and_units(void **state)
{
	static const struct {
		const char *text;
		u64 value;
	} good[] = {
		{ "0", 0 }, { "010", 10 }, { "0xFf", 255 }, { "-1", ~0ULL }, { "7ns", 7 },
		{ "3US", 3000 }, { "2ms", 2000000 }, { "604800s", 604800000000000 },
		{ "18446744073709551615", ~0ULL },
	};
	static const char *const bad[] = {
		"", "-", "0x", "ms", "1.5", "1 ", "1m", "12a",
		"18446744073709551616", "20000000000s",
	};
	u64 value;

	for (unsigned int i = 0; i < MODEL_COUNT(good); i++) {
		assert_true(model_parse(good[i].text, &value));
		assert_int_equal(value, good[i].value);
	}
	for (unsigned int i = 0; i < MODEL_COUNT(bad); i++)
		assert_false(model_parse(bad[i], &value));
}

static void bad_requests_are_refused(void **state)
{
	static const char *const bad_values[] = {
		"load=101", "load=", "gpu_mhz=0", "drift_ppm=-100001", "owner=nouveau", "owner=1",
		"stall_ips=0", "workload", "workload=1ms:101", "workload=0:5/1ms:5",
		"workload=999:5", "workload=1ms:5/", "workload=1ms:5:0x100000000",
		"workload=1ms:5:1:2:3",
	};
	static const char *const no_keys[] = {
		"", "nope", "now.1", "reports.oam0", "reports.oag1", "reports.stall", "total",
		"total.oag", "total.A64", "total.B8", "total.A1.A1", "context_total.A0",
		"context_total.me.A0", "reg", "reg.0x4", "reg.0x1000d00", "a.b.c.d.e.f.g",
	};
	u64 value;

	rig_create("dg2");
	for (unsigned int i = 0; i < MODEL_COUNT(bad_values); i++)
		assert_int_equal(model_set(rig.m, bad_values[i]), MODEL_BAD_VALUE);
	for (unsigned int i = 0; i < MODEL_COUNT(no_keys); i++)
		assert_int_equal(model_value(rig.m, no_keys[i], &value), MODEL_NO_KEY);
	assert_int_equal(model_set(rig.m, "now=1"), MODEL_READ_ONLY);
	assert_int_equal(model_value(rig.m, "reset", &value), MODEL_WRITE_ONLY);

	rig_wait(MODEL_MS);
	assert_int_equal(rig_get("Busy_Clocks"), 750000);
}

static void the_workload_is_exact_over_a_week(void **state)
{
	const u64 week = 604800 * MODEL_SECOND;

	rig_create("tgl");
	rig_set("gpu_mhz=1500");
	rig_set("workload=2ms:100/5ms:40/3ms:0");
	rig_wait(week + 3 * MODEL_MS);
	assert_int_equal(rig_get("clocks"), (week + 3 * MODEL_MS) / 2 * 3);
	assert_int_equal(rig_get("busy_clocks"), week / 10 * 6 + 3600000);

	/* New settings act from now on, and a last phase of length 0 stays. */
	rig_set("gpu_mhz=1000");
	rig_set("workload=1ms:0/0:50");
	rig_wait(5 * MODEL_MS);
	assert_int_equal(rig_get("busy_clocks"), week / 10 * 6 + 3600000 + 2000000);
}

static void the_log_keeps_the_latest_writes_in_order(void **state)
{
	char reply[MODEL_REPLY_SIZE];

	rig_create("tgl");
	for (u32 i = 0; i < 65538; i++)
		rig_write(0xd0c, i);
	assert_int_equal(model_get(rig.m, "log.65536", reply), MODEL_OK);
	assert_string_equal(reply, "0xd0c 0x10000\n0xd0c 0x10001\n");
	assert_int_equal(model_get(rig.m, "log.2", reply), MODEL_OK);
	assert_memory_equal(reply, "0xd0c 0x2\n0xd0c 0x3\n", 20);
	assert_int_equal(reply[strlen(reply) - 1], '\n');
	assert_int_equal(model_get(rig.m, "log.1", reply), MODEL_NO_KEY);
	assert_int_equal(model_get(rig.m, "log.65539", reply), MODEL_NO_KEY);
	assert_int_equal(model_get(rig.m, "writes", reply), MODEL_OK);
	assert_string_equal(reply, "65538\n");
}

/* A bit for each of the next eight reads that gives all ones. */
static u32 failing_reads(void)
{
	u32 failed = 0;

	for (unsigned int i = 0; i < 8; i++)
		failed |= (rig_read(0xd00) == ~0U) << i;
	return failed;
}

static void reads_fail_from_the_nth(void **state)
{
	rig_create("tgl");
	rig_set("ones_after=3");
	assert_int_equal(failing_reads(), 0xfc);
	rig_set("ones_after=2");
	rig_set("ones_count=3");
	assert_int_equal(failing_reads(), 0x0e);
	assert_int_equal(rig_get("ones_after"), 0);

	rig_start(RIG_OAG, 0x15);
	rig_set("gone");
	rig_wait(MODEL_MS);
	assert_int_equal(failing_reads(), 0xff);
	assert_int_equal(rig_u32(0), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		RIG_TEST(names_pick_a_model_and_a_part),
		RIG_TEST(numbers_have_bases_signs_and_units),
		RIG_TEST(bad_requests_are_refused),
		RIG_TEST(the_workload_is_exact_over_a_week),
		RIG_TEST(the_log_keeps_the_latest_writes_in_order),
		RIG_TEST(reads_fail_from_the_nth),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
