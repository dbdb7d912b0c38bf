#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# What an AMD board lacks is no count of zero, and a level is no count at all.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../tap.sh"

on() {
	DRIVER_CLI_INSTANT=1 driver_cli "$@" 3>/dev/null
}

# The second processor of the first array has the L0 caches 2 and 3.
harvested=navi33,fused_wgps.0.0=2

test_a_fused_off_instance_is_left_out() {
	run 0 on "$harvested" stat -m L0Requests -n 2 --per-instance --format json
	jq -e '.metrics | has("L0Requests[2]") or has("L0Requests[3]") | not' out
	jq -e '.metrics | length == 1 + 30 and all(. > 0) and add == 2 * .L0Requests' out
}

test_so_is_a_fused_off_l2_slice() {
	run 0 on navi33,l2_disabled=0xc0 stat -m L2Requests -n 2 --per-instance --format json
	jq -e '.metrics | length == 1 + 6 and all(. > 0)' out
}

test_so_are_its_way_to_memory_and_a_render_back_end() {
	run 0 on navi33,l2_disabled=0xc0,rb_disabled=0x12 stat -n 2 --per-instance --format json \
		-m GCEA_SARB_DRAM_SIZED_REQUESTS,DB_OP_PIPE_BUSY
	jq -e '.metrics | length == 2 * (1 + 6) and all(. > 0)' out
	jq -e '.metrics | has("DB_OP_PIPE_BUSY[1]") or has("DB_OP_PIPE_BUSY[4]") | not' out
}

test_a_fused_off_instance_that_is_named_has_no_value() {
	run 0 on "$harvested" stat -m 'TCP:9[1],TCP:9[2]' -n 2 --format json
	jq -e '[.metrics[]] | .[0] > 0 and .[1] == null' out
	jq -e '.fused_off == [.metrics | keys_unsorted[1]]' out
	has err 'no value, since the instance is fused off'
	run 0 on "$harvested" stat -m 'TCP:9[1],TCP:9[2]' -n 2
	has out 'TCP:.*\[2\].*\(fused off\)'
}

# The load is steady, so a level that is taken for a running count would gain nothing, or wrap.
test_a_level_is_integrated_over_time() {
	run 0 on navi33 stat -m SQ_WGP:7 -d 4ms -I 1ms --format json
	jq -se '[.[].metrics["SQ_WGP:0x7"]] | min > 0 and max < 1.2 * min' out
}

tap_main
