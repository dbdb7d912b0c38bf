// SPDX-License-Identifier: MIT
/*
 * The copy out of the page cache costs more than checking and summing the
 * reports. So a thread reads chunks into a ring, and a caller that would have
 * to wait for it reads one too. Neither sleeps while there is a chunk to read.
 */

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ahead.h"
#include "thread.h"

#define CHUNK		(128UL << 10)
#define CHUNKS		16
#define RING		(CHUNKS * CHUNK)
#define MAX_PEEK	(RING / 4)

struct gp_ahead {
	int fd;
	pthread_t thread;
	pthread_mutex_t lock;
	pthread_cond_t room;
	pthread_cond_t data;

	/* Chunk n is the nth of the file. These five are under the lock. */
	uint64_t oldest;	/* the first that the caller still needs */
	uint64_t ready;		/* all before this one are whole */
	uint64_t claimed;	/* all before this one are read, or being read */
	uint64_t limit;		/* the first that was short, or 0 to stop */
	bool done[CHUNKS];

	/* A peek across the ring's end is made contiguous in the spare part. */
	uint8_t ring[RING + MAX_PEEK] __attribute__((__aligned__(64)));
};

/* Read the next chunk, with the lock dropped. Returns false if the ring is full or at the end. */
static bool read_chunk(struct gp_ahead *ahead)
{
	uint64_t chunk = ahead->claimed;
	ssize_t got;

	if (chunk >= ahead->oldest + CHUNKS || chunk >= ahead->limit)
		return false;

	ahead->claimed++;
	pthread_mutex_unlock(&ahead->lock);
	got = pread(ahead->fd, ahead->ring + chunk % CHUNKS * CHUNK, CHUNK, (off_t)(chunk * CHUNK));
	pthread_mutex_lock(&ahead->lock);

	ahead->done[chunk % CHUNKS] = got == CHUNK;
	if (got != CHUNK && chunk < ahead->limit)
		ahead->limit = chunk;
	while (ahead->done[ahead->ready % CHUNKS])
		ahead->done[ahead->ready++ % CHUNKS] = false;
	pthread_cond_signal(&ahead->data);
	return true;
}

static void *read_ahead_thread(void *data)
{
	struct gp_ahead *ahead = data;

	pthread_mutex_lock(&ahead->lock);
	while (ahead->claimed < ahead->limit)
		if (!read_chunk(ahead))
			pthread_cond_wait(&ahead->room, &ahead->lock);
	pthread_mutex_unlock(&ahead->lock);
	return NULL;
}

struct gp_ahead *gp_ahead_start(int fd, off_t offset)
{
	struct gp_ahead *ahead;

	if (!gp_has_second_processor())
		return NULL;
	ahead = aligned_alloc(__alignof__(*ahead), sizeof(*ahead));
	if (!ahead)
		return NULL;

	ahead->fd = fd;
	ahead->oldest = offset / CHUNK;
	ahead->ready = ahead->oldest;
	ahead->claimed = ahead->oldest;
	ahead->limit = UINT64_MAX;
	memset(ahead->done, 0, sizeof(ahead->done));
	pthread_mutex_init(&ahead->lock, NULL);
	pthread_cond_init(&ahead->room, NULL);
	pthread_cond_init(&ahead->data, NULL);

	if (gp_thread_start(&ahead->thread, "gpuperf-ahead", read_ahead_thread, ahead))
		return ahead;
	free(ahead);
	return NULL;
}

void gp_ahead_stop(struct gp_ahead *ahead)
{
	if (!ahead)
		return;

	pthread_mutex_lock(&ahead->lock);
	ahead->limit = 0;
	pthread_cond_signal(&ahead->room);
	pthread_mutex_unlock(&ahead->lock);
	pthread_join(ahead->thread, NULL);
	free(ahead);
}

size_t gp_ahead_peek(struct gp_ahead *ahead, off_t offset, size_t size, const uint8_t **data)
{
	uint64_t need = (offset + size + CHUNK - 1) / CHUNK, ready;
	size_t at = offset % RING;

	if (size > MAX_PEEK)
		return 0;

	pthread_mutex_lock(&ahead->lock);
	ahead->oldest = offset / CHUNK;
	/* A slow caller wakes the thread once for half of the ring, not for each chunk. */
	if (ahead->claimed <= ahead->oldest + CHUNKS / 2)
		pthread_cond_signal(&ahead->room);
	while (ahead->ready < need && need <= ahead->limit)
		if (!read_chunk(ahead))
			pthread_cond_wait(&ahead->data, &ahead->lock);
	ready = ahead->ready;
	pthread_mutex_unlock(&ahead->lock);

	if (ready < need)
		return 0;

	*data = ahead->ring + at;
	if (at + size > RING) {
		memcpy(ahead->ring + RING, ahead->ring, at + size - RING);
		return size;
	}
	return need * CHUNK - offset;
}
