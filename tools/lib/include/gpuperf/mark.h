/* SPDX-License-Identifier: MIT */
/*
 * Name parts of a program for "gpuperf stat --regions" and "gpuperf record".
 *
 *	uint64_t frame = gpuperf_region_begin("frame");
 *	...
 *	gpuperf_region_end(frame);
 *
 * This file stands alone: copy it, and link nothing. It suits C99 and C++ with GCC
 * or Clang. The calls work from any thread and any child process, and keep errno.
 * The first one looks for gpuperf. If that is not there, the others test one word.
 */
#ifndef LIBGPUPERF_MARK_H
#define LIBGPUPERF_MARK_H

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Names that start with gpmark or GPMARK are private to this file and to gpuperf.
 *
 * The variable holds a password and then the name of an abstract socket, which answers the
 * password with the buffer. So no descriptor has to be inherited, and the users may differ.
 * Programs carry this layout for years: another layout needs another variable.
 */
#define GPMARK_VARIABLE		"GPUPERF_REGIONS"
#define GPMARK_PASSWORD_SIZE	32
#define GPMARK_NAME_SIZE	96
#define GPMARK_SLOTS		65536
/* Only ends may take the last slots, so that a region which has begun can end. */
#define GPMARK_KEPT_SLOTS	4096
#define GPMARK_WAIT_MS		10000
#define GPMARK_TRIES		8

enum gpmark_kind { GPMARK_BEGIN, GPMARK_END, GPMARK_END_BY_NAME, GPMARK_MARKER };

/* A slot's state is one of these, plus four times the lap of the ticket that it is for. */
enum gpmark_phase { GPMARK_FREE, GPMARK_WRITING, GPMARK_READY, GPMARK_PASSED };

struct gpmark_slot {
	uint32_t state;
	uint32_t kind;
	uint64_t time_ns;
	uint64_t region;		/* of an end: the ticket of its beginning, plus one */
	uint32_t pid;
	uint32_t thread;		/* 0 for a script */
	char name[GPMARK_NAME_SIZE];	/* with no NUL if it was cut */
};

struct gpmark_buffer {
	uint64_t head;			/* the next ticket */
	uint64_t dropped;
	uint64_t writers_line[6];
	uint64_t tail;			/* gpuperf is through with the tickets below this */
	uint64_t clock;
	uint64_t readers_line[6];
	struct gpmark_slot slots[GPMARK_SLOTS];
};

struct gpmark_time {
	long seconds;
	long ns;
};

struct gpmark_caller {
	uint32_t pid;
	uint32_t thread;
};

/* Under strict ISO C, the C library's headers do not declare these two. */
int gpmark_clock_gettime(int clock, struct gpmark_time *time) __asm__("clock_gettime");
long gpmark_syscall(long number, ...) __asm__("syscall");

/* Each program or shared library has one of each, however many of its files include this. */
#define GPMARK_ONCE __attribute__((__weak__, __visibility__("hidden")))
extern void *gpmark_mapping;
extern __thread struct gpmark_caller gpmark_self;
GPMARK_ONCE void *gpmark_mapping;	/* NULL at first, and MAP_FAILED with no gpuperf */
GPMARK_ONCE __thread struct gpmark_caller gpmark_self;

static inline int gpmark_await(int fd, short events)
{
	struct pollfd wanted = { fd, events, 0 };
	int ready;

	do {
		ready = poll(&wanted, 1, GPMARK_WAIT_MS);
	} while (ready < 0 && errno == EINTR);
	if (!ready)
		errno = ETIMEDOUT;
	return ready > 0;
}

static inline void *gpmark_receive_buffer(int from)
{
	union {
		char bytes[CMSG_SPACE(sizeof(int))];
		size_t aligned;
	} control;
	struct msghdr message;
	void *mapping;
	int fd;

	memset(&message, 0, sizeof(message));
	message.msg_control = &control;
	message.msg_controllen = sizeof(control);
	if (!gpmark_await(from, POLLIN) ||
	    recvmsg(from, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) < 0)
		return MAP_FAILED;
	if (message.msg_controllen < CMSG_LEN(sizeof(fd))) {
		errno = EACCES;
		return MAP_FAILED;
	}

	memcpy(&fd, control.bytes + CMSG_LEN(0), sizeof(fd));
	mapping = mmap(NULL, sizeof(struct gpmark_buffer), PROT_READ | PROT_WRITE, MAP_SHARED, fd,
		       0);
	close(fd);
	return mapping;
}

/* Map the buffer that the variable's @value leads to. Returns MAP_FAILED, with errno, if none. */
static inline void *gpmark_map_buffer(const char *value)
{
	size_t length = strlen(value) - GPMARK_PASSWORD_SIZE;
	void *mapping = MAP_FAILED;
	struct sockaddr_un to;
	int fd;

	errno = EINVAL;
	if (length >= sizeof(to.sun_path))
		return MAP_FAILED;
	fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	if (fd < 0)
		return MAP_FAILED;

	memset(&to, 0, sizeof(to));
	to.sun_family = AF_UNIX;
	memcpy(to.sun_path + 1, value + GPMARK_PASSWORD_SIZE, length);
	/* Binding to no name makes the kernel pick one, at which the answer can arrive. */
	if (!bind(fd, (struct sockaddr *)&to, sizeof(to.sun_family)) &&
	    !connect(fd, (struct sockaddr *)&to, (socklen_t)(sizeof(to.sun_family) + 1 + length)) &&
	    gpmark_await(fd, POLLOUT) && send(fd, value, GPMARK_PASSWORD_SIZE, MSG_NOSIGNAL) > 0)
		mapping = gpmark_receive_buffer(fd);
	close(fd);
	return mapping;
}

/*
 * Returns the ticket plus one, or 0 if there was no room.
 *
 * gpuperf never waits for a writer, who may have been killed. It passes a slot that is not
 * ready, and then one of the writer's exchanges fails and it starts again, at a later time.
 * So no slot reaches gpuperf after the reports of its time.
 */
static inline uint64_t gpmark_write(struct gpmark_buffer *buffer, uint32_t kind, const char *name,
				    uint64_t region, struct gpmark_caller caller)
{
	int ends = kind == GPMARK_END || kind == GPMARK_END_BY_NAME;
	int64_t room = GPMARK_SLOTS - (ends ? 0 : GPMARK_KEPT_SLOTS);
	size_t length = strlen(name) + 1;

	for (int tries = 0; tries < GPMARK_TRIES;) {
		uint64_t ticket = __atomic_load_n(&buffer->head, __ATOMIC_SEQ_CST);
		struct gpmark_slot *slot = &buffer->slots[ticket % GPMARK_SLOTS];
		uint32_t lap = (uint32_t)(ticket / GPMARK_SLOTS * 4), state = lap;
		struct gpmark_time now;

		if ((int64_t)(ticket - __atomic_load_n(&buffer->tail, __ATOMIC_ACQUIRE)) >= room)
			break;
		if (!__atomic_compare_exchange_n(&buffer->head, &ticket, ticket + 1, 0,
						 __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
			continue;
		tries++;
		if (!__atomic_compare_exchange_n(&slot->state, &state, lap | GPMARK_WRITING, 0,
						 __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
			continue;

		gpmark_clock_gettime((int)buffer->clock, &now);
		slot->kind = kind;
		slot->time_ns = (uint64_t)now.seconds * 1000000000 + (uint64_t)now.ns;
		slot->region = region;
		slot->pid = caller.pid;
		slot->thread = caller.thread;
		memcpy(slot->name, name, length < GPMARK_NAME_SIZE ? length : GPMARK_NAME_SIZE);

		state = lap | GPMARK_WRITING;
		if (__atomic_compare_exchange_n(&slot->state, &state, lap | GPMARK_READY, 0,
						__ATOMIC_RELEASE, __ATOMIC_RELAXED))
			return ticket + 1;
		__atomic_store_n(&slot->state, lap | GPMARK_FREE, __ATOMIC_RELEASE);
	}
	__atomic_fetch_add(&buffer->dropped, 1, __ATOMIC_RELAXED);
	return 0;
}

static inline void gpmark_forget_self(void)
{
	gpmark_self.pid = 0;
}

static inline void *gpmark_find_gpuperf(void)
{
	int saved = errno;
	/* A set-user-ID program must not obey its caller's environment. */
	const char *value = getauxval(AT_SECURE) ? NULL : getenv(GPMARK_VARIABLE);
	void *mapping = value ? gpmark_map_buffer(value) : MAP_FAILED, *first = NULL;

	if (mapping != MAP_FAILED)
		pthread_atfork(NULL, NULL, gpmark_forget_self);
	if (!__atomic_compare_exchange_n(&gpmark_mapping, &first, mapping, 0, __ATOMIC_ACQ_REL,
					 __ATOMIC_ACQUIRE)) {
		if (mapping != MAP_FAILED)
			munmap(mapping, sizeof(struct gpmark_buffer));
		mapping = first;
	}
	errno = saved;
	return mapping;
}

/* Out of line, so that a caller holds only the test. */
__attribute__((__noinline__, __unused__))
static uint64_t gpmark_tell(uint32_t kind, const char *name, uint64_t region)
{
	void *mapping = __atomic_load_n(&gpmark_mapping, __ATOMIC_ACQUIRE);

	if (!mapping)
		mapping = gpmark_find_gpuperf();
	if (mapping == MAP_FAILED)
		return 0;
	if (!gpmark_self.pid) {
		gpmark_self.thread = (uint32_t)gpmark_syscall(SYS_gettid);
		gpmark_self.pid = (uint32_t)getpid();
	}
	return gpmark_write((struct gpmark_buffer *)mapping, kind, name ? name : "", region,
			    gpmark_self);
}

static inline int gpmark_is_off(void)
{
	return !!__builtin_expect(__atomic_load_n(&gpmark_mapping, __ATOMIC_RELAXED) == MAP_FAILED,
				  1);
}

/**
 * gpuperf_region_begin() - begin a region. Regions may nest, and may overlap
 * @name: results are summed by this; it is copied, up to 95 bytes
 *
 * Return: what to give to gpuperf_region_end(); 0 if gpuperf did not take the region.
 */
static inline uint64_t gpuperf_region_begin(const char *name)
{
	return gpmark_is_off() ? 0 : gpmark_tell(GPMARK_BEGIN, name, 0);
}

/**
 * gpuperf_region_end() - end a region, from any thread
 * @region: what gpuperf_region_begin() returned
 */
static inline void gpuperf_region_end(uint64_t region)
{
	if (__builtin_expect(region != 0, 0))
		gpmark_tell(GPMARK_END, "", region);
}

/**
 * gpuperf_mark() - name this moment, for the timelines of a recording
 * @name: it is copied, up to 95 bytes
 */
static inline void gpuperf_mark(const char *name)
{
	if (!gpmark_is_off())
		gpmark_tell(GPMARK_MARKER, name, 0);
}

static inline void gpmark_leave_scope(const uint64_t *region)
{
	gpuperf_region_end(*region);
}

#define GPMARK_PASTE(prefix, number)	prefix##number
#define GPMARK_UNIQUE(number)		GPMARK_PASTE(gpmark_scope_, number)

/**
 * GPUPERF_REGION() - begin a region that ends with the enclosing block
 * @name: as for gpuperf_region_begin()
 */
#define GPUPERF_REGION(name) \
	const uint64_t GPMARK_UNIQUE(__COUNTER__) \
	__attribute__((__cleanup__(gpmark_leave_scope), __unused__)) = gpuperf_region_begin(name)

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_MARK_H */
