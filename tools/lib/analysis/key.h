/* SPDX-License-Identifier: MIT */
/* A row's key: what tells it from the other rows of its unit and time, such as its context. */
#ifndef LIB_ANALYSIS_KEY_H
#define LIB_ANALYSIS_KEY_H

#include <gpuperf/analysis.h>

#define GP_KEY_FIELDS 6

/* Beside a query's flags: some unit names its contexts. */
#define GP_KEY_CONTEXT_NAMES (1U << 31)

enum gp_key_type {
	/* Our own words, which no format needs to quote. */
	GP_KEY_WORD,
	/* Digits, or "" for none. */
	GP_KEY_NUMBER,
	/* A name that a program chose. */
	GP_KEY_TEXT,
};

struct gp_key_field {
	const char *name;
	enum gp_key_type type;
	/* Valid as long as both the key and the result. */
	const char *text;
	struct gpuperf_text room;
};

struct gp_key {
	size_t count;
	struct gp_key_field fields[GP_KEY_FIELDS];
};

/* The fields that a query with @flags gives each row. With no @result, only names and types. */
void gp_row_key(uint32_t flags, const struct gpuperf_result *result, size_t row,
		struct gp_key *key);

/* The process behind a row's context, or NULL. */
const struct gpuperf_process *gp_context_process(const struct gpuperf_result *result, size_t row);

/* Such as "0x80" or "idle". */
struct gpuperf_text gp_owner_text(const struct gpuperf_row *row);

/* The name of a row's process, or "all" or "unattributed". */
const char *gp_process_text(const struct gpuperf_result *result, size_t row);

#endif /* LIB_ANALYSIS_KEY_H */
