# SPDX-License-Identifier: GPL-2.0-only
# A guest can reach no mirror, so the suites here have IGT built beforehand.

.PHONY: igt
igt:
	$(Q)tools/testing/upstream/igt/build >/dev/null

.PHONY: gputop
gputop:
	$(Q)tools/testing/upstream/igt/gputop >/dev/null

$(B)/tests/bench/guest_top: | gputop
$(B)/tests/bench/guest_record: | igt
