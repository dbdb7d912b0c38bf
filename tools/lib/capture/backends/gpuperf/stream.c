// SPDX-License-Identifier: MIT
/* One open file on one unit: its ioctls and read(). */

#include <assert.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "device.h"
#include "base/error.h"
#include "stream.h"

#define NS_PER_S 1000000000

static_assert(sizeof(struct gpuperf_register) == sizeof(struct gpuperf_counter),
	      "an array of entries has one size for every unit");

int gpuperf_stream_open(const struct gpuperf_device *device, struct gpuperf_stream **stream)
{
	int fd = gp_node_open(device->gpu.index);

	if (fd < 0)
		return fd;
	*stream = malloc(sizeof(**stream));
	if (!*stream) {
		close(fd);
		return gp_no_memory();
	}
	**stream = (struct gpuperf_stream){ .device = device, .fd = fd, .stop_seq = UINT64_MAX };
	return 0;
}

void gpuperf_stream_close(struct gpuperf_stream *stream)
{
	if (!stream)
		return;
	gp_stream_unmap(stream);
	close(stream->fd);
	free(stream->config_arrays);
	free(stream);
}

int gpuperf_stream_fd(const struct gpuperf_stream *stream)
{
	return stream->fd;
}

int gp_stream_fail(const struct gpuperf_stream *stream, int error)
{
	struct gpuperf_stats stats = { .size = sizeof(stats) };

	if (error == ENODEV || ioctl(stream->fd, GPUPERF_IOC_STATS, &stats))
		stats.failure.reason = GPUPERF_REASON_NONE;
	return gp_refuse(stream->device, stream->unit, error, &stats.failure, NULL);
}

/* A caller's signal handlers should end waits for data, not changes of state. */
static int control(const struct gpuperf_stream *stream, unsigned long number, void *argument)
{
	return TEMP_FAILURE_RETRY(ioctl(stream->fd, number, argument)) ? errno : 0;
}

static int command(const struct gpuperf_stream *stream, unsigned long number, void *argument)
{
	int error = control(stream, number, argument);

	return error ? gp_stream_fail(stream, error) : 0;
}

int gpuperf_stream_configure(struct gpuperf_stream *stream, struct gpuperf_config *config)
{
	int error;

	config->size = sizeof(*config);
	config->refusal.reason = GPUPERF_REASON_NONE;
	error = control(stream, GPUPERF_IOC_CONFIG, config);
	if (error)
		return gp_refuse(stream->device, config->unit, error, &config->refusal, config);
	if (!(config->flags & GPUPERF_CONFIG_VALIDATE)) {
		stream->unit = config->unit;
		stream->record_size = config->record_size;
	}
	return 0;
}

int gpuperf_stream_attach(struct gpuperf_stream *stream, struct gpuperf_attach *attach)
{
	int error;

	attach->size = sizeof(*attach);
	attach->refusal.reason = GPUPERF_REASON_NONE;
	error = control(stream, GPUPERF_IOC_ATTACH, attach);
	if (error)
		return gp_refuse(stream->device, attach->unit, error, &attach->refusal, NULL);
	stream->unit = attach->unit;
	stream->record_size = attach->record_size;
	return 0;
}

int gpuperf_stream_config(struct gpuperf_stream *stream, uint32_t generation,
			  struct gpuperf_config *config)
{
	size_t entries_size, placements_size;
	char *arrays;
	int ret;

	*config = (struct gpuperf_config){ .size = sizeof(*config), .generation = generation };
	ret = command(stream, GPUPERF_IOC_GET_CONFIG, config);
	if (ret)
		return ret;

	entries_size = config->nr_entries * sizeof(struct gpuperf_register);
	placements_size = config->nr_placements * sizeof(struct gpuperf_placement);
	arrays = realloc(stream->config_arrays, entries_size + placements_size + 1);
	if (!arrays)
		return gp_no_memory();
	stream->config_arrays = arrays;

	*config = (struct gpuperf_config){
		.size = sizeof(*config),
		.generation = config->generation,
		.entries = (uintptr_t)arrays,
		.nr_entries = config->nr_entries,
		.placements = (uintptr_t)(arrays + entries_size),
		.nr_placements = config->nr_placements,
	};
	return command(stream, GPUPERF_IOC_GET_CONFIG, config);
}

int gpuperf_stream_start(struct gpuperf_stream *stream)
{
	stream->stop_seq = UINT64_MAX;
	return command(stream, GPUPERF_IOC_START, NULL);
}

int gpuperf_stream_stop(struct gpuperf_stream *stream)
{
	int ret = command(stream, GPUPERF_IOC_STOP, NULL);

	if (!ret && stream->cursor && stream->stop_seq == UINT64_MAX)
		stream->stop_seq = gpuperf_acquire(&stream->view.control->head);
	return ret;
}

int gpuperf_stream_flush(struct gpuperf_stream *stream)
{
	return command(stream, GPUPERF_IOC_FLUSH, NULL);
}

int gpuperf_stream_mark(struct gpuperf_stream *stream, uint32_t tag, uint64_t *time_ns)
{
	struct gpuperf_marker marker = { .size = sizeof(marker), .tag = tag };
	int ret = command(stream, GPUPERF_IOC_MARKER, &marker);

	*time_ns = marker.time_ns;
	return ret;
}

int gpuperf_stream_stats(const struct gpuperf_stream *stream, struct gpuperf_stats *stats)
{
	*stats = (struct gpuperf_stats){ .size = sizeof(*stats) };
	return command(stream, GPUPERF_IOC_STATS, stats);
}

int gp_poll(struct pollfd *fds, size_t count, int64_t timeout_ns)
{
	struct timespec timeout = { timeout_ns / NS_PER_S, timeout_ns % NS_PER_S };
	int ready = ppoll(fds, count, timeout_ns < 0 ? NULL : &timeout, NULL);

	return ready < 0 ? gp_fail(errno, "cannot wait for reports: %m") : ready;
}

/* Wait first: reading first would defeat the wake-up rule, and spin on small batches. */
ssize_t gpuperf_stream_read(struct gpuperf_stream *stream, void *records, size_t size,
			    int64_t timeout_ns)
{
	struct pollfd fd = { .fd = stream->fd, .events = POLLIN };
	ssize_t ret;

	if (!stream->record_size)
		return gp_fail(EINVAL, "configure or attach a stream before reading it");
	do {
		ret = timeout_ns ? gp_poll(&fd, 1, timeout_ns) : 0;
		if (ret < 0)
			return ret;
		ret = read(stream->fd, records, size);
		if (ret >= 0)
			return ret / (ssize_t)stream->record_size;
	} while (errno == EAGAIN && timeout_ns < 0);

	if (errno == EAGAIN || errno == EINTR)
		return gp_fail(errno, "no report has arrived yet");
	return gp_stream_fail(stream, errno);
}
