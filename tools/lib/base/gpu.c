// SPDX-License-Identifier: MIT
/* The names of a GPU, which are the same live and in a recording. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/c_locale.h"
#include "gpu.h"

static const char *skip_prefix(const char *text, const char *prefix)
{
	return gp_ncasecmp(text, prefix, strlen(prefix)) ? text : text + strlen(prefix);
}

int gp_gpu_number(const char *name)
{
	name = skip_prefix(skip_prefix(name, "/dev/"), "gpuperf");
	if (!*name || strlen(name) > 6 || name[strspn(name, "0123456789")])
		return -1;
	return (int)strtol(name, NULL, 10);
}

bool gp_gpu_matches(const struct gpuperf_gpu *gpu, const char *name)
{
	const struct gpuperf_device_info *info = gpu->info;
	int number = gp_gpu_number(name);
	char id[16];

	if (number >= 0)
		return number == (int)gpu->index;

	snprintf(id, sizeof(id), "%04x:%04x", info->vendor_id, info->device_id);
	/* lspci leaves out a domain of 0000. */
	return !gp_casecmp(name, info->platform) || !gp_casecmp(name, info->chip) ||
	       !gp_casecmp(name, id) || !gp_casecmp(name, info->address) ||
	       !gp_casecmp(name, skip_prefix(info->address, "0000:"));
}

struct gpuperf_text gpuperf_gpu_title(const struct gpuperf_gpu *gpu)
{
	struct gpuperf_text title;
	char platform[64];

	snprintf(title.text, sizeof(title.text), "gpuperf%u (%s%s)", gpu->index,
		 gpu->info->flags & GPUPERF_DEVICE_SIMULATED ? "simulated " : "",
		 gpuperf_printable(platform, sizeof(platform), gpu->info->platform));
	return title;
}
