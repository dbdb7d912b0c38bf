// SPDX-License-Identifier: GPL-2.0-only
/*
 * What the Intel model's OA units write, against figures worked by hand. At
 * 19.2 MHz three periods of 128 ticks are 20 us, or 20,000 clocks.
 */
#include "support/rig.h"

#define A_FORMAT	0x15
#define PEC_FORMAT	0x0fc00105
#define TIMER		(1 << 19)
#define SWITCH		(1 << 22)
#define TRIGGER		(1 << 25)
#define VALID		(1 << 16)
#define RATIO_1_GHZ	60

static void start(const char *name, const char *setting, u32 control)
{
	rig_create(name);
	rig_set(setting);
	rig_start(RIG_OAG, control);
}

static u32 tail(void)
{
	return rig_read(RIG_OAG + TAIL) - RIG_GGTT;
}

/* What a 32-bit field of the 256-byte format gains over three periods. */
static u32 gain(u32 first, u32 offset)
{
	return rig_u32(256 * (first + 3) + offset) - rig_u32(256 * first + offset);
}

static void counters_follow_the_load(void **state)
{
	start("tgl", "load=40", A_FORMAT);
	rig_until(4);
	assert_int_equal(rig_u32(0), TIMER | VALID | RATIO_1_GHZ);
	assert_int_equal(rig_u32(4) % 128, 0);
	assert_int_equal(gain(0, 4), 3 * 128);
	assert_int_equal(gain(0, 12), 20000);
	assert_int_equal(gain(0, 16), 8000);
	/* A quarter of 62% of 96 EUs */
	assert_in_range(gain(0, 16 + 4 * 7), 119039, 119040);
	assert_int_equal(rig_get("total.A7"), gain(0, 16 + 4 * 7));
	assert_int_equal(rig_get("total.oag.clocks"), 20000);
	assert_int_equal(rig_get("last_ns") - rig_get("first_ns"), 20000);

	rig_set("gated");
	rig_until(7);
	assert_int_equal(gain(3, 4), 3 * 128);
	assert_int_equal(gain(3, 12) + gain(3, 16), 0);
}

/* A4 gains 10,000 in a period, and A0 can gain no more than the clock. */
static void noise_is_bounded_and_true(void **state)
{
	u32 least = ~0U, most = 0;

	start("dg2", "load=100", A_FORMAT);
	rig_set("rate.A4=0x300000000");
	rig_set("noise=20");
	rig_until(400);
	for (u32 i = 0; i < 399; i++) {
		u32 clocks = rig_u32(256 * (i + 1) + 12) - rig_u32(256 * i + 12);
		u32 gained = rig_u32(256 * (i + 1) + 32) - rig_u32(256 * i + 32);

		assert_in_range(clocks, 3333, 3334);
		assert_int_equal(rig_u32(256 * (i + 1) + 16) - rig_u32(256 * i + 16), clocks);
		least = model_min(least, gained);
		most = gained > most ? gained : most;
	}
	assert_in_range(least, 7999, 8100);
	assert_in_range(most, 11900, 12002);
	assert_int_equal(rig_get("total.A4"), rig_u32(256 * 399 + 32) - rig_u32(32));
}

/* Of 512 EUs with 8 threads each, and 32 XeCores, in 2^32 busy clocks. */
static void flexible_counters_follow_their_selects_and_the_workload(void **state)
{
	const u64 one = 1ULL << 32;

	start("dg2", "workload=memory", A_FORMAT);
	assert_int_equal(rig_get("rate.A9"), one * 88 / 100 * 512);
	assert_int_equal(rig_get("rate.A36"), one * 860 / 100 * 32 / 128);

	rig_set("reg.0xe558=0x4005");
	rig_set("workload=latency");
	assert_int_equal(rig_get("rate.A9"), one * 48 / 100 * 512);
	assert_int_equal(rig_get("rate.A10"), one * 14 / 100 * 512);
}

static void every_counter_wraps_in_its_own_width(void **state)
{
	start("dg2", "load=0", A_FORMAT);
	rig_set("counters=-1");
	rig_set("rate.A4=0x100000000000000");
	rig_set("rate.A36=0x100000000");
	rig_set("rate.A37=0x200000000");
	rig_until(1);
	assert_int_equal(rig_u32(32), 0xffffffff);
	assert_int_equal(rig.memory[164], 0xff);

	/* 2^24 a clock for 1,000 clocks, less 1, is 0x3e7ffffff. */
	rig_set("workload=1us:100/0:0");
	rig_wait(10 * MODEL_US);
	assert_int_equal(rig_u32(tail() - 256 + 32), 0xe7ffffff);
	assert_int_equal(rig.memory[tail() - 256 + 164], 0x03);
	assert_int_equal(rig_u32(tail() - 256 + 160), 999);
	assert_int_equal(rig_u32(tail() - 256 + 184), 1999);
	assert_int_equal(rig_get("total.A4"), 1000ULL << 24);
}

static void timestamps_are_cut_to_their_widths(void **state)
{
	start("dg2", "load=1", A_FORMAT);
	rig_set("timestamp=0x1ffffffff0");
	assert_int_equal(rig_read(0x2358), 0xfffffff8);
	assert_int_equal(rig_read(0x235c), 0xf);
	rig_until(1);
	assert_int_equal(rig_u32(4), 0);
	assert_int_equal(rig_read(0x235c), 0);
	assert_int_equal(rig_get("last_ticks"), 1ULL << 37);

	start("lnl", "load=1", PEC_FORMAT);
	rig_set("timestamp=0xffffffffffff00");
	rig_until(2);
	assert_int_equal(rig_u64(8), 0xa5ffffffffffff80);
	assert_int_equal(rig_u64(576 + 8), 0xa500000000000000);
	assert_int_equal(rig_read(0x235c), 0x1000000);
}

static void load_mux(u32 word)
{
	rig_write(0xd04, 0x200);
	rig_write(0x9888, word);
	rig_write(0x9888, 7);
	rig_wait(500 * MODEL_US);
}

static void counts_follow_the_set_and_not_its_forerunner(void **state)
{
	u64 first;

	start("tgl", "load=100", A_FORMAT);
	load_mux(1);
	first = rig_get("rate.C3");
	assert_in_range(first, 1, 1ULL << 32);
	load_mux(2);
	assert_int_not_equal(rig_get("rate.C3"), first);
	load_mux(1);
	assert_int_equal(rig_get("rate.C3"), first);

	rig_write(0x9888, 1);
	rig_wait(499 * MODEL_US);
	assert_true(rig_get("rate.C3") > 16ULL << 32);

	start("lnl", "load=100", PEC_FORMAT);
	rig_write(0x13000 + 8 * 24, 0x605);
	rig_wait(500 * MODEL_US);
	assert_int_equal(rig_get("rate.PEC24") * 100 >> 32, 62 * 64 - 1);
}

static void the_test_set_gives_its_ratios_when_idle(void **state)
{
	static const u32 words[] = { 4, 0xffff, 3, 0xffff, 7, 0xffff, 0x100002, 0xfff7, 0x100002,
				     0xffcf, 0x100082, 0xffef, 0x1000c2, 0xffe7, 0x100001, 0xffe7 };
	static const u32 counts[] = { 0, 60000, 60000, 30000, 20000, 20000, 10000, 40000 };
	u32 before[8];

	start("tgl", "load=0", A_FORMAT);
	for (unsigned int i = 0; i < 16; i++)
		rig_write(0xd940 + 4 * i, words[i]);
	rig_wait(500 * MODEL_US);
	for (unsigned int n = 0; n < 8; n++)
		before[n] = rig_read(0xda94 + 4 * n);
	rig_wait(60 * MODEL_US);
	for (unsigned int n = 0; n < 8; n++)
		assert_in_range(rig_read(0xda94 + 4 * n) - before[n], counts[n], counts[n] + 1);
}

static void only_an_xe2_oag_wraps_early(void **state)
{
	start("lnl", "load=1", PEC_FORMAT);
	rig_until(226);
	assert_int_equal(tail(), 226 * 576);
	assert_int_equal(rig_read(RIG_OAG + STATUS), 0);
	rig_until(227);
	assert_int_equal(tail(), 0);
	assert_int_equal(rig_read(RIG_OAG + STATUS), 2);
	rig_write(RIG_OAG + STATUS, ~0U);
	assert_int_equal(rig_read(RIG_OAG + STATUS), 2);
	rig_write(RIG_OAG + STATUS, ~2U);
	assert_int_equal(rig_read(RIG_OAG + STATUS), 0);

	/* Report 682 of 192 bytes has its last 64 at the start. */
	rig_create("lnl");
	rig_start(RIG_OAM, 0x3);
	rig_wait(683 * 20000 / 3 - 4 * MODEL_US);
	assert_int_equal(rig_get("reports.oam0"), 683);
	assert_int_equal(rig_read(RIG_OAM + TAIL), RIG_GGTT + 64);
	assert_int_equal(rig_u32(RIG_RING - 128), TIMER | RATIO_1_GHZ);
	assert_int_equal(rig_u32(32), 0xa5a5a5a5);
	assert_int_equal(rig_u32(RIG_RING), 0);
}

static void data_lands_after_the_tail_and_before_the_stop(void **state)
{
	start("tgl", "land_lag=4us", A_FORMAT);
	rig_until(1);
	assert_int_equal(tail(), 64);
	rig_wait(999);
	assert_int_equal(tail(), 192);
	assert_int_equal(rig_u32(0), 0);
	rig_wait(1);
	assert_int_equal(tail(), 256);
	assert_int_not_equal(rig_u32(0), 0);
	assert_int_equal(rig_u32(64), 0);

	rig_set("land_lag=1s");
	rig_until(2);
	rig_write(RIG_OAG + CONTROL, 0);
	rig_wait(4 * MODEL_US);
	assert_int_equal(rig_read(RIG_OAG + CONTROL), 1);
	assert_int_equal(rig_u32(508), 0);
	rig_wait(MODEL_US);
	assert_int_equal(rig_read(RIG_OAG + CONTROL), 0);
	assert_int_not_equal(rig_u32(508), 0);
	assert_int_equal(model_next_event(rig.m), MODEL_NEVER);
}

static void reports_are_lost_doubled_and_withheld_on_request(void **state)
{
	start("tgl", "duplicate=1", A_FORMAT);
	rig_until(1);
	assert_int_equal(tail(), 512);
	assert_memory_equal(rig.memory, rig.memory + 256, 256);

	rig_set("lose=2");
	rig_until(2);
	assert_int_equal(rig_u32(512 + 4) - rig_u32(4), 3 * 128);
	assert_int_equal(rig_get("dropped"), 2);
	assert_int_equal(rig_read(RIG_OAG + STATUS), 1);

	rig_set("silent");
	rig_wait(1000 * MODEL_SECOND);
	rig_set("silent=0");
	rig_until(3);
	assert_int_equal(rig_get("last_ticks") - rig_get("first_ticks"), 19200000000 + 4ULL * 128);
}

static void a_stuck_unit_writes_on(void **state)
{
	start("tgl", "stuck", A_FORMAT);
	rig_write(RIG_OAG + CONTROL, 0);
	rig_until(100);
	assert_int_equal(rig_read(RIG_OAG + CONTROL), 1);
	rig_set("stuck=0");
	rig_wait(0);
	assert_int_equal(rig_get("running"), 0);
}

static void a_host_out_of_time_gets_an_honest_count(void **state)
{
	rig_create("tgl");
	rig_start(RIG_OAG, A_FORMAT);
	rig_until(1);
	rig.out_of_time = true;
	rig_wait(1000 * MODEL_SECOND);
	assert_in_range(rig_get("reports"), 1, 10);
	assert_int_equal(rig_get("reports") + rig_get("dropped"), 1 + 150000000);
	assert_int_equal(rig_read(RIG_OAG + STATUS), 1);
}

static void a_reset_zeroes_hardware_but_not_the_truth(void **state)
{
	start("tgl", "load=100", A_FORMAT);
	rig_set("counters=0x70000000");
	rig_until(4);
	rig_set("reset");
	assert_int_equal(rig_read(RIG_OAG + CONTROL) | rig_read(RIG_OAG + BUFFER), 0);
	rig_wait(994 * MODEL_US);
	rig_start(RIG_OAG, A_FORMAT);
	rig_until(8);
	assert_in_range(rig_u32(12), 1, 10000);
	/* Nothing counted until PMON was back on, 1 us before the second run. */
	assert_int_equal(rig_get("total.A0"), 41000);
	assert_int_equal(rig_get("run_total.A0"), 40000);

	rig_set("power_loss");
	assert_int_equal(rig_get("ggtt_entries") + rig_get("forcewake") + rig_get("timestamp"), 0);
}

static void contexts_are_told_in_each_generations_way(void **state)
{
	for (int dg2 = 0; dg2 < 2; dg2++) {
		start(dg2 ? "dg2" : "tgl", "load=0", A_FORMAT);
		rig_write(0x2b28, 1);
		rig_set("workload=2ms:100:0x11/5ms:100:0x22/3ms:0");
		rig_wait(100 * MODEL_MS);
		assert_int_equal(rig_get("reports"), 31);
		assert_int_equal(rig_u32(256), SWITCH | VALID | RATIO_1_GHZ);
		assert_int_equal(rig_u32(256 + 8), 0x22);
		assert_int_equal(rig_u32(512), SWITCH | RATIO_1_GHZ);
		assert_int_equal(rig_get("context_total.0x11.A0"), 20000000);
		assert_int_equal(rig_get("context_total.oag.0x22.A0"), 50000000);
		assert_int_equal(rig_get("context_total.idle.clocks"), 30000000);

		rig_write(0x2b28, RIG_EXPONENT << 2 | 3);
		rig_until(32);
		assert_int_equal(rig_u32(31UL * 256), TIMER | (dg2 ? 0 : VALID) | RATIO_1_GHZ);
	}

	rig_write(0xdb1c, 0xfeed);
	assert_int_equal(rig_u32(32UL * 256), TRIGGER | RATIO_1_GHZ);
	assert_int_equal(rig_u32(32UL * 256 + 8), 0xfeed);
	rig_write(RIG_OAG + DEBUG, 0x40024002);
	rig_write(0xdb1c, 0xfeed);
	rig_write(0x2b28, 1);
	rig_wait(100 * MODEL_MS);
	assert_int_equal(rig_get("reports"), 33);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		RIG_TEST(counters_follow_the_load),
		RIG_TEST(noise_is_bounded_and_true),
		RIG_TEST(flexible_counters_follow_their_selects_and_the_workload),
		RIG_TEST(every_counter_wraps_in_its_own_width),
		RIG_TEST(timestamps_are_cut_to_their_widths),
		RIG_TEST(counts_follow_the_set_and_not_its_forerunner),
		RIG_TEST(the_test_set_gives_its_ratios_when_idle),
		RIG_TEST(only_an_xe2_oag_wraps_early),
		RIG_TEST(data_lands_after_the_tail_and_before_the_stop),
		RIG_TEST(reports_are_lost_doubled_and_withheld_on_request),
		RIG_TEST(a_stuck_unit_writes_on),
		RIG_TEST(a_host_out_of_time_gets_an_honest_count),
		RIG_TEST(a_reset_zeroes_hardware_but_not_the_truth),
		RIG_TEST(contexts_are_told_in_each_generations_way),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
