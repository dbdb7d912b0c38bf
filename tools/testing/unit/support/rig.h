/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A model GPU with memory behind it, and the least that a correct Intel driver
 * does to it. Failures are cmocka's.
 */
#ifndef GPUPERF_TESTS_RIG_H
#define GPUPERF_TESTS_RIG_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "sim/model/model.h"

#define RIG_MEMORY	(1024 * 1024)
#define RIG_RING	(128 * 1024)
#define RIG_BUS		0x4000000000ULL

/* The memory ends exactly at 4 GiB. */
#define RIG_GGTT	(0U - RIG_MEMORY)
#define RIG_ENTRY(address)	(0x800000 + (address) / 4096 * 8)

/* An OAG's registers. An OAM's lie in the same order, from RIG_OAM. */
#define RIG_OAG		0xdaf4
#define RIG_OAM		0x393194
enum { CONTROL = 0, DEBUG = 4, STATUS = 8, HEAD = 12, TAIL = 16, BUFFER = 20 };

/* 128 ticks */
#define RIG_EXPONENT	6

/**
 * struct rig - the one GPU of a test
 * @m: the model
 * @name: its name
 * @memory: what the GGTT maps at %RIG_GGTT
 * @interrupts: messages received
 * @out_of_time: what to tell the model when it asks
 * @tamper: rig_write() to this register goes wrong
 * @flip: by having these bits flipped; with none, it is left out
 */
struct rig {
	struct model *m;
	const char *name;
	u8 memory[RIG_MEMORY];
	unsigned int interrupts;
	bool out_of_time;
	u32 tamper;
	u32 flip;
};

extern struct rig rig;

/* Replaces the GPU. The teardown fails a test that leaves a violation behind. */
void rig_create(const char *name);
int rig_teardown(void **state);
#define RIG_TEST(test)	cmocka_unit_test_teardown(test, rig_teardown)

/* The first violation has @words in it; and the test is through with this GPU. */
void rig_expect(const char *words);

void rig_set(const char *setting);
u64 rig_get(const char *key);
void rig_wait(u64 ns);
u32 rig_read(u32 offset);
void rig_write(u32 offset, u32 value);

/* Forcewake, and the GGTT entries of all the memory. */
void rig_wake(void);
void rig_map(void);

/* Each step up to enabling a unit. rig_start() is all of them, and then that. */
void rig_open(u32 unit);
void rig_point(u32 unit);
void rig_start(u32 unit, u32 control);
void rig_start_stall(void);

/* Points the selector at a core, and back. */
void rig_steer(unsigned int core, bool multicast);
void rig_unsteer(void);

/* Let time pass until the first unit has written this many reports in all. */
void rig_until(u64 reports);
u32 rig_u32(size_t offset);
u64 rig_u64(size_t offset);

#endif /* GPUPERF_TESTS_RIG_H */
