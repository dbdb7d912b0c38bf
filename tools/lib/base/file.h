/* SPDX-License-Identifier: MIT */
/* The one way in which the library makes a file. Documentation/recordings.rst gives the rules. */
#ifndef LIB_BASE_FILE_H
#define LIB_BASE_FILE_H

#include <limits.h>
#include <stdbool.h>

enum gp_file_flags {
	/* It is no use on a terminal. */
	GP_FILE_NO_TERMINAL = 1 << 0,
	/* Another user's program reads it at any moment, so it is not private. */
	GP_FILE_SERVED = 1 << 1,
	/* It can be made again, so the one that it replaces is not kept. */
	GP_FILE_DERIVED = 1 << 2,
};

enum gp_file_state {
	/* A descriptor, a pipe or a device: each byte is out as soon as it is written. */
	GP_FILE_DIRECT,
	/* The file under its temporary name. */
	GP_FILE_TEMPORARY,
	/* An empty file that was there already. Unless it is published, it is emptied again. */
	GP_FILE_BORROWED,
	GP_FILE_PUBLISHED,
};

struct gp_file {
	int fd;
	unsigned int flags;
	enum gp_file_state state;
	/* Where a regular file lies, with its links followed. */
	int folder;
	char entry[NAME_MAX + 1];
	char temporary[NAME_MAX + 1];
	/* While a served file is rewritten: the version being served, which holds the lock. */
	int served;
	/* For messages. */
	char name[];
};

/* Claim @path. NULL and "-" are standard output. Fails with -EBUSY if another run writes it. */
int gp_file_open(const char *path, unsigned int flags, struct gp_file **file);

/* Give the file its name. Another run's file of that name becomes NAME.old. */
int gp_file_publish(struct gp_file *file);
/* The same for a finished file, which stays under its temporary name if that fails. */
int gp_file_publish_whole(struct gp_file *file);

/* Start a new version of a published file, which takes its place when published in turn. */
int gp_file_rewrite(struct gp_file *file);

/* Whether what has been written will outlast gp_file_close(). */
static inline bool gp_file_is_out(const struct gp_file *file)
{
	return file->state == GP_FILE_DIRECT || file->state == GP_FILE_PUBLISHED;
}

/* Only a file that is out can fail, as when a network file system reports a write error late. */
int gp_file_close(struct gp_file *file);

/* Whether what is written to @fd lands in @file. */
bool gp_file_is_on(const struct gp_file *file, int fd);

/* Whether writing @output would destroy @input, which is a path or "-" for standard input. */
bool gp_file_destroys(const char *output, const char *input);

/* Leaves -1 in *@fd. */
void gp_close_if_open(int *fd);

#endif /* LIB_BASE_FILE_H */
