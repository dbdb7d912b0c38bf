// SPDX-License-Identifier: GPL-2.0-only
/* Knobs, actions and truth by name, so that any transport for text can carry them. */
#include "internal.h"

#define MAX_DRIFT_PPM	100000
#define MAX_GPU_MHZ	10000
#define LOG_LINE_SIZE	sizeof("0x12345678 0x12345678\n")

#define FIELD(member)	.offset = offsetof(struct model, member)

static enum model_status set_drift(struct model *m, struct model_request *request)
{
	return request->value + MAX_DRIFT_PPM <= 2ULL * MAX_DRIFT_PPM ? MODEL_OK : MODEL_BAD_VALUE;
}

static enum model_status set_gpu_mhz(struct model *m, struct model_request *request)
{
	return request->value ? MODEL_OK : MODEL_BAD_VALUE;
}

static enum model_status reset_model(struct model *m, struct model_request *request)
{
	m->vendor->reset(m, false);
	return MODEL_OK;
}

static enum model_status lose_power(struct model *m, struct model_request *request)
{
	m->vendor->reset(m, true);
	return MODEL_OK;
}

static enum model_status raise_spurious(struct model *m, struct model_request *request)
{
	model_interrupt(m);
	return MODEL_OK;
}

static enum model_status get_clocks(struct model *m, struct model_request *request)
{
	request->value = model_clocks(m);
	return MODEL_OK;
}

static enum model_status get_busy_clocks(struct model *m, struct model_request *request)
{
	request->value = model_busy_clocks(m);
	return MODEL_OK;
}

static const char *const owners[] = { "none", "i915", "xe", "amdgpu" };

static const struct model_key common_keys[] = {
	{ "owner", FIELD(id.owner), .max = MODEL_OWNER_AMDGPU, .choices = owners },
	{ "revision", FIELD(id.revision), .max = 0xff },
	{ "gpu_mhz", FIELD(knobs.gpu_mhz), .max = MAX_GPU_MHZ, .set = set_gpu_mhz },
	{ "drift_ppm", FIELD(knobs.drift_ppm), .max = ~0ULL, .set = set_drift },
	{ "noise", FIELD(knobs.noise), .max = 100 },
	{ "seed", FIELD(knobs.seed), .max = ~0ULL },
	{ "gated", FIELD(knobs.gated), .max = 1 },
	{ "silent", FIELD(knobs.silent), .max = 1 },
	{ "stuck", FIELD(knobs.stuck), .max = 1 },
	{ "land_lag", FIELD(knobs.land_lag), .max = 1000 * MODEL_SECOND },
	{ "lose", FIELD(knobs.lose), .max = ~0ULL },
	{ "duplicate", FIELD(knobs.duplicate), .max = ~0ULL },
	{ "drop_irq", FIELD(knobs.drop_irq), .max = 1 },
	{ "ones_after", FIELD(knobs.ones_after), .max = ~0ULL },
	{ "ones_count", FIELD(knobs.ones_count), .max = ~0ULL },
	{ "gone", FIELD(knobs.gone), .max = 1 },
	{ "expect_violations", FIELD(knobs.expect_violations), .max = 1 },
	{ "load", .max = 100, .set = model_set_load },
	{ "workload", .set = model_set_workload },
	{ "reset", .max = 1, .set = reset_model },
	{ "power_loss", .max = 1, .set = lose_power },
	{ "spurious_irq", .max = 1, .set = raise_spurious },
	{ "vendor_id", FIELD(id.vendor_id) },
	{ "device_id", FIELD(id.device_id) },
	{ "now", FIELD(now) },
	{ "reads", FIELD(reads) },
	{ "writes", FIELD(writes) },
	{ "interrupts", FIELD(interrupts) },
	{ "violations", FIELD(violations) },
	{ "clocks", .get = get_clocks },
	{ "busy_clocks", .get = get_busy_clocks },
	{ }
};

/* Cuts "name.arg.arg" up in place, and returns the name. */
static const char *split_key(char *key, struct model_request *request)
{
	const char *parts[MODEL_MAX_ARGS + 1];
	unsigned int count = model_split(key, '.', parts, MODEL_COUNT(parts));

	for (unsigned int i = 1; i < count; i++)
		request->arg[i - 1] = parts[i];
	return parts[0];
}

static const struct model_key *find_key(struct model *m, char *text, struct model_request *request)
{
	const struct model_key *tables[] = { m->vendor->keys, common_keys };
	const char *name = split_key(text, request);

	for (unsigned int i = 0; i < MODEL_COUNT(tables); i++)
		for (const struct model_key *key = tables[i]; key->name; key++)
			if (model_same(key->name, name) &&
			    (key->nr_args == MODEL_MAX_ARGS || !request->arg[key->nr_args]))
				return key;
	return NULL;
}

static u64 *key_field(struct model *m, const struct model_key *key)
{
	return (u64 *)((char *)m + key->offset);
}

static bool parse_value(const struct model_key *key, struct model_request *request)
{
	if (!key->choices)
		return model_parse(request->text, &request->value) && request->value <= key->max;

	for (request->value = 0; request->value <= key->max; request->value++)
		if (model_same(request->text, key->choices[request->value]))
			return true;
	return false;
}

enum model_status model_set(struct model *m, const char *setting)
{
	char copy[MODEL_SETTING_SIZE], one[] = "1";
	struct model_request request = { .text = one };
	const struct model_key *key;
	enum model_status status;
	const char *parts[2];

	if (!model_copy(copy, sizeof(copy), setting))
		return MODEL_BAD_VALUE;
	if (model_split(copy, '=', parts, 2) == 2)
		request.text = copy + (parts[1] - copy);

	key = find_key(m, copy, &request);
	if (!key)
		return MODEL_NO_KEY;
	if (!key->max && !key->set)
		return MODEL_READ_ONLY;
	if (key->max && !parse_value(key, &request))
		return MODEL_BAD_VALUE;

	status = key->set ? key->set(m, &request) : MODEL_OK;
	if (status != MODEL_OK)
		return status;

	if (key->offset)
		*key_field(m, key) = request.value;
	model_workload_tune(m);
	m->vendor->changed(m);
	return MODEL_OK;
}

enum model_status model_value(struct model *m, const char *name, u64 *value)
{
	struct model_request request = { };
	enum model_status status = MODEL_OK;
	const struct model_key *key = NULL;
	char copy[MODEL_SETTING_SIZE];

	if (model_copy(copy, sizeof(copy), name))
		key = find_key(m, copy, &request);
	if (!key)
		return MODEL_NO_KEY;

	if (key->get)
		status = key->get(m, &request);
	else if (key->offset)
		request.value = *key_field(m, key);
	else
		status = MODEL_WRITE_ONLY;
	*value = request.value;
	return status;
}

/* As many writes as fit, from number @first on. */
static enum model_status show_log(struct model *m, u64 first, struct model_text *text)
{
	if (first > m->writes || m->writes - first > MODEL_LOG_SIZE)
		return MODEL_NO_KEY;

	for (u64 n = first; n < m->writes && text->at + LOG_LINE_SIZE <= text->end; n++) {
		model_put_number(text, m->log[n % MODEL_LOG_SIZE].offset, 16);
		model_put(text, " ");
		model_put_number(text, m->log[n % MODEL_LOG_SIZE].value, 16);
		model_put(text, "\n");
	}
	return MODEL_OK;
}

static enum model_status show_violation(struct model *m, u64 n, struct model_text *text)
{
	if (n >= model_min(m->violations, MODEL_MAX_VIOLATIONS))
		return MODEL_NO_KEY;

	model_put(text, m->violation[n]);
	model_put(text, "\n");
	return MODEL_OK;
}

enum model_status model_get(struct model *m, const char *key, char reply[MODEL_REPLY_SIZE])
{
	struct model_text text = model_text(reply, MODEL_REPLY_SIZE);
	enum model_status status;
	const char *parts[2];
	char copy[48];
	u64 value;

	if (model_copy(copy, sizeof(copy), key) && model_split(copy, '.', parts, 2) == 2 &&
	    model_parse(parts[1], &value)) {
		if (model_same(parts[0], "log"))
			return show_log(m, value, &text);
		if (model_same(parts[0], "violation"))
			return show_violation(m, value, &text);
	}

	status = model_value(m, key, &value);
	if (status == MODEL_OK) {
		model_put_number(&text, value, 10);
		model_put(&text, "\n");
	}
	return status;
}
