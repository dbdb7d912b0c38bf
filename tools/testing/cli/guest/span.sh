#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The time that was asked for is all there, with a cause for each part that was not measured.

# shellcheck source=tools/testing/cli/live.sh
. "$(dirname "$0")/../live.sh"

# spans MILLISECONDS CAUSE MEASURED-MILLISECONDS: the one result in "out", to 30 ms.
spans() {
	holds_true "length == 1 and (.[0] | (.elapsed_ns / 1e6 | round) == $1 and .gap == [\"$2\"] and
		(.measured_ns / 1e6 - $3 | fabs) < 30)"
	has err "$2"
}

# A short step fires the driver's timer, with which it hands the unit back.
has_resumed() {
	control step=1ms
	stream_has 'label: RenderBasic'
}

# watch OPTION...: stat in the background, as $watcher, in the folder "watcher".
watch() {
	mkdir watcher
	gpuperf stat --format json "$@" >watcher/out 2>watcher/err &
	watcher=$!
}

test_a_start_under_another_profiler() {
	local waited

	plug tgl
	begin -s ComputeBasic
	watch --yield -- sh -c ': >watching; until [ -e over ]; do sleep 0.1; done'
	await test -e watching
	waited=$(truth now)
	control step=1400ms
	end
	await has_resumed
	waited=$((($(truth now) - waited) / 1000000))
	control "step=$((3000 - waited))ms"
	: >over
	wait "$watcher"
	cd watcher
	holds_true ".[0] | (.elapsed_ns / 1e6 - 3000 | fabs) < 2 and .gap == [\"yield\"] and
		(.measured_ns / 1e6 - $((3000 - waited)) | fabs) < 30"
	has err yield
}

test_a_suspend_until_the_end() {
	plug tgl
	during step=1500ms,suspend=1,step=2s -d 3s --format json
	spans 3000 suspend 1500
}

test_a_holder_that_leaves() {
	plug tgl
	begin
	watch --attach -- sh -c ': >watching; until [ -e over ]; do sleep 0.1; done'
	await test -e watching
	control step=600ms
	end
	control step=2400ms
	: >over
	wait "$watcher"
	cd watcher
	spans 3000 ended 600
}

test_every_gpu_has_its_own_whole_interval() {
	local gpu models=()

	for gpu in {0..23}; do
		models+=(tgl)
	done
	plug "${models[@]}"
	# As if each took 20 ms to start.
	for gpu in {0..23}; do
		control "step=$((20 * gpu + 1))ms" "$gpu"
	done
	# A metric file that is quick to read 24 times.
	echo '<metrics><set symbol_name="Unused"/></metrics>' >small.xml
	run 0 gpuperf stat -D all -I 100ms -n 1 --metrics-file small.xml -s Basic --ring-size 128K \
		--format json -- sh -c "for gpu in $sims/gpu*; do echo step=150ms >\$gpu/control; done"
	holds_true 'map(.device) | sort == [range(24)]'
	holds_true 'all(.elapsed_ns == 100e6 and (.metrics.GpuBusy - 75 | fabs) < 0.1)'
}

tap_main
