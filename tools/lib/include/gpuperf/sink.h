/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_SINK_H
#define LIBGPUPERF_SINK_H

#include <gpuperf/analysis.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * DOC: Sinks
 *
 * A sink takes a source's events and writes them in some format. Outputs, exporters
 * and recorders are sinks, and so is each side of a diff. Open the sink before the
 * source, add each event, finish the sink while the source is open, and close both.
 *
 * A sink claims its file when it is opened, which fails with -EBUSY while another
 * sink writes that file. A file that exists is replaced only once there is
 * something to put in its place, and is then kept with ".old" after its name.
 */

struct gpuperf_diff;
struct gpuperf_sink;

/**
 * gpuperf_diff_sink() - make a sink that passes events to one side of a diff
 * @diff: the comparison
 * @side: 0 for A, 1 for B
 * @sink: set to the sink
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_diff_sink(struct gpuperf_diff *diff, unsigned int side, struct gpuperf_sink **sink);

/**
 * gpuperf_sink_add() - take an event, and write what it completes
 * @sink: the sink
 * @event: the source's next event
 *
 * Return: 0 or a negative errno, which later calls return too.
 */
int gpuperf_sink_add(struct gpuperf_sink *sink, const struct gpuperf_event *event);

/**
 * gpuperf_sink_note() - pass on a notice about the source, which a recording or a page keeps
 * @sink: the sink
 * @text: such as why sampling ended early
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_sink_note(struct gpuperf_sink *sink, const char *text);

/**
 * gpuperf_sink_flush() - write what a recorder has buffered; call it when events pause
 * @sink: the sink
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_sink_flush(struct gpuperf_sink *sink);

/**
 * gpuperf_sink_finish() - write what remains, and complete the file
 * @sink: the sink, which takes no more events
 *
 * Return: 0 or a negative errno. -ENODATA means that a unit measured nothing or was
 * not counting; whatever there was to write has been written.
 */
int gpuperf_sink_finish(struct gpuperf_sink *sink);

/**
 * gpuperf_sink_notice() - what the user should know about the results or the file
 * @sink: the sink
 * @index: which notice, from 0
 *
 * Return: a sentence, valid until the sink is closed, or NULL after the last.
 */
const char *gpuperf_sink_notice(const struct gpuperf_sink *sink, size_t index);

/**
 * gpuperf_sink_writes_to() - tell whether a descriptor leads to the sink's file or pipe
 * @sink: a sink that is not finished
 * @fd: the descriptor, such as standard output, which a path can name in many ways
 *
 * Return: 1 if what is written to @fd would mix with the sink's data, or else 0.
 */
int gpuperf_sink_writes_to(const struct gpuperf_sink *sink, int fd);

/**
 * gpuperf_sink_close() - free a sink
 * @sink: the sink, or NULL
 */
void gpuperf_sink_close(struct gpuperf_sink *sink);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_SINK_H */
