#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The Debian packages pass lintian, and work once installed in a guest, through DKMS.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../cli/tap.sh"

test_1_packages_are_clean() {
	"$top/scripts/deb"
	run 0 lintian --fail-on error,warning "$build"/gpuperf_*.changes
	equal "$(<out)" ''
}

test_2_packages_work_in_a_guest() {
	local kernel

	kernel=$("$top/scripts/kernel/get" 6.12)
	cp "$build"/{gpuperf,gpuperf-dkms,libgpuperf0,libgpuperf-dev}_*.deb .
	apt-get -o APT::Sandbox::User="$(id -un)" download dkms udev
	cp "$top/tools/testing/slow/packages.guest" job
	run 0 "$top/scripts/vm" --no-build --no-modules --pci dg2 --memory 4096 --timeout 3000 -- \
		bash job "$kernel" "$top"
	jq -e '.reports >= 20 and .metrics.GpuTime > 0' stat.json
	has module /updates/dkms/
	equal "$(<node)" 'gpuperf 660'
	has link '^/dev/gpuperf[0-9]+$'
	equal "$(<version)" "$(<"$top/VERSION")"
	equal "$(<left)" ''
}

tap_main
