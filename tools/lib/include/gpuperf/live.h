/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_LIVE_H
#define LIBGPUPERF_LIVE_H

#include <gpuperf/metrics.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GPUPERF_MAX_LIVE_UNITS 256
#define GPUPERF_REGIONS_PERIOD_NS 100000ULL

/**
 * enum gpuperf_request_flags - options of a live source
 * @GPUPERF_REQUEST_YIELD: give way to any profiler, and resume afterwards
 * @GPUPERF_REQUEST_ATTACH: configure nothing, and read what the units are streaming
 * @GPUPERF_REQUEST_TOLERANT: a unit that is refused or fails gets only a notice,
 *	and no error at the source's end, if another unit works to the end
 * @GPUPERF_REQUEST_EVERY_SAMPLE: give each sample as the unit wrote it, and never a sum
 * @GPUPERF_REQUEST_REGIONS: the default period is at most %GPUPERF_REGIONS_PERIOD_NS,
 *	so that short regions get values
 * @GPUPERF_REQUEST_WATCH: if no name in the request needs counters, sample only the drm unit of
 *	each GPU that has one. That wakes no GPU, keeps none awake and locks nobody out
 * @GPUPERF_REQUEST_PROCESSES: beside a GPU's counters, sample its drm unit if it has one,
 *	with %GPUPERF_UNIT_BESIDE
 * @GPUPERF_REQUEST_NEED_PROCESSES: and refuse a GPU that has none
 * @GPUPERF_REQUEST_NAME_CONTEXTS: with %GPUPERF_REQUEST_PROCESSES, find the processes behind
 *	contexts where that can be done, which is under xe and as root
 */
enum gpuperf_request_flags {
	GPUPERF_REQUEST_YIELD = 1 << 0,
	GPUPERF_REQUEST_ATTACH = 1 << 1,
	GPUPERF_REQUEST_TOLERANT = 1 << 2,
	GPUPERF_REQUEST_EVERY_SAMPLE = 1 << 3,
	GPUPERF_REQUEST_REGIONS = 1 << 6,
	GPUPERF_REQUEST_WATCH = 1 << 8,
	GPUPERF_REQUEST_PROCESSES = 1 << 9,
	GPUPERF_REQUEST_NEED_PROCESSES = 1 << 10,
	GPUPERF_REQUEST_NAME_CONTEXTS = 1 << 11,
};

/**
 * struct gpuperf_request - what to sample. Zero in any field picks its default
 * @size: sizeof(struct gpuperf_request)
 * @flags: &enum gpuperf_request_flags
 * @devices: as for gpuperf_device_select(); by default the first GPU that opens
 * @units: unit names, or "all"; by default the first unit that suits the sets
 * @sets: metric sets, which take turns if several need one unit
 * @metrics: metrics; without @sets, sets that hold them are chosen
 * @metrics_file: the metric XML to use
 * @period_ns: time between reports. If the unit must sample more often, or does so for
 *	another program, each report is a sum of its samples
 * @resolution_ns: the shortest span that will be looked at, to keep the default
 *	period well below it
 * @rotation_ns: length of a set's turn
 * @ring_size: bytes in each unit's ring
 * @clock: an &enum gpuperf_cpu_clock
 * @wakeup: when a waiting gpuperf_source_next() wakes
 * @wakeup.threshold: once this many reports are ready
 * @wakeup.reserved: zero
 * @wakeup.deadline_ns: or once a report has waited this long
 * @catalog: for a request of one GPU, its open catalog, in place of
 *	@metrics_file. It must outlive the source
 * @program: the name of the program that is measured, for &gpuperf_origin.program
 * @from_ns: for a recording, the start of the only time that will be analysed, as in
 *	&struct gpuperf_query. Reports that this does not need may be left out, as a gap
 * @to_ns: the end of that time
 *
 * Lists are separated by commas, and letter case does not matter.
 */
struct gpuperf_request {
	uint32_t size;
	uint32_t flags;
	const char *devices;
	const char *units;
	const char *sets;
	const char *metrics;
	const char *metrics_file;
	uint64_t period_ns;
	uint64_t resolution_ns;
	uint64_t rotation_ns;
	uint32_t ring_size;
	uint32_t clock;
	struct {
		uint32_t threshold;
		uint32_t reserved;
		uint64_t deadline_ns;
	} wakeup;
	struct gpuperf_catalog *catalog;
	const char *program;
	uint64_t from_ns;
	uint64_t to_ns;
};

/**
 * gpuperf_live_open() - start sampling GPUs
 * @request: what to sample, or NULL for the defaults
 * @source: set to a source of their events
 *
 * Every sampling that the request implies is announced before the first report.
 * A notice tells of each GPU, unit, set or metric that is left out. A unit that
 * is refused or fails never stops the others: gpuperf_source_next() returns its
 * error in place of the end.
 *
 * The other gpuperf_live_*() calls fail with -EINVAL on any other kind of source.
 *
 * Return: 0, or a negative errno if the request is wrong or no unit starts.
 */
int gpuperf_live_open(const struct gpuperf_request *request, struct gpuperf_source **source);

/**
 * gpuperf_live_fd() - a descriptor for the caller's own event loop
 * @source: a live source
 *
 * Whenever it polls readable, call gpuperf_source_next() with a timeout of 0
 * until that returns -EAGAIN. It stays readable once the source has ended.
 *
 * Return: the descriptor, which the source owns, or a negative errno.
 */
int gpuperf_live_fd(struct gpuperf_source *source);

/**
 * gpuperf_missing_metrics() - say that a GPU's metric file was not found
 * @gpu: the GPU
 * @catalog: its catalog
 *
 * Return: a sentence, valid until the thread's next call, or NULL if nothing is missing.
 */
const char *gpuperf_missing_metrics(const struct gpuperf_gpu *gpu,
				    const struct gpuperf_catalog *catalog);

/**
 * gpuperf_live_limit() - make each unit end by itself
 * @source: a live source that has yielded no reports yet
 * @duration_ns: this long after its span begins, by the reports' own clock; 0 for no limit
 * @count: or after this many reports; 0 for no limit
 *
 * Return: 0 or -EINVAL.
 */
int gpuperf_live_limit(struct gpuperf_source *source, uint64_t duration_ns, uint64_t count);

/**
 * gpuperf_live_flush() - make all that has been sampled so far ready to take
 * @source: a live source
 *
 * With a timeout of 0, gpuperf_source_next() then gives all of that, and ends it with -EAGAIN.
 *
 * Return: how many reports gpuperf_source_next() can now give without waiting, at least.
 */
uint64_t gpuperf_live_flush(struct gpuperf_source *source);

/**
 * gpuperf_live_stop() - stop sampling; the source yields what remains, then ends
 * @source: a live source
 *
 * Return: 0 or -EINVAL.
 */
int gpuperf_live_stop(struct gpuperf_source *source);

/**
 * gpuperf_live_release() - give up the units, but keep the samplings and notices
 * @source: a live source, which can then only be closed
 *
 * Another source can then sample those units while a sink still holds these samplings.
 */
void gpuperf_live_release(struct gpuperf_source *source);

/**
 * gpuperf_live_interrupt() - make the current or next wait fail with -EINTR
 * @source: a live source
 *
 * Safe in a signal handler, and from another thread.
 */
void gpuperf_live_interrupt(struct gpuperf_source *source);

/**
 * gpuperf_live_mark() - mark this moment, with a report from each unit that can
 * @source: a live source
 * @name: the marker's name, of which 63 bytes are kept
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_live_mark(struct gpuperf_source *source, const char *name);

/**
 * gpuperf_live_collect() - take in what other programs name through <gpuperf/mark.h>
 * @source: a live source
 * @variable: set to "NAME=VALUE", for their environment; the source owns it
 *
 * Each stream then gets their regions as facts, ahead of the reports of the same time,
 * and their markers. A thread of the source's hands its buffer to whoever has the variable.
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_live_collect(struct gpuperf_source *source, const char **variable);

/**
 * gpuperf_live_begin() - begin a region: mark, and drop the reports before the mark
 * @source: a live source
 * @name: the region's name
 *
 * A source has one such region. If reports have been taken already, they stay a
 * span of their own, with its own result.
 *
 * Return: 0 or a negative errno; -EINVAL for a second region.
 */
int gpuperf_live_begin(struct gpuperf_source *source, const char *name);

/**
 * gpuperf_live_end() - end a region: mark, stop, and drop the reports after the mark
 * @source: a live source
 * @name: the region's name
 *
 * A child process that shares the caller's descriptors, by CLONE_FILES, may call
 * this on its copy of @source. The region then ends on time even while the
 * caller is blocked or stopped. The first call counts.
 *
 * Return: 0 or a negative errno; -EINVAL if this process has stopped the source.
 */
int gpuperf_live_end(struct gpuperf_source *source, const char *name);

/**
 * gpuperf_live_stats() - the state and counts of one unit's stream
 * @source: a live source
 * @stream: a &gpuperf_sampling.stream
 * @sampling: set to the unit's current sampling
 * @stats: set to the counts, over all of the unit's configs
 *
 * Return: 1, 0 after the last unit, or -EINVAL.
 */
int gpuperf_live_stats(struct gpuperf_source *source, unsigned int stream,
		       const struct gpuperf_sampling **sampling, struct gpuperf_stats *stats);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_LIVE_H */
