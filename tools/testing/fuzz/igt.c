// SPDX-License-Identifier: GPL-2.0-only
/* The i915-perf and xe-perf formats, which have a seed each, through every report and export. */

#include <isa-l/crc.h>

#include "unit/support/consume.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	consume(data, size, crc32_gzip_refl(0, data, size));
	return 0;
}
