// SPDX-License-Identifier: MIT
/*
 * Looking at every descriptor of every process takes a tenth of a second on a large machine, so
 * only the first pass does. A process that has not run cannot have opened anything, and its CPU
 * clock tells that for one cheap system call. Later passes look only at those that ran. A pass is
 * made when inotify says that a node was opened or closed. A timed one, the sweep, finds the
 * descriptors that were passed on, or opened in a container's own /dev.
 */

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/error.h"
#include "capture/backends/cards.h"
#include "scan.h"

/* Sweeps take at most this part of a core, within the bounds below. */
#define SWEEP_SHARE		2000
#define SHORTEST_SWEEP_NS	NS_PER_S
#define LONGEST_SWEEP_NS	(30 * NS_PER_S)
/* And so do the other passes, after a burst of this much CPU time. */
#define PASS_SHARE		50
#define PASS_BURST_NS		(100 * NS_PER_MS)

/* As clock_getcpuclockid() gives it, which would spend a system call on checking the pid. */
#define PROCESS_CLOCK(pid)	((clockid_t)(~(unsigned int)(pid) << 3 | 2))

struct gp_task {
	pid_t pid;
	bool denied;
	uint64_t cpu_ns;	/* when it was looked at; 0 to look again */
};

int gp_scan_new(struct gp_scan **result)
{
	struct gp_scan *scan = calloc(1, sizeof(*scan));
	char self[16] = "";

	if (!scan)
		return gp_no_memory();
	scan->watch_fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
	scan->proc = opendir(gp_system.proc);
	if (scan->proc && readlinkat(dirfd(scan->proc), "self", self, sizeof(self) - 1) > 0)
		scan->self = (pid_t)strtol(self, NULL, 10);
	*result = scan;
	return 0;
}

void gp_scan_free(struct gp_scan *scan)
{
	if (!scan)
		return;
	if (scan->watch_fd >= 0)
		close(scan->watch_fd);
	if (scan->proc)
		closedir(scan->proc);
	free(scan->handles);
	free(scan->tasks);
	free(scan);
}

static int compare_tasks(const void *a, const void *b)
{
	return ((const struct gp_task *)a)->pid - ((const struct gp_task *)b)->pid;
}

static struct gp_task *find_task(const struct gp_scan *scan, pid_t pid)
{
	const struct gp_task key = { pid };

	if (!scan->tasks)
		return NULL;
	return bsearch(&key, scan->tasks, scan->nr_tasks, sizeof(key), compare_tasks);
}

void gp_scan_doubt(struct gp_scan *scan, pid_t pid)
{
	struct gp_task *task = find_task(scan, pid);

	if (task)
		task->cpu_ns = 0;
	scan->passes_owed = MAX(scan->passes_owed, 1);
}

/* Returns 0 if it is not known, as when /proc belongs to another pid namespace. */
static uint64_t task_cpu_ns(bool own_pids, pid_t pid)
{
	struct timespec time;

	if (!own_pids || clock_gettime(PROCESS_CLOCK(pid), &time))
		return 0;
	return time.tv_sec * NS_PER_S + time.tv_nsec + 1;
}

static int add_handle(struct gp_scan *next, struct gp_handle handle)
{
	if (!gp_extend(&next->handles, next->nr_handles))
		return gp_no_memory();
	next->handles[next->nr_handles++] = handle;
	return 0;
}

/*
 * Returns 1 if a link in /proc leads to a DRM node, 0 if not, or a negative errno. The name comes
 * first, because stat() of a file on a dead network mount would hang.
 */
static int follow_descriptor(int folder, const char *link, dev_t *node)
{
	char path[PATH_MAX];
	ssize_t length = readlinkat(folder, link, path, sizeof(path) - 1);
	struct stat status;

	if (length < 0)
		return -errno;
	path[length] = '\0';
	/* Seen from outside, a chroot's /dev lies in some other folder. */
	if ((strncmp(path, "/dev/", strlen("/dev/")) != 0 && !strstr(path, "/dev/dri/")) ||
	    fstatat(folder, link, &status, 0))
		return 0;
	*node = status.st_rdev;
	return S_ISCHR(status.st_mode) && major(*node) == gp_system.major;
}

bool gp_handle_is_open(const struct gp_scan *scan, const struct gp_handle *handle)
{
	char link[48];
	dev_t node = 0;

	snprintf(link, sizeof(link), "%d/fd/%d", handle->pid, handle->fd);
	return follow_descriptor(dirfd(scan->proc), link, &node) > 0 && node == handle->node;
}

static int look_at_descriptor(struct gp_scan *next, struct gp_task *task, int fds, const char *name)
{
	struct gp_handle handle = { task->pid, (int)strtol(name, NULL, 10) };
	int ret = follow_descriptor(fds, name, &handle.node);

	task->denied |= ret < 0 && ret != -ENOENT && ret != -ESRCH;
	return ret > 0 ? add_handle(next, handle) : 0;
}

static int look_at_task(struct gp_scan *next, struct gp_task *task)
{
	const struct dirent *entry;
	char path[32];
	int fd, ret = 0;
	DIR *fds;

	snprintf(path, sizeof(path), "%d/fd", task->pid);
	fd = openat(dirfd(next->proc), path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd < 0) {
		task->denied = errno != ENOENT && errno != ESRCH;
		if (errno != EACCES && errno != EPERM)
			task->cpu_ns = 0;
		return 0;
	}
	fds = fdopendir(fd);
	if (!fds) {
		close(fd);
		return gp_no_memory();
	}
	while (!ret && !task->denied && (entry = readdir(fds)))
		if (entry->d_name[0] != '.')
			ret = look_at_descriptor(next, task, fd, entry->d_name);
	closedir(fds);
	return ret;
}

static int list_tasks(struct gp_scan *next)
{
	const struct dirent *entry;

	rewinddir(next->proc);
	while ((entry = readdir(next->proc))) {
		if (entry->d_name[0] < '1' || entry->d_name[0] > '9')
			continue;
		if (!gp_extend(&next->tasks, next->nr_tasks))
			return gp_no_memory();
		next->tasks[next->nr_tasks++] = (struct gp_task){
			(pid_t)strtol(entry->d_name, NULL, 10)
		};
	}
	if (next->tasks)
		qsort(next->tasks, next->nr_tasks, sizeof(*next->tasks), compare_tasks);
	return 0;
}

/* Fill in @next's tasks, keeping what @last knows of those that have not run since. */
static int look_at_tasks(const struct gp_scan *last, struct gp_scan *next)
{
	bool own_pids = next->self == getpid();
	size_t handle = 0;
	int ret = 0;

	for (size_t i = 0; !ret && i < next->nr_tasks; i++) {
		struct gp_task *task = &next->tasks[i];
		const struct gp_task *known = find_task(last, task->pid);
		bool same;

		task->cpu_ns = task_cpu_ns(own_pids, task->pid);
		same = known && task->cpu_ns && task->cpu_ns == known->cpu_ns;
		if (same)
			task->denied = known->denied;
		else
			ret = look_at_task(next, task);
		next->all_seen &= !task->denied;

		for (; handle < last->nr_handles && last->handles[handle].pid <= task->pid;
		     handle++)
			if (!ret && same && last->handles[handle].pid == task->pid)
				ret = add_handle(next, last->handles[handle]);
	}
	return ret;
}

/* A container's /proc lacks the other processes, and one mounted with hidepid lacks init too. */
static bool lists_every_process(const struct gp_scan *scan)
{
	struct stat status;

	return !fstatat(dirfd(scan->proc), "1/ns/pid", &status, 0) &&
	       status.st_ino == gp_system.first_pid_namespace;
}

static int make_pass(struct gp_scan *scan)
{
	struct gp_scan next = {
		.proc = scan->proc,
		.self = scan->self,
		.all_seen = lists_every_process(scan),
	};
	int ret = list_tasks(&next) ?: look_at_tasks(scan, &next);

	free(ret ? next.handles : scan->handles);
	free(ret ? next.tasks : scan->tasks);
	if (ret)
		return ret;
	scan->handles = next.handles;
	scan->nr_handles = next.nr_handles;
	scan->tasks = next.tasks;
	scan->nr_tasks = next.nr_tasks;
	scan->all_seen = next.all_seen;
	return 0;
}

static void take_watch_events(struct gp_scan *scan)
{
	char events[4096] __attribute__((aligned(__alignof__(struct inotify_event))));
	const struct inotify_event *event;
	ssize_t length;

	while ((length = read(scan->watch_fd, events, sizeof(events))) > 0) {
		for (char *at = events; at < events + length; at += sizeof(*event) + event->len) {
			event = (const struct inotify_event *)at;
			if (event->mask & IN_ISDIR)
				continue;
			scan->watching &= !(event->mask & IN_IGNORED);
			scan->changes += !!(event->mask & (IN_CREATE | IN_DELETE | IN_Q_OVERFLOW));
			scan->opens += !!(event->mask & (IN_OPEN | IN_Q_OVERFLOW));
			/* An open is told before its descriptor exists, so look twice. */
			scan->passes_owed = 2;
		}
	}
}

/* The folder goes with its last node, and takes the watch with it. */
static void renew_watch(struct gp_scan *scan)
{
	if (scan->watching || inotify_add_watch(scan->watch_fd, gp_system.dri,
						IN_OPEN | IN_CLOSE | IN_CREATE | IN_DELETE) < 0)
		return;
	scan->watching = true;
	scan->changes++;
	scan->passes_owed = MAX(scan->passes_owed, 1);
}

int gp_scan_update(struct gp_scan *scan)
{
	uint64_t now_ns = gp_clock_ns(CLOCK_MONOTONIC), cost_ns;
	int ret = 0;

	take_watch_events(scan);
	renew_watch(scan);
	if (now_ns < scan->sweep_ns &&
	    (!scan->passes_owed || scan->paid_ns > now_ns + PASS_SHARE * PASS_BURST_NS))
		return 0;

	cost_ns = gp_clock_ns(CLOCK_THREAD_CPUTIME_ID);
	if (scan->proc)
		ret = make_pass(scan);
	/* The first pass says nothing of what the others cost. */
	cost_ns = scan->passes++ ? gp_clock_ns(CLOCK_THREAD_CPUTIME_ID) - cost_ns : 0;

	scan->passes_owed -= !!scan->passes_owed;
	scan->paid_ns = MAX(scan->paid_ns, now_ns) + PASS_SHARE * cost_ns;
	scan->sweep_ns = now_ns + MIN(MAX(SWEEP_SHARE * cost_ns, SHORTEST_SWEEP_NS),
				      LONGEST_SWEEP_NS);
	return ret;
}
