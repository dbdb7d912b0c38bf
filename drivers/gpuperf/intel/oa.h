/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The OA units: OAG, and the media GT's OAMs.
 */
#ifndef GPUPERF_INTEL_OA_H
#define GPUPERF_INTEL_OA_H

#include <gpuperf/intel_periods.h>

#include "ggtt.h"
#include "landing.h"

#define INTEL_OA_MAX_ENTRIES	4096

/* Bits of a register that we set, and that read back. Once one clears, the programming is @lost. */
struct intel_canary {
	u32 reg;
	u32 bits;
	bool lost;
};

enum intel_canary_id {
	INTEL_CANARY_MONITORS,	/* the end of a graphics driver's stream clears it */
	INTEL_CANARY_GATING,	/* an engine reset clears these two */
	INTEL_CANARY_SET,
	INTEL_CANARIES
};

/**
 * enum intel_holder - who has a unit that we programmed
 * @INTEL_HOLDER_US: all is as we left it
 * @INTEL_HOLDER_NOBODY: a reset has undone our programming
 * @INTEL_HOLDER_LEFT: another driver's stream has been and gone
 * @INTEL_HOLDER_OTHER: another driver has a stream open, started or not
 * @INTEL_HOLDER_UNKNOWN: the GPU does not answer
 */
enum intel_holder {
	INTEL_HOLDER_US,
	INTEL_HOLDER_NOBODY,
	INTEL_HOLDER_LEFT,
	INTEL_HOLDER_OTHER,
	INTEL_HOLDER_UNKNOWN,
};

/**
 * struct intel_oa - one OA unit
 * @gt: its GT
 * @unit: the core's side of it
 * @media_base: an OAM's first register, or 0 for OAG
 * @block: where %OA_CONTROL and its neighbours are
 * @timer: its timer register
 * @trigger: its MMIO trigger register
 * @map: its ring in the GGTT
 * @clock_high: for intel_clock_read()
 * @config: its configuration, while open
 * @buffer: %OA_BUFFER as this stream writes it
 * @control: %OA_CONTROL as last started
 * @running: it was started, and has not been seen to stop
 * @tlb_stale: it has run since its TLB was last invalidated
 * @stop_holder: who had it at the last stop
 * @watch_lock: guards @canaries, which a drain reads while a switch replaces them
 * @canaries: by &enum intel_canary_id; those with no bits are unused
 * @head: offset of the last write to %OA_HEAD
 * @ring: which reports have landed
 */
struct intel_oa {
	struct intel_gt *gt;
	struct gpuperf_unit *unit;
	u32 media_base;
	u32 block;
	u32 timer;
	u32 trigger;
	struct intel_mapping *map;
	u32 clock_high;
	const struct gpuperf_unit_config *config;
	u32 buffer;
	u32 control;
	bool running;
	bool tlb_stale;
	enum intel_holder stop_holder;
	spinlock_t watch_lock;	/* see above */
	struct intel_canary canaries[INTEL_CANARIES];
	u32 head;
	struct intel_landing ring;
};

static inline u32 intel_oa_read(const struct intel_oa *oa, u32 reg)
{
	return intel_read(oa->gt, oa->block + reg);
}

static inline void intel_oa_write(const struct intel_oa *oa, u32 reg, u32 value)
{
	intel_write(oa->gt, oa->block + reg, value);
}

/* oa_unit.c */
int intel_oa_add(struct intel_tile *tile, unsigned int index, struct intel_range range);
int intel_oa_reset(struct intel_oa *oa, struct gpuperf_refusal *why);
void intel_oa_remove(struct intel_oa *oa);

/* oa_config.c, which touches no hardware */
enum gpuperf_reason intel_oa_check_register(enum gpuperf_intel_platform_id platform,
					    u32 media_base, const struct gpuperf_register *reg);
int intel_oa_validate(void *data, struct gpuperf_unit_config *config, struct gpuperf_refusal *why);

/* oa_program.c */
int intel_oa_open(void *data, const struct gpuperf_unit_config *config,
		  const struct gpuperf_buffer *buffer, struct gpuperf_refusal *why);
int intel_oa_refresh(struct intel_oa *oa, struct gpuperf_refusal *why);
void intel_oa_close(void *data);
int intel_oa_reprogram(void *data, const struct gpuperf_unit_config *config,
		       struct gpuperf_refusal *why);
void intel_oa_show(void *data, struct seq_file *m);

/* oa_watch.c */
u32 intel_oa_control_bits(const struct intel_oa *oa);
int intel_oa_arm(struct intel_oa *oa, enum intel_canary_id id, u32 reg, u32 bits);
enum intel_holder intel_oa_check_canaries(struct intel_oa *oa);
enum intel_holder intel_oa_programmer(struct intel_oa *oa);
enum intel_holder intel_oa_holder(struct intel_oa *oa, bool stopped);
bool intel_oa_has_other_ring(const struct intel_oa *oa);
int intel_oa_check_not_open(struct intel_oa *oa, struct gpuperf_refusal *why);
int intel_oa_check_ours(struct intel_oa *oa, struct gpuperf_refusal *why);
int intel_oa_check_idle(struct intel_oa *oa, struct gpuperf_refusal *why);

/* oa_stream.c */
int intel_oa_claim(struct intel_oa *oa, struct gpuperf_refusal *why);
int intel_oa_start(void *data, struct gpuperf_refusal *why);
int intel_oa_stop(void *data, struct gpuperf_refusal *why);
int intel_oa_unmap_ring(struct intel_oa *oa, struct gpuperf_refusal *why);
void intel_oa_poll(void *data, struct gpuperf_poll *poll);
void intel_oa_release(void *data, u32 offset);
int intel_oa_marker(void *data, u32 tag, struct gpuperf_refusal *why);

#endif /* GPUPERF_INTEL_OA_H */
