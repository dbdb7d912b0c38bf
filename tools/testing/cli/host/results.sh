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
	has gpu.prom '^gpuperf_lost_reports\{.*simulated="true".*\} 7$'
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
	gpuperf report rec --each --format csv | tail -n +2 | cut -d , -f 12- >rows
	gpuperf report rec --each --format json | jq -r '[.metrics[]] | @csv' >objects
	equal "$(wc -l <rows)" 5999
	cmp rows objects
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

tap_main
