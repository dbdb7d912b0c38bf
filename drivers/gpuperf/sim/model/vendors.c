// SPDX-License-Identifier: GPL-2.0-only
#include "vendor.h"

const struct model_vendor *const model_vendors[] = {
	&model_intel,
	&model_amd,
	NULL
};
