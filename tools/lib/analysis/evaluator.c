// SPDX-License-Identifier: MIT

#include <stdlib.h>

#include "base/clock.h"
#include "evaluator.h"
#include "metrics/set.h"
#include "metrics/variables.h"

static int header_offset(const struct gpuperf_format *format, unsigned int kind)
{
	const struct gpuperf_field *field = gp_format_field(format, kind, 0);

	return field && field->bit_offset / 8U + 4 <= format->report_size ? field->bit_offset / 8 :
									    -1;
}

int gp_evaluator_start(struct gp_evaluator *evaluator, const struct gpuperf_sampling *sampling)
{
	const struct gp_target target = {
		.gpu = sampling->gpu,
		.tile = GPUPERF_UNIT_TILE(sampling->unit->id),
		.tick_hz = sampling->unit->tick_hz,
	};
	int err;

	evaluator->sampling = sampling;
	evaluator->stall = gp_format_field(sampling->format, GPUPERF_FIELD_IP, 0);
	evaluator->id_offset = header_offset(sampling->format, GPUPERF_FIELD_REPORT_ID);
	evaluator->context_offset = header_offset(sampling->format, GPUPERF_FIELD_CONTEXT);
	evaluator->program.target = target;
	if (evaluator->stall)
		return 0;
	if (!target.tick_hz)
		return gp_fail(EINVAL, "the rate of the GPU's timestamp is not known");
	err = sampling->set ? gp_program_init(&evaluator->program, sampling->set->def, &target) : 0;
	evaluator->program.placements = sampling->placements;
	evaluator->program.nr_placements = sampling->nr_placements;
	/* An SPM period is given at the highest clock. */
	evaluator->program.sample_clocks =
		(__uint128_t)(sampling->sample_period_ns ?: sampling->period_ns) *
		gp_property(&target, GPUPERF_PROP_MAX_FREQUENCY, 0) / NS_PER_S;
	return err;
}

int gp_evaluator_finish(struct gp_evaluator *evaluator)
{
	const struct gp_program *program = &evaluator->program;

	evaluator->inputs = calloc(program->nr_inputs + 1, sizeof(*evaluator->inputs));
	evaluator->numbers = calloc(program->nr_nodes + 1, sizeof(*evaluator->numbers));
	if (!evaluator->inputs || !evaluator->numbers)
		return gp_no_memory();
	return gp_decoder_init(&evaluator->decoder, program, evaluator->sampling) ?:
	       gp_sums_init(&evaluator->sums, &evaluator->decoder);
}

void gp_evaluator_free(struct gp_evaluator *evaluator)
{
	gp_decoder_release(&evaluator->decoder);
	gp_program_release(&evaluator->program);
	free(evaluator->bindings);
	free(evaluator->sums.values);
	free(evaluator->inputs);
	free(evaluator->numbers);
	free(evaluator->batch);
	free(evaluator->batch_states);
	free(evaluator);
}

void gp_evaluator_run(struct gp_evaluator *evaluator, const struct gp_sums *sums)
{
	gp_decode_sums(&evaluator->decoder, sums, evaluator->inputs);
	gp_evaluate(&evaluator->program, evaluator->inputs, evaluator->numbers);
}
