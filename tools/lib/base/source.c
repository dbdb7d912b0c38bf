// SPDX-License-Identifier: MIT
/* What live and recorded sources have in common. */

#include "source.h"

int gpuperf_source_next(struct gpuperf_source *source, int64_t timeout_ns,
			const struct gpuperf_event **event)
{
	source->event = (struct gpuperf_event){ 0 };
	*event = &source->event;
	return source->next(source, timeout_ns, &source->event);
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
