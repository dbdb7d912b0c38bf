/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The newest kernel's interfaces, for kernels that lack them. Stable kernels
 * backport, so the files in probes/ decide, and never a version number.
 *
 * Kbuild puts this before every source file. It holds only macros and includes
 * no kernel header, so that the model stays freestanding.
 */
#ifndef GPUPERF_COMPAT_H
#define GPUPERF_COMPAT_H

#include "probes.h"

#ifndef HAVE_HRTIMER_SETUP
#define hrtimer_setup(timer, callback, clock, mode)	\
	do {						\
		struct hrtimer *__timer = (timer);	\
							\
		hrtimer_init(__timer, clock, mode);	\
		__timer->function = (callback);		\
	} while (0)
#endif

#ifndef HAVE_VM_FLAGS_SET
#define vm_flags_set(vma, flags)	((vma)->vm_flags |= (flags))
#define vm_flags_clear(vma, flags)	((vma)->vm_flags &= ~(flags))
#endif

/* MODULE_IMPORT_NS() takes a bare word on some kernels and a string on others. */
#define GPUPERF_IMPORT_NS(name)		MODULE_INFO(import_ns, name)

#endif
