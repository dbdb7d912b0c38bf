# SPDX-License-Identifier: GPL-2.0-only
# A guest can reach no mirror, so the suites here have IGT built beforehand.

.PHONY: igt
igt:
	$(Q)tools/testing/upstream/igt/build >/dev/null
