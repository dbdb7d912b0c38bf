/* SPDX-License-Identifier: MIT */
/* Showing the changes that a diff found. */
#ifndef CHANGES_H
#define CHANGES_H

#include "cli.h"

/* As &gpuperf_change.percent, but infinite for a change from 0. */
double change_percent(const struct gpuperf_change *change);
/* Names the unit, and any region or process. */
struct gpuperf_text change_place(const struct gpuperf_change *change);

/* Write them in the chosen format, each place's largest first. Returns an exit status. */
int show_changes(const struct options *options, const struct gpuperf_change *changes, size_t count);

#endif /* CHANGES_H */
