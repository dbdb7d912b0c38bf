#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# IGT's xe_oa test, through the real xe. Some subtests time the kernel, and some want
# a report every 3 us, so the guest's clock counts instructions.
#
# slow vm: --no-modules --icount --pci lnl,driver=xe
# slow vm: --no-modules --icount --pci lnl,driver=xe --kernel newest

# shellcheck source=tools/testing/upstream/igt/subtests.sh
. "$(dirname "$0")/subtests.sh"

igt_expect SKIP 'IGT has it only for GPUs before Xe2' oa-tlb-invalidate
igt_expect UNRUN 'it repeats until a shader has copied an image, and no EU runs one here' \
	unprivileged-single-ctx-counters
igt_expect UNRUN 'xe now lets a disabled stream be read, and IGT 2.0 expects an error' \
	enable-disable disabled-read-error

if [[ $(uname -r) == 6.12.* ]]; then
	igt_expect UNRUN "this xe lacks the property for the ring's size" buffer-fill buffer-size
	igt_expect UNRUN 'this xe lacks the property for a watermark' polling-small-buf
	igt_expect UNRUN 'this xe leaks forcewake at each runtime resume' rc6-disable
else
	igt_expect UNRUN "it picks a size at random, and the least fills between two of xe's polls" \
		buffer-size
	igt_expect UNRUN 'IGT 2.0 divides by the count of engines of a media unit that has none' \
		oa-unit-{exclusive-stream-{sample-oa,exec-q},concurrent-oa-buffer-read}
fi

igt_main xe_oa
