/* SPDX-License-Identifier: GPL-2.0-only */
/* What a vendor's model plugs into, and what the framework does for it. */
#ifndef GPUPERF_MODEL_VENDOR_H
#define GPUPERF_MODEL_VENDOR_H

#include "model.h"

#define MODEL_MAX_ARGS		4
#define MODEL_MAX_PHASES	16
#define MODEL_LOG_SIZE		65536
#define MODEL_MAX_VIOLATIONS	16
#define MODEL_VIOLATION_SIZE	128

/**
 * struct model_request - a key, taken apart: "name.arg.arg=text"
 * @arg: the arguments; NULL past the last
 * @text: the value as written; a setter may cut it up
 * @value: the value as a number, or its index among the key's choices. A
 *	getter puts its result here
 */
struct model_request {
	const char *arg[MODEL_MAX_ARGS];
	char *text;
	u64 value;
};

/**
 * struct model_key - a knob, an action or a truth value
 * @name: what comes before the first dot; NULL ends a table
 * @offset: of a u64 that holds the value, from the &struct model; 0 for none
 * @max: the largest value that can be set. With 0, a field is read-only and
 *	@set parses &model_request.text itself
 * @choices: optional names of the values 0 to @max
 * @nr_args: the most arguments that it takes
 * @get: computes the value, in place of the field
 * @set: acts on a value, before the field takes it
 */
struct model_key {
	const char *name;
	size_t offset;
	u64 max;
	const char *const *choices;
	unsigned int nr_args;
	enum model_status (*get)(struct model *m, struct model_request *request);
	enum model_status (*set)(struct model *m, struct model_request *request);
};

/**
 * struct model_vendor - one family of GPUs
 * @size: bytes of its state, which begins with a &struct model
 * @keys: its own keys, looked up before the framework's
 * @name: the name of its model number @index, or NULL past the last
 * @find: the table row for a model name and PCI id (0: the usual one), or NULL
 * @init: fill in &model.id and power up; &model.id.device_id is as asked
 * @read32: read a register
 * @write32: write a register
 * @read64: read 64 bits at once; may be NULL
 * @write64: write 64 bits at once; may be NULL
 * @read_config: read a word of configuration space; may be NULL
 * @run_packets: run a job on the graphics queue; may be NULL
 * @next_event: when @run next has work, or %MODEL_NEVER
 * @run: do what is due at &model.now
 * @skip: the host is out of time. Put off or drop, as hardware would own up to,
 *	every report due up to @ns
 * @changed: a key was set, so rates and plans may be out of date
 * @reset: a GPU reset, or with @power_lost the loss of all state, as in suspend
 */
struct model_vendor {
	size_t size;
	const struct model_key *keys;
	const char *(*name)(unsigned int index);
	const void *(*find)(const char *name, u32 device_id);
	void (*init)(struct model *m, const void *row);
	u32 (*read32)(struct model *m, u32 offset);
	void (*write32)(struct model *m, u32 offset, u32 value);
	u64 (*read64)(struct model *m, u32 offset);
	void (*write64)(struct model *m, u32 offset, u64 value);
	u32 (*read_config)(struct model *m, u32 offset);
	void (*run_packets)(struct model *m, const u32 *words, u32 count);
	u64 (*next_event)(struct model *m);
	void (*run)(struct model *m);
	void (*skip)(struct model *m, u64 ns);
	void (*changed)(struct model *m);
	void (*reset)(struct model *m, bool power_lost);
};

/* A counter that stood at @ticks at time @ns, and gains @hz a second. */
struct model_clock {
	u64 ns;
	u64 ticks;
	u64 hz;
};

/**
 * struct model_phase - a stretch of the workload
 * @ns: its length; 0 lasts for ever
 * @load: percent of clocks in which the GPU is busy; 0 is idle, in no context
 * @context: the hardware id of the context that runs
 * @ip: the first of the instruction addresses that it stalls at
 */
struct model_phase {
	u64 ns;
	u64 load;
	u64 context;
	u64 ip;
};

/* What holds the workload back, which decides how fast events fire while the GPU is busy. */
enum model_bound { MODEL_MIXED, MODEL_ALU, MODEL_MEMORY, MODEL_LATENCY, MODEL_BOUNDS };

/**
 * struct model_workload - phases that repeat
 * @phases: the script
 * @bound: what holds them back; it outlasts a new script
 * @start_ns: when it began
 * @cycle_ns: the length of one round; 0 if a phase lasts for ever
 * @cycle_work: the sum of load times length over one round
 * @clocks: the GPU's core clock
 * @busy: the same, over busy time in place of time
 */
struct model_workload {
	struct model_phase phases[MODEL_MAX_PHASES];
	enum model_bound bound;
	u64 start_ns;
	u64 cycle_ns;
	u64 cycle_work;
	struct model_clock clocks;
	struct model_clock busy;
};

/**
 * struct model_knobs - settings that mean the same for every vendor
 * @gpu_mhz: the core clock; a vendor's init may change the default
 * @drift_ppm: signed error of the timestamp's crystal; see model_drifted()
 * @noise: percent by which a counter's gain in a report may vary; see model_noise()
 * @seed: picks the noise
 * @gated: the counters' clock stands still; model_clocks() sees to it
 * @silent: units write no reports, and do not say so
 * @stuck: units do not stop when told to
 * @land_lag: nanoseconds from a pointer's move until the data is in memory
 * @lose: reports still to be dropped; the vendor counts it down
 * @duplicate: reports still to be written twice; likewise
 * @drop_irq: interrupt messages go nowhere
 * @ones_after: this many reads from now, one returns all ones; 0 for never
 * @ones_count: how many reads in a row do; 0 for all that follow
 * @gone: the GPU is off the bus: reads give all ones, and it writes nothing
 * @expect_violations: a test is about to break rules on purpose
 */
struct model_knobs {
	u64 gpu_mhz;
	u64 drift_ppm;
	u64 noise;
	u64 seed;
	u64 gated;
	u64 silent;
	u64 stuck;
	u64 land_lag;
	u64 lose;
	u64 duplicate;
	u64 drop_irq;
	u64 ones_after;
	u64 ones_count;
	u64 gone;
	u64 expect_violations;
};

struct model_write {
	u32 offset;
	u32 value;
};

/**
 * struct model - the part of a GPU's state that every vendor has
 * @vendor: its family
 * @env: the machine around it
 * @id: its identity
 * @now: its time, in the host's nanoseconds
 * @knobs: common settings
 * @workload: what it is running
 * @actor: who makes the present access
 * @unknown: it was not gpuperf, and found no register
 * @interrupted: an interrupt was sent in this model_advance()
 * @events: events run so far
 * @reads: register reads so far
 * @writes: 32-bit register writes so far
 * @interrupts: interrupts raised so far, dropped ones included
 * @violations: broken rules so far
 * @violation: the first few, in words
 * @log: the latest writes; number n is at n modulo the size
 */
struct model {
	const struct model_vendor *vendor;
	struct model_env env;
	struct model_identity id;
	u64 now;
	struct model_knobs knobs;
	struct model_workload workload;
	enum model_actor actor;
	bool unknown;
	bool interrupted;
	u64 events;
	u64 reads;
	u64 writes;
	u64 interrupts;
	u64 violations;
	char violation[MODEL_MAX_VIOLATIONS][MODEL_VIOLATION_SIZE];
	struct model_write log[MODEL_LOG_SIZE];
};

/* Every family; NULL ends it. */
extern const struct model_vendor *const model_vendors[];
extern const struct model_vendor model_intel, model_amd;

/* Effects on the machine. A write may cross pages; one that faults is a violation. */
void model_violation(struct model *m, const char *rule, u64 where, u64 value);
void model_unknown_register(struct model *m, const char *rule, u32 offset, u32 value);
void model_interrupt(struct model *m);
bool model_dma_write(struct model *m, u64 address, const void *data, u32 size);
bool model_gpu_write(struct model *m, u64 address, const void *data, u32 size);

/* Clocks. model_clock_time() is the first time at which one shows @ticks. */
u64 model_clock_read(const struct model_clock *clock, u64 ns);
u64 model_clock_time(const struct model_clock *clock, u64 ticks);
void model_clock_tune(struct model_clock *clock, u64 ns, u64 hz);
u64 model_drifted(const struct model *m, u64 hz);

/* The workload at &model.now. Clock counts only ever rise, whatever is set. */
u64 model_clocks(const struct model *m);
u64 model_busy_clocks(const struct model *m);
const struct model_phase *model_phase(const struct model *m, u64 *end_ns);

/* What to add to the @gain of @counter in a report made now. It does not take that above @most. */
s64 model_noise(const struct model *m, u64 counter, u64 gain, u64 most);

/* Text. Names compare without regard to case. */
bool model_same(const char *a, const char *b);
unsigned int model_split(char *text, char separator, const char **parts, unsigned int max);
bool model_copy(char *to, size_t size, const char *from);

#endif /* GPUPERF_MODEL_VENDOR_H */
