// SPDX-License-Identifier: GPL-2.0-only
/*
 * The model's media units, programmed and read by xe. IGT has no set for them on
 * Lunar Lake, so this opens xe's streams itself.
 *
 * slow vm: --pci lnl,driver=xe --kernel newest
 */
#include <stdint.h>

#include <kselftest_harness.h>
#include <xe_drm.h>

#include "lib/client.h"
#include "lib/pci.h"

#define POWER		PCI_DEVICES "0000:01:00.0/power/control"

/* 6.8 ms at 19.2 MHz. */
#define EXPONENT	16
#define PERIOD_TICKS	(2 << EXPONENT)
#define FORMAT		(DRM_XE_OA_FMT_TYPE_OAM_MPEC | 1 << 8)
#define COUNTERS	8

/* MPEC8u64_B8_C8 */
struct report {
	__u64 id;
	__u64 timestamp:56;
	__u64 context;
	__u64 clocks;
	__u64 mpec[COUNTERS];
	__u32 rest[24];
};

FIXTURE(media) {
	struct sim *sim;
	struct client client;
	__u64 set;
};

/* xe numbers the units from the OAG's 0, and the model from oam0. */
FIXTURE_VARIANT(media) {
	unsigned int oam;
	__u32 event_select;
};

FIXTURE_VARIANT_ADD(media, sag) { 0, 0x393200 };
FIXTURE_VARIANT_ADD(media, scmi0) { 1, 0x394200 };

static int observe(struct client *client, __u64 operation, const void *argument)
{
	struct drm_xe_observation_param param = {
		.observation_type = DRM_XE_OBSERVATION_TYPE_OA,
		.observation_op = operation,
		.param = (uintptr_t)argument,
	};

	return ioctl(client->fd, DRM_IOCTL_XE_OBSERVATION, &param);
}

FIXTURE_SETUP(media)
{
	const __u32 writes[] = { variant->event_select, 1 };
	struct drm_xe_oa_config set = { .n_regs = 1, .regs_ptr = (uintptr_t)writes };
	int id;

	pci_write("on", POWER);
	self->sim = sim_create("lnl,clock=real,load=0");
	client_open(&self->client, NULL);
	memcpy(set.uuid, "6d656469-6100-4000-8000-000000000000", sizeof(set.uuid));
	id = observe(&self->client, DRM_XE_OBSERVATION_OP_ADD_CONFIG, &set);
	ASSERT_LT(0, id);
	self->set = id;
}

FIXTURE_TEARDOWN(media)
{
	observe(&self->client, DRM_XE_OBSERVATION_OP_REMOVE_CONFIG, &self->set);
	client_close(&self->client);
	sim_destroy(self->sim);
	pci_write("auto", POWER);
}

static int open_stream(struct client *client, unsigned int unit, __u64 set)
{
	struct drm_xe_ext_set_property properties[] = {
		{ .property = DRM_XE_OA_PROPERTY_OA_UNIT_ID, .value = unit },
		{ .property = DRM_XE_OA_PROPERTY_SAMPLE_OA, .value = true },
		{ .property = DRM_XE_OA_PROPERTY_OA_METRIC_SET, .value = set },
		{ .property = DRM_XE_OA_PROPERTY_OA_FORMAT, .value = FORMAT },
		{ .property = DRM_XE_OA_PROPERTY_OA_PERIOD_EXPONENT, .value = EXPONENT },
	};

	for (size_t i = 1; i < ARRAY_SIZE(properties); i++)
		properties[i - 1].base.next_extension = (uintptr_t)&properties[i];
	return observe(client, DRM_XE_OBSERVATION_OP_STREAM_OPEN, properties);
}

TEST_F(media, totals_equal_the_truth)
{
	int fd = open_stream(&self->client, 1 + variant->oam, self->set);
	struct report first, last;
	__u64 reports;

	ASSERT_LE(0, fd);
	ASSERT_EQ(sizeof(first), read(fd, &first, sizeof(first)));
	sim_set(self->sim, "load=50");
	usleep(20000);
	sim_set(self->sim, "load=0");

	/* The counters stand still from the next report on. */
	reports = sim_get(self->sim, "reports.oam%u", variant->oam) + 1;
	for (__u64 i = 1; i < reports; i++)
		ASSERT_EQ(sizeof(last), read(fd, &last, sizeof(last)));
	close(fd);

	EXPECT_EQ(sim_get(self->sim, "first_ticks.oam%u", variant->oam), first.timestamp + 0ULL);
	EXPECT_EQ((reports - 1) * PERIOD_TICKS, last.timestamp - first.timestamp + 0ULL);
	for (int n = 0; n < COUNTERS; n++) {
		EXPECT_LT(first.mpec[n], last.mpec[n]);
		EXPECT_EQ(sim_get(self->sim, "total.oam%u.PEC%d", variant->oam, n),
			  last.mpec[n] - first.mpec[n]);
	}
}

TEST_HARNESS_MAIN
