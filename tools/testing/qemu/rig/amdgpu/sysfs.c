// SPDX-License-Identifier: GPL-2.0-only
/* amdgpu's files under the PCI device. */
#include <linux/sysfs.h>

#include "amdgpu.h"

static const char *const levels[] = {
	[AMDGPU_CTX_STABLE_PSTATE_NONE] = "auto",
	[AMDGPU_CTX_STABLE_PSTATE_STANDARD] = "profile_standard",
	[AMDGPU_CTX_STABLE_PSTATE_MIN_SCLK] = "profile_min_sclk",
	[AMDGPU_CTX_STABLE_PSTATE_MIN_MCLK] = "profile_min_mclk",
	[AMDGPU_CTX_STABLE_PSTATE_PEAK] = "profile_peak",
};

static ssize_t power_dpm_force_performance_level_show(struct device *dev,
						      struct device_attribute *attr, char *text)
{
	return sysfs_emit(text, "%s\n", levels[READ_ONCE(owner_radeon(dev)->pstate)]);
}

/* This overrules a context, which is not told. */
static ssize_t power_dpm_force_performance_level_store(struct device *dev,
						       struct device_attribute *attr,
						       const char *text, size_t count)
{
	int level = sysfs_match_string(levels, text);
	struct radeon *gpu = owner_radeon(dev);

	if (level < 0)
		return level;

	guard(mutex)(&gpu->lock);
	radeon_set_pstate(gpu, level);
	gpu->pstate_owner = NULL;
	return count;
}
static DEVICE_ATTR_RW(power_dpm_force_performance_level);

static ssize_t enforce_isolation_show(struct device *dev, struct device_attribute *attr, char *text)
{
	return sysfs_emit(text, "%d\n", READ_ONCE(owner_radeon(dev)->isolated));
}

static ssize_t enforce_isolation_store(struct device *dev, struct device_attribute *attr,
				       const char *text, size_t count)
{
	struct radeon *gpu = owner_radeon(dev);
	bool isolated;

	if (kstrtobool(text, &isolated))
		return -EINVAL;

	guard(mutex)(&gpu->lock);
	radeon_vmid_isolate(gpu, isolated);
	return count;
}
static DEVICE_ATTR_RW(enforce_isolation);

static umode_t device_file_mode(struct kobject *kobj, struct attribute *attr, int index)
{
	bool too_old = owner_radeon(kobj_to_dev(kobj))->kernel == MODEL_LINUX_6_1;

	return attr == &dev_attr_enforce_isolation.attr && too_old ? 0 : attr->mode;
}

static struct attribute *device_files[] = {
	&dev_attr_power_dpm_force_performance_level.attr, &dev_attr_enforce_isolation.attr, NULL
};

static const struct attribute_group device_group = {
	.attrs = device_files,
	.is_visible = device_file_mode,
};

static ssize_t show_version(struct kobject *kobj, unsigned int shift, char *text)
{
	for (unsigned int i = 0; i < RADEON_SYSFS_DEPTH; i++)
		kobj = kobj->parent;
	return sysfs_emit(text, "%u\n",
			  (u8)(radeon_get(owner_radeon(kobj_to_dev(kobj)), "chip.gc_version") >>
			       shift));
}

static ssize_t major_show(struct kobject *kobj, struct kobj_attribute *attr, char *text)
{
	return show_version(kobj, 16, text);
}

static ssize_t minor_show(struct kobject *kobj, struct kobj_attribute *attr, char *text)
{
	return show_version(kobj, 8, text);
}

static ssize_t revision_show(struct kobject *kobj, struct kobj_attribute *attr, char *text)
{
	return show_version(kobj, 0, text);
}

static struct kobj_attribute major_attr = __ATTR_RO(major);
static struct kobj_attribute minor_attr = __ATTR_RO(minor);
static struct kobj_attribute revision_attr = __ATTR_RO(revision);

static struct attribute *version_files[] = {
	&major_attr.attr, &minor_attr.attr, &revision_attr.attr, NULL
};

static const struct attribute_group version_group = { .attrs = version_files };

/* The model has no sensors, so these never change: microwatts, and thousandths of a degree. */
static ssize_t show_sensor(struct kobject *kobj, struct kobj_attribute *attr, char *text)
{
	return sysfs_emit(text, "%d\n", attr->attr.name[0] == 'p' ? 150000000 : 61500);
}

static struct kobj_attribute power_attr = __ATTR(power1_average, 0444, show_sensor, NULL);
static struct kobj_attribute temperature_attr = __ATTR(temp1_input, 0444, show_sensor, NULL);

static struct attribute *sensor_files[] = { &power_attr.attr, &temperature_attr.attr, NULL };

static const struct attribute_group sensor_group = { .name = "hwmon0", .attrs = sensor_files };

static void remove_folders(struct radeon *gpu)
{
	kobject_put(gpu->hwmon);
	for (unsigned int i = RADEON_SYSFS_DEPTH; i--;)
		kobject_put(gpu->folders[i]);
}

int radeon_sysfs_add(struct radeon *gpu)
{
	static const char *const path[] = { "ip_discovery", "die", "0", "GC", "0" };
	struct kobject *parent = &gpu->drm.dev->kobj;
	int err = -ENOMEM;

	for (unsigned int i = 0; i < RADEON_SYSFS_DEPTH && parent; i++) {
		parent = kobject_create_and_add(path[i], parent);
		gpu->folders[i] = parent;
	}
	gpu->hwmon = kobject_create_and_add("hwmon", &gpu->drm.dev->kobj);
	if (parent && gpu->hwmon)
		err = sysfs_create_group(parent, &version_group) ?:
		      sysfs_create_group(gpu->hwmon, &sensor_group) ?:
		      device_add_group(gpu->drm.dev, &device_group);
	if (err)
		remove_folders(gpu);
	return err;
}

void radeon_sysfs_remove(struct radeon *gpu)
{
	device_remove_group(gpu->drm.dev, &device_group);
	remove_folders(gpu);
}
