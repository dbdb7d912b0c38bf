// SPDX-License-Identifier: MIT
/*
 * A time range counts from the start of each stream's span, so the index does too. Where no block
 * tells that start, it lies between the file's first report and the stream's own, according to
 * which streams a reader chooses. The index then allows for either.
 */

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "index.h"

#define MAX_NEEDED 16384

struct span_start {
	bool known;
	uint64_t earliest_ns;
	uint64_t latest_ns;
};

struct gp_index {
	struct gp_index_head head;
	uint64_t first_report_ns;
	struct span_start starts[GP_MAX_SAMPLINGS];	/* by stream */
	struct gp_index_entry entries[GP_MAX_SAMPLINGS];
	uint32_t needed[MAX_NEEDED];

	struct gp_block_header block;
	uint8_t payload[sizeof(struct gp_index_head) +
			GP_MAX_SAMPLINGS * sizeof(struct gp_index_entry) +
			MAX_NEEDED * sizeof(uint32_t)];
};

struct gp_index *gp_index_new(void)
{
	struct gp_index *index = calloc(1, sizeof(*index));

	if (index) {
		index->head.size = sizeof(index->head);
		index->head.start = sizeof(struct gp_file_header);
		index->first_report_ns = UINT64_MAX;
	}
	return index;
}

static void index_reports(struct gp_index *index, const struct gp_block_about *about)
{
	struct span_start *start = &index->starts[about->stream];
	struct gp_index_entry *entry = index->entries, *end = entry + index->head.nr_entries;

	index->first_report_ns = MIN(index->first_report_ns, about->first_ns);
	if (!start->known)
		*start = (struct span_start){ true, index->first_report_ns, about->first_ns };

	while (entry < end && entry->sampling != about->sampling)
		entry++;
	if (entry == end) {
		*entry = (struct gp_index_entry){ about->sampling, .first_ns = UINT64_MAX };
		index->head.nr_entries++;
	}
	entry->first_ns = MIN(entry->first_ns,
			      about->first_ns - MIN(about->first_ns, start->latest_ns));
	entry->last_ns = MAX(entry->last_ns,
			     about->last_ns - MIN(about->last_ns, start->earliest_ns));
}

void gp_index_add(struct gp_index *index, uint64_t offset, enum gp_block_type type,
		  const struct gp_block_about *about)
{
	struct span_start *start = &index->starts[about->stream];
	bool edge = type == GP_BLOCK_SPAN_BEGIN || type == GP_BLOCK_SPAN_END;

	if (type == GP_BLOCK_SPAN_BEGIN || (type == GP_BLOCK_SPAN_PROGRESS && !start->known))
		*start = (struct span_start){ true, about->first_ns, about->first_ns };

	if (about->reports)
		index_reports(index, about);
	else if (edge || index->head.nr_needed == MAX_NEEDED)
		index->head.flags |= GP_INDEX_WHOLE;
	else if (type != GP_BLOCK_CLOCK)
		index->needed[index->head.nr_needed++] = offset - index->head.start;
}

const struct gp_block_header *gp_index_take(struct gp_index *index, uint64_t offset, bool last)
{
	struct gp_index_head *head = &index->head;
	uint8_t *end = index->payload;

	/* A file of one section is read whole in any case. */
	if (offset - head->start < GP_SECTION_SIZE && !(last && head->previous))
		return NULL;

	head->offset = offset;
	end = mempcpy(end, head, sizeof(*head));
	end = mempcpy(end, index->entries, head->nr_entries * sizeof(*index->entries));
	end = mempcpy(end, index->needed, head->nr_needed * sizeof(*index->needed));
	gp_block_seal(&index->block, GP_BLOCK_INDEX, 0, end - index->payload);

	*head = (struct gp_index_head){
		sizeof(*head),
		.start = offset + gp_block_size(&index->block),
		.previous = offset,
	};
	return &index->block;
}
