/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The fixtures of the core's tests. A test of "gpu" runs on each kind of ring
 * that the core serves; one of "oa" needs hardware that writes the slots itself.
 */
#ifndef GPUPERF_SELFTESTS_GPU_FIXTURE_H
#define GPUPERF_SELFTESTS_GPU_FIXTURE_H

#include <poll.h>
#include <stdint.h>

#include <kselftest_harness.h>

#include "tally.h"

#define DEFINE_GPU_FIXTURE(name)						\
	FIXTURE(name) {								\
		struct sim *sim;						\
		struct gpuperf_config config;					\
		struct tally tally;						\
	};									\
	FIXTURE_VARIANT(name) {							\
		const char *model;						\
		const char *unit;						\
	};									\
	FIXTURE_SETUP(name)							\
	{									\
		self->sim = sim_create("%s", variant->model);			\
		self->config = stream_unit_config(self->sim, variant->unit, 0);	\
	}									\
	FIXTURE_TEARDOWN(name)							\
	{									\
		sim_destroy(self->sim);						\
	}

#define ADD_GPU(name, model, unit) FIXTURE_VARIANT_ADD(name, model) { #model, unit }

/* One XeCore, which writes a record for every sample. */
#define ADD_STALL(name) \
	FIXTURE_VARIANT_ADD(name, lnl_stall) { "lnl,cores=0x1,stall_samples=1", "stall" }

#define DEFINE_OA_FIXTURE(name)		\
	DEFINE_GPU_FIXTURE(name)	\
	ADD_GPU(name, tgl, "oag");	\
	ADD_GPU(name, dg2, "oag");	\
	ADD_GPU(name, lnl, "oag")

#define DEFINE_ALL_FIXTURE(name)	\
	DEFINE_OA_FIXTURE(name);	\
	ADD_GPU(name, navi31, "spm")

/* Start the fixture's stream and a tally of it, and yield its file. */
#define START_TALLY() ({							\
	int started = stream_start(self->sim, &self->config);			\
										\
	tally_init(&self->tally, started);					\
	started;								\
})

/* The time in which the fixture's configured stream writes so many reports. */
#define PERIODS(n)	((__u64)(n) * self->config.period_ns)

/* How many reports fit its ring. */
#define SLOTS		(self->config.ring_size / \
			 (self->config.record_size - sizeof(struct gpuperf_record)))

#endif /* GPUPERF_SELFTESTS_GPU_FIXTURE_H */
