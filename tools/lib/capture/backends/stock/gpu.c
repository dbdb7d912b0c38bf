// SPDX-License-Identifier: MIT
/* A GPU under i915 or xe, in the terms in which gpuperf's driver would describe it. */

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <gpuperf/intel_figures.h>
#include <gpuperf/intel_periods.h>

#include "base/clock.h"
#include "base/error.h"
#include "capture/backends/refusal.h"
#include "common/attribute.h"
#include "stock.h"

#define PROPERTIES_PER_TILE	(10 + GPUPERF_INTEL_DERIVED_FIGURES)
#define MAX_ENTRIES		4096
#define MIN_CHOSEN_RING		(128U << 10)
#define MAX_CHOSEN_RING		(128U << 20)

/* A stream takes two periods to end, since each report is held back until the next has come. */
#define MAX_PERIOD_NS		NS_PER_S

/* A reading of the clock is repeated if it was interrupted. */
#define CLOCK_TRIES		3
#define GOOD_ERROR_NS		20000

int gp_stock_ioctl(int fd, unsigned long request, void *argument)
{
	int ret = (int)TEMP_FAILURE_RETRY(ioctl(fd, request, argument));

	return ret < 0 ? -errno : ret;
}

int gp_stock_query_failed(const struct gpuperf_device *device, int error)
{
	errno = -error;
	return gp_fail(-error, "cannot ask %s about %s: %m", gp_stock_of(device)->driver->name,
		       device->info.address);
}

uint64_t gp_stock_read_frequency(const struct gpuperf_device *device, const char *file)
{
	char mhz[16];

	if (gp_attribute_read(mhz, sizeof(mhz), "%s/%s", device->card.path, file))
		return 0;
	return strtoull(mhz, NULL, 10) * 1000000;
}

int gp_stock_open_gpu(struct gpuperf_device *device, const struct gp_stock_driver *driver)
{
	const struct gpuperf_intel_die *die = gpuperf_intel_die(device->info.device_id);
	struct gp_stock_gpu *gpu;

	if (!die)
		return gp_fail(ENODEV,
			       "gpuperf does not know the counters of PCI device %04x:%04x, only those of Tiger Lake to Wildcat Lake; 'gpuperf top' shows this GPU's engine time and memory",
			       device->info.vendor_id, device->info.device_id);

	gpu = calloc(1, sizeof(*gpu));
	device->private = gpu;
	device->units = calloc(GP_STOCK_MAX_UNITS, sizeof(*device->units));
	device->properties = calloc((size_t)GP_STOCK_MAX_TILES * PROPERTIES_PER_TILE,
				    sizeof(*device->properties));
	if (!gpu || !device->units || !device->properties)
		return gp_no_memory();
	gpu->driver = driver;
	gpu->die = die;
	device->info.max_readers = 1;

	device->fd = open(device->card.render_node, O_RDWR | O_CLOEXEC);
	if (device->fd < 0)
		return gp_fail(errno, "cannot open %s: %m; %s", device->card.render_node,
			       errno == ENOENT ? "pass the node to the container" :
						 "run as root, or join the group render");
	return 0;
}

/* A figure of 0 is unknown, but for the mask of contexts. */
static void add_property(struct gpuperf_device *device, struct gpuperf_property property)
{
	property.tile = device->info.nr_tiles;
	if (property.value || property.id == GPUPERF_PROP_CONTEXT_MASK)
		device->properties[device->gpu.nr_properties++] = property;
}

static unsigned int count_slices(const struct gp_intel_cores *cores, unsigned int per_slice)
{
	unsigned int count = 0, next = 0;

	for (unsigned int core = 0; core < GP_INTEL_MAX_CORES; core++) {
		if (core >= next && cores->mask[core / 64] >> core % 64 & 1) {
			next = core - core % per_slice + per_slice;
			count++;
		}
	}
	return count;
}

int gp_stock_add_tile(struct gpuperf_device *device, const struct gp_stock_tile *tile)
{
	const struct gpuperf_intel_die *die = gp_stock_of(device)->die;
	const struct gpuperf_intel_platform *platform = gpuperf_intel_platform(die);
	unsigned int per_slice = tile->cores_per_slice ?: platform->cores_per_slice;
	struct gpuperf_property figures[PROPERTIES_PER_TILE] = {
		{ GPUPERF_PROP_CORE_MASK, .value = tile->cores.mask[0] },
		{ GPUPERF_PROP_CORE_MASK, .index = 1, .value = tile->cores.mask[1] },
		{ GPUPERF_PROP_EU_MASK, .value = tile->cores.eus },
		{ GPUPERF_PROP_THREADS_PER_EU, .value = platform->threads_per_eu },
		{ GPUPERF_PROP_CORES_PER_SLICE, .value = per_slice,
		  .flags = die->ip_version >= 3000 && !tile->cores_per_slice ?
			   GPUPERF_PROPERTY_ASSUMED : 0 },
		{ GPUPERF_PROP_CONTEXT_MASK, .value = tile->context_mask },
		{ GPUPERF_PROP_MAX_FREQUENCY, .value = tile->max_hz },
		{ GPUPERF_PROP_MIN_FREQUENCY, .value = tile->min_hz },
		{ GPUPERF_PROP_ENGINE_FREQUENCY, .value = tile->engine_hz },
		{ GPUPERF_PROP_COMPUTE_ENGINES, .value = tile->compute_engines },
	};

	if (!tile->cores.eus || !tile->engine_hz || device->info.nr_tiles == GP_STOCK_MAX_TILES)
		return gp_stock_query_failed(device, -EPROTO);
	/* The longest period at which no counter wraps follows from it. */
	if (!tile->max_hz)
		return gp_fail(ENODEV,
			       "cannot read the highest clock of %s under %s; a virtual function has no counters, so sample on the host",
			       device->info.address, device->card.path);

	if (die->ip_version >= 2000)
		gpuperf_intel_derive_figures(die, 0, tile->l3_banks,
					     count_slices(&tile->cores, per_slice),
					     figures + PROPERTIES_PER_TILE -
					     GPUPERF_INTEL_DERIVED_FIGURES);
	for (size_t i = 0; i < PROPERTIES_PER_TILE; i++)
		add_property(device, figures[i]);
	if (!device->info.nr_tiles++)
		gp_intel_identify(&device->info, die, &tile->cores);
	return 0;
}

/* The formats of a type of unit, a bit each. */
static uint32_t unit_formats(const struct gpuperf_intel_die *die, enum gpuperf_unit_type type)
{
	const struct gpuperf_intel_platform *platform = gpuperf_intel_platform(die);

	if (type == GPUPERF_UNIT_STALL)
		return 1U << platform->stall_format;
	if (type == GPUPERF_UNIT_OAM)
		return 1U << GPUPERF_FORMAT_MPEC8U64_B8_C8 | 1U << GPUPERF_FORMAT_MPEC8U32_B8_C8;
	if (platform->oag_format == GPUPERF_FORMAT_PEC64U64)
		return (2U << GPUPERF_FORMAT_PEC36U64_G1_4_G2_32) - (1U << GPUPERF_FORMAT_PEC64U64);
	if (platform->oag_format == GPUPERF_FORMAT_A32U40_A4U32_B8_C8)
		return (2U << GPUPERF_FORMAT_A32U40_A4U32_B8_C8) - (1U << GPUPERF_FORMAT_A12);
	return 1U << platform->oag_format;
}

static void name_unit(struct gpuperf_unit_info *info)
{
	int length;

	if (GPUPERF_UNIT_TYPE(info->id) == GPUPERF_UNIT_OAM)
		length = sprintf(info->name, "oam%u", GPUPERF_UNIT_INSTANCE(info->id));
	else
		length = sprintf(info->name, "%s",
				 GPUPERF_UNIT_TYPE(info->id) == GPUPERF_UNIT_OAG ? "oag" : "stall");
	if (GPUPERF_UNIT_TILE(info->id))
		sprintf(info->name + length, "@%u", GPUPERF_UNIT_TILE(info->id));
}

void gp_stock_add_unit(struct gpuperf_device *device, const struct gp_stock_tile *tile,
		       enum gpuperf_unit_type type, uint64_t tick_hz, struct gp_stock_unit unit)
{
	struct gp_stock_gpu *gpu = gp_stock_of(device);
	uint32_t index = device->info.nr_units, instance = 0;
	struct gpuperf_unit_info *info = &device->units[index];

	if (index == GP_STOCK_MAX_UNITS || !unit.engine_hz || tick_hz < unit.engine_hz)
		return;
	while (gp_device_unit(device, GPUPERF_UNIT_ID(type, device->info.nr_tiles - 1, instance)))
		instance++;

	*info = (struct gpuperf_unit_info){
		.size = sizeof(*info),
		.index = index,
		.id = GPUPERF_UNIT_ID(type, device->info.nr_tiles - 1, instance),
		.tick_hz = tick_hz,
		.min_ring_size = unit.ring_is_chosen ? MIN_CHOSEN_RING : GP_STOCK_RING_SIZE,
		.max_ring_size = unit.ring_is_chosen ? MAX_CHOSEN_RING : GP_STOCK_RING_SIZE,
		.nr_formats = __builtin_popcount(unit_formats(gpu->die, type)),
	};
	name_unit(info);
	if (type == GPUPERF_UNIT_STALL) {
		info->min_period_ns = gpuperf_stall_period_ns(tile->max_hz, GPUPERF_STALL_MIN_RATE);
		info->max_period_ns = gpuperf_stall_period_ns(tile->max_hz, GPUPERF_STALL_MAX_RATE);
	} else {
		info->flags = GPUPERF_UNIT_CONTEXTS;
		/* The first releases of xe took an exponent of 0 to mean no timer. */
		info->min_period_ns = gpuperf_oa_period_ns(tick_hz, 1);
		info->max_period_ns = MAX_PERIOD_NS;
		info->max_entries = MAX_ENTRIES;
	}

	unit.info = info;
	unit.max_hz = tile->max_hz;
	gpu->units[device->info.nr_units++] = unit;
}

int gp_stock_describe_format(const struct gpuperf_device *device,
			     const struct gpuperf_unit_info *unit, uint32_t id,
			     struct gpuperf_format *format)
{
	static const struct gpuperf_refusal lacking = { GPUPERF_REASON_FORMAT, GPUPERF_NO_INDEX };
	const struct gpuperf_intel_die *die = gp_stock_of(device)->die;
	const struct gpuperf_intel_platform *platform = gpuperf_intel_platform(die);
	const uint32_t defaults[] = {
		[GPUPERF_UNIT_OAG] = platform->oag_format,
		[GPUPERF_UNIT_OAM] = platform->oam_format,
		[GPUPERF_UNIT_STALL] = platform->stall_format,
	};

	id = id ?: defaults[GPUPERF_UNIT_TYPE(unit->id)];
	if (!gpuperf_intel_format(id) ||
	    !(unit_formats(die, GPUPERF_UNIT_TYPE(unit->id)) >> id & 1))
		return gp_refuse(device, unit->id, EOPNOTSUPP, &lacking, NULL);
	*format = *gpuperf_intel_format(id);
	return 0;
}

/* The engine's count is narrow, and starts again when the GPU loses power. Ours never falls. */
static uint64_t widen_engine_ticks(struct gp_stock_unit *unit, uint64_t engine_ticks)
{
	uint64_t hz = unit->info->tick_hz;
	struct gp_moment now = {
		engine_ticks * ((hz + unit->engine_hz / 2) / unit->engine_hz),
		gp_clock_ns(CLOCK_BOOTTIME),
	};

	if (unit->reading.ns)
		now = gp_widen_reading(unit->reading, hz, now.ticks, now.ns);
	if ((int64_t)(now.ticks - unit->reading.ticks) < 0)
		now.ticks += GP_TIMESTAMP_WRAP;
	unit->reading = now;
	return now.ticks;
}

int gp_stock_clock(const struct gpuperf_device *device, struct gpuperf_clock_pair *pair)
{
	const struct gpuperf_unit_info *info = gp_device_unit(device, pair->unit);
	struct gp_stock_gpu *gpu = gp_stock_of(device);
	struct gpuperf_clock_pair reading;
	int ret = 0;

	pair->refusal = (struct gpuperf_refusal){ .index = GPUPERF_NO_INDEX };
	if (!info || pair->clock > GPUPERF_CLOCK_MONOTONIC_RAW) {
		pair->refusal.reason = info ? GPUPERF_REASON_CLOCK : GPUPERF_REASON_UNIT;
		return gp_refuse(device, pair->unit, info ? EOPNOTSUPP : ENOENT, &pair->refusal,
				 NULL);
	}

	pair->error_ns = UINT64_MAX;
	for (int i = 0; i < CLOCK_TRIES && pair->error_ns > GOOD_ERROR_NS; i++) {
		ret = gpu->driver->read_clock(device->fd, &gpu->units[info->index],
					      gp_clock_id(pair->clock), &reading);
		if (ret) {
			pair->time_ns = gp_clock_ns(gp_clock_id(pair->clock));
			return gp_refuse(device, info->id, -ret, &pair->refusal, NULL);
		}
		if (reading.error_ns < pair->error_ns) {
			pair->gpu_ticks = reading.gpu_ticks;
			pair->time_ns = reading.time_ns;
			pair->error_ns = reading.error_ns;
		}
	}
	pair->gpu_ticks = widen_engine_ticks(&gpu->units[info->index], pair->gpu_ticks);
	return 0;
}
