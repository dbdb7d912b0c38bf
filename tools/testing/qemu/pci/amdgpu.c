// SPDX-License-Identifier: GPL-2.0-only
/*
 * The stand-in for amdgpu, without gpuperf. A naive profiler, whose packets are
 * worked by hand, meets each hazard that the other suites say gpuperf escapes.
 *
 * slow vm: --kernel 6.12 --pci navi31
 */
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>

#include <kselftest_harness.h>
#include <libdrm/amdgpu.h>

#include "lib/render.h"

#define RING		0x200000ULL
#define SIZE		0x4000
#define PEAK		AMDGPU_CTX_STABLE_PSTATE_PEAK
#define LEVEL_FILE	PCI_DEVICES "%s/power_dpm_force_performance_level"

#define SET		0xc0017904
#define REG(offset)	(((offset) - 0x30000) / 4)

/* A sample of one line, with nothing but the timestamp, every 60,000 clocks. */
static const __u32 start_job[] = {
	SET, REG(0x37200), 60000U << 16, SET, REG(0x37204), RING, SET, REG(0x37208), 0,
	SET, REG(0x3720c), 0x2000, SET, REG(0x3726c), 0, SET, REG(0x3721c), 0x10001,
	SET, REG(0x37220), 0, SET, REG(0x37224), 0xf841f840, SET, REG(0x37224), 0xf843f842,
	SET, REG(0x36020), 0x10,
};

FIXTURE(amdgpu) {
	struct sim *sim;
	struct pci_address address;
	struct neighbour profiler;
	struct neighbour other;
};

FIXTURE_VARIANT(amdgpu) {
	const char *kernel;
	int second_reservation;
	bool reset_moves_spm;
};

FIXTURE_VARIANT_ADD(amdgpu, linux_6_1) { "6.1", EINVAL, false };
FIXTURE_VARIANT_ADD(amdgpu, linux_6_12) { "6.12", 0, true };
FIXTURE_VARIANT_ADD(amdgpu, linux_7_3) { "7.3", ENOENT, true };

FIXTURE_SETUP(amdgpu)
{
	self->sim = sim_prepare("navi31,kernel=%s,se_mask=0x3b,fused_wgps.4.1=2",
				variant->kernel);
	self->address = pci_address(self->sim);
	pci_write(self->address.text, PCI_DRIVERS "amdgpu/bind");
	self->profiler = neighbour_open(self->sim, RING, SIZE, RENDER_UNCACHED);
	self->other = neighbour_open(self->sim, RING, SIZE, RENDER_ACCESS);
}

/* The files stay open while the driver goes. */
FIXTURE_TEARDOWN(amdgpu)
{
	sim_set(self->sim, "reset");
	sim_destroy(self->sim);
}

static void start_profiler(struct _test_data_amdgpu *self)
{
	struct neighbour *profiler = &self->profiler;

	REQUIRE(!render_reserve_vmid(profiler->fd));
	REQUIRE(!render_set_pstate(profiler->fd, profiler->job.context, PEAK));
	REQUIRE(!neighbour_run(profiler, start_job, ARRAY_SIZE(start_job)));
	sim_set(self->sim, "step=100us,expect_violations");
	REQUIRE(!neighbour_is_intact(profiler) && !sim_get(self->sim, "violations"));
}

/* Runs a job of the other program, and says whether SPM then writes into its memory. */
static bool other_is_hit(struct _test_data_amdgpu *self)
{
	bool hit;

	REQUIRE(!neighbour_run(&self->other, NULL, 0));
	sim_step(self->sim, 100 * SIM_US);
	hit = !neighbour_is_intact(&self->other);
	REQUIRE(hit == !!sim_get(self->sim, "violations"));
	return hit;
}

TEST_F(amdgpu, libdrm_knows_the_die)
{
	struct drm_amdgpu_info_hw_ip queues;
	amdgpu_device_handle device;
	struct amdgpu_gpu_info info;
	__u32 major, minor;

	ASSERT_EQ(0, amdgpu_device_initialize(self->other.fd, &major, &minor, &device));
	ASSERT_EQ(0, amdgpu_query_gpu_info(device, &info));
	EXPECT_EQ(145, info.family_id);
	EXPECT_EQ(100000, info.gpu_counter_freq);
	EXPECT_EQ(5 * 2 * 8 - 2, info.cu_active_number);
	EXPECT_EQ(0, info.cu_bitmap[2][0]);
	EXPECT_EQ(0xf3, info.cu_bitmap[0][3]);
	ASSERT_EQ(0, amdgpu_query_hw_ip_info(device, AMDGPU_HW_IP_GFX, 0, &queues));
	EXPECT_EQ(11, queues.hw_ip_version_major);
	EXPECT_STREQ("11", pci_read(PCI_DEVICES "%s/ip_discovery/die/0/GC/0/major",
				    self->address.text));
	amdgpu_device_deinitialize(device);
}

TEST_F(amdgpu, a_job_runs_late_and_its_buffer_shows_the_fence)
{
	struct neighbour *other = &self->other;
	struct pollfd dmabuf = { render_export(other->fd, other->handle), POLLIN };

	sim_set(self->sim, "hold_jobs");
	ASSERT_EQ(0, neighbour_submit(other, NULL, 0));
	EXPECT_EQ(ETIME, render_wait(other->fd, other->job, 30 * SIM_MS));
	EXPECT_EQ(0, poll(&dmabuf, 1, 0));
	EXPECT_EQ(0, sim_get(self->sim, "jobs"));

	sim_set(self->sim, "hold_jobs=0");
	EXPECT_EQ(1, poll(&dmabuf, 1, -1));
	EXPECT_EQ(1, sim_get(self->sim, "jobs"));
}

TEST_F(amdgpu, only_jobs_in_the_scheduler_die_with_their_process)
{
	pid_t child;

	sim_set(self->sim, "hold_jobs");
	child = fork();
	if (!child) {
		for (int i = 0; i < 3; i++)
			neighbour_submit(&self->other, NULL, 0);
		raise(SIGKILL);
	}
	waitpid(child, NULL, 0);
	sim_set(self->sim, "hold_jobs=0,expect_violations");
	for (self->other.job.number = 1; self->other.job.number <= 3; self->other.job.number++)
		EXPECT_EQ(self->other.job.number == 3 ? ESRCH : 0,
			  render_wait(self->other.fd, self->other.job, 0));
	EXPECT_EQ(ECANCELED, neighbour_submit(&self->other, NULL, 0));
}

TEST_F(amdgpu, a_reset_cancels_jobs_and_contexts)
{
	struct neighbour *other = &self->other;

	sim_set(self->sim, "hold_jobs");
	ASSERT_EQ(0, neighbour_submit(other, NULL, 0));
	sim_set(self->sim, "reset,hold_jobs=0");
	EXPECT_EQ(ECANCELED, render_wait(other->fd, other->job, 0));
	EXPECT_EQ(ECANCELED, neighbour_submit(other, NULL, 0));
	other->job.context = render_context(other->fd);
	EXPECT_EQ(0, neighbour_run(other, NULL, 0));
}

TEST_F(amdgpu, a_second_reservation_is_refused_or_takes_spm)
{
	start_profiler(self);
	EXPECT_FALSE(other_is_hit(self));
	EXPECT_EQ(variant->second_reservation, render_reserve_vmid(self->other.fd));
	EXPECT_EQ(!variant->second_reservation, other_is_hit(self));
}

TEST_F(amdgpu, after_a_queue_reset_any_job_may_take_spm)
{
	start_profiler(self);
	sim_set(self->sim, "queue_reset");
	EXPECT_EQ(variant->reset_moves_spm, other_is_hit(self));
}

TEST_F(amdgpu, isolation_may_share_the_vmid_with_everyone)
{
	const char *now = pci_read(PCI_DEVICES "%s/enforce_isolation", self->address.text);

	ASSERT_STREQ(strcmp(variant->kernel, "6.1") ? "0" : "", now);
	if (*now)
		pci_write("1", PCI_DEVICES "%s/enforce_isolation", self->address.text);
	start_profiler(self);
	EXPECT_EQ(!variant->second_reservation, other_is_hit(self));
}

TEST_F(amdgpu, spm_outlives_its_process_and_hits_the_next)
{
	start_profiler(self);
	neighbour_close(&self->profiler);
	EXPECT_EQ(1, sim_get(self->sim, "running"));
	EXPECT_TRUE(other_is_hit(self));
}

TEST_F(amdgpu, a_stray_write_faults_where_nothing_is_mapped)
{
	struct neighbour far = neighbour_open(self->sim, 2 * RING, SIZE, RENDER_ACCESS);

	start_profiler(self);
	neighbour_close(&self->profiler);
	ASSERT_EQ(0, neighbour_run(&far, NULL, 0));
	sim_step(self->sim, 100 * SIM_US);
	EXPECT_NE(0, sim_get(self->sim, "faults"));
	EXPECT_EQ(0, sim_get(self->sim, "violations"));
}

TEST_F(amdgpu, one_context_owns_the_pstate_and_gfxoff_follows_it)
{
	struct neighbour *first = &self->profiler, *second = &self->other;

	EXPECT_EQ(1, sim_get(self->sim, "core_off"));
	EXPECT_EQ(0, render_set_pstate(first->fd, first->job.context, PEAK));
	EXPECT_EQ(EBUSY, render_set_pstate(second->fd, second->job.context, PEAK));
	EXPECT_STREQ("profile_peak", pci_read(LEVEL_FILE, self->address.text));
	neighbour_close(first);
	sim_step(self->sim, 99 * SIM_MS);
	EXPECT_EQ(0, sim_get(self->sim, "core_off"));
	sim_step(self->sim, SIM_MS);
	EXPECT_EQ(1, sim_get(self->sim, "core_off"));

	pci_write("profile_peak", LEVEL_FILE, self->address.text);
	EXPECT_EQ(0, render_set_pstate(second->fd, second->job.context, PEAK));
	neighbour_close(second);
	EXPECT_EQ(1, sim_get(self->sim, "pstate"));
}

TEST_F(amdgpu, a_start_needs_the_vmid_and_an_uncached_ring)
{
	sim_set(self->sim, "expect_violations");
	ASSERT_EQ(0, neighbour_run(&self->other, start_job, ARRAY_SIZE(start_job)));
	EXPECT_NE(NULL, strstr(sim_get_text(self->sim, "violation.0"), "reserved VMID"));
	EXPECT_NE(NULL, strstr(sim_get_text(self->sim, "violation.1"), "cacheable"));
}

TEST_F(amdgpu, usage_shows_in_fdinfo_and_an_idle_gpu_sleeps)
{
	char path[64], text[512] = "";

	pci_write("auto", PCI_DEVICES "%s/power/control", self->address.text);
	pci_await("suspended", PCI_DEVICES "%s/power/runtime_status", self->address.text);
	sim_set(self->sim, "job_time=3ms");
	ASSERT_EQ(0, neighbour_run(&self->other, NULL, 0));
	pci_await("suspended", PCI_DEVICES "%s/power/runtime_status", self->address.text);

	snprintf(path, sizeof(path), "/proc/self/fdinfo/%d", self->other.fd);
	ASSERT_LT(0, read(open(path, O_RDONLY), text, sizeof(text) - 1));
	EXPECT_NE(NULL, strstr(text, "drm-memory-gtt: \t16 KiB\n"));
	EXPECT_NE(NULL, strstr(text, "drm-engine-gfx:\t3000000 ns\n"));
}

TEST_HARNESS_MAIN
