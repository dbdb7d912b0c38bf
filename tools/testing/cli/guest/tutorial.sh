#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# vm: --kernel 6.12
# Each command of the manual's tutorial succeeds, and prints the lines that are shown after it.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../tap.sh"

# shown_in_order EXPECTED ACTUAL: "..." matches any words, and "~N" a number within 3% of N.
shown_in_order() {
	awk '
	function same(want, got) {
		if (want !~ /^~/)
			return want == got || want ":" == got || want "," == got
		want = substr(want, 2)
		return got + 0 >= want * 0.97 && got + 0 <= want * 1.03
	}
	function matches(words, count, w, f) {
		if (w > count)
			return f > NF
		if (words[w] == "...")
			return matches(words, count, w + 1, f) ||
			       (f <= NF && matches(words, count, w, f + 1))
		return f <= NF && same(words[w], $f) && matches(words, count, w + 1, f + 1)
	}
	FILENAME == ARGV[1] { lines[++total] = $0; next }
	found < total && matches(words, split(lines[found + 1], words), 1, 1) { found++ }
	END { exit found != total }' "$1" "$2" || fail "wanted: $(cat "$1")"$'\n'"got: $(cat "$2")"
}

test_the_tutorial() {
	local line commands=0

	trap 'gpuperf sim remove 0' EXIT
	touch shown out
	while read -ru 3 line; do
		if [[ $line != '$ '* ]]; then
			echo "$line" >>shown
			continue
		fi
		shown_in_order shown out
		: >shown
		run 0 sh -c "${line#'$ '}"
		commands=$((commands + 1))
	done 3< <(awk '/^[^ ]/ { inside = /code-block:: console/; next } inside && NF' \
		"$top/Documentation/tutorial.rst")
	shown_in_order shown out
	equal "$commands" "$(grep -c '^ *\$ ' "$top/Documentation/tutorial.rst")"
	has after.html GpuBusy
}

tap_main
