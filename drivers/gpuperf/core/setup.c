// SPDX-License-Identifier: GPL-2.0-only
/*
 * Turns a caller's configuration into a validated profile. Nothing here touches
 * hardware or a stream, so a refusal leaves both as they were.
 */

#include <linux/ctype.h>
#include <linux/log2.h>
#include <linux/math64.h>
#include <linux/siphash.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "core.h"

#define ENTRY_SIZE	sizeof(struct gpuperf_register)
#define COMMON_FLAGS	(GPUPERF_CONFIG_VALIDATE | GPUPERF_CONFIG_NATIVE_PERIOD | \
			 GPUPERF_CONFIG_YIELD | GPUPERF_CONFIG_HANDLES)
/* The flags that say what the stream is, rather than how it was asked for. */
#define STREAM_FLAGS	(GPUPERF_CONFIG_NO_TIMER | GPUPERF_CONFIG_NO_CONTEXT_REPORTS | \
			 GPUPERF_CONFIG_YIELD)

/* A ring must hold a millisecond of reports, and enough of them to be shared out in eighths. */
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

static int check_period(const struct gpuperf_unit_info *info, struct gpuperf_config *config)
{
	struct gpuperf_refusal *why = &config->refusal;

	if (config->flags & GPUPERF_CONFIG_NATIVE_PERIOD)
		return config->flags & GPUPERF_CONFIG_NO_TIMER ?
		       gpuperf_refuse_for(why, GPUPERF_REASON_FLAGS) : 0;
	if (!config->period_ns)
		return 0;
	if (config->flags & GPUPERF_CONFIG_NO_TIMER)
		return gpuperf_refuse_for(why, GPUPERF_REASON_PERIOD);
	if (config->period_ns < info->min_period_ns)
		return gpuperf_refuse(why, GPUPERF_REASON_PERIOD, GPUPERF_NO_INDEX,
				      info->min_period_ns);
	if (config->period_ns > info->max_period_ns)
		return gpuperf_refuse(why, GPUPERF_REASON_PERIOD, GPUPERF_NO_INDEX,
				      info->max_period_ns);
	return 0;
}

static int check_handles(const struct gpuperf_unit_info *info, struct gpuperf_config *config)
{
	struct gpuperf_refusal *why = &config->refusal;

	if (!(config->flags & GPUPERF_CONFIG_HANDLES))
		return config->ring_fd || config->owner_fd || config->ring_address ?
		       gpuperf_refuse_for(why, GPUPERF_REASON_HANDLES) : 0;
	if (!(info->flags & GPUPERF_UNIT_NEEDS_HANDLES))
		return gpuperf_refuse_for(why, GPUPERF_REASON_HANDLES);
	/* Nothing can check that the address is the buffer's, and the GPU will write there. */
	if (!capable(CAP_SYS_ADMIN))
		return gpuperf_refuse_for(why, GPUPERF_REASON_ADMIN);
	return 0;
}

static int check_fields(const struct gpuperf_unit_desc *desc, struct gpuperf_config *config)
{
	struct gpuperf_refusal *why = &config->refusal;
	u32 unknown = config->flags & ~(COMMON_FLAGS | desc->config_flags);

	if (unknown)
		return gpuperf_refuse(why, GPUPERF_REASON_FLAGS, GPUPERF_NO_INDEX, unknown);
	if (config->wakeup.reserved)
		return gpuperf_refuse_for(why, GPUPERF_REASON_RESERVED);
	if (config->clock > GPUPERF_CLOCK_MONOTONIC_RAW)
		return gpuperf_refuse_for(why, GPUPERF_REASON_CLOCK);
	if (!label_is_text(config->label))
		return gpuperf_refuse_for(why, GPUPERF_REASON_LABEL);
	if (config->stages & ~desc->stages)
		return gpuperf_refuse(why, GPUPERF_REASON_STAGES, GPUPERF_NO_INDEX, desc->stages);
	if (config->nr_entries > desc->info.max_entries)
		return gpuperf_refuse(why, GPUPERF_REASON_ENTRIES, GPUPERF_NO_INDEX,
				      desc->info.max_entries);

	return check_period(&desc->info, config) ?: check_handles(&desc->info, config);
}

static const struct gpuperf_format *find_format(const struct gpuperf_unit *unit, u32 id)
{
	for (u32 i = 0; i < unit->desc.info.nr_formats; i++)
		if (id == GPUPERF_FORMAT_DEFAULT || id == unit->formats[i].id)
			return &unit->formats[i];
	return NULL;
}

static int copy_entries(struct gpuperf_unit_config *setup, struct gpuperf_config *config)
{
	void *entries = kvmalloc_array(config->nr_entries, ENTRY_SIZE, GFP_KERNEL_ACCOUNT);

	if (!entries)
		return gpuperf_refuse_for(&config->refusal, GPUPERF_REASON_MEMORY);
	setup->entries = entries;
	setup->nr_entries = config->nr_entries;

	if (copy_from_user(entries, u64_to_user_ptr(config->entries),
			   config->nr_entries * ENTRY_SIZE))
		return -EFAULT;
	return 0;
}

static int ask_backend(struct gpuperf_unit *unit, struct gpuperf_unit_config *setup,
		       struct gpuperf_refusal *why)
{
	guard(mutex)(&unit->lock);

	if (unit->gone)
		return gpuperf_refuse_for(why, GPUPERF_REASON_GONE);
	return unit->desc.ops->validate(unit->desc.data, setup, why);
}

/* The key is no secret: it folds the settings into the hash of the entries. */
static u64 hash_setup(const struct gpuperf_unit_config *setup)
{
	const siphash_key_t key = { {
		(u64)setup->format->id << 32 | setup->native_period,
		(u64)setup->stages << 32 | (setup->flags & ~GPUPERF_CONFIG_YIELD),
	} };

	return siphash(setup->entries, setup->nr_entries * ENTRY_SIZE, &key);
}

static int fill_profile(struct gpuperf_unit *unit, struct gpuperf_profile *profile,
			struct gpuperf_config *config)
{
	bool native = config->flags & GPUPERF_CONFIG_NATIVE_PERIOD;
	struct gpuperf_unit_config *setup = &profile->setup;
	int err;

	setup->format = find_format(unit, config->format);
	if (!setup->format)
		return gpuperf_refuse_for(&config->refusal, GPUPERF_REASON_FORMAT);
	setup->flags = config->flags;
	setup->stages = config->stages;
	setup->period_ns = native ? 0 : config->period_ns;
	setup->native_period = native ? config->native_period : 0;

	err = copy_entries(setup, config) ?: ask_backend(unit, setup, &config->refusal);
	if (err)
		return err;

	setup->flags &= STREAM_FLAGS;
	profile->cpu_clock = config->clock;
	profile->hash = hash_setup(setup);
	strscpy(profile->label, config->label, sizeof(profile->label));
	return 0;
}

/* On failure, the reason is in @config->refusal. */
struct gpuperf_profile *gpuperf_profile_create(struct gpuperf_unit *unit,
					       struct gpuperf_config *config)
{
	struct gpuperf_profile *profile;
	int err = check_fields(&unit->desc, config);

	if (err)
		return ERR_PTR(err);

	profile = kzalloc(sizeof(*profile), GFP_KERNEL_ACCOUNT);
	if (!profile)
		return ERR_PTR(gpuperf_refuse_for(&config->refusal, GPUPERF_REASON_MEMORY));
	kref_init(&profile->ref);

	err = fill_profile(unit, profile, config);
	if (err) {
		gpuperf_profile_put(profile);
		return ERR_PTR(err);
	}
	return profile;
}

static void release_profile(struct kref *ref)
{
	struct gpuperf_profile *profile = container_of(ref, struct gpuperf_profile, ref);

	kvfree(profile->setup.entries);
	kvfree(profile->setup.placements);
	kvfree(profile->setup.program);
	kfree(profile);
}

void gpuperf_profile_put(struct gpuperf_profile *profile)
{
	if (profile)
		kref_put(&profile->ref, release_profile);
}

/* Whether two profiles differ at most in their entries. */
bool gpuperf_profile_similar(const struct gpuperf_profile *a, const struct gpuperf_profile *b)
{
	return a->cpu_clock == b->cpu_clock && a->setup.flags == b->setup.flags &&
	       a->setup.format == b->setup.format && a->setup.stages == b->setup.stages &&
	       a->setup.native_period == b->setup.native_period;
}

bool gpuperf_profile_equal(const struct gpuperf_profile *a, const struct gpuperf_profile *b)
{
	return gpuperf_profile_similar(a, b) && a->setup.nr_entries == b->setup.nr_entries &&
	       !memcmp(a->setup.entries, b->setup.entries, a->setup.nr_entries * ENTRY_SIZE);
}

/* The byte offset of a report's timestamp, or -1 if it has none. */
int gpuperf_profile_timestamp(const struct gpuperf_profile *profile)
{
	const struct gpuperf_field *fields = profile->setup.format->fields;

	for (int i = 0; i < GPUPERF_MAX_FIELDS; i++)
		if (fields[i].kind == GPUPERF_FIELD_TIMESTAMP)
			return fields[i].bit_offset / BITS_PER_BYTE;
	return -1;
}

/* Bytes of reports per second, or 0 if nothing bounds them. */
u64 gpuperf_profile_rate(const struct gpuperf_unit *unit, const struct gpuperf_profile *profile)
{
	const struct gpuperf_unit_config *setup = &profile->setup;

	if (!setup->period_ticks)
		return setup->bytes_per_second;
	return mul_u64_u64_div_u64((u64)setup->report_size << GPUPERF_PERIOD_SHIFT,
				   unit->desc.info.tick_hz, setup->period_ticks);
}

/* Four seconds of reports in 2 to 16 MiB, and more only to hold a tenth of a second. */
static u64 default_ring_size(u64 rate)
{
	return roundup_pow_of_two(max(clamp_t(u64, 4 * rate, SZ_2M, SZ_16M), rate / 10));
}

/* Check a ring size against a profile, or choose one if it is 0. */
int gpuperf_profile_ring_size(const struct gpuperf_unit *unit,
			      const struct gpuperf_profile *profile, u32 *size,
			      struct gpuperf_refusal *why)
{
	const struct gpuperf_unit_info *info = &unit->desc.info;
	u64 rate = gpuperf_profile_rate(unit, profile);
	u64 least = max_t(u64, rate / MSEC_PER_SEC, MIN_RING_SLOTS * profile->setup.report_size);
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
