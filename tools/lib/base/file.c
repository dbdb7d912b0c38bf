// SPDX-License-Identifier: MIT
/*
 * A regular file is written as .NAME.tmp and renamed once it is worth having, so
 * a run that fails early replaces nothing. The writer holds flock() on it under
 * both names. That tells a running writer from the remains of a killed one, and
 * keeps a second run from pushing the file aside while it grows.
 */

#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "error.h"
#include "file.h"

#define PRIVATE_MODE	0600
#define MAX_LINKS	40
#define OLD_SIZE	(NAME_MAX + sizeof(".old"))

static int cannot_write(const struct gp_file *file, int error)
{
	if (error == EBUSY)
		return gp_fail(EBUSY, "another run is writing %s; wait, or name another file",
			       file->name);
	return gp_fail(error, "cannot write %s: %s", file->name, strerror(error));
}

static int fail_with(int error)
{
	errno = error;
	return -1;
}

static bool same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_open_on(const struct stat *st, int fd)
{
	struct stat other;

	return !fstat(fd, &other) && same_file(st, &other);
}

static bool is_standard(const char *path)
{
	return !path || !strcmp(path, "-");
}

void gp_close_if_open(int *fd)
{
	if (*fd >= 0)
		close(*fd);
	*fd = -1;
}

/* If the host has closed a standard descriptor, its messages must not land in our file. */
static int open_above_stderr(int folder, const char *name, int flags, mode_t mode)
{
	int fd = openat(folder, name, flags | O_CLOEXEC | O_NOCTTY, mode), moved;

	if (fd < 0 || fd > STDERR_FILENO)
		return fd;
	moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	close(fd);
	return moved;
}

/*
 * Follow links to the folder and the entry that @path means. Returns 0, or -1 with
 * errno set, or 1 for a link in /proc, which means an open descriptor and no entry.
 */
static int find_entry(struct gp_file *file, const char *path)
{
	char text[PATH_MAX];

	if (snprintf(text, sizeof(text), "%s", path) >= (int)sizeof(text))
		return fail_with(ENAMETOOLONG);

	for (int links = 0; links < MAX_LINKS; links++) {
		char *slash = strrchr(text, '/'), *entry = slash ? slash + 1 : text;
		int from = file->folder;
		struct statfs fs;
		ssize_t length;

		if (!*entry || strlen(entry) > NAME_MAX)
			return fail_with(*entry ? ENAMETOOLONG : ENOENT);
		memcpy(file->entry, entry, strlen(entry) + 1);
		*entry = '\0';
		file->folder = open_above_stderr(from, slash ? text : ".", O_PATH | O_DIRECTORY, 0);
		gp_close_if_open(&from);
		if (file->folder < 0)
			return -1;

		length = readlinkat(file->folder, file->entry, text, sizeof(text) - 1);
		if (length < 0)
			return 0;
		if (!fstatfs(file->folder, &fs) && fs.f_type == PROC_SUPER_MAGIC)
			return 1;
		text[length] = '\0';
	}
	return fail_with(ELOOP);
}

/* A file system that has no locks keeps nobody out. */
static bool lock_file(int fd, int how)
{
	return !TEMP_FAILURE_RETRY(flock(fd, how)) || errno != EWOULDBLOCK;
}

static bool has_name(const struct gp_file *file, int fd, const char *name)
{
	struct stat st;

	return !fstatat(file->folder, name, &st, AT_SYMLINK_NOFOLLOW) && is_open_on(&st, fd);
}

static int open_entry(const struct gp_file *file, const char *name, int access)
{
	return open_above_stderr(file->folder, name, access | O_NOFOLLOW | O_NONBLOCK, 0);
}

static bool is_being_written(const struct gp_file *file, const char *name)
{
	int fd = open_entry(file, name, O_RDONLY);
	bool locked = fd >= 0 && !lock_file(fd, LOCK_SH | LOCK_NB);

	gp_close_if_open(&fd);
	return locked;
}

/* Returns 0 once the temporary name may be free, or -1 with errno set. */
static int remove_leftover(const struct gp_file *file, int how)
{
	int fd = open_entry(file, file->temporary, O_WRONLY), error = 0;

	if (fd < 0)
		return errno == ENOENT ? 0 : -1;
	if (!lock_file(fd, how))
		error = EBUSY;
	else if (has_name(file, fd, file->temporary) && unlinkat(file->folder, file->temporary, 0))
		error = errno;
	close(fd);
	return error ? fail_with(error) : 0;
}

/* Returns a locked descriptor, or -1 with errno set. */
static int create_temporary(const struct gp_file *file, int how)
{
	bool served = file->flags & GP_FILE_SERVED;
	struct stat old;
	int fd;

	for (;;) {
		fd = open_above_stderr(file->folder, file->temporary, O_WRONLY | O_CREAT | O_EXCL,
				       served ? 0666 : PRIVATE_MODE);
		if (fd < 0 && (errno != EEXIST || remove_leftover(file, how)))
			return -1;
		/* Until it is locked, another run may take it for a leftover. */
		if (fd >= 0 && lock_file(fd, LOCK_EX) && has_name(file, fd, file->temporary))
			break;
		gp_close_if_open(&fd);
	}

	/* Whoever could read the last version can read this one, as far as we may arrange it. */
	if (served && !fstatat(file->folder, file->entry, &old, 0))
		fchmod(fd, old.st_mode & (fchown(fd, -1, old.st_gid) ? 0707 : 0777));
	return fd;
}

/* An empty file of ours, as from mktemp, is used as it is: its folder need not be writable. */
static bool borrow_empty_file(struct gp_file *file)
{
	int fd = open_entry(file, file->entry, O_WRONLY);
	struct stat st;

	if (fd < 0 || !lock_file(fd, LOCK_EX | LOCK_NB) || fstat(fd, &st) || st.st_size ||
	    st.st_uid != geteuid() || fchmod(fd, PRIVATE_MODE)) {
		gp_close_if_open(&fd);
		return false;
	}
	file->fd = fd;
	file->state = GP_FILE_BORROWED;
	return true;
}

static int claim_entry(struct gp_file *file, bool empty)
{
	if (empty && !(file->flags & GP_FILE_SERVED) && borrow_empty_file(file))
		return 0;

	snprintf(file->temporary, sizeof(file->temporary), ".%.*s.tmp",
		 NAME_MAX - (int)strlen("..tmp"), file->entry);
	file->fd = create_temporary(file, LOCK_EX | LOCK_NB);
	if (file->fd < 0)
		return -1;
	file->state = GP_FILE_TEMPORARY;
	return is_being_written(file, file->entry) ? fail_with(EBUSY) : 0;
}

/* Sharing the descriptor shares its offset, and works for a socket, which cannot be opened. */
static int share_descriptor(struct gp_file *file, int fd)
{
	file->fd = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	return file->fd < 0 ? -1 : 0;
}

/* Returns 0, or -1 with errno set. */
static int open_path(struct gp_file *file, const char *path)
{
	struct stat st;
	bool exists;
	int found;

	if (is_standard(path))
		return share_descriptor(file, STDOUT_FILENO);

	/* This also leaves it to the kernel to refuse a link that it would not follow. */
	exists = !stat(path, &st);
	if (!exists && errno != ENOENT)
		return -1;
	for (int fd = STDOUT_FILENO; exists && fd <= STDERR_FILENO; fd++)
		if (is_open_on(&st, fd) && !S_ISCHR(st.st_mode))
			return share_descriptor(file, fd);

	found = exists && !S_ISREG(st.st_mode) ? 1 : find_entry(file, path);
	if (found <= 0)
		return found ?: claim_entry(file, exists && !st.st_size);
	file->fd = open_above_stderr(AT_FDCWD, path, O_WRONLY | O_APPEND, 0);
	return file->fd < 0 ? -1 : 0;
}

int gp_file_open(const char *path, unsigned int flags, struct gp_file **out)
{
	const char *name = is_standard(path) ? "standard output" : path;
	struct gp_file *file = malloc(sizeof(*file) + strlen(name) + 1);
	int ret = 0;

	if (!file)
		return gp_no_memory();
	*file = (struct gp_file){ .fd = -1, .flags = flags, .folder = AT_FDCWD, .served = -1 };
	memcpy(file->name, name, strlen(name) + 1);

	if (open_path(file, path))
		ret = cannot_write(file, errno);
	else if (flags & GP_FILE_NO_TERMINAL && isatty(file->fd))
		ret = gp_fail(EINVAL, "%s is a terminal; name a file, or pipe the data on", name);
	if (ret)
		gp_file_close(file);
	else
		*out = file;
	return ret;
}

static const char *old_name(const struct gp_file *file, char old[OLD_SIZE])
{
	snprintf(old, OLD_SIZE, "%s.old", file->entry);
	return old;
}

/* An empty file is not worth keeping, and must not push out a real NAME.old. */
static int keep_old_file(const struct gp_file *file)
{
	char old[OLD_SIZE];
	struct stat st;

	if (is_being_written(file, file->entry))
		return cannot_write(file, EBUSY);
	if (file->flags & GP_FILE_DERIVED ||
	    fstatat(file->folder, file->entry, &st, AT_SYMLINK_NOFOLLOW) || !st.st_size)
		return 0;

	if (is_being_written(file, old_name(file, old)))
		return gp_fail(EBUSY,
			       "cannot keep the existing %s as %s: another run is writing that",
			       file->name, old);
	if (renameat(file->folder, file->entry, file->folder, old))
		return gp_fail(errno, "cannot keep the existing %s as %s: %m", file->name, old);
	return 0;
}

int gp_file_publish(struct gp_file *file)
{
	if (file->state == GP_FILE_TEMPORARY) {
		int ret = file->served < 0 ? keep_old_file(file) : 0;

		if (ret)
			return ret;
		if (renameat(file->folder, file->temporary, file->folder, file->entry))
			return cannot_write(file, errno);
		gp_close_if_open(&file->served);
	}
	if (file->state != GP_FILE_DIRECT)
		file->state = GP_FILE_PUBLISHED;
	return 0;
}

int gp_file_publish_whole(struct gp_file *file)
{
	int ret = gp_file_publish(file);

	if (!ret)
		return 0;
	file->state = GP_FILE_PUBLISHED;
	return gp_fail(-ret, "%s; the new file is beside it as %s, until the next run",
		       gpuperf_error(), file->temporary);
}

int gp_file_rewrite(struct gp_file *file)
{
	int fd;

	if (file->state != GP_FILE_PUBLISHED)
		return 0;

	/* A run that holds the temporary name is about to find our lock and give up: wait. */
	fd = create_temporary(file, LOCK_EX);
	if (fd < 0)
		return cannot_write(file, errno);
	file->served = file->fd;
	file->fd = fd;
	file->state = GP_FILE_TEMPORARY;
	return 0;
}

int gp_file_close(struct gp_file *file)
{
	int ret = 0;

	if (file->state == GP_FILE_TEMPORARY)
		unlinkat(file->folder, file->temporary, 0);
	if (file->state == GP_FILE_BORROWED && ftruncate(file->fd, 0))
		ret = -errno;
	if (file->fd >= 0 && close(file->fd) && gp_file_is_out(file))
		ret = cannot_write(file, errno);
	gp_close_if_open(&file->served);
	gp_close_if_open(&file->folder);
	free(file);
	return ret;
}

bool gp_file_is_on(const struct gp_file *file, int fd)
{
	struct stat st;

	/* Two writers do each other no harm on /dev/null or a terminal. */
	return !fstat(file->fd, &st) && !S_ISCHR(st.st_mode) && is_open_on(&st, fd);
}

bool gp_file_destroys(const char *output, const char *input)
{
	struct gp_file file = { .folder = AT_FDCWD };
	struct stat in, out;
	char old[OLD_SIZE];
	bool destroys;

	if ((is_standard(input) ? fstat(STDIN_FILENO, &in) : stat(input, &in)) ||
	    !S_ISREG(in.st_mode) || !in.st_size ||
	    (is_standard(output) ? fstat(STDOUT_FILENO, &out) : stat(output, &out)))
		return false;
	if (same_file(&in, &out))
		return true;

	destroys = !is_standard(output) && out.st_size && !find_entry(&file, output) &&
		   !fstatat(file.folder, old_name(&file, old), &out, AT_SYMLINK_NOFOLLOW) &&
		   same_file(&in, &out);
	gp_close_if_open(&file.folder);
	return destroys;
}
