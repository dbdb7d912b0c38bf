/* SPDX-License-Identifier: MIT */
#ifndef LIB_ERROR_H
#define LIB_ERROR_H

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

#endif /* LIB_ERROR_H */
