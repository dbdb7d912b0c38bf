// SPDX-License-Identifier: GPL-2.0-only
/*
 * Upstream as an oracle. For each platform, OA unit and format, xe's own code
 * must cause no violation in the model and get reports of the size it expects,
 * and gpuperf must make the same register writes in the same order.
 */

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "tables.h"
#include "xe.h"

#define MEDIA_GT	0x380000
#define NR_REGISTERS	300
#define MAX_WRITES	1024

static const struct platform {
	const char *model;
	unsigned int graphics_version;
	bool discrete;
} platforms[] = {
	{ "tgl", 1200 }, { "rkl", 1200 }, { "adl", 1200 }, { "dg1", 1210, true },
	{ "dg2", 1255, true }, { "dg2:0x56a5", 1255, true }, { "dg2:0x56a3", 1255, true },
	{ "pvc:0x0bda", 1260, true }, { "mtl", 1271 }, { "arl", 1274 }, { "lnl", 2004 },
	{ "bmg", 2001, true }, { "ptl", 3000 }, { "wcl", 3003 },
};

/* What lies outside xe_oa.c, and so is left out on both sides, on either GT. */
static const struct {
	__u32 first, last;
} uncompared[] = {
	{ 0xa188, 0xa188 }, { 0xa278, 0xa278 }, { 0xa540, 0xa57c },	/* forcewake */
	{ 0xd8c, 0xd8c },						/* GGTT pacing */
	{ 0xfd0, 0xfdc },						/* steering */
	{ 0x130030, 0x130030 },						/* before reads */
};

struct writes {
	struct gpuperf_register all[MAX_WRITES];
	size_t count;
};

static void note_write(void *data, __u32 offset, __u32 value)
{
	__u32 in_gt = offset >= MEDIA_GT ? offset - MEDIA_GT : offset;
	struct writes *writes = data;

	for (size_t i = 0; i < sizeof(uncompared) / sizeof(*uncompared); i++)
		if (in_gt >= uncompared[i].first && in_gt <= uncompared[i].last)
			return;
	assert_true(writes->count < MAX_WRITES);
	writes->all[writes->count++] = (struct gpuperf_register){ offset, value };
}

static __u32 media_base(const struct xe_request *request)
{
	static const __u32 bases[] = { 0x393000, 0x394000, 0x394800 };

	return bases[request->media_unit];
}

static __u32 head_register(const struct xe_request *request)
{
	return request->media_unit < 0 ? 0xdb00 : media_base(request) + 0x1a0;
}

/* The whole list of writes that gpuperf makes and xe does not. */
static bool is_explained(const struct xe_request *request, const struct gpuperf_register *write)
{
	/* The OA interrupt's mask and its routing: xe polls. */
	if (write->offset == 0xdb14 || write->offset >> 12 == 0x190)
		return true;
	/* HEAD is moved back just after the start, to give the interrupt an even pace. */
	if (write->offset == head_register(request))
		return write->value != request->ring_address;
	/* i915 invalidates the OA TLB on all of MTL and ARL; xe only up to version 12.70. */
	return (write->offset & ~MEDIA_GT) == 0xceec && request->graphics_version > 1270 &&
	       request->graphics_version < 2000;
}

static void run_gpuperf(const char *model, __u32 unit, struct xe_request *request,
			struct writes *writes)
{
	struct native_gpu *gpu = native_create(model);
	struct file *file = native_open(gpu);
	struct gpuperf_config config = {
		.size = sizeof(config),
		.flags = request->exponent < 0 ? GPUPERF_CONFIG_NO_TIMER :
						 GPUPERF_CONFIG_NATIVE_PERIOD,
		.unit = unit,
		.format = request->format,
		.native_period = request->exponent,
		.ring_size = request->ring_size,
		.entries = (uintptr_t)request->registers,
		.nr_entries = request->nr_registers,
	};

	native_hook(gpu, &(struct native_hooks){ writes, .write = note_write });
	assert_int_equal(native_ioctl(file, GPUPERF_IOC_CONFIG, &config), 0);
	assert_int_equal(native_ioctl(file, GPUPERF_IOC_START, NULL), 0);
	native_close(file);
	native_hook(gpu, &(struct native_hooks){});
	native_destroy(gpu);

	/* xe gets its ring at the same address. */
	for (size_t i = writes->count; i--;)
		if (writes->all[i].offset == head_register(request))
			request->ring_address = writes->all[i].value;
}

static void run_xe(const char *model, const struct xe_request *request, struct writes *writes)
{
	struct native_gpu *gpu = native_bare(model);
	struct xe_run *run = xe_probe(gpu, request);
	__u64 reports;

	native_hook(gpu, &(struct native_hooks){ writes, .write = note_write });
	xe_start(run);
	native_advance(gpu, 2000000);
	reports = request->media_unit < 0 ? native_get(gpu, "reports.oag") :
					    native_get(gpu, "reports.oam%d", request->media_unit);
	assert_true(request->exponent < 0 || reports >= 10);
	assert_true(xe_reports(run) == reports);
	xe_stop(run);
	native_destroy(gpu);
}

static void compare(const char *model, __u32 unit, struct xe_request *request)
{
	static struct writes ours, theirs;
	size_t matched = 0;

	ours.count = 0;
	theirs.count = 0;
	run_gpuperf(model, unit, request, &ours);
	run_xe(model, request, &theirs);

	for (const struct gpuperf_register *our = ours.all; our < ours.all + ours.count; our++) {
		const struct gpuperf_register *their = &theirs.all[matched];

		if (matched < theirs.count && !memcmp(our, their, sizeof(*our)))
			matched++;
		else if (!is_explained(request, our))
			fail_msg("unit %#x, format %u: gpuperf writes %#x = %#x, and xe %#x = %#x",
				 unit, request->format, our->offset, our->value, their->offset,
				 their->value);
	}
	assert_int_equal(matched, theirs.count);
	assert_true(matched > NR_REGISTERS + 10);
}

/* Long enough that xe needs three register-load commands for it. */
static void make_set(const struct xe_request *request, struct gpuperf_register *set)
{
	for (__u32 i = 0; i < NR_REGISTERS; i++) {
		__u32 oag[] = { 0xd940 + i % 16 * 4, 0xe458,
				request->graphics_version < 2000 ? 0x9888 : 0x13000 + i * 4 };

		set[i].offset = request->media_unit < 0 ? oag[i % 3] :
				media_base(request) + 0x200 + i % 16 * 4;
		set[i].value = i * 0x01010101U;
	}
}

static void compare_unit(const struct platform *platform, struct file *file, __u32 unit)
{
	struct gpuperf_format_info info = { .size = sizeof(info), .unit = unit };
	struct gpuperf_register set[NR_REGISTERS];
	struct xe_request request = {
		.graphics_version = platform->graphics_version,
		.discrete = platform->discrete,
		.media_unit = GPUPERF_UNIT_TYPE(unit) == GPUPERF_UNIT_OAM ?
			      (int)GPUPERF_UNIT_INSTANCE(unit) : -1,
		.exponent = 9,
		.ring_size = 128 << 10,
		.registers = set,
		.nr_registers = NR_REGISTERS,
	};

	make_set(&request, set);
	for (; !native_ioctl(file, GPUPERF_IOC_FORMAT_INFO, &info); info.index++) {
		request.format = info.format.id;
		compare(platform->model, unit, &request);
	}

	/* No timer, and a ring large enough for the other size encoding. */
	request.exponent = -1;
	request.ring_size = 32 << 20;
	compare(platform->model, unit, &request);
}

static void compare_platform(void **state)
{
	struct gpuperf_unit_info unit = { .size = sizeof(unit) };
	const struct platform *platform = *state;
	struct native_gpu *gpu = native_create(platform->model);
	struct file *file = native_open(gpu);

	for (; !native_ioctl(file, GPUPERF_IOC_UNIT_INFO, &unit); unit.index++)
		if (GPUPERF_UNIT_TYPE(unit.id) != GPUPERF_UNIT_STALL)
			compare_unit(platform, file, unit.id);
	native_close(file);
	native_destroy(gpu);
}

int main(void)
{
	struct CMUnitTest tests[3 + sizeof(platforms) / sizeof(*platforms)] = {
		cmocka_unit_test(pci_ids_are_upstreams),
		cmocka_unit_test(replicated_registers_are_written_in_multicast),
		cmocka_unit_test(every_workaround_is_applied_or_excused),
	};

	for (size_t i = 0; i < sizeof(platforms) / sizeof(*platforms); i++)
		tests[3 + i] = (struct CMUnitTest){ platforms[i].model, compare_platform,
						    .initial_state = (void *)&platforms[i] };
	return cmocka_run_group_tests(tests, NULL, NULL);
}
