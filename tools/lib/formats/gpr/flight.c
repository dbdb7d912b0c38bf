// SPDX-License-Identifier: MIT
/*
 * The flight recorder's memory: the newest blocks, and whatever older ones they
 * need. Those are every sampling and note, each stream's last clock pair, and the
 * lasting facts that still hold.
 * The beginning of a span is dropped with its first reports, so that the span of
 * a trimmed stream starts at the first report that is kept.
 */

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/queue.h>

#include "base/error.h"
#include "flight.h"

/* Older lasting facts may take this much beyond the limit, or as much again if that is more. */
#define MIN_LASTING (4U << 20)

struct held {
	TAILQ_ENTRY(held) link;
	struct gp_block_about about;
	struct gp_block_header header[];	/* and its payload */
};

TAILQ_HEAD(queue, held);

struct gp_flight {
	uint64_t limit;
	uint64_t used;
	struct queue kept;
	struct queue recent;
	/* The lasting facts from before those blocks, by age and by subject. */
	struct queue lasting;
	void *subjects;
	uint64_t lasting_size;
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
		TAILQ_INIT(&flight->kept);
		TAILQ_INIT(&flight->recent);
		TAILQ_INIT(&flight->lasting);
	}
	return flight;
}

static void free_queue(struct queue *queue)
{
	for (struct held *held = TAILQ_FIRST(queue), *next; held; held = next) {
		next = TAILQ_NEXT(held, link);
		free(held);
	}
}

void gp_flight_free(struct gp_flight *flight)
{
	if (!flight)
		return;

	free_queue(&flight->kept);
	free_queue(&flight->recent);
	tdestroy(flight->subjects, free);
	for (size_t i = 0; i < GP_MAX_SAMPLINGS; i++)
		free(flight->streams[i].clock);
	free(flight);
}

static size_t held_size(const struct gp_block_header *header)
{
	return sizeof(struct held) + gp_block_size(header);
}

static int compare_subjects(const void *left, const void *right)
{
	const struct gp_block_about *a = &((const struct held *)left)->about;
	const struct gp_block_about *b = &((const struct held *)right)->about;

	if (a->stream != b->stream)
		return a->stream < b->stream ? -1 : 1;
	return (a->lasting > b->lasting) - (a->lasting < b->lasting);
}

static void forget_lasting_fact(struct gp_flight *flight, struct held *held)
{
	tdelete(held, &flight->subjects, compare_subjects);
	TAILQ_REMOVE(&flight->lasting, held, link);
	flight->lasting_size -= held_size(held->header);
	free(held);
}

static void keep_lasting_fact(struct gp_flight *flight, struct held *held)
{
	struct held **outdated = (struct held **)tfind(held, &flight->subjects, compare_subjects);

	if (outdated)
		forget_lasting_fact(flight, *outdated);
	if (flight->lasting_size > MAX(flight->limit, MIN_LASTING))
		forget_lasting_fact(flight, TAILQ_FIRST(&flight->lasting));
	if (!tsearch(held, &flight->subjects, compare_subjects)) {
		free(held);
		return;
	}
	TAILQ_INSERT_TAIL(&flight->lasting, held, link);
	flight->lasting_size += held_size(held->header);
}

static void drop_block(struct gp_flight *flight, struct held *held)
{
	typeof(*flight->streams) *stream = &flight->streams[held->about.stream];

	TAILQ_REMOVE(&flight->recent, held, link);
	flight->used -= held_size(held->header);
	stream->trimmed += held->about.reports;

	if (held->header->type == GP_BLOCK_CLOCK) {
		free(stream->clock);
		stream->clock = held;
	} else if (held->about.lasting) {
		keep_lasting_fact(flight, held);
	} else {
		free(held);
	}
}

int gp_flight_add(struct gp_flight *flight, const struct gp_block_header *header,
		  const struct gp_block_about *about)
{
	struct held *held = malloc(held_size(header));

	if (!held)
		return gp_no_memory();

	held->about = *about;
	memcpy(held->header, header, gp_block_size(header));
	if (header->type == GP_BLOCK_SAMPLING || header->type == GP_BLOCK_NOTE) {
		TAILQ_INSERT_TAIL(&flight->kept, held, link);
		return 0;
	}

	flight->used += held_size(header);
	for (struct held *oldest = TAILQ_FIRST(&flight->recent), *next;
	     oldest && flight->used > flight->limit; oldest = next) {
		next = TAILQ_NEXT(oldest, link);
		drop_block(flight, oldest);
	}
	TAILQ_INSERT_TAIL(&flight->recent, held, link);
	return 0;
}

static uint64_t write_queue(const struct queue *queue, struct gp_block_writer *writer)
{
	uint64_t reports = 0;

	for (const struct held *held = TAILQ_FIRST(queue); held; held = TAILQ_NEXT(held, link)) {
		gp_block_write(writer, held->header, &held->about);
		reports += held->about.reports;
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
			gp_block_write(writer, flight->streams[i].clock->header,
				       &flight->streams[i].clock->about);
	}
	write_queue(&flight->lasting, writer);
	return write_queue(&flight->recent, writer);
}
