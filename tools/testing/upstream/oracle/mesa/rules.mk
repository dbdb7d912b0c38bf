# SPDX-License-Identifier: GPL-2.0-only
# The comparison with the newest Mesa, for tools/testing/slow/mesa.sh.

mesa_dir := tools/testing/upstream/oracle/mesa
mesa_tree := $(B)/gen/mesa
mesa_cflags = $(addprefix -isystem $(mesa_tree)/,include src src/amd src/amd/common generated) \
	      $(addprefix -DHAVE_,PTHREAD STRUCT_TIMESPEC ENDIAN_H SECURE_GETENV __BUILTIN_FFS \
				  __BUILTIN_FFSLL __BUILTIN_POPCOUNT __BUILTIN_POPCOUNTLL) \
	      -D_GNU_SOURCE $(call dep_cflags,libdrm)
mesa_common := ac_spm ac_cmdbuf_cp ac_gpu_info ac_sqtt amd_family amdgpu_devices ac_perfcounter \
	       $(addprefix ac_perfcounter_gfx,10 103 11 12)
mesa_objects := $(patsubst %,$(B)/obj/mesa/%.o,$(mesa_common:%=amd/common/%) util/ralloc \
		  util/u_dynarray)
mesa_callers := $(call objects,obj,$(mesa_dir)/radv.c $(mesa_dir)/differences.c)
mesa_ours := $(call objects,obj,$(mesa_dir)/ours.c)

$(mesa_tree).stamp: $(mesa_dir)/extract
	$(call show,EXTRACT)
	$(Q)$< $(mesa_tree) && touch $@

# The linker drops the functions that we do not call, and with them the rest of Mesa.
# One of them names a query of a newer libdrm.
$(mesa_objects): $(B)/obj/mesa/%.o: $(mesa_tree).stamp
	$(call show,CC)
	$(Q)$(CC) -std=gnu11 -w -ffunction-sections -fdata-sections $(mesa_cflags) \
		-Damdgpu_sw_info_address_prt_wa_control_bit=1 -c -o $@ $(mesa_tree)/src/$*.c

$(mesa_callers): extra_cflags = $(mesa_cflags)
$(mesa_callers): $(mesa_tree).stamp
$(mesa_ours): extra_cflags = $(native_cflags)
$(mesa_ours): | $(B)/gen/native/blanks

$(B)/tests/mesa: $(call objects,obj,$(mesa_dir)/compare.c) $(mesa_callers) $(mesa_ours) \
		 $(mesa_objects) $(addprefix $(B)/obj/lib,support.a native.a model.a) \
		 $(B)/lib/libgpuperf.a
	$(call link,obj,-Xlinker --gc-sections -lcmocka $(test_libs))

.PHONY: mesa
mesa: $(B)/tests/mesa
