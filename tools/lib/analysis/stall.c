// SPDX-License-Identifier: MIT
/* EU stall records, summed by instruction address. */

#include <stdlib.h>

#include "decoder.h"
#include "hotspots.h"

/* A record's fields lie in its first 16 bytes, and its counts are a byte each, side by side. */
#define USED_BYTES	16
#define MAX_COUNTS	12
#define MAX_IP_BITS	32
#define NO_BYTE		MAX_COUNTS

#define FIRST_TABLE_BITS 8

/* How many records ahead an entry is fetched. */
#define AHEAD		16

typedef uint8_t bytes __attribute__((vector_size(16)));
typedef uint16_t halves __attribute__((vector_size(16)));
typedef uint32_t words __attribute__((vector_size(16), may_alias));
typedef uint64_t pairs __attribute__((vector_size(16)));

/* One cache line. The narrow sums are emptied into the hotspot before they can overflow. */
struct entry {
	uint32_t sums[MAX_COUNTS];
	uint32_t ip;
	/* The hotspot's index plus one, or 0 if the entry is free. */
	uint32_t hotspot;
} __attribute__((__aligned__(64)));

struct gpuperf_stalls {
	unsigned int ip_bits;
	/* For each &enum gpuperf_stall_reason, its byte after the address, or NO_BYTE. */
	uint8_t bytes[GPUPERF_STALL_REASONS];
	struct entry *table;
	unsigned int table_bits;
	/* How many more records the narrow sums can take. */
	size_t room;
	struct gpuperf_hotspot *hotspots;
	size_t nr_hotspots;
	/* All three arrays have room for half as many addresses as the table. */
	struct gpuperf_hotspot *sorted;
	__uint128_t *ranks;
	struct gpuperf_profile profile;
};

static const struct {
	const char *name;
	const char *meaning;
} reason_words[GPUPERF_STALL_REASONS] = {
	{ "active", "running, not stalled" },
	{ "other", "waiting for a flag, or for the thread to end" },
	{ "control", "waiting for a branch to resolve" },
	{ "pipe", "ready, but a pipe or register bank is busy" },
	{ "send", "waiting to send a memory or sampler request" },
	{ "dist_acc", "waiting for an earlier arithmetic result" },
	{ "sbid", "waiting for memory, a sampler or slow math" },
	{ "sync", "waiting for other threads at a barrier" },
	{ "fetch", "waiting for the instruction to be fetched" },
	{ "tdr", "waiting for an earlier pixel's shader" },
};

const char *gpuperf_stall_name(unsigned int reason)
{
	return reason < GPUPERF_STALL_REASONS ? reason_words[reason].name : NULL;
}

const char *gpuperf_stall_meaning(unsigned int reason)
{
	return reason < GPUPERF_STALL_REASONS ? reason_words[reason].meaning : NULL;
}

static int read_format(struct gpuperf_stalls *stalls, const struct gpuperf_format *format)
{
	const struct gpuperf_field *ip = gp_format_field(format, GPUPERF_FIELD_IP, 0);

	if (!ip || ip->bit_offset || !ip->bits || ip->bits > MAX_IP_BITS ||
	    format->report_size < USED_BYTES)
		return gp_fail(EINVAL, "format %.32s is not one of EU stall records", format->name);
	stalls->ip_bits = ip->bits;

	memset(stalls->bytes, NO_BYTE, sizeof(stalls->bytes));
	for (int reason = 0; reason < GPUPERF_STALL_REASONS; reason++) {
		const struct gpuperf_field *field = gp_format_field(format, GPUPERF_FIELD_STALL,
								    reason);
		unsigned int bit;

		if (!field)
			continue;
		bit = field->bit_offset + (reason - field->first) * field->bit_stride - ip->bits;
		if (field->bits != 8 || bit % 8 || bit / 8 >= MAX_COUNTS)
			return gp_fail(EINVAL, "format %.32s has a stall count of an unknown shape",
				       format->name);
		stalls->bytes[reason] = bit / 8;
		stalls->profile.reasons |= 1U << reason;
	}
	return 0;
}

static inline size_t first_index(uint32_t ip, unsigned int bits)
{
	return (ip * 0x9e3779b97f4a7c15ULL) >> (64 - bits);
}

/* The entry of an address, or the free one where it belongs. */
static inline struct entry *find_entry(struct entry *table, unsigned int bits, uint32_t ip)
{
	size_t i = first_index(ip, bits);

	while (table[i].ip != ip && table[i].hotspot)
		i = (i + 1) & (((size_t)1 << bits) - 1);
	return &table[i];
}

static bool resize_arrays(struct gpuperf_stalls *stalls, size_t count)
{
	struct gpuperf_hotspot *hotspots = reallocarray(stalls->hotspots, count, sizeof(*hotspots));
	struct gpuperf_hotspot *sorted = reallocarray(stalls->sorted, count, sizeof(*sorted));
	__uint128_t *ranks = reallocarray(stalls->ranks, 2 * count, sizeof(*ranks));

	stalls->hotspots = hotspots ?: stalls->hotspots;
	stalls->sorted = sorted ?: stalls->sorted;
	stalls->ranks = ranks ?: stalls->ranks;
	return hotspots && sorted && ranks;
}

static int resize_table(struct gpuperf_stalls *stalls, unsigned int bits)
{
	struct entry *table = resize_arrays(stalls, (size_t)1 << (bits - 1)) ?
			      aligned_alloc(sizeof(*table), sizeof(*table) << bits) : NULL;

	if (!table)
		return gp_no_memory();

	memset(table, 0, sizeof(*table) << bits);
	for (size_t i = 0; stalls->table && i < (size_t)1 << stalls->table_bits; i++)
		if (stalls->table[i].hotspot)
			*find_entry(table, bits, stalls->table[i].ip) = stalls->table[i];

	free(stalls->table);
	stalls->table = table;
	stalls->table_bits = bits;
	return 0;
}

int gpuperf_stalls_new(const struct gpuperf_format *format, struct gpuperf_stalls **out)
{
	struct gpuperf_stalls *stalls = calloc(1, sizeof(*stalls));
	int err;

	if (!stalls)
		return gp_no_memory();

	err = read_format(stalls, format) ?: resize_table(stalls, FIRST_TABLE_BITS);
	if (err)
		gpuperf_stalls_free(stalls);
	else
		*out = stalls;
	return err;
}

static struct entry *insert_address(struct gpuperf_stalls *stalls, uint32_t ip)
{
	struct entry *entry;

	if (stalls->nr_hotspots >> (stalls->table_bits - 1) &&
	    resize_table(stalls, stalls->table_bits + 1))
		return NULL;

	stalls->hotspots[stalls->nr_hotspots++] = (struct gpuperf_hotspot){
		.ip = ip,
		.address = (uint64_t)ip * GPUPERF_STALL_IP_BYTES,
	};
	entry = find_entry(stalls->table, stalls->table_bits, ip);
	entry->ip = ip;
	entry->hotspot = stalls->nr_hotspots;
	return entry;
}

static void widen_sums(struct gpuperf_stalls *stalls)
{
	for (size_t i = 0; i < stalls->nr_hotspots; i++) {
		struct gpuperf_hotspot *hotspot = &stalls->hotspots[i];
		struct entry *entry = find_entry(stalls->table, stalls->table_bits, hotspot->ip);
		uint32_t sums[MAX_COUNTS + 1];
		uint64_t total = 0;

		memcpy(sums, entry->sums, sizeof(entry->sums));
		memset(entry->sums, 0, sizeof(entry->sums));
		sums[NO_BYTE] = 0;
		for (int reason = 0; reason < GPUPERF_STALL_REASONS; reason++) {
			hotspot->counts[reason] += sums[stalls->bytes[reason]];
			total += sums[stalls->bytes[reason]];
		}
		hotspot->total += total;
	}
	stalls->room = UINT32_MAX / UINT8_MAX;
}

/* Widen the bytes by interleaving them with zeros, which every vector unit can do. */
static inline void add_counts(struct entry *entry, bytes counts)
{
	halves low = (halves)__builtin_shufflevector(counts, (bytes){ 0 }, 0, 16, 1, 17, 2, 18,
						     3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
	halves high = (halves)__builtin_shufflevector(counts, (bytes){ 0 }, 8, 24, 9, 25, 10, 26,
						      11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
	words *sums = (words *)entry->sums;

	sums[0] += (words)__builtin_shufflevector(low, (halves){ 0 }, 0, 8, 1, 9, 2, 10, 3, 11);
	sums[1] += (words)__builtin_shufflevector(low, (halves){ 0 }, 4, 12, 5, 13, 6, 14, 7, 15);
	sums[2] += (words)__builtin_shufflevector(high, (halves){ 0 }, 0, 8, 1, 9, 2, 10, 3, 11);
}

static int add_records(struct gpuperf_stalls *stalls, const uint8_t *records, size_t stride,
		       size_t count)
{
	const unsigned int shift = stalls->ip_bits;
	const uint32_t mask = UINT32_MAX >> (32 - shift);

	for (size_t i = 0; i < count; i++) {
		const uint8_t *record = records + i * stride;
		uint64_t low = gp_load(record, 8), high = gp_load(record + 8, 8);
		struct entry *entry = find_entry(stalls->table, stalls->table_bits, low & mask);
		pairs counts = { 0 };

		if (i + AHEAD < count) {
			uint32_t ahead = gp_load(record + AHEAD * stride, 4) & mask;

			__builtin_prefetch(stalls->table + first_index(ahead, stalls->table_bits),
					   1);
		}
		if (!entry->hotspot)
			entry = insert_address(stalls, low & mask);
		if (!entry)
			return gp_no_memory();

		counts[0] = low >> shift | high << (64 - shift);
		counts[1] = high >> shift;
		add_counts(entry, (bytes)counts);
	}
	return 0;
}

int gpuperf_stalls_add(struct gpuperf_stalls *stalls, const void *records, size_t stride,
		       size_t count)
{
	for (size_t done = 0, some; done < count; done += some) {
		int err;

		if (!stalls->room)
			widen_sums(stalls);
		some = count - done < stalls->room ? count - done : stalls->room;
		stalls->room -= some;
		err = add_records(stalls, (const uint8_t *)records + done * stride, stride, some);
		if (err)
			return err;
	}
	return 0;
}

const struct gpuperf_profile *gpuperf_stalls_take(struct gpuperf_stalls *stalls)
{
	struct gpuperf_profile *profile = &stalls->profile;

	widen_sums(stalls);
	gp_sort_hotspots(stalls->sorted, stalls->hotspots, stalls->nr_hotspots, stalls->ranks);

	profile->hotspots = stalls->sorted;
	profile->nr_hotspots = stalls->nr_hotspots;
	profile->total = 0;
	memset(profile->counts, 0, sizeof(profile->counts));
	for (size_t i = 0; i < profile->nr_hotspots; i++) {
		profile->total += profile->hotspots[i].total;
		for (unsigned int reason = 0; reason < GPUPERF_STALL_REASONS; reason++)
			profile->counts[reason] += profile->hotspots[i].counts[reason];
	}

	memset(stalls->table, 0, sizeof(*stalls->table) << stalls->table_bits);
	stalls->nr_hotspots = 0;
	return profile;
}

void gpuperf_stalls_free(struct gpuperf_stalls *stalls)
{
	if (!stalls)
		return;

	free(stalls->table);
	free(stalls->hotspots);
	free(stalls->sorted);
	free(stalls->ranks);
	free(stalls);
}
