// SPDX-License-Identifier: MIT
/* Reports, their ticks and their times are a table each. A row of the last two has four times. */

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/error.h"
#include "columns.h"
#include "metrics/variables.h"
#include "reports.h"

#define CACHE_LINE 64

_Static_assert(GP_TIMES_IN_LINE * sizeof(uint64_t) == GP_LINE_SIZE, "a row of times is a line");

static struct gp_table table_of_reports(const struct gp_report_arrays *arrays,
					const struct gpuperf_format *format)
{
	return (struct gp_table){
		arrays->reports, format->report_size, arrays->count, gp_best_line_loops(),
	};
}

static struct gp_table table_of_times(uint64_t *times, size_t count)
{
	return (struct gp_table){
		(uint8_t *)times, GP_LINE_SIZE, howmany(count, GP_TIMES_IN_LINE),
		gp_best_line_loops(),
	};
}

static size_t plain_size(const struct gp_report_arrays *arrays, const struct gpuperf_format *format)
{
	return arrays->count * (format->report_size + 2 * sizeof(uint64_t));
}

static bool can_be_packed(const struct gp_report_arrays *arrays,
			  const struct gpuperf_format *format)
{
	return arrays->count && !(format->report_size % GP_LINE_SIZE) &&
	       plain_size(arrays, format) <= GP_BLOCK_MAX;
}

bool gp_reports_are_running(const struct gpuperf_format *format)
{
	return format->id != GPUPERF_FORMAT_SPM && format->id != GPUPERF_FORMAT_SPM_SUMS &&
	       !gp_format_field(format, GPUPERF_FIELD_IP, 0);
}

static uint8_t *pack_times(uint64_t *times, size_t count, uint8_t *to)
{
	const struct gp_table table = table_of_times(times, count);

	/* Fill the last row with times that go on as before, and so cost nothing. */
	for (size_t i = count; i % GP_TIMES_IN_LINE; i++)
		times[i] = i > 1 ? 2 * times[i - 1] - times[i - 2] : 0;
	return gp_table_pack(&table, true, to);
}

size_t gp_reports_pack(const struct gp_report_arrays *arrays, const struct gpuperf_format *format,
		       uint8_t *to)
{
	const struct gp_table table = table_of_reports(arrays, format);
	uint8_t *end;
	size_t size;

	if (!can_be_packed(arrays, format))
		return 0;

	end = gp_table_pack(&table, gp_reports_are_running(format), to);
	end = pack_times(arrays->gpu_ticks, arrays->count, end);
	end = pack_times(arrays->time_ns, arrays->count, end);
	memset(end, 0, GP_LINE_OVERRUN);
	size = end - to + GP_LINE_OVERRUN;
	return size < plain_size(arrays, format) ? size : 0;
}

int gp_reports_unpack(struct gp_report_arrays *arrays, const struct gpuperf_format *format,
		      const uint8_t *from, size_t size, struct gp_unpacked *unpacked)
{
	size_t room = roundup(plain_size(arrays, format) + 2 * GP_LINE_SIZE, CACHE_LINE);
	const uint8_t *end = from + size;
	struct gp_table tables[3];

	if (!can_be_packed(arrays, format))
		return -EBADMSG;
	if (room > unpacked->room) {
		free(unpacked->data);
		unpacked->data = aligned_alloc(CACHE_LINE, room);
		unpacked->room = unpacked->data ? room : 0;
		if (!unpacked->data)
			return gp_no_memory();
	}

	arrays->reports = unpacked->data;
	arrays->gpu_ticks = (uint64_t *)(unpacked->data + arrays->count * format->report_size);
	arrays->time_ns = arrays->gpu_ticks + roundup(arrays->count, GP_TIMES_IN_LINE);
	tables[0] = table_of_reports(arrays, format);
	tables[1] = table_of_times(arrays->gpu_ticks, arrays->count);
	tables[2] = table_of_times(arrays->time_ns, arrays->count);
	for (size_t i = 0; from && i < 3; i++)
		from = gp_table_unpack(&tables[i], from, end);
	return from ? 0 : -EBADMSG;
}
