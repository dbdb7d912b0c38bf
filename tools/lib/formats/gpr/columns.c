// SPDX-License-Identifier: MIT
/*
 * What a counter gains between reports is mostly noise around a level. A compressor that codes
 * entropy would save a few percent more than a fixed number of bits does, and take ten times as
 * long. Nothing here knows a report's layout: the upper bits of wide counters, and ids, are just
 * columns that seldom change, and are stored as lists of their changes.
 */

#include <string.h>
#include <sys/param.h>

#include "columns.h"

/* Few enough rows to follow a workload's phases, and to stay in the cache. */
#define GROUP_ROWS	128

/* A column's first byte is its width, with the flag if a base follows. Or else it has changes. */
#define WIDTH_BITS	0x3f
#define HAS_BASE	0x40
#define HAS_CHANGES	0x80

/* A row's number in the group, and the word from there on. */
#define CHANGE_SIZE	(1 + sizeof(uint32_t))

static uint32_t *word_at(const struct gp_lines *lines, size_t row, size_t column)
{
	return (uint32_t *)(lines->first + row * lines->stride) + column;
}

static uint32_t word_above(const struct gp_lines *lines, size_t column)
{
	return ((const uint32_t *)(lines->first - lines->stride))[column];
}

static void lay_out_line(const uint8_t *kinds, struct gp_line_layout *layout)
{
	unsigned int bit = 0;

	for (size_t c = 0; c < GP_LINE_COLUMNS; c++) {
		unsigned int width = kinds[c] & WIDTH_BITS;

		if (bit % 8 + width > 32)
			bit = roundup(bit, 8);
		layout->mask[c] = (1ULL << width) - 1;
		layout->byte[c] = bit / 8;
		layout->shift[c] = bit % 8;
		bit += width;
	}
	layout->size = howmany(bit, 8);
}

static uint8_t choose_kind(const struct gp_line_survey *survey, size_t column, size_t rows)
{
	uint32_t range = (uint32_t)survey->most[column] - (uint32_t)survey->least[column];
	unsigned int width = range ? 32 - __builtin_clz(range) : 0;
	size_t changes = rows - survey->repeats[column];
	bool has_base = survey->least[column];

	if (8 * (1 + changes * CHANGE_SIZE) < width * rows)
		return HAS_CHANGES;
	return width | (has_base ? HAS_BASE : 0);
}

static uint8_t *put_changes(const struct gp_lines *lines, size_t column, size_t count, uint8_t *to)
{
	uint32_t word = word_above(lines, column);

	*to++ = count;
	for (size_t row = 0; count; row++) {
		if (*word_at(lines, row, column) == word)
			continue;
		word = *word_at(lines, row, column);
		*to++ = row;
		to = mempcpy(to, &word, sizeof(word));
		count--;
	}
	return to;
}

static uint8_t *pack_group(const struct gp_line_loops *loops, const struct gp_lines *lines,
			   uint8_t *to)
{
	struct gp_line_layout layout;
	struct gp_line_survey survey;
	uint8_t *kinds = to;

	loops->survey(lines, &survey);
	to += GP_LINE_COLUMNS;
	for (size_t c = 0; c < GP_LINE_COLUMNS; c++) {
		kinds[c] = choose_kind(&survey, c, lines->count);
		layout.base[c] = survey.least[c];
		if (kinds[c] & HAS_BASE)
			to = mempcpy(to, &layout.base[c], sizeof(layout.base[c]));
	}

	lay_out_line(kinds, &layout);
	if (layout.size)
		loops->pack(lines, &layout, to);
	to += lines->count * layout.size;

	for (size_t c = 0; c < GP_LINE_COLUMNS; c++)
		if (kinds[c] == HAS_CHANGES)
			to = put_changes(lines, c, lines->count - survey.repeats[c], to);
	return to;
}

static struct gp_lines lines_of(const struct gp_table *table, size_t row, size_t offset,
				bool running)
{
	return (struct gp_lines){
		table->rows + row * table->row_size + offset, table->row_size,
		MIN(GROUP_ROWS, table->count - row), running ? UINT32_MAX : 0,
	};
}

uint8_t *gp_table_pack(const struct gp_table *table, bool running, uint8_t *to)
{
	*to++ = running;
	to = mempcpy(to, table->rows, table->row_size);
	for (size_t row = 1; row < table->count; row += GROUP_ROWS) {
		for (size_t offset = 0; offset < table->row_size; offset += GP_LINE_SIZE) {
			const struct gp_lines lines = lines_of(table, row, offset, running);

			to = pack_group(table->loops, &lines, to);
		}
	}
	return to;
}

/* An overrun must follow, so whatever is no longer than that can be read before it is checked. */
static bool fits_before(const uint8_t *from, size_t size, const uint8_t *end)
{
	return (size_t)(end - from) >= size + GP_LINE_OVERRUN;
}

static const uint8_t *apply_changes(const struct gp_lines *given, size_t column,
				    const uint8_t *from, const uint8_t *end)
{
	const struct gp_lines lines = *given;
	uint32_t word = word_above(&lines, column);
	size_t count = *from++;
	/* Where words are differences, unpacking has repeated the word above already. */
	size_t row = lines.above ? *from : 0;

	if (!fits_before(from, count * CHANGE_SIZE, end))
		return NULL;

	for (; count; count--, from += CHANGE_SIZE) {
		size_t until = *from;

		if (until < row || until >= lines.count)
			return NULL;
#pragma GCC unroll 4
		for (; row < until; row++)
			*word_at(&lines, row, column) = word;
		memcpy(&word, from + 1, sizeof(word));
	}
#pragma GCC unroll 4
	for (; row < lines.count; row++)
		*word_at(&lines, row, column) = word;
	return from;
}

static const uint8_t *unpack_group(const struct gp_line_loops *loops, const struct gp_lines *lines,
				   const uint8_t *from, const uint8_t *end)
{
	struct gp_line_layout layout;
	const uint8_t *kinds = from;

	from += GP_LINE_COLUMNS;
	for (size_t c = 0; c < GP_LINE_COLUMNS; c++) {
		if (!fits_before(from, 0, end) ||
		    (kinds[c] != HAS_CHANGES && (kinds[c] & ~HAS_BASE) > 32))
			return NULL;
		layout.base[c] = 0;
		if (kinds[c] & HAS_BASE) {
			memcpy(&layout.base[c], from, sizeof(layout.base[c]));
			from += sizeof(layout.base[c]);
		}
	}

	lay_out_line(kinds, &layout);
	if (!fits_before(from, lines->count * layout.size, end))
		return NULL;
	loops->unpack(lines, &layout, from);
	from += lines->count * layout.size;

	for (size_t c = 0; from && c < GP_LINE_COLUMNS; c++)
		if (kinds[c] == HAS_CHANGES)
			from = apply_changes(lines, c, from, end);
	return from;
}

const uint8_t *gp_table_unpack(const struct gp_table *table, const uint8_t *from,
			       const uint8_t *end)
{
	bool running;

	if (!fits_before(from, 1 + table->row_size, end) || *from > 1)
		return NULL;
	running = *from;
	memcpy(table->rows, from + 1, table->row_size);
	from += 1 + table->row_size;

	for (size_t row = 1; row < table->count; row += GROUP_ROWS) {
		for (size_t offset = 0; from && offset < table->row_size; offset += GP_LINE_SIZE) {
			const struct gp_lines lines = lines_of(table, row, offset, running);

			from = unpack_group(table->loops, &lines, from, end);
		}
	}
	return from;
}
