// SPDX-License-Identifier: GPL-2.0-only
/*
 * Register access, and with it the use of GRBM_GFX_INDEX.
 *
 * amdgpu guards the index with a lock that no other module can take, and command
 * streams write it with none. So the race can only be narrowed and noticed: wait
 * for the index to look idle, use it briefly, see that it held, and put it back.
 */
#include <linux/preempt.h>

#include "mmio.h"
#include "regs.h"

#define READS		3
#define ATTEMPTS	4
#define IDLE_POLLS	20
#define IDLE_POLL_US	10

/* A failed access reads as all ones, so that value is accepted only after three reads. */
u32 spm_read(struct gpuperf_host *host, u32 reg)
{
	u32 value = U32_MAX;

	for (u32 i = 0; i < READS && value == U32_MAX; i++)
		value = gpuperf_read32(host, reg);
	return value;
}

/* A command stream may leave any index behind, so a timeout here is no error. */
static void wait_for_idle(struct gpuperf_host *host)
{
	for (u32 i = 0; i < IDLE_POLLS; i++) {
		if (gpuperf_read32(host, GRBM_GFX_INDEX) == INDEX_BROADCAST)
			return;
		host->ops->delay(host, IDLE_POLL_US, true);
	}
}

static void begin_burst(struct gpuperf_host *host, u32 index)
{
	wait_for_idle(host);
	preempt_disable();
	gpuperf_write32(host, GRBM_GFX_INDEX, index);
}

/* Returns whether the index held. */
static bool end_burst(struct gpuperf_host *host, u32 index)
{
	bool held = gpuperf_read32(host, GRBM_GFX_INDEX) == index;

	if (held && index != INDEX_BROADCAST)
		gpuperf_write32(host, GRBM_GFX_INDEX, INDEX_BROADCAST);
	preempt_enable();

	/* Whoever changed the index is still using it: let them finish. */
	if (!held) {
		wait_for_idle(host);
		gpuperf_write32(host, GRBM_GFX_INDEX, INDEX_BROADCAST);
	}
	return held;
}

bool spm_indexed_read(struct gpuperf_host *host, u32 index, u32 reg, u32 *value)
{
	for (u32 attempt = 0; attempt < ATTEMPTS; attempt++) {
		begin_burst(host, index);
		*value = spm_read(host, reg);
		if (end_burst(host, index))
			return true;
	}
	return false;
}

static bool replay_once(struct gpuperf_host *host, const struct spm_write *write, u32 count)
{
	const struct spm_write *end = write + count;

	while (write < end) {
		u32 index = write->index;

		begin_burst(host, index);
		for (; write < end && write->index == index; write++)
			gpuperf_write32(host, write->reg, write->value);
		if (!end_burst(host, index))
			return false;
	}
	return true;
}

/* Writes made under the wrong index may have hit instances already done, so start over. */
bool spm_indexed_replay(struct gpuperf_host *host, const struct spm_write *writes, u32 count)
{
	for (u32 attempt = 0; attempt < ATTEMPTS; attempt++)
		if (replay_once(host, writes, count))
			return true;
	return false;
}
