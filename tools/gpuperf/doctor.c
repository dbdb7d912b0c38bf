// SPDX-License-Identifier: MIT
/* gpuperf doctor: find the step that fails, or try every set. */

#include <string.h>

#include "cli.h"

struct tally {
	unsigned int checks;
	unsigned int sampled;
	int gpu;		/* whose heading was printed last, or -1 */
};

static void print_heading(struct tally *tally, const struct gpuperf_gpu *gpu)
{
	if (!gpu || (int)gpu->index == tally->gpu)
		return;
	progress_clear();
	puts(gpuperf_gpu_title(gpu).text);
	tally->gpu = (int)gpu->index;
}

static void print_check(const struct gpuperf_check *check)
{
	static const char * const verdicts[] = { "pass", "FAIL", "skip" };
	char name[256], text[2048];

	progress_clear();
	printf("%s  %-15s %s\n", verdicts[check->verdict],
	       gpuperf_printable(name, sizeof(name), check->name),
	       gpuperf_printable(text, sizeof(text), check->detail));
	if (check->remedy[0])
		printf("      %-15s %s\n", "remedy:",
		       gpuperf_printable(text, sizeof(text), check->remedy));
	/* If the next step hangs the machine, this one has been seen. */
	fflush(stdout);
}

static void take_step(const struct gpuperf_check *check, void *data)
{
	struct tally *tally = data;

	print_heading(tally, check->gpu);
	print_check(check);
	tally->checks += check->verdict != GPUPERF_VERDICT_SKIP;
}

static void take_set(const struct gpuperf_check *check, void *data)
{
	struct tally *tally = data;

	print_heading(tally, check->gpu);
	if (check->verdict != GPUPERF_VERDICT_PASS)
		print_check(check);
	tally->checks += check->verdict != GPUPERF_VERDICT_SKIP;
	tally->sampled += !strcmp(check->detail, "sampled");
	progress("%u sets tried; %s", tally->checks, check->name);
}

static int try_sets(const struct options *options)
{
	size_t sample = options->given & OPT(SAMPLE) ? options->sample : SIZE_MAX;
	struct tally tally = { .gpu = -1 };
	int failed = gpuperf_doctor_sets(&options->request, sample, options->seed, take_set,
					 &tally);

	if (failed < 0)
		return fail_library();
	progress_clear();
	printf("%u sampled and evaluated\n%u sets, %d failed\n", tally.sampled, tally.checks,
	       failed);
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int run(struct options *options)
{
	struct tally tally = { .gpu = -1 };
	int failed;

	if (options->given & OPT(ALL_SETS) && options->given & OPT(UNIT))
		return fail_usage("--all-sets tries each set on its own unit; leave out -u");
	if (options->given & OPT(ALL_SETS))
		return try_sets(options);
	if (options->given & (OPT(SAMPLE) | OPT(SEED)))
		return fail_usage("--sample and --seed go with --all-sets");

	failed = gpuperf_doctor(&options->request, take_step, &tally);
	if (failed < 0)
		return fail_library();
	puts("\nFor a bug report, paste the checks above and this block:\n```");
	gpuperf_doctor_describe(stdout);
	printf("```\n%u checks, %d failed\n", tally.checks, failed);
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct verb doctor_verb = {
	.name = "doctor",
	.summary = "Check each step from the module to right counts",
	.examples = "  sudo gpuperf doctor\n"
		    "  sudo gpuperf doctor --all-sets -D 1\n"
		    "  sudo gpuperf doctor --all-sets --sample 20 --metrics-file oa-acmgt3.xml\n",
	.options = OPT(DEVICE) | OPT(UNIT) | OPT(METRICS_FILE) | OPT(ALL_SETS) | OPT(SAMPLE) |
		   OPT(SEED) | OPT(QUIET),
	.run = run,
};
