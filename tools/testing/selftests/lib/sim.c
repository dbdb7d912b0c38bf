// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "sim.h"
#include "sim_transport.h"

struct sim {
	const struct sim_transport *transport;
	void *gpu;
	bool stepped;
	int index;
	char node[32];
};

/* Fills the array @text from the arguments that follow @format. */
#define FORMAT_INTO(text, format)				\
	do {							\
		va_list args;					\
								\
		va_start(args, format);				\
		vsnprintf(text, sizeof(text), format, args);	\
		va_end(args);					\
	} while (0)

static const struct sim_transport *choose_transport(void)
{
	return &sim_configfs;
}

static void *need(void *memory)
{
	if (!memory)
		abort();
	return memory;
}

char *sim_error(struct sim *sim)
{
	char text[SIM_TEXT_SIZE] = "";

	sim->transport->error(sim->gpu, text);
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

static struct sim *prepare(const char *spec)
{
	struct sim *sim = need(calloc(1, sizeof(*sim)));

	sim->transport = choose_transport();
	check(sim, sim->transport->create(spec, &sim->gpu), spec);
	sim->stepped = sim_get(sim, "stepped");
	return sim;
}

struct sim *sim_prepare(const char *format, ...)
{
	char spec[SIM_TEXT_SIZE];

	FORMAT_INTO(spec, format);
	return prepare(spec);
}

struct sim *sim_create(const char *format, ...)
{
	char spec[SIM_TEXT_SIZE];
	struct sim *sim;

	FORMAT_INTO(spec, format);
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
	if (sim->transport->destroy(sim->gpu) || violation) {
		fprintf(stderr, "# simulator: %s", violation ?: "cannot remove the GPU\n");
		abort();
	}
	free(sim);
}

int sim_plug(struct sim *sim)
{
	int index = sim->transport->plug(sim->gpu);

	if (index < 0)
		return index;

	sim->index = index;
	snprintf(sim->node, sizeof(sim->node), "/dev/gpuperf%d", index);
	return 0;
}

void sim_unplug(struct sim *sim)
{
	check(sim, sim->transport->unplug(sim->gpu), "unplug");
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

	FORMAT_INTO(settings, format);
	return sim->transport->set(sim->gpu, settings);
}

void sim_set(struct sim *sim, const char *format, ...)
{
	char settings[SIM_TEXT_SIZE];

	FORMAT_INTO(settings, format);
	check(sim, sim->transport->set(sim->gpu, settings), settings);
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

	FORMAT_INTO(key, format);
	check(sim, sim->transport->get(sim->gpu, key, reply), key);
	return strtoull(reply, NULL, 10);
}

char *sim_get_text(struct sim *sim, const char *format, ...)
{
	char key[SIM_TEXT_SIZE], reply[SIM_TEXT_SIZE];

	FORMAT_INTO(key, format);
	check(sim, sim->transport->get(sim->gpu, key, reply), key);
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
