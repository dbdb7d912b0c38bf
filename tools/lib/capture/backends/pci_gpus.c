// SPDX-License-Identifier: MIT
/* The display controllers on PCI, with a driver or without. sysfs has these facts at hand. */

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <gpuperf/intel_platforms.h>
#include <gpuperf/pci.h>

#include "backend.h"
#include "base/error.h"
#include "common/attribute.h"
#include "metrics/xml.h"

#define DISPLAY_CLASS 0x03

/* Only the driver can tell which of AMD's dies it knows. */
bool gp_pci_can_attach(uint16_t vendor_id, uint16_t device_id)
{
	return vendor_id == GP_AMD_VENDOR_ID ||
	       (vendor_id == GPUPERF_INTEL_VENDOR_ID && gpuperf_intel_die(device_id));
}

static unsigned long read_hexadecimal(const char *folder, const char *name)
{
	char text[16];

	gp_attribute_read(text, sizeof(text), "%s/%s", folder, name);
	return strtoul(text, NULL, 16);
}

static void describe_pci_gpu(const char *folder, struct gpuperf_pci_gpu *gpu)
{
	const struct gpuperf_intel_die *die;
	char node[96];

	*gpu = (struct gpuperf_pci_gpu){
		.vendor_id = read_hexadecimal(folder, "vendor"),
		.device_id = read_hexadecimal(folder, "device"),
	};
	snprintf(gpu->address, sizeof(gpu->address), "%s", basename(folder));
	gp_link_name(gpu->driver, sizeof(gpu->driver), "%s/driver", folder);
	die = gpu->vendor_id == GPUPERF_INTEL_VENDOR_ID ? gpuperf_intel_die(gpu->device_id) : NULL;
	snprintf(gpu->platform, sizeof(gpu->platform), "%s",
		 die ? gpuperf_intel_platform(die)->name : "");

	snprintf(node, sizeof(node), "%s/gpuperf", folder);
	gpu->flags = (gp_pci_can_attach(gpu->vendor_id, gpu->device_id) ? GPUPERF_PCI_KNOWN : 0) |
		     (access(node, F_OK) ? 0 : GPUPERF_PCI_ATTACHED);
}

int gpuperf_pci_gpus(struct gpuperf_pci_gpu gpus[GPUPERF_MAX_DEVICES])
{
	glob_t found;
	int count = 0;

	if (glob("/sys/bus/pci/devices/*", 0, NULL, &found) == GLOB_NOSPACE)
		count = gp_no_memory();
	for (size_t i = 0; count >= 0 && count < GPUPERF_MAX_DEVICES && i < found.gl_pathc; i++)
		if (read_hexadecimal(found.gl_pathv[i], "class") >> 16 == DISPLAY_CLASS)
			describe_pci_gpu(found.gl_pathv[i], &gpus[count++]);
	globfree(&found);
	return count;
}
