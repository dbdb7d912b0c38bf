// SPDX-License-Identifier: MIT
/*
 * Files are read, not mapped: a mapped file that shrinks raises SIGBUS, and the
 * library may not catch signals.
 */

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ahead.h"
#include "error.h"
#include "input.h"

#define MIN_READ	(128UL << 10)
#define SPARSE_READ	1024UL

/* Read this far past a large request, to take the next header in the same call. */
#define OVERSHOOT	64

/* A file shorter than this is not worth a thread. */
#define AHEAD_AFTER	(1U << 20)

#define PIPE_SIZE	(1 << 20)

static int open_input_file(struct gp_input *input, const char *path)
{
	bool standard = !strcmp(path, "-");
	struct stat st;

	input->name = strdup(standard ? "standard input" : path);
	if (!input->name)
		return gp_no_memory();

	input->fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) :
			       open(path, O_RDONLY | O_CLOEXEC);
	if (input->fd < 0 || fstat(input->fd, &st))
		return gp_fail(errno, "cannot open %s: %m%s", input->name, errno != EACCES ? "" :
			       "; a recording is private to the user who made it");
	if (S_ISDIR(st.st_mode))
		return gp_fail(EISDIR, "%s is a folder; name a recording in it", input->name);
	if (isatty(input->fd))
		return gp_fail(EINVAL, "%s is a terminal; name a recording, or pipe one in",
			       input->name);

	input->origin = S_ISREG(st.st_mode) ? lseek(input->fd, 0, SEEK_CUR) : -1;
	if (S_ISFIFO(st.st_mode))
		fcntl(input->fd, F_SETPIPE_SZ, PIPE_SIZE);
	return 0;
}

int gp_input_open(const char *path, struct gp_input **input)
{
	struct gp_input *new = calloc(1, sizeof(*new));
	int ret;

	if (!new)
		return gp_no_memory();

	new->fd = -1;
	new->ahead_from = AHEAD_AFTER;
	ret = open_input_file(new, path);
	if (ret)
		gp_input_close(new);
	else
		*input = new;
	return ret;
}

void gp_input_close(struct gp_input *input)
{
	gp_ahead_stop(input->ahead);
	if (input->fd >= 0)
		close(input->fd);
	free(input->buffer);
	free(input->name);
	free(input);
}

static void stop_ahead(struct gp_input *input)
{
	gp_ahead_stop(input->ahead);
	input->ahead = NULL;
	input->ahead_from = input->offset + AHEAD_AFTER;
}

void gp_input_seek(struct gp_input *input, uint64_t offset)
{
	input->offset = offset;
	input->window = input->buffer;
	input->have = 0;
	input->ended = false;
	stop_ahead(input);
}

uint64_t gp_input_size(const struct gp_input *input)
{
	struct stat st;

	if (fstat(input->fd, &st) || st.st_size < input->origin)
		return 0;
	return st.st_size - input->origin;
}

void gp_input_align(struct gp_input *input)
{
	if (input->ahead)
		gp_input_seek(input, input->offset);
	if (input->have && input->window != input->buffer)
		memmove(input->buffer, input->window, input->have);
	input->window = input->buffer;
}

/* Data read ahead has its alignment in the file, and blocks must be aligned to 8 bytes. */
static bool fill_ahead(struct gp_input *input, size_t size)
{
	off_t at = input->origin + (off_t)input->offset;
	size_t have;

	if (!input->ahead && gp_input_can_seek(input) && input->offset >= input->ahead_from) {
		input->ahead_from = input->offset + AHEAD_AFTER;
		input->ahead = at % 8 ? NULL : gp_ahead_start(input->fd, at);
	}
	have = input->ahead ? gp_ahead_peek(input->ahead, at, size, &input->window) : 0;
	input->have = have ?: input->have;
	return have;
}

static int fill_window(struct gp_input *input, size_t size)
{
	size_t goal = MAX(size, input->sparse ? SPARSE_READ : MIN_READ) + OVERSHOOT;

	if (fill_ahead(input, size))
		return 0;

	gp_input_align(input);
	if (input->room < goal + MIN_READ / 2) {
		size_t room = 2 * MAX(goal, MIN_READ);
		uint8_t *buffer = realloc(input->buffer, room);

		if (!buffer)
			return gp_no_memory();
		input->buffer = buffer;
		input->window = buffer;
		input->room = room;
	}

	while (input->have < size && !input->ended) {
		off_t at = input->origin + (off_t)(input->offset + input->have);
		uint8_t *to = input->buffer + input->have;
		size_t most = goal - input->have;
		ssize_t got;

		/* Looking ahead in a pipe asks for a little more each time, so read plenty. */
		if (gp_input_can_seek(input))
			got = pread(input->fd, to, most, at);
		else
			got = read(input->fd, to, most < MIN_READ / 2 ? MIN_READ / 2 : most);

		/* Whoever shares the descriptor may have made it non-blocking. */
		if (got < 0 && errno == EAGAIN)
			poll(&(struct pollfd){ input->fd, POLLIN }, 1, -1);
		else if (got < 0 && errno != EINTR)
			return gp_fail(errno, "cannot read %s: %m", input->name);
		input->have += got > 0 ? got : 0;
		input->ended = !got;
	}
	return 0;
}

ssize_t gp_input_peek(struct gp_input *input, size_t size, const uint8_t **data)
{
	int ret = input->have < size && !input->ended ? fill_window(input, size) : 0;

	*data = input->window;
	return ret ?: (ssize_t)input->have;
}
