// SPDX-License-Identifier: GPL-2.0-only
/*
 * The buffer and the DRM file that a unit beside amdgpu writes through.
 *
 * The file carries the address space and the power state, and ours is normally the only
 * reference to it. They are the unit's and not a stream's, because they must outlast a
 * stream whose unit cannot be stopped yet. Everything here runs under the unit's lock.
 */

#include <linux/dma-buf.h>
#include <linux/file.h>

#include "core.h"

#define RELEASE_RETRY_NS	(100 * NSEC_PER_MSEC)

static void put_handles(struct gpuperf_unit *unit)
{
	struct gpuperf_handles *handles = &unit->handles;

	dma_buf_put(handles->ring);
	if (handles->owner)
		fput(handles->owner);
	*handles = (struct gpuperf_handles){};
	unit->handles_unwanted = false;
}

/* A socket, or one of our own files, could hold this stream and never be freed. */
static bool can_be_drm_file(const struct gpuperf_unit *unit, struct file *file)
{
	return file && S_ISCHR(file_inode(file)->i_mode) && file->f_op != unit->gdev->cdev.ops;
}

/* Take the handles that @job names, for a unit that has none. */
int gpuperf_handles_import(struct gpuperf_unit *unit, struct gpuperf_job *job)
{
	struct dma_buf *ring = dma_buf_get(job->ring_fd);
	int err;

	if (IS_ERR(ring))
		return gpuperf_refuse_for(&job->refusal, GPUPERF_REASON_HANDLES);

	unit->handles = (struct gpuperf_handles){
		.ring = ring,
		.owner = fget(job->owner_fd),
		.address = job->ring_address,
		.cookie = job->cookie,
	};
	if (can_be_drm_file(unit, unit->handles.owner))
		err = unit->desc.ops->import(unit->desc.data, &unit->handles, &job->refusal);
	else
		err = gpuperf_refuse_for(&job->refusal, GPUPERF_REASON_HANDLES);
	if (err)
		put_handles(unit);
	return err;
}

/* Reserve descriptors for the unit's handles, or give -1 if it has none. */
int gpuperf_handles_export(struct gpuperf_unit *unit, struct gpuperf_claim *claim)
{
	const struct gpuperf_handles *handles = &unit->handles;
	struct gpuperf_job *job = &claim->job;

	job->ring_fd = -1;
	job->owner_fd = -1;
	job->ring_address = handles->address;
	job->cookie = handles->cookie;
	if (!handles->ring)
		return 0;

	job->ring_fd = get_unused_fd_flags(O_CLOEXEC);
	if (job->ring_fd < 0)
		return job->ring_fd;
	job->owner_fd = get_unused_fd_flags(O_CLOEXEC);
	if (job->owner_fd < 0) {
		put_unused_fd(job->ring_fd);
		return job->owner_fd;
	}
	claim->ring = get_file(handles->ring->file);
	claim->owner = get_file(handles->owner);

	/* If an earlier stream had to leave them behind, this one takes them over. */
	unit->handles_unwanted = false;
	return 0;
}

/*
 * Finish the export of a &struct gpuperf_claim; this needs no lock. A caller that never
 * learned the numbers could not close them, and would keep the VMID and the power state.
 */
void gpuperf_handles_install(void *arg, bool answered)
{
	const struct gpuperf_claim *claim = arg;

	if (!claim->ring)
		return;

	if (answered) {
		fd_install(claim->job.ring_fd, claim->ring);
		fd_install(claim->job.owner_fd, claim->owner);
		return;
	}
	put_unused_fd(claim->job.ring_fd);
	put_unused_fd(claim->job.owner_fd);
	fput(claim->ring);
	fput(claim->owner);
}

/* Let go of the handles now, or else as soon as the unit is sure to write no more. */
void gpuperf_handles_release(struct gpuperf_unit *unit)
{
	const struct gpuperf_unit_desc *desc = &unit->desc;
	struct gpuperf_host *host = unit->gdev->host;

	if (!unit->handles.ring)
		return;

	if ((!unit->suspended && desc->ops->quiesce(desc->data, unit->gone)) || unit->gone) {
		desc->ops->unimport(desc->data);
		put_handles(unit);
		return;
	}
	unit->handles_unwanted = true;
	host->ops->timer_start(host, &unit->release_timer, gpuperf_now(host) + RELEASE_RETRY_NS);
}
