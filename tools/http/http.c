// SPDX-License-Identifier: MIT
/*
 * gpuperf-http: the half of "gpuperf serve" that faces the network. It has no privilege, knows
 * nothing of GPUs, and only hands out the latest snapshot. It is a program of its own so that
 * the command does not load a TLS library each time that it starts.
 */

#include <err.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <microhttpd.h>

#include "http.h"

#define MAX_CONNECTIONS		512
/* For a request's line and headers, and the head of its reply. */
#define CONNECTION_BYTES	((size_t)16 << 10)
#define IDLE_SECONDS		10

static struct MHD_Response *latest;
static uint64_t latest_expires_s;

static enum MHD_Result reply_in_words(struct MHD_Connection *connection, unsigned int status,
				      const char *text)
{
	struct MHD_Response *response = MHD_create_response_from_buffer(strlen(text), (void *)text,
									MHD_RESPMEM_PERSISTENT);
	enum MHD_Result result;

	if (!response)
		return MHD_NO;
	MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, "text/plain");
	MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
	result = MHD_queue_response(connection, status, response);
	MHD_destroy_response(response);
	return result;
}

static enum MHD_Result answer_request(void *data, struct MHD_Connection *connection,
				      const char *path, const char *method, const char *version,
				      const char *body, size_t *body_size, void **begun)
{
	struct timespec now;

	if (strcmp(method, MHD_HTTP_METHOD_GET) != 0 && strcmp(method, MHD_HTTP_METHOD_HEAD) != 0)
		return reply_in_words(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "Use GET.\n");
	/* A reply to the first call, which has only the headers, would close the connection. */
	if (!*begun) {
		*begun = connection;
		return MHD_YES;
	}
	if (*body_size)
		return MHD_NO;
	if (strcmp(path, "/metrics") != 0)
		return reply_in_words(connection,
				      strcmp(path, "/") ? MHD_HTTP_NOT_FOUND : MHD_HTTP_OK,
				      "gpuperf serves /metrics.\n");

	clock_gettime(CLOCK_BOOTTIME, &now);
	if (!latest || (uint64_t)now.tv_sec > latest_expires_s)
		return reply_in_words(connection, MHD_HTTP_SERVICE_UNAVAILABLE,
				      "The collector has given no recent snapshot; see its log.\n");
	return MHD_queue_response(connection, MHD_HTTP_OK, latest);
}

/* Returns false once the collector has gone. Replies in progress keep their own snapshot. */
static bool take_snapshot(void)
{
	struct http_message message;
	struct msghdr *header = http_message_init(&message);
	ssize_t size = recvmsg(HTTP_CHANNEL_FD, header, 0);
	int fd;

	if (size <= 0 || !CMSG_FIRSTHDR(header))
		return size > 0;
	memcpy(&fd, CMSG_DATA(CMSG_FIRSTHDR(header)), sizeof(fd));

	if (latest)
		MHD_destroy_response(latest);
	latest = MHD_create_response_from_fd64(message.snapshot.size, fd);
	latest_expires_s = message.snapshot.expires_s;
	if (latest)
		MHD_add_response_header(latest, MHD_HTTP_HEADER_CONTENT_TYPE,
					"text/plain; version=0.0.4; charset=utf-8");
	else
		close(fd);
	return true;
}

static void serve_until_alone(struct MHD_Daemon *daemon)
{
	struct pollfd fds[] = {
		{ HTTP_CHANNEL_FD, POLLIN },
		{ MHD_get_daemon_info(daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN },
	};

	/* Clients wait in the socket's backlog for the first snapshot. */
	for (bool alive = take_snapshot(); alive; alive = !fds[0].revents || take_snapshot()) {
		MHD_UNSIGNED_LONG_LONG timeout_ms;

		MHD_run(daemon);
		if (poll(fds, 2, MHD_get_timeout(daemon, &timeout_ms) ? (int)timeout_ms : -1) < 0)
			fds[0].revents = 0;
	}
}

int main(void)
{
	struct MHD_Daemon *daemon;

	if (getsockname(HTTP_CHANNEL_FD, &(struct sockaddr){ 0 }, &(socklen_t){ 0 }))
		errx(2, "this is a part of 'gpuperf serve'; run that");

	signal(SIGPIPE, SIG_IGN);
	daemon = MHD_start_daemon(MHD_USE_EPOLL, 0, NULL, NULL, answer_request, NULL,
				  MHD_OPTION_LISTEN_SOCKET, HTTP_LISTENER_FD,
				  MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1,
				  MHD_OPTION_CONNECTION_LIMIT, MAX_CONNECTIONS,
				  MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES,
				  MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, MHD_OPTION_END);
	if (!daemon)
		err(EXIT_FAILURE, "cannot serve HTTP");

	serve_until_alone(daemon);
	MHD_stop_daemon(daemon);
	if (latest)
		MHD_destroy_response(latest);
	return EXIT_SUCCESS;
}
