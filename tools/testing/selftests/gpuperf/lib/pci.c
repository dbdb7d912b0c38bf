// SPDX-License-Identifier: GPL-2.0-only

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pci.h"

#define PATIENCE_MS	60000

struct pci_address pci_address(struct sim *sim)
{
	char *reply = sim_get_text(sim, "pci_address");
	struct pci_address address;

	snprintf(address.text, sizeof(address.text), "%.*s", (int)strcspn(reply, "\n"), reply);
	free(reply);
	return address;
}

void pci_write(const char *text, const char *path_format, ...)
{
	char path[PATH_MAX];
	int fd;
	va_list args;

	va_start(args, path_format);
	vsnprintf(path, sizeof(path), path_format, args);
	va_end(args);
	fd = open(path, O_WRONLY);
	stream_require(fd >= 0 && write(fd, text, strlen(text)) > 0, path, __FILE__, __LINE__);
	close(fd);
}

const char *pci_read(const char *path_format, ...)
{
	static char line[256];
	char path[PATH_MAX];
	FILE *file;
	va_list args;

	va_start(args, path_format);
	vsnprintf(path, sizeof(path), path_format, args);
	va_end(args);
	file = fopen(path, "r");
	if (!file || !fgets(line, sizeof(line), file))
		line[0] = '\0';
	if (file)
		fclose(file);
	line[strcspn(line, "\n")] = '\0';
	return line;
}

const char *pci_driver(const char *address)
{
	const char *line = pci_read(PCI_DEVICES "%s/uevent", address);

	return strncmp(line, "DRIVER=", strlen("DRIVER=")) ? "" : line + strlen("DRIVER=");
}

bool pci_is_attached(const char *address)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), PCI_DEVICES "%s/gpuperf", address);
	return !access(path, F_OK);
}

long pci_interrupts(const char *address)
{
	FILE *file = fopen("/proc/interrupts", "r");
	char line[512], name[64];
	long count = -1;

	REQUIRE(file);
	snprintf(name, sizeof(name), "gpuperf:%s", address);
	while (count < 0 && fgets(line, sizeof(line), file)) {
		char *at = strchr(line, ':'), *end;

		if (!at || !strstr(line, name) || !strstr(line, "MSI"))
			continue;
		for (count = 0, end = at + 1; end != at; count += strtol(at, &end, 10))
			at = end;
	}
	fclose(file);
	return count;
}

void pci_await(const char *line, const char *path_format, ...)
{
	char path[PATH_MAX];
	va_list args;

	va_start(args, path_format);
	vsnprintf(path, sizeof(path), path_format, args);
	va_end(args);
	for (int ms = 0; strcmp(pci_read("%s", path), line); ms += 10) {
		stream_require(ms < PATIENCE_MS, path, __FILE__, __LINE__);
		usleep(10000);
	}
}
