// SPDX-License-Identifier: GPL-2.0-only
/*
 * Identifying an AMD GPU. Its GC version gives the die.
 */
#include <linux/err.h>
#include <linux/module.h>
#include <linux/pci_ids.h>
#include <linux/slab.h>

#include "amd.h"
#include "spm.h"

#define NR_CHIP_PROPERTIES	4
#define NO_MEMORY		"there is not enough memory"

static int describe_gpu(struct gpuperf_device *gdev, const struct spm *spm)
{
	const struct spm_gpu *gpu = &spm->gpu;
	const struct gpuperf_amd_facts *facts = &spm->host->amd;
	bool board_clock = gpu->chip->max_mhz == DIV_ROUND_UP(facts->max_khz, 1000);
	struct gpuperf_property properties[NR_CHIP_PROPERTIES + GPUPERF_BLOCK_LIMIT] = {
		{ .id = GPUPERF_PROP_MAX_FREQUENCY, .value = gpu->chip->max_mhz * 1000000ULL,
		  .flags = board_clock ? 0 : GPUPERF_PROPERTY_ASSUMED },
		{ .id = GPUPERF_PROP_SA_PER_SE, .value = gpu->chip->sas,
		  .flags = facts->ses ? 0 : GPUPERF_PROPERTY_ASSUMED },
		{ .id = GPUPERF_PROP_SE_MASK, .value = gpu->se_mask },
		{ .id = GPUPERF_PROP_COMPUTE_UNITS, .value = spm->compute_units },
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

static int add_spm(struct spm *spm, struct gpuperf_device *gdev, const char **why)
{
	int err;

	if (spm->host->mmio_size < spm->chip.clock + sizeof(u64)) {
		*why = "the GPU's register window is too small";
		return -ENODEV;
	}
	err = spm_topology_find(spm, why);
	if (err)
		return err;

	spm->gpu.by_job = !spm->host->ops->gpu_map;
	*why = NO_MEMORY;
	return describe_gpu(gdev, spm) ?: spm_unit_add(spm, gdev);
}

static void *amd_probe(struct gpuperf_device *gdev, struct gpuperf_host *host, const char **why)
{
	const struct spm_chip *chip = spm_chip_find(host->gc_version, why);
	struct spm *spm;
	int err;

	if (!chip)
		return ERR_PTR(-ENODEV);
	spm = kzalloc(sizeof(*spm), GFP_KERNEL);
	if (!spm) {
		*why = NO_MEMORY;
		return ERR_PTR(-ENOMEM);
	}

	spm->host = host;
	spm->chip = *chip;
	err = add_spm(spm, gdev, why);
	if (err) {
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
