/* SPDX-License-Identifier: GPL-2.0-only */
/* An Intel GPU whose every report is a pure function of its number, for tests of files. */
#ifndef SUPPORT_SYNTH_H
#define SUPPORT_SYNTH_H

#include <stdbool.h>

#include <gpuperf/gpuperf.h>

#define SYNTH_XML	"tools/testing/data/synth.xml"

#define SYNTH_TGL	0x9a49
#define SYNTH_DG2	0x56a0
#define SYNTH_LNL	0x64a0

/* CPU time of report 0. */
#define SYNTH_START_NS	1000000000000ULL

/* The GPU clock advances this many times for each timestamp tick. */
#define SYNTH_CLOCKS_PER_TICK 40

struct synth {
	struct gpuperf_property properties[6];
	struct gpuperf_gpu gpu;
	struct gpuperf_device_info info;
	struct gpuperf_unit_info unit;
	struct gpuperf_sampling sampling;
	struct gpuperf_set *set;
	uint64_t first_ticks;
	uint64_t period_ticks;
	uint32_t context;
	/* Where the reports' own timestamp last started from 0, as after a suspend. */
	uint64_t restarted_ticks;
	/* Optional: how much of the work of @reports whole periods was done before that report. */
	double (*work)(uint64_t reports);
};

/*
 * A GPU with @set from the metric file @xml, which may be NULL to search. Its
 * 32-bit timestamp wraps at report 5. These functions exit if they fail.
 */
void synth_init(struct synth *synth, uint16_t device_id, const char *xml, const char *set);
/* The same, but the unit is "drm", with its built-in set. */
void synth_init_usage(struct synth *synth);
void synth_free(struct synth *synth);

uint64_t synth_ticks(const struct synth *synth, uint64_t report);
uint64_t synth_time_ns(const struct synth *synth, uint64_t report);

/* The full-width value of counter @number of any kind. It starts just below a 40-bit wrap. */
uint64_t synth_counter(const struct synth *synth, unsigned int number, uint64_t report);
void synth_report(const struct synth *synth, uint64_t report, void *data);

/* Each of these hands events to a recorder. */
void synth_announce(const struct synth *synth, struct gpuperf_recorder *recorder);
void synth_marker(const struct synth *synth, struct gpuperf_recorder *recorder, uint64_t report,
		  const char *name);
/* BEGIN, PROGRESS or END, at the time of @report. */
void synth_span(const struct synth *synth, struct gpuperf_recorder *recorder, uint64_t report,
		enum gpuperf_event_type type, uint16_t gap);
void synth_facts(const struct synth *synth, struct gpuperf_recorder *recorder,
		 const struct gpuperf_fact *facts, size_t count);
/* @before gives the loss and gap ahead of the first. */
void synth_reports(const struct synth *synth, struct gpuperf_recorder *recorder, uint64_t first,
		   uint64_t count, struct gpuperf_event before);

struct gpuperf_recorder *synth_recorder(const char *path, uint32_t flags, uint64_t last);
void synth_finish(struct gpuperf_recorder *recorder);

/* Record reports 0 to @count - 1. */
void synth_record(const struct synth *synth, const char *path, uint32_t flags, uint64_t count);

/* Returns 0 or a negative errno. */
int synth_export(const char *from, const char *xml, enum gpuperf_export_format format,
		 const char *to);

#endif
