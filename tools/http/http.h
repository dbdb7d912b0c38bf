/* SPDX-License-Identifier: MIT */
/*
 * What "gpuperf serve" and gpuperf-http agree on. The server inherits two descriptors. Each
 * message on the channel is a struct http_snapshot, with a sealed file of the text.
 */
#ifndef HTTP_HTTP_H
#define HTTP_HTTP_H

#include <stdint.h>
#include <sys/socket.h>

#define HTTP_LISTENER_FD	3
#define HTTP_CHANNEL_FD		4

struct http_snapshot {
	uint64_t size;
	/* On CLOCK_BOOTTIME: after this, the snapshot is too old to serve. */
	uint64_t expires_s;
};

struct http_message {
	struct http_snapshot snapshot;
	struct iovec data;
	struct msghdr header;
	/* Words, to be aligned as a struct cmsghdr is. */
	size_t control[CMSG_SPACE(sizeof(int)) / sizeof(size_t)];
};

static inline struct msghdr *http_message_init(struct http_message *message)
{
	message->data = (struct iovec){ &message->snapshot, sizeof(message->snapshot) };
	message->header = (struct msghdr){
		.msg_iov = &message->data,
		.msg_iovlen = 1,
		.msg_control = message->control,
		.msg_controllen = sizeof(message->control),
	};
	return &message->header;
}

#endif /* HTTP_HTTP_H */
