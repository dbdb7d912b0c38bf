/* SPDX-License-Identifier: MIT */
/* Metric XML, read a piece at a time into definitions. */
#ifndef LIB_METRICS_XML_H
#define LIB_METRICS_XML_H

#include <stdio.h>

#include <expat.h>

#include "definition.h"
#include "variables.h"

#define GP_AMD_VENDOR_ID 0x1002

struct gp_mdapi;
struct gp_xml;
struct gp_xml_index;

/* Each returns 0 or a negative errno. &gp_xml.depth is the element's own. */
struct gp_xml_handlers {
	int (*start)(struct gp_xml *xml, const char *element, const char **attributes);
	int (*end)(struct gp_xml *xml);
};

struct gp_xml {
	const struct gp_xml_handlers *handlers;
	struct gp_target target;
	char *path;
	FILE *file;
	XML_Parser parser;
	uint64_t fed;
	int error;
	/* Once there is one, elements come from it and not from expat. */
	struct gp_xml_index *index;
	bool index_sought;
	unsigned long indexed_line;
	/* Of the element in hand; the root's is 1. */
	unsigned int depth;
	/* The set that is open, and its element's depth. */
	struct gp_definition *def;
	unsigned int def_depth;
	bool skip_registers;
	struct gp_mdapi *mdapi;
	struct gp_definition **defs;
	size_t nr_defs;
	/* Sets that this GPU cannot sample, kept to explain why. */
	struct gp_definition **unusable;
	size_t nr_unusable;
};

/* This takes the file over. Release @xml even after a failure. */
int gp_xml_init(struct gp_xml *xml, FILE *file, const char *path,
		const struct gp_target *target);
void gp_xml_release(struct gp_xml *xml);

/* Give the handlers some more elements. After the last, &gp_xml.file is NULL. */
int gp_xml_read_piece(struct gp_xml *xml);

/* Read on until there are @count sets. Returns 1, 0 if there are fewer, or a negative errno. */
int gp_xml_read_sets(struct gp_xml *xml, size_t count);

/* Take over a definition, as the last. */
int gp_xml_append(struct gp_xml *xml, struct gp_definition *def);

/* For the two dialects. */
static inline unsigned long gp_xml_line(const struct gp_xml *xml)
{
	return xml->index ? xml->indexed_line : XML_GetCurrentLineNumber(xml->parser);
}

#define gp_xml_fail(xml, error, format, ...) ({ \
	const struct gp_xml *r_ = (xml); \
	gp_fail(error, "%s:%lu: " format, r_->path, gp_xml_line(r_), ##__VA_ARGS__); \
})

/* Names of attributes, like those of elements, match in any letter case. */
const char *gp_xml_attribute(const char **attributes, const char *name);

/* Whether @text, which may be NULL, is @word but for letter case and blanks around it. */
bool gp_is_word(const char *text, const char *word);

int gp_xml_check_chip(struct gp_xml *xml, const char *chip);
int gp_xml_open_set(struct gp_xml *xml, const char *symbol, const char *name,
		    const char *guid);

/* The &enum gpuperf_format_id that a file calls @name, or NULL, on this GPU; 0 if none. */
uint32_t gp_xml_format(const struct gp_xml *xml, const char *name);

/* Apply an availability equation, or NULL, to the open set; or to the registers that follow. */
int gp_xml_set_condition(struct gp_xml *xml, const char *equation);
int gp_xml_register_condition(struct gp_xml *xml, const char *equation);

int gp_xml_register(struct gp_xml *xml, const char *offset, const char *value,
		    struct gpuperf_register *entry);

bool gp_mesa_has_element(const char *element);
int gp_mesa_start(struct gp_xml *xml, const char *element, const char **attributes);
int gp_mesa_register(struct gp_xml *xml, const char **attributes, struct gpuperf_register *entry);
int gp_mdapi_start(struct gp_xml *xml, const char *element, const char **attributes);
int gp_mdapi_finish_set(struct gp_xml *xml);
void gp_mdapi_free(struct gp_mdapi *mdapi);

/* Whether sets written for @chip, such as "TGLGT2", fit the GPU. */
bool gp_chip_matches(const struct gpuperf_gpu *gpu, const char *chip);

/* Whether they fit only in the counters of fixed meaning. */
bool gp_chip_has_other_events(const struct gpuperf_gpu *gpu, const char *chip);

struct gp_search {
	const struct gpuperf_gpu *gpu;
	/* A collection to try first in each folder, such as "igt/xe", or NULL. */
	const char *prefer;
};

/* Find the GPU's metric file, as gpuperf_catalog_open() says. *@found may be set to NULL. */
int gp_find_metric_file(const struct gp_search *search, const char *path, char **found);

#endif /* LIB_METRICS_XML_H */
