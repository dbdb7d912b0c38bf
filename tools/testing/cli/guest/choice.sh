#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Several GPUs: how they are named, what is left out, and what one's failure does to the others.

# shellcheck source=tools/testing/cli/live.sh
. "$(dirname "$0")/../live.sh"

step_all=(-- sh -c "for gpu in $sims/gpu*; do echo step=25ms >\$gpu/control; done")

# only_node N COMMAND...: run it with a /dev that has only that GPU.
only_node() {
	unshare -m sh -ec "mkdir -p dev; mount -t tmpfs none dev
		cp -a /dev/null /dev/gpuperf$1 dev; mount --bind dev /dev; exec \"\$@\"" - "${@:2}"
}

test_a_container_uses_the_gpu_that_it_was_given() {
	plug_real tgl adl
	run 0 only_node 1 gpuperf list --format json
	holds_true '.[0] | map(.device) == [1]'
	has err 'gpuperf0 is left out: cannot find /dev/gpuperf0'
	run 0 only_node 1 gpuperf stat -d 300ms --format json
	holds_true 'map(.device) == [1]'
	run 0 only_node 1 gpuperf top -I 300ms -n 1 -m GpuBusy
	has out 'gpuperf1 \(simulated adl\)'
	has err 'gpuperf0 is left out'
	run 1 only_node 1 gpuperf stat -D tgl
	has err "no GPU that opens is 'tgl'.*/dev/gpuperf0"
}

test_whatever_list_shows_selects_the_gpu() {
	local name names

	plug tgl dg2 tgl
	run 0 gpuperf record -D all -s Basic -o rec "${step_all[@]}"
	run 0 gpuperf list -D 1 --format csv
	IFS=, read -ra names < <(tail -n 1 out)
	equal "${names[*]:0:4}" "1 dg2 acmgt3 8086:56a0"
	for name in "${names[@]:0:5}"; do
		gpuperf list -D "${name^^}" --format csv | tail -n +2 | cut -d , -f 1
		gpuperf report rec -D "$name" --format csv | tail -n +2 | cut -d , -f 1
	done >chosen
	equal "$(xargs <chosen)" "1 1 1 1 1 1 1 1 1 1"

	run 0 gpuperf stat -D tgl -s Basic --format json "${step_all[@]}"
	holds_true 'map(.device) == [0, 2]'
	run 1 gpuperf sim remove tgl
	has err "'tgl' names 2 GPUs"
}

test_a_line_tells_of_all_that_is_left_out() {
	plug tgl lnl navi31 pvc
	run 0 gpuperf stat -D 0,1,2 -m VsThreads,GpuTime --format json "${step_all[@]}"
	has err 'gpuperf1 \(simulated lnl\) has no metric VsThreads$'
	has err 'gpuperf2 \(simulated navi31\) has no metric VsThreads'
	run 0 gpuperf stat -D 0,2 -m VsThreads "${step_all[@]}"
	has err 'navi31\) has no metric VsThreads, so it is left out'
	lacks err gpuperf0

	run 0 gpuperf stat -D 0,2 -s RenderBasic -m VsThreads "${step_all[@]}"
	has err 'navi31\) has no set RenderBasic, so it samples its default set, Overview'
	has err 'navi31\) has no metric VsThreads in the sets that it samples'
	run 0 gpuperf record -D 0,2 -o rec "${step_all[@]}"
	run 0 gpuperf report rec -m VsThreads
	has err 'navi31\) spm has no metric VsThreads in the sets that it sampled'
	lacks err 'tgl.*no metric'
	run 0 gpuperf export rec -m VsThreads --to perfetto -o trace
	has err 'navi31\) spm has no metric VsThreads'
	run 0 gpuperf stat -D 0,1 -u oam0 "${step_all[@]}"
	has err 'tgl\) has no unit oam0, so it is left out'

	run 0 gpuperf stat "${step_all[@]}"
	has err 'sampling gpuperf0 \(simulated tgl\), one of 4 GPUs; .* with -D'
	run 0 gpuperf list sets
	has err 'listing gpuperf0, one of 4 GPUs'
	run 0 gpuperf stat -D pvc "${step_all[@]}"
	has err 'pvc\) also has oag@1, whose work is not counted; .* -u'
	run 0 gpuperf stat -D pvc -u stall "${step_all[@]}"
	has err 'pvc\) also has stall@1, whose'
	run 0 gpuperf stat -D pvc -u oag@1 "${step_all[@]}"
	lacks err 'also has'
	run 0 gpuperf list sets -D lnl -u oam0 --format csv
	run 0 gpuperf stat -D lnl -s "$(tail -n 1 out | cut -d , -f 2)" "${step_all[@]}"
	has err 'lnl\) also has oam1, whose'
}

test_a_gpu_that_is_refused_stops_no_other() {
	plug tgl,expect_violations tgl navi31
	control foreign.oag=1
	run 1 gpuperf stat -D all -p 1ms --every-sample --format json "${step_all[@]}"
	holds_true 'map(.device) == [1] and .[0].measured_ns > 20e6'
	equal "$(grep -c 'gpuperf0 oag: ' err) $(grep -c 'gpuperf2 spm: ' err)" "1 1"

	# Only the GPU that is refused has the second metric.
	run 1 gpuperf stat -D 1,2 -p 1ms --every-sample -m GpuBusy,L2HitRate --format json \
		"${step_all[@]}"
	holds_true 'map(.device) == [1] and (.[0].metrics.GpuBusy | round) == 75'

	run 0 gpuperf list metrics -D all -s Cache --format csv
	has out '^2,L2HitRate,'
	run 1 gpuperf sim add nonsense adl
	equal "$(<out)" /dev/gpuperf3
}

# serves GPU VALUE: step, and see whether the file has that GpuBusy for the GPU, or "nothing".
serves() {
	control step=100ms 0
	control step=100ms 1
	if [[ $2 == nothing ]]; then
		grep -q '^gpuperf_value' g.prom && ! grep -q "^gpuperf_value{address=\"${addresses[$1]}" g.prom
	else
		grep -qE "^gpuperf_value\{address=\"${addresses[$1]}.*\} ($2|$(($2 - 1))\.9)" g.prom
	fi
}

test_no_stale_value_is_served_for_a_gpu_that_has_yielded_or_gone() {
	local monitor status=0 addresses

	plug tgl,load=30,expect_violations tgl,load=60
	mapfile -t addresses < <(realpath /sys/class/gpuperf/gpuperf[01]/device | sed 's,.*/,,')
	gpuperf stat -D all --yield -I 200ms -m GpuBusy --format openmetrics -o g.prom 2>monitor.err &
	monitor=$!
	await serves 0 30
	await serves 1 60

	begin -D 0 -s ComputeBasic
	await serves 0 nothing
	end
	await serves 0 30

	control gone 0
	control load=90 1
	await serves 0 nothing
	await serves 1 90
	kill "$monitor"
	wait "$monitor" || status=$?
	equal "$status $(grep -c 'gpuperf0 oag: .*\(all ones\|bus\)' monitor.err)" "1 1"
}

tap_main
