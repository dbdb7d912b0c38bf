/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_METRICS_H
#define LIBGPUPERF_METRICS_H

#include <gpuperf/source.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * DOC: Metric sets
 *
 * A set is a configuration for a unit, and the equations that turn the unit's
 * reports into metrics. A catalog holds the sets of one GPU: those of its
 * metric file, if it has one, and then the built-in ones. Names are matched
 * without regard to letter case. Text comes from files, so treat it as data.
 */

struct gpuperf_catalog;

/**
 * enum gpuperf_metric_flags - facts about a metric
 * @GPUPERF_METRIC_REAL: its values are doubles, not integers
 * @GPUPERF_METRIC_ADDITIVE: a count, which grows with time; not a ratio or a rate
 * @GPUPERF_METRIC_MAY_BE_LOW: in a result: it rests on AMD counters that miss some work;
 *	see %GPUPERF_COUNTER_WINDOWED
 * @GPUPERF_METRIC_FUSED_OFF: in a result: it names an instance that the board lacks, and
 *	so has no value
 */
enum gpuperf_metric_flags {
	GPUPERF_METRIC_REAL = 1 << 0,
	GPUPERF_METRIC_ADDITIVE = 1 << 1,
	GPUPERF_METRIC_MAY_BE_LOW = 1 << 2,
	GPUPERF_METRIC_FUSED_OFF = 1 << 3,
};

/**
 * struct gpuperf_metric - one figure that a set gives. No string is NULL
 * @symbol: the name to ask for it by, such as "GpuBusy"
 * @name: the name to display
 * @description: what it means
 * @group: such as "GPU/Rasterizer"
 * @units: such as "ns", "hz", "percent", "cycles", "bytes", "events" or "number"
 * @equation: how it is computed, in postfix
 * @flags: &enum gpuperf_metric_flags
 * @max: its largest value, or 0 if that is unknown or depends on the interval
 */
struct gpuperf_metric {
	const char *symbol;
	const char *name;
	const char *description;
	const char *group;
	const char *units;
	const char *equation;
	uint32_t flags;
	double max;
};

/**
 * enum gpuperf_value_state - how far a value can be trusted
 * @GPUPERF_VALUE_EXACT: as counted, in the column's share of the time
 * @GPUPERF_VALUE_SCALED: a count from a set that rotated, scaled to the whole time
 *	but for gaps that the rotation did not cause
 * @GPUPERF_VALUE_AT_LEAST: a lower bound, such as a process's engine time
 * @GPUPERF_VALUE_AT_MOST: an upper bound
 * @GPUPERF_VALUE_SATURATED: a counter behind it stopped at its largest value,
 *	so a count is too low. Show it only with a mark
 * @GPUPERF_VALUE_UNMEASURED: no value: no report covers it
 * @GPUPERF_VALUE_NOT_COUNTING: no value: time passed but the GPU clock stood still
 * @GPUPERF_VALUE_WRAPPED: no value: a counter behind it may have wrapped unseen
 * @GPUPERF_VALUE_RANGE: no value: the equation gave a negative or oversized count
 */
enum gpuperf_value_state {
	GPUPERF_VALUE_EXACT,
	GPUPERF_VALUE_SCALED,
	GPUPERF_VALUE_AT_LEAST,
	GPUPERF_VALUE_AT_MOST,
	GPUPERF_VALUE_SATURATED,
	GPUPERF_VALUE_UNMEASURED,
	GPUPERF_VALUE_NOT_COUNTING,
	GPUPERF_VALUE_WRAPPED,
	GPUPERF_VALUE_RANGE,
};

#define GPUPERF_HAS_VALUE(state) ((state) < GPUPERF_VALUE_UNMEASURED)

/**
 * union gpuperf_value - a metric's value
 * @integer: without %GPUPERF_METRIC_REAL
 * @real: with it; always finite
 */
union gpuperf_value {
	uint64_t integer;
	double real;
};

/**
 * struct gpuperf_set_info - what a set is, and how to configure a unit for it
 * @symbol: the name to ask for it by, such as "RenderBasic"
 * @name: the name to display
 * @guid: the vendor's id for it, or ""
 * @builtin: non-zero if it comes from the library, not from a metric file
 * @unit: the id of the unit that it programs, for &gpuperf_config.unit
 * @format: for &gpuperf_config.format; never %GPUPERF_FORMAT_DEFAULT
 * @entries: for &gpuperf_config.entries
 * @nr_entries: their count
 * @nr_metrics: the metrics that are available on this GPU
 * @notice: a sentence that names the file's metrics which cannot be worked out, or NULL
 */
struct gpuperf_set_info {
	const char *symbol;
	const char *name;
	const char *guid;
	uint32_t builtin;
	uint32_t unit;
	uint32_t format;
	const void *entries;
	size_t nr_entries;
	size_t nr_metrics;
	const char *notice;
};

/**
 * gpuperf_catalog_open() - find the sets of a GPU
 * @gpu: the GPU, which must outlive the catalog
 * @tile: the tile whose topology decides what is available
 * @path: a metric file in Mesa's, IGT's or MDAPI's XML, or a folder that holds
 *	one. NULL searches GPUPERF_METRICS_PATH, the build tree and the installed
 *	folder, and settles for the built-in sets
 * @catalog: set to the catalog
 *
 * The file is read only as far as later calls need.
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_catalog_open(const struct gpuperf_gpu *gpu, unsigned int tile, const char *path,
			 struct gpuperf_catalog **catalog);

/**
 * gpuperf_index_metric_file() - make a large file of Mesa's or IGT's quick to open
 * @path: the file. Its index is written beside it, with ".index" added to the name
 *
 * A catalog gives the same sets with an index as without, and passes over one that no longer
 * fits its file.
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_index_metric_file(const char *path);

/**
 * gpuperf_catalog_close() - free a catalog; the sets loaded from it stay valid
 * @catalog: the catalog, or NULL
 */
void gpuperf_catalog_close(struct gpuperf_catalog *catalog);

/**
 * gpuperf_catalog_path() - the metric file in use
 * @catalog: the catalog
 *
 * Return: its path, or NULL if there are only built-in sets.
 */
const char *gpuperf_catalog_path(const struct gpuperf_catalog *catalog);

/**
 * gpuperf_catalog_name() - list the sets
 * @catalog: the catalog
 * @index: which set, from 0
 * @name: set to its symbol, valid until the catalog is closed
 *
 * Return: 1, 0 after the last, or a negative errno.
 */
int gpuperf_catalog_name(struct gpuperf_catalog *catalog, size_t index, const char **name);

/**
 * gpuperf_catalog_set() - load a set by its place in the list
 * @catalog: the catalog
 * @index: which set, from 0
 * @set: set to the set, for gpuperf_set_free()
 *
 * Return: 1, 0 after the last, or a negative errno.
 */
int gpuperf_catalog_set(struct gpuperf_catalog *catalog, size_t index, struct gpuperf_set **set);

/**
 * gpuperf_catalog_load() - load a set by name
 * @catalog: the catalog
 * @name: its symbol
 * @set: set to the set, for gpuperf_set_free()
 *
 * A file may use one name for a set of each media unit. This loads the first;
 * gpuperf_catalog_set() reaches the others.
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_catalog_load(struct gpuperf_catalog *catalog, const char *name,
			 struct gpuperf_set **set);

/**
 * gpuperf_catalog_default() - load the set that suits a unit when none is named
 * @catalog: the catalog
 * @unit: the id of an OAG, OAM or SPM unit, or 0 for the GPU's main one
 * @set: set to the set, for gpuperf_set_free()
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_catalog_default(struct gpuperf_catalog *catalog, uint32_t unit,
			    struct gpuperf_set **set);

#define GPUPERF_MAX_COVER 64

/**
 * gpuperf_catalog_cover() - load few sets that together hold some metrics
 * @catalog: the catalog
 * @unit: the id of the unit that they must be for, or 0 for any
 * @metrics: separated by commas: symbols, in which '*' stands for any text, and
 *	formulas such as "twice=2*GpuBusy". On AMD also raw events, such as "GL2C:0x2b"
 *	for the sum over instances and "GL2C:0x2b[3]" for one
 * @sets: filled with the sets, each for gpuperf_set_free()
 *
 * Return: how many, or a negative errno: -ENOENT if no set has one of the metrics.
 */
int gpuperf_catalog_cover(struct gpuperf_catalog *catalog, uint32_t unit, const char *metrics,
			  struct gpuperf_set *sets[GPUPERF_MAX_COVER]);

/**
 * gpuperf_set_free() - free a set
 * @set: the set, or NULL
 */
void gpuperf_set_free(struct gpuperf_set *set);

/**
 * gpuperf_set_describe() - the facts about a set
 * @set: the set
 *
 * Return: the facts, valid as long as the set.
 */
const struct gpuperf_set_info *gpuperf_set_describe(const struct gpuperf_set *set);

/**
 * gpuperf_set_metric() - list a set's metrics
 * @set: the set
 * @index: which metric, from 0
 *
 * Return: the metric, valid as long as the set, or NULL after the last.
 */
const struct gpuperf_metric *gpuperf_set_metric(const struct gpuperf_set *set, size_t index);

/**
 * gpuperf_rate_units() - the units in which to show a metric's rate
 * @metric: the metric
 *
 * Return: units for gpuperf_quantity_text(), such as "bytes/s", or just "/s" in place of
 * a word; or NULL if the metric is no count, or is itself a time.
 */
const char *gpuperf_rate_units(const struct gpuperf_metric *metric);

/**
 * gpuperf_set_find() - look up a metric
 * @set: the set
 * @symbol: the metric's symbol
 *
 * Return: its index, or -ENOENT.
 */
int gpuperf_set_find(const struct gpuperf_set *set, const char *symbol);

/**
 * struct gpuperf_common - a metric with one name and unit on every GPU. It never grows
 * @metric: the metric, whose equation is a formula over the vendors' own
 * @base_units: "ratio", "hertz", "bytes_per_second", "seconds", "bytes", "cycles", or ""
 *	for events
 * @to_base: multiply a value by this for those units
 * @part: for a ratio or a rate, the symbol of the common count that it divides; else NULL
 * @whole: and that of the count that it divides by. In base units, it is @part over @whole
 */
struct gpuperf_common {
	const struct gpuperf_metric *metric;
	const char *base_units;
	double to_base;
	const char *part;
	const char *whole;
};

/**
 * gpuperf_common_metric() - list the common metrics
 * @index: which, from 0
 * @common: filled in
 *
 * Any list of metrics may name them, and a result has a column for one only then.
 *
 * Return: 1, or 0 after the last.
 */
int gpuperf_common_metric(size_t index, struct gpuperf_common *common);

/**
 * gpuperf_set_gives() - whether sampling a set would give a metric
 * @set: the set
 * @gpu: the GPU
 * @name: a symbol of the set's or of a common metric, in which '*' stands for any text
 *
 * Return: 1, 0, or a negative errno.
 */
int gpuperf_set_gives(const struct gpuperf_set *set, const struct gpuperf_gpu *gpu,
		      const char *name);

/**
 * gpuperf_set_safe_period() - the longest period at which no count can be missed
 * @set: the set
 * @gpu: the GPU
 *
 * At a longer period, a counter that runs at its highest rate could wrap unseen
 * or saturate, and an analysis marks the metrics that depend on it.
 *
 * Return: nanoseconds, or UINT64_MAX if every period is safe.
 */
uint64_t gpuperf_set_safe_period(const struct gpuperf_set *set, const struct gpuperf_gpu *gpu);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_METRICS_H */
