#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The library's totals, count for count against the model's truth.

# shellcheck source=tools/testing/cli/live.sh
. "$(dirname "$0")/../live.sh"

# counts METRIC KEY [FACTOR]: the metric is the truth, which is not 0, times the factor.
counts() {
	local wanted

	wanted=$(($(truth "$2") * ${3-1}))
	((wanted)) || fail "the model counted no $2"
	has out "\"metrics\": ?\\{([^}]*, ?)?\"$1\": ?${wanted}[,}]"
}

# Five seconds wrap the 32-bit clock again, after every counter has wrapped at the start.
test_32_and_40_bit_counters() {
	plug dg2,counters=-1000
	during step=5s -s RenderBasic --format json
	counts GpuCoreClocks total.oag.clocks
	counts VsThreads total.oag.A1
	counts CsThreads total.oag.A4
	counts SamplesWritten total.oag.A26 4
	counts SamplerTexels total.oag.A28 4
	counts ShaderBarriers total.oag.A35
}

test_64_bit_counters() {
	plug lnl,counters=-1000
	during step=1s -s RenderBasic --format json
	counts GpuCoreClocks total.oag.clocks
	counts IA_VERTEX total.oag.PEC33
	counts GPU_MEMORY_BYTE_READ total.oag.PEC57 2
}

test_spm_sums() {
	plug navi21,se_mask=0xd
	during step=1ms -s Full --format json
	counts GpuCoreClocks total.CPG.all.0
	counts L0Requests total.TCP.all.9
	counts L2Misses total.GL2C.all.43
	counts InstCacheHits total.SQG.all.300
	counts PcieBytes total.EA.all.57 32
}

tap_main
