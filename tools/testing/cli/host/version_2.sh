#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Recordings of format version 2, which every later release must read. Never make them again.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../tap.sh"

data=$top/tools/testing/data

# A simulated lnl with noise, contexts and idle time. The figures are from the same run, unpacked.
test_packed_reports() {
	run 0 gpuperf report "$data/version-2.gpr" --format json
	empty "$(cat err)"
	equal "$(jq -c '[.reports, .metrics["GpuCoreClocks", "IA_VERTEX", "GPU_MEMORY_BYTE_READ"]]' out)" \
		'[150,7786667,3679726,102154010]'
}

# A simulated navi31, with -z. The figures are from a recording of its 434 samples.
test_summed_reports() {
	run 0 gpuperf report "$data/version-2-sums.gpr" --format json
	empty "$(cat err)"
	equal "$(jq -c '[.reports, .metrics["GpuTime", "GpuCoreClocks", "L0Requests", "L2Misses"]]' out)" \
		'[4,2998290,7108920,171111831,9477959]'
}

# 1,000 synthetic reports, 640 us apart, in very small sections. The wall clock gains an hour at
# report 300, beside a fact of no known kind.
test_the_index_facts_and_origin() {
	local file=$data/version-2-index.gpr

	run 0 gpuperf report "$file" --time 512ms, --wall-clock --format json
	empty "$(cat err)"
	equal "$(jq -c '[.time, .reports, .gap, .metrics.Bytes]' out)" \
		"[\"2025-03-09T15:05:00.512000Z\",199,[],$((199 * 245760))]"
	run 0 gpuperf list "$file" --format csv
	has out '^2025-03-09T14:05:00.000000Z,bench,6.12.0,game,0.2.0,tgl,8086:9a49,synth,gpuperf,i915,'

	# Only a reader that follows the index can miss damage to the earlier reports.
	cp "$file" damaged
	printf x | dd of=damaged bs=1 seek=6000 conv=notrunc status=none
	run 0 gpuperf report damaged
	has err 'is damaged'
	run 0 gpuperf report damaged --time 512ms,
	empty "$(cat err)"
}

tap_main
