// SPDX-License-Identifier: MIT

#include <gpuperf/gpuperf.h>

const char *gpuperf_version(void)
{
	return GPUPERF_VERSION;
}
