// SPDX-License-Identifier: GPL-2.0-only
/*
 * Suspend to RAM, from which the guest wakes by itself after a moment.
 *
 * Waking resets every device, and Linux's 9p transport does not recover from
 * that. The guest's files come through it, so virtio functions are taken off the
 * bus for the reset, as if they had kept their power.
 */
#include "device.h"

#include "hw/boards.h"
#include "hw/i386/ich9.h"
#include "hw/pci/pci_bus.h"
#include "sysemu/runstate.h"

#define SLEEP_MS	100

static void (*reset_machine)(MachineState *machine);
static PCIBus *root;
static QEMUTimer *alarm_clock;

static void ring(void *unused)
{
	qemu_system_wakeup_request(QEMU_WAKEUP_REASON_OTHER, NULL);
}

static void set_alarm(Notifier *notifier, void *unused)
{
	timer_mod(alarm_clock, qemu_clock_get_ms(QEMU_CLOCK_REALTIME) + SLEEP_MS);
}

/* Debian's SeaBIOS does not bring the ACPI ports back, so no second sleep would work. */
static void reset_keeping_acpi(MachineState *machine)
{
	PCIDevice *lpc = root->devices[PCI_DEVFN(ICH9_LPC_DEV, ICH9_LPC_FUNC)];
	u32 base = pci_get_long(lpc->config + ICH9_LPC_PMBASE);
	u8 control = lpc->config[ICH9_LPC_ACPI_CTRL];

	reset_machine(machine);
	lpc->config_write(lpc, ICH9_LPC_PMBASE, base, sizeof(base));
	lpc->config_write(lpc, ICH9_LPC_ACPI_CTRL, control, sizeof(control));
}

static void wake_up(MachineState *machine)
{
	g_autoptr(GPtrArray) spared = g_ptr_array_new();
	BusState *bus = BUS(root);
	BusChild *child, *next;

	QTAILQ_FOREACH_SAFE(child, &bus->children, sibling, next) {
		PCIDevice *pci = PCI_DEVICE(child->child);

		if (pci_get_word(pci->config + PCI_VENDOR_ID) != PCI_VENDOR_ID_REDHAT_QUMRANET)
			continue;
		QTAILQ_REMOVE(&bus->children, child, sibling);
		root->devices[pci->devfn] = NULL;
		g_ptr_array_add(spared, child);
	}

	reset_keeping_acpi(machine);

	for (unsigned int i = 0; i < spared->len; i++) {
		child = g_ptr_array_index(spared, i);
		QTAILQ_INSERT_TAIL(&bus->children, child, sibling);
		root->devices[PCI_DEVICE(child->child)->devfn] = PCI_DEVICE(child->child);
	}
}

void gpu_prepare_sleep(struct gpu *gpu)
{
	static Notifier suspend = { .notify = set_alarm };
	MachineClass *class = MACHINE_GET_CLASS(qdev_get_machine());

	if (root)
		return;

	root = pci_device_root_bus(&gpu->pci);
	reset_machine = class->wakeup;
	class->wakeup = wake_up;
	alarm_clock = timer_new_ms(QEMU_CLOCK_REALTIME, ring, NULL);
	qemu_register_suspend_notifier(&suspend);
}
