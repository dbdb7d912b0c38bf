// SPDX-License-Identifier: MIT
/* Durations and sizes, to and from text. No floating point, so no locale and no rounding. */

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include <gpuperf/text.h>

#include "common/c_locale.h"
#include "error.h"

#define SECOND 1000000000ULL

/* In rising order. The first name for a factor is the one that is written. */
struct unit {
	const char *name;
	uint64_t factor;
};

static const struct unit durations[] = {
	{ "ns", 1 }, { "us", 1000 }, { "\u00b5s", 1000 }, { "\u03bcs", 1000 }, { "ms", 1000000 },
	{ "s", SECOND }, { "sec", SECOND }, { "min", 60 * SECOND }, { "m", 60 * SECOND },
	{ "h", 3600 * SECOND }, { "d", 86400 * SECOND }, { NULL, 0 },
};

static const struct unit sizes[] = {
	{ "B", 1 }, { "", 1 },
	{ "KiB", 1ULL << 10 }, { "K", 1ULL << 10 }, { "KB", 1ULL << 10 },
	{ "MiB", 1ULL << 20 }, { "M", 1ULL << 20 }, { "MB", 1ULL << 20 },
	{ "GiB", 1ULL << 30 }, { "G", 1ULL << 30 }, { "GB", 1ULL << 30 },
	{ "TiB", 1ULL << 40 }, { "T", 1ULL << 40 }, { "TB", 1ULL << 40 }, { NULL, 0 },
};

static bool parse_quantity(const char *text, const struct unit *unit, uint64_t *value)
{
	const char *point = text + strspn(text, "0123456789");
	const char *end = *point == '.' ? point + 1 + strspn(point + 1, "0123456789") : point;
	uint64_t whole = 0, part = 0;

	if (!strspn(text + (*text == '.'), "0123456789"))
		return false;
	while (unit->name && gp_casecmp(unit->name, end + (*end == ' ')))
		unit++;
	if (!unit->name)
		return false;

	for (; text < point; text++)
		if (__builtin_mul_overflow(whole, 10, &whole) ||
		    __builtin_add_overflow(whole, *text - '0', &whole))
			return false;
	while (--end > point)
		part = (part + (*end - '0') * unit->factor) / 10;

	return !__builtin_mul_overflow(whole, unit->factor, value) &&
	       !__builtin_add_overflow(*value, part, value) && *value <= INT64_MAX;
}

static struct gpuperf_text quantity_text(uint64_t value, const struct unit *unit)
{
	const struct unit *best = unit;
	unsigned int part, digits = 3;
	struct gpuperf_text out;

	for (; unit->name; unit++)
		if (unit->factor <= value && unit->factor > best->factor)
			best = unit;

	part = value % best->factor * 1000 / best->factor;
	for (; digits && part % 10 == 0; digits--)
		part /= 10;
	snprintf(out.text, sizeof(out.text), "%" PRIu64 "%s%.*u%s", value / best->factor,
		 digits ? "." : "", (int)digits, part, best->name);
	return out;
}

int gpuperf_parse_duration(const char *text, uint64_t *ns)
{
	if (parse_quantity(strcmp(text, "0") ? text : "0ns", durations, ns))
		return 0;
	return gp_fail(EINVAL,
		       "'%s' is not a duration: give a number and one of ns, us, ms, s, min, h and d, such as 100ms, up to 290 years",
		       text);
}

int gpuperf_parse_size(const char *text, uint64_t *bytes)
{
	if (parse_quantity(text, sizes, bytes))
		return 0;
	return gp_fail(EINVAL, "'%s' is not a size: give bytes, or K, M, G or T, such as 16M",
		       text);
}

struct gpuperf_text gpuperf_duration_text(uint64_t ns)
{
	return quantity_text(ns, durations);
}

struct gpuperf_text gpuperf_size_text(uint64_t bytes)
{
	return quantity_text(bytes, sizes);
}

struct gpuperf_text gpuperf_date_text(uint64_t wall_ns)
{
	time_t seconds = (time_t)(wall_ns / 1000000000);
	struct gpuperf_text out;
	struct tm date;
	size_t length = strftime(out.text, sizeof(out.text), "%FT%T", gmtime_r(&seconds, &date));

	snprintf(out.text + length, sizeof(out.text) - length, ".%06uZ",
		 (unsigned int)(wall_ns / 1000 % 1000000));
	return out;
}
