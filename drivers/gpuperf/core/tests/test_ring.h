/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GPUPERF_CORE_TEST_RING_H
#define GPUPERF_CORE_TEST_RING_H

#include <kunit/test.h>
#include <linux/sizes.h>

#include "../ring.h"

#define TEST_RING_SIZE	SZ_16K

/* A ring that is freed with the test. Reports have their timestamp at offset 0. */
struct gpuperf_ring *test_ring(struct kunit *test, u32 report_size, bool whole_slots);

/* Write a timestamp into an unpublished slot, as hardware would. */
void test_ring_write(struct gpuperf_ring *ring, u32 ahead, u32 timestamp);

#endif /* GPUPERF_CORE_TEST_RING_H */
