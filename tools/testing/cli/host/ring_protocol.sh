#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Model-check the ring's protocol, and show that each reordered step breaks it.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../tap.sh"

# verify MACRO...: leave what spin finds, with these macros defined, in "found".
verify() {
	cp "$top/tools/testing/spin/ring.pml" .
	spin "${@/#/-D}" -a ring.pml
	cc -w -DSAFETY -o pan pan.c
	./pan -m100000 >found
}

holds() {
	verify "$@"
	has found "errors: 0"
	lacks found "max search depth too small"
}

breaks() {
	verify "$@"
	has found "assertion violated"
}

test_hardware_writes_the_slots() { holds DIRECT; }
test_drain_copies_to_the_slots() { holds COPY; }
test_publishing_before_the_anchor_is_written_fails() { breaks FAULT_PUBLISH_FIRST; }
test_reusing_an_anchor_before_retiring_it_fails() { breaks COPY FAULT_REUSE_ANCHOR_FIRST; }
test_reusing_slots_before_retiring_them_fails() { breaks COPY FAULT_RELEASE_FIRST; }
test_checking_oldest_before_the_copy_fails() { breaks COPY FAULT_CHECK_OLDEST_FIRST; }
test_checking_the_report_before_the_copy_fails() { breaks FAULT_CHECK_REPORT_FIRST; }
test_checking_the_last_report_of_a_run_fails() { breaks FAULT_CHECK_LAST_REPORT; }

tap_main
