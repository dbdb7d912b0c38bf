# SPDX-License-Identifier: MIT
# The code that packs Perfetto's messages, and the HTML page's embedded parts.

perfetto_gen := $(B)/gen/perfetto.pb-c
format_objects = $(foreach flavour,$(flavours),$(call objects,$(flavour),tools/lib/formats/$(1)))

$(perfetto_gen).c $(perfetto_gen).h &: tools/lib/formats/perfetto/perfetto.proto
	$(call show,PROTOC)
	$(Q)protoc --proto_path=$(<D) --c_out=$(@D) $<

generated: $(perfetto_gen).h
$(call format_objects,perfetto/perfetto.c): $(perfetto_gen).h
$(call format_objects,html/page.c): $(wildcard tools/lib/formats/html/page.* \
	tools/lib/formats/html/script/*.js)

$(B)/lib/libgpuperf.a $(B)/lib/$(soname): $(call objects,obj,$(perfetto_gen).c)
$(foreach flavour,dist asan fuzz abi,$(eval \
	$(B)/$(flavour)/libgpuperf.a $(B)/$(flavour)/$(soname): \
		$(call objects,$(flavour),$(perfetto_gen).c)))
