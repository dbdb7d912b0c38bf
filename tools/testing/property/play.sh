#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# play.sh GPUPERF FOLDER...: in a guest, run the "script" that scenario.py wrote in
# each folder. The model's clock is stepped, and "journal" says when what happened.

# shellcheck source=tools/testing/cli/gpus.sh
. "$(dirname "$0")/../cli/gpus.sh"

gpuperf=$1
pipes=$(mktemp -d)
declare -A pids

# ask KEY: leave the model's truth in $answer, with no fork.
ask() {
	echo "$1" >"$sims/gpu0/query"
	read -r answer <"$sims/gpu0/query"
}

# note WORD...: a line of the journal, at the model's present time.
note() {
	ask now
	echo "$answer $*" >>journal
}

# launch NAME ARGUMENT...: run gpuperf around a command that lasts until "finish NAME".
launch() {
	local name=$1 ready word

	shift
	mkfifo "$pipes/$name.ready" "$pipes/$name.go"
	exec {ready}<>"$pipes/$name.ready"
	"$gpuperf" "$@" -- sh -c "echo ready >$pipes/$name.ready; read -r _ <$pipes/$name.go" \
		2>"$name.err" >"${output-$name}" &
	pids[$name]=$!
	# read can take the line and time out all the same.
	until read -r -t 1 -u "$ready" word || [[ $word ]]; do
		kill -0 "${pids[$name]}" || fail "$name did not start: $(<"$name.err")"
	done
	exec {ready}<&-
}

# launch_blocked NAME ARGUMENT...: likewise, into a pipe that nobody reads until "unblock NAME".
launch_blocked() {
	mkfifo "$pipes/$1.out" "$pipes/$1.unblock"
	{ read -r _ <"$pipes/$1.unblock" && cat; } <"$pipes/$1.out" >"$1" &
	output=$pipes/$1.out launch "$@"
}

# launch_top ARGUMENT...: top takes no command, so it goes first and "stop_top" ends it.
launch_top() {
	"$gpuperf" top "$@" >./top 2>top.err &
	pids[top]=$!
	await is_sampling
}

is_sampling() {
	ask running
	((answer))
}

stop_top() {
	signal TERM top
	collect top
}

unblock() {
	echo >"$pipes/$1.unblock"
}

end_commands() {
	local name

	for name; do
		echo >"$pipes/$name.go"
	done
}

collect() {
	local name status

	for name; do
		status=0
		wait "${pids[$name]}" || status=$?
		echo "$status" >"$name.status"
		rm -f "$pipes/$name".{ready,go}
	done
}

finish() {
	end_commands "$@"
	collect "$@"
}

# signal SIGNAL NAME...
signal() {
	local name

	for name in "${@:2}"; do
		# One that has had its duration may be gone.
		kill "-$1" "${pids[$name]}" 2>/dev/null || true
	done
}

# has_caught_up NAME: it has read all that it was woken for, or is gone.
has_caught_up() {
	! grep -qs '^State:.[RD]' "/proc/${pids[$1]}/status"
}

# is_alone NAME: every process that it started has exited, though it may not know yet.
is_alone() {
	local pid=${pids[$1]} children=() child state

	read -ra children <"/proc/$pid/task/$pid/children" || true
	for child in "${children[@]}"; do
		read -r _ _ state _ <"/proc/$child/stat" || continue
		[[ $state == Z ]] || return 1
	done
}

# pace COUNT STEP: let time pass slowly enough for sets to rotate.
pace() {
	local i

	for ((i = 0; i < $1; i++)); do
		control "step=$2"
		sleep 0.02
	done
}

# recover STEP: let time pass until the unit writes reports again, unless nobody samples any more.
recover() {
	local i before

	ask reports
	before=$answer
	for ((i = 0; i < 40 && answer == before; i++)); do
		control "step=$1"
		ask reports
	done
}

play() {
	set -e
	cd "$1"
	trap 'kill -KILL "${pids[@]}" 2>/dev/null; exit 1' ERR
	# shellcheck source=/dev/null
	. ./script
	note played
}

for folder in "${@:2}"; do
	(play "$folder") >"$folder/log" 2>&1
	rm -f "$pipes"/*
done
