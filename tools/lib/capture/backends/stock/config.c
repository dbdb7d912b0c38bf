// SPDX-License-Identifier: MIT
/*
 * Checking a config, and giving it to the graphics driver.
 *
 * The driver keeps a list of registers under a UUID until someone removes it. Ours is a
 * hash of the list, so one that exists already is the right one. A stream keeps its own
 * reference, so we remove the list at once, and a process that is killed leaves none behind.
 */

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>
#include <uuid/uuid.h>

#include <gpuperf/intel_periods.h>
#include <gpuperf/reasons.h>

#include "base/clock.h"
#include "base/error.h"
#include "capture/backends/refusal.h"
#include "common/attribute.h"
#include "stream.h"

#define KNOWN_FLAGS (GPUPERF_CONFIG_VALIDATE | GPUPERF_CONFIG_NATIVE_PERIOD | GPUPERF_CONFIG_YIELD)

#define DEFAULT_DEADLINE_NS	(100 * NS_PER_MS)
#define MIN_INTERVAL_NS		(NS_PER_MS / 2)

/* An overflow loses the whole ring, so it is read this many times while it fills. */
#define READS_PER_RING		8

/* xe's buffers for stall records last this long at the highest rate. */
#define STALL_INTERVAL_NS	GP_STOCK_POLL_NS

/* Another process may remove an equal list between our finding it and using it. */
#define ATTEMPTS		8

/* The first report trigger of each type of unit, which is off when it is 0. */
#define OAG_REPORT_TRIGGER	0xd920
#define OAM_REPORT_TRIGGER	0x393020

static int refuse(const struct gpuperf_device *device, struct gpuperf_config *config,
		  enum gpuperf_reason reason)
{
	config->refusal.reason = reason;
	return gp_refuse(device, config->unit, gpuperf_reason_row(reason)->error, &config->refusal,
			 config);
}

static int refuse_errno(const struct gpuperf_device *device, struct gpuperf_config *config,
			int error)
{
	if (error == -EACCES || error == -EPERM)
		return refuse(device, config, GPUPERF_REASON_PRIVILEGE);
	if (error == -ENOMEM)
		return refuse(device, config, GPUPERF_REASON_MEMORY);
	return gp_refuse(device, config->unit, -error, &config->refusal, config);
}

/* Returns the id of the list of a config's first @count entries, or a negative errno. */
static int add_registers(const struct gpuperf_device *device, struct gpuperf_config *config,
			 uint32_t count)
{
	static const uuid_t ours = "gpuperf OA lists";
	const struct gpuperf_register *registers = (const void *)(uintptr_t)config->entries;
	bool media = GPUPERF_UNIT_TYPE(config->unit) == GPUPERF_UNIT_OAM;
	struct gpuperf_register harmless = { media ? OAM_REPORT_TRIGGER : OAG_REPORT_TRIGGER };
	char text[UUID_STR_LEN], id[16];
	int ret = -EADDRINUSE;
	uuid_t uuid;

	/* A built-in set needs no registers, but neither driver takes an empty list. */
	if (!count) {
		registers = &harmless;
		count = 1;
	}
	uuid_generate_sha1(uuid, ours, (const char *)registers, count * sizeof(*registers));
	uuid_unparse_lower(uuid, text);
	memcpy(&config->hash, uuid, sizeof(config->hash));

	for (int i = 0; i < ATTEMPTS && ret == -EADDRINUSE; i++) {
		ret = gp_stock_of(device)->driver->add_config(device->fd, text, registers, count);
		if (ret == -EADDRINUSE &&
		    !gp_attribute_read(id, sizeof(id), "%s/metrics/%s/id", device->card.path, text))
			ret = (int)strtol(id, NULL, 10);
	}
	return ret;
}

static int try_registers(const struct gpuperf_device *device, struct gpuperf_config *config,
			 uint32_t count)
{
	int id = add_registers(device, config, count);

	if (id < 0)
		return id;
	gp_stock_of(device)->driver->remove_config(device->fd, id);
	return 0;
}

static int check_registers(const struct gpuperf_device *device, struct gpuperf_config *config)
{
	uint32_t good = 0, bad = config->nr_entries;
	int ret = try_registers(device, config, bad);

	if (ret != -EINVAL || !bad)
		return ret ? refuse_errno(device, config, ret) : 0;

	/* The driver does not say which register it denies, so find that by halving. */
	while (bad - good > 1) {
		uint32_t middle = good + (bad - good) / 2;

		*(try_registers(device, config, middle) ? &bad : &good) = middle;
	}
	config->refusal.index = good;
	return refuse(device, config, GPUPERF_REASON_REGISTER_DENIED);
}

/* Returns false if the unit lacks the period. */
static bool apply_period(const struct gp_stock_unit *unit, struct gpuperf_config *config)
{
	const struct gpuperf_unit_info *info = unit->info;
	bool native = config->flags & GPUPERF_CONFIG_NATIVE_PERIOD;
	uint64_t asked = config->period_ns;

	if (gp_stock_is_stall(unit)) {
		if (!native)
			config->native_period = gpuperf_stall_rate(unit->max_hz, asked);
		config->period_ns = gpuperf_stall_period_ns(unit->max_hz, config->native_period);
	} else {
		if (!native)
			config->native_period = gpuperf_oa_exponent(info->tick_hz,
								    asked ?: GPUPERF_OA_DEFAULT_NS);
		if (config->native_period > GPUPERF_OA_MAX_EXPONENT)
			return false;
		config->period_ns = gpuperf_oa_period_ns(info->tick_hz, config->native_period);
	}
	if (native || !asked)
		asked = config->period_ns;
	return asked >= info->min_period_ns && asked <= info->max_period_ns;
}

/* How long the timer's reports take to fill a ring. */
static uint64_t fill_ns(const struct gpuperf_config *config, uint64_t ring_size)
{
	return ring_size / (config->record_size - sizeof(struct gpuperf_record)) *
	       config->period_ns;
}

static enum gpuperf_reason apply_ring_size(const struct gp_stock_unit *unit,
					   struct gpuperf_config *config)
{
	const struct gpuperf_unit_info *info = unit->info;
	uint32_t size = config->ring_size ?: GP_STOCK_RING_SIZE;

	while (!config->ring_size && size < info->max_ring_size &&
	       fill_ns(config, size) < DEFAULT_DEADLINE_NS)
		size *= 2;
	config->ring_size = size;

	if (!powerof2(size) || size < info->min_ring_size || size > info->max_ring_size)
		return GPUPERF_REASON_RING_SIZE;
	if (!gp_stock_is_stall(unit) && fill_ns(config, size) < READS_PER_RING * MIN_INTERVAL_NS)
		return GPUPERF_REASON_RATE;
	return GPUPERF_REASON_NONE;
}

uint64_t gp_stock_read_interval(const struct gpuperf_config *config)
{
	uint64_t interval = config->wakeup.deadline_ns ?: DEFAULT_DEADLINE_NS;

	if (GPUPERF_UNIT_TYPE(config->unit) == GPUPERF_UNIT_STALL)
		return STALL_INTERVAL_NS;
	/* Context switches add reports at any rate, and silence must be noticed. */
	interval = MIN(interval, DEFAULT_DEADLINE_NS);
	interval = MIN(interval, fill_ns(config, config->ring_size) / READS_PER_RING);
	if (config->wakeup.threshold)
		interval = MIN(interval, config->wakeup.threshold * config->period_ns);
	return MAX(interval, MIN_INTERVAL_NS);
}

int gp_stock_validate(const struct gpuperf_device *device, struct gpuperf_config *config)
{
	const struct gpuperf_unit_info *info = gp_device_unit(device, config->unit);
	const struct gp_stock_unit *unit;
	struct gpuperf_format format;
	enum gpuperf_reason reason;
	int ret;

	config->refusal = (struct gpuperf_refusal){ .index = GPUPERF_NO_INDEX };
	if (!info)
		return refuse(device, config, GPUPERF_REASON_UNIT);
	unit = &gp_stock_of(device)->units[info->index];
	config->unit = info->id;
	config->nr_placements = 0;

	if (config->flags & ~KNOWN_FLAGS)
		return refuse(device, config, GPUPERF_REASON_FLAGS);
	if (config->clock > GPUPERF_CLOCK_MONOTONIC_RAW)
		return refuse(device, config, GPUPERF_REASON_CLOCK);
	if (config->nr_entries > info->max_entries) {
		config->refusal.detail = info->max_entries;
		return refuse(device, config, GPUPERF_REASON_ENTRIES);
	}
	ret = gp_stock_describe_format(device, info, config->format, &format);
	if (ret)
		return ret;
	config->format = format.id;
	config->record_size = sizeof(struct gpuperf_record) + format.report_size;

	reason = apply_period(unit, config) ? apply_ring_size(unit, config) : GPUPERF_REASON_PERIOD;
	if (reason)
		return refuse(device, config, reason);
	return gp_stock_is_stall(unit) ? 0 : check_registers(device, config);
}

/* Switch the open stream to a config, or open one. Returns as the driver's operation does. */
static int use_registers(const struct gp_stock_stream *stream, struct gpuperf_config *config)
{
	const struct gpuperf_device *device = stream->stream.device;
	const struct gp_stock_driver *driver = stream->driver;
	int ret = -EINVAL;

	if (gp_stock_is_stall(stream->unit))
		return driver->open(device->fd, stream->unit, config, 0, stream->interval_ns);

	for (int i = 0; i < ATTEMPTS && (ret == -EINVAL || ret == -ENODEV); i++) {
		int id = add_registers(device, config, config->nr_entries);

		if (id < 0)
			return id;
		ret = stream->fd >= 0 ? driver->switch_config(stream->fd, id) :
		      driver->open(device->fd, stream->unit, config, id, stream->interval_ns);
		driver->remove_config(device->fd, id);
	}
	return ret;
}

int gp_stock_open_unit(struct gp_stock_stream *stream)
{
	int fd = use_registers(stream, &stream->config);

	if (fd == -EBUSY)
		return gp_fail(EBUSY, "another program has the unit");
	if (fd < 0)
		return refuse_errno(stream->stream.device, &stream->config, fd);

	/* xe takes neither flag when it opens a stream. */
	fcntl(fd, F_SETFD, FD_CLOEXEC);
	fcntl(fd, F_SETFL, O_NONBLOCK);
	stream->fd = fd;
	return 0;
}

int gp_stock_switch_unit(struct gp_stock_stream *stream, struct gpuperf_config *config)
{
	int ret = use_registers(stream, config);

	return ret < 0 ? refuse_errno(stream->stream.device, config, ret) : 0;
}
