// SPDX-License-Identifier: MIT
/*
 * With a row for each report, spelling the numbers takes as long as all the rest. So results are
 * copied into a ring, from which a thread gives them to the format.
 */

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/thread.h"
#include "relay.h"

#define JOBS 16

struct job {
	struct gp_sink_stream *stream;		/* NULL to publish what has been written */
	struct gpuperf_result result;
	struct gp_writer arrays;		/* that it points to */
};

struct gp_relay {
	struct gpuperf_sink *sink;
	pthread_t thread;
	struct job jobs[JOBS];

	pthread_mutex_t lock;
	pthread_cond_t work;
	pthread_cond_t room;
	/* These are under the lock. */
	uint64_t given;
	uint64_t done;
	bool stopping;
	struct gp_failure failure;
};

static int run_job(struct gpuperf_sink *sink, const struct job *job)
{
	if (!job->stream)
		return sink->out.used || sink->out.written ? gp_writer_publish(&sink->out) : 0;
	return sink->ops->result(sink, job->stream, &job->result) ?: gp_writer_spill(&sink->out);
}

static void *relay_thread(void *data)
{
	struct gp_relay *relay = data;
	int ret = 0;

	pthread_mutex_lock(&relay->lock);
	while (relay->done < relay->given || !relay->stopping) {
		if (relay->done == relay->given) {
			pthread_cond_wait(&relay->work, &relay->lock);
			continue;
		}
		pthread_mutex_unlock(&relay->lock);
		ret = ret ?: run_job(relay->sink, &relay->jobs[relay->done % JOBS]);
		pthread_mutex_lock(&relay->lock);

		gp_failure_keep(&relay->failure, ret);
		if (relay->given - ++relay->done <= JOBS / 2)
			pthread_cond_signal(&relay->room);
	}
	pthread_mutex_unlock(&relay->lock);
	return NULL;
}

struct gp_relay *gp_relay_start(struct gpuperf_sink *sink)
{
	struct gp_relay *relay = gp_has_second_processor() ? calloc(1, sizeof(*relay)) : NULL;

	if (!relay)
		return NULL;
	relay->sink = sink;
	pthread_mutex_init(&relay->lock, NULL);
	pthread_cond_init(&relay->work, NULL);
	pthread_cond_init(&relay->room, NULL);
	if (gp_thread_start(&relay->thread, "gpuperf-relay", relay_thread, relay))
		return relay;
	free(relay);
	return NULL;
}

void gp_relay_stop(struct gp_relay *relay)
{
	if (!relay)
		return;

	pthread_mutex_lock(&relay->lock);
	relay->stopping = true;
	pthread_cond_signal(&relay->work);
	pthread_mutex_unlock(&relay->lock);
	pthread_join(relay->thread, NULL);
	for (size_t i = 0; i < JOBS; i++)
		gp_writer_close(&relay->jobs[i].arrays);
	free(relay);
}

/* Hand over @more jobs, and wait until at most @most are left. */
static int hand_over(struct gp_relay *relay, unsigned int more, uint64_t most)
{
	int ret;

	pthread_mutex_lock(&relay->lock);
	relay->given += more;
	pthread_cond_signal(&relay->work);
	while (relay->given - relay->done > most)
		pthread_cond_wait(&relay->room, &relay->lock);
	ret = gp_failure_raise(&relay->failure);
	pthread_mutex_unlock(&relay->lock);
	return ret;
}

static void *copy_array(char **to, const void *from, size_t size)
{
	void *copy = *to;

	if (size)
		memcpy(copy, from, size);
	*to += roundup(size, sizeof(uint64_t));
	return copy;
}

#define COPY(to, array, count) ({ \
	__auto_type array_ = (array); \
	copy_array(to, array_, (count) * sizeof(*array_)); \
})

/* The caller may close the source at any moment, so the copy leads to nothing of that. */
static int copy_result(struct job *job, const struct gpuperf_result *result)
{
	const struct gpuperf_column *from = result->columns;
	const size_t rows = result->nr_rows;
	/* A column has four arrays, and no item of theirs is larger than this. */
	size_t size = result->nr_columns * (sizeof(*from) + sizeof(*from->metric) +
					    4 * rows * sizeof(uint64_t)) +
		      (rows + 1) * sizeof(*result->rows) +
		      result->nr_unmeasured * sizeof(*result->unmeasured);
	char *to = gp_writer_reserve(&job->arrays, size);
	struct gpuperf_column *columns;

	if (!to)
		return gp_no_memory();

	columns = COPY(&to, from, result->nr_columns);
	for (size_t c = 0; c < result->nr_columns; c++) {
		columns[c].metric = COPY(&to, from[c].metric, 1);
		columns[c].values = COPY(&to, from[c].values, rows);
		columns[c].states = COPY(&to, from[c].states, rows);
		/* Most columns have these two in common. */
		columns[c].shares = c && from[c].shares == from[c - 1].shares ?
				    columns[c - 1].shares : COPY(&to, from[c].shares, rows);
		columns[c].covered_ns = c && from[c].covered_ns == from[c - 1].covered_ns ?
					columns[c - 1].covered_ns :
					COPY(&to, from[c].covered_ns, rows);
	}
	job->result = (struct gpuperf_result){
		.nr_samplings = result->nr_samplings,
		.origin_ns = result->origin_ns,
		.nr_rows = rows,
		.columns = columns,
		.nr_columns = result->nr_columns,
		.nr_unmeasured = result->nr_unmeasured,
		.run = result->run,
	};
	job->result.rows = COPY(&to, result->rows, rows);
	job->result.unmeasured = COPY(&to, result->unmeasured, result->nr_unmeasured);
	job->result.total = COPY(&to, result->total, 1);
	return 0;
}

int gp_relay_write(struct gp_relay *relay, struct gp_sink_stream *stream,
		   const struct gpuperf_result *result)
{
	struct job *job = &relay->jobs[relay->given % JOBS];

	job->stream = stream;
	return copy_result(job, result) ?: hand_over(relay, 1, JOBS - 1);
}

int gp_relay_publish(struct gp_relay *relay)
{
	relay->jobs[relay->given % JOBS].stream = NULL;
	return hand_over(relay, 1, JOBS - 1);
}

int gp_relay_wait(struct gp_relay *relay)
{
	return hand_over(relay, 0, 0);
}
