// SPDX-License-Identifier: MIT
/* Tell a file's format from its first bytes. */

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <gpuperf/recording.h>

#include "base/error.h"
#include "formats/gpr/format.h"
#include "formats/igt/igt.h"
#include "formats/gpr/reader.h"
#include "select.h"
#include "base/sized.h"

#define SNIFF_SIZE 16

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
	{ "<", "it is XML or HTML; metric XML goes with --metrics-file" },
	{ "", "gpuperf reads its own, i915-perf-recorder's and xe-perf-recorder's" },
};

static int refuse(const struct gp_input *input, const uint8_t *data, size_t size)
{
	size_t i = 0;

	if (!size)
		return gp_fail(ENODATA, "%s is empty: its recorder wrote nothing", input->name);

	while (size < strlen(lookalikes[i].start) ||
	       memcmp(data, lookalikes[i].start, strlen(lookalikes[i].start)) != 0)
		i++;
	return gp_fail(EINVAL, "%s is not a recording: %s", input->name, lookalikes[i].cause);
}

static int open_any(const char *path, const char *metrics_file, struct gpuperf_source **source)
{
	const struct gp_peer *peer;
	struct gp_input *input;
	const uint8_t *data;
	ssize_t size;
	int ret = gp_input_open(path, &input);

	if (ret)
		return ret;

	size = gp_input_peek(input, SNIFF_SIZE, &data);
	if (size > 0) {
		if (!memcmp(data, GP_MAGIC, size < GP_MAGIC_SIZE ? size : GP_MAGIC_SIZE))
			return gp_reader_open(input, source);
		peer = gp_peer_of(data, size);
		if (peer)
			return gp_peer_open(peer, input, metrics_file, source);
	}

	ret = size < 0 ? (int)size : refuse(input, data, size);
	gp_input_close(input);
	return ret;
}

int gpuperf_recording_open(const char *path, const struct gpuperf_request *request,
			   struct gpuperf_source **source)
{
	struct gpuperf_source *new;
	struct gpuperf_request copy = {};
	int ret = request ? gp_copy_sized(&copy, sizeof(copy), request, "gpuperf_request") : 0;

	ret = ret ?: open_any(path, copy.metrics_file, &new) ?: gp_select(&copy, &new);
	if (!ret)
		*source = new;
	return ret;
}

static bool is_file(const char *path, int standard, struct stat *st)
{
	return !(path && strcmp(path, "-") != 0 ? stat(path, st) : fstat(standard, st)) &&
	       S_ISREG(st->st_mode);
}

int gpuperf_recording_check_output(const char *path, const char *output)
{
	struct stat in, out;

	if (is_file(path, STDIN_FILENO, &in) && is_file(output, STDOUT_FILENO, &out) &&
	    in.st_dev == out.st_dev && in.st_ino == out.st_ino && in.st_size)
		return gp_fail(EINVAL,
			       "the output is the recording that is being read; name another file");
	return 0;
}
