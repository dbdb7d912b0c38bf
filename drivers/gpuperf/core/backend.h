/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The seam above the back ends: what a vendor tells the core, and may ask of it.
 */
#ifndef GPUPERF_CORE_BACKEND_H
#define GPUPERF_CORE_BACKEND_H

#include <linux/gpuperf.h>
#include <linux/kref.h>
#include <linux/sizes.h>
#include <linux/types.h>

#include "host.h"

struct dma_buf;
struct file;
struct gpuperf_device;
struct gpuperf_unit;
struct seq_file;

#define GPUPERF_MIN_RING_SIZE	SZ_128K
#define GPUPERF_MAX_RING_SIZE	SZ_128M
#define GPUPERF_PERIOD_SHIFT	16

/**
 * struct gpuperf_unit_config - what a unit is programmed with
 * @flags: &enum gpuperf_config_flags. The core has checked that the unit takes them
 * @format: one of the unit's formats
 * @entries: &struct gpuperf_register or &struct gpuperf_counter; at most the unit's limit
 * @nr_entries: their count
 * @stages: as asked; validation writes what applies. The core refuses a mask
 *	for a unit whose &gpuperf_unit_desc.stages lacks a bit of it
 * @period_ns: as asked: 0, or within the unit's range. Validation writes what
 *	applies, rounded up so that asking for it again gives the same period
 * @native_period: as asked, with %GPUPERF_CONFIG_NATIVE_PERIOD; validation
 *	checks it, and writes what applies
 * @period_ticks: from validation: timestamp ticks from one report to the next,
 *	shifted left by %GPUPERF_PERIOD_SHIFT; 0 if reports keep no period
 * @max_drain_ns: from validation: the longest that buffers of the back end's
 *	own may go undrained; 0 if it has none
 * @bytes_per_second: from validation: the data rate, where @period_ticks is 0
 *	and the rate has a known bound; it sizes the default ring
 * @report_size: from validation: bytes, a multiple of 32. With %GPUPERF_CONFIG_PADDED,
 *	it comes in as the least that is asked for
 * @whole_slots: from validation: hardware that writes the ring wraps early, so
 *	that no report straddles the end
 * @placements: from validation, by kvmalloc(); the core frees it
 * @nr_placements: their count
 * @program: from validation, by kvmalloc(): the back end's own; the core frees it
 * @ref: the core's: held by its stream, and by whoever is copying it out
 * @cpu_clock: the core's: an &enum gpuperf_cpu_clock
 * @hash: the core's: see &gpuperf_config.hash
 * @label: the core's: see &gpuperf_config.label
 *
 * It does not change after validation, and stays valid from the operation that
 * is given it until the unit is closed or reprogrammed.
 */
struct gpuperf_unit_config {
	u32 flags;
	const struct gpuperf_format *format;
	const void *entries;
	u32 nr_entries;
	u32 stages;
	u64 period_ns;
	u32 native_period;
	u64 period_ticks;
	u64 max_drain_ns;
	u64 bytes_per_second;
	u32 report_size;
	bool whole_slots;
	struct gpuperf_placement *placements;
	u32 nr_placements;
	void *program;
	struct kref ref;
	u32 cpu_clock;
	u64 hash;
	char label[GPUPERF_LABEL_SIZE];
};

/**
 * struct gpuperf_buffer - a stream's memory, valid while its unit is open
 * @pages: the slot area. A back end takes a reference to each page that it maps
 *	for the GPU. See also &gpuperf_unit_desc.keeps_pages
 * @slots: their kernel address, mapped twice in a row
 * @size: bytes in @pages; a power of two
 * @wrap: offsets count modulo this
 */
struct gpuperf_buffer {
	struct page **pages;
	void *slots;
	u32 size;
	u32 wrap;
};

/**
 * struct gpuperf_handles - what a unit with %GPUPERF_UNIT_NEEDS_HANDLES has from amdgpu
 * @ring: the buffer for its ring and its job, or NULL if it has no handles
 * @owner: the DRM file that maps it
 * @address: its GPU virtual address
 * @cookie: see &gpuperf_job.cookie
 * @ib_address: from the import: see &gpuperf_job.ib_address
 * @ib_size: likewise
 */
struct gpuperf_handles {
	struct dma_buf *ring;
	struct file *owner;
	u64 address;
	u64 cookie;
	u64 ib_address;
	u32 ib_size;
};

/**
 * struct gpuperf_poll - one look at the hardware; outputs start as zero
 * @offset: where the first new report is in the slot area, or is to be copied to
 * @room: the most reports to hand over; at least 1. For a unit that copies,
 *	they fit at @offset without a wrap
 * @stopped: the unit has stopped, so nothing more will land
 * @queued: the job that starts the unit may not have run yet
 * @ready: out: complete reports now at @offset, which the core takes
 * @pending: out: further reports that hardware has begun, or that are held back
 * @more: out: more are complete; call again
 * @flags: out: &enum gpuperf_record_flags of all the @ready reports
 * @gap: out: &enum gpuperf_gap_cause of a gap just before the next report
 *	handed over, by this call or a later one
 * @dropped: out: hardware dropped reports at some point since the last call.
 *	The core finds the place from the timestamps
 * @restart: out: &enum gpuperf_gap_cause. After the @ready reports, the unit must
 *	be stopped and started; for anything but an overflow, closed and opened too
 * @failure: out: an &enum gpuperf_reason. After the @ready reports, the stream ends
 * @inspect: out: have &gpuperf_unit_ops.inspect called soon
 * @period_ticks: out: a measured period that replaces &gpuperf_unit_config.period_ticks
 */
struct gpuperf_poll {
	u32 offset;
	u32 room;
	bool stopped;
	bool queued;
	u32 ready;
	u32 pending;
	bool more;
	u16 flags;
	u16 gap;
	bool dropped;
	u16 restart;
	u32 failure;
	bool inspect;
	u64 period_ticks;
};

/**
 * struct gpuperf_unit_ops - one kind of sampler
 * @validate: check and complete a config, touching no hardware
 * @wake: make the unit's registers and clock readable; counted
 * @sleep: undo @wake
 * @clock: read the full-width counter behind report timestamps, in their ticks.
 *	Returns false if the GPU does not answer. Atomic; the unit is awake
 * @open: program an awake unit. A failure leaves it as it was found
 * @close: undo @open; the unit is stopped
 * @start: start sampling. For a unit with @release, the slots are zero and the
 *	first report goes to offset 0. A failure leaves them untouched. A unit with
 *	@import only writes the job that will start it
 * @stop: stop sampling, and wait until hardware writes no more. @poll follows. A unit
 *	with @import takes its job back, and may leave the rest to @quiesce or @start
 * @reprogram: optional: switch a started unit to a config that differs from its
 *	own in the entries alone, and wait until reports are good again
 * @poll: find new reports, or copy them in. Atomic; between @start and @close
 * @release: only for a unit whose hardware writes the slots itself: everything
 *	before this byte offset is hardware's again. Atomic. The offset trails the
 *	newest report by a fixed distance, even just after @start, so that a
 *	fill-level interrupt keeps an even pace
 * @inspect: for a unit whose @poll asks for it: look for faults in ways that may
 *	sleep, and set &gpuperf_poll.restart or &gpuperf_poll.failure
 * @import: for a unit with %GPUPERF_UNIT_NEEDS_HANDLES: map the buffer, before a @start
 * @quiesce: make sure that a stopped unit will never write to that buffer again.
 *	Returns false if that cannot be done yet. The unit may be closed and asleep.
 *	At the @last_chance, the buffer is about to go whatever the answer
 * @unimport: undo @import
 * @marker: optional: make a started unit write a report now
 * @show: describe an open unit's programming, for debugfs
 *
 * Each takes &gpuperf_unit_desc.data. Atomic operations run under the unit's
 * spinlock with soft interrupts off. The others may sleep, and run under its
 * mutex; @poll, @release and @clock can overlap @reprogram, @inspect, @marker and @show.
 * An operation that fails returns gpuperf_refuse().
 */
struct gpuperf_unit_ops {
	int (*validate)(void *data, struct gpuperf_unit_config *config,
			struct gpuperf_refusal *why);
	int (*wake)(void *data, struct gpuperf_refusal *why);
	void (*sleep)(void *data);
	bool (*clock)(void *data, u64 *ticks);
	int (*open)(void *data, const struct gpuperf_unit_config *config,
		    const struct gpuperf_buffer *buffer, struct gpuperf_refusal *why);
	void (*close)(void *data);
	int (*start)(void *data, struct gpuperf_refusal *why);
	int (*stop)(void *data, struct gpuperf_refusal *why);
	int (*reprogram)(void *data, const struct gpuperf_unit_config *config,
			 struct gpuperf_refusal *why);
	void (*poll)(void *data, struct gpuperf_poll *poll);
	void (*release)(void *data, u32 offset);
	void (*inspect)(void *data, struct gpuperf_poll *poll);
	int (*import)(void *data, struct gpuperf_handles *handles, struct gpuperf_refusal *why);
	bool (*quiesce)(void *data, bool last_chance);
	void (*unimport)(void *data);
	int (*marker)(void *data, u32 tag, struct gpuperf_refusal *why);
	void (*show)(void *data, struct seq_file *m);
};

/**
 * struct gpuperf_unit_desc - a sampler, as its back end describes it
 * @info: what the unit query returns; the core fills in size and index
 * @formats: &gpuperf_unit_info.nr_formats layouts, which the core copies. A
 *	layout with no %GPUPERF_FIELD_TIMESTAMP makes records approximate
 * @config_flags: the &enum gpuperf_config_flags that it takes and not every unit does
 * @stages: the &enum gpuperf_stage bits that it has
 * @keeps_pages: the GPU can go on reaching the slot pages after the unit is
 *	closed, because its TLB cannot be invalidated. Every stream is then given
 *	the same pages, which last as long as the unit
 * @clock_bits: valid bits from &gpuperf_unit_ops.clock; at least 32
 * @ops: its operations
 * @data: their argument
 */
struct gpuperf_unit_desc {
	struct gpuperf_unit_info info;
	const struct gpuperf_format *const *formats;
	u32 config_flags;
	u32 stages;
	bool keeps_pages;
	unsigned int clock_bits;
	const struct gpuperf_unit_ops *ops;
	void *data;
};

/**
 * struct gpuperf_device_desc - a GPU, as its back end describes it
 * @platform: &gpuperf_device_info.platform
 * @chip: &gpuperf_device_info.chip
 * @ip_version: &gpuperf_device_info.ip_version
 * @nr_tiles: &gpuperf_device_info.nr_tiles
 * @properties: its topology, which the core copies
 * @nr_properties: their count
 */
struct gpuperf_device_desc {
	const char *platform;
	const char *chip;
	u32 ip_version;
	u32 nr_tiles;
	const struct gpuperf_property *properties;
	u32 nr_properties;
};

/**
 * struct gpuperf_backend - a vendor, as hosts see it
 * @vendor_id: PCI vendor
 * @probe: identify the GPU, then call gpuperf_device_describe() and
 *	gpuperf_unit_add(). Returns the argument of the other operations, or an
 *	ERR_PTR() with a sentence for the user in @why
 * @remove: undo @probe. Every unit is closed and asleep
 * @forget: release &gpuperf_host.kept, which is not NULL. The host has no device,
 *	and only its &gpuperf_host_ops.dma_unmap may be used
 * @suspend: optional; every unit is closed and asleep
 * @resume: optional: restore what the GPU lost, before units are opened again
 */
struct gpuperf_backend {
	u16 vendor_id;
	void *(*probe)(struct gpuperf_device *gdev, struct gpuperf_host *host, const char **why);
	void (*remove)(void *data);
	void (*forget)(struct gpuperf_host *host);
	void (*suspend)(void *data);
	void (*resume)(void *data);
};

/* For hosts. After gpuperf_device_destroy(), only &gpuperf_backend.forget uses the host. */
struct gpuperf_device *gpuperf_device_create(struct gpuperf_host *host,
					     const struct gpuperf_backend *backend,
					     const char **why);
void gpuperf_device_destroy(struct gpuperf_device *gdev);
void gpuperf_device_suspend(struct gpuperf_device *gdev);
void gpuperf_device_resume(struct gpuperf_device *gdev);
void gpuperf_device_settle(struct gpuperf_device *gdev);
unsigned int gpuperf_device_index(const struct gpuperf_device *gdev);

/* For back ends. */
int gpuperf_device_describe(struct gpuperf_device *gdev, const struct gpuperf_device_desc *desc);
struct gpuperf_unit *gpuperf_unit_add(struct gpuperf_device *gdev,
				      const struct gpuperf_unit_desc *desc);
void gpuperf_unit_get(struct gpuperf_unit *unit);
void gpuperf_unit_put(struct gpuperf_unit *unit);
int gpuperf_unit_inherit(struct gpuperf_unit *unit, struct gpuperf_unit *old);
void gpuperf_unit_interrupt(struct gpuperf_unit *unit, u64 began);
int gpuperf_refuse(struct gpuperf_refusal *why, enum gpuperf_reason reason, u32 index, u64 detail);

#endif /* GPUPERF_CORE_BACKEND_H */
