#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Every verb and format against the model's truth, in known and in drawn scenarios.

exec python3 -B "$(dirname "$0")/../../property/main.py" --known {1..20}
