// SPDX-License-Identifier: MIT
/* Standard error: diagnostics, and the progress line that they replace. */

#include <stdarg.h>
#include <time.h>
#include <unistd.h>

#include "cli.h"

#define PROGRESS_DELAY_NS (500 * NS_PER_MS)
#define PROGRESS_STEP_NS (200 * NS_PER_MS)

static uint64_t progress_due_ns;
static bool progress_shown;

uint64_t monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

__attribute__((format(__printf__, 2, 0)))
static void print_message(const char *ending, const char *format, va_list args)
{
	char text[2048], safe[2 * sizeof(text)];

	vsnprintf(text, sizeof(text), format, args);
	name_options(text);
	progress_clear();
	fprintf(stderr, "gpuperf: %s%s", gpuperf_printable(safe, sizeof(safe), text), ending);
}

#define print_arguments(ending) \
	do { \
		va_list args; \
		va_start(args, format); \
		print_message(ending, format, args); \
		va_end(args); \
	} while (0)

void say(const char *format, ...)
{
	print_arguments("\n");
}

int fail(const char *format, ...)
{
	print_arguments("\n");
	return EXIT_FAILURE;
}

int fail_usage(const char *format, ...)
{
	print_arguments("\n");
	return EXIT_USAGE;
}

int fail_library(void)
{
	return fail("%s", gpuperf_error());
}

void progress(const char *format, ...)
{
	uint64_t now;

	if (progress_due_ns == UINT64_MAX)
		return;

	now = monotonic_ns();
	if (!progress_due_ns)
		progress_due_ns = isatty(STDERR_FILENO) ? now + PROGRESS_DELAY_NS : UINT64_MAX;
	if (now < progress_due_ns)
		return;

	print_arguments("");
	progress_due_ns = now + PROGRESS_STEP_NS;
	progress_shown = true;
}

void progress_clear(void)
{
	if (progress_shown)
		fputs("\r\033[K", stderr);
	progress_shown = false;
}

void progress_disable(void)
{
	progress_clear();
	progress_due_ns = UINT64_MAX;
}
