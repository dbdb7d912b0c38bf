/* SPDX-License-Identifier: MIT */
/* How much of each GPU's engine time was the COMMAND's. */
#ifndef SHARE_H
#define SHARE_H

#include "cli.h"

struct share;

/* Returns NULL without memory, which the other calls accept. */
struct share *share_new(void);
void share_feed(struct share *share, const struct gpuperf_event *event);
/* Say it, with a warning if others used a GPU. Call it before the source is closed. */
void share_tell(struct share *share, const char *command);
void share_free(struct share *share);

#endif /* SHARE_H */
