// SPDX-License-Identifier: MIT

#include <math.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#include <gpuperf/metrics.h>

#include "base/clock.h"
#include "usage.h"

#define CLASS(name) (1U << GPUPERF_ENGINE_##name)

/* RC6 comes in whole milliseconds, by another clock, so it can seem to outrun ours by this much. */
#define RC6_ERROR_NS (3.0 * NS_PER_MS)
/* Even a busy GPU pauses between frames. */
#define RC6_OVERDUE_NS (200 * NS_PER_MS)
/* A GPU is idle if it is busy for no more than this part of the time, our own readings aside. */
#define IDLE_SHARE 50

/* What cannot be learnt from a driver's files. The last row stands for any other. */
static const struct gp_graphics_driver {
	const char *name;
	uint32_t engines;		/* that all its GPUs have */
	bool omits_zero;		/* fdinfo leaves out an engine until it is used */
	bool quiet_fdinfo;		/* reading that leaves the GPU alone */
} drivers[] = {
	{ "amdgpu", CLASS(RENDER) | CLASS(COMPUTE) | CLASS(COPY) | CLASS(VIDEO), true, true },
	{ "i915", CLASS(RENDER), false, true },
	{ "xe", CLASS(COPY) },
	{ NULL },
};

static void forget_running_totals(struct gp_usage *usage)
{
	for (size_t i = 0; i < GP_READINGS; i++)
		usage->totals[i] = NAN;
	usage->rc6_held_off = false;
	gp_engines_interrupt(&usage->clients.engines);
}

/* sysfs gives a folder a new inode each time that it is made. */
static ino_t folder_inode(const struct gp_card *card)
{
	struct stat status;

	return stat(card->path, &status) ? 0 : status.st_ino;
}

bool gp_usage_is_bound(const struct gp_usage *usage)
{
	return usage->public.state != GPUPERF_USAGE_GONE && usage->card_inode &&
	       usage->card_inode == folder_inode(&usage->card);
}

int gp_usage_bind(struct gp_usage *usage, const struct gp_card *card)
{
	usage->public.state = card ? GPUPERF_USAGE_AWAKE : GPUPERF_USAGE_GONE;
	gp_power_bind(&usage->power, card);
	usage->busy_pending_ns = 0;
	usage->engines_pending_ns = 0;
	usage->unknown_ns = 0;
	usage->slept = false;
	forget_running_totals(usage);
	if (!card)
		return 0;

	usage->card = *card;
	usage->card_inode = folder_inode(card);
	usage->public.driver = usage->card.driver;
	usage->public.card = usage->card.name;
	usage->driver = drivers;
	while (usage->driver->name && strcmp(usage->driver->name, card->driver) != 0)
		usage->driver++;
	return gp_sensors_find(&usage->sensors, card);
}

void gp_usage_release(struct gp_usage *usage)
{
	gp_clients_release(&usage->clients);
	gp_sensors_release(&usage->sensors);
}

/* What a running total has gained, and in *@ns over how long; NaN if that is not known. */
static double read_gain(struct gp_usage *usage, unsigned int reading, uint64_t *ns)
{
	double total = gp_sensors_read(&usage->sensors, reading);
	double gain = total - usage->totals[reading];
	uint64_t now_ns = gp_clock_ns(CLOCK_MONOTONIC);

	*ns = now_ns - usage->totals_ns[reading];
	usage->totals[reading] = total;
	usage->totals_ns[reading] = now_ns;
	return gain >= 0 ? gain : NAN;
}

/* What RC6 says of the time since the last reading. */
struct rc6_reading {
	double share;		/* for which the busiest GT was out of it, or NaN */
	double work_ns;		/* the longest that any was, of those that were in it at all */
};

/*
 * A profiler's stream keeps a GT out of RC6, and so does xe in some of Linux 6.12, which leaks a
 * forcewake at its first resume. Full load looks the same, so it takes more to tell.
 */
static void judge_rc6(struct gp_usage *usage, double gain_ns, uint64_t ns)
{
	usage->rc6_absent_ns = gain_ns == 0 ? usage->rc6_absent_ns + ns : 0;
	if (!usage->rc6_absent_ns)
		usage->rc6_held_off = false;
	else if (usage->rc6_absent_ns >= RC6_OVERDUE_NS && !usage->rc6_held_off)
		usage->rc6_held_off = usage->public.all_seen || gp_power_is_unused(&usage->power);
}

static struct rc6_reading read_rc6(struct gp_usage *usage)
{
	char *const *paths = &usage->sensors.paths[GP_READING_RC6];
	struct rc6_reading most = { 0 };

	for (unsigned int gt = 0; gt < GP_MAX_GTS && paths[gt]; gt++) {
		uint64_t ns;
		double gain_ns = read_gain(usage, GP_READING_RC6 + gt, &ns);
		double awake_ns = (double)ns - gain_ns - usage->rc6_excess_ns[gt];
		double share = awake_ns / (double)ns;

		if (!gt)
			judge_rc6(usage, gain_ns, ns);
		/* A GT after the first that has never counted any has no such state. */
		if (gt && usage->totals[GP_READING_RC6 + gt] == 0)
			continue;
		/* A counter that was reset looks as if it had wrapped. */
		if (isnan(awake_ns) || awake_ns < -(double)NS_PER_S)
			most.share = NAN;
		else if (share > most.share)
			most.share = share;
		if (gain_ns > 0)
			most.work_ns = fmax(most.work_ns, awake_ns);
		usage->rc6_excess_ns[gt] = fmin(fmax(-awake_ns, 0), RC6_ERROR_NS);
	}
	return most;
}

static void add_busy_time(struct gp_usage *usage, uint64_t busy_ns, uint64_t measured_ns)
{
	usage->public.busy_ns += busy_ns;
	usage->public.busy_measured_ns += measured_ns;
	usage->busy_pending_ns = 0;
	usage->unknown_ns = 0;
	usage->slept = false;
}

/*
 * RC6 stops or restarts in a suspend. All that is known then is how long the GPU was not asleep.
 * It is read some time into a refresh, so its spans are not ours, and only its share carries over.
 */
static void count_busy_by_rc6(struct gp_usage *usage, double share)
{
	if (usage->slept)
		add_busy_time(usage, usage->unknown_ns, usage->busy_pending_ns);
	else if (isnan(share))
		add_busy_time(usage, 0, 0);
	else
		add_busy_time(usage, llround(share * (double)usage->busy_pending_ns),
			      usage->busy_pending_ns);
}

/* A reading of the moment stands for the time since the last refresh, and not for a whole rest. */
static void count_busy_by_sensor(struct gp_usage *usage, uint64_t elapsed_ns)
{
	double share = usage->power.asleep ? NAN :
		       gp_sensors_read(&usage->sensors, GP_READING_BUSY);
	uint64_t read_ns = share >= 0 && share <= 1 ? MIN(elapsed_ns, usage->unknown_ns) : 0;

	add_busy_time(usage, read_ns ? llround(share * (double)read_ns) : 0,
		      usage->busy_pending_ns - usage->unknown_ns + read_ns);
}

static uint32_t best_busy_state(const struct gp_usage *usage, unsigned int flags)
{
	if (usage->sensors.paths[GP_READING_BUSY])
		return GPUPERF_VALUE_EXACT;
	if (usage->sensors.paths[GP_READING_RC6] && !usage->rc6_held_off &&
	    !(flags & GP_USAGE_HELD_AWAKE))
		return GPUPERF_VALUE_AT_MOST;
	return usage->public.all_seen ? GPUPERF_VALUE_AT_LEAST : GPUPERF_VALUE_UNMEASURED;
}

static void read_sensors(struct gp_usage *usage, uint64_t elapsed_ns)
{
	struct gpuperf_usage *public = &usage->public;
	double *watts = &public->sensors[GPUPERF_SENSOR_POWER];
	uint64_t ns;
	double joules = read_gain(usage, GP_READING_ENERGY, &ns);

	for (unsigned int sensor = 0; sensor < GPUPERF_SENSORS; sensor++)
		public->sensors[sensor] = gp_sensors_read(&usage->sensors, sensor);

	if (usage->sensors.paths[GP_READING_ENERGY]) {
		*watts = joules * NS_PER_S / (double)ns;
	} else {
		ns = elapsed_ns;
		joules = *watts * (double)ns / NS_PER_S;
	}
	if (joules >= 0) {
		public->joules += joules;
		public->energy_measured_ns += ns;
	}
}

/* Returns 0 or a negative errno, and in *@busiest_ns the gain of the busiest class. */
static int update_processes(struct gp_usage *usage, struct gp_scan *scan,
			    enum gp_clients_action action, uint64_t *busiest_ns)
{
	struct gpuperf_usage *public = &usage->public;
	const struct gp_clients *clients = &usage->clients;
	const struct gp_card *card = public->state == GPUPERF_USAGE_GONE ? NULL : &usage->card;
	int ret = gp_clients_update(&usage->clients, scan, card, action, usage->driver->omits_zero);

	public->processes = clients->listed;
	public->nr_processes = clients->nr_listed;
	public->engines = usage->driver->engines | clients->engines.classes;
	public->all_seen = scan->all_seen && !clients->lacks_time;
	if (ret || action == GP_CLIENTS_LIST)
		return ret;

	for (int class = 0; class < GPUPERF_ENGINES; class++) {
		uint64_t ns = 0;

		for (size_t i = 0; i < clients->nr_listed; i++)
			ns += clients->listed[i]->gain_ns[class];
		public->engine_ns[class] += ns;
		*busiest_ns = MAX(*busiest_ns, ns);
	}
	if (public->busy_state == GPUPERF_VALUE_AT_LEAST && public->all_seen)
		add_busy_time(usage, *busiest_ns, usage->engines_pending_ns);
	usage->processes_busy_ns += *busiest_ns;
	public->engine_measured_ns += usage->engines_pending_ns;
	usage->engines_pending_ns = 0;
	return 0;
}

/* Account for the time since the last refresh, as far as that takes no reading. */
static void pass_time(struct gp_usage *usage, unsigned int flags, uint64_t elapsed_ns)
{
	struct gp_power_span span = gp_power_check(&usage->power, elapsed_ns,
						   flags & GP_USAGE_HELD_AWAKE);

	usage->public.watched_ns += elapsed_ns;
	usage->public.asleep_ns += span.asleep_ns;
	usage->busy_pending_ns += elapsed_ns;
	usage->engines_pending_ns += elapsed_ns;
	usage->unknown_ns += elapsed_ns - span.asleep_ns;
	usage->unknown_ns -= MIN(usage->unknown_ns, span.idle_ns);
	usage->slept |= span.slept;
	if (span.slept)
		forget_running_totals(usage);
}

/* Returns for how long the GPU is known to have worked, whoever for. */
static uint64_t count_busy(struct gp_usage *usage, unsigned int flags, uint64_t elapsed_ns)
{
	struct gpuperf_usage *public = &usage->public;
	struct rc6_reading rc6 = { NAN };
	uint64_t before_ns = public->busy_ns;

	if (!usage->power.asleep && !(flags & GP_USAGE_HELD_AWAKE))
		rc6 = read_rc6(usage);
	public->busy_state = best_busy_state(usage, flags);
	if (public->busy_state == GPUPERF_VALUE_EXACT) {
		count_busy_by_sensor(usage, elapsed_ns);
		return public->busy_ns - before_ns;
	}
	if (public->busy_state == GPUPERF_VALUE_AT_MOST)
		count_busy_by_rc6(usage, rc6.share);
	else
		add_busy_time(usage, 0, 0);
	return (uint64_t)rc6.work_ns;
}

static int read_gpu(struct gp_usage *usage, struct gp_scan *scan, unsigned int flags,
		    uint64_t elapsed_ns)
{
	uint64_t start_ns = gp_clock_ns(CLOCK_MONOTONIC), clients_ns = 0;
	uint64_t noise_ns = usage->busy_pending_ns / IDLE_SHARE + usage->reading_cost_ns +
			    NS_PER_MS;
	/* xe's fdinfo takes the GT out of RC6, and so comes last. */
	uint64_t work_ns = count_busy(usage, flags, elapsed_ns);
	int ret;

	read_sensors(usage, elapsed_ns);
	ret = update_processes(usage, scan, GP_CLIENTS_READ, &clients_ns);
	usage->reading_cost_ns = gp_clock_ns(CLOCK_MONOTONIC) - start_ns;
	if (!(flags & GP_USAGE_HELD_AWAKE))
		gp_power_note_reading(&usage->power, !clients_ns && work_ns <= noise_ns);
	return ret;
}

/* Where fdinfo costs nothing, it shows when the rest can end. */
static int leave_gpu_alone(struct gp_usage *usage, struct gp_scan *scan)
{
	uint64_t clients_ns = 0;
	int ret = update_processes(usage, scan,
				   usage->driver->quiet_fdinfo ? GP_CLIENTS_READ : GP_CLIENTS_LIST,
				   &clients_ns);

	if (clients_ns)
		gp_power_note_reading(&usage->power, false);
	return ret;
}

int gp_usage_refresh(struct gp_usage *usage, struct gp_scan *scan, unsigned int flags)
{
	struct gpuperf_usage *public = &usage->public;
	uint64_t now_ns = gp_clock_ns(CLOCK_MONOTONIC), clients_ns = 0;
	uint64_t elapsed_ns = usage->power.known ? now_ns - public->time_ns : 0;

	public->time_ns = now_ns;
	for (unsigned int sensor = 0; sensor < GPUPERF_SENSORS; sensor++)
		public->sensors[sensor] = NAN;
	if (public->state == GPUPERF_USAGE_GONE)
		return update_processes(usage, scan, GP_CLIENTS_LIST, &clients_ns);

	public->all_seen = scan->all_seen && !usage->clients.lacks_time;
	pass_time(usage, flags, elapsed_ns);
	if (usage->power.asleep) {
		public->state = GPUPERF_USAGE_ASLEEP;
		public->sensors[GPUPERF_SENSOR_FREQUENCY] = 0;
		count_busy(usage, flags, elapsed_ns);
		return update_processes(usage, scan, GP_CLIENTS_LIST_ASLEEP, &clients_ns);
	}
	if (flags & GP_USAGE_NO_REST || gp_power_allows_reading(&usage->power, now_ns)) {
		public->state = GPUPERF_USAGE_AWAKE;
		return read_gpu(usage, scan, flags, elapsed_ns);
	}
	public->state = GPUPERF_USAGE_IDLE;
	return leave_gpu_alone(usage, scan);
}
