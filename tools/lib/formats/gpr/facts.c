// SPDX-License-Identifier: MIT
/* The payload of a block of facts. A file carries every kind alike, known or not. */

#include <string.h>
#include <sys/param.h>

#include "facts.h"

struct __attribute__((__packed__)) stored_fact {
	uint64_t time_ns;
	uint16_t kind;
	uint16_t flags;
	uint32_t id;
	uint16_t nr_values;
	uint16_t text_size;
};

uint8_t *gp_fact_write(uint8_t *to, const struct gpuperf_fact *fact)
{
	size_t length = fact->text ? strnlen(fact->text, GP_MAX_TEXT) : 0;
	struct stored_fact stored = {
		fact->time_ns, fact->kind, fact->flags, fact->id, GPUPERF_FACT_VALUES,
		length ? length + 1 : 0,
	};

	while (stored.nr_values && !fact->values[stored.nr_values - 1])
		stored.nr_values--;
	to = mempcpy(to, &stored, sizeof(stored));
	to = mempcpy(to, fact->values, stored.nr_values * sizeof(*fact->values));
	if (length) {
		to = mempcpy(to, fact->text, length);
		*to++ = '\0';
	}
	return to;
}

bool gp_facts_read(const uint8_t *data, size_t size, struct gpuperf_fact *facts, size_t count)
{
	const uint8_t *end = data + size;

	for (struct gpuperf_fact *fact = facts; fact < facts + count; fact++) {
		struct stored_fact stored;
		size_t values_size;

		if ((size_t)(end - data) < sizeof(stored))
			return false;
		memcpy(&stored, data, sizeof(stored));
		data += sizeof(stored);
		values_size = stored.nr_values * sizeof(*fact->values);
		if ((size_t)(end - data) < values_size + stored.text_size)
			return false;

		*fact = (struct gpuperf_fact){
			stored.time_ns, stored.kind, stored.flags, stored.id,
			.text = stored.text_size ? (const char *)data + values_size : "",
		};
		memcpy(fact->values, data, MIN(values_size, sizeof(fact->values)));
		data += values_size + stored.text_size;
		if (stored.text_size && data[-1])
			return false;
	}
	return true;
}
