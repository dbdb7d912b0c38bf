// SPDX-License-Identifier: GPL-2.0-only

#include "ac_cmdbuf.h"
#include "ac_cmdbuf_cp.h"
#include "ac_sqtt.h"
#include "amdgpu_devices.h"
#include "differences.h"

#define RING_HEADER_SIZE	32
#define LINE_SIZE		32

static void fill_info(struct radeon_info *info, const struct amdgpu_device *device)
{
	ac_fill_hw_ip_info(info, &device->dev, AMD_IP_GFX, &device->hw_ip_gfx);
	ac_fill_hw_ip_info(info, &device->dev, AMD_IP_COMPUTE, &device->hw_ip_compute);
	if (!ac_identify_chip(info, &device->dev))
		abort();
	ac_fill_memory_info(info, &device->dev, &device->mem);
	ac_fill_hw_info(info, &device->dev);
	ac_fill_bug_info(info);
	ac_fill_compiler_info(info, &device->dev, false);
}

bool radv_next_board(size_t *cursor, struct radv_board *board)
{
	const struct amdgpu_device *device;
	struct radeon_info info = { 0 };

	do {
		if (*cursor == num_amdgpu_devices)
			return false;
		device = &amdgpu_devices[(*cursor)++];
	} while (device->radeon_family < CHIP_NAVI10);

	fill_info(&info, device);
	*board = (struct radv_board){
		.name = device->name,
		.gc_version = device->hw_ip_gfx.ip_discovery_version,
		.family = device->dev.family,
		.tick_khz = info.clock_crystal_freq,
		.ses = info.max_se,
		.sas = info.max_sa_per_se,
		.cus_per_sa = info.num_cu_per_sh,
		.rbs = info.max_render_backends,
		.l2_slices = info.max_tcc_blocks,
		.active_cus = info.num_cu,
		.apu = device->dev.ids_flags & AMDGPU_IDS_FLAGS_FUSION,
	};
	for (unsigned int i = 0; i < info.max_se * info.max_sa_per_se; i++)
		board->cu_masks[i / board->sas][i % board->sas] =
			info.cu_mask[i / board->sas][i % board->sas];
	return true;
}

struct radv *radv_open(const struct radv_board *board, unsigned int differences)
{
	const struct amdgpu_device *device = amdgpu_devices;
	struct radv *radv = calloc(1, sizeof(*radv));

	while (device->name != board->name)
		device++;
	radv->differences = differences;
	fill_info(&radv->info, device);
	if (!ac_init_perfcounters(&radv->info, false, false, &radv->pc))
		abort();
	if (!ac_init_spm(&radv->info, &radv->pc, &radv->spm))
		abort();
	radv_amend_layout(radv);
	return radv;
}

void radv_close(struct radv *radv)
{
	if (radv->trace)
		ac_spm_destroy_derived_trace(radv->trace);
	ac_destroy_spm(&radv->spm);
	ac_destroy_perfcounters(&radv->pc);
	free(radv);
}

static __u16 gpuperf_block_of(enum ac_pc_gpu_block block)
{
	static const __u16 blocks[NUM_GPU_BLOCK] = {
		[CPF] = GPUPERF_BLOCK_CPF,	[GL1C] = GPUPERF_BLOCK_GL1C,
		[GL2C] = GPUPERF_BLOCK_GL2C,	[GCEA] = GPUPERF_BLOCK_EA,
		[GCEA_CPWD] = GPUPERF_BLOCK_EA,	[GCEA_SE] = GPUPERF_BLOCK_EA_SE,
		[SQ] = GPUPERF_BLOCK_SQG,	[SQ_WGP] = GPUPERF_BLOCK_SQ_WGP,
		[TA] = GPUPERF_BLOCK_TA,	[TD] = GPUPERF_BLOCK_TD,
		[TCP] = GPUPERF_BLOCK_TCP,
	};

	assert(blocks[block]);
	return blocks[block];
}

/* Mesa counts each event in every instance. */
static void list_entries(const struct ac_spm *spm, struct job *job)
{
	job->nr_entries = 0;
	for (unsigned int i = 0; i < spm->num_counters; i++) {
		if (spm->counters[i].instance)
			continue;
		assert(job->nr_entries < JOB_MAX_ENTRIES);
		job->entries[job->nr_entries++] = (struct gpuperf_counter){
			gpuperf_block_of(spm->counters[i].gpu_block), GPUPERF_ALL_INSTANCES,
			spm->counters[i].event_id
		};
	}
}

/* RADV keeps these two writes in its own code, which needs a Vulkan device. */
static void emit_stage_masks(struct ac_cmdbuf *cs, const struct radeon_info *info)
{
	unsigned int stages = ac_sqtt_get_shader_mask(info);

	ac_cmdbuf_begin(cs);
	ac_cmdbuf_set_ucfg_reg(R_036780_SQ_PERFCOUNTER_CTRL, stages);
	if (info->gfx_level >= GFX11)
		ac_cmdbuf_set_ucfg_reg(R_036760_SQG_PERFCOUNTER_CTRL, stages);
	ac_cmdbuf_end();
}

/* The steps of radv_begin_sqtt(), less the thread trace. */
void radv_build_job(struct radv *radv, struct job *job, unsigned int samples)
{
	struct ac_cmdbuf cs = { .max_dw = ARRAY_SIZE(job->words), .buf = job->words };
	const struct radeon_info *info = &radv->info;
	unsigned int lines = 0;

	for (unsigned int i = 0; i < AC_SPM_SEGMENT_TYPE_COUNT; i++)
		lines += radv->spm.num_muxsel_lines[i];
	radv->spm.buffer_size = RING_HEADER_SIZE + samples * lines * LINE_SIZE;
	assert(radv->spm.sample_interval == JOB_INTERVAL);

	cs.reserved_dw = cs.max_dw;
	ac_emit_cp_inhibit_clockgating(&cs, info->gfx_level, true);
	ac_emit_cp_spi_config_cntl(&cs, info->gfx_level, true);
	ac_emit_spm_reset(&cs);
	emit_stage_masks(&cs, info);
	ac_emit_spm_setup(&cs, info->gfx_level, AMD_IP_GFX, &radv->spm, JOB_RING_ADDRESS);
	ac_emit_spm_start(&cs, AMD_IP_GFX, info);

	job->nr_words = cs.cdw;
	job->ring_size = radv->spm.buffer_size;
	list_entries(&radv->spm, job);
}

unsigned int radv_decode(struct radv *radv, void *ring)
{
	struct ac_spm_trace raw;

	radv->spm.ptr = ring;
	if (!ac_spm_get_trace(&radv->spm, &raw))
		return 0;
	radv->trace = ac_spm_get_derived_trace(&radv->info, &raw);
	return radv->trace->num_timestamps;
}

__u64 radv_timestamp(const struct radv *radv, unsigned int sample)
{
	return radv->trace->timestamps[sample];
}

const double *radv_figure(const struct radv *radv, unsigned int index, const char **symbol)
{
	static const char *const symbols[AC_SPM_COUNTER_COUNT] = {
		[AC_SPM_COUNTER_INST_CACHE_HIT] = "InstCacheHitRate",
		[AC_SPM_COUNTER_SCALAR_CACHE_HIT] = "ScalarCacheHitRate",
		[AC_SPM_COUNTER_L0_CACHE_HIT] = "L0HitRate",
		[AC_SPM_COUNTER_L1_CACHE_HIT] = "L1HitRate",
		[AC_SPM_COUNTER_L2_CACHE_HIT] = "L2HitRate",
		[AC_SPM_COUNTER_CS_LDS_BANK_CONFLICT] = "LdsBankConflict",
		[AC_SPM_COUNTER_FETCH_SIZE] = "FetchedBytes",
		[AC_SPM_COUNTER_WRITE_SIZE] = "WrittenBytes",
		[AC_SPM_COUNTER_LOCAL_VID_MEM_BYTES] = "VideoMemoryBytes",
		[AC_SPM_COUNTER_PCIE_BYTES] = "PcieBytes",
		[AC_SPM_COUNTER_MEM_UNIT_BUSY] = "MemoryUnitBusy",
		[AC_SPM_COUNTER_MEM_UNIT_STALLED] = "MemoryUnitStalled",
		[AC_SPM_COUNTER_RAY_BOX_TESTS] = "RayBoxTests",
		[AC_SPM_COUNTER_RAY_TRI_TESTS] = "RayTriangleTests",
		[AC_SPM_COUNTER_WRITE_UNIT_STALLED] = "WriteUnitStalled",
	};

	if (index == radv->trace->num_counters)
		return NULL;
	*symbol = symbols[radv->trace->counters[index].descr->id];
	assert(*symbol);
	return radv->trace->counters[index].values.data;
}
