// SPDX-License-Identifier: MIT

#include <glob.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/error.h"
#include "common/attribute.h"
#include "sensors.h"

#define HWMON "device/hwmon/hwmon*/"

/* Below the card's folder. Each reading takes the first of its patterns that matches. */
static const struct {
	unsigned int reading;
	const char *pattern;
	double scale;
} files[] = {
	{ GPUPERF_SENSOR_FREQUENCY, "gt/gt0/rps_act_freq_mhz", 1e6 },			/* i915 */
	{ GPUPERF_SENSOR_FREQUENCY, "device/tile0/gt0/freq0/act_freq", 1e6 },		/* xe */
	{ GPUPERF_SENSOR_FREQUENCY, HWMON "freq1_input", 1 },				/* amdgpu */
	{ GPUPERF_SENSOR_FREQUENCY, "device/devfreq/*/cur_freq", 1 },
	{ GPUPERF_SENSOR_POWER, HWMON "power1_average", 0.000001 },
	{ GPUPERF_SENSOR_POWER, HWMON "power1_input", 0.000001 },
	/* xe numbers the whole card's channel 1 and the package's 2, and may have only one. */
	{ GPUPERF_SENSOR_TEMPERATURE, HWMON "temp[12]_input", 0.001 },
	{ GP_READING_ENERGY, HWMON "energy[12]_input", 0.000001 },
	{ GPUPERF_SENSOR_MEMORY, "device/mem_info_vram_used", 1 },			/* amdgpu */
	{ GPUPERF_SENSOR_MEMORY_SIZE, "device/mem_info_vram_total", 1 },
	{ GP_READING_BUSY, "device/gpu_busy_percent", 0.01 },
	{ GP_READING_RC6, "gt/gt*/rc6_residency_ms", 1e6 },				/* i915 */
	{ GP_READING_RC6, "device/tile*/gt*/gtidle/idle_residency_ms", 1e6 },		/* xe */
};

/* i915 registers the whole GPU's hwmon before each GT's, and "hwmon10" must follow "hwmon9". */
static int compare_paths(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

int gp_sensors_find(struct gp_sensors *sensors, const struct gp_card *card)
{
	int ret = 0;

	gp_sensors_release(sensors);
	for (size_t i = 0; !ret && i < GP_COUNT(files); i++) {
		size_t first = files[i].reading, most = first == GP_READING_RC6 ? GP_MAX_GTS : 1;
		char pattern[PATH_MAX];
		glob_t found;

		if (sensors->paths[first])
			continue;
		snprintf(pattern, sizeof(pattern), "%s/%s", card->path, files[i].pattern);
		if (!glob(pattern, GLOB_NOSORT, NULL, &found))
			qsort((void *)found.gl_pathv, found.gl_pathc, sizeof(char *),
			      compare_paths);
		for (size_t f = 0; !ret && f < found.gl_pathc && f < most; f++) {
			/* With no links to follow, a reading costs half as much. */
			sensors->paths[first + f] = realpath(found.gl_pathv[f], NULL);
			sensors->scales[first + f] = files[i].scale;
			ret = !sensors->paths[first + f] && errno == ENOMEM ? gp_no_memory() : 0;
		}
		globfree(&found);
	}
	return ret;
}

void gp_sensors_release(struct gp_sensors *sensors)
{
	for (size_t i = 0; i < GP_READINGS; i++)
		free(sensors->paths[i]);
	*sensors = (struct gp_sensors){ 0 };
}

double gp_sensors_read(const struct gp_sensors *sensors, unsigned int reading)
{
	char text[32], *end;
	long long value;

	if (!sensors->paths[reading] ||
	    gp_attribute_read(text, sizeof(text), "%s", sensors->paths[reading]))
		return NAN;
	value = strtoll(text, &end, 10);
	return end == text || *end ? NAN : (double)value * sensors->scales[reading];
}
