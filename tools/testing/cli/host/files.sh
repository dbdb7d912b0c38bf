#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The rules for writing a file, which every verb shares.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../tap.sh"

# One way of writing for each format.
ways=('report --format '{table,csv,json,openmetrics} 'export --to '{perfetto,html,i915-perf,xe-perf})

# record FILE STEP...
record() {
	synth_record 9a49 "$top/tools/testing/data/synth.xml" Work "$@"
}

# convert WAY ARGUMENT...
convert() {
	local way

	read -ra way <<<"$1"
	gpuperf "${way[@]}" "${@:2}"
}

appears() {
	local limit=$((SECONDS + 90))

	until grep -qs "$2" "$1"; do
		((SECONDS < limit)) || fail "no '$2' in $1"
		sleep 0.05
	done
}

# hold WAY FILE: as $holder, convert the start of "rec" into FILE, and wait for its lock.
hold() {
	local way

	read -ra way <<<"$1"
	rm -f feed
	mkfifo feed
	gpuperf "${way[@]}" feed -o "$2" 2>holder.err &
	holder=$!
	exec 8>feed
	head -c 100 rec >&8
	appears /proc/locks "FLOCK .* $holder "
}

# feed_holder PART [BACK]: give it what "tail -c PART" takes of "rec", but for the last BACK bytes.
feed_holder() {
	tail -c "$1" rec | head -c "-${2-0}" >&8
}

test_counters_are_private_but_for_a_collector() {
	local way

	umask 022
	record rec busy=10
	for way in "${ways[@]}"; do
		echo old >replaced
		: >empty
		chmod 664 replaced empty
		for file in new replaced empty; do
			convert "$way" rec -o "$file"
		done
		equal "$(stat -c %a new replaced empty | xargs)" \
			"$([[ $way == *openmetrics ]] && echo 644 664 664 || echo 600 600 600)"
		[[ ! -e empty.old ]]
		rm new replaced empty
	done
}

test_a_second_writer_is_refused_and_the_first_has_its_file() {
	local way

	record rec busy=10
	ln -s result link
	for way in "${ways[@]}"; do
		echo old >result
		hold "$way" result
		run 1 convert "$way" rec -o link
		has err 'another run is writing link'
		run 1 record "$PWD/result" busy=3
		equal "$(cat result)" old
		feed_holder +101
		exec 8>&-
		wait "$holder"
		equal "$(cat result.old)" old
		convert "$way" rec -o - | grep -av updated_timestamp | cmp - <(grep -av updated_timestamp result)
	done
}

test_a_file_that_grows_or_is_served_is_not_pushed_aside() {
	local format

	record rec busy=2000
	for format in csv openmetrics; do
		rm -f result
		hold "report -I 10ms --format $format" result
		feed_holder +101 100
		appears result oag
		run 1 gpuperf report rec -o result
		has err 'another run is writing result'
		feed_holder 100
		exec 8>&-
		wait "$holder"
		[[ ! -e result.old ]]
	done

	# Nor is it taken for an old file.
	echo old >first
	hold 'report -I 10ms' first.old
	feed_holder +101 100
	appears first.old oag
	run 1 gpuperf report rec -o first
	has err 'cannot keep the existing first as first.old: another run'
	equal "$(cat first)" old
}

test_totals_that_cannot_take_their_name_are_kept() {
	record rec busy=10
	gpuperf report rec >expected
	echo old >totals
	mkdir -p totals.old/full
	run 1 gpuperf report rec -o totals
	has err 'cannot keep the existing totals .*beside it as .totals.tmp'
	same .totals.tmp expected
	equal "$(cat totals)" old
}

test_of_runs_that_race_each_success_is_whole() {
	local round job jobs wins

	record rec busy=500
	gpuperf export rec --to perfetto -o expected
	for round in {1..8}; do
		jobs=() wins=0
		for job in 1 2; do
			gpuperf export rec --to perfetto -o "$round" 2>>errors &
			jobs+=($!)
		done
		for job in "${jobs[@]}"; do
			! wait "$job" || wins=$((wins + 1))
		done
		equal "$(cat "$round"* | md5sum)" "$(yes expected | head -n "$wins" | xargs cat | md5sum)"
		((wins))
	done
	equal "$(grep -vc 'another run is writing' errors)" 0
	equal "$(echo .*.tmp)" '.*.tmp'
}

test_a_killed_or_failed_run_replaces_nothing() {
	record rec busy=3000
	echo older >result.old
	echo old >result
	hold 'export --to perfetto' result
	feed_holder +101 100
	kill -KILL "$holder"
	wait "$holder" || true
	[[ -e .result.tmp ]]

	# A limit on the size of files stands for a full disk.
	(trap '' XFSZ && ulimit -f 8 && run 1 gpuperf export rec --to i915-perf -o result)
	has err 'File too large; nothing was replaced'
	: >empty
	(trap '' XFSZ && ulimit -f 8 && run 1 gpuperf export rec --to i915-perf -o empty)
	equal "$(cat result result.old empty | xargs) $(echo .*.tmp)" 'old older .*.tmp'
}

test_links_stay_and_their_targets_are_written() {
	record rec busy=10
	mkdir folder
	ln -s folder/inner outer
	ln -s target folder/inner
	gpuperf report rec --format csv -o outer
	gpuperf report rec --format json -o outer
	[[ -L outer && -L folder/inner ]]
	has folder/target '^\{"device"'
	has folder/target.old '^device,'

	ln -s loop loop
	run 1 gpuperf report rec -o loop
	has err 'cannot write loop: Too many levels'
	run 1 gpuperf report rec -o folder
	has err 'cannot write folder: Is a directory'
	gpuperf report rec -o "$(printf %0255d 0)"
}

test_descriptors_and_pipes_are_written_in_place() {
	local name

	record rec busy=10
	gpuperf export rec --to i915-perf -o expected
	ln -s /dev/stdout link
	for name in - /dev/stdout /dev/fd/1 /proc/self/fd/1 link got; do
		{ echo before && gpuperf export rec --to i915-perf -o "$name" && echo after; } >got
		{ echo before && cat expected && echo after; } | cmp - got
	done
	echo before >got
	gpuperf export rec --to i915-perf -o /dev/fd/5 5>>got
	{ echo before && cat expected; } | cmp - got

	mkfifo pipe
	gpuperf export rec --to i915-perf -o pipe &
	cmp expected pipe
	wait $!
	[[ -p pipe && ! -e got.old && ! -e pipe.old ]]
}

test_messages_stay_out_of_a_file_when_standard_error_is_closed() {
	record rec busy=10 lost=2 busy=10
	run 0 gpuperf export - --to i915-perf -o expected <rec
	has err lost
	gpuperf export rec --to i915-perf -o got <&- >&- 2>&-
	cmp expected got
}

test_the_input_survives_under_any_name() {
	local name

	record rec.old busy=10
	cp rec.old copy
	ln rec.old hard
	ln -s rec.old soft
	echo newer >rec
	for name in rec.old hard soft rec; do
		run 1 gpuperf report rec.old -o "$name"
		has err 'would replace the recording that is being read'
		run 1 gpuperf export - --to html -o "$name" <rec.old
	done
	# shellcheck disable=SC2094
	gpuperf report rec.old >>rec.old 2>err && fail 'it wrote to its input'
	cmp rec.old copy
}

tap_main
