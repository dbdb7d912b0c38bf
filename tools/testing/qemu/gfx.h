/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The parts of an Intel GPU that only its graphics driver uses. They exist with
 * the property owner=i915 or owner=xe, so that the real module can bind.
 */
#ifndef GPUPERF_QEMU_GFX_H
#define GPUPERF_QEMU_GFX_H

#include "device.h"

#include "qemu/units.h"

#define GFX_PAGE_SIZE		MODEL_PAGE_SIZE
#define GFX_GGTT_OFFSET		(8 * MiB)
#define GFX_GGTT_ENTRIES	(1 << 20)
#define GFX_MEDIA		0x380000
#define GFX_MAX_ENGINES		8
#define GFX_IRQ_BANKS		2

/* Reset domains, as in GDRST. Each engine has one too. */
#define GFX_RESET_GT		BIT(0)
#define GFX_RESET_GUC		BIT(3)

#define ENGINE_USER_INTERRUPT	BIT(0)
#define ENGINE_CONTEXT_SWITCH	BIT(8)

/* As the interrupt identity register numbers them. */
enum gfx_class {
	CLASS_RENDER,
	CLASS_VIDEO,
	CLASS_ENHANCE,
	CLASS_COPY,
	CLASS_OTHER,
	CLASS_COMPUTE,
};

/* Something that interrupts: its bit in one of the banks, and the identity that it gives. */
struct gfx_source {
	u8 bank;
	u8 bit;
	u8 class;
	u8 instance;
};

/**
 * struct engine_info - an engine of a platform
 * @name: as the drivers call it
 * @base: its first register
 * @source: its interrupt, class and instance
 * @reset: its bit in GDRST
 * @media: it is in a media GT, whose own registers are %GFX_MEDIA higher
 */
struct engine_info {
	const char *name;
	u32 base;
	struct gfx_source source;
	u32 reset;
	bool media;
};

/* A register that does not start as 0. It hides any that the model has at @offset. */
struct gfx_preset {
	u32 offset;
	u32 value;
};

/**
 * struct gfx_platform - a GPU that a real driver can bind to
 * @model: the model's name for it
 * @driver: the driver's name
 * @version: graphics version
 * @revision: the PCI revision of a production part
 * @engines: ended by one with no name
 * @presets: ended by offset 0
 */
struct gfx_platform {
	const char *model;
	const char *driver;
	unsigned int version;
	u8 revision;
	const struct engine_info *engines;
	const struct gfx_preset *presets;
};

#define EXECLIST_PORTS		2

/* Context descriptors: those being run, and those that wait for a preemption. */
struct execlists {
	u64 active[EXECLIST_PORTS];
	u64 pending[EXECLIST_PORTS];
	unsigned int status_index;
};

struct engine;

/*
 * Tells a scheduler that its context is saved and the engine is idle. Either the
 * ring is @finished, or the context was preempted. It may call engine_run().
 */
typedef void engine_stopped_fn(struct engine *engine, bool finished);

/**
 * struct engine - a command streamer and the context on it
 * @gfx: its GPU
 * @info: its table row
 * @lrc: GGTT address of the running context, whose second page is its registers; 0 when idle
 * @id: that context's id, as OA reports show it
 * @stopped: its scheduler's callback
 * @preempting: it is to stop at its next arbitration point
 * @due_ns: when it next runs commands, or %MODEL_NEVER
 * @working: the context has begun a user's batch since it was loaded
 * @arbitration: its commands allow preemption
 * @predicated: MI_SET_PREDICATE has it skip commands
 * @loaded_ticks: the timestamp up to which its context's own has been counted
 * @execlists: its submission ports
 */
struct engine {
	struct gfx *gfx;
	const struct engine_info *info;
	u32 lrc;
	u32 id;
	engine_stopped_fn *stopped;
	bool preempting;
	u64 due_ns;
	bool working;
	bool arbitration;
	bool predicated;
	u64 loaded_ticks;
	struct execlists execlists;
};

struct gfx_irq {
	bool enabled;
	bool line;
	u32 banks[GFX_IRQ_BANKS];
	u32 identity[GFX_IRQ_BANKS];
	u32 pending[GFX_IRQ_BANKS][32];
};

/**
 * struct gfx - the state of all this
 * @gpu: the PCI function, and the model
 * @platform: its table row
 * @stored: plain storage for each register that nothing else claims
 * @ggtt: the entries that the driver has written
 * @aperture: the CPU's window on the GGTT
 * @actor: who makes the present access
 * @objections: the rules of the model that the driver has broken, each told once
 * @irq: the interrupt registers
 * @timer: runs the engines
 * @engines: in the order of &gfx_platform.engines, and ended by one with no row
 * @rc6_ns: how long the GT has slept
 * @rc6_counted_ns: the time up to which that has been counted
 * @guc: the firmware's state
 */
struct gfx {
	struct gpu *gpu;
	const struct gfx_platform *platform;
	u32 *stored;
	u64 *ggtt;
	MemoryRegion aperture;
	enum model_actor actor;
	GHashTable *objections;
	struct gfx_irq irq;
	QEMUTimer *timer;
	struct engine engines[GFX_MAX_ENGINES + 1];
	u64 rc6_ns;
	u64 rc6_counted_ns;
	struct guc *guc;
};

/**
 * struct gfx_block - registers that do something. Any member may be NULL
 * @init: allocate its state
 * @exit: free it
 * @read: returns false to leave the access to later blocks, the model, and then storage
 * @write: likewise, so a block may merely watch
 * @reset: the driver wrote @domains to the GDRST of the GT at @gt, which is 0 or
 *	%GFX_MEDIA. The engines have been reset. A loss of power resets each whole GT
 * @renew: the guest has replaced the model, which has forgotten what the driver did
 */
struct gfx_block {
	void (*init)(struct gfx *gfx);
	void (*exit)(struct gfx *gfx);
	bool (*read)(struct gfx *gfx, u32 offset, u32 *value);
	bool (*write)(struct gfx *gfx, u32 offset, u32 value);
	void (*reset)(struct gfx *gfx, u32 gt, u32 domains);
	void (*renew)(struct gfx *gfx);
};

#define for_each_engine(engine, gfx) \
	for (struct engine *engine = (gfx)->engines; engine->info; engine++)

/* In a masked register, the upper half of a write says which bits of the lower to take. */
static inline u32 gfx_masked(u32 old, u32 value)
{
	return (old & ~(value >> 16)) | (value & (value >> 16));
}

static inline u32 *gfx_stored(struct gfx *gfx, u32 offset)
{
	return &gfx->stored[offset % GFX_GGTT_OFFSET / 4];
}

static inline u32 *engine_reg(struct engine *engine, u32 offset)
{
	return gfx_stored(engine->gfx, engine->info->base + offset);
}

static inline u64 gfx_now(void)
{
	return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
}

/* gfx_platforms.c */
extern const struct gfx_platform gfx_platforms[];

/* gfx.c: registers, as the driver or an engine reaches them. */
u32 gfx_read(struct gfx *gfx, u32 offset);
void gfx_write(struct gfx *gfx, u32 offset, u32 value);
void gfx_reset(struct gfx *gfx, u32 gt, u32 domains);
void gfx_set_model(struct gfx *gfx, const char *format, ...) G_GNUC_PRINTF(2, 3);
void gfx_fault(struct gfx *gfx, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* gfx_bus.c */
void gfx_add_to_function(struct gfx *gfx);

/* gfx_irq.c */
extern const struct gfx_block gfx_irq_block;
void gfx_interrupt(struct gfx *gfx, const struct gfx_source *source, u16 events);

/* gfx_handshakes.c */
extern const struct gfx_block gfx_handshake_block;

/* gfx_power.c */
extern const struct gfx_block gfx_power_block;
void gfx_count_rc6(struct gfx *gfx);

/*
 * gfx_memory.c. @root is the bus address of a per-process page table, or GFX_GGTT.
 * Where nothing is mapped, a read gives zeroes, and both return false.
 */
#define GFX_GGTT		0
bool gfx_load(struct gfx *gfx, u64 root, u64 address, void *data, size_t size);
bool gfx_store(struct gfx *gfx, u64 root, u64 address, const void *data, size_t size);
u32 gfx_load32(struct gfx *gfx, u64 root, u64 address);
void gfx_store32(struct gfx *gfx, u64 root, u64 address, u32 value);

/*
 * engine.c. None of these calls @stopped, or runs a command, before it returns.
 * engine_run() takes an idle engine. engine_update_tail() is for more work in the
 * running context. engine_reset() drops the context unsaved, and tells nobody.
 */
extern const struct gfx_block engine_block;
struct engine *engine_find(struct gfx *gfx, enum gfx_class class, unsigned int instance);
void engine_run(struct engine *engine, u32 lrc, u32 id, engine_stopped_fn *stopped);
void engine_update_tail(struct engine *engine);
void engine_preempt(struct engine *engine);
void engine_reset(struct engine *engine);
void engines_run_due(struct gfx *gfx);

/* engine_regs.c */
extern const struct gfx_block engine_regs_block;
u64 engine_timestamp(struct engine *engine);
struct engine *engine_at(struct gfx *gfx, u32 offset);

/* execlists.c */
extern const struct gfx_block execlists_block;

#endif /* GPUPERF_QEMU_GFX_H */
