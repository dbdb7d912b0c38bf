#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Where and when a recording was made, and what the names of files tell.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../tap.sh"

data=$top/tools/testing/data

on_tgl() {
	DRIVER_CLI_INSTANT=1 driver_cli tgl "$@" -s Basic 3>/dev/null
}

test_the_header_tells_where_it_comes_from() {
	local before after date

	before=$(date +%s)
	run 0 on_tgl record -d 100ms -p 1ms -o rec
	after=$(date +%s)

	run 0 gpuperf report rec --header --format json
	equal "$(jq -r '.[] | [.host, .kernel, .backend, .platform, .set, .simulated, .program] |
		map(tostring) | join(" ")' out)" "$(uname -nr) gpuperf tgl Basic true null"
	date=$(date -d "$(jq -r '.[0].date' out)" +%s)
	((date >= before && date <= after)) || fail "$date is not in $before..$after"

	run 0 gpuperf report rec --header
	has out "^  kernel +$(uname -r | sed 's/[.+]/./g')$"
	has out '^  unit +oag: Basic, every 853\.33[34]us$'
	gpuperf list rec >listed
	same listed out
	gpuperf list - <rec >listed
	same listed out
	run 1 gpuperf list absent.gpr
	has err 'No such file'
}

test_results_can_have_wall_clock_time() {
	local date

	run 0 on_tgl record -d 3s -o rec
	date=$(date -d "$(gpuperf list rec --format json | jq -r '.[0].date')" +%s%3N)
	run 0 gpuperf report rec --wall-clock --time 2s, --format json
	(($(date -d "$(jq -r .time out)" +%s%3N) - date - 1990 <= 11)) || fail "$(cat out)"
	(($(date -d "$(jq -r .time out)" +%s%3N) - date >= 1990)) || fail "$(cat out)"

	gpuperf report rec --wall-clock -I 1s --format json | jq -r .time >dates
	equal "$(sort -u dates | wc -l)" 3
	gpuperf report rec --wall-clock -I 1s --format csv -m GpuBusy >rows
	has rows ',time,GpuBusy$'
	equal "$(awk -F , 'NR > 1 { print $(NF - 1) }' rows)" "$(<dates)"
	gpuperf report rec --wall-clock -I 1s -m GpuBusy >table
	has table "^$(tail -n 1 dates) "
	gpuperf report rec --wall-clock >table
	has table "^from $(head -n 1 dates): "
	run 1 gpuperf report rec --wall-clock --format openmetrics
	has err 'choose another format'
}

test_openmetrics_are_dated_by_the_recording() {
	local file=$data/version-2.gpr date updated

	date=$(date -d "$(gpuperf list "$file" --format json | jq -r '.[0].date')" +%s)
	run 0 gpuperf report "$file" --format openmetrics
	updated=$(awk '/^gpuperf_updated_timestamp_seconds/ { print $NF }' out)
	((updated >= date && updated <= date + 1)) || fail "$updated is not just after $date"
}

test_an_older_file_has_no_date_and_says_so() {
	run 0 gpuperf report "$data/version-1.gpr" --header
	has out 'does not say where'
	has out 'simulated navi31'
	run 0 gpuperf report "$data/version-1.gpr" --wall-clock --format json
	jq -es 'length == 3 and all(has("time") and .time == null)' out
	equal "$(grep -c 'no wall-clock time' err)" 1
}

test_an_export_takes_its_format_from_the_name() {
	local pair

	synth_record 9a49 "$data/synth.xml" Work rec busy=10
	for pair in a.HTML:html a.pftrace:perfetto a.xe-perf:xe-perf i915_perf.record:i915-perf; do
		gpuperf export rec -o "${pair%:*}"
		gpuperf export rec --to "${pair#*:}" -o named.html
		same "${pair%:*}" named.html
	done
	run 2 gpuperf export rec -o out.csv
	has err 'gpuperf report --format csv'
	run 2 gpuperf export rec -o html
	has err 'needs --to'
	[[ ! -e html ]]
}

tap_main
