/* SPDX-License-Identifier: MIT */
#ifndef LIB_CAPTURE_ROTATION_H
#define LIB_CAPTURE_ROTATION_H

#include <gpuperf/live.h>

#include "base/notices.h"
#include "config.h"

/*
 * The configs that share one unit, one after another, and the stream that they program.
 * Usually there is one. A "turn" is the time for which each runs. Others may read these
 * fields; only rotation.c changes them.
 */
struct gp_rotation {
	const struct gpuperf_request *request;
	struct gp_notices *notices;
	const struct gpuperf_device *device;
	const struct gpuperf_unit_info *unit;
	struct gpuperf_catalog *catalog;	/* in which to find another program's sets */
	struct gpuperf_stream *stream;

	STAILQ_HEAD(, gp_config) configs;
	unsigned int nr_configs;
	struct gp_config *programmed;		/* NULL if another program holds the stream */
	struct gp_config *reading;		/* that of the latest record, or the first */
	uint32_t generation;			/* of that record, or 0 after a switch */

	uint64_t summed_period_ns;		/* the reader's, or 0 if it takes every sample */
	uint64_t turn_ns;			/* 0 if there are no turns to take */
	uint64_t turn_end_ns;			/* 0 until the turn's first report */
	struct gpuperf_wakeup wakeup;
	uint32_t ring_size;
	uint32_t record_size;
};

/* Returns NULL without memory. The arguments must outlive it. */
struct gp_rotation *gp_rotation_new(const struct gpuperf_request *request,
				    struct gp_notices *notices, const struct gpuperf_device *device,
				    const struct gpuperf_unit_info *unit);
/* Close the stream, and keep the configs. */
void gp_rotation_close(struct gp_rotation *rotation);
void gp_rotation_free(struct gp_rotation *rotation);
/* Takes @set, which is NULL for EU stall sampling, even if it fails. */
int gp_rotation_add(struct gp_rotation *rotation, struct gpuperf_set *set);
/* Takes @catalog, unless that is the request's. */
void gp_rotation_set_catalog(struct gp_rotation *rotation, struct gpuperf_catalog *catalog);

/* Open the stream. Choose the period and program the first config, or attach. */
int gp_rotation_open(struct gp_rotation *rotation);
/* The longest period at which no counter of any config can wrap unseen. */
uint64_t gp_rotation_safe_period(const struct gp_rotation *rotation);

/* Point rotation->reading at the config of a record's generation. */
int gp_rotation_follow(struct gp_rotation *rotation, uint32_t generation);
/* Note the time of a report of rotation->reading: the first starts the turn. */
void gp_rotation_saw_report(struct gp_rotation *rotation, uint64_t time_ns);

/* Whether the unit must stop for the next config, as it must for another report layout. */
bool gp_rotation_needs_stop(const struct gp_rotation *rotation);
/* Program the next config on a running unit. */
int gp_rotation_switch(struct gp_rotation *rotation);
/* The same on a stopped and emptied one. Returns 1 if the stream's counts begin anew. */
int gp_rotation_switch_stopped(struct gp_rotation *rotation);

/* Say that the reader gets @period_ns, since the one that it asked for is not safe. */
void gp_rotation_tell_of_wrap(const struct gp_rotation *rotation, uint64_t period_ns);

/* Add a notice that starts with the GPU and the unit. */
#define gp_rotation_notice(rotation, format, ...) ({ \
	const struct gp_rotation *rotation_ = (rotation); \
	gp_notice_add(rotation_->notices, "gpuperf%u %s: " format, rotation_->device->gpu.index, \
		      rotation_->unit->name, ##__VA_ARGS__); \
})

#endif /* LIB_CAPTURE_ROTATION_H */
