// SPDX-License-Identifier: MIT

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "base/clock.h"
#include "origin.h"
#include "stream_clock.h"

/* Less than this may be a preemption between the readings of two clocks. */
#define MIN_JUMP_NS (50 * NS_PER_MS)

static uint64_t wall_clock_lead_ns(const struct gp_rotation *rotation)
{
	return gp_clock_ns(CLOCK_REALTIME) -
	       gp_clock_ns(gp_clock_id(rotation->reading->sampling.clock));
}

/* A simulated GPU has a time of its own, so the pair comes from the stream's clock. */
static void read_both_clocks(const struct gp_rotation *rotation, uint64_t *time_ns,
			     uint64_t *wall_ns)
{
	struct gp_stream_clock clock = {};

	gp_stream_clock_read(&clock, rotation);
	*wall_ns = gp_clock_ns(CLOCK_REALTIME);
	*time_ns = clock.now_ns;
}

void gp_origin_find(struct gp_origin *origin, const struct gp_rotation *rotation)
{
	const struct gpuperf_device *device = rotation->device;
	struct gpuperf_origin *told = &origin->told;
	struct utsname system = {};

	uname(&system);
	gpuperf_printable(told->host, sizeof(told->host), system.nodename);
	gpuperf_printable(told->kernel, sizeof(told->kernel), system.release);
	gpuperf_printable(told->program, sizeof(told->program),
			  basename(rotation->request->program ?: ""));
	gpuperf_printable(told->backend, sizeof(told->backend), device->backend->name);
	gpuperf_printable(told->driver, sizeof(told->driver), device->card.driver);
	gpuperf_printable(told->version, sizeof(told->version), GPUPERF_VERSION);
	read_both_clocks(rotation, &told->time_ns, &told->wall_ns);
	origin->rotation = rotation;
	origin->lead_ns = wall_clock_lead_ns(rotation);
}

void gp_origin_follow_wall_clock(struct gp_origin *origin, struct gpuperf_event *event)
{
	const struct gp_rotation *rotation = origin->rotation;
	uint64_t lead_ns, now_ns, wall_ns;

	if (event->type != GPUPERF_EVENT_CLOCK &&
	    !(event->count && event->gap & GPUPERF_GAP_SUSPEND))
		return;
	lead_ns = wall_clock_lead_ns(rotation);
	if (llabs((int64_t)(lead_ns - origin->lead_ns)) < (int64_t)MIN_JUMP_NS)
		return;

	origin->lead_ns = lead_ns;
	read_both_clocks(rotation, &now_ns, &wall_ns);
	origin->jump = (struct gpuperf_fact){
		*event->time_ns, GPUPERF_FACT_WALL_CLOCK, GPUPERF_FACT_LASTING,
		.values = { wall_ns - (now_ns - *event->time_ns) },
	};
	origin->held = *event;
	*event = (struct gpuperf_event){
		GPUPERF_EVENT_FACTS, origin->held.sampling, 1, .facts = &origin->jump,
	};
}

bool gp_origin_take_held(struct gp_origin *origin, struct gpuperf_event *event)
{
	if (!origin->held.sampling)
		return false;
	*event = origin->held;
	origin->held.sampling = NULL;
	return true;
}
