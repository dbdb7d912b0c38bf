// SPDX-License-Identifier: GPL-2.0-only
/* gpuperf's tables and the model's, against those in upstream's source. */

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include <drm/intel/pciids.h>
#include <gpuperf/intel_platforms.h>

#include "native/native.h"
#include "sim/model/model.h"
#include "tables.h"
#include "xe.h"

#define COUNT(array)	(sizeof(array) / sizeof(*(array)))
#define MEDIA_GT	0x380000

/* What xe_gt_mcr_init_early() needs. */
enum { XE_OTHER, XE_DG2, XE_PVC };
enum { XE_GT_TYPE_MAIN, XE_GT_TYPE_MEDIA };

struct xe_device {
	struct { int platform; } info;
	unsigned int graphics, media;
};

struct xe_mmio_range {
	__u32 start, end;
};

struct xe_gt {
	struct xe_device *xe;
	struct { int type; } info;
	struct {
		const struct xe_mmio_range *ranges;
		bool initialized;
	} steering[32];
};

#define gt_to_xe(gt)		((gt)->xe)
#define GRAPHICS_VERx100(xe)	((xe)->graphics)
#define GRAPHICS_VER(xe)	((xe)->graphics / 100)
#define MEDIA_VERx100(xe)	((xe)->media)
#define MEDIA_VER(xe)		((xe)->media / 100)
#define BUILD_BUG_ON(...)
#define spin_lock_init(...)
#define xe_gt_WARN_ON(...)

#include <xe_steering.h>

#define ID(id, ...)	id
#define IDS(list)	((const __u16[]){ INTEL_##list##_IDS(ID), 0 })

void pci_ids_are_upstreams(void **state)
{
	const struct {
		const __u16 *ids;
		const char *platform, *chip;
	} groups[] = {
		{ IDS(TGL_GT1), "tgl", "tglgt1" }, { IDS(TGL_GT2), "tgl", "tglgt2" },
		{ IDS(RKL), "rkl", "rkl" }, { IDS(DG1), "dg1", "dg1" },
		{ IDS(ADLS), "adl", "adls" }, { IDS(RPLS), "adl", "adls" },
		{ IDS(ADLN), "adl", "adln" }, { IDS(ADLP), "adl", "adl" },
		{ IDS(RPLU), "adl", "adl" }, { IDS(RPLP), "adl", "adl" },
		{ IDS(DG2_G10), "dg2", "acmgt3" }, { IDS(ATS_M150), "dg2", "acmgt3" },
		{ IDS(DG2_G11), "dg2", "acmgt1" }, { IDS(ATS_M75), "dg2", "acmgt1" },
		{ IDS(DG2_G12), "dg2", "acmgt2" }, { IDS(PVC), "pvc", "pvc" },
		{ IDS(MTL), "mtl", "mtlgt3" }, { IDS(ARL), "arl", "arlgt2" },
		{ IDS(LNL), "lnl", "lnl" }, { IDS(BMG), "bmg", "bmg" },
		{ IDS(PTL), "ptl", "ptl" }, { IDS(WCL), "wcl", "ptl" },
	};
	size_t theirs = 0, ours = 0;
	char model[16];

	for (size_t i = 0; i < COUNT(groups); i++) {
		for (const __u16 *id = groups[i].ids; *id; id++, theirs++) {
			const struct gpuperf_intel_die *die = gpuperf_intel_die(*id);

			snprintf(model, sizeof(model), "%s:%#x", groups[i].platform, *id);
			if (!die || !model_size(model))
				fail_msg("%s is missing from the driver or the model", model);
			assert_string_equal(gpuperf_intel_platform(die)->name, groups[i].platform);
			assert_string_equal(die->chip, groups[i].chip);
		}
	}
	for (__u32 id = 1; id <= UINT16_MAX; id++)
		ours += !!gpuperf_intel_die(id);
	assert_int_equal(ours, theirs);
}

/* Leave a GT's selector in unicast, with the model counting what breaks its rules. */
static void narrow_selector(struct native_gpu *gpu, const struct xe_gt *gt)
{
	__u32 selector = gt->xe->graphics < 1270 ? 0xfdc : 0xfd4;

	native_set(gpu, "reg.%u=0", selector + (gt->info.type ? MEDIA_GT : 0));
}

/* If a set may hold @offset, the model must object to a plain write, and not to the driver's. */
static bool check_register(struct native_gpu *gpu, struct file *file, const struct xe_gt *gt,
			   __u32 offset)
{
	struct gpuperf_register entry = { offset };
	struct gpuperf_config config = {
		.size = sizeof(config),
		.unit = gt->info.type ? GPUPERF_UNIT_ID(GPUPERF_UNIT_OAM, 0, 0) : 0,
		.ring_size = 128 << 10,
		.entries = (uintptr_t)&entry,
		.nr_entries = 1,
	};
	__u64 violations = native_get(gpu, "violations");

	config.flags = GPUPERF_CONFIG_VALIDATE;
	if (native_ioctl(file, GPUPERF_IOC_CONFIG, &config))
		return false;

	config.flags = 0;
	config.nr_entries = 0;
	assert_int_equal(native_ioctl(file, GPUPERF_IOC_CONFIG, &config), 0);
	assert_int_equal(native_ioctl(file, GPUPERF_IOC_START, NULL), 0);
	narrow_selector(gpu, gt);
	write_behind_driver(gpu, offset);
	if (native_get(gpu, "violations") != violations + 1)
		fail_msg("the model has only one copy of %#x", offset);

	/* A switch of a running stream writes nothing but the set. */
	config.nr_entries = 1;
	assert_int_equal(native_ioctl(file, GPUPERF_IOC_CONFIG, &config), 0);
	if (native_get(gpu, "violations") != violations + 1)
		fail_msg("the driver writes only one copy of %#x", offset);
	return true;
}

/* Returns how many registers it checked. Implicit steering has selectors of its own. */
static size_t check_gt(const char *model, struct xe_gt *gt)
{
	struct native_gpu *gpu = native_create(model);
	struct file *file = native_open(gpu);
	size_t checked = 0;

	native_set(gpu, "expect_violations");
	xe_gt_mcr_init_early(gt);
	for (int type = 0; type < IMPLICIT_STEERING; type++)
		for (const struct xe_mmio_range *r = gt->steering[type].ranges; r && r->end; r++)
			for (__u32 offset = r->start; offset <= r->end; offset += 4)
				checked += check_register(gpu, file, gt, offset);
	native_close(file);
	native_destroy(gpu);
	return checked;
}

void replicated_registers_are_written_in_multicast(void **state)
{
	struct {
		const char *model;
		struct xe_device xe;
	} platforms[] = {
		{ "tgl", { { XE_OTHER }, 1200 } }, { "dg1", { { XE_OTHER }, 1210 } },
		{ "dg2", { { XE_DG2 }, 1255 } }, { "pvc", { { XE_PVC }, 1260 } },
		{ "mtl", { { XE_OTHER }, 1271, 1300 } }, { "arl", { { XE_OTHER }, 1274, 1300 } },
		{ "lnl", { { XE_OTHER }, 2004, 2000 } }, { "bmg", { { XE_OTHER }, 2001, 1301 } },
		{ "ptl", { { XE_OTHER }, 3000, 3000 } }, { "wcl", { { XE_OTHER }, 3003, 3002 } },
	};

	for (size_t i = 0; i < COUNT(platforms); i++) {
		struct xe_gt primary = { &platforms[i].xe };
		struct xe_gt media = { &platforms[i].xe, { XE_GT_TYPE_MEDIA } };

		/* Every platform replicates the seven flex registers. */
		assert_true(check_gt(platforms[i].model, &primary) >= 7);
		if (platforms[i].xe.media)
			assert_int_equal(check_gt(platforms[i].model, &media),
					 platforms[i].xe.media == 1300 ? 16 : 0);
	}
}

static bool is_excused(const char *number)
{
	static const char *const excused[] = {
		/* Crescent Island, which gpuperf does not drive */
		"14026633728", "14026746987", "14026779378", "14027054324",
		/* Which fuse tells Meteor Lake's L3 banks, which gpuperf does not read */
		"14016747170",
	};

	for (size_t i = 0; i < COUNT(excused); i++)
		if (!strcmp(excused[i], number))
			return true;
	return false;
}

/* The back end names each workaround where it applies it. */
void every_workaround_is_applied_or_excused(void **state)
{
	FILE *list = fopen(WORKAROUNDS, "r");
	char number[16], command[128];
	size_t count = 0;

	assert_non_null(list);
	for (; fscanf(list, "%15[0-9]\n", number) == 1; count++) {
		snprintf(command, sizeof(command), "grep -rqw Wa_%s drivers/gpuperf/intel", number);
		if (!is_excused(number) && system(command))
			fail_msg("Wa_%s is new: read it in upstream's source", number);
	}
	fclose(list);
	assert_true(count >= 10);
}
