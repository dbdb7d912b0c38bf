// SPDX-License-Identifier: GPL-2.0-only
/*
 * The amdgpu companion, against a stand-in for libdrm that refuses what amdgpu's
 * ioctls refuse in Linux 7.3. A file takes the place of the render node.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include <amdgpu_drm.h>
#include <cmocka.h>
#include <xf86drm.h>

#include <gpuperf/amd_ring.h>
#include <gpuperf/error.h>

#include "capture/backends/gpuperf/companion.h"

#define MAX_BUFFERS	4
#define BUFFER_SPACING	(64 << 20)
#define CONTEXT		7
/* The most that any kernel from 6.1 on keeps for itself at the bottom of a VM. */
#define RESERVED_BOTTOM	(2 << 20)

struct buffer {
	struct drm_amdgpu_gem_create_in created;
	struct drm_amdgpu_gem_va mapped;
	bool resident;
};

static struct amdgpu {
	char node[32];
	int node_fd;
	/* What the test sets. */
	bool foreign_pstate, foreign_vmid, hung, sampling;
	int calls_left;
	/* What the companion did. */
	bool has_context, reserved, rlc_has_vmid, window, compute_counts;
	uint32_t pstate, exported, stop_events, nr_buffers;
	uint64_t submitted, waited;
	struct buffer buffers[MAX_BUFFERS];
} gpu;

static struct buffer *buffer_of(uint32_t handle)
{
	return handle && handle <= gpu.nr_buffers ? &gpu.buffers[handle - 1] : NULL;
}

static off_t offset_of(uint32_t handle)
{
	return (off_t)handle * BUFFER_SPACING;
}

static int context_ioctl(union drm_amdgpu_ctx *args)
{
	if (args->in.op == AMDGPU_CTX_OP_ALLOC_CTX && !args->in.flags) {
		gpu.has_context = true;
		args->out.alloc.ctx_id = CONTEXT;
		return 0;
	}
	assert_int_equal(args->in.op, AMDGPU_CTX_OP_SET_STABLE_PSTATE);
	if (args->in.flags > AMDGPU_CTX_STABLE_PSTATE_PEAK || args->in.ctx_id != CONTEXT)
		return -EINVAL;
	if (gpu.foreign_pstate)
		return -EBUSY;
	gpu.pstate = args->in.flags;
	return 0;
}

static int vm_ioctl(const union drm_amdgpu_vm *args)
{
	assert_int_equal(args->in.op, AMDGPU_VM_OP_RESERVE_VMID);
	if (args->in.flags)
		return -EINVAL;
	gpu.reserved = !gpu.foreign_vmid;
	return gpu.reserved ? 0 : -ENOENT;
}

static int create_ioctl(union drm_amdgpu_gem_create *args)
{
	if (!args->in.domains || args->in.domains & ~AMDGPU_GEM_DOMAIN_MASK)
		return -EINVAL;
	assert_true(gpu.nr_buffers < MAX_BUFFERS && args->in.bo_size <= BUFFER_SPACING);
	gpu.buffers[gpu.nr_buffers].created = args->in;
	args->out.handle = ++gpu.nr_buffers;
	return 0;
}

static int va_ioctl(const struct drm_amdgpu_gem_va *args)
{
	struct buffer *buffer = buffer_of(args->handle);

	assert_int_equal(args->operation, AMDGPU_VA_OP_MAP);
	if (!buffer)
		return -ENOENT;
	if (args->va_address < RESERVED_BOTTOM || !args->map_size ||
	    (args->va_address | args->map_size | args->offset_in_bo) % 4096 ||
	    args->offset_in_bo + args->map_size > buffer->created.bo_size)
		return -EINVAL;
	for (const struct buffer *other = gpu.buffers; other < gpu.buffers + MAX_BUFFERS; other++)
		if (args->va_address < other->mapped.va_address + other->mapped.map_size &&
		    other->mapped.va_address < args->va_address + args->map_size)
			return -EINVAL;
	buffer->mapped = *args;
	return 0;
}

static int mmap_ioctl(union drm_amdgpu_gem_mmap *args)
{
	if (!buffer_of(args->in.handle))
		return -ENOENT;
	args->out.addr_ptr = offset_of(args->in.handle);
	return 0;
}

/* Where in the file the GPU finds an address; anything else would be a page fault. */
static off_t translate(uint64_t address, uint64_t size, uint32_t access)
{
	for (uint32_t handle = 1; handle <= gpu.nr_buffers; handle++) {
		const struct drm_amdgpu_gem_va *map = &buffer_of(handle)->mapped;

		if (buffer_of(handle)->resident && (map->flags & access) == access &&
		    address >= map->va_address && address + size <= map->va_address + map->map_size)
			return offset_of(handle) + (off_t)(address - map->va_address);
	}
	fail_msg("GPU page fault at %#llx", (unsigned long long)address);
	return -1;
}

static void execute(const struct drm_amdgpu_cs_chunk_ib *ib)
{
	uint32_t words[64] = {};
	uint32_t count = ib->ib_bytes / 4;

	assert_int_equal(ib->ip_type, AMDGPU_HW_IP_GFX);
	assert_true(count && count % 8 == 0 && count < 60 && ib->va_start % 32 == 0);
	assert_int_equal(pread(gpu.node_fd, words, ib->ib_bytes,
			       translate(ib->va_start, ib->ib_bytes, AMDGPU_VM_PAGE_READABLE)),
			 ib->ib_bytes);
	gpu.rlc_has_vmid |= gpu.reserved;

	for (const uint32_t *word = words; word < words + count; word++) {
		if (*word == 0xc0004600) {
			assert_in_range(*++word, 0x17, 0x18);
			gpu.window = *word == 0x17;
			gpu.stop_events += !gpu.window;
		} else if (*word == 0xc0017600) {
			assert_int_equal(*++word, (0xb82c - 0xb000) / 4);
			gpu.compute_counts = *++word;
		} else {
			assert_int_equal(*word, 0xffff1000);
		}
	}
}

static int make_resident(const struct drm_amdgpu_bo_list_in *list)
{
	const struct drm_amdgpu_bo_list_entry *entries = (void *)(uintptr_t)list->bo_info_ptr;

	assert_int_equal(list->bo_info_size, sizeof(*entries));
	for (uint32_t i = 0; i < list->bo_number; i++) {
		struct buffer *buffer = buffer_of(entries[i].bo_handle);

		if (!buffer)
			return -ENOENT;
		buffer->resident = true;
	}
	return 0;
}

static int submit_ioctl(union drm_amdgpu_cs *args)
{
	const uint64_t *chunks = (void *)(uintptr_t)args->in.chunks;
	const struct drm_amdgpu_cs_chunk_ib *ib = NULL;

	if (!gpu.has_context || args->in.ctx_id != CONTEXT || args->in.flags)
		return -EINVAL;
	for (uint32_t i = 0; i < args->in.num_chunks; i++) {
		const struct drm_amdgpu_cs_chunk *chunk = (void *)(uintptr_t)chunks[i];
		const void *data = (void *)(uintptr_t)chunk->chunk_data;
		size_t size = chunk->length_dw * sizeof(uint32_t);

		if (chunk->chunk_id == AMDGPU_CHUNK_ID_IB && size >= sizeof(*ib))
			ib = data;
		else if (chunk->chunk_id != AMDGPU_CHUNK_ID_BO_HANDLES ||
			 size < sizeof(struct drm_amdgpu_bo_list_in) || make_resident(data))
			return -EINVAL;
	}
	if (!ib)
		return -EINVAL;
	if (!gpu.hung)
		execute(ib);
	args->out.handle = ++gpu.submitted;
	return 0;
}

/* The timeout is a moment on the monotonic clock, so one that has passed only polls. */
static int wait_ioctl(union drm_amdgpu_wait_cs *args)
{
	struct timespec now;
	bool busy;

	if (args->in.ctx_id != CONTEXT || args->in.ip_type != AMDGPU_HW_IP_GFX ||
	    args->in.handle != gpu.submitted)
		return -EINVAL;
	assert_true((int64_t)args->in.timeout >= 0);
	clock_gettime(CLOCK_MONOTONIC, &now);
	busy = gpu.hung || args->in.timeout <= now.tv_sec * 1000000000ULL + now.tv_nsec;
	if (!busy)
		gpu.waited = gpu.submitted;
	args->out.status = busy;
	return 0;
}

/* Any other request, such as one that frees or unmaps, fails the test. */
static int dispatch(unsigned long request, void *args)
{
	switch (request) {
	case DRM_IOCTL_AMDGPU_CTX:
		return context_ioctl(args);
	case DRM_IOCTL_AMDGPU_VM:
		return vm_ioctl(args);
	case DRM_IOCTL_AMDGPU_GEM_CREATE:
		return create_ioctl(args);
	case DRM_IOCTL_AMDGPU_GEM_VA:
		return va_ioctl(args);
	case DRM_IOCTL_AMDGPU_GEM_MMAP:
		return mmap_ioctl(args);
	case DRM_IOCTL_AMDGPU_CS:
		return submit_ioctl(args);
	default:
		assert_int_equal(request, DRM_IOCTL_AMDGPU_WAIT_CS);
		return wait_ioctl(args);
	}
}

static int result(int error)
{
	errno = -error;
	return error ? -1 : 0;
}

int drmIoctl(int fd, unsigned long request, void *args)
{
	assert_int_equal(fcntl(fd, F_GETFD), FD_CLOEXEC);
	return result(gpu.calls_left-- ? dispatch(request, args) : -ENOMEM);
}

int drmPrimeHandleToFD(int fd, uint32_t handle, uint32_t flags, int *prime_fd)
{
	const struct buffer *buffer = buffer_of(handle);

	if (!gpu.calls_left--)
		return result(-ENOMEM);
	if (!buffer || buffer->created.domain_flags & AMDGPU_GEM_CREATE_VM_ALWAYS_VALID)
		return result(-EPERM);
	assert_int_equal(flags, DRM_CLOEXEC | DRM_RDWR);
	gpu.exported = handle;
	*prime_fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
	return 0;
}

int drmGetDevices2(uint32_t flags, drmDevicePtr devices[], int max_devices)
{
	static drmPciBusInfo places[] = { { 0, 0x03, 0, 0 }, { 0, 0x0c, 0, 0 }, { 0, 0x0d, 0, 0 } };
	static char *wrong[DRM_NODE_MAX], *right[DRM_NODE_MAX] = { [DRM_NODE_RENDER] = gpu.node };
	static struct _drmDevice list[] = {
		{ wrong, 1 << DRM_NODE_RENDER, DRM_BUS_PLATFORM, {}, {} },
		{ wrong, 1 << DRM_NODE_RENDER, DRM_BUS_PCI, { &places[0] }, {} },
		{ right, 1 << DRM_NODE_RENDER, DRM_BUS_PCI, { &places[1] }, {} },
		{ wrong, 1 << DRM_NODE_PRIMARY, DRM_BUS_PCI, { &places[2] }, {} },
	};
	int count = sizeof(list) / sizeof(*list);

	assert_true(!flags && max_devices >= count);
	for (int i = 0; i < count; i++)
		devices[i] = memcpy(test_malloc(sizeof(*list)), &list[i], sizeof(*list));
	return count;
}

void drmFreeDevices(drmDevicePtr devices[], int count)
{
	while (count--)
		test_free(devices[count]);
}

/* Time passes for the RLC only while the companion sleeps. */
int nanosleep(const struct timespec *duration, struct timespec *left)
{
	uint32_t pointer = 64;

	(void)duration;
	(void)left;
	if (gpu.sampling)
		assert_int_equal(pwrite(gpu.node_fd, &pointer, 4, offset_of(gpu.exported)), 4);
	return 0;
}

static int count_files(void)
{
	DIR *folder = opendir("/proc/self/fd");
	int count = 0;

	assert_non_null(folder);
	while (folder && readdir(folder))
		count++;
	if (folder)
		closedir(folder);
	return count;
}

static int files_before;
static struct gpuperf_config config;
static struct gp_companion *companion;

static int set_up(void **state)
{
	(void)state;
	gpu = (struct amdgpu){ .node_fd = memfd_create("render", 0), .calls_left = -1 };
	snprintf(gpu.node, sizeof(gpu.node), "/proc/self/fd/%d", gpu.node_fd);
	config = (struct gpuperf_config){ .flags = GPUPERF_CONFIG_NATIVE_PERIOD };
	companion = NULL;
	files_before = count_files();
	return ftruncate(gpu.node_fd, offset_of(MAX_BUFFERS + 1));
}

static int tear_down(void **state)
{
	(void)state;
	assert_int_equal(count_files(), files_before);
	return close(gpu.node_fd);
}

static int open_at(const char *address, uint32_t ip_version)
{
	struct gpuperf_device_info info = { .ip_version = ip_version };

	snprintf(info.address, sizeof(info.address), "%s", address);
	return gp_companion_open(&info, &config, &companion);
}

static void expect_refusal(const char *address, int error, const char *words)
{
	assert_int_equal(open_at(address, 1100), -error);
	assert_non_null(strstr(gpuperf_error(), words));
	assert_non_null(strstr(gpuperf_error(), address));
	assert_int_equal(config.flags, GPUPERF_CONFIG_NATIVE_PERIOD);
	assert_null(companion);
}

static void prepares_everything(void **state)
{
	(void)state;
	assert_int_equal(open_at("0000:0c:00.0", 1030), 0);
	assert_int_equal(config.flags, GPUPERF_CONFIG_NATIVE_PERIOD | GPUPERF_CONFIG_HANDLES);
	assert_int_equal(gpu.pstate, AMDGPU_CTX_STABLE_PSTATE_PEAK);
	assert_true(gpu.rlc_has_vmid && gpu.window && gpu.compute_counts);
	assert_int_equal(gpu.waited, 1);

	assert_int_equal(translate(config.ring_address, GPUPERF_SPM_BUFFER_SIZE,
				   AMDGPU_VM_PAGE_WRITEABLE), offset_of(gpu.exported));
	assert_int_equal(gpu.buffers[gpu.exported - 1].created.domains, AMDGPU_GEM_DOMAIN_GTT);
	assert_int_equal(gpu.buffers[gpu.exported - 1].created.domain_flags, 0);
	assert_int_equal(fcntl(config.ring_fd, F_GETFD), FD_CLOEXEC);
	assert_int_equal(fcntl(config.owner_fd, F_GETFD), FD_CLOEXEC);

	gp_companion_close(companion);
	assert_false(gpu.window || gpu.compute_counts);
	assert_int_equal(gpu.waited, 2);
}

static void only_gfx11_gets_no_stop_event(void **state)
{
	static const uint32_t versions[] = { 1010, 1030, 1100, 1150, 1200 };

	for (size_t i = 0; i < sizeof(versions) / sizeof(*versions); i++) {
		assert_int_equal(open_at("0000:0c:00.0", versions[i]), 0);
		gp_companion_close(companion);
		assert_int_equal(gpu.stop_events, versions[i] != 1100);
		assert_false(gpu.compute_counts);
		assert_int_equal(tear_down(state) || set_up(state), 0);
	}
}

static void leaves_a_shared_stream_counting(void **state)
{
	(void)state;
	assert_int_equal(open_at("0000:0c:00.0", 1200), 0);
	gpu.sampling = true;
	gp_companion_close(companion);
	assert_true(gpu.window && gpu.compute_counts);
}

static void names_each_obstacle(void **state)
{
	(void)state;
	expect_refusal("0000:0d:00.0", ENODEV, "no render node");
	expect_refusal("0001:0c:00.0", ENODEV, "no render node");
	gpu.foreign_vmid = true;
	expect_refusal("0000:0c:00.0", EBUSY, "VMID");
	assert_int_equal(gpu.pstate, AMDGPU_CTX_STABLE_PSTATE_NONE);
	gpu.foreign_vmid = false;
	gpu.foreign_pstate = true;
	expect_refusal("0000:0c:00.0", EBUSY, "clocks");
	gpu.foreign_pstate = false;
	gpu.hung = true;
	expect_refusal("0000:0c:00.0", ETIMEDOUT, "job");
}

static void survives_each_call_failing(void **state)
{
	int calls;

	assert_int_equal(open_at("0000:0c:00.0", 1100), 0);
	calls = -1 - gpu.calls_left;
	gp_companion_close(companion);
	assert_true(calls > 10);

	while (calls--) {
		assert_int_equal(tear_down(state) || set_up(state), 0);
		gpu.calls_left = calls;
		expect_refusal("0000:0c:00.0", ENOMEM, "amdgpu would not");
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(prepares_everything, set_up, tear_down),
		cmocka_unit_test_setup_teardown(only_gfx11_gets_no_stop_event, set_up, tear_down),
		cmocka_unit_test_setup_teardown(leaves_a_shared_stream_counting, set_up, tear_down),
		cmocka_unit_test_setup_teardown(names_each_obstacle, set_up, tear_down),
		cmocka_unit_test_setup_teardown(survives_each_call_failing, set_up, tear_down),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
