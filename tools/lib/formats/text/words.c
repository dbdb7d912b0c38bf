// SPDX-License-Identifier: MIT
/* The pieces of a result that every format spells alike. */

#include <stdio.h>
#include <sys/param.h>

#include "writer.h"

#define TABLE_HOT_SPOTS 20

bool gp_is_simulated(const struct gpuperf_sampling *sampling)
{
	return sampling->gpu->info->flags & GPUPERF_DEVICE_SIMULATED;
}

struct gpuperf_text gp_owner_text(const struct gpuperf_row *row)
{
	struct gpuperf_text out;

	if (row->owner == GPUPERF_OWNER_CONTEXT)
		snprintf(out.text, sizeof(out.text), "0x%x", row->context);
	else
		stpcpy(out.text, row->owner == GPUPERF_OWNER_ALL ? "all" :
				 row->owner == GPUPERF_OWNER_IDLE ? "idle" : "unknown");
	return out;
}

static const char *gap_name(unsigned int bit)
{
	return gpuperf_gap_name(1U << bit);
}

static void put_bits(struct gp_buffer *out, uint64_t bits, const char *(*name)(unsigned int bit),
		     const char *quote, const char *separator)
{
	for (; bits; bits &= bits - 1)
		gp_buffer_printf(out, "%s%s%s%s", quote, name(__builtin_ctzll(bits)) ?: "unknown",
				 quote, bits & (bits - 1) ? separator : "");
}

void gp_put_gaps(struct gp_buffer *out, uint64_t bits, const char *quote, const char *separator)
{
	put_bits(out, bits, gap_name, quote, separator);
}

void gp_put_problems(struct gp_buffer *out, uint64_t bits, const char *quote, const char *separator)
{
	put_bits(out, bits, gpuperf_state_name, quote, separator);
}

size_t gp_hot_spots(const struct gpuperf_output *output, const struct gpuperf_profile *profile)
{
	uint32_t format = output->options.format;
	size_t usual = format == GPUPERF_OUTPUT_CSV || format == GPUPERF_OUTPUT_JSON ?
		       SIZE_MAX : TABLE_HOT_SPOTS;

	return MIN(profile->nr_hotspots, output->options.hot_spots ?: usual);
}

double gp_percent(uint64_t part, uint64_t whole)
{
	return whole ? 100.0 * (double)part / (double)whole : 0;
}

void gp_buffer_value(struct gp_buffer *out, const struct gpuperf_column *column, size_t row)
{
	char *end = gp_buffer_reserve(out, GP_NUMBER_ROOM);

	if (end)
		gp_buffer_commit(out, gp_put_value(end, column, row));
}
