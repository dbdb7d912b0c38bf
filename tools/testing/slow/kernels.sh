#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The modules build without a warning on each supported kernel, and run on Debian's.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../cli/tap.sh"

# builds NAME KERNEL-DIRECTORY [KBUILD-ARGUMENT...]
builds() {
	run 0 "$top/scripts/modules" "$1" "$2/build" W=1 KCFLAGS='-Werror -g0' "${@:3}"
	empty "$(cat out err)"
	ls "$build/modules/$1"/ko/gpuperf{,_intel,_amd,_sim,_pci}.ko
}

# samples KERNEL RELEASE: boot it with the modules that were just built for it.
samples() {
	mkdir modules
	cp -r "$build/bin" .
	ln -s "$build/modules/strict-$1" "modules/$1"
	# shellcheck disable=SC2016
	GPUPERF_BUILD=$PWD run 0 "$top/scripts/vm" --no-build --kernel "$1" \
		--sim dg2 --sim lnl --sim navi31 -- sh -ec \
		'uname -r >release; for n in 0 1 2; do gpuperf stat -D $n -n 20 --format json; done'
	has release "^$2"
	equal "$(jq -s 'map(select(.reports >= 20 and (.metrics | length) > 0)) | length' out)" 3
}

test_6_1() {
	builds strict-6.1 "$("$top/scripts/kernel/get" 6.1)"
	samples 6.1 '6\.1\.'
}

test_6_12() {
	builds strict-6.12 "$("$top/scripts/kernel/get" 6.12)"
	samples 6.12 '6\.12\.'
}

test_newest() {
	builds strict-newest "$("$top/scripts/kernel/get" newest)"
	samples newest '[7-9]\.'
}

test_newest_arm64() {
	builds newest-arm64 "$("$top/scripts/kernel/newest" arm64)"
	run 0 readelf -h "$build/modules/newest-arm64/ko/gpuperf.ko"
	has out AArch64
}

tap_main
