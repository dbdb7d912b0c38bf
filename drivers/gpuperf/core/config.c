// SPDX-License-Identifier: GPL-2.0-only
/*
 * The ioctls that give a file its stream: who may start one, join one or change
 * one, and reading a configuration back.
 */

#include <linux/capability.h>
#include <linux/pid.h>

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
	memcpy(why->holder_label, gpuperf_stream_profile(stream)->label, GPUPERF_LABEL_SIZE);
	return err;
}

static int join(struct gpuperf_reader *reader, struct gpuperf_stream *stream, bool holder,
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
	struct gpuperf_stream *stream = yields && unit->parked ? unit->parked : unit->stream;

	return stream && !stream->end && stream->yields == yields ? stream : NULL;
}

static int configure(struct gpuperf_reader *reader, struct gpuperf_unit *unit,
		     struct gpuperf_profile *profile, struct gpuperf_config *config)
{
	struct gpuperf_stream *stream = find_rival(unit, config->flags & GPUPERF_CONFIG_YIELD);

	if (!stream)
		stream = gpuperf_stream_create(unit, profile, config);
	else if (!gpuperf_profile_equal(gpuperf_stream_profile(stream), profile))
		return refuse_held(stream, reader, GPUPERF_REASON_BUSY, &config->refusal);

	return PTR_ERR_OR_ZERO(stream) ?: join(reader, stream, true, &config->refusal);
}

static bool fits_stream(const struct gpuperf_stream *stream, const struct gpuperf_unit *unit,
			const struct gpuperf_profile *profile, u32 ring_size)
{
	const struct gpuperf_profile *old = gpuperf_stream_profile(stream);

	return stream->unit == unit && stream->buffer.size == ring_size &&
	       old->cpu_clock == profile->cpu_clock &&
	       old->setup.report_size == profile->setup.report_size &&
	       gpuperf_profile_timestamp(old) == gpuperf_profile_timestamp(profile) &&
	       stream->yields == !!(profile->setup.flags & GPUPERF_CONFIG_YIELD);
}

static int reconfigure(struct gpuperf_reader *reader, struct gpuperf_unit *unit,
		       struct gpuperf_profile *profile, struct gpuperf_config *config)
{
	struct gpuperf_refusal *why = &config->refusal;
	struct gpuperf_stream *stream = reader->stream;
	int err;

	if (stream->end == GPUPERF_STATE_FAILED)
		return gpuperf_refuse(why, stream->failure.reason, GPUPERF_NO_INDEX,
				      stream->failure.detail);
	if (!reader->holder || stream->end)
		return gpuperf_refuse_for(why, GPUPERF_REASON_BOUND);
	if (!fits_stream(stream, unit, profile, config->ring_size))
		return gpuperf_refuse_for(why, GPUPERF_REASON_FIXED);
	if (gpuperf_profile_equal(gpuperf_stream_profile(stream), profile))
		return 0;
	if (stream->nr_holders > 1)
		return refuse_held(stream, reader, GPUPERF_REASON_SHARED, why);

	err = gpuperf_hardware_switch(stream, profile, why);
	if (err) {
		stream->failure = *why;
		gpuperf_stream_end(stream, GPUPERF_STATE_FAILED);
	}
	return err;
}

static int apply(struct gpuperf_reader *reader, struct gpuperf_unit *unit,
		 struct gpuperf_profile *profile, struct gpuperf_config *config)
{
	struct gpuperf_unit *locked = reader->stream ? reader->stream->unit : unit;
	int err;

	guard(mutex)(&locked->lock);
	if (locked->gone)
		return gpuperf_refuse_for(&config->refusal, GPUPERF_REASON_GONE);

	err = reader->stream ? reconfigure(reader, unit, profile, config) :
			       configure(reader, unit, profile, config);
	if (err)
		return err;

	gpuperf_reader_set_wakeup(reader, &config->wakeup);
	config->ring_size = reader->stream->buffer.size;
	config->generation = reader->stream->line.generation;
	return 0;
}

static int describe(const struct gpuperf_unit *unit, const struct gpuperf_profile *profile,
		    struct gpuperf_config *config)
{
	const struct gpuperf_unit_config *setup = &profile->setup;

	config->unit = unit->desc.info.id;
	config->format = setup->format->id;
	config->period_ns = setup->period_ns;
	config->native_period = setup->native_period;
	config->stages = setup->stages;
	config->record_size = sizeof(struct gpuperf_record) + setup->report_size;
	config->hash = profile->hash;

	return gpuperf_copy_array(config->placements, &config->nr_placements, setup->placements,
				  setup->nr_placements, sizeof(*setup->placements));
}

static int set_config(struct gpuperf_reader *reader, struct gpuperf_config *config)
{
	struct gpuperf_unit *unit = gpuperf_device_unit(reader->gdev, config->unit);
	bool validate = config->flags & GPUPERF_CONFIG_VALIDATE;
	struct gpuperf_profile *profile;
	int err;

	if (!perfmon_capable())
		return gpuperf_refuse_for(&config->refusal, GPUPERF_REASON_PRIVILEGE);
	if (!unit)
		return gpuperf_refuse_for(&config->refusal, GPUPERF_REASON_UNIT);

	profile = gpuperf_profile_create(unit, config);
	if (IS_ERR(profile))
		return PTR_ERR(profile);

	if (!config->ring_size && reader->stream && reader->stream->unit == unit && !validate)
		config->ring_size = reader->stream->buffer.size;

	/* The placements go out first, so that a bad pointer changes nothing. */
	err = gpuperf_profile_ring_size(unit, profile, &config->ring_size, &config->refusal) ?:
	      describe(unit, profile, config);
	if (!err && !validate)
		err = apply(reader, unit, profile, config);

	gpuperf_profile_put(profile);
	return err;
}

int gpuperf_ioctl_config(struct gpuperf_reader *reader, void *arg)
{
	struct gpuperf_config *config = arg;
	struct gpuperf_config applied = *config;
	int err;

	applied.generation = 0;
	err = set_config(reader, &applied);
	trace_gpuperf_config(gpuperf_device_index(reader->gdev), &applied, err);

	/* A refused request comes back as it went in, fit to be corrected and sent again. */
	if (err)
		config->refusal = applied.refusal;
	else
		*config = applied;
	return err;
}

static struct gpuperf_profile *get_generation(struct gpuperf_reader *reader,
					      struct gpuperf_config *config)
{
	const struct gpuperf_stream *stream = reader->stream;
	struct gpuperf_profile *profile;
	u32 generation;

	guard(mutex)(&stream->unit->lock);
	generation = config->generation ?: stream->line.generation;
	profile = stream->profiles[generation % GPUPERF_MAX_GENERATIONS];
	if (!profile || stream->line.generation - generation >= GPUPERF_MAX_GENERATIONS)
		return NULL;

	kref_get(&profile->ref);
	config->generation = generation;
	return profile;
}

int gpuperf_ioctl_get_config(struct gpuperf_reader *reader, void *arg)
{
	struct gpuperf_config *config = arg;
	struct gpuperf_profile *profile;
	int err;

	if (!perfmon_capable())
		return gpuperf_refuse_for(&config->refusal, GPUPERF_REASON_PRIVILEGE);
	if (!reader->stream)
		return gpuperf_refuse_for(&config->refusal, GPUPERF_REASON_NO_STREAM);
	profile = get_generation(reader, config);
	if (!profile)
		return -ENOENT;

	config->flags = profile->setup.flags;
	config->clock = profile->cpu_clock;
	config->ring_size = reader->stream->buffer.size;
	config->wakeup = reader->wakeup;
	config->ring_fd = 0;
	config->owner_fd = 0;
	config->ring_address = 0;
	memcpy(config->label, profile->label, sizeof(config->label));

	err = describe(reader->stream->unit, profile, config) ?:
	      gpuperf_copy_array(config->entries, &config->nr_entries, profile->setup.entries,
				 profile->setup.nr_entries, sizeof(struct gpuperf_register));
	gpuperf_profile_put(profile);
	return err;
}

int gpuperf_ioctl_attach(struct gpuperf_reader *reader, void *arg)
{
	struct gpuperf_attach *attach = arg;
	struct gpuperf_unit *unit = gpuperf_device_unit(reader->gdev, attach->unit);
	struct gpuperf_refusal *why = &attach->refusal;
	int err = 0;

	if (!perfmon_capable())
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
	if (!unit->stream || unit->stream->end)
		return gpuperf_refuse_for(why, GPUPERF_REASON_NO_STREAM);

	/* Attaching again changes only the wake-up rule. */
	if (!reader->stream)
		err = join(reader, unit->stream, false, why);
	if (err)
		return err;

	gpuperf_reader_set_wakeup(reader, &attach->wakeup);
	attach->unit = unit->desc.info.id;
	attach->record_size = gpuperf_stream_record_size(reader->stream);
	return 0;
}
