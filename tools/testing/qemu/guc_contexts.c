// SPDX-License-Identifier: GPL-2.0-only
/* The life of a context: registered, given policies, enabled, disabled and deregistered. */
#include "guc.h"

#define MAX_CONTEXT_ID		0xfffe

/* Dwords of a registration. */
enum {
	REGISTRATION_ID = 2,
	REGISTRATION_CLASS = 3,
	REGISTRATION_ENGINES = 4,
	REGISTRATION_DESCRIPTOR = 10,
};

enum {
	POLICY_QUANTUM = 0x2001,
	POLICY_PREEMPT_TIMEOUT = 0x2002,
	POLICY_PRIORITY = 0x2003,
};

static struct guc_context *guc_find_context(struct guc *guc, u32 id)
{
	return g_hash_table_lookup(guc->contexts, GUINT_TO_POINTER(id));
}

int guc_register_context(struct guc *guc, const u32 *message, unsigned int length)
{
	u32 id = message[REGISTRATION_ID], engines = 0;
	struct guc_context *context;

	if (id > MAX_CONTEXT_ID)
		return -GUC_INVALID_PARAMETERS;
	if (guc_find_context(guc, id))
		return -GUC_ALREADY_REGISTERED;

	for (unsigned int i = 0; i < guc->nr_engines; i++)
		if (guc->engines[i].class == message[REGISTRATION_CLASS] &&
		    message[REGISTRATION_ENGINES] & BIT(guc->engines[i].logical))
			engines |= BIT(i);
	if (!engines)
		return -GUC_INVALID_ENGINE;

	context = g_new0(struct guc_context, 1);
	context->id = id;
	context->lrc = QEMU_ALIGN_DOWN(message[REGISTRATION_DESCRIPTOR], GFX_PAGE_SIZE);
	context->engines = engines;
	g_hash_table_insert(guc->contexts, GUINT_TO_POINTER(id), context);
	return 0;
}

int guc_deregister_context(struct guc *guc, const u32 *message, unsigned int length)
{
	struct guc_context *context = guc_find_context(guc, message[1]);

	if (!context)
		return -GUC_NOT_REGISTERED;
	if (context->enabled || context->running)
		return -GUC_INVALID_STATE;

	g_hash_table_remove(guc->contexts, GUINT_TO_POINTER(message[1]));
	guc_send_event(guc, GUC_DEREGISTER_DONE, &message[1], 1);
	return 0;
}

int guc_set_context_policies(struct guc *guc, const u32 *message, unsigned int length)
{
	struct guc_context *context = guc_find_context(guc, message[1]);

	if (!context)
		return -GUC_NOT_REGISTERED;

	for (unsigned int at = 2; at < length; at += 2) {
		if (GUC_KLV_LENGTH(message[at]) != 1 || at + 1 == length)
			return -GUC_MALFORMED_KLV;

		switch (GUC_KLV_KEY(message[at])) {
		case POLICY_QUANTUM:
			context->quantum_us = message[at + 1];
			break;
		case POLICY_PREEMPT_TIMEOUT:
			context->preempt_timeout_us = message[at + 1];
			break;
		case POLICY_PRIORITY:
			context->priority = message[at + 1];
			break;
		}
	}
	return 0;
}

void guc_report_mode(struct guc *guc, const struct guc_context *context)
{
	const u32 data[] = { context->id, context->enabled };

	guc_send_event(guc, GUC_CONTEXT_MODE_DONE, data, ARRAY_SIZE(data));
}

/* Enabling also submits. Disabling is done only once the context has left its engine. */
int guc_set_context_mode(struct guc *guc, const u32 *message, unsigned int length)
{
	struct guc_context *context = guc_find_context(guc, message[1]);

	if (!context)
		return -GUC_NOT_REGISTERED;

	context->enabled = message[2];
	if (context->enabled)
		guc_submit(guc, context);
	else
		g_queue_remove(&guc->runnable, context);

	if (context->enabled || !context->running)
		guc_report_mode(guc, context);
	return 0;
}

int guc_schedule_context(struct guc *guc, const u32 *message, unsigned int length)
{
	struct guc_context *context = guc_find_context(guc, message[1]);

	if (!context)
		return -GUC_NOT_REGISTERED;

	if (context->enabled)
		guc_submit(guc, context);
	return 0;
}
