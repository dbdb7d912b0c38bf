// SPDX-License-Identifier: GPL-2.0-only

#include <stdlib.h>

#include "radeon.h"

#define RING_SIZE (4 << 20)

static void call_driver(struct radeon *radeon, unsigned int command, void *argument)
{
	assert_int_equal(native_ioctl(radeon->file, command, argument), 0);
}

void radeon_open(struct radeon *radeon, const char *spec)
{
	struct gpuperf_topology topology = {
		.size = sizeof(topology),
		.nr_properties = DESK_COUNT(radeon->properties),
		.properties = (uintptr_t)radeon->properties,
	};

	radeon->native = native_create(spec);
	radeon->file = native_open(radeon->native);
	radeon->info = (struct gpuperf_device_info){ .size = sizeof(radeon->info) };
	radeon->sampled.unit = (struct gpuperf_unit_info){ .size = sizeof(radeon->sampled.unit) };
	call_driver(radeon, GPUPERF_IOC_DEVICE_INFO, &radeon->info);
	call_driver(radeon, GPUPERF_IOC_TOPOLOGY, &topology);
	call_driver(radeon, GPUPERF_IOC_UNIT_INFO, &radeon->sampled.unit);

	radeon->gpu = (struct gpuperf_gpu){
		.info = &radeon->info,
		.properties = radeon->properties,
		.nr_properties = topology.nr_properties,
	};
	assert_ok(gpuperf_catalog_open(&radeon->gpu, 0, NULL, &radeon->catalog));
}

void radeon_close(struct radeon *radeon)
{
	gpuperf_catalog_close(radeon->catalog);
	native_close(radeon->file);
	native_destroy(radeon->native);
}

uint64_t radeon_property(const struct radeon *radeon, unsigned int id, unsigned int index)
{
	for (size_t i = 0; i < radeon->gpu.nr_properties; i++)
		if (radeon->properties[i].id == id && radeon->properties[i].index == index)
			return radeon->properties[i].value;
	return 0;
}

void radeon_configure(struct radeon *radeon, const struct gpuperf_set *set, uint32_t interval)
{
	const struct gpuperf_set_info *info = gpuperf_set_describe(set);
	struct desk_sampling *sampled = &radeon->sampled;
	struct gpuperf_config *config = &radeon->config;

	native_close(radeon->file);
	radeon->file = native_open(radeon->native);
	*config = (struct gpuperf_config){
		.size = sizeof(*config),
		.flags = GPUPERF_CONFIG_NATIVE_PERIOD,
		.native_period = interval,
		.entries = (uintptr_t)info->entries,
		.nr_entries = info->nr_entries,
		.placements = (uintptr_t)sampled->placements,
		.nr_placements = DESK_COUNT(sampled->placements),
		.ring_size = RING_SIZE,
	};
	if (native_ioctl(radeon->file, GPUPERF_IOC_CONFIG, config))
		fail_msg("%s refuses entry %u of %s, for reason %u", radeon->info.chip,
			 config->refusal.index, info->symbol, config->refusal.reason);

	sampled->format = (struct gpuperf_format){
		.id = GPUPERF_FORMAT_SPM,
		.report_size = config->record_size - sizeof(struct gpuperf_record),
	};
	sampled->sampling = (struct gpuperf_sampling){
		.gpu = &radeon->gpu,
		.unit = &sampled->unit,
		.format = &sampled->format,
		.period_ns = config->period_ns,
		.placements = sampled->placements,
		.nr_placements = config->nr_placements,
		.set = set,
	};
}

void radeon_sample(struct radeon *radeon, unsigned int count)
{
	static uint64_t records[RING_SIZE / sizeof(uint64_t)];
	size_t stride = radeon->config.record_size;
	ssize_t size;

	call_driver(radeon, GPUPERF_IOC_START, NULL);
	native_set(radeon->native, "clear_truth");
	native_step(radeon->native, count * radeon->config.period_ns + 1000);
	call_driver(radeon, GPUPERF_IOC_STOP, NULL);

	size = native_read(radeon->file, records, sizeof(records));
	assert_true(size >= (ssize_t)(count * stride));
	assert_int_equal(size, native_get(radeon->native, "reports") * stride);
	for (ssize_t at = 0; at < size; at += (ssize_t)stride) {
		const struct gpuperf_record *record = (void *)((char *)records + at);
		uint64_t ticks = record->gpu_ticks, ns = record->time_ns;

		desk_feed((struct gpuperf_event){
			.type = GPUPERF_EVENT_REPORTS, .sampling = &radeon->sampled.sampling,
			.count = 1, .gpu_ticks = &ticks, .time_ns = &ns, .reports = record + 1,
			.stride = stride, .gap = record->gap, .flags = record->flags,
		});
	}
}
