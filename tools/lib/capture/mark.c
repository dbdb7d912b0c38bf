// SPDX-License-Identifier: MIT
/* Markers and regions. A marker waits in its feed until the reports catch up with it. */

#include <gpuperf/text.h>

#include "base/error.h"
#include "live.h"

static void mark_feed(struct gp_feed *feed, enum gp_mark_kind kind, const char *name)
{
	struct gp_mark *mark = &feed->marks[feed->marks_made++ % GP_MAX_MARKS];

	*mark = (struct gp_mark){ .kind = kind, .tag = feed->live->last_tag };
	gpuperf_printable(mark->name, sizeof(mark->name), name);
	feed->before_region |= kind == GP_MARK_BEGIN;

	/* A unit that cannot trigger, or has yielded, still has a time for it. */
	mark->triggered = feed->unit->flags & GPUPERF_UNIT_MARKERS &&
			  !gpuperf_stream_mark(feed->stream, mark->tag, &mark->time_ns);
	if (mark->triggered)
		return;
	/* Stall samples are dated when drained, so drain those that came before. */
	gpuperf_stream_flush(feed->stream);
	gp_feed_read_clock(feed);
	mark->time_ns = feed->clock.time_ns;
}

static int mark_all(struct gpuperf_source *source, enum gp_mark_kind kind, const char *name)
{
	struct gp_live *live = gp_live_of(source);

	for (size_t i = 0; i < live->nr_feeds; i++)
		if (live->feeds[i]->marks_made - live->feeds[i]->marks_done == GP_MAX_MARKS)
			return gp_fail(ENOBUFS,
				       "%d markers are waiting; take the source's events first",
				       GP_MAX_MARKS);

	live->last_tag++;
	for (size_t i = 0; i < live->nr_feeds; i++)
		if (live->feeds[i]->state <= GP_FEED_REOPENING)
			mark_feed(live->feeds[i], kind, name);
	return 0;
}

int gpuperf_live_mark(struct gpuperf_source *source, const char *name)
{
	return mark_all(source, GP_MARK_PLAIN, name);
}

int gpuperf_live_begin(struct gpuperf_source *source, const char *name)
{
	return mark_all(source, GP_MARK_BEGIN, name);
}

int gpuperf_live_end(struct gpuperf_source *source, const char *name)
{
	int ret = mark_all(source, GP_MARK_END, name);

	gpuperf_live_stop(source);
	return ret;
}
