// SPDX-License-Identifier: GPL-2.0-only
/* Sets a GPU up for xe's read path, which the build puts in xe_read_path.h. */

#include <linux/mm.h>
#include <linux/poll.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>

#include "shim.h"
#include "xe_read_path.h"

#define NR_PAGES	(XE_PEER_RING_SIZE / PAGE_SIZE)
#define GGTT_ENTRY(n)	(0x800000 + 8 * (GGTT_ADDRESS / PAGE_SIZE + (n)))
#define OA_CONTROL	0xdaf4
#define FORCEWAKE_GT	0xa188
#define FORCEWAKE_RENDER 0xa278

struct platform {
	struct xe_oa_format format;
	u32 debug;
	u32 control;
	u64 entry_bits;
};

static const struct platform dg2 = { { 256 }, 0x50620062, 0x15, 1 };
static const struct platform lnl = { { 576, HDR_64_BIT }, 0x71e221e2, 0x0fc00105, 1 | 2ULL << 52 };

struct xe_peer {
	struct xe_oa_stream stream;
	struct xe_hw_engine engine;
	struct xe_oa_unit unit;
	struct xe_bo bo;
	struct file file;
	struct gpuperf_timer timer;
	dma_addr_t pages[NR_PAGES];
};

static void write_reg(struct gpuperf_host *host, u32 offset, u32 value)
{
	xe_mmio_write32(host, (struct xe_reg){ offset }, value);
}

static void map_ring(struct xe_peer *peer, const struct platform *platform)
{
	struct gpuperf_host *host = peer->stream.gt;

	for (u32 i = 0; i < NR_PAGES; i++) {
		struct page *page = vmalloc_to_page(peer->stream.oa_buffer.vaddr + i * PAGE_SIZE);

		host->ops->dma_map(host, page, 46, &peer->pages[i]);
		host->ops->write64(host, GGTT_ENTRY(i), peer->pages[i] | platform->entry_bits);
		if (platform == &lnl && i % 32 == 0)
			write_reg(host, 0x380d8c, 0);
	}
}

static void enable(struct xe_peer *peer, const struct platform *platform, u32 exponent)
{
	struct gpuperf_host *host = peer->stream.gt;

	write_reg(host, FORCEWAKE_GT, 0x10001);
	write_reg(host, FORCEWAKE_RENDER, 0x10001);
	host->ops->delay(host, 100, true);
	map_ring(peer, platform);
	if (platform == &dg2) {
		write_reg(host, 0xe4f0, 0x200020);
		write_reg(host, 0xe4f4, 0x10001);
	}
	write_reg(host, 0xdaf8, platform->debug);
	write_reg(host, 0x2b28, exponent << 2 | 3);
	write_reg(host, 0x8718, 3U << 29);
	host->ops->delay(host, 500, true);
	xe_oa_init_oa_buffer(&peer->stream);
	write_reg(host, OA_CONTROL, platform->control);
}

static void poll_timer(struct gpuperf_timer *timer)
{
	struct xe_peer *peer = container_of(timer, struct xe_peer, timer);

	xe_oa_poll_check_timer_cb(&peer->stream.poll_check_timer);
	xe_peer_start_timer(peer, 0);
}

void xe_peer_start_timer(struct xe_peer *peer, u64 period_ns)
{
	struct gpuperf_host *host = peer->stream.gt;

	if (period_ns)
		peer->stream.poll_period_ns = period_ns;
	host->ops->timer_start(host, &peer->timer, gpuperf_now(host) + peer->stream.poll_period_ns);
}

struct xe_peer *xe_peer_start(struct gpuperf_host *host, u32 exponent)
{
	const struct platform *platform = host->device_id >> 8 == 0x64 ? &lnl : &dg2;
	struct xe_peer *peer = vzalloc(sizeof(*peer));
	struct xe_oa_stream *stream = &peer->stream;
	void *ring = vzalloc(XE_PEER_RING_SIZE);

	if (!peer || !ring) {
		vfree(peer);
		vfree(ring);
		return NULL;
	}

	peer->unit.regs = (struct xe_oa_regs){ { 0xdafc }, { 0xdb00 }, { 0xdb04 }, { 0xdb08 } };
	peer->engine.oa_unit = &peer->unit;
	peer->bo.size = XE_PEER_RING_SIZE;
	peer->file.f_flags = O_NONBLOCK;
	peer->file.private_data = stream;
	gpuperf_timer_init(&peer->timer, poll_timer);

	stream->gt = host;
	stream->hwe = &peer->engine;
	stream->sample = true;
	stream->periodic = true;
	stream->poll_period_ns = DEFAULT_POLL_PERIOD_NS;
	stream->oa_buffer.format = &platform->format;
	stream->oa_buffer.bo = &peer->bo;
	stream->oa_buffer.vaddr = ring;
	stream->oa_buffer.circ_size = rounddown(XE_PEER_RING_SIZE, platform->format.size);
	mutex_init(&stream->stream_lock);
	spin_lock_init(&stream->oa_buffer.ptr_lock);
	init_waitqueue_head(&stream->poll_wq);

	enable(peer, platform, exponent);
	return peer;
}

/* It leaves the GPU stopped, but fit only to be removed. */
void xe_peer_stop(struct xe_peer *peer)
{
	struct gpuperf_host *host = peer->stream.gt;

	host->ops->timer_cancel(host, &peer->timer);
	write_reg(host, OA_CONTROL, 0);
	host->ops->delay(host, 100, true);
	for (u32 i = 0; i < NR_PAGES; i++)
		host->ops->dma_unmap(host, peer->pages[i]);
	vfree(peer->stream.oa_buffer.vaddr);
	vfree(peer);
}

long xe_peer_read(struct xe_peer *peer, void *buffer, unsigned long size)
{
	return xe_oa_read(&peer->file, (char __user __force *)buffer, size, NULL);
}

int xe_peer_readable(struct xe_peer *peer)
{
	return !!xe_oa_poll(&peer->file, NULL);
}
