#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Verdicts, common metrics and tables, on the whole driver and the model.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../tap.sh"

on() {
	DRIVER_CLI_INSTANT=1 driver_cli "$@" 3>/dev/null
}

fits() {
	[[ -s out ]] || fail "there is no table"
	empty "$(awk 'length > 80' out)"
}

# says REGEX: the output has it, on one line or wrapped.
says() {
	tr '\n' ' ' <out >joined
	has joined "$1"
}

# judges MODEL: each workload gets its verdict, and names a set that this GPU has.
judges() {
	local workload next=()
	local -A verdicts=([alu]='ALU-bound' [memory]='Memory-bound' [latency]='Latency-bound'
		[idle]='The GPU is mostly idle')

	for workload in "${!verdicts[@]}"; do
		run 0 on "$1,noise=5,workload=$workload" stat -d 2ms
		has out "^${verdicts[$workload]}: .*[0-9]%"
		fits
		says 'try set \w+'
		next+=("$(grep -oP 'try set \K\w+' joined)")
	done
	run 0 on "$1" list sets -s "${next[*]}"
}

test_tgl() { judges tgl; }
test_dg2() { judges dg2; }
test_lnl() { judges lnl; }
test_navi21() { judges navi21; }
test_navi48() { judges navi48; }

test_the_other_kinds_of_intel_gpu() {
	local model

	for model in dg1 mtl:7d45 ptl; do
		judges "$model"
	done
}

# 92% of 98% is 90.2%, and 85% is 83.3%. Six cores read a byte a clock each, of 64 at most.
test_parts_come_first_and_highest_first() {
	run 0 on tgl,workload=alu record -d 5ms -o rec
	run 0 gpuperf report rec
	equal "$(sed -n '7,8p' out | tr -d '#' | xargs)" 'ALU 90.2% 92.0% occupancy 83.3% 85.0%'
	has out '^  memory path +(8|9|10)\.[0-9]% '
	has out '^ALU-bound: the ALU is at 92% of its peak'
	run 0 gpuperf report rec -m GpuBusy
	lacks out 'ALU'
}

# verdict_at KEYS VERDICT. A7, A8 and A9 count the active, stalled and occupied of dg2's 512 EUs.
verdict_at() {
	run 0 on "dg2,load=100,$1" stat -d 2ms
	has out "^$2"
}

test_each_rule_turns_at_its_threshold() {
	local percent=$((512 * 2 ** 32 / 100))

	verdict_at load=49 'The GPU is mostly idle'
	verdict_at load=51 'The limit is unclear'
	verdict_at "rate.A7=$((71 * percent)),load=60" 'ALU-bound'
	verdict_at "rate.A7=$((69 * percent))" 'The limit is unclear'
	verdict_at "workload=latency,rate.A9=$((39 * percent))" 'Latency-bound'
	verdict_at "workload=latency,rate.A9=$((41 * percent))" 'The limit is unclear'
	verdict_at "workload=memory,rate.A8=$((51 * percent))" 'Memory-bound'
	verdict_at "workload=memory,rate.A8=$((49 * percent))" 'The limit is unclear'
	verdict_at "workload=memory,rate.A9=$((59 * percent))" 'The limit is unclear'
	# Waiting that moves no data, and few threads that move much.
	verdict_at workload=memory,rate.A36=0 'The limit is unclear'
	verdict_at "workload=latency,rate.A36=$((2 ** 32))" 'The limit is unclear'
}

test_a_verdict_without_its_figures_is_unclear() {
	run 0 on navi31,workload=memory stat -s Cache -d 1ms
	says 'unclear: there is no figure for busy time, ALU use.* Try set Overview'
	run 0 on tgl,workload=alu stat -s Basic -d 2ms
	says 'unclear: there is no figure for ALU use, .* Try set RenderBasic'
	run 0 on lnl stat -d 2ms
	says 'unclear: the busiest part, the ALU, is at 62% .* occupancy is 70%'
	run 1 on dg2,gated,workload=idle stat -d 2ms
	lacks out 'idle|-bound'
}

# Its metric file gives a peak that any traffic would pass.
test_ponte_vecchio_is_not_judged_by_a_wrong_peak() {
	run 0 on pvc,workload=alu stat -d 2ms
	has out '^ALU-bound'
	run 0 on pvc,workload=memory stat -d 2ms
	has out '^Memory-bound: with 88% occupancy'
}

# AMD's samples are busy for 61/64 of the load on average.
test_common_metrics_have_one_name_and_unit() {
	local model busy

	for model in tgl=40 rkl=40 adl=40 dg1=40 dg2=40 pvc=40 mtl=40 arl=40 lnl=40 bmg=40 ptl=40 \
		wcl=40 navi10=38 navi21=38 navi31=38 strix=38 navi48=38; do
		busy=${model#*=}
		run 0 on "${model%=*},load=40,gpu_mhz=1200" stat -d 2ms --format csv \
			-m gpu.busy,gpu.frequency,gpu.alu,gpu.occupancy,gpu.stalled,gpu.bandwidth
		equal "$model $(awk -F , 'NR == 2 { printf "%.0f %.0f", $(NF - 5), $(NF - 4) / 1e7 }' out)" \
			"$model $busy 120"
		has out '(,[.0-9]*[1-9][.0-9]*){6}$'
	done
}

# 8 cores read 8.6 bytes each in 98% of 10^9 clocks, and write a quarter of that.
test_bandwidth_is_the_models() {
	local model

	for model in lnl mtl; do
		run 0 on "$model,workload=memory" stat -d 5ms -m 'gpu.read_bandwidth,gpu.bandwidth'
		has out '^  gpu.read_bandwidth +67.42 GB/s$'
		has out '^  gpu.bandwidth +84.28 GB/s$'
	done
}

test_formulas_and_patterns_choose_their_sets() {
	run 0 on lnl stat -d 5ms --format json -m 'miss[percent]=100 - gpu.llc_hit_rate,L3_*I*'
	equal "$(jq -c '.metrics | [(.miss - 100 * .L3_MISS / (.L3_HIT + .L3_MISS) | fabs) < 1,
		has("L3_WRITE"), has("L3_READ")]' out)" '[true,true,false]'
	run 0 on navi31 stat -d 1ms -m 'miss=GL2C:0x2b/GL2C:3,gpu.busy'
	has out '^  miss +0\.2[45]'
	has out '^  gpu.busy +7[12]'

	run 1 on lnl stat -m 'x=L3_HIT/L3_MIS'
	has err "no metric 'L3_MIS' \(did you mean 'L3_MISS'\?\), which x uses"
	run 1 on lnl stat -m 'x=L3_HIT/SAMPLER_TEXTURE_CACHE_MISS'
	has err "in one set with the other operands of x"
	run 1 on tgl stat -m gpu.bussy
	has err "did you mean 'gpu.busy'"
	run 1 on tgl stat -s Basic -m 'Xve*'
	has err "Basic has no metric 'Xve\*'"
}

test_list_takes_patterns() {
	run 0 on lnl list metrics 'gpu.b*,*l3_hit' --format csv
	has out '^0,gpu.busy,RenderBasic,percent,'
	has out '^0,COLOR_L3_HIT,'
	lacks out 'gpu.alu|L3_MISS'
	run 0 on lnl list sets 'vector*' --format csv
	equal "$(cut -d , -f 2 out | xargs)" 'set VectorEngineProfile VectorEngineStalls'
	run 0 on lnl list metrics -s '*Basic' -m gpu.llc_hit_rate --format csv
	equal "$(cut -d , -f 3 out | xargs)" 'set ComputeBasic'
	run 0 on lnl list 'gpu.*' --format csv
	has out '^0,gpu.busy,'
	run 1 on lnl list 'nothing*'
	has err "none of the metrics matches 'nothing\*'"
}

test_tables_are_scaled_and_fit_80_columns() {
	local options

	run 0 on lnl record -s RenderBasic,ComputeBasic,VectorEngineStalls -d 30ms -o rec
	for options in '' '-I 10ms' '--each --time ,1ms' --per-context '-I 10ms -m gpu.*' \
		'-I 10ms -m gpu.busy --wall-clock' '-I 10ms -m gpu.busy,GpuTime --wall-clock' \
		'-I 10ms -m gpu.busy,GpuTime' '--each -m GpuTime,GpuCoreClocks,GPU_BUSY,gpu.alu'; do
		read -ra options <<<"$options"
		run 0 gpuperf report rec "${options[@]}"
		fits
	done
	run 0 gpuperf diff rec rec
	fits

	# 8 cores read 2.5 bytes each in 75% of the clocks.
	run 0 on lnl stat -d 20ms -p 100us
	has out '^  GPU_MEMORY_BYTE_READ +(29[0-9]\.?[0-9]?|300) MB +15 GB/s$'
	has out '^  AvgGpuCoreFrequency +1 GHz$'
}

test_lists_fit_80_columns_and_lose_no_word() {
	local list

	for list in 'tgl list' 'tgl list sets' 'tgl list metrics -s RenderBasic' 'navi31 list metrics' \
		'lnl list metrics -s ComputeBasic'; do
		# shellcheck disable=SC2086
		driver_cli $list >table 3>/dev/null
		lacks table '.{81}'
	done
	driver_cli lnl list metrics -s ComputeBasic --format json 3>/dev/null |
		jq -r '(.[0] | keys_unsorted[]), .[][]' >cells
	equal "$(tr -s ' \n' ' ' <table)" "$(tr -s ' \n' ' ' <cells)"
}

tap_main
