// SPDX-License-Identifier: MIT

#include <math.h>
#include <stdio.h>

#include "c_locale.h"
#include "number.h"

uint32_t gp_quads[10000];

__attribute__((constructor))
static void fill_quads(void)
{
	for (uint32_t n = 1; n < 10000; n++)
		gp_quads[n] = gp_quads[n / 10] >> 8 | n % 10 << 24;
}

char *gp_put_long(char *out, uint64_t value)
{
	if (value < GP_E8 * GP_E8) {
		out = gp_put_short(out, value / GP_E8);
	} else {
		out = gp_put_short(out, value / (GP_E8 * GP_E8));
		out = gp_put_digits(out, gp_digits(value / GP_E8 % GP_E8), 8);
	}
	return gp_put_digits(out, gp_digits(value % GP_E8), 8);
}

/* Negative, tiny or huge. */
char *gp_put_rare_real(char *out, double value)
{
	GP_IN_C_LOCALE;

	return out + snprintf(out, GP_NUMBER_ROOM, "%.*g", fabs(value) < 1 ? 9 : 15, value);
}

double gp_round_for_table(double value)
{
	double scale = fabs(value) >= 1 ? 1e2 : 1e5;

	return fabs(value) >= 0.001 && fabs(value) < 1e12 ? round(value * scale) / scale : value;
}
