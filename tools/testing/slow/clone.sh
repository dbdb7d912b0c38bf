#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What is committed is enough: a fresh clone builds, installs and samples.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../cli/tap.sh"

test_a_clone_works_on_its_own() {
	local clone="$PWD/it's a clone"

	unset GPUPERF_BUILD MAKEFLAGS
	export CFLAGS=-O0 KCFLAGS=-g0
	git clone -q "file://$top" "$clone"
	make -C "$clone" -j"$(nproc)" install PREFIX="$PWD/prefix"
	prefix/bin/gpuperf-metrics
	run 0 "$clone/scripts/vm" --sim lnl -- \
		prefix/bin/gpuperf stat -s RenderBasic -n 20 --format json
	jq -e '.reports >= 20 and .metrics.GpuTime > 0' out
	empty "$(git -C "$clone" status --porcelain)"
	# shellcheck disable=SC2046
	cc "$clone/examples/read.c" $(PKG_CONFIG_PATH=prefix/lib/pkgconfig \
		pkg-config --cflags --libs gpuperf)
}

tap_main
