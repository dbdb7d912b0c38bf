// SPDX-License-Identifier: MIT
/* One open file on one unit: the public raw stream, and the back end that is built on it. */

#include <assert.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/error.h"
#include "driver.h"

#define NOTHING_YET "no report has arrived yet"

static_assert(sizeof(struct gpuperf_register) == sizeof(struct gpuperf_counter),
	      "an array of entries has one size for every unit");

int gpuperf_stream_open(const struct gpuperf_device *device, struct gpuperf_stream **stream)
{
	struct gp_node_stream *node;
	int fd;

	if (device->backend != &gp_gpuperf_backend)
		return gp_fail(EOPNOTSUPP,
			       "gpuperf%u: a raw stream needs the gpuperf driver; attach the GPU, or use gpuperf_live_open()",
			       device->gpu.index);
	fd = gp_node_open(device->gpu.index);
	if (fd < 0)
		return fd;
	node = malloc(sizeof(*node));
	if (!node) {
		close(fd);
		return gp_no_memory();
	}
	*node = (struct gp_node_stream){ .stream = { device }, .fd = fd, .stop_seq = UINT64_MAX };
	*stream = &node->stream;
	return 0;
}

void gpuperf_stream_close(struct gpuperf_stream *stream)
{
	struct gp_node_stream *node = gp_node_of(stream);

	if (!node)
		return;
	gp_stream_unmap(node);
	close(node->fd);
	free(node->config_arrays);
	free(node);
}

int gpuperf_stream_fd(const struct gpuperf_stream *stream)
{
	return gp_node_of(stream)->fd;
}

int gp_stream_fail(const struct gp_node_stream *node, int error)
{
	struct gpuperf_stats stats = { .size = sizeof(stats) };

	if (error == ENODEV || ioctl(node->fd, GPUPERF_IOC_STATS, &stats))
		stats.failure.reason = GPUPERF_REASON_NONE;
	return gp_refuse(node->stream.device, node->unit, error, &stats.failure, NULL);
}

/* Returns 0 or errno. A signal ends a wait for data, but never a change of state. */
static int restarting_ioctl(int fd, unsigned long number, void *argument)
{
	return TEMP_FAILURE_RETRY(ioctl(fd, number, argument)) ? errno : 0;
}

static int stream_ioctl(const struct gpuperf_stream *stream, unsigned long number, void *argument)
{
	int error = restarting_ioctl(gp_node_of(stream)->fd, number, argument);

	return error ? gp_stream_fail(gp_node_of(stream), error) : 0;
}

static int config_ioctl(const struct gpuperf_device *device, int fd, struct gpuperf_config *config)
{
	int error;

	config->size = config->size ?: GP_SIZE_UP_TO(config, refusal);
	config->refusal.reason = GPUPERF_REASON_NONE;
	error = restarting_ioctl(fd, GPUPERF_IOC_CONFIG, config);
	return error ? gp_refuse(device, config->unit, error, &config->refusal, config) : 0;
}

/* Submitting takes more privilege than joining a stream that another holder submits for. */
static int configure_as_submitter(struct gp_node_stream *node, struct gpuperf_config *config)
{
	const struct gpuperf_device *device = node->stream.device;
	struct gpuperf_refusal unprivileged;
	uint32_t flags = config->flags;
	int ret;

	config->flags |= GPUPERF_CONFIG_SUBMITS;
	ret = config_ioctl(device, node->fd, config);
	config->flags = flags;
	node->submits |= !ret;
	if (config->refusal.reason != GPUPERF_REASON_ADMIN)
		return ret;

	unprivileged = config->refusal;
	ret = config_ioctl(device, node->fd, config);
	if (config->refusal.reason != GPUPERF_REASON_SUBMIT)
		return ret;
	config->refusal = unprivileged;
	return gp_refuse(device, config->unit, EACCES, &unprivileged, config);
}

int gpuperf_stream_configure(struct gpuperf_stream *stream, struct gpuperf_config *config)
{
	const struct gpuperf_unit_info *unit = gp_device_unit(stream->device, config->unit);
	bool validate = config->flags & GPUPERF_CONFIG_VALIDATE;
	struct gp_node_stream *node = gp_node_of(stream);
	int ret;

	if (!validate && unit && unit->flags & GPUPERF_UNIT_NEEDS_HANDLES)
		ret = configure_as_submitter(node, config);
	else
		ret = config_ioctl(stream->device, node->fd, config);
	if (ret || validate)
		return ret;

	node->unit = config->unit;
	node->record_size = config->record_size;
	return gpuperf_stream_submit(stream);
}

/* A file keeps its record size, so replace it, once the new file is known to be usable. */
static int replace_file(struct gpuperf_stream *stream, const struct gpuperf_config *next)
{
	int fd = gp_node_open(stream->device->gpu.index), ret;
	struct gpuperf_config trial = *next;

	if (fd < 0)
		return fd;
	trial.flags |= GPUPERF_CONFIG_VALIDATE;
	ret = config_ioctl(stream->device, fd, &trial);
	if (!ret && dup3(fd, gp_node_of(stream)->fd, O_CLOEXEC) < 0)
		ret = gp_fail(errno, "cannot reopen gpuperf%u: %m", stream->device->gpu.index);
	close(fd);
	return ret;
}

int gpuperf_stream_attach(struct gpuperf_stream *stream, struct gpuperf_attach *attach)
{
	struct gp_node_stream *node = gp_node_of(stream);
	int error;

	attach->size = attach->size ?: GP_SIZE_UP_TO(attach, refusal);
	attach->refusal.reason = GPUPERF_REASON_NONE;
	error = restarting_ioctl(node->fd, GPUPERF_IOC_ATTACH, attach);
	if (error)
		return gp_refuse(stream->device, attach->unit, error, &attach->refusal, NULL);
	node->unit = attach->unit;
	node->record_size = attach->record_size;
	return 0;
}

static int read_config(struct gpuperf_stream *stream, uint32_t generation,
		       struct gpuperf_config *config)
{
	struct gp_node_stream *node = gp_node_of(stream);
	size_t entries_size, placements_size;
	char *arrays;
	int ret;

	*config = (struct gpuperf_config){ .size = sizeof(*config), .generation = generation };
	ret = stream_ioctl(stream, GPUPERF_IOC_GET_CONFIG, config);
	if (ret)
		return ret;

	entries_size = config->nr_entries * sizeof(struct gpuperf_register);
	placements_size = config->nr_placements * sizeof(struct gpuperf_placement);
	arrays = realloc(node->config_arrays, entries_size + placements_size + 1);
	if (!arrays)
		return gp_no_memory();
	node->config_arrays = arrays;

	*config = (struct gpuperf_config){
		.size = sizeof(*config),
		.generation = config->generation,
		.entries = (uintptr_t)arrays,
		.nr_entries = config->nr_entries,
		.placements = (uintptr_t)(arrays + entries_size),
		.nr_placements = config->nr_placements,
	};
	return stream_ioctl(stream, GPUPERF_IOC_GET_CONFIG, config);
}

int gpuperf_stream_config(struct gpuperf_stream *stream, uint32_t generation,
			  struct gpuperf_config *config)
{
	struct gpuperf_config whole;
	int ret = read_config(stream, generation, &whole);

	whole.size = GP_SIZE_UP_TO(config, refusal);
	memcpy(config, &whole, whole.size);
	return ret;
}

int gpuperf_stream_start(struct gpuperf_stream *stream)
{
	gp_node_of(stream)->stop_seq = UINT64_MAX;
	return stream_ioctl(stream, GPUPERF_IOC_START, NULL) ?: gpuperf_stream_submit(stream);
}

int gpuperf_stream_stop(struct gpuperf_stream *stream)
{
	struct gp_node_stream *node = gp_node_of(stream);
	int ret = stream_ioctl(stream, GPUPERF_IOC_STOP, NULL);

	if (!ret && node->cursor && node->stop_seq == UINT64_MAX)
		node->stop_seq = gpuperf_acquire(&node->view.control->head);
	return ret;
}

int gpuperf_stream_flush(struct gpuperf_stream *stream)
{
	return stream_ioctl(stream, GPUPERF_IOC_FLUSH, NULL);
}

int gpuperf_stream_mark(struct gpuperf_stream *stream, uint32_t tag, uint64_t *time_ns)
{
	struct gpuperf_marker marker = { .size = sizeof(marker), .tag = tag };
	int ret = stream_ioctl(stream, GPUPERF_IOC_MARKER, &marker);

	*time_ns = marker.time_ns;
	return ret;
}

static int read_statistics(const struct gpuperf_stream *stream, struct gpuperf_stats *stats)
{
	*stats = (struct gpuperf_stats){ .size = sizeof(*stats) };
	return stream_ioctl(stream, GPUPERF_IOC_STATS, stats);
}

int gpuperf_stream_stats(const struct gpuperf_stream *stream, struct gpuperf_stats *stats)
{
	memset(stats, 0, GP_SIZE_UP_TO(stats, failure));
	stats->size = GP_SIZE_UP_TO(stats, failure);
	return stream_ioctl(stream, GPUPERF_IOC_STATS, stats);
}

static ssize_t read_records(struct gpuperf_stream *stream, void *records, size_t size)
{
	const struct gp_node_stream *node = gp_node_of(stream);
	ssize_t ret = read(node->fd, records, size);

	if (ret >= 0)
		return ret / (ssize_t)node->record_size;
	if (errno == ESTRPIPE)
		return gpuperf_stream_submit(stream) ?: gp_fail(EAGAIN, NOTHING_YET);
	if (errno == EAGAIN || errno == EINTR)
		return gp_fail(errno, NOTHING_YET);
	return gp_stream_fail(node, errno);
}

/* Wait first: reading first would defeat the wake-up rule, and spin on small batches. */
ssize_t gpuperf_stream_read(struct gpuperf_stream *stream, void *records, size_t size,
			    int64_t timeout_ns)
{
	struct pollfd fd = { .fd = gpuperf_stream_fd(stream), .events = POLLIN };
	ssize_t ret;

	if (!gp_node_of(stream)->record_size)
		return gp_fail(EINVAL, "configure or attach a stream before reading it");
	do {
		ret = timeout_ns ? gp_poll(&fd, 1, timeout_ns) : 0;
		if (ret >= 0)
			ret = read_records(stream, records, size);
	} while (ret == -EAGAIN && timeout_ns < 0);
	return ret;
}

const struct gp_backend gp_gpuperf_backend = {
	.name = "gpuperf",
	.describe = gp_query_device,
	.describe_format = gp_query_format,
	.clock = gp_query_clock,
	.open = gpuperf_stream_open,
	.close = gpuperf_stream_close,
	.configure = gpuperf_stream_configure,
	.release = replace_file,
	.attach = gpuperf_stream_attach,
	.read_config = read_config,
	.start = gpuperf_stream_start,
	.stop = gpuperf_stream_stop,
	.flush = gpuperf_stream_flush,
	.mark = gpuperf_stream_mark,
	.read = read_records,
	.statistics = read_statistics,
	.descriptor = gpuperf_stream_fd,
};
