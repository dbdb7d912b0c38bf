// SPDX-License-Identifier: GPL-2.0-only
/* A native GPU's life, knobs and clock. */

#include <stdarg.h>

#include "amd/amd.h"
#include "gpu.h"
#include "intel/intel.h"

struct native_gpu *native_bare(const char *spec)
{
	struct native_gpu *gpu = calloc(1, sizeof(*gpu));
	char *copy = strdup(spec), *settings = copy;

	native_host_init(gpu, strsep(&settings, ","));
	while (settings)
		native_set(gpu, "%s", strsep(&settings, ","));
	free(copy);
	return gpu;
}

void native_plug(struct native_gpu *gpu)
{
	const struct model_identity *id = model_identity(gpu->model);
	const char *why;

	gpu->host.vendor_id = id->vendor_id;
	gpu->host.device_id = id->device_id;
	gpu->host.revision = id->revision;
	gpu->host.gc_version = id->gc_version;
	model_value(gpu->model, "l2_disabled", &gpu->host.amd.l2_disabled);
	model_value(gpu->model, "rb_disabled", &gpu->host.amd.rb_disabled);
	gpu->host.mmio_size = id->mmio_size;
	static_assert((int)MODEL_OWNER_XE == (int)GPUPERF_OWNER_XE);
	gpu->host.owner = (enum gpuperf_owner)id->owner;
	if (id->owner != MODEL_OWNER_NONE)
		gpu->ops.request_irq = NULL;

	gpu->gdev = gpuperf_device_create(&gpu->host, id->vendor_id == PCI_VENDOR_ID_INTEL ?
					  &gpuperf_intel_backend : &gpuperf_amd_backend, &why);
	if (IS_ERR(gpu->gdev)) {
		fprintf(stderr, "probe failed: %s\n", why);
		abort();
	}
}

struct native_gpu *native_create(const char *spec)
{
	struct native_gpu *gpu = native_bare(spec);

	native_plug(gpu);
	return gpu;
}

void native_destroy(struct native_gpu *gpu)
{
	if (gpu->gdev)
		gpuperf_device_destroy(gpu->gdev);
	free(gpu->model);
	free(gpu);
}

static void check_key(enum model_status status, const char *key)
{
	if (status == MODEL_OK)
		return;
	fprintf(stderr, "%s: %s\n", key, model_status_text(status));
	abort();
}

void native_set(struct native_gpu *gpu, const char *format, ...)
{
	char setting[512];
	va_list args;

	va_start(args, format);
	vsnprintf(setting, sizeof(setting), format, args);
	va_end(args);
	check_key(model_set(gpu->model, setting), setting);
}

u64 native_get(struct native_gpu *gpu, const char *format, ...)
{
	char key[128];
	u64 value;
	va_list args;

	va_start(args, format);
	vsnprintf(key, sizeof(key), format, args);
	va_end(args);
	check_key(model_value(gpu->model, key, &value), key);
	return value;
}

u64 native_now(const struct native_gpu *gpu)
{
	return model_now(gpu->model);
}

void native_hook(struct native_gpu *gpu, const struct native_hooks *hooks)
{
	gpu->hooks = *hooks;
}

struct gpuperf_host *native_host(struct native_gpu *gpu)
{
	return &gpu->host;
}

void native_advance(struct native_gpu *gpu, u64 ns)
{
	u64 until = native_now(gpu) + ns;

	while (model_advance(gpu->model, until) < until)
		;
}

static struct gpuperf_timer *first_timer(struct native_gpu *gpu)
{
	struct gpuperf_timer *timer, *first = NULL;

	list_for_each_entry(timer, &gpu->timers, node)
		if (!first || timer->expires_ns < first->expires_ns)
			first = timer;
	return first;
}

unsigned int native_service(struct native_gpu *gpu)
{
	u64 now = native_now(gpu);
	unsigned int ran = 0;

	for (;; ran++) {
		struct gpuperf_timer *timer = first_timer(gpu);

		if (gpu->interrupted && gpu->handler) {
			gpu->interrupted = false;
			gpu->handler(0, gpu->handler_data);
		} else if (timer && timer->expires_ns <= now) {
			list_del(&timer->node);
			timer->expire(timer);
		} else {
			return ran;
		}
		if (gpu->gdev)
			gpuperf_device_settle(gpu->gdev);
	}
}

unsigned int native_next(struct native_gpu *gpu, u64 ns)
{
	const struct gpuperf_timer *timer;
	u64 until;

	if (gpu->gdev)
		gpuperf_device_settle(gpu->gdev);
	timer = first_timer(gpu);
	until = native_now(gpu) + ns;
	if (timer)
		until = clamp(timer->expires_ns, native_now(gpu), until);
	if (!gpu->interrupted || !gpu->handler) {
		model_advance(native_enter(&gpu->host), until);
		native_leave(&gpu->host);
	}
	return native_service(gpu);
}

void native_step(struct native_gpu *gpu, u64 ns)
{
	u64 until = native_now(gpu) + ns;

	while (native_now(gpu) < until)
		native_next(gpu, until - native_now(gpu));
}

void native_suspend(struct native_gpu *gpu, bool suspended)
{
	if (!suspended) {
		gpuperf_device_resume(gpu->gdev);
		gpuperf_device_settle(gpu->gdev);
		return;
	}
	gpuperf_device_suspend(gpu->gdev);
	native_set(gpu, "power_loss");
}
