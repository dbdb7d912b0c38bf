#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# The files of the driver's core use one another in no circle.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../cli/tap.sh"

test_no_two_files_depend_on_each_other() {
	local source objects=()

	"$top/scripts/modules" 6.12 "$("$top/scripts/kernel/get" 6.12)/build"
	for source in "$top"/drivers/gpuperf/core/*.c; do
		objects+=("$(basename "$source" .c).o")
	done
	env -C "$build/modules/6.12/drivers/gpuperf/core" nm -APg "${objects[@]}" | awk '
		$3 == "U" { users[$2] = users[$2] " " $1; next }
		{ home[$2] = $1 }
		END {
			for (symbol in home)
				for (i = split(users[symbol], user); i; i--)
					print user[i], home[symbol]
		}' >uses
	has uses '^stream.o: hardware.o:$'
	tsort uses
}

tap_main
