// SPDX-License-Identifier: MIT

#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/array.h"
#include "reports.h"

/* Add a reading that stands for @us microseconds to a sum, and those to the counter after it. */
static void sum_reading(uint64_t *sum, double value, uint64_t us)
{
	if (!(value >= 0))
		return;
	sum[0] += llround(value * (double)us);
	sum[1] += us;
}

static void count_sensors(uint64_t *counters, const double *sensors, uint64_t us)
{
	double hz = sensors[GPUPERF_SENSOR_FREQUENCY];

	if (hz > 0)
		sum_reading(&counters[GP_USAGE_MHZ_SUM], hz / 1e6, us);
	counters[GP_USAGE_CLOCK_READ_US] += hz >= 0 ? us : 0;
	sum_reading(&counters[GP_USAGE_KELVIN_SUM],
		    sensors[GPUPERF_SENSOR_TEMPERATURE] + GP_USAGE_KELVIN, us);
	sum_reading(&counters[GP_USAGE_MIB_SUM], sensors[GPUPERF_SENSOR_MEMORY] / (1 << 20), us);
}

static void count_busy(uint64_t *counters, const struct gpuperf_usage *before,
		       const struct gpuperf_usage *now)
{
	uint64_t measured_ns = now->busy_measured_ns - before->busy_measured_ns;

	if (now->busy_state != GPUPERF_VALUE_EXACT && now->busy_state != GPUPERF_VALUE_AT_MOST) {
		counters[GP_USAGE_BUSY_UNKNOWN_NS] += now->watched_ns - before->watched_ns;
		return;
	}
	counters[GP_USAGE_BUSY_NS] += now->busy_ns - before->busy_ns;
	counters[GP_USAGE_BUSY_MEASURED_NS] += measured_ns;
	if (now->busy_state == GPUPERF_VALUE_AT_MOST)
		counters[GP_USAGE_BUSY_AT_MOST_NS] += measured_ns;
}

static void count_usage(struct gp_usage_reports *reports, const struct gp_usage *usage)
{
	const struct gpuperf_usage *before = &reports->before, *now = &usage->public;
	uint64_t seen_ns = now->engine_measured_ns - before->engine_measured_ns;
	uint64_t *counters = reports->counters;

	count_busy(counters, before, now);
	counters[GP_USAGE_ASLEEP_NS] = now->asleep_ns;
	counters[GP_USAGE_WATCHED_NS] = now->watched_ns;
	counters[GP_USAGE_MICROJOULES] = llround(now->joules * 1e6);
	counters[GP_USAGE_ENERGY_MEASURED_NS] = now->energy_measured_ns;
	count_sensors(counters, now->sensors, (now->watched_ns - before->watched_ns) / 1000);

	if (!now->all_seen)
		return;
	counters[GP_USAGE_ALL_SEEN_NS] += seen_ns;
	counters[GP_USAGE_PROCESSES_BUSY_NS] += usage->processes_busy_ns -
						reports->processes_busy_ns;
	for (int class = 0; class < GPUPERF_ENGINES; class++) {
		counters[GP_USAGE_ENGINE_NS + class] += now->engine_ns[class] -
							before->engine_ns[class];
		if (now->engines >> class & 1)
			counters[GP_USAGE_ENGINE_KNOWN_NS + class] += seen_ns;
	}
}

static int add_fact(struct gp_usage_reports *reports, struct gpuperf_fact fact)
{
	const char *text = fact.text;

	if (!gp_extend(&reports->facts, reports->nr_facts))
		return gp_no_memory();
	fact.text = text ? strdup(text) : NULL;
	if (text && !fact.text)
		return gp_no_memory();
	reports->facts[reports->nr_facts++] = fact;
	return 0;
}

static int tell_of_process(struct gp_usage_reports *reports, const struct gpuperf_process *process,
			   uint64_t time_ns)
{
	return add_fact(reports, (struct gpuperf_fact){
		time_ns, GPUPERF_FACT_PROCESS, GPUPERF_FACT_LASTING, process->id,
		{ process->pid, process->uid, process->flags }, process->name
	}) ?: add_fact(reports, (struct gpuperf_fact){
		time_ns, GPUPERF_FACT_CGROUP, GPUPERF_FACT_LASTING, process->id,
		.text = process->cgroup
	});
}

static int tell_of_use(struct gp_usage_reports *reports, const struct gpuperf_process *process,
		       uint64_t time_ns)
{
	struct gpuperf_fact fact = { time_ns, GPUPERF_FACT_PROCESS_USAGE, .id = process->id };

	memcpy(fact.values, process->gain_ns, sizeof(process->gain_ns));
	fact.values[GPUPERF_ENGINES] = process->local_bytes;
	fact.values[GPUPERF_ENGINES + 1] = process->system_bytes;
	return add_fact(reports, fact);
}

static int tell_of_processes(struct gp_usage_reports *reports, const struct gp_usage *usage,
			     uint64_t time_ns)
{
	const struct gpuperf_usage *now = &usage->public;
	uint64_t span_ns = now->engine_measured_ns - reports->before.engine_measured_ns;
	int ret = !span_ns ? 0 : add_fact(reports, (struct gpuperf_fact){
		time_ns, GPUPERF_FACT_PROCESSES_READ,
		.values = { span_ns, now->engines, now->all_seen }
	});

	for (size_t i = 0; !ret && i < usage->clients.nr_processes; i++) {
		const struct gp_process *process = usage->clients.processes[i];

		if (!process->public.id)
			continue;
		if (process->changed || !process->present)
			ret = tell_of_process(reports, &process->public, time_ns);
		if (!ret && span_ns && process->present)
			ret = tell_of_use(reports, &process->public, time_ns);
	}
	return ret;
}

int gp_usage_reports_add(struct gp_usage_reports *reports, const struct gp_usage *usage,
			 uint64_t time_ns)
{
	struct gp_usage_record *record;
	int ret = tell_of_processes(reports, usage, time_ns);

	count_usage(reports, usage);
	reports->before = usage->public;
	reports->processes_busy_ns = usage->processes_busy_ns;
	if (ret || !gp_extend(&reports->records, reports->nr_records))
		return ret ?: gp_no_memory();

	record = &reports->records[reports->nr_records++];
	/* The flag lets the first report after a span's end close that span. */
	record->header = (struct gpuperf_record){
		time_ns, time_ns, .generation = 1, .flags = GPUPERF_RECORD_APPROXIMATE,
	};
	for (size_t i = 0; i < GP_USAGE_COUNTERS; i++)
		record->counters[i] = htole64(reports->counters[i]);
	return 0;
}

size_t gp_usage_reports_take(struct gp_usage_reports *reports, void *records, size_t size)
{
	size_t count = MIN(reports->nr_records, size / sizeof(*reports->records));

	if (!count)
		return 0;
	reports->nr_records -= count;
	memcpy(records, reports->records, count * sizeof(*reports->records));
	memmove(reports->records, reports->records + count,
		reports->nr_records * sizeof(*reports->records));
	return count;
}

static void free_facts(struct gpuperf_fact *facts, size_t count)
{
	for (size_t i = 0; i < count; i++)
		free((void *)facts[i].text);
	free(facts);
}

ssize_t gp_usage_reports_facts(struct gp_usage_reports *reports, uint64_t ticks, uint64_t time_ns,
			       const struct gpuperf_fact **facts)
{
	struct gpuperf_fact *waiting = reports->facts, *given;
	size_t count = 0;

	for (; count < reports->nr_facts && waiting[count].time_ns <= ticks; count++)
		waiting[count].time_ns = MIN(waiting[count].time_ns, time_ns);
	if (!count)
		return 0;
	given = calloc(count, sizeof(*given));
	if (!given)
		return gp_no_memory();

	free_facts(reports->given, reports->nr_given);
	reports->given = memcpy(given, waiting, count * sizeof(*given));
	reports->nr_given = count;
	reports->nr_facts -= count;
	memmove(waiting, waiting + count, reports->nr_facts * sizeof(*waiting));
	*facts = given;
	return (ssize_t)count;
}

void gp_usage_reports_release(struct gp_usage_reports *reports)
{
	free_facts(reports->facts, reports->nr_facts);
	free_facts(reports->given, reports->nr_given);
	free(reports->records);
}
