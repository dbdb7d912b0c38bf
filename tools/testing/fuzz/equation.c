// SPDX-License-Identifier: GPL-2.0-only
/* One equation, as an integer and as a real, compiled and evaluated for each vendor. */

#include <stdlib.h>

#include "unit/support/desk.h"
#include "metrics/set.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void attempt(const struct gpuperf_gpu *gpu, uint32_t format, const char *equation)
{
	struct gp_definition *def = gp_definition_new("fuzz", "S", NULL, NULL);
	struct gp_counter x = { .text = { "X", [GP_EQUATION] = equation } };
	struct gp_counter y = { .text = { "Y", [GP_EQUATION] = "GPU_TIME 0 READ" } };
	struct gp_counter z = { .text = { "Z", [GP_EQUATION] = equation, equation }, .real = true };
	const struct gp_target target = { .gpu = gpu };
	struct gpuperf_set *set;

	def->format = format;
	if (!gp_definition_add(def, &x) && !gp_definition_add(def, &y) &&
	    !gp_definition_add(def, &z) && !gp_set_new(def, &target, &set)) {
		assert_ok(desk_exercise(gpu, set));
		gpuperf_set_free(set);
	}
	gp_definition_put(def);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *equation = strndup((const char *)data, size);

	attempt(desk_intel("mtlgt3", 0xff), GPUPERF_FORMAT_A24U40_A14U32_B8_C8, equation);
	attempt(desk_amd(1100), GPUPERF_FORMAT_SPM, equation);
	free(equation);
	return 0;
}
