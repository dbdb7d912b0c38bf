/* SPDX-License-Identifier: GPL-2.0-only */
/* A PCI function around the model, for QEMU. */
#ifndef GPUPERF_QEMU_DEVICE_H
#define GPUPERF_QEMU_DEVICE_H

#include "qemu/osdep.h"
#include "hw/pci/pci.h"
#include "qemu/timer.h"

#include "mailbox.h"
#include "sim/model/model.h"

/**
 * struct gpu - the device
 * @pci: QEMU's part
 * @spec: its "model" property: "MODEL[:PCIID][,key=value...]"
 * @name: what comes before the first comma
 * @owner: its "owner" property: the real graphics driver that will bind, or NULL
 * @model: the GPU
 * @gfx: the rest of it, which only that driver needs
 * @code_start: where gpuperf's code begins in the guest's kernel
 * @code_end: where it ends
 * @stepped: the guest moves its clock
 * @offset: its time less QEMU's
 * @started: it has had the reset that every device starts with
 * @off: the guest has cut its power
 * @timer: runs it in real time
 * @deadline: the host's time by which it must have caught up
 * @pages: its page table: bus addresses by page number
 * @held: with a stepped clock, an MSI waits for the guest to ask for it
 * @registers: the GPU's BAR
 * @mailbox: the side channel's BAR
 * @text: the part of that which is memory
 * @arguments: of the next command
 * @result: of the last
 */
struct gpu {
	PCIDevice pci;
	char *spec;
	char *name;
	char *owner;
	struct model *model;
	struct gfx *gfx;
	u64 code_start;
	u64 code_end;
	bool stepped;
	u64 offset;
	bool started;
	bool off;
	QEMUTimer *timer;
	s64 deadline;
	GHashTable *pages;
	bool held;
	MemoryRegion registers;
	MemoryRegion mailbox;
	MemoryRegion text;
	u64 arguments[2];
	u64 result;
};

/* machine.c */
void gpu_renew(struct gpu *gpu, u64 now_ns, bool stepped);
bool gpu_send_msi(struct gpu *gpu);
void gpu_catch_up(struct gpu *gpu);
void gpu_schedule(struct gpu *gpu);
void gpu_tick(void *gpu);
void gpu_violation(struct gpu *gpu, const char *text);
void gpu_require_stopped(struct gpu *gpu, const char *violation);
void gpu_lose_power(struct gpu *gpu, const char *violation);

/* gfx.c */
struct gfx *gfx_create(struct gpu *gpu, Error **errp);
void gfx_destroy(struct gfx *gfx);
void gfx_extend_env(struct gfx *gfx, struct model_env *env);
void gfx_renew(struct gfx *gfx);
void gfx_lose_power(struct gfx *gfx);

/* gfx_bus.c */
bool gfx_is_owner_access(struct gpu *gpu);
u64 gfx_bar_read(struct gfx *gfx, u32 offset, unsigned int size);
void gfx_bar_write(struct gfx *gfx, u32 offset, u64 value, unsigned int size);
void gfx_config_written(struct gfx *gfx);

/* mailbox.c */
void gpu_add_mailbox(struct gpu *gpu);

/* wakeup.c */
void gpu_prepare_sleep(struct gpu *gpu);

#endif /* GPUPERF_QEMU_DEVICE_H */
