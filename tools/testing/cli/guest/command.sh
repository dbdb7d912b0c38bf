#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# A command's start, end, signals and descriptors, whatever gpuperf is doing.

# shellcheck source=tools/testing/cli/live.sh
. "$(dirname "$0")/../live.sh"

# step_command TIME: a shell command that lets that much time pass on GPU 0.
step_command() {
	echo "echo step=$1 >$sims/gpu0/control"
}

has_stopped() {
	[[ $(truth running) == 0 ]]
}

# lasts MILLISECONDS: "out" has one result, of that length and with nothing lost.
lasts() {
	holds_true "length == 1 and (.[0] | (.elapsed_ns / 1e6 | round) == $1 and .lost == 0 and
		.measured_ns > 0.99 * .elapsed_ns)"
}

test_a_blocked_output_does_not_lengthen_it() {
	plug tgl
	# Two seconds of reports are several times what a pipe holds.
	gpuperf record -p 1ms -o - -- sh -c "$(step_command 2s); : >ran" 2>err | {
		await test -e ran
		await has_stopped
		control step=5s
		cat >rec
	}
	run 0 gpuperf report rec --format json
	lasts 2000
}

test_nor_does_stopping_gpuperf() {
	local sampler

	plug dg2
	gpuperf stat --format json -- sh -c "kill -STOP \$PPID; $(step_command 2s); : >ran" >out &
	sampler=$!
	await test -e ran
	await has_stopped
	control step=5s
	kill -CONT "$sampler"
	wait "$sampler"
	lasts 2000
}

test_it_ends_with_the_command_whatever_happens_to_sigchld() {
	local how

	plug dg2
	for how in --block-signal=CHLD --ignore-signal=CHLD --block-signal; do
		run 7 timeout -s KILL 120 env "$how" gpuperf stat --format json -- \
			sh -c "$(step_command 30ms); exit 7"
		lasts 30
	done

	# gpuperf inherits a child. The two end while it is stopped, and so give one SIGCHLD.
	sh -c "sleep 600 & exec gpuperf stat --format json -- sh -c '
		kill -STOP \$PPID; kill '\$!'; sleep 0.2; $(step_command 30ms); : >ran'" >out &
	await test -e ran
	await has_stopped
	kill -CONT $!
	wait $!
	lasts 30
}

test_it_gets_the_signals_and_descriptors_that_gpuperf_got() {
	local look="echo step=30ms >$sims/gpu0/control; exec grep -E '^Sig(Blk|Ign)' /proc/self/status"
	local settings=(env "--default-signal=INT,TERM" --block-signal=USR1 "--ignore-signal=PIPE,USR2")

	plug dg2
	"${settings[@]}" bash -c "$look" >alone
	"${settings[@]}" gpuperf stat -o results -- bash -c "$look" >measured
	same alone measured

	sh -c 'cd /proc/$$/fd; echo *' 7</dev/null <&- >alone
	gpuperf stat -o results -- sh -c "$(step_command 30ms); cd /proc/\$\$/fd; echo *" \
		7</dev/null <&- >measured
	same alone measured

	# The GPU's node must not take the place of a closed standard output.
	run 1 sh -c "gpuperf stat -- sh -c '$(step_command 30ms)' >&-"
	has err 'Bad file descriptor'
}

test_a_script_needs_no_interpreter_line_and_a_signal_is_named() {
	plug dg2
	echo "$(step_command 30ms); kill -USR1 \$\$" >script
	chmod +x script
	run 138 gpuperf stat --format json -- ./script
	lasts 30
	has err './script: User defined signal 1'
}

test_after_ctrl_c_it_is_measured_until_it_ends() {
	plug dg2
	run 3 gpuperf stat --format json -- sh -c "
		trap 'sleep 0.5; $(step_command 70ms); exit 3' INT
		$(step_command 30ms); kill -INT \$PPID; while :; do sleep 0.1; done"
	lasts 100
}

test_killing_gpuperf_frees_the_unit() {
	plug dg2
	gpuperf stat -- sh -c 'echo $$ >pid; exec sleep 600' &
	await test -s pid
	kill -KILL $!
	await has_stopped
	kill "$(<pid)"
}

tap_main
