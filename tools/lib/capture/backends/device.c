// SPDX-License-Identifier: MIT
/* Finding the GPUs that a user named, and what an open device tells. */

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

static int refuse_empty_machine(void)
{
	if (access(GP_NODE_CLASS_PATH, F_OK))
		return gp_fail(ENOENT,
			       "no GPU has a graphics driver, and the gpuperf driver is not loaded: as root, run 'modprobe gpuperf_pci' for a real GPU or 'modprobe gpuperf_sim' for a simulated one");
	return gp_fail(ENODEV,
		       "the driver has no GPU: as root, run 'gpuperf attach ADDRESS' for a real one or 'gpuperf sim add MODEL' for a simulated one");
}

static int open_numbered(unsigned int index, struct gpuperf_device **device,
			 int (*open)(const struct gp_machine_gpu *, struct gpuperf_device **))
{
	struct gp_machine machine;
	int ret = gp_machine_find(&machine);
	size_t i = 0;

	if (ret)
		return ret;
	while (i < machine.count && machine.gpus[i].index != index)
		i++;
	ret = i < machine.count ? open(&machine.gpus[i], device) :
	      gp_fail(ENODEV, "there is no GPU %u; 'gpuperf list devices' shows them", index);
	gp_machine_release(&machine);
	return ret;
}

int gpuperf_device_open(unsigned int index, struct gpuperf_device **device)
{
	return open_numbered(index, device, gp_machine_open);
}

int gp_device_open_drm(unsigned int index, struct gpuperf_device **device)
{
	return open_numbered(index, device, gp_machine_open_drm);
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

/* Opening a graphics driver's node would wake the GPU. */
static int open_for_its_names(const struct gp_machine_gpu *gpu, struct gpuperf_device **device)
{
	return gpu->has_node ? gp_machine_open(gpu, device) : gp_machine_open_drm(gpu, device);
}

/* A container may have been given only some of the machine's GPUs. */
static unsigned int first_usable_gpu(const struct gp_machine *machine)
{
	struct gpuperf_device *device;

	for (size_t i = 0; machine->count > 1 && i < machine->count; i++) {
		if (!open_for_its_names(&machine->gpus[i], &device)) {
			gpuperf_device_close(device);
			return machine->gpus[i].index;
		}
	}
	return machine->gpus[0].index;
}

static bool card_has_name(const struct gp_card *card, const char *name)
{
	const char *file = basename(name);

	return !gp_casecmp(file, card->name) || !gp_casecmp(file, basename(card->render_node)) ||
	       !gp_casecmp(name, card->driver);
}

/* Returns 1 if the GPU has the name, 0 if not, or a negative errno if it cannot be asked. */
static int gpu_has_name(const struct gp_machine_gpu *gpu, const char *name, struct gp_hint *hint)
{
	int number = gp_gpu_number(name), ret;
	struct gpuperf_device *device;

	if (!gp_casecmp(name, "all") || (gpu->card && card_has_name(gpu->card, name)))
		return 1;
	if (number >= 0)
		return number == (int)gpu->index;

	ret = open_for_its_names(gpu, &device);
	if (ret)
		return ret;
	ret = gp_gpu_matches(&device->gpu, name);
	gp_hint_offer(hint, device->info.platform);
	gp_hint_offer(hint, device->info.chip);
	gp_hint_offer(hint, device->info.address);
	gpuperf_device_close(device);
	return ret;
}

static int find_named_gpus(const struct gp_machine *machine, const char *name,
			   unsigned int found[GPUPERF_MAX_DEVICES])
{
	/* Follow a by-path link. */
	char *target = name[0] == '/' ? realpath(name, NULL) : NULL;
	struct gp_hint hint = { .typed = name };
	bool unopened = false;
	int count = 0;

	for (size_t i = 0; i < machine->count; i++) {
		int ret = gpu_has_name(&machine->gpus[i], target ?: name, &hint);

		unopened |= ret < 0;
		if (ret > 0)
			found[count++] = machine->gpus[i].index;
	}
	free(target);
	if (!count && unopened)
		return gp_fail(ENOENT, "no GPU that opens is '%s'%s; %s", name, hint.text,
			       gpuperf_error());
	return count ?: gp_fail(ENOENT, "there is no GPU '%s'%s; 'gpuperf list devices' shows them",
				name, hint.text);
}

/* Put the GPUs that have @name, or the default one, in @found. Returns how many, or an errno. */
static int find_gpus(const char *name, unsigned int found[GPUPERF_MAX_DEVICES])
{
	struct gp_machine machine;
	int ret = gp_machine_find(&machine);

	if (ret)
		return ret;
	if (!machine.count) {
		ret = refuse_empty_machine();
	} else if (name) {
		ret = find_named_gpus(&machine, name, found);
	} else {
		found[0] = first_usable_gpu(&machine);
		ret = 1;
	}
	gp_machine_release(&machine);
	return ret;
}

int gpuperf_device_list(unsigned int indices[GPUPERF_MAX_DEVICES])
{
	return find_gpus("all", indices);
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
