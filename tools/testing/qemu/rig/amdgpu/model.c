// SPDX-License-Identifier: GPL-2.0-only
/* The stand-in's use of the model's keys. */
#include <drm/drm_drv.h>

#include "amdgpu.h"

#define KEY_SIZE	128

u64 radeon_get(struct radeon *gpu, const char *format, ...)
{
	char key[KEY_SIZE];
	va_list args;
	u64 value;
	int index;

	if (!drm_dev_enter(&gpu->drm, &index))
		return 0;

	va_start(args, format);
	vsnprintf(key, sizeof(key), format, args);
	va_end(args);
	value = mailbox_value(gpu->mailbox, key);
	drm_dev_exit(index);
	return value;
}

void radeon_set(struct radeon *gpu, const char *format, ...)
{
	char setting[KEY_SIZE];
	va_list args;
	int index;

	if (!drm_dev_enter(&gpu->drm, &index))
		return;

	va_start(args, format);
	vsnprintf(setting, sizeof(setting), format, args);
	va_end(args);
	mailbox_text(gpu->mailbox, MAILBOX_SET, setting, NULL, 0);
	drm_dev_exit(index);
}

/* A rule that only the graphics driver can judge counts among the model's violations. */
void radeon_require(struct radeon *gpu, bool met, const char *broken_rule)
{
	if (!met)
		radeon_set(gpu, "broken_rule=%s", broken_rule);
}

/* amdgpu's gpu_reset_counter, which the reset of a single queue raises too. */
u64 radeon_resets(struct radeon *gpu)
{
	return radeon_get(gpu, "resets") + radeon_get(gpu, "queue_resets");
}

/* An APU has no memory of its own to lose. */
u64 radeon_vram_losses(struct radeon *gpu)
{
	return radeon_get(gpu, "chip.apu") ? 0 : radeon_get(gpu, "resets");
}
