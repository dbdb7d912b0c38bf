// SPDX-License-Identifier: MIT
/* MDAPI's equations, rewritten word by word. */

#include <stdio.h>
#include <string.h>

#include "mdapi.h"
#include "base/array.h"

struct output {
	char *text;
	size_t length;
};

static int put_words(struct output *out, const char *words)
{
	size_t length = strlen(words);

	if (out->length + length + 2 > GP_MDAPI_TEXT_SIZE)
		return -E2BIG;
	if (out->length)
		out->text[out->length++] = ' ';
	memcpy(out->text + out->length, words, length + 1);
	out->length += length;
	return 0;
}

static int put_read(struct output *out, unsigned int kind, unsigned int number)
{
	char words[GP_MAX_TOKEN_SIZE];

	if (!gp_source_name(kind))
		return -EOPNOTSUPP;
	snprintf(words, sizeof(words), "%s %u READ", gp_source_name(kind), number);
	return put_words(out, words);
}

/* Words that mean the same in both languages. */
static bool is_plain(const char *token)
{
	return gp_find_operator(token) != GP_CONSTANT || !strcmp(token, "true") ||
	       (*token >= '0' && *token <= '9') || (*token == '$' && token[1] != '$');
}

bool gp_mdapi_is_plain(const char *equation)
{
	char token[GP_MAX_TOKEN_SIZE];

	while (gp_next_token(&equation, token))
		if (!is_plain(token))
			return false;
	return true;
}

static int put_plain(struct output *out, const char *token)
{
	return is_plain(token) ? put_words(out, token) : -EOPNOTSUPP;
}

/* The counter at a byte of the report. @high, if not 0, must be the byte of its top bits. */
static int put_snapshot(struct output *out, const struct gpuperf_format *format, uint64_t offset,
			uint64_t high)
{
	for (const struct gpuperf_field *field = format->fields; field->kind; field++)
		for (unsigned int i = 0; i < field->count; i++)
			if ((field->bit_offset + i * field->bit_stride) / 8 == offset &&
			    (!high || !field->high_offset || high == field->high_offset + i))
				return put_read(out, field->kind, field->first + i);
	return -EOPNOTSUPP;
}

/* MDAPI's sums are 64 bits each: time, clock, and then the counters by kind. */
static int put_sum(struct output *out, const struct gpuperf_format *format, uint64_t offset)
{
	unsigned int a_sums = format->id == GPUPERF_FORMAT_A32U40_A4U32_B8_C8 ? 36 : 38;
	bool pec = gp_format_field(format, GPUPERF_FIELD_PEC, 0);
	const unsigned int runs[][2] = {
		{ GPUPERF_FIELD_TIMESTAMP, 1 },
		{ GPUPERF_FIELD_CLOCK, 1 },
		{ GPUPERF_FIELD_PEC, pec ? 64 : 0 },
		{ GPUPERF_FIELD_A, pec ? 0 : a_sums },
		{ GPUPERF_FIELD_B, 8 },
		{ GPUPERF_FIELD_C, 8 },
	};
	uint64_t slot = offset / 8;

	for (size_t i = 0; offset % 8 == 0 && i < GP_COUNT(runs); slot -= runs[i++][1])
		if (slot < runs[i][1])
			return gp_format_field(format, runs[i][0], slot) ?
			       put_read(out, runs[i][0], slot) : -EOPNOTSUPP;
	return -EOPNOTSUPP;
}

/* "dw@OFFSET", "qw@OFFSET" or "rd40@LOW:HIGH". */
static int put_access(struct output *out, const struct gpuperf_format *format, char *token,
		      bool delta)
{
	const char *width = strsep(&token, "@"), *low = strsep(&token, ":");
	bool split = !strcmp(width, "rd40");
	uint64_t offset, high = 0;

	if (!gp_parse_number(low, &offset) || split != !!token ||
	    (split && !gp_parse_number(token, &high)) ||
	    (!split && strcmp(width, "dw") != 0 && strcmp(width, "qw") != 0))
		return -EOPNOTSUPP;
	return delta ? put_sum(out, format, offset) : put_snapshot(out, format, offset, high);
}

int gp_mdapi_read(const struct gpuperf_format *format, const char *equation, bool delta,
		  char text[GP_MDAPI_TEXT_SIZE])
{
	struct output out = { .text = text };
	char token[GP_MAX_TOKEN_SIZE];
	int err = 0;

	*text = '\0';
	while (!err && gp_next_token(&equation, token))
		err = strchr(token, '@') ? put_access(&out, format, token, delta) :
					   put_plain(&out, token);
	return err;
}

void gp_mdapi_symbol(char *symbol)
{
	while ((symbol = strchr(symbol, '#')))
		*symbol = '_';
}

static int put_self(struct output *out, const char *read, const char *then)
{
	if (!read)
		return -EOPNOTSUPP;
	return put_words(out, read) ?: then ? put_words(out, then) : 0;
}

static int put_word(struct output *out, const struct gp_mdapi_metrics *metrics, size_t self,
		    char *token)
{
	const char *read = metrics->reads[self];
	int other;

	if (!strcmp(token, "$Self"))
		return put_self(out, read, NULL);
	if (!strcmp(token, "GpuDuration"))
		return put_self(out, read, "100 UMUL GPU_CLOCK 0 READ FDIV");
	if (!strcmp(token, "EuAggrDuration"))
		return put_self(out, read,
				"100 UMUL GPU_CLOCK 0 READ $EuCoresTotalCount UMUL FDIV");
	if (*token != '$')
		return put_plain(out, token);

	/* $$Name is a metric's result, and $Name its count before normalization. */
	gp_mdapi_symbol(token);
	if (token[1] == '$')
		return put_words(out, token + 1);
	other = gp_definition_find(metrics->def, token + 1, strlen(token + 1));
	return put_words(out, other >= 0 && metrics->reads[other] ? metrics->reads[other] : token);
}

int gp_mdapi_normalize(const struct gp_mdapi_metrics *metrics, size_t self, const char *equation,
		       char text[GP_MDAPI_TEXT_SIZE])
{
	struct output out = { .text = text };
	char token[GP_MAX_TOKEN_SIZE];
	int err = 0;

	*text = '\0';
	while (!err && gp_next_token(&equation, token))
		err = put_word(&out, metrics, self, token);
	return err;
}
