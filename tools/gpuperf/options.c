// SPDX-License-Identifier: MIT
/* The one table of options: each means the same for every verb that takes it. */

#include <errno.h>
#include <fnmatch.h>
#include <getopt.h>
#include <inttypes.h>
#include <stddef.h>
#include <string.h>
#include <strings.h>

#include "common/hint.h"
#include "cli.h"

/* getopt_long() gives this plus an option's id for its long name. */
#define LONG_BASE 256

struct row {
	const char *name;
	char letter;
	const char *value;
	const char *help;
	/* Turns the value into a number; without it, the text itself is stored. */
	bool (*parse)(const char *option, const char *text, uint64_t *number);
	size_t offset;
	bool narrow;		/* the number is stored in 32 bits, not 64 */
};

int choose(const char *what, const char *word, const char *const *words)
{
	struct gp_hint hint = { .typed = word };
	char all[256] = "";

	for (int i = 0; words[i]; i++) {
		if (!strcasecmp(word, words[i]))
			return i;
		gp_hint_offer(&hint, words[i]);
		snprintf(all + strlen(all), sizeof(all) - strlen(all), "%s%s",
			 !i ? "" : words[i + 1] ? ", " : " or ", words[i]);
	}
	say("%s takes %s, not '%s'%s", what, all, word, hint.text);
	return -1;
}

bool name_matches(const char *pattern, const char *name)
{
	return strchr(pattern, '*') ? !fnmatch(pattern, name, FNM_CASEFOLD) :
				      !strcasecmp(pattern, name);
}

static bool check_positive(const char *option, int error, const uint64_t *number)
{
	if (error)
		say("%s: %s", option, gpuperf_error());
	else if (!*number)
		say("%s must be more than 0", option);
	return !error && *number;
}

static bool parse_duration(const char *option, const char *text, uint64_t *number)
{
	return check_positive(option, gpuperf_parse_duration(text, number), number);
}

static bool parse_size(const char *option, const char *text, uint64_t *number)
{
	return check_positive(option, gpuperf_parse_size(text, number), number);
}

static bool parse_natural(const char *option, const char *text, uint64_t *number)
{
	errno = 0;
	*number = strtoull(text, NULL, 10);
	if (*text && !text[strspn(text, "0123456789")] && !errno)
		return true;
	say("%s takes a whole number, not '%s'", option, text);
	return false;
}

static bool parse_count(const char *option, const char *text, uint64_t *number)
{
	return parse_natural(option, text, number) && check_positive(option, 0, number);
}

static bool parse_runs(const char *option, const char *text, uint64_t *number)
{
	return parse_count(option, text, number) &&
	       (*number <= MAX_RUNS || !fail("%s takes at most %d", option, MAX_RUNS));
}

static bool parse_one_of(const char *option, const char *text, const char *const *words,
			 uint64_t *number)
{
	int index = choose(option, text, words);

	*number = index;
	return index >= 0;
}

int choose_format(const char *what, const char *word, const char *(*name)(unsigned int format))
{
	const char *words[32] = {};

	for (unsigned int i = 0; i < ARRAY_SIZE(words) - 1; i++)
		words[i] = name(i);
	return choose(what, word, words);
}

static bool parse_format(const char *option, const char *text, uint64_t *number)
{
	int index = choose_format(option, text, gpuperf_output_name);

	*number = index;
	return index >= 0;
}

static bool parse_clock(const char *option, const char *text, uint64_t *number)
{
	static const char * const words[] = { "monotonic", "boottime", "raw", NULL };

	return parse_one_of(option, text, words, number);
}

#define AT(field) offsetof(struct options, field)

static const struct row rows[NR_OPTIONS] = {
	[OPT_DEVICE] = { "device", 'D', "LIST", "GPUs, by what 'list' shows of them, or 'all'",
			 NULL, AT(request.devices) },
	[OPT_UNIT] = { "unit", 'u', "LIST", "units, such as oag, stall, spm or drm, or 'all'",
		       NULL, AT(request.units) },
	[OPT_SET] = { "set", 's', "LIST", "metric sets; several take turns",
		      NULL, AT(request.sets) },
	[OPT_METRICS] = { "metrics", 'm', "LIST", "such as gpu.busy, 'L3*', 'x=A/B' or GL2C:0x2b",
			  NULL, AT(request.metrics) },
	[OPT_METRICS_FILE] = { "metrics-file", 0, "XML", "take metric sets from this file",
			       NULL, AT(request.metrics_file) },
	[OPT_PERIOD] = { "period", 'p', "TIME", "time between reports, such as 100us",
			 parse_duration, AT(request.period_ns) },
	[OPT_EVERY_SAMPLE] = { "every-sample", 0, NULL,
			       "keep each AMD sample, and not a sum for each period" },
	[OPT_DURATION] = { "duration", 'd', "TIME", "stop after this long",
			   parse_duration, AT(duration_ns) },
	[OPT_COUNT] = { "count", 'n', "N", "stop after N reports, or with -I, N intervals",
			parse_count, AT(count) },
	[OPT_REPEAT] = { "repeat", 'r', "N", "run N times, for a mean and its spread",
			 parse_runs, AT(repeat) },
	[OPT_INTERVAL] = { "interval", 'I', "TIME", "a result for each interval of this length",
			   parse_duration, AT(output.interval_ns) },
	[OPT_EACH] = { "each", 0, NULL, "a result for each interval between two reports" },
	[OPT_PER_CONTEXT] = { "per-context", 0, NULL, "split results by GPU context" },
	[OPT_PER_PROCESS] = { "per-process", 0, NULL, "add each process's engine time and memory" },
	[OPT_PER_INSTANCE] = { "per-instance", 0, NULL, "split AMD counters by block instance" },
	[OPT_REGIONS] = { "regions", 0, NULL, "for each region that the command names" },
	[OPT_HOT_SPOTS] = { "hot-spots", 0, "N", "show the N hottest stall addresses",
			    parse_count, AT(output.hot_spots), .narrow = true },
	[OPT_CODE] = { "code", 0, "LIST", "shader dumps, or ELF files as FILE@ADDRESS",
		       NULL, AT(output.code) },
	[OPT_TIME] = { "time", 0, "FROM,TO",
		       "only this part, such as 2s,3.5s; either may be empty" },
	[OPT_FAIL_IF] = { "fail-if", 0, "TEST", "exit with 3 if so, such as 'GpuTime>5%'" },
	[OPT_WALL_CLOCK] = { "wall-clock", 0, NULL, "give each result its date and time, in UTC" },
	[OPT_HEADER] = { "header", 0, NULL, "show only when, where and what was recorded" },
	[OPT_FORMAT] = { "format", 0, "FORM", "table, csv, json or, for results, openmetrics",
			 parse_format, AT(output.format), .narrow = true },
	[OPT_OUTPUT] = { "output", 'o', "FILE", "write to FILE; '-' is standard output",
			 NULL, AT(output.path) },
	[OPT_TO] = { "to", 0, "FORM", "perfetto, html, folded, i915-perf or xe-perf",
		     NULL, AT(to) },
	[OPT_LAST] = { "last", 0, "SIZE",
		       "keep only the newest SIZE; write it on SIGUSR2 or at exit",
		       parse_size, AT(last) },
	[OPT_COMPRESS] = { "compress", 'z', NULL, "compress further, with zstd" },
	[OPT_YIELD] = { "yield", 0, NULL, "give way to any profiler, and resume afterwards" },
	[OPT_ATTACH] = { "attach", 0, NULL, "read whatever another program is sampling" },
	[OPT_ROTATE] = { "rotate", 0, "TIME", "length of each set's turn",
			 parse_duration, AT(request.rotation_ns) },
	[OPT_CLOCK] = { "clock", 0, "CLOCK", "CPU clock: monotonic, boottime or raw",
			parse_clock, AT(request.clock), .narrow = true },
	[OPT_RING_SIZE] = { "ring-size", 0, "SIZE", "bytes in each unit's ring, a power of two",
			    parse_size, AT(request.ring_size), .narrow = true },
	[OPT_WAKEUP] = { "wakeup", 0, "N", "wake once N reports wait",
			 parse_count, AT(request.wakeup.threshold), .narrow = true },
	[OPT_DEADLINE] = { "deadline", 0, "TIME", "or once a report has waited this long",
			   parse_duration, AT(request.wakeup.deadline_ns) },
	[OPT_STATS] = { "stats", 0, NULL, "end with each stream's interrupts, polls and wraps" },
	[OPT_BEGIN] = { "begin", 0, "NAME", "begin a region", NULL, AT(begin) },
	[OPT_END] = { "end", 0, "NAME", "end the latest region of this name", NULL, AT(end) },
	[OPT_LISTEN] = { "listen", 0, "ADDRESS", "ADDRESS:PORT to serve on; 127.0.0.1:9478",
			 NULL, AT(listen) },
	[OPT_COUNTERS] = { "counters", 0, NULL, "sample counters too, which keeps GPUs awake" },
	[OPT_IF_LISTED] = { "if-listed", 0, "FILE", "do nothing unless FILE names the GPU",
			    NULL, AT(list_file) },
	[OPT_ALL_SETS] = { "all-sets", 0, NULL,
			   "validate, program, sample and evaluate every set" },
	[OPT_SAMPLE] = { "sample", 0, "N", "with --all-sets: validate all, but sample only N",
			 parse_natural, AT(sample) },
	[OPT_SEED] = { "seed", 0, "N", "picks the sets that --sample takes",
		       parse_natural, AT(seed) },
	[OPT_QUIET] = { "quiet", 'q', NULL, "show no progress" },
	[OPT_HELP] = { "help", 'h', NULL, "show this help" },
};

static bool verb_takes(const struct verb *verb, int id)
{
	return (verb->options | OPT(HELP)) >> id & 1;
}

void print_help(const struct verb *verb)
{
	printf("Usage: gpuperf %s [OPTION]...%s%s%s\n%s.\n\nOptions:\n", verb->name,
	       verb->operands ? " " : "", verb->operands ?: "",
	       verb->takes_command ? " [-- COMMAND...]" : "", verb->summary);
	for (int id = 0; id < NR_OPTIONS; id++) {
		const struct row *row = &rows[id];
		char letter[] = { '-', row->letter, ',', '\0' };

		if (verb_takes(verb, id))
			printf("  %3s --%s %-*s %s\n", row->letter ? letter : "", row->name,
			       16 - (int)strlen(row->name), row->value ?: "", row->help);
	}
	printf("\nExamples:\n%s", verb->examples);
}

static bool parse_time_range(char *text, struct gpuperf_output_options *output)
{
	const char *from = strsep(&text, ",");

	if (!text)
		return !fail("--time takes FROM,TO, such as 2s,3.5s or 2s, or ,3.5s");
	if (*from && gpuperf_parse_duration(from, &output->from_ns))
		return !fail("--time: %s", gpuperf_error());
	if (*text && !parse_duration("--time", text, &output->to_ns))
		return false;
	if (*text && output->to_ns <= output->from_ns)
		return !fail("--time must end after it starts");
	return true;
}

static bool store_option(int id, char *text, struct options *options)
{
	const struct row *row = &rows[id];
	void *field = (char *)options + row->offset;
	uint64_t number;
	char name[32];

	snprintf(name, sizeof(name), "--%s", row->name);
	if (!row->value)
		return true;
	if (id == OPT_FAIL_IF) {
		if (options->nr_gates == MAX_GATES)
			return !fail("%s takes at most %d conditions", name, MAX_GATES);
		options->gates[options->nr_gates++] = text;
		return true;
	}
	if (options->given >> id & 1)
		return !fail("%s is given twice; give it once%s", name,
			     strcmp(row->value, "LIST") ? "" : ", with commas between the names");
	if (!*text)
		return !fail("%s is empty; it takes %s", name, row->value);
	if (id == OPT_TIME)
		return parse_time_range(text, &options->output);

	if (!row->parse)
		*(const char **)field = text;
	else if (!row->parse(name, text, &number))
		return false;
	else if (!row->narrow)
		*(uint64_t *)field = number;
	else if (number <= UINT32_MAX)
		*(uint32_t *)field = number;
	else
		return !fail("%s %s is too large", name, text);
	return true;
}

static int option_id_of(int code)
{
	for (int id = 0; id < NR_OPTIONS; id++)
		if (code == LONG_BASE + id || (code && code == rows[id].letter))
			return id;
	return -1;
}

static int reject_option(const struct verb *verb, int code, const char *word)
{
	char typed[64] = { '-', (char)optopt }, name[32];
	struct gp_hint hint = { .typed = typed };
	int id = option_id_of(code == '?' || code == ':' ? optopt : code);

	if (id >= 0 && verb_takes(verb, id))
		return fail_usage("--%s takes %s: %s", rows[id].name, rows[id].value ?: "no value",
				  rows[id].help);
	if (id >= 0)
		snprintf(typed, sizeof(typed), "--%s", rows[id].name);
	else if (!optopt)
		snprintf(typed, sizeof(typed), "%.*s", (int)strcspn(word, "="), word);

	for (int other = 0; id < 0 && other < NR_OPTIONS; other++) {
		snprintf(name, sizeof(name), "--%s", rows[other].name);
		if (verb_takes(verb, other))
			gp_hint_offer(&hint, name);
	}
	return fail_usage("%s has no option %s%s; see 'gpuperf %s --help'", verb->name, typed,
			  hint.text, verb->name);
}

static int check_command_line(const struct verb *verb, const struct options *options)
{
	for (int id = 0; id < NR_OPTIONS; id++)
		if ((verb->required & ~options->given) >> id & 1)
			return fail_usage("%s needs --%s %s: %s", verb->name, rows[id].name,
					  rows[id].value, rows[id].help);
	if (options->nr_args < verb->min_args)
		return fail_usage("%s needs %s; see 'gpuperf %s --help'", verb->name,
				  verb->operands, verb->name);
	if (options->nr_args > verb->max_args)
		return fail_usage("%s does not expect '%s'; %s", verb->name,
				  options->args[verb->max_args], verb->takes_command ?
				  "put -- before a command" : "see --help");
	if (options->command && !*options->command)
		return fail_usage("no command follows --");
	return 0;
}

static void apply_flags(struct options *options)
{
	uint64_t given = options->given;

	options->request.flags = (given & OPT(YIELD) ? GPUPERF_REQUEST_YIELD : 0) |
				 (given & OPT(EVERY_SAMPLE) ? GPUPERF_REQUEST_EVERY_SAMPLE : 0) |
				 (given & OPT(ATTACH) ? GPUPERF_REQUEST_ATTACH : 0);
	options->output.flags = (given & OPT(EACH) ? GPUPERF_OUTPUT_EACH : 0) |
				(given & OPT(PER_CONTEXT) ? GPUPERF_OUTPUT_PER_CONTEXT : 0) |
				(given & OPT(PER_PROCESS) ? GPUPERF_OUTPUT_PER_PROCESS : 0) |
				(given & OPT(PER_INSTANCE) ? GPUPERF_OUTPUT_PER_INSTANCE : 0);
	if (given & OPT(REGIONS)) {
		options->request.flags |= GPUPERF_REQUEST_REGIONS;
		options->output.flags |= GPUPERF_OUTPUT_PER_REGION;
	}
	if (given & OPT(WALL_CLOCK))
		options->output.flags |= GPUPERF_OUTPUT_WALL_CLOCK;
	options->output.metrics = options->request.metrics;
	options->request.program = options->command ? options->command[0] : NULL;
	if (given & OPT(QUIET))
		progress_disable();
}

int parse_options(const struct verb *verb, int argc, char **argv, struct options *options)
{
	struct option longs[NR_OPTIONS + 1] = { 0 };
	/* '-' hands over operands in place, so that argv can be reused to collect them. */
	char letters[2 * NR_OPTIONS + 3] = "-:", *letter = letters + 2;
	int code;

	*options = (struct options){
		.request.size = sizeof(options->request),
		.output.size = sizeof(options->output),
		.args = argv,
	};
	for (int id = 0; id < NR_OPTIONS; id++) {
		longs[id] = (struct option){ rows[id].name, !!rows[id].value, NULL,
					     LONG_BASE + id };
		if (rows[id].letter)
			letter += sprintf(letter, "%c%s", rows[id].letter,
					  rows[id].value ? ":" : "");
	}

	for (;;) {
		const char *word = argv[optind];
		int id;

		code = getopt_long(argc, argv, letters, longs, NULL);
		if (code == -1) {
			options->command = word && verb->takes_command ? argv + optind : NULL;
			break;
		}
		if (code == 1) {
			options->args[options->nr_args++] = optarg;
			continue;
		}
		id = option_id_of(code);
		if (id < 0 || !verb_takes(verb, id))
			return reject_option(verb, code, word);
		if (!store_option(id, optarg, options))
			return EXIT_USAGE;
		options->given |= 1ULL << id;
	}
	while (!verb->takes_command && optind < argc)
		options->args[options->nr_args++] = argv[optind++];
	options->args[options->nr_args] = NULL;

	apply_flags(options);
	return options->given & OPT(HELP) ? 0 : check_command_line(verb, options);
}
