// SPDX-License-Identifier: GPL-2.0-only
/*
 * The extension rules, and the queries.
 *
 * vm: --kernel 6.12 --pci dg2 --pci lnl --pci navi31
 */

#include <sys/mman.h>

#include "lib/gpu_fixture.h"

DEFINE_GPU_FIXTURE(gpu)
ADD_GPU(gpu, dg2, "oag");
ADD_GPU(gpu, navi31, "spm");

static const struct {
	unsigned long command;
	__u32 size;
	/* What the 64-bit and the 32-bit build must both measure. */
	__u32 released_size;
	/* Bytes that have been added since. */
	__u32 growth;
} commands[] = {
	{ GPUPERF_IOC_DEVICE_INFO, sizeof(struct gpuperf_device_info), 128 },
	{ GPUPERF_IOC_TOPOLOGY, sizeof(struct gpuperf_topology), 16 },
	{ GPUPERF_IOC_UNIT_INFO, sizeof(struct gpuperf_unit_info), 88 },
	{ GPUPERF_IOC_FORMAT_INFO, sizeof(struct gpuperf_format_info), 248 },
	{ GPUPERF_IOC_CLOCK, sizeof(struct gpuperf_clock_pair), 128 },
	{ GPUPERF_IOC_GET_CONFIG, sizeof(struct gpuperf_config), 264 },
	{ GPUPERF_IOC_ATTACH, sizeof(struct gpuperf_attach), 120 },
	{ GPUPERF_IOC_STATS, sizeof(struct gpuperf_stats), 184, 8 },
};

/* An argument that ends where the mapping does, so that an overrun faults. */
static __u32 *argument_at_end(__u32 size)
{
	size_t page = getpagesize();
	char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			   -1, 0);
	__u32 *arg = (__u32 *)(pages + page - size);

	REQUIRE(pages != MAP_FAILED && !mprotect(pages + page, page, PROT_NONE));
	*arg = size;
	return arg;
}

TEST_F(gpu, arguments_may_grow_with_zeros)
{
	int fd = stream_start(self->sim, &self->config);

	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		unsigned long command = commands[i].command;
		__u32 size = commands[i].size, released = commands[i].released_size, *arg;

		EXPECT_EQ(released + commands[i].growth, size);
		EXPECT_EQ(EINVAL, stream_ioctl(fd, command, argument_at_end(released - 4)));
		EXPECT_EQ(0, stream_ioctl(fd, command, argument_at_end(released)));
		EXPECT_EQ(0, stream_ioctl(fd, command, argument_at_end(size)));

		arg = argument_at_end(size + 8);
		EXPECT_EQ(0, stream_ioctl(fd, command, arg));
		EXPECT_EQ(size + 8, arg[0]);
		EXPECT_EQ(0, arg[size / 4] | arg[size / 4 + 1]);

		arg = argument_at_end(size + 8);
		arg[size / 4 + 1] = 1;
		EXPECT_EQ(E2BIG, stream_ioctl(fd, command, arg));
		*arg = UINT32_MAX;
		EXPECT_EQ(E2BIG, stream_ioctl(fd, command, arg));
		EXPECT_EQ(EFAULT, stream_ioctl(fd, command, NULL));
	}
}

TEST(shared_layouts_are_fixed)
{
	EXPECT_EQ(40, sizeof(struct gpuperf_record));
	EXPECT_EQ(64, sizeof(struct gpuperf_anchor));
	EXPECT_EQ(64, sizeof(struct gpuperf_control));
	EXPECT_EQ(56, sizeof(struct gpuperf_cursor));
	EXPECT_EQ(16, sizeof(struct gpuperf_placement));
	EXPECT_EQ(16, sizeof(struct gpuperf_property));
	EXPECT_EQ(16, sizeof(struct gpuperf_marker));
}

TEST_F(gpu, unknown_commands)
{
	int fd = sim_open(self->sim, 0);

	EXPECT_EQ(ENOTTY, stream_ioctl(fd, GPUPERF_IOC_JOB_REPORT + 1, NULL));
	EXPECT_EQ(ENOTTY, stream_ioctl(fd, _IO(GPUPERF_IOC_TYPE + 1, 0), NULL));
	EXPECT_EQ(ENOTTY, stream_ioctl(fd, _IOR(GPUPERF_IOC_TYPE, 0, int), NULL));
}

TEST_F(gpu, device_says_it_is_simulated)
{
	struct gpuperf_device_info info = { .size = sizeof(info) };
	int fd = sim_open(self->sim, 0);

	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_DEVICE_INFO, &info));
	EXPECT_NE(0, info.flags & GPUPERF_DEVICE_SIMULATED);
	EXPECT_STREQ(variant->model, info.platform);
	EXPECT_EQ(1, info.nr_tiles);
	EXPECT_EQ(1, info.nr_units);
	EXPECT_STREQ(variant->unit, stream_unit(fd, 0).name);
}

TEST_F(gpu, queries_refuse_what_does_not_exist)
{
	struct gpuperf_format_info format = { .size = sizeof(format), .unit = 0x77 };
	struct gpuperf_unit_info unit = { .size = sizeof(unit), .index = 1 };
	struct gpuperf_clock_pair pair = { .size = sizeof(pair), .unit = 0x77 };
	int fd = sim_open(self->sim, 0);

	EXPECT_EQ(ENOENT, stream_ioctl(fd, GPUPERF_IOC_UNIT_INFO, &unit));
	EXPECT_EQ(ENOENT, stream_ioctl(fd, GPUPERF_IOC_FORMAT_INFO, &format));
	format.unit = 0;
	format.index = stream_unit(fd, 0).nr_formats;
	EXPECT_EQ(ENOENT, stream_ioctl(fd, GPUPERF_IOC_FORMAT_INFO, &format));
	format.reserved = 1;
	EXPECT_EQ(EOPNOTSUPP, stream_ioctl(fd, GPUPERF_IOC_FORMAT_INFO, &format));

	EXPECT_EQ(ENOENT, stream_ioctl(fd, GPUPERF_IOC_CLOCK, &pair));
	EXPECT_EQ(GPUPERF_REASON_UNIT, pair.refusal.reason);
	pair.clock = GPUPERF_CLOCK_MONOTONIC_RAW + 1;
	EXPECT_EQ(EOPNOTSUPP, stream_ioctl(fd, GPUPERF_IOC_CLOCK, &pair));
	EXPECT_EQ(GPUPERF_REASON_CLOCK, pair.refusal.reason);
	pair.reserved = 1;
	EXPECT_EQ(EOPNOTSUPP, stream_ioctl(fd, GPUPERF_IOC_CLOCK, &pair));
	EXPECT_EQ(GPUPERF_REASON_RESERVED, pair.refusal.reason);
}

TEST_F(gpu, arrays_take_what_fits)
{
	struct gpuperf_property properties[3] = {};
	struct gpuperf_topology topology = {
		.size = sizeof(topology),
		.nr_properties = 2,
		.properties = (uintptr_t)properties,
	};
	int fd = sim_open(self->sim, 0);

	ASSERT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_TOPOLOGY, &topology));
	EXPECT_LT(2, topology.nr_properties);
	EXPECT_NE(0, properties[1].id);
	EXPECT_EQ(0, properties[2].id);

	topology.properties = 0;
	EXPECT_EQ(0, stream_ioctl(fd, GPUPERF_IOC_TOPOLOGY, &topology));
	topology.properties = 1;
	EXPECT_EQ(EFAULT, stream_ioctl(fd, GPUPERF_IOC_TOPOLOGY, &topology));
}

TEST_F(gpu, a_file_with_no_stream)
{
	struct gpuperf_config config = { .size = sizeof(config) };
	struct gpuperf_marker marker = { .size = sizeof(marker) };
	struct gpuperf_stats stats = { .size = sizeof(stats) };
	int fd = sim_open(self->sim, 0);
	char buffer[STREAM_MAX_REPORT];

	EXPECT_EQ(ENOENT, stream_ioctl(fd, GPUPERF_IOC_START, NULL));
	EXPECT_EQ(ENOENT, stream_ioctl(fd, GPUPERF_IOC_STOP, NULL));
	EXPECT_EQ(ENOENT, stream_ioctl(fd, GPUPERF_IOC_FLUSH, NULL));
	EXPECT_EQ(ENOENT, stream_ioctl(fd, GPUPERF_IOC_MARKER, &marker));
	EXPECT_EQ(ENOENT, stream_ioctl(fd, GPUPERF_IOC_STATS, &stats));
	EXPECT_EQ(ENOENT, stream_ioctl(fd, GPUPERF_IOC_GET_CONFIG, &config));
	EXPECT_EQ(POLLHUP | POLLERR, stream_events(fd));
	EXPECT_EQ(-1, read(fd, buffer, sizeof(buffer)));
	EXPECT_EQ(ENOENT, errno);
	EXPECT_EQ(MAP_FAILED, mmap(NULL, 1, PROT_READ, MAP_SHARED, fd, GPUPERF_MMAP_RING));
	EXPECT_EQ(ENOENT, errno);
}

TEST_HARNESS_MAIN
