// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keeping a GT's power domains awake.
 */
#include <linux/errno.h>

#include "gpu.h"

/* Each requester has a bit. i915 and xe use bits 0 and 15, and leave this one. */
#define OUR_BIT		BIT(1)

static void add_domain(struct intel_gt *gt, u32 request, u32 ack)
{
	gt->domains[gt->nr_domains++] = (struct intel_domain){ request, ack };
}

void intel_gt_init(struct intel_gt *gt, struct intel_gpu *gpu, unsigned int tile, u32 offset)
{
	gt->gpu = gpu;
	gt->tile = tile;
	gt->offset = offset;
	mutex_init(&gt->lock);
	spin_lock_init(&gt->steer_lock);

	add_domain(gt, WAKE_GT, intel_has(gpu, INTEL_GMD) ? WAKE_GT_ACK_MTL : WAKE_GT_ACK);
	if (offset)
		return;
	add_domain(gt, WAKE_RENDER, WAKE_RENDER_ACK);
	gt->engine = intel_has(gpu, INTEL_COMPUTE_ONLY) ? COMPUTE_ENGINE : RENDER_ENGINE;
}

/* Add the domains of a sleeping GT's media engines. Those fused off would never answer. */
int intel_gt_find_engines(struct intel_gt *gt, struct gpuperf_refusal *why)
{
	unsigned long video, enhance;
	unsigned int n;
	u32 fuse;
	int err;

	err = intel_wake(gt, why);
	if (err)
		return err;
	fuse = intel_read(gt, FUSE_MEDIA);
	intel_sleep(gt);

	if (intel_has(gt->gpu, INTEL_DISABLE_FUSES))
		fuse = ~fuse;
	else if (fuse == INTEL_DEAD)
		return intel_refuse(gt, FUSE_MEDIA, -EIO, why);
	video = FIELD_GET(FUSE_MEDIA_VIDEO, fuse);
	enhance = FIELD_GET(FUSE_MEDIA_ENHANCE, fuse);

	for_each_set_bit(n, &video, BITS_PER_LONG)
		add_domain(gt, WAKE_VIDEO(n), WAKE_VIDEO_ACK(n));
	for_each_set_bit(n, &enhance, BITS_PER_LONG)
		add_domain(gt, WAKE_ENHANCE(n), WAKE_ENHANCE_ACK(n));
	if (!gt->engine && video) {
		n = __ffs(video);
		gt->engine = VIDEO_ENGINE(n / 2, n % 2);
	}
	return 0;
}

static int request_domains(struct intel_gt *gt, struct gpuperf_refusal *why)
{
	for (unsigned int i = 0; i < gt->nr_domains; i++) {
		const struct intel_domain *domain = &gt->domains[i];
		int err;

		if (gt->wake_count && !intel_wait(gt, domain->ack, OUR_BIT, OUR_BIT, 0))
			continue;

		intel_write(gt, domain->request, MASKED_SET(OUR_BIT));
		err = intel_wait(gt, domain->ack, OUR_BIT, OUR_BIT, INTEL_TIMEOUT_US);
		if (err == -ETIMEDOUT)
			return gpuperf_refuse(why, GPUPERF_REASON_POWER, GPUPERF_NO_INDEX,
					      intel_address(gt, domain->ack));
		if (err)
			return intel_refuse(gt, domain->ack, err, why);
	}
	return 0;
}

static void release_domains(struct intel_gt *gt)
{
	unsigned int i;

	for (i = gt->nr_domains; i--;)
		intel_write(gt, gt->domains[i].request, MASKED_CLEAR(OUR_BIT));

	/* An acknowledgment left standing would satisfy the next request too early. */
	for (i = 0; i < gt->nr_domains; i++)
		if (intel_wait(gt, gt->domains[i].ack, OUR_BIT, 0, INTEL_TIMEOUT_US))
			break;
}

/* Whatever cleared one GT's requests may have cleared those of the tile's other GT. */
static void renew_other_gt(const struct intel_gt *gt)
{
	struct intel_tile *tile = &gt->gpu->tiles[gt->tile];
	struct intel_gt *other = gt == &tile->gt ? &tile->media : &tile->gt;
	struct gpuperf_refusal left_to_its_units;

	if (!gt->gpu->nr_oams)
		return;
	mutex_lock(&other->lock);
	if (other->wake_count)
		request_domains(other, &left_to_its_units);
	mutex_unlock(&other->lock);
}

/* Power the device and hold all of a GT awake, until intel_sleep(). Counted. */
int intel_wake(struct intel_gt *gt, struct gpuperf_refusal *why)
{
	struct gpuperf_host *host = gt->gpu->host;
	int err;

	if (host->ops->power_get(host))
		return gpuperf_refuse(why, GPUPERF_REASON_POWER, GPUPERF_NO_INDEX, 0);

	mutex_lock(&gt->lock);
	err = request_domains(gt, why);
	if (!err)
		gt->wake_count++;
	else if (!gt->wake_count)
		release_domains(gt);
	mutex_unlock(&gt->lock);

	if (err)
		host->ops->power_put(host);
	else
		renew_other_gt(gt);
	return err;
}

/* A loss of power, or i915 as it resumes, clears our bit. Set it again where that happened. */
int intel_stay_awake(struct intel_gt *gt, struct gpuperf_refusal *why)
{
	int err;

	mutex_lock(&gt->lock);
	err = request_domains(gt, why);
	mutex_unlock(&gt->lock);
	if (!err)
		renew_other_gt(gt);
	return err;
}

void intel_sleep(struct intel_gt *gt)
{
	struct gpuperf_host *host = gt->gpu->host;

	mutex_lock(&gt->lock);
	if (!--gt->wake_count)
		release_domains(gt);
	mutex_unlock(&gt->lock);
	host->ops->power_put(host);
}
