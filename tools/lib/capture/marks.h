/* SPDX-License-Identifier: MIT */
/* A marked moment waits in a queue until the stream's reports have caught up with it. */
#ifndef LIB_CAPTURE_MARKS_H
#define LIB_CAPTURE_MARKS_H

#include <stdbool.h>

#include <gpuperf/intel_formats.h>

#include "base/clock.h"

#define GP_MAX_MARKS 256

/* Error in the clock's fit can date a triggered report this much before its trigger. */
#define GP_MARK_SLACK_NS NS_PER_MS

struct gp_mark {
	uint64_t time_ns;
	uint32_t tag;			/* 0 for an end of the span that gives no marker */
	bool triggered;			/* the unit wrote a report for it */
	bool ends_span;
	char name[GPUPERF_LABEL_SIZE];
};

/* It starts zeroed. The extra place is for the span's end, which is never refused. */
struct gp_marks {
	struct gp_mark queue[GP_MAX_MARKS + 1];
	size_t added;
	size_t removed;
	uint64_t last_ticks;		/* of the report that reached the last one removed */
};

static inline void gp_marks_add(struct gp_marks *marks, const struct gp_mark *mark)
{
	marks->queue[marks->added++ % (GP_MAX_MARKS + 1)] = *mark;
}

/* The oldest that waits, or NULL. */
static inline const struct gp_mark *gp_marks_first(const struct gp_marks *marks)
{
	return marks->removed < marks->added ? &marks->queue[marks->removed % (GP_MAX_MARKS + 1)] :
					       NULL;
}

/* No report up to this time reaches @mark. */
static inline uint64_t gp_mark_horizon(const struct gp_mark *mark)
{
	uint64_t margin = mark->triggered ? GP_MARK_SLACK_NS + 1 : 1;

	return mark->time_ns > margin ? mark->time_ns - margin : 0;
}

static inline bool gp_is_marks_report(const struct gp_marks *marks, const struct gp_mark *mark,
				      const struct gpuperf_record *record)
{
	return mark->triggered && *(const uint32_t *)(record + 1) & GPUPERF_INTEL_REPORT_MMIO &&
	       record->time_ns > gp_mark_horizon(mark) && record->gpu_ticks != marks->last_ticks;
}

static inline bool gp_mark_is_reached(const struct gp_marks *marks, const struct gp_mark *mark,
				      const struct gpuperf_record *record)
{
	return record->time_ns >= mark->time_ns || gp_is_marks_report(marks, mark, record);
}

#endif /* LIB_CAPTURE_MARKS_H */
