// SPDX-License-Identifier: MIT
/*
 * The payload of a sampling block: nine lists of items. The tables below are
 * part of the format, so add members only at their ends. A reader skips those
 * that it does not know, and takes those that are absent as zero.
 */

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "describe.h"
#include "format.h"
#include "metrics/serial.h"

#define MAX_ITEMS 65536

struct member {
	uint16_t offset;
	uint16_t size;
};

#define M(...) { offsetof(TYPE, __VA_ARGS__), sizeof(((TYPE *)0)->__VA_ARGS__) }

#define TYPE struct gpuperf_sampling
static const struct member sampling_members[] = {
	M(id), M(stream), M(period_ns), M(clock), M(label), M(sample_period_ns), {}
};

#undef TYPE
#define TYPE struct gpuperf_unit_info
static const struct member unit_members[] = {
	M(index), M(id), M(flags), M(tick_hz), M(min_period_ns),
	M(max_period_ns), M(min_ring_size), M(max_ring_size), M(max_entries),
	M(nr_formats), M(name), {}
};

#undef TYPE
#define TYPE struct gpuperf_format
static const struct member format_members[] = {
	M(id), M(report_size), M(name), {}
};

#undef TYPE
#define TYPE struct stored_gpu
struct stored_gpu {
	uint32_t index;
	struct gpuperf_device_info info;
};

static const struct member gpu_members[] = {
	M(index), M(info.flags), M(info.vendor_id), M(info.device_id), M(info.revision),
	M(info.ip_version), M(info.nr_tiles), M(info.nr_units), M(info.max_readers),
	M(info.max_generations), M(info.platform), M(info.chip), M(info.address), {}
};

#undef TYPE
#define TYPE struct gpuperf_field
static const struct member field_members[] = {
	M(kind), M(first), M(count), M(bits), M(bit_offset), M(bit_stride), M(high_offset), {}
};

#undef TYPE
#define TYPE struct gpuperf_property
static const struct member property_members[] = {
	M(id), M(tile), M(index), M(flags), M(value), {}
};

#undef TYPE
#define TYPE struct gpuperf_placement
static const struct member placement_members[] = {
	M(counter.block), M(counter.instance), M(counter.event), M(counter.flags), M(entry),
	M(offset), M(high_offset), {}
};

#undef TYPE
#define TYPE struct gpuperf_origin
static const struct member origin_members[] = {
	M(wall_ns), M(time_ns), M(host), M(kernel), M(backend), M(driver), M(program), M(version),
	{}
};

struct list_head {
	uint32_t count;
	uint32_t item_size;
};

/* Once a payload has run out of room or of data, every later step does nothing. */
struct cursor {
	size_t at;
	size_t size;
	bool overrun;
};

static bool advance_cursor(struct cursor *cursor, uint64_t size)
{
	cursor->overrun |= size > cursor->size - cursor->at;
	if (!cursor->overrun)
		cursor->at += size;
	return !cursor->overrun;
}

static void put_bytes(uint8_t *payload, struct cursor *cursor, const void *data, size_t size)
{
	if (size && advance_cursor(cursor, size))
		memcpy(payload + cursor->at - size, data, size);
}

static void put_list(uint8_t *payload, struct cursor *cursor, const struct member *members,
		     const void *items, size_t stride, size_t count)
{
	struct list_head head = { .count = count };

	for (const struct member *m = members; m->size; m++)
		head.item_size += m->size;
	put_bytes(payload, cursor, &head, sizeof(head));

	for (size_t i = 0; i < count; i++)
		for (const struct member *m = members; m->size; m++)
			put_bytes(payload, cursor, (const uint8_t *)items + i * stride + m->offset,
				  m->size);
}

ssize_t gp_sampling_write(const struct gpuperf_sampling *sampling, uint8_t *payload, size_t room)
{
	const struct gpuperf_field *fields = sampling->format->fields;
	const struct gpuperf_gpu *gpu = sampling->gpu;
	struct cursor cursor = { .size = room };
	size_t nr_fields = 0, size = 0;
	char *text = NULL;
	int ret = sampling->set ? gp_set_serialize(sampling->set, &text, &size) : 0;

	if (ret)
		return ret;
	while (nr_fields < GPUPERF_MAX_FIELDS && fields[nr_fields].kind)
		nr_fields++;

	put_list(payload, &cursor, sampling_members, sampling, 0, 1);
	put_list(payload, &cursor, gpu_members, &(struct stored_gpu){ gpu->index, *gpu->info },
		 0, 1);
	put_list(payload, &cursor, unit_members, sampling->unit, 0, 1);
	put_list(payload, &cursor, format_members, sampling->format, 0, 1);
	put_list(payload, &cursor, field_members, fields, sizeof(*fields), nr_fields);
	put_list(payload, &cursor, property_members, gpu->properties, sizeof(*gpu->properties),
		 gpu->nr_properties);
	put_list(payload, &cursor, placement_members, sampling->placements,
		 sizeof(*sampling->placements), sampling->nr_placements);
	put_bytes(payload, &cursor, &(struct list_head){ size, 1 }, sizeof(struct list_head));
	put_bytes(payload, &cursor, text, size);
	free(text);
	put_list(payload, &cursor, origin_members, sampling->origin, 0, !!sampling->origin);

	if (cursor.overrun || sampling->format->report_size > GPUPERF_MAX_REPORT_SIZE)
		return gp_fail(E2BIG,
			       "set %s is too large to record: a description may take %zu MiB, and a report %u KiB; choose fewer metrics",
			       sampling->label, room >> 20, GPUPERF_MAX_REPORT_SIZE >> 10);
	return (ssize_t)cursor.at;
}

struct list {
	struct list_head head;
	const uint8_t *data;
};

static struct list get_list(const uint8_t *payload, struct cursor *cursor, uint32_t most)
{
	struct list list = {};

	if (!advance_cursor(cursor, sizeof(list.head)))
		return list;

	memcpy(&list.head, payload + cursor->at - sizeof(list.head), sizeof(list.head));
	list.data = payload + cursor->at;
	cursor->overrun |= list.head.count > most || !list.head.item_size;
	if (!advance_cursor(cursor, (uint64_t)list.head.count * list.head.item_size))
		list.head.count = 0;
	return list;
}

static void unpack_list(struct list list, const struct member *members, void *items, size_t stride)
{
	for (size_t i = 0; i < list.head.count; i++) {
		const uint8_t *item = list.data + i * list.head.item_size;
		size_t at = 0;

		for (const struct member *m = members; m->size; at += m++->size) {
			uint8_t *to = (uint8_t *)items + i * stride + m->offset;

			if (at + m->size > list.head.item_size)
				break;
			/* Members wider than a number are text, and keep their last NUL. */
			memcpy(to, item + at, m->size - (m->size > sizeof(uint64_t)));
		}
	}
}

static bool field_fits(const struct gpuperf_field *field, uint64_t size)
{
	unsigned int low_bits = field->high_offset ? 32 : field->bits;

	return field->count && field->bits && field->bits <= 64 &&
	       field->bit_offset + (field->count - 1U) * field->bit_stride + low_bits <= 8 * size &&
	       (!field->high_offset || (uint64_t)field->high_offset + field->count <= size);
}

static bool is_sampling_possible(const struct gpuperf_sampling *sampling)
{
	const struct gpuperf_field *fields = sampling->format->fields;
	uint32_t size = sampling->format->report_size;

	if (sampling->id >= GP_MAX_SAMPLINGS || sampling->stream >= GP_MAX_SAMPLINGS ||
	    !size || size % 8 || size > GPUPERF_MAX_REPORT_SIZE)
		return false;

	for (size_t i = 0; i < GPUPERF_MAX_FIELDS && fields[i].kind; i++)
		if (!field_fits(&fields[i], size))
			return false;
	for (size_t i = 0; i < sampling->nr_placements; i++)
		if (sampling->placements[i].offset + sizeof(uint16_t) > size ||
		    sampling->placements[i].high_offset + sizeof(uint16_t) > size)
			return false;
	return true;
}

static int read_description(struct gp_sampling *new, const uint8_t *payload, size_t size)
{
	struct gpuperf_sampling *sampling = &new->sampling;
	struct stored_gpu gpu = { .info.size = sizeof(gpu.info) };
	struct list properties, placements, text, origin = {};
	struct cursor cursor = { .size = size };
	int ret;

	unpack_list(get_list(payload, &cursor, 1), sampling_members, sampling, 0);
	unpack_list(get_list(payload, &cursor, 1), gpu_members, &gpu, 0);
	unpack_list(get_list(payload, &cursor, 1), unit_members, &new->unit, 0);
	unpack_list(get_list(payload, &cursor, 1), format_members, &new->format, 0);
	unpack_list(get_list(payload, &cursor, GPUPERF_MAX_FIELDS), field_members,
		    new->format.fields, sizeof(struct gpuperf_field));
	properties = get_list(payload, &cursor, MAX_ITEMS);
	placements = get_list(payload, &cursor, MAX_ITEMS);
	text = get_list(payload, &cursor, GP_BLOCK_MAX);
	/* Version 1 ends here. */
	if (cursor.at < size)
		origin = get_list(payload, &cursor, 1);
	unpack_list(origin, origin_members, &new->origin, 0);
	sampling->origin = origin.head.count ? &new->origin : NULL;

	/* Refuse short items, with which a small file could make us allocate much memory. */
	if (cursor.overrun || properties.head.item_size < 16 || placements.head.item_size < 16)
		return gp_fail(EBADMSG, "its description of a unit is malformed");

	new->properties = calloc(properties.head.count + 1, sizeof(*new->properties));
	new->placements = calloc(placements.head.count + 1, sizeof(*new->placements));
	if (!new->properties || !new->placements)
		return gp_no_memory();
	unpack_list(properties, property_members, new->properties, sizeof(*new->properties));
	unpack_list(placements, placement_members, new->placements, sizeof(*new->placements));

	new->info = gpu.info;
	new->gpu.index = gpu.index;
	new->gpu.info = &new->info;
	new->gpu.properties = new->properties;
	new->gpu.nr_properties = properties.head.count;
	sampling->gpu = &new->gpu;
	new->unit.size = sizeof(new->unit);
	sampling->unit = &new->unit;
	sampling->format = &new->format;
	sampling->placements = new->placements;
	sampling->nr_placements = placements.head.count;
	if (!is_sampling_possible(sampling))
		return gp_fail(EBADMSG, "its description of a unit's reports is impossible");
	if (!text.head.count)
		return 0;

	ret = gp_set_deserialize((const char *)text.data, text.head.count, &new->gpu,
				 GPUPERF_UNIT_TILE(sampling->unit->id), &new->set);
	sampling->set = new->set;
	return ret;
}

int gp_sampling_read(const uint8_t *payload, size_t size, struct gp_sampling **sampling)
{
	struct gp_sampling *new = calloc(1, sizeof(*new));
	int ret = new ? read_description(new, payload, size) : gp_no_memory();

	if (ret)
		gp_sampling_free(new);
	else
		*sampling = new;
	return ret;
}

void gp_sampling_free(struct gp_sampling *sampling)
{
	if (!sampling)
		return;

	gpuperf_set_free(sampling->set);
	free(sampling->placements);
	free(sampling->properties);
	free(sampling);
}
