/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_SOURCE_H
#define LIBGPUPERF_SOURCE_H

#include <stddef.h>
#include <stdint.h>

#include <linux/gpuperf.h>

#include <gpuperf/text.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * DOC: Sources
 *
 * A source yields events, from GPUs that are being sampled or from a file.
 * Whatever analyses, records or exports reports takes events, and so treats
 * both alike. The library allocates the structures below and may add fields at
 * their ends, and types of event, which a caller should pass over.
 *
 * The time that the user asked for is a span. Each stream tells its own, as
 * BEGIN, then reports, markers and PROGRESS, then END; another span may follow.
 * A stream with no BEGIN or END, as in an IGT file or a file that is cut short,
 * has a span from its first report or to its last.
 */

struct gpuperf_set;
struct gpuperf_source;

/**
 * struct gpuperf_gpu - the facts about a GPU that decoding needs
 * @index: its number, as gpuperf_device_list() gives it
 * @info: its identity
 * @properties: its topology
 * @nr_properties: their count
 */
struct gpuperf_gpu {
	unsigned int index;
	const struct gpuperf_device_info *info;
	const struct gpuperf_property *properties;
	size_t nr_properties;
};

/**
 * gpuperf_gpu_title() - name a GPU for people
 * @gpu: the GPU
 *
 * Return: printable text such as "gpuperf0 (simulated dg2)".
 */
struct gpuperf_text gpuperf_gpu_title(const struct gpuperf_gpu *gpu);

/**
 * struct gpuperf_origin - where and when a stream was sampled. Text is "" where it is not known
 * @wall_ns: the wall clock as sampling started, in nanoseconds since 1970
 * @time_ns: the stream's clock at that moment
 * @host: the machine's name
 * @kernel: its kernel's release
 * @backend: the way to the counters, such as "gpuperf" or "xe"
 * @driver: the GPU's graphics driver
 * @program: the measured program's name, without its folder. Arguments may be secret
 * @version: the library's
 */
struct gpuperf_origin {
	uint64_t wall_ns;
	uint64_t time_ns;
	char host[72];
	char kernel[72];
	char backend[32];
	char driver[32];
	char program[256];
	char version[64];
};

/* The largest report that a recording can hold. */
#define GPUPERF_MAX_REPORT_SIZE		(32U << 10)

/**
 * DOC: Summed SPM samples
 *
 * A report of this format is an array of 64-bit numbers. The first counts the samples since
 * the report before. Each placement's offset gives another, with what its counter gained in
 * those samples, and two flags. The first report, and the first after a gap or loss, holds no
 * samples, and only tells when the count starts.
 */
#define GPUPERF_FORMAT_SPM_SUMS		0x100

/*
 * The type and format of the unit "drm", which is no hardware: the library makes its reports from
 * what a graphics driver publishes. Its &gpuperf_device_info.flags have the third.
 */
#define GPUPERF_UNIT_DRM		16
#define GPUPERF_FORMAT_USAGE		0x110
#define GPUPERF_DEVICE_NO_COUNTERS	(1 << 16)

/*
 * In &gpuperf_unit_info.flags: the unit was sampled only for its processes, beside one that was
 * asked for. An analysis then passes over it, unless that has %GPUPERF_QUERY_PER_PROCESS.
 */
#define GPUPERF_UNIT_BESIDE		(1 << 16)

/* Likewise: the stream may name its contexts, with %GPUPERF_FACT_CONTEXT. */
#define GPUPERF_UNIT_NAMED_CONTEXTS	(1 << 17)

#define GPUPERF_SUM_SATURATED		(1ULL << 63)
#define GPUPERF_SUM_MASK		(GPUPERF_SUM_SATURATED - 1)

/**
 * struct gpuperf_sampling - one unit under one configuration
 * @id: counts a source's samplings from 0. A set that comes round again in a
 *	rotation keeps its sampling
 * @stream: counts a source's units from 0; the samplings of one unit share it
 * @gpu: the GPU
 * @unit: the unit
 * @format: the layout of a report, with its real size
 * @period_ns: the applied period, or 0 if there is none
 * @clock: the &enum gpuperf_cpu_clock of every time
 * @label: the configuration's label
 * @placements: where SPM counters sit in a report
 * @nr_placements: their count
 * @set: the metrics that the reports give; NULL for EU stall samples
 * @sample_period_ns: the unit's own period, if each report stands for several of its samples;
 *	otherwise 0. Losses are counted in those samples
 * @origin: where and when; NULL if a file does not say
 * @cut_short: 1 if the source has ended, and its file lacks its end; otherwise 0
 *
 * It stays valid until its source is closed.
 */
struct gpuperf_sampling {
	unsigned int id;
	unsigned int stream;
	const struct gpuperf_gpu *gpu;
	const struct gpuperf_unit_info *unit;
	const struct gpuperf_format *format;
	uint64_t period_ns;
	uint32_t clock;
	char label[GPUPERF_LABEL_SIZE];
	const struct gpuperf_placement *placements;
	size_t nr_placements;
	const struct gpuperf_set *set;
	uint64_t sample_period_ns;
	const struct gpuperf_origin *origin;
	uint32_t cut_short;
};

/**
 * enum gpuperf_event_type - what an event tells
 * @GPUPERF_EVENT_SAMPLING: a new sampling, before any other event that names it
 * @GPUPERF_EVENT_REPORTS: reports with no loss or gap between them. With a
 *	count of 0, a loss or gap that no report followed
 * @GPUPERF_EVENT_CLOCK: a CPU/GPU clock pair
 * @GPUPERF_EVENT_MARKER: a moment that the user marked
 * @GPUPERF_EVENT_BEGIN: the stream's span starts
 * @GPUPERF_EVENT_PROGRESS: the stream is in a gap, which has lasted at least
 *	until this moment
 * @GPUPERF_EVENT_END: the stream's span ends
 * @GPUPERF_EVENT_FACTS: what is known beside the reports, such as of processes or regions
 */
enum gpuperf_event_type {
	GPUPERF_EVENT_SAMPLING,
	GPUPERF_EVENT_REPORTS,
	GPUPERF_EVENT_CLOCK,
	GPUPERF_EVENT_MARKER,
	GPUPERF_EVENT_BEGIN,
	GPUPERF_EVENT_PROGRESS,
	GPUPERF_EVENT_END,
	GPUPERF_EVENT_FACTS,
};

/**
 * enum gpuperf_engine - classes of engine
 * @GPUPERF_ENGINE_RENDER: graphics
 * @GPUPERF_ENGINE_COMPUTE: compute
 * @GPUPERF_ENGINE_COPY: copying, or DMA
 * @GPUPERF_ENGINE_VIDEO: decoding and encoding
 * @GPUPERF_ENGINE_ENHANCE: video processing
 * @GPUPERF_ENGINE_OTHER: any whose name is not known
 * @GPUPERF_ENGINES: their count
 *
 * The time of a class with several like engines is their mean, so that it is at most the time
 * that has passed. Where the driver tells its engines apart, it is that of the busiest.
 */
enum gpuperf_engine {
	GPUPERF_ENGINE_RENDER,
	GPUPERF_ENGINE_COMPUTE,
	GPUPERF_ENGINE_COPY,
	GPUPERF_ENGINE_VIDEO,
	GPUPERF_ENGINE_ENHANCE,
	GPUPERF_ENGINE_OTHER,
	GPUPERF_ENGINES
};

/**
 * enum gpuperf_fact_kind - what a fact tells. Recordings hold these numbers
 * @GPUPERF_FACT_WALL_CLOCK: the wall clock has jumped against the stream's clock.
 *	Value 0 is its nanoseconds since 1970, at the fact's time
 * @GPUPERF_FACT_PROCESS: the process with this &gpuperf_process.id has appeared, changed or gone.
 *	The values are its pid, uid and flags, and the text is its name
 * @GPUPERF_FACT_CGROUP: the text is that process's cgroup
 * @GPUPERF_FACT_PROCESS_USAGE: the nanoseconds that it gained on each &enum gpuperf_engine, and
 *	then its local and its system memory
 * @GPUPERF_FACT_PROCESSES_READ: comes before the usage facts of its time. The values are the
 *	nanoseconds that those cover, &gpuperf_usage.engines and &gpuperf_usage.all_seen
 * @GPUPERF_FACT_REGION_BEGIN: a program began a region. The text is its name, and the
 *	values are &enum gpuperf_region_value
 * @GPUPERF_FACT_REGION_END: the region with the same id ended; text and values as before
 * @GPUPERF_FACT_REGIONS_DROPPED: value 0 more regions or markers were lost
 * @GPUPERF_FACT_CONTEXT: the context with this id is that of the process whose name is the text.
 *	The values are its pid, or 0 to take the name back, and the time up to which the id was
 *	another's. A name comes only once it has been checked, and so after the first reports
 */
enum gpuperf_fact_kind {
	GPUPERF_FACT_WALL_CLOCK = 1,
	GPUPERF_FACT_PROCESS = 0x100,
	GPUPERF_FACT_CGROUP = 0x101,
	GPUPERF_FACT_PROCESS_USAGE = 0x102,
	GPUPERF_FACT_PROCESSES_READ = 0x103,
	GPUPERF_FACT_REGION_BEGIN = 0x200,
	GPUPERF_FACT_REGION_END = 0x201,
	GPUPERF_FACT_REGIONS_DROPPED = 0x202,
	GPUPERF_FACT_CONTEXT = 0x300,
};

/**
 * enum gpuperf_region_value - the values of a region's facts
 * @GPUPERF_REGION_PID: the process that began it, by its own account
 * @GPUPERF_REGION_THREAD: the thread, or 0 for a script
 * @GPUPERF_REGION_DEPTH: 0, or one more than that of the thread's latest open region
 * @GPUPERF_REGION_START_NS: at its end, when it began
 * @GPUPERF_REGION_UNFINISHED: at its end, 1 if it was still open when the span ended
 */
enum gpuperf_region_value {
	GPUPERF_REGION_PID,
	GPUPERF_REGION_THREAD,
	GPUPERF_REGION_DEPTH,
	GPUPERF_REGION_START_NS,
	GPUPERF_REGION_UNFINISHED,
};

#define GPUPERF_MAX_OPEN_REGIONS 1024

/**
 * enum gpuperf_fact_flags - how to keep a fact
 * @GPUPERF_FACT_LASTING: it holds until the stream's next fact of the same kind and id,
 *	so a flight recorder keeps it longer than the reports of its time
 */
enum gpuperf_fact_flags {
	GPUPERF_FACT_LASTING = 1 << 0,
};

#define GPUPERF_FACT_VALUES 8

/**
 * struct gpuperf_fact - something that held at a moment
 * @time_ns: the moment, on the sampling's clock
 * @kind: an &enum gpuperf_fact_kind; pass over those that you do not know
 * @flags: &enum gpuperf_fact_flags
 * @id: what it is about, as its kind defines
 * @values: numbers, as its kind defines; the rest are 0
 * @text: a name, of which a recording keeps 1,024 bytes. NULL or "" if there is none
 */
struct gpuperf_fact {
	uint64_t time_ns;
	uint16_t kind;
	uint16_t flags;
	uint32_t id;
	uint64_t values[GPUPERF_FACT_VALUES];
	const char *text;
};

/**
 * enum gpuperf_span_cause - why time was not measured, beyond &enum gpuperf_gap_cause
 * @GPUPERF_GAP_ENDED: the stream ended before the span, because its holder left
 * @GPUPERF_GAP_GONE: the GPU was removed
 * @GPUPERF_GAP_SILENT: reports were due and none came, for no known reason
 * @GPUPERF_GAP_LOST: the reader missed too many reports to count across them
 * @GPUPERF_GAP_NOT_COUNTING: reports came, but the counters' clock stood still
 * @GPUPERF_GAP_EDGE: the wait for a span's first report, or the time after its last
 *
 * Sources give the first two, and an analysis finds the others. The last three
 * appear only in &struct gpuperf_unmeasured.
 */
enum gpuperf_span_cause {
	GPUPERF_GAP_ENDED = 1 << 10,
	GPUPERF_GAP_GONE = 1 << 11,
	GPUPERF_GAP_SILENT = 1 << 12,
	GPUPERF_GAP_LOST = 1 << 13,
	GPUPERF_GAP_NOT_COUNTING = 1 << 14,
	GPUPERF_GAP_EDGE = 1 << 15,
};

/**
 * struct gpuperf_event - one step of a source; valid until the next
 * @type: what it tells
 * @sampling: whose it is
 * @count: reports or facts; 1 for the types that tell of a moment
 * @gpu_ticks: @count GPU times
 * @time_ns: @count CPU times
 * @reports: the first raw report, aligned to 4 bytes at least
 * @stride: bytes from one report to the next
 * @lost: reports that the reader missed before the first; exact
 * @missed: estimate of those that fell in the gap before the first
 * @gap: &enum gpuperf_gap_cause bits of that gap, or 0. With BEGIN, those of a
 *	gap that the span starts in; with PROGRESS and END, of one since the last report
 * @flags: &enum gpuperf_record_flags of all the reports
 * @tag: a marker's tag. With BEGIN, the number of the run from 1, if spans repeat the
 *	same work; else 0
 * @name: a marker's name
 * @facts: @count facts. Each has its own time, so @gpu_ticks and @time_ns are NULL
 */
struct gpuperf_event {
	enum gpuperf_event_type type;
	const struct gpuperf_sampling *sampling;
	size_t count;
	const uint64_t *gpu_ticks;
	const uint64_t *time_ns;
	const void *reports;
	size_t stride;
	uint64_t lost;
	uint64_t missed;
	uint16_t gap;
	uint16_t flags;
	uint32_t tag;
	const char *name;
	const struct gpuperf_fact *facts;
};

/**
 * gpuperf_source_next() - take the next event
 * @source: the source
 * @timeout_ns: how long to wait for a GPU; negative for no limit. Files ignore it
 * @event: set to the event
 *
 * Return: 1, 0 at the end, -EAGAIN after the timeout, -EINTR after a signal,
 * or another negative errno.
 */
int gpuperf_source_next(struct gpuperf_source *source, int64_t timeout_ns,
			const struct gpuperf_event **event);

/**
 * gpuperf_source_notice() - what the user should know about a source's data
 * @source: the source
 * @index: which notice, from 0
 *
 * Return: a sentence, such as that a file is cut short, or NULL after the last.
 */
const char *gpuperf_source_notice(const struct gpuperf_source *source, size_t index);

/**
 * gpuperf_source_close() - stop a source and free it, with its samplings
 * @source: the source, or NULL
 */
void gpuperf_source_close(struct gpuperf_source *source);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_SOURCE_H */
