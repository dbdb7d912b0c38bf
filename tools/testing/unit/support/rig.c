// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rig.h"

struct rig rig;

static bool is_one_of(const char *names)
{
	char name[4];

	snprintf(name, sizeof(name), "%s", rig.name);
	return strstr(names, name);
}

static bool is_xe2(void)
{
	return is_one_of("lnl bmg ptl wcl");
}

static bool has_media_gt(void)
{
	return is_xe2() || is_one_of("mtl arl");
}

static bool dma_write(void *context, u64 address, const void *data, u32 size)
{
	assert_in_range(address % 4096 + size, 1, 4096);
	if (address - RIG_BUS >= RIG_MEMORY)
		return false;

	memcpy(rig.memory + (address - RIG_BUS), data, size);
	return true;
}

static void interrupt(void *context)
{
	rig.interrupts++;
}

static bool out_of_time(void *context)
{
	return rig.out_of_time;
}

static void destroy(void)
{
	free(rig.m);
	memset(&rig, 0, sizeof(rig));
}

int rig_teardown(void **state)
{
	char text[MODEL_REPLY_SIZE];
	bool violated = rig.m && model_get(rig.m, "violation.0", text) == MODEL_OK;

	if (violated)
		print_error("%s: %s", rig.name, text);
	destroy();
	return violated ? -1 : 0;
}

void rig_create(const char *name)
{
	static const struct model_env env = {
		.dma_write = dma_write, .interrupt = interrupt, .out_of_time = out_of_time,
	};

	assert_int_equal(rig_teardown(NULL), 0);
	assert_int_not_equal(model_size(name), 0);
	rig.name = name;
	rig.m = model_init(calloc(1, model_size(name)), name, &env, MODEL_SECOND);
}

void rig_expect(const char *words)
{
	char text[MODEL_REPLY_SIZE];

	if (model_get(rig.m, "violation.0", text) != MODEL_OK || !strstr(text, words))
		fail_msg("%s: expected \"%s\", got \"%s\"", rig.name, words, text);
	destroy();
}

void rig_set(const char *setting)
{
	assert_int_equal(model_set(rig.m, setting), MODEL_OK);
}

u64 rig_get(const char *key)
{
	u64 value = 0;

	assert_int_equal(model_value(rig.m, key, &value), MODEL_OK);
	return value;
}

void rig_wait(u64 ns)
{
	u64 until = model_now(rig.m) + ns;

	while (model_advance(rig.m, until) < until)
		;
}

void rig_write(u32 offset, u32 value)
{
	if (offset != rig.tamper)
		model_write32(rig.m, offset, value);
	else if (rig.flip)
		model_write32(rig.m, offset, value ^ rig.flip);
}

u32 rig_read(u32 offset)
{
	for (unsigned int i = 0; i < 4 && is_one_of("lnl ptl wcl"); i++)
		rig_write(0x130030, 0);
	return model_read32(rig.m, offset);
}

void rig_wake(void)
{
	rig_write(0xa188, 0x20002);
	rig_write(0xa278, 0x20002);
	if (has_media_gt()) {
		rig_write(0x38a188, 0x20002);
		rig_write(0x38a540, 0x20002);
	}
	rig_wait(5 * MODEL_US);
}

void rig_map(void)
{
	u64 pat = is_xe2() ? 2 : has_media_gt() ? 3 : 0;

	for (u32 at = 0; at < RIG_MEMORY; at += 4096) {
		if (is_xe2() && !(at / 4096 % 63))
			rig_write(is_one_of("bmg") ? 0xd8c : 0x380d8c, 0);
		model_write64(rig.m, RIG_ENTRY(RIG_GGTT + at), pat << 52 | (RIG_BUS + at) | 1);
	}
}

void rig_open(u32 unit)
{
	bool media = unit != RIG_OAG;

	rig_wake();
	rig_map();
	if (is_one_of("dg2")) {
		rig_write(0xe4f0, 0x200020);
		rig_write(0xe4f4, 0x10001);
	}
	rig_write(unit + DEBUG, is_xe2() ? 0x71e221e0 : 0x50620060);
	rig_write(media ? unit + 0x28 : 0x2b28, RIG_EXPONENT << 2 | 3);
	rig_write(media ? 0x388718 : 0x8718, 0x60000000);
	if (media && is_one_of("ptl wcl"))
		rig_write(0x1c2e00, 0x10);
}

void rig_point(u32 unit)
{
	rig_write(unit + STATUS, 0);
	rig_write(unit + HEAD, RIG_GGTT);
	rig_write(unit + BUFFER, RIG_GGTT | 1);
	rig_write(unit + TAIL, RIG_GGTT);
}

void rig_start(u32 unit, u32 control)
{
	rig_open(unit);
	rig_point(unit);
	rig_write(unit + CONTROL, control);
}

void rig_steer(unsigned int core, bool multicast)
{
	u32 all = (u32)multicast << 31;

	if (!is_xe2()) {
		rig_write(0xfdc, all | core / 8 << 27 | core % 8 << 24);
		return;
	}
	assert_int_equal(rig_read(0xfd0), 1);
	rig_write(0xfd4, all | core / 4 << 8 | core % 4);
}

void rig_unsteer(void)
{
	rig_write(is_xe2() ? 0xfd4 : 0xfdc, 0x80000000);
	if (is_xe2())
		rig_write(0xfd0, 1);
}

/* With 128 KiB for each core, so at most the first eight may be there. */
void rig_start_stall(void)
{
	rig_wake();
	rig_map();
	if (!is_xe2())
		rig_write(0xe4f4, 0x10001);

	for (unsigned int core = 0; core < 8; core++) {
		u32 report;

		if (!(rig_get("cores") >> core & 1))
			continue;
		rig_steer(core, true);
		report = rig_read(0xe528);
		rig_unsteer();
		rig_steer(core, false);
		rig_write(0xe528, is_xe2() ? 0x20000 : 0x20002);
		rig_write(0xe52c, 0xfffc0000 | (report & 0xfffc));
		rig_unsteer();
	}
	rig_write(0xe53c, is_xe2() ? 0x3ff0031 : 0x3ff0011);
	rig_write(0xe524, 0);
	rig_write(0xe520, RIG_GGTT | 2);
}

void rig_until(u64 reports)
{
	while (rig_get("reports") < reports) {
		assert_int_not_equal(model_next_event(rig.m), MODEL_NEVER);
		model_advance(rig.m, model_next_event(rig.m));
	}
}

u32 rig_u32(size_t offset)
{
	u32 value;

	memcpy(&value, rig.memory + offset, sizeof(value));
	return value;
}

u64 rig_u64(size_t offset)
{
	return rig_u32(offset) | (u64)rig_u32(offset + 4) << 32;
}
