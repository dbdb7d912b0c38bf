// SPDX-License-Identifier: MIT

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "engines.h"

/* The rate of cycles is left alone once it is known to one part in this many. */
#define RATE_PRECISION 2000

static struct gp_engine *find_or_add_engine(struct gp_engines *engines, const char *name)
{
	struct gp_engine *engine;

	for (engine = engines->items; engine < engines->items + engines->count; engine++)
		if (!strncmp(engine->name, name, sizeof(engine->name) - 1))
			return engine;
	if (engines->count == GP_MAX_ENGINES)
		return NULL;

	engines->count++;
	snprintf(engine->name, sizeof(engine->name), "%s", name);
	engine->class = gp_engine_class(name);
	engines->classes |= 1U << engine->class;
	return engine;
}

/*
 * This takes the shortest time that can lie between two readings. So a cycle is never taken to be
 * longer than it is, and times stay lower bounds while the figure improves.
 */
static void measure_cycle(struct gp_engine *engine, uint64_t cycles, struct gp_bracket read)
{
	uint64_t least_ns = read.before_ns - MIN(read.before_ns, engine->first.after_ns);
	uint64_t most_ns = read.after_ns - engine->first.before_ns;
	bool follows = engine->first_cycles && cycles >= engine->last_cycles;

	if (follows && !engine->rate_settled && cycles > engine->first_cycles) {
		double ns = (double)least_ns / (double)(cycles - engine->first_cycles);

		engine->ns_per_cycle = MAX(engine->ns_per_cycle, ns);
		engine->rate_settled = most_ns - least_ns <= least_ns / RATE_PRECISION;
	}
	/* A first reading that was interrupted would spoil every figure. */
	if (!follows || read.after_ns - read.before_ns <
			(engine->first.after_ns - engine->first.before_ns) / 4) {
		engine->first_cycles = cycles;
		engine->first = read;
	}
	engine->last_cycles = cycles;
}

void gp_engines_interrupt(struct gp_engines *engines)
{
	for (size_t i = 0; i < engines->count; i++)
		engines->items[i].first_cycles = 0;
}

/* Nanoseconds of the whole class for each of the driver's units; 0 if that is not yet known. */
static double unit_ns(const struct gp_engine *engine, const struct gp_fdinfo_engine *given)
{
	double ns = given->has_ns ? 1 : given->max_hz ? (double)NS_PER_S / (double)given->max_hz :
							engine->ns_per_cycle;

	return ns / (double)(given->capacity ?: 1);
}

/* Returns the gain. A total may dip for a while, and then the highest stands. */
static uint64_t count_engine(struct gp_client_time *time, size_t index, uint64_t total,
			     double each_ns, struct gp_bracket read)
{
	uint64_t before_ns = time->counted_ns[index];
	uint64_t since_ns = time->opened_after_ns ?: time->first_read_ns ?: read.before_ns;
	double ns, most_ns = (double)(read.after_ns - since_ns);

	if (!time->first_read_ns && !time->opened_after_ns) {
		time->base[index] = total;
		time->highest[index] = total;
	}
	total = MAX(total, time->highest[index]);
	time->highest[index] = total;
	if (each_ns <= 0)
		return 0;

	ns = MIN((double)(total - time->base[index]) * each_ns, 0x1p62);
	/*
	 * More than it can have had. Either it is older than it seemed, so count from here; or a
	 * batch that began before the first reading has been added whole.
	 */
	if (ns > most_ns) {
		ns = !before_ns && time->opened_after_ns ? 0 : most_ns;
		time->base[index] = total - MIN(total, (uint64_t)(ns / each_ns));
	}
	time->counted_ns[index] = MAX(before_ns, (uint64_t)ns);
	return time->counted_ns[index] - before_ns;
}

bool gp_engines_count(struct gp_engines *engines, struct gp_client_time *time,
		      const struct gp_fdinfo *info, struct gp_bracket read,
		      uint64_t gain_ns[GPUPERF_ENGINES])
{
	uint64_t busiest_ns[GPUPERF_ENGINES] = { 0 };
	bool has_time = false;

	for (size_t i = 0; i < info->nr_engines; i++) {
		const struct gp_fdinfo_engine *given = &info->engines[i];
		struct gp_engine *engine;
		uint64_t ns;

		if (!given->has_ns &&
		    !(given->has_cycles && (given->total_cycles || given->max_hz)))
			continue;
		engine = find_or_add_engine(engines, given->name);
		if (!engine)
			continue;
		if (given->total_cycles)
			measure_cycle(engine, given->total_cycles, read);
		ns = count_engine(time, engine - engines->items,
				  given->has_ns ? given->ns : given->cycles, unit_ns(engine, given),
				  read);
		busiest_ns[engine->class] = MAX(busiest_ns[engine->class], ns);
		has_time = true;
	}
	for (int class = 0; class < GPUPERF_ENGINES; class++)
		gain_ns[class] += busiest_ns[class];
	time->first_read_ns = time->first_read_ns ?: read.before_ns;
	return has_time;
}
