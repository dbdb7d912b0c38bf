// SPDX-License-Identifier: GPL-2.0-only
/*
 * The ioctls that give a file its stream: who may start one, join one or change
 * one, and reading a configuration back.
 */

#include <linux/capability.h>
#include <linux/pid.h>
#include <linux/sched/signal.h>

#include "core.h"
#include "trace.h"

static int refuse_held(const struct gpuperf_stream *stream, const struct gpuperf_reader *asker,
		       enum gpuperf_reason reason, struct gpuperf_refusal *why)
{
	int err = gpuperf_refuse_for(why, reason);
	const struct gpuperf_reader *reader;

	list_for_each_entry(reader, &stream->readers, node) {
		if (reader->holder && reader != asker) {
			why->holder_pid = pid_vnr(reader->pid);
			break;
		}
	}
	memcpy(why->holder_label, gpuperf_stream_config(stream)->label, GPUPERF_LABEL_SIZE);
	return err;
}

static int add_reader(struct gpuperf_reader *reader, struct gpuperf_stream *stream, bool holder,
		      struct gpuperf_refusal *why)
{
	if (stream->nr_readers == GPUPERF_MAX_READERS)
		return gpuperf_refuse(why, GPUPERF_REASON_READERS, GPUPERF_NO_INDEX,
				      GPUPERF_MAX_READERS);
	gpuperf_reader_join(reader, stream, holder);
	return 0;
}

/* A unit has room for one stream that yields and one that does not. */
static struct gpuperf_stream *find_rival(const struct gpuperf_unit *unit, bool yields)
{
	struct gpuperf_stream *stream = yields && unit->yielded ? unit->yielded : unit->stream;

	if (!stream || gpuperf_state_is_final(stream) || stream->yields != yields)
		return NULL;
	return stream;
}

static int hold_stream(struct gpuperf_reader *reader, struct gpuperf_unit *unit,
		       struct gpuperf_unit_config *config, struct gpuperf_config *request)
{
	struct gpuperf_stream *stream = find_rival(unit, request->flags & GPUPERF_CONFIG_YIELD);

	if (!stream)
		stream = gpuperf_stream_create(unit, config, request);
	else if (!gpuperf_config_equal(gpuperf_stream_config(stream), config))
		return refuse_held(stream, reader, GPUPERF_REASON_BUSY, &request->refusal);

	return PTR_ERR_OR_ZERO(stream) ?: add_reader(reader, stream, true, &request->refusal);
}

static bool fits_stream(const struct gpuperf_stream *stream, const struct gpuperf_unit *unit,
			const struct gpuperf_unit_config *config, u32 ring_size)
{
	const struct gpuperf_unit_config *old = gpuperf_stream_config(stream);

	return stream->unit == unit && stream->buffer.size == ring_size &&
	       old->cpu_clock == config->cpu_clock &&
	       old->report_size == config->report_size &&
	       gpuperf_config_timestamp(old) == gpuperf_config_timestamp(config) &&
	       stream->yields == !!(config->flags & GPUPERF_CONFIG_YIELD);
}

static int switch_stream(struct gpuperf_reader *reader, struct gpuperf_unit *unit,
			 struct gpuperf_unit_config *config, struct gpuperf_config *request)
{
	struct gpuperf_refusal *why = &request->refusal;
	struct gpuperf_stream *stream = reader->stream;

	if (gpuperf_state_of(stream) == GPUPERF_STREAM_FAILED)
		return gpuperf_refuse(why, stream->failure.reason, GPUPERF_NO_INDEX,
				      stream->failure.detail);
	if (!reader->holder || gpuperf_state_is_final(stream))
		return gpuperf_refuse_for(why, GPUPERF_REASON_BOUND);
	if (!fits_stream(stream, unit, config, request->ring_size))
		return gpuperf_refuse_for(why, GPUPERF_REASON_FIXED);
	if (gpuperf_config_equal(gpuperf_stream_config(stream), config))
		return 0;
	if (stream->nr_holders > 1)
		return refuse_held(stream, reader, GPUPERF_REASON_SHARED, why);

	return gpuperf_stream_check(stream, gpuperf_hardware_switch(stream, config, why), why);
}

static int apply_config(struct gpuperf_reader *reader, struct gpuperf_unit *unit,
			struct gpuperf_unit_config *config, struct gpuperf_config *request)
{
	struct gpuperf_unit *locked = reader->stream ? reader->stream->unit : unit;
	int err;

	guard(mutex)(&locked->lock);
	if (locked->gone)
		return gpuperf_refuse_for(&request->refusal, GPUPERF_REASON_GONE);

	err = reader->stream ? switch_stream(reader, unit, config, request) :
			       hold_stream(reader, unit, config, request);
	if (err)
		return err;

	if (request->flags & GPUPERF_CONFIG_SUBMITS)
		WRITE_ONCE(reader->submits, true);
	gpuperf_reader_set_wakeup(reader, &request->wakeup);
	request->ring_size = reader->stream->buffer.size;
	request->generation = reader->stream->line.generation;
	return 0;
}

static int describe_config(const struct gpuperf_unit *unit,
			   const struct gpuperf_unit_config *config, struct gpuperf_config *request)
{
	request->unit = unit->desc.info.id;
	request->format = config->format->id;
	request->period_ns = config->period_ns;
	request->native_period = config->native_period;
	request->stages = config->stages;
	request->record_size = sizeof(struct gpuperf_record) + config->report_size;
	request->hash = config->hash;

	return gpuperf_copy_array(request->placements, &request->nr_placements, config->placements,
				  config->nr_placements, sizeof(*config->placements));
}

/*
 * Joining a stream takes privilege. The process that joined as a holder may then drop
 * it and still switch, but one that was only passed the file may not.
 */
static int check_privilege(const struct gpuperf_reader *reader, struct gpuperf_config *request)
{
	if (reader->holder && reader->pid == task_tgid(current))
		return 0;
	if (!perfmon_capable())
		return gpuperf_refuse_for(&request->refusal, GPUPERF_REASON_PRIVILEGE);
	return 0;
}

/* A submitter names the address that the GPU will write to, and borrows others' DRM files. */
static int check_admin(const struct gpuperf_reader *reader, struct gpuperf_config *request)
{
	if (request->flags & GPUPERF_CONFIG_SUBMITS && !reader->submits && !capable(CAP_SYS_ADMIN))
		return gpuperf_refuse_for(&request->refusal, GPUPERF_REASON_ADMIN);
	return 0;
}

static int set_config(struct gpuperf_reader *reader, struct gpuperf_config *request)
{
	struct gpuperf_unit *unit = gpuperf_find_unit(reader->gdev, request->unit);
	bool validate = request->flags & GPUPERF_CONFIG_VALIDATE;
	struct gpuperf_unit_config *config;
	int err = check_privilege(reader, request);

	if (err)
		return err;
	if (!unit)
		return gpuperf_refuse_for(&request->refusal, GPUPERF_REASON_UNIT);

	config = gpuperf_config_create(unit, request);
	if (IS_ERR(config))
		return PTR_ERR(config);

	if (!request->ring_size && reader->stream && reader->stream->unit == unit && !validate)
		request->ring_size = reader->stream->buffer.size;

	/* The placements go out first, so that a bad pointer changes nothing. */
	err = check_admin(reader, request) ?:
	      gpuperf_config_ring_size(unit, config, &request->ring_size, &request->refusal) ?:
	      describe_config(unit, config, request);
	if (!err && !validate)
		err = apply_config(reader, unit, config, request);

	gpuperf_config_put(config);
	return err;
}

int gpuperf_ioctl_config(struct gpuperf_reader *reader, void *arg)
{
	struct gpuperf_config *request = arg;
	struct gpuperf_config applied = *request;
	int err;

	applied.generation = 0;
	err = set_config(reader, &applied);
	trace_gpuperf_config(gpuperf_minor(reader->gdev), &applied, err);

	/* A refused request comes back as it went in, fit to be corrected and sent again. */
	if (err)
		request->refusal = applied.refusal;
	else
		*request = applied;
	return err;
}

static struct gpuperf_unit_config *get_generation(struct gpuperf_reader *reader,
						  struct gpuperf_config *request)
{
	const struct gpuperf_stream *stream = reader->stream;
	struct gpuperf_unit_config *config;
	u32 generation;

	guard(mutex)(&stream->unit->lock);
	generation = request->generation ?: stream->line.generation;
	config = stream->configs[generation % GPUPERF_MAX_GENERATIONS];
	if (!config || stream->line.generation - generation >= GPUPERF_MAX_GENERATIONS)
		return NULL;

	kref_get(&config->ref);
	request->generation = generation;
	return config;
}

int gpuperf_ioctl_get_config(struct gpuperf_reader *reader, void *arg)
{
	struct gpuperf_config *request = arg;
	struct gpuperf_unit_config *config;
	int err;

	if (!reader->stream)
		return gpuperf_refuse_for(&request->refusal, GPUPERF_REASON_NO_STREAM);
	config = get_generation(reader, request);
	if (!config)
		return -ENOENT;

	request->flags = config->flags;
	request->clock = config->cpu_clock;
	request->ring_size = reader->stream->buffer.size;
	request->wakeup = reader->wakeup;
	request->ring_fd = 0;
	request->owner_fd = 0;
	request->ring_address = 0;
	memcpy(request->label, config->label, sizeof(request->label));

	err = describe_config(reader->stream->unit, config, request) ?:
	      gpuperf_copy_array(request->entries, &request->nr_entries, config->entries,
				 config->nr_entries, sizeof(struct gpuperf_register));
	gpuperf_config_put(config);
	return err;
}

int gpuperf_ioctl_attach(struct gpuperf_reader *reader, void *arg)
{
	struct gpuperf_attach *attach = arg;
	struct gpuperf_unit *unit = gpuperf_find_unit(reader->gdev, attach->unit);
	struct gpuperf_refusal *why = &attach->refusal;
	int err = 0;

	if (!reader->stream && !perfmon_capable())
		return gpuperf_refuse_for(why, GPUPERF_REASON_PRIVILEGE);
	if (attach->flags)
		return gpuperf_refuse(why, GPUPERF_REASON_FLAGS, GPUPERF_NO_INDEX, attach->flags);
	if (attach->wakeup.reserved)
		return gpuperf_refuse_for(why, GPUPERF_REASON_RESERVED);
	if (!unit)
		return gpuperf_refuse_for(why, GPUPERF_REASON_UNIT);

	guard(mutex)(&unit->lock);
	if (unit->gone)
		return gpuperf_refuse_for(why, GPUPERF_REASON_GONE);
	if (reader->stream && reader->stream != unit->stream)
		return gpuperf_refuse_for(why, GPUPERF_REASON_BOUND);
	if (!gpuperf_stream_current(unit))
		return gpuperf_refuse_for(why, GPUPERF_REASON_NO_STREAM);

	/* Attaching again changes only the wake-up rule. */
	if (!reader->stream)
		err = add_reader(reader, unit->stream, false, why);
	if (err)
		return err;

	gpuperf_reader_set_wakeup(reader, &attach->wakeup);
	attach->unit = unit->desc.info.id;
	attach->record_size = gpuperf_stream_record_size(reader->stream);
	return 0;
}
