/* SPDX-License-Identifier: MIT */
#ifndef COMMON_HINT_H
#define COMMON_HINT_H

#include <stddef.h>

/* A search for the name that the user meant. Set @typed, and zero the rest. */
struct gp_hint {
	const char *typed;
	size_t distance;	/* edits between @typed and the best name so far */
	char text[160];		/* " (did you mean 'stat'?)", or "" while no name is close */
};

/* Offer a name that exists. Letter case is ignored. */
void gp_hint_offer(struct gp_hint *hint, const char *name);

#endif /* COMMON_HINT_H */
