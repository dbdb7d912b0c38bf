// SPDX-License-Identifier: MIT
/* Each common metric is a formula over what the vendors call it, oldest platform first. */

#include "base/array.h"
#include "common.h"
#include "common/c_locale.h"

#define METRIC(symbol, name, description, units, formula, flags, max) \
	{ symbol, name, description, "Common", units, formula, flags, max }

#define TOTAL(symbol, name, description, units, formula) \
	{ METRIC(symbol, name, description, units, formula, GPUPERF_METRIC_ADDITIVE, 0) }

#define PERCENT(symbol, name, description, formula) \
	METRIC(symbol, name, description, "percent", formula, GPUPERF_METRIC_REAL, 100)

/* A share of the time, and the count behind it: that much time. */
#define SHARE(id, name, description, formula, ...) \
	{ PERCENT("gpu." #id, name, description, formula), "total." #id "_time", "total.time", \
	  __VA_ARGS__ }
#define SHARE_TOTAL(id, name) \
	TOTAL("total." #id "_time", name " time", "The measured time, times gpu." #id ".", "ns", \
	      "gpu." #id " * total.time / 100")

#define BANDWIDTH(symbol, name, description, total) \
	{ METRIC(symbol, name, description, "bytes/s", #total " * 1e9 / total.time", \
		 GPUPERF_METRIC_REAL, 0), #total, "total.time" }

#define HIT_RATE(id, name, cache) \
	{ PERCENT("gpu." #id "_hit_rate", name " hit rate", \
		  "Share of the requests to " cache " that hit.", \
		  "100 * total." #id "_hits / total." #id "_requests"), \
	  "total." #id "_hits", "total." #id "_requests" }
#define HITS(id, name, formula) \
	TOTAL("total." #id "_hits", name " hits", "Requests that hit.", "events", formula)
#define REQUESTS(id, name, formula) \
	TOTAL("total." #id "_requests", name " requests", "All requests.", "events", formula)

/* A miss can be counted in the report after its request's, so the difference has a floor. */
#define LESS(requests, misses)	"max(" requests " - " misses ", 0)"

#define OF_PEAK(metric)		"100 * " #metric " / peak(" #metric ")"
#define BUSIER(read, write)	"max(" OF_PEAK(read) ", " OF_PEAK(write) ")"

/* AMD's percentages are of the busy time. */
#define WHILE_BUSY(metric)	metric " * GpuBusy / 100"

static const struct gp_common commons[] = {
	[GP_BUSY] = SHARE(busy, "GPU busy", "Share of the time in which the GPU had work.",
			  "GpuBusy | GPU_BUSY"),
	[GP_FREQUENCY] = { METRIC("gpu.frequency", "GPU frequency", "Mean shader clock rate.", "hz",
				  "AvgGpuCoreFrequency", 0, 0), "total.cycles", "total.time" },
	[GP_OCCUPANCY] = SHARE(occupancy, "Occupancy",
			       "Mean share of the thread or wave slots that were taken.",
			       "EuThreadOccupancy | XveThreadOccupancy | EU_THREADS_OCCUPANCY_ALL | XVE_THREADS_OCCUPANCY_ALL | "
			       WHILE_BUSY("WaveOccupancy")),
	[GP_ALU] = SHARE(alu, "ALU use",
			 "Share of the time in which a vector ALU was executing, on average.",
			 "EuActive | XveActive | EU_ACTIVE_CYCLES | XVE_ACTIVE | "
			 WHILE_BUSY("VectorAluBusy")),
	[GP_STALLED] = SHARE(stalled, "Stalled",
			     "Share of the time in which shaders were loaded, but waiting.",
			     "EuStall | XveStall | EU_STALL_CYCLES | XVE_STALL | "
			     WHILE_BUSY("WaveWait")),
	/* Ponte Vecchio's file gives Tiger Lake's peak, a small part of what its memory does. */
	[GP_MEMORY_BUSY] = SHARE(memory_busy, "Memory busy",
				 "Use of the path to memory, as a share of its peak.",
				 BUSIER(GtiReadThroughput, GtiWriteThroughput) " | "
				 BUSIER(GPU_MEMORY_BYTE_READ, GPU_MEMORY_BYTE_WRITE) " | "
				 WHILE_BUSY("MemoryUnitBusy"), "pvc"),
	[GP_CACHE_BUSY] = SHARE(cache_busy, "Cache busy",
				"Shaders' traffic to the L3 cache, as a share of its peak.",
				OF_PEAK(L3ShaderThroughput)),
	[GP_LOCAL_MEMORY_BUSY] = SHARE(local_memory_busy, "Local memory busy",
				       "Traffic to shared local memory, as a share of its peak.",
				       BUSIER(SlmBytesRead, SlmBytesWritten) " | "
				       BUSIER(SlmReads, SlmWrites)),
	[GP_SAMPLER_BUSY] = SHARE(sampler_busy, "Samplers busy",
				  "Share of the time in which the texture samplers had work.",
				  "SamplersBusy"),
	[GP_BANDWIDTH] = BANDWIDTH("gpu.bandwidth", "Memory bandwidth",
				   "Rate of traffic between the GPU's caches and memory.",
				   total.bytes),
	BANDWIDTH("gpu.read_bandwidth", "Read bandwidth", "Rate of reads from memory.",
		  total.read_bytes),
	BANDWIDTH("gpu.write_bandwidth", "Write bandwidth", "Rate of writes to memory.",
		  total.written_bytes),
	HIT_RATE(l1, "L1", "each core's first data cache"),
	HIT_RATE(llc, "Shared cache", "the cache that all cores share"),
	HIT_RATE(icache, "Instruction cache", "the instruction caches"),
	HIT_RATE(sampler, "Sampler cache", "the samplers' caches"),

	TOTAL("total.time", "Time", "Time measured, by the GPU's timestamp.", "ns", "GpuTime"),
	TOTAL("total.cycles", "Cycles", "Cycles of the shader clock.", "cycles",
	      "GpuCoreClocks | gpu.frequency * total.time / 1e9"),
	SHARE_TOTAL(busy, "Busy"),
	SHARE_TOTAL(occupancy, "Occupied"),
	SHARE_TOTAL(alu, "ALU"),
	SHARE_TOTAL(stalled, "Stalled"),
	SHARE_TOTAL(memory_busy, "Memory"),
	SHARE_TOTAL(cache_busy, "Cache"),
	SHARE_TOTAL(local_memory_busy, "Local memory"),
	SHARE_TOTAL(sampler_busy, "Sampler"),
	TOTAL("total.bytes", "Bytes moved", "Bytes to and from memory.", "bytes",
	      "total.read_bytes + total.written_bytes"),
	TOTAL("total.read_bytes", "Bytes read", "Bytes read from memory.", "bytes",
	      "GtiReadThroughput | GPU_MEMORY_BYTE_READ | FetchedBytes"),
	TOTAL("total.written_bytes", "Bytes written", "Bytes written to memory.", "bytes",
	      "GtiWriteThroughput | GPU_MEMORY_BYTE_WRITE | WrittenBytes"),
	HITS(l1, "L1", "LOAD_STORE_CACHE_HIT | " LESS("L0Requests", "L0Misses")),
	REQUESTS(l1, "L1", "LOAD_STORE_CACHE_ACCESS | L0Requests"),
	HITS(llc, "Shared cache", "L3_HIT | " LESS("L2Requests", "L2Misses")),
	REQUESTS(llc, "Shared cache", "L3_HIT + L3_MISS | L2Requests"),
	HITS(icache, "Instruction cache", "ICACHE_HIT | InstCacheHits"),
	REQUESTS(icache, "Instruction cache",
		 "total.icache_hits + (ICACHE_MISS | InstCacheMisses + InstCacheDuplicates)"),
	HITS(sampler, "Sampler cache",
	     LESS("total.sampler_requests", "(SamplerTexelMisses | SAMPLER_TEXTURE_CACHE_MISS)")),
	REQUESTS(sampler, "Sampler cache", "SamplerTexels | SAMPLER_TEXTURE_CACHE_ACCESS"),
};

static const struct {
	const char *units;
	const char *base_units;
	double to_base;
} base_units[] = {
	{ "percent", "ratio", 0.01 },
	{ "hz", "hertz", 1 },
	{ "bytes/s", "bytes_per_second", 1 },
	{ "ns", "seconds", 0.000000001 },
	{ "bytes", "bytes", 1 },
	{ "cycles", "cycles", 1 },
	{ "events", "", 1 },
};

const struct gp_common *gp_common_at(size_t index)
{
	return index < GP_COUNT(commons) ? &commons[index] : NULL;
}

const struct gp_common *gp_common_find(const char *symbol)
{
	for (size_t i = 0; strchr(symbol, '.') && i < GP_COUNT(commons); i++)
		if (!gp_casecmp(commons[i].metric.symbol, symbol))
			return &commons[i];
	return NULL;
}

int gpuperf_common_metric(size_t index, struct gpuperf_common *common)
{
	const struct gp_common *row = gp_common_at(index);

	if (!row)
		return 0;

	*common = (struct gpuperf_common){ &row->metric, .part = row->part, .whole = row->whole };
	for (size_t i = 0; i < GP_COUNT(base_units); i++) {
		if (!strcmp(base_units[i].units, row->metric.units)) {
			common->base_units = base_units[i].base_units;
			common->to_base = base_units[i].to_base;
		}
	}
	return 1;
}
