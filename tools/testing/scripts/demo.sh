#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# vm: --kernel 6.12
# The guest's half of "make demo" shows what it promises, with metric files and without.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../cli/tap.sh"

# shows SETS
shows() {
	run 0 "$top/scripts/guest/demo" "$1"
	equal "$(grep -cE ' reports, 0 lost$' out)" 3
	equal "$(grep -cE 'oag: .* [1-9][0-9]* interrupts, .* 1 timestamp wraps' out)" 2
	# The model's default workload.
	has out '^  GpuBusy +75 '
	has out 'simulated navi31\) spm: Cache'
}

test_with_mesa_s_sets() {
	shows upstream
	has out 'simulated dg2\) oag: RenderBasic'
	has out 'simulated lnl\) oag: RenderBasic'
}

test_offline() {
	shows built-in
	lacks out 'oag: RenderBasic'
}

tap_main
