// SPDX-License-Identifier: GPL-2.0-only
/* The Intel model's fuses, interrupt chain and EU stall buffers. */
#include "support/rig.h"

#define HALF_RING	(RIG_RING / 256 / 2)

static void parts_have_their_fuses_and_clocks(void **state)
{
	static const struct {
		const char *name;
		u32 eus, hz, eu_fuse;
	} parts[] = {
		{ "tgl", 96, 19200000, 0 }, { "tgl:9a60", 32, 19200000, 0 },
		{ "rkl", 32, 12000000, 0 }, { "adl", 96, 19200000, 0 },
		{ "dg1", 96, 19200000, 0 }, { "dg2", 512, 38400000, 0xff },
		{ "dg2:0x56a5", 128, 38400000, 0xff }, { "dg2:56A1", 448, 38400000, 0xff },
		{ "pvc", 512, 25000000, 0xff }, { "mtl:7d45", 64, 38400000, 0xff },
		{ "arl", 128, 38400000, 0xff }, { "lnl", 64, 19200000, 0xff },
		{ "bmg", 160, 19200000, 0xff }, { "ptl", 96, 19200000, 0xff },
	};

	for (unsigned int i = 0; i < MODEL_COUNT(parts); i++) {
		u64 before;

		rig_create(parts[i].name);
		rig_wake();
		assert_int_equal(rig_get("eus"), parts[i].eus);
		assert_int_equal(rig_read(0x9134), parts[i].eu_fuse);
		before = rig_get("timestamp");
		rig_wait(MODEL_SECOND);
		assert_int_equal(rig_get("timestamp") - before, parts[i].hz);
	}
}

static void straps_and_fuses_can_be_changed(void **state)
{
	rig_create("tgl");
	rig_set("timestamp_hz=12000000");
	assert_int_equal(rig_read(0xd00), 0 << 3 | 2 << 1);
	rig_set("timestamp_hz=38400000");
	assert_int_equal(rig_read(0xd00), 2 << 3 | 3 << 1);
	rig_set("drift_ppm=-100");
	assert_int_equal(rig_get("timestamp_hz"), 38396160);

	rig_set("drift_ppm=0");
	rig_set("reg.0xa26c=1");
	rig_set("reg.0x44074=0x4012");
	assert_int_equal(rig_get("timestamp_hz"), 19200000);

	rig_set("cores=0x35");
	rig_set("reg.0x9134=0x81");
	rig_set("power_loss");
	assert_int_equal(rig_get("eus"), 4 * 12);

	rig_create("dg2");
	assert_int_equal(model_set(rig.m, "timestamp_hz=12000000"), MODEL_BAD_VALUE);
}

static void start_with_interrupt(const char *name, u32 master, u32 omit)
{
	rig_create(name);
	rig.tamper = omit;
	rig_start(RIG_OAG, 0x15);
	rig_write(0xdb14, 0xefffffff);
	rig_write(0x19003c, 0x1000);
	rig_write(0x1900ec, ~0x1000U);
	rig_write(master, 0x80000000);
}

static void handle_interrupt(u32 master)
{
	rig_write(master, 0);
	assert_int_equal(rig_read(master), 1);
	if (master != 0x190010) {
		rig_write(master, 1);
		assert_int_equal(rig_read(0x190010), 1);
		rig_write(0x190010, 1);
	}
	assert_int_equal(rig_read(0x190018), 1 << 20);
	rig_write(0x190070, 1 << 20);
	assert_int_equal(rig_read(0x190060), 0x80241000);
	rig_write(0x190060, 0x80241000);
	rig_write(0x190018, 1 << 20);
	rig_write(master, 0x80000000);
}

static void the_interrupt_comes_at_half_full(void **state)
{
	for (u32 master = 0x190008; master <= 0x190010; master += 8) {
		start_with_interrupt(master == 0x190008 ? "dg1" : "tgl", master, 0);
		rig_until(HALF_RING - 1);
		assert_int_equal(rig.interrupts, 0);
		rig_until(HALF_RING);
		assert_int_equal(rig.interrupts, 1);
		handle_interrupt(master);
		rig_until(HALF_RING + 10);
		rig_write(RIG_OAG + HEAD, RIG_GGTT + 100 * 256);
		rig_until(HALF_RING + 99);
		assert_int_equal(rig.interrupts, 1);
		rig_until(HALF_RING + 100);
		assert_int_equal(rig.interrupts, 2);

		/* A handler that leaves the identity alone is called again. */
		rig.tamper = 0x190060;
		handle_interrupt(master);
		assert_int_equal(rig.interrupts, 3);
	}
}

static void every_link_of_the_chain_is_needed(void **state)
{
	static const u32 links[] = { 0xdb14, 0x19003c, 0x1900ec, 0x190008 };

	for (unsigned int i = 0; i < MODEL_COUNT(links); i++) {
		start_with_interrupt("dg2", 0x190008, links[i]);
		rig_until(HALF_RING + 1);
		assert_int_equal(rig.interrupts, 0);
	}
}

static void the_interrupt_has_modes(void **state)
{
	static const struct {
		const char *setting;
		unsigned int interrupts;
	} modes[] = {
		{ "irq_mode=once", 1 }, { "irq_mode=repeat", 5 }, { "irq_mode=never", 0 },
		{ "irq_mode=spurious", 1 + 260 / 7 }, { "drop_irq", 0 },
	};

	for (unsigned int i = 0; i < MODEL_COUNT(modes); i++) {
		start_with_interrupt("tgl", 0x190010, 0);
		rig_set(modes[i].setting);
		for (unsigned int n = 1, handled = 0; n <= 260; n++) {
			rig_until(n);
			for (; handled < rig.interrupts; handled++)
				handle_interrupt(0x190010);
		}
		assert_int_equal(rig.interrupts, modes[i].interrupts);
	}
}

static u32 stall_report(unsigned int core)
{
	u32 report;

	rig_steer(core, true);
	report = rig_read(0xe528);
	rig_unsteer();
	return report;
}

static void start_stall(const char *name)
{
	rig_create(name);
	rig_set("cores=0x21");
	rig_set("stall_ips=1");
	rig_set("stall_samples=4");
	rig_set("workload=0:100:1:0x1fffffff");
	rig_start_stall();
}

static void stall_records_go_to_each_cores_buffer(void **state)
{
	for (int pvc = 0; pvc < 2; pvc++) {
		size_t at;
		u32 first;

		start_stall(pvc ? "pvc" : "bmg");
		first = stall_report(5) >> 2;
		assert_int_not_equal(first, 0);
		rig_wait(4 * 251 + 1);
		assert_int_equal(stall_report(5) >> 2, first + 1);
		assert_int_equal(rig_get("reports.stall"), 2);

		at = 5UL * RIG_RING + first % 2048 * 64UL;
		assert_int_equal(rig_u32(at) & 0x1fffffff, 0x1fffffff);
		assert_int_equal(2 * (rig_u64(at) >> 29 & 0xff),
				 rig_get(pvc ? "total.stall.active" : "total.stall.tdr"));
		assert_int_equal(2 * (rig_u64(at + 8) >> 5 & 0xff),
				 rig_get("ip_total.stall.0x1fffffff.dist_acc"));
		assert_int_equal(rig_u64(at + 8) >> 48 & 1, 1);

		rig_set("load=0");
		rig_wait(MODEL_MS);
		assert_int_equal(rig_get("reports.stall"), 2);
	}
}

static void a_full_stall_buffer_drops_and_says_so(void **state)
{
	for (int pvc = 0; pvc < 2; pvc++) {
		start_stall(pvc ? "pvc" : "bmg");
		rig_wait(2048ULL * 1005);
		assert_int_equal(stall_report(0) & 2, 0);
		rig_wait(1005);
		assert_int_equal(rig_get("reports.stall"), 2 * 2048);
		assert_int_equal(rig_get("dropped.stall"), 2);

		/* The other generation's way of clearing the bit does not. */
		rig_write(0xe528, pvc ? 0x20000 : 0x20002);
		assert_int_equal(stall_report(0) & 2, 2);
		rig_write(0xe528, pvc ? 0x20002 : 0x20000);
		assert_int_equal(stall_report(0) & 2, 0);

		rig.out_of_time = true;
		rig_wait(1005 * MODEL_SECOND);
		assert_int_equal(rig_get("dropped.stall"), 2 + 2 * MODEL_SECOND);
		rig_set("reset");
		assert_int_equal(rig_get("running.stall"), 0);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		RIG_TEST(parts_have_their_fuses_and_clocks),
		RIG_TEST(straps_and_fuses_can_be_changed),
		RIG_TEST(the_interrupt_comes_at_half_full),
		RIG_TEST(every_link_of_the_chain_is_needed),
		RIG_TEST(the_interrupt_has_modes),
		RIG_TEST(stall_records_go_to_each_cores_buffer),
		RIG_TEST(a_full_stall_buffer_drops_and_says_so),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
