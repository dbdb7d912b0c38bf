#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The Intel selftests of this guest's GPU, beside the real driver. Those left out
# need the interrupt or a ring that only the sole driver has, or act out a reset
# or a suspend behind the driver's back; midstream.c has the driver do those.
#
# slow vm: --pci tgl,driver=i915
# slow vm: --pci lnl,driver=xe

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../../cli/tap.sh"

programs=$build/kselftest/gpuperf
model=tgl driver=i915
[[ ! -d /sys/module/xe ]] || model=lnl driver=xe

# Without the simulator, a test that cannot use this GPU fails.
rmmod gpuperf_sim
trap 'insmod "$GPUPERF_MODULES/gpuperf_sim.ko"' EXIT

# scripts/vm looks for WARN() and errors, and would miss a drm_warn().
count_complaints() {
	dmesg --level warn,err | grep -c "\] $driver " || true
}

# passes SELFTEST OPTIONS...: the harness's options exclude with capitals, and the first match wins.
passes() {
	local before

	before=$(count_complaints)
	(cd "$top" && "$programs/$1" "${@:2}") >out 2>&1 ||
		fail "$(grep -v '^ok\|RUN\| OK ' out)"
	has out '^# Totals: pass:[1-9][0-9]* fail:0 .* skip:0 '
	(($(count_complaints) == before)) || fail "$(dmesg --level warn,err | tail)"
}

test_config() {
	passes intel_config -v "$model"
}

test_faults() {
	passes intel_faults -v "${model}_oag" -v "${model}_stall"
}

test_formats() {
	local variant variants=()

	for variant in $("$programs/intel_formats" -l 2>&1 | grep -o "\<${model}_\w*"); do
		variants+=(-v "$variant")
	done
	passes intel_formats "${variants[@]}"
}

test_sets() {
	passes intel_sets -v "${model/tgl/tglgt2}"
}

test_shared() {
	local options=(-T a_stream_survives_what_the_owner_does_to_the_gpu)

	# The rig cannot count the pages that stay mapped beside the real xe.
	[[ $driver != xe ]] || options+=(-T entries_are_written_once_and_restored_at_removal)
	passes intel_shared "${options[@]}" -v "${model}_$driver"
}

test_stream() {
	passes intel_stream -T a_reset_is_a_gap_and_the_unit_is_programmed_again \
		-T a_reset_before_the_start_is_put_right -T the_interrupt_survives_a_loss_of_power \
		-T a_drain_costs_five_accesses -v "$model"
}

if [[ $model == lnl ]]; then
	test_stall() {
		passes intel_stall -T a_reset_is_a_gap_and_brings_back_no_old_record -v lnl_beside_xe
	}
else
	test_platforms() {
		passes intel_platforms -v tglgt2
	}
fi

tap_main
