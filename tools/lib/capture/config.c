// SPDX-License-Identifier: MIT
/* From a metric set to a unit's config, and from an applied config to a sampling. */

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "config.h"

struct gp_config *gp_config_new(struct gpuperf_set *set, const struct gpuperf_unit_info *unit)
{
	static const struct gpuperf_set_info stall = { .symbol = "EuStall" };
	const struct gpuperf_set_info *info = set ? gpuperf_set_describe(set) : &stall;
	struct gp_config *config = calloc(1, sizeof(*config));

	if (!config) {
		gpuperf_set_free(set);
		return NULL;
	}
	config->set = set;
	config->sampling.unit = unit;
	config->uapi.unit = unit->id;
	config->uapi.format = info->format;
	config->uapi.entries = (uintptr_t)info->entries;
	config->uapi.nr_entries = info->nr_entries;
	gpuperf_printable(config->uapi.label, sizeof(config->uapi.label), info->symbol);
	return config;
}

void gp_config_free(struct gp_config *config)
{
	gpuperf_set_free(config->set);
	free(config->placements);
	free(config);
}

int gp_config_describe(struct gp_config *config, const struct gpuperf_device *device,
		       const struct gpuperf_config *applied)
{
	struct gpuperf_sampling *sampling = &config->sampling;
	size_t size = applied->nr_placements * sizeof(*config->placements);
	int ret = gpuperf_device_format(device, sampling->unit, applied->format, &config->format);

	if (ret)
		return ret;
	config->format.report_size = applied->record_size - sizeof(struct gpuperf_record);

	free(config->placements);
	config->placements = malloc(size + 1);
	if (!config->placements)
		return gp_no_memory();
	if (size)
		memcpy(config->placements, (const void *)(uintptr_t)applied->placements, size);

	sampling->gpu = &device->gpu;
	sampling->format = &config->format;
	sampling->period_ns = applied->flags & GPUPERF_CONFIG_NO_TIMER ? 0 : applied->period_ns;
	sampling->clock = applied->clock;
	sampling->placements = config->placements;
	sampling->nr_placements = applied->nr_placements;
	sampling->set = config->set;
	memcpy(sampling->label, applied->label, sizeof(sampling->label));

	config->uapi.period_ns = applied->period_ns;
	config->uapi.native_period = applied->native_period;
	config->uapi.record_size = applied->record_size;
	config->uapi.hash = applied->hash;
	return 0;
}

int gp_config_validate(struct gp_config *config, struct gpuperf_stream *stream, uint64_t period_ns)
{
	struct gpuperf_placement *placements = NULL;
	struct gpuperf_config applied = { 0 };
	uint32_t room;
	int ret;

	/* The first pass counts the placements, and a second fetches them if there are any. */
	do {
		room = applied.nr_placements;
		free(placements);
		placements = calloc(room + 1, sizeof(*placements));
		applied = config->uapi;
		applied.flags |= GPUPERF_CONFIG_VALIDATE;
		applied.period_ns = period_ns;
		applied.native_period = 0;
		applied.placements = (uintptr_t)placements;
		applied.nr_placements = room;
		ret = placements ? stream->device->backend->configure(stream, &applied) :
				   gp_no_memory();
	} while (!ret && applied.nr_placements > room);

	ret = ret ?: gp_config_describe(config, stream->device, &applied);
	free(placements);
	return ret;
}

bool gp_set_matches(const struct gpuperf_set *set, const struct gpuperf_config *applied)
{
	const struct gpuperf_set_info *info = gpuperf_set_describe(set);

	return info->format == applied->format && info->nr_entries == applied->nr_entries &&
	       (!info->nr_entries ||
		!memcmp(info->entries, (const void *)(uintptr_t)applied->entries,
			info->nr_entries * sizeof(struct gpuperf_register)));
}
