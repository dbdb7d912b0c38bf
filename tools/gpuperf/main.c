// SPDX-License-Identifier: MIT
/* gpuperf: pick the verb and run it. */

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "common/hint.h"
#include "cli.h"

static const struct verb *const verbs[] = {
	&list_verb,
	&stat_verb,
	&top_verb,
	&record_verb,
	&report_verb,
	&diff_verb,
	&export_verb,
	&mark_verb,
	&serve_verb,
	&sim_verb,
	&attach_verb,
	&detach_verb,
	&doctor_verb,
	&index_verb,
};

static void print_overview(FILE *file)
{
	fputs("Usage: gpuperf VERB [OPTION]...\n"
	      "Sample the hardware counters of Intel and AMD GPUs.\n\nVerbs:\n", file);
	for (size_t i = 0; i < ARRAY_SIZE(verbs); i++)
		fprintf(file, "  %-8s %s\n", verbs[i]->name, verbs[i]->summary);
	fputs("\nExamples:\n"
	      "  gpuperf list                 what can be measured\n"
	      "  gpuperf stat -- ./game       totals while a program runs\n"
	      "  gpuperf top                  every GPU, live\n"
	      "\n'gpuperf VERB --help' describes a verb; 'gpuperf --version' gives the version.\n",
	      file);
}

static int run_verb(const char *name, int argc, char **argv)
{
	struct gp_hint hint = { .typed = name };
	struct options options;

	for (size_t i = 0; i < ARRAY_SIZE(verbs); i++) {
		gp_hint_offer(&hint, verbs[i]->name);
		if (strcasecmp(name, verbs[i]->name))
			continue;
		if (parse_options(verbs[i], argc, argv, &options))
			return EXIT_USAGE;
		if (!(options.given & OPT(HELP)))
			return verbs[i]->run(&options);
		print_help(verbs[i]);
		return EXIT_SUCCESS;
	}
	return fail_usage("there is no verb '%s'%s; 'gpuperf --help' lists them", name, hint.text);
}

static int dispatch_arguments(int argc, char **argv)
{
	if (argc < 2) {
		print_overview(stderr);
		return EXIT_USAGE;
	}
	if (!strcmp(argv[1], "--version") || !strcmp(argv[1], "-V")) {
		printf("gpuperf %s\n", gpuperf_version());
		return EXIT_SUCCESS;
	}
	if (strcmp(argv[1], "--help") && strcmp(argv[1], "-h") && strcmp(argv[1], "help"))
		return run_verb(argv[1], argc - 1, argv + 1);
	if (argc > 2)
		return run_verb(argv[2], 2, (char *[]){ argv[2], "--help", NULL });
	print_overview(stdout);
	return EXIT_SUCCESS;
}

/*
 * If standard input, output or error is closed, a GPU's node would get its number, and
 * messages would be written to that. So open a placeholder, which fails as a closed file does,
 * and which a command does not inherit.
 */
static void reserve_standard_descriptors(void)
{
	int fd;

	do {
		fd = open("/", O_PATH | O_CLOEXEC);
	} while (fd >= 0 && fd <= STDERR_FILENO);
	close(fd);
}

int main(int argc, char **argv)
{
	int status;

	reserve_standard_descriptors();
	status = dispatch_arguments(argc, argv);
	progress_clear();
	if ((fflush(stdout) || ferror(stdout)) && !status)
		return fail("cannot write standard output: %s", strerror(errno));
	return status;
}
