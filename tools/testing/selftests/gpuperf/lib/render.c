// SPDX-License-Identifier: GPL-2.0-only
#include <glob.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#include "render.h"

#define PAGE		4096
#define NOP		0xffff1000
#define FETCH_WORDS	8
#define PATTERN		0xa5

/* An emulated processor may stand still for long. */
#define PATIENCE_NS	(120 * SIM_SECOND)

int render_open(const char *pci_address)
{
	char path[128];
	glob_t nodes;
	int fd;

	snprintf(path, sizeof(path), PCI_DEVICES "%s/drm/renderD*", pci_address);
	REQUIRE(!glob(path, 0, NULL, &nodes));
	snprintf(path, sizeof(path), "/dev/dri%s", strrchr(nodes.gl_pathv[0], '/'));
	globfree(&nodes);
	fd = open(path, O_RDWR | O_CLOEXEC);
	REQUIRE(fd >= 0);
	return fd;
}

int render_reserve_vmid(int fd)
{
	union drm_amdgpu_vm vm = { .in.op = AMDGPU_VM_OP_RESERVE_VMID };

	return stream_ioctl(fd, DRM_IOCTL_AMDGPU_VM, &vm);
}

__u32 render_context(int fd)
{
	union drm_amdgpu_ctx ctx = { .in.op = AMDGPU_CTX_OP_ALLOC_CTX };

	REQUIRE(!ioctl(fd, DRM_IOCTL_AMDGPU_CTX, &ctx));
	return ctx.out.alloc.ctx_id;
}

void render_free_context(int fd, __u32 context)
{
	union drm_amdgpu_ctx ctx = { .in = { .op = AMDGPU_CTX_OP_FREE_CTX, .ctx_id = context } };

	REQUIRE(!ioctl(fd, DRM_IOCTL_AMDGPU_CTX, &ctx));
}

int render_set_pstate(int fd, __u32 context, __u32 pstate)
{
	union drm_amdgpu_ctx ctx = { .in = { AMDGPU_CTX_OP_SET_STABLE_PSTATE, pstate, context } };

	return stream_ioctl(fd, DRM_IOCTL_AMDGPU_CTX, &ctx);
}

__u32 render_buffer(int fd, __u64 address, __u64 size, __u32 flags)
{
	union drm_amdgpu_gem_create create = {
		.in = { .bo_size = size, .domains = AMDGPU_GEM_DOMAIN_GTT },
	};
	struct drm_amdgpu_gem_va map = {
		.operation = AMDGPU_VA_OP_MAP,
		.flags = flags,
		.va_address = address,
		.map_size = size,
	};

	REQUIRE(!ioctl(fd, DRM_IOCTL_AMDGPU_GEM_CREATE, &create));
	map.handle = create.out.handle;
	REQUIRE(!ioctl(fd, DRM_IOCTL_AMDGPU_GEM_VA, &map));
	return map.handle;
}

void *render_mmap(int fd, __u32 handle, size_t size)
{
	union drm_amdgpu_gem_mmap view = { .in.handle = handle };
	void *memory;

	REQUIRE(!ioctl(fd, DRM_IOCTL_AMDGPU_GEM_MMAP, &view));
	memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)view.out.addr_ptr);
	REQUIRE(memory != MAP_FAILED);
	return memory;
}

int render_export(int fd, __u32 handle)
{
	struct drm_prime_handle prime = { .handle = handle, .flags = DRM_CLOEXEC | DRM_RDWR };

	REQUIRE(!ioctl(fd, DRM_IOCTL_PRIME_HANDLE_TO_FD, &prime));
	return prime.fd;
}

__u32 render_import(int fd, int dmabuf)
{
	struct drm_prime_handle prime = { .fd = dmabuf };

	REQUIRE(!ioctl(fd, DRM_IOCTL_PRIME_FD_TO_HANDLE, &prime));
	return prime.handle;
}

int render_submit(int fd, __u32 handle, __u64 address, __u32 size, struct render_job *job)
{
	struct drm_amdgpu_bo_list_entry entry = { .bo_handle = handle };
	struct drm_amdgpu_bo_list_in list = {
		.bo_number = 1,
		.bo_info_size = sizeof(entry),
		.bo_info_ptr = (uintptr_t)&entry,
	};
	struct drm_amdgpu_cs_chunk_ib ib = { .va_start = address, .ib_bytes = size };
	struct drm_amdgpu_cs_chunk chunks[] = {
		{ AMDGPU_CHUNK_ID_BO_HANDLES, sizeof(list) / sizeof(__u32), (uintptr_t)&list },
		{ AMDGPU_CHUNK_ID_IB, sizeof(ib) / sizeof(__u32), (uintptr_t)&ib },
	};
	__u64 pointers[] = { (uintptr_t)&chunks[0], (uintptr_t)&chunks[1] };
	union drm_amdgpu_cs cs = {
		.in = { .ctx_id = job->context, .num_chunks = 2, .chunks = (uintptr_t)pointers },
	};
	int err = stream_ioctl(fd, DRM_IOCTL_AMDGPU_CS, &cs);

	job->number = cs.out.handle;
	return err;
}

int render_wait(int fd, struct render_job job, __u64 ns)
{
	union drm_amdgpu_wait_cs wait = { .in = { .handle = job.number, .ctx_id = job.context } };
	struct timespec now;
	int err;

	clock_gettime(CLOCK_MONOTONIC, &now);
	wait.in.timeout = now.tv_sec * SIM_SECOND + now.tv_nsec + (ns ?: PATIENCE_NS);
	do
		err = stream_ioctl(fd, DRM_IOCTL_AMDGPU_WAIT_CS, &wait);
	while (err == EINTR);
	return err ?: wait.out.status ? ETIME : 0;
}

struct neighbour neighbour_open(struct sim *sim, __u64 address, size_t size, __u32 flags)
{
	struct neighbour neighbour = { .address = address, .size = size };

	neighbour.fd = render_open(pci_address(sim).text);
	neighbour.handle = render_buffer(neighbour.fd, address, size, flags);
	neighbour.memory = render_mmap(neighbour.fd, neighbour.handle, size);
	neighbour.job.context = render_context(neighbour.fd);
	memset(neighbour.memory, PATTERN, size);
	return neighbour;
}

void neighbour_close(struct neighbour *neighbour)
{
	REQUIRE(!munmap(neighbour->memory, neighbour->size) && !close(neighbour->fd));
}

int neighbour_submit(struct neighbour *neighbour, const __u32 *words, size_t count)
{
	size_t offset = neighbour->size - PAGE, padded = (count / FETCH_WORDS + 1) * FETCH_WORDS;
	__u32 *packets = (__u32 *)(neighbour->memory + offset);

	for (size_t i = 0; i < padded; i++)
		packets[i] = i < count ? words[i] : NOP;
	return render_submit(neighbour->fd, neighbour->handle, neighbour->address + offset,
			     padded * sizeof(*words), &neighbour->job);
}

int neighbour_run(struct neighbour *neighbour, const __u32 *words, size_t count)
{
	return neighbour_submit(neighbour, words, count) ?:
	       render_wait(neighbour->fd, neighbour->job, 0);
}

bool neighbour_is_intact(const struct neighbour *neighbour)
{
	return neighbour->memory[0] == PATTERN &&
	       !memcmp(neighbour->memory, neighbour->memory + 1, neighbour->size - PAGE - 1);
}
