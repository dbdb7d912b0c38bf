#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Traces and comparisons of synthetic recordings, whose reports are 640 us apart.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../tap.sh"

data=$top/tools/testing/data

# record SET FILE STEP...
record() {
	synth_record 9a49 "$data/synth.xml" "$@"
}

# One line for each packet, decoded by field number alone.
packets() {
	protoc --decode_raw <"$1" | tr -s ' \n' ' ' | sed 's/} 1 { \(6 {\|8:\|10:\)/}\n1 { \1/g'
	echo
}

# counter NAME: from "lines", the microseconds and value of each sample on that track.
counter() {
	local uuid

	uuid=$(sed -n "s/.* 60 { 1: \([0-9]*\) 2: \"gpuperf0 tgl oag (simulated) $1\" 5: 1 8 {.*/\1/p" lines)
	sed -n "s/^1 { 8: 1000\([0-9]*\)000 .* 11 { 9: 4 11: $uuid \(30\|44\): \([^ ]*\) .*/\1 \3/p" lines |
		sed 's/0x7ff8000000000000/none/' | xargs
}

test_a_trace_gives_each_value_the_interval_that_it_measured() {
	record Work rec span=begin busy=2 idle=2 mark=frame busy=1 reset=3 busy=2 yield=4 span=end
	gpuperf export rec --to perfetto -o trace
	packets trace >lines

	# A value holds from its timestamp on. Bytes of a busy period: 12,288 ticks x 40 / 2.
	equal "$(counter Bytes)" \
		'000000 245760 000640 0 001280 0 001920 245760 002560 none 005120 245760 005760 none'
	equal "$(counter measured_ns)" "000000 640000 000640 640000 001280 640000 001920 640000 \
002560 0 005120 640000 005760 0 008320 none"
	[[ $(counter Busy) == '000000 0x4049000000000000 000640 0x0000000000000000 '* ]]

	has lines '^1 \{ 6 \{ 1 \{ 1: 3 2: 1000000000000 \} 1 \{ 1: 64 .* 2: 3 \} 10: [1-9][0-9]* 13: 1 59 \{ 58: 3 '
	has lines ' Busy" 5: 1 8 \{ 6: "percent" \} 14: "Busy clocks."'
	has lines ' Bytes" 5: 1 8 \{ 3: 3 6: "bytes" \}'
	has lines '8: 1000002560000 .* 11 \{ 9: 3 .* 23: "frame"'
	has lines '8: 1000002560000 .* 11 \{ 9: 1 .* 23: "gap: reset, about 3 reports lost"'
	has lines '8: 1000005120000 .* 11 \{ 9: 2 '
	has lines '8: 1000005760000 .* 11 \{ 9: 1 .* 23: "gap: yield"'
	has lines '8: 1000008320000 .* 11 \{ 9: 2 '
	# GPU counter events mean different things to different importers.
	lacks lines ' 52 \{'
	protoc --proto_path="$top/tools/lib/formats/perfetto" --decode=gp.Trace perfetto.proto <trace >named
	lacks named '^ *[0-9]'
}

# slices TRACK: from "lines", the name and the nanoseconds of each slice on the tracks of that name.
slices() {
	sed -n "s/.* 60 { 1: \([0-9]*\) 2: \"$1\" 5: 1 }.*/\1/p" lines | while read -r uuid; do
		grep " 11: $uuid " lines
	done | awk '{ time = $4; sub(/.* 23: "/, ""); sub(/".*/, "") }
		NR % 2 { name = $0; start = time; next } { print name, time - start }'
}

test_a_trace_has_contexts_and_regions() {
	record Work rec busy=10 context=7 busy=5 context=9 busy=3
	gpuperf export rec --to perfetto -o trace
	packets trace >lines
	equal "$(slices contexts | xargs)" 'context 0x80 6400000 context 0x7 3200000 context 0x9 1280000'

	DRIVER_CLI_INSTANT=1 driver_regions dg2 rec 8 3>/dev/null >truth
	gpuperf export rec -m GpuBusy --to perfetto -o trace
	packets trace >lines
	equal "$(slices 'regions of thread [0-9]*' | awk '{ ns[$1] += $2 } END { for (n in ns) print n, ns[n] }' |
		sort | xargs)" "$(jq -r '"\(.region) \(.ns)"' truth | sort | xargs)"
}

test_hostile_names_stay_text() {
	local format

	record Hostile rec busy=3 $'mark=</script><script>document.title="ran"</script>\e[2J\xff' busy=3
	gpuperf export rec --to perfetto -o trace
	packets trace | grep -F '\\x1b[2J\\xff'
	for format in table csv json; do
		gpuperf diff rec rec --format "$format" >"diff.$format"
		gpuperf report rec --format "$format" >"report.$format"
	done
	has diff.csv "\"'=1\+1\""
	lacks diff.table $'\e|\xc2\x9b'
	lacks report.table $'\e|\xc2\x9b'
	jq -e '.[-1].units == "=1+1"' diff.json
}

test_diff_tells_more_work_from_a_longer_run() {
	record Work a busy=101
	record Work b busy=151 idle=50
	record Plain c busy=101
	gpuperf diff a - --format json <b >out
	equal "$(jq -c '.[] | select(.metric == "Bytes") | [.a, .b, .change, .percent, .rate_percent]' \
		out)" '[24576000,36864000,12288000,50,-25]'
	equal "$(jq -c '.[] | select(.metric == "Busy") | [.a, .b, .percent, .rate_percent]' out)" \
		'[50,37.5,-25,null]'

	gpuperf diff a c --format json >out
	equal "$(jq -c '.[] | select(.metric == "GpuTime") | [.a, .b, .percent, .note]' out)" \
		'[null,64000000,null,"a: absent"]'
	gpuperf diff a c -m Bytes,GpuTime --format json >out
	equal "$(jq -c '[.[].note | values]' out)" '["b: absent","a: absent"]'
	run 1 gpuperf diff a c -m GpuTim
	has err "no sampled set has a metric 'GpuTim'.*GpuTime"
}

test_a_recording_of_version_1_still_opens_whole() {
	run 0 gpuperf report "$data/version-1.gpr" --format json
	empty "$(cat err)"
	jq -r '[.platform, .unit, .reports, .lost, .metrics.GpuCoreClocks // .metrics.samples // "-"] |
		join(" ")' out | diff - <(grep -v '^#' "$data/version-1.txt")
}

# A flight recorder's dump, with a block of every type. Never make it again.
#
# It kept reports 448 to 699 of a tgl with the set Work. Of those, 3 were lost before
# number 600, and a reset took 5 before number 650. Each period is 640 us and adds 245,760
# bytes, and the 40-bit counter wraps on the way. Two stall records, at 0x10 and 0x20,
# hold 1 to 9 and 2 to 18 samples of the nine reasons.
test_every_block_of_version_1_keeps_its_meaning() {
	local file=$data/version-1-flight.gpr

	run 0 gpuperf report "$file" --format json
	has err 'this notice: A note\.$'
	has err 'let go of 448 older reports'
	equal "$(jq -c 'select(.unit == "oag") | [.reports, .lost, .estimated, .gap, .elapsed_ns,
		.metrics.Busy, .metrics.Bytes]' out)" \
		"[244,8,5,[\"reset\"],$((251 * 640000)),50,$((245 * 245760))]"
	equal "$(jq -c '.hotspots // empty | map([.ip, .samples, .send])' out)" \
		'[["0x20",90,10],["0x10",45,5]]'

	gpuperf export "$file" -u oag --to perfetto -o trace
	packets trace | grep "8: $((1000000000000 + 620 * 640000)) .* 23: \"frame\""
	gpuperf diff "$file" "$file" --format json | jq -e '.[] | select(.metric == "send") | .b == 15'
}

test_many_notes_do_not_hide_a_cut() {
	record Work - busy=9 note=$'\e[2J'{1..4100} busy=9 | head -c -1 >rec
	run 0 gpuperf report rec
	has err 'is cut short'
	has err 'this notice: .x1b\[2J4000$'
	has err 'more notices, and the last is: .x1b\[2J4100$'
}

test_an_empty_time_range_is_an_error_that_says_so() {
	record Work a busy=10
	record Work b busy=2000
	run 1 gpuperf report a --time 1s,
	has err 'lie in the time range'
	run 1 gpuperf diff b a --time 1s,
	has err 'the second recording measured nothing'
}

test_igt_files_need_their_set_and_say_what_they_lack() {
	record Work rec busy=10 lost=5 busy=10
	run 0 gpuperf export rec --to i915-perf -o igt
	has err 'but not how many'

	run 0 gpuperf report igt --metrics-file "$data/synth.xml" --format json
	jq -e '.simulated and .reports == 20 and .lost == 5 and .metrics.Busy == 50' out
	run 0 gpuperf report igt --format json
	has err 'only the built-in metrics'
	jq -e '.metrics.GpuCoreClocks == 18 * 12288 * 40' out

	echo '<MetricSet SymbolName="Work"><Metric SymbolName="Odd" NormalizationEquation="?"/></MetricSet>' >xml
	run 0 gpuperf report igt --metrics-file xml
	has err 'set Work leaves out .*: Odd$'

	synth_record 64a0 "$data/synth.xml" Plain pec busy=3
	run 1 gpuperf export pec --to i915-perf -o refused
	has err 'export to xe-perf'
	[[ ! -e refused ]]
}

test_i915_perf_reader_follows_an_export_over_many_wraps() {
	local id

	for id in 9a49 56a0; do
		synth_record "$id" "$build/metrics/igt/i915" RenderBasic - busy=9 reset=3000000 busy=9 |
			gpuperf export - --to i915-perf -o "$id"
		run 0 timeout 60 i915-perf-reader "$id"
		has out '^Reports: 18$'
	done
}

test_an_igt_file_keeps_the_span_and_the_times_across_a_suspend() {
	local id times first last

	for id in 9a49 56a0; do
		synth_record "$id" "$build/metrics/igt/i915" RenderBasic rec \
			span=begin suspend=5 busy=100 suspend=50 busy=100 yield=7 span=end
		gpuperf export rec --to i915-perf -o igt
		times='[(.elapsed_ns, .measured_ns | . / 1e3 | round), .reports, .lost, .gap]'
		gpuperf report rec --format json | jq -c "$times" >expected
		has expected '^\[(167040,126720|83520,63360),200,0,'
		gpuperf report igt --format json | jq -c "$times" | diff - expected

		run 0 timeout 60 i915-perf-reader igt
		IFS=' =-' read -r _ _ first last _ < <(grep '^Time: CPU' out)
		equal $(((last - first + 500) / 1000)) "$([[ $id == 9a49 ]] && echo $((249 * 640)) || echo $((249 * 320)))"
	done
}

test_bad_requests_harm_no_file() {
	record Work rec busy=10
	cp rec copy
	run 1 gpuperf report rec -o rec
	run 1 gpuperf export rec --to html -o ./rec
	run 2 gpuperf export rec --to hmtl -o copy
	has err "did you mean 'html'"
	run 1 gpuperf export rec --to html -m Bsuy -o copy
	run 1 gpuperf export rec --to perfetto -m Bsuy -o copy
	run 1 gpuperf export rec --to perfetto --time 5s, -o copy
	run 1 gpuperf export rec --to xe-perf -I 1ms -o copy
	run 1 gpuperf export rec -u spm --to html -o copy
	has err 'it holds -D 0 -u oag -s Work'
	cmp rec copy
	run 1 gpuperf export rec --to html -o /dev/full
	has err 'No space left'
}

tap_main
