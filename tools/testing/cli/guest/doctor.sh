#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# gpuperf doctor names the step that each fault breaks.

# shellcheck source=tools/testing/cli/live.sh
. "$(dirname "$0")/../live.sh"

# finds STEP MODEL SETTINGS: that step fails, with a remedy, and no other does.
finds() {
	plug_real "$2,expect_violations"
	control "$3"
	run 1 gpuperf doctor
	has out "^FAIL  $1  "
	has out '^ +remedy: +[a-z]'
	has out '^[0-9]+ checks, 1 failed$'
}

test_sound_gpus_pass() {
	plug_real dg2 lnl navi31
	run 0 gpuperf doctor
	lacks out FAIL
	has out '^pass  TestOa ratios +8 counters'
	equal "$(grep -c '^pass  interrupt' out) $(grep -c '^pass  first report' out)" "2 3"
	has out '^gpuperf1: lnl lnl 8086:64a0 .*simulated'
	run 0 gpuperf doctor -D lnl -u oam0
	has out 'oam0 is free'
}

test_no_gpu() {
	run 1 gpuperf doctor
	has out '^FAIL  device '
}

test_no_module() {
	run 1 unshare -m sh -c 'mount -t tmpfs none /sys/class && mount -t tmpfs none /sys/kernel &&
		mkdir /sys/kernel/security &&
		echo "none [integrity] confidentiality" >/sys/kernel/security/lockdown && gpuperf doctor'
	has out '^FAIL  module '
	has out '^FAIL  lockdown +integrity'
	has out mokutil
}

test_no_rights() {
	plug_real tgl
	run 1 setpriv --bounding-set -all --inh-caps -all gpuperf doctor
	has out '^FAIL  permissions .*CAP_PERFMON'
}

test_off_the_bus() { finds registers tgl gone; }
test_asleep() { finds forcewake dg2 hang=forcewake; }
test_wrong_crystal() { finds "timestamp rate" tgl drift_ppm=50000; }
test_another_driver() { finds start dg2 foreign.oag=1; }
test_unmappable() { finds "buffer mapping" dg2 dma_error; }
test_silent() { finds "first report" lnl silent; }
test_gated() { finds counting navi31 gated; }
test_stuck() { finds stop tgl hang=disable; }
test_no_interrupt() { finds interrupt dg2 drop_irq; }
test_wrong_ratio() { finds "TestOa ratios" tgl rate.oag.B3=0; }

test_a_bad_set_is_counted() {
	plug_real tgl
	sed '0,/address="0x00009888"/s//address="0x00002000"/' \
		"$build/metrics/igt/xe/oa-tglgt2.xml" >bad.xml
	run 1 gpuperf doctor --all-sets --metrics-file bad.xml
	has out '^FAIL  RenderBasic .*register 0x2000'
	equal "$(tail -n 1 out)" "3 sets, 1 failed"
	control gated
	run 1 gpuperf doctor --all-sets --sample 1 --metrics-file "$build/metrics/igt/xe"
	has out 'is not counting'
	equal "$(tail -n 1 out)" "3 sets, 1 failed"
}

tap_main
