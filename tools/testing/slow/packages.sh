#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The Debian packages pass lintian, and work once installed in a guest, through DKMS.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../cli/tap.sh"

test_1_packages_are_clean() {
	"$top/scripts/deb"
	run 0 lintian --fail-on error,warning "$build"/gpuperf_*.changes
	empty "$(<out)"
}

# precompile KERNEL: an emulated compiler is far too slow. So the package's source is
# compiled here, at the path where the guest's DKMS will build it, which then only has to link.
precompile() {
	local dir

	dir=$PWD/dkms/gpuperf/$(<"$top/VERSION")/build
	dpkg-deb -x gpuperf-dkms_*.deb unpacked
	mkdir -p "${dir%/*}"
	mv unpacked/usr/src/gpuperf-* "$dir"
	MAKEFLAGS='' make -s -C "$1/build" M="$dir" -j"$(nproc)" CONFIG_KUNIT= \
		CONFIG_DEBUG_INFO_BTF_MODULES= modules
	(cd "$dir" && find . -name '*.o' -o -name '.*.cmd' -o -name '*.mod' -o -name '*.mod.c' \
		-o -name probes.h | tar -cT - --format=posix) >objects.tar
}

# dpkg would spend minutes in the guest reading the host's file lists. In this
# database, one package with no files provides all that the host has.
database() {
	printf '%s\n' 'Package: host' 'Status: install ok installed' 'Version: 1' \
		'Architecture: amd64' 'Multi-Arch: allowed' 'Maintainer: none' 'Description: host'
	# shellcheck disable=SC2016
	dpkg-query -Wf '${db:Status-Status} ${Package} (= ${Version}), ${Provides}\n' |
		sed -n '/gpuperf/d; s/, $//; s/^installed //p' | paste -sd , | sed 's/^/Provides: /'
}

test_2_packages_work_in_a_guest() {
	local kernel

	kernel=$("$top/scripts/kernel/get" 6.12)
	cp "$build"/{gpuperf,gpuperf-data,gpuperf-dkms,libgpuperf1,libgpuperf-dev}_*.deb .
	apt-get -o APT::Sandbox::User="$(id -un)" download dkms udev
	precompile "$kernel"
	database >status
	cp "$top/tools/testing/slow/packages.guest" job
	run 0 "$top/scripts/vm" --no-build --no-modules --pci dg2 --memory 4096 --timeout 3000 -- \
		bash job with_driver "$kernel" "$top"
	jq -es 'map(.reports >= 20 and .metrics.GpuTime > 0) == [true, true]' {stat,pci}.json
	has module /updates/dkms/
	equal "$(<node)" 'gpuperf 660'
	has target '^/dev/gpuperf[0-9]+$'
	equal "$(<version)" "$(<"$top/VERSION")"
	empty "$(<left)"
}

# The guest has no network, and sees neither the checkout nor the cache.
test_3_the_command_needs_no_driver_and_no_download() {
	local package

	cp "$build"/{gpuperf,gpuperf-data,libgpuperf1}_*.deb .
	for package in ./*.deb; do
		dpkg-deb --field "$package" Depends Pre-Depends Recommends
	done >needs
	lacks needs dkms
	database >status
	cp "$top/tools/testing/slow/packages.guest" job
	run 0 "$top/scripts/vm" --no-build --no-modules --pci lnl,driver=xe --timeout 1500 -- \
		bash job alone "$("$top/scripts/kernel/get" 6.12)" "$top"
	jq -e '.sets == ["RenderBasic"] and (.metrics.GPU_BUSY | round) == 75' stat.json
	has copyright 'packaged-metrics/mesa have'
	has copyright 'Copyright .* Intel Corporation'
	equal "$(grep -c '^Permission is hereby granted' copyright | sed 's/^[2-9]$/several/')" several
}

tap_main
