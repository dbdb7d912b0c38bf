#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The test kernel's detectors really fire, and scripts/vm really fails when they do.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../cli/tap.sh"

# provoke STATEMENTS MESSAGE: load a module that does this, and expect that.
provoke() {
	echo 'obj-m := gpuperf_faulty.o' >Kbuild
	cat >gpuperf_faulty.c <<-END
		#include <linux/module.h>
		#include <linux/slab.h>
		static char *volatile p;
		static int __init start(void) { $1; return 0; }
		static void __exit stop(void) {}
		module_init(start);
		module_exit(stop);
		MODULE_LICENSE("GPL");
	END
	MAKEFLAGS='' make -C "$("$top/scripts/kernel/get" debug)/build" M="$PWD" modules
	run 125 "$top/scripts/vm" --debug --no-build --no-modules -- insmod gpuperf_faulty.ko
	has err "$2"
}

test_a_leak() {
	provoke 'for (int i = 0; i < 8; i++) p = kmalloc(123, GFP_KERNEL)' 'unreferenced object'
}

test_a_use_after_free() {
	provoke 'p = kmalloc(8, GFP_KERNEL); kfree(p); *p = 1' 'KASAN: slab-use-after-free'
}

test_a_warning() {
	provoke 'WARN_ON(!p)' 'WARNING: CPU'
}

tap_main
