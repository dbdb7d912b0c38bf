/* SPDX-License-Identifier: MIT */
/* gpuperf's end of the buffer in <gpuperf/mark.h>. Its writers may be less privileged. */
#ifndef LIB_CAPTURE_REGION_BUFFER_H
#define LIB_CAPTURE_REGION_BUFFER_H

#include <stdbool.h>
#include <time.h>

#include <gpuperf/mark.h>

/* A private copy of a slot, whose kind and time have been checked. */
struct gp_edge {
	struct gpmark_slot slot;
	uint64_t ticket;
};

struct gp_region_buffer {
	/* The line for a program's environment. */
	char variable[sizeof(GPMARK_VARIABLE "=") + GPMARK_PASSWORD_SIZE + 16];
	/* How often a writer found no room, if the writers are to be believed. */
	uint64_t dropped;
	/* Slots that no honest writer could have made. */
	uint64_t refused;

	struct gpmark_buffer *shared;
	clockid_t clock;
	uint64_t tail;
	/* Every edge up to this time has been taken. */
	uint64_t taken_ns;
	/* In order of time. The first @nr_taken are the caller's, and the rest wait their turn. */
	struct gp_edge *edges;
	size_t nr_edges;
	size_t nr_taken;

	int memory_fd;
	int socket_fd;
	pthread_t server;
	bool serving;
};

/* Close it even after a failure. */
int gp_region_buffer_open(struct gp_region_buffer *buffer, clockid_t clock);
void gp_region_buffer_close(struct gp_region_buffer *buffer);

/* Take every edge up to the present. Returns how many of buffer->edges that is. */
size_t gp_region_buffer_take(struct gp_region_buffer *buffer);

#endif /* LIB_CAPTURE_REGION_BUFFER_H */
