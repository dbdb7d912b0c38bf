// SPDX-License-Identifier: GPL-2.0-only
/*
 * Following what happens to a GPU that gpuperf may not be the driver of.
 *
 * Each of these notifiers runs before any driver hears of the event, and the one
 * for waking runs after all have. So the owner has the GPU powered, and its DMA
 * mappings whole, whenever a unit stops or starts. The sole driver needs no more.
 */

#include <linux/module.h>
#include <linux/reboot.h>
#include <linux/suspend.h>

#include "pci.h"

/* Hot removal unbinds the driver too, and the driver may be gpuperf. */
static int bus_event(struct notifier_block *block, unsigned long event, void *dev)
{
	if (event == BUS_NOTIFY_UNBIND_DRIVER)
		gpuperf_pci_remove(to_pci_dev(dev));
	return NOTIFY_DONE;
}

static int sleep_event(struct notifier_block *block, unsigned long event, void *unused)
{
	gpuperf_pci_set_sleeping(event == PM_SUSPEND_PREPARE || event == PM_HIBERNATION_PREPARE ||
				 event == PM_RESTORE_PREPARE);
	return NOTIFY_DONE;
}

/* A kernel that kexec starts must not find a GPU writing to its memory. */
static int reboot_event(struct notifier_block *block, unsigned long event, void *unused)
{
	gpuperf_pci_set_sleeping(true);
	return NOTIFY_DONE;
}

static struct notifier_block bus_notifier = { .notifier_call = bus_event };
static struct notifier_block reboot_notifier = { .notifier_call = reboot_event };

/* xe has such a notifier too, which evicts its buffers. Units stop before that. */
static struct notifier_block sleep_notifier = { .notifier_call = sleep_event, .priority = 1 };

static void unregister_notifiers(void)
{
	unregister_reboot_notifier(&reboot_notifier);
	unregister_pm_notifier(&sleep_notifier);
	bus_unregister_notifier(&pci_bus_type, &bus_notifier);
}

static int __init gpuperf_pci_init(void)
{
	int err = bus_register_notifier(&pci_bus_type, &bus_notifier) ?:
		  register_pm_notifier(&sleep_notifier) ?:
		  register_reboot_notifier(&reboot_notifier) ?:
		  pci_register_driver(&gpuperf_pci_driver);

	if (err)
		unregister_notifiers();
	return err;
}
module_init(gpuperf_pci_init);

static void __exit gpuperf_pci_exit(void)
{
	pci_unregister_driver(&gpuperf_pci_driver);
	gpuperf_pci_remove(NULL);
	unregister_notifiers();
}
module_exit(gpuperf_pci_exit);

MODULE_DESCRIPTION("gpuperf on PCI GPUs");
MODULE_LICENSE("GPL");
