// SPDX-License-Identifier: GPL-2.0-only
/*
 * Hot removal in mid-stream, in real time. Each test uses up one of its guest's
 * devices. Meteor Lake also has its page table written past the BAR.
 *
 * vm: --pci mtl --pci bmg --pci navi48
 */
#include <poll.h>

#include <kselftest_harness.h>

#include "lib/pci.h"
#include "lib/tally.h"

#define TIMEOUT_S	180

FIXTURE(pci) {
	struct tally tally;
};

FIXTURE_VARIANT(pci) {
	const char *spec, *id;
};

FIXTURE_VARIANT_ADD(pci, mtl) { "mtl", "gpu0" };
FIXTURE_VARIANT_ADD(pci, bmg_xe) { "bmg,owner=xe", "gpu1" };
FIXTURE_VARIANT_ADD(pci, navi48) { "navi48", "gpu2" };

FIXTURE_SETUP(pci)
{
}

/* No GPU is left to ask for violations. QEMU prints them, which fails the run. */
FIXTURE_TEARDOWN(pci)
{
}

/* Repeating the greeting is an error that does no harm. Replies are not needed. */
static void remove_device(const char *id)
{
	int qmp = open("/dev/virtio-ports/qmp", O_RDWR);

	REQUIRE(dprintf(qmp, "{\"execute\": \"qmp_capabilities\"}\n") > 0);
	REQUIRE(dprintf(qmp, "{\"execute\": \"device_del\", \"arguments\": {\"id\": \"%s\"}}\n",
			id) > 0);
}

TEST_F_TIMEOUT(pci, device_del, TIMEOUT_S)
{
	struct sim *sim = sim_create("%s,clock=real", variant->spec);
	struct gpuperf_config config = stream_config(sim, 0);
	struct pci_address address = pci_address(sim);
	struct pollfd file = { .events = POLLIN };
	struct stream_map map;

	file.fd = stream_start(sim, &config);
	map = stream_map(stream_attach(sim, 0));
	tally_init(&self->tally, file.fd);
	while (!self->tally.records) {
		ASSERT_EQ(1, poll(&file, 1, -1));
		ASSERT_EQ(EAGAIN, tally_read(&self->tally));
	}

	remove_device(variant->id);
	file.events = 0;
	ASSERT_EQ(1, poll(&file, 1, -1));
	EXPECT_TRUE(file.revents & POLLHUP);
	EXPECT_EQ(ENODEV, tally_read(&self->tally));
	pci_await("", PCI_DEVICES "%s/vendor", address.text);
	EXPECT_EQ(GPUPERF_STATE_GONE, map.view.control->state);
}

TEST_HARNESS_MAIN
