/* SPDX-License-Identifier: MIT */
#ifndef SERVE_SERVE_H
#define SERVE_SERVE_H

#include <sys/types.h>

#include "../cli.h"

#define SERVE_DEFAULT_ADDRESS "127.0.0.1:9478"

struct server {
	pid_t pid;
	/* It polls as hung up once the server has ended. */
	int channel;
};

/* listen.c: set *@fd to a listening socket, and say where it is. Returns an exit status. */
int open_listener(const char *address, int *fd);

/* server.c: these two return an exit status. The first takes @listener. */
int server_start(struct server *server, int listener);
int server_publish(const struct server *server, const char *text, size_t size, uint64_t life_ns);
void server_stop(struct server *server);

/* confine.c: each returns an exit status. */
int give_up_privilege(void);
int give_up_network(void);

#endif /* SERVE_SERVE_H */
