/* SPDX-License-Identifier: MIT */
/*
 * A live source has a feed for each unit, and a feed has a turn for each set.
 * plan.c makes them, feed.c drives the unit, pump.c turns its records into
 * events, and live.c waits on all the feeds at once.
 */
#ifndef LIB_LIVE_LIVE_H
#define LIB_LIVE_LIVE_H

#include <poll.h>
#include <stdbool.h>
#include <sys/queue.h>

#include <gpuperf/live.h>
#include <gpuperf/metrics.h>
#include <gpuperf/stream.h>

#include "base/source.h"

#define NS_PER_MS 1000000ULL
#define NS_PER_S 1000000000ULL

#define GP_MAX_MARKS 256

struct gp_turn {
	STAILQ_ENTRY(gp_turn) link;
	struct gpuperf_sampling sampling;
	struct gpuperf_format format;
	struct gpuperf_config config;
	struct gpuperf_set *set;
	struct gpuperf_placement *placements;
	bool announced;
};

enum gp_mark_kind { GP_MARK_PLAIN, GP_MARK_BEGIN, GP_MARK_END };

struct gp_mark {
	enum gp_mark_kind kind;
	uint64_t time_ns;
	uint32_t tag;
	bool triggered;
	char name[GPUPERF_LABEL_SIZE];
};

enum gp_feed_state {
	GP_FEED_RUNNING,
	GP_FEED_REOPENING,	/* stopped, and being emptied before the next turn */
	GP_FEED_STOPPING,	/* stopped for good, and being emptied */
	GP_FEED_EMPTY,		/* only markers, trailing loss and a clock pair remain */
	GP_FEED_ENDED,
};

struct gp_feed {
	struct gp_live *live;
	unsigned int index;
	const struct gpuperf_device *device;
	const struct gpuperf_unit_info *unit;
	struct gpuperf_catalog *catalog;
	struct gpuperf_stream *stream;
	struct gp_companion *companion;
	enum gp_feed_state state;
	bool stuck;			/* it did not stop when told to */

	STAILQ_HEAD(, gp_turn) turns;
	unsigned int nr_turns;
	struct gp_turn *configured;	/* NULL if attached */
	struct gp_turn *reading;	/* that of the last record, whose generation follows */
	uint32_t generation;
	uint64_t rotation_ns;
	uint64_t turn_end_ns;		/* 0 until the turn's first report */
	struct gpuperf_wakeup wakeup;
	struct gpuperf_config applied;

	/* The last batch from read(), and how much of it has become events. */
	char *records;
	uint64_t *gpu_ticks;
	uint64_t *time_ns;
	size_t record_size;
	size_t room;
	size_t count;
	size_t done;
	bool readable;
	bool backlog;			/* the batch was full, so more may wait */

	/* Markers that wait for their reports. */
	struct gp_mark marks[GP_MAX_MARKS];
	size_t marks_made;
	size_t marks_done;
	uint64_t marked_ticks;
	bool before_region;

	uint64_t start_ns;
	uint64_t end_ns;
	uint64_t last_ns;
	uint64_t reports_left;

	struct gpuperf_clock_pair clock;
	bool clock_fresh;
	uint64_t clock_wall_ns;
	uint64_t clock_due_ns;

	uint16_t next_gap;		/* to add to the next report's */
	struct gpuperf_record trailing;
	struct gpuperf_stats stats;	/* of the open stream */
	struct gpuperf_stats past;	/* of those closed at a switch */
	uint64_t lost_told;
	uint64_t missed_told;
	uint64_t overrun;		/* reports that a larger ring might have kept */
};

struct gp_live {
	struct gpuperf_source source;
	struct gpuperf_request request;
	struct gpuperf_device *devices[GPUPERF_MAX_DEVICES];
	size_t nr_devices;
	struct gp_feed *feeds[GPUPERF_MAX_LIVE_UNITS];
	size_t nr_feeds;
	size_t next_feed;
	unsigned int nr_samplings;
	bool all_announced;
	uint32_t last_tag;
	int interrupt_fd;
	size_t nr_failed;
	int error;
	uint32_t reason;
	char message[1024];
};

static inline struct gp_live *gp_live_of(struct gpuperf_source *source)
{
	return (struct gp_live *)source;
}

/* live.c. Close a source that fails half-way with gpuperf_source_close(). */
int gp_live_new(const struct gpuperf_request *request, struct gp_live **live);
int gp_live_start(struct gp_live *live);
/* End a feed with the thread's error, which the source returns after all that remains. */
void gp_live_fail(struct gp_feed *feed, int error);
uint64_t gp_wall_ns(void);

/* plan.c */
int gp_live_plan(struct gp_live *live);
/* The feed for a unit, made if need be; NULL after gp_fail(). @device must outlive it. */
struct gp_feed *gp_live_feed(struct gp_live *live, const struct gpuperf_device *device,
			     const struct gpuperf_unit_info *unit);

/* turn.c. A turn takes @set, which is NULL for EU stall sampling, even if it fails. */
int gp_turn_add(struct gp_feed *feed, struct gpuperf_set *set, struct gp_turn **turn);
void gp_turn_free(struct gp_turn *turn);
/* The configuration that a set asks for, with the driver's default period. */
struct gpuperf_config gp_set_config(const struct gpuperf_set *set);
/* Choose the period and validate every turn. */
int gp_turns_prepare(struct gp_feed *feed);
int gp_turns_validate(struct gp_feed *feed, uint64_t period_ns);
uint64_t gp_turns_safe_period(const struct gp_feed *feed);
/* Set feed->reading to the turn of a generation, making one for another program's set. */
int gp_turn_find(struct gp_feed *feed, uint32_t generation);

/* feed.c */
int gp_feed_start(struct gp_feed *feed);
int gp_feed_rotate(struct gp_feed *feed);
int gp_feed_reopen(struct gp_feed *feed);
/* Returns how many reports wait. */
uint64_t gp_feed_flush(struct gp_feed *feed);
void gp_feed_stop(struct gp_feed *feed);
int gp_feed_read_clock(struct gp_feed *feed);
void gp_feed_plan_clock(struct gp_feed *feed);
void gp_feed_update_stats(struct gp_feed *feed);
void gp_stats_add(struct gpuperf_stats *sum, const struct gpuperf_stats *part);
void gp_feed_free(struct gp_feed *feed);
__attribute__((format(__printf__, 2, 3)))
void gp_feed_notice(const struct gp_feed *feed, const char *format, ...);

/* pump.c. Returns false if the feed has ended or must wait. */
bool gp_feed_next(struct gp_feed *feed, struct gpuperf_event *event);
/* Stop, and drop the records that remain. */
void gp_feed_empty(struct gp_feed *feed);

#endif /* LIB_LIVE_LIVE_H */
