// SPDX-License-Identifier: GPL-2.0-only
/* The AMD model must punish each mistake that a driver could make. Words are worked by hand. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "sim/model/model.h"

#define RING		0x123400001000ULL
#define INTERVAL	4096
#define SLOTS		4

#define INDEX		0x30800
#define BROADCAST	0xe0000000
#define CONTROL		0x36020
#define SPM_CNTL	0x37200
#define RING_SIZE	0x3720c
#define ACCUM_MODE	0x3726c

#define WRITES(...)	writes((const u32[]){ __VA_ARGS__, 0 })
#define PACKETS(...)	model_run_packets(gpu, (const u32[]){ __VA_ARGS__ }, \
					  sizeof((u32[]){ __VA_ARGS__ }) / sizeof(u32))

/* Headers. The first two set one register, without and with RESET_FILTER_CAM. */
#define SET		0xc0017900
#define SET_ALWAYS	0xc0017904
#define SET_SH		0xc0017600
#define EVENT		0xc0004600
#define REG(offset)	(((offset) - 0x30000) / 4)

static struct model *gpu;
static u8 ring[8192];
static bool mapped;
static u32 sample_size;

static bool gpu_write(void *context, u64 address, const void *data, u32 size)
{
	if (!mapped || address < RING || address + size > RING + sizeof(ring))
		return false;
	memcpy(ring + (address - RING), data, size);
	return true;
}

static bool gpu_read(void *context, u64 address, void *data, u32 size)
{
	if (address < RING || address + size > RING + sizeof(ring))
		return false;
	memcpy(data, ring + (address - RING), size);
	return true;
}

static void set(const char *setting)
{
	assert_int_equal(model_set(gpu, setting), MODEL_OK);
}

static u64 get(const char *key)
{
	u64 value;

	assert_int_equal(model_value(gpu, key, &value), MODEL_OK);
	return value;
}

/* Offsets and values in turn. */
static void writes(const u32 *list)
{
	for (; *list; list += 2)
		model_write32(gpu, list[0], list[1]);
}

static void upload(u32 address, const u32 words[16])
{
	model_write32(gpu, address, 0);
	for (unsigned int i = 0; i < 16; i++)
		model_write32(gpu, address + 4, words[i]);
}

static void create(const char *name, u32 size)
{
	static const struct model_env env = { .gpu_write = gpu_write, .gpu_read = gpu_read };

	free(gpu);
	gpu = model_init(calloc(1, model_size(name)), name, &env, 0);
	memset(ring, 0, sizeof(ring));
	mapped = true;
	sample_size = size;
	set("gpu_mhz=1000");
	WRITES(SPM_CNTL, INTERVAL << 16, 0x37204, 0x1000, 0x37208, 0x1234,
	       RING_SIZE, 32 + SLOTS * size, ACCUM_MODE, 0, 0x31100, 0xc362c688);
}

/* GL2C 5 at 8 and 32; TCP 37 at 64 and 96; SQG 1 at 66 and 98. */
static void navi10(void)
{
	create("navi10", 128);
	WRITES(0x37390, 1, 0x36780, 0x7f, 0x3727c, 0x200, 0x37280, 0x204);
	upload(0x37224, (u32[16]) { 0xf0f0f0f0, 0xf0f0f0f0, 0x2a00, [8] = 0x2a01 });
	WRITES(INDEX, 0x60010000, 0x36700, 0x30f12c);
	upload(0x3721c, (u32[16]) { 0x02403dc0, [8] = 0x02413dc1 });
	WRITES(INDEX, 0xa0000005, 0x36e00, 0x108c03, 0x36e04, 0,
	       INDEX, 0x00010121, 0x36d00, 0x104809, 0x36d04, 0, INDEX, BROADCAST);
}

/* GL2C 21 at 8, 32, 10, 34 and 12; TCP 45 at 192; SQ_WGP 23 at 194 and 224. */
static void gfx11(u32 simds)
{
	create("navi31", 448);
	WRITES(0x36780, 0x55, 0x36760, 0x55, 0x37210, 0, 0x3721c, 0x0202000e);
	upload(0x37220, (u32[16]) { 0xf841f840, 0xf843f842, 0x42a242a0, 0x42a4, [8] = 0x42a342a1 });
	WRITES(INDEX, 0x60020000);
	upload(0x37228, (u32[16]) { 0x8cc03ca0, [8] = 0x8cc1 });
	WRITES(INDEX, 0xa0000015, 0x36e00, 0x10ac03, 0x36e04, 0x19063, 0x36e08, 0x100065,
	       0x36e0c, 0, INDEX, 0x00020109, 0x36d00, 0x100009, 0x36d04, 0);
	for (u32 simd = 0; simd < simds; simd++)
		WRITES(INDEX, 0x0002010c + simd, 0x36700, 0x10010e, 0x36704, 0x10010f);
	WRITES(INDEX, BROADCAST);
}

static void navi31(void)
{
	gfx11(4);
}

static void pass(u64 ns)
{
	model_advance(gpu, model_now(gpu) + ns);
}

/* Starts, and waits until @samples have landed. */
static void run(u32 samples)
{
	WRITES(CONTROL, 0x10);
	pass(samples * INTERVAL + 1000);
}

static u32 at(u32 sample, u32 offset)
{
	const u8 *p = ring + 32 + sample * sample_size + offset;

	return p[0] | p[1] << 8;
}

static u32 header(void)
{
	return ring[0] | ring[1] << 8;
}

static void assert_violation(const char *words)
{
	char text[MODEL_REPLY_SIZE];

	assert_int_equal(model_get(gpu, "violation.0", text), MODEL_OK);
	if (!strstr(text, words))
		fail_msg("\"%s\" is not in: %s", words, text);
}

static void noise_is_bounded_and_true(void **state)
{
	u64 sum = 0, plain = 0;
	char key[32];

	navi10();
	set("noise=20");
	run(SLOTS - 1);
	for (u32 i = 0; i < SLOTS - 1; i++) {
		snprintf(key, sizeof(key), "count.GL2C.5.3.%u", i);
		assert_in_range(at(i, 8), get(key) - get(key) / 5, get(key) + get(key) / 5);
		sum += at(i, 8);
		plain += get(key);
	}
	assert_int_not_equal(sum, plain);
	assert_int_equal(get("total.GL2C.5.3"), sum);
}

static void gfx10_routes(void **state)
{
	navi10();
	run(2);
	assert_int_equal(header(), 256);
	assert_int_equal(at(1, 0) - at(0, 0), 410);
	assert_int_equal(at(1, 8), get("count.GL2C.5.0x03.1"));
	assert_int_equal(at(1, 32), get("count.GL2C.5.0x23.1"));
	assert_int_equal(at(1, 64), get("count.TCP.37.0x09.1"));
	assert_int_equal(at(1, 96), get("count.TCP.37.0x12.1"));
	assert_int_equal(at(1, 66) | at(1, 98) << 16, get("count.SQG.1.0x12c.1"));
	assert_int_equal(at(0, 8) + at(1, 8), get("total.GL2C.5.3"));
	assert_int_equal(get("violations"), 0);
}

static void gfx11_routes(void **state)
{
	navi31();
	run(1);
	assert_int_equal(header(), 14);
	assert_int_equal(at(0, 32), get("count.GL2C.21.0x2b.0"));
	assert_int_equal(at(0, 34), get("count.GL2C.21.0x64.0"));
	assert_int_equal(at(0, 12), get("count.GL2C.21.0x65.0"));
	assert_int_equal(at(0, 192), get("count.TCP.45.9.0"));
	assert_int_equal(at(0, 194), get("count.SQ_WGP.23.0x10e.0"));
	assert_int_equal(at(0, 224), get("count.SQ_WGP.23.0x10f.0"));
	assert_int_equal(get("violations"), 0);

	/* 36% of the 3,072 busy clocks; a quarter of those miss. */
	assert_int_equal(get("count.GL2C.0.3.0"), 1105);
	assert_int_equal(get("count.GL2C.0.0x2b.0"), 276);
	assert_int_equal(get("count.CPG.0.0.3"), INTERVAL);
}

static void harvested_engines_take_no_number(void **state)
{
	create("navi21", 96);
	set("se_mask=0xd");
	WRITES(0x37390, 1, 0x3727c, 0x20000, 0x37280, 0x103, INDEX, 0x60020000);
	upload(0x3721c, (u32[16]) { 0x3dc0 });
	WRITES(INDEX, 0x0002010d, 0x36d00, 0x100009, 0x36d04, 0, INDEX, BROADCAST);
	run(1);
	assert_int_equal(at(0, 32), get("count.TCP.37.9.0"));
	assert_int_equal(model_read32(gpu, 0x8924), 0xc00);
	assert_int_equal(model_value(gpu, "rate.TCP.60.9", &(u64){ 0 }), MODEL_NO_KEY);

	WRITES(CONTROL, 0, 0x3727c, 0x200, CONTROL, 0x10);
	assert_violation("absent engine");
}

static void wrong_routes_give_wrong_data(void **state)
{
	gfx11(1);
	WRITES(0x37220, 2, 0x37224, 0x428042a1, INDEX, 0x00020109, 0x36d00, 9, INDEX, BROADCAST);
	run(1);
	assert_int_not_equal(at(0, 8), get("count.GL2C.21.0x2b.0"));
	assert_int_not_equal(at(0, 10), get("count.GL2C.20.3.0"));
	assert_int_not_equal(at(0, 192), get("count.TCP.45.9.0"));
	assert_int_equal(at(0, 194), get("count.SQ_WGP.23.0x10e.0") / 4);
}

static void a_foreign_index_misdirects_writes(void **state)
{
	navi31();
	set("foreign_index=0xa0000003");
	set("foreign_after=1");
	WRITES(INDEX, 0xa0000015, 0x36e00, 0x100001);
	assert_int_equal(model_read32(gpu, INDEX), 0xa0000003);
	assert_int_equal(model_read32(gpu, 0x36e00), 0x100001);
	run(1);
	assert_int_equal(at(0, 8), get("count.GL2C.21.3.0"));
}

static void counters_clamp_or_accumulate(void **state)
{
	navi31();
	set("gain=100");
	WRITES(INDEX, 0x4002010c, 0x36700, 0x200003, 0x36704, 0x100007, INDEX, BROADCAST);
	run(3);
	assert_int_equal(at(2, 8), 0xffff);
	assert_int_equal(at(2, 194), get("total.SQ_WGP.23.3") % 65536);
	assert_int_not_equal(at(2, 224), 0xffff);
}

static void a_level_does_not_add_up(void **state)
{
	navi31();
	WRITES(INDEX, 0x4002010c, 0x36700, 0x200007, INDEX, BROADCAST);
	run(3);
	assert_int_not_equal(at(0, 194), 0);
	assert_int_equal(at(0, 194) + at(1, 194) + at(2, 194), get("total.SQ_WGP.23.7"));
}

static void bad_starts_give_no_samples(void **state)
{
	static const struct {
		void (*chip)(void);
		u32 offset, value;
		const char *words;
	} cases[] = {
		{ navi31, 0x3721c, 0x0202000d, "sum of the segments" },
		{ navi31, SPM_CNTL, 31 << 16, "below 32" },
		{ navi31, SPM_CNTL, INTERVAL << 16 | 0x3000, "ring mode" },
		{ navi31, 0x37204, 0x1010, "aligned" },
		{ navi31, RING_SIZE, 448, "too small" },
		{ navi31, ACCUM_MODE, 4, "ACCUM_MODE" },
		{ navi31, INDEX, 0, "broadcast" },
		{ navi10, 0x37390, 0, "clock gating" },
		{ navi10, 0x37280, 0x2123, "longer than" },
	};

	for (unsigned int i = 0; i < MODEL_COUNT(cases); i++) {
		cases[i].chip();
		WRITES(cases[i].offset, cases[i].value);
		run(1);
		assert_violation(cases[i].words);
		assert_int_equal(header(), 0);
	}
}

static void bad_writes_are_violations(void **state)
{
	static const struct {
		u32 offset, value;
		const char *words;
	} cases[] = {
		{ 0x3727c, 0, "lacks" },
		{ 0x2a608, 0, "not a profiler's" },
		{ 0x31100, 3 << 24, "graphics driver's bits" },
		{ RING_SIZE, 4096, "while sampling" },
		{ CONTROL, 0x30, "unknown SPM state" },
	};

	for (unsigned int i = 0; i < MODEL_COUNT(cases); i++) {
		navi31();
		run(1);
		WRITES(cases[i].offset, cases[i].value);
		assert_violation(cases[i].words);
	}
}

static void the_ring_wraps_splits_and_overruns(void **state)
{
	navi31();
	set("late_wrap");
	set("overrun=32");
	run(SLOTS);
	assert_int_equal(header(), SLOTS * 14);
	pass(INTERVAL);
	assert_int_equal(header(), 14);
	assert_int_equal(at(0, 8), get("count.GL2C.21.3.0"));
	assert_int_equal(at(SLOTS, 8), get("count.GL2C.21.3.4"));
	assert_int_equal(at(0, 32), get("count.GL2C.21.0x2b.4"));

	navi10();
	WRITES(RING_SIZE, 32 + 128 + 64);
	run(2);
	assert_int_equal(header(), 64);
	assert_int_equal(at(0, 0), get("count.TCP.37.9.1"));
	set("bad_pointer=0x7777");
	assert_int_equal(header(), 0x7777);
}

static void only_gfx10_rewinds_at_a_reset(void **state)
{
	navi10();
	run(2);
	WRITES(CONTROL, 0);
	run(1);
	assert_int_equal(header(), 128);
	assert_int_equal(at(0, 66), 0);

	navi31();
	run(2);
	WRITES(CONTROL, 0x20, CONTROL, 0);
	run(1);
	assert_int_equal(header(), 3 * 14);
}

static void a_write_lands_after_the_stop(void **state)
{
	navi31();
	WRITES(CONTROL, 0x10);
	pass(INTERVAL);
	WRITES(CONTROL, 0x20, CONTROL, 0);
	mapped = false;
	pass(1000);
	assert_violation("unmapped");

	navi31();
	set("vmid=0");
	run(1);
	assert_violation("VMID");
}

static void gfx10_stop_kills_sqg(void **state)
{
	navi10();
	run(1);
	WRITES(CONTROL, 0x20);
	assert_violation("stopped state");
	set("reset");
	assert_int_equal(get("rate.SQG.1.0x12c"), 0);
	set("power_loss");
	assert_int_not_equal(get("rate.SQG.1.0x12c"), 0);
}

static void the_companion_holds_the_switches(void **state)
{
	navi31();
	set("stop_event");
	run(1);
	assert_int_equal(at(0, 192), 0);
	assert_int_not_equal(at(0, 8), 0);
	set("window");
	assert_int_equal(get("rate.CB.0.1"), 0);
	assert_int_not_equal(get("rate.DB.0.1"), 0);

	set("pstate=0");
	pass(INTERVAL);
	assert_int_not_equal(at(1, 0), 0);
	assert_int_equal(at(1, 8), 0);

	set("gfxoff");
	WRITES(CONTROL, 0);
	pass(INTERVAL);
	assert_int_equal(model_read32(gpu, CONTROL), 0x10);
	assert_int_equal(get("reports"), 2);
	set("reset");
	assert_int_equal(get("running"), 0);
	assert_int_equal(model_read32(gpu, ACCUM_MODE), 0x7fe004);
}

static void packets_write_registers(void **state)
{
	navi31();
	assert_true(PACKETS(EVENT, 0x407, SET, REG(INDEX), 0xa0000015,
			    0xc0027904, REG(0x36e00), 0x100007, 9,
			    SET, REG(INDEX), 0x60020000, SET_ALWAYS, REG(0x37228), 20,
			    0xc0043700, 0x110000, 0x3722c / 4, 0, 0x1111, 0x2222,
			    SET, REG(INDEX), BROADCAST, 0xffff1000, 0xc0011000, 0, 0,
			    0xc0044000, 0x405, 0x100003, 0, 0x36008 / 4, 0,
			    SET, REG(CONTROL), 0x10));
	assert_int_equal(get("select.GL2C.21.0"), 0x100007);
	assert_int_equal(get("select.GL2C.21.1"), 9);
	assert_int_not_equal(get("select.GL2C.20.1"), 9);
	assert_int_equal(get("select.CPG.0.0"), 0x100003);
	assert_int_equal(get("select.SQ_WGP.23.1.3"), 0x10010f);
	assert_int_equal(get("muxsel.2.20"), 0x1111);
	assert_int_equal(get("muxsel.2.21"), 0x2222);
	assert_int_equal(get("muxsel.global.3"), 0x42a4);
	pass(INTERVAL + 1000);
	assert_int_equal(at(0, 8), get("count.GL2C.21.7.0"));
}

static void bad_packets_are_violations(void **state)
{
	static const struct {
		u32 count, words[6];
		const char *rule;
	} cases[] = {
		{ 3, { SET, REG(0x36e00), 1 }, "RESET_FILTER_CAM" },
		{ 3, { SET, REG(0x37228), 0 }, "RESET_FILTER_CAM" },
		{ 3, { SET, REG(0x3b120), 0x607ff }, "privileged" },
		{ 3, { SET, REG(0x37214), 0 }, "privileged" },
		{ 5, { 0xc0033700, 0x100000, 0x81cc / 4, 0, 1 }, "privileged" },
		{ 5, { 0xc0033700, 0x10000, 0x37224 / 4, 0, 1 }, "confirmed" },
		{ 3, { SET, REG(0x31100), 3 << 24 }, "graphics driver's bits" },
		{ 3, { SET, REG(INDEX), 0 }, "off broadcast" },
		{ 2, { SET, REG(CONTROL), 0 }, "wrong length" },
		{ 2, { 0xc0001500, 0 }, "unknown packet" },
		{ 1, { 0 }, "unknown packet" },
		{ 2, { EVENT, 0x07 }, "event index" },
		{ 2, { EVENT, 0x16 }, "unknown event" },
		{ 3, { SET_SH, 0x20c, 0 }, "shader register" },
	};

	for (unsigned int i = 0; i < MODEL_COUNT(cases); i++) {
		navi31();
		assert_false(model_run_packets(gpu, cases[i].words, cases[i].count));
		assert_violation(cases[i].rule);
	}
}

/* Mesa's preamble for GFX12 clears the compute enable. The truth goes on counting. */
static void the_window_needs_the_event_and_the_enable(void **state)
{
	navi31();
	set("window=0");
	PACKETS(SET_SH, 0x20b, 1);
	run(1);
	PACKETS(EVENT, 0x17);
	pass(INTERVAL);
	PACKETS(SET_SH, 0x20b, 0);
	pass(INTERVAL);
	assert_int_equal(at(0, 192), 0);
	assert_int_equal(at(1, 192), get("count.TCP.45.9.1"));
	assert_int_equal(at(2, 192), 0);
	assert_true(get("total.TCP.45.9") > 2 * at(1, 192));
}

static void beside_amdgpu(void)
{
	navi31();
	set("owner=amdgpu");
	assert_true(PACKETS(SET, REG(CONTROL), 0x10));
}

static void beside_amdgpu_mmio_may_only_stop(void **state)
{
	static const u32 forbidden[][2] = {
		{ INDEX, BROADCAST }, { 0x36e00, 1 }, { 0x37224, 0 }, { CONTROL, 0x10 },
		{ RING_SIZE, 64 },
	};

	for (unsigned int i = 0; i < MODEL_COUNT(forbidden); i++) {
		beside_amdgpu();
		WRITES(CONTROL, 0x20, CONTROL, 0, RING_SIZE, 0, 0x36780, 0);
		assert_int_equal(get("violations"), 0);
		WRITES(forbidden[i][0], forbidden[i][1]);
		assert_violation("needs a packet");
	}
}

static void an_idle_core_powers_down(void **state)
{
	u64 reports;

	beside_amdgpu();
	set("pstate=0");
	pass(100 * MODEL_MS - 1);
	assert_int_equal(model_read32(gpu, CONTROL), 0x10);
	pass(1);
	reports = get("reports");
	pass(MODEL_MS);
	assert_int_equal(get("reports"), reports);
	assert_int_not_equal(model_read32(gpu, 0x5a8b8), ~0U);
	assert_int_equal(get("violations"), 0);
	assert_int_equal(model_read32(gpu, CONTROL), ~0U);
	assert_violation("powered down");

	WRITES(CONTROL, 0);
	set("core_busy=1ms");
	pass(MODEL_MS);
	assert_true(get("reports") > reports);
}

static void a_job_chains_to_mapped_packets_only(void **state)
{
	static const u32 chained[8] = { SET_ALWAYS, REG(0x36008), 0x100005, 0xc0031000 };

	navi31();
	memcpy(ring + 4096, chained, sizeof(chained));
	assert_true(PACKETS(0xc0023f00, 0x2000, 0x1234, 0x900008));
	assert_int_equal(get("select.CPG.0.0"), 0x100005);
	assert_false(PACKETS(0xc0023f00, 0x2000, 0x1234, 0x900007));
	assert_false(PACKETS(0xc0023f00, 0x2000, 0x1234, 0x900008, 0xffff1000));
	set("job_space=1");
	assert_false(PACKETS(0xc0023f00, 0x2000, 0x1234, 0x900008));
}

static void every_chip_fits_its_tables(void **state)
{
	static const char *const names[] = {
		"navi10", "navi21", "navi31", "navi33", "strix", "navi48"
	};

	for (unsigned int i = 0; i < MODEL_COUNT(names); i++) {
		create(names[i], 32);
		assert_int_equal(get("violations"), i == MODEL_COUNT(names) - 1);
	}
	assert_violation("0x31100");
}

static int destroy(void **state)
{
	free(gpu);
	return 0;
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(noise_is_bounded_and_true),
		cmocka_unit_test(gfx10_routes),
		cmocka_unit_test(gfx11_routes),
		cmocka_unit_test(harvested_engines_take_no_number),
		cmocka_unit_test(wrong_routes_give_wrong_data),
		cmocka_unit_test(a_foreign_index_misdirects_writes),
		cmocka_unit_test(counters_clamp_or_accumulate),
		cmocka_unit_test(a_level_does_not_add_up),
		cmocka_unit_test(bad_starts_give_no_samples),
		cmocka_unit_test(bad_writes_are_violations),
		cmocka_unit_test(the_ring_wraps_splits_and_overruns),
		cmocka_unit_test(only_gfx10_rewinds_at_a_reset),
		cmocka_unit_test(a_write_lands_after_the_stop),
		cmocka_unit_test(gfx10_stop_kills_sqg),
		cmocka_unit_test(the_companion_holds_the_switches),
		cmocka_unit_test(packets_write_registers),
		cmocka_unit_test(bad_packets_are_violations),
		cmocka_unit_test(the_window_needs_the_event_and_the_enable),
		cmocka_unit_test(beside_amdgpu_mmio_may_only_stop),
		cmocka_unit_test(an_idle_core_powers_down),
		cmocka_unit_test(a_job_chains_to_mapped_packets_only),
		cmocka_unit_test(every_chip_fits_its_tables),
	};

	return cmocka_run_group_tests(tests, NULL, destroy);
}
