#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Under Debian's own xe, a context gets its process's name only if fdinfo bears that out.
#
# slow vm: --pci lnl,driver=xe
# slow vm: --no-modules --pci lnl,driver=xe --kernel newest

# shellcheck source=tools/testing/upstream/drivers/lib/processes.sh
. "$(dirname "$0")/lib/processes.sh"

contexts='map(select(.context | startswith("0x")))'
mailbox set load=0

# per_context COMMAND...: its output goes to "clients", and the result to "result".
per_context() {
	gpuperf stat -s RenderBasic --per-context --format json -o result -- "$@" >clients
}

# has_its_time PERCENT: the one row with that process's name has its time, within 0.1 ms.
has_its_time() {
	holds_true "$(process "$(pid_of "$1")") | .process == \"submit\" and
		(.elapsed_ns - $(had "$1") | fabs) < 1e5)" result
}

test_new_contexts_are_named() {
	per_context submit -p 20 -n 100 20 50
	has_its_time 20
	has_its_time 50
}

test_older_contexts_are_named_in_a_recording() {
	start_clients 2 submit -p 20 20 50
	run 0 gpuperf record -s RenderBasic -d 3s -o both.gpr
	run 0 gpuperf report both.gpr --per-context -m GPU_BUSY --format json
	holds_true "$contexts | sort_by(.elapsed_ns) | map(.pid) == [$(pid_of 20), $(pid_of 50)]"
	run 0 gpuperf report both.gpr --per-context -m GPU_BUSY
	has out "^context 0x[0-9a-f]+ of submit \(pid $(pid_of 50)\), "
	run 0 gpuperf report both.gpr --per-context -m GPU_BUSY --format csv
	has out ',context,pid,process,GPU_BUSY$'
	has out ",0x[0-9a-f]+,$(pid_of 20),submit,"
}

# The first mask swaps the two ids, and the second gives ids that nobody has.
test_a_guc_with_other_ids_gives_no_names() {
	local ids mask

	start_clients 2 submit -p 20 20 50
	run 0 gpuperf stat -s RenderBasic --per-context -d 500ms --format json
	ids=$(gojq -rs "$contexts | map(.context) | join(\" ^ \")" out)
	trap 'mailbox set guc_id_xor=0; stop_clients' EXIT
	for mask in $(((ids) >> 7)) 0x1234; do
		mailbox set "guc_id_xor=$mask"
		run 0 gpuperf stat -s RenderBasic --per-context -d 2s --format json
		holds_true "$contexts | length == 2 and all(has(\"pid\") and .pid == null)"
	done
}

test_an_id_of_two_processes_is_named_only_by_interval() {
	run 0 gpuperf record -s RenderBasic -o turns.gpr -- sh -c \
		'submit -p 20 -n 100 20; sleep 0.5; submit -p 20 -n 100 50'
	mv out clients
	run 0 gpuperf report turns.gpr -m GPU_BUSY --per-context --format json
	holds_true "$contexts | length == 1 and .[0].pid == null"
	run 0 gpuperf report turns.gpr -m GPU_BUSY --per-context -I 200ms --format json
	holds_true "$contexts | map(.pid | numbers) |
		.[0] == $(pid_of 20) and .[-1] == $(pid_of 50) and . == sort"
}

tap_main
