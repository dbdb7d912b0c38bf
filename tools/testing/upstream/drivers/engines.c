// SPDX-License-Identifier: GPL-2.0-only
/*
 * The emulated engines under the real i915 or xe: what their work does to the
 * model, and what the driver makes of it.
 *
 * vm: --pci tgl,driver=i915
 * vm: --pci lnl,driver=xe
 * slow vm: --pci tgl,driver=i915,i915.enable_guc=2
 */
#include <sys/wait.h>

#include <kselftest_harness.h>

#include "lib/client.h"
#include "lib/pci.h"

#define ADDRESS		"0000:01:00.0"
#define WORK		(20 * SIM_MS)

/* The model's clock runs at 1 GHz, so its busy clocks are nanoseconds. */
FIXTURE(engines) {
	struct sim *sim;
	struct client client;
};

FIXTURE_SETUP(engines)
{
	self->sim = sim_create("%s,clock=real", strcmp(pci_driver(ADDRESS), "xe") ? "tgl" : "lnl");
	client_open(&self->client, NULL);
}

FIXTURE_TEARDOWN(engines)
{
	client_close(&self->client);
	sim_destroy(self->sim);
}

/* Waits until the last context has left the engine, and returns the busy time by then. */
static __u64 await_idle(struct sim *sim)
{
	__u64 before, after = sim_get(sim, "busy_clocks");

	for (int tries = 0; tries < 1000; tries++) {
		before = after;
		usleep(10000);
		after = sim_get(sim, "busy_clocks");
		if (after == before)
			break;
	}
	REQUIRE(after == before);
	return after;
}

/* The render time that the driver shows for a client. */
static __u64 fdinfo_ns(const struct client *client)
{
	char path[40], line[100];
	__u64 ns = 0, ticks;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/self/fdinfo/%d", client->fd);
	file = fopen(path, "r");
	REQUIRE(file);
	while (fgets(line, sizeof(line), file))
		if (sscanf(line, "drm-engine-render: %llu", &ns) != 1 &&
		    sscanf(line, "drm-cycles-rcs: %llu", &ticks) == 1)
			ns = ticks * SIM_SECOND / client->timestamp_hz;
	fclose(file);
	return ns;
}

TEST_F(engines, the_script_runs_until_the_first_batch)
{
	__u64 busy = sim_get(self->sim, "busy_clocks");

	usleep(1000);
	EXPECT_GT(sim_get(self->sim, "busy_clocks"), busy);
	client_run(&self->client, WORK);
	busy = await_idle(self->sim);

	client_run(&self->client, WORK);
	EXPECT_GE(await_idle(self->sim) - busy, WORK * 99 / 100);
}

TEST_F(engines, the_drivers_accesses_are_not_taken_for_gpuperfs)
{
	__u64 writes = sim_get(self->sim, "writes");

	EXPECT_GT(writes, 0);
	client_run(&self->client, WORK);
	EXPECT_EQ(writes, sim_get(self->sim, "writes"));
}

/* i915 takes a tick of 52.08 ns for 52, and with the GuC it looks only now and then. */
TEST_F(engines, fdinfo_shows_the_time_that_the_model_was_busy)
{
	__u64 busy;

	sim_set(self->sim, "load=0");
	busy = await_idle(self->sim);
	client_run(&self->client, 5 * WORK);
	busy = await_idle(self->sim) - busy;

	for (int tries = 0; tries < 1000 && fdinfo_ns(&self->client) < busy * 99 / 100; tries++)
		usleep(10000);
	EXPECT_GE(fdinfo_ns(&self->client), busy * 99 / 100);
	EXPECT_LE(fdinfo_ns(&self->client), busy * 101 / 100);
}

/* The long batch would outlast the test, were it not killed with its process. */
TEST_F(engines, a_long_batch_gives_way_and_goes_on)
{
	__u64 busy;
	pid_t child;
	int status;

	sim_set(self->sim, "load=0");
	busy = await_idle(self->sim);
	child = fork();
	if (!child) {
		client_open(&self->client, NULL);
		client_run(&self->client, 100 * SIM_SECOND);
		_exit(0);
	}
	while (sim_get(self->sim, "busy_clocks") == busy)
		usleep(1000);

	client_run(&self->client, WORK);
	usleep(10000);
	busy = sim_get(self->sim, "busy_clocks");
	usleep(10000);
	EXPECT_GT(sim_get(self->sim, "busy_clocks"), busy);

	/* Had a reset ended its batch, the child would have aborted by now. */
	client_run(&self->client, 10 * WORK);
	kill(child, SIGKILL);
	waitpid(child, &status, 0);
	EXPECT_EQ(SIGKILL, WTERMSIG(status));
	await_idle(self->sim);
}

TEST_HARNESS_MAIN
