// SPDX-License-Identifier: GPL-2.0-only
/*
 * A refresh of top on a terminal beside one of IGT's gputop, with 2,000 processes of which 10 use
 * the GPU. Under QEMU's instruction counter, one nanosecond of CPU time is one instruction.
 *
 * vm: --icount --no-modules --pci lnl,driver=xe
 */

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>

#include "command.h"

#define PROCESSES	2000
#define CLIENTS		10
#define DESCRIPTORS	8

/* Both tools refresh twice a second. Ours is run for long enough to take in its sweeps of /proc. */
#define OURS		"gpuperf top -I 500ms -n %d"
#define OUR_REFRESHES	60
#define PEER		"\"$GPUTOP\" -d 0.5 -n %d"
#define PEER_REFRESHES	2

static void start_process(const char *command)
{
	pid_t pid = fork();

	if (pid < 0)
		err(1, "fork");
	if (pid)
		return;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (command)
		execlp("sh", "sh", "-c", command, NULL);
	else
		pause();
	_exit(1);
}

static double cost_on_terminal(const char *format, int refreshes)
{
	char tool[64], command[128];

	snprintf(tool, sizeof(tool), format, refreshes);
	snprintf(command, sizeof(command),
		 "TERM=xterm script -qec 'stty rows 40 cols 120; %s' screen", tool);
	return command_run(command, 1).cpu_ms;
}

/* It counts only if every client was on the screen. */
static double refresh_cost(const char *format, int refreshes, double *start_ms)
{
	double ms;

	*start_ms = cost_on_terminal(format, 1);
	ms = cost_on_terminal(format, 1 + refreshes);
	command_run("while read -r pid _; do grep -q $pid screen || exit; done <clients", 1);
	return (ms - *start_ms) / refreshes;
}

static void measure(void)
{
	double ours, peer, our_start, peer_start;
	char wait_for_clients[96];

	for (int fd = 3; fd < DESCRIPTORS; fd++)
		open("/etc/passwd", O_RDONLY);
	for (int i = CLIENTS; i < PROCESSES; i++)
		start_process(NULL);
	start_process("exec submit -p 500 1 1 1 1 1 1 1 1 1 1 >clients");
	snprintf(wait_for_clients, sizeof(wait_for_clients),
		 "until [ \"$(grep -sc . clients)\" = %d ]; do sleep 0.2; done", CLIENTS);
	command_run(wait_for_clients, 1);

	peer = refresh_cost(PEER, PEER_REFRESHES, &peer_start);
	ours = refresh_cost(OURS, OUR_REFRESHES, &our_start);
	bench_report("top: a refresh, with 2,000 processes", ours, peer, peer / 2,
		     "million instructions");
	bench_report("top: start and first refresh", our_start, peer_start, NAN,
		     "million instructions");
}

int main(void)
{
	setenv("GPUTOP", command_output("tools/testing/upstream/igt/gputop"), 1);
	return command_main(measure);
}
