# SPDX-License-Identifier: GPL-2.0-only
# The benchmarks' peer, natively and as a module for the stock kernel.

peer_dir := tools/testing/upstream/peer
peer_path := $(B)/gen/xe_read_path.h
peer_object := $(call objects,obj,$(peer_dir)/xe.c)

$(peer_path): $(peer_dir)/extract
	$(call show,EXTRACT)
	$(Q)$< >$@.part && mv $@.part $@

$(peer_object): extra_cflags = $(native_cflags)
$(peer_object): $(peer_path) | $(B)/gen/native/blanks
$(addprefix $(B)/tests/bench/,driver_read driver_latency): $(peer_object)

$(B)/peer/xe_peer.ko: $(peer_path) $(wildcard $(peer_dir)/*.[ch] $(peer_dir)/module/*) modules-6.12
	$(call show,MODULE)
	$(Q)cp $(peer_path) $(peer_dir)/*.[ch] $(@D) && cp $(peer_dir)/module/node.c $(@D)/xe_peer.c
	$(Q)printf '%s\n' 'obj-m := xe_peer.o' \
		'ccflags-y := $(addprefix -I$$(tree)/,include include/uapi drivers/gpuperf)' >$(@D)/Kbuild
	$(Q)$(MAKE) -s -C "$$(scripts/kernel/get 6.12)/build" M="$(abspath $(@D))" \
		tree="$(abspath $(B))/modules/6.12" CONFIG_DEBUG_INFO_BTF_MODULES= \
		KBUILD_EXTRA_SYMBOLS="$(abspath $(B))/modules/6.12/Module.symvers"

$(B)/tests/bench/guest_instructions: | $(B)/peer/xe_peer.ko
