// SPDX-License-Identifier: MIT
/* The checks of the system, and the walk through each GPU's steps. */

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include <gpuperf/gpuperf.h>

#include "capture/backends/gpuperf/device.h"
#include "base/error.h"
#include "base/sized.h"
#include "exam.h"

struct doctor {
	struct gpuperf_request request;
	gpuperf_check_fn handler;
	void *data;
	int failed;
};

static void hand_over(struct doctor *doctor, struct gpuperf_check check)
{
	if (check.verdict == GPUPERF_VERDICT_FAIL)
		doctor->failed++;
	else
		check.remedy = "";
	doctor->handler(&check, doctor->data);
}

/* The file lists the modes, with the one in force in brackets. */
static struct gpuperf_text mode_in_force(void)
{
	struct gpuperf_text mode = { "none" };
	char modes[sizeof(mode.text)];
	const char *start;

	gp_attribute_read(modes, sizeof(modes), "/sys/kernel/security/lockdown");
	start = strchr(modes, '[');
	if (start)
		snprintf(mode.text, sizeof(mode.text), "%.*s", (int)strcspn(start + 1, "]"),
			 start + 1);
	return mode;
}

static void check_system(struct doctor *doctor, int count)
{
	struct gpuperf_text mode = mode_in_force();
	bool loaded = count != -ENOENT;

	hand_over(doctor, (struct gpuperf_check){
		.name = "module",
		.verdict = loaded ? GPUPERF_VERDICT_PASS : GPUPERF_VERDICT_FAIL,
		.detail = loaded ? "gpuperf is loaded" : "gpuperf is not loaded",
		.remedy = "as root, run 'modprobe gpuperf_pci', or 'modprobe gpuperf_sim'",
	});
	/* Lockdown only keeps unsigned modules out. */
	hand_over(doctor, (struct gpuperf_check){
		.name = "lockdown",
		.verdict = loaded || !strcmp(mode.text, "none") ? GPUPERF_VERDICT_PASS :
								  GPUPERF_VERDICT_FAIL,
		.detail = mode.text,
		.remedy = "enrol the key: 'mokutil --import /var/lib/dkms/mok.pub', then reboot",
	});
	if (loaded)
		hand_over(doctor, (struct gpuperf_check){
			.name = "device",
			.verdict = count > 0 ? GPUPERF_VERDICT_PASS : GPUPERF_VERDICT_FAIL,
			.detail = count > 0 ? "the driver has a GPU" : "the driver has no GPU",
			.remedy = "as root, run 'gpuperf attach ADDRESS' or 'gpuperf sim add dg2'",
		});
}

static int prepare(struct gp_exam *exam, const struct gpuperf_request *request, unsigned int index)
{
	int ret = 0;

	/* A node that does not open is the first step's finding. */
	if (gpuperf_device_open(index, &exam->device)) {
		snprintf(exam->message, sizeof(exam->message), "%s", gpuperf_error());
		return 0;
	}

	exam->unit = exam->device->units;
	if (request->units)
		ret = gpuperf_device_find_unit(exam->device, request->units, &exam->unit);
	if (!ret && GPUPERF_UNIT_TYPE(exam->unit->id) == GPUPERF_UNIT_STALL)
		return gp_fail(EINVAL,
			       "an idle GPU gives no stall samples to check; choose another unit");
	return ret ?: gpuperf_catalog_open(&exam->device->gpu, GPUPERF_UNIT_TILE(exam->unit->id),
					   request->metrics_file, &exam->catalog);
}

static int examine(struct doctor *doctor, unsigned int index)
{
	struct gp_exam exam = { 0 };
	int ret = prepare(&exam, &doctor->request, index);
	bool blocked = false;

	for (const struct gp_step *step = gp_steps; !ret && step->name; step++) {
		struct gpuperf_check check = {
			.gpu = exam.device ? &exam.device->gpu : NULL,
			.name = step->name,
			.detail = blocked ? "an earlier step failed" : exam.detail,
		};

		exam.remedy = NULL;
		check.verdict = blocked ? GPUPERF_VERDICT_SKIP : step->check(&exam);
		check.remedy = exam.remedy ?: step->remedy;
		blocked |= check.verdict == GPUPERF_VERDICT_FAIL && step->vital;
		hand_over(doctor, check);
	}
	gpuperf_catalog_close(exam.catalog);
	gpuperf_device_close(exam.device);
	return ret;
}

int gpuperf_doctor(const struct gpuperf_request *request, gpuperf_check_fn handler, void *data)
{
	struct doctor doctor = { .handler = handler, .data = data };
	unsigned int indices[GPUPERF_MAX_DEVICES];
	int ret = gp_copy_sized(&doctor.request, sizeof(*request), request, "gpuperf_request");
	int count = gpuperf_device_list(indices);

	if (ret)
		return ret;
	check_system(&doctor, count);
	if (count > 0 && doctor.request.devices) {
		count = gpuperf_device_select(doctor.request.devices, indices);
		ret = count < 0 ? count : 0;
	}
	for (int i = 0; !ret && i < count; i++)
		ret = examine(&doctor, indices[i]);
	return ret ?: doctor.failed;
}

static void describe_device(FILE *file, const struct gpuperf_device *device)
{
	const struct gpuperf_device_info *info = device->gpu.info;
	const struct gpuperf_unit_info *unit;

	fprintf(file, "gpuperf%u: %s %s %04x:%04x revision %u, IP %u, at %s%s%s\n  units:",
		device->gpu.index, info->platform, info->chip, info->vendor_id, info->device_id,
		info->revision, info->ip_version, info->address,
		info->flags & GPUPERF_DEVICE_SHARED ? ", shared" : "",
		info->flags & GPUPERF_DEVICE_SIMULATED ? ", simulated" : "");
	for (size_t i = 0; (unit = gpuperf_device_unit(device, i)); i++)
		fprintf(file, "%s %s (flags 0x%x, %llu Hz, ring up to %s)", i ? "," : "",
			unit->name, unit->flags, unit->tick_hz,
			gpuperf_size_text(unit->max_ring_size).text);

	fputs("\n  topology (id.tile.index):", file);
	for (size_t i = 0; i < device->gpu.nr_properties; i++) {
		const struct gpuperf_property *property = &device->gpu.properties[i];

		fprintf(file, " %u.%u.%u=0x%llx%s", property->id, property->tile, property->index,
			property->value, property->flags & GPUPERF_PROPERTY_ASSUMED ? "?" : "");
	}
	fputs("\n", file);
}

void gpuperf_doctor_describe(FILE *file)
{
	unsigned int indices[GPUPERF_MAX_DEVICES];
	int count = gpuperf_device_list(indices);
	struct gpuperf_device *device;
	struct utsname system = { 0 };

	uname(&system);
	fprintf(file, "gpuperf %s on Linux %s %s, lockdown %s\n", gpuperf_version(), system.release,
		system.machine, mode_in_force().text);
	for (int i = 0; i < count; i++) {
		if (gpuperf_device_open(indices[i], &device)) {
			fprintf(file, "%s\n", gpuperf_error());
			continue;
		}
		describe_device(file, device);
		gpuperf_device_close(device);
	}
}
