# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# TAP for one of IGT's test programs, in a guest beside the real driver.
#
# Every subtest must pass, except those that the suite names with igt_expect. Those
# must give the named outcome, so that the list cannot outlive its reasons.

top=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../../..")
declare -A igt_outcome igt_reason

# igt_expect OUTCOME REASON SUBTEST...: OUTCOME is SKIP or FAIL, or UNRUN for one that
# this guest does not start.
igt_expect() {
	local name

	for name in "${@:3}"; do
		igt_outcome[$name]=$1 igt_reason[$name]=$2
	done
}

# igt_main PROGRAM [REGEX]: run its subtests, or those that match. GPUPERF_TEST narrows them.
igt_main() {
	local program log name outcome names=() number=0 failed=0

	program=$("$top/tools/testing/upstream/igt/build")/$1
	while read -r name; do
		[[ $name =~ ${2-} && $name =~ ${GPUPERF_TEST-} ]] || continue
		if [[ ${igt_outcome[$name]-} == UNRUN ]]; then
			echo "# $1@$name is not run: ${igt_reason[$name]}"
		else
			names+=("$name")
		fi
	done < <("$program" --list-subtests)

	echo "1..${#names[@]}"
	log=$(mktemp)
	(IFS=, && exec "$program" --run-subtest "${names[*]}") >"$log" 2>&1 </dev/null
	for name in "${names[@]}"; do
		outcome=$(sed -nE "s/^Subtest $name: ([A-Z]+).*/\\1/p" "$log")
		if [[ $outcome != "${igt_outcome[$name]-SUCCESS}" ]]; then
			echo "# $1@$name gave ${outcome:-nothing}, not ${igt_outcome[$name]-SUCCESS}"
			sed -n "/^Starting subtest: $name\$/,/^Subtest $name: / s/^/# /p" "$log" | head -n 40
			[[ $outcome ]] || tail -n 10 "$log" | sed 's/^/# /'
			printf 'not '
			failed=1
		fi
		echo "ok $((++number)) $name${igt_reason[$name]+ (${igt_outcome[$name]}: ${igt_reason[$name]})}"
	done
	exit "$failed"
}
