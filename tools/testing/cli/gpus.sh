# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Simulated GPUs for guest tests. Source it in place of tap.sh.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "${BASH_SOURCE[0]}")/tap.sh"

sims=/sys/kernel/config/gpuperf-sim

# Each file that a program opens as it starts costs several round trips to the
# host, and those took most of a test's time. So keep the usual ones in the guest.
stage() {
	local dir=/run/staged programs libraries

	if [[ ! -d $dir ]]; then
		mapfile -t programs < <(type -P cat cmp grep mkdir mktemp rm rmdir sh sleep tail)
		mapfile -t libraries < <(ldd "${programs[@]}" "$build/bin/gpuperf" |
			awk '$2 == "=>" && !seen[$3]++ { print $3 }')
		mkdir $dir
		cp "${programs[@]}" "${libraries[@]}" $dir
	fi
	export PATH=$dir:$PATH LD_LIBRARY_PATH=$dir LC_ALL=C
}
[[ ! ${GPUPERF_MODULES-} ]] || stage

# plug SPEC...: GPUs 0, 1 and so on, with stepped clocks, until the test ends.
plug() {
	local spec number=0

	trap unplug EXIT
	for spec; do
		mkdir "$sims/gpu$number"
		echo "$spec,clock=stepped" >"$sims/gpu$number/model"
		echo 1 >"$sims/gpu$number/live"
		number=$((number + 1))
	done
}

unplug() {
	local gpu

	for gpu in "$sims"/gpu*; do
		[[ ! -d $gpu ]] || rmdir "$gpu"
	done
	wait
}

# control SETTINGS [GPU]
control() {
	echo "$1" >"$sims/gpu${2-0}/control"
}

# truth KEY [GPU]
truth() {
	{ echo "$1" >"$sims/gpu${2-0}/query" && cat "$sims/gpu${2-0}/query"; } ||
		fail "the model has no $1"
}
