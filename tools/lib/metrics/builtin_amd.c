// SPDX-License-Identifier: MIT
/*
 * AMD's built-in sets. The formulas are those of Mesa and GPUPerfAPI, and for
 * waves rocprofiler's. Cache and Full count what Mesa records for AMD's profiler.
 */

#include <stdio.h>
#include <string.h>

#include "amd_events.h"
#include "base/array.h"
#include "common/c_locale.h"
#include "program.h"

static const struct {
	const char *symbol, *name;
} sets[] = {
	{ "Cache", "Cache hit rates (built in)" },
	{ "Full", "Caches, memory, stalls and rays (built in)" },
	{ "Busy", "Busy time of the GPU and its parts (built in)" },
	{ "Occupancy", "Waves, and what they wait for (built in)" },
	{ "Alu", "ALU use and instructions (built in)" },
	{ "Memory", "Memory traffic and stalls (built in)" },
	{ "Overview", "Busy time, waves, ALUs, caches and memory (built in)" },
};

/* A bit for each of the above. */
enum {
	CACHE = 1 << 0,
	FULL = 1 << 1,
	BUSY = 1 << 2,
	OCCUPANCY = 1 << 3,
	ALU = 1 << 4,
	MEMORY = 1 << 5,
	OVERVIEW = 1 << 6,
	CACHES = CACHE | FULL | OVERVIEW,
	TRAFFIC = FULL | OVERVIEW | MEMORY,
};

#define PERCENT(symbol, name, description, group, part, whole) \
	{ .real = true, \
	  .text = { symbol, name, description, group, "percent", part " 100 FMUL " whole " FDIV", \
		    "100" } }

/* A miss can fall in the sample after its request's, so the difference has a floor. */
#define HIT_RATE(level) \
	PERCENT(#level "HitRate", #level " hit rate", "Share of " #level " requests that hit.", \
		"Cache", "$" #level "Requests $" #level "Misses FSUB 0 FMAX", "$" #level "Requests")

#define SQ_HIT_RATE(cache, name) \
	PERCENT(#cache "HitRate", name " hit rate", "Share of the cache's accesses that hit.", \
		"Cache", "$" #cache "Hits", \
		"$" #cache "Hits $" #cache "Misses UADD $" #cache "Duplicates UADD")

/* A compute unit has two SIMDs, and each of those a scalar ALU. */
#define PER_SIMD(count)	count " $ComputeUnitTotalCount 2 UMUL FDIV"

#define WAVE_OCCUPANCY(slots) \
	PERCENT("WaveOccupancy", "Wave occupancy", \
		"Share of the wave slots that were filled, in the busy time.", "Waves", \
		PER_SIMD("$SQ_WAVE_CYCLES") " " #slots " FDIV", "$BusyCycles")

#define PER_WAVE(symbol, name, description, units, count) \
	{ .real = true, \
	  .text = { symbol, name, description, "Waves", units, count " $SQ_WAVES FDIV" } }

#define WRITE_UNIT_STALLED \
	PERCENT("WriteUnitStalled", "Write unit stalled", \
		"Share of the busy time in which the worst L2 slice could not write.", "Memory", \
		"$WriteUnitStallCycles", "$BusyCycles")

#define BYTES(symbol, name, description, equation) \
	{ .text = { symbol, name, description, "Memory", "bytes", equation } }

#define PLUS(count, bytes) " " count " " #bytes " UMUL UADD"

#define FETCHED(large_reads) \
	BYTES("FetchedBytes", "Fetched bytes", "Bytes that the L2 cache read.", \
	      "$MemoryReads32 32 UMUL" PLUS("$MemoryReads64", 64) PLUS("$MemoryReads128", 128) \
	      large_reads)
#define WRITTEN(equation) \
	BYTES("WrittenBytes", "Written bytes", "Bytes that the L2 cache wrote.", equation)
#define VIDEO_MEMORY(transfers) \
	BYTES("VideoMemoryBytes", "Video memory bytes", "Bytes to and from video memory.", \
	      transfers " 32 UMUL")
#define PCIE(transfers, caveat) \
	BYTES("PcieBytes", "PCIe bytes", "Bytes over PCIe, both ways." caveat, transfers " 32 UMUL")

/* An event's sum over instances, with the event's own description and units. */
#define SUM(symbol, event)	{ .text = { symbol, [GP_EQUATION] = #event " READ" } }
#define EVENT(event)		SUM(#event, event)

#define MOST(symbol, event, description) \
	{ .text = { symbol, NULL, description, [GP_EQUATION] = #event " READ_MAX" } }

#define WRITE_STALLS(event) \
	MOST("WriteUnitStallCycles", event, "Write stalls of the most stalled L2 slice.")

/*
 * Here an equation reads an event by its name. Of the rows with one symbol, a GPU
 * takes the first whose events it has. A set also gets whatever its rows refer to.
 */
static const struct metric_row {
	unsigned int sets;
	struct gp_counter counter;
	/* A bit for each generation that the row is for; 0 for all. */
	unsigned int only;
} rows[] = {
	{ OVERVIEW | BUSY | OCCUPANCY | ALU | MEMORY,
	  PERCENT("GpuBusy", "GPU busy", "Share of the clocks in which the GPU had work.", "GPU",
		  "$BusyCycles", "$GpuCoreClocks") },
	{ OVERVIEW | OCCUPANCY, WAVE_OCCUPANCY(20), 1 << GP_GFX10 },
	{ OVERVIEW | OCCUPANCY, WAVE_OCCUPANCY(16) },
	{ OVERVIEW | OCCUPANCY,
	  PERCENT("WaveWait", "Waves waiting",
		  "Share of the waves' time spent waiting for a result or a barrier.", "Waves",
		  "$SQ_WAIT_ANY", "$SQ_WAVE_CYCLES") },
	{ OCCUPANCY,
	  PERCENT("WaveIssueWait", "Waves ready",
		  "Share of the waves' time spent ready, but waiting to issue.", "Waves",
		  "$SQ_WAIT_INST_ANY", "$SQ_WAVE_CYCLES") },
	{ OCCUPANCY, PER_WAVE("WaveLifetime", "Wave lifetime", "Mean clocks that a wave lasted.",
			      "cycles", "$SQ_WAVE_CYCLES") },
	{ OVERVIEW | BUSY | ALU,
	  PERCENT("VectorAluBusy", "Vector ALU busy",
		  "Share of a SIMD's busy time spent on vector ALU instructions.", "ALU",
		  PER_SIMD("$SQ_INST_CYCLES_VALU"), "$BusyCycles") },
	{ OVERVIEW | BUSY | ALU,
	  PERCENT("ScalarAluBusy", "Scalar ALU busy",
		  "Share of a SIMD's busy time spent on scalar ALU instructions.", "ALU",
		  PER_SIMD("$SQ_INSTS_SALU"), "$BusyCycles") },
	{ ALU, PER_WAVE("VectorInstsPerWave", "Vector instructions per wave",
			"Mean vector ALU instructions of a wave.", "number", "$SQ_INSTS_VALU") },
	{ ALU, PER_WAVE("ScalarInstsPerWave", "Scalar instructions per wave",
			"Mean scalar ALU instructions of a wave.", "number", "$SQ_INSTS_SALU") },

	{ CACHES, SQ_HIT_RATE(InstCache, "Instruction cache") },
	{ CACHES, SQ_HIT_RATE(ScalarCache, "Scalar cache") },
	{ CACHES | MEMORY, HIT_RATE(L0) },
	{ CACHES, HIT_RATE(L1) },
	{ CACHES, HIT_RATE(L2) },
	{ FULL | ALU,
	  PERCENT("LdsBankConflict", "LDS bank conflicts",
		  "Share of a SIMD's busy time lost to LDS bank conflicts.", "Memory",
		  PER_SIMD("$LdsConflictCycles"), "$BusyCycles") },
	{ TRAFFIC, FETCHED(PLUS("$MemoryReads96", 96)) },
	{ TRAFFIC, FETCHED(PLUS("$MemoryReads256", 256) PLUS("$GL2C_EA_RDREQ_COMPRESSED_128B", 128)
			   PLUS("$GL2C_EA_RDREQ_COMPRESSED_256B", 256)) },
	{ TRAFFIC, WRITTEN("$GL2C_EA_WRREQ_32B 32 UMUL" PLUS("$MemoryWrites64", 64)
			   PLUS("$GL2C_EA_WRREQ_128B", 128) PLUS("$GL2C_EA_WRREQ_256B", 256)
			   PLUS("$GL2C_EA_WRREQ_COMPRESSED_128B", 128)
			   PLUS("$GL2C_EA_WRREQ_COMPRESSED_256B", 256)) },
	{ TRAFFIC, WRITTEN("$MemoryWrites $MemoryWrites64 UADD 32 UMUL") },
	{ FULL | MEMORY, VIDEO_MEMORY("$DramTransfers") },
	{ FULL | MEMORY, VIDEO_MEMORY("$DramReads $DramWrites UADD") },
	{ FULL | MEMORY, PCIE("$PcieTransfers", "") },
	{ FULL | MEMORY,
	  PCIE("$PcieReads $PcieWrites UADD", " The routing of its events is unverified.") },
	{ TRAFFIC | BUSY,
	  PERCENT("MemoryUnitBusy", "Memory unit busy",
		  "Share of the busy time in which the busiest memory unit worked.", "Memory",
		  "$MemoryUnitBusyCycles", "$BusyCycles") },
	{ TRAFFIC,
	  PERCENT("MemoryUnitStalled", "Memory unit stalled",
		  "Share of the busy time in which the worst memory unit was stalled.", "Memory",
		  "$MemoryUnitStallCycles", "$BusyCycles") },
	/* Before GFX12, Full leaves no L2 counter free. */
	{ FULL | MEMORY, WRITE_UNIT_STALLED, 1 << GP_GFX12 },
	{ MEMORY, WRITE_UNIT_STALLED },
	{ BUSY, PERCENT("L2Busy", "L2 busy",
			"Share of the busy time in which the busiest L2 slice worked.", "Cache",
			"$L2BusyCycles", "$BusyCycles") },
	{ BUSY, PERCENT("DepthUnitBusy", "Depth unit busy",
			"Share of the busy time in which the busiest depth block worked.", "Pixels",
			"$DepthUnitBusyCycles", "$BusyCycles") },
	{ FULL, { .text = { "RayBoxTests", "Ray-box tests", "Ray and box intersection tests.",
			    "Rays", "events", "$RayBoxTests16 $RayBoxTests32 UADD" } } },

	{ CACHES, SUM("L0Requests", TCP_REQ) },
	{ CACHES, SUM("L0Misses", TCP_REQ_MISS) },
	{ CACHES, SUM("ScalarCacheHits", SQC_DCACHE_HITS) },
	{ CACHES, SUM("ScalarCacheMisses", SQC_DCACHE_MISSES) },
	{ CACHES, SUM("ScalarCacheDuplicates", SQC_DCACHE_MISSES_DUPLICATE) },
	{ CACHES, SUM("InstCacheHits", SQC_ICACHE_HITS) },
	{ CACHES, SUM("InstCacheMisses", SQC_ICACHE_MISSES) },
	{ CACHES, SUM("InstCacheDuplicates", SQC_ICACHE_MISSES_DUPLICATE) },
	{ CACHES, SUM("L1Requests", GL1C_REQ) },
	{ CACHES, SUM("L1Misses", GL1C_REQ_MISS) },
	{ CACHES, SUM("L2Requests", GL2C_REQ) },
	{ CACHES, SUM("L2Misses", GL2C_MISS) },
	{ FULL, SUM("BusyCycles", CPF_CPF_STAT_BUSY) },
	{ FULL, SUM("LdsConflictCycles", SQC_LDS_BANK_CONFLICT) },
	{ FULL, SUM("MemoryReads32", GL2C_EA_RDREQ_32B) },
	{ FULL, SUM("MemoryReads64", GL2C_EA_RDREQ_64B) },
	{ FULL, SUM("MemoryReads96", GL2C_EA_RDREQ_96B) },
	{ FULL, SUM("MemoryReads128", GL2C_EA_RDREQ_128B) },
	{ FULL, SUM("MemoryReads256", GL2C_EA_RDREQ_256B) },
	{ FULL, SUM("MemoryWrites", GL2C_MC_WRREQ) },
	{ FULL, SUM("MemoryWrites", GL2C_EA_WRREQ) },
	{ FULL, SUM("MemoryWrites64", GL2C_EA_WRREQ_64B) },
	{ FULL, SUM("DramTransfers", GCEA_SARB_DRAM_SIZED_REQUESTS) },
	{ FULL, SUM("DramReads", GCEA_SARB_DRAM_RD_SIZE_REQ) },
	{ FULL, SUM("DramWrites", GCEA_SARB_DRAM_WR_SIZE_REQ) },
	{ FULL, SUM("PcieTransfers", GCEA_SARB_IO_SIZED_REQUESTS) },
	{ FULL, SUM("PcieReads", GCEA_SARB_IO_RD_SIZE_REQ) },
	{ FULL, SUM("PcieWrites", GCEA_SARB_IO_WR_SIZE_REQ) },
	{ FULL, MOST("MemoryUnitBusyCycles", TA_TA_BUSY,
		     "Busy clocks of the busiest texture addresser.") },
	{ FULL, MOST("MemoryUnitStallCycles", TCP_TCP_TA_REQ_STALL,
		     "Stalled clocks of the most stalled L0 cache.") },
	{ FULL, WRITE_STALLS(GL2C_EA_WRREQ_STALL) },
	{ 0, WRITE_STALLS(GL2C_MC_WRREQ_STALL) },
	{ 0, MOST("L2BusyCycles", GL2C_BUSY, "Busy clocks of the busiest L2 slice.") },
	{ 0, MOST("DepthUnitBusyCycles", DB_OP_PIPE_BUSY,
		  "Busy clocks of the busiest depth block.") },
	{ FULL, SUM("RayTriangleTests", TD_RAY_TRACING_BVH4_TRI_NODE) },
	{ FULL, SUM("RayBoxTests16", TD_RAY_TRACING_BVH4_FP16_BOX_NODE) },
	{ FULL, SUM("RayBoxTests32", TD_RAY_TRACING_BVH4_FP32_BOX_NODE) },

	{ OCCUPANCY, EVENT(SPI_RA_WAVE_SIMD_FULL_CSG) },
	{ OCCUPANCY, EVENT(SPI_RA_VGPR_SIMD_FULL_CSG) },
	{ OCCUPANCY, EVENT(SPI_RA_LDS_CU_FULL_CSG) },
	{ ALU, EVENT(SQ_INSTS_SMEM) },
	{ ALU, EVENT(SQ_INSTS_LDS) },
	{ ALU, EVENT(SQ_INSTS_TEX_LOAD) },
	{ ALU, EVENT(SQ_INSTS_TEX_STORE) },
	{ ALU, EVENT(SQ_INSTS_BRANCH) },
};

/* Whether @name is an event that the generation lacks, or stands for one. */
static bool is_absent(enum gp_amd_generation generation, const char *name)
{
	struct gp_amd_event event;
	bool absent = false;

	if (gp_amd_is_event(name))
		return !gp_amd_find_event(generation, name, &event);

	for (const struct metric_row *row = rows; row < rows + GP_COUNT(rows); row++) {
		const char *equation = row->counter.text[GP_EQUATION];
		char word[GP_MAX_TOKEN_SIZE];

		if (strcmp(row->counter.text[GP_SYMBOL], name) != 0)
			continue;
		gp_next_token(&equation, word);
		if (gp_amd_find_event(generation, word, &event))
			return false;
		absent = true;
	}
	return absent;
}

static bool row_suits(const struct metric_row *row, enum gp_amd_generation generation)
{
	const char *equation = row->counter.text[GP_EQUATION];
	char word[GP_MAX_TOKEN_SIZE];

	if (row->only && !(row->only >> generation & 1))
		return false;
	for (bool first = true; gp_next_token(&equation, word); first = false)
		if ((first || word[0] == '$') && is_absent(generation, word + (word[0] == '$')))
			return false;
	return true;
}

static int add_event(struct gp_definition *def, const struct gp_amd_event *event,
		     const char *symbol, const char *description, const char *read)
{
	char equation[GP_MAX_TOKEN_SIZE];

	snprintf(equation, sizeof(equation), "%s %#x %s", gpuperf_block_name(event->counter.block),
		 event->counter.event, read);
	return gp_definition_add_once(def, &(struct gp_counter){
		.text = { symbol, NULL, description ?: event->description, "Events", event->units,
			  equation } });
}

static int add_row(struct gp_definition *def, const struct metric_row *row,
		   enum gp_amd_generation generation)
{
	const char *const *text = row->counter.text, *rest = text[GP_EQUATION];
	char word[GP_MAX_TOKEN_SIZE];
	struct gp_amd_event event;

	gp_next_token(&rest, word);
	if (!gp_amd_find_event(generation, word, &event))
		return gp_definition_add_once(def, &row->counter);
	return add_event(def, &event, text[GP_SYMBOL], text[GP_DESCRIPTION], rest + 1);
}

/* Returns 1, 0 if the generation has nothing of that name, or a negative errno. */
static int add_named(struct gp_definition *def, enum gp_amd_generation generation, const char *name)
{
	struct gp_amd_event event;

	if (gp_amd_find_event(generation, name, &event))
		return add_event(def, &event, event.name, NULL, "READ") ?: 1;
	for (const struct metric_row *row = rows; row < rows + GP_COUNT(rows); row++)
		if (!gp_casecmp(row->counter.text[GP_SYMBOL], name) && row_suits(row, generation))
			return add_row(def, row, generation) ?: 1;
	return 0;
}

/* Add what the metrics from @first on refer to. That is only ever a count. */
static int add_counts(struct gp_definition *def, enum gp_amd_generation generation, size_t first)
{
	int ret = 0;

	for (size_t i = first, end = def->nr_counters; ret >= 0 && i < end; i++) {
		const char *equation = def->counters[i].text[GP_EQUATION];
		char word[GP_MAX_TOKEN_SIZE];

		while (ret >= 0 && gp_next_token(&equation, word))
			if (word[0] == '$')
				ret = add_named(def, generation, word + 1);
	}
	return ret < 0 ? ret : 0;
}

int gp_amd_add_metric(struct gp_definition *def, const struct gpuperf_gpu *gpu, const char *name)
{
	size_t first = def->nr_counters;
	int ret = add_named(def, gp_amd_generation(gpu), name);

	return ret <= 0 ? ret : add_counts(def, gp_amd_generation(gpu), first) ?: 1;
}

static int make_set(enum gp_amd_generation generation, unsigned int set, struct gp_definition **def)
{
	int err = gp_builtin_start(sets[set].symbol, sets[set].name, GPUPERF_FORMAT_SPM,
				   GP_SPM_CLOCK, def);

	for (const struct metric_row *row = rows; !err && row < rows + GP_COUNT(rows); row++)
		if (row->sets >> set & 1 && row_suits(row, generation))
			err = add_row(*def, row, generation);
	return err ?: add_counts(*def, generation, 0) ?: 1;
}

/* The named events fill a few more sets: each goes to the first that has a counter for it. */
#define MAX_EVENT_SETS 8

static int make_event_set(enum gp_amd_generation generation, unsigned int number,
			  struct gp_definition **def)
{
	struct gp_amd_usage usage[MAX_EVENT_SETS] = { 0 };
	struct gp_amd_event event;
	char symbol[32], name[64];
	int err = 0;

	snprintf(symbol, sizeof(symbol), GP_EVENT_SETS "%u", number + 1);
	snprintf(name, sizeof(name), "Events by name, part %u (built in)", number + 1);
	for (size_t cursor = 0; !err && gp_amd_next_event(generation, &cursor, &event);) {
		unsigned int set = 0;

		while (set < MAX_EVENT_SETS &&
		       !gp_amd_take_counter(&usage[set], generation, &event.counter))
			set++;
		if (set != number)
			continue;
		if (!*def)
			err = gp_builtin_start(symbol, name, GPUPERF_FORMAT_SPM, GP_SPM_CLOCK, def);
		err = err ?: add_event(*def, &event, event.name, NULL, "READ");
	}
	return err ?: !!*def;
}

int gp_builtin_amd(const struct gpuperf_gpu *gpu, unsigned int index, struct gp_definition **def)
{
	*def = NULL;
	if (index < GP_COUNT(sets))
		return make_set(gp_amd_generation(gpu), index, def);
	return make_event_set(gp_amd_generation(gpu), index - GP_COUNT(sets), def);
}
