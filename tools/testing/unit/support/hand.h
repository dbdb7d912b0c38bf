/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An Intel GPU that a test runs by hand, feeding the desk's analysis. Its two
 * sets both have Clocks, Busy and Time. The first adds Work and Zero, and the
 * second Other and GpuBusy.
 */
#ifndef SUPPORT_HAND_H
#define SUPPORT_HAND_H

#include <gpuperf/intel_formats.h>

#include "desk.h"

#define TIMER	GPUPERF_INTEL_REPORT_TIMER
#define SWITCH	GPUPERF_INTEL_REPORT_CONTEXT_SWITCH
#define VALID	GPUPERF_INTEL_REPORT_CONTEXT_VALID

#define HAND_START_NS 5000

/* The counters, and the reports that have not yet been handed over. */
extern struct hand_gpu {
	struct desk_sampling sets[2];
	uint64_t now, clocks, busy, work;
	struct gpuperf_event event;
	uint64_t times[1024];
	uint8_t reports[1024][256];
} hand;

/* Every counter starts just short of its wrap. */
void hand_begin(const char *chip, struct gpuperf_query query);
void hand_set_counters(uint64_t value);
void hand_run(uint64_t ns, unsigned int load);
void hand_report(uint32_t id, uint32_t context);

/* @count reports, each after a microsecond of load. */
void hand_steady(int count, unsigned int load);

/* Hand over the reports. The next ones follow this loss and gap. */
void hand_over(uint64_t lost, uint64_t missed, uint16_t gap);

/* Hand over the reports, and then an event of this moment. */
void hand_tell(enum gpuperf_event_type type, uint16_t gap);

/* A marker, and its report. */
void hand_mark(const char *name);
void hand_end(void);

/* The teardown of a group of tests. */
int hand_release(void **state);

#endif
