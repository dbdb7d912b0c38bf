#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# With none of gpuperf's modules, IGT records through the real driver's own stream,
# and what its reader finds is the model's truth.
#
# slow vm: --no-modules --pci tgl,driver=i915,i915.enable_guc=0
# slow vm: --no-modules --pci tgl,driver=i915
# slow vm: --no-modules --pci lnl,driver=xe
# slow vm: --no-modules --pci lnl,driver=xe --kernel newest

# shellcheck source=tools/testing/cli/recordings.sh
. "$(dirname "$0")/../../cli/recordings.sh"

igt=$("$top/tools/testing/upstream/igt/build")
driver=$(basename "$(readlink /sys/bus/pci/devices/0000:01:00.0/driver)")

# Metrics of RenderBasic that are one counter each.
declare -A counter_of
if [[ $driver == i915 ]]; then
	counter_of=([VsThreads]=A1 [CsThreads]=A4 [PsThreads]=A6 [ShaderBarriers]=A35)
else
	counter_of=([GPGPU_THREADGROUP_COUNT]=PEC0 [XVE_INST_ISSUED_ALL]=PEC15
		[LOAD_STORE_CACHE_ACCESS]=PEC31 [IA_VERTEX]=PEC33 [URB_WRITE]=PEC56)
fi

has_written() {
	(($(mailbox get reports.oag) >= $1))
}

# The recorder may leave its last reports unread, but the GPU is idle by then.
record_work() {
	mailbox set load=0 clear_truth
	"$igt/$driver-perf-recorder" -m RenderBasic -p 0.005 -o theirs &
	recorder=$!
	await has_written 2
	submit -p 20 -n 10 20 50
	await has_written $(($(mailbox get reports.oag) + 40))
	finish INT
}

test_totals_equal_the_truth() {
	local metric truth

	[[ ! -e /sys/module/gpuperf ]] || fail "gpuperf is loaded"
	record_work
	"$igt/$driver-perf-reader" -c all theirs >theirs.txt
	lacks theirs.txt WARNING
	for metric in "${!counter_of[@]}"; do
		truth=$(mailbox get "total.oag.${counter_of[$metric]}")
		((truth)) || fail "the model counted no $metric"
		equal "$(awk -v name="$metric:" '$1 == name { sum += $2 } END { printf "%.0f", sum }' \
			theirs.txt)" "$truth"
		equal "$(field theirs "$metric" -m "$metric")" "$truth"
	done
}

tap_main
