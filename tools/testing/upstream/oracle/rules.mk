# SPDX-License-Identifier: GPL-2.0-only
# The comparison with the newest xe, for tools/testing/slow/oracle.sh.

oracle_dir := tools/testing/upstream/oracle
oracle_gen := $(B)/gen/oracle
oracle_tables := $(call objects,obj,$(oracle_dir)/tables.c)
oracle_xe := $(call objects,obj,$(oracle_dir)/xe.c)

$(oracle_gen)/xe_oa_streams.h: $(oracle_dir)/extract
	$(call show,EXTRACT)
	$(Q)$< $(@D)

$(oracle_xe): extra_cflags = $(native_cflags) -isystem $(oracle_gen)
$(oracle_xe): $(oracle_gen)/xe_oa_streams.h | $(B)/gen/native/blanks

$(B)/tests/oracle: $(oracle_xe) $(oracle_tables) $(call objects,obj,$(oracle_dir)/compare.c) \
		   $(B)/obj/libnative.a $(B)/obj/libmodel.a
	$(Q)mkdir -p $(@D) && $(cc.obj) $(LDFLAGS) -o $@ $^ -lcmocka

$(oracle_tables): extra_cflags = -isystem $(oracle_gen) -DWORKAROUNDS='"$(oracle_gen)/workarounds"'
$(oracle_tables): $(oracle_gen)/xe_oa_streams.h

.PHONY: oracle
oracle: $(B)/tests/oracle
