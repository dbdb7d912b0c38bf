/* SPDX-License-Identifier: MIT */
/* Metric XML, read a piece at a time into definitions. */
#ifndef LIB_METRICS_READER_H
#define LIB_METRICS_READER_H

#include <stdio.h>

#include <expat.h>

#include "definition.h"
#include "variables.h"

#define GP_AMD_VENDOR_ID 0x1002

struct gp_mdapi;

struct gp_reader {
	struct gp_target target;
	char *path;
	FILE *file;
	XML_Parser parser;
	uint64_t fed;
	int error;
	/* Of the element in hand; the root's is 1. */
	unsigned int depth;
	/* The set that is open, and its element's depth. */
	struct gp_definition *def;
	unsigned int def_depth;
	bool skip_registers;
	struct gp_mdapi *mdapi;
	struct gp_definition **defs;
	size_t nr_defs;
};

/* The reader takes the file over, and must be released even after a failure. */
int gp_reader_init(struct gp_reader *reader, FILE *file, const char *path,
		   const struct gp_target *target);
void gp_reader_release(struct gp_reader *reader);

/* Read on until there are @count sets. Returns 1, 0 if there are fewer, or a negative errno. */
int gp_reader_need(struct gp_reader *reader, size_t count);

/* Take over a definition, as the last. */
int gp_reader_append(struct gp_reader *reader, struct gp_definition *def);

/* For the two dialects. */
#define gp_reader_line(reader) ((unsigned long)XML_GetCurrentLineNumber((reader)->parser))
#define gp_reader_fail(reader, error, format, ...) ({ \
	const struct gp_reader *r_ = (reader); \
	gp_fail(error, "%s:%lu: " format, r_->path, gp_reader_line(r_), ##__VA_ARGS__); \
})

const char *gp_attribute(const char **attributes, const char *name);

/* Whether @text, which may be NULL, is @word but for letter case and blanks around it. */
bool gp_is_word(const char *text, const char *word);

int gp_reader_check_chip(struct gp_reader *reader, const char *chip);
int gp_reader_open_set(struct gp_reader *reader, const char *symbol, const char *name,
		       const char *guid);

/* The &enum gpuperf_format_id that a file calls @name, or NULL, on this GPU; 0 if none. */
uint32_t gp_reader_format(const struct gp_reader *reader, const char *name);

/* Whether an availability equation, or NULL, holds: 1, 0 or a negative errno. */
int gp_reader_condition(struct gp_reader *reader, const char *equation);
int gp_reader_register(struct gp_reader *reader, const char *offset, const char *value,
		       struct gpuperf_register *entry);

int gp_mesa_start(struct gp_reader *reader, const char *element, const char **attributes);
int gp_mdapi_start(struct gp_reader *reader, const char *element, const char **attributes);
int gp_mdapi_finish_set(struct gp_reader *reader);
void gp_mdapi_free(struct gp_mdapi *mdapi);

/* Whether sets written for @chip, such as "TGLGT2", fit the GPU. */
bool gp_chip_matches(const struct gpuperf_gpu *gpu, const char *chip);

struct gp_search {
	const struct gpuperf_gpu *gpu;
	/* A collection to try first in each folder, such as "igt/xe", or NULL. */
	const char *prefer;
};

/* Find the GPU's metric file, as gpuperf_catalog_open() says. *@found may be set to NULL. */
int gp_find_metric_file(const struct gp_search *search, const char *path, char **found);

#endif /* LIB_METRICS_READER_H */
