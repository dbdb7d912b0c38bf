/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * GuC, the microcontroller that schedules a GT's engines. No firmware runs: these
 * files answer the messages that i915 and xe send to firmware version 70.
 */
#ifndef GPUPERF_QEMU_GUC_H
#define GPUPERF_QEMU_GUC_H

#include "gfx.h"

#include "qemu/bitops.h"

/* The first dword of a message. An action or a response fills the bits below. */
#define GUC_MSG_FROM_GUC	BIT(31)
#define GUC_MSG_TYPE(dword)	extract32(dword, 28, 3)
#define GUC_MSG_ACTION(dword)	extract32(dword, 0, 16)
#define GUC_MSG(type, rest)	(GUC_MSG_FROM_GUC | (u32)(type) << 28 | (rest))
#define GUC_MAX_DWORDS		255

/* A key, a length in dwords and a value; the first two share a dword. */
#define GUC_KLV_KEY(dword)	extract32(dword, 16, 16)
#define GUC_KLV_LENGTH(dword)	extract32(dword, 0, 16)

/* Tables in shared memory have a row for each class, with this many instances in it. */
#define GUC_CLASSES		16
#define GUC_INSTANCES		32

enum guc_type {
	GUC_REQUEST = 0,
	GUC_EVENT = 1,
	GUC_FAST_REQUEST = 2,
	GUC_FAILURE = 6,
	GUC_SUCCESS = 7,
};

enum guc_event {
	GUC_CONTEXT_MODE_DONE = 0x1002,
	GUC_CONTEXT_WAS_RESET = 0x1008,
	GUC_DEREGISTER_DONE = 0x4600,
	GUC_TLB_INVALIDATION_DONE = 0x7001,
};

enum guc_error {
	GUC_INVALID_STATE = 0x0a,
	GUC_UNKNOWN_ACTION = 0x30,
	GUC_INVALID_PARAMETERS = 0x60,
	GUC_INVALID_ENGINE = 0x64,
	GUC_NOT_REGISTERED = 0x100,
	GUC_ALREADY_REGISTERED = 0x101,
	GUC_INVALID_SIZE = 0x102,
	GUC_MALFORMED_KLV = 0x103,
};

/* A ring of the command transport: GGTT addresses, and a size in bytes. */
struct guc_ring {
	u32 address;
	u32 descriptor;
	u32 size;
};

/**
 * struct guc_context - a registered context
 * @id: the driver's number for it
 * @lrc: its GGTT address
 * @engines: those that may run it, as bits of an index into &guc.engines
 * @priority: 0 is the highest
 * @quantum_us: how long it keeps an engine from its equals; 0 is for ever
 * @preempt_timeout_us: how long it may take to leave one; likewise
 * @enabled: it may be scheduled
 * @running: where it is running, or NULL
 */
struct guc_context {
	u32 id;
	u32 lrc;
	u32 engines;
	u32 priority;
	u32 quantum_us;
	u32 preempt_timeout_us;
	bool enabled;
	struct guc_engine *running;
};

/**
 * struct guc_engine - an engine, as GuC sees it
 * @engine: the hardware
 * @class: GuC's number for its class
 * @logical: its number within the class, as the driver assigned it
 * @context: what it runs, or NULL
 * @started_ns: when that began, by QEMU's clock
 * @preempted_ns: when that was told to leave, or 0
 * @started_ticks: when it began, by the GT's timestamp
 * @busy_ticks: how long earlier contexts ran
 * @changes: how often its usage has been published
 */
struct guc_engine {
	struct engine *engine;
	u8 class;
	u8 logical;
	struct guc_context *context;
	u64 started_ns;
	u64 preempted_ns;
	u64 started_ticks;
	u64 busy_ticks;
	u16 changes;
};

/**
 * struct guc - the GuC of one GT
 * @gfx: its GPU
 * @port: its table row
 * @timer: ends timeslices, and waits for preemption
 * @contexts: each &struct guc_context, by id
 * @runnable: those that have work and wait for an engine, oldest first
 * @booted: the firmware is loaded. A reset zeroes this and all that follows
 * @huc_loaded: so is HuC's, which GuC authenticates
 * @mmio_request: the scratch registers hold a message
 * @ads: GGTT address of the driver's tables, its "additional data structure"
 * @transport: the rings are in use
 * @to_guc: the ring of requests
 * @to_host: the ring of responses and events
 * @nr_engines: engines in the driver's table
 * @engines: those engines
 * @usage: GGTT address of i915's usage records, or 0
 * @activity: GGTT address of xe's, or 0
 * @activity_header: GGTT address of what xe's have in common
 * @slpc: GGTT address of the frequency controller's shared data, or 0
 * @slpc_limits: the lowest and highest MHz that the driver asked for; 0 where it has not
 */
struct guc {
	struct gfx *gfx;
	const struct guc_port *port;
	QEMUTimer *timer;
	GHashTable *contexts;
	GQueue runnable;

	bool booted;
	bool huc_loaded;
	bool mmio_request;
	u32 ads;
	bool transport;
	struct guc_ring to_guc;
	struct guc_ring to_host;
	unsigned int nr_engines;
	struct guc_engine engines[GFX_MAX_ENGINES];
	u32 usage;
	u32 activity;
	u32 activity_header;
	u32 slpc;
	u32 slpc_limits[2];
};

/**
 * struct guc_port - how the driver reaches a GuC
 * @gt: what is added to the offsets of its GT's registers
 * @doorbell: the register that makes it look for messages
 * @scratch: the first of four registers that hold a message, and then the response
 * @source: its interrupt
 */
struct guc_port {
	u32 gt;
	u32 doorbell;
	u32 scratch;
	struct gfx_source source;
};

/* Carries out a request of @length dwords. Gives the response, or a negated &enum guc_error. */
typedef int guc_action_fn(struct guc *guc, const u32 *message, unsigned int length);

/* guc.c */
extern const struct gfx_block guc_block;
struct guc *guc_of_engine(const struct engine *engine);
guc_action_fn guc_authenticate_huc, guc_soft_reset;

/* guc_actions.c */
u32 guc_execute(struct guc *guc, const u32 *message, unsigned int length);

/* guc_transport.c */
void guc_receive(struct guc *guc);
void guc_send_event(struct guc *guc, enum guc_event event, const u32 *data, unsigned int count);
guc_action_fn guc_configure_transport, guc_switch_transport;

/* guc_ads.c */
void guc_find_engines(struct guc *guc);
void guc_reset_engine(struct guc *guc, const struct guc_engine *slot);
bool guc_may_reset_engines(struct guc *guc);

/* guc_contexts.c */
void guc_report_mode(struct guc *guc, const struct guc_context *context);
guc_action_fn guc_register_context, guc_deregister_context, guc_set_context_policies;
guc_action_fn guc_set_context_mode, guc_schedule_context;

/* guc_scheduler.c */
void guc_submit(struct guc *guc, struct guc_context *context);
void guc_schedule(struct guc *guc);
void guc_scheduler_tick(void *guc);
void guc_drop_contexts(struct guc *guc);

/* guc_usage.c */
bool guc_read_timestamp(struct guc *guc, u32 offset, u32 *value);
void guc_count_switch(struct guc *guc, struct guc_engine *slot);
guc_action_fn guc_set_usage_buffer, guc_set_activity_buffer;

/* guc_slpc.c */
guc_action_fn guc_slpc_request;

/* guc_hwconfig.c */
guc_action_fn guc_get_hwconfig;

#endif /* GPUPERF_QEMU_GUC_H */
