// SPDX-License-Identifier: MIT
/* gpuperf attach and detach: real GPUs. */

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include <gpuperf/intel_platforms.h>

#include "cli.h"

/* Attaching a GPU renumbers the others, so names become addresses first. */
struct addresses {
	char items[GPUPERF_MAX_DEVICES][GPUPERF_NAME_SIZE];
	int count;
};

static void add_address(struct addresses *addresses, const char *address)
{
	for (int i = 0; i < addresses->count; i++)
		if (!strcmp(addresses->items[i], address))
			return;
	if (addresses->count < GPUPERF_MAX_DEVICES)
		snprintf(addresses->items[addresses->count++], GPUPERF_NAME_SIZE, "%s", address);
}

/* This reaches the GPUs with no driver. "all" takes those whose flags are exactly @flags. */
static void add_pci_gpus(struct addresses *addresses, const char *name, uint32_t flags)
{
	struct gpuperf_pci_gpu gpus[GPUPERF_MAX_DEVICES];
	int count = gpuperf_pci_gpus(gpus);

	for (int i = 0; i < count; i++) {
		const struct gpuperf_pci_gpu *gpu = &gpus[i];

		if (!strcasecmp(name, "all") ? gpu->flags == flags :
		    !strcasecmp(name, pci_id_text(gpu->vendor_id, gpu->device_id).text) ||
		    (*name && !strcasecmp(name, gpu->platform)))
			add_address(addresses, gpu->address);
	}
}

static void add_listed_gpus(struct addresses *addresses, const char *name)
{
	unsigned int indices[GPUPERF_MAX_DEVICES];
	int count = name[strspn(name, ", \t")] ? gpuperf_device_select(name, indices) : 0;
	struct gpuperf_device *device;

	for (int i = 0; i < count; i++) {
		if (gpuperf_device_open(indices[i], &device))
			continue;
		add_address(addresses, gpuperf_device_gpu(device)->info->address);
		gpuperf_device_close(device);
	}
}

/* One GPU's refusal does not stop the others. */
static int change_gpus(const char *name, uint32_t flags, int (*change)(const char *address))
{
	static struct addresses addresses;
	bool all = !strcasecmp(name, "all");
	int status = EXIT_SUCCESS;

	/* The library reads an address in any spelling, and explains one that is wrong. */
	if (strchr(name, '.') && !strchr(name, '/') && !strchr(name, ','))
		return change(name);

	add_pci_gpus(&addresses, name, flags);
	if (!all)
		add_listed_gpus(&addresses, name);
	if (!addresses.count && !all)
		return fail("'%s' is not a PCI address, all, or a GPU that 'gpuperf list' shows",
			    name);
	if (!addresses.count)
		say(flags & GPUPERF_PCI_ATTACHED ? "no GPU is attached" :
		    "no GPU is left to attach; 'gpuperf list' shows them");

	for (int i = 0; i < addresses.count; i++)
		status |= change(addresses.items[i]);
	return status;
}

static int attach_gpu(const char *address)
{
	int index = gpuperf_pci_attach(address);

	if (index < 0)
		return fail_library();
	printf("/dev/gpuperf%d\n", index);
	return EXIT_SUCCESS;
}

static int detach_gpu(const char *address)
{
	return gpuperf_pci_detach(address) ? fail_library() : EXIT_SUCCESS;
}

#define LASTING_NAMES \
	"an address, a PCI id (1002:744c), an Intel platform (dg2), a driver (amdgpu) or all"

struct candidate {
	struct gpuperf_pci_gpu gpu;
	bool listed;
};

/* Whether @text has @form, in which each 'x' stands for a hexadecimal number, put in @numbers. */
static bool has_form(const char *text, const char *form, unsigned long *numbers)
{
	for (char *end; *form; form++, text = end) {
		if (*form == 'x' ? !isxdigit((unsigned char)*text) : *text != *form)
			return false;
		if (*form == 'x')
			*numbers++ = strtoul(text, &end, 16);
		else
			end = (char *)text + 1;
	}
	return !*text;
}

/* AMD's dies are not among these, since only attaching tells which one a GPU has. */
static bool is_platform_or_driver(const char *name)
{
	for (struct gpuperf_intel_die die = { 0 }; die.platform < GPUPERF_INTEL_PLATFORMS;
	     die.platform++)
		if (!strcasecmp(name, gpuperf_intel_platform(&die)->name))
			return true;
	return !strcasecmp(name, "i915") || !strcasecmp(name, "xe") || !strcasecmp(name, "amdgpu");
}

/* A name may be that of a GPU which is not here, but not one that can never match, or card0. */
static int match_listed_name(const char *name, void *data)
{
	struct candidate *candidate = data;
	const struct gpuperf_pci_gpu *gpu = &candidate->gpu;
	unsigned long own[4], part[4] = { 0 };

	if (has_form(name, "x:x.x", part + 1) || has_form(name, "x:x:x.x", part))
		candidate->listed |= has_form(gpu->address, "x:x:x.x", own) &&
				     !memcmp(own, part, sizeof(own));
	else if ((has_form(name, "x:x", part) || has_form(name, "[x:x]", part)) && part[0] > 0xff)
		candidate->listed |= part[0] == gpu->vendor_id && part[1] == gpu->device_id;
	else if (is_platform_or_driver(name))
		candidate->listed |= !strcasecmp(name, gpu->platform) ||
				     !strcasecmp(name, gpu->driver);
	else if (!strcasecmp(name, "all"))
		candidate->listed = true;
	else
		return fail("'%s' cannot name a GPU at boot; list %s", name, LASTING_NAMES);
	return EXIT_SUCCESS;
}

static int attach_if_listed(const char *address, const char *path)
{
	struct gpuperf_pci_gpu gpus[GPUPERF_MAX_DEVICES];
	int count = gpuperf_pci_gpus(gpus), status;
	struct candidate candidate;

	while (count > 0 && strcasecmp(gpus[count - 1].address, address) != 0)
		count--;
	if (count <= 0)
		return fail("--if-listed takes a GPU's full PCI address, not '%s'", address);

	candidate = (struct candidate){ gpus[count - 1] };
	status = read_listed_names(path, match_listed_name, &candidate);
	if (candidate.listed && !(candidate.gpu.flags & GPUPERF_PCI_ATTACHED))
		status |= attach_gpu(address);
	return status;
}

static int run_attach(struct options *options)
{
	if (options->list_file)
		return attach_if_listed(options->args[0], options->list_file);
	return change_gpus(options->args[0], GPUPERF_PCI_KNOWN, attach_gpu);
}

static int run_detach(struct options *options)
{
	return change_gpus(options->args[0], GPUPERF_PCI_KNOWN | GPUPERF_PCI_ATTACHED, detach_gpu);
}

const struct verb attach_verb = {
	.name = "attach",
	.operands = "GPU",
	.summary = "Put a GPU, or all, under the gpuperf driver",
	.examples = "  sudo gpuperf attach all\n"
		    "  sudo gpuperf attach card0\n"
		    "  sudo gpuperf attach 03:00.0\n",
	.options = OPT(IF_LISTED),
	.min_args = 1,
	.max_args = 1,
	.run = run_attach,
};

const struct verb detach_verb = {
	.name = "detach",
	.operands = "GPU",
	.summary = "Let go of a GPU, or of all",
	.examples = "  sudo gpuperf detach card0\n",
	.min_args = 1,
	.max_args = 1,
	.run = run_detach,
};
