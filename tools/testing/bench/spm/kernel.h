/* SPDX-License-Identifier: GPL-2.0-only */
/* As much of the kernel as drivers/gpuperf/amd/ring.c uses. */
#ifndef BENCH_SPM_KERNEL_H
#define BENCH_SPM_KERNEL_H

#include <endian.h>
#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <sys/param.h>

#include <linux/types.h>

/* The ring code has no host. */
#define GPUPERF_CORE_HOST_H
struct gpuperf_host;
struct page;

#define u16			__u16
#define u32			__u32
#define u64			__u64
#define s64			__s64

#define cpu_to_le64		htole64
#define le64_to_cpu		le64toh
#define le32_to_cpu		le32toh
#define le64_to_cpup(p)		le64toh(*(const __le64 *)(p))

#define READ_ONCE(x)		__atomic_load_n(&(x), __ATOMIC_RELAXED)
#define WRITE_ONCE(x, value)	__atomic_store_n(&(x), value, __ATOMIC_RELAXED)
#define dma_rmb()		__atomic_thread_fence(__ATOMIC_ACQUIRE)
/* A full barrier. */
#define mb()			__atomic_thread_fence(__ATOMIC_SEQ_CST)

#define min			MIN
#define min_t(type, a, b)	MIN((type)(a), (type)(b))
#define DIV_ROUND_UP		howmany

#endif /* BENCH_SPM_KERNEL_H */
