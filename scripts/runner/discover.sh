# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Find the suites from their sources, so that one that fails to build is missed.
# Each function prints lines of "SUITE [OPTIONS FOR scripts/vm]".

# stem FILE: its suite's name.
stem() {
	local name=${1#tools/testing/}

	name=${name/selftests\/gpuperf/selftests}
	echo "${name%.*}"
}

# guest_options FILE: the OPTIONS of each comment "vm: OPTIONS" in it, and among
# the slow suites those of each "slow vm: OPTIONS".
guest_options() {
	sed -nE "s,^[ /*#]*(${slow:+slow })?vm: (--.*[^ */]).*,\\2,p" "$1"
}

# guests FILE OPTIONS: a run for each such comment.
guests() {
	guest_options "$1" |
		awk -v name="$(stem "$1")" -v options="$2" '{
			label = $0
			gsub(/--(pci|sim|kernel) |--/, "", label)
			gsub(/[^[:alnum:].=]+/, "+", label)
			print name "@" label, options, $0
		}'
}

# There is no 32-bit library, nor any 32-bit copy of what it links.
uses_library() {
	grep -qFf <(cd tools/lib/include && printf 'include <%s>\n' gpuperf/*.h) "$1"
}

# The sanitizers slow a guest tenfold, so a selftest with the comment "check: stock"
# meets them only among the slow suites. One with "check: vm only" runs in no guests
# but those that it names.
selftests() {
	local file name

	for file in tools/testing/selftests/gpuperf/*.c; do
		name=$(stem "$file")
		if grep -q 'check: vm only$' "$file"; then
			guests "$file" ''
			continue
		elif [[ $slow ]] || ! grep -q 'check: stock$' "$file"; then
			echo "$name --debug"
		elif uses_library "$file"; then
			echo "$name --kernel 6.12"
		fi
		guests "$file" --debug
		if [[ $slow && $(guest_options "$file") == *--cpus* ]]; then
			echo "$name@kcsan --kernel kcsan $(guest_options "$file")"
		fi

		if uses_library "$file"; then
			continue
		elif ! grep -q fail-nth "$file"; then
			echo "selftests32/${name#*/} --kernel 6.12"
		elif [[ $slow ]]; then
			# Debian's kernels cannot inject faults.
			echo "selftests32/${name#*/} --debug"
		fi
	done
}

discover() {
	local file check

	# With a cold cache these are the longest, and would leave a processor idle at the end.
	for check in $(scripts/lint --list); do
		echo "lint/$check"
	done
	selftests
	for file in tools/testing/qemu/pci/*.{c,sh}; do
		guests "$file" --debug
	done
	grep -ohE 'gpuperf_\w+_kunit\.o' /dev/null drivers/gpuperf/*/{,tests/}Kbuil[d] | sort -u |
		sed -E 's,gpuperf_(.*)_kunit\.o,kunit/\1 --debug,' || true
	for file in tools/testing/upstream/{drivers,igt}/*.{c,sh}; do
		guests "$file" ''
	done
	for file in tools/testing/cli/guest/*.sh; do
		guests "$file" '' | grep . || echo "$(stem "$file") --kernel 6.12"
	done
	for file in ${slow:+tools/testing/slow/*.sh} tools/testing/{scripts,cli/host}/*.sh \
		tools/testing/{unit,fuzz}/*.c; do
		guests "$file" '' | grep . || stem "$file"
	done
}
