/* SPDX-License-Identifier: MIT */
/* What a live run needs beside its source: signals, and the COMMAND after "--". */
#ifndef RUN_H
#define RUN_H

#include <sys/types.h>

#include "cli.h"

struct signals {
	bool stop;
	bool snapshot;
	bool child_ended;	/* any child, which need not be the command */
};

/* Signals interrupt a wait on @source and are passed on to @command, unless NULL or 0. */
void signals_catch(struct gpuperf_source *source, pid_t command);
struct signals signals_take(void);
/* Whether SIGINT, SIGTERM or SIGHUP has ever come. */
bool signals_interrupted(void);
/* In a new command's process: undo signals_catch(). */
void signals_restore(void);

/* It starts zeroed, and the calls below do nothing if there is no @argv. */
struct command {
	char **argv;
	pid_t pid;
	pid_t watcher;
	int pidfd;
	int socket;		/* to the command's process, until it starts */
};

/*
 * These return 0 or an exit status. The first makes the command's process, which
 * waits. The second begins a region and lets it run.
 */
int command_prepare(struct command *command, bool stdout_to_stderr);
int command_start(struct command *command, struct gpuperf_source *source);
bool command_has_ended(const struct command *command);
void command_mark_end(const struct command *command, struct gpuperf_source *source);
/* Wait for the command, or cancel it if it has not started. Returns its exit status. */
int command_finish(struct command *command);
/* Call this before the source is closed. */
void command_unwatch(struct command *command);

/* The runs of --repeat. It starts zeroed but for @wanted, which without that option is 0. */
struct repeats {
	unsigned int wanted;
	unsigned int done;
	/* The first run's source, and its samplings by id. */
	struct gpuperf_source *first;
	const struct gpuperf_sampling **samplings;
	size_t nr_samplings;
	struct gpuperf_event event;
};

/* Make *@event one of the first run's source. Returns 1, 0 to drop it, or -1 after a message. */
int repeats_translate(struct repeats *repeats, const struct gpuperf_event **event);
/* Whether the first run gave this notice. */
bool repeats_said(const struct repeats *repeats, const char *notice);
/* Takes @source. The first run's samplings last until repeats_free(). */
void repeats_end_run(struct repeats *repeats, struct gpuperf_source *source);
void repeats_free(struct repeats *repeats);

#endif /* RUN_H */
