// SPDX-License-Identifier: MIT
/* A queue's creation names its owner. One that is older than the trace shows at its next job. */

#include <errno.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/perf_event.h>

#include "base/array.h"
#include "common/attribute.h"
#include "queue_trace.h"

#define EVENTS_PATH "/sys/kernel/tracing/events/xe"

/* For each CPU. It holds a tenth of a second of 20,000 jobs a second. */
#define RING_SIZE (256UL << 10)

enum { CREATION, JOB, TRACEPOINTS };

struct tracepoint {
	uint16_t id;
	size_t guc_id_offset;
	char filter[96];
};

struct cpu_ring {
	int fds[TRACEPOINTS];
	struct perf_event_mmap_page *control;
};

struct gp_queue_trace {
	struct tracepoint tracepoints[TRACEPOINTS];
	int32_t latest_users[UINT16_MAX + 1];
	size_t nr_rings;
	struct cpu_ring rings[];
};

struct sample {
	struct perf_event_header header;
	uint32_t pid;
	uint32_t thread;
	uint64_t time_ns;
	uint32_t size;
	uint8_t fields[228];
};

/* Returns false if this kernel lacks it, or tracefs cannot be read. */
static bool find_tracepoint(struct tracepoint *tracepoint, const char *name, const char *address)
{
	static const char id[] = "\nID: ", guc_id[] = "u16 guc_id;\toffset:";
	char format[4096];

	if (gp_attribute_read(format, sizeof(format), EVENTS_PATH "/%s/format", name) ||
	    !strstr(format, id) || !strstr(format, guc_id))
		return false;
	tracepoint->id = strtoul(strstr(format, id) + strlen(id), NULL, 10);
	tracepoint->guc_id_offset = strtoul(strstr(format, guc_id) + strlen(guc_id), NULL, 10);
	/* Each GT numbers its own queues, but in Linux 6.12 a job does not say which it is on. */
	snprintf(tracepoint->filter, sizeof(tracepoint->filter), "dev == \"%s\"%s", address,
		 strstr(format, " gt_id;") ? " && gt_id == 0" : "");
	return tracepoint->guc_id_offset + sizeof(uint16_t) <= sizeof(((struct sample *)0)->fields);
}

static size_t mapping_size(void)
{
	return sysconf(_SC_PAGESIZE) + RING_SIZE;
}

static bool open_cpu_ring(struct gp_queue_trace *trace, int cpu, clockid_t clock)
{
	struct cpu_ring *ring = &trace->rings[trace->nr_rings];
	struct perf_event_attr attributes = {
		.type = PERF_TYPE_TRACEPOINT,
		.size = sizeof(attributes),
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_RAW,
		.disabled = 1,
		.use_clockid = 1,
		.clockid = clock,
	};

	for (int i = 0; i < TRACEPOINTS; i++) {
		attributes.config = trace->tracepoints[i].id;
		ring->fds[i] = (int)syscall(SYS_perf_event_open, &attributes, -1, cpu, -1,
					    PERF_FLAG_FD_CLOEXEC);
	}
	/* The CPU is offline. */
	if (ring->fds[CREATION] < 0 && ring->fds[JOB] < 0 && errno == ENODEV)
		return true;

	trace->nr_rings++;
	ring->control = mmap(NULL, mapping_size(), PROT_READ | PROT_WRITE, MAP_SHARED,
			     ring->fds[CREATION], 0);
	if (ring->control == MAP_FAILED ||
	    ioctl(ring->fds[JOB], PERF_EVENT_IOC_SET_OUTPUT, ring->fds[CREATION]))
		return false;

	for (int i = 0; i < TRACEPOINTS; i++)
		if (ioctl(ring->fds[i], PERF_EVENT_IOC_SET_FILTER, trace->tracepoints[i].filter) ||
		    ioctl(ring->fds[i], PERF_EVENT_IOC_ENABLE, 0))
			return false;
	return true;
}

struct gp_queue_trace *gp_queue_trace_open(const char *address, clockid_t clock)
{
	int cpus = (int)sysconf(_SC_NPROCESSORS_CONF);
	struct gp_queue_trace *trace = calloc(1, sizeof(*trace) + cpus * sizeof(*trace->rings));
	bool usable = trace &&
		      find_tracepoint(&trace->tracepoints[CREATION], "xe_exec_queue_create",
				      address) &&
		      find_tracepoint(&trace->tracepoints[JOB], "xe_sched_job_exec", address);

	for (int cpu = 0; usable && cpu < cpus; cpu++)
		usable = open_cpu_ring(trace, cpu, clock);
	if (usable)
		return trace;
	gp_queue_trace_close(trace);
	return NULL;
}

void gp_queue_trace_close(struct gp_queue_trace *trace)
{
	for (size_t i = 0; trace && i < trace->nr_rings; i++) {
		const struct cpu_ring *ring = &trace->rings[i];

		if (ring->control != MAP_FAILED)
			munmap(ring->control, mapping_size());
		for (int t = 0; t < TRACEPOINTS; t++)
			if (ring->fds[t] >= 0)
				close(ring->fds[t]);
	}
	free(trace);
}

static void copy_from_ring(const struct perf_event_mmap_page *control, uint64_t position, void *to,
			   size_t size)
{
	const uint8_t *data = (const uint8_t *)control + control->data_offset;
	size_t offset = position % RING_SIZE, first = MIN(size, RING_SIZE - offset);

	memcpy(to, data + offset, first);
	memcpy((uint8_t *)to + first, data, size - first);
}

static struct gp_queue_use decode_sample(const struct gp_queue_trace *trace,
					 const struct sample *sample)
{
	struct gp_queue_use use = { sample->time_ns, (int32_t)sample->pid };
	uint16_t id;

	memcpy(&id, sample->fields, sizeof(id));
	use.created = id == trace->tracepoints[CREATION].id;
	memcpy(&use.guc_id,
	       sample->fields + trace->tracepoints[use.created ? CREATION : JOB].guc_id_offset,
	       sizeof(use.guc_id));
	return use;
}

static bool read_cpu_ring(const struct gp_queue_trace *trace, struct perf_event_mmap_page *control,
			  struct gp_queue_use **uses, size_t *count)
{
	uint64_t head = __atomic_load_n(&control->data_head, __ATOMIC_ACQUIRE);
	/* The kernel tells of a loss only once it has room again. */
	bool whole = head - control->data_tail + sizeof(struct sample) < RING_SIZE;
	struct sample sample = { 0 };

	for (uint64_t at = control->data_tail; whole && at < head; at += sample.header.size) {
		copy_from_ring(control, at, &sample.header, sizeof(sample.header));
		copy_from_ring(control, at, &sample, MIN(sample.header.size, sizeof(sample)));
		whole = sample.header.type == PERF_RECORD_SAMPLE && gp_extend(uses, *count);
		if (whole)
			(*uses)[(*count)++] = decode_sample(trace, &sample);
	}
	__atomic_store_n(&control->data_tail, head, __ATOMIC_RELEASE);
	return whole;
}

static int compare_use_times(const void *a, const void *b)
{
	const struct gp_queue_use *first = a, *second = b;

	return (first->time_ns > second->time_ns) - (first->time_ns < second->time_ns);
}

bool gp_queue_trace_read(struct gp_queue_trace *trace, struct gp_queue_use **uses, size_t *count)
{
	size_t first = *count, kept = first;

	for (size_t i = 0; i < trace->nr_rings; i++)
		if (!read_cpu_ring(trace, trace->rings[i].control, uses, count))
			return false;
	if (*count == first)
		return true;

	qsort(*uses + first, *count - first, sizeof(**uses), compare_use_times);
	for (size_t i = first; i < *count; i++) {
		struct gp_queue_use use = (*uses)[i];

		if (use.created || trace->latest_users[use.guc_id] != use.pid)
			(*uses)[kept++] = use;
		trace->latest_users[use.guc_id] = use.pid;
	}
	*count = kept;
	return true;
}
