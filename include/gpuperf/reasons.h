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

#define ROW(name, error, text) [GPUPERF_REASON_##name] = { error, text }

/* An unknown reason, from a newer driver, gets the row of GPUPERF_REASON_NONE. */
static inline const struct gpuperf_reason_row *gpuperf_reason_row(__u32 reason)
{
	static const struct gpuperf_reason_row rows[] = {
		ROW(NONE, EINVAL, "no known reason"),
		ROW(FLAGS, EOPNOTSUPP, "the flags are unknown, contradictory or not for this unit"),
		ROW(RESERVED, EOPNOTSUPP, "a reserved field is not zero"),
		ROW(PRIVILEGE, EACCES, "this needs CAP_PERFMON"),
		ROW(ADMIN, EACCES, "this needs CAP_SYS_ADMIN"),
		ROW(UNIT, ENOENT, "the device has no such unit"),
		ROW(FORMAT, EOPNOTSUPP, "the unit has no such report format"),
		ROW(PERIOD, EINVAL, "the period is outside the unit's range"),
		ROW(CLOCK, EOPNOTSUPP, "the CPU clock is unknown"),
		ROW(LABEL, EINVAL, "the label is too long or holds control characters"),
		ROW(RING_SIZE, EINVAL, "the ring size is not a power of two in the unit's range"),
		ROW(RATE, EINVAL, "the ring would fill faster than it can be drained"),
		ROW(ENTRIES, EINVAL, "the unit does not take this number of entries"),
		ROW(REGISTER_ALIGN, EINVAL, "the register offset is not a multiple of 4"),
		ROW(REGISTER_DENIED, EINVAL, "the register is on none of the unit's allow-lists"),
		ROW(REGISTER_VALUE, EINVAL, "the register may not take this value"),
		ROW(BLOCK, EINVAL, "this GPU cannot stream that block"),
		ROW(INSTANCE, EINVAL, "the block has no such instance"),
		ROW(EVENT, EINVAL, "the event is out of the block's range"),
		ROW(COUNTERS_FULL, EINVAL, "the block's counters are used up"),
		ROW(SEGMENT, EINVAL, "the sample's segment is too long"),
		ROW(STAGES, EINVAL, "the unit cannot filter by these shader stages"),
		ROW(HANDLES, EINVAL, "the ring handles are missing, unwanted or unfit"),
		ROW(BUSY, EBUSY, "the unit is streaming another configuration"),
		ROW(SHARED, EBUSY, "another file also holds the stream"),
		ROW(FIXED, EINVAL,
		    "an open file keeps its unit, record size, ring size, clock and yielding"),
		ROW(BOUND, EBUSY, "the file already reads a stream"),
		ROW(READERS, EMFILE, "the stream has its limit of readers"),
		ROW(NO_STREAM, ENOENT, "the unit has no stream"),
		ROW(FOREIGN, EBUSY, "another driver or profiler is programming the unit"),
		ROW(POWER, ETIMEDOUT, "the GPU did not wake"),
		ROW(MAPPING, EIO, "the GPU cannot reach the ring"),
		ROW(TIMEOUT, ETIMEDOUT, "a register did not reach the awaited value"),
		ROW(UNRESPONSIVE, EIO, "the GPU's registers read as all ones"),
		ROW(SILENT, EIO, "the unit is started but writes no usable reports"),
		ROW(MEMORY, ENOMEM, "there is not enough memory"),
		ROW(GONE, ENODEV, "the device was removed"),
	};

	return &rows[reason < sizeof(rows) / sizeof(*rows) ? reason : GPUPERF_REASON_NONE];
}

#undef ROW

#endif /* GPUPERF_REASONS_H */
