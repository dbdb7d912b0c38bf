#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# No assertion of the shell tests passes on a value that is missing.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../cli/tap.sh"

# gives VERDICT CODE: a test that consists of CODE is "ok" or "not ok".
gives() {
	GPUPERF_TEST='' bash -c ". '$top/tools/testing/cli/live.sh'; . '$top/tools/testing/cli/recordings.sh'
		sims=/nowhere; test_it() { $2; }; tap_main" >tap || true
	has tap "^$1 1 it$"
}

test_values() {
	gives ok 'equal 0 0; empty ""; within 0.5 0 1'
	gives 'not ok' 'equal "" ""'
	gives 'not ok' 'equal " " " "'
	gives 'not ok' 'empty 0'
	gives 'not ok' 'within none 0 1'
}

test_files() {
	gives ok 'echo "{}" >out; same out out; has out .; holds_true "all(true)"'
	gives 'not ok' ': >out; same out out'
	gives 'not ok' 'echo 1 >out; has out ""'
	gives 'not ok' ': >out; holds_true "all(false)"'
}

# shellcheck disable=SC2016
test_a_failure_inside_a_substitution() {
	local fixture=$top/tools/testing/data/version-1.gpr

	gives ok "equal \"\$(field '$fixture' simulated | uniq)\" true"
	gives 'not ok' "equal \"\$(field '$fixture' absent)\" \"\$(field '$fixture' missing)\""
	gives 'not ok' 'equal "0 $(field absent reports)" "0 $(truth reports)"'
	gives 'not ok' 'equal "0$(truth reports)" 0'
}

tap_main
