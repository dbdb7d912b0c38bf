// SPDX-License-Identifier: MIT
/* The signals that end a run, or ask something of it. */

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>

#include "run.h"

/* Signals closer together than this count as one, since timeout(1) sends two at once. */
#define PATIENCE_NS (2 * NS_PER_S)

static struct gpuperf_source *_Atomic waiting_source;
static _Atomic pid_t command_pid;
static atomic_bool stop, snapshot, child_ended;
static _Atomic uint64_t last_ns;

/* What gpuperf was given, for the commands of later runs. */
static const int inherited[] = { SIGHUP, SIGUSR2, SIGPIPE, SIGXFSZ };
static struct sigaction given_actions[ARRAY_SIZE(inherited)];
static sigset_t given_mask;
static bool catching;

/*
 * The first Ctrl-C goes to the command, which is measured until it ends. A later signal stops
 * the sampling. Stopping can block on a pipe, so a signal after that kills gpuperf.
 */
static void escalate_signal(int number)
{
	uint64_t now = monotonic_ns();
	bool first = !last_ns, insists = !first && now - last_ns > PATIENCE_NS;

	if (stop && insists) {
		signal(number, SIG_DFL);
		raise(number);
	}
	if (first || insists)
		last_ns = now;
	if (insists || number != SIGINT || !command_pid)
		stop = true;
}

static void handle_signal(int number, siginfo_t *info, void *context)
{
	int saved = errno;

	if (number == SIGUSR2) {
		snapshot = true;
	} else if (number == SIGCHLD) {
		child_ended = true;
	} else {
		escalate_signal(number);
		/* The terminal signals the command itself; kill(1) does not. */
		if (command_pid && info->si_code != SI_KERNEL)
			kill(command_pid, number);
	}
	gpuperf_live_interrupt(waiting_source);
	errno = saved;
}

static void keep_given_signals(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(inherited); i++)
		sigaction(inherited[i], NULL, &given_actions[i]);
	sigprocmask(SIG_SETMASK, NULL, &given_mask);
	catching = true;
}

void signals_restore(void)
{
	if (!catching)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(inherited); i++)
		sigaction(inherited[i], &given_actions[i], NULL);
	sigprocmask(SIG_SETMASK, &given_mask, NULL);
}

void signals_catch(struct gpuperf_source *source, pid_t command)
{
	static const int numbers[] = { SIGINT, SIGTERM, SIGHUP, SIGUSR2, SIGCHLD };
	struct sigaction old, action = {
		.sa_sigaction = handle_signal,
		.sa_flags = SA_SIGINFO | SA_RESTART | SA_NOCLDSTOP,
	};
	sigset_t caught;

	if (!catching)
		keep_given_signals();
	waiting_source = source;
	command_pid = command;
	sigemptyset(&caught);
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++) {
		sigaction(numbers[i], NULL, &old);
		/* Respect nohup(1). */
		if (numbers[i] != SIGHUP || old.sa_handler != SIG_IGN)
			sigaction(numbers[i], &action, NULL);
		sigaddset(&caught, numbers[i]);
	}
	sigprocmask(SIG_UNBLOCK, &caught, NULL);

	/* A closed pipe or a size limit becomes a plain error. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
}

bool signals_interrupted(void)
{
	return last_ns;
}

struct signals signals_take(void)
{
	return (struct signals){
		.stop = stop,
		.snapshot = snapshot && atomic_exchange(&snapshot, false),
		.child_ended = child_ended && atomic_exchange(&child_ended, false),
	};
}
