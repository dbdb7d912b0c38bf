#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# The manual names tests as ``suite: test``, and each must exist.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../cli/tap.sh"

all_exist() {
	local suite name

	grep -oE "\`\w+: \w+\`" "$top/Documentation/$1" |
		tr -d '`:' | grep -v ' test$' | sort -u >named
	has named .
	while read -r suite name; do
		grep -rqE --include="$suite".{c,sh} "\b(test_)?$name\b" "$top"/{tools/testing,drivers} ||
			echo "$suite: $name"
	done <named >missing
	lacks missing .
}

test_guarantees() { all_exist guarantees.rst; }
test_upstream_tests() { all_exist upstream-tests.rst; }

tap_main
