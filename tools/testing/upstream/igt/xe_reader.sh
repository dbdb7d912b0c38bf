#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# IGT's xe-perf-reader is the only outside judge of the decoding of PEC reports.
# slow vm: --kernel 6.12

# shellcheck source=tools/testing/cli/recordings.sh
. "$(dirname "$0")/../../cli/recordings.sh"

reader=$("$top/tools/testing/upstream/igt/build")/xe-perf-reader

# IGT divides the first by the count of EUs, not of engines, and the second by 7 threads, not 8.
misjudged=(COMMAND_PARSER_COMPUTE_ENGINE_BUSY XVE_THREADS_OCCUPANCY_ALL)

test_lnl_agrees_with_xe_perf_reader() {
	agrees_with_igt "$reader" xe-perf lnl RenderBasic "${misjudged[@]}"
}

test_bmg_agrees_with_xe_perf_reader() {
	agrees_with_igt "$reader" xe-perf bmg RenderBasic "${misjudged[@]}"
}

tap_main
