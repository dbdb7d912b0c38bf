// SPDX-License-Identifier: MIT

#include <stdarg.h>
#include <stdio.h>

#include "array.h"
#include "notices.h"

void gp_notice_add(struct gp_notices *notices, const char *format, ...)
{
	char text[1024], *copy = NULL;
	va_list args;

	if (notices->overflowed)
		return;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	for (size_t i = 0; i < notices->count; i++)
		if (!strcmp(notices->texts[i], text))
			return;

	if (notices->count < GP_MAX_NOTICES && gp_extend(&notices->texts, notices->count))
		copy = strdup(text);
	if (copy)
		notices->texts[notices->count++] = copy;
	else
		notices->overflowed = true;
}

const char *gp_notice_get(const struct gp_notices *notices, size_t index)
{
	if (index < notices->count)
		return notices->texts[index];
	if (index == notices->count && notices->overflowed)
		return "there are more notices, and no room to keep them";
	return NULL;
}

void gp_notices_free(struct gp_notices *notices)
{
	for (size_t i = 0; i < notices->count; i++)
		free(notices->texts[i]);
	free((void *)notices->texts);
}
