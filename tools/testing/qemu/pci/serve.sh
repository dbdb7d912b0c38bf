#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# gpuperf serve beside amdgpu's stand-in, and the list of GPUs to attach at boot.
# slow vm: --kernel 6.12 --pci navi31 --pci dg2

# shellcheck source=tools/testing/cli/live.sh
. "$(dirname "$0")/../../cli/live.sh"
# shellcheck source=tools/testing/cli/serve.sh
. "$(dirname "$0")/../../cli/serve.sh"

radeon=0000:01:00.0 arc=0000:02:00.0
level=/sys/bus/pci/devices/$radeon/power_dpm_force_performance_level

clean_up() {
	cat log
	jobs -p | xargs -r kill -KILL 2>/dev/null || true
}

# The stand-in has one pstate and one VMID, so stat gets reports only if serve gave up both.
test_a_radeon_yields_to_stat_and_resumes() {
	trap clean_up EXIT
	serve -I 200ms --counters -D "$radeon"
	await serves busy_ratio 'unit="spm"'
	equal "$(<"$level")" profile_peak

	begin -D "$radeon" -s Cache --format json
	await serves unmeasured_seconds_total 'cause="yield"' '.*[1-9].*'
	await serves '(busy_ratio|cycles_total)' 'unit="spm"' nothing
	serves up "$radeon" 1
	end
	holds_true '.[0] | .reports > 0 and (.metrics.L2HitRate | . > 74 and . < 76)'

	# The model counts 61 of 64 busy clocks, at a load of 75%.
	await serves busy_ratio 'unit="spm"' '0\.71.*'
	equal "$(<"$level")" profile_peak
	stop_serving
	equal "$(<"$level")" auto
}

# listing STATUS ADDRESS TEXT: offer the GPU to a list, whose escapes are expanded.
listing() {
	printf '%b' "$3" >list
	run "$1" gpuperf attach --if-listed list "$2"
}

# attaches STATUS ADDRESS TEXT
attaches() {
	gpuperf detach "$2"
	listing "$@"
	has out '^/dev/gpuperf'
}

test_a_list_takes_names_as_other_tools_spell_them() {
	local name

	for name in 1:0.0 00000000:01:00.0 '[1002:744C]' 0x1002:0x744c AMDGPU; do
		attaches 0 "$radeon" "\\xef\\xbb\\xbf# mine\\r\\n\\r\\n\\t$name \\r\\n"
	done
	attaches 0 "$arc" 'tgl, DG2'
	attaches 1 "$radeon" '01:00.0 VGA compatible controller: Navi 31\n'
}

test_a_list_names_a_word_that_can_never_match() {
	local name

	gpuperf detach "$radeon"
	for name in navi31 card0 0 01:00 '"all"' ';' GPUS=all; do
		listing 1 "$radeon" "$name all\\n"
		has err "'$name' cannot name a GPU at boot"
		empty "$(<out)"
	done
	listing 0 "$radeon" '0001:01:00.0\n01:00.1\n1002:744d\nxe\ndg2\n# all\n'
	empty "$(<out)"
	listing 1 "$radeon" 'navi31\nall'
	has out '^/dev/gpuperf'
}

tap_main
