// SPDX-License-Identifier: MIT
/* Small grids, such as lists, in each format. */

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include <gpuperf/sheet.h>

#include "base/error.h"
#include "buffer.h"
#include "number.h"
#include "quote.h"

#define MAX_COLUMNS 32
/* One long name should not push every row off the screen. */
#define MAX_WIDTH 72

enum kind { NONE, TEXT, COUNT, REAL, FLAG };

struct cell {
	enum kind kind;
	union {
		char *text;
		uint64_t count;
		double real;
	};
};

struct gpuperf_sheet {
	const char *const *columns;
	size_t nr_columns;
	struct gp_buffer cells;
};

static const struct cell *cells_of(const struct gpuperf_sheet *sheet, size_t *count)
{
	*count = sheet->cells.used / sizeof(struct cell);
	return (const struct cell *)sheet->cells.data;
}

static void add(struct gpuperf_sheet *sheet, struct cell cell)
{
	if (sheet)
		gp_buffer_append(&sheet->cells, (const char *)&cell, sizeof(cell));
}

struct gpuperf_sheet *gpuperf_sheet_new(const char *const *columns)
{
	struct gpuperf_sheet *sheet = calloc(1, sizeof(*sheet));

	if (!sheet)
		return NULL;
	sheet->columns = columns;
	while (columns[sheet->nr_columns])
		sheet->nr_columns++;
	return sheet;
}

void gpuperf_sheet_text(struct gpuperf_sheet *sheet, const char *text)
{
	char *copy;

	if (!sheet || !gp_buffer_reserve(&sheet->cells, sizeof(struct cell)))
		return;
	copy = text ? strdup(text) : NULL;
	sheet->cells.failed |= text && !copy;
	add(sheet, (struct cell){ .kind = copy ? TEXT : NONE, .text = copy });
	/* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the cell, for which there is room, has it. */
}

void gpuperf_sheet_count(struct gpuperf_sheet *sheet, uint64_t count)
{
	add(sheet, (struct cell){ .kind = COUNT, .count = count });
}

void gpuperf_sheet_real(struct gpuperf_sheet *sheet, double real)
{
	add(sheet, (struct cell){ .kind = isfinite(real) ? REAL : NONE, .real = real });
}

void gpuperf_sheet_flag(struct gpuperf_sheet *sheet, int flag)
{
	add(sheet, (struct cell){ .kind = FLAG, .count = !!flag });
}

static void spell(struct gp_buffer *out, enum gpuperf_output_format format, const struct cell *cell)
{
	bool table = format == GPUPERF_OUTPUT_TABLE;

	if (cell->kind == TEXT)
		gp_buffer_quoted(out, format, cell->text);
	else if (cell->kind == COUNT)
		gp_buffer_count(out, "", cell->count);
	else if (cell->kind == REAL)
		gp_buffer_real(out, "", table ? gp_round_for_table(cell->real) : cell->real);
	else if (cell->kind == FLAG && table)
		gp_buffer_text(out, cell->count ? "yes" : "no");
	else if (cell->kind == FLAG)
		gp_buffer_text(out, cell->count ? "true" : "false");
	else
		gp_buffer_text(out, table ? "-" : format == GPUPERF_OUTPUT_JSON ? "null" : "");
}

/* Cell @index of the grid whose first row is the heading. */
static struct cell with_heading(const struct gpuperf_sheet *sheet, size_t index)
{
	size_t count;

	if (index < sheet->nr_columns)
		return (struct cell){ .kind = TEXT, .text = (char *)sheet->columns[index] };
	return cells_of(sheet, &count)[index - sheet->nr_columns];
}

static const char *spelled(struct gp_buffer *scratch, struct cell cell)
{
	scratch->used = 0;
	spell(scratch, GPUPERF_OUTPUT_TABLE, &cell);
	gp_buffer_append(scratch, "", 1);
	return scratch->failed ? "" : scratch->data;
}

static void write_table(const struct gpuperf_sheet *sheet, size_t count, struct gp_buffer *out)
{
	size_t widths[MAX_COLUMNS] = { 0 }, columns = sheet->nr_columns;
	bool numeric[MAX_COLUMNS] = { 0 };
	struct gp_buffer scratch = { 0 };

	for (size_t i = 0; i < columns + count; i++) {
		struct cell cell = with_heading(sheet, i);
		size_t width = gp_text_width(spelled(&scratch, cell));

		widths[i % columns] = MAX(widths[i % columns], MIN(width, MAX_WIDTH));
		numeric[i % columns] |= cell.kind == COUNT || cell.kind == REAL;
	}
	for (size_t i = 0; i < columns + count; i++) {
		const char *text = spelled(&scratch, with_heading(sheet, i));
		size_t column = i % columns, width = gp_text_width(text);
		int pad = (int)(widths[column] - MIN(widths[column], width));
		bool last = column == columns - 1;

		gp_buffer_printf(out, "%*s%s%*s%s", numeric[column] ? pad : 0, "", text,
				 numeric[column] || last ? 0 : pad, "", last ? "\n" : "  ");
	}
	out->failed |= scratch.failed;
	gp_buffer_free(&scratch);
}

static void write_csv(const struct gpuperf_sheet *sheet, size_t count, struct gp_buffer *out)
{
	for (size_t i = 0; i < sheet->nr_columns + count; i++) {
		struct cell cell = with_heading(sheet, i);

		spell(out, GPUPERF_OUTPUT_CSV, &cell);
		gp_buffer_text(out, (i + 1) % sheet->nr_columns ? "," : "\n");
	}
}

static void write_json(const struct gpuperf_sheet *sheet, size_t count, struct gp_buffer *out)
{
	gp_buffer_text(out, "[");
	for (size_t i = 0; i < count; i++) {
		struct cell cell = with_heading(sheet, sheet->nr_columns + i);
		size_t column = i % sheet->nr_columns;

		gp_buffer_text(out, column ? "," : i ? "},\n{" : "\n{");
		gp_buffer_quoted(out, GPUPERF_OUTPUT_JSON, sheet->columns[column]);
		gp_buffer_text(out, ":");
		spell(out, GPUPERF_OUTPUT_JSON, &cell);
	}
	gp_buffer_text(out, count ? "}\n]\n" : "]\n");
}

int gpuperf_sheet_write(const struct gpuperf_sheet *sheet, enum gpuperf_output_format format,
			FILE *file)
{
	struct gp_buffer out = { 0 };
	size_t count;
	int ret = 0;

	if (!sheet || sheet->cells.failed)
		return gp_no_memory();
	cells_of(sheet, &count);
	if (!sheet->nr_columns || sheet->nr_columns > MAX_COLUMNS || count % sheet->nr_columns)
		return gp_fail(EINVAL, "a sheet needs 1 to %d columns, and whole rows",
			       MAX_COLUMNS);

	if (format == GPUPERF_OUTPUT_TABLE)
		write_table(sheet, count, &out);
	else if (format == GPUPERF_OUTPUT_CSV)
		write_csv(sheet, count, &out);
	else if (format == GPUPERF_OUTPUT_JSON)
		write_json(sheet, count, &out);
	else
		return gp_fail(EINVAL, "this can be written as table, csv or json");

	if (out.failed)
		ret = gp_no_memory();
	else if (fwrite(out.data, 1, out.used, file) != out.used)
		ret = gp_fail(errno, "cannot write the output: %m");
	gp_buffer_free(&out);
	return ret;
}

void gpuperf_sheet_free(struct gpuperf_sheet *sheet)
{
	const struct cell *cells;
	size_t count;

	if (!sheet)
		return;
	cells = cells_of(sheet, &count);
	for (size_t i = 0; i < count; i++)
		if (cells[i].kind == TEXT)
			free(cells[i].text);
	gp_buffer_free(&sheet->cells);
	free(sheet);
}
