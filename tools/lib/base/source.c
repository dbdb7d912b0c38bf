// SPDX-License-Identifier: MIT
/* What live and recorded sources have in common. */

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

const char *gpuperf_source_notice(const struct gpuperf_source *source, size_t index)
{
	return gp_notice_get(&source->notices, index);
}

void gpuperf_source_close(struct gpuperf_source *source)
{
	if (!source)
		return;
	gp_notices_free(&source->notices);
	source->close(source);
}
