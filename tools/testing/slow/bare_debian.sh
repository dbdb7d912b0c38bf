#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# Every make goal works as the first one run, on a Debian that has only apt and make.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../cli/tap.sh"
# shellcheck source=scripts/common.sh
. "$top/scripts/common.sh"

suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
bare=$cache/bare-$suite

namespace=(unshare --mount)
((EUID == 0)) || namespace+=(--map-auto --map-root-user)

# It has no package lists, as a container image has none. Only dpkg's syncing is switched off.
make_bare_root() {
	# shellcheck disable=SC2016
	"${namespace[@]}" mmdebstrap --quiet --mode=root --variant=apt --include=make \
		--dpkgopt=force-unsafe-io --aptopt=<(apt-config dump Acquire) \
		--customize-hook='rm -f "$1"/etc/apt/sources.list' \
		--customize-hook='cp -r /etc/apt/sources.list* "$1/etc/apt"' \
		"$suite" "$bare.part" "$(debian_mirror)"
	mv "$bare.part" "$bare"
}

# first GOAL [VARIABLE...]: run make in a new copy of the bare root, on a copy of the tree,
# whose build folder is then ./build. Kernels, QEMU and downloads come from this machine's
# cache, where a half-built QEMU would expect this machine's headers.
first() {
	[[ -d $bare ]] || make_bare_root
	"$top/scripts/qemu" >/dev/null
	mkdir tree
	tar -C "$top" --exclude=./build --exclude=./.git -c . | tar -C tree -x
	run 0 "${namespace[@]}" "$top/tools/testing/slow/bare_debian.enter" "$bare" "$cache" \
		make -j"$(nproc)" CFLAGS=-O0 KCFLAGS=-g0 "$@"
	has err 'installing the packages'
	ln -s tree/build .
}

test_all() {
	first
	[[ -x build/bin/gpuperf && -f build/modules/6.12/ko/gpuperf.ko ]]
}

test_tools_and_examples() {
	first examples tools
	[[ -x build/bin/gpuperf && -x build/examples/read ]]
}

test_modules() {
	first modules
	[[ -f build/modules/6.12/ko/gpuperf.ko ]]
}

test_metrics() {
	first metrics
	[[ -f build/metrics/mesa/oa-lnl.xml ]]
}

test_install() {
	first install PREFIX=/gpuperf/build/prefix
	[[ -x build/prefix/bin/gpuperf ]]
}

test_demo() {
	first demo
	has out L2HitRate
}

test_selftests() {
	first selftests
	[[ -x build/kselftest/run_kselftest.sh ]]
}

test_docs() {
	first docs
	[[ -f build/docs/index.html ]]
}

test_deb() {
	first deb
	ls build/gpuperf_*.deb
}

# These build every kind of peer, and boot both kinds of guest.
test_bench() {
	first bench T='guest_instructions pci_idle driver_latency recordings'
	jq -e 'map(.program) | unique | length == 4' build/bench.json
}

# One suite of each kind, to keep it short. "make coverage" and "make check-all"
# start with the same packages.
test_check() {
	local suites=(lint/{docs,shellcheck,headers,abi} fuzz/equation unit/text cli/host/
		cli/guest/top selftests32/core_abi qemu/pci/hotplug)

	first check T="${suites[*]}"
	has out '^[1-9][0-9]* passed, 0 failed$'
}

tap_main
