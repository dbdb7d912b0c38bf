// SPDX-License-Identifier: GPL-2.0-only
/*
 * gpuperf serve with 16 GPUs and 64 clients, each in a cgroup of its own. They are made of files,
 * on a stepped clock. The HTTP server is real, and so are the 2,000 processes that are searched.
 */

#include <err.h>
#include <libgen.h>
#include <malloc.h>
#include <netinet/in.h>
#include <pty.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/wait.h>

/* Terminals stand for the GPUs' nodes. */
#define NODE_MAJOR 136

#include "bench.h"
#include "http/http.h"
#include "unit/support/machine.h"

#define PROCESSES	2000
#define CLIENTS		64
#define FIRST_PID	1000
#define INTERVAL_NS	(2000 * MS)
#define ROUNDS		200

/* A week passes in steps of ten minutes, in each of which a client is replaced. */
#define WEEK_STEP_NS	(600000 * MS)
#define WEEK_STEPS	1008

static struct gpuperf_collector *collector;
static const char *text;
static size_t size;

static double real_ns(clockid_t clock)
{
	struct timespec now;

	syscall(SYS_clock_gettime, clock, &now);
	return now.tv_sec * 1e9 + now.tv_nsec;
}

static void start_client(int pid)
{
	char node[32];

	snprintf(node, sizeof(node), "/dev/pts/%u", node_minors[pid % MAX_CARDS]);
	start_process(pid, 1, "client");
	put(in_proc(pid, "fdinfo", 3),
	    "drm-driver:\tamdgpu\ndrm-client-id:\t%d\ndrm-pdev:\t0000:%02x:00.0\n%s", pid,
	    3 + pid % MAX_CARDS,
	    "drm-memory-vram:\t2048 KiB\ndrm-engine-gfx:\t1000 ns\ndrm-engine-compute:\t5 ns");
	if (symlink(node, make_folders(in_proc(pid, "fd", 3))))
		err(1, "cannot make a client");
	close(open("dri/renderD128", O_RDONLY));
}

static void make_gpus(void)
{
	static const char *const files[] = {
		"gpu_busy_percent", "mem_info_vram_used", "mem_info_vram_total",
		"hwmon/hwmon3/freq1_input", "hwmon/hwmon3/power1_average",
		"hwmon/hwmon3/temp1_input",
	};
	char path[64];

	driver = "amdgpu";
	for (int card = 0, master, terminal; card < MAX_CARDS; card++) {
		struct stat node;

		if (openpty(&master, &terminal, NULL, NULL, NULL) || fstat(terminal, &node))
			err(1, "cannot make a node");
		node_minors[card] = minor(node.st_rdev);
		close(terminal);
		for (size_t i = 0; i < sizeof(files) / sizeof(*files); i++) {
			snprintf(path, sizeof(path), "card%d/device/%s", card, files[i]);
			put(path, "40");
		}
	}
}

/* Returns its CPU time. */
static double snapshot_after(uint64_t ns)
{
	double start_ns = real_ns(CLOCK_PROCESS_CPUTIME_ID);

	now_ns += ns;
	if (gpuperf_collector_snapshot(collector, &text, &size))
		errx(1, "%s", gpuperf_error());
	return real_ns(CLOCK_PROCESS_CPUTIME_ID) - start_ns;
}

static double private_mib(pid_t pid)
{
	char path[32], line[128];
	double kib = NAN;
	FILE *status;

	snprintf(path, sizeof(path), "/proc/%d/status", pid);
	status = fopen(path, "r");
	while (status && fgets(line, sizeof(line), status))
		if (!strncmp(line, "RssAnon:", 8))
			kib = strtod(line + 8, NULL);
	if (status)
		fclose(status);
	return kib / 1024;
}

static pid_t start_server(const char *program, struct sockaddr_in *address)
{
	int listener = socket(AF_INET, SOCK_STREAM, 0), file = memfd_create("page", 0), ends[2];
	struct http_message message = { { size, UINT64_MAX } };
	struct cmsghdr *rights = (struct cmsghdr *)message.control;
	pid_t pid;

	*address = (struct sockaddr_in){ AF_INET, 0, { htonl(INADDR_LOOPBACK) } };
	*rights = (struct cmsghdr){ CMSG_LEN(sizeof(file)), SOL_SOCKET, SCM_RIGHTS };
	memcpy(CMSG_DATA(rights), &file, sizeof(file));
	if (bind(listener, address, sizeof(*address)) || listen(listener, 8) ||
	    getsockname(listener, address, &(socklen_t){ sizeof(*address) }) ||
	    socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) ||
	    write(file, text, size) < 0 || sendmsg(ends[0], http_message_init(&message), 0) < 0)
		err(1, "cannot prepare the server");

	pid = fork();
	if (!pid) {
		dup2(listener, HTTP_LISTENER_FD);
		dup2(ends[1], HTTP_CHANNEL_FD);
		execl(program, program, NULL);
		err(1, "%s", program);
	}
	return pid;
}

static double scrape_ms(const struct sockaddr_in *address)
{
	static const char request[] = "GET /metrics HTTP/1.0\r\n\r\n";
	static char reply[1 << 16];
	double start_ns = real_ns(CLOCK_MONOTONIC);
	int fd = socket(AF_INET, SOCK_STREAM, 0);
	size_t got = 0;

	if (connect(fd, address, sizeof(*address)) || write(fd, request, strlen(request)) < 0)
		err(1, "cannot scrape");
	for (ssize_t part; (part = read(fd, reply, sizeof(reply))) > 0;)
		got += part;
	close(fd);
	if (got < size)
		errx(1, "the reply is short");
	return (real_ns(CLOCK_MONOTONIC) - start_ns) / 1e6;
}

static int compare_times(const void *a, const void *b)
{
	const double *first = a, *second = b;

	return (*first > *second) - (*first < *second);
}

static double median(double times[ROUNDS])
{
	qsort(times, ROUNDS, sizeof(*times), compare_times);
	return times[ROUNDS / 2];
}

static void pass_a_week(double *first_day_kib, double *last_day_kib)
{
	for (int step = 0; step < WEEK_STEPS; step++) {
		int pid = FIRST_PID + step;

		remove_tree(in_proc(pid, "", -1));
		start_client(pid + CLIENTS);
		snapshot_after(WEEK_STEP_NS);
		while (gpuperf_collector_notice(collector))
			;
		if (step == WEEK_STEPS / 7)
			*first_day_kib = (double)mallinfo2().uordblks / 1024;
	}
	*last_day_kib = (double)mallinfo2().uordblks / 1024;
}

/* With no card, a snapshot is only a search. */
static void measure_discovery(void)
{
	static pid_t pids[PROCESSES];
	double times[ROUNDS], start_ns;

	for (int card = 0; card < MAX_CARDS; card++) {
		char path[16];

		snprintf(path, sizeof(path), "card%d", card);
		remove_tree(path);
	}
	remove_tree("proc");
	real_processes = !symlink("/proc", "proc");
	close_range(8, ~0U, 0);
	for (int i = 0; i < PROCESSES; i++) {
		pids[i] = fork();
		if (pids[i] < 0)
			err(1, "fork");
		if (!pids[i])
			_exit(prctl(PR_SET_PDEATHSIG, SIGKILL) ?: pause());
	}

	start_ns = real_ns(CLOCK_PROCESS_CPUTIME_ID);
	if (gpuperf_collector_open(NULL, &collector))
		errx(1, "%s", gpuperf_error());
	bench_report("serve: the first search of 2,000 processes",
		     (real_ns(CLOCK_PROCESS_CPUTIME_ID) - start_ns) / 1e6, NAN, NAN, "ms");
	for (int i = 0; i < ROUNDS; i++)
		times[i] = snapshot_after(INTERVAL_NS);
	bench_report("serve: a later search", median(times) / 1e6, NAN, NAN, "ms");
	gpuperf_collector_close(collector);
	for (int i = 0; i < PROCESSES; i++)
		if (!kill(pids[i], SIGKILL))
			waitpid(pids[i], NULL, 0);
}

int main(int argc, char **argv)
{
	double times[ROUNDS], first_day_kib = 0, last_day_kib;
	char program[PATH_MAX], *self = realpath(argv[0], NULL);
	struct sockaddr_in address;
	pid_t server;

	snprintf(program, sizeof(program), "%s/../../libexec/gpuperf-http", dirname(self));
	if (make_machine(NULL))
		err(1, "cannot make a machine");
	make_gpus();
	for (int i = 0; i < CLIENTS; i++)
		start_client(FIRST_PID + i);
	if (gpuperf_collector_open(NULL, &collector))
		errx(1, "%s", gpuperf_error());

	/* So little time passes that no search for clients falls due. */
	snapshot_after(INTERVAL_NS);
	for (int i = 0; i < ROUNDS; i++)
		times[i] = snapshot_after(MS);
	bench_report("serve: snapshots of 16 GPUs", 100 * median(times) / INTERVAL_NS, NAN, 0.1,
		     "% of a core");

	server = start_server(program, &address);
	for (int i = 0; i < ROUNDS; i++)
		times[i] = scrape_ms(&address);
	bench_report("serve: a scrape", median(times), NAN, 5, "ms");

	pass_a_week(&first_day_kib, &last_day_kib);
	bench_report("serve: memory of both processes", private_mib(getpid()) + private_mib(server),
		     NAN, 16, "MiB");
	bench_report("serve: heap after a week", last_day_kib, NAN, 1.05 * first_day_kib, "KiB");
	gpuperf_collector_close(collector);
	measure_discovery();
	return remove_machine(NULL);
}
