// SPDX-License-Identifier: GPL-2.0-only

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "intel.h"

#define MEDIA_GT	0x380000
#define TILE_SIZE	0x1000000

struct gpuperf_config intel_config(__u32 unit, __u64 period_ns)
{
	bool stall = GPUPERF_UNIT_TYPE(unit) == GPUPERF_UNIT_STALL;

	return (struct gpuperf_config){
		.size = sizeof(struct gpuperf_config),
		.flags = stall ? 0 : GPUPERF_CONFIG_NO_CONTEXT_REPORTS,
		.unit = unit,
		.period_ns = stall ? 0 : period_ns,
		.ring_size = stall ? 8 * STREAM_SMALL_RING : STREAM_SMALL_RING,
	};
}

int intel_begin(struct tally *tally, struct sim *sim, struct gpuperf_config *config)
{
	tally_init(tally, stream_start(sim, config));
	return tally->fd;
}

void intel_end(struct tally *tally)
{
	REQUIRE(!ioctl(tally->fd, GPUPERF_IOC_STOP));
	tally_read(tally);
	close(tally->fd);
}

const char *intel_truth_name(__u32 unit)
{
	static const char *const types[] = { "", "oag", "oam", "stall" };
	static char name[16];

	snprintf(name, sizeof(name), "%s%u", types[GPUPERF_UNIT_TYPE(unit)],
		 GPUPERF_UNIT_TILE(unit) + GPUPERF_UNIT_INSTANCE(unit));
	return name;
}

bool intel_runs_true(struct sim *sim, struct gpuperf_config *config, __u64 ns)
{
	struct tally tally;

	sim_set(sim, "clear_truth");
	intel_begin(&tally, sim, config);
	tally_run(&tally, sim, ns, ns / 32);
	intel_end(&tally);

	if (tally.records < 2 || tally.lost || tally.gaps) {
		fprintf(stderr, "# %llu records, %llu lost, gaps of cause %#x\n", tally.records,
			tally.lost, tally.gap_causes);
		return false;
	}
	return tally_is_true(&tally, sim, intel_truth_name(config->unit));
}

bool intel_unit_works(struct sim *sim, __u32 unit)
{
	struct gpuperf_config config = intel_config(unit, FAST_PERIOD);

	return intel_runs_true(sim, &config, 3 * SIM_MS);
}

/* The real xe keeps a workaround of its own in bit 1 of 0xe4f0. */
static bool is_zero(struct sim *sim, const char *key)
{
	__u64 value = sim_get_if_present(sim, key) & ~(strcmp(key, "reg.0xe4f0") ? 0ULL : 2ULL);

	if (value)
		fprintf(stderr, "# %s is %#llx\n", key, value);
	return !value;
}

bool intel_is_idle(struct sim *sim)
{
	static const char *const keys[] = {
		"forcewake", "power_refs", "semaphore",
		"running.oag0", "running.oag1", "running.oam0", "running.oam1", "running.oam2",
		"running.stall0", "running.stall1",
		/* Each tile's monitor power, NOA power, and two for clock gating. */
		"reg.0x8718", "reg.0xd04", "reg.0xe4f0", "reg.0xe4f4",
		"reg.0x1008718", "reg.0x1000d04", "reg.0x100e4f0", "reg.0x100e4f4",
		/* The media GT's monitor power, NOA power and latency switch. */
		"reg.0x388718", "reg.0x380d04", "reg.0x1c2e00",
	};
	bool idle = true;

	for (size_t i = 0; i < sizeof(keys) / sizeof(*keys); i++)
		idle &= is_zero(sim, keys[i]);
	return idle;
}

static bool is_plumbing(__u32 offset)
{
	offset %= TILE_SIZE;
	/* The page table, interrupt routing, and the writes that go before a read. */
	if (offset >= TILE_SIZE / 2 || offset >> 16 == 0x19 || offset == 0x130030)
		return true;
	if (offset >= MEDIA_GT)
		offset -= MEDIA_GT;
	/* Forcewake, steering, and the fence after page table writes. */
	return offset >> 12 == 0xa || offset >> 4 == 0xfd || offset == 0xd8c;
}

struct sim_write *intel_writes(struct sim *sim, __u64 first, size_t *count)
{
	size_t all;
	struct sim_write *writes = sim_writes(sim, first, &all);

	*count = 0;
	for (size_t i = 0; i < all; i++)
		if (!is_plumbing(writes[i].offset))
			writes[(*count)++] = writes[i];
	return writes;
}

bool intel_wrote(struct sim *sim, __u64 first, const struct sim_write *expected, size_t count)
{
	size_t found, i = 0;
	struct sim_write *writes = intel_writes(sim, first, &found);

	while (i < count && i < found && !memcmp(&writes[i], &expected[i], sizeof(*writes)))
		i++;
	if (i < count)
		fprintf(stderr, "# write %zu should be %#x = %#x\n", i, expected[i].offset,
			expected[i].value);
	if (i < found)
		fprintf(stderr, "# write %zu is %#x = %#x\n", i, writes[i].offset, writes[i].value);
	free(writes);
	return i == count && i == found;
}

bool intel_is_refused(struct sim *sim, int error, const char *words)
{
	int result = sim_plug(sim);
	char *sentence = sim_error(sim);
	bool ok = result == -error && strstr(sentence, words);

	if (!ok)
		fprintf(stderr, "# probing gave %d: %s\n", result, sentence);
	ok &= is_zero(sim, "forcewake") && is_zero(sim, "power_refs");
	free(sentence);
	sim_destroy(sim);
	return ok;
}
