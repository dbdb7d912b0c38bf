/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A machine that is made of files in a folder, and has a clock that is stepped. It replaces the
 * library's search for cards and the C library's clock, so only one file of a program includes it.
 */
#ifndef SUPPORT_MACHINE_H
#define SUPPORT_MACHINE_H

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <time.h>
#include <unistd.h>

#include <cmocka.h>

#include <gpuperf/gpuperf.h>

#include "capture/backends/cards.h"

#define MS 1000000ULL
#define MAX_CARDS 16

/* That of card0. The others are on the next buses. */
#define ADDRESS "0000:03:00.0"

/* /dev/null stands for card0's node, unless a program has others. */
#ifndef NODE_MAJOR
#define NODE_MAJOR 1
#endif

/* /proc, whose inode is 1, stands for the first namespace. */
const struct gp_system gp_system = { "proc", "dri", NODE_MAJOR, 1 };

static char folder[PATH_MAX];
static const char *driver;
/* Each reading of the clock moves it on by a tick. */
static uint64_t now_ns, tick_ns;
static unsigned int node_minors[MAX_CARDS] = { 3 };
/* The vendor and device of every card. */
static uint16_t card_ids[2];
/* "proc" leads to the real /proc, so other processes' CPU clocks are real too. */
static bool real_processes;

/* There is a card for each folder "cardN". */
int gp_cards_find(struct gp_card **cards)
{
	int count = 0;

	*cards = calloc(MAX_CARDS, sizeof(**cards));
	for (int i = 0; i < MAX_CARDS; i++) {
		struct gp_card *card = &(*cards)[count];

		snprintf(card->address, sizeof(card->address), "0000:%02x:00.0", 3 + i);
		snprintf(card->driver, sizeof(card->driver), "%s", driver);
		snprintf(card->name, sizeof(card->name), "card%d", i);
		snprintf(card->path, sizeof(card->path), "card%d", i);
		card->vendor_id = card_ids[0];
		card->device_id = card_ids[1];
		card->nodes[1] = makedev(NODE_MAJOR, node_minors[i]);
		count += !access(card->path, F_OK);
	}
	return count;
}

int clock_gettime(clockid_t clock, struct timespec *time)
{
	uint64_t ns = clock == CLOCK_THREAD_CPUTIME_ID ? 0 : (now_ns += tick_ns);

	if (clock < 0 && real_processes)
		return (int)syscall(SYS_clock_gettime, clock, time);
	*time = (struct timespec){ (time_t)(ns / 1000000000), (long)(ns % 1000000000) };
	return 0;
}

static inline const char *make_folders(const char *path)
{
	for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
		mkdir(strndupa(path, slash - path), 0755);
	return path;
}

__attribute__((format(__printf__, 2, 3)))
static inline void put(const char *path, const char *format, ...)
{
	FILE *file = fopen(make_folders(path), "w");
	va_list args;

	assert_non_null(file);
	va_start(args, format);
	vfprintf(file, format, args);
	va_end(args);
	fputc('\n', file);
	fclose(file);
}

static inline const char *in_proc(int pid, const char *name, int fd)
{
	static char path[64];

	snprintf(path, sizeof(path), fd < 0 ? "proc/%d/%s" : "proc/%d/%s/%d", pid, name, fd);
	return path;
}

static inline int remove_entry(const char *path, const struct stat *status, int type,
			       struct FTW *walk)
{
	return remove(path);
}

static inline void remove_tree(const char *path)
{
	assert_int_equal(nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

static inline void start_process(int pid, int parent, const char *name)
{
	put(in_proc(pid, "stat", -1),
	    "%d (%s) S %d 1 1 0 -1 4194304 1 0 0 0 0 0 0 0 20 0 1 0 %llu 9",
	    pid, name, parent, now_ns / (10 * MS));
	put(in_proc(pid, "cgroup", -1), "1:cpu:/\n0::/user.slice/app-%d.scope", pid);
}

static inline void hold_node(int pid, int fd)
{
	assert_int_equal(symlink("/dev/null", make_folders(in_proc(pid, "fd", fd))), 0);
}

static inline void open_node(int pid, int fd)
{
	hold_node(pid, fd);
	close(open("dri/renderD128", O_RDONLY));
}

#define put_client(pid, fd, id, format, ...) \
	put(in_proc(pid, "fdinfo", fd), \
	    "pos:\t0\ndrm-driver:\t%s\ndrm-client-id:\t%d\ndrm-pdev:\t" ADDRESS "\n" format, \
	    driver, id, ##__VA_ARGS__)

static inline void put_render_ms(int pid, int fd, int id, uint64_t ms)
{
	put_client(pid, fd, id, "drm-resident-system0:\t4 MiB\ndrm-engine-render:\t%llu ns",
		   ms * MS);
}

static inline int make_machine(void **state)
{
	snprintf(folder, sizeof(folder), "%s/machine.XXXXXX", getenv("TMPDIR") ?: "/tmp");
	if (!mkdtemp(folder) || chdir(folder))
		return -1;
	now_ns = 100000 * MS;
	tick_ns = 0;
	memset(card_ids, 0, sizeof(card_ids));
	driver = "i915";
	put("dri/renderD128", "node");
	put("card0/device/vendor", "0");
	start_process(1, 0, "init");
	start_process(10, 1, "old");
	hold_node(10, 3);
	now_ns += 1000 * MS;
	return symlink("/proc", make_folders("proc/1/ns/pid")) || symlink("5", "proc/self");
}

static inline int remove_machine(void **state)
{
	remove_tree(folder);
	return chdir("/");
}

#endif
