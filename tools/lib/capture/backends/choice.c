// SPDX-License-Identifier: MIT
/* Opening a GPU through the best back end that it offers, and saying what would give more. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "base/error.h"
#include "backend.h"
#include "machine.h"

/* Each serves the GPUs of the graphics driver whose name it has. */
static const struct gp_backend *const stock_backends[] = { &gp_i915_backend, &gp_xe_backend };

static int open_through(const struct gp_backend *backend, const struct gp_machine_gpu *gpu,
			struct gpuperf_device **result)
{
	struct gpuperf_device *device = malloc(sizeof(*device));
	const struct gp_card card = gpu->card ? *gpu->card : (struct gp_card){ 0 };
	int ret;

	if (!device)
		return gp_no_memory();
	*device = (struct gpuperf_device){
		.backend = backend,
		.card = card,
		.fd = -1,
		.gpu = { .index = gpu->index, .info = &device->info },
		.info = {
			.size = sizeof(device->info),
			.flags = card.simulated ? GPUPERF_DEVICE_SIMULATED : 0,
			.vendor_id = card.vendor_id,
			.device_id = card.device_id,
			.revision = card.revision,
		},
	};
	memcpy(device->info.address, card.address, sizeof(card.address));

	ret = backend->describe(device);
	if (ret) {
		gpuperf_device_close(device);
		return ret;
	}
	device->gpu.properties = device->properties;
	*result = device;
	return 0;
}

int gp_machine_open_drm(const struct gp_machine_gpu *gpu, struct gpuperf_device **device)
{
	if (!gpu->card)
		return gp_fail(ENOENT, "gpuperf%u has no graphics driver", gpu->index);
	return open_through(&gp_drm_backend, gpu, device);
}

/* Such as "run 'sudo gpuperf attach card0'". */
static struct gpuperf_text attach_advice(const struct gp_card *card)
{
	struct gpuperf_text advice;

	snprintf(advice.text, sizeof(advice.text), "%s'sudo gpuperf attach %.12s'",
		 access(GP_PCI_HOST_PATH, F_OK) ?
		 "install gpuperf-dkms, then run 'sudo modprobe gpuperf_pci' and " : "run ",
		 card->name);
	return advice;
}

static int open_for_counters(const struct gp_machine_gpu *gpu, struct gpuperf_device **device)
{
	const struct gp_card *card = gpu->card;

	if (gpu->has_node)
		return open_through(&gp_gpuperf_backend, gpu, device);
	for (size_t i = 0; i < GP_COUNT(stock_backends); i++)
		if (!strcmp(stock_backends[i]->name, card->driver))
			return open_through(stock_backends[i], gpu, device);

	if (!gp_pci_can_attach(card->vendor_id, card->device_id))
		return gp_fail(ENODEV, "gpuperf cannot read the counters of this %s GPU",
			       card->driver);
	return gp_fail(ENODEV, "the counters of this GPU need the gpuperf driver: %s",
		       attach_advice(card).text);
}

int gp_machine_open(const struct gp_machine_gpu *gpu, struct gpuperf_device **device)
{
	struct gp_failure shortfall = { 0 };
	int ret = gp_failure_keep(&shortfall, open_for_counters(gpu, device));

	if (!ret || ret == -ENOMEM || !gpu->card)
		return ret;
	ret = gp_machine_open_drm(gpu, device);
	if (!ret)
		(*device)->shortfall = shortfall;
	return ret;
}

int gp_device_check_privilege(const struct gpuperf_device *device)
{
	struct gpuperf_config config = { .size = sizeof(config) };

	if (device->backend == &gp_drm_backend)
		return 0;
	return gpuperf_device_validate(device, &config) == -EACCES ? -EACCES : 0;
}

const char *gpuperf_device_backend(const struct gpuperf_device *device)
{
	return device->backend->name;
}

const char *gpuperf_device_card(const struct gpuperf_device *device, const char **driver)
{
	bool has_card = device->card.name[0];

	if (driver)
		*driver = has_card ? device->card.driver : NULL;
	return has_card ? device->card.name : NULL;
}

const char *gpuperf_device_next_step(const struct gpuperf_device *device)
{
	static __thread char text[sizeof(device->shortfall.message)];

	if (device->backend == &gp_drm_backend)
		return device->shortfall.error ? device->shortfall.message : NULL;
	if (gp_device_check_privilege(device)) {
		snprintf(text, sizeof(text), "%s", gpuperf_error());
		return text;
	}
	if (device->backend == &gp_gpuperf_backend)
		return NULL;
	snprintf(text, sizeof(text),
		 "the gpuperf driver adds shared readers, exact loss and markers: %s",
		 attach_advice(&device->card).text);
	return text;
}
