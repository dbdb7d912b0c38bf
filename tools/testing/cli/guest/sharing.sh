#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Programs that share a unit, and sets that take turns on one.

# shellcheck source=tools/testing/cli/live.sh
. "$(dirname "$0")/../live.sh"

# rotate STEP TURNS [UNIT]: let time pass until so many more sets have had the unit.
rotate() {
	local turns=0 last label limit=$((SECONDS + 90))

	while ((turns <= $2)); do
		((SECONDS < limit)) || fail "only $turns turns: $(cat err)"
		control "step=$1"
		label=$(grep '^label' "/sys/kernel/debug/gpuperf/gpuperf0/${3-oag}/stream") || continue
		[[ $label == "${last-}" ]] || turns=$((turns + 1))
		last=$label
	done
}

test_the_same_set_joins_and_another_is_refused() {
	plug dg2 dg2
	begin -s RenderBasic -p 2ms --format json
	mkdir second
	cd second
	during step=100ms -s RenderBasic --format json
	holds_true '.[0].reports > 50'
	during step=100ms --attach -m GpuBusy --format json
	holds_true '.[0] | .sets == ["RenderBasic"] and (.metrics.GpuBusy - 75 | fabs) < 0.1'
	run 1 gpuperf stat -s ComputeBasic
	has err "pid $sampler \(gpuperf\) holds it with set RenderBasic; wait"
	run 0 gpuperf stat -D 1 -s ComputeBasic -- sh -c "echo step=50ms >$sims/gpu1/control"
	cd ..
	end
	holds_true '.[0] | .gaps == 0 and .lost == 0 and .elapsed_ns > 199e6'
	run 1 gpuperf stat --attach
	has err "has no stream"
}

test_a_reader_that_joins_gets_its_own_longer_period() {
	local how

	plug dg2
	begin -p 500us --format json
	mkdir second
	cd second
	for how in -q --attach; do
		during step=50ms "$how" -p 10ms --format json
		holds_true '.[0] | .period_ns == 1e7 and .reports >= 6 and .reports <= 9 and
			(.measured_ns - 50e6 | fabs) < 1e6 and (.metrics.GpuBusy - 75 | fabs) < 0.1'
	done
	# A wrap takes 55.924 ms, and the report that is kept may come the holder's 427 us early.
	for how in -q --attach; do
		during step=200ms "$how" -p 1s
		has err "sampling every 55.497ms, not 1s: counters could wrap unseen"
		has out "RenderBasic, every 55.497ms"
	done
	run 1 gpuperf stat -p 100us
	has err "holds it with set RenderBasic"
	cd ..
	end
	holds_true '.[0].reports > 200'
}

test_a_monitor_yields_and_resumes() {
	plug dg2,load=60
	begin --yield -I 100ms -m GpuBusy --format json
	control step=300ms
	mkdir second
	(cd second && during step=300ms -s ComputeBasic)
	control step=1s
	await stream_has 'label: RenderBasic'
	control step=500ms
	end
	holds_true 'any(.gap | index("yield")) and (.[-2].metrics.GpuBusy - 60 | fabs) < 0.1 and
		all(.metrics.GpuBusy != 0)'
}

test_a_monitor_that_never_had_the_unit_says_so() {
	plug tgl
	begin -s ComputeBasic
	mkdir second
	(cd second && status=1 during step=100ms --yield && has err 'another profiler had the unit')
	end
}

test_a_unit_that_the_graphics_driver_takes_is_no_fault() {
	plug tgl,owner=i915
	status=1 during step=100ms,foreign.oag=1,step=300ms --format json
	has err 'another driver or profiler'
	holds_true '.[0] | .gap == ["yield"] and .measured_ns > 80e6 and .unmeasured_ns.yield > 100e6'
}

test_sets_in_turn_agree_with_runs_of_their_own() {
	plug tgl
	during step=200ms -s RenderBasic --format json
	mv out all
	during step=200ms -s L3_1 --format json
	cat out >>all
	begin -s RenderBasic,L3_1 --rotate 20ms --format json
	rotate 10ms 6
	end
	cat out >>all
	# shellcheck disable=SC2016
	holds_true 'def rate(name): .metrics[name] / (.scaled_ns // .measured_ns);
		def near(a; b): (a / b - 1 | fabs) < 0.01;
		.[2] as $both | $both.shares.SamplersBusy as $share |
		$share > 0 and $share < 1 and $both.lost == 0 and
		near($both | rate("SamplerTexels"); .[0] | rate("SamplerTexels")) and
		near($both.metrics.SamplersBusy; .[0].metrics.SamplersBusy) and
		near($both.metrics.L30Bank0InputAvailable; .[1].metrics.L30Bank0InputAvailable)' all
}

test_a_switch_of_sets_is_no_loss() {
	# Each switch outlasts several periods.
	plug dg2
	begin -s RenderBasic,ComputeBasic -p 100us --rotate 4ms
	rotate 2ms 3
	end
	has out ' 0 lost, [0-9]+ gaps?: switch$'
	lacks err 'lost|ring'
}

test_unmeasured_is_null_and_a_true_zero_is_zero() {
	plug tgl,load=0
	begin -s RenderBasic,L3_1 -m SamplersBusy,L30Bank0InputAvailable --rotate 40ms -I 10ms \
		--format json
	rotate 20ms 3
	end
	holds_true 'map([.metrics.SamplersBusy, .metrics.L30Bank0InputAvailable, .shares.SamplersBusy]) |
		any(.[0] == 0 and .[1] == null and .[2] > 0.5) and any(. == [null, 0, 0])'
}

test_csv_gives_each_metric_its_share() {
	plug tgl
	begin -s RenderBasic,L3_1 -m SamplersBusy,L30Bank0InputAvailable --rotate 20ms -p 500us \
		--format csv
	rotate 10ms 4
	end
	has out ',SamplersBusy.share,L30Bank0InputAvailable.share$'
	# The switches between the two, and the span's edges, take the rest of the time.
	equal "$(awk -F , 'END { sum = $NF + $(NF - 1); print ($NF > 0 && sum > 0.9 && sum < 1) }' out)" 1
}

test_amd_sets_of_two_sizes_take_turns() {
	plug navi10
	begin -s Cache,Full --rotate 1ms --format json
	rotate 500us 4 spm
	end
	holds_true '.[0] | .gap == ["switch"] and .sets == ["Cache", "Full"] and
		.shares.L2HitRate > ([.shares[]] | min) and ([.shares[]] | min) > 0'
}

test_a_rotation_holds_64_sets() {
	plug dg2
	printf '<m>%s</m>' "$(printf '<set symbol_name="S%d"/>' {1..65})" >many.xml
	during step=20ms --metrics-file many.xml -s "$(seq -s, -f S%g 64)" --format json
	holds_true '.[0].sets | length == 64'
	run 1 gpuperf stat --metrics-file many.xml -s "$(seq -s, -f S%g 65)" -- true
	has err "at most 64 sets can take turns on gpuperf0 oag"
}

tap_main
