// SPDX-License-Identifier: GPL-2.0-only
/* The life of the graphics driver's part of the GPU, and the way to each block's registers. */
#include "guc.h"

#include "qapi/error.h"
#include "qemu/error-report.h"

static const struct gfx_block *const blocks[] = {
	&gfx_irq_block,
	&execlists_block,
	&guc_block,
	&engine_regs_block,
	&engine_block,
	&gfx_power_block,
	&gfx_handshake_block,
	NULL
};

#define for_each_block(block) \
	for (const struct gfx_block *const *block = blocks; *block; block++)

static bool is_preset(const struct gfx *gfx, u32 offset)
{
	for (const struct gfx_preset *preset = gfx->platform->presets; preset->offset; preset++)
		if (preset->offset == offset)
			return true;
	return false;
}

u32 gfx_read(struct gfx *gfx, u32 offset)
{
	u32 value = 0;

	for_each_block(block)
		if ((*block)->read && (*block)->read(gfx, offset, &value))
			return value;
	if (!is_preset(gfx, offset) &&
	    model_owner_read32(gfx->gpu->model, gfx->actor, offset, &value))
		return value;
	return *gfx_stored(gfx, offset);
}

void gfx_write(struct gfx *gfx, u32 offset, u32 value)
{
	for_each_block(block)
		if ((*block)->write && (*block)->write(gfx, offset, value))
			return;
	if (is_preset(gfx, offset) ||
	    !model_owner_write32(gfx->gpu->model, gfx->actor, offset, value))
		*gfx_stored(gfx, offset) = value;
}

void gfx_reset(struct gfx *gfx, u32 gt, u32 domains)
{
	for_each_engine(engine, gfx)
		if (engine->info->media == !!gt && domains & (GFX_RESET_GT | engine->info->reset))
			engine_reset(engine);
	for_each_block(block)
		if ((*block)->reset)
			(*block)->reset(gfx, gt, domains);
}

/* The driver or a batch asked for something that this GPU cannot do. */
void gfx_fault(struct gfx *gfx, const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list arguments;

	va_start(arguments, format);
	text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	gpu_violation(gfx->gpu, text);
}

void gfx_set_model(struct gfx *gfx, const char *format, ...)
{
	g_autofree char *setting = NULL;
	va_list arguments;

	va_start(arguments, format);
	setting = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	model_set(gfx->gpu->model, setting);
}

void gfx_lose_power(struct gfx *gfx)
{
	memset(gfx->stored, 0, GFX_GGTT_OFFSET);
	memset(gfx->ggtt, 0, GFX_GGTT_ENTRIES * sizeof(*gfx->ggtt));
	gfx->irq = (struct gfx_irq){ };
	gfx_reset(gfx, 0, GFX_RESET_GT);
	gfx_reset(gfx, GFX_MEDIA, GFX_RESET_GT);
	for (const struct gfx_preset *preset = gfx->platform->presets; preset->offset; preset++)
		*gfx_stored(gfx, preset->offset) = preset->value;
}

static void report_objection(void *context, const char *rule, u64 where, u64 value)
{
	struct gpu *gpu = context;

	if (g_hash_table_add(gpu->gfx->objections, g_strdup_printf("%s %llx", rule, where)))
		warn_report("gpuperf: %s breaks a rule of the model: %s (at %#llx, value %#llx)",
			    gpu->owner, rule, where, value);
}

void gfx_extend_env(struct gfx *gfx, struct model_env *env)
{
	env->objection = report_objection;
	env->owner_ggtt = gfx->ggtt;
}

void gfx_renew(struct gfx *gfx)
{
	gfx_set_model(gfx, "owner=%s", gfx->platform->driver);
	gfx_set_model(gfx, "revision=%u", gfx->platform->revision);
	for_each_block(block)
		if ((*block)->renew)
			(*block)->renew(gfx);
}

static const struct gfx_platform *find_platform(const struct gpu *gpu, Error **errp)
{
	g_autofree char *model = g_strndup(gpu->name, strcspn(gpu->name, ":"));

	g_autoptr(GString) pairs = g_string_new(NULL);

	for (const struct gfx_platform *platform = gfx_platforms; platform->model; platform++) {
		if (!strcasecmp(platform->model, model) && !strcmp(platform->driver, gpu->owner))
			return platform;
		g_string_append_printf(pairs, " %s,driver=%s", platform->model, platform->driver);
	}
	error_setg(errp, "%s cannot drive the emulated %s; the choices are%s", gpu->owner, model,
		   pairs->str);
	return NULL;
}

/* Once there is a model, gfx_lose_power() gives it its first state. */
struct gfx *gfx_create(struct gpu *gpu, Error **errp)
{
	const struct gfx_platform *platform = find_platform(gpu, errp);
	struct gfx *gfx;

	if (!platform)
		return NULL;

	gfx = g_new0(struct gfx, 1);
	gfx->gpu = gpu;
	gfx->platform = platform;
	gfx->actor = MODEL_ACTOR_OWNER;
	gfx->stored = g_malloc0(GFX_GGTT_OFFSET);
	gfx->ggtt = g_new0(u64, GFX_GGTT_ENTRIES);
	gfx->objections = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (unsigned int i = 0; platform->engines[i].name; i++)
		gfx->engines[i] = (struct engine){ .gfx = gfx, .info = &platform->engines[i] };
	for_each_block(block)
		if ((*block)->init)
			(*block)->init(gfx);
	gfx_add_to_function(gfx);
	return gfx;
}

void gfx_destroy(struct gfx *gfx)
{
	for_each_block(block)
		if ((*block)->exit)
			(*block)->exit(gfx);
	g_hash_table_destroy(gfx->objections);
	g_free(gfx->ggtt);
	g_free(gfx->stored);
	g_free(gfx);
}
