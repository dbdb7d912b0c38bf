/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_RECORDING_H
#define LIBGPUPERF_RECORDING_H

#include <gpuperf/live.h>
#include <gpuperf/sink.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * gpuperf_recording_open() - read a recording by gpuperf, i915-perf or xe-perf
 * @path: the file, or "-" for standard input; its content tells the format
 * @request: NULL, or the devices, units and sets to read, by default all; the time;
 *	and the metric file for IGT's formats, which hold no equations. The rest is ignored
 * @source: set to a source of the recording's events
 *
 * A file that is cut short or damaged yields what is whole, marks each hole as
 * a gap, and says what is missing through gpuperf_source_notice().
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_recording_open(const char *path, const struct gpuperf_request *request,
			   struct gpuperf_source **source);

/**
 * gpuperf_recording_check_output() - refuse to write over the recording being read
 * @path: the recording, or "-"
 * @output: where results will go; "-" or NULL for standard output
 *
 * Return: 0, or -EINVAL if the two are one file, or if the recording has the name
 * under which the existing output would be kept.
 */
int gpuperf_recording_check_output(const char *path, const char *output);

/**
 * enum gpuperf_recorder_flags - options of a recorder
 * @GPUPERF_RECORDER_COMPRESS: compress each block with zstd too, after packing
 */
enum gpuperf_recorder_flags {
	GPUPERF_RECORDER_COMPRESS = 1 << 0,
};

/**
 * struct gpuperf_recorder_options - how to record
 * @size: sizeof(struct gpuperf_recorder_options)
 * @flags: &enum gpuperf_recorder_flags
 * @path: the file, or "-" for standard output
 * @last: if not 0, hold the newest blocks in this many bytes of memory, and
 *	write them only at the end or for a snapshot
 */
struct gpuperf_recorder_options {
	uint32_t size;
	uint32_t flags;
	const char *path;
	uint64_t last;
};

/**
 * gpuperf_recorder_open() - make a recorder: a sink that writes gpuperf's own format
 * @options: how to record
 * @recorder: set to the sink
 *
 * The file appears at the first report or flush, so a run that cannot start replaces
 * nothing. While reports keep coming, it is flushed ten times a second. After a
 * failure it keeps its whole blocks, and gpuperf_sink_finish() still ends it.
 *
 * &struct gpuperf_recorder and the calls that are defined below are names for the sink's.
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_recorder_open(const struct gpuperf_recorder_options *options,
			  struct gpuperf_sink **recorder);

#define gpuperf_recorder	gpuperf_sink
#define gpuperf_recorder_add	gpuperf_sink_add
#define gpuperf_recorder_note	gpuperf_sink_note
#define gpuperf_recorder_flush	gpuperf_sink_flush
#define gpuperf_recorder_finish	gpuperf_sink_finish
#define gpuperf_recorder_close	gpuperf_sink_close

/**
 * gpuperf_recorder_snapshot() - write what a flight recorder holds, and carry on
 * @recorder: a recorder with &gpuperf_recorder_options.last
 * @path: set to the new file's name: the recorder's path, a dot and the first
 *	free number. It is valid until the next snapshot
 *
 * Return: 0 or a negative errno. The recorder survives a failure.
 */
int gpuperf_recorder_snapshot(struct gpuperf_sink *recorder, const char **path);

/**
 * gpuperf_recorder_summary() - say what the finished file holds
 * @recorder: the recorder
 *
 * Return: a sentence with its size, reports and loss, valid until the recorder is closed;
 * "" if no file was finished.
 */
const char *gpuperf_recorder_summary(struct gpuperf_sink *recorder);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_RECORDING_H */
