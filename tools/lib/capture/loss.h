/* SPDX-License-Identifier: MIT */
#ifndef LIB_CAPTURE_LOSS_H
#define LIB_CAPTURE_LOSS_H

#include "rotation.h"

/* A stream's statistics, and how much of its loss has gone into events. It starts zeroed. */
struct gp_loss_account {
	struct gpuperf_stats stats;
	struct gpuperf_stats earlier;		/* the sum of those that a switch ended */
	uint64_t lost_told;
	uint64_t missed_told;
	uint64_t overrun;			/* reports that a larger ring might have kept */
	uint64_t dropped;			/* reports that the hardware did not write */
	struct gpuperf_record trailing;		/* loss that no report follows */
};

/* Read the statistics anew. Once the device is gone, the last counts stand. */
void gp_loss_update(struct gp_loss_account *loss, const struct gpuperf_stream *stream);
/* Reports from before this moment are not counted as lost. */
void gp_loss_ignore_past(struct gp_loss_account *loss, const struct gpuperf_stream *stream);
/* The stream's counts start again from 0. */
void gp_loss_carry_over(struct gp_loss_account *loss);
void gp_loss_totals(const struct gp_loss_account *loss, struct gpuperf_stats *totals);

/* The cause of the gap that the stream was in at the last update, or 0. */
uint16_t gp_loss_present_gap(const struct gp_loss_account *loss);

/* Put the loss before @record into @event, or if that is NULL, pass over it. */
void gp_loss_tell(struct gp_loss_account *loss, const struct gpuperf_record *record,
		  struct gpuperf_event *event);
/*
 * After the last record: loss that only the statistics show becomes trailing loss. Their estimate
 * runs until the unit stopped, and only @room reports of it were in the span.
 */
void gp_loss_collect_untold(struct gp_loss_account *loss, const struct gpuperf_stream *stream,
			    uint64_t room);
/* @late is past the span's end. Of the loss before it, only @room reports were in the span. */
void gp_loss_collect_late(struct gp_loss_account *loss, const struct gpuperf_record *late,
			  uint64_t room);
/* Put the trailing loss into @event. Returns false if there is none. */
bool gp_loss_tell_trailing(struct gp_loss_account *loss, struct gpuperf_event *event);

/* If reports were overrun, add a notice with a ring size or period that would help. */
void gp_loss_advise(const struct gp_loss_account *loss, const struct gp_rotation *rotation);

#endif /* LIB_CAPTURE_LOSS_H */
