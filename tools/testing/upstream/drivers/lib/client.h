/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A client of the real i915 or xe: one context on the render engine, and one batch.
 * A call that fails prints the cause and aborts.
 */
#ifndef GPUPERF_TESTING_CLIENT_H
#define GPUPERF_TESTING_CLIENT_H

#include <libdrm/drm.h>

#include "lib/stream.h"

#define CLIENT_BATCH_ADDRESS	0x100000
#define CLIENT_BATCH_SIZE	4096

struct client;

/**
 * struct client_driver - what differs between the drivers' ioctls
 * @name: as DRM_IOCTL_VERSION gives it
 * @create: fill in the client's context, buffer and clock rate, with the buffer bound at
 *	%CLIENT_BATCH_ADDRESS. Returns the buffer's offset for mmap()
 * @submit: run the batch, and have &client.syncobj signal its end
 */
struct client_driver {
	const char *name;
	__u64 (*create)(struct client *client);
	void (*submit)(struct client *client);
};

struct client {
	const struct client_driver *driver;
	int fd;
	__u32 context;
	__u32 buffer;
	__u32 syncobj;
	__u32 timestamp_hz;
	__u32 timestamp;
	__u32 *batch;
};

extern const struct client_driver client_i915, client_xe;

/* Opens a render node, or the first for NULL. */
void client_open(struct client *client, const char *node);

/* Closing kills a batch that still runs. */
void client_close(struct client *client);

/* Run a batch until the context has had @ns more of the engine. Returns what it really had. */
__u64 client_run(struct client *client, __u64 ns);

/* Start a batch that never ends and cannot be preempted. Returns once it runs. */
void client_hang(struct client *client);

void client_wait(struct client *client);

/* An ioctl that must succeed, and is repeated after a signal. */
#define CLIENT_IOCTL(client, command, arg) \
	stream_require(!TEMP_FAILURE_RETRY(ioctl((client)->fd, command, arg)), #command, \
		       __FILE__, __LINE__)

#endif /* GPUPERF_TESTING_CLIENT_H */
