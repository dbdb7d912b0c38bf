// SPDX-License-Identifier: GPL-2.0-only
/*
 * The library's streams: both ways of reading, to each kind of end.
 *
 * vm: --kernel 6.12 --pci dg2 --pci lnl --pci navi31
 */
#include <errno.h>

#include <kselftest_harness.h>

#include <gpuperf/gpuperf.h>

#include "lib/sim.h"

#define BATCH 64

FIXTURE(stream) {
	struct sim *sim;
	struct gpuperf_device *device;
	struct gpuperf_stream *stream;
	struct gpuperf_config config;
	uint64_t reports, lost, last_ticks;
};

FIXTURE_VARIANT(stream) {
	bool mapped;
};

FIXTURE_VARIANT_ADD(stream, copied) { false };
FIXTURE_VARIANT_ADD(stream, mapped) { true };

FIXTURE_SETUP(stream)
{
	self->sim = sim_create("lnl");
	self->config = (struct gpuperf_config){ .period_ns = SIM_MS, .ring_size = 128 << 10 };
	ASSERT_EQ(0, gpuperf_device_open(sim_index(self->sim), &self->device));
	ASSERT_EQ(0, gpuperf_stream_open(self->device, &self->stream));
	ASSERT_EQ(0, gpuperf_stream_configure(self->stream, &self->config));
	ASSERT_EQ(0, variant->mapped ? gpuperf_stream_map(self->stream) : 0);
	ASSERT_EQ(0, gpuperf_stream_start(self->stream));
}

FIXTURE_TEARDOWN(stream)
{
	gpuperf_stream_close(self->stream);
	gpuperf_device_close(self->device);
	sim_destroy(self->sim);
}

static int take_mapped(FIXTURE_DATA(stream) * self, int64_t timeout_ns)
{
	uint64_t ticks[BATCH], times[BATCH];
	struct gpuperf_batch batch;
	int ret = gpuperf_stream_peek(self->stream, BATCH, timeout_ns, &batch);

	if (ret <= 0)
		return ret;
	gpuperf_stream_times(self->stream, ticks, times);
	if (gpuperf_stream_advance(self->stream)) {
		self->reports += batch.count;
		self->lost += batch.first.lost;
		self->last_ticks = ticks[batch.count - 1];
	}
	return 1;
}

static int take_copied(FIXTURE_DATA(stream) * self, int64_t timeout_ns)
{
	static uint64_t records[BATCH * 128];
	ssize_t count = gpuperf_stream_read(self->stream, records, sizeof(records), timeout_ns);

	for (ssize_t i = 0; i < count; i++) {
		const struct gpuperf_record *record =
			(void *)records + i * self->config.record_size;

		self->reports++;
		self->lost += record->lost;
		self->last_ticks = record->gpu_ticks;
	}
	return count;
}

/* Returns what came after the last report. */
static int take_all(FIXTURE_DATA(stream) * self, bool mapped, int64_t timeout_ns)
{
	int ret;

	do
		ret = (mapped ? take_mapped : take_copied)(self, timeout_ns);
	while (ret > 0);
	return ret;
}

TEST_F(stream, a_stop_gives_the_rest_and_then_the_end)
{
	EXPECT_EQ(-EAGAIN, take_all(self, variant->mapped, SIM_MS));
	sim_step(self->sim, 50 * SIM_MS);
	ASSERT_EQ(0, gpuperf_stream_stop(self->stream));

	EXPECT_EQ(0, take_all(self, variant->mapped, -1));
	EXPECT_EQ(sim_get(self->sim, "reports"), self->reports);
	EXPECT_EQ(sim_get(self->sim, "last_ticks"), self->last_ticks);
}

TEST_F(stream, a_stop_ends_it_although_another_holder_goes_on)
{
	struct gpuperf_stream *other;
	uint64_t written;

	ASSERT_EQ(0, gpuperf_stream_open(self->device, &other));
	ASSERT_EQ(0, gpuperf_stream_configure(other, &self->config));
	ASSERT_EQ(0, gpuperf_stream_start(other));
	sim_step(self->sim, 20 * SIM_MS);
	ASSERT_EQ(0, gpuperf_stream_stop(self->stream));
	written = sim_get(self->sim, "reports");
	sim_step(self->sim, 20 * SIM_MS);
	ASSERT_EQ(0, gpuperf_stream_flush(other));

	EXPECT_EQ(0, take_all(self, variant->mapped, -1));
	EXPECT_EQ(written, self->reports);
	gpuperf_stream_close(other);
}

TEST_F(stream, what_is_overwritten_is_counted)
{
	struct gpuperf_batch batch;

	sim_step(self->sim, 20 * SIM_MS);
	ASSERT_EQ(0, gpuperf_stream_flush(self->stream));
	EXPECT_EQ(variant->mapped ? 1 : -EINVAL,
		  gpuperf_stream_peek(self->stream, BATCH, 0, &batch));
	sim_step(self->sim, SIM_SECOND);
	EXPECT_EQ(!variant->mapped, gpuperf_stream_advance(self->stream));
	ASSERT_EQ(0, gpuperf_stream_stop(self->stream));

	EXPECT_EQ(0, take_all(self, variant->mapped, -1));
	EXPECT_LT(0, self->lost);
	EXPECT_EQ(sim_get(self->sim, "reports"), self->reports + self->lost);
}

TEST_F(stream, a_failure_is_put_into_words)
{
	sim_set(self->sim, "silent");
	sim_step(self->sim, 60 * SIM_SECOND);
	EXPECT_EQ(-EIO, take_all(self, variant->mapped, -1));
	EXPECT_NE(NULL, strstr(gpuperf_error(), "no usable reports; run 'gpuperf doctor'"));
}

TEST_F(stream, so_is_a_removal)
{
	sim_unplug(self->sim);
	EXPECT_EQ(-ENODEV, take_all(self, variant->mapped, -1));
	EXPECT_NE(NULL, strstr(gpuperf_error(), "oag: the device was removed"));
}

TEST_HARNESS_MAIN
