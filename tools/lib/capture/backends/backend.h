/* SPDX-License-Identifier: MIT */
/*
 * A back end is one way to a GPU's counters. It uses the structures of <linux/gpuperf.h>,
 * whichever kernel interface lies below it. To add one, give it a folder here, with a file
 * "deps" if it needs other libraries. Fill in a struct gp_backend, and add it to the table in
 * choice.c, which chooses the best for each GPU.
 * The public gpuperf_stream_*() calls do not go through this table: they always use the
 * gpuperf driver.
 */
#ifndef LIB_CAPTURE_BACKENDS_BACKEND_H
#define LIB_CAPTURE_BACKENDS_BACKEND_H

#include <stdbool.h>
#include <sys/types.h>

#include "base/error.h"
#include "cards.h"

#define GP_NODE_CLASS_PATH "/sys/class/gpuperf"
#define GP_PCI_HOST_PATH "/sys/bus/pci/drivers/gpuperf"

struct gpuperf_device {
	const struct gp_backend *backend;
	struct gp_card card;		/* all zero if it has no graphics driver */
	void *private;			/* the back end's, which is freed with the device */
	int fd;
	struct gpuperf_gpu gpu;
	struct gpuperf_device_info info;
	struct gpuperf_property *properties;
	struct gpuperf_unit_info *units;
	const char *missing_units;	/* why the back end lacks some that the GPU has, or NULL */
	struct gp_failure shortfall;	/* why it was opened through drm, if not by choice */
};

/* The start of each back end's own structure. */
struct gpuperf_stream {
	const struct gpuperf_device *device;
	const char *notice;		/* what the user should know once it has started, or NULL */
};

/* Unless it says otherwise, an operation returns 0, or a negative errno through gp_fail(). */
struct gp_backend {
	/* As 'gpuperf list' shows it. One on a graphics driver's own stream has that driver's. */
	const char *name;
	/* A stream keeps every other program from its unit, even if it was asked to yield. */
	bool is_exclusive;
	/* Another config needs a stop and a release, even if its reports have the same layout. */
	bool switch_needs_stop;
	/* The library takes the samples, so even an unnamed span begins with a mark, of tag 0. */
	bool is_polled;
	/* Set fd, properties, units and info, whose ids and address come from the card. */
	int (*describe)(struct gpuperf_device *device);
	int (*describe_format)(const struct gpuperf_device *device,
			       const struct gpuperf_unit_info *unit, uint32_t id,
			       struct gpuperf_format *format);
	/* Sets pair->time_ns even on failure if it can, and else leaves it 0. */
	int (*clock)(const struct gpuperf_device *device, struct gpuperf_clock_pair *pair);

	int (*open)(const struct gpuperf_device *device, struct gpuperf_stream **stream);
	void (*close)(struct gpuperf_stream *stream);
	/* Validate, program, join or switch, as GPUPERF_IOC_CONFIG does. */
	int (*configure)(struct gpuperf_stream *stream, struct gpuperf_config *config);
	/*
	 * Let go of a stopped unit, so that @next may have another report layout.
	 * The counts start again from 0. After a failure the stream is as it was.
	 */
	int (*release)(struct gpuperf_stream *stream, const struct gpuperf_config *next);
	/* Read what another program streams, and learn its configs. */
	int (*attach)(struct gpuperf_stream *stream, struct gpuperf_attach *attach);
	int (*read_config)(struct gpuperf_stream *stream, uint32_t generation,
			   struct gpuperf_config *config);
	int (*start)(struct gpuperf_stream *stream);

	/* A child process may call these three, so their state is not private to a process. */
	int (*stop)(struct gpuperf_stream *stream);
	int (*flush)(struct gpuperf_stream *stream);
	int (*mark)(struct gpuperf_stream *stream, uint32_t tag, uint64_t *time_ns);

	/*
	 * Never waits. Returns the count of records, 0 at the end, -EAGAIN, or another errno.
	 * After a stop, -EINPROGRESS means that the last records are still to come.
	 */
	ssize_t (*read)(struct gpuperf_stream *stream, void *records, size_t size);
	/*
	 * Optional. Take the facts that came with the records up to @ticks, dated no later than
	 * @time_ns. Returns their count or a negative errno. They last until more are taken.
	 */
	ssize_t (*facts)(struct gpuperf_stream *stream, uint64_t ticks, uint64_t time_ns,
			 const struct gpuperf_fact **facts);
	int (*statistics)(const struct gpuperf_stream *stream, struct gpuperf_stats *stats);
	/* Polls readable when records wait. Its number lasts as long as the stream. */
	int (*descriptor)(const struct gpuperf_stream *stream);
};

extern const struct gp_backend gp_gpuperf_backend, gp_i915_backend, gp_xe_backend, gp_drm_backend;

/* Returns -EACCES, with the remedy, if this process may not sample the device; else 0. */
int gp_device_check_privilege(const struct gpuperf_device *device);
/* As gpuperf_device_open(), through the drm back end. Returns -ENOENT with no graphics driver. */
int gp_device_open_drm(unsigned int index, struct gpuperf_device **device);
/* Whether the gpuperf driver may know a GPU with these ids. */
bool gp_pci_can_attach(uint16_t vendor_id, uint16_t device_id);

/* Put the N of each /dev/gpuperfN in @indices, rising. Returns how many, or a negative errno. */
int gp_node_list(unsigned int indices[GPUPERF_MAX_DEVICES]);

/* The unit with this id, where 0 is the first; or NULL. */
static inline const struct gpuperf_unit_info *gp_device_unit(const struct gpuperf_device *device,
							     uint32_t id)
{
	for (uint32_t i = 0; i < device->info.nr_units; i++)
		if (!id || device->units[i].id == id)
			return &device->units[i];
	return NULL;
}

/*
 * A structure of the uAPI may grow, and a caller may have been built before it
 * did. So a public call fills it only up to @refusal, its end in the first release.
 */
#define GP_SIZE_UP_TO(pointer, refusal) \
	(offsetof(__typeof__(*(pointer)), refusal) + sizeof(struct gpuperf_refusal))

#endif /* LIB_CAPTURE_BACKENDS_BACKEND_H */
