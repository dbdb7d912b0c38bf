// SPDX-License-Identifier: GPL-2.0-only

#include "hand.h"

#define COMMON(own) (COUNTER("Clocks", "uint64", "GPU_CLOCK 0 READ") \
		     COUNTER("Busy", "float", "A 0 READ 100 UMUL $Clocks FDIV") \
		     COUNTER("Time", "uint64", "GPU_TIME 0 READ") own)

struct hand_gpu hand;

void hand_set_counters(uint64_t value)
{
	hand.clocks = value;
	hand.busy = value;
	hand.work = value;
}

int hand_release(void **state)
{
	for (size_t i = 0; i < DESK_COUNT(hand.sets); i++) {
		gpuperf_set_free((struct gpuperf_set *)hand.sets[i].sampling.set);
		hand.sets[i].sampling.set = NULL;
	}
	return 0;
}

void hand_begin(const char *chip, struct gpuperf_query query)
{
	static const char *const counters[] = {
		COMMON(COUNTER("Work", "uint64", "A 32 READ")
		       COUNTER("Zero", "uint64", "B 0 READ")),
		COMMON(COUNTER("Other", "float", "A 32 READ 100 UMUL $Clocks FDIV")
		       COUNTER("GpuBusy", "float", "$Busy")),
	};
	const struct gpuperf_gpu *chosen = desk_intel(chip, 0xf);
	struct gpuperf_set *set;

	hand_release(NULL);
	for (size_t i = 0; i < DESK_COUNT(hand.sets); i++) {
		assert_ok(desk_counters(chosen, counters[i], &set));
		desk_sample(&hand.sets[i], chosen, set, 0);
	}
	hand.now = HAND_START_NS;
	hand_set_counters(-1500);
	hand.event = (struct gpuperf_event){ .type = GPUPERF_EVENT_REPORTS,
		.sampling = &hand.sets[0].sampling, .gpu_ticks = hand.times,
		.time_ns = hand.times, .reports = hand.reports, .stride = sizeof(hand.reports[0]) };
	desk_begin(query);
}

void hand_run(uint64_t ns, unsigned int load)
{
	hand.now += ns;
	hand.clocks += ns;
	hand.busy += ns * load / 100;
	hand.work += ns * load / 50;
}

void hand_report(uint32_t id, uint32_t context)
{
	const struct gpuperf_format *format = hand.sets[0].sampling.format;
	uint8_t *bytes = hand.reports[hand.event.count];

	desk_put(format, bytes, GPUPERF_FIELD_REPORT_ID, 0, id);
	desk_put(format, bytes, GPUPERF_FIELD_CONTEXT, 0, context);
	desk_put(format, bytes, GPUPERF_FIELD_CLOCK, 0, hand.clocks);
	desk_put(format, bytes, GPUPERF_FIELD_A, 0, hand.busy);
	desk_put(format, bytes, GPUPERF_FIELD_A, 32, hand.work);
	hand.times[hand.event.count++] = hand.now;
}

void hand_steady(int count, unsigned int load)
{
	while (count--) {
		hand_run(1000, load);
		hand_report(TIMER, 0);
	}
}

void hand_over(uint64_t lost, uint64_t missed, uint16_t gap)
{
	desk_feed(hand.event);
	hand.event.count = 0;
	hand.event.lost = lost;
	hand.event.missed = missed;
	hand.event.gap = gap;
}

void hand_end(void)
{
	hand_over(0, 0, 0);
	desk_end();
}

void hand_mark(const char *name)
{
	desk_feed((struct gpuperf_event){ .type = GPUPERF_EVENT_MARKER, .count = 1, .name = name,
		  .sampling = hand.event.sampling, .time_ns = &hand.now, .gpu_ticks = &hand.now });
	hand_report(0, 77);
}

void hand_tell(enum gpuperf_event_type type, uint16_t gap)
{
	if (hand.event.count)
		hand_over(0, 0, 0);
	desk_feed((struct gpuperf_event){ .type = type, .count = 1, .gap = gap,
		  .sampling = hand.event.sampling, .time_ns = &hand.now, .gpu_ticks = &hand.now });
}
