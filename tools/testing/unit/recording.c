// SPDX-License-Identifier: GPL-2.0-only
/* gpuperf's own format: what goes in comes out, and harm gives less, never something else. */

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "formats/gpr/block.h"
#include "support/replay.h"

#define NO_LOSS ((struct gpuperf_event){})
#define HEADER sizeof(struct gp_block_header)

static struct synth gpu;

/* Blocks: 0 sampling, 1 clock, 2 to 4 three reports each, 5 end. */
static struct bytes nine_reports(uint32_t flags)
{
	const char *path = scratch_file();
	struct gpuperf_recorder *recorder = synth_recorder(path, flags, 0);

	synth_announce(&gpu, recorder);
	for (int first = 0; first < 9; first += 3) {
		synth_reports(&gpu, recorder, first, 3, NO_LOSS);
		assert_int_equal(gpuperf_recorder_flush(recorder), 0);
	}
	synth_finish(recorder);
	return file_bytes(path);
}

static size_t block_at(struct bytes file, unsigned int number)
{
	size_t at = sizeof(struct gp_file_header);

	while (number--)
		at += gp_block_size((struct gp_block_header *)(file.data + at));
	return at;
}

/* Read the file with the bytes from @from to @to replaced. */
static struct replay spliced(struct bytes file, size_t from, size_t to, const void *data,
			     size_t size)
{
	struct bytes new = {};
	struct replay replay;

	bytes_append(&new, file.data, from);
	bytes_append(&new, data, size);
	bytes_append(&new, file.data + to, file.size - to);
	replay = replay_bytes(&gpu, new.data, new.size);
	free(new.data);
	return replay;
}

static void every_report_comes_back(void **state)
{
	size_t sizes[2];

	for (int compress = 0; compress < 2; compress++) {
		const char *path = scratch_file();
		struct bytes file;

		synth_record(&gpu, path, compress, 20000);
		file = file_bytes(path);
		sizes[compress] = file.size;
		for (int piped = 0; piped < 2; piped++) {
			struct replay got = (piped ? replay_pipe : replay_bytes)(&gpu, file.data,
										 file.size);

			assert_string_equal(got.text, "");
			assert_int_equal(got.reports, 20000);
			assert_int_equal(got.end, 20000);
			assert_int_equal(got.worst_ns, 0);
			assert_int_equal(got.clocks, 1);
		}
		free(file.data);
	}
	assert_true(sizes[1] < sizes[0]);
}

static void losses_markers_and_notes_come_back(void **state)
{
	const char *path = scratch_file();
	struct gpuperf_recorder *recorder = synth_recorder(path, 0, 0);
	struct replay got;

	synth_announce(&gpu, recorder);
	synth_reports(&gpu, recorder, 0, 10, NO_LOSS);
	synth_reports(&gpu, recorder, 17, 2000, (struct gpuperf_event){ .lost = 7 });
	synth_marker(&gpu, recorder, 2017, "frame \"1\"");
	synth_reports(&gpu, recorder, 2017, 1,
		      (struct gpuperf_event){ .flags = GPUPERF_RECORD_SATURATED });
	synth_reports(&gpu, recorder, 0, 0,
		      (struct gpuperf_event){ .gap = GPUPERF_GAP_RESET, .missed = 40 });
	assert_int_equal(gpuperf_recorder_note(recorder, "unplugged"), 0);
	synth_finish(recorder);

	got = replay_file(&gpu, path);
	assert_int_equal(got.reports, 2011);
	assert_int_equal(got.lost, 7);
	assert_int_equal(got.missed, 40);
	assert_int_equal(got.gap, GPUPERF_GAP_RESET);
	assert_int_equal(got.flags, GPUPERF_RECORD_SATURATED);
	assert_string_equal(got.marker, "frame \"1\"");
	assert_says(got, "unplugged");
}

static void the_description_comes_back(void **state)
{
	struct gpuperf_placement placement = { { 9, 2, 0x2b, 1 }, 3, 32, 34 };
	const char *path = scratch_file();
	const struct gpuperf_sampling *got;
	const struct gpuperf_event *event;
	struct gpuperf_source *source;
	struct synth more = gpu;

	more.sampling.placements = &placement;
	more.sampling.nr_placements = 1;
	more.sampling.clock = GPUPERF_CLOCK_BOOTTIME;
	synth_record(&more, path, 0, 1);

	assert_int_equal(gpuperf_recording_open(path, NULL, &source), 0);
	assert_int_equal(gpuperf_source_next(source, -1, &event), 1);
	got = event->sampling;
	assert_memory_equal(got->gpu->info, gpu.gpu.info, sizeof(gpu.info));
	assert_int_equal(got->gpu->nr_properties, gpu.gpu.nr_properties);
	assert_memory_equal(got->gpu->properties, gpu.properties, sizeof(gpu.properties));
	assert_memory_equal(got->unit, gpu.sampling.unit, sizeof(*got->unit));
	assert_memory_equal(got->format, gpu.sampling.format, sizeof(*got->format));
	assert_memory_equal(got->placements, &placement, sizeof(placement));
	assert_int_equal(got->period_ns, 640000);
	assert_int_equal(got->clock, GPUPERF_CLOCK_BOOTTIME);
	assert_string_equal(gpuperf_set_metric(got->set, 1)->equation, "GPU_CLOCK 0 READ");
	gpuperf_source_close(source);
}

static void a_cut_at_any_byte_gives_the_whole_blocks(void **state)
{
	for (int compress = 0; compress < 2; compress++) {
		struct bytes file = nine_reports(compress);

		for (size_t size = 1; size < file.size; size++) {
			struct replay got = replay_bytes(&gpu, file.data, size);
			uint64_t whole = 0;

			for (int block = 3; block <= 5; block++)
				whole += size >= block_at(file, block) ? 3 : 0;
			assert_says(got, "cut short");
			assert_int_equal(got.error, size < block_at(file, 1) ? -ENODATA : 0);
			assert_int_equal(got.reports, whole);
			assert_int_equal(got.end, whole);
		}
		free(file.data);
	}
}

static void a_flipped_bit_costs_one_block(void **state)
{
	for (int compress = 0; compress < 2; compress++) {
		struct bytes file = nine_reports(compress);

		for (size_t at = 0; at < file.size; at++) {
			bool in_reports = at >= block_at(file, 2) && at < block_at(file, 5);
			struct replay got;

			file.data[at] ^= 1 << at % 8;
			got = replay_bytes(&gpu, file.data, file.size);
			file.data[at] ^= 1 << at % 8;

			assert_true(*got.text);
			assert_int_equal(!!got.error, at < block_at(file, 1));
			assert_int_equal(got.reports, got.error ? 0 : in_reports ? 6 : 9);
			assert_int_equal(got.lost, in_reports && at < block_at(file, 4) ? 3 : 0);
		}
		free(file.data);
	}
}

static void added_dropped_and_repeated_bytes_are_found(void **state)
{
	struct bytes file = nine_reports(0);
	size_t second = block_at(file, 3), third = block_at(file, 4);
	struct replay got = spliced(file, second, second, "a stray line\n", 13);

	assert_int_equal(got.reports, 9);
	assert_says(got, "13 bytes");

	got = spliced(file, second, third, "", 0);
	assert_int_equal(got.lost, 3);
	assert_says(got, "lacks 3 of the reports");

	got = spliced(file, third, block_at(file, 5), "", 0);
	assert_says(got, "lacks 1 of its blocks");

	got = spliced(file, third, third, file.data + second, third - second);
	assert_int_equal(got.reports, 9);
	assert_says(got, "repeated");

	got = spliced(file, file.size, file.size, file.data, file.size);
	assert_int_equal(got.reports, 9);
	assert_says(got, "goes on after");
	free(file.data);
}

/* Past the first mebibyte, another thread is reading too. */
static void a_long_file_survives_damage_anywhere(void **state)
{
	const char *path = scratch_file();
	struct bytes file;

	synth_record(&gpu, path, 0, 20000);
	file = file_bytes(path);
	for (size_t at = 100001; at < file.size; at += 700001) {
		struct replay got = spliced(file, at, at + at % 11, "odd", 3);

		assert_says(got, "is damaged");
		assert_in_range(got.reports, 18000, 19999);
		assert_in_range(replay_bytes(&gpu, file.data, at).reports + 964, at / 273, 20964);
	}
	free(file.data);
}

static struct replay with_block(struct bytes file, uint16_t type, uint16_t flags)
{
	struct gp_block_header block[2] = {};

	gp_block_seal(block, type, 0, HEADER);
	block->flags = flags;
	block->header_crc = gp_header_crc(block);
	return spliced(file, block_at(file, 3), block_at(file, 3), block, sizeof(block));
}

static void later_releases_can_add_blocks(void **state)
{
	struct bytes file = nine_reports(0);
	struct replay got = with_block(file, 999, GP_BLOCK_OPTIONAL);

	assert_string_equal(got.text, "");
	assert_int_equal(got.reports, 9);
	assert_int_equal(got.gap, 0);
	assert_says(with_block(file, 999, 0), "use a newer gpuperf");
	assert_says(with_block(file, GP_BLOCK_REPORTS, 0x100), "use a newer gpuperf");
	assert_says(with_block(file, GP_BLOCK_REPORTS, 0), "malformed");
	assert_says(spliced(file, GP_MAGIC_SIZE, GP_MAGIC_SIZE + 1, "\3", 1), "version 3");
	free(file.data);
}

/* Put eight new bytes at @at in a block's payload, and count them in the size at @size_at. */
static struct replay grown(struct bytes file, unsigned int number, size_t size_at, size_t at)
{
	size_t start = block_at(file, number), end = block_at(file, number + 1);
	const struct gp_block_header *old = (void *)(file.data + start);
	struct gp_block_header *new = calloc(1, end - start + 8);
	uint8_t *payload = (uint8_t *)(new + 1);
	struct replay got;

	memcpy(payload, old + 1, at);
	memset(payload + at, 0xff, 8);
	memcpy(payload + at + 8, (const uint8_t *)(old + 1) + at, old->size - at);
	payload[size_at] += 8;
	gp_block_seal(new, old->type, old->flags, old->size + 8);
	got = spliced(file, start, end, new, gp_block_size(new));
	free(new);
	return got;
}

static void later_releases_can_add_fields(void **state)
{
	struct bytes file = nine_reports(0);
	struct replay got[] = {
		grown(file, 0, 4, 8 + 92), grown(file, 1, 0, 32), grown(file, 3, 0, 40),
		grown(file, 5, 0, 16),
	};

	for (size_t i = 0; i < sizeof(got) / sizeof(*got); i++) {
		assert_string_equal(got[i].text, "");
		assert_int_equal(got[i].reports, 9);
	}
	free(file.data);
}

static void a_flight_recorder_keeps_the_newest(void **state)
{
	const char *path = scratch_file();
	struct gpuperf_recorder *recorder = synth_recorder(path, 0, 128 << 10);
	struct replay got;

	synth_announce(&gpu, recorder);
	synth_reports(&gpu, recorder, 0, 20000, NO_LOSS);
	synth_finish(recorder);

	/* 128 KiB hold 481 reports of 272 bytes, less headers and up to a block of 30. */
	got = replay_file(&gpu, path);
	assert_int_equal(got.end, 20000);
	assert_in_range(got.reports, 440, 481);
	assert_int_equal(got.clocks, 1);
	assert_int_equal(got.lost + got.gap, 0);
	assert_says(got, "flight recorder");
}

static void a_file_may_shrink_while_it_is_read(void **state)
{
	const char *path = scratch_file();
	const struct gpuperf_event *event;
	struct gpuperf_source *source;
	int ret;

	synth_record(&gpu, path, 0, 20000);
	assert_int_equal(gpuperf_recording_open(path, NULL, &source), 0);
	do
		assert_int_equal(gpuperf_source_next(source, -1, &event), 1);
	while (!event->count || *event->gpu_ticks < synth_ticks(&gpu, 6000));
	assert_int_equal(truncate(path, 0), 0);
	while ((ret = gpuperf_source_next(source, -1, &event)) > 0)
		;
	assert_int_equal(ret, 0);
	assert_non_null(strstr(gpuperf_source_notice(source, 0), "cut short"));
	gpuperf_source_close(source);
}

static void other_files_are_named_for_what_they_are(void **state)
{
	assert_says(replay_bytes(&gpu, "", 0), "is empty");
	assert_says(replay_bytes(&gpu, "hello, this is text\n", 20), "is not a recording");
	assert_says(replay_bytes(&gpu, "\x1f\x8b\x08", 3), "zcat");
	assert_says(replay_bytes(&gpu, "\x89GPUPERF\n\x1a\n\1\0\0\0\0", 16), "text conversion");
	assert_says(replay_file(&gpu, SYNTH_XML), "request.metrics_file");
	assert_says(replay_file(&gpu, "tools"), "is a folder");
	assert_says(replay_file(&gpu, "absent"), "No such file");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_report_comes_back),
		cmocka_unit_test(losses_markers_and_notes_come_back),
		cmocka_unit_test(the_description_comes_back),
		cmocka_unit_test(a_cut_at_any_byte_gives_the_whole_blocks),
		cmocka_unit_test(a_flipped_bit_costs_one_block),
		cmocka_unit_test(added_dropped_and_repeated_bytes_are_found),
		cmocka_unit_test(a_long_file_survives_damage_anywhere),
		cmocka_unit_test(later_releases_can_add_blocks),
		cmocka_unit_test(later_releases_can_add_fields),
		cmocka_unit_test(a_flight_recorder_keeps_the_newest),
		cmocka_unit_test(a_file_may_shrink_while_it_is_read),
		cmocka_unit_test(other_files_are_named_for_what_they_are),
	};
	int failed;

	synth_init(&gpu, SYNTH_TGL, SYNTH_XML, "Plain");
	failed = cmocka_run_group_tests(tests, NULL, NULL);
	synth_free(&gpu);
	return failed;
}
