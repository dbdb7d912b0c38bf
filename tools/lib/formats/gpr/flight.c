// SPDX-License-Identifier: MIT
/*
 * The flight recorder's memory: the newest blocks, and whatever older ones they
 * need. Those are every sampling and note, and each stream's last clock pair.
 * The beginning of a span is dropped with its first reports, so that the span of
 * a trimmed stream starts at the first report that is kept.
 */

#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

#include "base/error.h"
#include "flight.h"

struct held {
	STAILQ_ENTRY(held) link;
	unsigned int stream;
	uint32_t reports;
	struct gp_block_header header[];	/* and its payload */
};

STAILQ_HEAD(queue, held);

struct gp_flight {
	uint64_t limit;
	uint64_t used;
	struct queue kept;
	struct queue recent;
	struct {
		struct held *clock;
		uint64_t trimmed;
	} streams[GP_MAX_SAMPLINGS];
};

struct gp_flight *gp_flight_new(uint64_t limit)
{
	struct gp_flight *flight = calloc(1, sizeof(*flight));

	if (flight) {
		flight->limit = limit;
		STAILQ_INIT(&flight->kept);
		STAILQ_INIT(&flight->recent);
	}
	return flight;
}

static void free_queue(struct queue *queue)
{
	for (struct held *held = STAILQ_FIRST(queue), *next; held; held = next) {
		next = STAILQ_NEXT(held, link);
		free(held);
	}
}

void gp_flight_free(struct gp_flight *flight)
{
	if (!flight)
		return;

	free_queue(&flight->kept);
	free_queue(&flight->recent);
	for (size_t i = 0; i < GP_MAX_SAMPLINGS; i++)
		free(flight->streams[i].clock);
	free(flight);
}

static size_t held_size(const struct gp_block_header *header)
{
	return sizeof(struct held) + gp_block_size(header);
}

static void drop_oldest(struct gp_flight *flight)
{
	struct held *held = STAILQ_FIRST(&flight->recent);
	typeof(*flight->streams) *stream = &flight->streams[held->stream];

	STAILQ_REMOVE_HEAD(&flight->recent, link);
	flight->used -= held_size(held->header);
	stream->trimmed += held->reports;

	if (held->header->type == GP_BLOCK_CLOCK) {
		free(stream->clock);
		stream->clock = held;
	} else {
		free(held);
	}
}

int gp_flight_add(struct gp_flight *flight, const struct gp_block_header *header,
		  unsigned int stream, uint32_t reports)
{
	struct held *held = malloc(held_size(header));

	if (!held)
		return gp_no_memory();

	held->stream = stream;
	held->reports = reports;
	memcpy(held->header, header, gp_block_size(header));
	if (header->type == GP_BLOCK_SAMPLING || header->type == GP_BLOCK_NOTE) {
		STAILQ_INSERT_TAIL(&flight->kept, held, link);
		return 0;
	}

	flight->used += held_size(header);
	while (flight->used > flight->limit && !STAILQ_EMPTY(&flight->recent))
		drop_oldest(flight);
	STAILQ_INSERT_TAIL(&flight->recent, held, link);
	return 0;
}

static uint64_t write_queue(const struct queue *queue, struct gp_block_writer *writer)
{
	uint64_t reports = 0;

	for (const struct held *held = STAILQ_FIRST(queue); held; held = STAILQ_NEXT(held, link)) {
		gp_block_write(writer, held->header);
		reports += held->reports;
	}
	return reports;
}

uint64_t gp_flight_write(const struct gp_flight *flight, struct gp_block_writer *writer)
{
	write_queue(&flight->kept, writer);
	for (uint32_t i = 0; i < GP_MAX_SAMPLINGS; i++) {
		struct gp_trimmed_head trimmed = { sizeof(trimmed), i, flight->streams[i].trimmed };

		if (trimmed.index)
			gp_block_write_head(writer, GP_BLOCK_TRIMMED, &trimmed, sizeof(trimmed));
		if (flight->streams[i].clock)
			gp_block_write(writer, flight->streams[i].clock->header);
	}
	return write_queue(&flight->recent, writer);
}
