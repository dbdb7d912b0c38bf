#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# gpuperf top, in tmux.

# shellcheck source=tools/testing/cli/live.sh
. "$(dirname "$0")/../live.sh"

term() {
	LC_ALL=C.UTF-8 tmux -S "$PWD/socket" -f /dev/null "$@"
}

close() {
	term kill-server || true
	unplug
}

# shows REGEX: let time pass on every GPU until the screen has it.
shows() {
	local limit=$((SECONDS + 60))

	until term capture-pane -p >screen && grep -qE "$1" screen; do
		((SECONDS < limit)) || fail "no '$1' on the screen: $(cat screen)"
		control step=100ms
		[[ ! -d $sims/gpu1 ]] || control step=30ms 1
	done
}

test_every_gpu_is_drawn_and_profilers_come_first() {
	local pid

	plug dg2,load=50 navi10
	trap close EXIT
	term new-session -d -x 110 -y 30 \
		'gpuperf top -I 20ms --ring-size 2M 2>top.err; echo "status $?"; sleep 600'
	shows 'GpuBusy +50\.0 % +\[████████        \] ▅▅▅|GpuBusy +50\.0 % +\[████████        \] ▄▄▄'
	has screen '^gpuperf0 \(simulated dg2\) oag: RenderBasic +0 lost'
	shows 'L2HitRate +[0-9.]+ %'
	has screen '^gpuperf1 \(simulated navi10\) spm: Cache'

	begin -s ComputeBasic
	shows 'RenderBasic +yielded to a profiler'
	shows 'GpuBusy +- '
	end
	control load=100
	shows 'GpuBusy +100\.0 %.*!.*█'

	pid=$(awk '/^holder/ { print $2 + 0 }' /sys/kernel/debug/gpuperf/gpuperf1/spm/stream)
	kill -STOP "$pid"
	control step=200ms 1
	kill -CONT "$pid"
	shows 'Cache +[1-9][0-9]* lost'

	rmdir "$sims/gpu1"
	shows 'Cache +removed'
	term send-keys NPage NPage NPage NPage NPage
	shows ' GtiWriteThroughput +[.0-9]+ [kMG]B/s '
	term resize-window -x 20 -y 3
	shows '^gpuperf0 \(simulated$'
	term send-keys q
	shows '^status 0'
}

test_without_a_terminal_it_prints_intervals() {
	plug_real tgl
	run 0 gpuperf top -I 100ms -n 3 -m GpuBusy
	equal "$(grep -cE '^ +0\.[0-9]+s .* 7[45][.0-9]*$' out)" 3
}

tap_main
