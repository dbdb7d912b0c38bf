#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# scripts/test, on a small project of made-up suites: only a true pass may pass.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../cli/tap.sh"

# suite NAME SCRIPT
suite() {
	if [[ ! -d project ]]; then
		mkdir -p project/tools/testing/cli/host
		cp -r "$top/scripts" project
		cp "$top/tools/testing/cli/tap.sh" project/tools/testing/cli
		echo 'tools metric-files helpers examples:;@:' >project/Makefile
	fi
	echo "$2" >"project/tools/testing/cli/host/$1.sh"
}

# verdict STATUS LAST-LINE [ARGUMENT...]
verdict() {
	run "$1" env -u GPUPERF_BUILD -u GPUPERF_TEST project/scripts/test "${@:3}" cli/
	equal "$(tail -n 1 out)" "$2"
}

test_passes_are_added_up() {
	suite one 'printf "1..2\nok 1 a\nok 2 b\n"'
	suite two 'printf "1..1\nok 1 a\n1..1\nok 1 b\n"'
	verdict 0 '4 passed, 0 failed'
	has project/build/logs/cli.host.one.log '^ok 2 b$'
}

test_a_failure_is_named() {
	suite one 'printf "1..2\nok 1 a\n# the cause\nnot ok 2 b\n"; exit 1'
	verdict 1 '1 passed, 1 failed'
	has out 'not ok 2 b'
	has out 'the cause'
}

test_a_skip_fails() {
	suite one 'printf "1..2\nok 1 a\nok 2 b # SKIP no time\n"'
	suite nested 'printf "1..1\n    ok 1 part # SKIP\nok 1 a\n"'
	suite whole 'echo "1..0 # SKIP"'
	verdict 1 '2 passed, 3 failed'
}

test_a_missing_test_fails() {
	suite short 'printf "1..2\nok 1 a\n"'
	suite unplanned 'echo "ok 1 a"'
	suite silent :
	verdict 1 '2 passed, 3 failed'
}

test_a_crash_after_the_last_test_fails() {
	suite one 'printf "1..1\nok 1 a\n"; kill -SEGV $$'
	verdict 1 '1 passed, 1 failed'
	has out 'exit status 139'
}

test_a_hang_fails() {
	suite one 'printf "1..1\nok 1 a\n"; sleep 600'
	GPUPERF_TIMEOUT=2 verdict 1 '1 passed, 1 failed'
	has out 'timed out'
}

test_a_broken_build_fails() {
	suite one 'printf "1..1\nok 1 a\n"'
	echo 'tools metric-files helpers examples:;@false' >project/Makefile
	verdict 1 '1 passed, 1 failed'
}

test_a_guest_that_fails_after_its_suites_fails() {
	suite one $'# vm\x3a --sim dg2\nprintf "1..1\\nok 1 a\\n"'
	echo 'modules-6.12:;@:' >>project/Makefile
	# shellcheck disable=SC2016
	echo 'while [ "$1" != -- ]; do shift; done; shift; "$@"; exit 125' >project/scripts/vm
	verdict 1 '1 passed, 1 failed'
	echo 'exit 0' >project/scripts/vm
	verdict 1 '0 passed, 1 failed'
	has out 'never finished'
}

test_a_shell_test_stops_at_its_first_failure() {
	suite one '. tools/testing/cli/tap.sh
		test_good() { true; }
		test_bad() { false; true; }
		test_pipe() { false | true; }
		tap_main'
	verdict 1 '1 passed, 2 failed'
	verdict 0 '1 passed, 0 failed' -t good
	verdict 1 '0 passed, 1 failed' -t absent
}

test_a_pattern_must_match() {
	suite one :
	run 1 project/scripts/test nonsense
	has err "no suite matches 'nonsense'"
}

tap_main
