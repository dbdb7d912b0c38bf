// SPDX-License-Identifier: GPL-2.0-only
/* What the Intel back end makes of fuses, straps, steppings and the owner's choices. */

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "native/native.h"

#define MS		1000000ULL
#define OAG		GPUPERF_UNIT_ID(GPUPERF_UNIT_OAG, 0, 0)
#define OAM0		GPUPERF_UNIT_ID(GPUPERF_UNIT_OAM, 0, 0)
#define STALL		GPUPERF_UNIT_ID(GPUPERF_UNIT_STALL, 0, 0)
#define ABSENT		UINT64_MAX
#define COUNT(array)	(sizeof(array) / sizeof(*(array)))

static struct native_gpu *gpu;
static struct file *file;

static int unplug(void **state)
{
	if (gpu) {
		native_close(file);
		native_destroy(gpu);
	}
	gpu = NULL;
	return 0;
}

static void plug(const char *model)
{
	unplug(NULL);
	gpu = native_create(model);
	file = native_open(gpu);
}

static __u64 property(__u32 id)
{
	struct gpuperf_property all[64];
	struct gpuperf_topology topology = { sizeof(topology), COUNT(all), (uintptr_t)all };

	assert_int_equal(native_ioctl(file, GPUPERF_IOC_TOPOLOGY, &topology), 0);
	for (__u32 i = 0; i < topology.nr_properties; i++)
		if (all[i].id == id)
			return all[i].value;
	return ABSENT;
}

static struct gpuperf_unit_info unit_at(__u32 index)
{
	struct gpuperf_unit_info unit = { .size = sizeof(unit), .index = index };

	native_ioctl(file, GPUPERF_IOC_UNIT_INFO, &unit);
	return unit;
}

static __u64 records[1 << 15];

/* Run a unit for 20 ms. Returns how many of its records, of @size bytes each, are in records[]. */
static size_t run_unit(__u32 unit, size_t *size)
{
	struct gpuperf_config config = { .size = sizeof(config), .unit = unit };
	ssize_t bytes;

	assert_int_equal(native_ioctl(file, GPUPERF_IOC_CONFIG, &config), 0);
	assert_int_equal(native_ioctl(file, GPUPERF_IOC_START, NULL), 0);
	native_step(gpu, 20 * MS);
	assert_int_equal(native_ioctl(file, GPUPERF_IOC_STOP, NULL), 0);
	bytes = native_read(file, records, sizeof(records));
	assert_true(bytes > 0);
	*size = config.record_size;
	return bytes / *size;
}

/* An L3 node is four banks, and a copy engine serves an even node and the next. */
static void caches_give_the_figures_of_intels_library(void **state)
{
	static const struct {
		const char *model;
		__u64 banks, nodes, copy_engines, sqidis;
	} cases[] = {
		{ "lnl", 8, 2, 1, 2 },
		{ "bmg,reg.0x9118=0x3f00f0", 24, 6, 3, 6 },
		{ "bmg,reg.0x9118=0x1600f0", 12, 3, 3, 3 },
		{ "bmg,reg.0x9118=0xf0030", 8, 4, 2, 4 },
		{ "ptl", 8, 2, 1, 2 },
		{ "ptl,reg.0x9130=0xf", 4, 1, 1, 1 },
		{ "ptl:0xb0a0", 4, 1, 1, 2 },
		{ "wcl", 4, 1, 1, 2 },
	};

	for (size_t i = 0; i < COUNT(cases); i++) {
		plug(cases[i].model);
		assert_int_equal(property(GPUPERF_PROP_L3_BANKS), cases[i].banks);
		assert_int_equal(property(GPUPERF_PROP_L3_NODES), cases[i].nodes);
		assert_int_equal(property(GPUPERF_PROP_COPY_ENGINES), cases[i].copy_engines);
		assert_int_equal(property(GPUPERF_PROP_SQIDI), cases[i].sqidis);
	}
	plug("ptl,cores=0xfc0");
	assert_int_equal(property(GPUPERF_PROP_GEOMETRY_PIPES), 1);
	assert_int_equal(property(GPUPERF_PROP_COLOR_PIPES), 2);
}

/* How many different ids the reports of a run have, in the bits of @mask. */
static size_t count_context_ids(__u32 mask)
{
	size_t size, count = run_unit(OAG, &size), nr_ids = 0;
	__u32 ids[256];

	for (size_t n = 0; n < count; n++) {
		const __u32 *report = (void *)records + n * size + sizeof(struct gpuperf_record);
		size_t i = 0;

		ids[nr_ids] = report[2] & mask;
		while (ids[i] != ids[nr_ids])
			i++;
		nr_ids += i == nr_ids;
	}
	return nr_ids;
}

static void the_context_mask_keeps_only_an_identity(void **state)
{
	static const char workload[] = "workload=1ms:50:0x80/1ms:50:0x100/1ms:50:0x180";

	plug("adl,owner=i915");
	native_set(gpu, "%s", workload);
	assert_in_range(count_context_ids(UINT32_MAX), 10, 30);
	assert_int_equal(count_context_ids(property(GPUPERF_PROP_CONTEXT_MASK)), 3);

	plug("adl,owner=i915,submission=execlists");
	native_set(gpu, "%s", workload);
	assert_int_equal(count_context_ids(UINT32_MAX), 2);
	assert_int_equal(property(GPUPERF_PROP_CONTEXT_MASK), 0);

	plug("lnl,owner=xe");
	assert_int_equal(property(GPUPERF_PROP_CONTEXT_MASK), 0x7fff80);
	plug("lnl");
	assert_true(property(GPUPERF_PROP_CONTEXT_MASK) == ABSENT);
}

static void stall_sampling_allows_for_a_gap_in_the_slices(void **state)
{
	static const struct {
		const char *model;
		__u64 chicken;
	} cases[] = {
		{ "bmg,cores=0x101", 0x20 }, { "lnl,cores=0x10", 0x20 }, { "ptl,cores=0x40", 0x20 },
		{ "bmg,cores=0x18", 0 }, { "wcl,cores=0x40", 0 },
	};
	size_t size;

	for (size_t i = 0; i < COUNT(cases); i++) {
		plug(cases[i].model);
		run_unit(STALL, &size);
		assert_int_equal(native_get(gpu, "reg.0xe5f4"), cases[i].chicken);
	}
}

static void rings_stay_within_a_small_page_table(void **state)
{
	static const struct {
		const char *model;
		__u64 ring;
	} cases[] = {
		{ "tgl,ggtt_size=2M", 0x10000000 }, { "tgl,ggtt_size=4M", 0x20000000 },
		{ "adl,owner=i915,ggtt_size=2M", 0x3fc00000 },
		{ "dg2,owner=i915,ggtt_size=4M", 0x7fc00000 },
	};
	size_t size;

	for (size_t i = 0; i < COUNT(cases); i++) {
		plug(cases[i].model);
		run_unit(OAG, &size);
		assert_int_equal(native_get(gpu, "reg.0xdb08") & ~0x3f, cases[i].ring);
	}
}

static void a_media_unit_runs_on_its_own_gts_clock(void **state)
{
	const struct gpuperf_record *last;
	size_t size, count;

	plug("lnl,reg.0x380d00=0x16");
	assert_int_equal(unit_at(0).tick_hz, 19200000);
	assert_int_equal(unit_at(1).tick_hz, 38400000);
	count = run_unit(OAM0, &size);
	last = (void *)records + (count - 1) * size;
	assert_in_range(last->time_ns + 1000 - native_get(gpu, "last_ns.oam0"), 0, 2000);
}

/* Meteor Lake at media stepping B0, whose firmware leaves media C6 on. */
static void an_owner_cannot_make_a_broken_media_unit_look_usable(void **state)
{
	plug("mtl,owner=i915,reg.0x380d8c=0x3400004,reg.0x38a094=0x40000");
	assert_int_equal(unit_at(1).id, 0);
	plug("mtl,owner=i915,reg.0x38a094=0x40000");
	assert_int_equal(unit_at(1).id, OAM0);
}

static void wildcat_lake_has_the_units_of_panther_lake(void **state)
{
	size_t size;

	for (__u32 index = 0; index < 4; index++) {
		plug("wcl:0xfd81,owner=xe");
		run_unit(unit_at(index).id, &size);
	}
	assert_int_equal(unit_at(3).id, STALL);
}

/* A bit for each slice that the metrics of a file depend on. */
static __u64 slices_in_file(const char *chip)
{
	char path[64], *line = NULL;
	__u64 slices = 0;
	size_t size;
	FILE *xml;

	snprintf(path, sizeof(path), "build/metrics/mesa/oa-%.16s.xml", chip);
	xml = fopen(path, "r");
	assert_non_null(xml);
	while (getline(&line, &size, xml) > 0) {
		const char *name = strstr(line, "availability=\"$GtSlice");

		if (name)
			slices |= 1 << atoi(name + strlen("availability=\"$GtSlice"));
	}
	free(line);
	fclose(xml);
	return slices;
}

/* On a part that lacks those slices, most of the file's sets would hold nothing but clocks. */
static void whole_dies_have_the_slices_that_mesa_expects(void **state)
{
	static const char *const models[] = { "dg2:0x56a5", "dg2:0x56a3", "mtl:0x7d45", "mtl" };
	struct gpuperf_device_info info = { .size = sizeof(info) };

	for (size_t i = 0; i < COUNT(models); i++) {
		__u64 slices = 0;

		plug(models[i]);
		assert_int_equal(native_ioctl(file, GPUPERF_IOC_DEVICE_INFO, &info), 0);
		for (unsigned int slice = 0; slice < 16; slice++)
			if (property(GPUPERF_PROP_CORE_MASK) >> 4 * slice & 0xf)
				slices |= 1 << slice;
		assert_int_equal(slices, slices_in_file(info.chip));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(caches_give_the_figures_of_intels_library),
		cmocka_unit_test(the_context_mask_keeps_only_an_identity),
		cmocka_unit_test(stall_sampling_allows_for_a_gap_in_the_slices),
		cmocka_unit_test(rings_stay_within_a_small_page_table),
		cmocka_unit_test(a_media_unit_runs_on_its_own_gts_clock),
		cmocka_unit_test(an_owner_cannot_make_a_broken_media_unit_look_usable),
		cmocka_unit_test(wildcat_lake_has_the_units_of_panther_lake),
		cmocka_unit_test(whole_dies_have_the_slices_that_mesa_expects),
	};

	return cmocka_run_group_tests(tests, NULL, unplug);
}
