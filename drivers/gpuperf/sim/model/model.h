/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A GPU at register level, as seen by the program that hosts it: the kernel's
 * simulator, a QEMU device or a native test. The model calls nothing but its
 * environment, allocates nothing and takes no lock; the host serialises calls.
 */
#ifndef GPUPERF_MODEL_H
#define GPUPERF_MODEL_H

#include "types.h"

/* Enough for any reply of model_get(). */
#define MODEL_REPLY_SIZE	4096

struct model;

/**
 * struct model_env - the machine around the GPU
 * @context: first argument of each callback. None may call back into the model
 * @dma_write: store bytes at a bus address, within one 4 KiB page. Returns
 *	false if nothing is mapped there
 * @gpu_write: the same for a GPU virtual address, whose page tables the host
 *	keeps; may be NULL. See model_in_space()
 * @gpu_read: the reverse, for the packets that a job chains to; may be NULL
 * @interrupt: the GPU has sent an interrupt message; may be NULL
 * @violation: the driver broke a rule of the hardware; may be NULL. @expected
 *	says that a test announced it
 * @out_of_time: polled during model_advance(). Returns true if the host can
 *	spare no more CPU, and the GPU then drops the reports that are still
 *	due. NULL never drops any
 * @objection: a real graphics driver broke @rule, which casts doubt on the rule.
 *	Needed only by a host that calls model_owner_read32() and its kin
 * @owner_ggtt: room for the global page table as that driver writes it, or NULL
 */
struct model_env {
	void *context;
	bool (*dma_write)(void *context, u64 address, const void *data, u32 size);
	bool (*gpu_write)(void *context, u64 address, const void *data, u32 size);
	bool (*gpu_read)(void *context, u64 address, void *data, u32 size);
	void (*interrupt)(void *context);
	void (*violation)(void *context, const char *text, bool expected);
	bool (*out_of_time)(void *context);
	void (*objection)(void *context, const char *rule, u64 where, u64 value);
	u64 *owner_ggtt;
};

/**
 * enum model_actor - who makes an access
 * @MODEL_ACTOR_GPUPERF: the driver under test, which every rule binds
 * @MODEL_ACTOR_OWNER: a real graphics driver
 * @MODEL_ACTOR_ENGINE: one of that driver's commands, which needs no forcewake
 */
enum model_actor {
	MODEL_ACTOR_GPUPERF,
	MODEL_ACTOR_OWNER,
	MODEL_ACTOR_ENGINE,
};

/**
 * enum model_owner - the graphics driver that the GPU acts as if it had
 * @MODEL_OWNER_NONE: none
 * @MODEL_OWNER_I915: i915
 * @MODEL_OWNER_XE: xe
 * @MODEL_OWNER_AMDGPU: amdgpu
 */
enum model_owner {
	MODEL_OWNER_NONE,
	MODEL_OWNER_I915,
	MODEL_OWNER_XE,
	MODEL_OWNER_AMDGPU,
};

/**
 * enum model_kernel - the Linux whose amdgpu a host is to act as
 * @MODEL_LINUX_6_12: 6.12
 * @MODEL_LINUX_6_1: 6.1
 * @MODEL_LINUX_7_3: 7.3
 */
enum model_kernel {
	MODEL_LINUX_6_12,
	MODEL_LINUX_6_1,
	MODEL_LINUX_7_3,
};

/**
 * struct model_identity - what a bus would tell about the GPU
 * @vendor_id: PCI vendor
 * @device_id: PCI device
 * @revision: PCI revision
 * @gc_version: AMD: the graphics core's major, minor and revision, a byte each
 * @mmio_size: bytes of register space
 * @owner: an &enum model_owner
 *
 * All are 64 bits wide, as the fields behind keys are.
 */
struct model_identity {
	u64 vendor_id;
	u64 device_id;
	u64 revision;
	u64 gc_version;
	u64 mmio_size;
	u64 owner;
};

/**
 * enum model_status - the outcome of a request in text
 * @MODEL_OK: done
 * @MODEL_NO_KEY: no such key, or not with these arguments
 * @MODEL_BAD_VALUE: the value is malformed or out of range
 * @MODEL_READ_ONLY: the key cannot be set
 * @MODEL_WRITE_ONLY: the key is an action, and has no value
 */
enum model_status {
	MODEL_OK,
	MODEL_NO_KEY,
	MODEL_BAD_VALUE,
	MODEL_READ_ONLY,
	MODEL_WRITE_ONLY,
};

/* A GPU virtual address, with the number of its address space above its 48 bits. */
static inline u64 model_in_space(u64 space, u64 address)
{
	return space << 48 | model_bits(address, 47, 0);
}

/* Life. A @name is "MODEL" or "MODEL:PCIID"; its size is 0 if there is no such GPU. */
const char *model_name(unsigned int index);
size_t model_size(const char *name);
struct model *model_init(void *zeroed, const char *name, const struct model_env *env, u64 now_ns);
const struct model_identity *model_identity(const struct model *m);

/* Registers, at the model's present time. */
u32 model_read32(struct model *m, u32 offset);
void model_write32(struct model *m, u32 offset, u32 value);
u64 model_read64(struct model *m, u32 offset);
void model_write64(struct model *m, u32 offset, u64 value);

/* A word of PCI configuration space that is the GPU's own; 0 for any other. */
u32 model_read_config(struct model *m, u32 offset);

/* Registers for others, whom no count or fault includes. False if there is no such register. */
bool model_owner_read32(struct model *m, enum model_actor actor, u32 offset, u32 *value);
bool model_owner_write32(struct model *m, enum model_actor actor, u32 offset, u32 value);
u64 model_owner_read64(struct model *m, u32 offset);
void model_owner_write64(struct model *m, u32 offset, u64 value);

/* Runs a job on the graphics queue: PM4, for AMD. False if that broke a rule. */
bool model_run_packets(struct model *m, const u32 *words, u32 count);

/* Time. model_advance() stops short after an interrupt, and returns where it got to. */
u64 model_now(const struct model *m);
u64 model_next_event(struct model *m);
u64 model_advance(struct model *m, u64 ns);

/* Knobs, actions and truth. A @setting is "key=value", or "key" for "key=1". */
enum model_status model_set(struct model *m, const char *setting);
enum model_status model_get(struct model *m, const char *key, char reply[MODEL_REPLY_SIZE]);
enum model_status model_value(struct model *m, const char *key, u64 *value);
const char *model_status_text(enum model_status status);

/* Decimal or 0x hexadecimal, perhaps negative; ns, us, ms or s makes it nanoseconds. */
bool model_parse(const char *text, u64 *value);

#endif /* GPUPERF_MODEL_H */
