// SPDX-License-Identifier: MIT
/*
 * The half of an SPM stream that belongs to amdgpu: clocks, an address space, a
 * mapped ring, and the packets that open and shut the counter window.
 *
 * All of it hangs on one private DRM file, and none of it is ever given back
 * except by closing that. The driver holds the file while the unit runs, so the
 * ring stays mapped for other holders of the stream, however this process ends.
 * libdrm_amdgpu cannot free its objects without undoing them, hence plain libdrm.
 */
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include <amdgpu_drm.h>
#include <xf86drm.h>

#include <gpuperf/amd_ring.h>

#include "base/clock.h"
#include "base/error.h"
#include "common/c_locale.h"
#include "companion.h"

#define MAX_GPUS		64
#define JOB_TIMEOUT_NS		(10 * NS_PER_S)
/* Several times the longest interval between samples. */
#define MOTION_NS		1000000

/* The address space is new, so any place above amdgpu's reserved bottom is free. */
#define RING_ADDRESS		0x10000000ULL
#define PACKETS_ADDRESS		(RING_ADDRESS + GPUPERF_SPM_BUFFER_SIZE)

#define PACKET(opcode, words)	(0xc0000000 | ((words) - 1) << 16 | (opcode) << 8)
#define EVENT_WRITE		PACKET(0x46, 1)
#define PERFCOUNTER_START	0x17
#define PERFCOUNTER_STOP	0x18
#define SET_SH_REG		PACKET(0x76, 2)
#define COMPUTE_PERFCOUNT	0x20b
#define NOP			0xffff1000

/* The graphics queue fetches eight words at a time. */
#define JOB_WORDS		8

enum job { JOB_START, JOB_STOP, JOB_STOP_GFX11, NR_JOBS };

static const uint32_t packets[NR_JOBS][JOB_WORDS] = {
	[JOB_START] = { EVENT_WRITE, PERFCOUNTER_START, SET_SH_REG, COMPUTE_PERFCOUNT, 1,
			NOP, NOP, NOP },
	[JOB_STOP] = { EVENT_WRITE, PERFCOUNTER_STOP, SET_SH_REG, COMPUTE_PERFCOUNT, 0,
		       NOP, NOP, NOP },
	/* On GFX11 the stop event would leave the colour block's counters stuck at zero. */
	[JOB_STOP_GFX11] = { SET_SH_REG, COMPUTE_PERFCOUNT, 0, NOP, NOP, NOP, NOP, NOP },
};

/* A buffer object, and the CPU's view of its first page. */
struct buffer {
	uint32_t handle;
	void *page;
};

struct gp_companion {
	char address[GPUPERF_NAME_SIZE];
	int drm_fd;
	int ring_fd;
	uint32_t context;
	struct buffer ring;
	struct buffer packets;
	enum job stop;
	bool window_open;
};

static int fail_amdgpu(const struct gp_companion *companion, const char *what)
{
	int error = errno;

	return gp_fail(error, "%s: amdgpu would not %s: %s", companion->address, what,
		       strerror(error));
}

static bool is_render_node_of(const drmDevice *device, const char *address)
{
	const drmPciBusInfo *pci = device->businfo.pci;
	char name[GPUPERF_NAME_SIZE];

	if (device->bustype != DRM_BUS_PCI || !(device->available_nodes & 1 << DRM_NODE_RENDER))
		return false;
	snprintf(name, sizeof(name), "%04x:%02x:%02x.%u", pci->domain, pci->bus, pci->dev,
		 pci->func);
	return !gp_casecmp(name, address);
}

static int open_render_node(struct gp_companion *companion)
{
	drmDevicePtr devices[MAX_GPUS];
	int count = drmGetDevices2(0, devices, MAX_GPUS);
	int i = 0, err = 0;

	while (i < count && !is_render_node_of(devices[i], companion->address))
		i++;
	if (i < count) {
		const char *path = devices[i]->nodes[DRM_NODE_RENDER];

		companion->drm_fd = open(path, O_RDWR | O_CLOEXEC);
		if (companion->drm_fd < 0)
			err = gp_fail(errno, "%s: %m; sampling needs access to this render node",
				      path);
	} else {
		err = gp_fail(ENODEV, "%s has no render node in /dev/dri; is amdgpu driving it?",
			      companion->address);
	}
	if (count > 0)
		drmFreeDevices(devices, count);
	return err;
}

/* A stable power state also keeps the graphics core from powering down. */
static int fix_clocks(struct gp_companion *companion)
{
	union drm_amdgpu_ctx request = { .in.op = AMDGPU_CTX_OP_ALLOC_CTX };

	if (drmIoctl(companion->drm_fd, DRM_IOCTL_AMDGPU_CTX, &request))
		return fail_amdgpu(companion, "create a context");
	companion->context = request.out.alloc.ctx_id;

	request.in = (struct drm_amdgpu_ctx_in){
		.op = AMDGPU_CTX_OP_SET_STABLE_PSTATE,
		.flags = AMDGPU_CTX_STABLE_PSTATE_PEAK,
		.ctx_id = companion->context,
	};
	if (!drmIoctl(companion->drm_fd, DRM_IOCTL_AMDGPU_CTX, &request))
		return 0;
	if (errno == EBUSY)
		return gp_fail(EBUSY,
			       "%s: another profiler has fixed the GPU's clocks; stop it first",
			       companion->address);
	return fail_amdgpu(companion, "fix the clocks");
}

static int reserve_vmid(struct gp_companion *companion)
{
	union drm_amdgpu_vm request = { .in.op = AMDGPU_VM_OP_RESERVE_VMID };

	if (!drmIoctl(companion->drm_fd, DRM_IOCTL_AMDGPU_VM, &request))
		return 0;
	if (errno == ENOENT)
		return gp_fail(EBUSY, "%s: another profiler has the reserved VMID; stop it first",
			       companion->address);
	return fail_amdgpu(companion, "reserve a VMID");
}

/* In system memory, and with no flag for write combining, so that the CPU caches it. */
static int make_buffer(struct gp_companion *companion, struct buffer *buffer, uint64_t address,
		       uint64_t size, uint32_t access)
{
	union drm_amdgpu_gem_create create = {
		.in = { .bo_size = size, .domains = AMDGPU_GEM_DOMAIN_GTT },
	};
	struct drm_amdgpu_gem_va map = {
		.operation = AMDGPU_VA_OP_MAP,
		.flags = AMDGPU_VM_PAGE_READABLE | access,
		.va_address = address,
		.map_size = size,
	};
	union drm_amdgpu_gem_mmap view = {};
	void *page;

	if (drmIoctl(companion->drm_fd, DRM_IOCTL_AMDGPU_GEM_CREATE, &create))
		return fail_amdgpu(companion, "allocate a buffer");
	buffer->handle = create.out.handle;

	map.handle = buffer->handle;
	if (drmIoctl(companion->drm_fd, DRM_IOCTL_AMDGPU_GEM_VA, &map))
		return fail_amdgpu(companion, "map a buffer for the GPU");

	view.in.handle = buffer->handle;
	if (drmIoctl(companion->drm_fd, DRM_IOCTL_AMDGPU_GEM_MMAP, &view))
		return fail_amdgpu(companion, "map a buffer for the CPU");
	page = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, companion->drm_fd,
		    (off_t)view.out.addr_ptr);
	if (page == MAP_FAILED)
		return fail_amdgpu(companion, "map a buffer for the CPU");
	buffer->page = page;
	return 0;
}

static int make_buffers(struct gp_companion *companion)
{
	int err = make_buffer(companion, &companion->ring, RING_ADDRESS, GPUPERF_SPM_BUFFER_SIZE,
			      AMDGPU_VM_PAGE_WRITEABLE) ?:
		  make_buffer(companion, &companion->packets, PACKETS_ADDRESS, getpagesize(),
			      AMDGPU_VM_PAGE_EXECUTABLE);

	if (err)
		return err;
	memcpy(companion->packets.page, packets, sizeof(packets));
	if (drmPrimeHandleToFD(companion->drm_fd, companion->ring.handle, DRM_CLOEXEC | DRM_RDWR,
			       &companion->ring_fd))
		return fail_amdgpu(companion, "export the ring");
	return 0;
}

/* Returns 0, or -1 with errno set. */
static int wait_for_job(const struct gp_companion *companion, uint64_t handle)
{
	union drm_amdgpu_wait_cs wait = {
		.in.handle = handle,
		.in.ip_type = AMDGPU_HW_IP_GFX,
		.in.ctx_id = companion->context,
		.in.timeout = gp_clock_ns(CLOCK_MONOTONIC) + JOB_TIMEOUT_NS,
	};

	if (drmIoctl(companion->drm_fd, DRM_IOCTL_AMDGPU_WAIT_CS, &wait))
		return -1;
	errno = ETIMEDOUT;
	return wait.out.status ? -1 : 0;
}

/* Listing the ring makes it resident and fills in its page table entries. */
static int run_job(const struct gp_companion *companion, enum job job)
{
	struct drm_amdgpu_bo_list_entry buffers[] = {
		{ .bo_handle = companion->ring.handle }, { .bo_handle = companion->packets.handle },
	};
	struct drm_amdgpu_bo_list_in list = {
		.bo_number = sizeof(buffers) / sizeof(*buffers),
		.bo_info_size = sizeof(*buffers),
		.bo_info_ptr = (uintptr_t)buffers,
	};
	struct drm_amdgpu_cs_chunk_ib ib = {
		.va_start = PACKETS_ADDRESS + job * sizeof(*packets),
		.ib_bytes = sizeof(*packets),
		.ip_type = AMDGPU_HW_IP_GFX,
	};
	struct drm_amdgpu_cs_chunk chunks[] = {
		{ AMDGPU_CHUNK_ID_BO_HANDLES, sizeof(list) / sizeof(uint32_t), (uintptr_t)&list },
		{ AMDGPU_CHUNK_ID_IB, sizeof(ib) / sizeof(uint32_t), (uintptr_t)&ib },
	};
	uint64_t pointers[] = { (uintptr_t)&chunks[0], (uintptr_t)&chunks[1] };
	union drm_amdgpu_cs submit = {
		.in.ctx_id = companion->context,
		.in.num_chunks = sizeof(pointers) / sizeof(*pointers),
		.in.chunks = (uintptr_t)pointers,
	};

	return drmIoctl(companion->drm_fd, DRM_IOCTL_AMDGPU_CS, &submit) ?:
	       wait_for_job(companion, submit.out.handle);
}

/* Running a job is also what makes amdgpu point the RLC at the reserved VMID. */
static int open_window(struct gp_companion *companion)
{
	if (run_job(companion, JOB_START))
		return fail_amdgpu(companion, "run the job that starts the counters");
	companion->window_open = true;
	return 0;
}

int gp_companion_open(const struct gpuperf_device_info *device, struct gpuperf_config *config,
		      struct gp_companion **out)
{
	struct gp_companion *companion = calloc(1, sizeof(*companion));
	int err;

	if (!companion)
		return gp_no_memory();
	memcpy(companion->address, device->address, sizeof(companion->address) - 1);
	companion->drm_fd = -1;
	companion->ring_fd = -1;
	companion->stop = device->ip_version == 1100 ? JOB_STOP_GFX11 : JOB_STOP;

	/* Reserve the VMID first, so that a refusal leaves the GPU's clocks unchanged. */
	err = open_render_node(companion) ?: reserve_vmid(companion) ?: fix_clocks(companion) ?:
	      make_buffers(companion) ?: open_window(companion);
	if (err) {
		gp_companion_close(companion);
		return err;
	}

	config->flags |= GPUPERF_CONFIG_HANDLES;
	config->ring_fd = companion->ring_fd;
	config->owner_fd = companion->drm_fd;
	config->ring_address = RING_ADDRESS;
	*out = companion;
	return 0;
}

/* Whether other holders keep the stream running, going by the ring's write pointer. */
static bool ring_moves(const struct gp_companion *companion)
{
	const uint32_t *pointer = companion->ring.page;
	uint32_t before = __atomic_load_n(pointer, __ATOMIC_RELAXED);
	struct timespec pause = { .tv_nsec = MOTION_NS };

	while (nanosleep(&pause, &pause) && errno == EINTR)
		;
	return __atomic_load_n(pointer, __ATOMIC_RELAXED) != before;
}

void gp_companion_close(struct gp_companion *companion)
{
	if (!companion)
		return;

	/* A window left open costs nothing once the unit is reset, so a failure is ignored. */
	if (companion->window_open && !ring_moves(companion))
		run_job(companion, companion->stop);

	if (companion->packets.page)
		munmap(companion->packets.page, getpagesize());
	if (companion->ring.page)
		munmap(companion->ring.page, getpagesize());
	if (companion->ring_fd >= 0)
		close(companion->ring_fd);
	if (companion->drm_fd >= 0)
		close(companion->drm_fd);
	free(companion);
}
