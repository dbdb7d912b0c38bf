# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash disable=SC2034
# What the tests of the xe and i915 back ends share. Source it in place of tap.sh.

# shellcheck source=tools/testing/cli/live.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../../cli/live.sh"

address=0000:01:00.0
device=/sys/bus/pci/devices/$address
driver=$(basename "$(readlink $device/driver)")
if [[ -e $device/gpuperf ]]; then
	gpuperf detach $address >&2
	trap 'gpuperf attach $address >&2' EXIT
fi

# Metrics of RenderBasic: the load, and one that is a single counter.
busy=GpuBusy metric=VsThreads counter=A1
[[ $driver != xe ]] || busy=GPU_BUSY metric=IA_VERTEX counter=PEC33

# A command that keeps the GPU busy for exactly 50 ms, between times in which it is idle.
burst=(sh -c 'mailbox set workload=50ms:0/50ms:100/0:0; sleep 0.15')

is_sampling() {
	(($(mailbox get running.oag)))
}

# has_written COUNT: so many reports, since the truth was cleared.
has_written() {
	(($(mailbox get reports.oag) >= $1))
}

# await_reports COUNT: so many more.
await_reports() {
	await has_written $(($(mailbox get reports.oag) + $1))
}
