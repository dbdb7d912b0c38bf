/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_DOCTOR_H
#define LIBGPUPERF_DOCTOR_H

#include <stdio.h>

#include <gpuperf/live.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * enum gpuperf_verdict - how a check went
 * @GPUPERF_VERDICT_PASS: it passed
 * @GPUPERF_VERDICT_FAIL: it failed
 * @GPUPERF_VERDICT_SKIP: it does not apply, or an earlier failure prevents it
 */
enum gpuperf_verdict {
	GPUPERF_VERDICT_PASS,
	GPUPERF_VERDICT_FAIL,
	GPUPERF_VERDICT_SKIP,
};

/**
 * struct gpuperf_check - the outcome of one check; valid until the handler returns
 * @gpu: the GPU, or NULL for a check of the system
 * @name: the step, such as "forcewake"; or the set
 * @verdict: how it went
 * @detail: what was seen
 * @remedy: after a failure, what to try; else ""
 */
struct gpuperf_check {
	const struct gpuperf_gpu *gpu;
	const char *name;
	enum gpuperf_verdict verdict;
	const char *detail;
	const char *remedy;
};

/**
 * typedef gpuperf_check_fn - takes the outcome of each check
 * @check: the outcome
 * @data: the caller's
 */
typedef void (*gpuperf_check_fn)(const struct gpuperf_check *check, void *data);

/**
 * gpuperf_doctor() - check each step from loading the module to right counts
 * @request: its devices (by default all), one unit and its metric file are used
 * @handler: takes the outcomes
 * @data: for @handler
 *
 * Return: how many checks failed, or a negative errno for a bad request.
 */
int gpuperf_doctor(const struct gpuperf_request *request, gpuperf_check_fn handler, void *data);

/**
 * gpuperf_doctor_sets() - validate, program, sample and evaluate every metric set
 * @request: its devices and its metric file are used
 * @sample: how many of each GPU's sets to take beyond validation; SIZE_MAX for all
 * @seed: decides which. A set that is only validated passes or fails by that
 * @handler: takes an outcome for each set
 * @data: for @handler
 *
 * Return: how many sets failed, or a negative errno.
 */
int gpuperf_doctor_sets(const struct gpuperf_request *request, size_t sample, uint64_t seed,
			gpuperf_check_fn handler, void *data);

/**
 * gpuperf_doctor_describe() - write the facts that a bug report needs
 * @file: where to write them
 */
void gpuperf_doctor_describe(FILE *file);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_DOCTOR_H */
