#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Every set that Mesa and IGT publish, each on its own platform.

# shellcheck source=tools/testing/cli/live.sh
. "$(dirname "$0")/../live.sh"

# loads MODEL CHIP FOLDER...: all are validated and a few sampled; in check-all, all of them.
loads() {
	local model=$1 file folder sets builtin=1 options=(--sample 4 --seed 1)

	[[ -z ${GPUPERF_SLOW-} ]] || options=()
	plug_real "$model"
	[[ ! -d /sys/kernel/debug/gpuperf/gpuperf0/oam0 ]] || builtin=2
	for folder in "${@:3}"; do
		file=$build/metrics/$folder/oa-$2.xml
		# Most of IGT's files for i915 are Mesa's, byte for byte.
		[[ $folder == mesa ]] || ! cmp -s "$file" "$build/metrics/mesa/oa-$2.xml" || continue
		run 0 gpuperf doctor --all-sets --metrics-file "$file" "${options[@]}"
		# The built-in sets come on top of the file's: one, and one for media units.
		sets=$(($(grep -c '<set ' "$file") + builtin))
		has out "^$((${#options[@]} && sets > 4 ? 4 : sets)) sampled"
		equal "$(tail -n 1 out)" "$sets sets, 0 failed"
	done
}

test_tglgt1() { loads tgl:0x9a60 tglgt1 mesa igt/i915 igt/xe; }
test_tglgt2() { loads tgl tglgt2 mesa igt/i915 igt/xe; }
test_rkl() { loads rkl rkl mesa igt/i915 igt/xe; }
test_adl() { loads adl adl mesa igt/i915 igt/xe; }
test_dg1() { loads dg1 dg1 mesa igt/i915 igt/xe; }
test_acmgt1() { loads dg2:0x56a5 acmgt1 mesa igt/i915 igt/xe; }
test_acmgt2() { loads dg2:0x56a3 acmgt2 mesa igt/i915 igt/xe; }
test_acmgt3() { loads dg2 acmgt3 mesa igt/i915 igt/xe; }
test_pvc() { loads pvc pvc igt/xe; }
test_mtlgt2() { loads mtl:0x7d45 mtlgt2 mesa igt/i915 igt/xe; }
test_mtlgt3() { loads mtl mtlgt3 mesa igt/i915 igt/xe; }
test_arlgt1() { loads arl:0x7d67 arlgt1 mesa; }
test_arlgt2() { loads arl arlgt2 mesa; }
test_lnl() { loads lnl lnl mesa igt/xe; }
test_bmg() { loads bmg bmg mesa igt/xe; }
test_ptl() { loads ptl ptl mesa; }

test_amd() {
	plug_real navi10 navi21 navi31 navi48
	run 0 gpuperf doctor --all-sets -D all
	equal "$(tail -n 1 out)" "47 sets, 0 failed"
}

tap_main
