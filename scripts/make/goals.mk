# SPDX-License-Identifier: GPL-2.0-only
# Goals that scripts carry out. Each script installs and builds what it needs.

export GPUPERF_BUILD := $(abspath $(B))
.PHONY: metrics metric-files qemu demo check check-all coverage bench docs deb

metrics: $(B)/bin/gpuperf
	$(Q)scripts/metrics $(if $(MESA),--mesa $(call quote,$(MESA))) \
			    $(if $(IGT),--igt $(call quote,$(IGT)))

# The same, unless there are some already.
metric-files: $(B)/bin/gpuperf
	$(Q)test -d $(B)/metrics/mesa -a -d $(B)/metrics/igt || scripts/metrics

qemu:
	$(Q)scripts/prerequisites qemu
	$(Q)scripts/qemu >/dev/null

check:
	$(Q)scripts/prerequisites check
	$(Q)scripts/test $(T)

check-all:
	$(Q)scripts/prerequisites check-all
	$(Q)scripts/test --all $(T)
	$(Q)$(if $(T),,scripts/coverage)

demo coverage bench docs deb:
	$(Q)scripts/$@ $(T)
