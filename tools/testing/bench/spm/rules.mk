# SPDX-License-Identifier: GPL-2.0-only
# spm_drain.c builds the driver's ring code natively. kernel.h has the rest of these headers.

spm_stubs := $(addprefix $(B)/gen/,asm/barrier.h kunit/visibility.h linux/export.h linux/sizes.h)
spm_bench := $(call objects,obj,tools/testing/bench/spm_drain.c)

$(spm_stubs): tools/testing/bench/spm/rules.mk
	$(Q)mkdir -p $(@D) && echo '#define EXPORT_SYMBOL_IF_KUNIT(symbol)' >$@

generated $(spm_bench): $(spm_stubs)
# The kernel has no vector registers to use.
$(spm_bench): CFLAGS += -fno-tree-vectorize -fno-strict-aliasing
