// SPDX-License-Identifier: GPL-2.0-only

#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "stream.h"

#define PCI_VENDOR_AMD	0x1002
#define OWNER_AMDGPU	3

void stream_require(bool ok, const char *what, const char *file, int line)
{
	if (ok)
		return;
	fprintf(stderr, "# %s:%d: %s does not hold (errno: %s)\n", file, line, what,
		strerror(errno));
	abort();
}

int stream_ioctl(int fd, unsigned long command, void *arg)
{
	if (ioctl(fd, command, arg))
		return errno;
	if (command == GPUPERF_IOC_START || command == GPUPERF_IOC_CONFIG)
		return stream_submit(fd);
	return 0;
}

__u32 stream_job_flag(struct sim *sim)
{
	return sim_get(sim, "owner") == OWNER_AMDGPU ? GPUPERF_CONFIG_SUBMITS : 0;
}

__u32 stream_job_gap(struct sim *sim)
{
	return stream_job_flag(sim) ? GPUPERF_GAP_SUBMIT : 0;
}

struct gpuperf_config stream_config(struct sim *sim, int which)
{
	/* Boolean counter and flex registers, which every Intel platform allows. */
	static const struct gpuperf_register registers[2][3] = {
		{ { 0xd940, 0x4 }, { 0xd944, 0xffff }, { 0xe458, 0x00804704 } },
		{ { 0xd940, 0x8 }, { 0xd944, 0xfffe }, { 0xe458, 0x00a04904 } },
	};
	static const struct gpuperf_counter counters[2][3] = {
		{ { GPUPERF_BLOCK_GL2C, 0, 3 }, { GPUPERF_BLOCK_GL2C, 1, 3 },
		  { GPUPERF_BLOCK_TCP, 5, 9 } },
		{ { GPUPERF_BLOCK_GL2C, 2, 3 }, { GPUPERF_BLOCK_GL2C, 3, 3 },
		  { GPUPERF_BLOCK_TCP, 6, 9 } },
	};
	struct gpuperf_device_info info = { .size = sizeof(info) };
	struct gpuperf_config config = {
		.size = sizeof(config),
		.nr_entries = 3,
		.ring_size = STREAM_SMALL_RING,
	};
	int fd = sim_open(sim, 0);

	REQUIRE(!ioctl(fd, GPUPERF_IOC_DEVICE_INFO, &info));
	close(fd);

	snprintf(config.label, sizeof(config.label), "set %d", which);
	if (info.vendor_id == PCI_VENDOR_AMD) {
		config.entries = (uintptr_t)counters[which];
		config.period_ns = 21 * SIM_US;
		config.flags = stream_job_flag(sim);
	} else {
		config.entries = (uintptr_t)registers[which];
		config.period_ns = 110 * SIM_US;
		config.flags = GPUPERF_CONFIG_NO_CONTEXT_REPORTS;
	}
	return config;
}

struct gpuperf_config stream_unit_config(struct sim *sim, const char *unit, int which)
{
	if (!unit || strcmp(unit, "stall"))
		return stream_config(sim, which);
	return (struct gpuperf_config){
		.size = sizeof(struct gpuperf_config),
		.flags = GPUPERF_CONFIG_NATIVE_PERIOD,
		.unit = GPUPERF_UNIT_ID(GPUPERF_UNIT_STALL, 0, 0),
		.native_period = 4 + which,
		.ring_size = STREAM_SMALL_RING,
	};
}

int stream_configure(struct sim *sim, struct gpuperf_config *config)
{
	int fd = sim_open(sim, O_NONBLOCK);
	int err = stream_ioctl(fd, GPUPERF_IOC_CONFIG, config);

	if (err)
		fprintf(stderr, "# refused: reason %u, entry %d, detail %#llx\n",
			config->refusal.reason, (int)config->refusal.index, config->refusal.detail);
	REQUIRE(!err);
	return fd;
}

int stream_start(struct sim *sim, struct gpuperf_config *config)
{
	int fd = stream_configure(sim, config);

	REQUIRE(!stream_ioctl(fd, GPUPERF_IOC_START, NULL));
	return fd;
}

int stream_attach(struct sim *sim, __u32 unit)
{
	struct gpuperf_attach attach = { .size = sizeof(attach), .unit = unit };
	int fd = sim_open(sim, O_NONBLOCK);

	REQUIRE(!ioctl(fd, GPUPERF_IOC_ATTACH, &attach));
	return fd;
}

struct gpuperf_stats stream_stats(int fd)
{
	struct gpuperf_stats stats = { .size = sizeof(stats) };

	REQUIRE(!ioctl(fd, GPUPERF_IOC_STATS, &stats));
	return stats;
}

struct gpuperf_unit_info stream_unit(int fd, __u32 unit)
{
	for (__u32 i = 0;; i++) {
		struct gpuperf_unit_info info = { .size = sizeof(info), .index = i };

		REQUIRE(!ioctl(fd, GPUPERF_IOC_UNIT_INFO, &info));
		if (!unit || info.id == unit)
			return info;
	}
}

struct gpuperf_format stream_format(int fd, __u32 unit, __u32 format)
{
	for (__u32 i = 0;; i++) {
		struct gpuperf_format_info info = { sizeof(info), .unit = unit, .index = i };

		REQUIRE(!ioctl(fd, GPUPERF_IOC_FORMAT_INFO, &info));
		if (!format || info.format.id == format)
			return info.format;
	}
}

short stream_events(int fd)
{
	struct pollfd pollfd = { .fd = fd, .events = POLLIN };

	REQUIRE(poll(&pollfd, 1, 0) >= 0);
	return pollfd.revents;
}

const char *stream_debugfs(struct sim *sim, const char *name)
{
	static size_t size;
	static char *text;
	char path[128];
	FILE *file;

	snprintf(path, sizeof(path), "/sys/kernel/debug/gpuperf/gpuperf%u/%s", sim_index(sim),
		 name);
	file = fopen(path, "r");
	REQUIRE(file);
	if (getdelim(&text, &size, 0, file) < 0)
		text[0] = 0;
	fclose(file);
	return text;
}

__u64 stream_debugfs_value(struct sim *sim, const char *name, const char *key)
{
	const char *line = stream_debugfs(sim, name);
	size_t length = strlen(key);

	while (strncmp(line, key, length) || line[length] != ':') {
		line = strchr(line, '\n');
		REQUIRE(line);
		line++;
	}
	return strtoull(line + length + 1, NULL, 0);
}

static void *map(int fd, size_t size, int protection, off_t offset)
{
	void *address = mmap(NULL, size, protection, MAP_SHARED, fd, offset);

	REQUIRE(address != MAP_FAILED);
	return address;
}

struct stream_map stream_map(int fd)
{
	struct gpuperf_control *control = map(fd, getpagesize(), PROT_READ, GPUPERF_MMAP_RING);
	struct stream_map mapped = { .size = control->map_size };

	munmap(control, getpagesize());
	control = map(fd, mapped.size, PROT_READ, GPUPERF_MMAP_RING);
	gpuperf_view_init(&mapped.view, control, (char *)control + control->slots_offset);
	mapped.cursor = map(fd, getpagesize(), PROT_READ | PROT_WRITE, GPUPERF_MMAP_CURSOR);
	return mapped;
}

void stream_unmap(struct stream_map *mapped)
{
	REQUIRE(!munmap((void *)mapped->view.control, mapped->size));
	REQUIRE(!munmap(mapped->cursor, getpagesize()));
}
