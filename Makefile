# SPDX-License-Identifier: GPL-2.0-only
#
#   make             the library, the CLI and the modules
#   make tools       only build/bin/gpuperf and the library
#   make modules     only the modules; KDIR= names another kernel's build tree
#   make metrics     upstream's metric files; MESA= and IGT= name checkouts
#   make demo        sample simulated GPUs in QEMU
#   make check       every test and static check; T= picks suites
#   make check-all   those, and the slow ones
#   make selftests   the kselftests and run_kselftest.sh, in build/kselftest
#   make coverage    the share of lines that the tests reach
#   make bench       benchmarks; BASE= names a commit to compare with
#   make docs        the manual, as HTML
#   make install     under PREFIX and DESTDIR; "uninstall" undoes it
#   make deb         Debian packages
#
# Everything lands in build/. V=1 shows the commands.

VERSION := $(file <VERSION)
B := build

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all clean help

all: tools modules

include $(addprefix scripts/make/,common.mk tools.mk modules.mk tests.mk selftests.mk install.mk goals.mk)

clean:
	rm -rf $(B)

help:
	@sed -n '3,/^$$/s/^# \?//p' Makefile
