# SPDX-License-Identifier: GPL-2.0-only
# The kselftests are built and installed by their own Makefile, as in a kernel tree.

SELFTESTS ?= $(notdir $(basename $(wildcard $(selftest_dir)/*.c)))

# Paths stay relative, since make cannot name one with a space.
from_selftests = $(if $(filter /%,$(1)),,../../../../)$(1)

# Debian's gcc-multilib would supply <asm/...>, but cannot be installed beside a cross compiler.
selftests32.flags := CC='$(CC) -m32' USERCFLAGS='-idirafter /usr/include/x86_64-linux-gnu'
selftests.flags = CC='$(CC)' LIBGPUPERF=$(call from_selftests,$(B)/lib/libgpuperf.a) \
	LDLIBS='$(lib_libs)' \
	USERCFLAGS=$(call quote,-I$(call from_selftests,tools/lib/include) $(in_tree))

# make_selftests KIND,TESTS
make_selftests = $(MAKE) -s -C $(selftest_dir) $($(1).flags) SELFTESTS='$(2)' \
	OUTPUT=$(call from_selftests,$(B)/tests/$(1)) \
	KSELFTEST=$(call from_selftests,$(B)/gen/harness) \
	KHDR_INCLUDES=-I$(call from_selftests,include/uapi)

# The helpers come first, so that the makes for several tests can then run at once.
define selftest_rules
$(B)/tests/$(1)/helpers.a: FORCE | $(B)/gen/harness/lib.mk
	+$(Q)mkdir -p $$(@D) && $$(call make_selftests,$(1)) $$(call from_selftests,$$@)

$(B)/tests/$(1)/%: $(selftest_dir)/%.c $(B)/tests/$(1)/helpers.a $(2) FORCE
	+$(Q)$$(call make_selftests,$(1),$$*)
endef
$(eval $(call selftest_rules,selftests,$(B)/lib/libgpuperf.a))
$(eval $(call selftest_rules,selftests32))

.PHONY: selftests
selftests: $(addprefix $(B)/tests/selftests/,$(sort $(SELFTESTS))) \
	   $(if $(filter intel_sets,$(SELFTESTS)),metric-files)
	$(Q)rm -rf $(B)/kselftest && mkdir $(B)/kselftest
	$(Q)cp -r $(addprefix $(B)/gen/harness/,kselftest run_kselftest.sh) $(B)/kselftest
	+$(Q)$(call make_selftests,selftests,$(sort $(SELFTESTS))) install \
		INSTALL_PATH=$(call from_selftests,$(B)/kselftest/gpuperf)
	+$(Q)$(call make_selftests,selftests,$(sort $(SELFTESTS))) emit_tests COLLECTION=gpuperf \
		>$(B)/kselftest/kselftest-list.txt
