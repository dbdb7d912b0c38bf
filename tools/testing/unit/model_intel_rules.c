// SPDX-License-Identifier: GPL-2.0-only
/* The Intel model must accept the right sequence, and name each way of getting it wrong. */
#include "support/rig.h"

#define A_FORMAT	0x15
#define PEC_FORMAT	0x0fc00105
#define MEDIA_FORMAT	0x5
#define STALL		0
#define OMIT		0

static void start(const char *name, u32 unit, u32 control, u32 tamper, u32 flip)
{
	rig_create(name);
	rig.tamper = tamper;
	rig.flip = flip;
	if (unit == STALL) {
		rig_set("cores=0xfb");
		rig_start_stall();
	} else {
		rig_start(unit, control);
	}
	rig_wait(MODEL_MS / 2);
}

static u64 reports_of(u32 unit)
{
	if (unit == STALL)
		return rig_get("reports.stall");
	return rig_get(unit == RIG_OAM ? "reports.oam0" : "reports.oag");
}

static void start_oag(const char *name)
{
	start(name, RIG_OAG, A_FORMAT, 0, 0);
	assert_int_equal(rig_get("violations"), 0);
}

static void one_wrong_write_is_caught(void **state)
{
	static const struct {
		const char *name;
		u32 unit, control, tamper, flip;
		const char *words;
	} cases[] = {
		{ "tgl", RIG_OAG, A_FORMAT, 0xa188, OMIT, "without forcewake" },
		{ "dg2", RIG_OAG, A_FORMAT, 0xa278, OMIT, "without forcewake" },
		{ "mtl", RIG_OAM, MEDIA_FORMAT, 0x38a188, OMIT, "without forcewake" },
		{ "tgl", RIG_OAG, A_FORMAT, 0xa188, 0x20000, "without forcewake" },
		{ "tgl", RIG_OAG, A_FORMAT, 0x8718, OMIT, "PMON" },
		{ "mtl", RIG_OAM, MEDIA_FORMAT, 0x388718, OMIT, "PMON" },
		{ "lnl", RIG_OAG, PEC_FORMAT, RIG_OAG + DEBUG, 0x2000, "PEC debug bits" },
		{ "lnl", RIG_OAG, PEC_FORMAT, RIG_OAG + DEBUG, 0x800000, "PEC debug bits" },
		{ "bmg", RIG_OAG, PEC_FORMAT, RIG_OAG + CONTROL, 0x400000, "disaggregation" },
		{ "dg2", RIG_OAG, A_FORMAT, 0xe4f0, OMIT, "clock gating" },
		{ "dg2", RIG_OAG, A_FORMAT, 0xe4f4, 0x10000, "clock gating" },
		{ "ptl", RIG_OAM, MEDIA_FORMAT, 0x1c2e00, OMIT, "media latency" },
		{ "tgl", RIG_OAG, A_FORMAT, RIG_OAG + HEAD, OMIT, "in that order" },
		{ "dg2", RIG_OAG, A_FORMAT, RIG_OAG + CONTROL, 0x8, "format" },
		{ "arl", RIG_OAM, MEDIA_FORMAT, RIG_OAM + CONTROL, 0xc, "format" },
		{ "tgl", RIG_OAG, A_FORMAT, RIG_OAG + BUFFER, 0x1, "bad ring" },
		{ "tgl", RIG_OAG, A_FORMAT, RIG_OAG + BUFFER, 0x2, "bad ring" },
		{ "tgl", RIG_OAG, A_FORMAT, RIG_OAG + BUFFER, 4 << 3, "bad ring" },
		{ "tgl", RIG_OAG, A_FORMAT, RIG_OAG + TAIL, 0x40, "bad ring" },
		{ "tgl", RIG_OAG, A_FORMAT, 0x2b28, 0x80, "exponent" },
		{ "lnl", RIG_OAG, PEC_FORMAT, 0x380d8c, OMIT, "too many GGTT writes" },
		{ "ptl", RIG_OAG, PEC_FORMAT, 0x380d8c, OMIT, "too many GGTT writes" },
		{ "lnl", STALL, 0, 0x130030, OMIT, "dummy writes" },
		{ "bmg", STALL, 0, 0xe52c, OMIT, "old records" },
		{ "bmg", STALL, 0, 0xe53c, 0x1, "size or rate" },
		{ "bmg", STALL, 0, 0xe520, 3 << 3, "size or rate" },
		{ "pvc", STALL, 0, 0xe53c, 0x20, "uncached" },
		{ "pvc", STALL, 0, 0xe524, 0x1, "above 4 GiB" },
		{ "pvc", STALL, 0, 0xe4f4, OMIT, "clock gating" },
		{ "pvc", STALL, 0, 0xfdc, 2 << 24, "not there" },
		{ "pvc", STALL, 0, 0xfdc, 0x80000000, "read with multicast off" },
	};

	for (unsigned int i = 0; i < MODEL_COUNT(cases); i++) {
		start(cases[i].name, cases[i].unit, cases[i].control, 0, 0);
		assert_int_not_equal(reports_of(cases[i].unit), 0);
		start(cases[i].name, cases[i].unit, cases[i].control, cases[i].tamper,
		      cases[i].flip);
		rig_expect(cases[i].words);
	}
}

static void one_write_too_many_is_caught(void **state)
{
	static const struct {
		const char *name, *setting;
		u32 offset, value;
		const char *words;
	} cases[] = {
		{ "tgl", "load=1", 0xdaf0, 0, "unknown register" },
		{ "tgl", "load=1", 0xdb1c, 0, "unknown register" },
		{ "tgl", "load=1", 0xdd00, 0, "unknown register" },
		{ "mtl", "load=1", 0x20cc, 0, "unknown register" },
		{ "pvc", "load=1", 0xceec, 1, "unknown register" },
		{ "dg2", "load=1", 0xfd0, 1, "unknown register" },
		{ "dg2", "load=1", RIG_ENTRY(RIG_GGTT), 0, "unknown register" },
		{ "tgl", "load=1", 0x9886, 0, "unaligned" },
		{ "tgl", "load=1", 0x1000000, 0, "outside the BAR" },
		{ "tgl", "load=1", 0xd00, 0, "read-only" },
		{ "tgl", "load=1", 0x8718, 0, "PMON switched off" },
		{ "tgl", "load=1", 0xa188, 0x20000, "forcewake released" },
		{ "tgl", "load=1", RIG_OAG + CONTROL, 0x1, "while it was running" },
		{ "tgl", "load=1", RIG_OAG + HEAD, 0x40, "HEAD outside" },
		{ "tgl", "load=1", RIG_OAG + HEAD, RIG_GGTT + RIG_RING, "HEAD outside" },
		{ "tgl", "load=1", RIG_OAG + TAIL, RIG_GGTT, "ring moved" },
		{ "tgl", "load=1", 0x190070, 1 << 20, "idle source" },
		{ "tgl", "reg.0xfdc=0", 0xe458, 0, "with multicast off" },
		{ "mtl", "load=1", 0xfd4, 0x80000000, "without the semaphore" },
		{ "mtl", "load=1", 0xfd0, 1, "not held" },
		{ "tgl", "owner=xe", 0xa188, 0x10001, "owner's forcewake" },
		{ "tgl", "owner=i915", 0x19003c, 0x1000, "owner's interrupt" },
	};

	for (unsigned int i = 0; i < MODEL_COUNT(cases); i++) {
		start_oag(cases[i].name);
		rig_set(cases[i].setting);
		rig_write(cases[i].offset, cases[i].value);
		rig_expect(cases[i].words);
	}
}

static void a_sleeping_domain_reads_zero_and_drops_writes(void **state)
{
	rig_create("tgl");
	rig_write(0xa188, 0x20002);
	assert_int_equal(rig_read(0x130044), 0);
	assert_int_equal(rig_read(0x913c), 0);
	rig_write(0x9840, 0x80);
	rig_wait(5 * MODEL_US);
	assert_int_equal(rig_read(0x130044), 2);
	assert_int_equal(rig_read(0x913c), 0x3f);
	assert_int_equal(rig_read(0x9840), 0);
	rig_expect("without forcewake");
}

static void some_domains_never_answer(void **state)
{
	rig_create("tgl");
	rig_write(0xa540, 0x20002);
	rig_write(0xa544, 0x20002);
	rig_wait(MODEL_MS);
	assert_int_equal(rig_read(0xd50), 2);
	assert_int_equal(rig_read(0xd54), 0);

	rig_set("hang=forcewake");
	rig_wake();
	assert_int_equal(rig_read(0x130044), 0);
	rig_set("hang=none");
	assert_int_equal(rig_read(0x130044), 2);
}

static void a_neighbour_that_clears_forcewake_is_to_blame(void **state)
{
	u64 reports;

	start_oag("tgl");
	reports = rig_get("reports");
	rig_set("clear_forcewake");
	rig_wait(MODEL_MS);
	assert_int_equal(rig_read(RIG_OAG + CONTROL), 0);
	assert_int_equal(rig_get("reports"), reports);
	assert_int_equal(rig_get("forcewake"), 0);
}

static void a_start_must_wait_for_the_multiplexer(void **state)
{
	for (u64 us = 500; us >= 499; us--) {
		rig_create("tgl");
		rig_open(RIG_OAG);
		rig_write(0x9888, 1);
		rig_wait(us * MODEL_US);
		rig_point(RIG_OAG);
		rig_write(RIG_OAG + CONTROL, A_FORMAT);
	}
	rig_expect("settled");
}

static void the_wrong_order_hides_overflow(void **state)
{
	rig_create("tgl");
	rig_open(RIG_OAG);
	rig_write(RIG_OAG + BUFFER, RIG_GGTT | 1);
	rig_write(RIG_OAG + HEAD, RIG_GGTT);
	rig_write(RIG_OAG + TAIL, RIG_GGTT);
	rig_write(RIG_OAG + CONTROL, A_FORMAT);
	rig_until(600);
	assert_int_equal(rig_read(RIG_OAG + STATUS), 0);
	rig_expect("in that order");
}

static void entries_are_checked_when_used(void **state)
{
	static const struct {
		const char *name;
		u64 entry;
		const char *words;
	} cases[] = {
		{ "tgl", 0, "unused GGTT entry" },
		{ "tgl", RIG_BUS, "malformed" },
		{ "tgl", RIG_BUS | 3, "malformed" },
		{ "tgl", RIG_BUS | 1ULL << 39 | 1, "malformed" },
		{ "mtl", RIG_BUS | 2ULL << 52 | 1, "malformed" },
		{ "tgl", (RIG_BUS + RIG_MEMORY) | 1, "unmapped page" },
	};

	for (unsigned int i = 0; i < MODEL_COUNT(cases); i++) {
		start_oag(cases[i].name);
		model_write64(rig.m, RIG_ENTRY(RIG_GGTT + RIG_RING - 4096), cases[i].entry);
		rig_until(496);
		assert_int_equal(rig_get("violations"), 0);
		rig_until(497);
		rig_expect(cases[i].words);
	}
}

static void a_used_entry_is_cached_until_invalidated(void **state)
{
	for (int invalidate = 1; invalidate >= 0; invalidate--) {
		start_oag("dg2");
		model_write64(rig.m, RIG_ENTRY(RIG_GGTT), (RIG_BUS + RIG_RING) | 1);
		rig_write(0xceec, invalidate);
		assert_int_equal(rig_read(0xceec), invalidate);
		rig_until(513);
		assert_int_equal(rig_read(0xceec), 0);
		assert_int_equal(!!rig_u32(RIG_RING), invalidate);
	}
	rig_expect("stale TLB");
}

static void an_owner_keeps_most_of_the_ggtt(void **state)
{
	static const struct {
		const char *owner;
		u32 free, taken;
	} cases[] = {
		{ "owner=xe", 0xfee00000, 0xfedff000 },
		{ "owner=i915", 0xffc00000, 0xffbff000 },
		{ "owner=i915", 0xffffe000, 0xfffff000 },
	};

	for (unsigned int i = 0; i < MODEL_COUNT(cases); i++) {
		u64 scratch;

		rig_create("dg2");
		rig_set(cases[i].owner);
		scratch = model_read64(rig.m, RIG_ENTRY(cases[i].free));
		model_write64(rig.m, RIG_ENTRY(cases[i].free), 0);
		assert_int_equal(rig_get("ggtt_entries"), 1);
		model_write64(rig.m, RIG_ENTRY(cases[i].free), scratch);
		assert_int_equal(rig_get("ggtt_entries") + rig_get("violations"), 0);
		model_write64(rig.m, RIG_ENTRY(cases[i].taken), RIG_BUS | 1);
		rig_expect("owner's part");
	}
}

static void a_unit_that_the_owner_runs_is_off_limits(void **state)
{
	rig_create("dg2");
	rig_set("owner=xe");
	rig_wake();
	rig_set("foreign");
	assert_int_equal(rig_read(RIG_OAG + CONTROL) & 1, 1);
	rig_write(RIG_OAG + CONTROL, 0);
	rig_expect("another driver");
}

static void the_semaphore_has_one_holder(void **state)
{
	rig_create("bmg");
	rig_set("hang=semaphore");
	assert_int_equal(rig_read(0xfd0), 0);
	rig_set("hang=none");
	rig_steer(0, false);
	assert_int_equal(rig_read(0xfd0), 0);
	rig_write(0xfd0, 1);
	rig_expect("released with multicast off");
}

static void a_stall_reader_cannot_pass_the_writer(void **state)
{
	u32 report;

	start("bmg", STALL, 0, 0, 0);
	rig_steer(0, true);
	report = rig_read(0xe528);
	rig_unsteer();
	rig_steer(0, false);
	rig_write(0xe52c, 0xfffc0000 | report);
	assert_int_equal(rig_get("violations"), 0);
	rig_write(0xe52c, 0xfffc0000 | (report + 4));
	rig_expect("past the write pointer");
}

static void reads_are_checked_too(void **state)
{
	rig_create("pvc");
	rig_read(0x2358);
	rig_expect("read of an unknown register");

	rig_create("tgl");
	model_read64(rig.m, 0x2358);
	rig_expect("outside the GGTT");

	rig_create("ptl");
	rig_set("reg.0x380d8c=0x7800004");
	assert_int_equal(model_read32(rig.m, 0xd8c), 30 << 22);
	rig_set("reg.0x380d8c=0x7800000");
	assert_int_equal(rig_get("violations"), 0);
	model_read32(rig.m, 0xd8c);
	rig_expect("dummy writes");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		RIG_TEST(one_wrong_write_is_caught),
		RIG_TEST(one_write_too_many_is_caught),
		RIG_TEST(a_sleeping_domain_reads_zero_and_drops_writes),
		RIG_TEST(some_domains_never_answer),
		RIG_TEST(a_neighbour_that_clears_forcewake_is_to_blame),
		RIG_TEST(a_start_must_wait_for_the_multiplexer),
		RIG_TEST(the_wrong_order_hides_overflow),
		RIG_TEST(entries_are_checked_when_used),
		RIG_TEST(a_used_entry_is_cached_until_invalidated),
		RIG_TEST(an_owner_keeps_most_of_the_ggtt),
		RIG_TEST(a_unit_that_the_owner_runs_is_off_limits),
		RIG_TEST(the_semaphore_has_one_holder),
		RIG_TEST(a_stall_reader_cannot_pass_the_writer),
		RIG_TEST(reads_are_checked_too),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
