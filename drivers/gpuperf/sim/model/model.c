// SPDX-License-Identifier: GPL-2.0-only
/* Life, time and the bus: what every vendor's model has in common. */
#include "internal.h"

/* Asking the host costs about as much as one small report. */
#define EVENTS_PER_TIME_CHECK	8

struct match {
	const struct model_vendor *vendor;
	const void *row;
	u64 device_id;
};

const char *model_name(unsigned int index)
{
	for (const struct model_vendor *const *vendor = model_vendors; *vendor; vendor++)
		for (unsigned int i = 0; (*vendor)->name(i); i++)
			if (!index--)
				return (*vendor)->name(i);
	return NULL;
}

/* A PCI id is hexadecimal, with or without the 0x. */
static bool parse_device_id(const char *id, u64 *value)
{
	char buffer[16];
	struct model_text text = model_text(buffer, sizeof(buffer));

	model_put(&text, "0x");
	model_put(&text, id);
	return (model_parse(buffer, value) || model_parse(id, value)) && *value && *value <= 0xffff;
}

static bool find_model(const char *name, struct match *match)
{
	const char *parts[2];
	char copy[32];

	match->device_id = 0;
	if (!model_copy(copy, sizeof(copy), name))
		return false;
	if (model_split(copy, ':', parts, 2) == 2 && !parse_device_id(parts[1], &match->device_id))
		return false;

	for (const struct model_vendor *const *vendor = model_vendors; *vendor; vendor++) {
		match->vendor = *vendor;
		match->row = (*vendor)->find(parts[0], match->device_id);
		if (match->row)
			return true;
	}
	return false;
}

size_t model_size(const char *name)
{
	struct match match;

	return find_model(name, &match) ? match.vendor->size : 0;
}

struct model *model_init(void *zeroed, const char *name, const struct model_env *env, u64 now_ns)
{
	struct model *m = zeroed;
	struct match match;

	if (!find_model(name, &match))
		return NULL;

	m->vendor = match.vendor;
	m->env = *env;
	m->now = now_ns;
	m->id.device_id = match.device_id;
	model_workload_init(m);
	m->vendor->init(m, match.row);
	model_workload_tune(m);
	m->vendor->changed(m);
	return m;
}

const struct model_identity *model_identity(const struct model *m)
{
	return &m->id;
}

void model_violation(struct model *m, const char *rule, u64 where, u64 value)
{
	struct model_text text;
	char *line;

	if (m->actor != MODEL_ACTOR_GPUPERF) {
		m->env.objection(m->env.context, rule, where, value);
		return;
	}

	/* One mistake tends to repeat with every report: count all, tell the first few. */
	if (m->violations++ >= MODEL_MAX_VIOLATIONS)
		return;

	line = m->violation[m->violations - 1];
	text = model_text(line, MODEL_VIOLATION_SIZE);
	model_put(&text, rule);
	model_put(&text, " (at ");
	model_put_number(&text, where, 16);
	model_put(&text, ", value ");
	model_put_number(&text, value, 16);
	model_put(&text, ")");
	if (m->env.violation)
		m->env.violation(m->env.context, line, m->knobs.expect_violations);
}

/* A graphics driver uses many registers that the model leaves to its host. */
void model_unknown_register(struct model *m, const char *rule, u32 offset, u32 value)
{
	if (m->actor == MODEL_ACTOR_GPUPERF)
		model_violation(m, rule, offset, value);
	else
		m->unknown = true;
}

void model_interrupt(struct model *m)
{
	m->interrupts++;
	if (m->knobs.drop_irq || m->knobs.gone || !m->env.interrupt)
		return;

	m->interrupted = true;
	m->env.interrupt(m->env.context);
}

static bool write_pages(struct model *m, bool (*write)(void *, u64, const void *, u32),
			u64 address, const u8 *data, u32 size)
{
	while (size && !m->knobs.gone) {
		u32 part = model_page_part(address, size);

		if (!write || !write(m->env.context, address, data, part)) {
			model_violation(m, "DMA to an unmapped page", address, part);
			return false;
		}
		address += part;
		data += part;
		size -= part;
	}
	return !size;
}

bool model_dma_write(struct model *m, u64 address, const void *data, u32 size)
{
	return write_pages(m, m->env.dma_write, address, data, size);
}

bool model_gpu_write(struct model *m, u64 address, const void *data, u32 size)
{
	return write_pages(m, m->env.gpu_write, address, data, size);
}

static bool access_reaches_gpu(struct model *m, u32 offset, u32 width, bool supported)
{
	if (supported && !(offset % width) && offset < m->id.mmio_size)
		return !m->knobs.gone;

	model_violation(m, "access that is unaligned, too wide or outside the BAR", offset, width);
	return false;
}

/* Counts a read, and says whether it is one that was asked to fail. */
static bool read_fails(struct model *m)
{
	struct model_knobs *knobs = &m->knobs;

	m->reads++;
	if (knobs->ones_after != 1) {
		knobs->ones_after -= !!knobs->ones_after;
		return false;
	}
	if (knobs->ones_count && !--knobs->ones_count)
		knobs->ones_after = 0;
	return true;
}

u32 model_read32(struct model *m, u32 offset)
{
	if (read_fails(m) || !access_reaches_gpu(m, offset, 4, true))
		return ~0U;
	return m->vendor->read32(m, offset);
}

u64 model_read64(struct model *m, u32 offset)
{
	if (read_fails(m) || !access_reaches_gpu(m, offset, 8, m->vendor->read64))
		return ~0ULL;
	return m->vendor->read64(m, offset);
}

void model_write32(struct model *m, u32 offset, u32 value)
{
	m->log[m->writes++ % MODEL_LOG_SIZE] = (struct model_write){ offset, value };
	if (access_reaches_gpu(m, offset, 4, true))
		m->vendor->write32(m, offset, value);
}

void model_write64(struct model *m, u32 offset, u64 value)
{
	if (access_reaches_gpu(m, offset, 8, m->vendor->write64))
		m->vendor->write64(m, offset, value);
}

u32 model_read_config(struct model *m, u32 offset)
{
	return m->vendor->read_config ? m->vendor->read_config(m, offset) : 0;
}

static void begin_owner_access(struct model *m, enum model_actor actor)
{
	m->actor = actor;
	m->unknown = false;
}

static bool end_owner_access(struct model *m)
{
	m->actor = MODEL_ACTOR_GPUPERF;
	return !m->unknown;
}

bool model_owner_read32(struct model *m, enum model_actor actor, u32 offset, u32 *value)
{
	begin_owner_access(m, actor);
	*value = m->vendor->read32(m, offset);
	return end_owner_access(m);
}

bool model_owner_write32(struct model *m, enum model_actor actor, u32 offset, u32 value)
{
	begin_owner_access(m, actor);
	m->vendor->write32(m, offset, value);
	return end_owner_access(m);
}

u64 model_owner_read64(struct model *m, u32 offset)
{
	return m->vendor->read64(m, offset);
}

void model_owner_write64(struct model *m, u32 offset, u64 value)
{
	begin_owner_access(m, MODEL_ACTOR_OWNER);
	m->vendor->write64(m, offset, value);
	end_owner_access(m);
}

bool model_run_packets(struct model *m, const u32 *words, u32 count)
{
	u64 violations = m->violations;

	if (!m->vendor->run_packets)
		model_violation(m, "packets for a GPU that takes none", 0, count);
	else if (!m->knobs.gone)
		m->vendor->run_packets(m, words, count);
	return m->violations == violations;
}

u64 model_now(const struct model *m)
{
	return m->now;
}

u64 model_next_event(struct model *m)
{
	return m->knobs.gone ? MODEL_NEVER : m->vendor->next_event(m);
}

u64 model_advance(struct model *m, u64 ns)
{
	u64 next;

	m->interrupted = false;
	while ((next = model_next_event(m)) <= ns) {
		if (next > m->now)
			m->now = next;
		m->vendor->run(m);
		if (!(++m->events % EVENTS_PER_TIME_CHECK) && m->env.out_of_time &&
		    m->env.out_of_time(m->env.context))
			m->vendor->skip(m, ns);
		if (m->interrupted)
			return m->now;
	}
	if (ns > m->now)
		m->now = ns;
	return m->now;
}
