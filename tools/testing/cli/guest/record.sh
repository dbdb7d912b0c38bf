#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# gpuperf record, on stepped clocks and against the model's truth.

# shellcheck source=tools/testing/cli/recordings.sh
. "$(dirname "$0")/../recordings.sh"

# is_true FILE: its totals are all that GPU 0 produced.
is_true() {
	equal "$(field "$1" 'reports lost GpuCoreClocks')" \
		"$(truth reports.oag) 0 $(truth total.oag.clocks)"
}

test_ctrl_c_drains_into_a_private_file_and_keeps_the_old_one() {
	plug dg2
	echo precious >before
	cp before rec
	start rec -p 1ms -z
	await test -s rec.old
	control step=25ms
	finish INT
	is_true rec
	[[ ! -s report.err ]] || fail "$(cat report.err)"
	has rec.err "wrote $(truth reports.oag) simulated reports"
	equal "$(stat -c %a rec)" 600
	cmp before rec.old

	# A run that is refused replaces nothing.
	run 1 gpuperf record -s NoSuchSet -o rec
	cmp before rec.old
}

test_a_duration_or_a_count_ends_it() {
	plug tgl
	start timed -p 1ms -d 100ms
	control step=300ms
	finish ''
	within "$(field timed elapsed_ns)" 98000000 102000000

	start counted -p 1ms -n 40
	control step=300ms
	finish ''
	equal "$(field counted reports)" 40
}

test_a_command_is_bracketed_and_the_data_piped() {
	plug lnl
	gpuperf record -p 1ms -o - -- sh -c "echo noise; echo step=50ms >$sims/gpu0/control" 2>err |
		gpuperf report - --format json >out
	has err noise
	equal "$(gojq -r '"\(.elapsed_ns / 1e6 | round) \(.lost)"' out)" '50 0'
	run 7 gpuperf record -o rec -- sh -c 'exit 7'
}

test_several_units_of_both_vendors_go_in_one_file() {
	plug lnl navi31
	start rec -D all -u all --every-sample
	control step=30ms 0
	control step=1ms 1
	finish
	equal "$(field rec 'device unit' | sort -u | xargs)" '0 oag 0 oam0 0 oam1 0 stall 1 spm'
	equal "$(field rec GpuCoreClocks -u oag)" "$(truth total.oag.clocks)"
	equal "$(field rec reports -u stall --hot-spots 1)" "$(truth reports.stall)"
	equal "$(field rec reports -D navi31)" "$(truth reports.spm 1)"

	gpuperf export rec --to perfetto -o trace
	protoc --decode_raw <trace >fields
	has fields '"gpuperf0 lnl oag \(simulated\) measured_ns"'
	has fields '"gpuperf1 navi31 spm \(simulated\) measured_ns"'
	gpuperf export rec --to html -o page
	run 1 gpuperf export rec --to xe-perf -o igt
	has err 'choose with -D, -u and -s'
	[[ ! -e igt ]]
	gpuperf export rec -D lnl -u oam0 --to xe-perf -o igt
	equal "$(field igt 'unit reports')" "oam0 $(truth reports.oam0)"
}

test_the_header_names_the_program_but_not_its_arguments() {
	plug tgl
	gpuperf record -o rec -- /bin/sh -c "echo step=20ms >$sims/gpu0/control" top-secret
	run 0 gpuperf list rec
	has out '^  program +sh$'
	lacks rec top-secret
}

test_kill_9_leaves_what_had_arrived() {
	plug tgl
	start rec -p 1ms -n 1000000
	control step=500ms
	await holds rec 400
	finish KILL 137
	holds rec 400
	has report.err 'cut short'
	within "$(field rec AvgGpuCoreFrequency)" 999999000 1000001000
}

steps_until_it_ends() {
	control step=50ms
	! kill -0 "$recorder"
}

test_a_full_disk_keeps_the_whole_blocks() {
	plug tgl,noise=20
	mkdir disk
	mount -t tmpfs -o size=400k none disk
	start disk/rec -p 100us
	await steps_until_it_ends
	finish '' 1
	cp disk/rec rec
	umount disk
	holds rec 400
	has report.err 'cut short'

	run 1 gpuperf record -o /dev/full -- true
	has err 'No space left on device; what fitted is kept'
}

test_an_unplug_ends_it_and_the_file_says_so() {
	plug dg2
	start rec -p 1ms
	control step=300ms
	await holds rec 200
	rmdir "$sims/gpu0"
	finish '' 1
	holds rec 200
	has report.err 'recorded with this notice: .*removed'
	lacks report.err 'cut short'
}

test_an_hour_has_exact_totals() {
	local minute

	plug tgl,gpu_mhz=1300
	start rec -s Basic -p 1s
	for ((minute = 0; minute < 60; minute++)); do
		control step=60s
	done
	finish
	is_true rec
	within "$(field rec GpuTime)" 3598000000000 3600001000000
	within "$(field rec AvgGpuCoreFrequency)" 1299999999 1300000001

	gpuperf export rec --to i915-perf -o igt
	is_true igt
}

test_recorders_share_a_set_and_name_the_holder_of_another() {
	local first

	plug tgl tgl
	start first -s RenderBasic -p 1ms
	first=$recorder
	control step=10ms
	run 1 gpuperf record -s ComputeBasic -o refused
	has err "$first"
	has err RenderBasic
	[[ ! -e refused ]]

	gpuperf record -s RenderBasic -p 1ms -o joined -- sh -c "echo step=20ms >$sims/gpu0/control"
	gpuperf record -D 1 -s ComputeBasic -p 1ms -o other -- \
		sh -c "echo step=20ms >$sims/gpu1/control"
	finish
	holds joined 20
	holds other 20
	is_true first
	equal "$(field first gap)" -
}

# top_streams GPU: top's set is on that GPU.
top_streams() {
	grep -q 'label: RenderBasic' "/sys/kernel/debug/gpuperf/gpuperf$1/oag/stream"
}

test_top_keeps_no_recorder_out() {
	local watcher job gpu

	plug tgl tgl
	gpuperf top -I 200ms -m GpuBusy >top.out 2>top.err &
	watcher=$!
	await top_streams 1
	for job in 0:RenderBasic 0:ComputeBasic 1:ComputeBasic; do
		gpuperf record -D "${job%:*}" -s "${job#*:}" -o rec -- \
			sh -c "echo step=200ms >$sims/gpu${job%:*}/control"
		equal "$(field rec 'lost gap')" '0 -'
		holds rec 20
	done

	for gpu in 0 1; do
		control load=20,step=1s "$gpu"
		await top_streams "$gpu"
		control step=1s "$gpu"
	done
	kill "$watcher"
	wait "$watcher"
	has top.out ' (20|19\.99)(\.0*)?$'
}

test_a_reset_is_a_gap_and_then_true_values() {
	plug tgl,load=60
	start rec -p 20ms
	control step=300ms
	await holds rec 10
	control reset,step=3s
	finish
	equal "$(field rec gap)" reset
	within "$(field rec GpuBusy)" 59 60
	equal "$(field rec 'GpuBusy gap' --each -m GpuBusy | sed -E 's/^(59\.9|60)[.0-9]* -/60/' |
		uniq | xargs)" '60 - reset 60'
}

test_a_second_is_a_second_at_every_timestamp_frequency() {
	local model

	plug rkl tgl dg2
	start rec -D all -p 5ms
	for model in 0 1 2; do
		control step=1s "$model"
	done
	finish
	unplug
	for model in rkl tgl dg2; do
		gpuperf export rec -D "$model" --to i915-perf -o "$model"
		within "$(field rec GpuTime -D "$model")" 990000000 1005000000
		within "$(field "$model" GpuTime)" 990000000 1005000000
	done
}

test_a_snapshot_is_up_to_date_however_far_behind_the_recorder_was() {
	local model

	for model in dg2 navi21; do
		plug "$model"
		start "$model" -p 1ms --last 1M
		kill -STOP "$recorder"
		control step=100ms
		[[ $model != dg2 ]] || control step=2s
		kill -USR2 "$recorder"
		kill -CONT "$recorder"
		await grep snapshot "$model.err"
		within $(($(truth now) - $(field "$model.1" start_ns) -
			$(field "$model.1" elapsed_ns))) 0 1000000
		finish
		unplug
	done
}

test_a_flight_recorder_dumps_on_a_signal_and_at_exit() {
	plug dg2
	start rec -s RenderBasic -p 1ms --last 64K
	control step=1s
	# These 30 reports are too few and too young to wake the recorder.
	control step=30ms
	kill -USR2 "$recorder"
	await grep snapshot rec.err
	within $(($(truth now) - $(field rec.1 start_ns) - $(field rec.1 elapsed_ns))) 0 1000000
	control step=1s
	finish TERM
	unplug

	for file in rec.1 rec; do
		within "$(field "$file" reports)" 200 240
		equal "$(field "$file" lost)" 0
	done
	has report.err 'flight recorder'
	(($(field rec start_ns) > 1001700000000))

	# With no GPU and no XML, a trace still has names, units and a clock pair.
	GPUPERF_METRICS_PATH=/nowhere gpuperf export rec --to perfetto -o trace
	protoc --decode_raw <trace >fields
	has fields '^ +2: "gpuperf0 dg2 oag \(simulated\) GpuBusy"$'
	has fields '^ +6: "percent"$'
	has fields 'dg2 oag \(simulated\)'
	has fields '^  6 \{'
}

tap_main
