// SPDX-License-Identifier: MIT
/* What live and recorded sources have in common. */

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <gpuperf/metrics.h>

#include "source.h"

int gpuperf_source_next(struct gpuperf_source *source, int64_t timeout_ns,
			const struct gpuperf_event **event)
{
	const struct gpuperf_set *set;
	int ret;

	source->event = (struct gpuperf_event){ 0 };
	*event = &source->event;
	ret = source->next(source, timeout_ns, &source->event);
	if (ret <= 0 || source->event.type != GPUPERF_EVENT_SAMPLING)
		return ret;

	set = source->event.sampling->set;
	if (set && gpuperf_set_describe(set)->notice)
		gp_source_notice(source, "%s", gpuperf_set_describe(set)->notice);
	return ret;
}

void gp_source_notice(struct gpuperf_source *source, const char *format, ...)
{
	char *notice = source->notices[source->nr_notices];
	va_list args;

	if (source->nr_notices == GP_MAX_NOTICES)
		return;

	va_start(args, format);
	vsnprintf(notice, sizeof(source->notices[0]), format, args);
	va_end(args);

	for (size_t i = 0; i < source->nr_notices; i++)
		if (!strcmp(source->notices[i], notice))
			return;
	source->nr_notices++;
}

const char *gpuperf_source_notice(const struct gpuperf_source *source, size_t index)
{
	return index < source->nr_notices ? source->notices[index] : NULL;
}

void gpuperf_source_close(struct gpuperf_source *source)
{
	if (source)
		source->close(source);
}
