// SPDX-License-Identifier: MIT
/*
 * Print the first GPU's metrics over a region of this program.
 *
 *	cc region.c $(pkg-config --cflags --libs gpuperf)
 */

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include <gpuperf/gpuperf.h>

static int check(int ret)
{
	if (ret < 0)
		errx(1, "%s", gpuperf_error());
	return ret;
}

static int print(const struct gpuperf_result *result, void *data)
{
	printf("%s: %" PRIu64 " reports, %" PRIu64 " lost\n",
	       gpuperf_gpu_title(result->samplings[0]->gpu).text, result->rows->reports,
	       result->rows->lost);

	for (size_t i = 0; i < result->nr_columns; i++) {
		const struct gpuperf_column *column = &result->columns[i];

		printf("%-32s ", column->metric->symbol);
		if (!GPUPERF_HAS_VALUE(column->states[0]))
			printf("%s\n", gpuperf_state_name(column->states[0]));
		else if (column->metric->flags & GPUPERF_METRIC_REAL)
			printf("%.2f\n", column->values[0].real);
		else
			printf("%" PRIu64 "\n", column->values[0].integer);
	}
	return 0;
}

int main(void)
{
	const struct gpuperf_request request = { .size = sizeof(request) };
	const struct gpuperf_query query = { .size = sizeof(query) };
	struct gpuperf_analysis *analysis;
	const struct gpuperf_event *event;
	struct gpuperf_source *source;

	check(gpuperf_live_open(&request, &source));
	check(gpuperf_analysis_new(&query, print, NULL, &analysis));

	check(gpuperf_live_begin(source, "frame"));
	usleep(50000);		/* Submit work to the GPU here, and wait for it. */
	check(gpuperf_live_end(source, "frame"));

	while (check(gpuperf_source_next(source, -1, &event)))
		check(gpuperf_analysis_feed(analysis, event));
	check(gpuperf_analysis_flush(analysis));

	gpuperf_analysis_free(analysis);
	gpuperf_source_close(source);
	return 0;
}
