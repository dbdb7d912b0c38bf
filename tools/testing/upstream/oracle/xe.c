// SPDX-License-Identifier: GPL-2.0-only
/*
 * Runs what the build has put in xe_oa_streams.h. Forcewake, the GGTT and the
 * command streamer are written here, so those are not checked against upstream.
 */

#include "shim.h"
#include "xe.h"
#include "xe_oa_streams.h"

#define GGTT_ENTRY(address)	(0x800000 + 8 * ((address) / PAGE_SIZE))

struct xe_run {
	struct xe_request request;
	struct xe_device xe;
	struct xe_gt gt;
	struct xe_hw_engine engine;
	struct xe_oa_config config;
	struct xe_oa_stream stream;
	struct xe_bo bo;
};

static const enum xe_oa_format_name format_names[] = {
	[GPUPERF_FORMAT_A12] = XE_OA_FORMAT_A12,
	[GPUPERF_FORMAT_A12_B8_C8] = XE_OA_FORMAT_A12_B8_C8,
	[GPUPERF_FORMAT_C4_B8] = XE_OA_FORMAT_C4_B8,
	[GPUPERF_FORMAT_A32U40_A4U32_B8_C8] = XE_OA_FORMAT_A32u40_A4u32_B8_C8,
	[GPUPERF_FORMAT_A24U40_A14U32_B8_C8] = XE_OA_FORMAT_A24u40_A14u32_B8_C8,
	[GPUPERF_FORMAT_MPEC8U64_B8_C8] = XE_OAM_FORMAT_MPEC8u64_B8_C8,
	[GPUPERF_FORMAT_MPEC8U32_B8_C8] = XE_OAM_FORMAT_MPEC8u32_B8_C8,
	[GPUPERF_FORMAT_PEC64U64] = XE_OA_FORMAT_PEC64u64,
	[GPUPERF_FORMAT_PEC64U64_B8_C8] = XE_OA_FORMAT_PEC64u64_B8_C8,
	[GPUPERF_FORMAT_PEC64U32] = XE_OA_FORMAT_PEC64u32,
	[GPUPERF_FORMAT_PEC32U64_G1] = XE_OA_FORMAT_PEC32u64_G1,
	[GPUPERF_FORMAT_PEC32U64_G2] = XE_OA_FORMAT_PEC32u64_G2,
	[GPUPERF_FORMAT_PEC32U32_G1] = XE_OA_FORMAT_PEC32u32_G1,
	[GPUPERF_FORMAT_PEC32U32_G2] = XE_OA_FORMAT_PEC32u32_G2,
	[GPUPERF_FORMAT_PEC36U64_G1_32_G2_4] = XE_OA_FORMAT_PEC36u64_G1_32_G2_4,
	[GPUPERF_FORMAT_PEC36U64_G1_4_G2_32] = XE_OA_FORMAT_PEC36u64_G1_4_G2_32,
};

static u32 address_of(const struct xe_mmio *mmio, u32 offset)
{
	return offset + (offset < MEDIA_GT_GSI_LENGTH ? mmio->adjust : 0);
}

static u32 xe_mmio_read32(struct xe_mmio *mmio, struct xe_reg reg)
{
	for (int i = 0; i < 4 && mmio->pad_reads; i++)
		gpuperf_write32(mmio->host, 0x130030, 0);
	return gpuperf_read32(mmio->host, address_of(mmio, reg.addr));
}

static void xe_mmio_write32(struct xe_mmio *mmio, struct xe_reg reg, u32 value)
{
	gpuperf_write32(mmio->host, address_of(mmio, reg.addr), value);
}

static void xe_mmio_rmw32(struct xe_mmio *mmio, struct xe_reg reg, u32 clear, u32 set)
{
	xe_mmio_write32(mmio, reg, (xe_mmio_read32(mmio, reg) & ~clear) | set);
}

static int xe_mmio_wait32(struct xe_mmio *mmio, struct xe_reg reg, u32 mask, u32 value, u32 us,
			  u32 *last, bool atomic)
{
	for (; us && (xe_mmio_read32(mmio, reg) & mask) != value; us--)
		mmio->host->ops->delay(mmio->host, 1, true);
	return us ? 0 : -ETIMEDOUT;
}

static bool force_wake(struct xe_gt *gt, bool awake)
{
	const struct xe_reg domains[] = {
		FORCEWAKE_GT, xe_gt_is_main_type(gt) ? FORCEWAKE_RENDER : FORCEWAKE_MEDIA_VDBOX(0),
	};

	for (size_t i = 0; i < ARRAY_SIZE(domains); i++)
		xe_mmio_write32(&gt->mmio, domains[i], 0x10000 | awake);
	gt->mmio.host->ops->delay(gt->mmio.host, 100, true);
	return true;
}

static struct xe_oa_config *xe_oa_get_oa_config(struct xe_oa *oa, int set)
{
	return &container_of(oa, struct xe_run, xe.oa)->config;
}

static int xe_oa_alloc_oa_buffer(struct xe_oa_stream *stream, size_t size)
{
	struct xe_run *run = container_of(stream, struct xe_run, stream);
	struct gpuperf_host *host = run->gt.mmio.host;
	u64 pat = run->xe.version >= 2000 ? 2 : run->xe.version >= 1270 ? 3 : 0;

	run->bo = (struct xe_bo){ run->request.ring_address, size, vzalloc(size) };
	stream->oa_buffer.bo = &run->bo;
	for (u32 at = 0; at < size; at += PAGE_SIZE) {
		dma_addr_t address;

		host->ops->dma_map(host, vmalloc_to_page(run->bo.vmap + at), 39, &address);
		gpuperf_write64(host, GGTT_ENTRY(run->bo.address + at), address | pat << 52 | 1);
		if (run->xe.version >= 2000 && at % (32 * PAGE_SIZE) == 0)
			gpuperf_write32(host, run->xe.discrete ? 0xd8c : 0x380d8c, 0);
	}
	return 0;
}

static void xe_oa_free_oa_buffer(struct xe_oa_stream *stream)
{
	vfree(stream->oa_buffer.bo->vmap);
}

/* Play the command streamer: carry out the batch's register loads, then let the mux settle. */
static int xe_oa_emit_oa_config(struct xe_oa_stream *stream, struct xe_oa_config *config)
{
	struct xe_oa_config_bo *batch = __xe_oa_alloc_config_buffer(stream, config);
	struct gpuperf_host *host = stream->gt->mmio.host;
	const u32 *word = batch->bb->cs;

	while (word < batch->bb->cs + batch->bb->len) {
		const u32 *end = word + 2 + (*word & 0xff);

		assert(*word >> 23 == 0x22);
		for (word++; word < end; word += 2)
			gpuperf_write32(host, word[0], word[1]);
	}
	free(batch->bb);
	free(batch);
	host->ops->delay(host, 500, true);
	return 0;
}

struct xe_run *xe_probe(struct native_gpu *gpu, const struct xe_request *request)
{
	struct xe_oa_reg *registers = calloc(request->nr_registers, sizeof(*registers));
	struct xe_run *run = calloc(1, sizeof(*run));

	for (u32 i = 0; i < request->nr_registers; i++)
		registers[i] = (struct xe_oa_reg){ XE_REG(request->registers[i].offset),
						   request->registers[i].value };
	run->config.regs = registers;
	run->config.regs_len = request->nr_registers;

	run->request = *request;
	run->xe.version = request->graphics_version;
	run->xe.discrete = request->discrete;
	run->xe.oa.xe = &run->xe;
	run->xe.oa.oa_formats = oa_formats;
	run->gt.xe = &run->xe;
	run->gt.mmio.host = native_host(gpu);
	run->gt.mmio.adjust = request->media_unit < 0 ? 0 : MEDIA_GT_GSI_OFFSET;
	run->gt.mmio.pad_reads = run->xe.version >= 2000 && !request->discrete;
	run->gt.oa.num_oa_units = num_oa_units_per_gt(&run->gt);
	run->gt.oa.oa_unit = calloc(run->gt.oa.num_oa_units, sizeof(struct xe_oa_unit));
	run->engine.gt = &run->gt;
	assert(request->media_unit < (int)run->gt.oa.num_oa_units);

	force_wake(&run->gt, true);
	__xe_oa_init_oa_units(&run->gt);
	force_wake(&run->gt, false);
	return run;
}

void xe_start(struct xe_run *run)
{
	struct xe_oa_open_param param = {
		.oa_unit = &run->gt.oa.oa_unit[max(run->request.media_unit, 0)],
		.hwe = &run->engine,
		.sample = true,
		.oa_format = format_names[run->request.format],
		.period_exponent = run->request.exponent,
		.oa_buffer_size = run->request.ring_size,
	};

	run->stream.oa = &run->xe.oa;
	if (xe_oa_stream_init(&run->stream, &param))
		abort();
	xe_oa_enable(&run->stream);
}

double xe_reports(struct xe_run *run)
{
	u32 tail = xe_mmio_read32(&run->gt.mmio, __oa_regs(&run->stream)->oa_tail_ptr);

	return (double)(tail - run->bo.address) / run->stream.oa_buffer.format->size;
}

void xe_stop(struct xe_run *run)
{
	xe_oa_disable(&run->stream);
	xe_oa_stream_destroy(&run->stream);
	free(run->gt.oa.oa_unit);
	kfree(run->config.regs);
	free(run);
}

void write_behind_driver(struct native_gpu *gpu, u32 offset)
{
	gpuperf_write32(native_host(gpu), offset, 0);
}
