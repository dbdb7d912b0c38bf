// SPDX-License-Identifier: GPL-2.0-only
/* /sys/kernel/config/gpuperf-sim: a folder for each simulated GPU. */
#include <linux/configfs.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "core/backend.h"
#include "sim.h"

#define SIM_SPEC_SIZE	1024
#define SIM_KEY_SIZE	128

/**
 * struct sim_folder - a GPU's folder
 * @item: the folder itself
 * @lock: guards the rest, and serialises calls on @gpu
 * @gpu: NULL until a model is chosen
 * @spec: what it was built from
 * @error: why the last write failed
 * @reply: the answer to the last query
 */
struct sim_folder {
	struct config_item item;
	struct mutex lock; /* see above */
	struct sim_gpu *gpu;
	char spec[SIM_SPEC_SIZE];
	char error[SIM_ERROR_SIZE];
	char reply[MODEL_REPLY_SIZE];
};

static struct sim_folder *to_folder(struct config_item *item)
{
	return container_of(item, struct sim_folder, item);
}

static int sim_refuse(struct sim_folder *folder, int err, const char *why)
{
	strscpy(folder->error, why, sizeof(folder->error));
	return err;
}

static int sim_write_model(struct sim_folder *folder, const char *text)
{
	struct sim_gpu *gpu;

	if (folder->gpu && folder->gpu->gdev)
		return sim_refuse(folder, -EBUSY, "the GPU is live; write 0 to live first");
	if (strlen(text) >= sizeof(folder->spec))
		return sim_refuse(folder, -E2BIG, "too many settings; write some to control");

	gpu = sim_gpu_build(text, folder->error);
	if (IS_ERR(gpu))
		return PTR_ERR(gpu);

	if (folder->gpu)
		sim_gpu_destroy(folder->gpu);
	folder->gpu = gpu;
	strscpy(folder->spec, text, sizeof(folder->spec));
	strim(folder->spec);
	return 0;
}

static int sim_write_live(struct sim_folder *folder, const char *text)
{
	bool live;

	if (kstrtobool(text, &live))
		return sim_refuse(folder, -EINVAL, "live takes 0 or 1");
	if (live)
		return sim_gpu_plug(folder->gpu, folder->error);

	sim_gpu_unplug(folder->gpu);
	return 0;
}

static int sim_write_control(struct sim_folder *folder, const char *text)
{
	return sim_gpu_control(folder->gpu, text, folder->error);
}

static int sim_write_query(struct sim_folder *folder, const char *text)
{
	char key[SIM_KEY_SIZE];

	folder->reply[0] = '\0';
	if (strscpy(key, text, sizeof(key)) < 0)
		return sim_refuse(folder, -E2BIG, "no key is that long");
	return sim_gpu_query(folder->gpu, strim(key), folder->reply, folder->error);
}

static ssize_t sim_store(struct config_item *item, const char *page, size_t count,
			 int (*write)(struct sim_folder *folder, const char *text))
{
	struct sim_folder *folder = to_folder(item);
	int err = mutex_lock_killable(&folder->lock);

	if (err)
		return err;

	folder->error[0] = '\0';
	if (folder->gpu || write == sim_write_model)
		err = write(folder, page);
	else
		err = sim_refuse(folder, -ENODEV, "no model has been chosen; write one to model");
	mutex_unlock(&folder->lock);
	return err ? (ssize_t)err : (ssize_t)count;
}

static ssize_t sim_show(struct config_item *item, char *page, const char *text, const char *end)
{
	guard(mutex)(&to_folder(item)->lock);
	return scnprintf(page, MODEL_REPLY_SIZE, "%s%s", text, *text ? end : "");
}

static ssize_t sim_model_show(struct config_item *item, char *page)
{
	return sim_show(item, page, to_folder(item)->spec, "\n");
}

static ssize_t sim_model_store(struct config_item *item, const char *page, size_t count)
{
	return sim_store(item, page, count, sim_write_model);
}

static ssize_t sim_live_show(struct config_item *item, char *page)
{
	struct sim_folder *folder = to_folder(item);

	guard(mutex)(&folder->lock);
	return sprintf(page, "%d\n", folder->gpu && folder->gpu->gdev);
}

static ssize_t sim_live_store(struct config_item *item, const char *page, size_t count)
{
	return sim_store(item, page, count, sim_write_live);
}

static ssize_t sim_index_show(struct config_item *item, char *page)
{
	struct sim_folder *folder = to_folder(item);

	guard(mutex)(&folder->lock);
	if (!folder->gpu || !folder->gpu->gdev)
		return -ENODEV;
	return sprintf(page, "%u\n", gpuperf_device_index(folder->gpu->gdev));
}

static ssize_t sim_control_store(struct config_item *item, const char *page, size_t count)
{
	return sim_store(item, page, count, sim_write_control);
}

static ssize_t sim_query_show(struct config_item *item, char *page)
{
	return sim_show(item, page, to_folder(item)->reply, "");
}

static ssize_t sim_query_store(struct config_item *item, const char *page, size_t count)
{
	return sim_store(item, page, count, sim_write_query);
}

static ssize_t sim_error_show(struct config_item *item, char *page)
{
	return sim_show(item, page, to_folder(item)->error, "\n");
}

CONFIGFS_ATTR(sim_, model);
CONFIGFS_ATTR(sim_, live);
CONFIGFS_ATTR_RO(sim_, index);
CONFIGFS_ATTR_WO(sim_, control);
CONFIGFS_ATTR(sim_, query);
CONFIGFS_ATTR_RO(sim_, error);

static struct configfs_attribute *sim_folder_attrs[] = {
	&sim_attr_model, &sim_attr_live, &sim_attr_index, &sim_attr_control, &sim_attr_query,
	&sim_attr_error, NULL
};

static void sim_folder_release(struct config_item *item)
{
	mutex_destroy(&to_folder(item)->lock);
	kfree(to_folder(item));
}

static struct configfs_item_operations sim_folder_ops = {
	.release = sim_folder_release,
};

static const struct config_item_type sim_folder_type = {
	.ct_item_ops = &sim_folder_ops,
	.ct_attrs = sim_folder_attrs,
	.ct_owner = THIS_MODULE,
};

static struct config_item *sim_make_item(struct config_group *group, const char *name)
{
	struct sim_folder *folder = kzalloc(sizeof(*folder), GFP_KERNEL);

	if (!folder)
		return ERR_PTR(-ENOMEM);

	mutex_init(&folder->lock);
	config_item_init_type_name(&folder->item, name, &sim_folder_type);
	return &folder->item;
}

/* By now configfs has waited for every read and write of the folder's files. */
static void sim_drop_item(struct config_group *group, struct config_item *item)
{
	if (to_folder(item)->gpu)
		sim_gpu_destroy(to_folder(item)->gpu);
	config_item_put(item);
}

static ssize_t sim_models_show(struct config_item *item, char *page)
{
	int length = 0;

	for (unsigned int i = 0; model_name(i); i++)
		length += sprintf(page + length, "%s\n", model_name(i));
	return length;
}

CONFIGFS_ATTR_RO(sim_, models);

static struct configfs_attribute *sim_top_attrs[] = { &sim_attr_models, NULL };

static struct configfs_group_operations sim_top_ops = {
	.make_item = sim_make_item,
	.drop_item = sim_drop_item,
};

static const struct config_item_type sim_top_type = {
	.ct_group_ops = &sim_top_ops,
	.ct_attrs = sim_top_attrs,
	.ct_owner = THIS_MODULE,
};

static struct configfs_subsystem sim_subsystem;

int sim_configfs_init(const char *name)
{
	config_group_init_type_name(&sim_subsystem.su_group, name, &sim_top_type);
	mutex_init(&sim_subsystem.su_mutex);
	return configfs_register_subsystem(&sim_subsystem);
}

void sim_configfs_exit(void)
{
	configfs_unregister_subsystem(&sim_subsystem);
}
