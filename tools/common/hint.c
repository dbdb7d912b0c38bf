// SPDX-License-Identifier: MIT
/* "Did you mean". */

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "c_locale.h"
#include "hint.h"

#define MAX_NAME 127

static bool same_letter(char a, char b)
{
	return gp_lower(a) == gp_lower(b);
}

/* Insertions, deletions, changes and swaps of neighbours that turn @a into @b. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
	size_t rows[3][MAX_NAME + 1] = { 0 };

	for (size_t i = 0; i <= a_length; i++) {
		size_t *row = rows[i % 3], *last = rows[(i + 2) % 3], *before = rows[(i + 1) % 3];

		for (size_t j = 0; j <= b_length; j++) {
			if (!i || !j) {
				row[j] = i + j;
				continue;
			}
			row[j] = MIN(last[j], row[j - 1]) + 1;
			row[j] = MIN(row[j], last[j - 1] + !same_letter(a[i - 1], b[j - 1]));
			if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
			    same_letter(a[i - 2], b[j - 1]))
				row[j] = MIN(row[j], before[j - 2] + 1);
		}
	}
	return rows[a_length % 3][b_length];
}

void gp_hint_offer(struct gp_hint *hint, const char *name)
{
	GP_IN_C_LOCALE;
	size_t typed = strlen(hint->typed), length = strlen(name), distance;
	size_t most = (typed + 2) / 3;

	if (typed > MAX_NAME || length > MAX_NAME)
		return;

	/* A name that holds what was typed is close, however much longer it is. */
	if (typed >= 3 && strcasestr(name, hint->typed))
		most = SIZE_MAX;
	if (MAX(typed, length) - MIN(typed, length) > most)
		return;

	distance = edit_distance(hint->typed, typed, name, length);
	if (distance > most || (hint->text[0] && distance >= hint->distance))
		return;
	hint->distance = distance;
	snprintf(hint->text, sizeof(hint->text), " (did you mean '%s'?)", name);
}
