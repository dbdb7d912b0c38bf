// SPDX-License-Identifier: GPL-2.0-only
/* Picking a set, summing reports, rows, SPM samples and stall records; CPU time, best of a few. */

#include <dlfcn.h>
#include <stdlib.h>

#include <gpuperf/intel_formats.h>

#include "bench.h"
#include "unit/support/desk.h"

#define MILLION		1000000
#define ROUNDS		5

/* A report with IGT's record header before it, as in its files. */
#define HEADER		8
#define STRIDE		(HEADER + 256)

/* Reports in an event; so many also fit the L2 cache. */
#define BATCH		1000

#define I915_FORMAT_A32U40 10

#define BEST_NS(statement) ({ \
	double best_ = INFINITY; \
	for (int round_ = 0; round_ < ROUNDS; round_++) { \
		double start_ = bench_cpu_ns(); \
		statement; \
		best_ = fmin(best_, bench_cpu_ns() - start_); \
	} \
	best_; \
})

static struct desk_sampling s;
static uint64_t times[MILLION];

static struct gpuperf_set *pick(const struct gpuperf_gpu *gpu, const char *name)
{
	struct gpuperf_catalog *catalog;
	struct gpuperf_set *set;

	assert_ok(gpuperf_catalog_open(gpu, 0, "build/metrics/mesa", &catalog));
	assert_ok(gpuperf_catalog_load(catalog, name, &set));
	gpuperf_catalog_close(catalog);
	return set;
}

static int count_reports(const struct gpuperf_result *result, void *count)
{
	for (size_t i = 0; i < result->nr_rows; i++)
		*(size_t *)count += result->rows[i].reports;
	return 0;
}

/* @count reports, which go round and round the first @distinct. */
static void analyse(const uint8_t *reports, size_t stride, size_t distinct, size_t count,
		    uint32_t flags)
{
	struct gpuperf_query query = { .size = sizeof(query), .flags = flags };
	struct gpuperf_analysis *analysis;
	size_t seen = 0;

	assert_ok(gpuperf_analysis_new(&query, count_reports, &seen, &analysis));
	for (size_t i = 0; i < count; i += BATCH)
		assert_ok(gpuperf_analysis_feed(analysis, &(struct gpuperf_event){
			.type = GPUPERF_EVENT_REPORTS, .sampling = &s.sampling, .count = BATCH,
			.gpu_ticks = times + i, .time_ns = times + i,
			.reports = reports + i % distinct * stride, .stride = stride }));
	assert_ok(gpuperf_analysis_flush(analysis));
	gpuperf_analysis_free(analysis);
	/* Row by row, the first report only starts the count. */
	assert_in_range(seen, count - 1, count);
}

typedef void (*igt_accumulate_fn)(uint64_t *deltas, const void *perf, const void *set,
				  const void *from, const void *to);

static void igt_run(igt_accumulate_fn accumulate, const void *perf, const void *set,
		    const uint8_t *records)
{
	uint64_t deltas[128];

	for (int lap = 0; lap < MILLION / BATCH; lap++)
		for (size_t i = 0; i < BATCH; i++)
			accumulate(deltas, perf, set, records + i * STRIDE,
				   records + (i + 1) * STRIDE);
}

/*
 * Debian ships IGT's library without headers. Of its two structures the function
 * needs only the format, so that fills every word of one, and a result is checked.
 */
static double igt_accumulate_ns(const uint8_t *records)
{
	void *library = dlopen("libi915_perf.so.1.5", RTLD_LAZY);
	static const int set[64] = { [0 ... 63] = I915_FORMAT_A32U40 }, perf[1024];
	igt_accumulate_fn accumulate;
	uint64_t deltas[128];

	if (!library)
		fail_msg("%s; install intel-gpu-tools", dlerror());
	accumulate = dlsym(library, "intel_perf_accumulate_reports");
	assert_non_null(accumulate);
	accumulate(deltas, perf, set, records, records + STRIDE);
	assert_int_equal(deltas[1], 1000);

	return BEST_NS(igt_run(accumulate, perf, set, records)) / MILLION;
}

/* As IGT does, sum all of a report's counters, whether or not a set would read them. */
static struct gpuperf_set *every_counter(const struct gpuperf_gpu *gpu)
{
	char xml[8192], *end = xml;
	struct gpuperf_set *set;

	for (int i = 0; i < 52; i++)
		end += sprintf(end, COUNTER("M%d", "uint64", "%c %d READ"), i,
			       i < 36 ? 'A' : i < 44 ? 'B' : 'C', i < 36 ? i : (i - 36) % 8);
	assert_ok(desk_counters(gpu, xml, &set));
	return set;
}

static void read_lines(const uint8_t *data, size_t size)
{
	uint8_t sum = 0;

	for (size_t i = 0; i < size; i += 64)
		sum += data[i];
	bench_keep(&sum);
}

static void intel(uint8_t *memory)
{
	const struct gpuperf_gpu *gpu = desk_intel("tglgt2", 0x3f);
	struct gpuperf_set *set = every_counter(gpu);
	const uint8_t *reports = memory + HEADER;
	double igt_ns;

	for (size_t i = 0; i < MILLION; i++)
		for (uint32_t word = 0; word < 64; word++)
			((uint32_t *)(reports + i * STRIDE))[word] =
				word / 8 == 5 ? 0 : i * (word == 3 ? 1000 : 97 * word);

	desk_sample(&s, gpu, set, 0);
	igt_ns = igt_accumulate_ns(memory);
	bench_report("accumulate", BEST_NS(analyse(reports, STRIDE, BATCH, MILLION, 0)) / MILLION,
		     igt_ns, igt_ns / 10, "ns per report");
	bench_report("totals_in_memory",
		     BEST_NS(analyse(reports, STRIDE, MILLION, MILLION, 0)) / MILLION, NAN,
		     1.3 * BEST_NS(read_lines(memory, (size_t)MILLION * STRIDE)) / MILLION,
		     "ns per report");
	gpuperf_set_free(set);

	set = pick(gpu, "RenderBasic");
	desk_sample(&s, gpu, set, 0);
	bench_report("rows_in_memory",
		     BEST_NS(analyse(reports, STRIDE, MILLION, MILLION, GPUPERF_QUERY_EACH)) /
			     MILLION,
		     NAN, NAN, "ns per report");
	gpuperf_set_free(set);
}

/* As many counters as Navi31's full set has. */
static void spm(uint8_t *memory)
{
	const struct gpuperf_gpu *gpu = desk_amd(1100);
	struct gpuperf_set *set = pick(gpu, "Full");
	size_t size, count = 70000;

	desk_sample(&s, gpu, set, 50);
	size = s.sampling.format->report_size;
	memset(memory, 1, count * size);
	bench_report("spm_sums", BEST_NS(analyse(memory, size, count, count, 0)) / (count * size),
		     NAN, 0.25, "ns per byte");
	gpuperf_set_free(set);
}

static void stalls(uint8_t *memory, const char *name, uint64_t addresses)
{
	const size_t count = 4 * MILLION;
	struct gpuperf_stalls *sums;
	uint64_t seed = 1;

	for (size_t i = 0; i < count; i++)
		((uint64_t *)memory)[8 * i] = desk_random(&seed) << 29 |
					      (desk_random(&seed) >> 32) % addresses * 2;

	assert_ok(gpuperf_stalls_new(gpuperf_intel_format(GPUPERF_FORMAT_STALL_XE2), &sums));
	bench_report(name, BEST_NS(assert_ok(gpuperf_stalls_add(sums, memory, 64, count));
				   bench_keep(gpuperf_stalls_take(sums))) / count,
		     NAN, 20, "ns per record");
	gpuperf_stalls_free(sums);
}

int main(void)
{
	const struct gpuperf_gpu *gpu = desk_intel("acmgt3", 0xffffffff);
	uint8_t *memory = calloc(MILLION + 1, STRIDE);

	for (size_t i = 0; i < MILLION; i++)
		times[i] = 1000 * (i + 1);

	/* A built-in set comes after all of the file's. */
	bench_report("xml_pick_first", BEST_NS(gpuperf_set_free(pick(gpu, "RenderBasic"))) / 1e6,
		     NAN, 10, "ms");
	bench_report("xml_pick_last", BEST_NS(gpuperf_set_free(pick(gpu, "Basic"))) / 1e6, NAN, 10,
		     "ms");
	intel(memory);
	spm(memory);
	stalls(memory, "stall_1k_addresses", 1000);
	stalls(memory, "stall_100k_addresses", 100000);
	free(memory);
	return 0;
}
