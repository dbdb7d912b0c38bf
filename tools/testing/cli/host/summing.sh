#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# AMD's samples, summed to the period, on the whole driver and the model.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../tap.sh"

# The command takes none of the GPU's time, so that two runs see the same samples.
on_navi31() {
	DRIVER_CLI_INSTANT=1 driver_cli navi31,noise=20 "$@" 3>/dev/null
}

results() {
	gpuperf report "$1" --per-instance --format json | jq -c '.metrics, .gap, .problems'
}

test_a_default_recording_is_small_and_has_the_totals_of_every_sample() {
	run 0 on_navi31 record -s Full -d 200ms -o sums
	has err 'wrote 21 simulated reports .* 0 lost, 0 gaps'
	run 0 on_navi31 record -s Full -d 200ms --every-sample -o samples
	has err 'wrote [0-9]{5} simulated reports .* 0 lost, 0 gaps'
	(($(stat -c %s sums) < 2000000 / 5)) || fail "$(stat -c %s sums) bytes in 200 ms"

	results sums >summed
	results samples >sampled
	has summed '"L2Misses\[23\]":[1-9]'
	same summed sampled
}

test_the_period_is_the_one_asked_for() {
	run 0 on_navi31 stat -p 1ms -n 6 -m GpuTime --each --format json
	jq -es 'length == 5 and all(.period_ns == 1e6 and (.elapsed_ns - 1e6 | fabs) < 2e4)' out
	run 0 on_navi31 stat -p 2us -n 6
	has out 'every [12][.0-9]*us at full clock'
}

# The span ends just after a switch, so the last turn has one sample, and no next to measure it by.
test_a_lone_sample_is_as_long_as_the_others() {
	local option

	for option in --quiet --every-sample; do
		DRIVER_CLI_INSTANT=1 run 0 driver_cli navi33,gpu_mhz=500 stat -s Cache,Full -d 20ms \
			-m AvgGpuCoreFrequency --format json "$option" 3>/dev/null
		jq -e '.metrics.AvgGpuCoreFrequency - 500e6 | fabs < 1e4' out
	done
}

test_loss_is_in_samples_and_only_that_of_the_span() {
	local lost

	DRIVER_CLI_INSTANT=1 run 1 driver_cli navi33,silent stat -s Cache -d 3s 3>/dev/null
	has out '0 reports, [0-9]+ samples lost'
	lost=$(sed -n 's/.* \([0-9]*\) samples were lost.*/\1/p' err)
	# The unit is given up after 4 s. The span holds 3 s / 6.953 us samples.
	((lost > 0 && lost <= 431469)) || fail "$lost samples were lost"
}

tap_main
