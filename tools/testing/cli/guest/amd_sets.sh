#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The built-in AMD sets on every chip: their sizes, and what each event really counts.

# shellcheck source=tools/testing/cli/live.sh
. "$(dirname "$0")/../live.sh"

# Events in 1,000 busy clocks of the model's first instance. A wrong number gives another rate.
rates='{
	"L0Requests": 400, "L0Misses": 80, "L1Requests": 250, "L1Misses": 150,
	"L2Requests": 360, "L2Misses": 90,
	"ScalarCacheHits": 270, "ScalarCacheMisses": 20, "ScalarCacheDuplicates": 10,
	"InstCacheHits": 768, "InstCacheMisses": 24, "InstCacheDuplicates": 8,
	"LdsConflictCycles": 120,
	"MemoryReads32": 10, "MemoryReads64": 25, "MemoryReads96": 5, "MemoryReads128": 35,
	"MemoryWrites": 30, "MemoryWrites64": 20, "DramTransfers": 260, "PcieTransfers": 5,
	"MemoryUnitBusyCycles": 600, "MemoryUnitStallCycles": 70,
	"RayTriangleTests": 10, "RayBoxTests16": 30, "RayBoxTests32": 20
}'

# Before GFX11, one sequencer counts for an engine's ten processors.
gfx10_3='with_entries(if .key | test("^(Scalar|Inst|Lds)") then .value *= 10 else . end)'
gfx10="$gfx10_3"' | del(.RayTriangleTests, .RayBoxTests16, .RayBoxTests32)'
gfx12='del(.L1Requests, .L1Misses, .MemoryReads96, .DramTransfers, .PcieTransfers) + {
	MemoryReads128: 5, MemoryReads256: 35, DramReads: 900, DramWrites: 300,
	PcieReads: 4, PcieWrites: 2, WriteUnitStallCycles: 40 }'

# Prints the names of the events and metrics that are wrong. A null counts as 0.
# shellcheck disable=SC2016
faults='.metrics as $m |
	def n($name): $m[$name] // 0;
	def bytes($a; $b): [32, 64, 96, 128, 256] | map(. * n("\($a)\(.)\($b)")) | add;
	def share($part; $whole): 100 * $part / $whole;
	def level($l): share(n($l + "Requests") - n($l + "Misses"); $m[$l + "Requests"] // 1);
	def cache($c):
		share(n($c + "Hits"); n($c + "Hits") + n($c + "Misses") + n($c + "Duplicates"));
	def busy($name): share(n($name); $m.BusyCycles);
	($wanted | to_entries[] |
	 select(1000 * ($m[.key + "[0]"] // n(.key)) / $m.BusyCycles - .value | fabs > 0.9) | .key),
	({ L0HitRate: level("L0"), L1HitRate: level("L1"), L2HitRate: level("L2"),
	   InstCacheHitRate: cache("InstCache"), ScalarCacheHitRate: cache("ScalarCache"),
	   LdsBankConflict: (busy("LdsConflictCycles") / $simds),
	   MemoryUnitBusy: busy("MemoryUnitBusyCycles"),
	   MemoryUnitStalled: busy("MemoryUnitStallCycles"),
	   WriteUnitStalled: busy("WriteUnitStallCycles"),
	   FetchedBytes: (bytes("MemoryReads"; "") + bytes("GL2C_EA_RDREQ_COMPRESSED_"; "B")),
	   WrittenBytes: (64 * n("MemoryWrites64") +
			  if $m.GL2C_EA_WRREQ_32B then
				bytes("GL2C_EA_WRREQ_"; "B") + bytes("GL2C_EA_WRREQ_COMPRESSED_"; "B")
			  else 32 * (n("MemoryWrites") - n("MemoryWrites64")) end),
	   VideoMemoryBytes: (32 * (n("DramTransfers") + n("DramReads") + n("DramWrites"))),
	   PcieBytes: (32 * (n("PcieTransfers") + n("PcieReads") + n("PcieWrites"))),
	   RayBoxTests: (n("RayBoxTests16") + n("RayBoxTests32")) } |
	 to_entries[] | select(n(.key) - .value | fabs > 0.001) | .key)'

# samples SET BYTES [OPTION]
samples() {
	run 0 gpuperf stat -s "$1" "${@:3}" --ring-size 2M --format json -- sh -c \
		"echo step=100us >$sims/gpu0/control
		 cat /sys/kernel/debug/gpuperf/gpuperf0/spm/stream >stream"
	has stream "^report size: $2$"
}

# chip MODEL SIMDS CACHE-BYTES FULL-BYTES [CHANGE-TO-RATES]
chip() {
	local wrong

	plug "$1"
	samples Cache "$3"
	samples Full "$4" --per-instance
	wrong=$(jq -r --argjson simds "$2" "($rates | ${5-.}) as \$wanted | $faults" out)
	empty "$wrong"
}

test_navi10() { chip navi10 80 480 928 "$gfx10"; }
test_navi21() { chip navi21 160 864 2272 "$gfx10_3"; }
test_navi31() { chip navi31 192 1280 3392; }
test_navi33() { chip navi33 64 448 1152; }
test_strix() { chip strix 32 256 608; }
test_navi48() { chip navi48 128 928 6080 "$gfx12"; }

# The period is a number of clocks, so the heading may not promise it in time.
test_a_slow_clock() {
	plug navi31,gpu_mhz=100
	during step=10ms -s Cache --ring-size 2M --every-sample
	has out 'spm: Cache, every 6\.909us at full clock$'
	has out ', 61 reports, 0 lost'
	has out 'AvgGpuCoreFrequency +100 MHz'
}

test_a_fall_in_the_clock_loses_nothing() {
	plug navi31,gpu_mhz=100
	during step=10ms,gpu_mhz=20,step=30ms -s Cache --ring-size 2M --format json
	jq -e '.lost == 0 and .gaps == 0 and .measured_ns > 38e6' out
	lacks err 'lost|ring-size'
}

test_a_pause_of_the_core_is_a_gap_that_no_ring_would_avoid() {
	plug navi31,gpu_mhz=100
	during step=10ms,gfxoff,step=5ms,gfxoff=0,step=10ms -s Cache --ring-size 2M --format json
	jq -e '.gap == ["dropped"] and (.unmeasured_ns.dropped - 5e6 | fabs) < 5e5' out
	lacks err ring-size
}

test_other_boards() {
	plug navi31:0x744b navi48:0x7551
	run 0 gpuperf list devices --format csv
	has out '^0,navi31,navi31,1002:744b,'
	has out '^1,navi48,navi48,1002:7551,'
}

tap_main
