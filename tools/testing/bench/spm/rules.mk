# SPDX-License-Identifier: GPL-2.0-only
# spm_drain.c builds the driver's ring code natively. kernel.h stands in for these headers.

spm_blanks := $(addprefix $(B)/gen/,asm/barrier.h kunit/visibility.h linux/export.h linux/sizes.h)
spm_bench := $(call objects,obj,tools/testing/bench/spm_drain.c)

$(spm_blanks):
	$(Q)mkdir -p $(@D) && : >$@

generated $(spm_bench): $(spm_blanks)
# The kernel has no vector registers to use.
$(spm_bench): CFLAGS += -fno-tree-vectorize -fno-strict-aliasing
