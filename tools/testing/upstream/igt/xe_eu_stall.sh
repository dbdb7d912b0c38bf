#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# IGT's three EU stall subtests, through xe's own stream. What IGT decodes from the
# records must add up to the model's truth.
#
# slow vm: --no-modules --icount --pci lnl,driver=xe --kernel newest

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../../cli/tap.sh"

xe_eu_stall=$("$top/tools/testing/upstream/igt/build")/xe_eu_stall

# The model's name for each reason that IGT prints.
declare -A reason_of=([tdr]=tdr [other]=other [control]=control [pipestall]=pipe [send]=send
	[dist_acc]=dist_acc [sbid]=sbid [sync]=sync [inst_fetch]=fetch [active]=active)

# IGT's own workload checks what a shader drew, and no EU runs one here.
reads_the_truth() {
	local name sum

	# xe looks for records every 10 ms, and IGT stops reading when the workload ends.
	printf '#!/bin/sh\nsubmit -p 20 -n 2 50 && sleep 0.05\n' >work
	chmod +x work
	mailbox set load=0
	mailbox set clear_truth
	run 0 "$xe_eu_stall" --run-subtest "$1" -w ./work -o records
	has out '^Number of drops reported: 0$'
	has out "^Number of samples: $(mailbox get reports.stall)$"
	for name in "${!reason_of[@]}"; do
		sum=$(awk -v name="$name:" '{ for (i = 1; i < NF; i += 2) if ($i == name) n += $(i + 1) }
			END { print n }' records)
		equal "$name $sum" "$name $(mailbox get "total.stall.${reason_of[$name]}")"
	done
}

test_blocking_read() {
	reads_the_truth blocking-read
}

test_non_blocking_read() {
	reads_the_truth non-blocking-read
}

test_unprivileged_access() {
	run 0 "$xe_eu_stall" --run-subtest unprivileged-access
}

tap_main
