// SPDX-License-Identifier: MIT
/* Blocks into events. Reports that are not packed are handed out where they were read. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/source.h"
#include "block.h"
#include "describe.h"
#include "facts.h"
#include "formats/sink.h"
#include "reports.h"
#include "slice.h"

/* The recorder's notes must leave room for the notices of what is missing. */
#define MAX_NOTES (GP_MAX_NOTICES - 9)

struct stream {
	bool known;
	unsigned int number;
	uint64_t index;		/* of the report that comes next */
	uint64_t damaged;	/* the file's damage when its last reports were read */
	uint64_t skips;		/* and the reader's skips */
};

struct reader {
	struct gpuperf_source source;
	struct gp_block_reader blocks;
	const char *name;
	bool ended;
	struct gp_unpacked unpacked;
	struct gp_slice *slice;
	uint64_t skips;

	/* Indexed by the file's numbers. Callers see consecutive ones. */
	struct gp_sampling *samplings[GP_MAX_SAMPLINGS];
	struct stream *stream_of[GP_MAX_SAMPLINGS];
	struct stream streams[GP_MAX_SAMPLINGS];
	unsigned int nr_samplings;
	unsigned int nr_streams;
	size_t descriptions;

	uint64_t nr_blocks;
	uint64_t reports;
	uint64_t missing;
	uint64_t undescribed;
	uint64_t repeated;
	uint64_t trimmed;
	uint64_t notes;
	char last_note[384];
	struct gp_moment_head moment;
	struct gpuperf_fact facts[GP_MAX_FACTS];
};

#define notice(of, format, ...) ({ \
	struct reader *of_ = (of); \
	gp_source_notice(&of_->source, "%s " format, of_->name, ##__VA_ARGS__); })

static int refuse_malformed(const struct reader *reader, const char *what)
{
	return gp_fail(EBADMSG,
		       "%s has a malformed %s before byte %ju, under a good checksum; the program that wrote it is at fault",
		       reader->name, what, reader->blocks.input->offset);
}

static const struct gpuperf_sampling *sampling_of(const struct reader *reader, uint32_t id)
{
	return id < GP_MAX_SAMPLINGS && reader->samplings[id] ? &reader->samplings[id]->sampling :
								NULL;
}

static void number_sampling(struct reader *reader, struct gp_sampling *new)
{
	struct gpuperf_sampling *sampling = &new->sampling;
	struct stream *stream = &reader->streams[sampling->stream];

	for (size_t i = 0; i < GP_MAX_SAMPLINGS; i++)
		if (reader->samplings[i] && reader->samplings[i]->gpu.index == new->gpu.index)
			sampling->gpu = reader->samplings[i]->sampling.gpu;
	if (!stream->known) {
		stream->known = true;
		stream->number = reader->nr_streams++;
	}

	reader->samplings[sampling->id] = new;
	reader->stream_of[sampling->id] = stream;
	sampling->id = reader->nr_samplings++;
	sampling->stream = stream->number;
}

/* Each of the read_ functions returns 1 for an event, 0 for none, or a negative errno. */
static int read_sampling(struct reader *reader, const struct gp_payload *payload,
			 struct gpuperf_event *event)
{
	struct gp_sampling *new;
	int ret;

	reader->descriptions += payload->size;
	if (reader->descriptions > GP_MAX_DESCRIPTIONS)
		return gp_fail(E2BIG,
			       "%s has more than %u MiB of metric descriptions, which is the limit",
			       reader->name, GP_MAX_DESCRIPTIONS >> 20);

	ret = gp_sampling_read(payload->data, payload->size, &new);
	if (ret)
		return gp_fail(-ret, "%s: %s", reader->name, gpuperf_error());
	if (reader->samplings[new->sampling.id]) {
		gp_sampling_free(new);
		reader->repeated++;
		return 0;
	}

	number_sampling(reader, new);
	event->type = GPUPERF_EVENT_SAMPLING;
	event->sampling = &new->sampling;
	return 1;
}

/* Returns 0, -EBADMSG with no message, or -ENOMEM. */
static int find_reports(struct reader *reader, const struct gp_payload *payload,
			const struct gpuperf_format *format, struct gp_report_arrays *arrays)
{
	size_t size = arrays->count * format->report_size;

	if (payload->by_column)
		return gp_reports_unpack(arrays, format, payload->data, payload->size,
					 &reader->unpacked);
	if (payload->size < size + 2 * sizeof(uint64_t) * arrays->count)
		return -EBADMSG;

	arrays->reports = (uint8_t *)payload->data;
	arrays->gpu_ticks = (uint64_t *)(arrays->reports + size);
	arrays->time_ns = arrays->gpu_ticks + arrays->count;
	return 0;
}

static int read_reports(struct reader *reader, struct gp_payload *payload,
			struct gpuperf_event *event)
{
	const struct gpuperf_sampling *sampling;
	struct gp_report_arrays arrays;
	struct gp_reports_head head;
	struct stream *stream;
	int ret;

	if (!gp_take_head(payload, &head, sizeof(head)))
		return refuse_malformed(reader, "block of reports");
	sampling = sampling_of(reader, head.sampling);
	if (!sampling) {
		reader->undescribed += head.count;
		return 0;
	}

	arrays.count = head.count;
	ret = find_reports(reader, payload, sampling->format, &arrays);
	if (ret)
		return ret == -EBADMSG ? refuse_malformed(reader, "block of reports") : ret;
	stream = reader->stream_of[head.sampling];
	if (head.index < stream->index) {
		reader->repeated++;
		return 0;
	}
	if (head.index > stream->index && stream->skips != reader->skips) {
		stream->index = head.index;
		head.gap |= GPUPERF_GAP_STOP;
	}

	*event = (struct gpuperf_event){
		.type = GPUPERF_EVENT_REPORTS,
		.sampling = sampling,
		.count = head.count,
		.gpu_ticks = arrays.gpu_ticks,
		.time_ns = arrays.time_ns,
		.reports = arrays.reports,
		.stride = sampling->format->report_size,
		.lost = head.lost + (head.index - stream->index),
		.missed = head.missed,
		.gap = head.gap,
		.flags = head.flags,
	};
	/* A damaged block may have recorded a reset, so no counter difference may span it. */
	if (head.index > stream->index || stream->damaged != reader->blocks.damaged)
		event->gap |= GPUPERF_GAP_FAULT;

	reader->missing += head.index - stream->index;
	reader->reports += head.count;
	stream->index = head.index + head.count;
	stream->damaged = reader->blocks.damaged;
	stream->skips = reader->skips;
	return 1;
}

static const char *text_of(const struct gp_payload *payload)
{
	return memchr(payload->data, '\0', payload->size) ? (const char *)payload->data : NULL;
}

static int read_moment(struct reader *reader, struct gp_payload *payload,
		       struct gpuperf_event *event)
{
	bool marker = payload->type == GP_BLOCK_MARKER;
	struct gp_moment_head *head = &reader->moment;

	if (!gp_take_head(payload, head, sizeof(*head)) || (marker && !text_of(payload)))
		return refuse_malformed(reader, marker ? "marker" : "clock pair or time");
	if (!sampling_of(reader, head->sampling))
		return 0;

	*event = (struct gpuperf_event){
		.sampling = sampling_of(reader, head->sampling),
		.count = 1,
		.gpu_ticks = &head->gpu_ticks,
		.time_ns = &head->time_ns,
		.tag = head->tag,
		.name = marker ? text_of(payload) : NULL,
		.gap = head->gap,
	};
	while (gp_event_blocks[event->type] != payload->type)
		event->type++;
	/* The stream's last reports may have been among what could not be read. */
	if (event->type == GPUPERF_EVENT_END &&
	    reader->stream_of[head->sampling]->damaged != reader->blocks.damaged)
		event->gap |= GPUPERF_GAP_FAULT;
	return 1;
}

static int read_facts(struct reader *reader, struct gp_payload *payload,
		      struct gpuperf_event *event)
{
	struct gp_facts_head head;

	if (!gp_take_head(payload, &head, sizeof(head)) || head.count > GP_MAX_FACTS ||
	    !gp_facts_read(payload->data, payload->size, reader->facts, head.count))
		return refuse_malformed(reader, "block of facts");

	*event = (struct gpuperf_event){
		.type = GPUPERF_EVENT_FACTS,
		.sampling = sampling_of(reader, head.sampling),
		.count = head.count,
		.facts = reader->facts,
	};
	return event->sampling && event->count;
}

static int read_note(struct reader *reader, const struct gp_payload *payload)
{
	if (!text_of(payload))
		return refuse_malformed(reader, "note");
	if (++reader->notes <= MAX_NOTES)
		notice(reader, "was recorded with this notice: %s", text_of(payload));
	snprintf(reader->last_note, sizeof(reader->last_note), "%s", text_of(payload));
	return 0;
}

static int read_trimmed(struct reader *reader, struct gp_payload *payload)
{
	struct gp_trimmed_head head;

	if (!gp_take_head(payload, &head, sizeof(head)) || head.stream >= GP_MAX_SAMPLINGS)
		return refuse_malformed(reader, "flight recorder's block");
	if (!reader->streams[head.stream].index) {
		reader->streams[head.stream].index = head.index;
		reader->trimmed += head.index;
	}
	return 0;
}

static int read_end(struct reader *reader, struct gp_payload *payload)
{
	struct gp_end_head head;
	const uint8_t *data;

	if (!gp_take_head(payload, &head, sizeof(head)))
		return refuse_malformed(reader, "end block");

	reader->ended = true;
	if (head.blocks > reader->nr_blocks && !reader->blocks.damaged && !reader->skips)
		notice(reader, "lacks %ju of its blocks", head.blocks - reader->nr_blocks);
	if (gp_input_peek(reader->blocks.input, 1, &data) > 0)
		notice(reader,
		       "goes on after the recording's end, at byte %ju; the rest was not read",
		       reader->blocks.input->offset);
	return 0;
}

static int read_block(struct reader *reader, struct gp_payload *payload,
		      struct gpuperf_event *event)
{
	switch (payload->type) {
	case GP_BLOCK_SAMPLING:
		return read_sampling(reader, payload, event);
	case GP_BLOCK_REPORTS:
		return read_reports(reader, payload, event);
	case GP_BLOCK_CLOCK:
	case GP_BLOCK_MARKER:
	case GP_BLOCK_SPAN_BEGIN:
	case GP_BLOCK_SPAN_PROGRESS:
	case GP_BLOCK_SPAN_END:
		return read_moment(reader, payload, event);
	case GP_BLOCK_FACTS:
		return read_facts(reader, payload, event);
	case GP_BLOCK_NOTE:
		return read_note(reader, payload);
	case GP_BLOCK_TRIMMED:
		return read_trimmed(reader, payload);
	case GP_BLOCK_END:
		return read_end(reader, payload);
	default:
		return payload->optional ? 0 :
		       gp_fail(EOPNOTSUPP,
			       "%s has a kind of block that this release does not know; use a newer gpuperf",
			       reader->name);
	}
}

static void tell_of_cut(struct reader *reader)
{
	const struct gp_block_reader *blocks = &reader->blocks;
	char count[80] = "";

	for (size_t i = 0; i < GP_MAX_SAMPLINGS; i++)
		if (reader->samplings[i])
			reader->samplings[i]->sampling.cut_short = 1;

	/* The reports that a slice passed over were not counted. */
	if (!reader->skips)
		snprintf(count, sizeof(count),
			 ". It gave %ju reports, and any later ones are missing", reader->reports);
	notice(reader,
	       "is cut short at byte %ju, %s: its recorder was killed, ran out of space or still runs%s",
	       blocks->input->offset + blocks->partial,
	       blocks->partial ? "inside a block" : "between blocks", count);
}

static int tell_of_omissions(struct reader *reader)
{
	const struct gp_block_reader *blocks = &reader->blocks;

	if (!reader->nr_samplings)
		return gp_fail(ENODATA,
			       "%s is %s before its first description of a GPU, so nothing in it can be decoded",
			       reader->name, blocks->damaged ? "damaged" : "cut short");

	if (reader->notes > MAX_NOTES)
		notice(reader, "was recorded with %ju more notices, and the last is: %s",
		       reader->notes - MAX_NOTES, reader->last_note);
	if (blocks->damaged)
		notice(reader,
		       "is damaged: %ju bytes, the first at %ju, fail their checksums and were left out",
		       blocks->damaged, blocks->first_damage);
	if (reader->missing)
		notice(reader, "lacks %ju of the reports that were recorded; they count as lost",
		       reader->missing);
	if (reader->undescribed)
		notice(reader, "has %ju reports whose description is missing; they were left out",
		       reader->undescribed);
	if (reader->repeated)
		notice(reader,
		       "has %ju blocks that are repeated or out of order; they were left out",
		       reader->repeated);
	if (reader->trimmed)
		notice(reader, "comes from a flight recorder, which let go of %ju older reports",
		       reader->trimmed);
	return 0;
}

static int next_recorded_event(struct gpuperf_source *source, int64_t timeout_ns,
			       struct gpuperf_event *event)
{
	struct reader *reader = (struct reader *)source;

	while (!reader->ended) {
		struct gp_payload payload;
		int ret;

		if (reader->slice)
			reader->skips += gp_slice_skip(reader->slice, reader->blocks.input);
		ret = gp_block_read(&reader->blocks, &payload);
		if (ret > 0) {
			ret = read_block(reader, &payload, event);
			reader->nr_blocks++;
		} else if (!ret) {
			reader->ended = true;
			if (reader->nr_samplings)
				tell_of_cut(reader);
		}
		if (ret)
			return ret;
	}
	return tell_of_omissions(reader);
}

static void close_reader(struct gpuperf_source *source)
{
	struct reader *reader = (struct reader *)source;

	for (size_t i = 0; i < GP_MAX_SAMPLINGS; i++)
		gp_sampling_free(reader->samplings[i]);
	gp_slice_free(reader->slice);
	free(reader->unpacked.data);
	gp_block_reader_free(&reader->blocks);
	free(reader);
}

static int read_file_header(struct gp_input *input)
{
	struct gp_file_header header;
	const uint8_t *data;
	ssize_t have = gp_input_peek(input, sizeof(header), &data);

	if (have < (ssize_t)sizeof(header))
		return have < 0 ? (int)have :
		       gp_fail(ENODATA, "%s is cut short inside its header", input->name);

	memcpy(&header, data, sizeof(header));
	if (!header.version || header.version > GP_VERSION)
		return gp_fail(EOPNOTSUPP,
			       "%s has format version %u, and this release reads up to version %d; use a newer gpuperf",
			       input->name, header.version, GP_VERSION);
	gp_input_skip(input, sizeof(header));
	return 0;
}

static bool is_recording(const uint8_t *start, size_t size)
{
	return !memcmp(start, GP_MAGIC, size < GP_MAGIC_SIZE ? size : GP_MAGIC_SIZE);
}

static int open_recording(struct gp_input *input, const char *metrics_file,
			  struct gpuperf_source **source)
{
	int ret = read_file_header(input);
	struct reader *reader = ret ? NULL : calloc(1, sizeof(*reader));

	if (!reader) {
		gp_input_close(input);
		return ret ?: gp_no_memory();
	}

	reader->source.next = next_recorded_event;
	reader->source.close = close_reader;
	reader->blocks.input = input;
	reader->name = input->name;
	*source = &reader->source;
	return 0;
}

static void slice_recording(struct gpuperf_source *source, uint64_t from_ns, uint64_t to_ns)
{
	struct reader *reader = (struct reader *)source;

	reader->slice = gp_slice_new(reader->blocks.input, from_ns, to_ns);
}

const struct gp_source_format gp_gpr_source = { is_recording, open_recording, slice_recording };
