/* SPDX-License-Identifier: MIT */
/* What a graphics driver publishes of the whole GPU, in sysfs and hwmon. */
#ifndef LIB_CAPTURE_BACKENDS_DRM_SENSORS_H
#define LIB_CAPTURE_BACKENDS_DRM_SENSORS_H

#include <stdbool.h>

#include <gpuperf/monitor.h>

#include "capture/backends/cards.h"

#define GP_MAX_GTS 4

/* Those of &enum gpuperf_sensor come first. */
enum gp_reading {
	GP_READING_BUSY = GPUPERF_SENSORS,	/* from 0 to 1, of the moment */
	GP_READING_ENERGY,			/* a running total, in joules */
	GP_READING_RC6,				/* one for each GT, a running total in ns */
	GP_READINGS = GP_READING_RC6 + GP_MAX_GTS
};

/* It starts zeroed. */
struct gp_sensors {
	char *paths[GP_READINGS];
	double scales[GP_READINGS];
};

/* Reads no file, and so wakes nothing. */
int gp_sensors_find(struct gp_sensors *sensors, const struct gp_card *card);
void gp_sensors_release(struct gp_sensors *sensors);
/* This wakes the GPU. Returns NaN if there is no such file, or it cannot be read. */
double gp_sensors_read(const struct gp_sensors *sensors, unsigned int reading);

#endif /* LIB_CAPTURE_BACKENDS_DRM_SENSORS_H */
