// SPDX-License-Identifier: MIT
/* The public face of a collector. */

#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/sized.h"
#include "collector.h"

static const struct gp_family up_family = {
	"gpuperf_up", "1 if the GPU is there, and all that was asked for can be read."
};

static const struct gp_family info_family = {
	"gpuperf_info", "Always 1. Its labels tell how the GPU is reached now."
};

int gpuperf_collector_open(const struct gpuperf_request *counters, struct gpuperf_collector **out)
{
	struct gpuperf_collector *collector = calloc(1, sizeof(*collector));
	int ret;

	if (!collector)
		return gp_no_memory();
	ret = gp_cgroups_init(collector);
	if (ret) {
		free(collector);
		return ret;
	}

	collector->counts = counters;
	collector->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
	if (collector->epoll_fd < 0)
		ret = gp_fail(errno, "cannot wait for GPUs: %m");
	if (!ret && counters)
		ret = gp_copy_sized(&collector->request, sizeof(collector->request), counters,
				    "gpuperf_request");
	ret = ret ?: gpuperf_monitor_open(NULL, &collector->monitor);
	if (ret)
		gpuperf_collector_close(collector);
	else
		*out = collector;
	return ret;
}

int gpuperf_collector_fd(const struct gpuperf_collector *collector)
{
	return collector->epoll_fd;
}

void gpuperf_collector_drain(struct gpuperf_collector *collector)
{
	struct epoll_event ready[32];
	int count = epoll_wait(collector->epoll_fd, ready, GP_COUNT(ready), 0);

	collector->now_ns = gp_clock_ns(CLOCK_MONOTONIC);
	for (int i = 0; i < count; i++)
		gp_counters_drain(ready[i].data.ptr);
}

static void expose_state(struct gp_watched_gpu *gpu)
{
	struct gp_exposition *exposition = &gpu->collector->exposition;

	gp_group_renew(exposition, &gpu->group);
	gp_series_set(exposition, &gpu->group, &up_family,
		      gpu->present && !gpu->unreadable &&
		      (!gpu->wanted || (gpu->counters.source && !gpu->counters.partial)));
	if (!gpu->present)
		return;

	gp_write_format(&exposition->labels, ",pci_id=\"%04x:%04x\",device=\"%u\"",
			gpu->info.vendor_id, gpu->info.device_id, gpu->index);
	gp_label(&exposition->labels, "driver", gpu->driver);
	gp_label(&exposition->labels, "attached", gpu->has_node ? "true" : "false");
	gp_series_set(exposition, &gpu->group, &info_family, 1);
}

int gpuperf_collector_snapshot(struct gpuperf_collector *collector, const char **text, size_t *size)
{
	int ret = gpuperf_monitor_refresh(collector->monitor);

	collector->now_ns = gp_clock_ns(CLOCK_MONOTONIC);
	ret = ret ?: gp_search_gpus(collector);
	if (ret)
		return ret;

	for (size_t i = 0; i < collector->nr_gpus; i++) {
		gp_expose_usage(collector->gpus[i]);
		gp_expose_cgroups(collector->gpus[i]);
		gp_counters_refresh(collector->gpus[i]);
		expose_state(collector->gpus[i]);
	}

	collector->text.used = 0;
	ret = gp_exposition_write(&collector->exposition, &collector->text);
	*text = collector->text.data;
	*size = collector->text.used;
	return ret;
}

const char *gpuperf_collector_notice(struct gpuperf_collector *collector)
{
	const char *notice = gp_notice_get(&collector->notices, collector->notices_taken++);

	if (!notice) {
		gp_notices_free(&collector->notices);
		collector->notices = (struct gp_notices){ 0 };
		collector->notices_taken = 0;
	}
	return notice;
}

void gpuperf_collector_close(struct gpuperf_collector *collector)
{
	if (!collector)
		return;

	for (size_t i = 0; i < collector->nr_gpus; i++)
		gp_free_watched_gpu(collector->gpus[i]);
	gpuperf_monitor_close(collector->monitor);
	if (collector->epoll_fd >= 0)
		close(collector->epoll_fd);
	regfree(&collector->container_pattern);
	regfree(&collector->pod_pattern);
	gp_exposition_release(&collector->exposition);
	gp_writer_close(&collector->text);
	gp_notices_free(&collector->notices);
	free(collector);
}
