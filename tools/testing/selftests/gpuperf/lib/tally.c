// SPDX-License-Identifier: GPL-2.0-only

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gpuperf/amd_blocks.h>

#include "tally.h"

#define BUFFER_SIZE	(256 * 1024)

void tally_init(struct tally *tally, int fd)
{
	*tally = (struct tally){
		.fd = fd,
		.config.size = sizeof(tally->config),
		.config.placements = (uintptr_t)tally->placements,
		.config.nr_placements = TALLY_MAX_COUNTERS,
		.min_step = UINT64_MAX,
	};
	REQUIRE(!ioctl(fd, GPUPERF_IOC_GET_CONFIG, &tally->config));
	if (tally->config.nr_placements > TALLY_MAX_COUNTERS)
		tally->config.nr_placements = TALLY_MAX_COUNTERS;
	tally->format = stream_format(fd, tally->config.unit, tally->config.format);
	tally->format.report_size = tally->config.record_size - sizeof(struct gpuperf_record);
	REQUIRE(tally->format.report_size <= STREAM_MAX_REPORT);
}

static __u64 mask_of(unsigned int bits)
{
	return UINT64_MAX >> (64 - bits);
}

__u64 tally_field(const struct gpuperf_field *field, unsigned int index, const __u8 *report)
{
	unsigned int bit = field->bit_offset + index * field->bit_stride;
	unsigned int bits = field->high_offset ? 32 : field->bits;
	__u64 value = 0;

	memcpy(&value, report + bit / 8, (bit % 8 + bits + 7) / 8);
	value = value >> bit % 8 & mask_of(bits);
	if (field->high_offset)
		value |= (__u64)report[field->high_offset + index] << 32;
	return value;
}

static bool is_counter(const struct gpuperf_field *field)
{
	return field->kind >= GPUPERF_FIELD_CLOCK && field->kind <= GPUPERF_FIELD_PEC;
}

static void add_step(struct tally *tally, const struct gpuperf_record *record, const __u8 *report)
{
	__u64 step = record->gpu_ticks - tally->last.gpu_ticks;

	if (step < tally->min_step)
		tally->min_step = step;
	if (step > tally->max_step)
		tally->max_step = step;

	for (const struct gpuperf_field *field = tally->format.fields; field->kind; field++) {
		for (int i = 0; i < field->count; i++) {
			__u64 before = tally_field(field, i, tally->previous);
			__u64 after = tally_field(field, i, report);
			__u64 delta = (after - before) & mask_of(field->bits);

			if (field->kind == GPUPERF_FIELD_TIMESTAMP)
				REQUIRE(delta == (step & mask_of(field->bits)));
			if (is_counter(field))
				tally->totals[field->kind][field->first + i] += delta;
		}
	}
}

static __u64 half(const __u8 *report, unsigned int offset)
{
	return report[offset] | report[offset + 1] << 8;
}

void tally_add(struct tally *tally, const struct gpuperf_record *record, const __u8 *report)
{
	REQUIRE(record->gpu_ticks >= tally->last.gpu_ticks);
	REQUIRE(record->time_ns >= tally->last.time_ns);
	REQUIRE(record->gap || !record->missed);
	if (tally->visit)
		tally->visit(tally, record, report);

	if (!tally->records)
		tally->first = *record;
	else if (!record->lost && !record->gap)
		add_step(tally, record, report);

	for (__u32 i = 0; i < tally->config.nr_placements; i++) {
		const struct gpuperf_placement *place = &tally->placements[i];

		tally->sums[i] += half(report, place->offset);
		if (place->counter.flags & GPUPERF_COUNTER_32BIT)
			tally->sums[i] += half(report, place->high_offset) << 16;
	}

	tally->records++;
	tally->lost += record->lost;
	tally->missed += record->missed;
	tally->gaps += !!record->gap;
	tally->gap_causes |= record->gap;
	tally->flags |= record->flags;
	tally->last = *record;
	memcpy(tally->previous, report, tally->format.report_size);
}

int tally_read(struct tally *tally)
{
	static __thread __u64 buffer[BUFFER_SIZE / sizeof(__u64)];
	ssize_t size;

	while ((size = read(tally->fd, buffer, sizeof(buffer))) > 0) {
		REQUIRE(size % tally->config.record_size == 0);
		for (ssize_t at = 0; at < size; at += tally->config.record_size) {
			const struct gpuperf_record *record = (void *)((char *)buffer + at);

			tally_add(tally, record, (const __u8 *)(record + 1));
		}
	}
	if (size && errno == ESTRPIPE)
		return stream_submit(tally->fd) ?: EAGAIN;
	return size ? errno : 0;
}

void tally_map(struct tally *tally, struct stream_map *map)
{
	static __thread __u64 buffer[BUFFER_SIZE / sizeof(__u64)];
	static __thread __u64 ticks[BUFFER_SIZE / 32], times[BUFFER_SIZE / 32];
	const struct gpuperf_view *view = &map->view;
	struct gpuperf_record record;
	struct gpuperf_run run;

	while (gpuperf_cursor_peek(view, map->cursor, BUFFER_SIZE / view->report_size, &run)) {
		gpuperf_cursor_header(map->cursor, &run, &record);
		gpuperf_run_times(view, &run, ticks, times);
		memcpy(buffer, run.reports, run.count * view->report_size);
		if (!gpuperf_cursor_take(view, map->cursor, &run))
			continue;

		for (__u32 i = 0; i < run.count; i++) {
			const __u8 *report = (__u8 *)buffer + i * view->report_size;

			record.gpu_ticks = ticks[i];
			record.time_ns = times[i];
			tally_add(tally, &record, report);
			record.lost = 0;
			record.missed = 0;
			record.gap = 0;
		}
	}
}

void tally_run(struct tally *tally, struct sim *sim, __u64 ns, __u64 stride)
{
	for (__u64 done = 0; done < ns; done += stride) {
		REQUIRE(!stream_submit(tally->fd));
		sim_step(sim, stride < ns - done ? stride : ns - done);
		REQUIRE(tally_read(tally) == EAGAIN);
	}
}

static bool agrees(struct sim *sim, __u64 value, const char *key)
{
	__u64 truth = sim_get(sim, "%s", key);

	if (value != truth)
		fprintf(stderr, "# %s is %llu, but the records give %llu\n", key, truth, value);
	return value == truth;
}

bool tally_is_true(const struct tally *tally, struct sim *sim, const char *unit)
{
	static const char *const names[] = {
		[GPUPERF_FIELD_CLOCK] = "clocks", [GPUPERF_FIELD_A] = "A", [GPUPERF_FIELD_B] = "B",
		[GPUPERF_FIELD_C] = "C", [GPUPERF_FIELD_PEC] = "PEC",
	};
	char key[64];
	bool ok;

	snprintf(key, sizeof(key), "reports.%s", unit);
	ok = agrees(sim, tally->records, key);

	for (const struct gpuperf_field *field = tally->format.fields; field->kind; field++) {
		if (!is_counter(field))
			continue;
		for (int n = field->first; n < field->first + field->count; n++) {
			snprintf(key, sizeof(key), field->kind == GPUPERF_FIELD_CLOCK ?
				 "total.%s.%s" : "total.%s.%s%d", unit, names[field->kind], n);
			ok &= agrees(sim, tally->totals[field->kind][n], key);
		}
	}
	for (__u32 i = 0; i < tally->config.nr_placements; i++) {
		const struct gpuperf_counter *counter = &tally->placements[i].counter;

		snprintf(key, sizeof(key), "total.%s.%u.%u", gpuperf_block_name(counter->block),
			 counter->instance, counter->event);
		ok &= agrees(sim, tally->sums[i], key);
	}
	return ok;
}

bool tally_stream_works(struct sim *sim, struct gpuperf_config config, const char *unit)
{
	static struct tally tally;
	char key[64];

	REQUIRE(!sim_get(sim, "power_refs") && !sim_get(sim, "running.%s", unit));
	snprintf(key, sizeof(key), "reports.%s", unit);
	sim_set(sim, "clear_truth");
	tally_init(&tally, stream_start(sim, &config));
	sim_step(sim, 20 * config.period_ns);
	REQUIRE(!ioctl(tally.fd, GPUPERF_IOC_STOP) && !tally_read(&tally));
	close(tally.fd);
	return agrees(sim, tally.records, key) && tally.records >= 4;
}
