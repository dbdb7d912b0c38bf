/* SPDX-License-Identifier: GPL-2.0-only */
/* The state of an AMD GPU's streaming performance monitor, shared by the model's files. */
#ifndef GPUPERF_MODEL_AMD_H
#define GPUPERF_MODEL_AMD_H

#include "amd_chips.h"
#include "vendor.h"

#define AMD_LINE_SIZE		32
#define AMD_LINE_SLOTS		16
#define AMD_MAX_OVERRUN		0x400
#define AMD_BROADCAST		0xe0000000

/* The registers that a user's packets may write lie here. */
#define AMD_UCONFIG_BASE	0x30000
#define AMD_UCONFIG_SIZE	0x10000
#define AMD_MAX_PACKET		0x4000

/* Muxsel RAMs: one for each engine, and the global one last. */
#define AMD_GLOBAL_RAM		AMD_MAX_SES
#define AMD_RAMS		(AMD_MAX_SES + 1)
#define AMD_RAM_WORDS		4096
#define AMD_MAX_SLOTS		(AMD_RAMS * 255 * AMD_LINE_SLOTS)

/* Both above what the largest chip needs, which amd_selects_init() checks. */
#define AMD_MAX_SELECT_OFFSETS	256
#define AMD_MAX_SELECTS		6144

/* The sampler's field of CP_PERFMON_CNTL. */
enum amd_state {
	AMD_STATE_RESET,
	AMD_STATE_START,
	AMD_STATE_STOP,
};

enum amd_register {
	AMD_GFX_INDEX,
	AMD_CP_PERFMON_CNTL,
	AMD_SPM_CNTL,
	AMD_RING_BASE_LO,
	AMD_RING_BASE_HI,
	AMD_RING_SIZE,
	AMD_RING_WRPTR,
	AMD_RING_RDPTR,
	AMD_SEGMENT_SIZE,
	AMD_SE_SEGMENT_SIZE,
	AMD_GLOBAL_SEGMENT_SIZE,
	AMD_SEGMENT_THRESHOLD,
	AMD_GLOBAL_MUXSEL_ADDR,
	AMD_GLOBAL_MUXSEL_DATA,
	AMD_SE_MUXSEL_ADDR,
	AMD_SE_MUXSEL_DATA,
	AMD_ACCUM_MODE,
	AMD_STATUS,
	AMD_PAUSE,
	AMD_MC_CNTL,
	AMD_INT_CNTL,
	AMD_INT_STATUS,
	AMD_SAMPLE_CNT,
	AMD_SQ_CTRL,
	AMD_SQG_CTRL,
	AMD_SQ_COUNTER,
	AMD_COMPUTE_ENABLE,
	AMD_SQG_EVENTS,
	AMD_GRBMH_SYNC,
	AMD_CLOCK_CONTROL,
	AMD_TSC_HI,
	AMD_TSC_LO,
	AMD_SA_FUSES,
	AMD_WGP_FUSES,
	AMD_USER_FUSES,
	AMD_REGISTERS
};

/**
 * enum amd_path - how a packet's write reaches its register
 * @AMD_FILTERED: through a filter that drops a repeated value, whatever the index
 * @AMD_DIRECT: past that filter
 * @AMD_PRIVILEGED: also to counter registers outside the user's range
 */
enum amd_path {
	AMD_FILTERED,
	AMD_DIRECT,
	AMD_PRIVILEGED,
};

/* One instance of a block. Engines are numbered physically; unused levels are 0. */
struct amd_unit {
	const struct amd_block *block;
	u32 se, sa, local;
};

/* Which register of which block an offset is. */
struct amd_select_offset {
	u32 offset;
	u8 block;
	u8 select;
};

enum amd_slot_flags {
	AMD_SLOT_COUNTS = 1 << 0,
	AMD_SLOT_WIDE = 1 << 1,
	AMD_SLOT_HIGH = 1 << 2,
	AMD_SLOT_ACCUMULATES = 1 << 3,
	AMD_SLOT_TIME = 1 << 4,
};

/*
 * What 16 bits of a sample show; with no flag, junk. For a timestamp, @rate says
 * which quarter. @sum is the running count of one that accumulates.
 */
struct amd_slot {
	u32 rate;
	u32 sum;
	u32 flags;
};

#define AMD_ONE_A_CLOCK		65536
#define AMD_NOISY_RATES		4096

/**
 * struct amd_tally - enough to total any event
 * @samples: how many there have been of each kind
 * @serial: numbers them
 * @noise: a hash table of the rates that have had noise: its sum, and its latest sample
 */
struct amd_tally {
	u64 samples[AMD_LOADS][AMD_RIPPLE];
	u32 serial;
	struct {
		u32 rate;
		u32 serial;
		s64 sum;
	} noise[AMD_NOISY_RATES];
};

/**
 * struct amd_plan - muxsels and selects, decoded
 * @stale: the programming has changed since
 * @nr_slots: slots in a sample
 * @slots: each of them
 * @nr_moving: the count of @moving
 * @moving: the slots that differ between two samples of the same kind
 * @load: the load for which each of @samples was built, or AMD_LOADS
 * @samples: a sample for each step of the ripple
 */
struct amd_plan {
	bool stale;
	u32 nr_slots;
	struct amd_slot slots[AMD_MAX_SLOTS];
	u32 nr_moving;
	u16 moving[AMD_MAX_SLOTS];
	u32 load[AMD_RIPPLE];
	u16 samples[AMD_RIPPLE][AMD_MAX_SLOTS];
};

/**
 * struct amd_run - what the last start latched, and how far it has come
 * @sampling: it has not been stopped
 * @valid: its programming can give samples
 * @interval: shader clocks between samples
 * @lines: the lines of each segment
 * @stages: the stage enables of SQ_WGP and of SQG
 * @space: the address space of the job that started it
 * @base: the ring's GPU virtual address
 * @size: bytes of the ring after its header
 * @lapped: the pointer has wrapped
 * @taken: samples so far, written or not
 * @tally: the same, by kind
 * @due_clocks: the shader clock count at which the next is taken
 * @due_ns: the time of that
 * @in_flight: a sample on its way to memory, or NULL
 * @land_ns: when it arrives
 */
struct amd_run {
	bool sampling;
	bool valid;
	u32 interval;
	u32 lines[AMD_RAMS];
	u32 stages[2];
	u64 space;
	u64 base;
	u32 size;
	bool lapped;
	u64 taken;
	struct amd_tally tally;
	u64 due_clocks;
	u64 due_ns;
	const u16 *in_flight;
	u64 land_ns;
};

/* Documentation/simulator-amd.rst describes these two. */
struct amd_knobs {
	u64 se_mask;
	u64 fused_wgps[AMD_MAX_SES][AMD_MAX_SAS];
	u64 l2_disabled;
	u64 rb_disabled;
	u64 pstate, vmid, window;
	u64 spm_space, job_space;
	u64 kernel, job_time, hold_jobs;
	u64 gain;
	u64 overrun, late_wrap, bad_pointer;
	u64 foreign_after, foreign_index;
	u64 gfxoff;
};

struct amd_truth {
	u64 reports, dropped, jobs, starts, faults;
	u64 first_ticks, last_ticks, first_ns, last_ns;
	struct amd_tally tally;
};

/**
 * struct amd - an AMD GPU
 * @m: the framework's part
 * @chip: which one
 * @knobs: settings
 * @truth: what it has produced
 * @timestamp: the reference clock
 * @shader: the clock that paces the sampler, even while the counters' is gated
 * @regs: the registers that have one copy
 * @ram_address: each muxsel RAM's next word
 * @ram: their contents
 * @nr_offsets: the count of @offsets
 * @offsets: every select register
 * @first_select: where each block's part of @selects begins
 * @selects: each instance's copy of them
 * @index_foreign: someone else wrote the index last
 * @sqg_in_use: the plan has an SQG counter
 * @sqg_dead: GFX10's stop state has killed the SQG counters
 * @cb_stuck: GFX11's stop event has frozen the CB counters
 * @compute_shut: the queue has COMPUTE_PERFCOUNT_ENABLE clear
 * @gfxoff_ns: with no stable pstate, the core is powered until then
 * @resets: of the whole GPU so far
 * @queue_resets: of one queue, which leave SPM running
 * @packet: the body of the packet that was fetched last
 * @run: the sampler
 * @plan: how it makes samples
 */
struct amd {
	struct model m;
	const struct amd_chip *chip;
	struct amd_knobs knobs;
	struct amd_truth truth;
	struct model_clock timestamp;
	struct model_clock shader;
	u32 regs[AMD_REGISTERS];
	u32 ram_address[AMD_RAMS];
	u32 ram[AMD_RAMS][AMD_RAM_WORDS];
	u32 nr_offsets;
	struct amd_select_offset offsets[AMD_MAX_SELECT_OFFSETS];
	u32 first_select[AMD_MAX_BLOCKS];
	u32 selects[AMD_MAX_SELECTS];
	bool index_foreign;
	bool sqg_in_use;
	bool sqg_dead;
	bool cb_stuck;
	bool compute_shut;
	u64 gfxoff_ns;
	u64 resets;
	u64 queue_resets;
	u32 packet[AMD_MAX_PACKET];
	struct amd_run run;
	struct amd_plan plan;
};

static inline struct amd *to_amd(struct model *m)
{
	return (struct amd *)m;
}

static inline bool amd_is_gfx10(const struct amd *amd)
{
	return amd->chip->generation < AMD_GFX11;
}

/* amd_units.c */
void amd_selects_init(struct amd *amd);
bool amd_index_has_se(const struct amd *amd, u32 se);
bool amd_index_has_sa(const struct amd *amd, u32 sa);
bool amd_select_access(struct amd *amd, u32 offset, u32 *value, bool write);
u32 *amd_unit_selects(struct amd *amd, const struct amd_unit *unit, u32 simd);
bool amd_unit_works(const struct amd *amd, const struct amd_unit *unit);
u32 amd_working_wgps(const struct amd *amd, u32 se);
bool amd_unit_find(const struct amd *amd, u64 instance, struct amd_unit *unit);
u32 amd_unit_instance(const struct amd *amd, const struct amd_unit *unit);

/* amd_events.c. A rate is events in 65,536 busy clocks, a multiple of 4; or AMD_EVERY_CLOCK. */
u32 amd_rate(const struct amd *amd, const struct amd_unit *unit, u32 event);
bool amd_is_level(const struct amd_chip *chip, const struct amd_block *block, u32 event);

/* amd_registers.c */
void amd_registers_reset(struct amd *amd);
u32 amd_ram_words(const struct amd *amd, u32 ram);
u32 amd_clock_bit(const struct amd *amd);
u32 amd_load(struct amd *amd, u32 offset);
u32 amd_read32(struct model *m, u32 offset);
void amd_store(struct amd *amd, u32 offset, u32 value);
void amd_write32(struct model *m, u32 offset, u32 value);
void amd_packet_write(struct amd *amd, u32 offset, u32 value, enum amd_path path);

/* amd_owner.c */
bool amd_beside_amdgpu(const struct amd *amd);
bool amd_core_is_off(const struct amd *amd);
bool amd_core_answers(struct amd *amd, u32 offset, u32 value);
bool amd_mmio_may_write(const struct amd *amd, enum amd_register name, u32 value);
bool amd_ring_write(struct amd *amd, u64 offset, const void *data, u32 size);

/* amd_packets.c */
void amd_stop_event(struct amd *amd);
void amd_run_packets(struct model *m, const u32 *words, u32 count);

/* amd_route.c */
u32 amd_unit_rate(const struct amd *amd, const struct amd_unit *unit, u32 event);
struct amd_slot amd_route(struct amd *amd, u32 ram, u32 slot);

/* amd_sample.c */
u64 amd_total(const struct amd *amd, const struct amd_tally *tally, u32 rate);
void amd_decode(struct amd *amd);
const u16 *amd_sample(struct amd *amd, u32 load, u32 ripple, u64 ticks);

/* amd_noise.c */
s64 amd_noise(const struct amd *amd, u32 rate, struct amd_span span);
s64 amd_noise_total(const struct amd_tally *tally, u32 rate);
void amd_tally_sample(struct amd *amd, struct amd_tally *tally, u32 load, u32 ripple);

/* amd_control.c */
void amd_control(struct amd *amd, u32 value);

/* amd_ring.c */
void amd_schedule(struct amd *amd);
void amd_write_header(struct amd *amd);
void amd_land(struct amd *amd);
u64 amd_next_event(struct model *m);
void amd_run(struct model *m);
void amd_skip(struct model *m, u64 ns);

/* amd_keys.c */
extern const struct model_key amd_keys[];

#endif /* GPUPERF_MODEL_AMD_H */
