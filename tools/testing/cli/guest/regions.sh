#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Regions of real commands, in real time.

# shellcheck source=tools/testing/cli/live.sh
. "$(dirname "$0")/../live.sh"

test_a_script_and_a_program_of_another_user_reach_the_recording() {
	plug_real dg2,load=40
	cp "$build/examples/frames" /tmp
	run 0 gpuperf record -s Basic -p 1ms -o rec -- sh -c '
		gpuperf mark --begin script
		exec 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-
		setpriv --reuid 65534 --regid 65534 --clear-groups /tmp/frames
		gpuperf mark --end script "all done" --begin open'
	run 0 gpuperf report rec --regions -m GpuBusy --format json
	holds_true 'map([.region, .depth, .count, .unfinished, .overlapped]) == [["script", 0, 1, 0, 0],
		["frame", 1, 20, 0, 0], ["shadows", 2, 20, 0, 0], ["open", 0, 1, 1, 0]] and
		(.[1] | .spread.duration_ns.min >= 16e6 and (.metrics.GpuBusy | round) == 40)'
	has rec loaded
	has rec 'all done'
	has rec 'sh starts'
	has rec 'sh ends'
}

test_stat_gives_regions_and_tells_of_a_stray_end() {
	plug_real dg2,load=40
	run 0 gpuperf stat -s Basic --regions -p 1ms --clock raw --format json -- sh -c '
		gpuperf mark --begin nap; sleep 0.1; gpuperf mark --end nap; gpuperf mark --end nap'
	holds_true 'length == 1 and (.[0] | .duration_ns > 1e8 and (.metrics.GpuBusy | round) == 40)'
	has err "a script ended region 'nap', which had not begun"
}

# With gpuperf stopped, mark waits for its answer, and can be looked at.
test_mark_drops_privilege_before_it_asks_for_the_buffer() {
	local sampler

	plug dg2
	gpuperf stat -s Basic -- sh -c 'echo $$ >pid; printenv GPUPERF_REGIONS >variable; exec sleep 600' &
	sampler=$!
	await test -s variable
	kill -STOP "$sampler"
	await grep -q '^State:.T' "/proc/$sampler/status"
	GPUPERF_REGIONS=$(<variable) gpuperf mark moment &
	await grep -qE '^CapPrm:.0+$' "/proc/$!/status"
	kill -KILL "$sampler" "$(<pid)" $!
}

test_each_run_has_its_regions() {
	plug_real dg2,load=40
	run 0 gpuperf record -r 2 -s Basic -p 1ms -o rec -- sh -c '
		gpuperf mark --begin nap; sleep 0.05; gpuperf mark --end nap'
	run 0 gpuperf report rec --regions -m GpuBusy --format json
	holds_true 'map([.run, .region, .count]) == [[1, "nap", 1], [2, "nap", 1]]'
	run 0 gpuperf diff rec rec --regions --fail-if 'gpu.busy>1%' --format json
	holds_true '.[0] | all(.region == "nap" and .runs_a == 2)'
}

tap_main
