/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GPUPERF_AMD_MMIO_H
#define GPUPERF_AMD_MMIO_H

#include "program.h"

u32 spm_read(struct gpuperf_host *host, u32 reg);
bool spm_indexed_read(struct gpuperf_host *host, u32 index, u32 reg, u32 *value);
bool spm_indexed_replay(struct gpuperf_host *host, const struct spm_write *writes, u32 count);

#endif /* GPUPERF_AMD_MMIO_H */
