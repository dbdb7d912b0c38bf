# SPDX-License-Identifier: GPL-2.0-only

# Every folder with a Kbuild file is a module. Packages leave tools/testing out.
folders := $(patsubst $(src)/%/Kbuild,%, \
	     $(wildcard $(src)/drivers/gpuperf/*/Kbuild $(src)/tools/testing/*/*/Kbuild))
obj-m := $(addsuffix /,$(folders))

subdir-ccflags-y := -I$(src)/include/uapi -I$(src)/include -I$(src)/drivers/gpuperf \
		    -I$(obj) -include $(src)/drivers/gpuperf/compat.h

# probes.h defines HAVE_X for each drivers/gpuperf/probes/x.c that this kernel can compile.
probes := $(wildcard $(src)/drivers/gpuperf/probes/*.c)
probe_cc = $(CC) $(NOSTDINC_FLAGS) $(LINUXINCLUDE) -include linux/compiler_types.h \
	   $(KBUILD_CPPFLAGS) $(KBUILD_CFLAGS) -DGPUPERF_COMPAT_H -DKBUILD_MODNAME='"probe"' -fsyntax-only

quiet_cmd_probes = PROBE   $@
      cmd_probes = for probe in $(probes); do \
			if $(probe_cc) $$probe 2>/dev/null; then \
				echo "$(pound)define HAVE_$$(basename $$probe .c | tr a-z A-Z)"; \
			fi; \
		   done >$@

$(obj)/probes.h: $(probes) FORCE
	$(call if_changed,probes)

targets += probes.h
$(addprefix $(obj)/,$(folders)) $(folders): $(obj)/probes.h
