#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Processes beside counters, under Debian's own i915 and xe.
#
# vm: --pci tgl,driver=i915
# vm: --pci lnl,driver=xe

# shellcheck source=tools/testing/upstream/drivers/lib/processes.sh
. "$(dirname "$0")/lib/processes.sh"

[[ -e /sys/bus/pci/devices/0000:01:00.0/gpuperf ]] || gpuperf attach card0 >&2

test_a_recording_has_processes_beside_its_counters() {
	local percent

	run 0 gpuperf record -s RenderBasic -o run.gpr -- \
		sh -c 'submit -s -l 500 -p 20 -n 10 20 50 >clients'
	run 0 gpuperf report run.gpr --per-process --format json
	for percent in 20 50; do
		holds_true "$(process "$(pid_of "$percent")") | .process == \"submit\" and
			$(exactly "$percent") and .states[\"engine.time\"] == \"at least\")"
	done
	holds_true 'map(select(.pid)) | length == 2'
	holds_true 'map(select(.process == "all")) | map(.unit) == ["oag", "drm"] and
		(.[0].start_ns - .[1].start_ns | fabs) < 5e8'
	run 0 gpuperf report run.gpr --format json
	holds_true 'map(.unit) == ["oag"]'
}

tap_main
