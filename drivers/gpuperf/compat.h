/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The newest kernel's interfaces, for kernels that lack them. Stable kernels
 * backport, so the files in probes/ decide, and never a version number.
 *
 * Kbuild puts this before every source file. It includes as little as it can,
 * so that a file which forgets a header still fails to build.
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

/* The plain names took the reservation lock themselves until these arrived. */
#ifndef HAVE_DMA_BUF_UNLOCKED
#define dma_buf_map_attachment_unlocked		dma_buf_map_attachment
#define dma_buf_unmap_attachment_unlocked	dma_buf_unmap_attachment
#define dma_buf_vmap_unlocked			dma_buf_vmap
#define dma_buf_vunmap_unlocked			dma_buf_vunmap
#endif

#ifndef HAVE_GUARD_SPINLOCK_BH
#include <linux/spinlock.h>

DEFINE_LOCK_GUARD_1(spinlock_bh, spinlock_t, spin_lock_bh(_T->lock), spin_unlock_bh(_T->lock))
#endif

/* MODULE_IMPORT_NS() takes a bare word on some kernels and a string on others. */
#define GPUPERF_IMPORT_NS(name)		MODULE_INFO(import_ns, name)

#endif
