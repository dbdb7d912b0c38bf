// SPDX-License-Identifier: GPL-2.0-only
/*
 * Who submits a stream's jobs beside amdgpu, and who has the VMID and the power
 * state meanwhile: yielding, switching, several holders, and lost privilege.
 *
 * slow vm: --kernel 6.12 --pci navi31
 */
#include <linux/capability.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/syscall.h>

#include <gpuperf/gpuperf.h>
#include <gpuperf/pci.h>
#include <gpuperf/stream.h>

#include <kselftest_harness.h>

#include "lib/submit.h"

#define TIMEOUT_S	600
#define LEVEL_FILE	PCI_DEVICES "%s/power_dpm_force_performance_level"
#define PEAK		AMDGPU_CTX_STABLE_PSTATE_PEAK
#define STRIDE		(20 * SIM_MS)
/* Longer than the driver waits before it asks for a job again. */
#define A_WHILE		(300 * SIM_MS)

FIXTURE(jobs) {
	struct sim *sim;
	struct pci_address address;
	struct gpuperf_device *device;
};

static void plug_radeon(struct _test_data_jobs *self, const char *kernel)
{
	gpuperf_device_close(self->device);
	sim_destroy(self->sim);
	self->sim = sim_create("navi31,kernel=%s,gpu_mhz=500", kernel);
	self->address = pci_address(self->sim);
	REQUIRE(!gpuperf_device_open(sim_index(self->sim), &self->device));
}

/* This amdgpu refuses a second user of the VMID. */
FIXTURE_SETUP(jobs)
{
	plug_radeon(self, "7.3");
}

FIXTURE_TEARDOWN(jobs)
{
	EXPECT_EQ(0, sim_get(self->sim, "running"));
	gpuperf_device_close(self->device);
	sim_destroy(self->sim);
}

static struct gpuperf_stream *configure(struct _test_data_jobs *self, int which, __u32 flags)
{
	struct gpuperf_config config = stream_config(self->sim, which);
	struct gpuperf_stream *stream;

	config.flags = flags;
	REQUIRE(!gpuperf_stream_open(self->device, &stream));
	REQUIRE(!gpuperf_stream_configure(stream, &config));
	return stream;
}

static __u32 state_of(const struct gpuperf_stream *stream)
{
	return stream_stats(gpuperf_stream_fd(stream)).state;
}

static bool asks_for_job(const struct gpuperf_stream *stream)
{
	struct pollfd fd = { gpuperf_stream_fd(stream), POLLPRI };

	return poll(&fd, 1, 0) == 1 && fd.revents & POLLPRI;
}

static const char *level(struct _test_data_jobs *self)
{
	return pci_read(LEVEL_FILE, self->address.text);
}

/* Takes what waits, which submits a job if one is due. Returns the causes of the gaps. */
static __u32 take_records(struct gpuperf_stream *stream, unsigned int *count)
{
	struct gpuperf_config config;
	struct gpuperf_record *record;
	__u32 gaps = 0;

	REQUIRE(!gpuperf_stream_config(stream, 0, &config));
	record = malloc(config.record_size);
	for (*count = 0; gpuperf_stream_read(stream, record, config.record_size, 0) > 0; ++*count)
		gaps |= record->gap;
	free(record);
	return gaps;
}

/* Returns the causes of the gaps before a stride of new records, or -1 if none came. */
static int sample_a_stride(struct _test_data_jobs *self, struct gpuperf_stream *stream)
{
	unsigned int count;
	__u32 gaps;

	take_records(stream, &count);
	sim_step(self->sim, STRIDE);
	gaps = take_records(stream, &count);
	return count > 50 ? (int)gaps : -1;
}

static void set_capabilities(__u32 dropped_low, __u32 dropped_high)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct caps[2];

	REQUIRE(!syscall(SYS_capget, &header, caps));
	caps[0].effective = caps[0].permitted & ~dropped_low;
	caps[1].effective = caps[1].permitted & ~dropped_high;
	REQUIRE(!syscall(SYS_capset, &header, caps));
}

/* The monitor makes no call while it gives way, as if its process were stopped. */
TEST_F_TIMEOUT(jobs, a_yielding_stream_gives_up_the_vmid_and_the_clocks, TIMEOUT_S)
{
	struct gpuperf_stream *monitor = configure(self, 0, GPUPERF_CONFIG_YIELD), *profiler;
	int other = render_open(self->address.text);

	ASSERT_EQ(0, gpuperf_stream_start(monitor));
	EXPECT_EQ(0, sample_a_stride(self, monitor));
	EXPECT_STREQ("profile_peak", level(self));
	EXPECT_EQ(ENOENT, render_reserve_vmid(other));

	profiler = configure(self, 1, 0);
	EXPECT_EQ(GPUPERF_STATE_YIELDED, state_of(monitor));
	EXPECT_STREQ("auto", level(self));
	EXPECT_EQ(0, render_reserve_vmid(other));
	close(other);

	ASSERT_EQ(0, gpuperf_stream_start(profiler));
	EXPECT_EQ(0, sample_a_stride(self, profiler));
	EXPECT_FALSE(asks_for_job(monitor));
	gpuperf_stream_close(profiler);

	EXPECT_EQ(GPUPERF_STATE_UNSUBMITTED, state_of(monitor));
	EXPECT_TRUE(asks_for_job(monitor));
	EXPECT_EQ(GPUPERF_GAP_YIELD | GPUPERF_GAP_SUBMIT, sample_a_stride(self, monitor));
	EXPECT_EQ(GPUPERF_STATE_RUNNING, state_of(monitor));
	gpuperf_stream_close(monitor);
	EXPECT_STREQ("auto", level(self));
}

TEST_F_TIMEOUT(jobs, only_a_yielding_stream_waits_for_another_profiler, TIMEOUT_S)
{
	int other = render_open(self->address.text);
	struct gpuperf_stream *stream = configure(self, 0, 0);

	ASSERT_EQ(0, render_set_pstate(other, render_context(other), PEAK));
	EXPECT_EQ(-EBUSY, gpuperf_stream_start(stream));
	EXPECT_NE(NULL, strstr(gpuperf_error(), "another profiler has fixed the GPU's clocks"));
	EXPECT_EQ(GPUPERF_REASON_FOREIGN, gpuperf_error_reason());
	gpuperf_stream_close(stream);

	stream = configure(self, 0, GPUPERF_CONFIG_YIELD);
	ASSERT_EQ(0, gpuperf_stream_start(stream));
	EXPECT_EQ(GPUPERF_STATE_YIELDED, state_of(stream));
	EXPECT_FALSE(asks_for_job(stream));
	EXPECT_EQ(0, render_reserve_vmid(other));
	close(other);

	sim_step(self->sim, A_WHILE);
	EXPECT_EQ(0, sample_a_stride(self, stream));
	gpuperf_stream_close(stream);
}

TEST_F_TIMEOUT(jobs, one_holder_submits_and_another_takes_over, TIMEOUT_S)
{
	struct gpuperf_stream *first = configure(self, 0, 0), *second = configure(self, 0, 0);
	struct gpuperf_job job = { .size = sizeof(job) };

	ASSERT_EQ(0, ioctl(gpuperf_stream_fd(first), GPUPERF_IOC_START));
	EXPECT_TRUE(asks_for_job(second));
	ASSERT_EQ(0, ioctl(gpuperf_stream_fd(first), GPUPERF_IOC_JOB_CLAIM, &job));
	EXPECT_FALSE(asks_for_job(second));
	ASSERT_EQ(0, gpuperf_stream_start(second));
	EXPECT_EQ(0, sim_get(self->sim, "jobs"));

	gpuperf_stream_close(first);
	EXPECT_EQ(0, sample_a_stride(self, second));
	EXPECT_EQ(1, sim_get(self->sim, "jobs"));
	gpuperf_stream_close(second);
}

TEST_F_TIMEOUT(jobs, a_holder_that_cannot_submit_only_joins, TIMEOUT_S)
{
	struct gpuperf_config config = stream_config(self->sim, 0);
	struct gpuperf_stream *submitter, *guest;

	config.flags = 0;
	set_capabilities(CAP_TO_MASK(CAP_SYS_ADMIN), 0);
	ASSERT_EQ(0, gpuperf_stream_open(self->device, &guest));
	EXPECT_EQ(-EACCES, gpuperf_stream_configure(guest, &config));
	EXPECT_EQ(GPUPERF_REASON_ADMIN, gpuperf_error_reason());

	set_capabilities(0, 0);
	submitter = configure(self, 0, 0);
	ASSERT_EQ(0, gpuperf_stream_start(submitter));
	set_capabilities(CAP_TO_MASK(CAP_SYS_ADMIN), 0);
	ASSERT_EQ(0, gpuperf_stream_configure(guest, &config));
	ASSERT_EQ(0, gpuperf_stream_start(guest));
	set_capabilities(0, 0);
	gpuperf_stream_close(submitter);
	EXPECT_EQ(0, sample_a_stride(self, guest));

	sim_set(self->sim, "reset,step=%llu", 2 * STRIDE);
	EXPECT_EQ(GPUPERF_STATE_FAILED, state_of(guest));
	EXPECT_EQ(GPUPERF_REASON_SUBMIT, stream_stats(gpuperf_stream_fd(guest)).failure.reason);
	gpuperf_stream_close(guest);
}

TEST_F_TIMEOUT(jobs, a_mapped_reader_restarts_the_unit_too, TIMEOUT_S)
{
	struct gpuperf_stream *stream = configure(self, 0, 0);
	struct gpuperf_batch batch;
	__u32 gaps = 0;

	ASSERT_EQ(0, gpuperf_stream_map(stream));
	ASSERT_EQ(0, gpuperf_stream_start(stream));
	sim_set(self->sim, "step=%llu,reset", STRIDE);
	for (int i = 0; i < 3; i++) {
		sim_step(self->sim, STRIDE);
		while (gpuperf_stream_peek(stream, 4096, 0, &batch) > 0) {
			gaps |= batch.first.gap;
			gpuperf_stream_advance(stream);
		}
	}
	EXPECT_EQ(GPUPERF_GAP_RESET | GPUPERF_GAP_SUBMIT, gaps);
	EXPECT_EQ(GPUPERF_STATE_RUNNING, state_of(stream));
	gpuperf_stream_close(stream);
}

static int open_live(struct _test_data_jobs *self, const char *sets, struct gpuperf_source **source)
{
	const struct gpuperf_request request = {
		.size = sizeof(request),
		.devices = self->address.text,
		.sets = sets,
		.period_ns = SIM_MS,
		.rotation_ns = 5 * SIM_MS,
	};

	return gpuperf_live_open(&request, source);
}

/* The two sets' samples differ in length. */
TEST_F_TIMEOUT(jobs, sets_take_turns_without_privilege, TIMEOUT_S)
{
	const struct gpuperf_sampling *last = NULL;
	struct gpuperf_source *source;
	const struct gpuperf_event *event;
	unsigned int turns = 0, gaps = 0;

	ASSERT_EQ(0, open_live(self, "Busy,Cache", &source));
	set_capabilities(~0U, ~0U);
	for (int i = 0; i < 8; i++) {
		sim_step(self->sim, STRIDE / 2);
		while (gpuperf_source_next(source, 0, &event) > 0) {
			if (event->type != GPUPERF_EVENT_REPORTS)
				continue;
			turns += event->sampling != last;
			gaps |= event->gap;
			last = event->sampling;
		}
	}
	set_capabilities(0, 0);
	EXPECT_GE(turns, 4);
	EXPECT_EQ(GPUPERF_GAP_SWITCH, gaps);
	EXPECT_EQ(NULL, gpuperf_source_notice(source, 0))
		TH_LOG("%s", gpuperf_source_notice(source, 0));
	gpuperf_source_close(source);
}

TEST_F_TIMEOUT(jobs, a_shared_vmid_is_told_and_enforced_isolation_refused, TIMEOUT_S)
{
	struct gpuperf_source *source;

	plug_radeon(self, "6.12");
	ASSERT_EQ(0, open_live(self, "Busy", &source));
	EXPECT_NE(NULL, strstr(gpuperf_source_notice(source, 0) ?: "", "share the VMID"));
	gpuperf_source_close(source);

	pci_write("1", PCI_DEVICES "%s/enforce_isolation", self->address.text);
	EXPECT_EQ(-EOPNOTSUPP, open_live(self, "Busy", &source));
	EXPECT_NE(NULL, strstr(gpuperf_error(), "enforce_isolation"));
	EXPECT_STREQ("auto", level(self));
}

TEST_F_TIMEOUT(jobs, detaching_stops_a_unit_that_sleeps_with_the_core, TIMEOUT_S)
{
	struct gpuperf_stream *stream = configure(self, 0, 0);

	ASSERT_EQ(0, gpuperf_stream_start(stream));
	EXPECT_EQ(0, sample_a_stride(self, stream));
	pci_write("auto", LEVEL_FILE, self->address.text);
	sim_step(self->sim, A_WHILE);
	gpuperf_stream_close(stream);
	ASSERT_EQ(1, sim_get(self->sim, "core_off"));
	ASSERT_EQ(1, sim_get(self->sim, "running"));

	pci_write(self->address.text, PCI_DRIVERS "gpuperf/detach");
	EXPECT_EQ(0, sim_get(self->sim, "running"));
	EXPECT_EQ(0, sim_get(self->sim, "violations"));
	EXPECT_EQ(0, sim_get(self->sim, "power_refs"));
	EXPECT_STREQ("auto", level(self));
}

TEST_F_TIMEOUT(jobs, amdgpu_names_the_render_back_ends_that_are_fused_off, TIMEOUT_S)
{
	struct gpuperf_counter counter = { GPUPERF_BLOCK_DB, GPUPERF_ALL_INSTANCES, 1 };
	struct gpuperf_placement placements[24];
	struct gpuperf_config config;
	__u32 fused_off = 0;
	int fd;

	plug_radeon(self, "7.3,rb_disabled=0x400009");
	config = stream_config(self->sim, 0);
	config.entries = (uintptr_t)&counter;
	config.nr_entries = 1;
	config.placements = (uintptr_t)placements;
	config.nr_placements = ARRAY_SIZE(placements);
	pci_write(self->address.text, PCI_DRIVERS "gpuperf/detach");
	ASSERT_EQ(sim_index(self->sim), gpuperf_pci_attach(self->address.text));

	fd = sim_open(self->sim, 0);
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_CONFIG, &config));
	for (size_t i = 0; i < ARRAY_SIZE(placements); i++)
		fused_off |= !!(placements[i].counter.flags & GPUPERF_COUNTER_FUSED_OFF) << i;
	EXPECT_EQ(0x400009, fused_off);
	close(fd);
}

static int attach_with(struct _test_data_jobs *self, const char *facts)
{
	int fd = open(PCI_DRIVERS "gpuperf/attach", O_WRONLY);
	int error = dprintf(fd, "%s%s\n", self->address.text, facts) < 0 ? errno : 0;

	close(fd);
	return error;
}

#define RBS	" rbs=2 rb_disabled=0"
#define L2	" l2_slices=24 l2_disabled=0"
#define DIE	" gc=11.0.0 tick_khz=100000 max_khz=2371000" L2
#define CLOCKS	DIE "" RBS

TEST_F_TIMEOUT(jobs, attaching_needs_a_sound_description, TIMEOUT_S)
{
	static const struct {
		const char *facts;
		int error;
	} cases[] = {
		{ "", EINVAL },
		{ CLOCKS, EINVAL },
		{ CLOCKS " cus=ff", EINVAL },
		{ CLOCKS " cus=ff,ff,", EINVAL },
		{ CLOCKS " cus=ff,ff junk", EINVAL },
		{ CLOCKS " cus=1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1", EINVAL },
		{ " gc=11.0.256 tick_khz=100000 max_khz=2371000" L2 RBS " cus=ff,ff", EINVAL },
		{ " gc=11.0.0 tick_khz=0 max_khz=2371000" L2 RBS " cus=ff,ff", EINVAL },
		{ " gc=11.0.0 tick_khz=100000 max_khz=999999999" L2 RBS " cus=ff,ff", EINVAL },
		{ " gc=11.0.0 tick_khz=100000 max_khz=0 l2_slices=33 l2_disabled=0" RBS " cus=3,3",
		  ENODEV },
		{ DIE " rbs=5 rb_disabled=0 cus=3,3", ENODEV },
		{ CLOCKS " cus=1,1,1,1,1,1,1,1,1,1,1,1,1,1", ENODEV },
		{ CLOCKS " cus=ffffffff,ff", ENODEV },
		{ CLOCKS " cus=0,0", EIO },
		{ CLOCKS " cus=ff,ff", 0 },
	};

	pci_write(self->address.text, PCI_DRIVERS "gpuperf/detach");
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		EXPECT_EQ(cases[i].error, attach_with(self, cases[i].facts))
			TH_LOG("'%s'", cases[i].facts);
	}
	EXPECT_EQ(1, sim_get(self->sim, "core_off"));
}

static __u64 property_of(struct _test_data_jobs *self, __u16 id, __u16 index)
{
	struct gpuperf_property properties[64];
	struct gpuperf_topology topology = {
		sizeof(topology), ARRAY_SIZE(properties), (uintptr_t)properties
	};
	int fd = sim_open(self->sim, 0);

	REQUIRE(!ioctl(fd, GPUPERF_IOC_TOPOLOGY, &topology));
	close(fd);
	for (__u32 i = 0; i < topology.nr_properties; i++)
		if (properties[i].id == id && properties[i].index == index)
			return properties[i].value;
	return 0;
}

/* In Mesa's dumps of real boards, Van Gogh's highest clock is 0 and Raphael's 200 MHz. */
TEST_F_TIMEOUT(jobs, the_boards_figures_count_unless_they_are_absurd, TIMEOUT_S)
{
	static const __u32 khz[][2] = { { 0, 2371000 }, { 200000, 2371000 }, { 2025000, 2025000 } };
	char facts[128];

	for (size_t i = 0; i < ARRAY_SIZE(khz); i++) {
		snprintf(facts, sizeof(facts),
			 " gc=11.0.0 tick_khz=100000 max_khz=%u l2_slices=20 l2_disabled=0%s cus=3,3",
			 khz[i][0], RBS);
		pci_write(self->address.text, PCI_DRIVERS "gpuperf/detach");
		ASSERT_EQ(0, attach_with(self, facts));
		EXPECT_EQ(khz[i][1] * 1000ULL, property_of(self, GPUPERF_PROP_MAX_FREQUENCY, 0));
		EXPECT_EQ(20, property_of(self, GPUPERF_PROP_BLOCK_INSTANCES, GPUPERF_BLOCK_GL2C));
	}
}

TEST_HARNESS_MAIN
