#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only
# The test kernel's detectors really fire, and scripts/vm really fails when they do.

# shellcheck source=tools/testing/cli/tap.sh
. "$(dirname "$0")/../cli/tap.sh"

# provoke STATEMENTS MESSAGE [KERNEL CPUS]: load a module that does this, and expect that.
provoke() {
	local kernel=${3:-debug}

	echo 'obj-m := gpuperf_faulty.o' >Kbuild
	cat >gpuperf_faulty.c <<-END
		#include <linux/module.h>
		#include <linux/slab.h>
		#include <linux/workqueue.h>
		static char *volatile p;
		static long shared;
		static void __used count(struct work_struct *work)
		{
			for (int i = 0; i < 1000000; i++) {
				shared += 3;
				barrier();
			}
		}
		static int __init start(void) { $1; return 0; }
		static void __exit stop(void) {}
		module_init(start);
		module_exit(stop);
		MODULE_LICENSE("GPL");
	END
	MAKEFLAGS='' make -C "$("$top/scripts/kernel/get" "$kernel")/build" M="$PWD" modules
	run 125 "$top/scripts/vm" --kernel "$kernel" --cpus "${4:-1}" --no-build --no-modules -- \
		insmod gpuperf_faulty.ko
	has err "$2"
}

test_a_leak() {
	provoke 'for (int i = 0; i < 8; i++) p = kmalloc(123, GFP_KERNEL)' 'unreferenced object'
}

test_a_use_after_free() {
	provoke 'p = kmalloc(8, GFP_KERNEL); kfree(p); *p = 1' 'KASAN: slab-use-after-free'
}

test_a_data_race() {
	provoke 'static DECLARE_WORK(other, count);
		 schedule_work_on(!raw_smp_processor_id(), &other);
		 count(NULL);
		 flush_work(&other)' 'KCSAN: data-race' kcsan 2
}

test_a_warning() {
	provoke 'WARN_ON(!p)' 'WARNING: CPU'
}

tap_main
