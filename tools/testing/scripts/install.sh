#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# "make install": what it leaves works without the checkout, and "uninstall" removes it.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../cli/tap.sh"

# One prefix serves every test, since it is compiled in.
prefix=$(mktemp -d)/"my prefix"
trap 'rm -rf "${prefix%/*}"' EXIT
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig MAKEFLAGS=

project() {
	make -s -C "$top" -j"$(nproc)" PREFIX="$prefix" CFLAGS=-O0 "$@"
}

test_a_program_builds_with_pkg_config_alone() {
	project install
	printf '%s\n' '#include <gpuperf/gpuperf.h>' '#include <gpuperf/cursor.h>' \
		'#include <stdio.h>' 'int main(void) { return puts(gpuperf_version()) < 0; }' >program.c
	eval "cc -Wall -Werror -o shared program.c $(pkg-config --cflags --libs gpuperf)"
	eval "c++ -Wall -Werror -o c++ program.c $(pkg-config --cflags --libs gpuperf)"
	equal "$(LD_LIBRARY_PATH=$prefix/lib ./shared)" "$(<"$top/VERSION")"
	equal "$(LD_LIBRARY_PATH=$prefix/lib ./c++)" "$(pkg-config --modversion gpuperf)"
	eval "cc -o static program.c $(pkg-config --cflags gpuperf) -Wl,--whole-archive" \
		"-l:libgpuperf.a -Wl,--no-whole-archive $(pkg-config --static --libs gpuperf)"
}

test_the_library_exports_what_its_headers_declare() {
	project install
	echo '#include <gpuperf/gpuperf.h>' >all.c
	cc -I"$prefix/include" -fsyntax-only -aux-info declared all.c
	has declared 'extern .*gpuperf_live_open'
	diff <(grep -oP 'extern .*?\K\bgpuperf_\w+(?= \()' declared | sort -u) \
		<(nm -D --defined-only "$prefix/lib/libgpuperf.so" |
			awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort)
}

test_nothing_refers_to_the_checkout() {
	project install
	run 1 grep -rlF "$top" "$prefix"
	run 0 "$prefix/bin/gpuperf" --version
	grep -qF "$prefix/share/gpuperf/metrics" "$prefix/bin/gpuperf"
	run 0 "$prefix/bin/gpuperf-metrics"
	[[ -s $prefix/share/gpuperf/metrics/mesa/oa-lnl.xml ]]
	[[ -s $prefix/share/gpuperf/metrics/mesa/oa-acmgt3.xml.index ]]
}

test_uninstall_leaves_no_file() {
	project install DESTDIR="$PWD/stage"
	[[ -f stage$prefix/share/man/man1/gpuperf.1 ]]
	has "stage$prefix"/src/gpuperf-*/dkms.conf "^PACKAGE_VERSION=$(<"$top/VERSION")$"
	project uninstall DESTDIR="$PWD/stage"
	empty "$(find stage ! -type d)"
}

test_the_packages_have_the_same_version() {
	has "$top/debian/changelog" "^gpuperf \($(<"$top/VERSION")\)"
}

tap_main
