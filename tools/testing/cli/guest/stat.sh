#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# gpuperf stat, against the model's truth.

# shellcheck source=tools/testing/cli/live.sh
. "$(dirname "$0")/../live.sh"

test_totals_between_markers_are_the_truth() {
	plug dg2,load=40,timestamp=-100000,counters=-1000
	during step=250ms -s renderbasic --format json --stats
	# Both markers are reports, so the command's 250 ms are measured exactly.
	holds_true 'length == 1 and (.[0] | .simulated and .lost == 0 and
		(.elapsed_ns - 250e6 | fabs) < 100 and (.metrics.GpuCoreClocks - 250e6 | fabs) < 100 and
		(.metrics.GpuBusy - 40 | fabs) < 0.01)'
	has err " 1 timestamp wraps"

	during step=100ms
	has out '^gpuperf0 \(simulated dg2\) oag: RenderBasic'
	has out 'reports, 0 lost$'
	has out '^  GpuBusy +(40|39\.99) +percent'
}

test_the_commands_status_is_passed_on() {
	plug dg2
	run 7 gpuperf stat -- sh -c "echo step=30ms >$sims/gpu0/control; exit 7"
	has out GpuBusy
	run 127 gpuperf stat -- ./absent
	has err "cannot run './absent'"
	run 1 gpuperf stat -- true
	has err "nothing was measured"
}

test_a_duration_or_a_count_ends_it() {
	plug lnl
	during step=300ms -p 1ms -d 100ms --format json
	holds_true '.[0].elapsed_ns | . > 98e6 and . <= 100e6'
	during step=300ms -p 1ms -n 40 --format json
	holds_true '.[0].reports == 40'
	during step=300ms -I 20ms -n 5 -m GpuTime --format csv
	equal "$(wc -l <out)" 6
	during step=300ms -u stall -I 20ms -n 5 --format json
	holds_true 'length == 5'
}

test_with_no_arguments_and_no_xml_it_says_what_it_does() {
	plug_real tgl
	run 0 unshare -m sh -c "mount -t tmpfs none '$(realpath "$build/metrics")' && gpuperf stat"
	has err "no metric file was found for tglgt2.*built-in.*gpuperf-metrics"
	has out '^  GpuBusy +7[45]'
}

test_two_vendors_share_one_csv_header() {
	plug dg2 navi31
	run 0 gpuperf stat -D all -m GpuBusy,L2HitRate --format csv -- \
		sh -c "echo step=20ms >$sims/gpu0/control; echo step=2ms >$sims/gpu1/control"
	equal "$(wc -l <out)" 3
	has out '^device,.*,GpuBusy,L2HitRate$'
	has out '^0,oag,true,.*,7[45][.0-9]*,$'
	has out '^1,spm,true,.*,[.0-9]+$'
}

test_instances_add_up() {
	plug navi21
	during step=1ms -m GL2C:0x3 --format json
	mv out both
	during step=1ms -m GL2C:0x3 --per-instance --format json
	cat out >>both
	holds_true 'map(.metrics) | .[0]["GL2C:0x3"] == .[1]["GL2C:0x3"] and
		(.[1] | del(.["GL2C:0x3"]) | [length, add]) == [16, .[0]["GL2C:0x3"]]' both
}

test_raw_events_mix_with_named_metrics() {
	plug navi31
	during step=1ms -m GL2C:0x2b,l2hitrate --format json
	holds_true '.[0].metrics | keys == ["GL2C:0x2b", "L2HitRate"] and (.L2HitRate | round) == 75'
	run 1 gpuperf stat -m GL2X:0x2b
	has err "no block 'GL2X'"
	run 1 gpuperf stat -m GL2C:zz
	has err 'write it like GL2C:0x2b'
}

test_contexts_and_idle_time_sum_to_the_whole() {
	plug dg2 navi31
	during workload=2ms:100:0x80/5ms:100:0x100/3ms:0,step=10ms
	during step=1s --per-context -m GpuCoreClocks --format json
	holds_true 'map({ (.context): (.elapsed_ns / 1e7 | round) }) | add |
		.["0x80"] == 20 and .["0x100"] == 50 and .idle == 30'
	holds_true 'map(.metrics.GpuCoreClocks) | add - 1e9 | fabs < 100'
	during step=100ms --per-context -m GpuBusy --format csv
	has out ',context,GpuBusy$'
	has out ',idle,0$'
	during step=100ms --per-context -m GpuBusy
	has out '^context 0x100, (49|50)[.0-9]*% of the time'
	run 1 gpuperf stat -D 1 --per-context -- true
	has err "context"
}

test_the_hottest_address_comes_first() {
	plug lnl,workload=0:100:0x80:0x1000
	during step=20ms -u stall --format json
	holds_true ".[0] | .hotspots[0].ip == \"0x1000\" and .hotspots[0].address == \"0x8000\" and
		.metrics.sbid == $(truth total.stall.sbid)"
	during step=20ms -u stall --format openmetrics
	has out "^gpuperf_hot_spot_samples.*ip=.0x1000.,reason=.sbid.} [1-9]"
	during step=20ms -u STALL --hot-spots 3
	has out 'overhead +samples +main reasons +address'
	has out ' 0x8000$'
	has out '^3 of 8 addresses'
}

test_a_reset_is_a_gap_and_no_zeros_follow() {
	plug dg2,load=60
	during step=100ms,reset,step=3s -I 100ms -m GpuBusy --format json
	holds_true 'any(.gap | index("reset")) and (.[-2].metrics.GpuBusy - 60 | fabs) < 0.1 and
		all(.metrics.GpuBusy | . == null or (. - 60 | fabs) < 0.1)'
}

test_a_gated_clock_is_not_a_zero() {
	plug dg2,gated navi31,gated
	status=1 during step=50ms -m GpuBusy --format json
	holds_true '.[0] | .metrics.GpuBusy == null and .problems == ["not counting"]'
	has err "not counting: .*GPU clock stood still.* gated .*keep the GPU out of RC6"
	run 1 gpuperf stat -D 1 -- sh -c "echo step=1ms >$sims/gpu1/control"
	has out 'L2HitRate +- .*not counting'
	has err "not counting: .* gated .*write profile_standard to .*power_dpm_force_performance_level"
}

test_a_period_that_hides_wraps_is_shortened() {
	plug tgl,counters=-1000
	# Each 10 s holds two wraps of the 32-bit clock counter.
	during step=20s -p 10s -m GpuCoreClocks --format json
	has err "sampling every .*, not 10s: counters could wrap unseen"
	holds_true ".[0].metrics.GpuCoreClocks | . > 18e9 and . == $(truth total.oag.clocks)"
}

test_a_lapped_reader_counts_its_loss_and_is_advised() {
	plug tgl
	begin -p 100us --ring-size 128K --format json
	kill -STOP "$sampler"
	control step=200ms
	kill -CONT "$sampler"
	end
	holds_true ".[0] | .lost > 1000 and .estimated == 0 and .reports + .lost == $(truth reports.oag)"
	has err "were lost; try --ring-size 512KiB or -p "
}

test_an_overflow_is_an_estimate() {
	plug tgl
	during step=5ms,hold_timer=1,drop_irq=1,step=200ms,hold_timer=0,drop_irq=0,step=50ms \
		-p 100us --ring-size 128K
	has out '[0-9]{4} lost \([0-9]{4} of them an estimate\), 1 gap: overflow'
	has err "try --ring-size"
}

test_an_unplug_keeps_the_results_and_fails() {
	plug dg2
	run 1 gpuperf stat -I 10ms -m GpuBusy -- sh -c "
		echo step=500ms >$sims/gpu0/control
		until grep -q ' 75' out; do sleep 0.1; done
		rmdir $sims/gpu0"
	has err "the device was removed"
	has out "in all: [0-9]+ reports"
}

test_a_refusal_names_the_entry() {
	plug tgl navi31
	sed '0,/address="0x00009888"/s//address="0x00002000"/' \
		"$build/metrics/mesa/oa-tglgt2.xml" >bad.xml
	run 1 gpuperf stat --metrics-file bad.xml -s RenderBasic
	has err "RenderBasic is refused: entry [0-9]+ \(register 0x2000 = .*allow-lists; check"
	run 1 gpuperf stat -D 1 -m GL2C:0xfff
	has err "\(GL2C:0xfff\): the event is out of the block's range"
	run 1 gpuperf stat -D 1 -p 1s --every-sample
	has err "outside the unit's range of .* to "
	run 1 gpuperf stat -u oga
	has err "did you mean 'oag'"
	run 1 gpuperf stat -s RenderBasic -m GpuBussy
	has err "did you mean 'GpuBusy'"
}

test_openmetrics_is_replaced_at_each_interval() {
	local first

	plug dg2,load=30
	begin -I 100ms -m GpuBusy --format openmetrics -o gpu.prom
	[[ ! -e gpu.prom ]] || fail "it appeared before it was whole"
	control step=350ms
	await test -e gpu.prom
	exec {first}<gpu.prom
	control load=80,step=400ms
	await grep -qE '^gpuperf_value\{.*simulated="true".*metric="GpuBusy".*\} (80|79\.9)' gpu.prom
	end
	cat <&"$first" >old
	has old '\} (30|29\.9)'
	equal "$(tail -n 1 old) $(grep -c EOF gpu.prom) $(echo gpu.prom*)" "# EOF 1 gpu.prom"
}

test_the_examples_run() {
	plug_real dg2
	run 0 region
	has out '^GpuBusy +7[45]'
	run 0 ring
	has out '^[0-9]{4,} reports'
}

tap_main
