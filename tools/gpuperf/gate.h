/* SPDX-License-Identifier: MIT */
/* The conditions of diff --fail-if. */
#ifndef GATE_H
#define GATE_H

#include "cli.h"

#define EXIT_GATE 3

struct gate {
	char metric[128];
	/* 1 for '>', and -1 for '<'. */
	int direction;
	double limit;
	bool percent;
};

struct gates {
	struct gate items[MAX_GATES];
	size_t count;
};

/* Returns 0 or EXIT_USAGE. */
int gates_parse(const struct options *options, struct gates *gates);
/* The user's list of metrics with those of the gates, to be freed; or NULL. */
char *gates_metrics(const struct gates *gates, const char *metrics);
/* Says why each fails that does. Returns 0 or EXIT_GATE. */
int gates_judge(const struct gates *gates, const struct gpuperf_change *changes, size_t count);

#endif /* GATE_H */
