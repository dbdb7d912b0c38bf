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
ADD_STALL(gpu);
/* Its pages are kept from one attachment to the next. */
FIXTURE_VARIANT_ADD(gpu, lnl_beside_xe) { "lnl,owner=xe", "oag" };

/* intel_faults.c sweeps the register reads of each Intel unit. */
DEFINE_GPU_FIXTURE(spm)
ADD_GPU(spm, navi31, "spm");

/* A stream as far as it has been set up. */
struct attempt {
	struct sim *sim;
	const char *unit;
	struct gpuperf_config config;
	struct gpuperf_config other;
	char node[32];
	int holder;
	int reader;
	/* The last step's argument was written back. */
	bool answered;
};

static void write_file(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY);

	REQUIRE(write(fd, text, strlen(text)) == (ssize_t)strlen(text));
	close(fd);
}

/*
 * Slab caches take pages at unforeseeable moments. Counted together, those would
 * renumber the fault points from one try to the next, and a sweep would skip some.
 * So each sweep has one kind of allocation, and the user copies.
 */
enum allocator { SLAB, PAGES };

static int open_fail_nth(enum allocator allocator)
{
	write_file("/sys/kernel/debug/failslab/cache-filter", allocator == SLAB ? "N" : "Y");
	write_file("/sys/kernel/debug/failslab/ignore-gfp-wait", "N");
	write_file("/sys/kernel/debug/failslab/verbose", "0");
	write_file("/sys/kernel/debug/fail_page_alloc/ignore-gfp-wait", "N");
	write_file("/sys/kernel/debug/fail_page_alloc/min-order", allocator == PAGES ? "0" : "99");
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

static int send_config(struct attempt *attempt, struct gpuperf_config config)
{
	struct gpuperf_placement placements[3];
	int error;

	config.placements = (uintptr_t)placements;
	config.nr_placements = ARRAY_SIZE(placements);
	error = stream_ioctl(attempt->holder, GPUPERF_IOC_CONFIG, &config);
	attempt->answered = config.refusal.index == GPUPERF_NO_INDEX;
	return error;
}

static int configure(struct attempt *attempt)
{
	return send_config(attempt, attempt->config);
}

static int reconfigure(struct attempt *attempt)
{
	return send_config(attempt, attempt->other);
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
	struct gpuperf_attach request = { .size = sizeof(request), .unit = attempt->config.unit };
	int error = stream_ioctl(attempt->reader, GPUPERF_IOC_ATTACH, &request);

	attempt->answered = request.refusal.index == GPUPERF_NO_INDEX;
	return error;
}

static int read_clock(struct attempt *attempt)
{
	struct gpuperf_clock_pair pair = { .size = sizeof(pair), .unit = attempt->config.unit };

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

static struct attempt begin_attempt(struct sim *sim, const char *unit)
{
	struct attempt attempt = {
		.sim = sim,
		.unit = unit,
		.config = stream_unit_config(sim, unit, 0),
		.other = stream_unit_config(sim, unit, 1),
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
	return tally_stream_works(sim, stream_unit_config(sim, unit, 0), unit);
}

/* What a step may change. A file with no stream has generation 0. */
struct state {
	__u32 holder_generation;
	__u32 reader_generation;
	__u32 powered;
	__u32 running;
};

static __u32 generation_of(int fd)
{
	struct gpuperf_config config = { .size = sizeof(config) };

	return ioctl(fd, GPUPERF_IOC_GET_CONFIG, &config) ? 0 : config.generation;
}

static struct state state_of(const struct attempt *attempt)
{
	return (struct state){
		generation_of(attempt->holder), generation_of(attempt->reader),
		sim_get(attempt->sim, "power_refs"),
		sim_get(attempt->sim, "running.%s", attempt->unit),
	};
}

static bool is_same(struct state a, struct state b)
{
	return !memcmp(&a, &b, sizeof(a));
}

/* A switch that fails once it has been validated ends its stream. */
static bool ended_cleanly(const struct attempt *attempt, struct state state)
{
	return stream_stats(attempt->holder).failure.reason == GPUPERF_REASON_MEMORY &&
	       !state.powered && !state.running;
}

static int (*const set_up[])(struct attempt *) = {
	open_holder, configure, start, open_reader, attach, map, read_clock, reconfigure,
};

/* Fail the @nth fault point of a @step, and then try again. Returns whether it had that many. */
static bool fail_step(struct __test_metadata *_metadata, struct attempt *attempt, int fail_nth,
		      size_t step, int nth, int *failures)
{
	struct state before = state_of(attempt), after;
	bool fired, unanswered;
	int error;

	fired = inject(fail_nth, nth, set_up[step], attempt, &error);
	if (!error)
		return fired;
	++*failures;
	ASSERT_TRUE(fired && (error == ENOMEM || error == EFAULT))
		TH_LOG("step %zu, fault %d: %s", step, nth, strerror(error));

	after = state_of(attempt);
	unanswered = error == EFAULT && !attempt->answered;
	if (set_up[step] == reconfigure && error == ENOMEM && ended_cleanly(attempt, after))
		return true;

	/* Nothing has changed, unless all was done and only the answer was lost. */
	ASSERT_EQ(0, set_up[step](attempt));
	ASSERT_TRUE(is_same(before, after) || (unanswered && is_same(after, state_of(attempt))))
		TH_LOG("step %zu, fault %d: %s", step, nth, strerror(error));
	return true;
}

/* Probing again is quicker than a new GPU, and as good unless the host keeps pages. */
static struct sim *renew(struct sim *sim, const char *model)
{
	sim_unplug(sim);
	if (!sim_get(sim, "mapped_pages")) {
		REQUIRE(!sim_plug(sim));
		return sim;
	}
	sim_destroy(sim);
	return sim_create("%s", model);
}

static int sweep_set_up(struct __test_metadata *_metadata, struct _test_data_gpu *self,
			const struct _fixture_variant_gpu *variant, enum allocator allocator)
{
	int fail_nth = open_fail_nth(allocator), failures = 0;
	size_t faulty = 0;

	for (int nth = 1; faulty < ARRAY_SIZE(set_up); nth++) {
		struct attempt attempt = begin_attempt(self->sim, variant->unit);
		bool fired;

		for (size_t i = 0; i < faulty; i++)
			ASSERT_EQ(0, set_up[i](&attempt));
		fired = fail_step(_metadata, &attempt, fail_nth, faulty, nth, &failures);

		close_files(&attempt);
		ASSERT_EQ(0, sim_get(self->sim, "power_refs"));
		/* Only a GPU's first configuration allocates its pages. */
		if (set_up[faulty] == configure)
			self->sim = renew(self->sim, variant->model);
		if (!fired) {
			faulty++;
			nth = 0;
		}
	}
	return failures;
}

TEST_F_TIMEOUT(gpu, allocations_and_user_copies, 600)
{
	EXPECT_LT(15, sweep_set_up(_metadata, self, variant, SLAB));
	EXPECT_LT(STREAM_SMALL_RING / getpagesize(), sweep_set_up(_metadata, self, variant, PAGES));
	EXPECT_TRUE(works(self->sim, variant->unit));
}

TEST_F(spm, a_request_that_cannot_be_answered_still_applies)
{
	struct {
		struct gpuperf_config config;
		struct gpuperf_attach attach;
	} *page = mmap(NULL, sizeof(*page), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
		       -1, 0);
	int holder = sim_open(self->sim, 0), reader = sim_open(self->sim, 0);

	page->config = self->config;
	page->attach.size = sizeof(page->attach);
	ASSERT_EQ(0, mprotect(page, sizeof(*page), PROT_READ));
	EXPECT_EQ(EFAULT, stream_ioctl(holder, GPUPERF_IOC_CONFIG, &page->config));
	EXPECT_EQ(EFAULT, stream_ioctl(reader, GPUPERF_IOC_ATTACH, &page->attach));
	EXPECT_EQ(1, generation_of(holder));
	EXPECT_EQ(1, generation_of(reader));
}

static int plug(struct attempt *attempt)
{
	return -sim_plug(attempt->sim);
}

TEST_F_TIMEOUT(gpu, allocations_in_probe, 600)
{
	struct attempt attempt = { self->sim };
	int error, failures = 0;
	__u64 kept;

	ASSERT_TRUE(works(self->sim, variant->unit));
	sim_unplug(self->sim);
	kept = sim_get(self->sim, "mapped_pages");
	ASSERT_EQ(!!strstr(variant->model, "owner=xe"), !!kept);

	for (enum allocator allocator = SLAB; allocator <= PAGES; allocator++) {
		int fail_nth = open_fail_nth(allocator);
		bool fired = true;

		for (int nth = 1; fired; nth++) {
			fired = inject(fail_nth, nth, plug, &attempt, &error);
			ASSERT_TRUE(!error || (fired && (error == ENOMEM || error == EFAULT)))
				TH_LOG("fault %d: %s", nth, strerror(error));
			failures += !!error;
			sim_unplug(self->sim);
			ASSERT_EQ(0, sim_get(self->sim, "power_refs"));
			ASSERT_EQ(kept, sim_get(self->sim, "mapped_pages"));
		}
	}
	ASSERT_EQ(0, sim_plug(self->sim));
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
	struct attempt attempt = begin_attempt(sim, unit);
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
