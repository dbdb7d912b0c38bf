#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Regions, from the header through a recording to each format, on the whole driver and the model.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../tap.sh"

# record MODEL COUNT [PERIOD]: the load changes several times in each region.
record() {
	DRIVER_CLI_INSTANT=1 driver_regions "$1,workload=730us:100/410us:0/290us:40" rec "${@:2}" \
		3>/dev/null >truth
}

# matches_truth COUNT SAMPLE_NS MHZ [FACTOR]: each edge may be out by the clocks of one sample. They
# are gained at a region's start and lost at its end, so it is out by no more. A name has four.
matches_truth() {
	run 0 gpuperf report rec --regions -m "busy=GpuBusy*GpuCoreClocks/100${4-}" --format json
	jq -s --slurpfile truth truth --argjson ns "$2" --argjson mhz "$3" '
		($truth | INDEX(.region)) as $names | ($ns * $mhz / 1000) as $clocks |
		map($names[.region] as $true | select(.count != 4 or .too_short + .dropped != 0 or
			.duration_ns != $true.ns or (.measured_ns - $true.ns | fabs) > 4 * $ns or
			(.metrics.busy - $true.busy | fabs) > 4 * $clocks or
			(.spread.busy.min - $true.min | fabs) > $clocks or
			(.spread.busy.max - $true.max | fabs) > $clocks) | [., $true])[:1]' out >wrong
	equal "$(<wrong)" '[]'
	equal "$(jq -s 'map(.count) | add' out)" "$1"
}

test_ten_thousand_regions_of_four_threads_equal_the_truth() {
	record dg2,gpu_mhz=1000 10000
	matches_truth 10000 53334 1000
	jq -es 'all(.overlapped == 4 and .period_ns <= 1e5)' out
}

test_amds_sums_are_cut_at_each_edge() {
	record navi31,gpu_mhz=2000 160 10ms
	# A sample lasts 10 us. The model gives all of it the load at its end, which moves an edge by
	# up to one more. It counts 58 to 64 of 64 busy clocks, 61 on average, which adds a quarter.
	matches_truth 160 22500 2000 '*64/61'
}

test_regions_that_are_too_short_have_no_value() {
	record tgl 16 10ms
	run 0 gpuperf report rec --regions -m GpuBusy --format json
	jq -es 'length == 4 and all(.too_short == 4 and .metrics.GpuBusy == null and
		.spread.GpuBusy.mean == null and .spread.duration_ns.count == 4)' out
	has err '16 of 16 regions have no value.*sample with --regions, or a shorter -p'
}

test_every_format_has_a_row_for_each_name() {
	record dg2 32
	run 0 gpuperf report rec --regions
	has out 'window of CPU time'
	has out '^ +4 .* ms .* 2\.4 \+$'
	has out '^region 2\.4, 4 times; 4 overlapped$'
	lacks out '.{81}'

	gpuperf report rec --regions -m GpuCoreClocks --format json |
		jq -r '[.region, .count, .metrics.GpuCoreClocks, .spread.GpuCoreClocks.max] | join(",")' >objects
	gpuperf report rec --regions -m GpuCoreClocks --format csv | awk -F , -v OFS=, '
		NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
		{ print $at["region"], $at["count"], $at["GpuCoreClocks"], $at["GpuCoreClocks.max"] }' >rows
	equal "$(wc -l <rows)" 8
	same rows objects

	run 0 gpuperf report rec --regions --format openmetrics
	"$top/tools/testing/cli/promtool" check metrics <out
	has out '^gpuperf_value\{.*region="3.4",metric="GpuBusy"'
	run 1 gpuperf report rec --regions -I 1ms
	has err 'by region and by'
	run 1 gpuperf report "$top/tools/testing/data/version-1.gpr" -u oag --regions
	has err 'no region was named'
}

test_the_header_stands_alone() {
	local strict=(-Wall -Wextra -Wshadow -Wconversion -Wpedantic -Werror -I.)

	mkdir gpuperf
	cp "$top/tools/lib/include/gpuperf/mark.h" gpuperf
	printf '#include <gpuperf/mark.h>\nint %s(void) { GPUPERF_REGION("a"); return 0; }\n' main >a.c
	sed s/main/other/ a.c >b.cc
	cc -std=c99 "${strict[@]}" -c a.c
	clang -std=c++11 "${strict[@]}" -c b.cc
	cc a.o b.o -o program
	./program
	GPUPERF_REGIONS=rubbish ./program
}

test_mark_does_nothing_outside_gpuperf() {
	run 0 gpuperf mark --begin a
	empty "$(cat out err)"
	GPUPERF_REGIONS=rubbish run 0 gpuperf mark --end a
	has err 'nothing was marked'
	run 2 gpuperf mark
}

test_a_table_of_regions_keeps_its_columns() {
	DRIVER_CLI_INSTANT=1 driver_regions dg2,load=47 rec 8 3>/dev/null >truth
	run 0 gpuperf report rec --regions -m '*,gpu.*,a_name_that_takes_all_the_room[bytes/s]=123.4e9'
	has out '^  gpu.write_bandwidth +9.4 GB/s'
	lacks out '.{81}|[0-9]e-[0-9]+%'
}

tap_main
