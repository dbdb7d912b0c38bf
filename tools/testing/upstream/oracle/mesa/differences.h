/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ORACLE_MESA_DIFFERENCES_H
#define ORACLE_MESA_DIFFERENCES_H

#include "ac_spm.h"
#include "radv.h"

struct radv {
	unsigned int differences;
	struct radeon_info info;
	struct ac_perfcounters pc;
	struct ac_spm spm;
	struct ac_spm_derived_trace *trace;
};

void radv_amend_layout(struct radv *radv);

#endif
