// SPDX-License-Identifier: GPL-2.0-only
/*
 * Drain, on hardware whose registers and reports hold any bytes. Whatever it is
 * given, records stay whole and in order, and the counts add up.
 */

#include <assert.h>
#include <stdint.h>
#include <string.h>

#include "native/native.h"

#define STEP_NS	600000ULL

static const struct {
	const char *model;
	__u32 unit;
	__u32 format;
	__u64 period_ns;
} streams[] = {
	{ "dg2", 0, 0, 20000 },
	{ "tgl", 0, 0, 500000 },
	{ "lnl", 0, 0, 30000 },
	{ "mtl", GPUPERF_UNIT_ID(GPUPERF_UNIT_OAM, 0, 0), GPUPERF_FORMAT_MPEC8U64_B8_C8, 20000 },
	{ "lnl", GPUPERF_UNIT_ID(GPUPERF_UNIT_STALL, 0, 0) },
	{ "navi10", 0, 0, 20000 },
	{ "navi31", 0, 0, 20000 },
};

/* Spoil the @countdown'th next access by XOR with @bits. */
struct spoiler {
	unsigned int countdown;
	unsigned int position;
	uint32_t bits;
};

struct mischief {
	struct spoiler read;
	struct spoiler dma;
};

static bool is_due(struct spoiler *spoiler)
{
	return spoiler->countdown && !--spoiler->countdown;
}

static __u32 spoil_read(void *data, __u32 offset, __u32 value)
{
	struct spoiler *spoiler = &((struct mischief *)data)->read;

	return is_due(spoiler) ? value ^ spoiler->bits : value;
}

static void spoil_dma(void *data, void *bytes, size_t size)
{
	struct spoiler *spoiler = &((struct mischief *)data)->dma;

	if (size >= sizeof(uint32_t) && is_due(spoiler))
		((uint32_t *)bytes)[spoiler->position % (size / sizeof(uint32_t))] ^= spoiler->bits;
}

/* What the records themselves say. */
struct count {
	struct gpuperf_record last;
	__u64 records;
	__u64 lost;
};

/* Returns how many published records neither came nor were owned up to by a later one. */
static __u64 read_all(struct file *file, size_t record_size, struct count *count)
{
	struct gpuperf_stats stats = { .size = sizeof(stats) };
	static __u64 records[1 << 14];
	ssize_t size;

	while ((size = native_read(file, records, sizeof(records))) > 0) {
		assert(size % record_size == 0);
		for (ssize_t at = 0; at < size; at += record_size) {
			const struct gpuperf_record *record = (void *)records + at;

			assert(record->gpu_ticks >= count->last.gpu_ticks);
			assert(record->time_ns >= count->last.time_ns);
			count->last = *record;
			count->records++;
			count->lost += record->lost;
		}
	}
	assert(!native_ioctl(file, GPUPERF_IOC_STATS, &stats));
	assert(!stats.pending && stats.delivered == count->records);
	assert(count->records + count->lost <= stats.published);
	return stats.published - count->records - count->lost;
}

/* Loss shows only in the next record, so let honest hardware write some. */
static void settle_up(struct native_gpu *gpu, struct file *file, size_t record_size,
		      struct count *count)
{
	__u64 before, owed;

	native_hook(gpu, &(struct native_hooks){});
	native_step(gpu, STEP_NS);
	native_ioctl(file, GPUPERF_IOC_FLUSH, NULL);
	read_all(file, record_size, count);

	before = count->records;
	native_step(gpu, STEP_NS);
	native_ioctl(file, GPUPERF_IOC_STOP, NULL);
	owed = read_all(file, record_size, count);
	assert(!owed || count->records == before);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct gpuperf_counter counter = { GPUPERF_BLOCK_GL2C, 0, 3 };
	struct gpuperf_config config = { .size = sizeof(config), .ring_size = 0x20000 };
	struct mischief mischief = {};
	struct count count = {};
	struct native_gpu *gpu;
	struct file *file;
	size_t which;

	if (!size)
		return -1;
	which = data[0] % (sizeof(streams) / sizeof(*streams));
	config.unit = streams[which].unit;
	config.format = streams[which].format;
	config.period_ns = streams[which].period_ns;
	config.entries = (uintptr_t)&counter;
	config.nr_entries = !strncmp(streams[which].model, "navi", 4);
	if (GPUPERF_UNIT_TYPE(config.unit) == GPUPERF_UNIT_STALL)
		config.ring_size = 0;

	gpu = native_create(streams[which].model);
	/* A driver that is lied to cannot be blamed for what it writes. */
	native_set(gpu, "expect_violations");
	file = native_open(gpu);
	assert(!native_ioctl(file, GPUPERF_IOC_CONFIG, &config));
	assert(!native_ioctl(file, GPUPERF_IOC_START, NULL));
	native_hook(gpu, &(struct native_hooks){ &mischief, .read = spoil_read, .dma = spoil_dma });

	/* Each move is what to do, two small numbers and four bytes. */
	for (size_t at = 1; at + 7 <= size && at < 7 * 32; at += 7) {
		struct spoiler spoiler = { data[at + 1], data[at + 2] };

		memcpy(&spoiler.bits, data + at + 3, sizeof(spoiler.bits));
		if (data[at] & 1)
			mischief.read = spoiler;
		if (data[at] & 2)
			mischief.dma = spoiler;
		(data[at] & 4 ? native_advance : native_step)(gpu, (data[at] >> 4) * STEP_NS);
		if (data[at] & 8)
			read_all(file, config.record_size, &count);
	}

	/* Some streams stop with the last mischief still to come. */
	if (data[0] & 0x80)
		native_ioctl(file, GPUPERF_IOC_STOP, NULL);
	settle_up(gpu, file, config.record_size, &count);
	native_close(file);
	/* A lie can leave the steering semaphore held, and so a unit that keeps its pages. */
	native_set(gpu, "power_loss");
	native_destroy(gpu);
	assert(!native_pages_in_use());
	return 0;
}
