/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The benchmarks' peer: upstream xe's read path on a simulated dg2 or lnl that
 * gpuperf has left idle. It builds both as a module and natively.
 */
#ifndef PEER_XE_H
#define PEER_XE_H

#include <linux/ioctl.h>
#include <linux/types.h>

/* The one size that xe's ring has in this version. */
#define XE_PEER_RING_SIZE	(16 << 20)

/* In a guest: open this, and start it on the GPU that a gpuperf file is for. */
#define XE_PEER_NODE		"/dev/xe-peer"
#define XE_PEER_IOC_START	_IOW('X', 0, struct xe_peer_request)

/* For either driver: count the instructions of that GPU's registers, and fetch the sum. */
#define XE_PEER_IOC_METER	_IOW('X', 1, struct xe_peer_request)
#define XE_PEER_IOC_MODEL_COST	_IO('X', 2)

struct xe_peer_request {
	__s32 gpuperf_fd;
	__u32 exponent;
};

struct gpuperf_host;
struct xe_peer;

struct xe_peer *xe_peer_start(struct gpuperf_host *host, __u32 exponent);
void xe_peer_stop(struct xe_peer *peer);
/* A non-blocking read(), and poll(). */
long xe_peer_read(struct xe_peer *peer, void *buffer, unsigned long size);
int xe_peer_readable(struct xe_peer *peer);
/*
 * Start xe's timer, at its own 5 ms if @period_ns is 0. i915 has the same timer, and lets a
 * program choose the period. The best case for CPU, reading without poll(), needs none.
 */
void xe_peer_start_timer(struct xe_peer *peer, __u64 period_ns);

#endif /* PEER_XE_H */
