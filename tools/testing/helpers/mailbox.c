// SPDX-License-Identifier: GPL-2.0-only
/*
 * mailbox get KEY... | set SETTING...: the truth and knobs of a guest's first
 * emulated PCI GPU. This needs no module, and leaves the GPU's drivers as they are.
 */
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "qemu/mailbox.h"
#include "sim/model/model.h"

static char *map_mailbox(void)
{
	char path[64], *mailbox;
	int fd;

	snprintf(path, sizeof(path), "/sys/bus/pci/devices/0000:01:00.0/resource%d", MAILBOX_BAR);
	fd = open(path, O_RDWR);
	mailbox = mmap(NULL, MAILBOX_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (mailbox == MAP_FAILED)
		errx(1, "cannot map %s: run this as root, under scripts/vm --pci", path);
	return mailbox;
}

static enum model_status call_mailbox(char *mailbox, enum mailbox_command command, const char *text)
{
	snprintf(mailbox + MAILBOX_TEXT, MAILBOX_TEXT_SIZE, "%s", text);
	__atomic_store_n((uint64_t *)(mailbox + MAILBOX_COMMAND), command, __ATOMIC_RELEASE);
	return __atomic_load_n((uint64_t *)(mailbox + MAILBOX_RESULT), __ATOMIC_ACQUIRE);
}

int main(int argc, char **argv)
{
	bool get = argc > 2 && !strcmp(argv[1], "get");
	char *mailbox;

	if (!get && (argc < 3 || strcmp(argv[1], "set")))
		errx(2, "usage: mailbox get KEY... | set SETTING...");

	mailbox = map_mailbox();
	for (int i = 2; i < argc; i++) {
		enum model_status status;

		status = call_mailbox(mailbox, get ? MAILBOX_GET : MAILBOX_SET, argv[i]);
		if (status != MODEL_OK)
			errx(1, "%s: %s", argv[i], model_status_text(status));
		if (get)
			fputs(mailbox + MAILBOX_TEXT, stdout);
	}
	return 0;
}
