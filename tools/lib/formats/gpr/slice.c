// SPDX-License-Identifier: MIT
/*
 * A count runs from the report before the range, and a gap to the report after it. So a section
 * is passed over only if each of its samplings has another between it and the range, which is
 * also outside. The hole that this leaves is a gap which no result sees.
 */

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/array.h"
#include "base/clock.h"
#include "slice.h"

/* A span with no Begin starts a sample before its first report. */
#define SLACK_NS	(10 * NS_PER_MS)

/* A whole file ends in an index, and a cut one has one within a section and a block. */
#define SEARCH_STEP	(64U << 10)
#define MAX_SEARCH	(GP_SECTION_SIZE + GP_BLOCK_MAX)

struct section {
	struct gp_index_head head;
	struct gp_index_entry *entries;		/* the allocation */
	const uint32_t *needed;
	uint32_t spare_entries;
};

struct gp_slice {
	struct section *sections;		/* the last of the file first */
	size_t count;
	size_t ahead;				/* those that the reader has not passed */
	size_t next_needed;			/* in the first of them */
};

static bool parse_section(struct gp_payload *payload, uint64_t offset, struct section *section)
{
	struct gp_index_head *head = &section->head;
	size_t size;

	if (payload->type != GP_BLOCK_INDEX || !gp_take_head(payload, head, sizeof(*head)) ||
	    head->offset != offset || head->start > offset || head->previous >= head->start)
		return false;

	size = head->nr_entries * sizeof(*section->entries) + head->nr_needed * sizeof(uint32_t);
	section->entries = size <= payload->size ? malloc(size + 1) : NULL;
	if (!section->entries)
		return false;
	memcpy(section->entries, payload->data, size);
	section->needed = (const uint32_t *)(section->entries + head->nr_entries);
	section->spare_entries = 0;
	return true;
}

/* Bytes that were dropped or added move a block from the offset that it states. */
static bool read_section(struct gp_slice *slice, struct gp_input *input, uint64_t offset)
{
	struct gp_payload payload;

	if (!gp_extend(&slice->sections, slice->count) ||
	    !gp_block_read_at(input, offset, &payload) ||
	    !parse_section(&payload, offset, &slice->sections[slice->count]))
		return false;
	slice->count++;
	return true;
}

static bool read_last_section(struct gp_slice *slice, struct gp_input *input)
{
	const struct gp_block_header mark = { GP_BLOCK_SYNC, GP_BLOCK_INDEX, GP_BLOCK_OPTIONAL };
	const size_t mark_size = offsetof(struct gp_block_header, size);
	uint64_t file_size = gp_input_size(input), end = file_size & ~7ULL;

	while (end && file_size - end < MAX_SEARCH) {
		uint64_t start = end - MIN(end, SEARCH_STEP);
		const uint8_t *data;

		gp_input_seek(input, start);
		if (gp_input_peek(input, end - start, &data) < (ssize_t)(end - start))
			return false;
		for (; end > start; end -= mark_size)
			if (!memcmp(data + (end - start) - mark_size, &mark, mark_size))
				return read_section(slice, input, end - mark_size);
	}
	return false;
}

/* Walk away from the range, which is @before the sections that are spare, or after them. */
static void find_spare_entries(struct gp_slice *slice, bool before, uint64_t limit_ns)
{
	bool outside[GP_MAX_SAMPLINGS] = {};

	for (size_t i = 0; i < slice->count; i++) {
		struct section *section = &slice->sections[before ? slice->count - 1 - i : i];

		if (section->head.flags) {
			memset(outside, 0, sizeof(outside));
			continue;
		}
		for (size_t e = 0; e < section->head.nr_entries; e++) {
			const struct gp_index_entry *entry = &section->entries[e];
			bool *nearer = &outside[entry->sampling % GP_MAX_SAMPLINGS];
			bool now = before ? entry->first_ns > limit_ns : entry->last_ns < limit_ns;

			/* With no Begin, the range counts from the first report. */
			section->spare_entries += now && *nearer && entry->first_ns;
			*nearer = now;
		}
	}
}

struct gp_slice *gp_slice_new(struct gp_input *input, uint64_t from_ns, uint64_t to_ns)
{
	struct gp_slice *slice = gp_input_can_seek(input) ? calloc(1, sizeof(*slice)) : NULL;
	uint64_t offset = input->offset, previous;

	if (!slice)
		return NULL;

	input->sparse = true;
	for (bool found = read_last_section(slice, input); found;) {
		previous = slice->sections[slice->count - 1].head.previous;
		found = previous && read_section(slice, input, previous);
	}
	input->sparse = false;
	gp_input_seek(input, offset);

	if (from_ns > SLACK_NS)
		find_spare_entries(slice, false, from_ns - SLACK_NS);
	if (to_ns && to_ns < UINT64_MAX - SLACK_NS)
		find_spare_entries(slice, true, to_ns + SLACK_NS);
	slice->ahead = slice->count;
	return slice;
}

void gp_slice_free(struct gp_slice *slice)
{
	if (!slice)
		return;
	for (size_t i = 0; i < slice->count; i++)
		free(slice->sections[i].entries);
	free(slice->sections);
	free(slice);
}

/* The offset of the first block from @offset on that is to be read, if that is in @section. */
static uint64_t next_to_read(struct gp_slice *slice, const struct section *section, uint64_t offset)
{
	const struct gp_index_head *head = &section->head;

	if (head->flags || section->spare_entries < head->nr_entries || offset < head->start)
		return offset;
	for (; slice->next_needed < head->nr_needed; slice->next_needed++)
		if (head->start + section->needed[slice->next_needed] >= offset)
			return head->start + section->needed[slice->next_needed];
	return head->offset;
}

bool gp_slice_skip(struct gp_slice *slice, struct gp_input *input)
{
	uint64_t next = input->offset;

	while (slice->ahead && next > slice->sections[slice->ahead - 1].head.offset) {
		slice->ahead--;
		slice->next_needed = 0;
	}
	if (slice->ahead)
		next = next_to_read(slice, &slice->sections[slice->ahead - 1], next);

	input->sparse = next != input->offset;
	if (input->sparse)
		gp_input_seek(input, next);
	return input->sparse;
}
