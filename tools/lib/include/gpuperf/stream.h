/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_STREAM_H
#define LIBGPUPERF_STREAM_H

#include <sys/types.h>

#include <gpuperf/device.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * DOC: Streams
 *
 * A stream is one open file on one unit: the driver's interface with its
 * refusals put into words. It yields raw reports. For metrics, use a live source.
 */

struct gpuperf_stream;

/**
 * struct gpuperf_batch - consecutive reports in the mapped ring
 * @first: the header of the first, as in &struct gpuperf_record. The others
 *	follow no loss or gap
 * @first.gpu_ticks: its GPU time
 * @first.time_ns: its CPU time
 * @first.lost: reports that the reader missed before it
 * @first.missed: estimate of those that fell in the gap before it
 * @first.generation: the config that it was written under
 * @first.flags: &enum gpuperf_record_flags
 * @first.gap: &enum gpuperf_gap_cause bits of the gap before it, or 0
 * @count: reports
 * @reports: the first raw report
 * @stride: bytes from one report to the next
 */
struct gpuperf_batch {
	struct {
		uint64_t gpu_ticks;
		uint64_t time_ns;
		uint64_t lost;
		uint64_t missed;
		uint32_t generation;
		uint16_t flags;
		uint16_t gap;
	} first;
	size_t count;
	const void *reports;
	size_t stride;
};

/**
 * gpuperf_stream_open() - open a file that is not yet bound to a unit
 * @device: the device, which must outlive the stream
 * @stream: set to the stream
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_stream_open(const struct gpuperf_device *device, struct gpuperf_stream **stream);

/**
 * gpuperf_stream_close() - close a stream and free it
 * @stream: the stream, or NULL
 */
void gpuperf_stream_close(struct gpuperf_stream *stream);

/**
 * gpuperf_stream_fd() - the file to poll
 * @stream: the stream
 *
 * Return: a non-blocking file descriptor, which the stream owns.
 */
int gpuperf_stream_fd(const struct gpuperf_stream *stream);

/**
 * gpuperf_stream_configure() - validate, program, join or switch a unit
 * @stream: the stream
 * @config: as for %GPUPERF_IOC_CONFIG; a size of 0 stands for the first release's
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_stream_configure(struct gpuperf_stream *stream, struct gpuperf_config *config);

/**
 * gpuperf_stream_attach() - read whatever a unit is streaming
 * @stream: the stream
 * @attach: as for %GPUPERF_IOC_ATTACH; a size of 0 stands for the first release's
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_stream_attach(struct gpuperf_stream *stream, struct gpuperf_attach *attach);

/**
 * gpuperf_stream_config() - read a config back
 * @stream: the stream
 * @generation: which, or 0 for the latest
 * @config: set to it. Its two arrays are valid until the next such call
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_stream_config(struct gpuperf_stream *stream, uint32_t generation,
			  struct gpuperf_config *config);

/**
 * gpuperf_stream_start() - start sampling
 * @stream: a configured stream
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_stream_start(struct gpuperf_stream *stream);

/**
 * gpuperf_stream_submit() - submit the job that a stream beside amdgpu waits for, if any
 * @stream: the stream
 *
 * Starting, switching, reading and peeking all do this. Only a program that reads the
 * descriptor itself has to call it, when that polls POLLPRI.
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_stream_submit(struct gpuperf_stream *stream);

/**
 * gpuperf_stream_stop() - stop sampling; the last reports stay readable
 * @stream: a configured stream
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_stream_stop(struct gpuperf_stream *stream);

/**
 * gpuperf_stream_flush() - make all that the hardware has written readable
 * @stream: the stream
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_stream_flush(struct gpuperf_stream *stream);

/**
 * gpuperf_stream_mark() - trigger a report now
 * @stream: a started stream
 * @tag: the report's context id, where the unit can tag
 * @time_ns: set to the stream's CPU clock just before the trigger
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_stream_mark(struct gpuperf_stream *stream, uint32_t tag, uint64_t *time_ns);

/**
 * gpuperf_stream_stats() - a stream's state and counts
 * @stream: the stream
 * @stats: set to them
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_stream_stats(const struct gpuperf_stream *stream, struct gpuperf_stats *stats);

/**
 * gpuperf_stream_read() - copy a batch of records
 * @stream: a stream that is not mapped
 * @records: filled with whole records, each a &struct gpuperf_record and a report
 * @size: bytes in @records
 * @timeout_ns: how long to wait for the first; negative for no limit
 *
 * Return: the count of records, 0 at the end, -EAGAIN after the timeout, -EINTR
 * after a signal, or another negative errno.
 */
ssize_t gpuperf_stream_read(struct gpuperf_stream *stream, void *records, size_t size,
			    int64_t timeout_ns);

/**
 * gpuperf_stream_map() - map the ring, to read it without a copy
 * @stream: a configured or attached stream that does not yield
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_stream_map(struct gpuperf_stream *stream);

/**
 * gpuperf_stream_peek() - look at the next reports in the ring
 * @stream: a mapped stream
 * @max: limit on the count
 * @timeout_ns: how long to wait for the first; negative for no limit
 * @batch: set to the reports
 *
 * The hardware never waits for a reader. Trust nothing that you take from the
 * batch until gpuperf_stream_advance() has vouched for it.
 *
 * Return: 1, or as gpuperf_stream_read() when there is nothing.
 */
int gpuperf_stream_peek(struct gpuperf_stream *stream, size_t max, int64_t timeout_ns,
			struct gpuperf_batch *batch);

/**
 * gpuperf_stream_times() - the times of the reports last peeked at
 * @stream: a mapped stream
 * @gpu_ticks: filled with a GPU time for each
 * @time_ns: filled with a CPU time for each
 */
void gpuperf_stream_times(struct gpuperf_stream *stream, uint64_t *gpu_ticks, uint64_t *time_ns);

/**
 * gpuperf_stream_advance() - finish with the reports last peeked at
 * @stream: a mapped stream
 *
 * Return: 1 if they were intact throughout, or 0 if some were overwritten: then
 * discard what you took. The next batch counts those as lost, and repeats the rest.
 */
int gpuperf_stream_advance(struct gpuperf_stream *stream);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_STREAM_H */
