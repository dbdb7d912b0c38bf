// SPDX-License-Identifier: MIT
/* gpuperf sim: add and remove simulated GPUs, through the simulator's configfs folder. */

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/attribute.h"
#include "common/hint.h"
#include "cli.h"

#define SIM_PATH "/sys/kernel/config/gpuperf-sim"

static int fail_configfs(int error)
{
	if (error == ENOENT)
		return fail("the simulator is not there: as root, run '%s'",
			    access("/sys/module/gpuperf_sim", F_OK) ? "modprobe gpuperf_sim" :
			    "mount -t configfs none /sys/kernel/config");
	return fail("cannot change " SIM_PATH ": %s%s", strerror(error),
		    error == EACCES || error == EPERM ? "; run as root" : "");
}

static int check_model(const char *spec)
{
	char models[1024], list[sizeof(models) * 2] = "", name[64], *next;
	struct gp_hint hint = { .typed = name };
	int ret = gp_attribute_read(models, sizeof(models), SIM_PATH "/models");

	if (ret)
		return fail_configfs(-ret);

	snprintf(name, sizeof(name), "%.*s", (int)strcspn(spec, ":,"), spec);
	for (char *model = strtok_r(models, "\n ", &next); model;
	     model = strtok_r(NULL, "\n ", &next)) {
		if (!strcasecmp(model, name))
			return EXIT_SUCCESS;
		gp_hint_offer(&hint, model);
		snprintf(list + strlen(list), sizeof(list) - strlen(list), " %s", model);
	}
	return fail("there is no model '%s'%s; the models are%s", name, hint.text, list);
}

/* The N of /dev/gpuperfN, or a negative errno. */
static int read_gpu_number(const char *folder)
{
	char text[16];

	return gp_attribute_read(text, sizeof(text), "%s/index", folder) ?:
	       (int)strtol(text, NULL, 10);
}

static int add_simulated_gpu(const char *spec)
{
	char folder[sizeof(SIM_PATH) + 16], why[512];
	int ret;

	if (check_model(spec))
		return EXIT_FAILURE;
	for (unsigned int n = 0;; n++) {
		snprintf(folder, sizeof(folder), SIM_PATH "/gpu%u", n);
		if (!mkdir(folder, 0755))
			break;
		if (errno != EEXIST)
			return fail_configfs(errno);
	}

	ret = gp_attribute_write(spec, "%s/model", folder) ?:
	      gp_attribute_write("1", "%s/live", folder) ?: read_gpu_number(folder);
	if (ret >= 0) {
		printf("/dev/gpuperf%d\n", ret);
		return EXIT_SUCCESS;
	}
	gp_attribute_read(why, sizeof(why), "%s/error", folder);
	rmdir(folder);
	return fail("cannot simulate '%s': %s", spec, why[0] ? why : strerror(-ret));
}

static int remove_simulated_gpu(const char *name)
{
	char folder[sizeof(SIM_PATH) + NAME_MAX + 1];
	int index = gpuperf_device_find(name);
	const struct dirent *entry;
	bool found = false;
	DIR *top;

	if (index < 0)
		return fail_library();
	top = opendir(SIM_PATH);
	if (!top)
		return fail_configfs(errno);
	while (!found && (entry = readdir(top))) {
		snprintf(folder, sizeof(folder), SIM_PATH "/%s", entry->d_name);
		found = read_gpu_number(folder) == index;
	}
	closedir(top);

	if (!found)
		return fail("gpuperf%d does not belong to the simulator; %s",
			    index, "use 'gpuperf detach' for a PCI device");
	return rmdir(folder) ? fail_configfs(errno) : EXIT_SUCCESS;
}

static int run_sim(struct options *options)
{
	static const char * const actions[] = { "add", "remove", NULL };
	int action = choose("sim", options->args[0], actions), status = EXIT_SUCCESS;

	if (action < 0)
		return EXIT_USAGE;
	for (int i = 1; i < options->nr_args; i++)
		status |= (action ? remove_simulated_gpu : add_simulated_gpu)(options->args[i]);
	return status;
}

const struct verb sim_verb = {
	.name = "sim",
	.operands = "add MODEL[:PCIID][,KEY=VALUE]... | remove N...",
	.summary = "Add or remove a simulated GPU",
	.examples = "  gpuperf sim add dg2 navi31\n"
		    "  gpuperf sim add dg2:0x56a5\n"
		    "  gpuperf sim remove 0\n",
	.min_args = 2,
	.max_args = GPUPERF_MAX_DEVICES,
	.run = run_sim,
};
