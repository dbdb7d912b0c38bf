// SPDX-License-Identifier: GPL-2.0-only

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "consume.h"
#include "synth.h"

#define SINK "/dev/null"

static const struct gpuperf_output_options reports[] = {
	{ .format = GPUPERF_OUTPUT_TABLE },
	{ .format = GPUPERF_OUTPUT_CSV, .flags = GPUPERF_OUTPUT_EACH },
	{ .format = GPUPERF_OUTPUT_JSON, .flags = GPUPERF_OUTPUT_PER_CONTEXT,
	  .interval_ns = 1000000 },
	{ .format = GPUPERF_OUTPUT_JSON, .flags = GPUPERF_OUTPUT_PER_INSTANCE, .from_ns = 1000 },
	{ .format = GPUPERF_OUTPUT_CSV, .flags = GPUPERF_OUTPUT_WALL_CLOCK, .from_ns = 100000000,
	  .to_ns = 200000000 },
};

#define NR_REPORTS (sizeof(reports) / sizeof(*reports))

static int report(struct gpuperf_source *source, struct gpuperf_output_options options)
{
	struct gpuperf_output *output = NULL;
	const struct gpuperf_event *event;
	int ret;

	options.size = sizeof(options);
	options.path = SINK;
	ret = gpuperf_output_open(&options, &output);
	while (!ret && (ret = gpuperf_source_next(source, -1, &event)) > 0)
		ret = gpuperf_output_add(output, event);
	ret = ret ?: gpuperf_output_finish(output);
	gpuperf_output_close(output);
	return ret;
}

static int copy(struct gpuperf_source *source)
{
	struct gpuperf_recorder *recorder = synth_recorder(SINK, 0, 0);
	const struct gpuperf_event *event;
	int ret = 0;

	while (!ret && (ret = gpuperf_source_next(source, -1, &event)) > 0)
		ret = gpuperf_recorder_add(recorder, event);
	ret = ret ?: gpuperf_recorder_finish(recorder);
	gpuperf_recorder_close(recorder);
	return ret;
}

static int consume_file(const char *path, unsigned int way)
{
	struct gpuperf_request request = { sizeof(request), .metrics_file = SYNTH_XML };
	struct gpuperf_source *source;
	int ret;

	if (way > NR_REPORTS)
		return synth_export(path, SYNTH_XML, way - NR_REPORTS - 1, SINK);

	if (way < NR_REPORTS) {
		request.from_ns = reports[way].from_ns;
		request.to_ns = reports[way].to_ns;
	}
	ret = gpuperf_recording_open(path, &request, &source);
	if (ret)
		return ret;
	ret = way < NR_REPORTS ? report(source, reports[way]) : copy(source);
	gpuperf_source_close(source);
	return ret;
}

int consume(const void *data, size_t size, unsigned int way)
{
	int ret, fd = memfd_create("recording", 0);
	char path[32];

	if (write(fd, data, size) != (ssize_t)size)
		abort();
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	ret = consume_file(path, way % CONSUMERS);
	close(fd);
	return ret;
}
