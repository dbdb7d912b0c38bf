// SPDX-License-Identifier: MIT
/* AMD's Cache and Full sets. Event numbers are those that Mesa records for AMD's profiler. */

#include <stdio.h>
#include <string.h>

#include "program.h"
#include "base/array.h"

enum generation { GFX10, GFX10_3, GFX11, GFX12, GENERATIONS };

enum { CACHE, FULL };

/* In place of an event's number: the generation has no such event. */
#define NONE (-1)

/* "SQ" is SQG up to GFX10.3, and then SQ_WGP. Events sum over instances, unless READ_MAX. */
static const struct event {
	int set;
	const char *symbol, *description, *units, *block, *read;
	int numbers[GENERATIONS];
} events[] = {
	{ CACHE, "L0Requests", "Requests to the vector L0 caches", "events",
	  "TCP", "READ", { 0x09, 0x09, 0x09, 0x09 } },
	{ CACHE, "L0Misses", "Misses in the vector L0 caches", "events",
	  "TCP", "READ", { 0x12, 0x12, 0x11, 0x11 } },
	{ CACHE, "ScalarCacheHits", "Hits in the scalar caches", "events",
	  "SQ", "READ", { 0x14f, 0x14f, 0x126, 0x146 } },
	{ CACHE, "ScalarCacheMisses", "First misses in the scalar caches", "events",
	  "SQ", "READ", { 0x150, 0x150, 0x127, 0x147 } },
	{ CACHE, "ScalarCacheDuplicates", "Scalar misses on a line already asked for", "events",
	  "SQ", "READ", { 0x151, 0x151, 0x128, 0x148 } },
	{ CACHE, "InstCacheHits", "Hits in the instruction caches", "events",
	  "SQ", "READ", { 0x12c, 0x12c, 0x10e, 0x12e } },
	{ CACHE, "InstCacheMisses", "First misses in the instruction caches", "events",
	  "SQ", "READ", { 0x12d, 0x12d, 0x10f, 0x12f } },
	{ CACHE, "InstCacheDuplicates", "Instruction misses on a line already asked for", "events",
	  "SQ", "READ", { 0x12e, 0x12e, 0x110, 0x130 } },
	{ CACHE, "L1Requests", "Requests to the L1 caches", "events",
	  "GL1C", "READ", { 0x0e, 0x0e, 0x0e, NONE } },
	{ CACHE, "L1Misses", "Misses in the L1 caches", "events",
	  "GL1C", "READ", { 0x12, 0x12, 0x12, NONE } },
	{ CACHE, "L2Requests", "Requests to the L2 cache", "events",
	  "GL2C", "READ", { 0x03, 0x03, 0x03, 0x03 } },
	{ CACHE, "L2Misses", "Misses in the L2 cache", "events",
	  "GL2C", "READ", { 0x23, 0x2b, 0x2b, 0x2a } },
	{ FULL, "BusyCycles", "Clocks in which the command fetcher was busy", "cycles",
	  "CPF", "READ", { 0x18, 0x18, 0x18, 0x18 } },
	{ FULL, "LdsConflictCycles", "Clocks lost to LDS bank conflicts", "cycles",
	  "SQ", "READ", { 0x11d, 0x11d, 0x100, 0x120 } },
	{ FULL, "MemoryReads32", "32-byte reads by the L2 cache", "events",
	  "GL2C", "READ", { 0x59, 0x63, 0x63, 0x92 } },
	{ FULL, "MemoryReads64", "64-byte reads by the L2 cache", "events",
	  "GL2C", "READ", { 0x5a, 0x64, 0x64, 0x93 } },
	{ FULL, "MemoryReads96", "96-byte reads by the L2 cache", "events",
	  "GL2C", "READ", { 0x5b, 0x65, 0x65, NONE } },
	{ FULL, "MemoryReads128", "128-byte reads by the L2 cache", "events",
	  "GL2C", "READ", { 0x5c, 0x66, 0x66, 0x94 } },
	{ FULL, "MemoryReads256", "256-byte reads by the L2 cache", "events",
	  "GL2C", "READ", { NONE, NONE, NONE, 0x95 } },
	{ FULL, "MemoryWrites", "Writes of any size by the L2 cache", "events",
	  "GL2C", "READ", { 0x4b, 0x53, 0x53, 0x6c } },
	{ FULL, "MemoryWrites64", "64-byte writes by the L2 cache", "events",
	  "GL2C", "READ", { 0x4c, 0x55, 0x55, 0x72 } },
	{ FULL, "DramTransfers", "32-byte transfers to and from video memory", "events",
	  "EA", "READ", { 0x37, 0x37, 0x37, NONE } },
	{ FULL, "DramReads", "32-byte reads of video memory", "events",
	  "EA", "READ", { NONE, NONE, NONE, 0x03 } },
	{ FULL, "DramWrites", "32-byte writes to video memory", "events",
	  "EA", "READ", { NONE, NONE, NONE, 0x04 } },
	{ FULL, "PcieTransfers", "32-byte transfers over PCIe", "events",
	  "EA", "READ", { 0x39, 0x39, 0x39, NONE } },
	{ FULL, "PcieReads", "32-byte reads over PCIe; their routing is unverified", "events",
	  "EA_SE", "READ", { NONE, NONE, NONE, 0x01 } },
	{ FULL, "PcieWrites", "32-byte writes over PCIe; their routing is unverified", "events",
	  "EA_SE", "READ", { NONE, NONE, NONE, 0x02 } },
	{ FULL, "MemoryUnitBusyCycles", "Busy clocks of the busiest texture addresser", "cycles",
	  "TA", "READ_MAX", { 0x0f, 0x0f, 0x0f, 0x0f } },
	{ FULL, "MemoryUnitStallCycles", "Stalled clocks of the most stalled L0 cache", "cycles",
	  "TCP", "READ_MAX", { 0x24, 0x24, 0x27, 0x27 } },
	{ FULL, "WriteUnitStallCycles", "Write stalls of the most stalled L2 slice", "cycles",
	  "GL2C", "READ_MAX", { NONE, NONE, NONE, 0x7a } },
	{ FULL, "RayTriangleTests", "Ray and triangle intersection tests", "events",
	  "TD", "READ", { NONE, 0x76, 0x76, 0x76 } },
	{ FULL, "RayBoxTests16", "Ray tests on half-precision boxes", "events",
	  "TD", "READ", { NONE, 0x74, 0x74, 0x74 } },
	{ FULL, "RayBoxTests32", "Ray tests on single-precision boxes", "events",
	  "TD", "READ", { NONE, 0x75, 0x75, 0x75 } },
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

#define BYTES(symbol, name, description, equation) \
	{ .text = { symbol, name, description, "Memory", "bytes", equation } }

#define SMALL_READS \
	"$MemoryReads32 32 UMUL $MemoryReads64 64 UMUL UADD $MemoryReads128 128 UMUL UADD"

#define FETCHED(large_reads) \
	BYTES("FetchedBytes", "Fetched bytes", "Bytes that the L2 cache read.", \
	      SMALL_READS " " large_reads " UMUL UADD")
#define VIDEO_MEMORY(transfers) \
	BYTES("VideoMemoryBytes", "Video memory bytes", "Bytes to and from video memory.", \
	      transfers " 32 UMUL")
#define PCIE(transfers, caveat) \
	BYTES("PcieBytes", "PCIe bytes", "Bytes over PCIe, both ways." caveat, transfers " 32 UMUL")

/* A set takes each of these whose events it has. */
static const struct gp_counter derived[] = {
	SQ_HIT_RATE(InstCache, "Instruction cache"),
	SQ_HIT_RATE(ScalarCache, "Scalar cache"),
	HIT_RATE(L0),
	HIT_RATE(L1),
	HIT_RATE(L2),
	PERCENT("LdsBankConflict", "LDS bank conflicts",
		"Share of a SIMD's busy time lost to LDS bank conflicts.", "Memory",
		"$LdsConflictCycles $ComputeUnitTotalCount 2 UMUL FDIV", "$BusyCycles"),
	FETCHED("$MemoryReads96 96"),
	FETCHED("$MemoryReads256 256"),
	BYTES("WrittenBytes", "Written bytes", "Bytes that the L2 cache wrote.",
	      "$MemoryWrites $MemoryWrites64 UADD 32 UMUL"),
	VIDEO_MEMORY("$DramTransfers"),
	VIDEO_MEMORY("$DramReads $DramWrites UADD"),
	PCIE("$PcieTransfers", ""),
	PCIE("$PcieReads $PcieWrites UADD", " The routing of its events is unverified."),
	PERCENT("MemoryUnitBusy", "Memory unit busy",
		"Share of the busy time in which the busiest memory unit worked.", "Memory",
		"$MemoryUnitBusyCycles", "$BusyCycles"),
	PERCENT("MemoryUnitStalled", "Memory unit stalled",
		"Share of the busy time in which the worst memory unit was stalled.", "Memory",
		"$MemoryUnitStallCycles", "$BusyCycles"),
	PERCENT("WriteUnitStalled", "Write unit stalled",
		"Share of the busy time in which the worst L2 slice could not write.", "Memory",
		"$WriteUnitStallCycles", "$BusyCycles"),
	{ .text = { "RayBoxTests", "Ray-box tests", "Ray and box intersection tests.", "Rays",
		    "events", "$RayBoxTests16 $RayBoxTests32 UADD" } },
};

static enum generation generation_of(const struct gpuperf_gpu *gpu)
{
	uint32_t version = gpu->info->ip_version;

	return version >= 1200 ? GFX12 :
	       version >= 1100 ? GFX11 :
	       version >= 1030 ? GFX10_3 :
				 GFX10;
}

static bool is_counted(const struct event *event, int set, enum generation generation)
{
	return event->set <= set && event->numbers[generation] != NONE;
}

static bool has_events(const char *equation, int set, enum generation generation)
{
	char token[GP_MAX_TOKEN_SIZE];

	while (gp_next_token(&equation, token))
		for (size_t i = 0; token[0] == '$' && i < GP_COUNT(events); i++)
			if (!strcmp(events[i].symbol, token + 1) &&
			    !is_counted(&events[i], set, generation))
				return false;
	return true;
}

static int add_event(struct gp_definition *def, const struct event *event,
		     enum generation generation)
{
	char equation[GP_MAX_TOKEN_SIZE], description[GP_MAX_TOKEN_SIZE];
	const char *block = event->block;

	if (!strcmp(block, "SQ"))
		block = generation < GFX11 ? "SQG" : "SQ_WGP";
	snprintf(equation, sizeof(equation), "%s %#x %s", block, event->numbers[generation],
		 event->read);
	snprintf(description, sizeof(description), "%s.", event->description);

	return gp_definition_add(def, &(struct gp_counter){
		.text = { event->symbol, NULL, description, "Events", event->units, equation } });
}

int gp_builtin_amd(const struct gpuperf_gpu *gpu, unsigned int index, struct gp_definition **def)
{
	enum generation generation = generation_of(gpu);
	int set = (int)index, err;

	if (index > FULL)
		return 0;

	err = gp_builtin_start(set == CACHE ? "Cache" : "Full",
			       set == CACHE ? "Cache hit rates (built in)" :
					      "Caches, memory, stalls and rays (built in)",
			       GPUPERF_FORMAT_SPM, GP_SPM_CLOCK, def);
	for (size_t i = 0; !err && i < GP_COUNT(derived); i++)
		if (has_events(derived[i].text[GP_EQUATION], set, generation))
			err = gp_definition_add(*def, &derived[i]);
	for (size_t i = 0; !err && i < GP_COUNT(events); i++)
		if (is_counted(&events[i], set, generation))
			err = add_event(*def, &events[i], generation);
	return err ?: 1;
}
