#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The drm back end and top under Debian's own i915 and xe, with none of gpuperf's modules.
#
# slow vm: --no-modules --pci tgl,driver=i915
# slow vm: --no-modules --pci lnl,driver=xe

# shellcheck source=tools/testing/upstream/drivers/lib/processes.sh
. "$(dirname "$0")/lib/processes.sh"

gputop=$("$top/tools/testing/upstream/igt/gputop")
device=/sys/bus/pci/devices/0000:01:00.0
driver=$(basename "$(readlink "$device/driver")")
as_nobody=(setpriv --reuid 65534 --regid 65534 --clear-groups)

is_suspended() {
	[[ $(<"$device/power/runtime_status") == suspended ]]
}

chmod 666 /dev/dri/renderD*

# From its first resume on, xe in Linux 6.12.122 keeps a forcewake, and RC6 then says nothing.
has_rc6=true
if [[ $driver == xe ]]; then
	rc6=$device/tile0/gt0/gtidle/idle_residency_ms
	await is_suspended
	[[ $(<"$rc6") != "$(sleep 0.3 && cat "$rc6")" ]] || has_rc6=false
fi

term() {
	LC_ALL=C.UTF-8 tmux -S "$PWD/socket" -f /dev/null "$@"
}

shows() {
	term capture-pane -p >screen && grep -qE "$1" screen
}

start_top() {
	trap 'term kill-server; stop_clients' EXIT
	term new-session -d -x 110 -y 30 'gpuperf top 2>top.err; sleep 600'
}

# within MARGIN PERCENT: a filter for a row.
within() {
	echo "(.metrics[\"gpu.busy\"] - $2 | fabs < $1)"
}

# from_rc6 PERCENT: the same for a figure that nothing else can give. With no RC6 it is unknown,
# unless every reading happened to find the GPU at work.
from_rc6() {
	local unknown='.metrics["gpu.busy"] == null' bound='.states["gpu.busy"] == "at most"'

	if $has_rc6; then
		echo "($bound and $(within 15 "$1"))"
	else
		echo "($unknown or $bound and .metrics[\"gpu.busy\"] > $1)"
	fi
}

test_shares_agree_with_gputop() {
	local percent theirs

	start_clients 2 submit 20 50
	script -qec "stty rows 40 cols 200; $gputop -d 4 -n 2" /dev/null >gputop.out &
	run 0 gpuperf stat --per-process -d 4s --format json
	wait $!
	for percent in 20 50; do
		theirs=$(grep -aE "^ *$(pid_of "$percent") .*submit" gputop.out | tail -n 1 |
			grep -aoE '[0-9.]+%' | head -n 1)
		holds_true "$(process "$(pid_of "$percent")") | .process == \"submit\" and
			$(within 6 "$percent") and $(within 8 "${theirs%\%}") and .metrics[\"gpu.memory\"] > 0)"
	done
	holds_true ".[0] | .unit == \"drm\" and .simulated and $(within 15 75) and
		(.metrics[\"gpu.frequency\"] / 1e9 - 1 | fabs < 0.01)"
}

test_a_second_user_sees_only_their_own_and_the_rest() {
	local own

	start_clients 1 "${as_nobody[@]}" submit 20
	own=$(pid_of 20)
	start_clients 1 submit 50
	run 0 "${as_nobody[@]}" gpuperf stat --per-process -d 3s --format json
	has err 'could not be measured; that takes root'
	holds_true "map(select(.pid) | .pid) == [$own] and (.[1] | $(within 6 20)) and
		(.[0] | $(from_rc6 75) and .metrics[\"engine.render\"] == null) and
		(.[2] | .process == \"unattributed\" and $(from_rc6 55))"

	run 0 "${as_nobody[@]}" gpuperf stat -m gpu.busy,gpu.frequency -d 2s --format json
	holds_true ".[0] | .unit == \"drm\" and $(from_rc6 75)"
	has err 'CAP_PERFMON.*going on without counters'
}

test_the_command_has_its_share_and_others_are_named() {
	local work=(sh -c 'submit -l 500 -n 10 20 >work')

	run 0 gpuperf stat -s RenderBasic -- "${work[@]}"
	has err 'sh had at least (19|2[0-2])[0-9.]+ms of engine time, 100% of what was seen'
	lacks err warning
	start_clients 1 submit 50
	run 0 gpuperf stat -s RenderBasic -- "${work[@]}"
	has err "warning: others used the GPU .* submit \(pid $(pid_of 50)\)"
	lacks out 'drm'
	run 0 gpuperf stat -m gpu.busy -- true
	has err 'true had no engine time that was seen'
}

# It has one batch and closes at once, so its time may be seen or be left unattributed.
test_a_50_ms_command_loses_no_time() {
	mailbox set load=0
	run 0 gpuperf stat -s RenderBasic -- submit -n 1 50
	lacks err warning
	equal "$(grep -oE '(had at least|up to) [0-9.]+ms' err |
		awk '{ ms += $NF } END { print (ms > 45 && ms < 100 ? "all of it" : ms) }')" "all of it"
}

test_a_pid_that_is_reused_after_an_exit_gets_a_row_of_its_own() {
	local name=$'\e[2J\n\t)"=, x' first

	cp "$(command -v submit)" "$name"
	# shellcheck disable=SC2016
	run 0 gpuperf stat --per-process --format json -o result -- sh -c '
		for work in "submit 20" "./$0 50"; do
			echo 30000 >/proc/sys/kernel/ns_last_pid
			"${work% *}" -l 500 -n 4 "${work##* }"
		done >clients' "$name"
	first=$(pid_of 20)
	equal "$(pid_of 50)" "$first"
	holds_true "map(select(.pid == $first)) | length == 2 and
		(.[0] | .process == \"\\u001b[2J\\n\\t)\\\"=, x\" and $(exactly 50)) and
		(.[1] | .process == \"submit\" and $(exactly 20))" result
}

test_pid_namespaces() {
	start_clients 1 unshare -pf --kill-child submit 50
	run 0 gpuperf stat --per-process -d 2s --format json
	holds_true "map(select(.pid)) | length == 1 and (.[0] | .pid > 2 and $(within 10 50))"

	run 0 unshare -pf --mount-proc gpuperf stat --per-process -d 2s --format json
	has err 'outside any container'
	holds_true "map(.process) == [\"all\", \"unattributed\"] and
		.[0].metrics[\"engine.time\"] == null and all($(from_rc6 55))"
}

test_diff_pairs_processes_by_name() {
	local percent

	for percent in 20 50; do
		run 0 gpuperf record -u drm -o "$percent.gpr" -- submit -l 500 -n 4 "$percent"
	done
	run 0 gpuperf diff 20.gpr 50.gpr --per-process -m engine.time --format csv
	has out ',engine.time,[78][0-9]{7},(19|2[01])[0-9]{7},.*,submit$'
	run 0 gpuperf diff 20.gpr 50.gpr --per-process
	has out '^  engine.render '
	lacks out gpu.power
}

test_list_names_the_way_and_the_next_step() {
	run 0 gpuperf list -D card0 --format json
	holds_true ".[0][0] | .backend == \"$driver\" and .card == \"card0\" and
		(.next_step | test(\"gpuperf attach card0\"))"
	run 0 "${as_nobody[@]}" gpuperf list
	has err CAP_PERFMON
}

test_under_top_an_idle_gpu_sleeps_and_stays_asleep() {
	local name=$'a\e[2J\nb' pid active

	echo 1000 >"$device/power/autosuspend_delay_ms"
	echo auto >"$device/power/control"
	cp "$(command -v submit)" "$name"
	start_clients 1 "./$name" 50
	pid=$(pid_of 50)
	start_top
	await shows "^ +$pid +root +>[45][0-9]\.[0-9] .* a\\\\x1b\[2J\\\\x0ab"
	has screen 'gpu.frequency +1 GHz'

	kill -STOP "$pid"
	await is_suspended
	await shows 'drm: Usage +asleep'
	await shows 'gpu.busy +0\.0 %'
	active=$(<"$device/power/runtime_active_time")
	has screen "^ +$pid +root "
	run 0 gpuperf top -D card0 -I 500ms -n 4
	has out "$pid"
	equal "$(<"$device/power/runtime_active_time")" "$active"

	kill -CONT "$pid"
	await shows "^ +$pid +root +>?[45][0-9]\.[0-9] "
	lacks screen asleep
}

tap_main
