# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# TAP for shell tests. Source this, define functions named test_*, and end with
# tap_main. Each runs under "set -e", in an empty directory of its own, and its
# output is shown only if it fails. GPUPERF_TEST names a single one to run.

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../..")
build=${GPUPERF_BUILD:-$top/build}
PATH=$PATH:$build/bin:$build/tests/helpers:$build/examples

# The shell ignores the status of a $(...) in an argument, so a failure also leaves a file.
fail() {
	echo "$*" >&2
	: >>"${tap_failed-/dev/null}"
	exit 1
}

# run STATUS COMMAND...: expect that exit status, and leave the output in "out" and "err".
run() {
	local expected=$1 status=0
	shift

	"$@" >out 2>err || status=$?
	[[ $status == "$expected" ]] || fail "$* gave $status, not $expected: $(cat err)"
}

# equal ACTUAL EXPECTED: neither may be blank, which is what a command that failed gives.
equal() {
	[[ $2 == *[![:space:]]* ]] || fail "line ${BASH_LINENO[0]}: nothing to compare '$1' with"
	[[ $1 == "$2" ]] || fail "line ${BASH_LINENO[0]}: got '$1', expected '$2'"
}

# empty ACTUAL
empty() {
	[[ -z $1 ]] || fail "line ${BASH_LINENO[0]}: got '$1', expected nothing"
}

# same FILE FILE: they are equal, and not empty.
same() {
	[[ -s $2 ]] || fail "$2 is empty"
	cmp "$1" "$2" || fail "$1 and $2 differ"
}

# has FILE REGEX
has() {
	[[ $2 ]] || fail "line ${BASH_LINENO[0]}: nothing to look for"
	grep -qE -- "$2" "$1" || fail "no '$2' in $1: $(head -n 40 "$1")"
}

# lacks FILE REGEX
lacks() {
	[[ -f $1 ]] || fail "$1 does not exist"
	! grep -E -- "$2" "$1" || fail "'$2' is in $1"
}

# await COMMAND...: try until it succeeds.
await() {
	local limit=$((SECONDS + 90))

	until tap_failed=/dev/null "$@" >/dev/null 2>&1; do
		((SECONDS < limit)) || fail "gave up waiting for: $*"
		sleep 0.05
	done
}

tap_run_one() {
	set -eEo pipefail
	trap 'echo "line $LINENO failed: $BASH_COMMAND" >&2' ERR
	cd "$2" || exit
	tap_failed=$2.failed
	"$1"
	[[ ! -e $tap_failed ]]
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
		rm -rf "$dir" "$dir.log" "$dir.failed"
	done
	exit "$failed"
}
