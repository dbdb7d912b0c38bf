#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# examples/read.c, the first program that a user sees, on each kind of unit.

# shellcheck source=tools/testing/cli/live.sh
. "$(dirname "$0")/../live.sh"

# reads MODEL UNIT: ten records, none lost, and each the printed period after the last.
reads() {
	local reader

	plug "$1"
	"$build/examples/read" >out &
	reader=$!
	await stream_has '^state: running' 0 "$2"
	# Past the default deadline, yet less than the default ring keeps.
	control step=110ms
	wait "$reader"

	has out "^simulated $1, every [1-9][0-9]* ns$"
	equal "$(grep -c '^at [0-9]* ns, lost 0$' out)" 10
	# An OA unit may begin with a report that the timer did not cause.
	awk 'NR == 1 { period = $4 }
	     NR > 3 && ($2 - last < 0.98 * period || $2 - last > 1.02 * period) { exit 1 }
	     { last = $2 }' out || fail "the records are not a period apart: $(cat out)"
}

test_dg2() { reads dg2 oag; }
test_lnl() { reads lnl oag; }
test_navi31() { reads navi31 spm; }

tap_main
