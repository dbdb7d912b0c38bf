#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# In a Linux tree, the kernel's own tools build the driver and run its tests.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../cli/tap.sh"

# One small User Mode Linux, kept in the cache, has all of the driver in it.
options=(MODULES=y GPUPERF_PCI=y GPUPERF_SIM=m WERROR=y EXPERT=y CC_OPTIMIZE_FOR_SIZE=y
	{BLOCK,IO_URING,AIO,INPUT,KALLSYMS,ELF_CORE,COREDUMP,MISC_FILESYSTEMS,NAMESPACES}"=n"
	{DNOTIFY,INOTIFY_USER,FILE_LOCKING,COMPACTION,USB_SUPPORT,VIRTIO_MENU,VHOST_MENU}"=n")

# Set "tree" to a copy of Linux with the driver in it, and keep it to this test.
enter_tree() {
	local source held

	source=$("$top/scripts/kernel/source")
	tree=$source-with-gpuperf
	exec {held}>"$tree.lock"
	flock "$held"
	if [[ ! -d $tree ]]; then
		rm -rf "$tree.part"
		cp -al "$source" "$tree.part"
		mv "$tree.part" "$tree"
	fi
	"$top/scripts/into-kernel" "$tree"
	unset MAKEFLAGS MAKELEVEL
}

test_kunit_py_runs_every_case() {
	local cases

	enter_tree
	# Linux 6.12's own lib/iomap.c draws warnings in this configuration.
	run 0 env -C "$tree" nice tools/testing/kunit/kunit.py run --kunitconfig=drivers/gpuperf \
		--make_options=CFLAGS_iomap.o=-Wno-error "${options[@]/#/--kconfig_add=CONFIG_}"
	cases=$(cat "$top"/drivers/gpuperf/*/tests/*.c | grep -c KUNIT_CASE)
	has out 'Testing complete\. Ran ([0-9]+) tests: passed: \1$'
	# The log has a line for each case, and those for a case's parameters are indented further.
	equal "$(grep -c '^    ok ' "$tree/.kunit/test.log")" "$cases"
	has "$tree/.kunit/System.map" ' gpuperf_pci_'
	ls "$tree/.kunit/drivers/gpuperf/sim/gpuperf_sim.ko"
}

test_the_selftests_build_and_install() {
	enter_tree
	run 0 make -C "$tree/tools/testing/selftests" TARGETS=gpuperf SELFTESTS=attached_gpus \
		O="$PWD" install INSTALL_PATH="$PWD/installed"
	run 0 installed/run_kselftest.sh --list
	equal "$(cat out)" gpuperf:attached_gpus
	ls installed/gpuperf/{attached_gpus,config,settings}
}

test_a_folder_that_is_no_kernel_is_refused() {
	run 1 "$top/scripts/into-kernel" .
	has err 'is not a Linux source tree'
}

tap_main
