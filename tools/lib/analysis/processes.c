// SPDX-License-Identifier: MIT
/*
 * A fact comes before the report of its time, and belongs to the result that takes that report.
 * So it waits until the stream's account has passed its time. Facts may come from a damaged file.
 */

#include <stdlib.h>
#include <sys/param.h>

#include "base/array.h"
#include "processes.h"

/* At once, that is in one result. */
#define MAX_PROCESSES		65536
#define MAX_VALUES		(64UL * MAX_PROCESSES)
#define MAX_WAITING_FACTS	(16 * MAX_PROCESSES)

#define ENGINE_PREFIX "engine."

struct process {
	/* Its engine times are those in the result in hand, and its memory the latest. */
	struct gpuperf_process public;
	/* Whether it has begun, and ended, by the time that the account has reached. */
	bool begun;
	bool ended;

	/* Its memory times how long each reading stood, and the sum of those times. */
	long double byte_ns;
	uint64_t read_ns;
};

/* The arrays of the latest result. Those of the columns lie one after another. */
struct table {
	struct gpuperf_row *rows;
	const struct gpuperf_process **processes;
	struct gpuperf_column *columns;
	union gpuperf_value *values;
	uint8_t *states;
	double *shares;
	uint64_t *covered_ns;
	struct process *shown;
};

struct gp_processes {
	const struct gp_results *results;
	struct process *items;		/* in order of id */
	size_t count;
	struct gpuperf_fact *waiting;
	size_t nr_waiting;
	bool has_delivered;

	/* How long the latest reading covered, and all those in the result in hand. */
	uint64_t reading_ns;
	uint64_t read_ns;
	uint32_t engines;
	bool partial;
	struct table table;
};

struct gp_processes *gp_processes_new(const struct gp_results *results)
{
	struct gp_processes *processes = calloc(1, sizeof(*processes));

	if (processes)
		processes->results = results;
	return processes;
}

static void release_table(struct table *table)
{
	free(table->rows);
	free((void *)table->processes);
	free(table->columns);
	free(table->values);
	free(table->states);
	free(table->shares);
	free(table->covered_ns);
	free(table->shown);
	*table = (struct table){ 0 };
}

static void release_process(struct process *process)
{
	free((void *)process->public.name);
	free((void *)process->public.cgroup);
}

void gp_processes_free(struct gp_processes *processes)
{
	if (!processes)
		return;
	for (size_t i = 0; i < processes->count; i++)
		release_process(&processes->items[i]);
	release_table(&processes->table);
	free(processes->items);
	free(processes->waiting);
	free(processes);
}

/* Where the process with @id is, or belongs. */
static size_t place_of(const struct gp_processes *processes, uint32_t id)
{
	size_t low = 0, high = processes->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (processes->items[middle].public.id < id)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static struct process *find_process(const struct gp_processes *processes, uint32_t id)
{
	size_t place = place_of(processes, id);

	return place < processes->count && processes->items[place].public.id == id ?
	       &processes->items[place] : NULL;
}

static int replace_text(const char **text, const char *new)
{
	char *copy = strdup(new ?: "");

	if (!copy)
		return gp_no_memory();
	free((void *)*text);
	*text = copy;
	return 0;
}

static int name_process(struct gp_processes *processes, const struct gpuperf_fact *fact)
{
	struct process *process = find_process(processes, fact->id);
	size_t place = place_of(processes, fact->id);
	struct process new = { .public.id = fact->id };

	if (!process) {
		if (processes->count == MAX_PROCESSES)
			return gp_fail(E2BIG,
				       "there are more than %d processes; use shorter intervals",
				       MAX_PROCESSES);
		if (!gp_extend(&processes->items, processes->count) ||
		    replace_text(&new.public.name, "") || replace_text(&new.public.cgroup, "")) {
			release_process(&new);
			return gp_no_memory();
		}
		process = &processes->items[place];
		memmove(process + 1, process, (processes->count++ - place) * sizeof(*process));
		*process = new;
	}
	if (fact->kind == GPUPERF_FACT_CGROUP)
		return replace_text(&process->public.cgroup, fact->text);

	process->public.pid = (int32_t)(fact->values[0] & INT32_MAX);
	process->public.uid = fact->values[1];
	process->public.flags = fact->values[2];
	return replace_text(&process->public.name, fact->text);
}

static uint64_t add_capped(uint64_t a, uint64_t b)
{
	return a + MIN(b, UINT64_MAX - a);
}

static void count_use(const struct gp_processes *processes, struct process *process,
		      const uint64_t *values)
{
	struct gpuperf_process *public = &process->public;

	for (int class = 0; class < GPUPERF_ENGINES; class++)
		public->engine_ns[class] = add_capped(public->engine_ns[class], values[class]);
	public->local_bytes = values[GPUPERF_ENGINES];
	public->system_bytes = values[GPUPERF_ENGINES + 1];
	process->byte_ns += ((long double)public->local_bytes + public->system_bytes) *
			    processes->reading_ns;
	process->read_ns = add_capped(process->read_ns, processes->reading_ns);
}

/* Forget the processes that have ended, and what the others have counted. */
static void clear_processes(struct gp_processes *processes)
{
	size_t kept = 0;

	for (size_t i = 0; i < processes->count; i++) {
		struct process *process = &processes->items[i];

		if (process->ended) {
			release_process(process);
			continue;
		}
		memset(process->public.engine_ns, 0, sizeof(process->public.engine_ns));
		process->byte_ns = 0;
		process->read_ns = 0;
		processes->items[kept++] = *process;
	}
	processes->count = kept;
}

static void count_fact(struct gp_processes *processes, const struct gpuperf_fact *fact)
{
	const struct gp_results *results = processes->results;
	uint64_t since_ns = fact->time_ns - MIN(fact->time_ns, results->origin_ns);
	bool early = since_ns <= results->query->from_ns;
	struct process *process = find_process(processes, fact->id);

	if (results->query->to_ns && since_ns > results->query->to_ns)
		return;
	if (fact->kind == GPUPERF_FACT_PROCESS && process) {
		process->begun = true;
		process->ended = fact->values[2] & GPUPERF_PROCESS_GONE;
		/* Nothing of it lies in the range. */
		process->begun &= !(process->ended && early);
	} else if (fact->kind == GPUPERF_FACT_PROCESSES_READ && !early) {
		processes->reading_ns = fact->values[0];
		processes->read_ns = add_capped(processes->read_ns, fact->values[0]);
		processes->engines |= fact->values[1];
		processes->partial |= !fact->values[2];
	} else if (fact->kind == GPUPERF_FACT_PROCESS_USAGE && process && !early) {
		count_use(processes, process, fact->values);
	}
}

static void count_facts_until(struct gp_processes *processes, uint64_t until_ns)
{
	size_t count = 0;

	/* The last result's rows pointed to these until now. */
	if (processes->has_delivered) {
		clear_processes(processes);
		processes->read_ns = 0;
		processes->has_delivered = false;
	}
	while (count < processes->nr_waiting && processes->waiting[count].time_ns <= until_ns)
		count_fact(processes, &processes->waiting[count++]);
	if (!count)
		return;
	processes->nr_waiting -= count;
	memmove(processes->waiting, processes->waiting + count,
		processes->nr_waiting * sizeof(*processes->waiting));
}

int gp_processes_feed(struct gp_processes *processes, const struct gpuperf_event *event,
		      uint64_t until_ns)
{
	count_facts_until(processes, until_ns);
	for (const struct gpuperf_fact *fact = event->facts; fact < event->facts + event->count;
	     fact++) {
		int err = 0;

		if (fact->kind < GPUPERF_FACT_PROCESS || fact->kind > GPUPERF_FACT_PROCESSES_READ)
			continue;
		if (fact->kind == GPUPERF_FACT_PROCESS || fact->kind == GPUPERF_FACT_CGROUP)
			err = name_process(processes, fact);
		if (err)
			return err;
		if (processes->nr_waiting == MAX_WAITING_FACTS)
			return gp_fail(E2BIG, "more than %d facts come before their reports",
				       MAX_WAITING_FACTS);
		if (!gp_extend(&processes->waiting, processes->nr_waiting))
			return gp_no_memory();
		processes->waiting[processes->nr_waiting++] = *fact;
	}
	return 0;
}

static uint64_t busiest_ns(const uint64_t *engine_ns)
{
	uint64_t ns = 0;

	for (int class = 0; class < GPUPERF_ENGINES; class++)
		ns = MAX(ns, engine_ns[class]);
	return ns;
}

static uint64_t total_ns(const uint64_t *engine_ns)
{
	uint64_t ns = 0;

	for (int class = 0; class < GPUPERF_ENGINES; class++)
		ns = add_capped(ns, engine_ns[class]);
	return ns;
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const struct process *)a)->public.name,
		      ((const struct process *)b)->public.name);
}

static int compare_use(const void *a, const void *b)
{
	const struct gpuperf_process *first = a, *second = b;
	uint64_t first_ns = total_ns(first->engine_ns), second_ns = total_ns(second->engine_ns);

	if (first_ns != second_ns)
		return first_ns < second_ns ? 1 : -1;
	return (first->id > second->id) - (first->id < second->id);
}

/* The means of their memory add up, as if they had all run at once. */
static size_t merge_namesakes(struct process *shown, size_t count)
{
	size_t kept = 0;

	qsort(shown, count, sizeof(*shown), compare_names);
	for (size_t i = 0; i < count; i++) {
		struct process next = shown[i], *last = shown + (kept ? kept - 1 : 0);

		next.byte_ns /= next.read_ns ?: 1;
		next.read_ns = !!next.read_ns;
		next.public.pid = 0;
		if (!kept || compare_names(last, &next)) {
			shown[kept++] = next;
			continue;
		}
		for (int class = 0; class < GPUPERF_ENGINES; class++)
			last->public.engine_ns[class] = add_capped(last->public.engine_ns[class],
								   next.public.engine_ns[class]);
		last->public.flags |= next.public.flags;
		last->byte_ns += next.byte_ns;
		last->read_ns |= next.read_ns;
	}
	return kept;
}

/* Busiest first. The program that was sampling has the GPU open only for that. */
static size_t choose_processes(const struct gp_processes *processes, struct process *shown)
{
	size_t count = 0;

	for (size_t i = 0; i < processes->count; i++) {
		const struct process *process = &processes->items[i];

		if (process->begun && (!(process->public.flags & GPUPERF_PROCESS_SELF) ||
				       total_ns(process->public.engine_ns)))
			shown[count++] = *process;
	}
	if (processes->results->query->flags & GPUPERF_QUERY_BY_NAME)
		count = merge_namesakes(shown, count);
	qsort(shown, count, sizeof(*shown), compare_use);
	return count;
}

static int engine_of_symbol(const char *symbol)
{
	if (strncmp(symbol, ENGINE_PREFIX, strlen(ENGINE_PREFIX)) != 0)
		return -1;
	for (int class = 0; class < GPUPERF_ENGINES; class++)
		if (!strcmp(symbol + strlen(ENGINE_PREFIX), gpuperf_engine_name(class)))
			return class;
	return -1;
}

/* A driver may add a long batch's time all at once, in the interval in which it ends. */
static long double percent_of_time(const struct gp_processes *processes, uint64_t ns)
{
	return 100.0L * MIN(ns, processes->read_ns) / processes->read_ns;
}

/* Returns the value's state. Sensors and counters are the whole GPU's, and are not shared out. */
static uint8_t measure_process(const struct gp_processes *processes, const struct process *process,
			       const char *symbol, long double *value)
{
	const uint64_t *engine_ns = process->public.engine_ns;
	int class = engine_of_symbol(symbol);

	if (!strcmp(symbol, "gpu.memory") && process->read_ns &&
	    process->public.flags & GPUPERF_PROCESS_HAS_MEMORY) {
		*value = process->byte_ns / process->read_ns;
		return GPUPERF_VALUE_EXACT;
	}
	if (!processes->read_ns || !(process->public.flags & GPUPERF_PROCESS_HAS_TIME))
		return GPUPERF_VALUE_UNMEASURED;

	if (!strcmp(symbol, "gpu.busy"))
		*value = percent_of_time(processes, busiest_ns(engine_ns));
	else if (!strcmp(symbol, ENGINE_PREFIX "time"))
		*value = total_ns(engine_ns);
	else if (class >= 0 && processes->engines >> class & 1)
		*value = percent_of_time(processes, engine_ns[class]);
	else
		return GPUPERF_VALUE_UNMEASURED;
	return GPUPERF_VALUE_AT_LEAST;
}

/* The GPU's busy time less that of the processes, unless it is only their sum. */
static uint8_t measure_rest(const struct gp_processes *processes,
			    const struct gpuperf_column *whole, long double *value)
{
	uint64_t engine_ns[GPUPERF_ENGINES] = { 0 };

	if (strcmp(whole->metric->symbol, "gpu.busy") != 0 || !processes->read_ns ||
	    !(whole->metric->flags & GPUPERF_METRIC_REAL) || !GPUPERF_HAS_VALUE(whole->states[0]) ||
	    whole->states[0] == GPUPERF_VALUE_AT_LEAST)
		return GPUPERF_VALUE_UNMEASURED;

	for (size_t i = 0; i < processes->count; i++)
		for (int class = 0; class < GPUPERF_ENGINES; class++)
			engine_ns[class] = add_capped(engine_ns[class],
						      processes->items[i].public.engine_ns[class]);
	*value = MAX(whole->values[0].real - percent_of_time(processes, busiest_ns(engine_ns)), 0);
	return GPUPERF_VALUE_AT_MOST;
}

static void fill_column(const struct gp_processes *processes, const struct gpuperf_column *whole,
			size_t index, size_t height)
{
	const struct table *table = &processes->table;
	size_t first = index * height;

	table->columns[index] = *whole;
	table->columns[index].values = table->values + first;
	table->columns[index].states = table->states + first;
	table->columns[index].shares = table->shares + first;
	table->columns[index].covered_ns = table->covered_ns + first;
	table->values[first] = whole->values[0];
	table->states[first] = whole->states[0];
	table->shares[first] = whole->shares[0];
	table->covered_ns[first] = whole->covered_ns[0];

	for (size_t row = 1, at = first + 1; row < height; row++, at++) {
		long double value = 0;

		table->states[at] = row + 1 == height ? measure_rest(processes, whole, &value) :
				    measure_process(processes, &table->shown[row - 1],
						    whole->metric->symbol, &value);
		if (!GPUPERF_HAS_VALUE(table->states[at]))
			continue;
		if (whole->metric->flags & GPUPERF_METRIC_REAL)
			table->values[at].real = (double)value;
		else
			table->values[at].integer = (uint64_t)MIN(value + 0.5L, UINT64_MAX);
		table->shares[at] = 1;
		table->covered_ns[at] = processes->read_ns;
		table->rows[row].problems |= gp_problem(table->states[at]);
	}
}

static void fill_rows(const struct table *table, const struct gpuperf_row *whole, size_t height)
{
	table->rows[0] = *whole;
	for (size_t row = 1; row < height; row++) {
		bool rest = row + 1 == height;

		table->processes[row] = rest ? NULL : &table->shown[row - 1].public;
		table->rows[row] = (struct gpuperf_row){
			whole->start_ns, whole->end_ns, whole->measured_ns, whole->measured_ns,
			whole->reports,
			.owner = rest ? GPUPERF_OWNER_UNKNOWN : GPUPERF_OWNER_PROCESS,
		};
	}
}

static bool allocate_table(struct table *table, size_t width, size_t height)
{
	size_t cells = width * height + 1;

	table->rows = calloc(height, sizeof(*table->rows));
	table->processes = (const struct gpuperf_process **)calloc(height, sizeof(void *));
	table->columns = calloc(width + 1, sizeof(*table->columns));
	table->values = calloc(cells, sizeof(*table->values));
	table->states = calloc(cells, sizeof(*table->states));
	table->shares = calloc(cells, sizeof(*table->shares));
	table->covered_ns = calloc(cells, sizeof(*table->covered_ns));
	return table->rows && table->processes && table->columns && table->values &&
	       table->states && table->shares && table->covered_ns;
}

static void tell_of_limits(const struct gp_processes *processes, size_t count)
{
	const struct gp_results *results = processes->results;

	if (count)
		gp_results_notice(results, gpuperf_state_advice(GPUPERF_VALUE_AT_LEAST,
								results->samplings[0]));
	if (processes->partial)
		gp_results_notice(results,
				  "some processes could not be measured; that takes root, outside any container, and for i915 Linux 6.5");
}

int gp_processes_add_rows(struct gp_processes *processes, struct gpuperf_result *result)
{
	struct table *table = &processes->table;
	size_t height;

	count_facts_until(processes, result->rows->end_ns);
	processes->has_delivered = true;
	release_table(table);
	table->shown = calloc(processes->count + 1, sizeof(*table->shown));
	height = table->shown ? choose_processes(processes, table->shown) + 2 : 0;
	if (height * result->nr_columns > MAX_VALUES)
		return gp_fail(E2BIG, "the processes have more than %lu values; name some metrics",
			       MAX_VALUES);
	if (!height || !allocate_table(table, result->nr_columns, height))
		return gp_no_memory();

	fill_rows(table, result->rows, height);
	for (size_t i = 0; i < result->nr_columns; i++)
		fill_column(processes, &result->columns[i], i, height);
	result->rows = table->rows;
	result->nr_rows = height;
	result->columns = table->columns;
	result->processes = table->processes;
	tell_of_limits(processes, height - 2);
	return 0;
}
