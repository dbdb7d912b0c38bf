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
		   "gc=%3u.%3u.%3u tick_khz=%9u max_khz=%9u l2_slices=%3u l2_disabled=%llx cus=%n",
		   &major, &minor, &revision, &facts->tick_khz, &facts->max_khz, &facts->l2_slices,
		   &facts->l2_disabled, &length) != 7 || !length)
		return false;

	host->gc_version = major << 16 | minor << 8 | revision;
	return max3(major, minor, revision) <= U8_MAX && facts->tick_khz >= MIN_KHZ &&
	       max(facts->tick_khz, facts->max_khz) <= MAX_KHZ && parse_cus(text + length, facts);
}

/*
 * Call the attribute's own show(). Opening it would need a mounted sysfs, which a dying
 * process no longer has. amdgpu removes it only when unbound, and we are detached by then.
 */
int gpuperf_pci_clocks_pinned(struct gpuperf_host *host)
{
	struct kernfs_node *node = sysfs_get_dirent(host->dev->kobj.sd, LEVEL_ATTRIBUTE);
	struct device_attribute *attribute;
	char *text;
	int ret;

	if (!node)
		return 0;
	attribute = container_of(node->priv, struct device_attribute, attr);
	sysfs_put(node);
	if (!attribute->show)
		return 0;

	text = (char *)get_zeroed_page(GFP_KERNEL | __GFP_NOFAIL);
	ret = attribute->show(host->dev, attribute, text);
	if (ret > 0)
		ret = strstarts(text, "profile_") && !strstarts(text, "profile_exit");
	free_page((unsigned long)text);
	return ret;
}
