// SPDX-License-Identifier: MIT
/* The words of the equation language. */

#include <stdlib.h>
#include <string.h>

#include <gpuperf/amd_blocks.h>

#include "common/c_locale.h"
#include "program.h"
#include "base/array.h"

size_t gp_next_token(const char **text, char token[GP_MAX_TOKEN_SIZE])
{
	const char *start = *text + strspn(*text, GP_BLANKS);
	size_t length = strcspn(start, GP_BLANKS);
	size_t kept = length < GP_MAX_TOKEN_SIZE ? length : GP_MAX_TOKEN_SIZE - 1;

	memcpy(token, start, kept);
	token[kept] = '\0';
	*text = start + length;
	return length;
}

bool gp_parse_number(const char *text, uint64_t *value)
{
	bool hexadecimal = !gp_ncasecmp(text, "0x", 2);
	const char *digits = hexadecimal ? text + 2 : text;

	if (!*digits ||
	    digits[strspn(digits, hexadecimal ? "0123456789abcdefABCDEF" : "0123456789")])
		return false;

	errno = 0;
	*value = strtoull(digits, NULL, hexadecimal ? 16 : 10);
	return !errno;
}

unsigned int gp_find_block(const char *name, size_t length)
{
	for (unsigned int block = 1; block < GPUPERF_BLOCK_LIMIT; block++) {
		const char *candidate = gpuperf_block_name(block);

		if (!gp_ncasecmp(candidate, name, length) && !candidate[length])
			return block;
	}
	return 0;
}

const char *gp_source_name(unsigned int kind)
{
	static const char *const names[] = {
		[GPUPERF_FIELD_TIMESTAMP] = "GPU_TIME",
		[GPUPERF_FIELD_CLOCK] = "GPU_CLOCK",
		[GPUPERF_FIELD_A] = "A",
		[GPUPERF_FIELD_B] = "B",
		[GPUPERF_FIELD_C] = "C",
		[GPUPERF_FIELD_PEC] = "PEC",
	};

	return kind < GP_COUNT(names) ? names[kind] : NULL;
}

enum gp_op gp_find_operator(const char *token)
{
	static const struct {
		const char *word;
		enum gp_op op;
	} words[] = {
		{ "UADD", GP_UADD }, { "USUB", GP_USUB }, { "UMUL", GP_UMUL }, { "UDIV", GP_UDIV },
		{ "FADD", GP_FADD }, { "FSUB", GP_FSUB }, { "FMUL", GP_FMUL }, { "FDIV", GP_FDIV },
		{ "UMIN", GP_UMIN }, { "UMAX", GP_UMAX }, { "FMIN", GP_FMIN }, { "FMAX", GP_FMAX },
		{ "UGT", GP_UGT }, { "UGTE", GP_UGTE }, { "ULT", GP_ULT }, { "ULTE", GP_ULTE },
		{ "AND", GP_AND }, { "OR", GP_OR }, { "XOR", GP_XOR },
		{ "<<", GP_SHL }, { ">>", GP_SHR }, { "==", GP_EQUALS }, { "&&", GP_BOTH },
	};

	for (size_t i = 0; i < GP_COUNT(words); i++)
		if (!strcmp(words[i].word, token))
			return words[i].op;
	return GP_CONSTANT;
}
