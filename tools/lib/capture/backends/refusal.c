// SPDX-License-Identifier: MIT
/* A back end's refusals as sentences: what was refused, why, and what to do. */

#include <stdio.h>
#include <string.h>

#include <gpuperf/amd_blocks.h>
#include <gpuperf/reasons.h>
#include <gpuperf/text.h>

#include "base/error.h"
#include "common/attribute.h"
#include "refusal.h"

#define OTHER_SET "check that the metric file was made for this GPU"
#define FEWER_EVENTS "ask for fewer events at once"
#define DOCTOR "run 'gpuperf doctor'"

static const char * const remedies[] = {
	[GPUPERF_REASON_PRIVILEGE] =
		"run as root, or grant it with 'setcap cap_perfmon=ep PROGRAM'",
	[GPUPERF_REASON_ADMIN] = "run as root",
	[GPUPERF_REASON_UNIT] = "'gpuperf list devices' shows the units",
	[GPUPERF_REASON_FORMAT] = "choose a set that was made for this unit",
	[GPUPERF_REASON_RATE] = "use a longer period or a larger ring",
	[GPUPERF_REASON_REGISTER_ALIGN] = OTHER_SET,
	[GPUPERF_REASON_REGISTER_DENIED] = OTHER_SET,
	[GPUPERF_REASON_REGISTER_VALUE] = OTHER_SET,
	[GPUPERF_REASON_COUNTERS_FULL] = FEWER_EVENTS,
	[GPUPERF_REASON_SEGMENT] = FEWER_EVENTS,
	[GPUPERF_REASON_BUSY] =
		"wait for it, ask for the same set and no shorter a period, or read its stream with GPUPERF_REQUEST_ATTACH",
	[GPUPERF_REASON_SHARED] = "sets can take turns only for a sole holder",
	[GPUPERF_REASON_READERS] = "close one of them",
	[GPUPERF_REASON_NO_STREAM] = "start one, or leave out GPUPERF_REQUEST_ATTACH",
	[GPUPERF_REASON_FOREIGN] = "stop that profiler",
	[GPUPERF_REASON_POWER] = DOCTOR,
	[GPUPERF_REASON_MAPPING] = DOCTOR,
	[GPUPERF_REASON_TIMEOUT] = DOCTOR,
	[GPUPERF_REASON_UNRESPONSIVE] = "check that the GPU is powered and still on the bus",
	[GPUPERF_REASON_SILENT] = DOCTOR,
	[GPUPERF_REASON_MEMORY] = "ask for a smaller ring",
	[GPUPERF_REASON_SUBMIT] =
		"in place of GPUPERF_CONFIG_HANDLES, let libgpuperf start it as root, or set GPUPERF_CONFIG_SUBMITS and use the JOB ioctls",
	[GPUPERF_REASON_JOB] = "look for amdgpu's messages in dmesg",
};

static void name_entry(FILE *out, const struct gpuperf_unit_info *unit,
		       const struct gpuperf_config *config, uint32_t index)
{
	const void *entries = (const void *)(uintptr_t)config->entries;
	const struct gpuperf_register *write = entries;
	const struct gpuperf_counter *counter = entries;

	if (GPUPERF_UNIT_TYPE(unit->id) != GPUPERF_UNIT_SPM) {
		fprintf(out, "entry %u (register 0x%x = 0x%x): ", index, write[index].offset,
			write[index].value);
		return;
	}
	counter += index;
	fprintf(out, "entry %u (%s:0x%x", index, gpuperf_block_name(counter->block) ?: "no block",
		counter->event);
	if (counter->instance != GPUPERF_ALL_INSTANCES)
		fprintf(out, ", instance %u", counter->instance);
	fputs("): ", out);
}

static void name_holder(FILE *out, const struct gpuperf_refusal *refusal)
{
	char name[32];

	if (refusal->holder_pid)
		fprintf(out, ": pid %u", refusal->holder_pid);
	else
		fputs(": a process in another namespace", out);
	if (!gp_attribute_read(name, sizeof(name), "/proc/%u/comm", refusal->holder_pid))
		fprintf(out, " (%s)", name);
	fputs(" holds it", out);
	if (refusal->holder_label[0])
		fprintf(out, " with set %.*s", GPUPERF_LABEL_SIZE, refusal->holder_label);
}

static void add_detail(FILE *out, const struct gpuperf_unit_info *unit,
		       const struct gpuperf_refusal *refusal)
{
	switch (refusal->reason) {
	case GPUPERF_REASON_BUSY:
	case GPUPERF_REASON_SHARED:
		name_holder(out, refusal);
		break;
	case GPUPERF_REASON_PERIOD:
		fprintf(out, " of %s to %s", gpuperf_duration_text(unit->min_period_ns).text,
			gpuperf_duration_text(unit->max_period_ns).text);
		break;
	case GPUPERF_REASON_RING_SIZE:
		fprintf(out, " of %s to %s", gpuperf_size_text(unit->min_ring_size).text,
			gpuperf_size_text(unit->max_ring_size).text);
		break;
	case GPUPERF_REASON_ENTRIES:
	case GPUPERF_REASON_INSTANCE:
	case GPUPERF_REASON_EVENT:
	case GPUPERF_REASON_COUNTERS_FULL:
	case GPUPERF_REASON_SEGMENT:
	case GPUPERF_REASON_READERS:
		if (refusal->detail)
			fprintf(out, " (the limit is %llu)", refusal->detail);
		break;
	case GPUPERF_REASON_FOREIGN ... GPUPERF_REASON_UNRESPONSIVE:
		if (refusal->detail)
			fprintf(out, " (register 0x%llx)", refusal->detail);
		break;
	case GPUPERF_REASON_JOB:
		fprintf(out, " (%s)", strerror((int)refusal->detail));
		break;
	default:
		break;
	}
}

int gp_refuse(const struct gpuperf_device *device, uint32_t id, int error,
	      const struct gpuperf_refusal *refusal, const struct gpuperf_config *config)
{
	const struct gpuperf_unit_info *unit = gp_device_unit(device, id);
	uint32_t reason = refusal->reason ?: error == ENODEV ? GPUPERF_REASON_GONE : 0;
	char text[768] = "";
	FILE *out = fmemopen(text, sizeof(text) - 1, "w");

	if (!out)
		return gp_no_memory();

	fprintf(out, "gpuperf%u%s%s: ", device->gpu.index, unit ? " " : "", unit ? unit->name : "");
	if (config && config->label[0])
		fprintf(out, "%.*s is refused: ", GPUPERF_LABEL_SIZE, config->label);
	if (unit && config && reason && refusal->index < config->nr_entries)
		name_entry(out, unit, config, refusal->index);
	fputs(reason ? gpuperf_reason_row(reason)->text : strerror(error), out);
	if (unit)
		add_detail(out, unit, refusal);
	if (reason < sizeof(remedies) / sizeof(*remedies) && remedies[reason])
		fprintf(out, "; %s", remedies[reason]);
	fclose(out);
	gp_set_error("%s", text);
	gp_set_reason(reason);
	return -error;
}
