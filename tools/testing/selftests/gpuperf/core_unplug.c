// SPDX-License-Identifier: GPL-2.0-only
/*
 * Removing a device that is in use, and holders that die.
 *
 * vm: --pci dg2 --pci lnl --pci navi31
 */

#include <sys/wait.h>

#include "lib/gpu_fixture.h"
#include "lib/sleeper.h"

DEFINE_ALL_FIXTURE(gpu);

TEST_F(gpu, during_a_read_a_poll_and_a_mapping)
{
	struct sleeper reader = { .tally = &self->tally }, poller = {};
	static struct tally mapped;
	struct stream_map map;
	int fd = START_TALLY();

	poller.fd = stream_attach(self->sim, 0);
	tally_init(&mapped, stream_attach(self->sim, 0));
	map = stream_map(mapped.fd);
	ASSERT_EQ(0, fcntl(fd, F_SETFL, 0));
	put_to_sleep(&reader, sleep_in_read);
	put_to_sleep(&poller, sleep_in_poll);

	sim_step(self->sim, PERIODS(10));
	sim_unplug(self->sim);
	pthread_join(reader.thread, NULL);
	pthread_join(poller.thread, NULL);

	EXPECT_EQ(ENODEV, reader.result);
	EXPECT_NE(0, poller.result);
	EXPECT_EQ(POLLIN | POLLHUP | POLLERR, stream_events(poller.fd));
	EXPECT_EQ(POLLHUP | POLLERR, stream_events(fd));
	EXPECT_TRUE(tally_is_true(&self->tally, self->sim, variant->unit));

	/* The mapping outlives even its file descriptor. */
	close(mapped.fd);
	EXPECT_EQ(GPUPERF_STATE_GONE, map.view.control->state);
	tally_map(&mapped, &map);
	EXPECT_TRUE(tally_is_true(&mapped, self->sim, variant->unit));

	EXPECT_EQ(0, sim_get(self->sim, "running"));
	EXPECT_EQ(0, sim_get(self->sim, "mapped_pages"));
	EXPECT_EQ(0, sim_get(self->sim, "power_refs"));
}

TEST_F(gpu, a_poll_with_nothing_to_read_hangs_up)
{
	struct sleeper poller = { .fd = stream_configure(self->sim, &self->config) };

	put_to_sleep(&poller, sleep_in_poll);
	sim_unplug(self->sim);
	pthread_join(poller.thread, NULL);
	EXPECT_EQ(POLLHUP | POLLERR, poller.result);
}

TEST_F(gpu, nothing_reaches_the_hardware_afterwards)
{
	struct gpuperf_config config = stream_config(self->sim, 1);
	struct gpuperf_clock_pair pair = { .size = sizeof(pair) };
	struct gpuperf_attach attach = { .size = sizeof(attach) };
	struct gpuperf_marker marker = { .size = sizeof(marker) };
	int fd = stream_start(self->sim, &self->config), idle = sim_open(self->sim, 0);
	char *node = strdup(sim_node(self->sim));

	sim_destroy(self->sim);
	self->sim = NULL;

	EXPECT_EQ(-1, open(node, O_RDWR));
	EXPECT_EQ(ENODEV, stream_ioctl(idle, GPUPERF_IOC_CONFIG, &config));
	EXPECT_EQ(GPUPERF_REASON_GONE, config.refusal.reason);
	EXPECT_EQ(ENODEV, stream_ioctl(idle, GPUPERF_IOC_ATTACH, &attach));
	EXPECT_EQ(ENODEV, stream_ioctl(idle, GPUPERF_IOC_CLOCK, &pair));
	EXPECT_EQ(ENODEV, stream_ioctl(fd, GPUPERF_IOC_CONFIG, &config));
	EXPECT_EQ(ENODEV, stream_ioctl(fd, GPUPERF_IOC_MARKER, &marker));
	EXPECT_EQ(ENODEV, stream_ioctl(fd, GPUPERF_IOC_FLUSH, NULL));
	EXPECT_EQ(ENODEV, stream_ioctl(fd, GPUPERF_IOC_STOP, NULL));
	EXPECT_EQ(ENODEV, stream_ioctl(fd, GPUPERF_IOC_START, NULL));
	EXPECT_EQ(GPUPERF_STATE_GONE, stream_stats(fd).state);
	free(node);
}

TEST_F(gpu, a_killed_holder_frees_the_unit)
{
	pid_t child = fork();
	int status;

	if (!child) {
		stream_start(self->sim, &self->config);
		raise(SIGSTOP);
		_exit(1);
	}
	ASSERT_EQ(child, waitpid(child, &status, WUNTRACED));
	ASSERT_TRUE(WIFSTOPPED(status));
	tally_init(&self->tally, stream_attach(self->sim, 0));
	sim_step(self->sim, 10 * self->tally.config.period_ns);

	kill(child, SIGKILL);
	ASSERT_EQ(child, waitpid(child, &status, 0));
	EXPECT_EQ(0, tally_read(&self->tally));
	EXPECT_TRUE(tally_is_true(&self->tally, self->sim, variant->unit));
	EXPECT_EQ(0, sim_get(self->sim, "running"));
	EXPECT_EQ(0, sim_get(self->sim, "power_refs"));
}

static int module_references(void)
{
	FILE *file = fopen("/sys/module/gpuperf/refcnt", "r");
	int count;

	REQUIRE(file && fscanf(file, "%d", &count) == 1);
	fclose(file);
	return count;
}

TEST_F(gpu, a_file_pins_the_module_until_its_last_use)
{
	int before = module_references(), fd = stream_start(self->sim, &self->config);
	int pinned = module_references();
	struct stream_map map = stream_map(fd);

	EXPECT_LT(before, pinned);
	close(fd);
	EXPECT_EQ(pinned, module_references());
	stream_unmap(&map);
	EXPECT_EQ(before, module_references());
}

TEST_HARNESS_MAIN
