// SPDX-License-Identifier: MIT
/* The back end on xe, and what its queries say about a GPU. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/error.h"
#include "xe.h"

/* xe's answers, by query. One that the kernel lacks has a size of 0. */
struct answers {
	void *data[XE_QUERY_STALL + 1];
	size_t size[XE_QUERY_STALL + 1];
};

static int ask_xe(int fd, enum xe_query_id id, struct answers *answers)
{
	struct xe_query query = { .id = id };
	int ret = gp_stock_ioctl(fd, XE_IOCTL_QUERY, &query);

	if (ret || !query.size)
		return ret;
	answers->data[id] = calloc(1, query.size);
	if (!answers->data[id])
		return -ENOMEM;
	query.data = (uintptr_t)answers->data[id];
	ret = gp_stock_ioctl(fd, XE_IOCTL_QUERY, &query);
	answers->size[id] = ret ? 0 : query.size;
	return ret;
}

static void read_masks(const struct answers *answers, uint16_t gt, struct gp_stock_tile *tile)
{
	const uint8_t *data = answers->data[XE_QUERY_TOPOLOGY];
	size_t size = answers->size[XE_QUERY_TOPOLOGY];
	struct xe_mask head;

	for (size_t at = sizeof(head); at <= size; at += head.size + sizeof(head)) {
		uint64_t mask[2] = { 0 };

		memcpy(&head, data + at - sizeof(head), sizeof(head));
		if (head.gt != gt || head.size > size - at)
			continue;
		memcpy(mask, data + at, MIN(head.size, sizeof(mask)));
		if (head.type == XE_MASK_GEOMETRY_CORES || head.type == XE_MASK_COMPUTE_CORES) {
			tile->cores.mask[0] |= mask[0];
			tile->cores.mask[1] |= mask[1];
		} else if (head.type == XE_MASK_EUS || head.type == XE_MASK_SIMD16_EUS) {
			tile->cores.eus = mask[0];
		} else if (head.type == XE_MASK_L3_BANKS) {
			tile->l3_banks = mask[0];
		}
	}
}

/* The table holds a key, a length and that many values, again and again. Returns 0 for none. */
static uint32_t hwconfig_value(const struct answers *answers, uint32_t key)
{
	const uint32_t *words = answers->data[XE_QUERY_HWCONFIG];
	size_t count = answers->size[XE_QUERY_HWCONFIG] / sizeof(*words);

	for (size_t at = 0; at + 2 < count; at += 2 + (size_t)words[at + 1])
		if (words[at] == key && words[at + 1])
			return words[at + 2];
	return 0;
}

static void read_xe2_figures(const struct answers *answers, uint16_t gt, struct gp_stock_tile *tile)
{
	const struct xe_engines *engines = answers->data[XE_QUERY_ENGINES];
	uint32_t slices = hwconfig_value(answers, XE_HWCONFIG_SLICES);

	if (slices)
		tile->cores_per_slice = howmany(hwconfig_value(answers, XE_HWCONFIG_CORES), slices);
	for (uint32_t i = 0; i < engines->count; i++)
		tile->compute_engines += engines->items[i].id.gt == gt &&
					 engines->items[i].id.class == XE_CLASS_COMPUTE;
}

/* Any engine of a GT has its clock. Without one, the unit's engine_hz is 0 and it is left out. */
static struct gp_stock_unit unit_on(const struct answers *answers, const struct xe_gt *gt)
{
	const struct xe_engines *engines = answers->data[XE_QUERY_ENGINES];

	for (uint32_t i = 0; i < engines->count; i++) {
		const struct xe_engine_id *id = &engines->items[i].id;

		if (id->gt == gt->id)
			return (struct gp_stock_unit){
				.engine = { id->class, id->instance, id->gt },
				.engine_hz = gt->engine_hz,
			};
	}
	return (struct gp_stock_unit){ 0 };
}

static bool is_usable_on(const struct gpuperf_device *device, const struct xe_oa_unit *oa,
			 const struct xe_gt *gt)
{
	const struct gpuperf_intel_die *die = gp_stock_of(device)->die;

	if (oa->capabilities & XE_OA_HAS_GT ? oa->gt != gt->id :
					      !oa->nr_engines || oa->engines[0].gt != gt->id)
		return false;
	if (oa->type != XE_OA_OAM && oa->type != XE_OA_OAM_SHARED)
		return oa->type == XE_OA_OAG;
	/* Older kernels list a media unit of Xe2, but cannot program it. */
	return gpuperf_intel_platform(die)->oam_format &&
	       (die->ip_version < 2000 || oa->capabilities & XE_OA_HAS_XE2_MEDIA);
}

static void add_oa_units(struct gpuperf_device *device, const struct answers *answers,
			 const struct xe_gt *gt, const struct gp_stock_tile *tile)
{
	const struct xe_oa_units *list = answers->data[XE_QUERY_OA_UNITS];
	const struct xe_oa_unit *oa = (const void *)(list + 1);
	struct gp_stock_unit unit = unit_on(answers, gt);

	for (uint32_t i = 0; i < list->count; i++) {
		unit.number = oa->id;
		unit.ring_is_chosen = oa->capabilities & XE_OA_HAS_RING_SIZE;
		if (is_usable_on(device, oa, gt))
			gp_stock_add_unit(device, tile, oa->type == XE_OA_OAG ? GPUPERF_UNIT_OAG :
										GPUPERF_UNIT_OAM,
					  oa->tick_hz, unit);
		oa = (const void *)(oa->engines + oa->nr_engines);
	}
}

static uint64_t read_xe_frequency(const struct gpuperf_device *device, const struct xe_gt *gt,
				  const char *limit)
{
	char file[64];

	snprintf(file, sizeof(file), "device/tile%u/gt%u/freq0/%s_freq", gt->tile, gt->id, limit);
	return gp_stock_read_frequency(device, file);
}

static int add_xe_tile(struct gpuperf_device *device, const struct answers *answers,
		       const struct xe_gt *main_gt)
{
	const struct gpuperf_intel_die *die = gp_stock_of(device)->die;
	const struct xe_gts *gts = answers->data[XE_QUERY_GTS];
	uint32_t oag = device->info.nr_units;
	struct gp_stock_tile tile = {
		.engine_hz = main_gt->engine_hz,
		.min_hz = read_xe_frequency(device, main_gt, "rpn"),
		.max_hz = read_xe_frequency(device, main_gt, "rp0"),
		.context_mask = GP_GUC_CONTEXT_MASK,
	};
	int ret;

	read_masks(answers, main_gt->id, &tile);
	if (die->ip_version >= 2000)
		read_xe2_figures(answers, main_gt->id, &tile);
	ret = gp_stock_add_tile(device, &tile);
	if (ret)
		return ret;

	for (uint32_t i = 0; i < gts->count; i++)
		if (gts->items[i].tile == main_gt->tile)
			add_oa_units(device, answers, &gts->items[i], &tile);
	if (answers->size[XE_QUERY_STALL] && gpuperf_intel_platform(die)->stall_format)
		gp_stock_add_unit(device, &tile, GPUPERF_UNIT_STALL,
				  device->units[oag].tick_hz ?: tile.engine_hz,
				  unit_on(answers, main_gt));
	return 0;
}

static const char *explain_missing_units(const struct gpuperf_device *device)
{
	const struct gpuperf_intel_platform *platform =
		gpuperf_intel_platform(gp_stock_of(device)->die);
	bool stall = platform->stall_format && !gp_device_unit(device, GPUPERF_UNIT_STALL);
	bool media = platform->oam_format && !gp_device_unit(device, GPUPERF_UNIT_OAM);

	if (stall && media)
		return "this kernel's xe is too old for EU stall sampling and the media units: "
		       GP_STOCK_UPGRADE;
	if (stall)
		return "this kernel's xe is too old for EU stall sampling: " GP_STOCK_UPGRADE;
	return media ? "this kernel's xe offers no media unit: " GP_STOCK_UPGRADE : NULL;
}

static int describe_from(struct gpuperf_device *device, struct answers *answers)
{
	int fd = device->fd, ret = ask_xe(fd, XE_QUERY_OA_UNITS, answers);
	const struct xe_gts *gts;

	if (ret == -EINVAL)
		return gp_fail(EOPNOTSUPP, "this kernel's xe is too old to sample counters; "
			       GP_STOCK_UPGRADE);
	ret = ret ?: ask_xe(fd, XE_QUERY_ENGINES, answers) ?: ask_xe(fd, XE_QUERY_GTS, answers) ?:
	      ask_xe(fd, XE_QUERY_TOPOLOGY, answers);
	gts = answers->data[XE_QUERY_GTS];
	if (ret || !gts || !answers->data[XE_QUERY_ENGINES] || !answers->data[XE_QUERY_OA_UNITS])
		return gp_stock_query_failed(device, ret ?: -EPROTO);
	ask_xe(fd, XE_QUERY_HWCONFIG, answers);
	ask_xe(fd, XE_QUERY_STALL, answers);

	for (uint32_t i = 0; !ret && i < gts->count; i++)
		if (gts->items[i].type == XE_GT_MAIN)
			ret = add_xe_tile(device, answers, &gts->items[i]);
	if (!ret && !device->info.nr_units)
		return gp_fail(EOPNOTSUPP,
			       "xe offers no counters of %s; a virtual function has none, so sample on the host",
			       device->info.address);
	device->missing_units = explain_missing_units(device);
	return ret;
}

static int describe_xe(struct gpuperf_device *device)
{
	struct answers answers = { 0 };
	int ret = gp_stock_open_gpu(device, &gp_xe_driver) ?: describe_from(device, &answers);

	for (size_t i = 0; i <= XE_QUERY_STALL; i++)
		free(answers.data[i]);
	return ret;
}

const struct gp_backend gp_xe_backend = {
	.name = "xe",
	.describe = describe_xe,
	GP_STOCK_OPERATIONS,
};
