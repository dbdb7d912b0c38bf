/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_MONITOR_H
#define LIBGPUPERF_MONITOR_H

#include <gpuperf/source.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * DOC: Monitors
 *
 * A monitor polls what graphics drivers publish in fdinfo, sysfs and hwmon: how busy each GPU
 * is, its sensors, and the processes that use it. It needs no privilege, though only root sees
 * other users' processes. It opens no GPU, wakes none and keeps none awake.
 *
 * Totals count from the monitor's start and never fall, even across a reset or a rebind. Each
 * has the time in which it was measured beside it, so divide the gain of one by the gain of the
 * other. If that time has not grown, nothing was measured. The library allocates the
 * structures below, and may add fields at their ends.
 */

struct gpuperf_monitor;

/**
 * enum gpuperf_sensor - readings of the moment
 * @GPUPERF_SENSOR_FREQUENCY: the shader clock, in hertz; 0 while it is stopped
 * @GPUPERF_SENSOR_POWER: watts
 * @GPUPERF_SENSOR_TEMPERATURE: degrees Celsius
 * @GPUPERF_SENSOR_MEMORY: bytes of the GPU's own memory in use
 * @GPUPERF_SENSOR_MEMORY_SIZE: bytes that it has
 * @GPUPERF_SENSORS: their count
 */
enum gpuperf_sensor {
	GPUPERF_SENSOR_FREQUENCY,
	GPUPERF_SENSOR_POWER,
	GPUPERF_SENSOR_TEMPERATURE,
	GPUPERF_SENSOR_MEMORY,
	GPUPERF_SENSOR_MEMORY_SIZE,
	GPUPERF_SENSORS
};

/**
 * enum gpuperf_process_flags - facts about a process
 * @GPUPERF_PROCESS_HAS_TIME: its driver gives engine time
 * @GPUPERF_PROCESS_HAS_MEMORY: its driver has given its memory
 * @GPUPERF_PROCESS_SELF: it is the one that is watching
 * @GPUPERF_PROCESS_DESCENDANT: the one that is watching started it, directly or not
 * @GPUPERF_PROCESS_GONE: it has closed the GPU, and the next refresh will leave it out
 */
enum gpuperf_process_flags {
	GPUPERF_PROCESS_HAS_TIME = 1 << 0,
	GPUPERF_PROCESS_HAS_MEMORY = 1 << 1,
	GPUPERF_PROCESS_SELF = 1 << 2,
	GPUPERF_PROCESS_DESCENDANT = 1 << 3,
	GPUPERF_PROCESS_GONE = 1 << 4,
};

/**
 * struct gpuperf_process - a process that has a GPU open
 * @id: counts the GPU's processes from 1, and unlike a pid is never used again
 * @flags: &enum gpuperf_process_flags
 * @pid: as /proc has it
 * @uid: its user
 * @name: its name, never its command line. It can be any bytes, so treat it as data
 * @cgroup: the path of its cgroup, or ""; data too
 * @engine_ns: its time on each &enum gpuperf_engine. These are lower bounds, since what a
 *	client does between the last refresh and its closing is never seen
 * @gain_ns: what the latest refresh added to each
 * @local_bytes: its buffers that are resident in the GPU's own memory
 * @system_bytes: and in the system's
 *
 * A client that several processes hold counts once, for the one that most likely uses it.
 */
struct gpuperf_process {
	uint32_t id;
	uint32_t flags;
	int32_t pid;
	uint32_t uid;
	const char *name;
	const char *cgroup;
	uint64_t engine_ns[GPUPERF_ENGINES];
	uint64_t gain_ns[GPUPERF_ENGINES];
	uint64_t local_bytes;
	uint64_t system_bytes;
};

/**
 * enum gpuperf_usage_state - what the latest refresh found
 * @GPUPERF_USAGE_AWAKE: the GPU was read
 * @GPUPERF_USAGE_IDLE: it was idle, and is left alone so that it can suspend. The totals catch
 *	up when it is next read
 * @GPUPERF_USAGE_ASLEEP: it is suspended
 * @GPUPERF_USAGE_GONE: it was removed, or its driver unbound. It keeps its place and totals
 */
enum gpuperf_usage_state {
	GPUPERF_USAGE_AWAKE,
	GPUPERF_USAGE_IDLE,
	GPUPERF_USAGE_ASLEEP,
	GPUPERF_USAGE_GONE,
};

/**
 * struct gpuperf_usage - one GPU, as of the latest refresh
 * @gpu: its identity, with no topology. Its number may change; its address does not
 * @driver: its graphics driver, such as "amdgpu"
 * @card: such as "card0"
 * @state: an &enum gpuperf_usage_state
 * @all_seen: non-zero if every process on the machine could be looked at
 * @time_ns: the moment, on CLOCK_MONOTONIC
 * @watched_ns: total time for which it was there
 * @asleep_ns: total time for which it was suspended
 * @busy_ns: total time in which it had work
 * @busy_measured_ns: and in which that was measured
 * @busy_state: how far the latest gain of @busy_ns holds: %GPUPERF_VALUE_EXACT;
 *	%GPUPERF_VALUE_AT_MOST, if it is the time out of Intel's RC6; %GPUPERF_VALUE_AT_LEAST, if
 *	it is the sum over processes, which needs @all_seen; or %GPUPERF_VALUE_UNMEASURED
 * @engines: a bit for each &enum gpuperf_engine that it is known to have
 * @engine_ns: total time of the processes that were seen, those that have gone included.
 *	Without @all_seen this says nothing of the GPU as a whole
 * @engine_measured_ns: total time in which processes were measured
 * @sensors: each &enum gpuperf_sensor, or NaN if there is none or it was not read
 * @joules: total energy
 * @energy_measured_ns: and the time in which that was measured
 * @processes: in order of &gpuperf_process.id
 * @nr_processes: their count
 */
struct gpuperf_usage {
	const struct gpuperf_gpu *gpu;
	const char *driver;
	const char *card;
	uint32_t state;
	uint32_t all_seen;
	uint64_t time_ns;
	uint64_t watched_ns;
	uint64_t asleep_ns;
	uint64_t busy_ns;
	uint64_t busy_measured_ns;
	uint32_t busy_state;
	uint32_t engines;
	uint64_t engine_ns[GPUPERF_ENGINES];
	uint64_t engine_measured_ns;
	double sensors[GPUPERF_SENSORS];
	double joules;
	uint64_t energy_measured_ns;
	const struct gpuperf_process *const *processes;
	size_t nr_processes;
};

/**
 * gpuperf_monitor_open() - start to watch GPUs that have a graphics driver
 * @devices: as for gpuperf_device_select(); NULL for all, those that come later included
 * @monitor: set to the monitor, which has had its first refresh
 *
 * Return: 0 or a negative errno. With no @devices, a machine with no GPU is no failure.
 */
int gpuperf_monitor_open(const char *devices, struct gpuperf_monitor **monitor);

/**
 * gpuperf_monitor_refresh() - bring every GPU's usage up to date
 * @monitor: the monitor
 *
 * It never waits, and may be called at any rate. A process that opens a node in this /dev/dri
 * is seen by the next refresh. One that gets a GPU in another way, as in a container, is seen
 * within a second, or within 30 on a machine where looking costs much.
 *
 * Return: 0 or a negative errno, after which the monitor can still be used.
 */
int gpuperf_monitor_refresh(struct gpuperf_monitor *monitor);

/**
 * gpuperf_monitor_usage() - list the GPUs, in the order in which they appeared
 * @monitor: the monitor
 * @index: which, from 0
 *
 * Return: the usage, or NULL after the last. It lasts as long as the monitor, and what it
 * points to until the next refresh.
 */
const struct gpuperf_usage *gpuperf_monitor_usage(const struct gpuperf_monitor *monitor,
						  size_t index);

/**
 * gpuperf_monitor_close() - free a monitor
 * @monitor: the monitor, or NULL
 */
void gpuperf_monitor_close(struct gpuperf_monitor *monitor);

/**
 * gpuperf_engine_name() - name a class of engine
 * @engine: an &enum gpuperf_engine
 *
 * Return: a word such as "render", or NULL after the last.
 */
const char *gpuperf_engine_name(unsigned int engine);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_MONITOR_H */
