// SPDX-License-Identifier: GPL-2.0-only
/* Clocks and the scripted workload, in closed form so that idle time is free. */
#include "internal.h"

#define DEFAULT_GPU_MHZ		1000
#define DEFAULT_LOAD		75
#define DEFAULT_CONTEXT		0x80
#define DEFAULT_IP		0x1000

/* Each change of phase is an event, so their rate needs a bound. */
#define MIN_PHASE_NS		MODEL_US
#define MAX_PHASE_NS		(1000000 * MODEL_SECOND)

u64 model_clock_read(const struct model_clock *clock, u64 ns)
{
	ns -= clock->ns;
	return clock->ticks + ns / MODEL_SECOND * clock->hz +
	       ns % MODEL_SECOND * clock->hz / MODEL_SECOND;
}

u64 model_clock_time(const struct model_clock *clock, u64 ticks)
{
	if (!clock->hz)
		return MODEL_NEVER;

	ticks -= clock->ticks;
	return clock->ns + ticks / clock->hz * MODEL_SECOND +
	       (ticks % clock->hz * MODEL_SECOND + clock->hz - 1) / clock->hz;
}

/* An unchanged rate keeps the fraction of a tick that has built up. */
void model_clock_tune(struct model_clock *clock, u64 ns, u64 hz)
{
	if (hz != clock->hz)
		*clock = (struct model_clock){ ns, model_clock_read(clock, ns), hz };
}

u64 model_drifted(const struct model *m, u64 hz)
{
	return hz + (s64)hz * (s64)m->knobs.drift_ppm / 1000000;
}

/* Finds the present phase, its end, and the busy time since the script began. */
static const struct model_phase *current_phase(const struct model *m, u64 *end_ns, u64 *busy_ns)
{
	const struct model_workload *w = &m->workload;
	const struct model_phase *phase = w->phases;
	u64 ns = m->now - w->start_ns, work = 0;

	if (w->cycle_ns) {
		work = ns / w->cycle_ns * w->cycle_work;
		ns %= w->cycle_ns;
	}
	for (; phase->ns && ns >= phase->ns; phase++) {
		work += phase->ns * phase->load;
		ns -= phase->ns;
	}
	*end_ns = phase->ns ? m->now - ns + phase->ns : MODEL_NEVER;
	*busy_ns = (work + ns * phase->load) / 100;
	return phase;
}

static u64 busy_time(const struct model *m)
{
	u64 end_ns, busy_ns;

	current_phase(m, &end_ns, &busy_ns);
	return busy_ns;
}

const struct model_phase *model_phase(const struct model *m, u64 *end_ns)
{
	u64 busy_ns;

	return current_phase(m, end_ns, &busy_ns);
}

u64 model_clocks(const struct model *m)
{
	return model_clock_read(&m->workload.clocks, m->now);
}

u64 model_busy_clocks(const struct model *m)
{
	return model_clock_read(&m->workload.busy, busy_time(m));
}

s64 model_noise(const struct model *m, u64 counter, u64 gain, u64 most)
{
	u64 reach = model_scale(gain, (m->knobs.noise << 32) / 100);
	u64 dice = model_hash(model_hash(model_hash(m->knobs.seed) + m->now) + counter);

	/* The reach shrinks on both sides, so that the mean stays. */
	reach = model_min(reach, most - model_min(most, gain));
	return dice % (2 * reach + 1) - reach;
}

void model_workload_tune(struct model *m)
{
	u64 hz = m->knobs.gated ? 0 : m->knobs.gpu_mhz * 1000000;

	model_clock_tune(&m->workload.clocks, m->now, hz);
	model_clock_tune(&m->workload.busy, busy_time(m), hz);
}

/* Starts the script anew. The caller then adds its phases. */
static void restart_script(struct model *m)
{
	struct model_workload *w = &m->workload;

	/* Both restart here, so that at full load they round alike. */
	w->busy = (struct model_clock){ 0, model_busy_clocks(m), w->busy.hz };
	w->clocks = (struct model_clock){ m->now, model_clocks(m), w->clocks.hz };

	w->start_ns = m->now;
	w->cycle_ns = 0;
	w->cycle_work = 0;
}

static void add_phase(struct model_workload *w, unsigned int index, struct model_phase phase)
{
	w->phases[index] = phase;
	w->cycle_ns = phase.ns ? w->cycle_ns + phase.ns : 0;
	w->cycle_work += phase.ns * phase.load;
}

static struct model_phase steady_phase(u64 load)
{
	return (struct model_phase){ .load = load, .context = DEFAULT_CONTEXT, .ip = DEFAULT_IP };
}

/* "LENGTH:LOAD[:CONTEXT[:IP]]" */
static bool parse_phase(const char *text, struct model_phase *phase, bool last)
{
	u64 *fields[] = { &phase->ns, &phase->load, &phase->context, &phase->ip };
	const char *parts[MODEL_COUNT(fields)];
	unsigned int count;
	char copy[80];

	if (!model_copy(copy, sizeof(copy), text))
		return false;

	*phase = steady_phase(0);
	count = model_split(copy, ':', parts, MODEL_COUNT(parts));
	for (unsigned int i = 0; i < count; i++)
		if (!model_parse(parts[i], fields[i]))
			return false;

	if (count < 2 || phase->load > 100 || phase->context >> 32)
		return false;
	return phase->ns ? phase->ns >= MIN_PHASE_NS && phase->ns <= MAX_PHASE_NS : last;
}

static void run_steadily(struct model *m, u64 load)
{
	restart_script(m);
	add_phase(&m->workload, 0, steady_phase(load));
}

static bool run_named_workload(struct model *m, const char *name)
{
	static const struct {
		const char *name;
		enum model_bound bound;
		u64 load;
	} named[] = {
		{ "mixed", MODEL_MIXED, DEFAULT_LOAD },
		{ "alu", MODEL_ALU, 98 },
		{ "memory", MODEL_MEMORY, 98 },
		{ "latency", MODEL_LATENCY, 98 },
		{ "idle", MODEL_MIXED, 4 },
	};

	for (unsigned int i = 0; i < MODEL_COUNT(named); i++) {
		if (model_same(name, named[i].name)) {
			m->workload.bound = named[i].bound;
			run_steadily(m, named[i].load);
			return true;
		}
	}
	return false;
}

enum model_status model_set_workload(struct model *m, struct model_request *request)
{
	const char *parts[MODEL_MAX_PHASES];
	unsigned int count = model_split(request->text, '/', parts, MODEL_MAX_PHASES);
	struct model_phase phase;

	if (count == 1 && run_named_workload(m, parts[0]))
		return MODEL_OK;
	for (unsigned int i = 0; i < count; i++)
		if (!parse_phase(parts[i], &phase, i == count - 1))
			return MODEL_BAD_VALUE;

	restart_script(m);
	for (unsigned int i = 0; i < count; i++) {
		parse_phase(parts[i], &phase, true);
		add_phase(&m->workload, i, phase);
	}
	return MODEL_OK;
}

enum model_status model_set_load(struct model *m, struct model_request *request)
{
	run_steadily(m, request->value);
	return MODEL_OK;
}

void model_workload_init(struct model *m)
{
	m->knobs.gpu_mhz = DEFAULT_GPU_MHZ;
	m->workload.phases[0] = steady_phase(DEFAULT_LOAD);
	m->workload.start_ns = m->now;
}
