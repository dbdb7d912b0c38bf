// SPDX-License-Identifier: GPL-2.0-only
/* A holder's part in starting SPM beside amdgpu, written from the uAPI and not from the library. */
#include <poll.h>

#include <gpuperf/amd_ring.h>

#include "submit.h"

#define MIB	(1 << 20)

/* Far from what other programs map, since this runs on real GPUs too. */
#define RING_ADDRESS	0xffffb5a5a5a00000ULL

/* A large buffer takes long to map under emulation, so leave room for only twice the 32 ms. */
static __u64 buffer_size(int fd)
{
	struct gpuperf_config config = { .size = sizeof(config) };
	__u64 size;

	REQUIRE(!ioctl(fd, GPUPERF_IOC_GET_CONFIG, &config));
	size = (64 * SIM_MS / config.period_ns * config.record_size / MIB + 1) * MIB;
	return (size < GPUPERF_SPM_RING_SIZE ? size : GPUPERF_SPM_RING_SIZE) + GPUPERF_SPM_JOB_SIZE;
}

/* The cookie is the context that fixes the clocks. */
static int make_handles(int fd, struct gpuperf_job *job)
{
	struct gpuperf_device_info info = { .size = sizeof(info) };
	__u32 handle;

	REQUIRE(!ioctl(fd, GPUPERF_IOC_DEVICE_INFO, &info));
	job->owner_fd = render_open(info.address);
	job->cookie = render_context(job->owner_fd);
	job->ring_address = RING_ADDRESS;
	handle = render_buffer(job->owner_fd, job->ring_address, buffer_size(fd), RENDER_UNCACHED);
	job->ring_fd = render_export(job->owner_fd, handle);
	return render_reserve_vmid(job->owner_fd) ? EBUSY : 0;
}

/* The driver lets go of a failed stream's context in a worker, so that may linger a moment. */
static int fix_clocks(const struct gpuperf_job *job)
{
	int err, tries = 100;

	while ((err = render_set_pstate(job->owner_fd, job->cookie,
					AMDGPU_CTX_STABLE_PSTATE_PEAK)) == EBUSY && tries--)
		usleep(10000);
	return err;
}

int submit_claim(int fd, struct gpuperf_job *job)
{
	*job = (struct gpuperf_job){ .size = sizeof(*job) };
	if (ioctl(fd, GPUPERF_IOC_JOB_CLAIM, job))
		return errno;

	return (job->owner_fd < 0 ? make_handles(fd, job) : 0) ?: fix_clocks(job);
}

/* A reset may have ended any earlier context. */
struct render_job submit_queue(const struct gpuperf_job *job)
{
	struct render_job queued = { .context = render_context(job->owner_fd) };

	REQUIRE(!render_submit(job->owner_fd, render_import(job->owner_fd, job->ring_fd),
			       job->ib_address, job->ib_size, &queued));
	return queued;
}

int submit_report(int fd, struct gpuperf_job *job, int error)
{
	close(job->ring_fd);
	close(job->owner_fd);
	job->error = error == EAGAIN ? 0 : error;
	return ioctl(fd, GPUPERF_IOC_JOB_REPORT, job) ? errno : 0;
}

int stream_submit(int fd)
{
	struct pollfd file = { .fd = fd, .events = POLLPRI };
	struct gpuperf_job job;
	int err;

	if (poll(&file, 1, 0) <= 0 || !(file.revents & POLLPRI))
		return 0;

	err = submit_claim(fd, &job);
	if (err && err != EBUSY)
		return err == EAGAIN ? 0 : err;

	err = err ?: stream_ioctl(fd, GPUPERF_IOC_JOB_WRITE, &job);
	if (!err) {
		struct render_job queued = submit_queue(&job);

		err = render_wait(job.owner_fd, queued, 0);
		render_free_context(job.owner_fd, queued.context);
	}
	return submit_report(fd, &job, err);
}
