# SPDX-License-Identifier: GPL-2.0-only
# Test programs: tools/testing/KIND/NAME.c becomes build/tests/KIND/NAME.

T_ := tools/testing
selftest_dir := $(T_)/selftests/gpuperf
programs = $(patsubst $(T_)/$(1)/%.c,$(B)/tests/$(2)/%,$(wildcard $(T_)/$(1)/*.c))
selftest_support := $(wildcard $(selftest_dir)/lib/*.c)
unit_support := $(wildcard $(T_)/unit/support/*.c)
model_sources := $(wildcard drivers/gpuperf/sim/model/*.c)
test_libs = $(call dep_libs,$(call deps,$(T_))) $(lib_libs)

# support FLAVOUR,NAME,SOURCES: an archive, so that a program takes only what it uses.
define support
$(B)/$(1)/lib$(2).a: $(call objects,$(1),$(3))
	$$(archive)
endef
$(eval $(call support,obj,selftest,$(selftest_support)))
$(foreach flavour,obj asan fuzz,$(eval $(call support,$(flavour),support,$(unit_support))) \
				$(eval $(call support,$(flavour),model,$(model_sources))))

# kselftest's harness, rules and runner come from the kernel's source.
$(B)/gen/harness/lib.mk:
	$(call show,COPY)
	$(Q)scripts/prerequisites selftests
	$(Q)source=$$(scripts/kernel/source) && to=$$(realpath $(@D)) && \
	cd "$$source"/tools/testing/selftests && \
	cp -r kselftest kselftest.h kselftest_harness.h run_kselftest.sh lib.mk "$$to"

harness_sources := $(call find,$(selftest_dir) $(T_)/qemu/pci $(T_)/bench \
		     $(T_)/upstream/drivers,*.c) $(T_)/helpers/submit.c
harness_objects := $(call objects,obj,$(harness_sources))
harness_cflags := -isystem $(B)/gen/harness -I$(selftest_dir)
$(harness_objects): extra_cflags := $(harness_cflags) -Wno-sign-compare -Wno-shadow -Wno-missing-prototypes
$(harness_objects): | $(B)/gen/harness/lib.mk

$(B)/tests/qemu/pci/%: $(B)/obj/$(T_)/qemu/pci/%.o $(B)/obj/libselftest.a $(B)/lib/libgpuperf.a
	$(call link,obj,$(test_libs))

$(B)/tests/unit/%: $(B)/asan/$(T_)/unit/%.o $(B)/asan/$(T_)/filter.o \
		  $(addprefix $(B)/asan/lib,support.a model.a gpuperf.a)
	$(call link,asan,-lcmocka $(test_libs))

$(B)/tests/unit/output: $(B)/asan/tools/gpuperf/sheet.o

$(B)/tests/fuzz/%: $(B)/fuzz/$(T_)/fuzz/%.o $(addprefix $(B)/fuzz/lib,support.a model.a gpuperf.a)
	$(call link,fuzz,-fsanitize=fuzzer -lcmocka $(test_libs))

$(B)/tests/bench/%: $(B)/obj/$(T_)/bench/%.o $(addprefix $(B)/obj/lib,selftest.a support.a model.a) \
		    $(B)/lib/libgpuperf.a
	$(call link,obj,-lcmocka $(test_libs))

# Helpers that shell tests run.
$(B)/tests/helpers/%: $(B)/obj/$(T_)/helpers/%.o $(addprefix $(B)/obj/lib,support.a model.a) \
		      $(B)/lib/libgpuperf.a
	$(call link,obj,-lcmocka $(test_libs))

.PHONY: helpers
helpers: $(call programs,helpers,helpers)

# For scripts/lint: the headers that the build makes, and the flags, one a line.
.PHONY: generated show-flags
generated: $(B)/gen/harness/lib.mk

show-flags:
	@printf '%s\n' $(cflags) -DGPUPERF_BUILD_METRICS='"metrics"' $(harness_cflags)
