// SPDX-License-Identifier: MIT
/* Running gpuperf-http, and handing it snapshots. Nothing here ever waits for it. */

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "http/http.h"
#include "serve.h"

#define SERVER_PATH "/../libexec/gpuperf-http"

/* It is opened first, because the server's user may not be able to reach it. */
static int open_server_program(void)
{
	char path[PATH_MAX + sizeof(SERVER_PATH)] = "/";
	int fd;

	if (readlink("/proc/self/exe", path, PATH_MAX - 1) > 0)
		stpcpy(strrchr(path, '/'), SERVER_PATH);
	fd = open(path, O_PATH | O_CLOEXEC);
	if (fd < 0)
		say("cannot run %s: %m; install gpuperf again", path);
	return fd;
}

static void become_server(int program, int listener, int channel)
{
	char *const arguments[] = { "gpuperf-http", NULL };
	int *const fds[] = { &program, &listener, &channel };

	for (size_t i = 0; i < ARRAY_SIZE(fds); i++)
		*fds[i] = fcntl(*fds[i], F_DUPFD_CLOEXEC, HTTP_CHANNEL_FD + 1);
	dup2(listener, HTTP_LISTENER_FD);
	dup2(channel, HTTP_CHANNEL_FD);
	close_range(HTTP_CHANNEL_FD + 1, ~0U, CLOSE_RANGE_CLOEXEC);
	if (!give_up_privilege()) {
		fexecve(program, arguments, environ);
		say("cannot run gpuperf-http: %m");
	}
	_exit(EXIT_FAILURE);
}

int server_start(struct server *server, int listener)
{
	int program = open_server_program(), ends[2];

	if (program < 0)
		return EXIT_FAILURE;
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends))
		return fail("cannot start the HTTP server: %m");

	server->pid = fork();
	if (!server->pid)
		become_server(program, listener, ends[1]);
	if (server->pid < 0)
		return fail("cannot start the HTTP server: %m");

	/* The server can send the collector nothing. A stuck one holds only a few snapshots. */
	server->channel = ends[0];
	shutdown(server->channel, SHUT_RD);
	setsockopt(server->channel, SOL_SOCKET, SO_SNDBUF, &(int){ 1 }, sizeof(int));
	close(ends[1]);
	close(listener);
	close(program);
	return EXIT_SUCCESS;
}

static void send_snapshot(const struct server *server, int fd, size_t size, uint64_t life_ns)
{
	struct http_message message = { 0 };
	struct msghdr *header = http_message_init(&message);
	struct cmsghdr *rights = (struct cmsghdr *)message.control;
	struct timespec now;

	clock_gettime(CLOCK_BOOTTIME, &now);
	message.snapshot = (struct http_snapshot){ size, now.tv_sec + life_ns / NS_PER_S };
	*rights = (struct cmsghdr){ CMSG_LEN(sizeof(fd)), SOL_SOCKET, SCM_RIGHTS };
	memcpy(CMSG_DATA(rights), &fd, sizeof(fd));
	sendmsg(server->channel, header, MSG_DONTWAIT | MSG_NOSIGNAL);
}

int server_publish(const struct server *server, const char *text, size_t size, uint64_t life_ns)
{
	int fd = memfd_create("gpuperf-metrics", MFD_CLOEXEC | MFD_ALLOW_SEALING), status = 0;

	if (fd < 0 || write(fd, text, size) != (ssize_t)size ||
	    fcntl(fd, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK))
		status = fail("cannot keep a snapshot: %m");
	else
		send_snapshot(server, fd, size, life_ns);
	if (fd >= 0)
		close(fd);
	return status;
}

/* It ends when its channel does. */
void server_stop(struct server *server)
{
	close(server->channel);
	waitpid(server->pid, NULL, 0);
}
