// SPDX-License-Identifier: MIT
/* Starting a unit beside amdgpu: claim the driver's job, submit it, and report how that went. */

#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "companion.h"
#include "driver.h"

/* A holder that yielded in the middle of its own submission has this long to finish it. */
#define GIVE_WAY_NS	(3 * NS_PER_S)
#define GIVE_WAY_STEP	(10 * NS_PER_MS)

#define SHARED_VMID \
	"this kernel lets other processes share the VMID that samples are written through; " \
	"if one does, it gets GPU page faults until sampling stops"

static int job_ioctl(const struct gp_node_stream *node, unsigned long number,
		     struct gpuperf_job *job)
{
	int error = TEMP_FAILURE_RETRY(ioctl(node->fd, number, job)) ? errno : 0;

	if (!error || error == EAGAIN)
		return -error;
	if (!job->refusal.reason)
		return gp_stream_fail(node, error);
	return gp_refuse(node->stream.device, node->unit, error, &job->refusal, NULL);
}

static int open_companion(struct gp_node_stream *node, struct gpuperf_job *job)
{
	const char *address = node->stream.device->info.address;
	uint64_t deadline = gp_clock_ns(CLOCK_MONOTONIC) + GIVE_WAY_NS;
	bool shared = false;
	int ret;

	while ((ret = gp_companion_open(address, job, &shared)) == -EBUSY &&
	       job->flags & GPUPERF_JOB_DISPLACES && gp_clock_ns(CLOCK_MONOTONIC) < deadline)
		nanosleep(&(struct timespec){ .tv_nsec = GIVE_WAY_STEP }, NULL);
	if (shared)
		node->stream.notice = SHARED_VMID;
	return ret;
}

static int run_claimed_job(struct gp_node_stream *node, struct gpuperf_job *job)
{
	const char *address = node->stream.device->info.address;
	int ret = job->owner_fd < 0 ? open_companion(node, job) : gp_companion_renew(address, job);

	ret = ret ?: job_ioctl(node, GPUPERF_IOC_JOB_WRITE, job) ?: gp_companion_run(address, job);
	gp_companion_close(job);
	return ret == -EAGAIN ? 0 : ret;
}

int gpuperf_stream_submit(struct gpuperf_stream *stream)
{
	struct gp_node_stream *node = gp_node_of(stream);
	struct gpuperf_job job = { .size = sizeof(job) };
	int ret;

	if (!node->submits)
		return 0;
	ret = job_ioctl(node, GPUPERF_IOC_JOB_CLAIM, &job);
	if (ret)
		return ret == -EAGAIN ? 0 : ret;

	ret = run_claimed_job(node, &job);
	job.error = -ret;
	if (!TEMP_FAILURE_RETRY(ioctl(node->fd, GPUPERF_IOC_JOB_REPORT, &job)))
		return 0;

	/* The driver has given up, and will not ask again. Our own words say best why. */
	if (!ret)
		return gp_stream_fail(node, errno);
	gp_set_reason(job.refusal.reason);
	return ret;
}
