/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Threads that block on a file. Join one to get its result.
 */
#ifndef GPUPERF_SELFTESTS_SLEEPER_H
#define GPUPERF_SELFTESTS_SLEEPER_H

#include <pthread.h>

#include "tally.h"

struct sleeper {
	pthread_t thread;
	pid_t tid;
	struct tally *tally;
	int fd;
	int result;
};

/* The result is that of tally_read(@tally); and the events that poll() gives for @fd. */
void *sleep_in_read(void *sleeper);
void *sleep_in_poll(void *sleeper);

/* Run one of those in a new thread, and return once it sleeps. */
void put_to_sleep(struct sleeper *sleeper, void *(*function)(void *));

#endif /* GPUPERF_SELFTESTS_SLEEPER_H */
