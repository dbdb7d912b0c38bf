// SPDX-License-Identifier: GPL-2.0-only
/*
 * Identifying an AMD GPU. Its GC version gives the die, and its fuses the rest.
 */
#include <linux/err.h>
#include <linux/module.h>
#include <linux/pci_ids.h>
#include <linux/slab.h>

#include "amd.h"
#include "mmio.h"
#include "regs.h"
#include "spm.h"

#define CUS_PER_WGP		2
#define NR_CHIP_PROPERTIES	4

#define CORE_ASLEEP \
	"the graphics core does not answer; keep it powered while attaching, by writing " \
	"profile_standard to the GPU's power_dpm_force_performance_level"

/**
 * struct fuses - the parts of the die that are not fused off
 * @se_mask: shader engines with a working processor
 * @compute_units: working compute units
 */
struct fuses {
	unsigned long se_mask;
	u32 compute_units;
};

/* A part is off if either its fuse or the firmware says so. */
static bool read_disabled(struct gpuperf_host *host, u32 index, u32 fuse, u32 firmware, u32 *bits)
{
	u32 more;

	if (!spm_indexed_read(host, index, fuse, bits) ||
	    !spm_indexed_read(host, index, firmware, &more))
		return false;
	*bits |= more;
	return *bits != U32_MAX;
}

static bool read_fuses(struct gpuperf_host *host, const struct spm_chip *chip, struct fuses *fuses)
{
	const struct spm_generation *gen = chip->gen;
	u32 arrays = 0;

	if (gen->user_sa_disable && !read_disabled(host, INDEX_BROADCAST, CC_GC_SA_UNIT_DISABLE,
						   gen->user_sa_disable, &arrays))
		return false;

	for (u32 i = 0; i < chip->ses * chip->sas; i++) {
		u32 se = i / chip->sas, wgps;
		u32 index = INDEX_ALL_INSTANCES | FIELD_PREP(INDEX_SE, se) |
			    FIELD_PREP(INDEX_SA, i % chip->sas);

		if (FIELD_GET(SA_DISABLE, arrays) & BIT(i))
			continue;
		if (!read_disabled(host, index, CC_GC_SHADER_ARRAY_CONFIG, gen->user_array_config,
				   &wgps))
			return false;
		wgps = ~FIELD_GET(INACTIVE_WGPS, wgps) & GENMASK(chip->wgps - 1, 0);
		fuses->compute_units += hweight32(wgps) * CUS_PER_WGP;
		if (wgps)
			fuses->se_mask |= BIT(se);
	}
	return fuses->se_mask;
}

static int describe_gpu(struct gpuperf_device *gdev, const struct spm_gpu *gpu, u32 compute_units)
{
	struct gpuperf_property properties[NR_CHIP_PROPERTIES + GPUPERF_BLOCK_LIMIT] = {
		{ .id = GPUPERF_PROP_MAX_FREQUENCY, .value = gpu->chip->max_mhz * 1000000ULL,
		  .flags = GPUPERF_PROPERTY_ASSUMED },
		{ .id = GPUPERF_PROP_SA_PER_SE, .value = gpu->chip->sas,
		  .flags = GPUPERF_PROPERTY_ASSUMED },
		{ .id = GPUPERF_PROP_SE_MASK, .value = gpu->se_mask },
		{ .id = GPUPERF_PROP_COMPUTE_UNITS, .value = compute_units },
	};
	struct gpuperf_device_desc desc = {
		.platform = gpu->chip->name,
		.chip = gpu->chip->name,
		.ip_version = gpu->chip->gen->ip_version,
		.nr_tiles = 1,
		.properties = properties,
		.nr_properties = NR_CHIP_PROPERTIES,
	};

	for (u32 block = 0; block < GPUPERF_BLOCK_LIMIT; block++)
		if (gpu->blocks[block].row)
			properties[desc.nr_properties++] = (struct gpuperf_property){
				.id = GPUPERF_PROP_BLOCK_INSTANCES,
				.index = block,
				.flags = GPUPERF_PROPERTY_ASSUMED,
				.value = gpu->blocks[block].instances,
			};
	return gpuperf_device_describe(gdev, &desc);
}

static int identify_chip(struct gpuperf_host *host, const struct spm_chip *chip,
			 struct fuses *fuses, const char **why)
{
	int err;

	if (!chip)
		return -ENODEV;
	if (host->mmio_size < chip->clock + sizeof(u64)) {
		*why = "the GPU's register window is too small";
		return -ENODEV;
	}
	err = host->ops->power_get(host);
	if (err) {
		*why = "the GPU did not wake";
		return err;
	}
	if (!read_fuses(host, chip, fuses)) {
		*why = CORE_ASLEEP;
		err = -EIO;
	}
	host->ops->power_put(host);
	return err;
}

static void *amd_probe(struct gpuperf_device *gdev, struct gpuperf_host *host, const char **why)
{
	const struct spm_chip *chip = spm_chip_find(host->gc_version, why);
	struct fuses fuses = {};
	struct spm *spm;
	int err;

	err = identify_chip(host, chip, &fuses, why);
	if (err)
		return ERR_PTR(err);

	spm = kzalloc(sizeof(*spm), GFP_KERNEL);
	err = -ENOMEM;
	if (spm) {
		spm->host = host;
		spm_gpu_init(&spm->gpu, chip, fuses.se_mask);
		err = describe_gpu(gdev, &spm->gpu, fuses.compute_units) ?: spm_unit_add(spm, gdev);
	}
	if (err) {
		*why = "there is not enough memory";
		kfree(spm);
		return ERR_PTR(err);
	}
	return spm;
}

static void amd_remove(void *data)
{
	kfree(data);
}

const struct gpuperf_backend gpuperf_amd_backend = {
	.vendor_id = PCI_VENDOR_ID_ATI,
	.probe = amd_probe,
	.remove = amd_remove,
};
EXPORT_SYMBOL_GPL(gpuperf_amd_backend);

MODULE_DESCRIPTION("gpuperf back end for AMD's streaming performance monitor");
MODULE_LICENSE("GPL");
