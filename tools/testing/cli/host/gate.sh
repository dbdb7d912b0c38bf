#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Repeated runs, the noise between them, and diff as a gate.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../tap.sh"

on() {
	DRIVER_CLI_INSTANT=1 driver_cli "$@" 3>/dev/null
}

# runs FILE KEYS [N]: each run is one gain, which noise=5 spreads evenly: by 2.9%, as a deviation.
runs() {
	rm -f "$1"
	on "tgl,noise=5,load=60,$2" record -r "${3-5}" -n 2 -p 1ms -o "$1" 2>log || fail "$(cat log)"
}

test_the_gate_passes_unchanged_pairs_and_catches_a_regression() {
	local seed status passed=0 caught=0

	for seed in {1..100}; do
		runs a "seed=$seed"
		runs b "seed=1$seed"000
		status=0
		gpuperf diff a b -m PsThreads --fail-if 'PsThreads>5%' >/dev/null 2>&1 || status=$?
		passed=$((passed + (status == 0)))
		((seed <= 20)) || continue

		gpuperf report a -m PsThreads --format json >>spreads
		runs b "seed=2$seed"000,load=66
		status=0
		gpuperf diff a b -m PsThreads --fail-if 'PsThreads>5%' >/dev/null 2>&1 || status=$?
		caught=$((caught + (status == 3)))
	done
	equal "$(jq -s 'map(.spread.PsThreads | 100 * .stddev / .mean) | add / length | round' spreads)" 3
	((passed >= 95 && caught == 20)) || fail "$passed of 100 passed, and $caught of 20 were caught"
}

# The runs' own values come from a report by interval, which gives each apart.
test_mean_spread_and_noise_are_those_of_the_runs() {
	local file

	runs a seed=1
	runs b seed=2,load=66
	for file in a b; do
		gpuperf report "$file" -I 1s -m PsThreads --format json >each
		equal "$(jq -sc 'map(.run)' each)" '[1,2,3,4,5]'
		jq -s 'map(.metrics.PsThreads) | (add / 5) as $mean |
			{ $mean, min: min, max: max, variance: (map(pow(. - $mean; 2)) | add / 4) }' each
	done >truth

	gpuperf report a -m PsThreads --format json >out
	equal "$(jq -sc '.[0] as $a | .[2] | [.runs, .reports, .metrics.PsThreads == ($a.mean | round),
		(.spread.PsThreads | .min == $a.min, .max == $a.max,
		 (.stddev - ($a.variance | sqrt) | fabs) < 0.001)]' truth out)" '[5,10,true,true,true,true]'
	run 0 gpuperf report a -m PsThreads --format csv
	has out ',PsThreads,run,runs,elapsed_ns.mean,.*,PsThreads.stddev,'
	run 0 gpuperf report a -m PsThreads
	has out '^mean of 5 runs'
	has out '^  PsThreads .* \+- ?[1-4]\.[0-9]%'

	# Student's t for 8 degrees of freedom is 2.306.
	gpuperf diff a b -m PsThreads --format json | jq '.[] | select(.metric == "PsThreads")' >out
	equal "$(jq -sc '((.[0].variance + .[1].variance) / 5 | sqrt * 2.306) as $noise |
		(.[1].mean - .[0].mean) as $change | .[2] | [.runs_a, .runs_b, .exceeds_noise,
		(.noise / $noise - 1 | fabs) < 0.002, (.change - $change | fabs) < 0.001]' truth out)" \
		'[5,5,true,true,true]'
}

test_stat_repeats_on_both_vendors() {
	run 0 on navi31,load=64 stat -r 3 -d 2ms -m gpu.busy --format json
	equal "$(jq -c '[.runs, .gaps, .lost, (.elapsed_ns / 1e5, .metrics["gpu.busy"] | round)]' out)" \
		'[3,0,0,20,61]'
	run 0 on lnl,workload=alu stat -r 2 -d 5ms
	has out '^ALU-bound'
	empty "$(awk 'length > 80' out)"
	run 2 on lnl record -r 2 -o rec
	has err 'needs a command, --duration or --count'
}

test_changes_are_sorted_and_marked() {
	runs a seed=1
	runs b seed=2,load=90
	run 0 gpuperf diff a b
	empty "$(awk 'length > 80' out)"
	has out '^  PsThreads .* \+[45][0-9]\.[0-9]% .*\*$'
	has out '^  AvgGpuCoreFrequency +1 GHz +1 GHz +0\.0% .*%$'
	gpuperf diff a b --format json >out
	equal "$(jq 'map(.percent | fabs) | length > 30 and . == (sort | reverse)' out)" true
}

test_conditions() {
	runs a noise=0 1
	runs b noise=0,load=66 1
	run 3 gpuperf diff a b --fail-if 'gpu.busy>9%'
	has err 'gpu.busy changed by \+10%, and fails the gate gpu.busy>9%'
	run 0 gpuperf diff a b --fail-if 'gpu.busy > 11%, gpu.busy<-1%' --fail-if 'elapsed_ns>1%'
	has out 'noise is unknown'
	run 3 gpuperf diff b a --fail-if 'gputime>1%' --fail-if '*Threads<-5%'
	run 3 gpuperf diff a b -m GpuTime --fail-if 'GpuBusy>5.9'
	run 0 gpuperf diff a b -m GpuTime --fail-if 'GpuBusy>6.1'
	run 0 gpuperf diff a b -m 'x=PsThreads/GpuBusy' --fail-if 'x>1%,x<-1%'
	runs a load=0 1
	run 3 gpuperf diff a b --fail-if 'PsThreads>1000%'

	for condition in GpuBusy 'GpuBusy>' '>5%' 'GpuBusy>=5%' 'GpuBusy>5%%' 'GpuBusy>nan'; do
		run 2 gpuperf diff a b --fail-if "$condition"
	done
}

# With two runs a side, 3% of variation hides a change of a few percent.
test_a_change_within_the_noise_passes_with_a_word() {
	runs a seed=3,noise=30 2
	runs b seed=4,noise=30 2
	run 0 gpuperf diff a b --fail-if 'PsThreads>0%,PsThreads<0%'
	has err 'PsThreads changed by .* passes, as the noise is'
	run 3 gpuperf diff a b --fail-if 'PsThreads>-90%'
}

test_a_value_that_is_missing_never_passes() {
	runs a seed=1
	on tgl record -s Basic -d 5ms -o basic 2>log
	run 3 gpuperf diff a basic --fail-if 'gpu.alu>1000%'
	has err 'gpu.alu cannot pass, as a value is missing or unsure \(b: absent\)'
	run 1 gpuperf diff a a --fail-if 'PsThread>1000%'
	has err "did you mean 'PsThreads'"
	run 3 gpuperf diff a a --fail-if 'send>1000%'
	run 3 gpuperf diff a a -m 'x=1/(GpuTime-GpuTime)' --fail-if 'x>1000%'

	run 1 on tgl,gated record -d 5ms -o gated
	run 3 gpuperf diff a gated --fail-if 'PsThreads>1000%'
	has err 'b: not counting'
	on navi31,gain=1000 record -s Cache -d 1ms -o full 2>log
	run 3 gpuperf diff full full --fail-if 'L2Requests>1000%'
	has err 'saturated'

	synth_record 9a49 "$build/metrics/mesa" RenderBasic gaps span=begin busy=5 yield=8 busy=4 span=end
	run 3 gpuperf diff gaps gaps --fail-if 'PsThreads>1000%'
	has err 'a: yield'
}

test_a_recording_that_was_cut_short_never_passes() {
	on tgl record -d 3s -p 1ms -o whole 2>log
	head -c $(($(stat -c %s whole) * 2 / 3)) whole >short
	run 3 gpuperf diff whole short --fail-if 'PsThreads>5%,gpu.busy>5%,elapsed_ns>5%'
	equal "$(grep -c 'cannot pass.*(b: cut short)' err)" 3
	run 0 gpuperf diff whole whole --time 100ms,200ms --fail-if 'PsThreads>5%'
}

# Neither has a span that is left open.
test_a_cut_igt_file_or_one_of_version_1_never_passes() {
	local whole

	synth_record 9a49 "$build/metrics/mesa" RenderBasic plain busy=50
	gpuperf export plain --to i915-perf -o igt
	for whole in igt "$top/tools/testing/data/version-1.gpr"; do
		head -c -9 "$whole" >short
		run 0 gpuperf diff "$whole" "$whole" -u oag --fail-if 'GpuTime>5%'
		run 3 gpuperf diff "$whole" short -u oag --fail-if 'GpuTime>5%'
		has err 'cannot pass.*b: cut short'
	done
}

test_regions_are_compared_by_name() {
	DRIVER_CLI_INSTANT=1 driver_regions dg2,load=50 a 16 3>/dev/null >log
	DRIVER_CLI_INSTANT=1 driver_regions dg2,load=60 b 16 3>/dev/null >log
	run 3 gpuperf diff a b --regions -m gpu.busy --fail-if 'gpu.busy>15%' --format json
	equal "$(jq -c 'map(select(.metric == "gpu.busy")) | [(map(.region) | unique | length),
		map(.percent | round)]' out)" '[4,[20,20,20,20]]'
	has err ', region .*: gpu.busy changed by'
	run 0 gpuperf diff a b --regions --fail-if 'count>0,gpu.busy>25%'
	has out '^  count +4 +4 '

	DRIVER_CLI_INSTANT=1 driver_regions dg2,load=50 short 16 2ms 3>/dev/null >log
	run 3 gpuperf diff a short --regions --fail-if 'PsThreads>1000%'
}

tap_main
