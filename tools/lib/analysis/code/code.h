/* SPDX-License-Identifier: MIT */
/* The code that ran on a GPU, from which stall addresses get their kernels and source lines. */
#ifndef LIB_ANALYSIS_CODE_CODE_H
#define LIB_ANALYSIS_CODE_CODE_H

#include <stdbool.h>

#include <gpuperf/stall.h>

#include "base/notices.h"

struct gp_code;

/* @list is as in &gpuperf_query.code. No file is read until gp_code_load(). */
int gp_code_new(const char *list, struct gp_notices *notices, struct gp_code **code);
/* Only the first call reads; the later ones return what it did. */
int gp_code_load(struct gp_code *code);
void gp_code_free(struct gp_code *code);

/* What lies at @address, or NULL if that is not known. It lasts as long as @code. */
int gp_code_find(struct gp_code *code, uint64_t address, const struct gpuperf_place **place);

#endif /* LIB_ANALYSIS_CODE_CODE_H */
