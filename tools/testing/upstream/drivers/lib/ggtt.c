// SPDX-License-Identifier: GPL-2.0-only

#include <glob.h>
#include <libdrm/i915_drm.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "ggtt.h"
#include "lib/pci.h"

#define MIB		(1 << 20)
#define TABLE_OFFSET	(8 * MIB)
#define TABLE_SIZE	(GGTT_ENTRIES * sizeof(__u64))
#define PRESENT		1

/* A little more than the aperture, in objects that i915 maps whole. */
#define OBJECTS		272
#define OBJECT_SIZE	MIB

__u64 *ggtt_read(const char *address, __u32 first, __u32 count)
{
	__u64 *copy = calloc(count, sizeof(*copy)), *table;
	char path[PATH_MAX];
	int fd;

	snprintf(path, sizeof(path), PCI_DEVICES "%s/resource0", address);
	fd = open(path, O_RDONLY);
	table = mmap(NULL, TABLE_SIZE, PROT_READ, MAP_SHARED, fd, TABLE_OFFSET);
	REQUIRE(copy && table != MAP_FAILED);
	for (__u32 i = 0; i < count; i++)
		copy[i] = __atomic_load_n(&table[first + i], __ATOMIC_RELAXED);
	munmap(table, TABLE_SIZE);
	close(fd);
	return copy;
}

/* Both drivers allocate from the ends of the table, and no test here reaches its middle. */
bool ggtt_is_unused(const char *address, __u64 entry)
{
	__u64 *middle = ggtt_read(address, GGTT_ENTRIES / 2, 1);
	bool unused = !(entry & PRESENT) || entry == *middle;

	free(middle);
	return unused;
}

void ggtt_overfill_aperture(struct client *client)
{
	__u32 *objects[OBJECTS];

	for (__u32 i = 0; i < OBJECTS; i++) {
		struct drm_i915_gem_mmap_offset map = { .flags = I915_MMAP_OFFSET_GTT };
		struct drm_i915_gem_create create = { .size = OBJECT_SIZE };

		CLIENT_IOCTL(client, DRM_IOCTL_I915_GEM_CREATE, &create);
		map.handle = create.handle;
		CLIENT_IOCTL(client, DRM_IOCTL_I915_GEM_MMAP_OFFSET, &map);
		objects[i] = mmap(NULL, OBJECT_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, client->fd,
				  map.offset);
		REQUIRE(objects[i] != MAP_FAILED);
		*objects[i] = ~i;
	}
	for (__u32 i = 0; i < OBJECTS; i++) {
		REQUIRE(*objects[i] == ~i);
		munmap(objects[i], OBJECT_SIZE);
	}
}

__u64 ggtt_end_of_xe(const char *address)
{
	char pattern[PATH_MAX], line[128];
	__u64 end, highest = 0;
	glob_t paths;
	FILE *file;

	/* The file is in gt0 in Linux 6.12, and in tile0 later. */
	snprintf(pattern, sizeof(pattern), "/sys/kernel/debug/dri/%s/*0/ggtt", address);
	REQUIRE(!glob(pattern, 0, NULL, &paths));
	file = fopen(*paths.gl_pathv, "r");
	globfree(&paths);
	REQUIRE(file);
	while (fgets(line, sizeof(line), file))
		if (sscanf(line, "%*x-%llx", &end) == 1 && end > highest)
			highest = end;
	fclose(file);
	REQUIRE(highest);
	return highest;
}
