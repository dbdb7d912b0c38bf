// SPDX-License-Identifier: MIT
/* The message that goes with a negative errno. */

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "common/c_locale.h"
#include "error.h"

static __thread char message[1024];
static __thread uint32_t last_reason;

const char *gpuperf_error(void)
{
	return message;
}

uint32_t gpuperf_error_reason(void)
{
	return last_reason;
}

void gp_set_reason(uint32_t reason)
{
	last_reason = reason;
}

void gp_set_error(const char *format, ...)
{
	GP_IN_C_LOCALE;
	char next[sizeof(message)];
	va_list args;

	va_start(args, format);
	vsnprintf(next, sizeof(next), format, args);
	va_end(args);
	memcpy(message, next, sizeof(message));
	last_reason = 0;
}

int gp_failure_keep(struct gp_failure *failure, int error)
{
	if (!error || failure->error)
		return error;
	failure->error = error;
	failure->reason = last_reason;
	snprintf(failure->message, sizeof(failure->message), "%s", message);
	return error;
}

int gp_failure_raise(const struct gp_failure *failure)
{
	if (failure->error) {
		gp_set_error("%s", failure->message);
		gp_set_reason(failure->reason);
	}
	return failure->error;
}
