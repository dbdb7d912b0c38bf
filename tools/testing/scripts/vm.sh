#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# scripts/vm: what goes in and comes out, and that every kind of fault fails it.
# shellcheck disable=SC2016

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../cli/tap.sh"

vm=("$top/scripts/vm" --no-build --no-modules --timeout 300)

test_arguments_streams_and_status_pass_unchanged() {
	mkdir "it's a, \"dir\""
	cd "it's a, \"dir\""
	head -c 1000000 /dev/urandom >in
	run 7 "${vm[@]}" -- sh -c 'printf "[%s]" "$@" "$PWD" >seen; id -u >user
		touch /usr/x 2>refused; cat >/dev/stdout; head -c 999 in >&2
		sleep 600 & exit 7' - 'a  b' '' "'\"\$x*" $'new\nline' < <(cat in)
	cmp in out
	cmp <(head -c 999 in) err
	equal "$(<seen)" "[a  b][]['\"\$x*][new"$'\n'"line][$(pwd -P)]"
	equal "$(<user)" 0
	has refused 'Read-only'
}

test_a_terminal_is_passed_on() {
	echo 'stty size; [ -t 0 ] && [ -t 2 ] && : </dev/tty && echo controlled' >job
	echo "exec <&1; stty rows 31 cols 97; ${vm[*]@Q} -- sh job" >outer
	socat -u EXEC:"bash outer",pty,setsid,ctty,stderr - >out
	has out '^31 97'
	has out '^controlled'
}

test_a_kernel_warning_fails() {
	run 125 "${vm[@]}" -- sh -c 'echo "<4>WARNING: made up by a test" >/dev/kmsg'
	has err 'made up by a test'
	empty "$(<out)"
}

test_a_graphics_drivers_error_fails() {
	run 125 "${vm[@]}" -- sh -c 'echo "<3>[drm] *ERROR* made up by a test" >/dev/kmsg'
	has err 'made up by a test'
}

test_silence_fails() {
	run 125 "${vm[@]}" -- sh -c 'echo o >/proc/sysrq-trigger; sleep 600'
	has err 'without a result'
}

test_closed_output_ends_it_quietly() {
	{ "${vm[@]}" -- sh -c 'while echo y; do sleep 0.1; done' 2>err || echo $? >status; } |
		head -n 1 >out
	equal "$(<out) $(<status) $(<err)" 'y 141 '
}

test_a_hang_fails() {
	run 124 "${vm[@]}" --timeout 2 -- sleep 600
	has err 'no result after 2 s'
}

test_bad_options_are_explained() {
	run 1 "${vm[@]}" --sim
	has err 'needs a value'
	run 1 "${vm[@]}" --kernel 2.6 -- true
	has err 'choose 6.12'
	run 1 "${vm[@]}" --timeout soon -- true
	has err 'whole numbers'
	run 1 "${vm[@]}" --pci tgl,driver=amdgpu -- true
	has err 'must be i915 or xe'
	run 1 "${vm[@]}" --debug --pci lnl,driver=xe -- true
	has err 'do not load in the debug kernel'
	run 1 "${vm[@]}" --pci lnl,driver=xe --pci dg2,owner=xe -- true
	has err 'one or the other'
}

tap_main
