/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The errno and the words for each reason, shared by the driver and the library.
 */
#ifndef GPUPERF_REASONS_H
#define GPUPERF_REASONS_H

#include <linux/errno.h>
#include <linux/gpuperf.h>

struct gpuperf_reason_row {
	int error;
	const char *text;
};

/* An unknown reason, from a newer driver, gets the row of GPUPERF_REASON_NONE. */
static inline const struct gpuperf_reason_row *gpuperf_reason_row(__u32 reason)
{
	static const struct gpuperf_reason_row rows[] = {
		[GPUPERF_REASON_NONE] = { EINVAL, "no known reason" },
		[GPUPERF_REASON_FLAGS] = {
			EOPNOTSUPP, "the flags are unknown, contradictory or not for this unit" },
		[GPUPERF_REASON_RESERVED] = { EOPNOTSUPP, "a reserved field is not zero" },
		[GPUPERF_REASON_PRIVILEGE] = { EACCES, "this needs CAP_PERFMON" },
		[GPUPERF_REASON_ADMIN] = { EACCES, "this needs CAP_SYS_ADMIN" },
		[GPUPERF_REASON_UNIT] = { ENOENT, "the device has no such unit" },
		[GPUPERF_REASON_FORMAT] = { EOPNOTSUPP, "the unit has no such report format" },
		[GPUPERF_REASON_PERIOD] = { EINVAL, "the period is outside the unit's range" },
		[GPUPERF_REASON_CLOCK] = { EOPNOTSUPP, "the CPU clock is unknown" },
		[GPUPERF_REASON_LABEL] = {
			EINVAL, "the label is too long or holds control characters" },
		[GPUPERF_REASON_RING_SIZE] = {
			EINVAL, "the ring size is not a power of two in the unit's range" },
		[GPUPERF_REASON_RATE] = {
			EINVAL, "the ring would fill faster than it can be drained" },
		[GPUPERF_REASON_ENTRIES] = {
			EINVAL, "the unit does not take this number of entries" },
		[GPUPERF_REASON_REGISTER_ALIGN] = {
			EINVAL, "the register offset is not a multiple of 4" },
		[GPUPERF_REASON_REGISTER_DENIED] = {
			EINVAL, "the register is on none of the unit's allow-lists" },
		[GPUPERF_REASON_REGISTER_VALUE] = {
			EINVAL, "the register may not take this value" },
		[GPUPERF_REASON_BLOCK] = { EINVAL, "this GPU cannot stream that block" },
		[GPUPERF_REASON_INSTANCE] = { EINVAL, "the block has no such instance" },
		[GPUPERF_REASON_EVENT] = { EINVAL, "the event is out of the block's range" },
		[GPUPERF_REASON_COUNTERS_FULL] = { EINVAL, "the block's counters are used up" },
		[GPUPERF_REASON_SEGMENT] = { EINVAL, "the sample's segment is too long" },
		[GPUPERF_REASON_STAGES] = {
			EINVAL, "the unit cannot filter by these shader stages" },
		[GPUPERF_REASON_HANDLES] = {
			EINVAL, "the ring handles are missing, unwanted or unfit" },
		[GPUPERF_REASON_BUSY] = { EBUSY, "the unit is streaming another configuration" },
		[GPUPERF_REASON_SHARED] = { EBUSY, "another file also holds the stream" },
		[GPUPERF_REASON_FIXED] = {
			EINVAL, "a file keeps its unit, sizes, clock and yielding" },
		[GPUPERF_REASON_BOUND] = { EBUSY, "the file already reads a stream" },
		[GPUPERF_REASON_READERS] = { EMFILE, "the stream has its limit of readers" },
		[GPUPERF_REASON_NO_STREAM] = { ENOENT, "the unit has no stream" },
		[GPUPERF_REASON_FOREIGN] = {
			EBUSY, "another driver or profiler is programming the unit" },
		[GPUPERF_REASON_POWER] = { ETIMEDOUT, "the GPU did not wake" },
		[GPUPERF_REASON_MAPPING] = { EIO, "the GPU cannot reach the ring" },
		[GPUPERF_REASON_TIMEOUT] = {
			ETIMEDOUT, "a register did not reach the awaited value" },
		[GPUPERF_REASON_UNRESPONSIVE] = { EIO, "the GPU's registers read as all ones" },
		[GPUPERF_REASON_SILENT] = {
			EIO, "the unit is started but writes no usable reports" },
		[GPUPERF_REASON_MEMORY] = { ENOMEM, "there is not enough memory" },
		[GPUPERF_REASON_GONE] = { ENODEV, "the device was removed" },
		[GPUPERF_REASON_SUBMIT] = {
			EINVAL, "no holder submits the amdgpu job that starts the unit" },
		[GPUPERF_REASON_JOB] = { EIO, "amdgpu would not run the job that starts the unit" },
	};

	return &rows[reason < sizeof(rows) / sizeof(*rows) ? reason : GPUPERF_REASON_NONE];
}

#endif /* GPUPERF_REASONS_H */
