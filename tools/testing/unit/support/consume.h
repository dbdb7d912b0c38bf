/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef SUPPORT_CONSUME_H
#define SUPPORT_CONSUME_H

#include <stddef.h>

/* The ways in which gpuperf can use a recording. */
#define CONSUMERS 10

/* Report, export or copy a recording of any quality. Returns 0 or a negative errno. */
int consume(const void *data, size_t size, unsigned int way);

#endif
