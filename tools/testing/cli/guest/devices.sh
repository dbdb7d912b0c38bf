#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# gpuperf sim and list.

# shellcheck source=tools/testing/cli/live.sh
. "$(dirname "$0")/../live.sh"

test_gpus_come_and_go() {
	trap unplug EXIT
	run 0 gpuperf list
	has err "gpuperf sim add MODEL"
	run 1 gpuperf stat
	has err "has no GPU.*gpuperf attach ADDRESS"

	run 0 gpuperf sim add DG2:0x56a5,gpu_mhz=800 navi31
	equal "$(xargs <out)" "/dev/gpuperf0 /dev/gpuperf1"
	equal "$(truth gpu_mhz)" 800
	run 0 gpuperf list devices --format csv
	has out '^0,dg2,acmgt1,8086:56a5,.*,true,false,oag,gpuperf,,,$'
	has out '^1,navi31,.*,true,.*,spm,gpuperf,,,$'
	run 0 gpuperf list -D NAVI31 --format json
	holds_true '.[0] | length == 1 and .[0].device == 1 and .[0].simulated'

	run 0 gpuperf sim remove 0
	[[ ! -e /dev/gpuperf0 && -e /dev/gpuperf1 ]] || fail "the wrong GPU went"
	run 1 gpuperf sim remove 0
	has err "no GPU '0'"
}

test_a_bad_model_is_explained_and_leaves_nothing() {
	run 1 gpuperf sim add nvai31
	has err "did you mean 'navi31'.* dg2 "
	run 1 gpuperf sim add dg2,lode=3
	has err lode
	empty "$(compgen -G "$sims/gpu*" || true)"
}

test_sets_and_metrics_are_listed() {
	plug tgl navi21 lnl
	run 0 gpuperf list sets --format csv
	# The file's own sets, and the built-in one.
	equal "$(grep -c ',oag,[0-9]*,false,' out)" "$(grep -c '<set ' "$build/metrics/mesa/oa-tglgt2.xml")"
	has out ',oag,[0-9]+,true,'
	run 0 gpuperf list metrics -s renderbasic
	has out ' GpuBusy +RenderBasic +percent +The percentage of time'
	run 0 gpuperf list metrics
	equal "$(grep -c ' GpuTime ' out)" 1
	run 0 gpuperf list sets -D 1
	has out ' Cache +spm '
	run 1 gpuperf list metrics -s RenderBasik
	has err "did you mean '?RenderBasic.*gpuperf list sets"
	run 0 gpuperf list metrics -D lnl -u stall
	has err "no sets or metrics; 'gpuperf stat -u stall'"
}

test_a_node_must_be_the_drivers() {
	plug tgl
	run 1 unshare -m sh -c 'mount --bind /dev/null /dev/gpuperf0 && gpuperf list'
	has err "/dev/gpuperf0 is not the driver's"
}

test_missing_rights_name_the_remedy() {
	plug tgl
	run 1 setpriv --bounding-set -all --inh-caps -all gpuperf stat
	has err "needs CAP_PERFMON; run as root"
}

test_attach_explains_a_bad_address() {
	run 1 gpuperf attach nonsense
	has err nonsense
	run 1 gpuperf detach 0000:7f:00.0
	[[ -s err ]] || fail "detach said nothing"
}

tap_main
