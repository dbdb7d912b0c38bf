// SPDX-License-Identifier: MIT

#include "base/array.h"
#include "base/error.h"
#include "wall_clock.h"

/* Past this, each jump replaces the one before, and so dates only the results that follow it. */
#define MAX_JUMPS 1024

static int add_lead(struct gp_wall_clock *clock, uint64_t time_ns, uint64_t wall_ns)
{
	clock->count -= clock->count == MAX_JUMPS;
	if (!gp_extend(&clock->leads, clock->count))
		return gp_no_memory();
	clock->leads[clock->count++] = (struct gp_wall_lead){ time_ns, wall_ns - time_ns };
	return 0;
}

int gp_wall_clock_follow(struct gp_wall_clock *clock, const struct gpuperf_event *event)
{
	const struct gpuperf_origin *origin = event->sampling->origin;
	int ret = 0;

	if (!clock->count && origin && origin->wall_ns)
		ret = add_lead(clock, origin->time_ns, origin->wall_ns);
	for (size_t i = 0; !ret && event->type == GPUPERF_EVENT_FACTS && i < event->count; i++)
		if (event->facts[i].kind == GPUPERF_FACT_WALL_CLOCK)
			ret = add_lead(clock, event->facts[i].time_ns, event->facts[i].values[0]);
	return ret;
}

void gp_wall_clock_release(struct gp_wall_clock *clock)
{
	free(clock->leads);
}

uint64_t gp_wall_clock_ns(const struct gp_wall_clock *clock, uint64_t time_ns)
{
	size_t count = clock->count;

	while (count > 1 && clock->leads[count - 1].from_ns > time_ns)
		count--;
	return count ? time_ns + clock->leads[count - 1].lead_ns : 0;
}

struct gpuperf_text gp_wall_clock_text(const struct gp_wall_clock *clock, uint64_t time_ns)
{
	return clock->count ? gpuperf_date_text(gp_wall_clock_ns(clock, time_ns)) :
			      (struct gpuperf_text){};
}
