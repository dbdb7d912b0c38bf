#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What live runs leave in files: recordings beside one another, and gaps in every format.

# shellcheck source=tools/testing/cli/recordings.sh
. "$(dirname "$0")/../recordings.sh"

test_of_overlapping_recorders_only_the_first_starts() {
	plug dg2
	echo precious >rec
	gpuperf record -p 1ms -o rec 2>rec.err &
	recorder=$!
	await test -e rec.old
	for _ in 1 2; do
		run 1 gpuperf record -p 1ms -o rec -- touch ran
		has err 'another run is writing rec'
	done
	control step=20ms
	finish
	equal "$(field rec reports) $(cat rec.old) $(echo ran*)" "$(truth reports.oag) precious ran*"
}

test_a_recorder_that_cannot_start_replaces_nothing() {
	plug dg2
	{
		echo '<metrics><set symbol_name="Huge" name="Huge" hw_config_guid="">'
		printf '<counter symbol_name="C%d" data_type="uint64" equation="GPU_CLOCK 0 READ"
			description="%0900000d"/>\n' 1 0 2 0 3 0 4 0 5 0
		echo '</set></metrics>'
	} >huge.xml
	echo precious >rec
	for _ in 1 2; do
		run 1 gpuperf record --metrics-file huge.xml -s Huge -o rec -- true
		has err 'too large to record'
	done
	run 127 gpuperf record -o rec -- ./absent
	equal "$(cat rec) $(echo rec* .rec*)" 'precious rec .rec*'
}

test_a_command_does_not_write_into_a_recording() {
	local name command="echo hello; echo step=20ms >$sims/gpu0/control"

	plug dg2
	for name in /dev/stdout out; do
		run 0 gpuperf record -o "$name" -- sh -c "$command"
		has err '^hello$'
		equal "$(field out lost) $(cat report.err)" '0 '
	done
	run 1 gpuperf record -o /dev/stderr -- sh -c "$command"
	has err 'standard error'
}

test_the_others_go_on_and_nothing_stale_is_served() {
	gpuperf sim add dg2 tgl >/dev/null
	trap unplug EXIT
	gpuperf stat -D all --yield -I 200ms -m GpuBusy --format openmetrics -o gpu.prom 2>stat.err &
	recorder=$!
	await grep 'gpuperf_value.*dg2' gpu.prom
	await grep 'gpuperf_value.*tgl' gpu.prom

	gpuperf stat -D tgl -s ComputeBasic -d 1h >/dev/null &
	await grep 'unmeasured_seconds.*tgl.*yield.* \(0\.[4-9]\|[1-9]\)' gpu.prom
	lacks gpu.prom 'gpuperf_value.*tgl'
	kill $!
	await grep 'gpuperf_value.*tgl' gpu.prom

	gpuperf sim remove 0
	await grep 'unmeasured_seconds.*dg2.*gone.* \(0\.[4-9]\|[1-9]\)' gpu.prom
	lacks gpu.prom 'gpuperf_value.*dg2'
	rm gpu.prom
	await grep 'gpuperf_value.*tgl' gpu.prom
	kill "$recorder"
	wait
}

test_an_igt_file_keeps_the_times_across_a_suspend() {
	local model times first last

	plug dg2 tgl
	control step=7s,suspend=1,suspend=0 0
	control step=7s,suspend=1,suspend=0 1
	start rec -D all -s RenderBasic -p 10ms
	for model in 0 1; do
		control step=1s,suspend=1 "$model"
		# The driver waits only 50 ms for a reader, and an emulated one can take longer.
		await holds rec "$(truth reports.oag "$model")" -D "$model"
		control step=500ms,suspend=0,step=1s "$model"
	done
	finish
	for model in dg2 tgl; do
		gpuperf export rec -D "$model" --to i915-perf -o igt
		times=$(field rec 'elapsed_ns reports lost gap' -D "$model")
		equal "$(field igt 'elapsed_ns reports lost gap')" "$times"
		within "$(field igt elapsed_ns)" 2500000000 2510000000
		within "$(field igt measured_ns)" 1950000000 2000000000

		timeout 60 i915-perf-reader igt >theirs
		first=$(sed -n 's/^Time: CPU=\(0x[0-9a-f]*\)-.*/\1/p' theirs | head -n 1)
		last=$(sed -n 's/^Time: CPU=[^-]*-\(0x[0-9a-f]*\) .*/\1/p' theirs | tail -n 1)
		within $((last - first)) 2470000000 2500000000
	done
}

tap_main
