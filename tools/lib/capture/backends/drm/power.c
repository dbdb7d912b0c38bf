// SPDX-License-Identifier: MIT
/*
 * Reading a sensor, or fdinfo under xe, wakes the GPU and restarts its autosuspend timer. So a
 * GPU that sleeps is not read, and one that was found idle gets a rest that outlasts the timer.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "common/attribute.h"
#include "power.h"

/* For the driver to finish with its last job, and to get as far as "suspending". */
#define REST_MARGIN_NS (200 * NS_PER_MS)

/* A shorter pause may lie between two frames. */
#define LEAST_IDLE_NS (100 * NS_PER_MS)

/* Returns -1 if there is no such number. */
static long long read_number(const struct gp_power *power, const char *name)
{
	char text[32];

	if (gp_attribute_read(text, sizeof(text), "%s/%s", power->folder, name))
		return -1;
	return strtoll(text, NULL, 10);
}

/* A negative delay forbids suspend. */
static uint64_t autosuspend_delay_ns(const struct gp_power *power)
{
	long long ms = read_number(power, "autosuspend_delay_ms");

	return ms > 0 ? ms * NS_PER_MS : 0;
}

/* Following sysfs's links is most of what a reading costs, so that is done once. */
void gp_power_bind(struct gp_power *power, const struct gp_card *card)
{
	char path[PATH_MAX];

	*power = (struct gp_power){ 0 };
	if (!card)
		return;
	snprintf(path, sizeof(path), "%s/device/power", card->path);
	if (!realpath(path, power->folder))
		memcpy(power->folder, path, sizeof(path));
}

struct gp_power_span gp_power_check(struct gp_power *power, uint64_t elapsed_ns, bool held)
{
	const long long active_before_ns = power->active_ns, suspended_ms = power->suspended_ms;
	const bool was_asleep = power->asleep, was_known = power->known;
	struct gp_power_span span = { 0 };
	uint64_t active_ns;
	char status[16];

	if (held && was_known && !was_asleep &&
	    read_number(power, "runtime_suspended_time") == suspended_ms) {
		power->active_ns += (long long)elapsed_ns;
		return span;
	}

	gp_attribute_read(status, sizeof(status), "%s/runtime_status", power->folder);
	power->asleep = !strcmp(status, "suspended") || !strcmp(status, "suspending") ||
			!strcmp(status, "resuming");
	power->suspended_ms = read_number(power, "runtime_suspended_time");
	power->active_ns = read_number(power, "runtime_active_time") * (long long)NS_PER_MS;
	power->known = true;

	span.slept = was_known &&
		     (power->asleep || was_asleep || power->suspended_ms != suspended_ms);
	if (!span.slept)
		return span;

	active_ns = MAX(power->active_ns - active_before_ns, 0);
	span.asleep_ns = elapsed_ns - MIN(active_ns, elapsed_ns);
	if (!was_asleep || (power->asleep && active_ns))
		span.idle_ns = autosuspend_delay_ns(power);
	power->worked_ns = 0;
	power->rest_until_ns = 0;
	power->rests = 0;
	return span;
}

/* While something else holds the GPU, the timer is not running. Not every kernel tells that. */
bool gp_power_allows_reading(const struct gp_power *power, uint64_t now_ns)
{
	return now_ns >= power->rest_until_ns || read_number(power, "runtime_usage") > 0;
}

bool gp_power_is_unused(const struct gp_power *power)
{
	return !read_number(power, "runtime_usage");
}

static bool can_suspend(const struct gp_power *power)
{
	char control[16], status[16];

	gp_attribute_read(control, sizeof(control), "%s/control", power->folder);
	gp_attribute_read(status, sizeof(status), "%s/runtime_status", power->folder);
	return !strcmp(control, "auto") && !strcmp(status, "active");
}

void gp_power_note_reading(struct gp_power *power, bool idle)
{
	uint64_t now_ns = gp_clock_ns(CLOCK_MONOTONIC), delay_ns, rest_ns;

	if (!idle || !power->worked_ns)
		power->worked_ns = now_ns;
	if (now_ns - power->worked_ns < LEAST_IDLE_NS || !can_suspend(power)) {
		power->rest_until_ns = 0;
		power->rests = 0;
		return;
	}
	/* The kernel lets the timer run a quarter late. */
	delay_ns = autosuspend_delay_ns(power);
	rest_ns = delay_ns + delay_ns / 4 + REST_MARGIN_NS;
	/* If a whole rest was not enough, another monitor's readings may fall in between ours. */
	power->rests += now_ns >= power->rest_until_ns;
	power->rest_until_ns = now_ns + MIN(power->rests, 3) * rest_ns;
}
