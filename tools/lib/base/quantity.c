// SPDX-License-Identifier: MIT
/* Values for people: four digits, and a unit that suits their size. */

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include <gpuperf/text.h>

#include "array.h"
#include "common/c_locale.h"

/* From here, four digits round up to the next prefix. */
#define MOST_BEFORE_PREFIX	999.95
#define MAX_WORD		24

static const char *const prefixes[] = { "n", "u", "m", "", "k", "M", "G", "T", "P", "E" };

#define NO_PREFIX		3

/* The units that have a symbol: the prefix that their values have, and those they may take. */
static const struct symbol {
	const char *units;
	const char *symbol;
	size_t prefix, least, most;
} symbols[] = {
	{ "ns", "s", 0, 0, NO_PREFIX },
	{ "us", "s", 1, 0, NO_PREFIX },
	{ "watts", "W", NO_PREFIX, NO_PREFIX, NO_PREFIX },
	{ "hz", "Hz", NO_PREFIX, NO_PREFIX, GP_COUNT(prefixes) - 1 },
	{ "mhz", "Hz", NO_PREFIX + 2, NO_PREFIX, GP_COUNT(prefixes) - 1 },
	{ "bytes", "B", NO_PREFIX, NO_PREFIX, GP_COUNT(prefixes) - 1 },
	/* Intel's files mean bytes in a nanosecond. */
	{ "gbps", "B/s", NO_PREFIX + 3, NO_PREFIX, GP_COUNT(prefixes) - 1 },
};

/* The length of @units without any "/s". */
static size_t word_length(const char *units)
{
	size_t length = strlen(units);

	return length >= 2 && !strcmp(units + length - 2, "/s") ? length - 2 : length;
}

static const struct symbol *find_symbol(const char *units)
{
	size_t length = word_length(units);

	for (size_t i = 0; i < GP_COUNT(symbols); i++)
		if (strlen(symbols[i].units) == length &&
		    !gp_ncasecmp(symbols[i].units, units, length))
			return &symbols[i];
	return NULL;
}

const char *gpuperf_quantity_units(const char *units)
{
	return find_symbol(units) || !gp_casecmp(units, "percent") ? units : "";
}

/* Scale *@value to lie from 1 to 1,000, as far as the prefixes go. */
static const char *choose_prefix(double *value, const struct symbol *symbol)
{
	size_t prefix = symbol->prefix;

	for (; fabs(*value) >= MOST_BEFORE_PREFIX && prefix < symbol->most; prefix++)
		*value /= 1000;
	for (; *value != 0 && fabs(*value) * 1000 < MOST_BEFORE_PREFIX && prefix > symbol->least;
	     prefix--)
		*value *= 1000;
	return prefixes[prefix];
}

struct gpuperf_text gpuperf_quantity_text(double value, const char *units)
{
	GP_IN_C_LOCALE;
	static const struct symbol plain = { "", "", NO_PREFIX, NO_PREFIX, GP_COUNT(prefixes) - 1 };
	const struct symbol *symbol = find_symbol(units);
	const char *rate = units + word_length(units);
	char word[MAX_WORD + 1], shown[MAX_WORD + 1];
	const char *prefix = "";
	struct gpuperf_text out;

	if (!gp_casecmp(units, "percent")) {
		snprintf(out.text, sizeof(out.text), "%.4g%%", value);
		return out;
	}

	*(char *)mempcpy(word, units, MIN((size_t)(rate - units), MAX_WORD)) = '\0';
	gpuperf_printable(shown, sizeof(shown), symbol ? symbol->symbol :
			  gp_casecmp(word, "number") ? word : "");
	/* A count of four digits is shorter as it is, and exact. */
	if (symbol || fabs(value) >= 9999.5)
		prefix = choose_prefix(&value, symbol ?: &plain);
	snprintf(out.text, sizeof(out.text), "%.*g%s%s%s%s%.2s", fabs(value) < 9999.5 ? 4 : 7,
		 value, *prefix || *shown ? " " : "", prefix,
		 !symbol && *prefix && *shown ? " " : "", shown, rate);
	return out;
}
