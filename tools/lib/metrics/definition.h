/* SPDX-License-Identifier: MIT */
/* A set as it is written down, before any GPU is known. */
#ifndef LIB_METRICS_DEFINITION_H
#define LIB_METRICS_DEFINITION_H

#include <stdbool.h>
#include <string.h>

#include <gpuperf/metrics.h>

#include "base/error.h"
#include "base/name_index.h"

#define GP_MAX_COUNTERS		1024
#define GP_MAX_REGISTERS	16384

/* A sample has no clock field, but this event fires on every shader clock. */
#define GP_SPM_CLOCK_BLOCK	GPUPERF_BLOCK_CPG
#define GP_SPM_CLOCK_EVENT	0
#define GP_SPM_CLOCK		"CPG 0 READ"

enum gp_text {
	GP_SYMBOL,
	GP_NAME,
	GP_DESCRIPTION,
	GP_GROUP,
	GP_UNITS,
	GP_EQUATION,
	GP_MAX_EQUATION,
	GP_AVAILABILITY,
	GP_TEXTS
};

#define GP_BLANKS " \t\r\n"

static inline bool gp_is_blank(char c)
{
	return c == ' ' || (c && c < ' ' && strchr(GP_BLANKS, c));
}

/* Step over the blanks at the start of a text, and return its length without those at the end. */
size_t gp_trim(const char **text);

/* The XML attribute that holds each text. */
extern const char *const gp_text_attributes[GP_TEXTS];

/* Within a definition no text is NULL, and one block, at the symbol, holds them all. */
struct gp_counter {
	const char *text[GP_TEXTS];
	bool real;
	/* MDAPI: no stream can supply it, or its equations have an unknown word. */
	bool unsupported;
	unsigned long line;
};

/* Once shared it never changes. */
struct gp_definition {
	unsigned int references;
	char *symbol;
	char *name;
	char *guid;
	char *file;
	unsigned long line;
	uint32_t format;
	bool builtin;
	/* From an MDAPI file, where a metric that names an unknown variable is left out. */
	bool mdapi;
	/* Why this GPU cannot sample it, to follow "set NAME", or NULL. */
	const char *unusable;
	/* The first element in it that means nothing here, or "". */
	char unknown_element[32];
	/* It is for a related chip, so only its counters of fixed meaning can be trusted. */
	bool other_events;
	/* SPM: ask for 32-bit counters where they are sure to fit. */
	bool wide;
	struct gp_counter *counters;
	size_t nr_counters;
	struct gp_name_index symbols;
	struct gpuperf_register *registers;
	size_t nr_registers;
};

/* Fail with a message that starts with the place in the definition's file. */
#define gp_fail_at(def, line, error, format, ...) \
	gp_fail(error, "%s:%lu: " format, (def)->file, line, ##__VA_ARGS__)

struct gp_definition *gp_definition_new(const char *file, const char *symbol, const char *name,
					const char *guid);
struct gp_definition *gp_definition_get(struct gp_definition *def);
void gp_definition_put(struct gp_definition *def);

/* Copy a counter, whose texts may be NULL, without the blanks around them. */
int gp_definition_add(struct gp_definition *def, const struct gp_counter *counter);
/* Likewise, unless the definition has a counter with that symbol. */
int gp_definition_add_once(struct gp_definition *def, const struct gp_counter *counter);
int gp_definition_add_register(struct gp_definition *def, uint32_t offset, uint32_t value);

/* The index of the counter with exactly this symbol, or -1. */
int gp_definition_find(const struct gp_definition *def, const char *symbol, size_t length);

/* The built-in sets of a GPU, in turn. Returns 1, 0 after the last, or a negative errno. */
int gp_builtin_intel(const struct gpuperf_gpu *gpu, unsigned int index, struct gp_definition **def);
int gp_builtin_amd(const struct gpuperf_gpu *gpu, unsigned int index, struct gp_definition **def);

/* The start of the symbols of the sets that hold AMD's events by name. */
#define GP_EVENT_SETS "Events"

/*
 * Add one of AMD's built-in metrics or events, with what it refers to. Returns 1,
 * 0 if the GPU has nothing called @name, or a negative errno.
 */
int gp_amd_add_metric(struct gp_definition *def, const struct gpuperf_gpu *gpu, const char *name);

/* Start a set with its time, clocks and frequency. @clock is the equation that reads the clock. */
int gp_builtin_start(const char *symbol, const char *name, uint32_t format, const char *clock,
		     struct gp_definition **def);
int gp_add_clocks(struct gp_definition *def, const char *clock);

#endif /* LIB_METRICS_DEFINITION_H */
