// SPDX-License-Identifier: GPL-2.0-only
/* Settings and queries in text: the host's own keys, and the way to the model's. */
#include <linux/slab.h>
#include <linux/string.h>

#include "sim.h"

#define SEPARATORS	", \t\r\n"
#define CLOCK_KEY	"clock="

static int sim_fail(char *error, int err, const char *subject, const char *why)
{
	scnprintf(error, SIM_ERROR_SIZE, "%.80s: %s", subject, why);
	return err;
}

static int sim_model_status(char *error, const char *subject, enum model_status status)
{
	if (status == MODEL_OK)
		return 0;
	return sim_fail(error, status == MODEL_NO_KEY ? -ENOENT : -EINVAL, subject,
			model_status_text(status));
}

/* Each setter returns NULL, or why it refuses. */
static const char *sim_set_step(struct sim_gpu *gpu, u64 ns)
{
	if (!gpu->stepped)
		return "this GPU runs in real time; build it with clock=stepped";
	return sim_gpu_step(gpu, ns) ? "the step was too long, or was cut short" : NULL;
}

static const char *sim_set_hold_timer(struct sim_gpu *gpu, u64 hold)
{
	sim_gpu_hold_timer(gpu, hold);
	return NULL;
}

static const char *sim_set_suspend(struct sim_gpu *gpu, u64 suspend)
{
	if (!gpu->gdev)
		return "the GPU is not live";

	sim_gpu_suspend(gpu, suspend);
	return NULL;
}

static const char *sim_set_power_error(struct sim_gpu *gpu, u64 fail)
{
	WRITE_ONCE(gpu->power_error, fail);
	return NULL;
}

static const char *sim_set_dma_error(struct sim_gpu *gpu, u64 fail)
{
	WRITE_ONCE(gpu->dma_error, fail);
	return NULL;
}

static const struct sim_knob {
	const char *name;
	u64 max;
	const char *(*set)(struct sim_gpu *gpu, u64 value);
} sim_knobs[] = {
	{ "step", S64_MAX, sim_set_step },
	{ "hold_timer", 1, sim_set_hold_timer },
	{ "suspend", 1, sim_set_suspend },
	{ "power_error", 1, sim_set_power_error },
	{ "dma_error", 1, sim_set_dma_error },
};

static bool sim_key_is(const char *setting, const char *name)
{
	size_t length = strcspn(setting, "=");

	return length == strlen(name) && !strncasecmp(setting, name, length);
}

static int sim_set_knob(struct sim_gpu *gpu, const struct sim_knob *knob, const char *setting,
			char *error)
{
	const char *equals = strchr(setting, '='), *why;
	u64 value = 1;

	if (equals && (!model_parse(equals + 1, &value) || value > knob->max))
		return sim_model_status(error, setting, MODEL_BAD_VALUE);

	why = knob->set(gpu, value);
	return why ? sim_fail(error, -EINVAL, setting, why) : 0;
}

static int sim_set(struct sim_gpu *gpu, const char *setting, char *error)
{
	enum model_status status;
	unsigned long flags;

	for (unsigned int i = 0; i < ARRAY_SIZE(sim_knobs); i++)
		if (sim_key_is(setting, sim_knobs[i].name))
			return sim_set_knob(gpu, &sim_knobs[i], setting, error);

	if (sim_key_is(setting, "clock")) {
		if (!strcasecmp(setting, gpu->stepped ? CLOCK_KEY "stepped" : CLOCK_KEY "real"))
			return 0;
		return sim_fail(error, -EINVAL, setting,
				"a clock is real or stepped, and is chosen once, with the model");
	}
	if (gpu->gdev && sim_key_is(setting, "owner"))
		return sim_fail(error, -EBUSY, setting, "set this before the GPU goes live");

	flags = sim_enter(gpu);
	status = model_set(gpu->model, setting);
	sim_leave(gpu, flags);
	return sim_model_status(error, setting, status);
}

/* Settings before one that fails stay in force. */
int sim_gpu_control(struct sim_gpu *gpu, const char *settings, char *error)
{
	char *copy = kstrdup(settings, GFP_KERNEL), *rest = copy, *setting;
	int err = copy ? 0 : -ENOMEM;

	while (!err && (setting = strsep(&rest, SEPARATORS)))
		if (*setting)
			err = sim_set(gpu, setting, error);
	kfree(copy);
	return err;
}

static bool sim_wants_stepped(const char *settings)
{
	static const char stepped[] = CLOCK_KEY "stepped";

	for (; *settings; settings++)
		if (!strncasecmp(settings, stepped, strlen(stepped)))
			return true;
	return false;
}

/* "MODEL[:PCIID][,key=value...]" */
struct sim_gpu *sim_gpu_build(const char *spec, char *error)
{
	struct sim_gpu *gpu;
	const char *settings;
	char name[48];
	int err;

	spec = skip_spaces(spec);
	settings = spec + strcspn(spec, SEPARATORS);
	scnprintf(name, sizeof(name), "%.*s", (int)(settings - spec), spec);
	gpu = sim_gpu_create(name, sim_wants_stepped(settings), error);
	if (IS_ERR(gpu))
		return gpu;

	err = sim_gpu_control(gpu, settings, error);
	if (err) {
		sim_gpu_destroy(gpu);
		return ERR_PTR(err);
	}
	return gpu;
}

int sim_gpu_query(struct sim_gpu *gpu, const char *key, char *reply, char *error)
{
	const struct {
		const char *name;
		u64 value;
	} values[] = {
		{ "stepped", gpu->stepped },
		{ "hold_timer", gpu->hold_timer },
		{ "suspend", gpu->suspended },
		{ "power_error", gpu->power_error },
		{ "dma_error", gpu->dma_error },
		{ "timers", gpu->timers_fired },
		{ "mapped_pages", atomic64_read(&gpu->mapped_pages) },
		{ "power_refs", atomic64_read(&gpu->power_refs) },
	};
	enum model_status status;
	unsigned long flags;

	for (unsigned int i = 0; i < ARRAY_SIZE(values); i++) {
		if (!strcasecmp(key, values[i].name)) {
			scnprintf(reply, MODEL_REPLY_SIZE, "%llu\n", values[i].value);
			return 0;
		}
	}

	flags = sim_enter(gpu);
	status = model_get(gpu->model, key, reply);
	sim_leave(gpu, flags);
	return sim_model_status(error, key, status);
}
