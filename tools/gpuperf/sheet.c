// SPDX-License-Identifier: MIT
/* Each cell is spelled for every format as it is added, so writing cannot run out of memory. */

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/number.h"
#include "common/quote.h"
#include "sheet.h"

/* One long name should not push every row off the screen. */
#define MAX_WIDTH		72
#define MIN_WRAPPED_WIDTH	20
#define INDENT			8
#define SPACING			2

struct column {
	size_t start;
	size_t width;
	bool numeric;
	bool new_line;
};

struct cell {
	char *table;
	char *csv;
	char *json;
	bool numeric;
};

struct sheet {
	size_t nr_columns;
	struct cell *cells;	/* the first row is the heading */
	size_t count;
	bool failed;
};

static void free_cell(struct cell cell)
{
	free(cell.table);
	free(cell.csv);
	free(cell.json);
}

static void add_cell(struct sheet *sheet, struct cell cell)
{
	struct cell *cells = NULL;

	/* The room doubles whenever the count is a power of two. */
	if (sheet && cell.table && cell.csv && cell.json)
		cells = sheet->count & (sheet->count - 1) ? sheet->cells :
			reallocarray(sheet->cells, 2 * sheet->count + 1, sizeof(cell));
	if (cells) {
		sheet->cells = cells;
		cells[sheet->count++] = cell;
		return;
	}
	free_cell(cell);
	if (sheet)
		sheet->failed = true;
}

static void add_spelled(struct sheet *sheet, const char *table, const char *csv, const char *json,
			bool numeric)
{
	add_cell(sheet, (struct cell){ strdup(table), strdup(csv), strdup(json), numeric });
}

struct sheet *sheet_new(const char *const *columns)
{
	struct sheet *sheet = calloc(1, sizeof(*sheet));

	while (sheet && columns[sheet->nr_columns])
		sheet_text(sheet, columns[sheet->nr_columns++]);
	return sheet;
}

void sheet_text(struct sheet *sheet, const char *text)
{
	if (!text) {
		add_spelled(sheet, "-", "", "null", false);
		return;
	}
	add_cell(sheet, (struct cell){
		gp_quote_for_terminal(text), gp_quote_csv(text), gp_quote_json(text)
	});
}

void sheet_count(struct sheet *sheet, uint64_t count)
{
	char text[GP_NUMBER_ROOM];

	*gp_put_count(text, count) = '\0';
	add_spelled(sheet, text, text, text, true);
}

void sheet_real(struct sheet *sheet, double real)
{
	char rounded[GP_NUMBER_ROOM], exact[GP_NUMBER_ROOM];

	if (!isfinite(real)) {
		sheet_text(sheet, NULL);
		return;
	}
	*gp_put_real(rounded, gp_round_for_table(real)) = '\0';
	*gp_put_real(exact, real) = '\0';
	add_spelled(sheet, rounded, exact, exact, true);
}

void sheet_flag(struct sheet *sheet, bool flag)
{
	const char *word = flag ? "true" : "false";

	add_spelled(sheet, flag ? "yes" : "no", word, word, false);
}

void write_wrapped(FILE *file, const char *text, size_t at, size_t indent, size_t width)
{
	for (bool first = true; *text; first = false) {
		size_t length = strcspn(text, " ");
		size_t margin = MIN(indent, width - MIN(width, length));

		if (at > margin && at + !first + length > width)
			at = fprintf(file, "\n%*s", (int)margin, "") - 1;
		else if (!first)
			at += fprintf(file, " ");
		at += fprintf(file, "%.*s", (int)length, text);
		text += length + !!text[length];
	}
	fputc('\n', file);
}

/* A column that does not fit starts another line of its row. The last can wrap, and needs less. */
static void place_columns(const struct sheet *sheet, struct column *columns, size_t width)
{
	size_t at = 0;

	for (size_t i = 0; i < sheet->count; i++) {
		struct column *column = &columns[i % sheet->nr_columns];

		column->width = MAX(column->width,
				    MIN(gp_text_width(sheet->cells[i].table), MAX_WIDTH));
		column->numeric |= sheet->cells[i].numeric;
	}
	for (size_t i = 0; i < sheet->nr_columns; i++) {
		size_t needed = i + 1 < sheet->nr_columns || columns[i].numeric ? columns[i].width :
				MIN(columns[i].width, MIN_WRAPPED_WIDTH);

		columns[i].new_line = i && at + needed > width;
		columns[i].start = columns[i].new_line ? INDENT : at;
		at = columns[i].start + columns[i].width + SPACING;
	}
}

static int write_table(const struct sheet *sheet, size_t width, FILE *file)
{
	struct column *columns = calloc(sheet->nr_columns, sizeof(*columns));
	size_t at = 0;

	if (!columns)
		return -ENOMEM;
	place_columns(sheet, columns, width);
	for (size_t i = 0; i < sheet->count; i++) {
		const struct column *column = &columns[i % sheet->nr_columns];
		const char *text = sheet->cells[i].table;
		size_t size = gp_text_width(text), start = column->start;

		start += column->numeric ? column->width - MIN(column->width, size) : 0;
		if (column->new_line) {
			fputc('\n', file);
			at = 0;
		}
		start = MAX(start, at ? at + SPACING : 0);
		fprintf(file, "%*s", (int)(start - at), "");

		if (column == &columns[sheet->nr_columns - 1]) {
			write_wrapped(file, text, start, start, width);
			at = 0;
		} else {
			fputs(text, file);
			at = start + size;
		}
	}
	free(columns);
	return 0;
}

static void write_csv(const struct sheet *sheet, FILE *file)
{
	for (size_t i = 0; i < sheet->count; i++)
		fprintf(file, "%s%c", sheet->cells[i].csv,
			(i + 1) % sheet->nr_columns ? ',' : '\n');
}

static void write_json(const struct sheet *sheet, FILE *file)
{
	size_t columns = sheet->nr_columns;

	fputs("[", file);
	for (size_t i = columns; i < sheet->count; i++)
		fprintf(file, "%s%s:%s", i % columns ? "," : i > columns ? "},\n{" : "\n{",
			sheet->cells[i % columns].json, sheet->cells[i].json);
	fputs(sheet->count > columns ? "}\n]\n" : "]\n", file);
}

int sheet_write(const struct sheet *sheet, enum gpuperf_output_format format, size_t width,
		FILE *file)
{
	if (!sheet || sheet->failed)
		return -ENOMEM;
	if (!sheet->nr_columns || sheet->count % sheet->nr_columns)
		return -EINVAL;

	switch (format) {
	case GPUPERF_OUTPUT_TABLE:
		return write_table(sheet, width, file);
	case GPUPERF_OUTPUT_CSV:
		write_csv(sheet, file);
		return 0;
	case GPUPERF_OUTPUT_JSON:
		write_json(sheet, file);
		return 0;
	default:
		return -EINVAL;
	}
}

void sheet_free(struct sheet *sheet)
{
	if (!sheet)
		return;
	for (size_t i = 0; i < sheet->count; i++)
		free_cell(sheet->cells[i]);
	free(sheet->cells);
	free(sheet);
}
