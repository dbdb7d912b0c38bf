// SPDX-License-Identifier: MIT

#include <gpuperf/text.h>

#include "common/quote.h"

char *gpuperf_printable(char *buffer, size_t size, const char *text)
{
	return gp_printable(buffer, size, text);
}
