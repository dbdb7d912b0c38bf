// SPDX-License-Identifier: MIT

#include <gpuperf/error.h>

const char *gpuperf_version(void)
{
	return GPUPERF_VERSION;
}
