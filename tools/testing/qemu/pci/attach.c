// SPDX-License-Identifier: GPL-2.0-only
/*
 * Attaching and detaching through the library, and every refusal.
 *
 * vm: --pci dg2 --pci lnl --pci navi31
 */
#include <linux/capability.h>
#include <stdint.h>
#include <sys/syscall.h>

#include <gpuperf/error.h>
#include <gpuperf/pci.h>

#include <kselftest_harness.h>

#include "lib/pci.h"

#define NOBODY	65534

#define EXPECT_REFUSAL(call, error, words)					\
	do {									\
		EXPECT_EQ(-(error), call);					\
		EXPECT_NE(NULL, strstr(gpuperf_error(), words))			\
			TH_LOG("the message was: %s", gpuperf_error());		\
	} while (0)

FIXTURE(pci) {
	struct sim *sim;
	char address[GPUPERF_NAME_SIZE];
};

FIXTURE_SETUP(pci)
{
}

FIXTURE_TEARDOWN(pci)
{
	sim_destroy(self->sim);
}

/* A GPU that gpuperf is not attached to, with the driver that its settings call for. */
static const char *prepare(FIXTURE_DATA(pci) * self, const char *spec)
{
	sim_destroy(self->sim);
	self->sim = sim_prepare("%s,clock=real", spec);
	strcpy(self->address, pci_address(self->sim).text);
	pci_write(self->address, "/sys/bus/pci/drivers_probe");
	return self->address;
}

static struct gpuperf_device_info describe(int index)
{
	struct gpuperf_device_info info = { .size = sizeof(info) };
	char node[32];
	int fd;

	snprintf(node, sizeof(node), "/dev/gpuperf%d", index);
	fd = open(node, O_RDWR);
	REQUIRE(!ioctl(fd, GPUPERF_IOC_DEVICE_INFO, &info));
	close(fd);
	return info;
}

TEST_F(pci, never_attaches_by_itself)
{
	const char *address = prepare(self, "dg2");

	pci_write("8086 56a0", PCI_DRIVERS "gpuperf/new_id");
	pci_write("8086 56a0", PCI_DRIVERS "gpuperf/remove_id");
	EXPECT_STREQ("", pci_driver(address));
	EXPECT_FALSE(pci_is_attached(address));
	EXPECT_EQ(0, sim_get(self->sim, "reads") + sim_get(self->sim, "writes"));
}

TEST_F(pci, becomes_the_sole_driver)
{
	const char *address = prepare(self, "dg2");
	struct gpuperf_device_info info = describe(gpuperf_pci_attach(address));

	EXPECT_EQ(GPUPERF_DEVICE_SIMULATED, info.flags);
	EXPECT_STREQ(address, info.address);
	EXPECT_STREQ("gpuperf", pci_driver(address));
	EXPECT_EQ(0, pci_interrupts(address));
	EXPECT_REFUSAL(gpuperf_pci_attach(address), EEXIST, "attached already");

	EXPECT_EQ(0, gpuperf_pci_detach(address));
	EXPECT_STREQ("", pci_driver(address));
	EXPECT_STREQ("0", pci_read(PCI_DEVICES "%s/enable", address));
	EXPECT_EQ(-1, pci_interrupts(address));
	EXPECT_REFUSAL(gpuperf_pci_detach(address), ENOENT, "not attached");
}

TEST_F(pci, leaves_an_owner_bound)
{
	static const char *const cases[][2] = {
		{ "dg2,owner=i915", "i915" }, { "lnl,owner=xe", "xe" }, { "navi31", "amdgpu" }
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const char *address = prepare(self, cases[i][0]);

		EXPECT_EQ(GPUPERF_DEVICE_SIMULATED | GPUPERF_DEVICE_SHARED,
			  describe(gpuperf_pci_attach(address)).flags);
		EXPECT_EQ(-1, pci_interrupts(address));
		EXPECT_REFUSAL(gpuperf_pci_attach(address), EEXIST, "attached already");
		EXPECT_EQ(0, gpuperf_pci_detach(address));
		EXPECT_FALSE(pci_is_attached(address));
		EXPECT_STREQ(cases[i][1], pci_driver(address));
	}
}

TEST_F(pci, takes_an_address_as_people_write_it)
{
	static const char *const spellings[] = { "01:00.0", " 0000:01:00.0\r\n", "1:0.0" };

	ASSERT_STREQ("0000:01:00.0", prepare(self, "dg2"));
	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++) {
		EXPECT_LE(0, gpuperf_pci_attach(spellings[i]));
		EXPECT_EQ(0, gpuperf_pci_detach(spellings[i]));
	}
	EXPECT_REFUSAL(gpuperf_pci_attach("00:1F.0"), ENODEV, "0000:00:1f.0: this is not");
	EXPECT_REFUSAL(gpuperf_pci_attach("fe:00.0"), ENODEV, "no PCI device");
	EXPECT_REFUSAL(gpuperf_pci_attach("card0"), EINVAL, "not a PCI address");
	EXPECT_REFUSAL(gpuperf_pci_detach("01:00.0/.."), EINVAL, "not a PCI address");
}

TEST_F(pci, refuses_what_is_unsafe)
{
	static const struct {
		const char *spec, *words;
		int error;
	} cases[] = {
		{ "dg2,owner=i915,reg.0xc000=1", "GuC", EOPNOTSUPP },
		{ "lnl,owner=i915", "use xe", EOPNOTSUPP },
		{ "lnl,owner=xe,reg.0x1901f8=1", "virtual function", EOPNOTSUPP },
		{ "dg2,gone", "all ones", EIO },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const char *address = prepare(self, cases[i].spec);

		EXPECT_REFUSAL(gpuperf_pci_attach(address), cases[i].error, cases[i].words);
		EXPECT_FALSE(pci_is_attached(address));
		EXPECT_STRNE("gpuperf", pci_driver(address));
	}
}

/* The core is powered down, and the model calls any access to it a violation. */
TEST_F(pci, learns_a_radeon_from_amdgpu_alone)
{
	const char *address = prepare(self, "navi31,se_mask=0x3b,fused_wgps.4.1=2");
	struct gpuperf_property properties[64];
	struct gpuperf_topology topology = {
		.size = sizeof(topology),
		.nr_properties = ARRAY_SIZE(properties),
		.properties = (uintptr_t)properties,
	};
	__u64 values[GPUPERF_PROP_BLOCK_INSTANCES + 1] = {};
	char node[32];
	int fd;

	snprintf(node, sizeof(node), "/dev/gpuperf%d", gpuperf_pci_attach(address));
	fd = open(node, O_RDWR);
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_TOPOLOGY, &topology));
	for (__u32 i = 0; i < topology.nr_properties; i++)
		if (properties[i].id < ARRAY_SIZE(values))
			values[properties[i].id] = properties[i].value;
	EXPECT_EQ(0x3b, values[GPUPERF_PROP_SE_MASK]);
	EXPECT_EQ(5 * 2 * 8 - 2, values[GPUPERF_PROP_COMPUTE_UNITS]);
	EXPECT_EQ(1, sim_get(self->sim, "core_off"));
	close(fd);
}

TEST_F(pci, refuses_amd_without_amdgpu)
{
	const char *address = prepare(self, "navi31");

	pci_write(address, PCI_DRIVERS "amdgpu/unbind");
	EXPECT_REFUSAL(gpuperf_pci_attach(address), EOPNOTSUPP, "beside amdgpu");
}

TEST_F(pci, refuses_beside_another_driver)
{
	const char *address = prepare(self, "dg2");

	pci_write("stranger", PCI_DEVICES "%s/driver_override", address);
	EXPECT_REFUSAL(gpuperf_pci_attach(address), EBUSY, "driver_override");
	pci_write(address, PCI_DRIVERS "stranger/bind");
	pci_write("\n", PCI_DEVICES "%s/driver_override", address);
	EXPECT_REFUSAL(gpuperf_pci_attach(address), EBUSY, "none of i915, xe and amdgpu");
}

TEST_F(pci, needs_cap_sys_admin)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct caps[2];
	const char *address = prepare(self, "dg2");

	ASSERT_EQ(0, seteuid(NOBODY));
	EXPECT_REFUSAL(gpuperf_pci_attach(address), EACCES, "run as root");
	ASSERT_EQ(0, seteuid(0));

	ASSERT_EQ(0, syscall(SYS_capget, &header, caps));
	caps[0].effective &= ~CAP_TO_MASK(CAP_SYS_ADMIN);
	ASSERT_EQ(0, syscall(SYS_capset, &header, caps));
	EXPECT_REFUSAL(gpuperf_pci_attach(address), EACCES, "CAP_SYS_ADMIN");
	EXPECT_REFUSAL(gpuperf_pci_detach(address), EACCES, "CAP_SYS_ADMIN");
	EXPECT_FALSE(pci_is_attached(address));
}

TEST_HARNESS_MAIN
