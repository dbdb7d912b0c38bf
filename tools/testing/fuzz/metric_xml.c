// SPDX-License-Identifier: GPL-2.0-only
/* Metric files of either dialect. A set that loads must evaluate, and survive being recorded. */

#include <stdlib.h>

#include "unit/support/desk.h"
#include "metrics/serial.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check(const struct gpuperf_gpu *gpu, const struct gpuperf_set *set)
{
	struct gpuperf_set *copy;
	size_t size;
	char *text;

	assert_ok(gp_set_serialize(set, &text, &size));
	assert_ok(gp_set_deserialize(text, size, gpu, 0, &copy));
	assert_int_equal(gpuperf_set_describe(copy)->nr_metrics,
			 gpuperf_set_describe(set)->nr_metrics);
	assert_ok(desk_exercise(gpu, copy));
	gpuperf_set_free(copy);
	free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const struct gpuperf_gpu *gpu = desk_intel("mtlgt3", 0xf);
	struct gpuperf_catalog *catalog;
	struct gpuperf_set *set;
	const char *name;

	if (gpuperf_catalog_open(gpu, 0, desk_file(data, size), &catalog))
		return 0;

	for (size_t i = 0; gpuperf_catalog_name(catalog, i, &name) > 0; i++) {
		if (gpuperf_catalog_load(catalog, name, &set))
			continue;
		if (!gpuperf_set_describe(set)->builtin)
			check(gpu, set);
		gpuperf_set_free(set);
	}
	gpuperf_catalog_close(catalog);
	return 0;
}
