// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include <kselftest.h>

#include "sim.h"

#define SIM_TEXT_SIZE	4096
#define SIM_TOP		"/sys/kernel/config/gpuperf-sim"
#define PCI_TOP		"/sys/kernel/config/gpuperf-pci"

struct sim {
	char folder[128];
	bool stepped;
	unsigned int index;
	char node[32];
};

/* Fills the array @text from the arguments that follow the parameter "format". */
#define FORMAT_INTO(text)					\
	do {							\
		va_list args;					\
								\
		va_start(args, format);				\
		vsnprintf(text, sizeof(text), format, args);	\
		va_end(args);					\
	} while (0)

static int open_file(struct sim *sim, const char *name, int flags)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", sim->folder, name);
	return open(path, flags | O_CLOEXEC);
}

static int put(struct sim *sim, const char *name, const char *text)
{
	int fd = open_file(sim, name, O_WRONLY);
	int err = fd < 0 || write(fd, text, strlen(text)) < 0 ? -errno : 0;

	if (fd >= 0)
		close(fd);
	return err;
}

static int take(struct sim *sim, const char *name, char text[SIM_TEXT_SIZE])
{
	int fd = open_file(sim, name, O_RDONLY);
	ssize_t length = fd < 0 ? -1 : read(fd, text, SIM_TEXT_SIZE - 1);
	int err = length < 0 ? -errno : 0;

	text[length < 0 ? 0 : length] = '\0';
	if (fd >= 0)
		close(fd);
	return err;
}

static int query(struct sim *sim, const char *key, char reply[SIM_TEXT_SIZE])
{
	int lock = open_file(sim, ".", O_RDONLY), err;

	if (lock < 0)
		return -errno;

	while (flock(lock, LOCK_EX) && errno == EINTR)
		;
	err = put(sim, "query", key) ?: take(sim, "query", reply);
	/* A child that another thread has forked meanwhile would keep the lock past close(). */
	flock(lock, LOCK_UN);
	close(lock);
	return err;
}

static void *need(void *memory)
{
	if (!memory)
		abort();
	return memory;
}

char *sim_error(struct sim *sim)
{
	char text[SIM_TEXT_SIZE];

	take(sim, "error", text);
	text[strcspn(text, "\n")] = '\0';
	return need(strdup(text));
}

static void check(struct sim *sim, int err, const char *what)
{
	if (err >= 0)
		return;

	fprintf(stderr, "# simulator: %s: %s: %s\n", what, strerror(-err), sim_error(sim));
	abort();
}

static int make_folder(struct sim *sim, const char *top, const char *spec)
{
	snprintf(sim->folder, sizeof(sim->folder), "%s/%d.XXXXXX", top, getpid());
	return mkdtemp(sim->folder) ? put(sim, "model", spec) : -errno;
}

/* Frees those that the guest took as it started, whose names begin with 0, or a dead test did. */
static void release_pci_devices(void)
{
	glob_t folders;

	if (!glob(PCI_TOP "/[0-9]*", 0, NULL, &folders)) {
		for (size_t i = 0; i < folders.gl_pathc; i++) {
			pid_t holder = strtol(folders.gl_pathv[i] + sizeof(PCI_TOP), NULL, 10);

			if (!holder || (kill(holder, 0) && errno == ESRCH))
				rmdir(folders.gl_pathv[i]);
		}
	}
	globfree(&folders);
}

/* Takes an emulated PCI device, if the guest has one of this model that no test holds. */
static int make_pci_folder(struct sim *sim, const char *spec)
{
	int err;

	release_pci_devices();
	err = make_folder(sim, PCI_TOP, spec);
	if (err == -ENOENT)
		rmdir(sim->folder);
	return err;
}

static struct sim *prepare(const char *spec)
{
	struct sim *sim = need(calloc(1, sizeof(*sim)));
	char text[SIM_TEXT_SIZE + 16];
	int err;

	if (access(SIM_TOP, W_OK) && access(PCI_TOP, W_OK)) {
		printf("# this test needs the model: run it as root, after modprobe gpuperf_sim\n");
		exit(KSFT_SKIP);
	}

	snprintf(text, sizeof(text), "%s%s", spec, strstr(spec, "clock=") ? "" : ",clock=stepped");
	err = make_pci_folder(sim, text);
	check(sim, err == -ENOENT ? make_folder(sim, SIM_TOP, text) : err, spec);
	sim->stepped = sim_get(sim, "stepped");
	return sim;
}

struct sim *sim_prepare(const char *format, ...)
{
	char spec[SIM_TEXT_SIZE];

	FORMAT_INTO(spec);
	return prepare(spec);
}

struct sim *sim_create(const char *format, ...)
{
	char spec[SIM_TEXT_SIZE];
	struct sim *sim;

	FORMAT_INTO(spec);
	sim = prepare(spec);
	check(sim, sim_plug(sim), spec);
	return sim;
}

void sim_destroy(struct sim *sim)
{
	char *violation = NULL;

	if (!sim)
		return;

	sim_unplug(sim);
	if (sim_get(sim, "violations") && !sim_get(sim, "expect_violations"))
		violation = sim_get_text(sim, "violation.0");
	if (rmdir(sim->folder) || violation) {
		fprintf(stderr, "# simulator: %s", violation ?: "cannot remove the GPU\n");
		abort();
	}
	free(sim);
}

int sim_plug(struct sim *sim)
{
	char index[SIM_TEXT_SIZE];
	int err = put(sim, "live", "1") ?: take(sim, "index", index);

	if (err)
		return err;

	sim->index = strtoul(index, NULL, 10);
	snprintf(sim->node, sizeof(sim->node), "/dev/gpuperf%u", sim->index);
	return 0;
}

void sim_unplug(struct sim *sim)
{
	check(sim, put(sim, "live", "0"), "unplug");
}

unsigned int sim_index(struct sim *sim)
{
	return sim->index;
}

const char *sim_node(struct sim *sim)
{
	return sim->node;
}

int sim_open(struct sim *sim, int flags)
{
	int fd = open(sim->node, O_RDWR | O_CLOEXEC | flags);

	check(sim, fd < 0 ? -errno : 0, sim->node);
	return fd;
}

int sim_try_set(struct sim *sim, const char *format, ...)
{
	char settings[SIM_TEXT_SIZE];

	FORMAT_INTO(settings);
	return put(sim, "control", settings);
}

void sim_set(struct sim *sim, const char *format, ...)
{
	char settings[SIM_TEXT_SIZE];

	FORMAT_INTO(settings);
	check(sim, put(sim, "control", settings), settings);
}

void sim_step(struct sim *sim, __u64 ns)
{
	struct timespec left = { (time_t)(ns / SIM_SECOND), (long)(ns % SIM_SECOND) };

	if (sim->stepped)
		sim_set(sim, "step=%llu", ns);
	else
		while (nanosleep(&left, &left) && errno == EINTR)
			;
}

__u64 sim_get(struct sim *sim, const char *format, ...)
{
	char key[SIM_TEXT_SIZE], reply[SIM_TEXT_SIZE];

	FORMAT_INTO(key);
	check(sim, query(sim, key, reply), key);
	return strtoull(reply, NULL, 10);
}

__u64 sim_get_if_present(struct sim *sim, const char *key)
{
	char reply[SIM_TEXT_SIZE];
	int err = query(sim, key, reply);

	if (err == -ENOENT)
		return 0;
	check(sim, err, key);
	return strtoull(reply, NULL, 10);
}

char *sim_get_text(struct sim *sim, const char *format, ...)
{
	char key[SIM_TEXT_SIZE], reply[SIM_TEXT_SIZE];

	FORMAT_INTO(key);
	check(sim, query(sim, key, reply), key);
	return need(strdup(reply));
}

struct sim_write *sim_writes(struct sim *sim, __u64 first, size_t *count)
{
	size_t total = sim_get(sim, "writes") - first;
	struct sim_write *writes = need(calloc(total + 1, sizeof(*writes)));

	for (*count = 0; *count < total; ) {
		char *page = sim_get_text(sim, "log.%llu", first + *count);

		for (char *at = page; *at && *count < total; at++, ++*count) {
			writes[*count].offset = strtoul(at, &at, 16);
			writes[*count].value = strtoul(at, &at, 16);
		}
		free(page);
	}
	return writes;
}
