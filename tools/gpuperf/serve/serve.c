// SPDX-License-Identifier: MIT
/* gpuperf serve: the collector, which hands snapshots to an HTTP server of its own. */

#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "serve.h"

#define DEFAULT_INTERVAL_NS	(2 * NS_PER_S)
#define MIN_INTERVAL_NS		(100 * NS_PER_MS)

/* A snapshot is served for three intervals and this long, and then a scrape fails. */
#define GRACE_NS		(10 * NS_PER_S)

#define OPTS_COUNTERS (OPTS_SELECT | OPT(PERIOD) | OPT(ROTATE))

enum { WAKE_SIGNAL, WAKE_SERVER, WAKE_TIMER, WAKE_REPORTS, NR_WAKES };

/* A snapshot that fails is not served, and the next may do better. */
static void publish_snapshot(struct gpuperf_collector *collector, const struct server *server,
			     uint64_t interval_ns)
{
	const char *text;
	size_t size;

	if (gpuperf_collector_snapshot(collector, &text, &size))
		fail_library();
	else
		server_publish(server, text, size, 3 * interval_ns + GRACE_NS);
}

/* Each wait starts after a snapshot, or a late one would leave the next with no report. */
static int set_timer(int fd, uint64_t wait_ns)
{
	const struct itimerspec wait = {
		.it_value = { (time_t)(wait_ns / NS_PER_S), (long)(wait_ns % NS_PER_S) },
	};

	return timerfd_settime(fd, 0, &wait, NULL);
}

static int collect_until_signal(struct gpuperf_collector *collector, const struct server *server,
				const sigset_t *signals, uint64_t interval_ns)
{
	struct pollfd wakes[NR_WAKES] = {
		[WAKE_SIGNAL] = { signalfd(-1, signals, SFD_CLOEXEC), POLLIN },
		[WAKE_SERVER] = { server->channel },
		[WAKE_TIMER] = { timerfd_create(CLOCK_BOOTTIME, TFD_CLOEXEC), POLLIN },
		[WAKE_REPORTS] = { gpuperf_collector_fd(collector), POLLIN },
	};

	if (wakes[WAKE_SIGNAL].fd < 0 || set_timer(wakes[WAKE_TIMER].fd, 1))
		return fail("cannot set a timer: %m");

	while (!wakes[WAKE_SIGNAL].revents) {
		if (wakes[WAKE_SERVER].revents)
			return fail("the HTTP server has ended");
		if (wakes[WAKE_REPORTS].revents)
			gpuperf_collector_drain(collector);
		if (wakes[WAKE_TIMER].revents) {
			publish_snapshot(collector, server, interval_ns);
			set_timer(wakes[WAKE_TIMER].fd, interval_ns);
		}
		for (const char *notice; (notice = gpuperf_collector_notice(collector));)
			say("%s", notice);
		if (poll(wakes, NR_WAKES, -1) < 0)
			return fail("cannot wait: %m");
	}
	return EXIT_SUCCESS;
}

static int run_collector(struct options *options, const struct server *server,
			 const sigset_t *signals)
{
	struct gpuperf_collector *collector;
	int status;

	options->request.resolution_ns = options->output.interval_ns;
	if (gpuperf_collector_open(options->given & OPT(COUNTERS) ? &options->request : NULL,
				   &collector))
		return fail_library();
	status = collect_until_signal(collector, server, signals, options->output.interval_ns);
	gpuperf_collector_close(collector);
	return status;
}

static int run_serve(struct options *options)
{
	struct server server;
	int listener, status;
	sigset_t signals;

	if (options->given & OPTS_COUNTERS && !(options->given & OPT(COUNTERS)))
		return fail_usage("-D, -u, -s, -m and -p choose among counters; add --counters");
	options->output.interval_ns = options->output.interval_ns ?: DEFAULT_INTERVAL_NS;
	if (options->output.interval_ns < MIN_INTERVAL_NS)
		return fail_usage("serve takes an --interval of 100ms or more");

	/* The server inherits this mask, so that only we hear a signal to the whole group. */
	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	signal(SIGHUP, SIG_IGN);
	signal(SIGPIPE, SIG_IGN);

	status = open_listener(options->listen ?: SERVE_DEFAULT_ADDRESS, &listener) ?:
		 server_start(&server, listener);
	if (status)
		return status;
	status = give_up_network() ?: run_collector(options, &server, &signals);
	server_stop(&server);
	return status;
}

const struct verb serve_verb = {
	.name = "serve",
	.summary = "Serve every GPU's metrics to Prometheus",
	.examples = "  sudo gpuperf serve\n"
		    "  sudo gpuperf serve --listen :9478 --counters\n",
	.options = OPT(LISTEN) | OPT(INTERVAL) | OPT(COUNTERS) | OPTS_COUNTERS,
	.run = run_serve,
};
