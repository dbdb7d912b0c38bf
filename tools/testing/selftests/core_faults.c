// SPDX-License-Identifier: GPL-2.0-only
/*
 * Sweeps: fail the first, second, third... allocation, user copy or register
 * read of an operation, until it has no more. Each failure must be clean, and
 * the next attempt must work. Leaks are found by the scan that ends the run.
 */

#include <sys/mman.h>

#include "lib/gpu_fixture.h"

DEFINE_GPU_FIXTURE(gpu)
ADD_GPU(gpu, dg2, "oag");
ADD_GPU(gpu, navi31, "spm");

/* intel_faults.c sweeps the register reads of each Intel unit. */
DEFINE_GPU_FIXTURE(spm)
ADD_GPU(spm, navi31, "spm");

/* A stream as far as it has been set up. */
struct attempt {
	struct sim *sim;
	struct gpuperf_config config;
	struct gpuperf_config other;
	char node[32];
	int holder;
	int reader;
};

static void write_file(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY);

	REQUIRE(write(fd, text, strlen(text)) == (ssize_t)strlen(text));
	close(fd);
}

static int open_fail_nth(void)
{
	write_file("/sys/kernel/debug/failslab/ignore-gfp-wait", "N");
	write_file("/sys/kernel/debug/failslab/verbose", "0");
	write_file("/sys/kernel/debug/fail_page_alloc/ignore-gfp-wait", "N");
	write_file("/sys/kernel/debug/fail_page_alloc/min-order", "0");
	write_file("/sys/kernel/debug/fail_page_alloc/verbose", "0");
	write_file("/sys/kernel/debug/fail_usercopy/verbose", "0");
	return open("/proc/thread-self/fail-nth", O_RDWR);
}

/* Run @step with its @nth fault point failing. Returns whether it had that many. */
static bool inject(int fail_nth, int nth, int (*step)(struct attempt *), struct attempt *attempt,
		   int *error)
{
	char text[16];
	bool fired;

	snprintf(text, sizeof(text), "%d", nth);
	REQUIRE(pwrite(fail_nth, text, strlen(text), 0) > 0);
	*error = step(attempt);
	/* Reading the count is itself a user copy, which fails if the count is down to 1. */
	fired = pread(fail_nth, text, sizeof(text), 0) > 0 && text[0] == '0';
	while (pwrite(fail_nth, "0", 1, 0) != 1)
		;
	return fired;
}

static int open_node(struct attempt *attempt, int *fd)
{
	*fd = open(attempt->node, O_RDWR | O_NONBLOCK);
	return *fd < 0 ? errno : 0;
}

static int open_holder(struct attempt *attempt)
{
	return open_node(attempt, &attempt->holder);
}

static int open_reader(struct attempt *attempt)
{
	return open_node(attempt, &attempt->reader);
}

static int send_config(int fd, struct gpuperf_config config)
{
	struct gpuperf_placement placements[3];

	config.placements = (uintptr_t)placements;
	config.nr_placements = ARRAY_SIZE(placements);
	return stream_ioctl(fd, GPUPERF_IOC_CONFIG, &config);
}

static int configure(struct attempt *attempt)
{
	return send_config(attempt->holder, attempt->config);
}

static int reconfigure(struct attempt *attempt)
{
	return send_config(attempt->holder, attempt->other);
}

static int start(struct attempt *attempt)
{
	return stream_ioctl(attempt->holder, GPUPERF_IOC_START, NULL);
}

static int stop(struct attempt *attempt)
{
	return stream_ioctl(attempt->holder, GPUPERF_IOC_STOP, NULL);
}

static int flush(struct attempt *attempt)
{
	return stream_ioctl(attempt->holder, GPUPERF_IOC_FLUSH, NULL);
}

static int attach(struct attempt *attempt)
{
	struct gpuperf_attach request = { .size = sizeof(request) };

	return stream_ioctl(attempt->reader, GPUPERF_IOC_ATTACH, &request);
}

static int read_clock(struct attempt *attempt)
{
	struct gpuperf_clock_pair pair = { .size = sizeof(pair) };

	return stream_ioctl(attempt->holder, GPUPERF_IOC_CLOCK, &pair);
}

static int map_at(int fd, size_t size, off_t offset)
{
	char *address = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, offset);

	if (address == MAP_FAILED)
		return errno;
	__atomic_load_n(address, __ATOMIC_RELAXED);
	return munmap(address, size);
}

static int map(struct attempt *attempt)
{
	return map_at(attempt->reader, STREAM_SMALL_RING, GPUPERF_MMAP_RING) ?:
	       map_at(attempt->reader, 1, GPUPERF_MMAP_CURSOR);
}

static struct attempt begin_attempt(struct sim *sim)
{
	struct attempt attempt = {
		.sim = sim,
		.config = stream_config(sim, 0),
		.other = stream_config(sim, 1),
		.holder = -1,
		.reader = -1,
	};

	snprintf(attempt.node, sizeof(attempt.node), "%s", sim_node(sim));
	return attempt;
}

static void close_files(struct attempt *attempt)
{
	close(attempt->holder);
	close(attempt->reader);
	attempt->holder = -1;
	attempt->reader = -1;
}

/* A whole stream on a GPU that something has just gone wrong on. */
static bool works(struct sim *sim, const char *unit)
{
	struct gpuperf_config config = stream_config(sim, 0);
	static struct tally tally;
	bool ok;

	REQUIRE(!sim_get(sim, "power_refs") && !sim_get(sim, "running"));
	sim_set(sim, "clear_truth");
	tally_init(&tally, stream_start(sim, &config));
	sim_step(sim, 5 * config.period_ns);
	REQUIRE(!ioctl(tally.fd, GPUPERF_IOC_STOP) && !tally_read(&tally));
	ok = tally.records >= 4 && tally.records == sim_get(sim, "reports.%s", unit);
	close(tally.fd);
	return ok;
}

static int (*const set_up[])(struct attempt *) = {
	open_holder, configure, start, open_reader, attach, map, read_clock, reconfigure,
};

TEST_F_TIMEOUT(gpu, allocations_and_user_copies, 600)
{
	struct attempt attempt = begin_attempt(self->sim);
	int fail_nth = open_fail_nth(), failures = 0;
	size_t faulty = 0;

	for (int nth = 1; faulty < ARRAY_SIZE(set_up); nth++) {
		int error;
		bool fired;

		for (size_t i = 0; i < faulty; i++)
			ASSERT_EQ(0, set_up[i](&attempt));
		fired = inject(fail_nth, nth, set_up[faulty], &attempt, &error);
		ASSERT_TRUE(!error || (fired && (error == ENOMEM || error == EFAULT)))
			TH_LOG("step %zu, fault %d: %s", faulty, nth, strerror(error));
		/* A switch may end its stream, and the next round makes another. */
		if (error && set_up[faulty] != reconfigure)
			ASSERT_EQ(0, set_up[faulty](&attempt));
		failures += !!error;

		close_files(&attempt);
		ASSERT_EQ(0, sim_get(self->sim, "power_refs"));
		/* Only a unit's first configuration allocates its pages. */
		if (set_up[faulty] == configure) {
			sim_unplug(self->sim);
			ASSERT_EQ(0, sim_plug(self->sim));
		}
		if (!fired) {
			faulty++;
			nth = 0;
		}
	}
	EXPECT_LT(STREAM_SMALL_RING / getpagesize() + 10, failures);
	EXPECT_TRUE(works(self->sim, variant->unit));
}

static int plug(struct attempt *attempt)
{
	return -sim_plug(attempt->sim);
}

TEST_F_TIMEOUT(gpu, allocations_in_probe, 600)
{
	struct attempt attempt = { self->sim };
	int fail_nth = open_fail_nth(), error, failures = 0;

	sim_unplug(self->sim);
	for (int nth = 1; inject(fail_nth, nth, plug, &attempt, &error); nth++) {
		failures += !!error;
		sim_unplug(self->sim);
		ASSERT_EQ(0, sim_get(self->sim, "power_refs"));
		ASSERT_EQ(0, sim_get(self->sim, "mapped_pages"));
	}
	ASSERT_EQ(0, error);
	EXPECT_LT(8, failures);
	EXPECT_TRUE(works(self->sim, variant->unit));
}

static int pass_time(struct attempt *attempt)
{
	sim_step(attempt->sim, 5 * attempt->config.period_ns);
	return 0;
}

/* Go through a stream's life until something fails, and read what it published. */
static int live_a_little(struct attempt *attempt)
{
	static int (*const steps[])(struct attempt *) = {
		open_holder, read_clock, configure, start, pass_time, flush, reconfigure, pass_time,
		stop,
	};
	static struct tally tally;
	int error = 0;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(steps) && !error; i++)
		error = steps[i](attempt);
	if (i > 3) {
		tally_init(&tally, attempt->holder);
		tally_read(&tally);
		REQUIRE(tally.last.time_ns <= sim_get(attempt->sim, "now") + SIM_MS);
	}
	close_files(attempt);
	return error;
}

static bool ones_fired(struct sim *sim)
{
	bool fired = sim_get(sim, "ones_after") <= 1;

	sim_set(sim, "ones_after=0");
	return fired;
}

/* Make @count reads in a row all ones, or with 0 every read, from each read in turn. */
static int sweep_ones(struct __test_metadata *_metadata, struct sim *sim, const char *unit,
		      int count)
{
	struct attempt attempt = begin_attempt(sim);
	int failures = 0;
	bool fired = true;

	for (int nth = 1; fired; nth++) {
		int error;

		sim_set(sim, "ones_after=%d,ones_count=%d", nth, count);
		error = live_a_little(&attempt);
		fired = ones_fired(sim);
		failures += !!error;

		ASSERT_TRUE(!error || error == EIO || error == ETIMEDOUT)
			TH_LOG("read %d: %s", nth, strerror(error));
		ASSERT_TRUE(works(sim, unit)) TH_LOG("read %d", nth);
	}
	return failures;
}

TEST_F_TIMEOUT(spm, all_ones_in_a_stream, 600)
{
	sweep_ones(_metadata, self->sim, variant->unit, 1);
	EXPECT_LT(10, sweep_ones(_metadata, self->sim, variant->unit, 0));
}

TEST_F_TIMEOUT(spm, all_ones_in_probe, 600)
{
	int failures = 0;
	bool fired = true;

	for (int nth = 1; fired; nth++) {
		int error;

		sim_unplug(self->sim);
		sim_set(self->sim, "ones_after=%d,ones_count=0", nth);
		error = sim_plug(self->sim);
		fired = ones_fired(self->sim);
		failures += !!error;

		if (error)
			ASSERT_EQ(0, sim_plug(self->sim)) TH_LOG("read %d", nth);
		ASSERT_TRUE(works(self->sim, variant->unit)) TH_LOG("read %d", nth);
	}
	EXPECT_LT(0, failures);
}

TEST_F(gpu, a_gpu_that_falls_off_the_bus_ends_its_stream)
{
	int fd = START_TALLY();

	tally_run(&self->tally, self->sim, PERIODS(20), PERIODS(20));
	sim_set(self->sim, "gone=1");
	sim_step(self->sim, SIM_SECOND);
	EXPECT_EQ(EIO, tally_read(&self->tally));
	EXPECT_EQ(GPUPERF_REASON_UNRESPONSIVE, stream_stats(fd).failure.reason);
	EXPECT_EQ(0, sim_get(self->sim, "power_refs"));
}

TEST_HARNESS_MAIN
