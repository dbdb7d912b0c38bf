/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The core's objects. Locks nest in this order:
 *
 *	reader->lock		one read() or stream ioctl at a time on a file
 *	unit->lock		streams, readers and the hardware's state
 *	unit->drain_lock	the clock, the ring's producer and wake-ups
 *
 * User memory is never touched under a unit's locks, so a reader that faults
 * holds up nobody else.
 */
#ifndef GPUPERF_CORE_CORE_H
#define GPUPERF_CORE_CORE_H

#include <linux/cdev.h>
#include <linux/cleanup.h>
#include <linux/device.h>
#include <linux/fs.h>
#include <linux/kref.h>
#include <linux/mutex.h>
#include <linux/spinlock.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

#include "backend.h"
#include "clock.h"
#include "ring.h"
#include "timeline.h"

#define GPUPERF_MAX_DEVICES	256
#define GPUPERF_MAX_UNITS	16
#define GPUPERF_MAX_READERS	64
#define GPUPERF_MAX_GENERATIONS	64

/**
 * struct gpuperf_device - one GPU; its memory lasts until the last file closes
 * @dev: holds the reference count
 * @cdev: /dev/gpuperfN
 * @host: the hardware; use it only for a unit that is not gone
 * @backend: the vendor; likewise
 * @backend_data: what its probe returned
 * @info: the device query's answer
 * @properties: the topology query's answer
 * @nr_properties: their count
 * @units: &gpuperf_device_info.nr_units of them
 * @debugfs: its directory
 * @refusal_lock: guards the fields below
 * @refusal: the latest refused request
 * @refused_pid: who made it
 */
struct gpuperf_device {
	struct device dev;
	struct cdev cdev;
	struct gpuperf_host *host;
	const struct gpuperf_backend *backend;
	void *backend_data;
	struct gpuperf_device_info info;
	struct gpuperf_property *properties;
	u32 nr_properties;
	struct gpuperf_unit *units[GPUPERF_MAX_UNITS];
	struct dentry *debugfs;
	spinlock_t refusal_lock; /* see above */
	struct gpuperf_refusal refusal;
	pid_t refused_pid;
};

/**
 * struct gpuperf_unit - one sampler
 * @gdev: its device
 * @desc: as its back end gave it. The operations are valid until @gone
 * @formats: a copy of its formats
 * @lock: guards the fields up to @drain_lock, and serialises the back end
 * @gone: the device was removed
 * @suspended: the system sleeps
 * @pages: the slots of each stream in turn
 * @nr_pages: their count, which only grows
 * @parked: a stream that has yielded, or NULL
 * @drain_lock: guards the fields below
 * @stream: the stream that has the pages, or NULL; changing it takes both locks
 * @clock: its clock
 * @timer: drains a sampling stream, and times the return of a parked one
 * @work: does for a drain what needs to sleep
 */
struct gpuperf_unit {
	struct gpuperf_device *gdev;
	struct gpuperf_unit_desc desc;
	struct gpuperf_format *formats;
	struct mutex lock; /* see above */
	bool gone;
	bool suspended;
	struct page **pages;
	u32 nr_pages;
	struct gpuperf_stream *parked;
	spinlock_t drain_lock; /* see above */
	struct gpuperf_stream *stream;
	struct gpuperf_clock clock;
	struct gpuperf_timer timer;
	struct work_struct work;
};

/**
 * struct gpuperf_profile - a validated configuration, which never changes
 * @ref: held by its stream, and by whoever is copying it out
 * @setup: the back end's part
 * @cpu_clock: an &enum gpuperf_cpu_clock
 * @hash: see &gpuperf_config.hash
 * @label: see &gpuperf_config.label
 */
struct gpuperf_profile {
	struct kref ref;
	struct gpuperf_unit_config setup;
	u32 cpu_clock;
	u64 hash;
	char label[GPUPERF_LABEL_SIZE];
};

/**
 * struct gpuperf_drain - what drains remember, under the drain lock
 * @sampling: the unit may be polled
 * @restart: why the worker must restart the unit; &enum gpuperf_gap_cause bits
 * @failure: why the worker must end the stream; an &enum gpuperf_reason
 * @clock_jumps: &gpuperf_clock.jumps when the unit started
 * @faults: restarts for a fault since the last report
 * @empty_polls: timer polls since the last report
 * @pending: reports that the back end last held back
 * @taken: reports taken from it in all
 * @last_ns: when the last drain ran
 * @active_ns: when one last found a report
 * @rested_ns: the earliest that the timer or the interrupt may run the next
 * @next_ns: when the timer will
 * @max_interval_ns: the longest that the configuration allows between two
 * @overflow_ns: the time between two that let the unit overflow, until it restarts; or 0
 * @interrupts: drains by the interrupt
 * @polls: drains by the timer
 * @restarts: restarts by the worker
 */
struct gpuperf_drain {
	bool sampling;
	u16 restart;
	u32 failure;
	u32 clock_jumps;
	u32 faults;
	u32 empty_polls;
	u32 pending;
	u64 taken;
	u64 last_ns;
	u64 active_ns;
	u64 rested_ns;
	u64 next_ns;
	u64 max_interval_ns;
	u64 overflow_ns;
	u64 interrupts;
	u64 polls;
	u64 restarts;
};

/**
 * struct gpuperf_stream - a configured unit; it lasts until its last reader closes
 * @unit: its unit
 * @buffer: its slots
 * @ring: its ring
 * @owner_file: the DRM file of %GPUPERF_CONFIG_HANDLES, or NULL
 * @readers: its files; changing the list takes both of the unit's locks
 * @line: its time and gaps, under the drain lock
 * @drain: likewise. The unit's lock guards the fields below
 * @profiles: its latest configurations, by generation
 * @nr_readers: files on @readers
 * @nr_holders: those that configured it
 * @nr_starters: those that have it started
 * @yields: it gives way to others
 * @opened: the unit is programmed
 * @started: the unit is started
 * @has_run: the unit has been started before
 * @dirty: the slots need clearing before hardware starts at the first again
 * @end: the &enum gpuperf_state that it ended in, or 0
 * @failure: see &gpuperf_stats.failure
 */
struct gpuperf_stream {
	struct gpuperf_unit *unit;
	struct gpuperf_buffer buffer;
	struct gpuperf_ring ring;
	struct file *owner_file;
	struct list_head readers;
	struct gpuperf_timeline line;
	struct gpuperf_drain drain;
	struct gpuperf_profile *profiles[GPUPERF_MAX_GENERATIONS];
	u32 nr_readers;
	u32 nr_holders;
	u32 nr_starters;
	bool yields;
	bool opened;
	bool started;
	bool has_run;
	bool dirty;
	u32 end;
	struct gpuperf_refusal failure;
};

/**
 * struct gpuperf_reader - an open file
 * @gdev: its device
 * @stream: set once, with release ordering; see gpuperf_reader_stream()
 * @wait: where it sleeps
 * @lock: guards @cursor, and serialises the ioctls that change the file
 * @cursor: its place, for read()
 * @shared_cursor: the page that replaces @cursor once mapped; set once
 * @origin: its place when it joined
 * @pid: the process that joined
 * @holder: it configured the stream; under the unit's lock
 * @started: it has the stream started; likewise
 * @node: on &gpuperf_stream.readers. The drain lock guards this to @wakeups
 * @wakeup: its rule
 * @end: sequence number at which it stopped, or U64_MAX
 * @ripe: records before this one are due, whatever the threshold
 * @due_ns: deadline of the oldest record after those, or 0
 * @wakeups: times that it was woken
 * @map_lock: guards @revoked against page faults
 * @revoked: its mappings show zeros
 * @mapping: its mappings, kept apart from other files' so that they can be revoked
 */
struct gpuperf_reader {
	struct gpuperf_device *gdev;
	struct gpuperf_stream *stream;
	wait_queue_head_t wait;
	struct mutex lock; /* see above */
	struct gpuperf_cursor cursor;
	struct gpuperf_cursor *shared_cursor;
	struct gpuperf_cursor origin;
	struct pid *pid;
	bool holder;
	bool started;
	struct list_head node;
	struct gpuperf_wakeup wakeup;
	u64 end;
	u64 ripe;
	u64 due_ns;
	u64 wakeups;
	struct mutex map_lock; /* see above */
	bool revoked;
	struct address_space mapping;
};

static inline struct gpuperf_stream *gpuperf_reader_stream(const struct gpuperf_reader *reader)
{
	/* Pairs with gpuperf_reader_join(): the reader's other fields are set. */
	return smp_load_acquire(&reader->stream);
}

static inline struct gpuperf_profile *gpuperf_stream_profile(const struct gpuperf_stream *stream)
{
	return stream->profiles[stream->line.generation % GPUPERF_MAX_GENERATIONS];
}

static inline u32 gpuperf_stream_record_size(const struct gpuperf_stream *stream)
{
	return sizeof(struct gpuperf_record) + stream->ring.view.report_size;
}

/* Whether hardware writes the slots itself, rather than the back end copying to them. */
static inline bool gpuperf_unit_direct(const struct gpuperf_unit *unit)
{
	return unit->desc.ops->release;
}

/* For the refusals that concern no entry and have no detail. */
static inline int gpuperf_refuse_for(struct gpuperf_refusal *why, enum gpuperf_reason reason)
{
	return gpuperf_refuse(why, reason, GPUPERF_NO_INDEX, 0);
}

/* config.c */
int gpuperf_ioctl_config(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_get_config(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_attach(struct gpuperf_reader *reader, void *arg);

/* debugfs.c */
void gpuperf_debugfs_init(void);
void gpuperf_debugfs_exit(void);
void gpuperf_debugfs_add(struct gpuperf_device *gdev);
void gpuperf_debugfs_remove(struct gpuperf_device *gdev);
void gpuperf_debugfs_refused(struct gpuperf_device *gdev, const struct gpuperf_refusal *why);

/* device.c */
struct gpuperf_unit *gpuperf_device_unit(const struct gpuperf_device *gdev, u32 id);

/* drain.c */
enum gpuperf_drain_cause {
	GPUPERF_DRAIN_TIMER,
	GPUPERF_DRAIN_INTERRUPT,
	GPUPERF_DRAIN_READER,
	GPUPERF_DRAIN_FLUSH,
	GPUPERF_DRAIN_STOP,
};

bool gpuperf_drain_read_clock(struct gpuperf_unit *unit);
void gpuperf_drain_begin(struct gpuperf_stream *stream);
void gpuperf_drain(struct gpuperf_unit *unit, enum gpuperf_drain_cause cause);
int gpuperf_drain_flush(struct gpuperf_stream *stream);
void gpuperf_drain_timer(struct gpuperf_timer *timer);

/* file.c */
extern const struct file_operations gpuperf_fops;

/* hardware.c */
int gpuperf_hardware_raise(struct gpuperf_stream *stream, struct gpuperf_refusal *why);
int gpuperf_hardware_stop(struct gpuperf_stream *stream, struct gpuperf_refusal *why);
int gpuperf_hardware_lower(struct gpuperf_stream *stream, u16 gap, struct gpuperf_refusal *why);
int gpuperf_hardware_switch(struct gpuperf_stream *stream, struct gpuperf_profile *profile,
			    struct gpuperf_refusal *why);

/* ioctl.c */
long gpuperf_ioctl(struct file *file, unsigned int command, unsigned long arg);
int gpuperf_copy_array(u64 to, u32 *count, const void *from, u32 have, size_t size);

/* mmap.c */
void gpuperf_mmap_open(struct gpuperf_reader *reader, struct inode *inode, struct file *file);
int gpuperf_mmap(struct file *file, struct vm_area_struct *vma);
void gpuperf_mmap_revoke(struct gpuperf_reader *reader);

/* pace.c */
u64 gpuperf_pace_limit(const struct gpuperf_stream *stream);
void gpuperf_pace_rest(struct gpuperf_stream *stream, u64 began);
void gpuperf_pace_timer(struct gpuperf_stream *stream, u64 now, u64 interval);
u64 gpuperf_pace_interval(const struct gpuperf_stream *stream, u64 now, u64 taken);
void gpuperf_pace_wake(struct gpuperf_stream *stream, bool urgent);

/* pages.c */
int gpuperf_pages_map(struct gpuperf_unit *unit, struct gpuperf_buffer *buffer);
void gpuperf_pages_unmap(struct gpuperf_buffer *buffer);
void gpuperf_pages_clear(const struct gpuperf_buffer *buffer);
int gpuperf_pages_share(struct gpuperf_unit *unit, const struct gpuperf_unit *old);
void gpuperf_pages_free(struct gpuperf_unit *unit);

/* query.c */
int gpuperf_ioctl_device_info(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_topology(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_unit_info(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_format_info(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_clock(struct gpuperf_reader *reader, void *arg);

/* read.c */
ssize_t gpuperf_read(struct file *file, char __user *buffer, size_t size, loff_t *pos);
__poll_t gpuperf_poll(struct file *file, struct poll_table_struct *table);

/* reader.c */
void gpuperf_reader_join(struct gpuperf_reader *reader, struct gpuperf_stream *stream, bool holder);
void gpuperf_reader_leave(struct gpuperf_reader *reader);
void gpuperf_reader_set_wakeup(struct gpuperf_reader *reader, struct gpuperf_wakeup *wakeup);
u64 gpuperf_reader_seq(const struct gpuperf_reader *reader);
u64 gpuperf_reader_pending(const struct gpuperf_reader *reader);
void gpuperf_reader_stats(const struct gpuperf_reader *reader, struct gpuperf_stats *stats);
int gpuperf_ioctl_start(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_stop(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_flush(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_marker(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_stats(struct gpuperf_reader *reader, void *arg);

/* setup.c */
struct gpuperf_profile *gpuperf_profile_create(struct gpuperf_unit *unit,
					       struct gpuperf_config *config);
void gpuperf_profile_put(struct gpuperf_profile *profile);
bool gpuperf_profile_similar(const struct gpuperf_profile *a, const struct gpuperf_profile *b);
bool gpuperf_profile_equal(const struct gpuperf_profile *a, const struct gpuperf_profile *b);
int gpuperf_profile_timestamp(const struct gpuperf_profile *profile);
u64 gpuperf_profile_rate(const struct gpuperf_unit *unit, const struct gpuperf_profile *profile);
int gpuperf_profile_ring_size(const struct gpuperf_unit *unit,
			      const struct gpuperf_profile *profile, u32 *size,
			      struct gpuperf_refusal *why);

/* stream.c */
struct gpuperf_stream *gpuperf_stream_create(struct gpuperf_unit *unit,
					     struct gpuperf_profile *profile,
					     struct gpuperf_config *config);
void gpuperf_stream_push(struct gpuperf_stream *stream, struct gpuperf_profile *profile);
void gpuperf_stream_update(struct gpuperf_stream *stream);
void gpuperf_stream_end(struct gpuperf_stream *stream, enum gpuperf_state state);
void gpuperf_stream_free(struct gpuperf_stream *stream);
void gpuperf_unit_work(struct work_struct *work);
void gpuperf_unit_suspend(struct gpuperf_unit *unit, bool suspended);
void gpuperf_unit_remove(struct gpuperf_unit *unit);

#endif /* GPUPERF_CORE_CORE_H */
