#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The command line beside Debian's own i915 and xe, while processes give them work.
#
# vm: --pci tgl,driver=i915
# vm: --pci lnl,driver=xe
# slow vm: --pci tgl,driver=i915,i915.enable_guc=2
# slow vm: --pci lnl,driver=xe --kernel newest

# shellcheck source=tools/testing/cli/live.sh
. "$(dirname "$0")/../../cli/live.sh"

address=0000:01:00.0
# A suite before this one in the guest may have left the GPU detached.
[[ -e /sys/bus/pci/devices/$address/gpuperf ]] || gpuperf attach $address >&2

# Metrics of RenderBasic: the load, and one that is a single counter.
busy=GpuBusy metric=VsThreads counter=A1
[[ ! -d /sys/module/xe ]] || busy=GPU_BUSY metric=IA_VERTEX counter=PEC33

# Two processes ask for 40 ms and 100 ms in all. On a busy host they may get more.
work=(submit -p 20 -n 10 20 50)

# had PERCENT: the nanoseconds that its batches ran, by the context's own timestamp.
had() {
	local pid percent ns

	while read -r pid percent ns; do
		[[ $pid && $percent == "$1" && $ns ]] || continue
		((ns > $1 * 1999000)) || fail "the process for $1% had only $ns ns"
		echo "$ns"
	done <out
}

# near NANOSECONDS: a filter for jq. Each batch rounds to ticks of 52 ns.
near() {
	echo "(. > $1 - 1e5 and . < $1 + 1e5)"
}

test_doctor_passes() {
	mailbox set load=0
	run 0 gpuperf doctor
	lacks out FAIL
	has out '^pass  counting'
	# The model judges only those accesses that it knows for gpuperf's, and counts them.
	(($(mailbox get writes) > 0))
}

# The unit reports on until it is stopped, so the truth may cover more than the second.
test_stat_counts_a_scripted_load() {
	local per_clock

	mailbox set load=75 clear_truth
	run 0 gpuperf stat -s RenderBasic -d 1s --format json -o result
	per_clock="$(mailbox get "total.oag.$counter") / $(mailbox get total.oag.clocks)"
	holds_true ".[0] | .lost + .gaps == 0 and (.metrics | (.$busy | round) == 75 and
		.GpuCoreClocks > 9e8 and (.$metric - .GpuCoreClocks * $per_clock | fabs) < 4)" result
}

test_stat_counts_the_work_exactly() {
	local before

	mailbox set load=0 clear_truth
	before=$(mailbox get busy_clocks)
	run 0 gpuperf stat -s RenderBasic --format json -o result -- "${work[@]}"
	# At 1 GHz, a clock is a nanosecond.
	holds_true ".[0] | .lost + .gaps == 0 and .metrics.$metric > 0 and
		.metrics.$metric == $(mailbox get "total.oag.$counter") and
		($(mailbox get busy_clocks) - $before | $(near "$(had 20) + $(had 50)"))" result
}

# The timer is too slow to tell the batches apart, so this rests on the switch reports.
test_each_process_has_its_share() {
	local stat=(gpuperf stat -s RenderBasic -p 100ms --per-context --format json -o result)

	mailbox set load=0
	# Execlists hands out an id at each switch, and ids then identify nothing.
	if grep -qsx 2 /sys/module/i915/parameters/enable_guc; then
		run 1 "${stat[@]}" -- "${work[@]}"
		has err enable_guc=3
		return
	fi
	run 0 "${stat[@]}" -- "${work[@]}"
	holds_true "map(select(.context | startswith(\"0x\")) | .elapsed_ns) | length == 2 and
		any($(near "$(had 20)")) and any($(near "$(had 50)"))" result
}

tap_main
