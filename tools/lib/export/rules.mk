# SPDX-License-Identifier: MIT
# The code that packs Perfetto's messages, and the HTML page's embedded parts.

perfetto_gen := $(B)/gen/perfetto.pb-c
export_objects = $(foreach flavour,$(flavours),$(call objects,$(flavour),tools/lib/export/$(1)))

$(perfetto_gen).c $(perfetto_gen).h &: tools/lib/export/perfetto.proto
	$(call show,PROTOC)
	$(Q)protoc --proto_path=$(<D) --c_out=$(@D) $<

generated: $(perfetto_gen).h
$(call export_objects,perfetto.c): $(perfetto_gen).h
$(call export_objects,page.c): $(wildcard tools/lib/export/page/*)

$(B)/lib/libgpuperf.a $(B)/lib/$(soname): $(call objects,obj,$(perfetto_gen).c)
$(foreach flavour,dist asan fuzz,$(eval \
	$(B)/$(flavour)/libgpuperf.a $(B)/$(flavour)/$(soname): \
		$(call objects,$(flavour),$(perfetto_gen).c)))
