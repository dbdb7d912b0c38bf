// SPDX-License-Identifier: GPL-2.0-only
/*
 * Trouble at any step of a session beside amdgpu. A child samples through the
 * library, and is stopped before each of its ioctls in turn for the trouble to
 * strike. A job stays queued from its submission until the child waits for it.
 *
 * The model calls it a violation to touch a core that is powered down, or to
 * write into another process's memory.
 *
 * vm: --kernel 6.12 --pci dg2 --pci lnl --pci navi31
 * slow vm: --pci navi31
 */
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <gpuperf/error.h>
#include <gpuperf/stream.h>

#include <kselftest_harness.h>

#include "lib/render.h"

#define TIMEOUT_S	3000
#define LEVEL_FILE	PCI_DEVICES "%s/power_dpm_force_performance_level"

/* The first address that libdrm_amdgpu gives to Mesa's buffers. */
#define USUAL_ADDRESS	0xffff800100000000ULL
#define NEIGHBOUR_SIZE	(64 << 10)

/* Longer than amdgpu waits before GFXOFF, and than the driver waits to try again. */
#define A_WHILE		(300 * SIM_MS)
#define STRIDE		(20 * SIM_MS)
#define MAX_STRIDES	40

enum trouble { KILL, RESET, QUEUE_RESET, SECOND_VMID_USER, GFXOFF };

/* What the child has done, in memory that it shares. */
struct progress {
	bool sampled;
	bool finished;
	char error[256];
};

FIXTURE(session) {
	struct sim *sim;
	struct pci_address address;
	struct gpuperf_config config;
	struct progress *progress;
	struct neighbour neighbour;
	pid_t child;
	bool woke_core;
};

FIXTURE_VARIANT(session) {
	const char *kernel;
	enum trouble trouble;
	bool takes_spm;
};

FIXTURE_VARIANT_ADD(session, kill) { "6.12", KILL };
FIXTURE_VARIANT_ADD(session, reset) { "6.12", RESET };
FIXTURE_VARIANT_ADD(session, queue_reset) { "7.3", QUEUE_RESET, true };
FIXTURE_VARIANT_ADD(session, shared_vmid) { "6.12", SECOND_VMID_USER, true };
FIXTURE_VARIANT_ADD(session, contested_vmid) { "6.1", SECOND_VMID_USER };
FIXTURE_VARIANT_ADD(session, gfxoff) { "7.3", GFXOFF };

/* A quick run, or one under the sanitizers, strikes only while the start job is queued. */
static bool tries_every_step(enum trouble trouble)
{
	return access("/sys/kernel/debug/kmemleak", F_OK) &&
	       (trouble == KILL || getenv("GPUPERF_SLOW"));
}

FIXTURE_SETUP(session)
{
	self->sim = sim_create("navi31,kernel=%s,gpu_mhz=500", variant->kernel);
	self->address = pci_address(self->sim);
	self->config = stream_config(self->sim, 0);
	self->config.flags = 0;
	self->progress = mmap(NULL, sizeof(*self->progress), PROT_READ | PROT_WRITE,
			      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

FIXTURE_TEARDOWN(session)
{
	sim_destroy(self->sim);
}

/* Reads until two strides in a row bring records. Returns 0 or a negative errno. */
static int sample_a_while(struct _test_data_session *self, struct gpuperf_stream *stream)
{
	static __u64 records[STREAM_SMALL_RING / sizeof(__u64) * 2];

	for (int i = 0, flowing = 0; i < MAX_STRIDES; i++) {
		ssize_t size;
		bool any = false;

		sim_step(self->sim, STRIDE);
		while ((size = gpuperf_stream_read(stream, records, sizeof(records), 0)) > 0)
			any = true;
		if (size && size != -EAGAIN)
			return size;

		self->progress->sampled |= any;
		flowing = any ? flowing + 1 : 0;
		if (flowing == 2)
			return 0;
	}
	return -ENODATA;
}

/* The second start borrows the handles that the first one made. */
static void run_session(struct _test_data_session *self)
{
	struct gpuperf_stream *stream = NULL;
	struct gpuperf_device *device;
	int err;

	REQUIRE(!gpuperf_device_open(sim_index(self->sim), &device));
	REQUIRE(!gpuperf_stream_open(device, &stream));
	REQUIRE(!ptrace(PTRACE_TRACEME) && !raise(SIGSTOP));

	err = gpuperf_stream_configure(stream, &self->config) ?: gpuperf_stream_start(stream) ?:
	      sample_a_while(self, stream) ?: gpuperf_stream_stop(stream) ?:
	      gpuperf_stream_start(stream) ?: sample_a_while(self, stream) ?:
	      gpuperf_stream_stop(stream);
	if (err)
		snprintf(self->progress->error, sizeof(self->progress->error), "%s: %s",
			 strerror(-err), gpuperf_error());
	self->progress->finished = !err;
	gpuperf_stream_close(stream);
	_exit(0);
}

/* Runs the child up to its next ioctl, and returns that; or 0 if it exits first. */
static __u32 next_ioctl(pid_t child)
{
	for (;;) {
		struct __ptrace_syscall_info call;
		int status;

		REQUIRE(!ptrace(PTRACE_SYSCALL, child, 0, 0));
		REQUIRE(waitpid(child, &status, 0) == child);
		if (!WIFSTOPPED(status)) {
			REQUIRE(!status);
			return 0;
		}
		REQUIRE(WSTOPSIG(status) == (SIGTRAP | 0x80));
		REQUIRE(ptrace(PTRACE_GET_SYSCALL_INFO, child, sizeof(call), &call) > 0);
		if (call.op == PTRACE_SYSCALL_INFO_ENTRY && call.entry.nr == SYS_ioctl)
			return call.entry.args[1];
	}
}

/* To strike before a question is the same as to strike after it. */
static bool is_a_step(__u32 command)
{
	return command != DRM_IOCTL_AMDGPU_INFO && command != GPUPERF_IOC_STATS &&
	       command != GPUPERF_IOC_GET_CONFIG && command != GPUPERF_IOC_UNIT_INFO;
}

/* A game that survives resets. Its job waits behind any that is queued. */
static void run_neighbour(struct _test_data_session *self)
{
	self->neighbour.job.context = render_context(self->neighbour.fd);
	sim_set(self->sim, "hold_jobs=0");
	REQUIRE(!neighbour_run(&self->neighbour, NULL, 0));
}

static void strike(struct _test_data_session *self, enum trouble trouble)
{
	switch (trouble) {
	case KILL:
		REQUIRE(!kill(self->child, SIGKILL));
		REQUIRE(waitpid(self->child, NULL, 0) == self->child);
		sim_step(self->sim, A_WHILE);
		break;
	case RESET:
	case QUEUE_RESET:
		sim_set(self->sim, trouble == RESET ? "reset" : "queue_reset");
		break;
	case SECOND_VMID_USER:
		render_reserve_vmid(self->neighbour.fd);
		break;
	case GFXOFF:
		pci_write("auto", LEVEL_FILE, self->address.text);
		sim_step(self->sim, A_WHILE);
		REQUIRE(sim_get(self->sim, "core_off"));
		break;
	}
	run_neighbour(self);
	sim_step(self->sim, SIM_MS);
}

/**
 * struct outcome - how a session went
 * @command: the ioctl before which the trouble struck; 0 if the session was over by then
 * @had_sampled: the child had records by then
 */
struct outcome {
	__u32 command;
	bool had_sampled;
};

/* Strikes before step number @step, or with a @step of 0 before the first wait for a job. */
static struct outcome trace_session(struct _test_data_session *self, enum trouble trouble,
				    unsigned int step)
{
	struct outcome outcome = {};
	unsigned int steps = 0;
	__u32 command;

	*self->progress = (struct progress){};
	self->child = fork();
	if (!self->child)
		run_session(self);
	REQUIRE(waitpid(self->child, NULL, 0) == self->child);
	REQUIRE(!ptrace(PTRACE_SETOPTIONS, self->child, 0,
			PTRACE_O_TRACESYSGOOD | PTRACE_O_EXITKILL));
	self->neighbour = neighbour_open(self->sim, USUAL_ADDRESS, NEIGHBOUR_SIZE, RENDER_ACCESS);

	while ((command = next_ioctl(self->child))) {
		bool waits = command == DRM_IOCTL_AMDGPU_WAIT_CS;

		if (!outcome.command && (step ? is_a_step(command) && ++steps == step : waits)) {
			outcome = (struct outcome){ command, self->progress->sampled };
			strike(self, trouble);
			if (trouble == KILL)
				break;
		}
		if (waits || command == DRM_IOCTL_AMDGPU_CS)
			sim_set(self->sim, "hold_jobs=%d", !waits);
	}
	return outcome;
}

/*
 * Nothing can stop a unit whose core is powered down, and it does not sample either.
 * The driver has to keep its ring until the core wakes, and stop it then.
 */
static void wake_core_if_needed(struct _test_data_session *self)
{
	if (!sim_get(self->sim, "running") || !sim_get(self->sim, "core_off"))
		return;

	self->woke_core = true;
	sim_set(self->sim, "core_busy=%llu", 2 * A_WHILE);
	sim_step(self->sim, A_WHILE);
}

static void check_aftermath(struct __test_metadata *_metadata, struct _test_data_session *self,
			    enum trouble trouble)
{
	run_neighbour(self);
	sim_step(self->sim, A_WHILE);
	if (trouble == GFXOFF)
		wake_core_if_needed(self);

	EXPECT_EQ(0, sim_get(self->sim, "running"));
	EXPECT_EQ(0, sim_get(self->sim, "power_refs"));
	EXPECT_TRUE(neighbour_is_intact(&self->neighbour));
	EXPECT_EQ(0, sim_get(self->sim, "violations"))
		TH_LOG("%s", sim_get_text(self->sim, "violation.0"));
	neighbour_close(&self->neighbour);
}

TEST_F_TIMEOUT(session, does_no_harm_at_any_step, TIMEOUT_S)
{
	bool every_step = tries_every_step(variant->trouble), struck_queued = false;

	for (unsigned int step = every_step;; step++) {
		struct outcome outcome = trace_session(self, variant->trouble, step);

		/* A session that has sampled goes on. One that has not may fail, with a reason. */
		if (variant->trouble != KILL || !outcome.command)
			EXPECT_TRUE(self->progress->finished ||
				    (outcome.command && !outcome.had_sampled &&
				     !strstr(self->progress->error, strerror(ENODATA))));
		check_aftermath(_metadata, self, variant->trouble);
		/* A write may go astray only where amdgpu takes SPM from a running stream. */
		if (!variant->takes_spm)
			EXPECT_EQ(0, sim_get(self->sim, "faults"));
		ASSERT_TRUE(__test_passed(_metadata))
			TH_LOG("step %u, ioctl %#x: %s", step, outcome.command,
			       self->progress->error);

		struck_queued |= outcome.command == DRM_IOCTL_AMDGPU_WAIT_CS;
		if (!outcome.command || !step)
			break;
	}
	EXPECT_TRUE(struck_queued);
	/* Among all the steps, each trouble has to have met its worst case. */
	if (every_step) {
		EXPECT_EQ(variant->takes_spm, !!sim_get(self->sim, "faults"));
		EXPECT_EQ(variant->trouble == GFXOFF, self->woke_core);
	}
	/* amdgpu gets its file back, and with it the clocks. A worker's fput() takes a jiffy. */
	pci_await("auto", LEVEL_FILE, self->address.text);
}

TEST_HARNESS_MAIN
