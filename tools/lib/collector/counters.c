// SPDX-License-Identifier: MIT
/* Sampling one GPU's counters for as long as it lets us, and starting again when it does not. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/param.h>

#include "analysis/analysis.h"
#include "base/clock.h"
#include "capture/backends/backend.h"
#include "collector.h"

#define COMMON_METRICS	"gpu.*,total.*"
#define SPM_COMMON_SET	"Overview"
#define MAX_PATIENCE_NS	(60 * NS_PER_S)

struct gp_counted_unit {
	struct gp_counted_unit *next;
	char name[GPUPERF_NAME_SIZE];
	struct gp_group group;
};

static int expose_unit(const struct gpuperf_result *result, void *data)
{
	const struct gpuperf_unit_info *info = result->samplings[0]->unit;
	struct gp_watched_gpu *gpu = data;
	struct gp_counted_unit *unit = gpu->counters.units;

	/* The monitor gives this unit's series, and both would add to the same counters. */
	if (GPUPERF_UNIT_TYPE(info->id) == GPUPERF_UNIT_DRM)
		return 0;

	while (unit && strcmp(unit->name, info->name) != 0)
		unit = unit->next;
	if (!unit) {
		unit = calloc(1, sizeof(*unit));
		if (!unit)
			return gp_no_memory();
		memcpy(unit->name, info->name, sizeof(unit->name));
		gp_label_gpu(&unit->group.labels, &gpu->info);
		gp_label_unit(&unit->group.labels, info);
		gp_expose_causes(&gpu->collector->exposition, &unit->group);
		unit->next = gpu->counters.units;
		gpu->counters.units = unit;
	}
	gp_expose_result(&gpu->collector->exposition, &unit->group, 0, result, 0);
	return 0;
}

static void tell_operator(const struct gp_watched_gpu *gpu, const char *text)
{
	gp_notice_add(&gpu->collector->notices, "%s: %s", gpu->info.address, text);
}

static void pass_notices(struct gp_watched_gpu *gpu)
{
	struct gp_counters *counters = &gpu->counters;
	const char *text;

	for (; (text = gpuperf_source_notice(counters->source, counters->source_notices));
	     counters->source_notices++)
		tell_operator(gpu, text);
	for (; (text = gpuperf_analysis_notice(counters->analysis, counters->analysis_notices));
	     counters->analysis_notices++)
		tell_operator(gpu, text);
}

/* Closing the source takes its descriptor out of the collector's epoll. */
static void close_source(struct gp_watched_gpu *gpu)
{
	struct gp_counters *counters = &gpu->counters;

	/* What it counted since the last snapshot shows if the GPU comes back. */
	if (counters->source && counters->analysis)
		gp_analysis_deliver(counters->analysis);
	for (struct gp_counted_unit *unit = counters->units; unit; unit = unit->next) {
		unit->group.hidden = true;
		unit->group.told = (struct gpuperf_row){ 0 };
	}
	gpuperf_analysis_free(counters->analysis);
	gpuperf_source_close(counters->source);
	counters->analysis = NULL;
	counters->source = NULL;
	counters->source_notices = 0;
	counters->analysis_notices = 0;
}

static void fail_counters(struct gp_watched_gpu *gpu, const char *why)
{
	struct gp_counters *counters = &gpu->counters;

	if (strncmp(counters->failure, why, sizeof(counters->failure) - 1) != 0)
		gp_notice_add(&gpu->collector->notices, "%s: no counters for now: %s",
			      gpu->info.address, why);
	snprintf(counters->failure, sizeof(counters->failure), "%s", why);
	close_source(gpu);
	counters->retry_ns = gpu->collector->now_ns + counters->patience_ns;
	counters->patience_ns = MIN(2 * counters->patience_ns + NS_PER_S, MAX_PATIENCE_NS);
}

void gp_counters_drain(struct gp_watched_gpu *gpu)
{
	struct gp_counters *counters = &gpu->counters;
	const struct gpuperf_event *event;
	int ret;

	if (!counters->source)
		return;
	do {
		ret = gpuperf_source_next(counters->source, 0, &event);
		if (ret > 0)
			ret = gpuperf_analysis_feed(counters->analysis, event) ?: 1;
	} while (ret > 0 || ret == -EINTR);
	if (ret != -EAGAIN)
		fail_counters(gpu, ret ? gpuperf_error() : "its stream has ended");
}

/* Each tile has one unit for the shaders. The others are for media and stalls. */
static void list_main_units(const struct gpuperf_device *device, char *names, size_t size)
{
	const struct gpuperf_unit_info *unit;

	for (size_t i = 0; (unit = gpuperf_device_unit(device, i)); i++)
		if (GPUPERF_UNIT_TYPE(unit->id) == GPUPERF_UNIT_OAG ||
		    GPUPERF_UNIT_TYPE(unit->id) == GPUPERF_UNIT_SPM)
			snprintf(names + strlen(names), size - strlen(names), "%s%s",
				 *names ? "," : "", unit->name);
}

static void tell_cost(const struct gp_watched_gpu *gpu, bool spm)
{
	if (!gpu->has_node)
		gp_notice_add(&gpu->collector->notices,
			      "%s: %s's own stream cannot yield, so it locks out every other profiler, gpuperf included, keeps the GPU awake, and can hang the machine if that is suspended; 'gpuperf attach' lets it yield",
			      gpu->info.address, gpu->driver);
	else if (spm)
		tell_operator(gpu,
			      "counters pin the clocks and keep the GPU awake, which costs power and can change its speed; they yield only to gpuperf, and lock out other profilers, such as RGP and rocprof");
	else
		tell_operator(gpu,
			      "counters keep the GPU awake, which costs power when it is idle; they yield to any profiler");
}

static int open_source(struct gp_watched_gpu *gpu, const char *units)
{
	struct gpuperf_request request = gpu->collector->request;
	struct gpuperf_query query = { sizeof(query), GPUPERF_QUERY_REQUESTED };
	struct epoll_event readable = { EPOLLIN, { gpu } };
	struct gp_counters *counters = &gpu->counters;
	char number[16], *metrics;
	int ret;

	if (asprintf(&metrics, COMMON_METRICS "%s%s", request.metrics ? "," : "",
		     request.metrics ?: "") < 0)
		return gp_no_memory();
	query.metrics = metrics;
	ret = gpuperf_analysis_new(&query, expose_unit, gpu, &counters->analysis);
	free(metrics);

	snprintf(number, sizeof(number), "%u", gpu->index);
	request.size = sizeof(request);
	request.flags |= gpu->has_node ? GPUPERF_REQUEST_YIELD : 0;
	request.devices = number;
	request.units = request.units ?: units;
	counters->nr_units = 1;
	for (const char *comma = units; request.units == units && (comma = strchr(comma, ','));
	     comma++)
		counters->nr_units++;
	if (strstr(units, "spm") && !request.sets && !request.metrics)
		request.sets = SPM_COMMON_SET;
	/* A snapshot takes in all that has come, so nothing need wake us sooner. */
	request.wakeup.deadline_ns = request.wakeup.deadline_ns ?: 2 * request.resolution_ns;
	ret = ret ?: gpuperf_live_open(&request, &counters->source);
	ret = ret ?: gpuperf_live_fd(counters->source);
	if (ret >= 0 && epoll_ctl(gpu->collector->epoll_fd, EPOLL_CTL_ADD, ret, &readable))
		return gp_fail(errno, "cannot wait for the GPU: %m");
	return MIN(ret, 0);
}

/* A node that cannot be opened, as before udev has set its group, is no proof of none. */
static void judge_lack_of_units(struct gp_watched_gpu *gpu, const struct gpuperf_device *device)
{
	const char *why = gpuperf_device_next_step(device) ?: "its driver offers none";
	int error = device->shortfall.error;

	if (error && (gpu->has_node || (error != -ENODEV && error != -EOPNOTSUPP))) {
		fail_counters(gpu, why);
		return;
	}
	gp_notice_add(&gpu->collector->notices, "%s has no counters; %s", gpu->info.address, why);
	gpu->wanted = false;
}

/* One that was refused, or has failed, does not stop the source while another runs. */
static bool has_dead_unit(const struct gp_counters *counters)
{
	const struct gpuperf_sampling *sampling;
	struct gpuperf_stats stats;
	unsigned int count = 0;

	for (; gpuperf_live_stats(counters->source, count, &sampling, &stats) > 0; count++)
		if (stats.state == GPUPERF_STATE_FAILED || stats.state == GPUPERF_STATE_ENDED)
			return true;
	return count < counters->nr_units;
}

static void start_counters(struct gp_watched_gpu *gpu)
{
	struct gpuperf_device *device;
	char units[256] = "";

	if (gpuperf_device_open(gpu->index, &device)) {
		fail_counters(gpu, gpuperf_error());
		return;
	}
	list_main_units(device, units, sizeof(units));
	if (!*units)
		judge_lack_of_units(gpu, device);
	gpuperf_device_close(device);
	if (!*units)
		return;

	if (open_source(gpu, units)) {
		if (gpuperf_error_reason() == GPUPERF_REASON_ADMIN)
			gp_set_error("%s, or add radeon.conf to gpuperf-serve.service",
				     gpuperf_error());
		fail_counters(gpu, gpuperf_error());
		return;
	}
	gpu->counters.partial = has_dead_unit(&gpu->counters);
	gpu->counters.retry_ns = gpu->collector->now_ns + MAX_PATIENCE_NS;
	tell_cost(gpu, strstr(units, "spm"));
	pass_notices(gpu);
}

void gp_counters_refresh(struct gp_watched_gpu *gpu)
{
	struct gp_counters *counters = &gpu->counters;

	if (!counters->source) {
		if (gpu->present && gpu->wanted && gpu->collector->now_ns >= counters->retry_ns)
			start_counters(gpu);
		return;
	}

	gpuperf_live_flush(counters->source);
	gp_counters_drain(gpu);
	if (!counters->source)
		return;
	if (gp_analysis_deliver(counters->analysis)) {
		fail_counters(gpu, gpuperf_error());
		return;
	}
	pass_notices(gpu);
	counters->patience_ns = 0;
	*counters->failure = '\0';

	/* Starting again costs the other units a moment, so it is done seldom. */
	counters->partial = has_dead_unit(counters);
	if (counters->partial && gpu->collector->now_ns >= counters->retry_ns) {
		close_source(gpu);
		start_counters(gpu);
	}
}

void gp_counters_stop(struct gp_watched_gpu *gpu)
{
	close_source(gpu);
	gpu->counters.retry_ns = 0;
	gpu->counters.patience_ns = 0;
}

void gp_counters_release(struct gp_watched_gpu *gpu)
{
	close_source(gpu);
	for (struct gp_counted_unit *unit; (unit = gpu->counters.units); free(unit)) {
		gpu->counters.units = unit->next;
		gp_group_release(&gpu->collector->exposition, &unit->group);
	}
}
