// SPDX-License-Identifier: MIT
/*
 * Count an Intel GPU's raw reports where the hardware wrote them, with no copy.
 *
 *	cc ring.c $(pkg-config --cflags --libs gpuperf)
 */

#include <err.h>
#include <inttypes.h>
#include <stdio.h>

#include <gpuperf/gpuperf.h>

#define CONTEXT_SWITCH (1 << 22)

static uint64_t count_switches(const struct gpuperf_batch *batch)
{
	const char *report = batch->reports;
	uint64_t switches = 0;

	for (size_t i = 0; i < batch->count; i++, report += batch->stride)
		switches += !!(*(const uint32_t *)report & CONTEXT_SWITCH);
	return switches;
}

int main(void)
{
	struct gpuperf_config config = { .period_ns = 200000, .label = "ring example" };
	uint64_t reports = 0, lost = 0, switches = 0;
	struct gpuperf_device *device = NULL;
	struct gpuperf_stream *stream = NULL;
	int index = gpuperf_device_find(NULL);
	struct gpuperf_batch batch;

	if (index < 0 || gpuperf_device_open(index, &device) ||
	    gpuperf_stream_open(device, &stream) || gpuperf_stream_configure(stream, &config) ||
	    gpuperf_stream_map(stream) || gpuperf_stream_start(stream))
		errx(1, "%s", gpuperf_error());

	while (reports < 1000) {
		uint64_t found;

		if (gpuperf_stream_peek(stream, 256, -1, &batch) <= 0)
			errx(1, "%s", gpuperf_error());
		found = count_switches(&batch);

		/* Only now is it known that the hardware did not overwrite the batch. */
		if (gpuperf_stream_advance(stream)) {
			reports += batch.count;
			lost += batch.first.lost + batch.first.missed;
			switches += found;
		}
	}
	printf("%" PRIu64 " reports, %" PRIu64 " lost, %" PRIu64 " context switches on %s\n",
	       reports, lost, switches, gpuperf_gpu_title(gpuperf_device_gpu(device)).text);

	gpuperf_stream_close(stream);
	gpuperf_device_close(device);
	return 0;
}
