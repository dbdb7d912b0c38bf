// SPDX-License-Identifier: MIT
/* Tell a file's format from its first bytes. */

#include <string.h>

#include <gpuperf/recording.h>

#include "base/array.h"
#include "base/sized.h"
#include "select.h"
#include "sink.h"

#define SNIFF_SIZE 16

static const struct gp_source_format *const formats[] = { &gp_gpr_source, &gp_igt_source };

/* Files that users mistake for recordings, or make of them. */
static const struct {
	const char *start;
	const char *cause;
} lookalikes[] = {
	{ "\x89GPUPERF", "it went through a text conversion; copy it again, as binary" },
	{ "\x1f\x8b", "it is compressed; use 'zcat FILE | gpuperf report -'" },
	{ "\x28\xb5\x2f\xfd", "it is compressed; use 'zstdcat FILE | gpuperf report -'" },
	{ "\3757zXZ", "it is compressed; use 'xzcat FILE | gpuperf report -'" },
	{ "PERFILE2", "it is perf's; use 'perf report'" },
	{ "<", "it is XML or HTML; metric XML goes with request.metrics_file" },
	{ "", "gpuperf reads its own, i915-perf-recorder's and xe-perf-recorder's" },
};

static int refuse_other_file(const struct gp_input *input, const uint8_t *data, size_t size)
{
	size_t i = 0;

	if (!size)
		return gp_fail(ENODATA, "%s is empty: its recorder wrote nothing", input->name);

	while (size < strlen(lookalikes[i].start) ||
	       memcmp(data, lookalikes[i].start, strlen(lookalikes[i].start)) != 0)
		i++;
	return gp_fail(EINVAL, "%s is not a recording: %s", input->name, lookalikes[i].cause);
}

static int open_format(const struct gp_source_format *format, struct gp_input *input,
		       const struct gpuperf_request *request, struct gpuperf_source **source)
{
	int ret = format->open(input, request->metrics_file, source);

	if (!ret && format->slice && (request->from_ns || request->to_ns))
		format->slice(*source, request->from_ns, request->to_ns);
	return ret;
}

static int open_any_format(const char *path, const struct gpuperf_request *request,
			   struct gpuperf_source **source)
{
	struct gp_input *input;
	const uint8_t *data;
	ssize_t size;
	int ret = gp_input_open(path, &input);

	if (ret)
		return ret;

	size = gp_input_peek(input, SNIFF_SIZE, &data);
	for (size_t i = 0; size > 0 && i < GP_COUNT(formats); i++)
		if (formats[i]->recognises(data, size))
			return open_format(formats[i], input, request, source);

	ret = size < 0 ? (int)size : refuse_other_file(input, data, size);
	gp_input_close(input);
	return ret;
}

int gpuperf_recording_open(const char *path, const struct gpuperf_request *request,
			   struct gpuperf_source **source)
{
	struct gpuperf_source *new;
	struct gpuperf_request copy = {};
	int ret = request ? gp_copy_sized(&copy, sizeof(copy), request, "gpuperf_request") : 0;

	ret = ret ?: open_any_format(path, &copy, &new) ?: gp_select(&copy, &new);
	if (!ret)
		*source = new;
	return ret;
}

int gpuperf_recording_check_output(const char *path, const char *output)
{
	if (gp_file_destroys(output, path))
		return gp_fail(EINVAL,
			       "the output would replace the recording that is being read; name another file");
	return 0;
}
