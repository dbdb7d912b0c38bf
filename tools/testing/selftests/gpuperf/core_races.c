// SPDX-License-Identifier: GPL-2.0-only
/*
 * Threads and processes do everything at once, at random. The kernel's own
 * checkers are the first judge; besides, each record must be in order and no
 * file may get more than was published for it.
 *
 * vm: --cpus 2
 * check: stock
 */

#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

#include "lib/gpu_fixture.h"

#define THREADS		4
#define SHARED_FILES	3

DEFINE_GPU_FIXTURE(gpu)
FIXTURE_VARIANT_ADD(gpu, dg2) { "dg2", "oag" };
FIXTURE_VARIANT_ADD(gpu, lnl_in_real_time) { "lnl,clock=real", "oag" };
FIXTURE_VARIANT_ADD(gpu, navi31) { "navi31", "spm" };
ADD_STALL(gpu);

struct arena {
	struct sim *sim;
	bool stepped;
	bool resets;
	char node[32];
	char debugfs[32];
	struct gpuperf_config configs[2];
	/* Threads replace these with dup2(), under the others' feet. */
	int files[SHARED_FILES];
	/* What blocking and non-blocking reads have returned. */
	__u64 records[2];
	bool done;
};

struct player {
	pthread_t thread;
	struct arena *arena;
	unsigned int seed;
};

static int pick(struct player *player, int choices)
{
	return rand_r(&player->seed) % choices;
}

static void reopen(struct player *player, int fd)
{
	int fresh = open(player->arena->node, O_RDWR | (pick(player, 4) ? O_NONBLOCK : 0));

	if (fresh < 0)
		return;
	dup2(fresh, fd);
	close(fresh);
}

static void configure(struct player *player, int fd)
{
	struct gpuperf_config config = player->arena->configs[!pick(player, 4)];

	if (!pick(player, 4))
		config.flags |= GPUPERF_CONFIG_YIELD;
	config.ring_size <<= !pick(player, 8);
	config.wakeup.threshold = pick(player, 20);
	if (!ioctl(fd, GPUPERF_IOC_CONFIG, &config))
		ioctl(fd, GPUPERF_IOC_START);
}

static void attach(struct player *player, int fd)
{
	struct gpuperf_attach request = { sizeof(request), .unit = player->arena->configs[0].unit };

	ioctl(fd, GPUPERF_IOC_ATTACH, &request);
}

static void control(struct player *player, int fd)
{
	static const unsigned long commands[] = {
		GPUPERF_IOC_START, GPUPERF_IOC_START, GPUPERF_IOC_STOP, GPUPERF_IOC_FLUSH,
	};
	struct gpuperf_clock_pair pair = { sizeof(pair), .unit = player->arena->configs[0].unit };
	struct gpuperf_marker marker = { .size = sizeof(marker) };

	ioctl(fd, GPUPERF_IOC_MARKER, &marker);
	ioctl(fd, GPUPERF_IOC_CLOCK, &pair);
	ioctl(fd, commands[pick(player, ARRAY_SIZE(commands))]);
}

static void read_some(struct player *player, int fd)
{
	size_t size = player->arena->configs[0].record_size;
	struct gpuperf_stats stats = { .size = sizeof(stats) };
	struct pollfd pollfd = { .fd = fd, .events = POLLIN };
	const struct gpuperf_record *last = NULL;
	__u64 buffer[4096];
	__u64 *records;
	ssize_t got;

	poll(&pollfd, 1, pick(player, 2));
	/* The count below must be that of the file that was read. */
	fd = dup(fd);
	records = &player->arena->records[!!(fcntl(fd, F_GETFL) & O_NONBLOCK)];
	got = read(fd, buffer, sizeof(buffer));
	for (ssize_t at = 0; at < got; at += size) {
		const struct gpuperf_record *record = (void *)buffer + at;

		REQUIRE(got % size == 0 && record->generation && record->time_ns);
		REQUIRE(!last || (record->gpu_ticks >= last->gpu_ticks &&
				  record->time_ns >= last->time_ns &&
				  (record->generation == last->generation || record->gap)));
		last = record;
		__atomic_add_fetch(records, 1, __ATOMIC_RELAXED);
	}
	if (!ioctl(fd, GPUPERF_IOC_STATS, &stats))
		REQUIRE(got < 0 || stats.published >= got / size);
	close(fd);
}

static void map_and_scribble(struct player *player, int fd)
{
	char *ring = mmap(NULL, STREAM_SMALL_RING, PROT_READ, MAP_SHARED, fd, GPUPERF_MMAP_RING);
	__u64 *cursor = MAP_FAILED;

	if (!pick(player, 8))
		cursor = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED, fd, GPUPERF_MMAP_CURSOR);
	if (cursor != MAP_FAILED) {
		cursor[pick(player, 6)] = (__u64)rand_r(&player->seed) << pick(player, 40);
		munmap(cursor, 1);
	}
	if (ring != MAP_FAILED) {
		__atomic_load_n(ring + pick(player, STREAM_SMALL_RING), __ATOMIC_RELAXED);
		usleep(200);
		__atomic_load_n(ring + pick(player, STREAM_SMALL_RING), __ATOMIC_RELAXED);
		munmap(ring, STREAM_SMALL_RING);
	}
}

static void fork_and_kill(struct player *player, int fd)
{
	pid_t child;
	int status;

	if (pick(player, 4))
		return;
	child = fork();
	REQUIRE(child >= 0);
	if (!child) {
		reopen(player, fd);
		configure(player, fd);
		for (;;)
			read_some(player, fd);
	}
	usleep(pick(player, 5000));
	kill(child, SIGKILL);
	REQUIRE(TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child);
	REQUIRE(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

static void *play(void *data)
{
	static void (*const moves[])(struct player *, int) = {
		reopen, configure, configure, attach, control, control, read_some, read_some,
		read_some, read_some, map_and_scribble, fork_and_kill,
	};
	struct player *player = data;
	struct arena *arena = player->arena;

	/* The hardware must get its turn on a slow guest. */
	setpriority(PRIO_PROCESS, gettid(), 5);
	while (!__atomic_load_n(&arena->done, __ATOMIC_RELAXED))
		moves[pick(player, ARRAY_SIZE(moves))](player,
						       arena->files[pick(player, SHARED_FILES)]);
	return NULL;
}

/* The hardware's part. */
static void misbehave(struct player *player)
{
	struct arena *arena = player->arena;

	switch (pick(player, 24)) {
	case 0:
		sim_unplug(arena->sim);
		REQUIRE(!sim_plug(arena->sim));
		break;
	case 1:
		if (arena->resets)
			sim_set(arena->sim, "reset");
		break;
	case 2:
		sim_set(arena->sim, "suspend=1");
		sim_set(arena->sim, "suspend=0");
		break;
	case 3:
		stream_debugfs(arena->sim, arena->debugfs);
		break;
	default:
		if (arena->stepped)
			sim_step(arena->sim, pick(player, 100) * arena->configs[0].period_ns);
		usleep(arena->stepped ? 2000 : 10000);
	}
}

static void ignore_signal(int signal)
{
}

static bool has_read_enough(const struct arena *arena)
{
	return __atomic_load_n(&arena->records[0], __ATOMIC_RELAXED) &&
	       __atomic_load_n(&arena->records[1], __ATOMIC_RELAXED) >= 100;
}

static void race(struct arena arena, bool resets)
{
	struct player players[THREADS], hardware = { .arena = &arena, .seed = 99 + resets };
	time_t end = time(NULL) + (getenv("GPUPERF_SLOW") ? 15 : 2);

	arena.resets = resets;
	for (int i = 0; i < SHARED_FILES; i++)
		arena.files[i] = sim_open(arena.sim, i ? O_NONBLOCK : 0);
	for (int i = 0; i < THREADS; i++) {
		players[i] = (struct player){ .arena = &arena, .seed = i + THREADS * resets };
		REQUIRE(!pthread_create(&players[i].thread, NULL, play, &players[i]));
	}

	/* Nothing else need ever end a blocking read, so signals do. */
	while (time(NULL) < end || !has_read_enough(&arena)) {
		misbehave(&hardware);
		pthread_kill(players[pick(&hardware, THREADS)].thread, SIGUSR1);
	}
	__atomic_store_n(&arena.done, true, __ATOMIC_RELAXED);
	for (int i = 0; i < THREADS; i++) {
		while (pthread_tryjoin_np(players[i].thread, NULL)) {
			pthread_kill(players[i].thread, SIGUSR1);
			usleep(5000);
		}
	}

	for (int i = 0; i < SHARED_FILES; i++)
		close(arena.files[i]);
}

TEST_F_TIMEOUT(gpu, everything_at_once, 900)
{
	struct sigaction action = { .sa_handler = ignore_signal };
	struct arena arena = {
		.sim = self->sim,
		.stepped = !strstr(variant->model, "real"),
	};
	__u64 excused;

	ASSERT_EQ(0, sigaction(SIGUSR1, &action, NULL));
	snprintf(arena.node, sizeof(arena.node), "%s", sim_node(self->sim));
	snprintf(arena.debugfs, sizeof(arena.debugfs), "%s/stream", variant->unit);
	for (int i = 0; i < 2; i++) {
		arena.configs[i] = stream_unit_config(self->sim, variant->unit, i);
		close(stream_configure(self->sim, &arena.configs[i]));
	}
	/* In real time, a slow guest could let the smallest ring overflow. */
	self->config.ring_size = 0;

	race(arena, false);
	EXPECT_TRUE(tally_stream_works(self->sim, self->config, variant->unit));
	ASSERT_EQ(0, sim_get(self->sim, "violations"));

	/* A reset may come between any two register accesses, which no driver can help. */
	sim_set(self->sim, "expect_violations=1");
	race(arena, true);
	excused = sim_get(self->sim, "violations");
	EXPECT_TRUE(tally_stream_works(self->sim, self->config, variant->unit));
	EXPECT_EQ(excused, sim_get(self->sim, "violations"));
}

TEST_HARNESS_MAIN
