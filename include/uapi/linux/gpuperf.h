/* SPDX-License-Identifier: GPL-2.0-only WITH Linux-syscall-note */
/*
 * gpuperf: GPU hardware counters through one character device per GPU.
 */
#ifndef _UAPI_LINUX_GPUPERF_H
#define _UAPI_LINUX_GPUPERF_H

#include <linux/ioctl.h>
#include <linux/types.h>

/**
 * DOC: Extension rules
 *
 * Every ioctl argument starts with its own size, which the caller sets to
 * sizeof() the structure. Structures grow at the end, and zero in a new field
 * keeps the old behaviour. The driver refuses a size below the first release's
 * with EINVAL, non-zero bytes that it does not know with E2BIG, and unknown
 * flags or non-zero reserved fields with EOPNOTSUPP. It ignores what the caller
 * left in an output field. Layouts are the same for 32-bit and 64-bit programs.
 *
 * An array is a pointer and a count. For an output array the count goes in as
 * the room and comes out as the number that exist; as many as fit are written.
 * A null pointer has no room.
 */

#define GPUPERF_NAME_SIZE	32
#define GPUPERF_LABEL_SIZE	64

/**
 * enum gpuperf_reason - why a request was refused, or why a stream failed
 * @GPUPERF_REASON_NONE: no refusal
 * @GPUPERF_REASON_FLAGS: unknown or contradictory flags (EOPNOTSUPP)
 * @GPUPERF_REASON_RESERVED: a reserved field is not zero (EOPNOTSUPP)
 * @GPUPERF_REASON_PRIVILEGE: the caller lacks CAP_PERFMON (EACCES)
 * @GPUPERF_REASON_ADMIN: the caller lacks CAP_SYS_ADMIN (EACCES)
 * @GPUPERF_REASON_UNIT: no such unit (ENOENT)
 * @GPUPERF_REASON_FORMAT: the unit has no such format (EOPNOTSUPP)
 * @GPUPERF_REASON_PERIOD: the period is outside the unit's range (EINVAL)
 * @GPUPERF_REASON_CLOCK: not one of the three CPU clocks (EOPNOTSUPP)
 * @GPUPERF_REASON_LABEL: the label is unterminated or has control characters (EINVAL)
 * @GPUPERF_REASON_RING_SIZE: not a power of two in the unit's range (EINVAL)
 * @GPUPERF_REASON_RATE: the ring would fill faster than it can be drained (EINVAL)
 * @GPUPERF_REASON_ENTRIES: more entries than the unit takes, or too few (EINVAL)
 * @GPUPERF_REASON_REGISTER_ALIGN: the offset is no multiple of 4 (EINVAL)
 * @GPUPERF_REASON_REGISTER_DENIED: the offset is on no allow-list (EINVAL)
 * @GPUPERF_REASON_REGISTER_VALUE: the register may not take this value (EINVAL)
 * @GPUPERF_REASON_BLOCK: this GPU cannot stream the block (EINVAL)
 * @GPUPERF_REASON_INSTANCE: the block has no such instance (EINVAL)
 * @GPUPERF_REASON_EVENT: the event is past the block's last (EINVAL)
 * @GPUPERF_REASON_COUNTERS_FULL: the instance's counters are used up (EINVAL)
 * @GPUPERF_REASON_SEGMENT: the sample's segment is too long (EINVAL)
 * @GPUPERF_REASON_STAGES: the unit cannot filter by these shader stages (EINVAL)
 * @GPUPERF_REASON_HANDLES: ring handles are missing, unwanted or unfit (EINVAL)
 * @GPUPERF_REASON_BUSY: the unit streams another configuration (EBUSY)
 * @GPUPERF_REASON_SHARED: only a sole holder may reconfigure (EBUSY)
 * @GPUPERF_REASON_FIXED: an open file keeps its unit, record size, ring size,
 *	clock and yielding (EINVAL)
 * @GPUPERF_REASON_BOUND: the file already reads a stream (EBUSY)
 * @GPUPERF_REASON_READERS: the stream has its limit of readers (EMFILE)
 * @GPUPERF_REASON_NO_STREAM: nothing to attach to (ENOENT)
 * @GPUPERF_REASON_FOREIGN: another driver or profiler programs the unit (EBUSY)
 * @GPUPERF_REASON_POWER: the GPU did not wake (ETIMEDOUT)
 * @GPUPERF_REASON_MAPPING: the GPU cannot reach the ring (EIO)
 * @GPUPERF_REASON_TIMEOUT: a register did not reach the awaited value (ETIMEDOUT)
 * @GPUPERF_REASON_UNRESPONSIVE: registers read as all ones (EIO)
 * @GPUPERF_REASON_SILENT: the unit runs but writes no usable reports (EIO)
 * @GPUPERF_REASON_MEMORY: no memory for the ring or the request (ENOMEM)
 * @GPUPERF_REASON_GONE: the device was removed (ENODEV)
 * @GPUPERF_REASON_SUBMIT: the unit starts only by a job, and no holder has
 *	%GPUPERF_CONFIG_SUBMITS (EINVAL)
 * @GPUPERF_REASON_JOB: amdgpu would not run the job; the detail is its errno (EIO)
 */
enum gpuperf_reason {
	GPUPERF_REASON_NONE = 0,
	GPUPERF_REASON_FLAGS = 1,
	GPUPERF_REASON_RESERVED = 2,
	GPUPERF_REASON_PRIVILEGE = 3,
	GPUPERF_REASON_ADMIN = 4,
	GPUPERF_REASON_UNIT = 5,
	GPUPERF_REASON_FORMAT = 6,
	GPUPERF_REASON_PERIOD = 7,
	GPUPERF_REASON_CLOCK = 8,
	GPUPERF_REASON_LABEL = 9,
	GPUPERF_REASON_RING_SIZE = 10,
	GPUPERF_REASON_RATE = 11,
	GPUPERF_REASON_ENTRIES = 12,
	GPUPERF_REASON_REGISTER_ALIGN = 13,
	GPUPERF_REASON_REGISTER_DENIED = 14,
	GPUPERF_REASON_REGISTER_VALUE = 15,
	GPUPERF_REASON_BLOCK = 16,
	GPUPERF_REASON_INSTANCE = 17,
	GPUPERF_REASON_EVENT = 18,
	GPUPERF_REASON_COUNTERS_FULL = 19,
	GPUPERF_REASON_SEGMENT = 20,
	GPUPERF_REASON_STAGES = 21,
	GPUPERF_REASON_HANDLES = 22,
	GPUPERF_REASON_BUSY = 23,
	GPUPERF_REASON_SHARED = 24,
	GPUPERF_REASON_FIXED = 25,
	GPUPERF_REASON_BOUND = 26,
	GPUPERF_REASON_READERS = 27,
	GPUPERF_REASON_NO_STREAM = 28,
	GPUPERF_REASON_FOREIGN = 29,
	GPUPERF_REASON_POWER = 30,
	GPUPERF_REASON_MAPPING = 31,
	GPUPERF_REASON_TIMEOUT = 32,
	GPUPERF_REASON_UNRESPONSIVE = 33,
	GPUPERF_REASON_SILENT = 34,
	GPUPERF_REASON_MEMORY = 35,
	GPUPERF_REASON_GONE = 36,
	GPUPERF_REASON_SUBMIT = 37,
	GPUPERF_REASON_JOB = 38,
};

#define GPUPERF_NO_INDEX	0xffffffffU

/**
 * struct gpuperf_refusal - the cause of a failure, written back with the errno
 * @reason: an &enum gpuperf_reason
 * @index: the entry at fault, or %GPUPERF_NO_INDEX
 * @detail: the register concerned, or the limit that was passed; else 0
 * @holder_pid: for %GPUPERF_REASON_BUSY and %GPUPERF_REASON_SHARED, a process
 *	that holds the stream, or 0 if the caller's pid namespace cannot see it
 * @reserved: zero
 * @holder_label: the label of that stream's configuration
 */
struct gpuperf_refusal {
	__u32 reason;
	__u32 index;
	__aligned_u64 detail;
	__u32 holder_pid;
	__u32 reserved;
	char holder_label[GPUPERF_LABEL_SIZE];
};

/**
 * enum gpuperf_device_flags - facts about a device
 * @GPUPERF_DEVICE_SIMULATED: a model, not a GPU
 * @GPUPERF_DEVICE_SHARED: a graphics driver owns the GPU, and gpuperf works beside it
 */
enum gpuperf_device_flags {
	GPUPERF_DEVICE_SIMULATED = 1 << 0,
	GPUPERF_DEVICE_SHARED = 1 << 1,
};

/**
 * struct gpuperf_device_info - argument of %GPUPERF_IOC_DEVICE_INFO; all output
 * @size: sizeof(struct gpuperf_device_info)
 * @flags: &enum gpuperf_device_flags
 * @vendor_id: PCI vendor
 * @device_id: PCI device
 * @revision: PCI revision
 * @ip_version: graphics version times 100, such as 1255 or 1030
 * @nr_tiles: tiles, each with its own units and topology
 * @nr_units: units on all tiles
 * @max_readers: limit on the files that read one stream
 * @max_generations: how many of a stream's latest configurations can be read back
 * @platform: such as "dg2" or "navi31"
 * @chip: the name that the vendor's metric sets go by, such as "acmgt3"
 * @address: PCI address, or the name of a simulated device
 */
struct gpuperf_device_info {
	__u32 size;
	__u32 flags;
	__u16 vendor_id;
	__u16 device_id;
	__u32 revision;
	__u32 ip_version;
	__u32 nr_tiles;
	__u32 nr_units;
	__u16 max_readers;
	__u16 max_generations;
	char platform[GPUPERF_NAME_SIZE];
	char chip[GPUPERF_NAME_SIZE];
	char address[GPUPERF_NAME_SIZE];
};

/**
 * enum gpuperf_property_id - what a topology figure counts
 * @GPUPERF_PROP_MAX_FREQUENCY: highest shader clock, in Hz
 * @GPUPERF_PROP_MIN_FREQUENCY: lowest shader clock, in Hz
 * @GPUPERF_PROP_ENGINE_FREQUENCY: Intel: rate of the engine timestamp, in Hz
 * @GPUPERF_PROP_CORE_MASK: Intel: bit n is XeCore 64 x index + n
 * @GPUPERF_PROP_CORES_PER_SLICE: Intel: XeCores in a full slice
 * @GPUPERF_PROP_EU_MASK: Intel: the enabled EUs of each XeCore, a bit each
 * @GPUPERF_PROP_THREADS_PER_EU: Intel: hardware threads
 * @GPUPERF_PROP_COMPUTE_ENGINES: Intel: compute engines
 * @GPUPERF_PROP_COPY_ENGINES: Intel: copy engines
 * @GPUPERF_PROP_L3_BANKS: Intel: L3 banks
 * @GPUPERF_PROP_L3_NODES: Intel: L3 nodes
 * @GPUPERF_PROP_SQIDI: Intel: memory interface queues
 * @GPUPERF_PROP_GEOMETRY_PIPES: Intel: geometry pipes
 * @GPUPERF_PROP_COLOR_PIPES: Intel: colour pipes
 * @GPUPERF_PROP_DEPTH_PIPES: Intel: depth pipes
 * @GPUPERF_PROP_SE_MASK: AMD: the active physical shader engines
 * @GPUPERF_PROP_SA_PER_SE: AMD: shader arrays in each engine
 * @GPUPERF_PROP_COMPUTE_UNITS: AMD: active compute units
 * @GPUPERF_PROP_BLOCK_INSTANCES: AMD: instances of the &enum gpuperf_block in index
 * @GPUPERF_PROP_CONTEXT_MASK: Intel: the bits of a report's context id that identify a
 *	context; 0 if none do. Absent if there is no graphics driver to assign ids
 */
enum gpuperf_property_id {
	GPUPERF_PROP_MAX_FREQUENCY = 1,
	GPUPERF_PROP_MIN_FREQUENCY = 2,
	GPUPERF_PROP_ENGINE_FREQUENCY = 3,
	GPUPERF_PROP_CORE_MASK = 4,
	GPUPERF_PROP_CORES_PER_SLICE = 5,
	GPUPERF_PROP_EU_MASK = 6,
	GPUPERF_PROP_THREADS_PER_EU = 7,
	GPUPERF_PROP_COMPUTE_ENGINES = 8,
	GPUPERF_PROP_COPY_ENGINES = 9,
	GPUPERF_PROP_L3_BANKS = 10,
	GPUPERF_PROP_L3_NODES = 11,
	GPUPERF_PROP_SQIDI = 12,
	GPUPERF_PROP_GEOMETRY_PIPES = 13,
	GPUPERF_PROP_COLOR_PIPES = 14,
	GPUPERF_PROP_DEPTH_PIPES = 15,
	GPUPERF_PROP_SE_MASK = 16,
	GPUPERF_PROP_SA_PER_SE = 17,
	GPUPERF_PROP_COMPUTE_UNITS = 18,
	GPUPERF_PROP_BLOCK_INSTANCES = 19,
	GPUPERF_PROP_CONTEXT_MASK = 20,
};

/* The value comes from a table, because no register holds it. */
#define GPUPERF_PROPERTY_ASSUMED	(1 << 0)

/**
 * struct gpuperf_property - one figure of the topology
 * @id: an &enum gpuperf_property_id; skip those that you do not know
 * @tile: the tile that it describes
 * @index: which one, for an id that occurs several times; else 0
 * @flags: %GPUPERF_PROPERTY_ASSUMED
 * @value: the figure
 */
struct gpuperf_property {
	__u16 id;
	__u16 tile;
	__u16 index;
	__u16 flags;
	__aligned_u64 value;
};

/**
 * struct gpuperf_topology - argument of %GPUPERF_IOC_TOPOLOGY
 * @size: sizeof(struct gpuperf_topology)
 * @nr_properties: in and out: the count of @properties
 * @properties: pointer to an output array of &struct gpuperf_property
 */
struct gpuperf_topology {
	__u32 size;
	__u32 nr_properties;
	__aligned_u64 properties;
};

/**
 * enum gpuperf_unit_type - kinds of sampler
 * @GPUPERF_UNIT_OAG: Intel's GPU-wide OA unit
 * @GPUPERF_UNIT_OAM: an Intel media OA unit
 * @GPUPERF_UNIT_STALL: Intel EU stall sampling
 * @GPUPERF_UNIT_SPM: AMD's streaming performance monitor
 */
enum gpuperf_unit_type {
	GPUPERF_UNIT_OAG = 1,
	GPUPERF_UNIT_OAM = 2,
	GPUPERF_UNIT_STALL = 3,
	GPUPERF_UNIT_SPM = 4,
};

/* A unit's id. Wherever one is passed in, 0 stands for the device's first unit. */
#define GPUPERF_UNIT_ID(type, tile, instance)	((type) | (tile) << 8 | (instance) << 16)
#define GPUPERF_UNIT_TYPE(id)			((id) & 0xff)
#define GPUPERF_UNIT_TILE(id)			(((id) >> 8) & 0xff)
#define GPUPERF_UNIT_INSTANCE(id)		(((id) >> 16) & 0xff)

/**
 * enum gpuperf_unit_flags - what a unit can do, or needs
 * @GPUPERF_UNIT_INTERRUPT: it raises an interrupt as its ring fills
 * @GPUPERF_UNIT_MARKERS: %GPUPERF_IOC_MARKER works
 * @GPUPERF_UNIT_MARKER_TAGS: a marker's report carries the tag as its context id
 * @GPUPERF_UNIT_CONTEXTS: reports carry context ids
 * @GPUPERF_UNIT_NEEDS_HANDLES: only a job on amdgpu's queue can start it; see
 *	&struct gpuperf_job
 */
enum gpuperf_unit_flags {
	GPUPERF_UNIT_INTERRUPT = 1 << 0,
	GPUPERF_UNIT_MARKERS = 1 << 1,
	GPUPERF_UNIT_MARKER_TAGS = 1 << 2,
	GPUPERF_UNIT_CONTEXTS = 1 << 3,
	GPUPERF_UNIT_NEEDS_HANDLES = 1 << 4,
};

/**
 * struct gpuperf_unit_info - argument of %GPUPERF_IOC_UNIT_INFO
 * @size: sizeof(struct gpuperf_unit_info)
 * @index: in: which unit, below &gpuperf_device_info.nr_units. The rest is output
 * @id: see GPUPERF_UNIT_ID()
 * @flags: &enum gpuperf_unit_flags
 * @tick_hz: nominal rate of &gpuperf_record.gpu_ticks
 * @min_period_ns: shortest period
 * @max_period_ns: longest period
 * @min_ring_size: smallest ring, in bytes
 * @max_ring_size: largest ring
 * @max_entries: limit on &gpuperf_config.nr_entries
 * @nr_formats: report formats; the first is the default
 * @name: such as "oag", "oam1", "stall" or "spm"; "oag@1" on tile 1
 */
struct gpuperf_unit_info {
	__u32 size;
	__u32 index;
	__u32 id;
	__u32 flags;
	__aligned_u64 tick_hz;
	__aligned_u64 min_period_ns;
	__aligned_u64 max_period_ns;
	__u32 min_ring_size;
	__u32 max_ring_size;
	__u32 max_entries;
	__u32 nr_formats;
	char name[GPUPERF_NAME_SIZE];
};

/**
 * enum gpuperf_format_id - report formats; an id means one layout on every GPU
 * @GPUPERF_FORMAT_DEFAULT: in a configuration, the unit's first format
 * @GPUPERF_FORMAT_A12: OAG, 64 bytes
 * @GPUPERF_FORMAT_A12_B8_C8: OAG, 128 bytes
 * @GPUPERF_FORMAT_C4_B8: OAG, 64 bytes
 * @GPUPERF_FORMAT_A32U40_A4U32_B8_C8: OAG, 256 bytes
 * @GPUPERF_FORMAT_A24U40_A14U32_B8_C8: OAG, 256 bytes
 * @GPUPERF_FORMAT_MPEC8U64_B8_C8: OAM, 192 bytes
 * @GPUPERF_FORMAT_MPEC8U32_B8_C8: OAM, 128 bytes
 * @GPUPERF_FORMAT_PEC64U64: OAG, 576 bytes
 * @GPUPERF_FORMAT_PEC64U64_B8_C8: OAG, 640 bytes
 * @GPUPERF_FORMAT_PEC64U32: OAG, 320 bytes
 * @GPUPERF_FORMAT_PEC32U64_G1: OAG, 320 bytes
 * @GPUPERF_FORMAT_PEC32U64_G2: OAG, 320 bytes
 * @GPUPERF_FORMAT_PEC32U32_G1: OAG, 192 bytes
 * @GPUPERF_FORMAT_PEC32U32_G2: OAG, 192 bytes
 * @GPUPERF_FORMAT_PEC36U64_G1_32_G2_4: OAG, 320 bytes
 * @GPUPERF_FORMAT_PEC36U64_G1_4_G2_32: OAG, 320 bytes
 * @GPUPERF_FORMAT_STALL_PVC: EU stall, 64 bytes, 9 reasons
 * @GPUPERF_FORMAT_STALL_XE2: EU stall, 64 bytes, 10 reasons
 * @GPUPERF_FORMAT_SPM: laid out by the configuration; see &struct gpuperf_placement
 */
enum gpuperf_format_id {
	GPUPERF_FORMAT_DEFAULT = 0,
	GPUPERF_FORMAT_A12 = 1,
	GPUPERF_FORMAT_A12_B8_C8 = 2,
	GPUPERF_FORMAT_C4_B8 = 3,
	GPUPERF_FORMAT_A32U40_A4U32_B8_C8 = 4,
	GPUPERF_FORMAT_A24U40_A14U32_B8_C8 = 5,
	GPUPERF_FORMAT_MPEC8U64_B8_C8 = 6,
	GPUPERF_FORMAT_MPEC8U32_B8_C8 = 7,
	GPUPERF_FORMAT_PEC64U64 = 8,
	GPUPERF_FORMAT_PEC64U64_B8_C8 = 9,
	GPUPERF_FORMAT_PEC64U32 = 10,
	GPUPERF_FORMAT_PEC32U64_G1 = 11,
	GPUPERF_FORMAT_PEC32U64_G2 = 12,
	GPUPERF_FORMAT_PEC32U32_G1 = 13,
	GPUPERF_FORMAT_PEC32U32_G2 = 14,
	GPUPERF_FORMAT_PEC36U64_G1_32_G2_4 = 15,
	GPUPERF_FORMAT_PEC36U64_G1_4_G2_32 = 16,
	GPUPERF_FORMAT_STALL_PVC = 17,
	GPUPERF_FORMAT_STALL_XE2 = 18,
	GPUPERF_FORMAT_SPM = 19,
};

/**
 * enum gpuperf_field_kind - what a run of report fields holds
 * @GPUPERF_FIELD_REPORT_ID: the word with the report's reason bits
 * @GPUPERF_FIELD_TIMESTAMP: the hardware's timestamp
 * @GPUPERF_FIELD_CONTEXT: the context id, or a marker's tag
 * @GPUPERF_FIELD_CLOCK: GPU clock cycles
 * @GPUPERF_FIELD_A: A counters, and the eight counters of a media unit
 * @GPUPERF_FIELD_B: B counters
 * @GPUPERF_FIELD_C: C counters
 * @GPUPERF_FIELD_PEC: PEC counters
 * @GPUPERF_FIELD_IP: a stall record's instruction pointer
 * @GPUPERF_FIELD_STALL: stall counts, numbered by &enum gpuperf_stall_reason
 */
enum gpuperf_field_kind {
	GPUPERF_FIELD_REPORT_ID = 1,
	GPUPERF_FIELD_TIMESTAMP = 2,
	GPUPERF_FIELD_CONTEXT = 3,
	GPUPERF_FIELD_CLOCK = 4,
	GPUPERF_FIELD_A = 5,
	GPUPERF_FIELD_B = 6,
	GPUPERF_FIELD_C = 7,
	GPUPERF_FIELD_PEC = 8,
	GPUPERF_FIELD_IP = 9,
	GPUPERF_FIELD_STALL = 10,
};

/**
 * enum gpuperf_stall_reason - what the threads at an address were doing
 * @GPUPERF_STALL_ACTIVE: running
 * @GPUPERF_STALL_OTHER: stalled for another reason
 * @GPUPERF_STALL_CONTROL: waiting for a branch
 * @GPUPERF_STALL_PIPE: waiting for an execution pipe
 * @GPUPERF_STALL_SEND: waiting to send a message
 * @GPUPERF_STALL_DIST_ACC: waiting for an earlier instruction's result
 * @GPUPERF_STALL_SBID: waiting for a scoreboard token
 * @GPUPERF_STALL_SYNC: waiting at a barrier
 * @GPUPERF_STALL_FETCH: waiting for an instruction fetch
 * @GPUPERF_STALL_TDR: waiting on the thread dependency register
 */
enum gpuperf_stall_reason {
	GPUPERF_STALL_ACTIVE = 0,
	GPUPERF_STALL_OTHER = 1,
	GPUPERF_STALL_CONTROL = 2,
	GPUPERF_STALL_PIPE = 3,
	GPUPERF_STALL_SEND = 4,
	GPUPERF_STALL_DIST_ACC = 5,
	GPUPERF_STALL_SBID = 6,
	GPUPERF_STALL_SYNC = 7,
	GPUPERF_STALL_FETCH = 8,
	GPUPERF_STALL_TDR = 9,
};

/**
 * struct gpuperf_field - a run of like fields in a report, little-endian
 * @kind: an &enum gpuperf_field_kind
 * @first: number of the run's first counter within its kind
 * @count: fields in the run
 * @bits: valid bits in each. A counter wraps at this width
 * @bit_offset: where the first starts, in bits from the start of the report
 * @bit_stride: bits from one field to the next
 * @high_offset: for 40-bit counters, whose low 32 bits are at @bit_offset, the
 *	byte that holds bits 39:32 of the first, with the others' after it; else 0
 */
struct gpuperf_field {
	__u8 kind;
	__u8 first;
	__u8 count;
	__u8 bits;
	__u16 bit_offset;
	__u16 bit_stride;
	__u32 high_offset;
};

#define GPUPERF_MAX_FIELDS	16

/**
 * struct gpuperf_format - the layout of a report
 * @id: an &enum gpuperf_format_id
 * @report_size: bytes, or 0 if the configuration decides
 * @name: such as "PEC64u64"
 * @fields: the runs; the first with a @fields.kind of 0 ends them
 */
struct gpuperf_format {
	__u32 id;
	__u32 report_size;
	char name[GPUPERF_NAME_SIZE];
	struct gpuperf_field fields[GPUPERF_MAX_FIELDS];
};

/**
 * struct gpuperf_format_info - argument of %GPUPERF_IOC_FORMAT_INFO
 * @size: sizeof(struct gpuperf_format_info)
 * @unit: in: the unit's id
 * @index: in: which format, below &gpuperf_unit_info.nr_formats
 * @reserved: zero
 * @format: out: the layout
 */
struct gpuperf_format_info {
	__u32 size;
	__u32 unit;
	__u32 index;
	__u32 reserved;
	struct gpuperf_format format;
};

/**
 * enum gpuperf_cpu_clock - the CPU clock that times are given in
 * @GPUPERF_CLOCK_MONOTONIC: CLOCK_MONOTONIC
 * @GPUPERF_CLOCK_BOOTTIME: CLOCK_BOOTTIME
 * @GPUPERF_CLOCK_MONOTONIC_RAW: CLOCK_MONOTONIC_RAW
 */
enum gpuperf_cpu_clock {
	GPUPERF_CLOCK_MONOTONIC = 0,
	GPUPERF_CLOCK_BOOTTIME = 1,
	GPUPERF_CLOCK_MONOTONIC_RAW = 2,
};

/**
 * struct gpuperf_clock_pair - argument of %GPUPERF_IOC_CLOCK
 * @size: sizeof(struct gpuperf_clock_pair)
 * @unit: in: the unit's id
 * @clock: in: an &enum gpuperf_cpu_clock
 * @reserved: zero
 * @gpu_ticks: out: the unit's clock, on the scale of &gpuperf_record.gpu_ticks
 * @time_ns: out: the CPU clock at that moment. It is also written when the GPU
 *	is suspended or does not answer
 * @error_ns: out: the most by which @time_ns can be off, either way
 * @refusal: out: why it failed
 */
struct gpuperf_clock_pair {
	__u32 size;
	__u32 unit;
	__u32 clock;
	__u32 reserved;
	__aligned_u64 gpu_ticks;
	__aligned_u64 time_ns;
	__aligned_u64 error_ns;
	struct gpuperf_refusal refusal;
};

/**
 * struct gpuperf_register - a configuration entry of an OAG or OAM unit
 * @offset: a mux, boolean or flex register on the platform's allow-lists
 * @value: what to write. Entries are written in order, repeats included
 */
struct gpuperf_register {
	__u32 offset;
	__u32 value;
};

/**
 * enum gpuperf_block - AMD hardware blocks; an id means one block on every GPU
 * @GPUPERF_BLOCK_CPG: command processor, graphics
 * @GPUPERF_BLOCK_CPC: command processor, compute
 * @GPUPERF_BLOCK_CPF: command processor, fetcher
 * @GPUPERF_BLOCK_GDS: global data share
 * @GPUPERF_BLOCK_GCR: graphics cache rinser
 * @GPUPERF_BLOCK_PH: primitive hub
 * @GPUPERF_BLOCK_GE: geometry engine; GE1 from GFX10.3
 * @GPUPERF_BLOCK_GL2A: L2 arbiter
 * @GPUPERF_BLOCK_GL2C: L2 slice
 * @GPUPERF_BLOCK_SDMA: copy engine
 * @GPUPERF_BLOCK_GUS: fabric interface
 * @GPUPERF_BLOCK_EA: memory interface; EA_CPWD on GFX12
 * @GPUPERF_BLOCK_CHA: cache hub arbiter
 * @GPUPERF_BLOCK_CHC: cache hub controller
 * @GPUPERF_BLOCK_CHCG: cache hub controller, global
 * @GPUPERF_BLOCK_ATCL2: address translation cache
 * @GPUPERF_BLOCK_VML2: virtual memory L2
 * @GPUPERF_BLOCK_GE2_SE: geometry engine, per shader engine
 * @GPUPERF_BLOCK_GE2_DIST: geometry engine, distributor
 * @GPUPERF_BLOCK_EA_SE: memory interface, per L2 slice
 * @GPUPERF_BLOCK_CB: colour block
 * @GPUPERF_BLOCK_DB: depth block
 * @GPUPERF_BLOCK_PA: primitive assembly
 * @GPUPERF_BLOCK_SX: shader export
 * @GPUPERF_BLOCK_SC: scan converter
 * @GPUPERF_BLOCK_TA: texture addresser
 * @GPUPERF_BLOCK_TD: texture data
 * @GPUPERF_BLOCK_TCP: L0 cache
 * @GPUPERF_BLOCK_SPI: shader processor input
 * @GPUPERF_BLOCK_SQG: sequencer, per shader engine
 * @GPUPERF_BLOCK_GL1A: L1 arbiter
 * @GPUPERF_BLOCK_RMI: render back end memory interface
 * @GPUPERF_BLOCK_GL1C: L1 cache
 * @GPUPERF_BLOCK_SQ_WGP: sequencer, per workgroup processor
 * @GPUPERF_BLOCK_PC: parameter cache
 * @GPUPERF_BLOCK_WGS: work graph scheduler
 * @GPUPERF_BLOCK_GL1XA: L1 crossbar arbiter
 * @GPUPERF_BLOCK_GL1XC: L1 crossbar controller
 */
enum gpuperf_block {
	GPUPERF_BLOCK_CPG = 1,
	GPUPERF_BLOCK_CPC = 2,
	GPUPERF_BLOCK_CPF = 3,
	GPUPERF_BLOCK_GDS = 4,
	GPUPERF_BLOCK_GCR = 5,
	GPUPERF_BLOCK_PH = 6,
	GPUPERF_BLOCK_GE = 7,
	GPUPERF_BLOCK_GL2A = 8,
	GPUPERF_BLOCK_GL2C = 9,
	GPUPERF_BLOCK_SDMA = 10,
	GPUPERF_BLOCK_GUS = 11,
	GPUPERF_BLOCK_EA = 12,
	GPUPERF_BLOCK_CHA = 13,
	GPUPERF_BLOCK_CHC = 14,
	GPUPERF_BLOCK_CHCG = 15,
	GPUPERF_BLOCK_ATCL2 = 16,
	GPUPERF_BLOCK_VML2 = 17,
	GPUPERF_BLOCK_GE2_SE = 18,
	GPUPERF_BLOCK_GE2_DIST = 19,
	GPUPERF_BLOCK_EA_SE = 20,
	GPUPERF_BLOCK_CB = 21,
	GPUPERF_BLOCK_DB = 22,
	GPUPERF_BLOCK_PA = 23,
	GPUPERF_BLOCK_SX = 24,
	GPUPERF_BLOCK_SC = 25,
	GPUPERF_BLOCK_TA = 26,
	GPUPERF_BLOCK_TD = 27,
	GPUPERF_BLOCK_TCP = 28,
	GPUPERF_BLOCK_SPI = 29,
	GPUPERF_BLOCK_SQG = 30,
	GPUPERF_BLOCK_GL1A = 31,
	GPUPERF_BLOCK_RMI = 32,
	GPUPERF_BLOCK_GL1C = 33,
	GPUPERF_BLOCK_SQ_WGP = 34,
	GPUPERF_BLOCK_PC = 35,
	GPUPERF_BLOCK_WGS = 36,
	GPUPERF_BLOCK_GL1XA = 37,
	GPUPERF_BLOCK_GL1XC = 38,
};

#define GPUPERF_ALL_INSTANCES	0xffff

/**
 * enum gpuperf_counter_flags - how an SPM counter counts
 * @GPUPERF_COUNTER_32BIT: 32 bits, not 16. Asked for in an entry; a placement
 *	also has it for a level, and where the block has no narrower counter
 * @GPUPERF_COUNTER_LEVEL: placements only: not a count, but the waves or requests
 *	in flight at the moment of the sample
 * @GPUPERF_COUNTER_UNVERIFIED: placements only: sources disagree on its routing
 * @GPUPERF_COUNTER_FUSED_OFF: placements only: the board lacks this instance, so
 *	its value is no count
 * @GPUPERF_COUNTER_WINDOWED: placements only: it may be low, since its block counts
 *	only work from queues that have opened the counter window
 */
enum gpuperf_counter_flags {
	GPUPERF_COUNTER_32BIT = 1 << 0,
	GPUPERF_COUNTER_LEVEL = 1 << 1,
	GPUPERF_COUNTER_UNVERIFIED = 1 << 2,
	GPUPERF_COUNTER_FUSED_OFF = 1 << 3,
	GPUPERF_COUNTER_WINDOWED = 1 << 4,
};

/**
 * struct gpuperf_counter - a configuration entry of an SPM unit
 * @block: an &enum gpuperf_block
 * @instance: counted over active shader engines, or %GPUPERF_ALL_INSTANCES
 * @event: the block's event number
 * @flags: 0 or %GPUPERF_COUNTER_32BIT
 */
struct gpuperf_counter {
	__u16 block;
	__u16 instance;
	__u16 event;
	__u16 flags;
};

/**
 * struct gpuperf_placement - where one counter of one instance sits in a sample
 * @counter: the counter, with its own instance and its applied flags
 * @entry: index of the entry that asked for it
 * @offset: byte offset of its low 16 bits
 * @high_offset: byte offset of its high 16 bits, with %GPUPERF_COUNTER_32BIT
 */
struct gpuperf_placement {
	struct gpuperf_counter counter;
	__u32 entry;
	__u16 offset;
	__u16 high_offset;
};

/**
 * enum gpuperf_stage - shader stages that SPM's sequencer counters count
 * @GPUPERF_STAGE_PS: pixel
 * @GPUPERF_STAGE_VS: vertex; GFX10 and 10.3 only
 * @GPUPERF_STAGE_GS: geometry
 * @GPUPERF_STAGE_ES: export; GFX10 and 10.3 only
 * @GPUPERF_STAGE_HS: hull
 * @GPUPERF_STAGE_LS: local; GFX10 and 10.3 only
 * @GPUPERF_STAGE_CS: compute
 */
enum gpuperf_stage {
	GPUPERF_STAGE_PS = 1 << 0,
	GPUPERF_STAGE_VS = 1 << 1,
	GPUPERF_STAGE_GS = 1 << 2,
	GPUPERF_STAGE_ES = 1 << 3,
	GPUPERF_STAGE_HS = 1 << 4,
	GPUPERF_STAGE_LS = 1 << 5,
	GPUPERF_STAGE_CS = 1 << 6,
};

/**
 * struct gpuperf_wakeup - when a blocked read() or poll() returns
 * @threshold: once this many records wait. 0, and anything above an eighth of
 *	the ring, is written back as an eighth of the ring. 1 asks for low latency
 * @reserved: zero
 * @deadline_ns: or once a record has waited this long. 0 means 100 ms or one
 *	period, whichever is longer
 */
struct gpuperf_wakeup {
	__u32 threshold;
	__u32 reserved;
	__aligned_u64 deadline_ns;
};

/**
 * enum gpuperf_config_flags - options of a configuration
 * @GPUPERF_CONFIG_VALIDATE: check it and write back what would apply, but touch
 *	no hardware and change nothing
 * @GPUPERF_CONFIG_NATIVE_PERIOD: take &gpuperf_config.native_period, not
 *	&gpuperf_config.period_ns
 * @GPUPERF_CONFIG_NO_TIMER: OA: no periodic reports, only markers and events
 * @GPUPERF_CONFIG_NO_CONTEXT_REPORTS: OA: no report at a context switch
 * @GPUPERF_CONFIG_YIELD: give way to any configuration without this flag, and to
 *	the graphics driver's own stream, and resume afterwards. Such a stream
 *	cannot be mapped
 * @GPUPERF_CONFIG_HANDLES: always refused; handles come with &struct gpuperf_job
 * @GPUPERF_CONFIG_SUBMITS: this file will submit the stream's jobs. Making a stream
 *	on a unit with %GPUPERF_UNIT_NEEDS_HANDLES needs it. Needs CAP_SYS_ADMIN
 * @GPUPERF_CONFIG_PADDED: SPM: pad records to at least &gpuperf_config.record_size,
 *	so that a file can switch to configurations with longer samples
 */
enum gpuperf_config_flags {
	GPUPERF_CONFIG_VALIDATE = 1 << 0,
	GPUPERF_CONFIG_NATIVE_PERIOD = 1 << 1,
	GPUPERF_CONFIG_NO_TIMER = 1 << 2,
	GPUPERF_CONFIG_NO_CONTEXT_REPORTS = 1 << 3,
	GPUPERF_CONFIG_YIELD = 1 << 4,
	GPUPERF_CONFIG_HANDLES = 1 << 5,
	GPUPERF_CONFIG_SUBMITS = 1 << 6,
	GPUPERF_CONFIG_PADDED = 1 << 7,
};

/**
 * struct gpuperf_config - argument of %GPUPERF_IOC_CONFIG and %GPUPERF_IOC_GET_CONFIG
 * @size: sizeof(struct gpuperf_config)
 * @flags: &enum gpuperf_config_flags
 * @unit: in and out: the unit's id
 * @format: in and out: an &enum gpuperf_format_id
 * @period_ns: in and out: rounded down to a period that the unit has; 0 for
 *	its default. Where the hardware counts shader clocks, at the highest clock
 * @native_period: in and out: OA's exponent, EU stall's rate (1 to 7), or SPM's
 *	interval in shader clocks
 * @clock: an &enum gpuperf_cpu_clock
 * @entries: pointer to an array of &struct gpuperf_register or &struct gpuperf_counter
 * @nr_entries: their count
 * @stages: in and out: &enum gpuperf_stage bits; 0 for all
 * @placements: pointer to an output array of &struct gpuperf_placement
 * @nr_placements: in and out: their count, which is 0 for a fixed format
 * @ring_size: in and out: bytes, a power of two; 0 lets the driver choose
 * @wakeup: in and out: this file's wake-up rule
 * @ring_fd: zero
 * @owner_fd: zero
 * @ring_address: zero
 * @label: names the configuration to other users, such as its metric set
 * @generation: out: counts the stream's configurations, from 1
 * @record_size: out: bytes in each record from read(), header included. With
 *	%GPUPERF_CONFIG_PADDED, also in
 * @hash: out: equal for configurations that program the unit identically
 * @refusal: out: why it was refused
 *
 * Two configurations are identical if their format, applied period, clock,
 * stages, entries, record size and flags for timer, contexts and yielding are.
 *
 * %GPUPERF_IOC_GET_CONFIG takes @generation (0 for the latest) and the two
 * arrays, both as output arrays, and fills in the rest.
 */
struct gpuperf_config {
	__u32 size;
	__u32 flags;
	__u32 unit;
	__u32 format;
	__aligned_u64 period_ns;
	__u32 native_period;
	__u32 clock;
	__aligned_u64 entries;
	__u32 nr_entries;
	__u32 stages;
	__aligned_u64 placements;
	__u32 nr_placements;
	__u32 ring_size;
	struct gpuperf_wakeup wakeup;
	__s32 ring_fd;
	__s32 owner_fd;
	__aligned_u64 ring_address;
	char label[GPUPERF_LABEL_SIZE];
	__u32 generation;
	__u32 record_size;
	__aligned_u64 hash;
	struct gpuperf_refusal refusal;
};

/**
 * struct gpuperf_attach - argument of %GPUPERF_IOC_ATTACH
 * @size: sizeof(struct gpuperf_attach)
 * @flags: zero
 * @unit: in and out: the unit's id
 * @record_size: out: bytes in each record from read(), header included
 * @wakeup: in and out: this file's wake-up rule
 * @refusal: out: why it was refused
 */
struct gpuperf_attach {
	__u32 size;
	__u32 flags;
	__u32 unit;
	__u32 record_size;
	struct gpuperf_wakeup wakeup;
	struct gpuperf_refusal refusal;
};

/**
 * struct gpuperf_marker - argument of %GPUPERF_IOC_MARKER
 * @size: sizeof(struct gpuperf_marker)
 * @tag: in: becomes the report's context id, with %GPUPERF_UNIT_MARKER_TAGS
 * @time_ns: out: the stream's CPU clock just before the trigger
 */
struct gpuperf_marker {
	__u32 size;
	__u32 tag;
	__aligned_u64 time_ns;
};

/**
 * enum gpuperf_job_flags - facts about a job
 * @GPUPERF_JOB_DISPLACES: a stream has yielded to this one. The driver has let go of
 *	its DRM file, but one of its holders may need a moment to do so too
 */
enum gpuperf_job_flags {
	GPUPERF_JOB_DISPLACES = 1 << 0,
};

/**
 * struct gpuperf_job - argument of the three ioctls that start a unit beside amdgpu
 * @size: sizeof(struct gpuperf_job)
 * @flags: out of CLAIM: &enum gpuperf_job_flags
 * @ring_fd: out of CLAIM: a new descriptor of the dma-buf that holds the ring and the
 *	job, for the caller to close. If -1, the caller makes one, as input to WRITE
 * @owner_fd: likewise, the DRM file that maps it and has the VMID and the power state
 * @ring_address: likewise, the dma-buf's GPU virtual address
 * @cookie: likewise, any value that the next submitter should know
 * @ib_address: out of WRITE: the indirect buffer to submit on the graphics queue
 * @ib_size: out of WRITE: its bytes
 * @gap: out of CLAIM: the &enum gpuperf_gap_cause bits that led to this start
 * @error: input to REPORT: 0, or the errno that kept the job from being submitted
 * @reserved: zero
 * @refusal: out: why it was refused, or why the stream has failed
 *
 * Pass one structure to %GPUPERF_IOC_JOB_CLAIM, %GPUPERF_IOC_JOB_WRITE and, after the
 * submission, %GPUPERF_IOC_JOB_REPORT. The first two fail with EAGAIN if no job is
 * needed after all. Every claim that succeeds needs a report.
 */
struct gpuperf_job {
	__u32 size;
	__u32 flags;
	__s32 ring_fd;
	__s32 owner_fd;
	__aligned_u64 ring_address;
	__aligned_u64 cookie;
	__aligned_u64 ib_address;
	__u32 ib_size;
	__u32 gap;
	__u32 error;
	__u32 reserved;
	struct gpuperf_refusal refusal;
};

/**
 * enum gpuperf_state - what a stream is doing
 * @GPUPERF_STATE_REVOKED: a later stream took the ring; every mapped byte reads 0
 * @GPUPERF_STATE_STOPPED: configured, and no holder has it started
 * @GPUPERF_STATE_RUNNING: sampling, or restarting after a fault
 * @GPUPERF_STATE_YIELDED: waiting for another stream to finish
 * @GPUPERF_STATE_SUSPENDED: the system sleeps
 * @GPUPERF_STATE_ENDED: its last holder closed
 * @GPUPERF_STATE_FAILED: the hardware could not go on; see &gpuperf_stats.failure
 * @GPUPERF_STATE_GONE: the device was removed
 * @GPUPERF_STATE_UNSUBMITTED: started, and waiting for a job to be submitted and to run
 */
enum gpuperf_state {
	GPUPERF_STATE_REVOKED = 0,
	GPUPERF_STATE_STOPPED = 1,
	GPUPERF_STATE_RUNNING = 2,
	GPUPERF_STATE_YIELDED = 3,
	GPUPERF_STATE_SUSPENDED = 4,
	GPUPERF_STATE_ENDED = 5,
	GPUPERF_STATE_FAILED = 6,
	GPUPERF_STATE_GONE = 7,
	GPUPERF_STATE_UNSUBMITTED = 8,
};

/**
 * struct gpuperf_stats - argument of %GPUPERF_IOC_STATS; all output
 * @size: sizeof(struct gpuperf_stats)
 * @state: an &enum gpuperf_state
 * @published: records that the stream published for this file
 * @delivered: those that read() returned, or that the mapped cursor has passed
 * @lost: those that left the ring first. Beside a mapped cursor, the caller
 *	adds what it saw overwritten
 * @pending: the rest, so that @delivered + @lost + @pending = @published
 * @gaps: gaps since the file joined the stream, @trailing_gap included
 * @missed: estimate of the reports that fell in them
 * @interrupts: drains started by the unit's interrupt
 * @polls: drains started by the timer
 * @wakeups: times that a drain woke this file
 * @wraps: wraps of the low 32 timestamp bits since the stream's first record
 * @trailing_gap: &enum gpuperf_gap_cause bits of a gap that no record has followed yet
 * @leading_gap: &enum gpuperf_gap_cause bits, if the stream was started but had to
 *	wait before it first sampled. Its first record shows no gap
 * @failure: why the stream failed, or why %GPUPERF_IOC_START last did
 * @state_ns: when the stream entered @state, on its CPU clock
 */
struct gpuperf_stats {
	__u32 size;
	__u32 state;
	__aligned_u64 published;
	__aligned_u64 delivered;
	__aligned_u64 lost;
	__aligned_u64 pending;
	__aligned_u64 gaps;
	__aligned_u64 missed;
	__aligned_u64 interrupts;
	__aligned_u64 polls;
	__aligned_u64 wakeups;
	__aligned_u64 wraps;
	__u32 trailing_gap;
	__u32 leading_gap;
	struct gpuperf_refusal failure;
	__aligned_u64 state_ns;
};

/**
 * enum gpuperf_record_flags - facts about one record
 * @GPUPERF_RECORD_APPROXIMATE: the report has no time, so it carries its drain's
 * @GPUPERF_RECORD_SATURATED: a counter in it stopped at its largest value
 */
enum gpuperf_record_flags {
	GPUPERF_RECORD_APPROXIMATE = 1 << 0,
	GPUPERF_RECORD_SATURATED = 1 << 1,
};

/**
 * enum gpuperf_gap_cause - why hardware handed over nothing for a while
 * @GPUPERF_GAP_OVERFLOW: the hardware's buffer filled
 * @GPUPERF_GAP_DROPPED: the hardware dropped reports
 * @GPUPERF_GAP_RESET: the GPU was reset, and its counters with it
 * @GPUPERF_GAP_SWITCH: the configuration changed
 * @GPUPERF_GAP_SUSPEND: the system slept
 * @GPUPERF_GAP_YIELD: another stream had the unit
 * @GPUPERF_GAP_STOP: the stream was stopped and started again
 * @GPUPERF_GAP_FAULT: the unit fell silent, or its pointers or times made no sense
 * @GPUPERF_GAP_POWER: the stable power state was ended, and the counters' clocks with it
 * @GPUPERF_GAP_SUBMIT: the stream waited for the job that starts its unit
 */
enum gpuperf_gap_cause {
	GPUPERF_GAP_OVERFLOW = 1 << 0,
	GPUPERF_GAP_DROPPED = 1 << 1,
	GPUPERF_GAP_RESET = 1 << 2,
	GPUPERF_GAP_SWITCH = 1 << 3,
	GPUPERF_GAP_SUSPEND = 1 << 4,
	GPUPERF_GAP_YIELD = 1 << 5,
	GPUPERF_GAP_STOP = 1 << 6,
	GPUPERF_GAP_FAULT = 1 << 7,
	GPUPERF_GAP_POWER = 1 << 8,
	GPUPERF_GAP_SUBMIT = 1 << 9,
};

/**
 * struct gpuperf_record - what read() puts before each raw report
 * @gpu_ticks: the report's timestamp, extended so that it never wraps or falls
 * @time_ns: the same moment on the stream's CPU clock; it never falls either
 * @lost: published records that this reader missed just before this one; exact
 * @missed: estimate of the reports that fell in the gap; 0 without a fixed period
 * @generation: the configuration that produced the report
 * @flags: &enum gpuperf_record_flags
 * @gap: &enum gpuperf_gap_cause bits if a gap lies between this record and the
 *	reader's last, else 0. Take no difference of counters across a gap
 */
struct gpuperf_record {
	__aligned_u64 gpu_ticks;
	__aligned_u64 time_ns;
	__aligned_u64 lost;
	__aligned_u64 missed;
	__u32 generation;
	__u16 flags;
	__u16 gap;
};

#define GPUPERF_SLOPE_SHIFT	24

/**
 * struct gpuperf_anchor - places a run of consecutive slots in the stream and in time
 * @seq: sequence number of the run's first report
 * @gpu_ticks: &gpuperf_record.gpu_ticks of its last report
 * @time_ns: &gpuperf_record.time_ns of its last report
 * @missed: sum of &gpuperf_record.missed over the stream, this run included
 * @count: reports in the run
 * @offset: byte offset of the first in the slot area
 * @timestamp: low 32 bits of the last report's own timestamp
 * @span: no report in the run is more ticks than this before the last
 * @slope: nanoseconds per tick, shifted left by %GPUPERF_SLOPE_SHIFT
 * @generation: &gpuperf_record.generation of the run
 * @gaps: gaps in the stream before the run's first report
 * @flags: &gpuperf_record.flags of the run
 * @gap: cause of the latest of those gaps
 *
 * A report whose low 32 timestamp bits are t lies back = (__u32)(@timestamp - t)
 * ticks before the last, so its time is
 * @time_ns - (back x @slope >> %GPUPERF_SLOPE_SHIFT).
 * With %GPUPERF_RECORD_APPROXIMATE, back is 0.
 */
struct gpuperf_anchor {
	__aligned_u64 seq;
	__aligned_u64 gpu_ticks;
	__aligned_u64 time_ns;
	__aligned_u64 missed;
	__u32 count;
	__u32 offset;
	__u32 timestamp;
	__u32 span;
	__u32 slope;
	__u32 generation;
	__u32 gaps;
	__u16 flags;
	__u16 gap;
};

/**
 * struct gpuperf_control - the start of the read-only mapping
 * @head: sequence number of the next report to be published
 * @oldest: that of the oldest report still in the ring
 * @anchor_head: number of the next anchor; anchor n is at index n % @nr_anchors
 * @anchor_oldest: that of the oldest anchor still in the table
 * @state: an &enum gpuperf_state
 * @report_size: bytes in a slot
 * @timestamp_offset: byte offset of the low 32 timestamp bits in a report
 * @nr_anchors: entries in the anchor table, a power of two
 * @anchors_offset: where that table starts in the mapping
 * @slots_offset: where the slot area starts in the mapping
 * @wrap: slot offsets count modulo this. The area is mapped twice in a row, so
 *	a report that straddles its end is contiguous
 * @map_size: length of the whole mapping
 *
 * The first five fields change: load them with acquire ordering.
 */
struct gpuperf_control {
	__aligned_u64 head;
	__aligned_u64 oldest;
	__aligned_u64 anchor_head;
	__aligned_u64 anchor_oldest;
	__u32 state;
	__u32 report_size;
	__u32 timestamp_offset;
	__u32 nr_anchors;
	__u32 anchors_offset;
	__u32 slots_offset;
	__u32 wrap;
	__u32 map_size;
};

/**
 * struct gpuperf_cursor - a reader's place in the stream
 * @seq: sequence number of the next report to take
 * @anchor: number of an anchor at or before the one that holds it
 * @lost: reports skipped since the last one taken
 * @total_lost: reports skipped in all
 * @gpu_ticks: time of the last report taken, which the next is never before
 * @missed: &gpuperf_anchor.missed at the last report taken
 * @gaps: &gpuperf_anchor.gaps at the last report taken
 * @reserved: zero
 *
 * Mapping the cursor hands it to the caller, and read() then fails with EBUSY.
 * The driver reads @seq to decide on wake-ups and @total_lost for statistics,
 * and trusts neither.
 */
struct gpuperf_cursor {
	__aligned_u64 seq;
	__aligned_u64 anchor;
	__aligned_u64 lost;
	__aligned_u64 total_lost;
	__aligned_u64 gpu_ticks;
	__aligned_u64 missed;
	__u32 gaps;
	__u32 reserved;
};

/*
 * Offsets for mmap(), with MAP_SHARED. The ring is read-only: map one page to
 * learn &gpuperf_control.map_size, then all of it. The cursor is one page.
 */
#define GPUPERF_MMAP_RING	0x00000000
#define GPUPERF_MMAP_CURSOR	0x40000000

#define GPUPERF_IOC_TYPE	0xb9

/* Queries, which need only the open file. */
#define GPUPERF_IOC_DEVICE_INFO	_IO(GPUPERF_IOC_TYPE, 0x00)
#define GPUPERF_IOC_TOPOLOGY	_IO(GPUPERF_IOC_TYPE, 0x01)
#define GPUPERF_IOC_UNIT_INFO	_IO(GPUPERF_IOC_TYPE, 0x02)
#define GPUPERF_IOC_FORMAT_INFO	_IO(GPUPERF_IOC_TYPE, 0x03)
#define GPUPERF_IOC_CLOCK	_IO(GPUPERF_IOC_TYPE, 0x04)

/*
 * Streams. Joining one, by CONFIG or ATTACH, needs CAP_PERFMON. START, STOP and
 * FLUSH take no argument.
 */
#define GPUPERF_IOC_CONFIG	_IO(GPUPERF_IOC_TYPE, 0x05)
#define GPUPERF_IOC_ATTACH	_IO(GPUPERF_IOC_TYPE, 0x06)
#define GPUPERF_IOC_GET_CONFIG	_IO(GPUPERF_IOC_TYPE, 0x07)
#define GPUPERF_IOC_START	_IO(GPUPERF_IOC_TYPE, 0x08)
#define GPUPERF_IOC_STOP	_IO(GPUPERF_IOC_TYPE, 0x09)
#define GPUPERF_IOC_FLUSH	_IO(GPUPERF_IOC_TYPE, 0x0a)
#define GPUPERF_IOC_MARKER	_IO(GPUPERF_IOC_TYPE, 0x0b)
#define GPUPERF_IOC_STATS	_IO(GPUPERF_IOC_TYPE, 0x0c)

/* Jobs, for a holder with GPUPERF_CONFIG_SUBMITS when poll() gives POLLPRI. */
#define GPUPERF_IOC_JOB_CLAIM	_IO(GPUPERF_IOC_TYPE, 0x0d)
#define GPUPERF_IOC_JOB_WRITE	_IO(GPUPERF_IOC_TYPE, 0x0e)
#define GPUPERF_IOC_JOB_REPORT	_IO(GPUPERF_IOC_TYPE, 0x0f)

#endif /* _UAPI_LINUX_GPUPERF_H */
