/* SPDX-License-Identifier: GPL-2.0-only */
/* Between the framework's own files. */
#ifndef GPUPERF_MODEL_INTERNAL_H
#define GPUPERF_MODEL_INTERNAL_H

#include "vendor.h"

#define MODEL_SETTING_SIZE	512

/* A string being built. It is always terminated, and cut short when full. */
struct model_text {
	char *at;
	char *end;
};

struct model_text model_text(char *buffer, size_t size);
void model_put(struct model_text *text, const char *string);
void model_put_number(struct model_text *text, u64 value, unsigned int base);

void model_workload_init(struct model *m);
void model_workload_tune(struct model *m);
enum model_status model_set_workload(struct model *m, struct model_request *request);
enum model_status model_set_load(struct model *m, struct model_request *request);

#endif /* GPUPERF_MODEL_INTERNAL_H */
