// SPDX-License-Identifier: GPL-2.0-only
/* A live source's span, markers and regions, on units that can trigger a report or cannot. */
#include <errno.h>
#include <poll.h>
#include <sys/syscall.h>

#include <linux/capability.h>

#include <kselftest_harness.h>

#include <gpuperf/gpuperf.h>

#include "lib/sim.h"

FIXTURE(live) {
	struct sim *sim;
	struct gpuperf_source *source;
	char names[64];
	uint64_t elapsed_ns[4];
	size_t regions;
};

FIXTURE_VARIANT(live) {
	const char *model;
	uint64_t period_ns;
	/* How far a region's length may be from the time between its markers. */
	int64_t tolerance_ns;
};

FIXTURE_VARIANT_ADD(live, triggered) { "dg2", SIM_MS, 100 };
FIXTURE_VARIANT_ADD(live, timed) { "tgl", SIM_MS, SIM_MS };
FIXTURE_VARIANT_ADD(live, spm) { "navi10", 0, 100 * SIM_US };

FIXTURE_SETUP(live)
{
	struct gpuperf_request request = { .size = sizeof(request),
					   .period_ns = variant->period_ns };

	self->sim = sim_create("%s", variant->model);
	request.devices = sim_node(self->sim);
	ASSERT_EQ(0, gpuperf_live_open(&request, &self->source));
}

FIXTURE_TEARDOWN(live)
{
	gpuperf_source_close(self->source);
	sim_destroy(self->sim);
}

static int take_region(const struct gpuperf_result *result, void *data)
{
	FIXTURE_DATA(live) * self = data;
	bool summed = result->samplings[0]->sample_period_ns;
	size_t used = strlen(self->names);

	/* The SPM sample that straddles the first marker is in no region, nor is its start. */
	if ((!result->region[0] && result->rows->reports == 1 + summed) ||
	    !result->rows->elapsed_ns || self->regions == 4)
		return 0;
	snprintf(self->names + used, sizeof(self->names) - used, "[%s]", result->region);
	self->elapsed_ns[self->regions++] = result->rows->elapsed_ns;
	return 0;
}

TEST_F(live, regions_hold_only_their_own_time)
{
	const struct gpuperf_query query = { .size = sizeof(query),
					     .flags = GPUPERF_QUERY_REGIONS };
	struct gpuperf_analysis *analysis;
	const struct gpuperf_event *event;

	ASSERT_EQ(0, gpuperf_analysis_new(&query, take_region, self, &analysis));
	sim_step(self->sim, 5 * SIM_MS);
	ASSERT_EQ(0, gpuperf_live_begin(self->source, "first"));
	sim_step(self->sim, 3 * SIM_MS);
	ASSERT_EQ(0, gpuperf_live_mark(self->source, "second"));
	sim_step(self->sim, 7 * SIM_MS);
	ASSERT_EQ(0, gpuperf_live_end(self->source, "end"));
	sim_step(self->sim, 5 * SIM_MS);

	while (gpuperf_source_next(self->source, -1, &event) > 0)
		ASSERT_EQ(0, gpuperf_analysis_feed(analysis, event));
	ASSERT_EQ(0, gpuperf_analysis_flush(analysis));
	gpuperf_analysis_free(analysis);

	EXPECT_STREQ("[first][second]", self->names);
	EXPECT_GE(variant->tolerance_ns, llabs((int64_t)(self->elapsed_ns[0] - 3 * SIM_MS)));
	EXPECT_GE(2 * variant->tolerance_ns, llabs((int64_t)(self->elapsed_ns[1] - 7 * SIM_MS)));
}

TEST_F(live, a_wait_times_out_or_is_interrupted)
{
	const struct gpuperf_event *event;
	int ret;

	do
		ret = gpuperf_source_next(self->source, SIM_MS, &event);
	while (ret > 0);
	EXPECT_EQ(-EAGAIN, ret);

	gpuperf_live_interrupt(self->source);
	EXPECT_EQ(-EINTR, gpuperf_source_next(self->source, -1, &event));
}

TEST_F(live, too_many_waiting_markers_are_refused_and_none_is_lost)
{
	const struct gpuperf_event *event;
	unsigned int made = 0, seen = 0;

	while (!gpuperf_live_mark(self->source, "mark"))
		made++;
	EXPECT_EQ(256, made);

	gpuperf_live_stop(self->source);
	while (gpuperf_source_next(self->source, -1, &event) > 0)
		if (event->type == GPUPERF_EVENT_MARKER)
			EXPECT_EQ(++seen, event->tag);
	EXPECT_EQ(made, seen);
}

TEST_F(live, a_long_marker_name_is_cut)
{
	const struct gpuperf_event *event;
	char name[65] = "";
	size_t kept = 0;

	memset(name, 'n', sizeof(name) - 1);
	ASSERT_EQ(0, gpuperf_live_mark(self->source, name));
	gpuperf_live_stop(self->source);
	while (gpuperf_source_next(self->source, -1, &event) > 0)
		if (event->type == GPUPERF_EVENT_MARKER)
			kept = strlen(event->name);
	EXPECT_EQ(63, kept);
}

/* What a source gave until it ended or had to wait. */
struct seen {
	unsigned int begins, ends;
	uint64_t begin_ns, end_ns, reports, lost, samplings;
};

static int take_events(struct gpuperf_source *source, int64_t timeout_ns, struct seen *seen)
{
	const struct gpuperf_event *event;
	int ret;

	while ((ret = gpuperf_source_next(source, timeout_ns, &event)) > 0) {
		if (event->type == GPUPERF_EVENT_BEGIN) {
			seen->begins++;
			seen->begin_ns = event->time_ns[0];
		} else if (event->type == GPUPERF_EVENT_END) {
			seen->ends++;
			seen->end_ns = event->time_ns[0];
		} else if (event->type == GPUPERF_EVENT_REPORTS) {
			seen->reports += event->count;
			seen->lost += event->lost;
			seen->samplings |= 1 << event->sampling->id;
		}
	}
	return ret;
}

TEST_F(live, a_second_region_is_refused)
{
	struct seen seen = {};

	EXPECT_EQ(-EINVAL, gpuperf_live_begin(self->source, NULL));
	ASSERT_EQ(0, gpuperf_live_begin(self->source, "first"));
	EXPECT_EQ(-EINVAL, gpuperf_live_begin(self->source, "nested"));
	sim_step(self->sim, 3 * SIM_MS);
	ASSERT_EQ(0, gpuperf_live_end(self->source, "first"));

	EXPECT_EQ(-EINVAL, gpuperf_live_begin(self->source, "second"));
	EXPECT_NE(NULL, strstr(gpuperf_error(), "gpuperf_live_mark()"));
	EXPECT_EQ(-EINVAL, gpuperf_live_mark(self->source, "second"));
	EXPECT_EQ(-EINVAL, gpuperf_live_end(self->source, "second"));
	EXPECT_EQ(0, take_events(self->source, -1, &seen));
	EXPECT_EQ(1, seen.begins);
	EXPECT_EQ(1, seen.ends);
}

TEST_F(live, reports_taken_before_a_region_are_a_span_of_their_own)
{
	struct seen seen = {};

	sim_step(self->sim, 5 * SIM_MS);
	gpuperf_live_flush(self->source);
	EXPECT_EQ(-EAGAIN, take_events(self->source, 0, &seen));
	ASSERT_EQ(0, gpuperf_live_begin(self->source, "region"));
	sim_step(self->sim, 3 * SIM_MS);
	ASSERT_EQ(0, gpuperf_live_end(self->source, "region"));

	EXPECT_EQ(0, take_events(self->source, -1, &seen));
	EXPECT_EQ(2, seen.begins);
	EXPECT_EQ(2, seen.ends);
	EXPECT_GE(50 * SIM_US, llabs((int64_t)(seen.end_ns - seen.begin_ns - 3 * SIM_MS)));
}

TEST_F(live, a_flush_gives_all_that_was_sampled)
{
	const struct gpuperf_event *event;
	struct seen seen = {};
	uint64_t sampled, waiting;

	sim_step(self->sim, 50 * SIM_MS);
	/* SPM's samples fill many batches, and make five sums after the report that starts them. */
	sampled = variant->period_ns ? sim_get(self->sim, "reports.oag") : 6;
	gpuperf_live_flush(self->source);
	do {
		ASSERT_EQ(1, gpuperf_source_next(self->source, 0, &event));
	} while (event->type != GPUPERF_EVENT_BEGIN);

	waiting = gpuperf_live_flush(self->source);
	EXPECT_EQ(-EAGAIN, take_events(self->source, 0, &seen));
	EXPECT_EQ(sampled, seen.reports);
	EXPECT_LE(waiting, seen.reports);
}

TEST_F(live, a_caller_can_wait_in_its_own_loop)
{
	struct pollfd fd = { gpuperf_live_fd(self->source), POLLIN };
	struct seen seen = {};
	int ret;

	ASSERT_LE(0, fd.fd);
	ASSERT_EQ(0, gpuperf_live_limit(self->source, 4 * SIM_MS, 0));
	EXPECT_EQ(1, poll(&fd, 1, 0));
	EXPECT_EQ(-EAGAIN, take_events(self->source, 0, &seen));

	/* Too few reports for the driver to wake anyone: the source's own timer must. */
	sim_step(self->sim, 5 * SIM_MS);
	do {
		ASSERT_EQ(1, poll(&fd, 1, 20000));
		ret = take_events(self->source, 0, &seen);
	} while (ret == -EAGAIN);
	EXPECT_EQ(0, ret);
	EXPECT_EQ(4 * SIM_MS, seen.end_ns - seen.begin_ns);
	/* SPM's samples make one sum, after the report that starts it. */
	EXPECT_LE(variant->period_ns ? 4 : 2, seen.reports);
	EXPECT_EQ(1, poll(&fd, 1, 0));
}

TEST(live_calls_on_a_recording_are_refused)
{
	const struct gpuperf_sampling *sampling;
	struct gpuperf_source *source;
	struct gpuperf_stats stats;
	struct seen seen = {};

	ASSERT_EQ(0, gpuperf_recording_open("tools/testing/data/version-1.gpr", NULL, &source));
	EXPECT_EQ(-EINVAL, gpuperf_live_fd(source));
	EXPECT_EQ(-EINVAL, gpuperf_live_limit(source, 1, 1));
	EXPECT_EQ(-EINVAL, gpuperf_live_begin(source, "region"));
	EXPECT_EQ(-EINVAL, gpuperf_live_mark(source, "mark"));
	EXPECT_EQ(-EINVAL, gpuperf_live_end(source, "region"));
	EXPECT_EQ(-EINVAL, gpuperf_live_stop(source));
	EXPECT_EQ(-EINVAL, gpuperf_live_stats(source, 0, &sampling, &stats));
	EXPECT_EQ(0, gpuperf_live_flush(source));
	EXPECT_NE(NULL, strstr(gpuperf_error(), "gpuperf_live_open()"));
	gpuperf_live_interrupt(source);

	EXPECT_EQ(0, take_events(source, -1, &seen));
	EXPECT_LT(0, seen.reports);
	gpuperf_source_close(source);
}

FIXTURE(unprivileged) {
	struct sim *sim;
	struct gpuperf_source *source;
};

FIXTURE_SETUP(unprivileged)
{
}

static int set_effective_capabilities(bool on)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct data[2];

	if (syscall(SYS_capget, &header, data))
		return -1;
	for (int i = 0; i < 2; i++)
		data[i].effective = on ? data[i].permitted : 0;
	return syscall(SYS_capset, &header, data);
}

FIXTURE_TEARDOWN(unprivileged)
{
	set_effective_capabilities(true);
	gpuperf_source_close(self->source);
	sim_destroy(self->sim);
}

static int open_and_drop_privilege(FIXTURE_DATA(unprivileged) * self, const char *model,
				   struct gpuperf_request request)
{
	self->sim = sim_create("%s", model);
	request.size = sizeof(request);
	request.devices = sim_node(self->sim);
	return gpuperf_live_open(&request, &self->source) ?: set_effective_capabilities(false);
}

TEST_F(unprivileged, loss_is_still_counted)
{
	const struct gpuperf_request request = { .period_ns = 100 * SIM_US,
						 .ring_size = 128 << 10 };
	const struct gpuperf_sampling *sampling;
	struct gpuperf_stats stats;
	struct seen seen = {};

	ASSERT_EQ(0, open_and_drop_privilege(self, "tgl", request));
	sim_step(self->sim, 200 * SIM_MS);
	ASSERT_EQ(1, gpuperf_live_stats(self->source, 0, &sampling, &stats));
	EXPECT_EQ(GPUPERF_STATE_RUNNING, stats.state);
	ASSERT_EQ(0, gpuperf_live_stop(self->source));

	EXPECT_EQ(0, take_events(self->source, -1, &seen));
	EXPECT_LT(1000, seen.lost);
	EXPECT_EQ(sim_get(self->sim, "reports"), seen.reports + seen.lost);
}

static int step_and_take(FIXTURE_DATA(unprivileged) * self, struct seen *seen)
{
	for (int i = 0; i < 4; i++) {
		sim_step(self->sim, 2 * SIM_MS);
		gpuperf_live_flush(self->source);
		take_events(self->source, 0, seen);
	}
	gpuperf_live_stop(self->source);
	return take_events(self->source, -1, seen);
}

TEST_F(unprivileged, sets_of_one_layout_still_take_turns)
{
	const struct gpuperf_request request = { .sets = "RenderBasic,ComputeBasic",
						 .rotation_ns = SIM_MS };
	struct seen seen = {};

	ASSERT_EQ(0, open_and_drop_privilege(self, "tgl", request));
	EXPECT_EQ(0, step_and_take(self, &seen));
	EXPECT_EQ(3, seen.samplings);
}

TEST_F(unprivileged, so_do_amd_sets_of_two_sizes)
{
	const struct gpuperf_request request = { .flags = GPUPERF_REQUEST_EVERY_SAMPLE,
						 .sets = "Cache,Full", .rotation_ns = SIM_MS };
	struct seen seen = {};

	ASSERT_EQ(0, open_and_drop_privilege(self, "navi10", request));
	EXPECT_EQ(0, step_and_take(self, &seen));
	EXPECT_EQ(3, seen.samplings);
	EXPECT_EQ(NULL, gpuperf_source_notice(self->source, 0));
}

TEST_F(unprivileged, a_set_that_needs_a_new_file_loses_its_turn_with_a_notice)
{
	const struct gpuperf_request request = { .metrics_file = "/tmp/two-layouts.xml",
						 .sets = "Long,Short", .rotation_ns = SIM_MS };
	FILE *file = fopen(request.metrics_file, "w");
	struct seen seen = {};

	ASSERT_NE(NULL, file);
	fputs("<m><set symbol_name='Long'/><set symbol_name='Short' oa_format='A12'/></m>", file);
	fclose(file);
	ASSERT_EQ(0, open_and_drop_privilege(self, "tgl", request));
	unlink(request.metrics_file);
	EXPECT_EQ(0, step_and_take(self, &seen));
	EXPECT_EQ(1, seen.samplings);
	EXPECT_EQ(sim_get(self->sim, "reports"), seen.reports);
	EXPECT_NE(NULL, strstr(gpuperf_source_notice(self->source, 0) ?: "", "privilege"));
}

TEST_HARNESS_MAIN
