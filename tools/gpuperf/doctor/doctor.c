// SPDX-License-Identifier: MIT
/* gpuperf doctor: find the step that fails, or try every set. */

#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "common/attribute.h"
#include "doctor.h"

/* The file lists the modes, with the one in force in brackets. */
static struct gpuperf_text lockdown_mode(void)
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

/* @count is what gpuperf_device_list() returned. */
static void check_system(struct tally *tally, int count)
{
	struct gpuperf_text mode = lockdown_mode();
	bool loaded = !access("/sys/class/gpuperf", F_OK), needed = !loaded && count <= 0;

	report_check(tally, "module", loaded ? PASS : needed ? FAIL : SKIP,
		     loaded ? "gpuperf is loaded" : needed ? "gpuperf is not loaded" :
		     "gpuperf is not loaded, so only the graphics drivers are used",
		     "as root, run 'modprobe gpuperf_pci', or 'modprobe gpuperf_sim'");
	/* Lockdown only keeps unsigned modules out. */
	report_check(tally, "lockdown", !needed || !strcmp(mode.text, "none") ? PASS : FAIL,
		     mode.text,
		     "enrol the key: 'mokutil --import /var/lib/dkms/mok.pub', then reboot");
	if (!needed)
		report_check(tally, "device", count > 0 ? PASS : FAIL,
			     count > 0 ? "there is a GPU" : "the driver has no GPU",
			     "as root, run 'gpuperf attach ADDRESS' or 'gpuperf sim add dg2'");
}

static void describe_device(const struct gpuperf_device *device)
{
	const struct gpuperf_gpu *gpu = gpuperf_device_gpu(device);
	const struct gpuperf_device_info *info = gpu->info;
	const struct gpuperf_unit_info *unit;

	printf("gpuperf%u: %s %s %04x:%04x revision %u, IP %u, at %s%s%s, through %s\n  units:",
	       gpu->index, info->platform, info->chip, info->vendor_id, info->device_id,
	       info->revision, info->ip_version, info->address,
	       info->flags & GPUPERF_DEVICE_SHARED ? ", shared" : "",
	       info->flags & GPUPERF_DEVICE_SIMULATED ? ", simulated" : "",
	       gpuperf_device_backend(device));
	for (size_t i = 0; (unit = gpuperf_device_unit(device, i)); i++)
		printf("%s %s (flags 0x%x, %llu Hz, ring up to %s)", i ? "," : "",
		       unit->name, unit->flags, unit->tick_hz,
		       gpuperf_size_text(unit->max_ring_size).text);

	printf("\n  topology (id.tile.index):");
	for (size_t i = 0; i < gpu->nr_properties; i++) {
		const struct gpuperf_property *property = &gpu->properties[i];

		printf(" %u.%u.%u=0x%llx%s", property->id, property->tile, property->index,
		       property->value, property->flags & GPUPERF_PROPERTY_ASSUMED ? "?" : "");
	}
	putchar('\n');
}

/* One that no back end reaches has no number. */
static void check_unreached_gpus(struct tally *tally)
{
	struct gpuperf_pci_gpu gpus[GPUPERF_MAX_DEVICES];
	int count = gpuperf_pci_gpus(gpus);

	for (const struct gpuperf_pci_gpu *gpu = gpus; gpu < gpus + count; gpu++) {
		if (gpu->flags & GPUPERF_PCI_ATTACHED || gpuperf_device_find(gpu->address) >= 0)
			continue;
		printf("%s (%s)\n", gpu->address,
		       gpu->platform[0] ? gpu->platform :
					  pci_id_text(gpu->vendor_id, gpu->device_id).text);
		report_check(tally, "back end", SKIP, "none reaches this GPU", NULL);
		report_next_step(pci_next_step(gpu));
	}
}

static void describe_system(void)
{
	unsigned int indices[GPUPERF_MAX_DEVICES];
	int count = gpuperf_device_list(indices);
	struct gpuperf_device *device;
	struct utsname system = { 0 };

	uname(&system);
	printf("gpuperf %s on Linux %s %s, lockdown %s\n", gpuperf_version(), system.release,
	       system.machine, lockdown_mode().text);
	for (int i = 0; i < count; i++) {
		if (gpuperf_device_open(indices[i], &device)) {
			printf("%s\n", gpuperf_error());
			continue;
		}
		describe_device(device);
		gpuperf_device_close(device);
	}
}

static int run_doctor(struct options *options)
{
	bool all_sets = options->given & OPT(ALL_SETS);
	unsigned int indices[GPUPERF_MAX_DEVICES];
	int count = gpuperf_device_list(indices);
	struct tally tally = { 0 };

	if (all_sets && options->given & OPT(UNIT))
		return fail_usage("--all-sets tries each set on its own unit; leave out -u");
	if (!all_sets && options->given & (OPT(SAMPLE) | OPT(SEED)))
		return fail_usage("--sample and --seed go with --all-sets");

	if (!all_sets)
		check_system(&tally, count);
	if (all_sets || count > 0) {
		count = gpuperf_device_select(options->request.devices ?: "all", indices);
		if (count < 0)
			return fail_library();
	}
	for (int i = 0; i < count; i++)
		(all_sets ? check_sets : check_steps)(options, indices[i], &tally);
	if (!all_sets && !options->request.devices)
		check_unreached_gpus(&tally);

	progress_clear();
	if (all_sets) {
		printf("%u sampled and evaluated\n", tally.sampled);
	} else {
		puts("\nFor a bug report, paste the checks above and this block:\n```");
		describe_system();
		puts("```");
	}
	printf("%u %s, %u failed\n", tally.checks, all_sets ? "sets" : "checks", tally.failed);
	return tally.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct verb doctor_verb = {
	.name = "doctor",
	.summary = "Check each step from the kernel to right counts",
	.examples = "  sudo gpuperf doctor\n"
		    "  sudo gpuperf doctor --all-sets -D 1\n"
		    "  sudo gpuperf doctor --all-sets --sample 20 --metrics-file oa-acmgt3.xml\n",
	.options = OPT(DEVICE) | OPT(UNIT) | OPT(METRICS_FILE) | OPT(ALL_SETS) | OPT(SAMPLE) |
		   OPT(SEED) | OPT(QUIET),
	.run = run_doctor,
};
