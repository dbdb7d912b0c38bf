#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# IGT's xe-perf-reader is the only outside judge of the decoding of PEC reports.

# shellcheck source=tools/testing/cli/recordings.sh
. "$(dirname "$0")/../cli/recordings.sh"

# The guest can reach no mirror, so the reader is built first.
if [[ $# == 0 ]]; then
	reader=$("$top/scripts/xe-perf-reader") || exit
	exec "$top/scripts/vm" -- env GPUPERF_TEST="${GPUPERF_TEST-}" "$0" "$reader"
fi
reader=$1

test_lnl_agrees_with_xe_perf_reader() {
	agrees_with_igt "$reader" xe-perf lnl RenderBasic
}

test_bmg_agrees_with_xe_perf_reader() {
	agrees_with_igt "$reader" xe-perf bmg RenderBasic
}

tap_main
