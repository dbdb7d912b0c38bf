/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_COLLECTOR_H
#define LIBGPUPERF_COLLECTOR_H

#include <gpuperf/live.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * DOC: Collectors
 *
 * A collector watches every GPU in the machine, those that come later included, and gives
 * snapshots in Prometheus's text format. Nothing that happens to a GPU makes it fail: that GPU's
 * series are absent until it can be measured again, and its counters then go on from where they
 * were. Unless it is asked for counters it uses only a monitor, and so changes nothing.
 */

struct gpuperf_collector;

/**
 * gpuperf_collector_open() - start to collect
 * @counters: NULL, or what to sample on each GPU that has counters. Its strings must outlive the
 *	collector. &gpuperf_request.devices limits the GPUs that are sampled, and
 *	&gpuperf_request.resolution_ns is the time between snapshots. Streams always yield
 * @collector: set to the collector
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_collector_open(const struct gpuperf_request *counters,
			   struct gpuperf_collector **collector);

/**
 * gpuperf_collector_fd() - a descriptor that polls readable when reports wait
 * @collector: the collector
 *
 * Return: the descriptor, which the collector owns.
 */
int gpuperf_collector_fd(const struct gpuperf_collector *collector);

/**
 * gpuperf_collector_drain() - take in the reports that wait
 * @collector: the collector
 */
void gpuperf_collector_drain(struct gpuperf_collector *collector);

/**
 * gpuperf_collector_snapshot() - end an interval, and give every series
 * @collector: the collector
 * @text: set to the text, which is valid until the next call, and has no final NUL
 * @size: set to its size
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_collector_snapshot(struct gpuperf_collector *collector, const char **text,
			       size_t *size);

/**
 * gpuperf_collector_notice() - take the next thing that an operator should know
 * @collector: the collector
 *
 * Return: a sentence, valid until the next call with @collector, or NULL if there is none now.
 */
const char *gpuperf_collector_notice(struct gpuperf_collector *collector);

/**
 * gpuperf_collector_close() - stop sampling, and free a collector
 * @collector: the collector, or NULL
 */
void gpuperf_collector_close(struct gpuperf_collector *collector);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_COLLECTOR_H */
