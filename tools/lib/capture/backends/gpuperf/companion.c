// SPDX-License-Identifier: MIT
/*
 * The half of an SPM stream that belongs to amdgpu: clocks, an address space, a
 * mapped ring, and the queue that runs the driver's packets.
 *
 * All of it hangs on one private DRM file, and none of it is ever given back
 * except by closing that. Between jobs only the driver has the file. So it lasts
 * however this process ends, and is given up for a yielding stream even if this
 * process is stopped. libdrm_amdgpu cannot free its objects without undoing them,
 * hence plain libdrm.
 */
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#include <xf86drm.h>

#include <gpuperf/amd_ring.h>

#include "base/clock.h"
#include "base/error.h"
#include "common/attribute.h"
#include "companion.h"
#include "render.h"

#define JOB_WAIT_NS		(2 * NS_PER_S)
#define RING_ALIGNMENT		(2U << 20)
/* Linux 6.1's amdgpu. It never shares the VMID, and logs an error when it refuses it. */
#define LAST_EXCLUSIVE_MINOR	49

/* Both return 0, or -1 with errno set. */
static int reserve_vmid(int fd)
{
	union drm_amdgpu_vm request = { .in.op = AMDGPU_VM_OP_RESERVE_VMID };

	return drmIoctl(fd, DRM_IOCTL_AMDGPU_VM, &request);
}

static int operate_on_context(int fd, uint32_t operation, uint32_t *context, uint32_t flags)
{
	union drm_amdgpu_ctx request = { .in = { operation, flags, *context } };
	int ret = drmIoctl(fd, DRM_IOCTL_AMDGPU_CTX, &request);

	if (!ret && operation == AMDGPU_CTX_OP_ALLOC_CTX)
		*context = request.out.alloc.ctx_id;
	return ret;
}

/* Some kernels give the one reserved VMID to all who ask, and only asking again shows that. */
static bool vmid_is_shared(const char *address, int holder)
{
	drmVersionPtr version = drmGetVersion(holder);
	bool exclusive = version && version->version_minor <= LAST_EXCLUSIVE_MINOR;
	int fd = exclusive ? -1 : gp_render_open(address);
	bool shared = fd >= 0 && !reserve_vmid(fd);

	drmFreeVersion(version);
	if (fd >= 0)
		close(fd);
	return shared;
}

static bool isolation_is_enforced(const char *address)
{
	char text[64];

	return !gp_attribute_read(text, sizeof(text), GP_PCI_DEVICES "/%s/enforce_isolation",
				  address) && strtol(text, NULL, 10);
}

static int take_vmid(const char *address, int fd, bool *shared)
{
	if (reserve_vmid(fd)) {
		if (errno != ENOENT && errno != EINVAL)
			return gp_render_fail(address, "reserve a VMID");
		return gp_fail(EBUSY, "%s: another profiler has the reserved VMID; stop it first",
			       address);
	}

	*shared = vmid_is_shared(address, fd);
	if (*shared && isolation_is_enforced(address))
		return gp_fail(EOPNOTSUPP,
			       "%s: with enforce_isolation, this kernel runs every process under the VMID that samples are written through; write 0 to "
			       GP_PCI_DEVICES "/%s/enforce_isolation", address, address);
	return 0;
}

/* The cookie is the context that owns the power state. */
static int set_power_state(const char *address, const struct gpuperf_job *job, uint32_t state)
{
	uint32_t context = job->cookie;

	if (!operate_on_context(job->owner_fd, AMDGPU_CTX_OP_SET_STABLE_PSTATE, &context, state))
		return 0;
	if (errno == EBUSY)
		return gp_fail(EBUSY,
			       "%s: another profiler has fixed the GPU's clocks; stop it first",
			       address);
	return gp_render_fail(address, "fix the clocks");
}

/* A stable power state also keeps the graphics core from powering down. */
static int fix_clocks(const char *address, struct gpuperf_job *job)
{
	uint32_t context = 0;

	if (operate_on_context(job->owner_fd, AMDGPU_CTX_OP_ALLOC_CTX, &context, 0))
		return gp_render_fail(address, "create a context");
	job->cookie = context;
	return set_power_state(address, job, AMDGPU_CTX_STABLE_PSTATE_PEAK);
}

/*
 * If the unit is ever pointed at another process's address space, its writes should fault.
 * KFD mirrors CPU addresses in the lower half, and libdrm fills each half from its ends.
 * So take a random place in the middle of the upper half, where there is one.
 */
static int choose_ring_address(const char *address, struct gpuperf_job *job)
{
	struct drm_amdgpu_info_device info;
	int ret = gp_render_query(job->owner_fd, address, &info);
	uint64_t first, size, random;

	if (ret)
		return ret;
	if (getentropy(&random, sizeof(random)))
		return gp_fail(errno, "cannot choose an address for the ring: %m");

	first = info.high_va_offset ?: info.virtual_address_offset;
	size = (info.high_va_offset ? info.high_va_max : info.virtual_address_max) - first;
	job->ring_address = first + size / 4 + random % (size / 2 + 1);
	job->ring_address -= job->ring_address % RING_ALIGNMENT;
	return 0;
}

/*
 * In system memory, with no flag for write combining, so that the CPU caches it. The GPU
 * must not: samples and their pointer would arrive late or out of order.
 */
static int make_ring(const char *address, struct gpuperf_job *job)
{
	union drm_amdgpu_gem_create create = {
		.in = { .bo_size = GPUPERF_SPM_BUFFER_SIZE, .domains = AMDGPU_GEM_DOMAIN_GTT },
	};
	struct drm_amdgpu_gem_va map = {
		.operation = AMDGPU_VA_OP_MAP,
		.flags = AMDGPU_VM_PAGE_READABLE | AMDGPU_VM_PAGE_WRITEABLE |
			 AMDGPU_VM_PAGE_EXECUTABLE | AMDGPU_VM_MTYPE_UC,
		.va_address = job->ring_address,
		.map_size = GPUPERF_SPM_BUFFER_SIZE,
	};

	if (drmIoctl(job->owner_fd, DRM_IOCTL_AMDGPU_GEM_CREATE, &create))
		return gp_render_fail(address, "allocate the ring");
	map.handle = create.out.handle;
	if (drmIoctl(job->owner_fd, DRM_IOCTL_AMDGPU_GEM_VA, &map))
		return gp_render_fail(address, "map the ring for the GPU");
	if (drmPrimeHandleToFD(job->owner_fd, map.handle, DRM_CLOEXEC | DRM_RDWR, &job->ring_fd))
		return gp_render_fail(address, "export the ring");
	return 0;
}

int gp_companion_open(const char *address, struct gpuperf_job *job, bool *shared)
{
	int ret = gp_render_open(address);

	if (ret < 0)
		return ret;
	job->owner_fd = ret;

	/* Reserve the VMID first, so that a refusal leaves the GPU's clocks unchanged. */
	ret = take_vmid(address, job->owner_fd, shared) ?: fix_clocks(address, job) ?:
	      choose_ring_address(address, job) ?: make_ring(address, job);
	if (ret)
		gp_companion_close(job);
	return ret;
}

/* After a reset or sleep, amdgpu remembers the state and so would not apply it again. */
int gp_companion_renew(const char *address, const struct gpuperf_job *job)
{
	int ret = 0;

	if (job->gap & (GPUPERF_GAP_RESET | GPUPERF_GAP_SUSPEND))
		ret = set_power_state(address, job, AMDGPU_CTX_STABLE_PSTATE_NONE);
	return ret ?: set_power_state(address, job, AMDGPU_CTX_STABLE_PSTATE_PEAK);
}

/* The driver follows the job's fence, so a job that is late or cancelled is its to handle. */
static void wait_for_job(int fd, uint32_t context, uint64_t handle)
{
	union drm_amdgpu_wait_cs wait = {
		.in.handle = handle,
		.in.ip_type = AMDGPU_HW_IP_GFX,
		.in.ctx_id = context,
		.in.timeout = gp_clock_ns(CLOCK_MONOTONIC) + JOB_WAIT_NS,
	};

	drmIoctl(fd, DRM_IOCTL_AMDGPU_WAIT_CS, &wait);
}

/*
 * Listing the ring fills in its page table entries, and leaves the fence where the driver
 * finds it. Running the job is also what makes amdgpu point the RLC at the reserved VMID.
 */
static int submit_and_wait(const char *address, const struct gpuperf_job *job, uint32_t context,
			   uint32_t ring)
{
	struct drm_amdgpu_bo_list_entry buffer = { .bo_handle = ring };
	struct drm_amdgpu_bo_list_in list = {
		.bo_number = 1,
		.bo_info_size = sizeof(buffer),
		.bo_info_ptr = (uintptr_t)&buffer,
	};
	struct drm_amdgpu_cs_chunk_ib ib = {
		.va_start = job->ib_address,
		.ib_bytes = job->ib_size,
		.ip_type = AMDGPU_HW_IP_GFX,
	};
	struct drm_amdgpu_cs_chunk chunks[] = {
		{ AMDGPU_CHUNK_ID_BO_HANDLES, sizeof(list) / sizeof(uint32_t), (uintptr_t)&list },
		{ AMDGPU_CHUNK_ID_IB, sizeof(ib) / sizeof(uint32_t), (uintptr_t)&ib },
	};
	uint64_t pointers[] = { (uintptr_t)&chunks[0], (uintptr_t)&chunks[1] };
	union drm_amdgpu_cs submit = {
		.in.ctx_id = context,
		.in.num_chunks = sizeof(pointers) / sizeof(*pointers),
		.in.chunks = (uintptr_t)pointers,
	};

	if (drmIoctl(job->owner_fd, DRM_IOCTL_AMDGPU_CS, &submit))
		return gp_render_fail(address, "take the job that starts the counters");
	wait_for_job(job->owner_fd, context, submit.out.handle);
	return 0;
}

/* Each job has a new context: a reset, or the death of its last submitter, ruins an old one. */
int gp_companion_run(const char *address, const struct gpuperf_job *job)
{
	uint32_t context = 0, ring;
	int ret;

	if (drmPrimeFDToHandle(job->owner_fd, job->ring_fd, &ring))
		return gp_render_fail(address, "find the ring");
	if (operate_on_context(job->owner_fd, AMDGPU_CTX_OP_ALLOC_CTX, &context, 0))
		return gp_render_fail(address, "create a context");
	ret = submit_and_wait(address, job, context, ring);
	operate_on_context(job->owner_fd, AMDGPU_CTX_OP_FREE_CTX, &context, 0);
	return ret;
}

void gp_companion_close(struct gpuperf_job *job)
{
	if (job->ring_fd >= 0)
		close(job->ring_fd);
	if (job->owner_fd >= 0)
		close(job->owner_fd);
	job->ring_fd = -1;
	job->owner_fd = -1;
}
