#!/usr/bin/env bash
# SPDX-License-Identifier: GPL-2.0-only
# Run the newest Mesa's SPM packets and decoder on the model, beside gpuperf's.

top=$(realpath "$(dirname "$0")/../../..")
build=${GPUPERF_BUILD:-$top/build}

env -u MAKEFLAGS make -s -C "$top" mesa >&2 || exit
CMOCKA_MESSAGE_OUTPUT=TAP exec "$build/tests/mesa"
