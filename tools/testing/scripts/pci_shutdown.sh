#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Power off in mid-stream. The stand-in owner cuts the GPU's power as it shuts
# down, which is a violation unless gpuperf has stopped the unit by then.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../cli/tap.sh"

test_units_stop_before_the_owner_shuts_down() {
	cat >job <<-'END'
		gpuperf stat >/dev/null &
		cd /sys/kernel/config/gpuperf-pci/0000:*
		until echo running >query && [[ $(<query) == 1 ]]; do sleep 0.1; done
		echo '<4>sampling now' >/dev/kmsg
		echo o >/proc/sysrq-trigger
		wait
	END
	run 125 "$top/scripts/vm" --log log --pci lnl,owner=xe -- bash job
	has log 'sampling now'
	has log 'Power down'
	lacks log 'VIOLATION|WARNING:|BUG:'
}

tap_main
