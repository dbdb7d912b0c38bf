// SPDX-License-Identifier: GPL-2.0-only
/* Calls to the QEMU device's side channel, from any context. */
#include <linux/io.h>

#include "rig.h"

static DEFINE_SPINLOCK(mailbox_lock);

/* NULL for anything but the QEMU device. */
void __iomem *mailbox_open(struct pci_dev *pdev)
{
	if (pdev->subsystem_vendor != PCI_SUBVENDOR_ID_REDHAT_QUMRANET ||
	    pdev->class >> 8 != PCI_CLASS_DISPLAY_OTHER ||
	    pci_resource_len(pdev, MAILBOX_BAR) != MAILBOX_SIZE)
		return NULL;
	return pci_iomap(pdev, MAILBOX_BAR, 0);
}

static u64 execute(void __iomem *mailbox, enum mailbox_command command)
{
	writeq(command, mailbox + MAILBOX_COMMAND);
	return readq(mailbox + MAILBOX_RESULT);
}

u64 mailbox_call(void __iomem *mailbox, enum mailbox_command command, u64 first, u64 second)
{
	guard(spinlock_irqsave)(&mailbox_lock);
	writeq(first, mailbox + MAILBOX_ARGUMENT);
	writeq(second, mailbox + MAILBOX_ARGUMENT2);
	return execute(mailbox, command);
}

u64 mailbox_text(void __iomem *mailbox, enum mailbox_command command, const char *text,
		 char *reply, size_t size)
{
	u64 result;

	guard(spinlock_irqsave)(&mailbox_lock);
	memcpy_toio(mailbox + MAILBOX_TEXT, text, strnlen(text, MAILBOX_TEXT_SIZE - 1) + 1);
	result = execute(mailbox, command);
	for (size_t i = 0; i < size; i++) {
		reply[i] = i < size - 1 ? readb(mailbox + MAILBOX_TEXT + i) : '\0';
		if (!reply[i])
			break;
	}
	return result;
}

/* 0 if there is no such key. */
u64 mailbox_value(void __iomem *mailbox, const char *key)
{
	char reply[24];
	u64 value;

	if (mailbox_text(mailbox, MAILBOX_GET, key, reply, sizeof(reply)) != MODEL_OK)
		return 0;
	return kstrtou64(reply, 10, &value) ? 0 : value;
}
