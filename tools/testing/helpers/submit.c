// SPDX-License-Identifier: GPL-2.0-only
/* Work for a GPU under the real i915 or xe, from several processes with known shares. */
#include <err.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>

#include "upstream/drivers/lib/client.h"

static const char usage[] =
	"usage: submit [-D NODE] [-p MILLISECONDS] [-n BATCHES] [-l MILLISECONDS] [-s] PERCENT...\n"
	"\n"
	"Start a process for each PERCENT, which keeps the render engine busy for that\n"
	"share of each period (100 ms). It ends after so many batches, or else when this\n"
	"one does. Each prints its id and share once it has a context, and the same with\n"
	"the nanoseconds that its batches ran when it ends.\n"
	"\n"
	"With -l it keeps the GPU open for that long after its last batch. With -s it\n"
	"shares its client, with a second descriptor and with an idle child.\n";

static const char *node;
static __u64 period_ns = 100 * SIM_MS;
static unsigned long batches, linger_ms;
static bool shares;

static unsigned long parse_number(const char *text, unsigned long most)
{
	char *end;
	unsigned long value = strtoul(text, &end, 10);

	if (*end || value < 1 || value > most)
		errx(2, "'%s' is not a whole number from 1 to %lu", text, most);
	return value;
}

static __u64 monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * SIM_SECOND + now.tv_nsec;
}

static void share_client(const struct client *client)
{
	pid_t parent = getpid();

	if (dup(client->fd) < 0)
		err(1, "dup");
	if (fork())
		return;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() == parent)
		pause();
	_exit(0);
}

/* Each batch makes up for any before it that was late or long, so that the share holds. */
static void submit_share(unsigned long percent)
{
	struct client client;
	__u64 due, owed = 0, had = 0;

	client_open(&client, node);
	if (shares)
		share_client(&client);
	dprintf(STDOUT_FILENO, "%d %lu\n", getpid(), percent);
	due = monotonic_ns();
	for (unsigned long i = 0; !batches || i < batches; i++, due += period_ns) {
		const struct timespec when = { due / SIM_SECOND, due % SIM_SECOND };

		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &when, NULL);
		owed += period_ns * percent / 100;
		if (had < owed)
			had += client_run(&client, owed - had);
	}
	usleep(linger_ms * 1000);
	client_close(&client);
	dprintf(STDOUT_FILENO, "%d %lu %llu\n", getpid(), percent, had);
}

static void start_process(unsigned long percent)
{
	pid_t parent = getpid(), child = fork();

	if (child < 0)
		err(1, "fork");
	if (child)
		return;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (getppid() == parent)
		submit_share(percent);
	exit(0);
}

int main(int argc, char **argv)
{
	int option, status, failed = 0;

	while ((option = getopt(argc, argv, "D:p:n:l:s")) != -1 && option != '?') {
		if (option == 'D')
			node = optarg;
		else if (option == 'p')
			period_ns = parse_number(optarg, 1000) * SIM_MS;
		else if (option == 'l')
			linger_ms = parse_number(optarg, 10000);
		else if (option == 's')
			shares = true;
		else
			batches = parse_number(optarg, 1000000);
	}
	if (option == '?' || optind == argc) {
		fputs(usage, stderr);
		return 2;
	}

	for (int i = optind; i < argc; i++)
		start_process(parse_number(argv[i], 100));
	while (wait(&status) > 0)
		failed |= status;
	return !!failed;
}
