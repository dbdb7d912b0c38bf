// SPDX-License-Identifier: MIT

#include "array.h"
#include "common/c_locale.h"
#include "error.h"
#include "name_index.h"

/* They are sorted by hash, and then by place. */
struct gp_indexed_name {
	const char *name;
	uint32_t hash;
	int place;
};

/* Names often share a long start, so comparing them at each step of a search would be slow. */
static uint32_t hash_name(const char *name, size_t length)
{
	uint32_t hash = 0;

	while (length--)
		hash = 127 * hash + (unsigned char)gp_lower(*name++);
	return hash;
}

static size_t count_below(const struct gp_name_index *index, uint64_t hash)
{
	size_t low = 0, high = index->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (index->items[middle].hash < hash)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

int gp_name_index_add(struct gp_name_index *index, const char *name)
{
	struct gp_indexed_name item = { name, hash_name(name, strlen(name)), (int)index->count };
	size_t at = count_below(index, item.hash + 1ULL);

	if (!gp_extend(&index->items, index->count))
		return gp_no_memory();
	memmove(&index->items[at + 1], &index->items[at], (index->count++ - at) * sizeof(item));
	index->items[at] = item;
	return 0;
}

int gp_name_index_find(const struct gp_name_index *index, const char *name, size_t length)
{
	uint32_t hash = hash_name(name, length);
	int found = -1;

	for (size_t i = count_below(index, hash); i < index->count && index->items[i].hash == hash;
	     i++) {
		const struct gp_indexed_name *item = &index->items[i];

		if (gp_ncasecmp(item->name, name, length) || item->name[length])
			continue;
		if (!strncmp(item->name, name, length))
			return item->place;
		found = found < 0 ? item->place : found;
	}
	return found;
}

void gp_name_index_release(struct gp_name_index *index)
{
	free(index->items);
}
