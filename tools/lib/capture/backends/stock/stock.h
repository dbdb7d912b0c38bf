/* SPDX-License-Identifier: MIT */
/*
 * What the back ends on the stock i915 and xe share, which is all but their ioctls.
 * Each fills in a struct gp_stock_driver, and describes its GPU with the calls below.
 */
#ifndef LIB_CAPTURE_BACKENDS_STOCK_STOCK_H
#define LIB_CAPTURE_BACKENDS_STOCK_STOCK_H

#include <errno.h>
#include <sys/ioctl.h>
#include <time.h>

#include "base/intel_gpu.h"
#include "base/report_clock.h"
#include "capture/backends/backend.h"

#define GP_STOCK_MAX_TILES	4
#define GP_STOCK_MAX_UNITS	(5 * GP_STOCK_MAX_TILES)

/* Both drivers' ring, unless they let it be chosen, and how often they look at it. */
#define GP_STOCK_RING_SIZE	(16U << 20)
#define GP_STOCK_POLL_NS	5000000

/* Both drivers take these on a stream's descriptor. */
#define GP_STOCK_ENABLE		_IO('i', 0)
#define GP_STOCK_DISABLE	_IO('i', 1)

/* The end of a sentence about what the running kernel lacks. */
#define GP_STOCK_UPGRADE \
	"boot a newer kernel, or install gpuperf's driver and run 'gpuperf attach all' as root"

struct gp_stock_engine {
	uint16_t class;
	uint16_t instance;
	uint16_t gt;
};

/* How the graphics driver knows a unit. */
struct gp_stock_unit {
	uint32_t number;
	struct gp_stock_engine engine;	/* whose timestamp is the unit's clock */
	uint64_t engine_hz;
	bool ring_is_chosen;

	const struct gpuperf_unit_info *info;
	uint64_t max_hz;		/* of its tile's shader clock */
	struct gp_moment reading;	/* the latest of its clock, by CLOCK_BOOTTIME */
};

struct gp_stock_tile {
	struct gp_intel_cores cores;
	uint64_t engine_hz;
	uint64_t min_hz;
	uint64_t max_hz;
	uint32_t context_mask;
	/* From Xe2 on, and 0 if unknown. */
	uint32_t cores_per_slice;
	uint32_t compute_engines;
	uint64_t l3_banks;
};

/* What one read() gave. */
struct gp_stock_data {
	const uint8_t *reports;
	size_t size;			/* with a header before each, if the driver has one */
	uint16_t gap;			/* what the driver said of loss */
};

/* Each operation returns a negative errno on failure, and sets no message. */
struct gp_stock_driver {
	const char *name;
	size_t header_size;
	/* How /proc shows the descriptor of an OA stream, and of an EU stall stream. */
	const char *oa_file;
	const char *stall_file;

	/* Set gpu_ticks to the engine's own count, and time_ns and error_ns. */
	int (*read_clock)(int fd, const struct gp_stock_unit *unit, clockid_t clock,
			  struct gpuperf_clock_pair *pair);
	/* Returns the config's id. */
	int (*add_config)(int fd, const char *uuid, const struct gpuperf_register *registers,
			  uint32_t count);
	void (*remove_config)(int fd, uint64_t id);
	/* Returns the descriptor of a disabled stream, which will be read every @interval_ns. */
	int (*open)(int fd, const struct gp_stock_unit *unit, const struct gpuperf_config *config,
		    uint64_t id, uint64_t interval_ns);
	/* Returns once the unit has the config. NULL if the driver cannot tell when that is. */
	int (*switch_config)(int stream_fd, uint64_t id);
	/* After an OA overflow or a reset, the unit has been restarted with an empty ring. */
	int (*read)(int stream_fd, const struct gp_stock_unit *unit, void *buffer, size_t size,
		    struct gp_stock_data *data);
};

/* A device's private data. */
struct gp_stock_gpu {
	const struct gp_stock_driver *driver;
	const struct gpuperf_intel_die *die;
	struct gp_stock_unit units[GP_STOCK_MAX_UNITS];
};

#define gp_stock_of(device) ((struct gp_stock_gpu *)(device)->private)

static inline bool gp_stock_is_stall(const struct gp_stock_unit *unit)
{
	return GPUPERF_UNIT_TYPE(unit->info->id) == GPUPERF_UNIT_STALL;
}

/* gpu.c. Describe a GPU by one call of the first, and then each tile followed by its units. */
int gp_stock_open_gpu(struct gpuperf_device *device, const struct gp_stock_driver *driver);
int gp_stock_add_tile(struct gpuperf_device *device, const struct gp_stock_tile *tile);
void gp_stock_add_unit(struct gpuperf_device *device, const struct gp_stock_tile *tile,
		       enum gpuperf_unit_type type, uint64_t tick_hz, struct gp_stock_unit unit);
/* Fail because a query gave the negative @error. */
int gp_stock_query_failed(const struct gpuperf_device *device, int error);
/* A clock limit in a file under the card's folder, in hertz; 0 if it cannot be read. */
uint64_t gp_stock_read_frequency(const struct gpuperf_device *device, const char *file);
/* An ioctl that is repeated after a signal. Returns its result, or a negative errno. */
int gp_stock_ioctl(int fd, unsigned long request, void *argument);

/* The rest is for the back end's table. */
int gp_stock_describe_format(const struct gpuperf_device *device,
			     const struct gpuperf_unit_info *unit, uint32_t id,
			     struct gpuperf_format *format);
int gp_stock_clock(const struct gpuperf_device *device, struct gpuperf_clock_pair *pair);

/* stream.c */
int gp_stock_open(const struct gpuperf_device *device, struct gpuperf_stream **stream);
void gp_stock_close(struct gpuperf_stream *stream);
int gp_stock_configure(struct gpuperf_stream *stream, struct gpuperf_config *config);
int gp_stock_release(struct gpuperf_stream *stream, const struct gpuperf_config *next);
int gp_stock_attach(struct gpuperf_stream *stream, struct gpuperf_attach *attach);
int gp_stock_start(struct gpuperf_stream *stream);
int gp_stock_stop(struct gpuperf_stream *stream);
int gp_stock_flush(struct gpuperf_stream *stream);
int gp_stock_statistics(const struct gpuperf_stream *stream, struct gpuperf_stats *stats);
int gp_stock_descriptor(const struct gpuperf_stream *stream);

/* read.c */
ssize_t gp_stock_read(struct gpuperf_stream *stream, void *records, size_t size);

/* No unit has markers, and attaching always fails, so mark and read_config are never called. */
#define GP_STOCK_OPERATIONS				\
	.is_exclusive = true,				\
	.describe_format = gp_stock_describe_format,	\
	.clock = gp_stock_clock,			\
	.open = gp_stock_open,				\
	.close = gp_stock_close,			\
	.configure = gp_stock_configure,		\
	.release = gp_stock_release,			\
	.attach = gp_stock_attach,			\
	.start = gp_stock_start,			\
	.stop = gp_stock_stop,				\
	.flush = gp_stock_flush,			\
	.read = gp_stock_read,				\
	.statistics = gp_stock_statistics,		\
	.descriptor = gp_stock_descriptor

#endif /* LIB_CAPTURE_BACKENDS_STOCK_STOCK_H */
