// SPDX-License-Identifier: MIT
/*
 * The library's messages suit any program, so a remedy names the field to set,
 * such as "request.devices". Here that becomes the option which sets it.
 */

#include <string.h>

#include "cli.h"

/* Where one field's name begins another's, the longer comes first. */
static const struct {
	const char *field;
	const char *option;
} options[] = {
	{ "request.devices", "-D" },
	{ "request.units", "-u" },
	{ "request.sets", "-s" },
	{ "request.metrics_file", "--metrics-file" },
	{ "request.metrics", "-m" },
	{ "request.period_ns", "-p" },
	{ "request.ring_size", "--ring-size" },
	{ "collector.counters", "--counters" },
	{ "query.metrics", "-m" },
	{ "query.code", "--code" },
	{ "GPUPERF_REQUEST_REGIONS", "--regions" },
	{ "GPUPERF_REQUEST_ATTACH", "--attach" },
};

/* An option is never longer than its field, so @text only shrinks. */
char *name_options(char *text)
{
	for (size_t i = 0; i < sizeof(options) / sizeof(*options); i++) {
		size_t from = strlen(options[i].field), to = strlen(options[i].option);

		for (char *at = text; (at = strstr(at, options[i].field)); at += to) {
			memcpy(at, options[i].option, to);
			memmove(at + to, at + from, strlen(at + from) + 1);
		}
	}
	return text;
}
