#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# gpuperf serve on simulated GPUs with stepped clocks, against the model's truth.

# shellcheck source=tools/testing/cli/live.sh
. "$(dirname "$0")/../live.sh"
# shellcheck source=tools/testing/cli/serve.sh
. "$(dirname "$0")/../serve.sh"

clean_up() {
	cat log
	jobs -p | xargs -r kill -KILL 2>/dev/null || true
	unplug
}

# stepping COMMAND...: let time pass on every GPU, and try the command.
stepping() {
	local gpu

	for gpu in "$sims"/gpu*; do
		echo step=50ms >"$gpu/control"
	done
	"$@"
}

# ratio_is COUNT STEM LABELS TRUTH: in the last scrape, to a part in a thousand.
ratio_is() {
	equal "$(awk -v count="$(served "$1_total" "$3")" -v truth="$4" \
		-v seconds="$(served "$2_measured_seconds_total" "$3")" \
		'BEGIN { printf "%.3f", count / seconds / truth }')" 1.000
}

test_by_default_it_touches_no_gpu() {
	plug dg2 navi31
	trap clean_up EXIT
	serve -I 100ms
	await serves up 'vendor="amd",model="navi31",simulated="true"' 1
	serves up 'vendor="intel",model="dg2"' 1
	equal "$(truth running) $(truth power_refs) $(truth running 1) $(truth power_refs 1)" '0 0 0 0'
	empty "$(find "/proc/$server/fd" -lname '/dev/gpuperf*')"
	has log 'only --counters can measure it'
	stop_serving
}

test_counters_outlive_a_profiler_a_reset_a_suspend_and_a_removal() {
	local before

	plug dg2,load=40
	trap clean_up EXIT
	serve -I 100ms --counters -D dg2,navi31
	await serves up dg2 1
	has log 'keep the GPU awake.*yield to any profiler'
	await stepping serves busy_ratio 'tile="0",unit="oag"' '0\.4.*|0\.399.*'
	serves unmeasured_seconds_total 'cause="reset"' 0

	begin -s ComputeBasic
	await stepping serves unmeasured_seconds_total 'cause="yield"' '.*[1-9].*'
	await stepping serves '(busy_ratio|cycles_total)' '' nothing
	serves up dg2 1
	end
	await stepping serves busy_ratio dg2
	equal "$(served lost_reports_total dg2)" 0

	control reset
	await stepping serves unmeasured_seconds_total 'cause="reset"' '.*[1-9].*'
	await stepping serves busy_ratio dg2

	control suspend=1
	await stepping serves unmeasured_seconds_total 'cause="suspend"' '.*[1-9].*'
	await stepping serves '(busy_ratio|cycles_total)' '' nothing
	control suspend=0
	await stepping serves busy_ratio dg2
	before=$(served cycles_total dg2)

	echo 0 >"$sims/gpu0/live"
	await serves up dg2 0
	equal "$(grep -c '^gpuperf' page)" 1
	mkdir "$sims/gpu1"
	echo navi31,load=25,clock=stepped >"$sims/gpu1/model"
	echo 1 >"$sims/gpu1/live"
	echo 1 >"$sims/gpu0/live"
	await stepping serves busy_ratio dg2
	(($(served cycles_total dg2) > before))
	ratio_is busy_seconds busy dg2 0.4
	ratio_is cycles cycles dg2 "$(truth gpu_mhz)e6"

	await stepping serves busy_ratio navi31
	# The model counts 61 of 64 busy clocks.
	ratio_is busy_seconds busy navi31 0.2383
	has log 'pin the clocks.*lock out other profilers'
	stop_serving
}

test_each_tile_has_series_of_its_own() {
	plug pvc
	trap clean_up EXIT
	begin -u oag@1 -s ComputeBasic
	serve -I 100ms --counters -m GpuBusy
	await stepping serves busy_ratio 'tile="0"'
	serves busy_ratio 'tile="1"' nothing
	end
	await stepping serves busy_ratio 'tile="1"'
	serves up pvc 1
	stop_serving
}

tap_main
