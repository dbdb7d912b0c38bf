#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Counters through the streams of Debian's own i915 and xe. Where gpuperf's modules are
# loaded, the GPU is detached from them, and attached only to compare the two ways.
#
# vm: --pci tgl,driver=i915
# vm: --pci lnl,driver=xe
# slow vm: --no-modules --pci tgl,driver=i915
# slow vm: --no-modules --pci lnl,driver=xe
# slow vm: --no-modules --pci lnl,driver=xe --kernel newest

# shellcheck source=tools/testing/upstream/drivers/lib/no_module.sh
. "$(dirname "$0")/lib/no_module.sh"

# count_burst FILE: stat around the burst, which must find all of it.
count_burst() {
	mailbox set load=0 clear_truth
	run 0 gpuperf stat -s RenderBasic --format json -o "$1" -- "${burst[@]}"
	holds_true ".[0] | .lost + .gaps == 0 and .metrics.$metric > 0 and
		.metrics.$metric == $(mailbox get "total.oag.$counter")" "$1"
}

test_stat_counts_the_truth_as_our_driver_does() {
	count_burst stock
	[[ -d /sys/module/gpuperf ]] || return 0

	gpuperf attach "$address"
	trap 'gpuperf detach $address' EXIT
	count_burst ours
	# The model carries a fraction of an event from one burst to the next.
	cat stock ours >both
	holds_true "(.[0].metrics | keys) == (.[1].metrics | keys) and
		(.[0].metrics.$metric - .[1].metrics.$metric | fabs) <= 1" both
}

# The last report of the work is a context switch, which the graphics driver holds back.
test_record_keeps_the_work_up_to_its_end() {
	mailbox set load=0 clear_truth
	run 0 gpuperf record -s RenderBasic -p 500ms -o work.gpr -- submit -p 20 -n 3 50
	run 0 gpuperf report work.gpr --format json
	holds_true ".[0] | .lost + .gaps == 0 and .metrics.$metric > 0 and
		.metrics.$metric == $(mailbox get "total.oag.$counter")"
	empty "$(ls "$device"/drm/card*/metrics)"
}

test_doctor_passes_and_names_the_way() {
	run 0 gpuperf doctor
	has out "^pass  back end +$driver: "
	has out '^pass  counting'
	has out "^ +next step: .*gpuperf attach"
}

tap_main
