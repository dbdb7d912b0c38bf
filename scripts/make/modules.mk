# SPDX-License-Identifier: GPL-2.0-only
# The modules: for KDIR, or for a kernel that scripts/vm boots (modules-debug, modules-6.12).

running := /lib/modules/$(shell uname -r)/build
KDIR ?= $(wildcard $(running))
kbuild_args = $(foreach name,W C ARCH CROSS_COMPILE LLVM KCFLAGS, \
		$(if $($(name)),$(name)=$(call quote,$($(name)))))

.PHONY: modules modules_install
ifeq ($(KDIR),)
modules: modules-6.12
	@echo "No headers are installed for the running kernel, so these modules are for scripts/vm."
	@echo "To build for another kernel, run: make modules KDIR=/path/to/its/build"
else
# Named for the kernel, and for its path too, since two trees may share a release.
kernel_name = $(notdir $(realpath $(KDIR)))-$(firstword $(shell echo $(realpath $(KDIR)) | cksum))
modules:
	$(Q)scripts/modules $(kernel_name) $(KDIR) $(kbuild_args)
	@echo "The modules are in $(B)/modules/$(kernel_name)/ko"
endif

modules_install: modules
	$(if $(KDIR),,$(error name the kernel's build tree with KDIR=))
	$(Q)$(MAKE) -C $(KDIR) M="$$(realpath $(B)/modules/$(kernel_name))" modules_install

modules-%: FORCE
	$(Q)kernel=$$(scripts/kernel/get $*) && \
	scripts/modules $* "$$kernel/build" $(kbuild_args)
