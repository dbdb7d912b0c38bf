#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# More drawn scenarios than cli/host/property has time for.

exec python3 -B "$(dirname "$0")/../property/main.py" {21..100}
