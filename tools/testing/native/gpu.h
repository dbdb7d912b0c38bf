/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef NATIVE_GPU_H
#define NATIVE_GPU_H

#include "core/backend.h"
#include "native.h"
#include "sim/model/model.h"

struct native_gpu {
	struct gpuperf_host host;
	struct gpuperf_host_ops ops;
	struct model *model;
	struct gpuperf_device *gdev;
	struct native_hooks hooks;
	struct list_head timers;
	irq_handler_t handler;
	void *handler_data;
	bool interrupted;
	char *mapped;
};

#define to_native(p) container_of(p, struct native_gpu, host)

void native_host_init(struct native_gpu *gpu, const char *name);
/* These bracket the model's own work. */
struct model *native_enter(struct gpuperf_host *host);
void native_leave(struct gpuperf_host *host);

#endif /* NATIVE_GPU_H */
