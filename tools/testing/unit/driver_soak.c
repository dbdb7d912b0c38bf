// SPDX-License-Identifier: GPL-2.0-only
/*
 * The driver on the model for a long time, with random stalls and faults.
 * "make check-all" runs a week and 100 million reports; "make check" a sample.
 *
 * A run is a series of spells. One in which nothing is lost must add up to the
 * model's truth. In the others, every hole in time must be accounted for.
 */

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "native/native.h"

#define SECOND		1000000000ULL
#define SPELL_MOVES	40

struct reader {
	struct file *file;
	struct gpuperf_record last;
	__u64 last_value;
	__u64 records;
	__u64 lost;
	__u64 total;
};

struct soak {
	struct native_gpu *gpu;
	struct gpuperf_config config;
	struct gpuperf_placement placement;
	bool spm;
	__u64 period_ticks;
	__u64 slots;
	struct reader keen;
	struct reader idle;
	unsigned int seed;
	__u64 gaps;
};

static __u64 pick(struct soak *soak, __u64 choices)
{
	return rand_r(&soak->seed) % choices;
}

/* A7, which is 40 bits wide and counts fast; or the one SPM counter. */
static __u64 value_of(const struct soak *soak, const __u8 *report)
{
	if (soak->spm)
		return *(const __u16 *)(report + soak->placement.offset);
	return ((const __u32 *)report)[4 + 7] | (__u64)report[160 + 7] << 32;
}

static void check_record(struct soak *soak, struct reader *reader,
			 const struct gpuperf_record *record)
{
	__u64 value = value_of(soak, (const __u8 *)(record + 1));
	__u64 periods = (record->gpu_ticks - reader->last.gpu_ticks + soak->period_ticks / 2) /
			soak->period_ticks;

	if (record->gpu_ticks <= reader->last.gpu_ticks || record->time_ns <= reader->last.time_ns)
		fail_msg("time fell after record %llu", reader->records);
	if (reader->records && !record->gap && periods != record->lost + 1)
		fail_msg("a hole of %llu periods is not flagged", periods);

	if (soak->spm)
		reader->total += value;
	else if (reader->records && !record->gap)
		reader->total += (value - reader->last_value) & ((1ULL << 40) - 1);

	soak->gaps += !!record->gap;
	reader->records++;
	reader->lost += record->lost;
	reader->last = *record;
	reader->last_value = value;
}

static void read_all(struct soak *soak, struct reader *reader)
{
	static __u64 records[1 << 15];
	ssize_t size;

	while ((size = native_read(reader->file, records, sizeof(records))) > 0)
		for (ssize_t at = 0; at < size; at += soak->config.record_size)
			check_record(soak, reader, (void *)records + at);
}

static void expect_balanced(const struct reader *reader)
{
	struct gpuperf_stats stats = { .size = sizeof(stats) };

	assert_int_equal(native_ioctl(reader->file, GPUPERF_IOC_STATS, &stats), 0);
	assert_int_equal(reader->records + reader->lost, stats.published);
}

static void harmless_fault(struct soak *soak)
{
	native_set(soak->gpu, "drop_irq=%d", !pick(soak, 3));
	if (soak->spm)
		return;
	native_set(soak->gpu, "land_lag=%llu", pick(soak, 2) * pick(soak, 40000));
	if (!pick(soak, 4))
		native_set(soak->gpu, "spurious_irq");
}

static void harmful_fault(struct soak *soak)
{
	switch (pick(soak, 16)) {
	case 0:
		native_set(soak->gpu, "reset");
		break;
	case 1:
		native_suspend(soak->gpu, true);
		native_advance(soak->gpu, pick(soak, 100) * soak->config.period_ns);
		native_suspend(soak->gpu, false);
		break;
	case 2:
		/* Drain is held off, perhaps for long enough to overflow. */
		native_advance(soak->gpu, pick(soak, 2 * soak->slots) * soak->config.period_ns);
		break;
	case 3:
		if (!soak->spm)
			native_set(soak->gpu, "lose=%llu", 1 + pick(soak, 9));
		break;
	}
}

static void spell(struct soak *soak, bool lossless)
{
	struct reader *keen = &soak->keen;
	__u64 records = keen->records, total = keen->total;

	native_set(soak->gpu, "lose=0");
	native_set(soak->gpu, "load=%llu", pick(soak, 101));
	native_set(soak->gpu, "clear_truth");
	assert_int_equal(native_ioctl(keen->file, GPUPERF_IOC_START, NULL), 0);

	for (int move = 0; move < SPELL_MOVES; move++) {
		harmless_fault(soak);
		if (!lossless)
			harmful_fault(soak);
		native_step(soak->gpu, (2 + pick(soak, soak->slots / 4)) * soak->config.period_ns);
		read_all(soak, keen);
		if (!pick(soak, 10))
			read_all(soak, &soak->idle);
	}
	assert_int_equal(native_ioctl(keen->file, GPUPERF_IOC_STOP, NULL), 0);
	read_all(soak, keen);
	if (!lossless)
		return;

	assert_int_equal(keen->records - records, native_get(soak->gpu, "reports"));
	assert_int_equal(keen->total - total,
			 native_get(soak->gpu, soak->spm ? "total.GL2C.0.3" : "total.A7"));
	read_all(soak, &soak->idle);
	expect_balanced(keen);
	expect_balanced(&soak->idle);
}

static void start_soak(struct soak *soak, const char *model, __u64 period_ns, __u32 ring_size)
{
	static const struct gpuperf_counter counter = { GPUPERF_BLOCK_GL2C, 0, 3 };
	struct gpuperf_attach attach = { .size = sizeof(attach) };
	struct gpuperf_unit_info unit = { .size = sizeof(unit) };

	soak->gpu = native_create(model);
	soak->keen.file = native_open(soak->gpu);
	soak->idle.file = native_open(soak->gpu);
	assert_int_equal(native_ioctl(soak->keen.file, GPUPERF_IOC_UNIT_INFO, &unit), 0);
	soak->spm = GPUPERF_UNIT_TYPE(unit.id) == GPUPERF_UNIT_SPM;

	soak->config = (struct gpuperf_config){
		.size = sizeof(soak->config),
		.flags = soak->spm ? 0 : GPUPERF_CONFIG_NO_CONTEXT_REPORTS,
		.period_ns = period_ns,
		.ring_size = ring_size,
		.entries = (uintptr_t)&counter,
		.nr_entries = soak->spm,
		.placements = (uintptr_t)&soak->placement,
		.nr_placements = 1,
	};
	assert_int_equal(native_ioctl(soak->keen.file, GPUPERF_IOC_CONFIG, &soak->config), 0);
	assert_int_equal(native_ioctl(soak->idle.file, GPUPERF_IOC_ATTACH, &attach), 0);
	soak->period_ticks = soak->config.period_ns * unit.tick_hz / SECOND;
	soak->slots = ring_size / (soak->config.record_size - sizeof(struct gpuperf_record));
}

static void run_soak(const char *model, __u64 period_ns, __u32 ring_size, __u64 reports, __u64 ns)
{
	struct soak soak = { .seed = 1 };
	size_t bytes, pages;
	__u64 end;

	start_soak(&soak, model, period_ns, ring_size);
	end = native_now(soak.gpu) + ns;
	spell(&soak, true);
	bytes = __sanitizer_get_current_allocated_bytes();
	pages = native_pages_in_use();

	while (soak.keen.records < reports || native_now(soak.gpu) < end) {
		spell(&soak, false);
		spell(&soak, true);
		assert_int_equal(__sanitizer_get_current_allocated_bytes(), bytes);
		assert_int_equal(native_pages_in_use(), pages);
	}
	assert_true(soak.gaps > 10 && soak.idle.lost);

	native_close(soak.idle.file);
	native_close(soak.keen.file);
	native_destroy(soak.gpu);
	assert_int_equal(native_pages_in_use(), 0);
}

static __u64 scaled(__u64 full, __u64 divisor)
{
	return getenv("GPUPERF_SLOW") ? full : full / divisor;
}

static void a_week_at_a_slow_period(void **state)
{
	run_soak("dg2,drift_ppm=50", SECOND, 0x20000, 0, scaled(7 * 24 * 3600 * SECOND, 7));
}

static void many_reports_at_a_fast_period(void **state)
{
	run_soak("dg2,drift_ppm=-50", 4000, 0x100000, scaled(100000000, 200), 0);
}

static void many_spm_samples(void **state)
{
	run_soak("navi31", 4000, 0x80000, scaled(20000000, 100), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_week_at_a_slow_period),
		cmocka_unit_test(many_reports_at_a_fast_period),
		cmocka_unit_test(many_spm_samples),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
