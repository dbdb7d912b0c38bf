// SPDX-License-Identifier: MIT
/*
 * Reading a sensor, or fdinfo under xe, wakes the GPU and restarts its autosuspend timer. So a
 * GPU that sleeps is not read, and one that was found idle gets a rest that outlasts the timer.
 */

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
static long long read_number(const struct gp_card *card, const char *name)
{
	char text[32];

	if (gp_attribute_read(text, sizeof(text), "%s/device/power/%s", card->path, name))
		return -1;
	return strtoll(text, NULL, 10);
}

/* A negative delay forbids suspend. */
static uint64_t autosuspend_delay_ns(const struct gp_card *card)
{
	long long ms = read_number(card, "autosuspend_delay_ms");

	return ms > 0 ? ms * NS_PER_MS : 0;
}

struct gp_power_span gp_power_check(struct gp_power *power, const struct gp_card *card,
				    uint64_t elapsed_ns)
{
	const struct gp_power before = *power;
	struct gp_power_span span = { 0 };
	uint64_t active_ns;
	char status[16];

	gp_attribute_read(status, sizeof(status), "%s/device/power/runtime_status", card->path);
	power->asleep = !strcmp(status, "suspended") || !strcmp(status, "suspending") ||
			!strcmp(status, "resuming");
	power->suspended_ms = read_number(card, "runtime_suspended_time");
	power->active_ms = read_number(card, "runtime_active_time");
	power->known = true;

	span.slept = before.known &&
		     (power->asleep || before.asleep || power->suspended_ms != before.suspended_ms);
	if (!span.slept)
		return span;

	active_ns = MAX(power->active_ms - before.active_ms, 0) * NS_PER_MS;
	span.asleep_ns = elapsed_ns - MIN(active_ns, elapsed_ns);
	if (!before.asleep || (power->asleep && active_ns))
		span.idle_ns = autosuspend_delay_ns(card);
	power->worked_ns = 0;
	power->rest_until_ns = 0;
	power->rests = 0;
	return span;
}

/* While something else holds the GPU, the timer is not running. Not every kernel tells that. */
bool gp_power_allows_reading(const struct gp_power *power, const struct gp_card *card,
			     uint64_t now_ns)
{
	return now_ns >= power->rest_until_ns || read_number(card, "runtime_usage") > 0;
}

bool gp_power_is_unused(const struct gp_card *card)
{
	return !read_number(card, "runtime_usage");
}

static bool can_suspend(const struct gp_card *card)
{
	char control[16], status[16];

	gp_attribute_read(control, sizeof(control), "%s/device/power/control", card->path);
	gp_attribute_read(status, sizeof(status), "%s/device/power/runtime_status", card->path);
	return !strcmp(control, "auto") && !strcmp(status, "active");
}

void gp_power_note_reading(struct gp_power *power, const struct gp_card *card, bool idle)
{
	uint64_t now_ns = gp_clock_ns(CLOCK_MONOTONIC), delay_ns, rest_ns;

	if (!idle || !power->worked_ns)
		power->worked_ns = now_ns;
	if (now_ns - power->worked_ns < LEAST_IDLE_NS || !can_suspend(card)) {
		power->rest_until_ns = 0;
		power->rests = 0;
		return;
	}
	/* The kernel lets the timer run a quarter late. */
	delay_ns = autosuspend_delay_ns(card);
	rest_ns = delay_ns + delay_ns / 4 + REST_MARGIN_NS;
	/* If a whole rest was not enough, another monitor's readings may fall in between ours. */
	power->rests += now_ns >= power->rest_until_ns;
	power->rest_until_ns = now_ns + MIN(power->rests, 3) * rest_ns;
}
