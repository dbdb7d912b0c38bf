// SPDX-License-Identifier: MIT
/* The words of the equation language. */

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include <gpuperf/amd_blocks.h>

#include "common/c_locale.h"
#include "program.h"
#include "base/array.h"

size_t gp_next_token(const char **text, char token[GP_MAX_TOKEN_SIZE])
{
	const char *at = *text;
	size_t length = 0;

	while (gp_is_blank(*at))
		at++;
	for (; *at && !gp_is_blank(*at); at++, length++)
		if (length < GP_MAX_TOKEN_SIZE - 1)
			token[length] = *at;
	token[MIN(length, GP_MAX_TOKEN_SIZE - 1)] = '\0';
	*text = at;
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

const char *gp_operator_name(enum gp_op op)
{
	static const char *const names[] = {
		[GP_CONSTANT] = "CONSTANT", [GP_INPUT] = "INPUT", [GP_TO_REAL] = "REAL",
		[GP_TO_INTEGER] = "INTEGER",
		[GP_UADD] = "UADD", [GP_USUB] = "USUB", [GP_UMUL] = "UMUL", [GP_UDIV] = "UDIV",
		[GP_FADD] = "FADD", [GP_FSUB] = "FSUB", [GP_FMUL] = "FMUL", [GP_FDIV] = "FDIV",
		[GP_UMIN] = "UMIN", [GP_UMAX] = "UMAX", [GP_FMIN] = "FMIN", [GP_FMAX] = "FMAX",
		[GP_UGT] = "UGT", [GP_UGTE] = "UGTE", [GP_ULT] = "ULT", [GP_ULTE] = "ULTE",
		[GP_AND] = "AND", [GP_OR] = "OR", [GP_XOR] = "XOR",
		[GP_SHL] = "<<", [GP_SHR] = ">>", [GP_EQUALS] = "==", [GP_BOTH] = "&&",
		[GP_RATIO] = "RATIO",
		[GP_IF] = "IF", [GP_AT_LEAST] = "AT_LEAST", [GP_AT_MOST] = "AT_MOST",
	};

	return op < GP_COUNT(names) ? names[op] : NULL;
}

enum gp_op gp_find_operator(const char *token)
{
	for (enum gp_op op = GP_UADD; gp_operator_name(op); op++)
		if (*gp_operator_name(op) == *token && !strcmp(gp_operator_name(op), token))
			return op;
	return GP_CONSTANT;
}
