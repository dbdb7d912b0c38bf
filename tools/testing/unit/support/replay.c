// SPDX-License-Identifier: GPL-2.0-only

#include <malloc.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "replay.h"

static void check_reports(const struct synth *synth, const struct gpuperf_event *event,
			  struct replay *replay)
{
	for (size_t i = 0; i < event->count; i++) {
		uint64_t number = (event->gpu_ticks[i] - synth->first_ticks) / synth->period_ticks;
		uint64_t error = llabs((int64_t)(event->time_ns[i] - synth_time_ns(synth, number)));
		uint8_t report[640];

		synth_report(synth, number, report);
		assert_int_equal(event->gpu_ticks[i], synth_ticks(synth, number));
		assert_memory_equal((const uint8_t *)event->reports + i * event->stride, report,
				    synth->sampling.format->report_size);

		if (!replay->reports++)
			replay->first = number;
		else if (i || !(event->lost || event->gap))
			assert_int_equal(number, replay->end);
		assert_true(number >= replay->end);
		replay->end = number + 1;
		replay->worst_ns = error > replay->worst_ns ? error : replay->worst_ns;
	}
}

static void take(const struct synth *synth, const struct gpuperf_event *event,
		 struct replay *replay)
{
	const struct gpuperf_gpu *gpu = event->sampling->gpu;

	replay->context_mask = UINT64_MAX;
	for (size_t i = 0; i < gpu->nr_properties; i++)
		if (gpu->properties[i].id == GPUPERF_PROP_CONTEXT_MASK)
			replay->context_mask = gpu->properties[i].value;
	replay->tick_hz = event->sampling->unit->tick_hz;
	replay->period_ns = event->sampling->period_ns;
	replay->samplings += event->type == GPUPERF_EVENT_SAMPLING;
	replay->clocks += event->type == GPUPERF_EVENT_CLOCK;
	replay->lost += event->lost;
	replay->missed += event->missed;
	replay->gap |= event->gap;
	replay->flags |= event->flags;
	if (event->type == GPUPERF_EVENT_MARKER)
		snprintf(replay->marker, sizeof(replay->marker), "%s", event->name);
	if (event->type == GPUPERF_EVENT_REPORTS)
		check_reports(synth, event, replay);
}

static void say(struct replay *replay, const char *text)
{
	size_t used = strlen(replay->text);

	snprintf(replay->text + used, sizeof(replay->text) - used, "%s\n", text);
}

struct replay replay_file(const struct synth *synth, const char *path)
{
	struct gpuperf_request request = { sizeof(request), .metrics_file = SYNTH_XML };
	struct gpuperf_source *source = NULL;
	const struct gpuperf_event *event;
	struct replay replay = {};

	replay.error = gpuperf_recording_open(path, &request, &source);
	while (source && (replay.error = gpuperf_source_next(source, -1, &event)) > 0)
		take(synth, event, &replay);

	if (replay.error)
		say(&replay, gpuperf_error());
	for (size_t i = 0; source && gpuperf_source_notice(source, i); i++)
		say(&replay, gpuperf_source_notice(source, i));
	gpuperf_source_close(source);
	return replay;
}

struct replay replay_bytes(const struct synth *synth, const void *data, size_t size)
{
	int fd = memfd_create("replay", 0);
	struct replay replay;
	char path[32];

	assert_int_equal(write(fd, data, size), size);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	replay = replay_file(synth, path);
	close(fd);
	return replay;
}

struct replay replay_pipe(const struct synth *synth, const void *data, size_t size)
{
	struct replay replay;
	char path[32];
	int fds[2];
	pid_t pid;

	assert_int_equal(pipe(fds), 0);
	pid = fork();
	if (!pid) {
		close(fds[0]);
		/* Odd pieces, so that reads end inside every kind of header. */
		for (size_t at = 0; at < size; at += 1021)
			if (write(fds[1], (const char *)data + at,
				  size - at < 1021 ? size - at : 1021) < 0)
				break;
		_exit(0);
	}

	close(fds[1]);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fds[0]);
	replay = replay_file(synth, path);
	close(fds[0]);
	waitpid(pid, NULL, 0);
	return replay;
}

const char *scratch_file(void)
{
	static char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", memfd_create("scratch", 0));
	return path;
}

void bytes_append(struct bytes *bytes, const void *data, size_t size)
{
	if (malloc_usable_size(bytes->data) <= bytes->size + size)
		bytes->data = realloc(bytes->data, 2 * (bytes->size + size) + 1);
	assert_non_null(bytes->data);
	memcpy(bytes->data + bytes->size, data, size);
	bytes->size += size;
}

struct bytes file_bytes(const char *path)
{
	FILE *file = fopen(path, "r");
	struct bytes bytes = {};
	static char part[1 << 20];

	assert_non_null(file);
	while (!feof(file) && !ferror(file))
		bytes_append(&bytes, part, fread(part, 1, sizeof(part), file));
	fclose(file);
	return bytes;
}
