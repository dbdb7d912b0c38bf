// SPDX-License-Identifier: GPL-2.0-only
/*
 * Turns a caller's request into a validated config. That touches neither hardware
 * nor a stream, so a refusal leaves both as they were.
 */

#include <linux/ctype.h>
#include <linux/log2.h>
#include <linux/math64.h>
#include <linux/siphash.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "core.h"

#define ENTRY_SIZE	sizeof(struct gpuperf_register)
#define HEADER_SIZE	((s64)sizeof(struct gpuperf_record))
#define COMMON_FLAGS	(GPUPERF_CONFIG_VALIDATE | GPUPERF_CONFIG_NATIVE_PERIOD | \
			 GPUPERF_CONFIG_YIELD | GPUPERF_CONFIG_HANDLES)
/* The flags that say what the stream is, rather than how it was asked for. */
#define STREAM_FLAGS	(GPUPERF_CONFIG_NO_TIMER | GPUPERF_CONFIG_NO_CONTEXT_REPORTS | \
			 GPUPERF_CONFIG_YIELD)

/* A ring must hold a millisecond of reports, and at least this many: it is divided in eighths. */
#define MIN_RING_SLOTS	32

static_assert(sizeof(struct gpuperf_counter) == ENTRY_SIZE);

static bool label_is_text(const char *label)
{
	size_t length = strnlen(label, GPUPERF_LABEL_SIZE);

	for (size_t i = 0; i < length; i++)
		if (isascii(label[i]) && iscntrl(label[i]))
			return false;
	return length < GPUPERF_LABEL_SIZE;
}

static int check_period(const struct gpuperf_unit_info *info, struct gpuperf_config *request)
{
	struct gpuperf_refusal *why = &request->refusal;

	if (request->flags & GPUPERF_CONFIG_NATIVE_PERIOD)
		return request->flags & GPUPERF_CONFIG_NO_TIMER ?
		       gpuperf_refuse_for(why, GPUPERF_REASON_FLAGS) : 0;
	if (!request->period_ns)
		return 0;
	if (request->flags & GPUPERF_CONFIG_NO_TIMER)
		return gpuperf_refuse_for(why, GPUPERF_REASON_PERIOD);
	if (request->period_ns < info->min_period_ns)
		return gpuperf_refuse(why, GPUPERF_REASON_PERIOD, GPUPERF_NO_INDEX,
				      info->min_period_ns);
	if (request->period_ns > info->max_period_ns)
		return gpuperf_refuse(why, GPUPERF_REASON_PERIOD, GPUPERF_NO_INDEX,
				      info->max_period_ns);
	return 0;
}

/* A program that brings its handles here expects a start to need no job. */
static int check_handles(const struct gpuperf_unit_info *info, struct gpuperf_config *request)
{
	if (!(request->flags & GPUPERF_CONFIG_HANDLES) && !request->ring_fd && !request->owner_fd &&
	    !request->ring_address)
		return 0;
	return gpuperf_refuse_for(&request->refusal, info->flags & GPUPERF_UNIT_NEEDS_HANDLES ?
				  GPUPERF_REASON_SUBMIT : GPUPERF_REASON_HANDLES);
}

static int check_fields(const struct gpuperf_unit_desc *desc, struct gpuperf_config *request)
{
	struct gpuperf_refusal *why = &request->refusal;
	u32 unknown = request->flags & ~(COMMON_FLAGS | desc->config_flags);

	if (unknown)
		return gpuperf_refuse(why, GPUPERF_REASON_FLAGS, GPUPERF_NO_INDEX, unknown);
	if (request->wakeup.reserved)
		return gpuperf_refuse_for(why, GPUPERF_REASON_RESERVED);
	if (request->clock > GPUPERF_CLOCK_MONOTONIC_RAW)
		return gpuperf_refuse_for(why, GPUPERF_REASON_CLOCK);
	if (!label_is_text(request->label))
		return gpuperf_refuse_for(why, GPUPERF_REASON_LABEL);
	if (request->stages & ~desc->stages)
		return gpuperf_refuse(why, GPUPERF_REASON_STAGES, GPUPERF_NO_INDEX, desc->stages);
	if (request->nr_entries > desc->info.max_entries)
		return gpuperf_refuse(why, GPUPERF_REASON_ENTRIES, GPUPERF_NO_INDEX,
				      desc->info.max_entries);

	return check_period(&desc->info, request) ?: check_handles(&desc->info, request);
}

static const struct gpuperf_format *find_format(const struct gpuperf_unit *unit, u32 id)
{
	for (u32 i = 0; i < unit->desc.info.nr_formats; i++)
		if (id == GPUPERF_FORMAT_DEFAULT || id == unit->formats[i].id)
			return &unit->formats[i];
	return NULL;
}

static int copy_entries(struct gpuperf_unit_config *config, struct gpuperf_config *request)
{
	void *entries = kvmalloc_array(request->nr_entries, ENTRY_SIZE, GFP_KERNEL_ACCOUNT);

	if (!entries)
		return gpuperf_refuse_for(&request->refusal, GPUPERF_REASON_MEMORY);
	config->entries = entries;
	config->nr_entries = request->nr_entries;

	if (copy_from_user(entries, u64_to_user_ptr(request->entries),
			   request->nr_entries * ENTRY_SIZE))
		return -EFAULT;
	return 0;
}

static int ask_backend(struct gpuperf_unit *unit, struct gpuperf_unit_config *config,
		       struct gpuperf_refusal *why)
{
	guard(mutex)(&unit->lock);

	if (unit->gone)
		return gpuperf_refuse_for(why, GPUPERF_REASON_GONE);
	return unit->desc.ops->validate(unit->desc.data, config, why);
}

/* The key is no secret: it folds the settings into the hash of the entries. */
static u64 hash_config(const struct gpuperf_unit_config *config)
{
	const siphash_key_t key = { {
		(u64)config->format->id << 32 | config->native_period,
		(u64)config->stages << 32 | (config->flags & ~GPUPERF_CONFIG_YIELD),
	} };

	return siphash(config->entries, config->nr_entries * ENTRY_SIZE, &key);
}

static int fill_config(struct gpuperf_unit *unit, struct gpuperf_unit_config *config,
		       struct gpuperf_config *request)
{
	bool native = request->flags & GPUPERF_CONFIG_NATIVE_PERIOD;
	int err;

	config->format = find_format(unit, request->format);
	if (!config->format)
		return gpuperf_refuse_for(&request->refusal, GPUPERF_REASON_FORMAT);
	config->flags = request->flags;
	config->stages = request->stages;
	config->period_ns = native ? 0 : request->period_ns;
	config->native_period = native ? request->native_period : 0;
	if (request->flags & GPUPERF_CONFIG_PADDED)
		config->report_size = max_t(s64, request->record_size - HEADER_SIZE, 0);

	err = copy_entries(config, request) ?: ask_backend(unit, config, &request->refusal);
	if (err)
		return err;

	config->flags &= STREAM_FLAGS;
	config->cpu_clock = request->clock;
	config->hash = hash_config(config);
	strscpy(config->label, request->label, sizeof(config->label));
	return 0;
}

/* On failure, the reason is in @request->refusal. */
struct gpuperf_unit_config *gpuperf_config_create(struct gpuperf_unit *unit,
						  struct gpuperf_config *request)
{
	struct gpuperf_unit_config *config;
	int err = check_fields(&unit->desc, request);

	if (err)
		return ERR_PTR(err);

	config = kzalloc(sizeof(*config), GFP_KERNEL_ACCOUNT);
	if (!config)
		return ERR_PTR(gpuperf_refuse_for(&request->refusal, GPUPERF_REASON_MEMORY));
	kref_init(&config->ref);

	err = fill_config(unit, config, request);
	if (err) {
		gpuperf_config_put(config);
		return ERR_PTR(err);
	}
	return config;
}

static void release_config(struct kref *ref)
{
	struct gpuperf_unit_config *config = container_of(ref, struct gpuperf_unit_config, ref);

	kvfree(config->entries);
	kvfree(config->placements);
	kvfree(config->program);
	kfree(config);
}

void gpuperf_config_put(struct gpuperf_unit_config *config)
{
	if (config)
		kref_put(&config->ref, release_config);
}

/* Make @config the stream's next generation. The stream takes a reference. */
void gpuperf_config_push(struct gpuperf_stream *stream, struct gpuperf_unit_config *config)
{
	struct gpuperf_unit_config *oldest = config;

	kref_get(&config->ref);
	scoped_guard(spinlock_bh, &stream->unit->drain_lock) {
		stream->line.generation++;
		stream->line.period_ticks = config->period_ticks;
		swap(oldest, stream->configs[stream->line.generation % GPUPERF_MAX_GENERATIONS]);
	}
	gpuperf_config_put(oldest);
}

/* Whether two configs differ at most in their entries. */
bool gpuperf_config_similar(const struct gpuperf_unit_config *a,
			    const struct gpuperf_unit_config *b)
{
	return a->cpu_clock == b->cpu_clock && a->flags == b->flags &&
	       a->format == b->format && a->stages == b->stages &&
	       a->native_period == b->native_period && a->report_size == b->report_size;
}

bool gpuperf_config_equal(const struct gpuperf_unit_config *a, const struct gpuperf_unit_config *b)
{
	return gpuperf_config_similar(a, b) && a->nr_entries == b->nr_entries &&
	       !memcmp(a->entries, b->entries, a->nr_entries * ENTRY_SIZE);
}

/* The byte offset of a report's timestamp, or -1 if it has none. */
int gpuperf_config_timestamp(const struct gpuperf_unit_config *config)
{
	const struct gpuperf_field *fields = config->format->fields;

	for (int i = 0; i < GPUPERF_MAX_FIELDS; i++)
		if (fields[i].kind == GPUPERF_FIELD_TIMESTAMP)
			return fields[i].bit_offset / BITS_PER_BYTE;
	return -1;
}

/* Bytes of reports per second, or 0 if nothing bounds them. */
u64 gpuperf_config_rate(const struct gpuperf_unit *unit, const struct gpuperf_unit_config *config)
{
	if (!config->period_ticks)
		return config->bytes_per_second;
	return mul_u64_u64_div_u64((u64)config->report_size << GPUPERF_PERIOD_SHIFT,
				   unit->desc.info.tick_hz, config->period_ticks);
}

/* Four seconds of reports in 2 to 16 MiB, and more only to hold a tenth of a second. */
static u64 default_ring_size(u64 rate)
{
	return roundup_pow_of_two(max(clamp_t(u64, 4 * rate, SZ_2M, SZ_16M), rate / 10));
}

/* Check a ring size against a config, or choose one if it is 0. */
int gpuperf_config_ring_size(const struct gpuperf_unit *unit,
			     const struct gpuperf_unit_config *config, u32 *size,
			     struct gpuperf_refusal *why)
{
	const struct gpuperf_unit_info *info = &unit->desc.info;
	u64 rate = gpuperf_config_rate(unit, config);
	u64 least = max_t(u64, rate / MSEC_PER_SEC, MIN_RING_SLOTS * config->report_size);
	u32 chosen = *size ?: clamp_t(u64, default_ring_size(rate), info->min_ring_size,
				      info->max_ring_size);

	if (!is_power_of_2(chosen) || chosen < info->min_ring_size || chosen > info->max_ring_size)
		return gpuperf_refuse(why, GPUPERF_REASON_RING_SIZE, GPUPERF_NO_INDEX,
				      info->max_ring_size);
	if (chosen < least)
		return gpuperf_refuse(why, GPUPERF_REASON_RATE, GPUPERF_NO_INDEX,
				      roundup_pow_of_two(least));
	*size = chosen;
	return 0;
}
