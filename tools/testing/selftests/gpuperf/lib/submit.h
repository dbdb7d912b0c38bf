/* SPDX-License-Identifier: GPL-2.0-only */
/* The steps of stream_submit(), for tests that stop or go wrong between them. */
#ifndef GPUPERF_SELFTESTS_SUBMIT_H
#define GPUPERF_SELFTESTS_SUBMIT_H

#include "render.h"

/* Claims the job of @fd's stream, makes handles if none come with it, and fixes the clocks. */
int submit_claim(int fd, struct gpuperf_job *job);

/* Queues a job that the driver has written. */
struct render_job submit_queue(const struct gpuperf_job *job);

/* Closes the handles, and reports @error. Returns the driver's answer. */
int submit_report(int fd, struct gpuperf_job *job, int error);

#endif /* GPUPERF_SELFTESTS_SUBMIT_H */
