// SPDX-License-Identifier: MIT
/* The socket is made before privilege is given up, so that any port can be had. */

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <string.h>
#include <unistd.h>

#include "serve.h"

/* Split ADDRESS:PORT, where an IPv6 address is in brackets. Returns the port, or NULL. */
static const char *split_address(char *text, const char **host)
{
	char *colon = strrchr(text, ':');

	if (!colon || !colon[1] || colon[1 + strspn(colon + 1, "0123456789")] ||
	    strtoul(colon + 1, NULL, 10) > UINT16_MAX)
		return NULL;

	*colon = '\0';
	if (*text == '[' && colon[-1] == ']') {
		colon[-1] = '\0';
		text++;
	} else if (strchr(text, ':')) {
		return NULL;
	}
	*host = *text ? text : NULL;
	return colon + 1;
}

static int bind_and_listen(const struct addrinfo *place)
{
	int fd = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), error;

	if (fd < 0)
		return -errno;
	setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int));
	if (!bind(fd, place->ai_addr, place->ai_addrlen) && !listen(fd, SOMAXCONN))
		return fd;
	error = errno;
	close(fd);
	return -error;
}

/* With port 0 the kernel chooses, so this is how the caller learns it. */
static void say_where(int fd)
{
	struct sockaddr_storage address = { 0 };
	char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
	socklen_t size = sizeof(address);
	bool six;

	getsockname(fd, (struct sockaddr *)&address, &size);
	getnameinfo((struct sockaddr *)&address, size, host, sizeof(host), port, sizeof(port),
		    NI_NUMERICHOST | NI_NUMERICSERV);
	six = address.ss_family == AF_INET6;
	say("serving http://%s%s%s:%s/metrics", six ? "[" : "", host, six ? "]" : "", port);
}

int open_listener(const char *address, int *fd)
{
	const struct addrinfo hints = { AI_PASSIVE | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM };
	char text[NI_MAXHOST];
	const char *host = NULL, *port;
	struct addrinfo *places;
	int error;

	snprintf(text, sizeof(text), "%s", address);
	port = split_address(text, &host);
	if (!port)
		return fail_usage("--listen takes ADDRESS:PORT, such as %s or [::1]:9478, not '%s'",
				  SERVE_DEFAULT_ADDRESS, address);
	error = getaddrinfo(host, port, &hints, &places);
	if (error)
		return fail("cannot listen on %s: %s; give an address of this machine", address,
			    gai_strerror(error));

	/* A name may stand for an IPv6 address too, on a machine that has none. */
	*fd = -EADDRNOTAVAIL;
	for (const struct addrinfo *place = places;
	     place && (*fd == -EADDRNOTAVAIL || *fd == -EAFNOSUPPORT); place = place->ai_next)
		*fd = bind_and_listen(place);
	freeaddrinfo(places);
	if (*fd < 0)
		return fail("cannot listen on %s: %s; choose another with --listen", address,
			    strerror(-*fd));
	say_where(*fd);
	return EXIT_SUCCESS;
}
