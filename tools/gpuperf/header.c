// SPDX-License-Identifier: MIT
/* Where a recording comes from, for 'report --header' and 'list FILE'. */

#include <string.h>
#include <unistd.h>

#include "cli.h"

enum { DATE, HOST, KERNEL, PROGRAM, VERSION, GPU, ID, ADDRESS, BACKEND, DRIVER, TEXTS };

/* After the texts come a sampling's own columns. */
static const char * const columns[] = {
	[DATE] = "date", [HOST] = "host", [KERNEL] = "kernel", [PROGRAM] = "program",
	[VERSION] = "gpuperf", [GPU] = "platform", [ID] = "id", [ADDRESS] = "address",
	[BACKEND] = "backend", [DRIVER] = "driver",
	"device", "simulated", "unit", "set", "period_ns", NULL,
};

struct header {
	const char *texts[TEXTS];
	struct gpuperf_text date;
	char id[16];
};

static void read_header(const struct gpuperf_sampling *sampling, struct header *header)
{
	static const struct gpuperf_origin unknown;
	const struct gpuperf_origin *origin = sampling->origin ?: &unknown;
	const struct gpuperf_device_info *info = sampling->gpu->info;

	*header = (struct header){
		.texts = {
			header->date.text, origin->host, origin->kernel, origin->program,
			origin->version, info->platform, header->id, info->address,
			origin->backend, origin->driver,
		},
	};
	if (origin->wall_ns)
		header->date = gpuperf_date_text(origin->wall_ns);
	snprintf(header->id, sizeof(header->id), "%04x:%04x", info->vendor_id, info->device_id);
}

static void add_header_row(struct sheet *sheet, const struct gpuperf_sampling *sampling)
{
	struct header header;

	read_header(sampling, &header);
	for (size_t i = 0; i < TEXTS; i++)
		sheet_text(sheet, *header.texts[i] ? header.texts[i] : NULL);
	sheet_count(sheet, sampling->gpu->index);
	sheet_flag(sheet, sampling->gpu->info->flags & GPUPERF_DEVICE_SIMULATED);
	sheet_text(sheet, sampling->unit->name);
	sheet_text(sheet, sampling->label);
	if (sampling->period_ns)
		sheet_count(sheet, sampling->period_ns);
	else
		sheet_text(sheet, NULL);
}

static void print_header_line(const char *name, const char *text)
{
	char printable[1024];

	gpuperf_printable(printable, sizeof(printable), *text ? text : "-");
	printf("  %-9s %s\n", name, printable);
}

/* For people, each thing is said once: the machine, then each GPU with what it sampled. */
static void print_header(const struct gpuperf_sampling *sampling,
			 const struct gpuperf_sampling *before)
{
	struct header header;
	char text[512];

	read_header(sampling, &header);
	if (!before)
		puts(sampling->origin ? "Recorded" : "The file does not say where it was recorded");
	for (size_t i = 0; !before && sampling->origin && i < GPU; i++)
		print_header_line(columns[i], header.texts[i]);

	if (!before || before->gpu->index != sampling->gpu->index) {
		printf("\n%s\n", gpuperf_gpu_title(sampling->gpu).text);
		for (size_t i = ID; i < TEXTS; i++)
			print_header_line(columns[i], header.texts[i]);
	}
	snprintf(text, sizeof(text), "%s: %s%s%s", sampling->unit->name, sampling->label,
		 sampling->period_ns ? ", every " : "",
		 sampling->period_ns ? gpuperf_duration_text(sampling->period_ns).text : "");
	print_header_line("unit", text);
}

int show_header(const struct options *options, const char *path)
{
	/* A set may join late. Asking for no time at all finds it without reading the reports. */
	struct gpuperf_request request = options->request;
	bool for_people = options->output.format == GPUPERF_OUTPUT_TABLE;
	const struct gpuperf_sampling *before = NULL;
	const struct gpuperf_event *event;
	struct gpuperf_source *source;
	struct sheet *sheet;
	int ret;

	request.to_ns = 1;
	if (gpuperf_recording_open(path, &request, &source))
		return fail_library();

	sheet = sheet_new(columns);
	while ((ret = gpuperf_source_next(source, -1, &event)) > 0) {
		if (event->type != GPUPERF_EVENT_SAMPLING)
			continue;
		if (for_people)
			print_header(event->sampling, before);
		add_header_row(sheet, event->sampling);
		before = event->sampling;
	}
	for (size_t i = 0; gpuperf_source_notice(source, i); i++)
		say("%s", gpuperf_source_notice(source, i));
	gpuperf_source_close(source);

	if (!ret && !for_people)
		return show_sheet(options, sheet);
	sheet_free(sheet);
	return ret ? fail_library() : EXIT_SUCCESS;
}
