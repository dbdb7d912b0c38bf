#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# IGT's tests of i915's OA stream, against the emulated GPU. Several count wake-ups
# or CPU time, so the guest's clock follows its instructions.
#
# slow vm: --icount --no-modules --pci tgl,driver=i915,i915.enable_guc=0

# shellcheck source=tools/testing/upstream/igt/subtests.sh
. "$(dirname "$0")/subtests.sh"

igt_expect SKIP "it is for Haswell" per-context-mode-unprivileged unprivileged-single-ctx-counters
igt_expect SKIP "it is for GPUs before Tiger Lake" mi-rpc gen8-unprivileged-single-ctx-counters
igt_expect UNRUN "it tries again until a shader has drawn a picture" \
	gen12-unprivileged-single-ctx-counters

igt_main perf
