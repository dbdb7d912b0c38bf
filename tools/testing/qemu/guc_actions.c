// SPDX-License-Identifier: GPL-2.0-only
/* The requests that GuC knows, whether they come by register or by ring. */
#include "guc.h"

#define INVALIDATION_TYPE(dword)	extract32(dword, 0, 8)
#define INVALIDATE_GGTT			3

/* For settings of things that are not emulated, such as logs and sleep states. */
static int guc_accept(struct guc *guc, const u32 *message, unsigned int length)
{
	return 0;
}

/* The driver expects to hear how many of its keys were taken. */
static int guc_count_policies(struct guc *guc, const u32 *message, unsigned int length)
{
	unsigned int at, count = 0;

	for (at = 1; at < length; at += 1 + GUC_KLV_LENGTH(message[at]))
		count++;
	return at == length ? count : -GUC_MALFORMED_KLV;
}

/* Only the model has a TLB. Engines and GuC walk the page tables at each access. */
static int guc_invalidate_tlb(struct guc *guc, const u32 *message, unsigned int length)
{
	if (INVALIDATION_TYPE(message[2]) == INVALIDATE_GGTT)
		gfx_set_model(guc->gfx, "invalidate_tlb");
	guc_send_event(guc, GUC_TLB_INVALIDATION_DONE, &message[1], 1);
	return 0;
}

static const struct guc_action {
	u16 code;
	u8 min_length;
	guc_action_fn *execute;
} actions[] = {
	{ 0x0030, 1, guc_accept },		/* the log has been read */
	{ 0x0040, 2, guc_accept },		/* log level */
	{ 0x0302, 1, guc_accept },		/* flush the log */
	{ 0x0506, 2, guc_accept },		/* the policies in the ADS have changed */
	{ 0x0508, 4, guc_configure_transport },
	{ 0x0509, 1, guc_count_policies },
	{ 0x1000, 2, guc_schedule_context },
	{ 0x1001, 3, guc_set_context_mode },
	{ 0x100b, 2, guc_set_context_policies },
	{ 0x3003, 2, guc_slpc_request },
	{ 0x3004, 2, guc_accept },		/* who controls RC6 */
	{ 0x4000, 2, guc_authenticate_huc },
	{ 0x4100, 4, guc_get_hwconfig },
	{ 0x4502, 12, guc_register_context },
	{ 0x4503, 2, guc_deregister_context },
	{ 0x4509, 2, guc_switch_transport },
	{ 0x5507, 1, guc_soft_reset },
	{ 0x550a, 3, guc_set_usage_buffer },
	{ 0x550c, 5, guc_set_activity_buffer },
	{ 0x550e, 4, guc_accept },		/* optional features */
	{ 0x7000, 3, guc_invalidate_tlb },
	{ }
};

/* Returns the response. No driver should earn a failure, so one also fails the test. */
u32 guc_execute(struct guc *guc, const u32 *message, unsigned int length)
{
	const struct guc_action *action = actions;
	int result;

	while (action->execute && action->code != GUC_MSG_ACTION(message[0]))
		action++;

	if (!action->execute)
		result = -GUC_UNKNOWN_ACTION;
	else if (length < action->min_length)
		result = -GUC_INVALID_SIZE;
	else
		result = action->execute(guc, message, length);
	if (result >= 0)
		return GUC_MSG(GUC_SUCCESS, result);

	gfx_fault(guc->gfx, "GuC refused action %#x with error %#x", GUC_MSG_ACTION(message[0]),
		  -result);
	return GUC_MSG(GUC_FAILURE, -result);
}
