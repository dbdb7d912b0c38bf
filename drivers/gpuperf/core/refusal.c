// SPDX-License-Identifier: GPL-2.0-only
/*
 * Why a request was refused.
 */

#include <linux/export.h>
#include <linux/sched.h>

#include <gpuperf/reasons.h>

#include "core.h"

/**
 * gpuperf_refuse() - say why a request fails
 * @why: filled in
 * @reason: the cause
 * @index: the entry at fault, or %GPUPERF_NO_INDEX
 * @detail: the register concerned, or the limit that was passed; else 0
 *
 * Return: the negative errno that goes with @reason.
 */
int gpuperf_refuse(struct gpuperf_refusal *why, enum gpuperf_reason reason, u32 index, u64 detail)
{
	*why = (struct gpuperf_refusal){ .reason = reason, .index = index, .detail = detail };
	return -gpuperf_reason_row(reason)->error;
}
EXPORT_SYMBOL_GPL(gpuperf_refuse);

/* Keep the latest refusal for debugfs. */
void gpuperf_refusal_record(struct gpuperf_device *gdev, const struct gpuperf_refusal *why)
{
	guard(spinlock)(&gdev->refusal_lock);
	gdev->refusal = *why;
	gdev->refused_pid = task_tgid_nr(current);
}
