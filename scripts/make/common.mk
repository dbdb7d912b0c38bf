# SPDX-License-Identifier: GPL-2.0-only
# Flags, and the rules that compile each flavour of user-space object.

PREFIX ?= /usr/local
DATADIR ?= $(PREFIX)/share
PKG_CONFIG ?= pkg-config
CLANG ?= clang
CFLAGS ?= -O2 -g

Q := $(if $(V),,@)
show = $(if $(V),@,@printf '  %-7s %s\n' $(1) $@ $(if $(findstring s,$(firstword -$(MAKEFLAGS))),>/dev/null);) mkdir -p $(@D)
quote = '$(subst ','\'',$(1))'
find = $(sort $(shell find $(1) -name '$(2)' 2>/dev/null))

# Each part names the pkg-config modules that it needs in a file called "deps".
deps = $(sort $(shell sed 's/\#.*//' /dev/null $(call find,$(1),deps)))
dep_cflags = $(if $(1),$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1) 2>/dev/null)))
dep_libs = $(if $(1),$(shell $(PKG_CONFIG) --libs $(1)))

# This comes before the flags, which are read from what it installs. Modules
# for a kernel whose headers are at hand need none of the libraries.
needs_nothing := clean help uninstall \
		 $(if $(KDIR)$(wildcard /lib/modules/$(shell uname -r)/build),modules modules_install)
ifneq ($(filter-out $(needs_nothing),$(or $(MAKECMDGOALS),all)),)
$(shell command -v protoc >/dev/null && \
	$(PKG_CONFIG) --exists $(call deps,tools/lib tools/gpuperf tools/http) 2>/dev/null || \
	scripts/prerequisites build >&2)
$(if $(filter-out 0,$(.SHELLSTATUS)),$(error a library is missing))
endif

warnings := -Wall -Wextra -Wshadow -Wmissing-prototypes -Wstrict-prototypes -Wundef -Wvla \
	    -Wno-unused-parameter -Wno-missing-field-initializers $(if $(WERROR),-Werror)
cppflags := -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DGPUPERF_VERSION='"$(VERSION)"' \
	    $(call quote,-DGPUPERF_DATADIR="$(DATADIR)/gpuperf") \
	    -Iinclude/uapi -Iinclude -Itools/lib/include -Itools/lib -Itools -Idrivers/gpuperf \
	    -Itools/testing -I$(B)/gen $(call dep_cflags,$(call deps,tools))
cflags = -std=gnu11 -pthread $(warnings) $(cppflags) $(CPPFLAGS) $(CFLAGS)

# Only what runs from the build tree knows where that is; "dist" is what gets installed.
in_tree := $(call quote,-DGPUPERF_BUILD_METRICS="$(subst ",\",$(abspath $(B)))/metrics")
sanitize := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

flavours := obj dist asan fuzz abi
cc.obj = $(CC) $(cflags) $(in_tree) -fPIC -fno-semantic-interposition
cc.dist = $(CC) $(cflags) $(call quote,-ffile-prefix-map=$(CURDIR)=.) -fPIC -fno-semantic-interposition
cc.asan = $(CC) $(cflags) $(in_tree) $(sanitize)
cc.fuzz = $(CLANG) $(filter-out --coverage,$(cflags)) $(in_tree) $(sanitize) -fsanitize=fuzzer-no-link
# Only its types matter, to scripts/abi.
cc.abi = $(CC) $(cflags) -O0 -g -fPIC

# objects FLAVOUR,SOURCES
objects = $(patsubst %.c,$(B)/$(1)/%.o,$(2))

# A flavour is rebuilt when its command changes.
define flavour_rules
$(B)/$(1)/command: FORCE
	@mkdir -p $$(@D)
	@echo $$(call quote,$$(cc.$(1))) | cmp -s - $$@ || echo $$(call quote,$$(cc.$(1))) >$$@

$(B)/$(1)/%.o: %.c $(B)/$(1)/command
	$$(call show,CC)
	$$(Q)$$(cc.$(1)) $$(extra_cflags) -MMD -MP -c -o $$@ $$<
endef
$(foreach flavour,$(flavours),$(eval $(call flavour_rules,$(flavour))))

# link FLAVOUR,LIBRARIES
define link
$(call show,LD)
$(Q)$(cc.$(1)) $(LDFLAGS) -Wl,--as-needed -o $@ $(filter %.o,$^) $(filter %.a,$^) $(2)
endef

.PHONY: FORCE
-include $(call find,$(addprefix $(B)/,$(flavours)),*.d)
