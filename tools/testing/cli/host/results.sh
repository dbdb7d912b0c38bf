#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Results in each format, as the tools that read them see them.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../tap.sh"

record() {
	synth_record 9a49 "$build/metrics/mesa" RenderBasic rec "$@"
}

test_promtool_accepts_openmetrics() {
	record busy=100 lost=7 idle=100
	run 0 gpuperf report rec --format openmetrics -o gpu.prom
	"$top/tools/testing/cli/promtool" check metrics <gpu.prom
	has gpu.prom '^gpuperf_lost_reports_total\{.*simulated="true".*\} 7$'
	equal "$(stat -c %a gpu.prom)" "$(printf %o $((0666 & ~$(umask))))"
	run 3 "$top/tools/testing/cli/promtool" check metrics < <(grep -v HELP gpu.prom)
}

test_every_format_states_loss_and_simulation() {
	record busy=10 lost=3 busy=10 reset=4 busy=10
	run 0 gpuperf report rec
	has out '\(simulated tgl\)'
	has out '30 reports, 7 lost \(4 of them an estimate\), 1 gap: reset'
	run 0 gpuperf report rec --format csv
	has out '^0,oag,true,[0-9]+,[0-9]+,30,7,4,reset,,'
	has err '7 reports were lost'
	run 0 gpuperf report rec --format json
	equal "$(jq -c '[.simulated, .reports, .lost, .estimated, .gap]' out)" '[true,30,7,4,["reset"]]'
	run 0 gpuperf report rec --each -m GpuTime
	has out ' -  gap: reset$'
	has out 'in all: 29 rows, 7 lost'
}

test_csv_and_json_agree_on_each_report() {
	record busy=3000 reset=2 idle=3000
	gpuperf report rec --each --format csv | tail -n +2 | cut -d , -f 14- >rows
	gpuperf report rec --each --format json | jq -r '[.metrics[]] | @csv' >objects
	equal "$(wc -l <rows)" 5999
	same rows objects
}

# Of 20 periods of 640 us, 7 are measured, and the clock runs at 40 x 19.2 MHz in those.
test_every_format_gives_the_measured_time_and_the_rest_by_cause() {
	record span=begin busy=5 yield=8 busy=4 suspend=4 span=end
	run 0 gpuperf report rec
	has out '^4.48ms measured, 2.56ms suspend, 5.76ms yield$'
	run 0 gpuperf report rec --format csv -m GpuCoreClocks
	has out ',measured_ns,unmeasured_ns,GpuCoreClocks$'
	has out ',12800000,.*,4480000,suspend=2560000\+yield=5760000,3440640$'
	run 0 gpuperf report rec --format json
	equal "$(jq -c '[.elapsed_ns, .measured_ns, .unmeasured_ns]' out)" \
		'[12800000,4480000,{"suspend":2560000,"yield":5760000}]'
	run 0 gpuperf report rec --format openmetrics -m GpuCoreClocks
	"$top/tools/testing/cli/promtool" check metrics <out
	has out '^gpuperf_unmeasured_seconds.*cause="yield"\} 0.00576$'
	equal "$(awk '/^gpuperf_count_total/ { clocks = $2 } /^gpuperf_count_measured/ { seconds = $2 }
		END { printf "%.0f", clocks / seconds }' out)" \
		768000000
}

test_an_interval_in_a_gap_has_no_values() {
	record span=begin busy=11 yield=20 span=end
	run 0 gpuperf report rec -I 6400us -m GpuBusy --format json
	equal "$(jq -c '[.measured_ns, (.metrics.GpuBusy | type)]' out | xargs)" \
		'[6400000,number] [0,null] [0,null]'
	run 0 gpuperf report rec -I 6400us -m GpuBusy
	has out ' 0ns +-  gap: yield$'
	run 0 gpuperf report rec -I 6400us --format openmetrics -o gpu.prom
	lacks gpu.prom '^gpuperf_(value|count)'
	has gpu.prom '^gpuperf_measured_seconds_total.* 0.0064$'
}

# 30 periods of 640 us at 768 MHz, in three intervals.
test_openmetrics_counts_add_up_over_intervals() {
	record span=begin busy=31 span=end
	run 0 gpuperf report rec -I 6400us -m 'GpuCoreClocks,gpu.*,total.*' --format openmetrics -o gpu.prom
	"$top/tools/testing/cli/promtool" check metrics <gpu.prom
	has gpu.prom '^# TYPE gpuperf_count_total counter$'
	has gpu.prom '^gpuperf_count_total.*"GpuCoreClocks".* 14745600$'
	has gpu.prom '^gpuperf_cycles_total.*vendor="intel",model="tgl".*tile="0".* 14745600$'
	has gpu.prom '^gpuperf_cycles_measured_seconds_total.* 0.0192$'
	has gpu.prom '^gpuperf_frequency_hertz.* 768000000$'
}

test_a_failed_run_leaves_the_old_file() {
	record busy=10
	echo old >result
	run 1 gpuperf report rec -m Nonsense -o result
	equal "$(cat result) $(echo result*)" "old result"
	run 1 gpuperf report rec -o ./rec
	run 1 gpuperf report rec -o absent/result
	has err "cannot write absent/result"
	run 1 gpuperf report rec --each -o /dev/full
	equal "$(grep -c 'No space left' err)" 1
}

test_a_replaced_file_is_kept() {
	record busy=10
	echo precious >result
	run 0 gpuperf report rec -I 1ms --format openmetrics -o result
	has result '^# EOF'
	equal "$(cat result.old)" precious
}

test_a_mistyped_name_beside_a_right_one_is_an_error() {
	record busy=10
	run 0 gpuperf report rec -u oag
	run 1 gpuperf report rec -u oag,oma0
	has err "no 'oma0'; it holds .*-u oag"
}

has_relay() {
	grep -x gpuperf-relay "/proc/$1"/task/*/comm
}

# With a second processor, another thread spells the rows of a long run of reports.
same_on_one_processor_and_two() {
	local each=(gpuperf report --each "$@" --format) format cpu rows

	cpu=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
	for format in json csv; do
		taskset -c "$cpu" "${each[@]}" "$format" >one
		(($(wc -l <one) > 4500))

		# The command cannot end while its pipe is full.
		exec {rows}< <(exec "${each[@]}" "$format")
		(($(nproc) == 1)) || await has_relay $!
		cat <&"$rows" >two
		exec {rows}<&-
		same two one
	done
}

test_each_report_is_the_same_on_one_processor_and_two() {
	synth_record 9a49 "$top/tools/testing/data/synth.xml" Work rec \
		busy=3000 lost=5 idle=1500 mark=here busy=10 switch=Plain busy=2000 reset=9 busy=900
	same_on_one_processor_and_two rec -m Busy,Bytes
	DRIVER_CLI_INSTANT=1 driver_cli dg2 record -r 2 -p 100us -n 3000 -o runs 3>figures
	same_on_one_processor_and_two runs --wall-clock

	(trap '' XFSZ && ulimit -f 300 && run 1 gpuperf report rec --each --format json -o cut)
	has err 'cannot write cut: File too large'
	gpuperf report rec --each --format json 2>err | head -n 1 >/dev/null || equal $? 141
	lacks err 'pipe'
}

tap_main
