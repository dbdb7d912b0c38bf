/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The core's objects. Locks nest in this order:
 *
 *	reader->lock		one read() or stream ioctl at a time on a file
 *	unit->lock		streams, readers and the hardware's state
 *	unit->drain_lock	the clock, the ring's producer and wake-ups
 *
 * reader->cursor_lock is taken under reader->lock or in mmap(), and nothing under it.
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
 * @kept_pages: with &gpuperf_unit_desc.keeps_pages, the slots of each stream in turn
 * @nr_kept_pages: their count, which only grows
 * @yielded: a stream that has given way to @stream, or NULL
 * @return_ns: when @return_work is due
 * @handles: what it has from amdgpu
 * @handles_unwanted: no stream uses them, but the unit could not be stopped yet
 * @drain_lock: guards @stream and @clock
 * @stream: the stream that has the unit, or NULL; changing it takes both locks
 * @clock: its clock
 * @drain_timer: drains a sampling stream
 * @restart_work: inspects the unit, and restarts it for a faulted stream
 * @return_timer: queues @return_work
 * @return_work: lets a stream that has had to wait carry on
 * @release_timer: queues @release_work
 * @release_work: tries again to let go of unwanted handles
 */
struct gpuperf_unit {
	struct gpuperf_device *gdev;
	struct gpuperf_unit_desc desc;
	struct gpuperf_format *formats;
	struct mutex lock; /* see above */
	bool gone;
	bool suspended;
	struct page **kept_pages;
	u32 nr_kept_pages;
	struct gpuperf_stream *yielded;
	u64 return_ns;
	struct gpuperf_handles handles;
	bool handles_unwanted;
	spinlock_t drain_lock; /* see above */
	struct gpuperf_stream *stream;
	struct gpuperf_clock clock;
	struct gpuperf_timer drain_timer;
	struct work_struct restart_work;
	struct gpuperf_timer return_timer;
	struct work_struct return_work;
	struct gpuperf_timer release_timer;
	struct work_struct release_work;
};

/**
 * enum gpuperf_stream_state - what a stream's hardware is doing; see state.c
 * @GPUPERF_STREAM_CLOSED: the unit is not programmed, and nothing stands in the way
 * @GPUPERF_STREAM_SUSPENDED: it waits for the system to wake
 * @GPUPERF_STREAM_YIELDED: it waits for another of our streams to end
 * @GPUPERF_STREAM_EVICTED: it waits for the graphics driver's own stream to end
 * @GPUPERF_STREAM_OPEN: the unit is programmed, and stopped
 * @GPUPERF_STREAM_UNSUBMITTED: it waits for a holder to have the unit's job written
 * @GPUPERF_STREAM_QUEUED: the job is written and may run at any time, so the unit is drained
 * @GPUPERF_STREAM_SAMPLING: the unit is started, and is being drained
 * @GPUPERF_STREAM_FAULTED: a drain found a fault, and the unit waits to be restarted
 * @GPUPERF_STREAM_STOPPING: the unit is being stopped; only the last drain may run
 * @GPUPERF_STREAM_ENDED: its last holder closed
 * @GPUPERF_STREAM_FAILED: the hardware could not go on
 * @GPUPERF_STREAM_GONE: the device was removed
 */
enum gpuperf_stream_state {
	GPUPERF_STREAM_CLOSED,
	GPUPERF_STREAM_SUSPENDED,
	GPUPERF_STREAM_YIELDED,
	GPUPERF_STREAM_EVICTED,
	GPUPERF_STREAM_OPEN,
	GPUPERF_STREAM_UNSUBMITTED,
	GPUPERF_STREAM_QUEUED,
	GPUPERF_STREAM_SAMPLING,
	GPUPERF_STREAM_FAULTED,
	GPUPERF_STREAM_STOPPING,
	GPUPERF_STREAM_ENDED,
	GPUPERF_STREAM_FAILED,
	GPUPERF_STREAM_GONE,
};

/**
 * struct gpuperf_drain - what drains remember, under the drain lock
 * @starts: times that the unit has been started for this stream
 * @restart: why the unit must be restarted; &enum gpuperf_gap_cause bits
 * @failure: why the stream must end; an &enum gpuperf_reason
 * @inspect: the back end has asked to inspect the unit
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
 * @restarts: restarts after a fault
 */
struct gpuperf_drain {
	u64 starts;
	u16 restart;
	u32 failure;
	bool inspect;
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
 * struct gpuperf_submission - how far the holders are with a stream's job
 * @claimer: the holder that is submitting it, or NULL. Changing it takes both of the
 *	unit's locks
 * @deferred: the last attempt failed, and the next has to wait; likewise
 * @retries: such failures in a row; under the unit's lock
 * @refusal: why the job could not be written for @claimer; likewise
 */
struct gpuperf_submission {
	struct gpuperf_reader *claimer;
	bool deferred;
	u32 retries;
	struct gpuperf_refusal refusal;
};

/**
 * struct gpuperf_stream - a configured unit; it lasts until its last reader closes
 * @unit: its unit
 * @buffer: its slots
 * @ring: its ring
 * @submission: its job, on a unit that needs one
 * @yields: it gives way to others; never changes
 * @line: its time and gaps, under the drain lock
 * @drain: likewise
 * @state: likewise. But for the changes that a drain makes, changing it takes both
 *	of the unit's locks, as does changing the fields up to @failure
 * @state_ns: see &gpuperf_stats.state_ns
 * @leading_gap: see &gpuperf_stats.leading_gap
 * @readers: its files
 * @configs: its latest configs, by generation
 * @nr_starters: holders that have it started
 * @failure: see &gpuperf_stats.failure
 * @nr_readers: files on @readers; under the unit's lock
 * @nr_holders: those that configured it; likewise
 */
struct gpuperf_stream {
	struct gpuperf_unit *unit;
	struct gpuperf_buffer buffer;
	struct gpuperf_ring ring;
	struct gpuperf_submission submission;
	bool yields;
	struct gpuperf_timeline line;
	struct gpuperf_drain drain;
	enum gpuperf_stream_state state;
	u64 state_ns;
	u16 leading_gap;
	struct list_head readers;
	struct gpuperf_unit_config *configs[GPUPERF_MAX_GENERATIONS];
	u32 nr_starters;
	struct gpuperf_refusal failure;
	u32 nr_readers;
	u32 nr_holders;
};

/**
 * struct gpuperf_reader - an open file
 * @gdev: its device
 * @stream: set once, with release ordering; see gpuperf_reader_stream()
 * @wait: where it sleeps
 * @lock: serialises read() and the ioctls that use the stream
 * @cursor_lock: orders read() moving @cursor and mmap() setting @shared_cursor
 * @cursor: its place, for read()
 * @shared_cursor: the page that replaces @cursor once mapped; set once
 * @origin: its place when it joined
 * @pid: the process that joined
 * @holder: it configured the stream; under the unit's lock
 * @submits: it has %GPUPERF_CONFIG_SUBMITS; set once, under that lock
 * @started: it has the stream started; likewise
 * @node: on &gpuperf_stream.readers. The drain lock guards this to @wakeups
 * @wakeup: its rule
 * @end: sequence number at which it stopped, or U64_MAX
 * @due_seq: records before this one are due, whatever the threshold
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
	spinlock_t cursor_lock; /* see above */
	struct gpuperf_cursor cursor;
	struct gpuperf_cursor *shared_cursor;
	struct gpuperf_cursor origin;
	struct pid *pid;
	bool holder;
	bool submits;
	bool started;
	struct list_head node;
	struct gpuperf_wakeup wakeup;
	u64 end;
	u64 due_seq;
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

static inline struct gpuperf_unit_config *gpuperf_stream_config(const struct gpuperf_stream *stream)
{
	return stream->configs[stream->line.generation % GPUPERF_MAX_GENERATIONS];
}

/* For callers that have the unit's lock but not the drain lock. */
static inline enum gpuperf_stream_state gpuperf_state_of(const struct gpuperf_stream *stream)
{
	return READ_ONCE(stream->state);
}

static inline unsigned int gpuperf_minor(const struct gpuperf_device *gdev)
{
	return MINOR(gdev->dev.devt);
}

static inline u32 gpuperf_stream_record_size(const struct gpuperf_stream *stream)
{
	return sizeof(struct gpuperf_record) + stream->ring.view.report_size;
}

/* Whether hardware writes the slots itself, rather than the back end copying to them. */
static inline bool gpuperf_unit_writes_slots(const struct gpuperf_unit *unit)
{
	return unit->desc.ops->release;
}

static inline bool gpuperf_unit_needs_job(const struct gpuperf_unit *unit)
{
	return unit->desc.info.flags & GPUPERF_UNIT_NEEDS_HANDLES;
}

/* For the refusals that concern no entry and have no detail. */
static inline int gpuperf_refuse_for(struct gpuperf_refusal *why, enum gpuperf_reason reason)
{
	return gpuperf_refuse(why, reason, GPUPERF_NO_INDEX, 0);
}

/* The files are listed from the bottom up: each calls only those above it here. */

/* refusal.c */
void gpuperf_refusal_record(struct gpuperf_device *gdev, const struct gpuperf_refusal *why);

/* config.c */
struct gpuperf_unit_config *gpuperf_config_create(struct gpuperf_unit *unit,
						  struct gpuperf_config *request);
void gpuperf_config_put(struct gpuperf_unit_config *config);
void gpuperf_config_push(struct gpuperf_stream *stream, struct gpuperf_unit_config *config);
bool gpuperf_config_similar(const struct gpuperf_unit_config *a,
			    const struct gpuperf_unit_config *b);
bool gpuperf_config_equal(const struct gpuperf_unit_config *a, const struct gpuperf_unit_config *b);
int gpuperf_config_timestamp(const struct gpuperf_unit_config *config);
u64 gpuperf_config_rate(const struct gpuperf_unit *unit, const struct gpuperf_unit_config *config);
int gpuperf_config_ring_size(const struct gpuperf_unit *unit,
			     const struct gpuperf_unit_config *config, u32 *size,
			     struct gpuperf_refusal *why);

/* slots.c */
int gpuperf_slots_alloc(struct gpuperf_unit *unit, struct gpuperf_buffer *buffer);
void gpuperf_slots_free(struct gpuperf_buffer *buffer);
void gpuperf_slots_clear(const struct gpuperf_buffer *buffer);
int gpuperf_slots_inherit_kept(struct gpuperf_unit *unit, const struct gpuperf_unit *old);
void gpuperf_slots_drop_kept(struct gpuperf_unit *unit);

/* handles.c */

/**
 * struct gpuperf_claim - the argument of JOB_CLAIM, with the files that it lends
 * @job: as the caller sees it
 * @ring: the file for the reserved @job.ring_fd, or NULL if nothing is lent
 * @owner: the same for @job.owner_fd
 */
struct gpuperf_claim {
	struct gpuperf_job job;
	struct file *ring;
	struct file *owner;
};

int gpuperf_handles_import(struct gpuperf_unit *unit, struct gpuperf_job *job);
int gpuperf_handles_export(struct gpuperf_unit *unit, struct gpuperf_claim *claim);
void gpuperf_handles_install(void *arg, bool answered);
void gpuperf_handles_release(struct gpuperf_unit *unit);

/* state.c */
bool gpuperf_state_is_programmed(const struct gpuperf_stream *stream);
bool gpuperf_state_is_started(const struct gpuperf_stream *stream);
bool gpuperf_state_is_drained(const struct gpuperf_stream *stream);
bool gpuperf_state_is_final(const struct gpuperf_stream *stream);
bool gpuperf_state_has_submitter(const struct gpuperf_stream *stream);
bool gpuperf_state_offers_job(const struct gpuperf_reader *reader);
void gpuperf_state_offer_job(struct gpuperf_stream *stream);
void gpuperf_state_set_locked(struct gpuperf_stream *stream, enum gpuperf_stream_state state);
void gpuperf_state_set(struct gpuperf_stream *stream, enum gpuperf_stream_state state);
void gpuperf_state_count_starter(struct gpuperf_reader *holder, bool started);
void gpuperf_state_set_failure(struct gpuperf_stream *stream, const struct gpuperf_refusal *why);

/* cursor.c */
/* Whom to wait for. A holder that is itself in an ioctl cannot read meanwhile. */
enum gpuperf_readers {
	GPUPERF_ALL_READERS,
	GPUPERF_ATTACHED_READERS,
};

const struct gpuperf_cursor *gpuperf_reader_cursor(const struct gpuperf_reader *reader);
bool gpuperf_reader_move_cursor(struct gpuperf_reader *reader, const struct gpuperf_cursor *moved);
bool gpuperf_reader_share_cursor(struct gpuperf_reader *reader, struct gpuperf_cursor *page);
u64 gpuperf_reader_seq(const struct gpuperf_reader *reader);
u64 gpuperf_reader_limit(const struct gpuperf_reader *reader);
u64 gpuperf_reader_pending(const struct gpuperf_reader *reader);
bool gpuperf_readers_catching_up(struct gpuperf_stream *stream, enum gpuperf_readers which);
void gpuperf_readers_await(struct gpuperf_stream *stream, enum gpuperf_readers which);

/* mmap.c */
void gpuperf_mmap_open(struct gpuperf_reader *reader, struct inode *inode, struct file *file);
int gpuperf_mmap(struct file *file, struct vm_area_struct *vma);
void gpuperf_mmap_revoke(struct gpuperf_reader *reader);

/* pace.c */
u64 gpuperf_pace_limit(const struct gpuperf_stream *stream);
u64 gpuperf_pace_interval(const struct gpuperf_stream *stream, u64 now, u64 taken);
void gpuperf_pace_rest(struct gpuperf_stream *stream, u64 began);
void gpuperf_pace_timer(struct gpuperf_stream *stream, u64 now, u64 interval);
void gpuperf_pace_advance_timer(struct gpuperf_stream *stream, u64 now, u64 interval);
void gpuperf_pace_wake_reader(struct gpuperf_reader *reader);
void gpuperf_pace_wake(struct gpuperf_stream *stream, bool everyone);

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
void gpuperf_drain_inspect(struct gpuperf_stream *stream);

/* hardware.c */
bool gpuperf_hardware_start_rewinds(const struct gpuperf_stream *stream);
int gpuperf_hardware_enable(struct gpuperf_stream *stream, enum gpuperf_readers await,
			    struct gpuperf_refusal *why);
int gpuperf_hardware_write_job(struct gpuperf_stream *stream, struct gpuperf_refusal *why);
int gpuperf_hardware_stop(struct gpuperf_stream *stream, struct gpuperf_refusal *why);
int gpuperf_hardware_disable(struct gpuperf_stream *stream, struct gpuperf_refusal *why);
int gpuperf_hardware_switch(struct gpuperf_stream *stream, struct gpuperf_unit_config *config,
			    struct gpuperf_refusal *why);

/* stream.c */
struct gpuperf_stream *gpuperf_stream_current(const struct gpuperf_unit *unit);
void gpuperf_stream_hand_over(struct gpuperf_unit *unit, struct gpuperf_stream *stream);
bool gpuperf_stream_evict(struct gpuperf_stream *stream, struct gpuperf_refusal *why);
void gpuperf_stream_end(struct gpuperf_stream *stream, enum gpuperf_stream_state final);
int gpuperf_stream_check(struct gpuperf_stream *stream, int err, struct gpuperf_refusal *why);
bool gpuperf_stream_pause(struct gpuperf_stream *stream, enum gpuperf_stream_state state);
void gpuperf_stream_defer_job(struct gpuperf_stream *stream, u64 ns);
void gpuperf_stream_return(struct gpuperf_unit *unit);
void gpuperf_stream_restart(struct gpuperf_stream *stream);
struct gpuperf_stream *gpuperf_stream_create(struct gpuperf_unit *unit,
					     struct gpuperf_unit_config *config,
					     struct gpuperf_config *request);
void gpuperf_stream_free(struct gpuperf_stream *stream);

/* unit.c */
void gpuperf_unit_free(struct gpuperf_unit *unit);
void gpuperf_unit_suspend(struct gpuperf_unit *unit);
void gpuperf_unit_resume(struct gpuperf_unit *unit);
void gpuperf_unit_settle(struct gpuperf_unit *unit);
void gpuperf_unit_remove(struct gpuperf_unit *unit);

/* reader.c */
void gpuperf_reader_join(struct gpuperf_reader *reader, struct gpuperf_stream *stream, bool holder);
void gpuperf_reader_leave(struct gpuperf_reader *reader);
void gpuperf_reader_set_wakeup(struct gpuperf_reader *reader, struct gpuperf_wakeup *wakeup);
void gpuperf_reader_stats(const struct gpuperf_reader *reader, struct gpuperf_stats *stats);
int gpuperf_reader_control(struct gpuperf_reader *reader, bool holders_only,
			   int (*action)(struct gpuperf_reader *reader, void *arg), void *arg);
int gpuperf_ioctl_start(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_stop(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_flush(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_marker(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_stats(struct gpuperf_reader *reader, void *arg);

/* job.c */
int gpuperf_ioctl_job_claim(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_job_write(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_job_report(struct gpuperf_reader *reader, void *arg);

/* query.c */
struct gpuperf_unit *gpuperf_find_unit(const struct gpuperf_device *gdev, u32 id);
int gpuperf_copy_array(u64 to, u32 *count, const void *from, u32 have, size_t size);
int gpuperf_ioctl_device_info(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_topology(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_unit_info(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_format_info(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_clock(struct gpuperf_reader *reader, void *arg);

/* join.c */
int gpuperf_ioctl_config(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_get_config(struct gpuperf_reader *reader, void *arg);
int gpuperf_ioctl_attach(struct gpuperf_reader *reader, void *arg);

/* ioctl.c */
long gpuperf_ioctl(struct file *file, unsigned int command, unsigned long arg);

/* read.c */
ssize_t gpuperf_read(struct file *file, char __user *buffer, size_t size, loff_t *pos);
__poll_t gpuperf_poll(struct file *file, struct poll_table_struct *table);

/* file.c */
extern const struct file_operations gpuperf_fops;

/* debugfs.c */
void gpuperf_debugfs_init(void);
void gpuperf_debugfs_exit(void);
void gpuperf_debugfs_add(struct gpuperf_device *gdev);
void gpuperf_debugfs_remove(struct gpuperf_device *gdev);

#endif /* GPUPERF_CORE_CORE_H */
