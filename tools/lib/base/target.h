/* SPDX-License-Identifier: MIT */
#ifndef LIB_OUTPUT_TARGET_H
#define LIB_OUTPUT_TARGET_H

#include <stdbool.h>
#include <stddef.h>

/*
 * Where text goes. A regular file is written under another name, and takes the
 * path after its first whole write: so no reader sees half of that, and a run
 * that fails early leaves the old file alone. Otherwise that becomes PATH.old.
 */
struct gp_target {
	int fd;
	char *path;		/* NULL for standard output */
	char *temporary;	/* NULL if the path is written in place */
	bool published;
	bool ours;		/* the file at the path is this run's */
};

/* Close the target even if this fails. */
int gp_target_open(struct gp_target *target, const char *path);
/* With @replace, @data takes the place of all that was written before, where it can. */
int gp_target_write(struct gp_target *target, const char *data, size_t size, bool replace);
void gp_target_close(struct gp_target *target);

#endif /* LIB_OUTPUT_TARGET_H */
