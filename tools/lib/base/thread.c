// SPDX-License-Identifier: MIT

#include <sched.h>
#include <signal.h>

#include "thread.h"

bool gp_has_second_processor(void)
{
	cpu_set_t cpus;

	return sched_getaffinity(0, sizeof(cpus), &cpus) || CPU_COUNT(&cpus) > 1;
}

/* The caller's signals are for its own threads, but for those that a write itself raises. */
bool gp_thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *data)
{
	sigset_t blocked, old;
	int error;

	sigfillset(&blocked);
	sigdelset(&blocked, SIGPIPE);
	sigdelset(&blocked, SIGXFSZ);
	pthread_sigmask(SIG_BLOCK, &blocked, &old);
	error = pthread_create(thread, NULL, run, data);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	if (!error)
		pthread_setname_np(*thread, name);
	return !error;
}
