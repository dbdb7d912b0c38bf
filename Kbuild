# SPDX-License-Identifier: GPL-2.0-only
# The build outside a kernel tree. Kconfig does not run, so everything is a module.

export CONFIG_GPUPERF := m
export CONFIG_GPUPERF_INTEL := m
export CONFIG_GPUPERF_AMD := m
export CONFIG_GPUPERF_PCI := m
export CONFIG_GPUPERF_SIM := m
export CONFIG_GPUPERF_KUNIT_TEST := $(if $(CONFIG_KUNIT),m)

subdir-ccflags-y := -I$(src)/include/uapi -I$(src)/include

gpuperf_dir := drivers/gpuperf/
# Modules for tests, which packages leave out.
gpuperf_folders := $(patsubst $(src)/%/Kbuild,%,$(wildcard $(src)/tools/testing/*/*/Kbuild))

include $(src)/$(gpuperf_dir)Kbuild
