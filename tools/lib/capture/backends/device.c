// SPDX-License-Identifier: MIT
/* Finding the GPUs that a user named, and opening each through its back end. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "base/gpu.h"
#include "base/names.h"
#include "common/c_locale.h"
#include "common/hint.h"
#include "backend.h"
#include "machine.h"

/* Each serves the GPUs of the graphics driver whose name it has. */
static const struct gp_backend *const stock_backends[] = { &gp_i915_backend, &gp_xe_backend, NULL };

static int refuse_empty_machine(void)
{
	if (access(GP_NODE_CLASS_PATH, F_OK))
		return gp_fail(ENOENT,
			       "no GPU has a graphics driver, and the gpuperf driver is not loaded: as root, run 'modprobe gpuperf_pci' for a real GPU or 'modprobe gpuperf_sim' for a simulated one");
	return gp_fail(ENODEV,
		       "the driver has no GPU: as root, run 'gpuperf attach ADDRESS' for a real one or 'gpuperf sim add MODEL' for a simulated one");
}

int gpuperf_device_list(unsigned int indices[GPUPERF_MAX_DEVICES])
{
	struct gp_machine machine;
	int ret = gp_machine_find(&machine);

	if (ret)
		return ret;
	for (size_t i = 0; i < machine.count; i++)
		indices[i] = machine.gpus[i].index;
	gp_machine_release(&machine);
	return machine.count ? (int)machine.count : refuse_empty_machine();
}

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

static int open_through_best(const struct gp_machine_gpu *gpu, struct gpuperf_device **device)
{
	if (gpu->has_node)
		return open_through(&gp_gpuperf_backend, gpu, device);
	for (const struct gp_backend *const *stock = stock_backends; *stock; stock++)
		if (!strcmp((*stock)->name, gpu->card->driver))
			return open_through(*stock, gpu, device);
	return gp_fail(ENOENT, "%s has no counters without the gpuperf driver", gpu->card->driver);
}

int gpuperf_device_open(unsigned int index, struct gpuperf_device **device)
{
	struct gp_machine machine;
	int ret = gp_machine_find(&machine);
	size_t i = 0;

	if (ret)
		return ret;
	while (i < machine.count && machine.gpus[i].index != index)
		i++;
	ret = i < machine.count ? open_through_best(&machine.gpus[i], device) :
	      gp_fail(ENODEV, "there is no GPU %u; 'gpuperf list devices' shows them", index);
	gp_machine_release(&machine);
	return ret;
}

void gpuperf_device_close(struct gpuperf_device *device)
{
	if (!device)
		return;
	if (device->fd >= 0)
		close(device->fd);
	free(device->private);
	free(device->properties);
	free(device->units);
	free(device);
}

/* A container may have been given only some of the machine's GPUs. */
static unsigned int first_usable_gpu(const unsigned int *present, int count)
{
	struct gpuperf_device *device;

	for (int i = 0; count > 1 && i < count; i++) {
		if (!gpuperf_device_open(present[i], &device)) {
			gpuperf_device_close(device);
			return present[i];
		}
	}
	return present[0];
}

/* Returns 1 if the GPU has the name, 0 if not, or a negative errno if it cannot be asked. */
static int gpu_has_name(unsigned int index, const char *name, struct gp_hint *hint)
{
	struct gpuperf_device *device;
	int ret = gpuperf_device_open(index, &device);

	if (ret)
		return ret;
	ret = gp_gpu_matches(&device->gpu, name);
	gp_hint_offer(hint, device->info.platform);
	gp_hint_offer(hint, device->info.chip);
	gp_hint_offer(hint, device->info.address);
	gpuperf_device_close(device);
	return ret;
}

/* Put the GPUs that have @name, or the default one, in @found. Returns how many, or an errno. */
static int find_gpus(const char *name, unsigned int found[GPUPERF_MAX_DEVICES])
{
	int present = gpuperf_device_list(found), count = 0, number;
	struct gp_hint hint = { .typed = name };
	bool unopened = false;
	char *target;

	if (present < 0 || (name && !gp_casecmp(name, "all")))
		return present;
	if (!name) {
		found[0] = first_usable_gpu(found, present);
		return 1;
	}

	/* Follow a by-path link. */
	target = name[0] == '/' ? realpath(name, NULL) : NULL;
	number = gp_gpu_number(target ?: name);
	free(target);

	for (int i = 0; i < present; i++) {
		int ret = number < 0 ? gpu_has_name(found[i], name, &hint) :
				       number == (int)found[i];

		unopened |= ret < 0;
		if (ret > 0)
			found[count++] = found[i];
	}
	if (!count && unopened)
		return gp_fail(ENOENT, "no GPU that opens is '%s'%s; %s", name, hint.text,
			       gpuperf_error());
	return count ?: gp_fail(ENOENT, "there is no GPU '%s'%s; 'gpuperf list devices' shows them",
				name, hint.text);
}

int gpuperf_device_find(const char *name)
{
	unsigned int found[GPUPERF_MAX_DEVICES] = { 0 };
	int count = find_gpus(name, found);

	if (count > 1)
		return gp_fail(EINVAL, "'%s' names %d GPUs; give the number or address of one",
			       name, count);
	return count < 0 ? count : (int)found[0];
}

int gpuperf_device_select(const char *list, unsigned int indices[GPUPERF_MAX_DEVICES])
{
	unsigned int found[GPUPERF_MAX_DEVICES] = { 0 };
	struct gp_names names;
	int count = 0, ret = gp_names_split(list, &names);

	for (size_t i = 0; ret >= 0 && i < (names.count ?: 1); i++) {
		ret = find_gpus(names.count ? names.items[i] : NULL, found);
		for (int f = 0; f < ret; f++) {
			int at = 0;

			while (at < count && indices[at] != found[f])
				at++;
			if (at == count && count < GPUPERF_MAX_DEVICES)
				indices[count++] = found[f];
		}
	}
	gp_names_free(&names);
	return ret < 0 ? ret : count;
}

const struct gpuperf_gpu *gpuperf_device_gpu(const struct gpuperf_device *device)
{
	return &device->gpu;
}

const struct gpuperf_unit_info *gpuperf_device_unit(const struct gpuperf_device *device,
						    size_t index)
{
	return index < device->info.nr_units ? &device->units[index] : NULL;
}

int gpuperf_device_find_unit(const struct gpuperf_device *device, const char *name,
			     const struct gpuperf_unit_info **unit)
{
	struct gp_hint hint = { .typed = name };
	char all[512] = "";

	for (size_t i = 0; (*unit = gpuperf_device_unit(device, i)); i++) {
		if (!gp_casecmp(name, (*unit)->name))
			return 0;
		gp_hint_offer(&hint, (*unit)->name);
		snprintf(all + strlen(all), sizeof(all) - strlen(all), "%s%s", i ? ", " : "",
			 (*unit)->name);
	}
	return gp_fail(ENOENT, "gpuperf%u (%s) has no unit '%s'%s; it has %s%s%s",
		       device->gpu.index, device->info.platform, name, hint.text, all,
		       device->missing_units ? ", and " : "", device->missing_units ?: "");
}

int gpuperf_device_format(const struct gpuperf_device *device, const struct gpuperf_unit_info *unit,
			  uint32_t id, struct gpuperf_format *format)
{
	return device->backend->describe_format(device, unit, id, format);
}

int gpuperf_device_validate(const struct gpuperf_device *device, struct gpuperf_config *config)
{
	struct gpuperf_config whole = { 0 };
	struct gpuperf_stream *stream;
	int ret = device->backend->open(device, &stream);

	if (ret)
		return ret;
	memcpy(&whole, config, GP_SIZE_UP_TO(config, refusal));
	whole.flags |= GPUPERF_CONFIG_VALIDATE;
	ret = device->backend->configure(stream, &whole);
	device->backend->close(stream);

	whole.size = config->size;
	memcpy(config, &whole, GP_SIZE_UP_TO(config, refusal));
	return ret;
}

int gpuperf_device_clock(const struct gpuperf_device *device, const struct gpuperf_unit_info *unit,
			 uint32_t clock, struct gpuperf_clock_pair *pair)
{
	struct gpuperf_clock_pair whole = { .unit = unit->id, .clock = clock };
	int ret = device->backend->clock(device, &whole);

	memcpy(pair, &whole, GP_SIZE_UP_TO(pair, refusal));
	return ret;
}
