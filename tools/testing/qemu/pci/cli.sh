#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The command line on PCI GPUs, in real time and with nothing wrapped for Intel.
# vm: --kernel 6.12 --pci dg2 --pci navi31

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../../cli/tap.sh"

test_1_stat_counts_on_each_vendor() {
	local device

	for device in 01:00.0 02:00.0; do
		run 0 gpuperf stat -D "$device" -n 20 --format json
		has out '"reports": *[1-9]'
		has out '"simulated": *true'
	done
}

test_1_counts_that_may_miss_compute_work_are_marked() {
	run 0 gpuperf stat -D 02:00.0 -m L0Requests,L2Requests -n 3 -o result --format json
	has err 'spm: L0Requests: may be low'
	jq -e '.may_be_low == ["L0Requests"] and .metrics.L0Requests > 0' result
	run 0 gpuperf stat -D 02:00.0 -m L0Requests,L2Requests -n 3
	has out 'L0Requests .*\(may be low\)$'
	has out 'L2Requests [^(]*$'
}

test_1_so_is_a_verdict_that_rests_on_them() {
	run 0 gpuperf stat -D 02:00.0 -n 3
	tr '\n' ' ' <out >joined
	has joined 'may be low: ALU, memory path, occupancy\.'
	run 0 gpuperf stat -D 01:00.0 -n 3
	lacks out 'compute work'
}

test_1_top_marks_them() {
	local term=(env LC_ALL=C.UTF-8 tmux -S "$PWD/socket" -f /dev/null)

	"${term[@]}" new-session -d -x 110 -y 30 \
		'gpuperf top -D 02:00.0 -m L0Requests,L2Requests -I 100ms -d 60s'
	for _ in {1..100}; do
		"${term[@]}" capture-pane -p >screen
		! grep -qE 'L0Requests .*[0-9] ' screen || break
		sleep 0.3
	done
	"${term[@]}" send-keys q
	while "${term[@]}" has-session 2>/dev/null; do sleep 0.1; done
	has screen 'reports, \? may be low$'
	has screen '^ L0Requests +\? +[0-9]'
	has screen '^ L2Requests +[0-9]'
}

test_1_every_format_marks_them() {
	local metrics=(-m 'L0Requests,L2Requests')

	run 0 gpuperf record -D 02:00.0 -s Cache,Memory -d 100ms -o turns
	run 0 gpuperf report turns "${metrics[@]}"
	has out 'L0Requests .*\(scaled, may be low\)$'
	has out 'L2Requests .*\(scaled\)$'
	run 0 gpuperf report turns "${metrics[@]}" -I 50ms
	has out '^may be low: L0Requests$'
	run 0 gpuperf report turns "${metrics[@]}" --format csv
	has out ',may_be_low,L0Requests,L2Requests,'
	has out ',L0Requests,[0-9]+,[0-9]+,'
	run 0 gpuperf report turns "${metrics[@]}" --format openmetrics
	has out '^gpuperf_may_be_low.*"L0Requests"} 1$'
	lacks out '^gpuperf_may_be_low.*L2Requests'
	run 0 gpuperf diff turns turns "${metrics[@]}" --format csv
	has out 'L0Requests.*a: may be low.*b: may be low'
	lacks out 'L2Requests.*may be low'
	run 0 gpuperf export turns "${metrics[@]}" -o page.html
	has page.html 'marked metrics may be low'
	run 0 gpuperf export turns "${metrics[@]}" -o trace.pftrace
	equal "$(grep -ao 'This may be low' trace.pftrace | wc -l)" 1
}

test_1_a_radeon_is_attached_and_sampled_through_its_render_node() {
	local gpu=/sys/kernel/config/gpuperf-pci/0000:02:00.0 before

	run 0 gpuperf detach 02:00.0
	run 0 gpuperf attach 02:00.0
	echo jobs >"$gpu/query"
	before=$(<"$gpu/query")
	run 0 gpuperf stat -D 02:00.0 -s Cache -d 50ms --format json
	has out '"reports": *[1-9]'
	echo jobs >"$gpu/query"
	(($(<"$gpu/query") > before)) || fail "no job ran"
	echo running >"$gpu/query"
	equal "$(<"$gpu/query")" 0
	equal "$(</sys/bus/pci/devices/0000:02:00.0/power_dpm_force_performance_level)" auto
}

test_1_top_leaves_a_radeon_its_clocks() {
	local gpu=/sys/kernel/config/gpuperf-pci/0000:02:00.0 before

	echo jobs >"$gpu/query"
	before=$(<"$gpu/query")
	run 0 gpuperf top -D amdgpu -I 100ms -n 1
	has out '^gpuperf1 \(simulated amdgpu\) drm: Usage'
	lacks out spm
	echo jobs >"$gpu/query"
	equal "$(<"$gpu/query")" "$before"
}

test_2_all_and_names_reach_gpus_with_no_node() {
	run 0 gpuperf detach all
	run 0 gpuperf list --format csv
	has out "^0,amdgpu,.*,0000:02:00.0,true,true,drm,drm,card0,amdgpu,.*gpuperf attach card0'"
	has out "^,dg2,.*,0000:01:00.0,.*gpuperf attach 0000:01:00.0'"
	run 1 gpuperf stat -s Cache
	has err "need the gpuperf driver: run 'sudo gpuperf attach card0'"
	run 0 gpuperf stat -m gpu.busy,gpu.frequency -d 100ms --format csv
	has out '^0,drm,true,.*,0,[0-9]*$'

	run 0 gpuperf attach DG2
	equal "$(<out)" /dev/gpuperf0
	run 0 gpuperf attach all
	equal "$(<out)" /dev/gpuperf1
}

test_2_detach_and_attach() {
	run 0 gpuperf detach 01:00.0
	run 1 gpuperf stat -D 01:00.0 -n 1
	run 0 gpuperf attach 01:00.0
	run 1 gpuperf attach 01:00.0
	has err 'attached already'
	run 0 gpuperf stat -D 01:00.0 -n 20
}

test_3_unloading_detaches_and_the_remedy_is_named() {
	rmdir /sys/kernel/config/gpuperf-pci/0000:*
	rmmod gpuperf_rig gpuperf_pci
	[[ ! -e /sys/bus/pci/devices/0000:01:00.0/driver ]] || fail "still bound"
	run 1 gpuperf attach 01:00.0
	has err 'cannot attach 0000:01:00.0: .*gpuperf-dkms.*modprobe gpuperf_pci'
	run 0 gpuperf list
	has err "0000:02:00.0: .*'sudo modprobe amdgpu'"

	modprobe gpuperf_pci
	[[ ! -e /sys/bus/pci/devices/0000:01:00.0/driver ]] || fail "bound by itself"
}

tap_main
