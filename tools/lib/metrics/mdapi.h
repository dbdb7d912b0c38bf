/* SPDX-License-Identifier: MIT */
/* MDAPI's equations, rewritten in the language of Mesa's and IGT's files. */
#ifndef LIB_METRICS_MDAPI_H
#define LIB_METRICS_MDAPI_H

#include "program.h"

#define GP_MDAPI_TEXT_SIZE 16384

/* A set's metrics as the file gives them, and each one's rewritten read equation or NULL. */
struct gp_mdapi_metrics {
	struct gp_definition *def;
	char *reads[GP_MAX_COUNTERS];
};

/*
 * Each of these fills @text, and returns 0, -E2BIG if it has no room, or
 * -EOPNOTSUPP if no stream can supply what the equation needs. None sets a message.
 */

/* A read equation. Its offsets are into a report, or with @delta into MDAPI's sums. */
int gp_mdapi_read(const struct gpuperf_format *format, const char *equation, bool delta,
		  char text[GP_MDAPI_TEXT_SIZE]);

/* A normalization or maximum equation of metric number @self. */
int gp_mdapi_normalize(const struct gp_mdapi_metrics *metrics, size_t self, const char *equation,
		       char text[GP_MDAPI_TEXT_SIZE]);

/* Whether all the words of an equation mean the same in both languages. */
bool gp_mdapi_is_plain(const char *equation);

/* MDAPI's symbols may hold a '#', which the converted files spell '_'. */
void gp_mdapi_symbol(char *symbol);

#endif /* LIB_METRICS_MDAPI_H */
