/* SPDX-License-Identifier: MIT */
#ifndef LIB_BASE_ERROR_H
#define LIB_BASE_ERROR_H

#include <errno.h>

#include <gpuperf/error.h>

/* Set the thread's message. The arguments may include gpuperf_error() itself. */
__attribute__((format(__printf__, 1, 2)))
void gp_set_error(const char *format, ...);

/* Add an enum gpuperf_reason to the message that was just set. */
void gp_set_reason(uint32_t reason);

/* Set the message and yield -error. A macro, so that analysers see the value. */
#define gp_fail(error, ...) ({ int gp_error_ = (error); gp_set_error(__VA_ARGS__); -gp_error_; })

#define gp_no_memory() gp_fail(ENOMEM, "out of memory")

/* A failure that is returned later, when others may have overwritten the thread's message. */
struct gp_failure {
	int error;
	uint32_t reason;
	char message[1024];
};

/* Keep the thread's last failure, unless @error is 0 or an earlier one is kept. Returns @error. */
int gp_failure_keep(struct gp_failure *failure, int error);
/* Make it the thread's last failure again. Returns its errno, or 0 if there is none. */
int gp_failure_raise(const struct gp_failure *failure);

#endif /* LIB_BASE_ERROR_H */
