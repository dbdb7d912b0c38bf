// SPDX-License-Identifier: MIT
/*
 * Writers can change any byte of the buffer at any time. So its size is sealed, a slot is
 * copied before it is looked at, no index or size comes from it, and every loop is bounded.
 */

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/random.h>

#include <linux/sockios.h>

#include "base/clock.h"
#include "base/error.h"
#include "region_buffer.h"

#define PHASE_MASK 3

/* Those that wait from the last turn, and a buffer full of new ones. */
#define MAX_EDGES (2UL * GPMARK_SLOTS)

_Static_assert(sizeof(struct gpmark_slot) == 128 && offsetof(struct gpmark_buffer, slots) == 128,
	       "programs that were built long ago have this layout");

static bool is_password(const struct gp_region_buffer *buffer, const char *given)
{
	const char *password = buffer->variable + strlen(GPMARK_VARIABLE "=");
	char difference = 0;

	/* The time that this takes must not tell how much was right. */
	for (size_t i = 0; i < GPMARK_PASSWORD_SIZE; i++)
		difference = (char)(difference | (password[i] ^ given[i]));
	return !difference;
}

/* Answers that lie unread fill the socket's own buffer, so strangers get one at a time. */
static bool may_refuse(const struct gp_region_buffer *buffer)
{
	int unread;

	return !ioctl(buffer->socket_fd, SIOCOUTQ, &unread) && !unread;
}

/*
 * A thread answers, since gpuperf may be blocked on its output when a program asks. Any user
 * can reach the socket, so the thread keeps no state and waits for no one.
 */
static void *serve_buffer(void *data)
{
	const struct gp_region_buffer *buffer = data;
	union {
		struct cmsghdr head;
		char bytes[CMSG_SPACE(sizeof(int))];
	} control = { .head = { CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS } };

	memcpy(control.bytes + CMSG_LEN(0), &buffer->memory_fd, sizeof(int));
	while (__atomic_load_n(&buffer->serving, __ATOMIC_RELAXED)) {
		char given[GPMARK_PASSWORD_SIZE];
		struct sockaddr_un from;
		struct msghdr answer = { .msg_name = &from, .msg_namelen = sizeof(from) };

		if (recvfrom(buffer->socket_fd, given, sizeof(given), 0, (struct sockaddr *)&from,
			     &answer.msg_namelen) != sizeof(given))
			continue;
		if (is_password(buffer, given)) {
			answer.msg_control = &control;
			answer.msg_controllen = sizeof(control);
		} else if (!may_refuse(buffer)) {
			continue;
		}
		sendmsg(buffer->socket_fd, &answer, MSG_DONTWAIT | MSG_NOSIGNAL);
	}
	return NULL;
}

static bool make_memory(struct gp_region_buffer *buffer)
{
	buffer->memory_fd = memfd_create("gpuperf-regions", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (buffer->memory_fd < 0 || ftruncate(buffer->memory_fd, sizeof(*buffer->shared)) ||
	    fcntl(buffer->memory_fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL))
		return false;
	buffer->shared = mmap(NULL, sizeof(*buffer->shared), PROT_READ | PROT_WRITE, MAP_SHARED,
			      buffer->memory_fd, 0);
	return buffer->shared != MAP_FAILED;
}

static bool make_socket(struct gp_region_buffer *buffer)
{
	struct sockaddr_un name = { AF_UNIX };
	socklen_t size = sizeof(name);
	uint64_t password[2];

	buffer->socket_fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	if (buffer->socket_fd < 0 ||
	    bind(buffer->socket_fd, (struct sockaddr *)&name, sizeof(name.sun_family)) ||
	    getsockname(buffer->socket_fd, (struct sockaddr *)&name, &size) ||
	    getrandom(password, sizeof(password), 0) != sizeof(password))
		return false;

	/* The kernel's choice of name is five hexadecimal digits. */
	snprintf(buffer->variable, sizeof(buffer->variable),
		 GPMARK_VARIABLE "=%016" PRIx64 "%016" PRIx64 "%.15s", password[0], password[1],
		 name.sun_path + 1);
	return true;
}

static bool start_server(struct gp_region_buffer *buffer)
{
	sigset_t all, old;
	int error;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &old);
	buffer->serving = true;
	error = pthread_create(&buffer->server, NULL, serve_buffer, buffer);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	if (error)
		buffer->serving = false;
	errno = error;
	return !error;
}

int gp_region_buffer_open(struct gp_region_buffer *buffer, clockid_t clock)
{
	*buffer = (struct gp_region_buffer){
		.shared = MAP_FAILED,
		.clock = clock,
		.taken_ns = gp_clock_ns(clock),
		.edges = malloc(MAX_EDGES * sizeof(*buffer->edges)),
		.memory_fd = -1,
		.socket_fd = -1,
	};
	if (!buffer->edges || !make_memory(buffer) || !make_socket(buffer) || !start_server(buffer))
		return gp_fail(errno, "cannot make the buffer for regions: %m");
	buffer->shared->clock = clock;
	return 0;
}

void gp_region_buffer_close(struct gp_region_buffer *buffer)
{
	if (buffer->serving) {
		__atomic_store_n(&buffer->serving, false, __ATOMIC_RELAXED);
		shutdown(buffer->socket_fd, SHUT_RD);
		pthread_join(buffer->server, NULL);
	}
	if (buffer->socket_fd >= 0)
		close(buffer->socket_fd);
	if (buffer->memory_fd >= 0)
		close(buffer->memory_fd);
	if (buffer->shared != MAP_FAILED)
		munmap(buffer->shared, sizeof(*buffer->shared));
	free(buffer->edges);
}

/* Copy the slot of @ticket if it is ready. Else see to it that no writer can still publish it. */
static bool take_slot(struct gpmark_buffer *shared, uint64_t ticket, struct gpmark_slot *copy)
{
	struct gpmark_slot *slot = &shared->slots[ticket % GPMARK_SLOTS];
	uint32_t state = __atomic_load_n(&slot->state, __ATOMIC_ACQUIRE);
	uint32_t lap = ticket / GPMARK_SLOTS * 4, next_lap = lap + 4;

	/* An honest writer changes the state twice. */
	for (int tries = 0; tries < 3 && (state & PHASE_MASK) != GPMARK_PASSED; tries++) {
		uint32_t after = state == (lap | GPMARK_WRITING) ? lap | GPMARK_PASSED : next_lap;

		if (state == (lap | GPMARK_READY)) {
			*copy = *slot;
			__atomic_store_n(&slot->state, next_lap, __ATOMIC_SEQ_CST);
			return true;
		}
		if (__atomic_compare_exchange_n(&slot->state, &state, after, false,
						__ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
			break;
	}
	return false;
}

/* A writer reads the clock after it has its ticket, and before it publishes. */
static void refuse_false_edges(struct gp_region_buffer *buffer, size_t first)
{
	uint64_t now_ns = gp_clock_ns(buffer->clock);
	size_t count = buffer->nr_edges;

	buffer->nr_edges = first;
	for (const struct gp_edge *edge = buffer->edges + first; first++ < count; edge++) {
		if (edge->slot.kind > GPMARK_MARKER || edge->slot.time_ns < buffer->taken_ns ||
		    edge->slot.time_ns > now_ns)
			buffer->refused++;
		else
			buffer->edges[buffer->nr_edges++] = *edge;
	}
}

static int earlier_edge_first(const void *left, const void *right)
{
	const struct gp_edge *a = left, *b = right;

	if (a->slot.time_ns != b->slot.time_ns)
		return a->slot.time_ns < b->slot.time_ns ? -1 : 1;
	return (a->ticket > b->ticket) - (a->ticket < b->ticket);
}

size_t gp_region_buffer_take(struct gp_region_buffer *buffer)
{
	uint64_t now_ns = gp_clock_ns(buffer->clock);
	uint64_t head = __atomic_load_n(&buffer->shared->head, __ATOMIC_SEQ_CST);
	size_t waiting = buffer->nr_edges - buffer->nr_taken;

	memmove(buffer->edges, buffer->edges + buffer->nr_taken, waiting * sizeof(*buffer->edges));
	buffer->nr_edges = waiting;
	if (head - buffer->tail > GPMARK_SLOTS) {
		buffer->refused += !buffer->refused;
		head = buffer->tail;
	}

	for (; buffer->tail != head; buffer->tail++) {
		struct gp_edge *edge = &buffer->edges[buffer->nr_edges];

		edge->ticket = buffer->tail;
		buffer->nr_edges += take_slot(buffer->shared, edge->ticket, &edge->slot);
	}
	__atomic_store_n(&buffer->shared->tail, head, __ATOMIC_RELEASE);
	buffer->dropped = __atomic_load_n(&buffer->shared->dropped, __ATOMIC_RELAXED);
	refuse_false_edges(buffer, waiting);
	qsort(buffer->edges, buffer->nr_edges, sizeof(*buffer->edges), earlier_edge_first);

	/* A later ticket may yet bring an earlier time than those that lie after @now_ns. */
	buffer->taken_ns = now_ns;
	buffer->nr_taken = buffer->nr_edges;
	while (buffer->nr_taken && buffer->edges[buffer->nr_taken - 1].slot.time_ns > now_ns)
		buffer->nr_taken--;
	return buffer->nr_taken;
}
