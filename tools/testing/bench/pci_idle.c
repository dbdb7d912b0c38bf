// SPDX-License-Identifier: GPL-2.0-only
/* What gpuperf costs beside an owner when there is little or nothing to do. */
#include <stdlib.h>

#include "bench.h"
#include "lib/pci.h"

#define SECONDS		100

static double wakeups(struct sim *sim, int fd)
{
	__u64 before = sim_get(sim, "timers");
	char records[4096];

	for (int i = 0; i < SECONDS; i++) {
		sim_step(sim, SIM_SECOND);
		while (read(fd, records, sizeof(records)) > 0)
			;
	}
	return (double)(sim_get(sim, "timers") - before) / SECONDS;
}

int main(void)
{
	struct sim *sim = sim_create("dg2,owner=xe");
	struct gpuperf_config config = stream_config(sim, 0);
	int fd;

	REQUIRE(pci_is_attached(pci_address(sim).text));
	config.period_ns = SIM_SECOND;
	fd = stream_start(sim, &config);
	bench_report("pci: wake-ups at a 1 s period", wakeups(sim, fd), NAN, 2, "per second");
	close(fd);

	fd = sim_open(sim, O_NONBLOCK);
	bench_report("pci: wake-ups when idle", wakeups(sim, fd), NAN, 0, "per second");
	bench_report("pci: forcewake held when idle",
		     __builtin_popcountll(sim_get(sim, "forcewake")), NAN, 0, "domains");
	close(fd);
	sim_destroy(sim);
	return EXIT_SUCCESS;
}
