// SPDX-License-Identifier: MIT
/* Simulated GPUs, through the simulator's configfs folder. */

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/c_locale.h"
#include "common/hint.h"
#include "base/error.h"
#include "device.h"

#define SIM_PATH "/sys/kernel/config/gpuperf-sim"

static int unusable(int error)
{
	if (error == ENOENT)
		return gp_fail(ENOENT, "the simulator is not there: as root, run '%s'",
			       access("/sys/module/gpuperf_sim", F_OK) ? "modprobe gpuperf_sim" :
			       "mount -t configfs none /sys/kernel/config");
	return gp_fail(error, "cannot change " SIM_PATH ": %s%s", strerror(error),
		       error == EACCES || error == EPERM ? "; run as root" : "");
}

static int check_model(const char *spec)
{
	char models[1024], list[sizeof(models) * 2] = "", name[64], *next;
	struct gp_hint hint = { .typed = name };
	int ret = gp_attribute_read(models, sizeof(models), SIM_PATH "/models");

	if (ret)
		return unusable(-ret);

	snprintf(name, sizeof(name), "%.*s", (int)strcspn(spec, ":,"), spec);
	for (char *model = strtok_r(models, "\n ", &next); model;
	     model = strtok_r(NULL, "\n ", &next)) {
		if (!gp_casecmp(model, name))
			return 0;
		gp_hint_offer(&hint, model);
		snprintf(list + strlen(list), sizeof(list) - strlen(list), " %s", model);
	}
	return gp_fail(ENOENT, "there is no model '%s'%s; the models are%s", name, hint.text, list);
}

static int index_in(const char *folder)
{
	char text[16];

	return gp_attribute_read(text, sizeof(text), "%s/index", folder) ?:
	       (int)strtol(text, NULL, 10);
}

int gpuperf_sim_add(const char *spec)
{
	char folder[sizeof(SIM_PATH) + 16], why[512];
	int ret = check_model(spec);

	if (ret)
		return ret;
	for (unsigned int n = 0;; n++) {
		snprintf(folder, sizeof(folder), SIM_PATH "/gpu%u", n);
		if (!mkdir(folder, 0755))
			break;
		if (errno != EEXIST)
			return unusable(errno);
	}

	ret = gp_attribute_write(spec, "%s/model", folder);
	ret = ret ?: gp_attribute_write("1", "%s/live", folder);
	ret = ret ?: index_in(folder);
	if (ret >= 0)
		return ret;

	gp_attribute_read(why, sizeof(why), "%s/error", folder);
	rmdir(folder);
	return gp_fail(-ret, "cannot simulate '%s': %s", spec, why[0] ? why : strerror(-ret));
}

int gpuperf_sim_remove(unsigned int index)
{
	char folder[sizeof(SIM_PATH) + NAME_MAX + 1];
	const struct dirent *entry;
	DIR *top = opendir(SIM_PATH);
	bool found = false;

	if (!top)
		return unusable(errno);
	while (!found && (entry = readdir(top))) {
		snprintf(folder, sizeof(folder), SIM_PATH "/%s", entry->d_name);
		found = index_in(folder) == (int)index;
	}
	closedir(top);

	if (!found)
		return gp_fail(ENOENT,
			       "gpuperf%u does not belong to the simulator; use 'gpuperf detach' for a PCI device",
			       index);
	return rmdir(folder) ? unusable(errno) : 0;
}
