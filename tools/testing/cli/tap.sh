# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# TAP for shell tests. Source this, define functions named test_*, and end with
# tap_main. Each runs under "set -e", in an empty directory of its own, and its
# output is shown only if it fails. GPUPERF_TEST names a single one to run.

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../..")
build=${GPUPERF_BUILD:-$top/build}
PATH=$PATH:$build/bin:$build/tests/helpers:$build/examples

fail() {
	echo "$*" >&2
	exit 1
}

# run STATUS COMMAND...: expect that exit status, and leave the output in "out" and "err".
run() {
	local expected=$1 status=0
	shift

	"$@" >out 2>err || status=$?
	[[ $status == "$expected" ]] || fail "$* gave $status, not $expected: $(cat err)"
}

# equal ACTUAL EXPECTED
equal() {
	[[ $1 == "$2" ]] || fail "line ${BASH_LINENO[0]}: got '$1', expected '$2'"
}

# has FILE REGEX
has() {
	grep -qE -- "$2" "$1" || fail "no '$2' in $1: $(head -n 40 "$1")"
}

# lacks FILE REGEX
lacks() {
	[[ -f $1 ]] || fail "$1 does not exist"
	! grep -E -- "$2" "$1" || fail "'$2' is in $1"
}

tap_run_one() {
	set -eEo pipefail
	trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR
	cd "$2" || exit
	"$1"
}

tap_main() {
	local tests name dir number=0 failed=0 result

	set +e
	mapfile -t tests < <(compgen -A function test_ | grep -E "${GPUPERF_TEST-}")
	echo "1..${#tests[@]}"
	for name in "${tests[@]}"; do
		dir=$(mktemp -d)
		# Testing the status here would switch "set -e" off in the test.
		(tap_run_one "$name" "$dir") >"$dir.log" 2>&1 </dev/null
		result=$?
		if ((result)); then
			awk '{ print "# " $0 }' "$dir.log"
			printf 'not '
			failed=1
		fi
		echo "ok $((++number)) ${name#test_}"
		rm -rf "$dir" "$dir.log"
	done
	exit "$failed"
}
