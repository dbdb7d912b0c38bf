/* SPDX-License-Identifier: GPL-2.0-only */
/* Timing jobs on a tiny input, a usual one and ten times that, and showing how their cost grows. */
#ifndef BENCH_GROWTH_H
#define BENCH_GROWTH_H

#include <malloc.h>

#include "command.h"

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

enum { TINY, USUAL, LARGE, SIZES };

/* It leaves room for noise, and for caches that a usual input fits. */
#define GROWTH_GOAL 15

/* Files in the current folder that grow in one way: @make gives them @count @things. */
struct input {
	const char *things;
	unsigned int tiny;
	unsigned int usual;
	void (*make)(unsigned int count);
};

/* @run returns the CPU milliseconds of one run, and is given @text and the input's count. */
struct job {
	const char *name;
	const struct input *input;
	double (*run)(const char *text, unsigned int count);
	const char *text;
	double ms[SIZES];
};

static inline unsigned int input_count(const struct input *input, int size)
{
	return size == TINY ? input->tiny : input->usual * (size == LARGE ? 10 : 1);
}

static inline void job_time(struct job *job, int size)
{
	job->ms[size] = INFINITY;
	for (int round = 0; round < (size == LARGE ? 2 : 3); round++) {
		/* Otherwise only a large input would pay for fresh pages. */
		malloc_trim(0);
		job->ms[size] = fmin(job->ms[size],
				     job->run(job->text, input_count(job->input, size)));
	}
}

static inline void job_show(const struct job *job)
{
	static const char *const sizes[] = { [TINY] = "tiny", [USUAL] = "usual" };
	char name[96], unit[96];

	for (int size = TINY; size < LARGE; size++) {
		snprintf(name, sizeof(name), "%s_%s", job->name, sizes[size]);
		snprintf(unit, sizeof(unit), "ms for %u %s", input_count(job->input, size),
			 job->input->things);
		bench_report(name, job->ms[size], NAN, NAN, unit);
	}
	snprintf(name, sizeof(name), "%s_growth", job->name);
	bench_report(name, job->ms[LARGE] / job->ms[USUAL], NAN, GROWTH_GOAL,
		     "times, for ten times the input");
}

/* Neighbours with one input share its files. */
static inline void jobs_run(struct job *jobs, size_t count)
{
	for (struct job *first = jobs, *end = jobs; first < jobs + count; first = end) {
		while (end < jobs + count && end->input == first->input)
			end++;
		for (int size = 0; size < SIZES; size++) {
			first->input->make(input_count(first->input, size));
			for (struct job *job = first; job < end; job++)
				job_time(job, size);
			command_run("rm -- *", 1);
		}
		for (struct job *job = first; job < end; job++)
			job_show(job);
	}
}

#endif /* BENCH_GROWTH_H */
