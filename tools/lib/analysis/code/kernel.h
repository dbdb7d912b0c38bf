/* SPDX-License-Identifier: MIT */
/* What the readers of each kind of file find in it. */
#ifndef LIB_ANALYSIS_CODE_KERNEL_H
#define LIB_ANALYSIS_CODE_KERNEL_H

#include <stdbool.h>

#include <gpuperf/stall.h>

#include "scopes.h"

/* Where an instruction is on the GPU, and where its text starts in a dump. */
struct gp_dump_line {
	uint64_t address;
	const char *text;
};

/* A kernel or a shader, in one piece of memory. */
struct gp_kernel {
	char *name;
	/* On the GPU. 0 if the file does not say where it was loaded. */
	uint64_t start;
	uint64_t size;

	/* From a dump: its instructions, in order of address. */
	struct gp_dump_line *lines;
	size_t nr_lines;

	/* From an ELF file: its debug information or NULL, and the kernel's address in that. */
	struct gp_scopes *scopes;
	uint64_t dwarf_start;
};

struct gp_code_file {
	char *path;
	/* All of it, and then a NUL. */
	char *data;
	size_t size;
	struct gp_kernel *kernels;
	size_t nr_kernels;
	struct gp_open_elf *elves;
	size_t nr_elves;
};

/* A place whose strings and caller are its own, but for the kernel's name. */
void gp_place_release(struct gpuperf_place *place);

/* These add the file's kernels. */
int gp_dump_read(struct gp_code_file *file);
int gp_elf_read(struct gp_code_file *file);

bool gp_is_elf_or_debug_data(const struct gp_code_file *file);
void gp_elf_close(struct gp_code_file *file);

/* The line of the instruction at @address, or NULL if none starts there. */
const char *gp_dump_find(const struct gp_kernel *kernel, uint64_t address);
/* The instruction of such a line, as a string to free, or NULL. */
char *gp_dump_instruction(const char *line);

/* Set the file, line, function and callers of @place, as far as they are known. */
int gp_dwarf_describe(const struct gp_scopes *scopes, uint64_t address,
		      struct gpuperf_place *place);

#endif /* LIB_ANALYSIS_CODE_KERNEL_H */
