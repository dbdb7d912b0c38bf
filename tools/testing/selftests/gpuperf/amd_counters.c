// SPDX-License-Identifier: GPL-2.0-only
/*
 * SPM configurations, seeded and random. The limits and every expected value come
 * from the model, which has tables of its own and decodes what the driver wrote.
 *
 * check: stock
 * slow vm: --kernel 6.12 --pci navi10 --pci navi21 --pci navi31 --pci strix --pci navi48
 */
#include <stdint.h>
#include <stdlib.h>

#include <gpuperf/amd_blocks.h>
#include <kselftest_harness.h>

#include "lib/stream.h"

#define MAX_INSTANCES	128
#define MAX_ENTRIES	8192
#define SAMPLES		3
#define TIMEOUT		600

struct block {
	unsigned int instances, last_event, counters;
};

/* A configuration being made up, and an upper bound on the counters that it takes. */
struct request {
	struct gpuperf_counter entries[MAX_ENTRIES];
	unsigned int count, placements;
	__u8 taken[GPUPERF_BLOCK_LIMIT][MAX_INSTANCES];
};

static __u32 job_flag;
static struct block blocks[GPUPERF_BLOCK_LIMIT];
static struct request request;
static struct gpuperf_placement placements[MAX_ENTRIES];

FIXTURE(chip) {
	struct sim *sim;
	int fd;
};

FIXTURE_VARIANT(chip) {
	const char *model;
	unsigned int configs;
};

/* A thousand for each generation, and more for its other shapes. */
FIXTURE_VARIANT_ADD(chip, navi10) { "navi10", 1000 };
FIXTURE_VARIANT_ADD(chip, navi21) { "navi21", 500 };
FIXTURE_VARIANT_ADD(chip, navi21_harvested) { "navi21,se_mask=0xd,fused_wgps.2.1=0x10", 500 };
FIXTURE_VARIANT_ADD(chip, navi31) { "navi31", 500 };
FIXTURE_VARIANT_ADD(chip, navi31_harvested) { "navi31,se_mask=0x3b", 250 };
FIXTURE_VARIANT_ADD(chip, navi33) { "navi33", 250 };
FIXTURE_VARIANT_ADD(chip, strix) { "strix", 1000 };
FIXTURE_VARIANT_ADD(chip, navi48) { "navi48", 750 };
FIXTURE_VARIANT_ADD(chip, navi48_harvested) { "navi48,se_mask=0xb", 250 };

FIXTURE_SETUP(chip)
{
	self->sim = sim_create("%s", variant->model);
	self->fd = sim_open(self->sim, O_NONBLOCK);
	job_flag = stream_job_flag(self->sim);
	srandom(sim_get(self->sim, "gpu_mhz") + sim_get(self->sim, "se_mask"));

	for (int i = 1; i < GPUPERF_BLOCK_LIMIT; i++) {
		const char *name = gpuperf_block_name(i);

		blocks[i].instances = sim_get(self->sim, "instances.%s", name);
		if (!blocks[i].instances)
			continue;
		blocks[i].last_event = sim_get(self->sim, "last_event.%s", name);
		blocks[i].counters = sim_get(self->sim, "counters.%s", name);
	}
}

FIXTURE_TEARDOWN(chip)
{
	close(self->fd);
	sim_destroy(self->sim);
}

/* The sanitizers are slow, and so is a job, so the bulk is for a slow run with neither. */
static unsigned int rounds(unsigned int count)
{
	bool debug = !access("/sys/kernel/debug/kmemleak", F_OK);

	return debug || job_flag ? count / 50 : getenv("GPUPERF_SLOW") ? count : count / 10;
}

static unsigned int below(unsigned int limit)
{
	return random() % limit;
}

static unsigned int any_block(void)
{
	unsigned int block;

	do
		block = below(GPUPERF_BLOCK_LIMIT);
	while (!blocks[block].instances);
	return block;
}

static void begin(void)
{
	request.count = 0;
	request.placements = 0;
	memset(request.taken, 0, sizeof(request.taken));
}

static void append(unsigned int block, unsigned int instance, unsigned int event, __u16 flags)
{
	struct gpuperf_counter entry = { block, instance, event, flags };

	request.entries[request.count++] = entry;
}

/*
 * Adds an entry if it is sure to fit. The sequencers' may turn out to be wide, and
 * elsewhere a module that has the other width may have three counters to no avail.
 */
static void try_entry(unsigned int block, unsigned int instance, __u16 flags, bool mixed)
{
	bool all = instance == GPUPERF_ALL_INSTANCES;
	unsigned int first = all ? 0 : instance, end = all ? blocks[block].instances : first + 1;
	bool sequencer = block == GPUPERF_BLOCK_SQG || block == GPUPERF_BLOCK_SQ_WGP;
	unsigned int cost = sequencer || flags ? 2 : 1;
	unsigned int room = blocks[block].counters - (mixed && !sequencer ? 3 : 0);

	for (unsigned int i = first; i < end; i++)
		if (request.taken[block][i] + cost > room)
			return;
	for (unsigned int i = first; i < end; i++)
		request.taken[block][i] += cost;
	append(block, instance, below(blocks[block].last_event + 1), flags);
	request.placements += end - first;
}

/* Entries often return to one instance, so that its later counters are used too. */
static void make_valid(void)
{
	unsigned int tries = 1 + below(24), widths = below(3), block = 0, instance = 0;

	begin();
	while (!request.count || tries--) {
		bool wide = widths == 2 ? below(2) : widths;

		if (!block || !below(3)) {
			block = any_block();
			instance = below(blocks[block].instances);
			if (!below(2 + blocks[block].instances))
				instance = GPUPERF_ALL_INSTANCES;
		}
		try_entry(block, instance, wide ? GPUPERF_COUNTER_32BIT : 0, widths == 2);
	}
}

static struct gpuperf_config config_of(__u32 interval, __u32 ring_size)
{
	return (struct gpuperf_config){
		.size = sizeof(struct gpuperf_config),
		.flags = GPUPERF_CONFIG_NATIVE_PERIOD | job_flag,
		.native_period = interval,
		.entries = (uintptr_t)request.entries,
		.nr_entries = request.count,
		.placements = (uintptr_t)placements,
		.nr_placements = MAX_ENTRIES,
		.ring_size = ring_size,
	};
}

static __u32 value_of(const struct gpuperf_placement *place, const __u8 *sample)
{
	const __u16 *slots = (const __u16 *)sample;
	bool wide = place->counter.flags & GPUPERF_COUNTER_32BIT;

	return (wide ? (__u32)slots[place->high_offset / 2] << 16 : 0) | slots[place->offset / 2];
}

/* Each entry must come back in order, once for each instance that it names. */
static void check_placements(struct __test_metadata *_metadata)
{
	const struct gpuperf_placement *place = placements;

	for (unsigned int i = 0; i < request.count; i++) {
		const struct gpuperf_counter *entry = &request.entries[i];
		bool all = entry->instance == GPUPERF_ALL_INSTANCES;
		unsigned int count = all ? blocks[entry->block].instances : 1;

		for (unsigned int n = 0; n < count; n++, place++) {
			ASSERT_TRUE(place->entry == i && place->counter.block == entry->block &&
				    place->counter.event == entry->event &&
				    place->counter.instance == (all ? n : entry->instance) &&
				    (place->counter.flags & entry->flags) == entry->flags);
		}
	}
}

/* A few events fire many times a clock, and fill a 16-bit counter. */
static __u64 clamped_total(struct sim *sim, const struct gpuperf_counter *counter, size_t samples)
{
	__u64 total = 0;

	for (size_t k = 0; k < samples; k++) {
		__u64 count = sim_get(sim, "count.%s.%u.%u.%zu", gpuperf_block_name(counter->block),
				      counter->instance, counter->event, k);

		total += count < 0xffff ? count : 0xffff;
	}
	return total;
}

static void check_values(struct __test_metadata *_metadata, struct sim *sim, __u32 ring_size)
{
	static __u64 records[16 * 65536 / sizeof(__u64)];
	struct gpuperf_config config = config_of(50000 + below(15000), ring_size);
	int fd = stream_start(sim, &config);
	ssize_t size;

	ASSERT_EQ(request.placements, config.nr_placements);
	check_placements(_metadata);

	sim_set(sim, "clear_truth,step=%llu", config.period_ns * SAMPLES + SIM_US);
	ASSERT_EQ(0, ioctl(fd, GPUPERF_IOC_STOP));
	size = read(fd, records, sizeof(records));
	ASSERT_GE(size, (ssize_t)config.record_size * SAMPLES);
	close(fd);

	for (unsigned int i = 0; i < request.placements; i++) {
		const struct gpuperf_placement *p = &placements[i];
		const char *name = gpuperf_block_name(p->counter.block);
		__u64 truth = sim_get(sim, "total.%s.%u.%u", name, p->counter.instance,
				      p->counter.event);
		__u64 total = 0;

		for (ssize_t at = 0; at < size; at += config.record_size)
			total += value_of(p, (__u8 *)records + at + sizeof(struct gpuperf_record));
		if (!(p->counter.flags & GPUPERF_COUNTER_32BIT) &&
		    truth > size / config.record_size * 0xffff * 7ULL / 8)
			truth = clamped_total(sim, &p->counter, size / config.record_size);
		ASSERT_EQ(truth, total)
			TH_LOG("entry %u: %s[%u] event %u, flags %u", p->entry, name,
			       p->counter.instance, p->counter.event, p->counter.flags);
	}
}

TEST_F_TIMEOUT(chip, random_counters_read_true, TIMEOUT)
{
	for (unsigned int i = rounds(variant->configs); i--;) {
		make_valid();
		check_values(_metadata, self->sim, 2 * STREAM_SMALL_RING);
	}
}

/* Event 1 is an occupancy nowhere, so it takes the narrowest counter that a block has. */
static unsigned int capacity(unsigned int block)
{
	return blocks[block].counters / (block == GPUPERF_BLOCK_SQG ? 2 : 1);
}

static void fill(unsigned int block, unsigned int instance)
{
	static const __u16 events[] = { 1, 2, 3, 4, 5, 6, 8 };

	for (unsigned int i = 0; i < capacity(block); i++)
		append(block, instance, events[i % ARRAY_SIZE(events)], 0);
	request.placements += capacity(block);
}

/* The last instance is the one that harvesting and the SPI's far side move most. */
TEST_F_TIMEOUT(chip, every_counter_of_every_block, TIMEOUT)
{
	begin();
	for (unsigned int block = 1; block < GPUPERF_BLOCK_LIMIT; block++)
		if (blocks[block].instances)
			fill(block, blocks[block].instances - 1);
	check_values(_metadata, self->sim, 2 * STREAM_SMALL_RING);
}

TEST_F_TIMEOUT(chip, the_whole_chip_fits, TIMEOUT)
{
	struct gpuperf_config config;
	unsigned int count = 0;

	begin();
	for (unsigned int block = 1; block < GPUPERF_BLOCK_LIMIT; block++)
		for (unsigned int i = 0; i < blocks[block].instances; i++)
			fill(block, i);
	config = config_of(65535, 0);
	config.flags |= GPUPERF_CONFIG_VALIDATE;
	ASSERT_EQ(0, stream_ioctl(self->fd, GPUPERF_IOC_CONFIG, &config));

	for (unsigned int block = 1; block < GPUPERF_BLOCK_LIMIT; block++)
		count += blocks[block].instances * capacity(block);
	EXPECT_EQ(count, config.nr_placements);
	check_placements(_metadata);
}

/* Ends a valid request with a faulty entry, and says what the refusal must be. */
static struct gpuperf_refusal add_fault(void)
{
	unsigned int block = any_block(), instance = below(blocks[block].instances);
	struct gpuperf_refusal want = { .reason = GPUPERF_REASON_BLOCK };
	unsigned int past = below(2) ? 0 : below(60000);

	switch (below(5)) {
	case 0:
		do
			block = below(2) ? below(GPUPERF_BLOCK_LIMIT + 1) : below(65536);
		while (block < GPUPERF_BLOCK_LIMIT && blocks[block].instances);
		append(block, 0, 0, 0);
		break;
	case 1:
		want.reason = GPUPERF_REASON_INSTANCE;
		want.detail = blocks[block].instances;
		append(block, blocks[block].instances + past, 0, 0);
		break;
	case 2:
		want.reason = GPUPERF_REASON_EVENT;
		want.detail = blocks[block].last_event;
		append(block, instance, blocks[block].last_event + 1 + past, 0);
		break;
	case 3:
		want.reason = GPUPERF_REASON_FLAGS;
		append(block, instance, 0, 2 << below(15));
		break;
	default:
		want.reason = GPUPERF_REASON_COUNTERS_FULL;
		want.detail = blocks[block].counters;
		begin();
		fill(block, instance);
		append(block, below(2) ? instance : GPUPERF_ALL_INSTANCES, 1, 0);
	}
	want.index = request.count - 1;
	return want;
}

TEST_F_TIMEOUT(chip, random_faults_are_named, TIMEOUT)
{
	__u64 accesses = sim_get(self->sim, "reads") + sim_get(self->sim, "writes");

	for (unsigned int i = rounds(4 * variant->configs); i--;) {
		struct gpuperf_config config;
		struct gpuperf_refusal want;

		make_valid();
		want = add_fault();
		append(GPUPERF_BLOCK_CPG, 0, 0, 0);
		config = config_of(4096, 0);

		ASSERT_EQ(want.reason == GPUPERF_REASON_FLAGS ? EOPNOTSUPP : EINVAL,
			  stream_ioctl(self->fd, GPUPERF_IOC_CONFIG, &config));
		ASSERT_EQ(want.reason, config.refusal.reason);
		ASSERT_EQ(want.index, config.refusal.index);
		ASSERT_EQ(want.detail, config.refusal.detail);
	}
	EXPECT_EQ(accesses, sim_get(self->sim, "reads") + sim_get(self->sim, "writes"));
}

TEST_F(chip, topology_counts_every_block)
{
	struct gpuperf_property properties[64];
	struct gpuperf_topology topology = {
		.size = sizeof(topology),
		.nr_properties = ARRAY_SIZE(properties),
		.properties = (uintptr_t)properties,
	};
	unsigned int instances[GPUPERF_BLOCK_LIMIT] = {};
	__u64 values[GPUPERF_PROP_BLOCK_INSTANCES + 1] = {};

	ASSERT_EQ(0, stream_ioctl(self->fd, GPUPERF_IOC_TOPOLOGY, &topology));
	for (__u32 i = 0; i < topology.nr_properties; i++) {
		values[properties[i].id] = properties[i].value;
		if (properties[i].id == GPUPERF_PROP_BLOCK_INSTANCES)
			instances[properties[i].index] = properties[i].value;
	}
	for (int block = 0; block < GPUPERF_BLOCK_LIMIT; block++)
		EXPECT_EQ(blocks[block].instances, instances[block]);
	EXPECT_EQ(sim_get(self->sim, "se_mask"), values[GPUPERF_PROP_SE_MASK]);
	EXPECT_EQ(sim_get(self->sim, "gpu_mhz") * 1000000, values[GPUPERF_PROP_MAX_FREQUENCY]);
	/* Every compute unit has an L0 cache, and a fused-off processor is two of them. */
	EXPECT_EQ(blocks[GPUPERF_BLOCK_TCP].instances - (strstr(variant->model, "fused") ? 2 : 0),
		  values[GPUPERF_PROP_COMPUTE_UNITS]);
}

TEST_HARNESS_MAIN
