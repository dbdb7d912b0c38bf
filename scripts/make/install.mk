# SPDX-License-Identifier: GPL-2.0-only
# "make install" and "make uninstall".

BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
# The CLI carries its own copy of the library, so that it runs from any prefix.
# Distributions set this to "so".
CLI_LIBRARY ?= a

$(B)/dist/bin/gpuperf: $(call objects,dist,$(cli_sources)) $(B)/dist/libgpuperf.$(CLI_LIBRARY)
	$(call link,dist,$(filter %.so,$^) $(cli_libs))

installer = $(foreach name,DESTDIR PREFIX BINDIR LIBDIR INCLUDEDIR DATADIR, \
	      $(name)=$(call quote,$($(name)))) REQUIRES='$(lib_deps)' scripts/install

.PHONY: dist install uninstall
dist: $(addprefix $(B)/dist/,bin/gpuperf libgpuperf.a libgpuperf.so)

install: dist
	$(Q)$(installer) install

uninstall:
	$(Q)$(installer) uninstall
