// SPDX-License-Identifier: MIT

#include <langinfo.h>
#include <math.h>
#include <stdio.h>

#include "number.h"

/* Negative, tiny or huge. */
char *gp_put_rare_real(char *out, double value)
{
	const char *radix = nl_langinfo(RADIXCHAR);
	char *point;

	snprintf(out, GP_NUMBER_ROOM, "%.*g", value > 0 && value < 1 ? 9 : 15, value);
	point = strstr(out, radix);
	if (point) {
		*point = '.';
		memmove(point + 1, point + strlen(radix), strlen(point + strlen(radix)) + 1);
	}
	return out + strlen(out);
}

double gp_round_for_table(double value)
{
	double scale = fabs(value) >= 1 ? 1e2 : 1e5;

	return fabs(value) >= 1e-3 && fabs(value) < 1e12 ? round(value * scale) / scale : value;
}
