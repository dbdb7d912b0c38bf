#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Debian's i915-perf-reader judges exports, and with them the decoding of OA reports.

# shellcheck source=tools/testing/cli/recordings.sh
. "$(dirname "$0")/../recordings.sh"

test_tgl_agrees_with_i915_perf_reader() {
	agrees_with_igt i915-perf-reader i915-perf tgl RenderBasic
}

test_dg2_agrees_with_i915_perf_reader() {
	agrees_with_igt i915-perf-reader i915-perf dg2 RenderBasic
}

tap_main
