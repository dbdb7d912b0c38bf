// SPDX-License-Identifier: GPL-2.0-only
/*
 * Identifying an Intel GPU, and creating its units.
 */
#include <linux/device.h>
#include <linux/err.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "intel.h"
#include "oa.h"
#include "stall.h"

static const char no_answer[] =
	"the GPU's registers read as all ones or make no sense; check that it is powered";
static const char unknown_id[] = "this is not an Intel GPU from Tiger Lake to Wildcat Lake";
static const char no_memory[] = "there is not enough memory";

static int fail_to_wake(const char **why, int err)
{
	return intel_fail(why, err,
			  err == -ETIMEDOUT ? "the GPU did not acknowledge forcewake" : no_answer);
}

static u32 gmd_version(u32 gmd)
{
	return FIELD_GET(GMD_ID_MAJOR, gmd) * 100 + FIELD_GET(GMD_ID_MINOR, gmd);
}

/* Workarounds that depend on a version or a stepping. @media is the media GT's GMD_ID. */
static void apply_steppings(struct intel_gpu *gpu, u32 media)
{
	bool early = FIELD_GET(GMD_ID_STEP, media) < GMD_STEP_B0;

	if (intel_has(gpu, INTEL_XE3) && !early)
		gpu->features &= ~INTEL_WA_READ_FLUSH;
	if (gpu->ip_version >= 2001 && gpu->ip_version <= 3000)
		gpu->features |= INTEL_WA_SLICE_GAP;

	/* Wa_22019338487 */
	if (gpu->ip_version == 2001)
		gpu->ggtt_fence = GMD_ID;
	else if (gmd_version(media) == 2000 || (gmd_version(media) == 3000 && early))
		gpu->ggtt_fence = MEDIA_GT_OFFSET + GMD_ID;
}

/*
 * Wa_14017512683: before stepping C0, MTL's OAM works only if firmware disables media C6.
 * A graphics driver overwrites the register that tells.
 */
static bool oam_works(const struct intel_gt *gt, u32 media)
{
	if (gmd_version(media) != 1300 || FIELD_GET(GMD_ID_STEP, media) >= GMD_STEP_C0)
		return true;
	if (!intel_is_shared(gt->gpu) && !(intel_read(gt, RC_STATE) & RC_STATE_TARGET))
		return true;
	dev_info(gt->gpu->host->dev,
		 "no media unit: this stepping needs media C6 disabled in the firmware's setup, and no graphics driver\n");
	return false;
}

static int survey_media_gt(struct intel_gt *gt, u32 media, const char **why)
{
	struct gpuperf_refusal refusal;
	int err;

	err = intel_gt_find_engines(gt, &refusal);
	/* With no video engine, the media units have no clock to read. */
	if (!err && !gt->engine)
		return 0;
	err = err ?: intel_wake(gt, &refusal);
	if (err)
		return fail_to_wake(why, err);

	err = intel_clock_probe(gt);
	if (oam_works(gt, media))
		gt->gpu->nr_oams = gt->gpu->hw->nr_oams;
	intel_sleep(gt);
	return err ? intel_fail(why, err, no_answer) : 0;
}

static int identify_gmd(struct intel_gpu *gpu, const char **why)
{
	struct intel_tile *tile = &gpu->tiles[0];
	u32 graphics, media;

	intel_gt_init(&tile->media, gpu, 0, MEDIA_GT_OFFSET);
	graphics = intel_read(&tile->gt, GMD_ID);
	media = intel_read(&tile->media, GMD_ID);
	if (graphics == INTEL_DEAD || media == INTEL_DEAD)
		return intel_fail(why, -EIO, no_answer);
	if (gmd_version(graphics) / 100 != gpu->ip_version / 100)
		return intel_fail(why, -ENODEV,
				  "the GPU's version register does not match its PCI id");
	gpu->ip_version = gmd_version(graphics);
	apply_steppings(gpu, media);

	return media ? survey_media_gt(&tile->media, media, why) : 0;
}

static int identify_tiles(struct intel_gpu *gpu, const char **why)
{
	u32 config = intel_read(&gpu->tiles[0].gt, TILE_CONFIG);

	if (config == INTEL_DEAD)
		return intel_fail(why, -EIO, no_answer);
	gpu->nr_tiles = min_t(u32, FIELD_GET(TILE_CONFIG_LAST, config) + 1, INTEL_MAX_TILES);
	for (unsigned int i = 1; i < gpu->nr_tiles; i++)
		intel_gt_init(&gpu->tiles[i].gt, gpu, i, 0);
	return 0;
}

static int check_bar(const struct intel_gpu *gpu, const char **why)
{
	if (gpu->host->mmio_size < gpu->nr_tiles * TILE_SIZE)
		return intel_fail(why, -ENODEV,
				  "the register BAR is too small to hold the page table");
	return 0;
}

static int check_function(const struct intel_gpu *gpu, const char **why)
{
	u32 cap = intel_read(&gpu->tiles[0].gt, VF_CAP);

	if (cap == INTEL_DEAD)
		return intel_fail(why, -EIO, no_answer);
	if (cap & VF_CAP_VIRTUAL)
		return intel_fail(why, -EOPNOTSUPP,
				  "this is an SR-IOV virtual function; measure its physical function on the host");
	return 0;
}

/* Find the GTs and their power domains. */
static int identify_gts(struct intel_gpu *gpu, const char **why)
{
	struct gpuperf_refusal refusal;
	int err;

	gpu->nr_tiles = 1;
	intel_gt_init(&gpu->tiles[0].gt, gpu, 0, 0);
	err = check_bar(gpu, why) ?: check_function(gpu, why);
	if (err)
		return err;

	if (intel_has(gpu, INTEL_GMD))
		return identify_gmd(gpu, why);
	if (intel_has(gpu, INTEL_COMPUTE_ONLY))
		return identify_tiles(gpu, why) ?: check_bar(gpu, why);
	err = intel_gt_find_engines(&gpu->tiles[0].gt, &refusal);
	return err ? fail_to_wake(why, err) : 0;
}

/* i915 keeps the top of the GGTT clear only for GuC's sake. */
static int check_guc(const struct intel_gt *gt, const char **why)
{
	if (gt->gpu->host->owner != GPUPERF_OWNER_I915 ||
	    FIELD_GET(GUC_STATUS_FIRMWARE, intel_read(gt, GUC_STATUS)) == GUC_READY)
		return 0;
	return intel_fail(why, -EOPNOTSUPP,
			  "i915 runs without GuC, so no GPU addresses are known to be free; boot with i915.enable_guc=3");
}

/* Returns the count of the tile's properties. */
static int survey_tile(struct intel_tile *tile, struct gpuperf_property *properties,
		       const char **why)
{
	struct gpuperf_refusal refusal;
	int ret;

	ret = intel_wake(&tile->gt, &refusal);
	if (ret)
		return fail_to_wake(why, ret);
	ret = intel_clock_probe(&tile->gt) ?: intel_topology_probe(tile, properties);
	if (ret < 0)
		*why = no_answer;
	else
		ret = check_guc(&tile->gt, why) ?: ret;
	intel_sleep(&tile->gt);
	return ret;
}

static int describe_gpu(struct intel_gpu *gpu, const char **why)
{
	struct gpuperf_property properties[INTEL_MAX_TILES * INTEL_MAX_PROPERTIES];
	const struct intel_tile *first = &gpu->tiles[0];
	struct gpuperf_device_desc desc = {
		.platform = gpu->platform->name,
		.ip_version = gpu->ip_version,
		.nr_tiles = gpu->nr_tiles,
		.properties = properties,
	};
	int ret;

	for (unsigned int i = 0; i < gpu->nr_tiles; i++) {
		ret = survey_tile(&gpu->tiles[i], properties + desc.nr_properties, why);
		if (ret < 0)
			return ret;
		desc.nr_properties += ret;
	}
	desc.chip = gpuperf_intel_chip(gpu->die, bitmap_weight(first->cores, INTEL_MAX_CORES) *
						 hweight32(first->eu_mask));
	ret = gpuperf_device_describe(gpu->gdev, &desc);
	return ret ? intel_fail(why, ret, no_memory) : 0;
}

static int add_units(struct intel_tile *tile, const char **why)
{
	struct intel_gpu *gpu = tile->gt.gpu;
	struct gpuperf_refusal refusal;
	struct intel_layout layout;
	int err;

	intel_ggtt_divide(intel_ggtt_window(gpu->host->owner, gpu->ggtt_size),
			  gpu->nr_oams, intel_stall_cores(tile), &layout);
	for (unsigned int i = 0; i <= gpu->nr_oams; i++) {
		err = intel_oa_add(tile, i, layout.oa[i]);
		if (err)
			return intel_fail(why, err, no_memory);
		err = intel_is_shared(gpu) ? 0 : intel_oa_reset(tile->oa[i], &refusal);
		if (err)
			return fail_to_wake(why, err);
	}
	if (!layout.stall.size || !intel_stall_allowed(gpu))
		return 0;
	err = intel_stall_add(tile, layout.stall);
	return err ? intel_fail(why, err, no_memory) : 0;
}

static int bring_up(struct intel_gpu *gpu, const char **why)
{
	struct gpuperf_host *host = gpu->host;
	int err;

	err = host->ops->power_get(host);
	if (err)
		return intel_fail(why, err, "the GPU could not be powered on");

	err = identify_gts(gpu, why) ?: intel_ggtt_probe(gpu, why) ?: describe_gpu(gpu, why);
	for (unsigned int i = 0; i < gpu->nr_tiles && !err; i++)
		err = add_units(&gpu->tiles[i], why);
	if (!err) {
		err = intel_irq_init(gpu);
		if (err)
			*why = "the GPU's interrupt is not available";
	}
	host->ops->power_put(host);
	return err;
}

static void free_gpu(struct intel_gpu *gpu)
{
	for (struct intel_tile *tile = gpu->tiles; tile < gpu->tiles + gpu->nr_tiles; tile++) {
		for (unsigned int i = 0; i < ARRAY_SIZE(tile->oa) && tile->oa[i]; i++)
			intel_oa_remove(tile->oa[i]);
		if (tile->stall)
			intel_stall_remove(tile->stall);
	}
	kfree(gpu);
}

static void *intel_probe(struct gpuperf_device *gdev, struct gpuperf_host *host, const char **why)
{
	const struct gpuperf_intel_die *die = gpuperf_intel_die(host->device_id);
	struct intel_gpu *gpu;
	int err;

	if (!die)
		return ERR_PTR(intel_fail(why, -ENODEV, unknown_id));
	if (host->owner == GPUPERF_OWNER_I915 && intel_hw(die->platform)->features & INTEL_XE2)
		return ERR_PTR(intel_fail(why, -EOPNOTSUPP,
					  "no addresses are known to be free beside i915; use xe"));

	gpu = kzalloc(sizeof(*gpu), GFP_KERNEL);
	if (!gpu)
		return ERR_PTR(intel_fail(why, -ENOMEM, no_memory));
	gpu->host = host;
	gpu->gdev = gdev;
	gpu->die = die;
	gpu->platform = gpuperf_intel_platform(die);
	gpu->hw = intel_hw(die->platform);
	gpu->features = gpu->hw->features;
	gpu->ip_version = die->ip_version;
	gpu->has_irq = !intel_is_shared(gpu) && host->ops->request_irq;

	err = bring_up(gpu, why);
	if (err) {
		free_gpu(gpu);
		return ERR_PTR(err);
	}
	return gpu;
}

static void intel_remove(void *data)
{
	intel_irq_fini(data);
	free_gpu(data);
}

/* A unit restores its own registers, page table entries and interrupt as it opens and starts. */
const struct gpuperf_backend gpuperf_intel_backend = {
	.vendor_id = GPUPERF_INTEL_VENDOR_ID,
	.probe = intel_probe,
	.remove = intel_remove,
	.forget = intel_ggtt_drop_kept,
};
EXPORT_SYMBOL_GPL(gpuperf_intel_backend);

MODULE_DESCRIPTION("gpuperf back end for Intel OA, PEC and EU stall counters");
MODULE_LICENSE("GPL");
