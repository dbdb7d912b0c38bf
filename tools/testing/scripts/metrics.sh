#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# scripts/metrics, on checkouts that the user names.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../cli/tap.sh"

# file PATH: a file that holds its own path.
file() {
	mkdir -p "${1%/*}"
	echo "$1" >"$1"
}

test_collections_are_kept_apart() {
	file "my mesa/src/intel/perf/oa-tglgt2.xml"
	file igt/lib/i915/perf-configs/oa-tglgt2.xml
	file igt/lib/xe/oa-configs/oa-tglgt2.xml
	file "my mesa/licenses/MIT"
	file igt/COPYING
	run 0 "$top/scripts/metrics" --mesa "my mesa" --igt igt to
	has to/mesa/oa-tglgt2.xml '^my mesa/'
	has to/igt/i915/oa-tglgt2.xml /i915/
	has to/igt/xe/oa-tglgt2.xml /xe/
	has to/mesa/LICENSE licenses/MIT
	has to/igt/LICENSE COPYING
}

test_a_wrong_checkout_destroys_nothing() {
	file to/mesa/oa-lnl.xml
	mkdir -p other/src/intel/perf
	run 1 "$top/scripts/metrics" --mesa other to
	has err 'other is no mesa checkout'
	equal "$(find to -mindepth 1 | sort | xargs)" 'to/mesa to/mesa/oa-lnl.xml'
}

# Ubuntu, for one, has apt but none of Debian's archives.
test_another_distribution_is_told_to_name_checkouts() {
	mkdir bin
	ln -s /bin/true bin/apt-get
	PATH=$PWD/bin:$PATH GPUPERF_CACHE=$PWD/cache run 1 "$top/scripts/metrics" to
	has err 'name checkouts with --mesa and --igt'
}

tap_main
