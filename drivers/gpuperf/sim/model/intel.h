/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The Intel model. It shares no definition with the driver, so that a wrong
 * offset on either side fails a test.
 */
#ifndef GPUPERF_MODEL_INTEL_H
#define GPUPERF_MODEL_INTEL_H

#include "vendor.h"

#define INTEL_TILE_SIZE		0x1000000
#define INTEL_GGTT_OFFSET	0x800000
#define INTEL_MEDIA		0x380000
#define INTEL_MAX_TILES		2
#define INTEL_MAX_UNITS		4
#define INTEL_MAX_CORES		64
#define INTEL_STORED_REGS	1024
#define INTEL_LINE		64
#define INTEL_MAX_REPORT	640
#define INTEL_ONE		MODEL_BIT(32)

/* Registers that more than one file needs. */
#define RPM_CONFIG0		0xd00
#define RPM_CONFIG1		0xd04
#define GMD_ID			0xd8c
#define SQCNT1			0x8718
#define  SQCNT1_PMON		MODEL_BIT(30)
#define EU_FUSE			0x9134
#define ROW_CHICKEN		0xe4f0
#define ROW_CHICKEN2		0xe4f4
#define TDL_CHICKEN		0xe5f4
#define MEDIA_RC_STATE		0x38a094
#define MEDIA_LATENCY		0x1c2e00

/* Generations, as bits of a set. GEN_TGL runs from Tiger Lake to Alder Lake. */
enum {
	GEN_TGL = 1 << 0,
	GEN_DG1 = 1 << 1,
	GEN_DG2 = 1 << 2,
	GEN_PVC = 1 << 3,
	GEN_MTL = 1 << 4,
	GEN_XE2 = 1 << 5,
	GEN_XE3 = 1 << 6,
	GEN_12_0 = GEN_TGL | GEN_DG1,
	GEN_12_5 = GEN_DG2 | GEN_PVC | GEN_MTL,
	FROM_XE2 = GEN_XE2 | GEN_XE3,
	FROM_MTL = GEN_MTL | FROM_XE2,
	FROM_DG2 = GEN_12_5 | FROM_XE2,
	BEFORE_MTL = GEN_12_0 | GEN_DG2 | GEN_PVC,
	BEFORE_XE2 = GEN_12_0 | GEN_12_5,
	GEN_ALL = BEFORE_XE2 | FROM_XE2,
	HAS_STALL = GEN_PVC | FROM_XE2,
	HAS_TLB_REGISTER = BEFORE_XE2 & ~GEN_PVC,
};

/**
 * struct intel_platform - what the parts sold under one name share
 * @name: the model's name
 * @gen: its generation
 * @dma_bits: width of a bus address
 * @cores_per_group: XeCores in a steering group
 * @threads: threads in an EU
 * @nr_oam: media units
 * @video_fuse: bits 7:0 are its video engines, and 19:16 its enhancers
 * @crystal: RPM_CONFIG0's code for its crystal
 * @max_mhz: the fused frequency limit
 * @media_version: that of its media GT, times 100; 0 if it has none
 * @flush_reads: each read must follow four dummy writes
 */
struct intel_platform {
	const char *name;
	u8 gen;
	u8 dma_bits;
	u8 cores_per_group;
	u8 threads;
	u8 nr_oam;
	u32 video_fuse;
	u8 crystal;
	u16 max_mhz;
	u16 media_version;
	bool flush_reads;
};

/**
 * struct intel_part - one die, fused one way
 * @platform: its platform
 * @version: graphics version times 100
 * @nr_tiles: tiles
 * @cores: the XeCores that are not fused off
 * @ids: PCI ids, the usual one first; 0 ends them
 */
struct intel_part {
	const struct intel_platform *platform;
	u16 version;
	u8 nr_tiles;
	u64 cores;
	const u16 *ids;
};

/* Waits that the "hang" key can make endless. */
enum intel_hang {
	HANG_NONE,
	HANG_FORCEWAKE,
	HANG_DISABLE,
	HANG_TLB,
	HANG_SEMAPHORE,
	HANG_IDENTITY,
};

enum intel_irq_mode { IRQ_ONCE, IRQ_REPEAT, IRQ_NEVER, IRQ_SPURIOUS };

enum intel_submission { SUBMISSION_GUC, SUBMISSION_EXECLISTS };

/* What a graphics driver does to a stream of its own. */
enum intel_stock_step { STOCK_OPEN, STOCK_ENABLE, STOCK_DISABLE, STOCK_CLOSE };

enum intel_domain {
	DOMAIN_GT,
	DOMAIN_RENDER,
	DOMAIN_MEDIA,
	DOMAIN_VIDEO,
	DOMAIN_ENHANCE = DOMAIN_VIDEO + 8,
	NR_DOMAINS = DOMAIN_ENHANCE + 4,
	ALWAYS_ON = NR_DOMAINS,
};

/* A forcewake domain: the bits asked for, and those granted before @ack_ns. */
struct intel_wake {
	u32 request;
	u32 granted;
	u64 ack_ns;
};

#define GGTT_ENTRIES		(1 << 20)
#define GGTT_CHUNK_ENTRIES	512
#define GGTT_CHUNKS		384

/* Each entry is kept XOR the scratch entry. @cached is 0, or a tag of what the TLB holds. */
struct intel_ggtt_chunk {
	u64 entry[GGTT_CHUNK_ENTRIES];
	u32 cached[GGTT_CHUNK_ENTRIES];
};

/* Sparse: @chunk_of gives one more than the index of the chunk that holds a range. */
struct intel_ggtt {
	u16 chunk_of[GGTT_ENTRIES / GGTT_CHUNK_ENTRIES];
	unsigned int nr_chunks;
	unsigned int unpaced;
	unsigned int owner_unpaced;
	u64 changed;
	u64 flush_ns;
	bool refilled;
	struct intel_ggtt_chunk chunks[GGTT_CHUNKS];
};

/* The OA event on its way through identity, bank and master registers. */
struct intel_irq {
	bool event;
	bool selected;
	bool bank;
	bool master;
	bool tile;
	u32 enable;
	u32 unmasked;
};

/* What is true of any unit's output. */
struct intel_truth {
	u64 reports;
	u64 dropped;
	u64 first_ticks;
	u64 last_ticks;
	u64 first_ns;
	u64 last_ns;
};

#define STALL_REASONS		10
#define STALL_ADDRESSES		512

struct intel_stall_core {
	u32 write;
	u32 read;
	bool dropped;
};

struct intel_stall_address {
	bool used;
	u32 ip;
	u64 total[STALL_REASONS];
};

struct intel_stall {
	u32 base;
	u32 control;
	bool stopping;
	bool foreign;
	u64 next_ns;
	u64 serial;
	struct intel_stall_core cores[INTEL_MAX_CORES];
	struct intel_truth truth;
	struct intel_stall_address addresses[STALL_ADDRESSES];
	u64 total[STALL_REASONS];
};

#define SEMAPHORE_HOLDS		16

/* A GT's steering semaphore, and the times of the driver's latest holds. */
struct intel_semaphore {
	bool held;
	unsigned int holds;
	u64 taken_ns[SEMAPHORE_HOLDS];
	u64 released_ns[SEMAPHORE_HOLDS];
};

/* @wake_stolen has a bit for each domain whose request was cleared behind the driver's back. */
struct intel_tile {
	struct intel *gpu;
	u32 regs[INTEL_STORED_REGS];
	struct intel_wake wake[NR_DOMAINS];
	u32 wake_stolen;
	u64 wake_excused_ns;
	struct intel_semaphore semaphores[2];
	struct intel_irq irq;
	struct intel_stall stall;
	struct intel_ggtt ggtt;
};

/* A unit's counters: A, PEC or MPEC from 0, then these. */
enum {
	COUNTER_B = 64,
	COUNTER_C = COUNTER_B + 8,
	COUNTER_CLOCKS = COUNTER_C + 8,
	NR_COUNTERS,
};

/**
 * struct intel_counter - a straight line over the clocks or the busy clocks
 * @rate: its slope, in units of 2^-32
 * @origin: its true count at clock 0, were the slope always this
 * @bias: what hardware shows beyond the true count, which never jumps
 * @pinned_rate: the slope that a test chose
 * @pinned: use @pinned_rate
 * @idle_too: it follows all clocks
 */
struct intel_counter {
	u64 rate;
	u64 origin;
	u64 bias;
	u64 pinned_rate;
	bool pinned;
	bool idle_too;
};

/* A run of @count counters from @first, each @bytes wide; 5 keeps the top byte apart. */
struct intel_run {
	u16 offset;
	u8 first;
	u8 count;
	u8 bytes;
};

/* @select is CONTROL's format id, with its bits 9:8 in place. */
struct intel_format {
	u8 gens;
	bool media;
	u16 select;
	u16 size;
	struct intel_run runs[9];
};

#define INTEL_IDLE		(~0ULL)
#define INTEL_MAX_CONTEXTS	(2 * MODEL_MAX_PHASES)

struct intel_context_total {
	u64 context;
	u64 total[NR_COUNTERS];
};

/**
 * struct intel_totals - true counts, as of the reports that were written
 * @first: at the first
 * @last: at the latest
 * @unseen: gained from the end of each run to the start of the next
 * @entered: at the first since @context began to run
 * @context: what ran at the latest
 * @contexts: gained by each context in its earlier turns
 * @nr_contexts: their count
 * @broken: the unit has stopped since the latest
 */
struct intel_totals {
	u64 first[NR_COUNTERS];
	u64 last[NR_COUNTERS];
	u64 unseen[NR_COUNTERS];
	u64 entered[NR_COUNTERS];
	u64 context;
	struct intel_context_total contexts[INTEL_MAX_CONTEXTS];
	unsigned int nr_contexts;
	bool broken;
};

#define INTEL_FLIGHT_LINES	1024

struct intel_line {
	u64 land_ns;
	u32 address;
	u8 data[INTEL_LINE];
};

/* Lines @landed up to @sent are on their way to memory. */
struct intel_ring {
	u32 base;
	u32 wrap;
	u32 tail;
	bool half_full;
	u64 newest_ns;
	u32 sent;
	u32 landed;
	struct intel_line flight[INTEL_FLIGHT_LINES];
};

enum intel_oa_reg {
	OA_CONTROL,
	OA_DEBUG,
	OA_STATUS,
	OA_HEAD,
	OA_TAIL,
	OA_BUFFER,
	OA_CONTEXT_CONTROL,
	OA_TRIGGER,
	OA_IRQ_MASK,
	NR_OA_REGS,
};

#define OA_DEBUG_CLOCK_RATIO	MODEL_BIT(6)
#define OA_DEBUG_NO_TRIGGER	MODEL_BIT(14)
#define OA_DEBUG_PEC_RUNS	0x2180
#define OA_STATUS_LOST		0x1
#define OA_STATUS_OVERFLOW	0x2
#define OA_REASON_TIMER		MODEL_BIT(19)
#define OA_REASON_CONTEXT	MODEL_BIT(22)
#define OA_REASON_TRIGGER	MODEL_BIT(25)

/* OA_STOPPING has been told to stop; OA_FOREIGN runs for another driver. */
enum intel_oa_state { OA_OFF, OA_RUNNING, OA_STOPPING, OA_FOREIGN };

/**
 * struct intel_oa - an OAG or OAM unit
 * @tile: where it is
 * @media: an OAM's first register; 0 for an OAG
 * @reg: its registers
 * @state: what it is doing
 * @owner_open: a graphics driver has a stream open on it
 * @owner_started: a real graphics driver started it
 * @order: how many of HEAD, BUFFER and TAIL have been written, in that order
 * @detects_overflow: all three had been when it started
 * @format: what it writes
 * @timer_ticks: the timestamp of the next timer report
 * @timer_ns: its time
 * @switch_ns: when to look for a change of context
 * @stop_ns: when it will have stopped
 * @settle_ns: when the multiplexer will have settled
 * @next_ns: the earliest of those, and of a line's landing
 * @context: what it last saw running, or %INTEL_IDLE
 * @context_id: the id that it puts in reports, which idling does not clear
 * @switches: how often it has seen a context come in
 * @mux: a digest of the mux and boolean writes of the present set
 * @fresh_cec: the B counters whose comparators that set has written
 * @counters: its counters
 * @truth: what it has written
 * @totals: the counts in that
 * @ring: its way to memory
 */
struct intel_oa {
	struct intel_tile *tile;
	u32 media;
	u32 reg[NR_OA_REGS];
	enum intel_oa_state state;
	bool owner_open;
	bool owner_started;
	unsigned int order;
	bool detects_overflow;
	const struct intel_format *format;
	u64 timer_ticks;
	u64 timer_ns;
	u64 switch_ns;
	u64 stop_ns;
	u64 settle_ns;
	u64 next_ns;
	u64 context;
	u32 context_id;
	u32 switches;
	u64 mux;
	u8 fresh_cec;
	struct intel_counter counters[NR_COUNTERS];
	struct intel_truth truth;
	struct intel_totals totals;
	struct intel_ring ring;
};

/**
 * struct intel - an Intel GPU
 * @m: the common part
 * @part: its table row
 * @platform: the row's platform
 * @timestamp: the OA timestamp, at full width
 * @engine_shift: log2 of its ticks in one of the engine timestamp
 * @media_timestamp: like @timestamp, for the media GT
 * @media_shift: likewise
 * @cores: XeCores of a tile, from the fuses
 * @nr_cores: their count
 * @eus: EUs of a tile, likewise
 * @hang: an &enum intel_hang
 * @irq_mode: an &enum intel_irq_mode
 * @latency: nanoseconds that each handshake takes
 * @stall_ips: how many addresses a phase stalls at
 * @stall_samples: samples from one stall record to the next
 * @submission: an &enum intel_submission
 * @guc_id_xor: for the emulated GuC, the bits in which its ids differ from the driver's
 * @reset_keeps_tail: a reset leaves each OA unit's TAIL as it was
 * @ggtt_size: bits 7:6 of the graphics control word
 * @ggtt_traffic: entries that the owner writes for each of the driver's
 * @unicast_ns: until then, the owner has the selector in unicast
 * @timed_semaphore: hold the driver to xe's patience with the steering semaphore
 * @hidden_offset: a register
 * @hidden_bits: those of its bits that read as zero
 * @flushes: dummy writes that no read has used up
 * @irq_enabled: the master interrupt switch
 * @irq_line: an interrupt is pending, and enabled
 * @nr_units: OA units
 * @units: an OAG for each tile, then the OAMs
 * @tiles: its tiles
 */
struct intel {
	struct model m;
	const struct intel_part *part;
	const struct intel_platform *platform;
	struct model_clock timestamp;
	unsigned int engine_shift;
	struct model_clock media_timestamp;
	unsigned int media_shift;
	u64 cores;
	u64 nr_cores;
	u64 eus;
	u64 hang;
	u64 irq_mode;
	u64 latency;
	u64 stall_ips;
	u64 stall_samples;
	u64 submission;
	u64 guc_id_xor;
	u64 reset_keeps_tail;
	u64 ggtt_size;
	u64 ggtt_traffic;
	u64 unicast_ns;
	u64 timed_semaphore;
	u32 hidden_offset;
	u32 hidden_bits;
	unsigned int flushes;
	bool irq_enabled;
	bool irq_line;
	unsigned int nr_units;
	struct intel_oa units[INTEL_MAX_UNITS];
	struct intel_tile tiles[INTEL_MAX_TILES];
};

static inline struct intel *to_intel(struct model *m)
{
	return (struct intel *)m;
}

static inline bool intel_is(const struct intel *gpu, unsigned int gens)
{
	return gpu->platform->gen & gens;
}

static inline bool intel_stuck(const struct intel *gpu)
{
	return gpu->m.knobs.stuck || gpu->hang == HANG_DISABLE;
}

static inline bool intel_shared(const struct intel *gpu)
{
	return gpu->m.id.owner != MODEL_OWNER_NONE;
}

/* The present access is a real graphics driver's, or its command streamer's. */
static inline bool intel_by_owner(const struct intel *gpu)
{
	return gpu->m.actor != MODEL_ACTOR_GPUPERF;
}

static inline u64 intel_timestamp(const struct intel *gpu)
{
	return model_clock_read(&gpu->timestamp, gpu->m.now);
}

static inline const struct model_clock *intel_oa_clock(const struct intel_oa *oa)
{
	return oa->media ? &oa->tile->gpu->media_timestamp : &oa->tile->gpu->timestamp;
}

static inline bool intel_oa_active(const struct intel_oa *oa)
{
	return oa->state == OA_RUNNING || oa->state == OA_STOPPING;
}

/* The register that holds a unit's PMON switch. */
static inline u32 intel_oa_monitor(const struct intel_oa *oa)
{
	return (oa->media ? INTEL_MEDIA : 0) + SQCNT1;
}

/* In a masked register, the upper half of a write says which bits of the lower to take. */
static inline u32 intel_masked(u32 old, u32 value)
{
	return (old & ~(value >> 16)) | (value & (value >> 16));
}

/* intel.c */
void intel_require(struct intel *gpu, bool holds, const char *rule, u64 where, u64 value);
void intel_count_report(struct intel *gpu, const struct model_clock *clock,
			struct intel_truth *truth);
bool intel_take(u64 *count);
void intel_plan(struct intel *gpu);

/* intel_parts.c */
const char *intel_name(unsigned int index);
const void *intel_find(const char *name, u32 device_id);

/* intel_fuses.c */
void intel_fuse(struct intel_tile *tile);
void intel_fuse_cores(struct intel_tile *tile, u64 cores);
bool intel_fuse_clock(struct intel *gpu, u64 hz);
void intel_read_fuses(struct intel *gpu);
bool intel_first_stepping(struct intel *gpu);
bool intel_media_c6_breaks_oam(struct intel *gpu);

/* intel_regs.c */
u32 *intel_stored(struct intel_tile *tile, u32 offset);
u32 intel_reg(struct intel_tile *tile, u32 offset);
void intel_regs_reset(struct intel_tile *tile);
void intel_regs_reset_cores(struct intel_tile *tile, bool keep_flex);
bool intel_regs_read(struct intel_tile *tile, u32 offset, u32 *value);
bool intel_regs_write(struct intel_tile *tile, u32 offset, u32 value);

/* intel_wake.c */
bool intel_awake(struct intel_tile *tile, enum intel_domain domain, u32 offset);
u32 intel_wake_held(const struct intel_tile *tile);
void intel_wake_clear(struct intel_tile *tile);
bool intel_wake_read(struct intel_tile *tile, u32 offset, u32 *value);
bool intel_wake_write(struct intel_tile *tile, u32 offset, u32 value);

/* intel_steer.c */
bool intel_multicast(struct intel_tile *tile, u32 offset);
bool intel_copy_exists(struct intel_tile *tile, bool per_core);
u64 intel_steered_cores(struct intel_tile *tile, u32 offset, bool write);
bool intel_steer_read(struct intel_tile *tile, u32 offset, u32 *value);
bool intel_steer_write(struct intel_tile *tile, u32 offset, u32 value);

/* intel_ggtt.c */
u64 intel_ggtt_entry(struct intel_tile *tile, u32 page);
void intel_ggtt_set(struct intel_tile *tile, u32 page, u64 entry);
void intel_ggtt_store(struct intel_tile *tile, u32 address, const u8 *data, u32 size);
void intel_ggtt_forget(struct intel_tile *tile);
void intel_ggtt_clear(struct intel_tile *tile);
bool intel_ggtt_read(struct intel_tile *tile, u32 offset, u32 *value);
bool intel_ggtt_write(struct intel_tile *tile, u32 offset, u32 value);

/* intel_irq.c */
void intel_irq_raise(struct intel_tile *tile);
bool intel_irq_read(struct intel_tile *tile, u32 offset, u32 *value);
bool intel_irq_write(struct intel_tile *tile, u32 offset, u32 value);

/* intel_oa_regs.c */
u32 *intel_oa_stored(struct intel_tile *tile, u32 offset);
void intel_oa_reset(struct intel_oa *oa);
void intel_oa_require_free(struct intel_oa *oa, u32 offset, u32 value);
bool intel_oa_read(struct intel_tile *tile, u32 offset, u32 *value);
bool intel_oa_write(struct intel_tile *tile, u32 offset, u32 value);

/* intel_oa.c */
enum intel_domain intel_oa_domain(const struct intel_oa *oa);
bool intel_oa_notice_context(struct intel_oa *oa);
void intel_oa_plan(struct intel_oa *oa);
void intel_oa_halt(struct intel_oa *oa);
void intel_oa_report(struct intel_oa *oa, u32 reasons, u32 context_id);
void intel_oa_run(struct intel_oa *oa);
void intel_oa_skip(struct intel_oa *oa, u64 ns);

/* intel_ring.c */
u32 intel_ring_fill(const struct intel_oa *oa);
u32 intel_ring_tail(const struct intel_oa *oa);
void intel_ring_push(struct intel_oa *oa, const u8 *report);
u64 intel_ring_next_landing(const struct intel_oa *oa);
void intel_ring_land(struct intel_oa *oa, u64 ns);

/* intel_report.c */
const struct intel_format *intel_format(const struct intel_oa *oa, u32 control);
void intel_report_build(struct intel_oa *oa, u32 id, u32 context_id, u8 *report);

/* intel_counters.c */
bool intel_counting(struct intel_oa *oa);
void intel_counters_tune(struct intel_oa *oa);
void intel_counters_show(struct intel_oa *oa, u64 value);
void intel_counters_sample(struct intel_oa *oa, u64 counts[NR_COUNTERS]);
void intel_counters_gain(struct intel_oa *oa, u64 counts[NR_COUNTERS]);
void intel_set_written(struct intel_tile *tile, u32 offset, u32 value);

/* intel_totals.c */
void intel_totals_take(struct intel_oa *oa);
u64 intel_context_total(const struct intel_oa *oa, u64 context, unsigned int counter);

/* intel_stall.c */
extern const char *const intel_stall_reasons[STALL_REASONS];
struct intel_stall_address *intel_stall_address(struct intel_stall *stall, u32 ip);
void intel_stall_reset(struct intel_tile *tile);
void intel_stall_plan(struct intel_tile *tile);
void intel_stall_run(struct intel_tile *tile);
void intel_stall_skip(struct intel_tile *tile, u64 ns);
bool intel_stall_read(struct intel_tile *tile, u32 offset, u32 *value);
bool intel_stall_write(struct intel_tile *tile, u32 offset, u32 value);

/* intel_owner.c */
void intel_stock_oa(struct intel_oa *oa, enum intel_stock_step step);
void intel_stock_stall(struct intel_stall *stall, enum intel_stock_step step);
void intel_engine_reset(struct intel_tile *tile);
u32 intel_context_id(struct intel_oa *oa);

/* intel_keys.c */
extern const struct model_key intel_keys[];

#endif /* GPUPERF_MODEL_INTEL_H */
