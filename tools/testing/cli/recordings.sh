# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What the guest tests of recordings share. Source it in place of tap.sh.

# shellcheck source=tools/testing/cli/gpus.sh
. "$(dirname "${BASH_SOURCE[0]}")/gpus.sh"

# start FILE OPTION...: record in the background, as $recorder, and wait until it samples.
start() {
	gpuperf record -o "$@" 2>"$1.err" &
	recorder=$!
	await test -e "$1"
}

# finish [SIGNAL [STATUS]]: end that recorder, and expect its exit status.
finish() {
	local status=0

	[[ -z ${1-INT} ]] || kill "-${1-INT}" "$recorder"
	wait "$recorder" || status=$?
	[[ $status == "${2-0}" ]] || fail "the recorder gave $status: $(cat ./*.err)"
}

# field FILE COLUMNS [OPTION]...: those columns of each row of results.
field() {
	local names values name line
	local -A row

	gpuperf report "$1" --format csv "${@:3}" >report.csv 2>report.err ||
		[[ -s report.csv ]] || fail "cannot report $1: $(cat report.err)"
	{
		IFS=, read -ra names
		for name in $2; do
			[[ " ${names[*]} " == *" $name "* ]] || fail "$1 has no column $name"
		done
		while IFS=, read -ra values; do
			for name in "${!names[@]}"; do
				row[${names[name]}]=${values[name]-}
			done
			line=
			for name in $2; do
				line+=" ${row[$name]:--}"
			done
			echo "${line# }"
		done
	} <report.csv
}

# within VALUE LOW HIGH: the value's whole part lies in that range.
within() {
	[[ $1 =~ ^-?[0-9] ]] || fail "line ${BASH_LINENO[0]}: '$1' is not a number"
	((${1%.*} >= $2 && ${1%.*} <= $3)) || fail "line ${BASH_LINENO[0]}: $1 is not in $2..$3"
}

# holds FILE REPORTS [OPTION]...
holds() {
	(($(field "$1" reports "${@:3}") >= $2))
}

# agrees_with_igt READER FORMAT MODEL SET [METRIC]...: IGT's reader must find in an
# export what gpuperf finds in the recording, for every report and every metric but
# those named. Timestamps and all counters wrap on the way.
agrees_with_igt() {
	local reader=$1 format=$2 model=$3 set=$4
	shift 4

	plug "$model,workload=3ms:90:0x80/2ms:40:0x100/1ms:0,timestamp=-200000,counters=-3000000"
	start ours -s "$set" -p 250us --metrics-file "$build/metrics/igt/${format%-perf}"
	control step=30ms
	finish INT

	gpuperf export ours --to "$format" -o theirs
	gpuperf report ours --each --format csv >ours.csv
	timeout 60 "$reader" -r -c all theirs >theirs.txt
	lacks theirs.txt WARNING
	has theirs.txt "^Reports: $(truth reports.oag)$"
	awk -v excused=" $* " -f "$top/tools/testing/cli/igt-reader.awk" FS=, ours.csv FS=' ' theirs.txt

	gpuperf export theirs --to "$format" -o again
	gpuperf report again --each --format csv -m GpuTime,GpuCoreClocks | cut -d , -f 6-10,13- >again.csv
	gpuperf report ours --each --format csv -m GpuTime,GpuCoreClocks | cut -d , -f 6-10,13- >ours.csv
	same ours.csv again.csv
}
