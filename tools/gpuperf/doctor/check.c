// SPDX-License-Identifier: MIT
/* One line for the outcome of each check. */

#include "doctor.h"

static void print_printable(const char *lead, const char *name, const char *text)
{
	char safe_name[256], safe_text[2048];

	printf("%-5s %-15s %s\n", lead, gpuperf_printable(safe_name, sizeof(safe_name), name),
	       name_options(gpuperf_printable(safe_text, sizeof(safe_text), text)));
}

void report_next_step(const char *step)
{
	if (step)
		print_printable("", "next step:", step);
}

void report_check(struct tally *tally, const char *name, enum verdict verdict, const char *detail,
		  const char *remedy)
{
	static const char * const verdicts[] = { "pass", "FAIL", "skip" };

	tally->checks += verdict != SKIP;
	tally->failed += verdict == FAIL;
	progress_clear();
	print_printable(verdicts[verdict], name, detail);
	if (verdict == FAIL && remedy)
		print_printable("", "remedy:", remedy);
	/* Flush, so that this line is seen even if the next step hangs the machine. */
	fflush(stdout);
}
