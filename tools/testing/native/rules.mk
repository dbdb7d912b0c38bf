# SPDX-License-Identifier: GPL-2.0-only
# libnative.a: the driver's own sources, built for user space on kernel.h.

native_dir := tools/testing/native
native_kernel_only := $(addprefix drivers/gpuperf/core/,debugfs.c host.c mmap.c trace.c)
native_sources := $(wildcard $(native_dir)/*.c) $(filter-out $(native_kernel_only), \
		    $(wildcard $(addprefix drivers/gpuperf/,core/*.c intel/*.c amd/*.c)))

# Each kernel header that they name becomes an empty file, but for those of the uAPI.
native_blanks := $(B)/gen/native/blanks
$(native_blanks): $(native_sources) $(call find,drivers/gpuperf include/gpuperf,*.h)
	$(Q)mkdir -p $(@D)/linux/sched $(@D)/asm $(@D)/kunit $(@D)/trace
	$(Q)sed -nE 's,^#include <((linux|asm|kunit|trace)/.*)>,\1,p' $^ | sort -u | \
	grep -vxE 'linux/(errno|gpuperf|types)\.h' | tee $@ | \
	while read -r header; do [ -e $(@D)/$$header ] || touch $(@D)/$$header; done

# The kernel's own code generation, which has no vector registers to use.
native_cflags := -I$(B)/gen/native -include $(native_dir)/kernel.h -fno-strict-aliasing \
		 -fwrapv -fno-tree-vectorize -Wno-sign-compare -Wno-shadow -Wno-type-limits

# Private names stay private, as in a module, so that the model and the library may use them too.
define native_flavour
$(call objects,$(1),$(native_sources)): extra_cflags := $(native_cflags)
$(call objects,$(1),$(native_sources)): | $(native_blanks)
$(B)/$(1)/libnative.a: $(call objects,$(1),$(native_sources))
	$$(call show,AR)
	$(Q)$(LD) -r -o $$(@:.a=.o) $$^ && objcopy -w -L 'intel_*' -L 'amd_*' $$(@:.a=.o)
	$(Q)rm -f $$@ && $(AR) rcs $$@ $$(@:.a=.o)
endef
$(foreach flavour,obj asan fuzz,$(eval $(call native_flavour,$(flavour))))

# A program gets it by the name driver_*.c, and gets the model after it.
native_programs = $(patsubst tools/testing/%.c,$(B)/tests/%,$(wildcard tools/testing/$(1)/driver_*.c))
define native_link
$(call native_programs,$(1)): $(B)/$(2)/libnative.a
$(call native_programs,$(1)): private test_libs += $(B)/$(2)/libmodel.a
endef
$(eval $(call native_link,bench,obj))
$(eval $(call native_link,helpers,obj))
$(eval $(call native_link,unit,asan))
$(eval $(call native_link,fuzz,fuzz))

# The command itself, with its system calls on a native GPU.
native_wrapped := main gp_machine_find gp_node_open gp_poll ioctl read close
$(B)/tests/helpers/driver_cli: $(call objects,obj,$(cli_sources))
$(B)/tests/helpers/driver_cli: private test_libs += $(cli_libs) $(native_wrapped:%=-Wl,--wrap=%)
$(B)/tests/helpers/driver_regions: $(call objects,obj,tools/testing/helpers/driver_cli.c)
$(B)/tests/helpers/driver_regions: private test_libs += $(native_wrapped:%=-Wl,--wrap=%) \
						       -Wl,--wrap=clock_gettime
