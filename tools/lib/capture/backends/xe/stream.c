// SPDX-License-Identifier: MIT
/* xe's ioctls for clocks, configs and streams. */

#include <string.h>
#include <unistd.h>

#include <gpuperf/intel_periods.h>

#include "base/array.h"
#include "xe.h"

/* A read that tells of a status gives no data, and a new status can follow at once. */
#define READ_TRIES 4

static int observe(int fd, enum xe_stream_type type, enum xe_operation operation, void *argument)
{
	struct xe_observation request = { 0, type, operation, (uintptr_t)argument };

	return gp_stock_ioctl(fd, XE_IOCTL_OBSERVE, &request);
}

static int read_xe_clock(int fd, const struct gp_stock_unit *unit, clockid_t clock,
			 struct gpuperf_clock_pair *pair)
{
	struct xe_cycles cycles = {
		{ unit->engine.class, unit->engine.instance, unit->engine.gt }, clock,
	};
	struct xe_query query = { 0, XE_QUERY_CYCLES, sizeof(cycles), (uintptr_t)&cycles };
	int ret = gp_stock_ioctl(fd, XE_IOCTL_QUERY, &query);

	pair->gpu_ticks = cycles.ticks;
	pair->error_ns = (cycles.duration_ns + 1) / 2;
	pair->time_ns = cycles.before_ns + pair->error_ns;
	return ret;
}

static int add_xe_config(int fd, const char *uuid, const struct gpuperf_register *registers,
			 uint32_t count)
{
	struct xe_config config = { .nr_registers = count, .registers = (uintptr_t)registers };

	memcpy(config.uuid, uuid, sizeof(config.uuid));
	return observe(fd, XE_STREAM_OA, XE_ADD_CONFIG, &config);
}

static void remove_xe_config(int fd, uint64_t id)
{
	observe(fd, XE_STREAM_OA, XE_REMOVE_CONFIG, &id);
}

static int open_with(int fd, enum xe_stream_type type, struct xe_property *properties, size_t count)
{
	for (size_t i = 1; i < count; i++)
		properties[i - 1].next = (uintptr_t)&properties[i];
	return observe(fd, type, XE_OPEN_STREAM, properties);
}

static int open_xe_oa(int fd, const struct gp_stock_unit *unit, const struct gpuperf_config *config,
		      uint64_t id)
{
	static const uint32_t formats[] = {
		[GPUPERF_FORMAT_A12] = XE_FORMAT(OAG, 0, 0, 0),
		[GPUPERF_FORMAT_A12_B8_C8] = XE_FORMAT(OAG, 2, 0, 0),
		[GPUPERF_FORMAT_C4_B8] = XE_FORMAT(OAG, 7, 0, 0),
		[GPUPERF_FORMAT_A32U40_A4U32_B8_C8] = XE_FORMAT(OAG, 5, 0, 0),
		[GPUPERF_FORMAT_A24U40_A14U32_B8_C8] = XE_FORMAT(OAG, 5, 0, 0),
		[GPUPERF_FORMAT_MPEC8U64_B8_C8] = XE_FORMAT(MPEC, 1, 0, 0),
		[GPUPERF_FORMAT_MPEC8U32_B8_C8] = XE_FORMAT(MPEC, 2, 0, 0),
		[GPUPERF_FORMAT_PEC64U64] = XE_FORMAT(PEC, 1, 1, 0),
		[GPUPERF_FORMAT_PEC64U64_B8_C8] = XE_FORMAT(PEC, 1, 1, 1),
		[GPUPERF_FORMAT_PEC64U32] = XE_FORMAT(PEC, 1, 0, 0),
		[GPUPERF_FORMAT_PEC32U64_G1] = XE_FORMAT(PEC, 5, 1, 0),
		[GPUPERF_FORMAT_PEC32U64_G2] = XE_FORMAT(PEC, 6, 1, 0),
		[GPUPERF_FORMAT_PEC32U32_G1] = XE_FORMAT(PEC, 5, 0, 0),
		[GPUPERF_FORMAT_PEC32U32_G2] = XE_FORMAT(PEC, 6, 0, 0),
		[GPUPERF_FORMAT_PEC36U64_G1_32_G2_4] = XE_FORMAT(PEC, 3, 1, 0),
		[GPUPERF_FORMAT_PEC36U64_G1_4_G2_32] = XE_FORMAT(PEC, 4, 1, 0),
	};
	struct xe_property properties[] = {
		{ .id = XE_OA_UNIT, .value = unit->number },
		{ .id = XE_OA_SAMPLE, .value = 1 },
		{ .id = XE_OA_CONFIG, .value = id },
		{ .id = XE_OA_FORMAT, .value = formats[config->format] },
		{ .id = XE_OA_EXPONENT, .value = config->native_period },
		{ .id = XE_OA_DISABLED, .value = 1 },
		{ .id = XE_OA_RING_SIZE, .value = config->ring_size },
	};

	return open_with(fd, XE_STREAM_OA, properties,
			 GP_COUNT(properties) - !unit->ring_is_chosen);
}

static int open_xe_stream(int fd, const struct gp_stock_unit *unit,
			  const struct gpuperf_config *config, uint64_t id, uint64_t interval_ns)
{
	struct xe_property stall[] = {
		{ .id = XE_STALL_GT, .value = unit->engine.gt },
		{ .id = XE_STALL_CLOCKS,
		  .value = (uint64_t)config->native_period * GPUPERF_STALL_STEP },
	};

	return gp_stock_is_stall(unit) ? open_with(fd, XE_STREAM_STALL, stall, GP_COUNT(stall)) :
					 open_xe_oa(fd, unit, config, id);
}

static int switch_xe_config(int stream_fd, uint64_t id)
{
	struct xe_property config = { .id = XE_OA_CONFIG, .value = id };

	return gp_stock_ioctl(stream_fd, XE_STREAM_SWITCH, &config);
}

static int restart_xe_stream(int stream_fd)
{
	return gp_stock_ioctl(stream_fd, GP_STOCK_DISABLE, NULL) ?:
	       gp_stock_ioctl(stream_fd, GP_STOCK_ENABLE, NULL);
}

static int take_oa_status(int stream_fd, int error, uint16_t *gap)
{
	struct xe_status status = { 0 };
	int ret = error == EIO ? gp_stock_ioctl(stream_fd, XE_STREAM_STATUS, &status) : -error;

	if (status.bits & XE_STATUS_DROPPED)
		*gap |= GPUPERF_GAP_DROPPED;
	if (ret || !(status.bits & XE_STATUS_OVERFLOW))
		return ret;
	/* xe carries on, with two laps mixed in its ring. */
	*gap |= GPUPERF_GAP_OVERFLOW;
	return restart_xe_stream(stream_fd);
}

static int take_stall_status(int stream_fd, int error, uint16_t *gap)
{
	if (error != EIO && error != ENODEV)
		return -error;
	*gap |= error == EIO ? GPUPERF_GAP_OVERFLOW : GPUPERF_GAP_RESET;
	return error == EIO ? 0 : restart_xe_stream(stream_fd);
}

static int read_xe_stream(int stream_fd, const struct gp_stock_unit *unit, void *buffer,
			  size_t size, struct gp_stock_data *data)
{
	int ret = 0;

	data->reports = buffer;
	for (int i = 0; !ret && i < READ_TRIES; i++) {
		ssize_t got = TEMP_FAILURE_RETRY(read(stream_fd, buffer, size));

		if (got >= 0)
			data->size = got;
		if (got >= 0 || errno == EAGAIN)
			break;
		ret = gp_stock_is_stall(unit) ? take_stall_status(stream_fd, errno, &data->gap) :
						take_oa_status(stream_fd, errno, &data->gap);
	}
	return ret;
}

const struct gp_stock_driver gp_xe_driver = {
	.name = "xe",
	.oa_file = "anon_inode:[xe_oa]",
	.stall_file = "anon_inode:[xe_eu_stall]",
	.read_clock = read_xe_clock,
	.add_config = add_xe_config,
	.remove_config = remove_xe_config,
	.open = open_xe_stream,
	.switch_config = switch_xe_config,
	.read = read_xe_stream,
};
