// SPDX-License-Identifier: GPL-2.0-only
/*
 * What amdgpu knows and exports no symbol for: a GPU's shape, and its performance level.
 */

#include <linux/gfp.h>
#include <linux/kernfs.h>
#include <linux/string.h>
#include <linux/sysfs.h>

#include "pci.h"

#define LEVEL_ATTRIBUTE		"power_dpm_force_performance_level"
#define LEVEL_SIZE		32
/* Far beyond any GPU's either way, and within what the back end's arithmetic holds. */
#define MIN_KHZ			1000
#define MAX_KHZ			20000000

static bool parse_cus(const char *text, struct gpuperf_amd_facts *facts)
{
	for (u32 se = 0; se < GPUPERF_AMD_MAX_SES; se++) {
		u32 *cus = facts->cus[se];
		int length = 0;

		if (sscanf(text, "%8x,%8x%n", &cus[0], &cus[1], &length) != 2)
			return false;
		facts->ses++;
		text += length;
		if (*text != ',')
			return !*skip_spaces(text);
		text++;
	}
	return false;
}

/* Fill in @host from what user space has asked amdgpu. Returns false if @text is malformed. */
bool gpuperf_pci_parse_amd_facts(const char *text, struct gpuperf_host *host)
{
	struct gpuperf_amd_facts *facts = &host->amd;
	u32 major, minor, revision;
	int length = 0;

	*facts = (struct gpuperf_amd_facts){};
	if (sscanf(text,
		   "gc=%3u.%3u.%3u tick_khz=%9u max_khz=%9u l2_slices=%3u l2_disabled=%llx rbs=%3u rb_disabled=%llx cus=%n",
		   &major, &minor, &revision, &facts->tick_khz, &facts->max_khz, &facts->l2_slices,
		   &facts->l2_disabled, &facts->rbs, &facts->rb_disabled, &length) != 9 || !length)
		return false;

	host->gc_version = major << 16 | minor << 8 | revision;
	return max3(major, minor, revision) <= U8_MAX && facts->tick_khz >= MIN_KHZ &&
	       max(facts->tick_khz, facts->max_khz) <= MAX_KHZ && parse_cus(text + length, facts);
}

/*
 * The attribute's own show() and store() are called. Opening it would need a mounted sysfs, which
 * a dying process no longer has. amdgpu removes it only when unbound, and we are detached by then.
 */
static struct device_attribute *find_level_attribute(struct device *dev)
{
	struct kernfs_node *node = sysfs_get_dirent(dev->kobj.sd, LEVEL_ATTRIBUTE);
	struct device_attribute *attribute;

	if (!node)
		return NULL;
	attribute = container_of(node->priv, struct device_attribute, attr);
	sysfs_put(node);
	return attribute->show && attribute->store ? attribute : NULL;
}

/* Returns the length of the level's name, 0 if amdgpu has no levels, or a negative errno. */
static int read_level(struct device *dev, char level[LEVEL_SIZE])
{
	struct device_attribute *attribute = find_level_attribute(dev);
	char *text;
	int ret;

	if (!attribute)
		return 0;
	text = (char *)get_zeroed_page(GFP_KERNEL | __GFP_NOFAIL);
	ret = attribute->show(dev, attribute, text);
	strscpy(level, text, LEVEL_SIZE);
	free_page((unsigned long)text);
	return ret;
}

static bool write_level(struct device *dev, const char *level)
{
	struct device_attribute *attribute = find_level_attribute(dev);

	return attribute && attribute->store(dev, attribute, level, strlen(level)) > 0;
}

int gpuperf_pci_clocks_pinned(struct gpuperf_host *host)
{
	char level[LEVEL_SIZE];
	int ret = read_level(host->dev, level);

	return ret <= 0 ? ret : strstarts(level, "profile_") && !strstarts(level, "profile_exit");
}

void gpuperf_pci_with_clocks_pinned(struct gpuperf_host *host, void (*action)(void *data),
				    void *data)
{
	char level[LEVEL_SIZE];

	if (read_level(host->dev, level) <= 0 || !write_level(host->dev, "profile_standard"))
		return;
	action(data);
	/* amdgpu shows one level, "unknown", that it does not take. */
	if (!write_level(host->dev, level))
		write_level(host->dev, "auto");
}
