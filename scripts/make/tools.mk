# SPDX-License-Identifier: GPL-2.0-only
# The library, the CLI and the examples.

# tools/common is private code that the library and the CLI both need. Each links its own copy.
lib_sources := $(call find,tools/lib tools/common,*.c)
lib_deps := $(call deps,tools/lib tools/common)
lib_libs = $(call dep_libs,$(lib_deps)) -lm
cli_sources := $(call find,tools/gpuperf tools/common,*.c)
cli_libs = $(call dep_libs,$(call deps,tools/gpuperf)) $(lib_libs)
examples := $(patsubst %.c,$(B)/%,$(wildcard examples/*.c))
soname := libgpuperf.so.1

.PHONY: tools examples
tools: $(B)/bin/gpuperf $(B)/lib/libgpuperf.a $(B)/lib/libgpuperf.so
examples: $(examples)

define archive
$(call show,AR)
$(Q)rm -f $@ && $(AR) rcs $@ $^
endef

# library FLAVOUR,FOLDER
define library
$(2)/libgpuperf.a: $(call objects,$(1),$(lib_sources))
	$$(archive)

$(2)/$(soname): $(call objects,$(1),$(lib_sources)) tools/lib/libgpuperf.map
	$$(call link,$(1),$$(shared) $$(lib_libs))

$(2)/libgpuperf.so: $(2)/$(soname)
	$(Q)ln -sf $(soname) $$@
endef
shared := -shared -Wl,-soname,$(soname),--version-script,tools/lib/libgpuperf.map,-z,defs
$(eval $(call library,obj,$(B)/lib))
$(foreach flavour,dist asan fuzz abi,$(eval $(call library,$(flavour),$(B)/$(flavour))))

$(B)/bin/gpuperf: $(call objects,obj,$(cli_sources)) $(B)/lib/libgpuperf.a
	$(call link,obj,$(cli_libs))

$(B)/asan/bin/gpuperf: $(call objects,asan,$(cli_sources)) $(B)/asan/libgpuperf.a
	$(call link,asan,$(cli_libs))

$(B)/examples/%: $(B)/obj/examples/%.o $(B)/lib/libgpuperf.a
	$(call link,obj,$(lib_libs))

# A part that generates or embeds files brings its own rules.
include $(call find,tools,rules.mk)
