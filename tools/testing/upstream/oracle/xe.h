/* SPDX-License-Identifier: GPL-2.0-only */
/* Upstream xe's stream set-up and teardown, run on a native GPU that has no driver. */
#ifndef ORACLE_XE_H
#define ORACLE_XE_H

#include "native/native.h"

/* What xe would have found out about the GPU, and what it is asked for. */
struct xe_request {
	unsigned int graphics_version;
	bool discrete;
	/* -1 for OAG, or which media unit. */
	int media_unit;
	__u32 format;
	int exponent;
	__u32 ring_size;
	__u32 ring_address;
	const struct gpuperf_register *registers;
	__u32 nr_registers;
};

struct xe_run;

struct xe_run *xe_probe(struct native_gpu *gpu, const struct xe_request *request);
void xe_start(struct xe_run *run);
/* How far hardware's tail has come, in reports of the size that xe expects. */
double xe_reports(struct xe_run *run);
void xe_stop(struct xe_run *run);

/* Write 0 to a register, with no steering. */
void write_behind_driver(struct native_gpu *gpu, __u32 offset);

#endif /* ORACLE_XE_H */
