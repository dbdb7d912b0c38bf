#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Which GPU a diff compares with which.

# shellcheck source=tools/testing/cli/live.sh
. "$(dirname "$0")/../live.sh"

# record FILE SPEC...: these GPUs, numbered in this order.
record() {
	local file=$1

	shift
	plug "$@"
	gpuperf record -D all -s Basic -o "$file" -- \
		sh -c "for gpu in $sims/gpu*; do echo step=100ms >\$gpu/control; done"
	unplug
}

# busy A B: the GpuBusy of both sides, for each pair that a diff makes.
busy() {
	gpuperf diff "$1" "$2" -m GpuBusy --format json |
		gojq -c 'map(select(.metric == "GpuBusy") | [.a, .b] | map(if . then round else . end))'
}

test_a_gpu_is_compared_with_itself_whatever_its_number() {
	record a adl,load=10 dg2,load=90
	record b dg2,load=90 adl,load=10
	equal "$(busy a b)" '[[10,10],[90,90]]'

	# Another GPU in its place is no partner, nor is either of two that could be.
	record c tgl,load=20 dg2,load=80
	equal "$(busy a c)" '[[10,null],[90,80],[null,20]]'
	record d adl,load=30 dg2,load=40 dg2,load=50
	equal "$(busy b d)" '[[90,null],[10,30],[null,40],[null,50]]'
}

test_lone_gpus_are_compared_with_a_note_if_they_differ() {
	local gpu

	plug dg2,load=10 dg2,load=90 adl
	for gpu in 0 1 2; do
		gpuperf record -D "$gpu" -s Basic -o "rec$gpu" -- \
			sh -c "echo step=100ms >$sims/gpu$gpu/control"
	done
	for gpu in 0 1 2; do
		gpuperf diff rec0 "rec$gpu" -m GpuBusy --format json
	done >out
	holds_true 'map(.[-1].note) == [null, "b: another GPU or address", "b: another GPU or address"]'
}

test_identical_gpus_are_told_apart_by_address() {
	record a dg2,load=10 dg2,load=90
	gpuperf diff a a -m GpuBusy --format json >out
	holds_true '.[0] | map(select(.metric == "GpuBusy") | .percent) == [0, 0]'
}

# The command takes 100, 110 and 120 ms of the model's time, or half as much again.
test_a_command_is_repeated_and_gated() {
	plug dg2
	cat >work <<-EOF
		echo >>ran
		grep ^Sig[BI] /proc/self/status >>signals
		echo step=\$((\$1 * (9 + \$(wc -l <ran))))ms >$sims/gpu0/control
		[ \$(wc -l <ran) != "\${2-}" ]
	EOF

	run 0 gpuperf stat -r 3 -m GpuCoreClocks --format json -- sh work 10
	holds_true 'length == 1 and (.[0] | .runs == 3 and .gaps == 0 and (.spread.GpuCoreClocks |
		[.min, .mean, .max, .stddev] | map(. / 1e6 | round)) == [100, 110, 120, 10])'
	equal "$(sort -u signals | wc -l)" 2

	rm ran
	run 0 gpuperf record -r 3 -o a -- sh work 10
	rm ran
	run 0 gpuperf record -r 3 -o b -- sh work 15
	run 3 gpuperf diff a b --fail-if 'total.busy_time>40%'
	run 0 gpuperf diff a b --fail-if 'total.busy_time>60%'

	rm ran
	run 1 gpuperf stat -r 5 -m GpuBusy -- sh work 10 2
	has err 'stopped after 2 of 5 runs'
	has out '^mean of 2 runs'
}

tap_main
