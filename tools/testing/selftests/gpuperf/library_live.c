// SPDX-License-Identifier: GPL-2.0-only
/* A live source's markers and regions, on units that can trigger a report or cannot. */
#include <errno.h>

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
	size_t used = strlen(self->names);

	/* The SPM sample that straddles the first marker is in no region. */
	if ((!result->region[0] && result->rows->reports == 1) || !result->rows->elapsed_ns ||
	    self->regions == 4)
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

TEST_HARNESS_MAIN
