// SPDX-License-Identifier: MIT
/* The files that the user named, where their kernels were loaded, and which has an address. */

#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <search.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/array.h"
#include "base/error.h"
#include "base/names.h"
#include "base/writer.h"
#include "code.h"
#include "kernel.h"

#define MAX_FILE_MIB	512
#define READ_SIZE	65536

/* A kernel at its address on the GPU. */
struct loaded {
	const struct gp_kernel *kernel;
	uint64_t start;
	/* The furthest end of this one and of all that start before it. */
	uint64_t reach;
};

struct known_address {
	uint64_t address;
	/* Its kernel is NULL if none has the address. */
	struct gpuperf_place place;
};

struct gp_code {
	char *list;
	struct gp_notices *notices;
	bool tried;
	struct gp_failure failure;
	struct gp_code_file *files;
	size_t nr_files;
	struct loaded *loaded;
	size_t nr_loaded;
	/* A search tree of every address that was asked for. */
	void *known;
};

int gp_code_new(const char *list, struct gp_notices *notices, struct gp_code **out)
{
	struct gp_code *code = calloc(1, sizeof(*code));

	if (code)
		code->list = strdup(list);
	if (!code || !code->list) {
		free(code);
		return gp_no_memory();
	}
	code->notices = notices;
	*out = code;
	return 0;
}

static int read_whole_file(struct gp_code_file *file)
{
	int err = 0, fd = open(file->path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	struct gp_writer data = { 0 };
	ssize_t got = fd < 0 ? -1 : 1;

	while (got > 0 && data.used <= (size_t)MAX_FILE_MIB << 20 &&
	       gp_writer_reserve(&data, READ_SIZE + 1)) {
		got = TEMP_FAILURE_RETRY(read(fd, data.data + data.used, READ_SIZE));
		data.used += MAX(got, 0);
		data.data[data.used] = '\0';
	}
	if (got < 0)
		err = gp_fail(errno, "cannot read %s: %m", file->path);
	else if (got)
		err = gp_writer_status(&data) ?:
		      gp_fail(EFBIG,
			      "%s is larger than %d MiB; INTEL_SHADER_DUMP_FILTER makes a dump smaller",
			      file->path, MAX_FILE_MIB);
	if (fd >= 0)
		close(fd);
	file->data = data.data;
	file->size = data.used;
	return err;
}

/* A file is named once for each of its kernels, and read once. */
static int find_file(struct gp_code *code, const char *path, struct gp_code_file **found)
{
	struct gp_code_file *file;
	int err;

	for (size_t i = 0; i < code->nr_files; i++) {
		*found = &code->files[i];
		if (!strcmp((*found)->path, path))
			return 0;
	}
	if (!gp_extend(&code->files, code->nr_files))
		return gp_no_memory();

	file = &code->files[code->nr_files++];
	*file = (struct gp_code_file){ strdup(path) };
	*found = file;
	err = file->path ? read_whole_file(file) : gp_no_memory();
	return err ?: gp_is_elf_or_debug_data(file) ? gp_elf_read(file) : gp_dump_read(file);
}

static int load_kernel(struct gp_code *code, const struct gp_code_file *file,
		       const struct gp_kernel *kernel, uint64_t start)
{
	if (file->nr_elves && !kernel->scopes)
		gp_notice_add(code->notices,
			      "%s has no debug information, and so no source lines; compile it with -g",
			      file->path);
	if (!gp_extend(&code->loaded, code->nr_loaded))
		return gp_no_memory();
	code->loaded[code->nr_loaded++] = (struct loaded){ kernel, start };
	return 0;
}

static int ask_for_kernel(const struct gp_code_file *file, const char *fault)
{
	char names[256] = "";

	if (file->nr_kernels == 1 && !fault)
		return gp_fail(EINVAL, "%s does not say where it was loaded; name it as %s@ADDRESS",
			       file->path, file->path);
	for (size_t i = 0; i < file->nr_kernels; i++)
		gp_names_append(names, sizeof(names), file->kernels[i].name);
	return gp_fail(EINVAL, "%s %s; name it as %s@KERNEL=ADDRESS for each that ran of %s",
		       file->path, fault ?: "does not say where its kernels were loaded",
		       file->path, names);
}

static int load_as_given(struct gp_code *code, const struct gp_code_file *file)
{
	int err = 0;

	for (size_t i = 0; !err && i < file->nr_kernels; i++) {
		const struct gp_kernel *kernel = &file->kernels[i];

		err = file->nr_elves && !kernel->start ? ask_for_kernel(file, NULL) :
		      load_kernel(code, file, kernel, kernel->start);
	}
	return err;
}

/* @where is "ADDRESS" or "KERNEL=ADDRESS". */
static int load_at(struct gp_code *code, const struct gp_code_file *file, char *where)
{
	char *end, *equals = strrchr(where, '='), *number = equals ? equals + 1 : where;
	uint64_t address;

	if (!file->nr_elves)
		return gp_fail(EINVAL, "%s has its own addresses; leave out '@%s'", file->path,
			       where);
	/* Addresses are always printed in hexadecimal, with or without the 0x. */
	errno = 0;
	address = strtoull(number, &end, 16);
	if (!isxdigit((unsigned char)*number) || *end || errno || address % 8)
		return gp_fail(EINVAL,
			       "'%s' is no load address, which is a hexadecimal number of bytes and a multiple of 8",
			       number);
	if (!equals && file->nr_kernels > 1)
		return ask_for_kernel(file, "has several kernels");

	if (equals)
		*equals = '\0';
	for (size_t i = 0; i < file->nr_kernels; i++)
		if (!equals || !strcmp(file->kernels[i].name, where))
			return load_kernel(code, file, &file->kernels[i], (uint32_t)address);
	return ask_for_kernel(file, "has no such kernel");
}

static int load_item(struct gp_code *code, char *item)
{
	char *at = access(item, F_OK) ? strrchr(item, '@') : NULL;
	struct gp_code_file *file;

	if (at)
		*at = '\0';
	return find_file(code, item, &file) ?:
	       at ? load_at(code, file, at + 1) : load_as_given(code, file);
}

static int lower_start_first(const void *left, const void *right)
{
	const struct loaded *a = left, *b = right;

	return (a->start > b->start) - (a->start < b->start);
}

static int load_list(struct gp_code *code)
{
	/* A file may have a comma in its name. */
	const char *separators = access(code->list, F_OK) ? "," : "";
	uint64_t reach = 0;
	int err = 0;

	for (char *item, *rest = code->list; !err && (item = strsep(&rest, separators));)
		err = *item ? load_item(code, item) : 0;
	if (err || !code->nr_loaded)
		return err ?: gp_fail(EINVAL, "query.code names no file");

	qsort(code->loaded, code->nr_loaded, sizeof(*code->loaded), lower_start_first);
	for (size_t i = 0; i < code->nr_loaded; i++) {
		reach = MAX(reach, code->loaded[i].start + code->loaded[i].kernel->size);
		code->loaded[i].reach = reach;
	}
	return 0;
}

int gp_code_load(struct gp_code *code)
{
	if (!code->tried)
		gp_failure_keep(&code->failure, load_list(code));
	code->tried = true;
	return gp_failure_raise(&code->failure);
}

static bool holds_address(const struct loaded *loaded, uint64_t address)
{
	return address - loaded->start < loaded->kernel->size &&
	       (!loaded->kernel->lines || gp_dump_find(loaded->kernel, address));
}

/* Memory is used again once a shader is freed, and nothing tells which of the two then ran. */
static const struct loaded *find_loaded(struct gp_code *code, uint64_t address)
{
	size_t low = 0, high = code->nr_loaded;
	const struct loaded *found = NULL;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (code->loaded[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	while (low-- && code->loaded[low].reach > address) {
		const struct loaded *loaded = &code->loaded[low];

		if (!holds_address(loaded, address))
			continue;
		if (found && (found->start != loaded->start ||
			      found->kernel->size != loaded->kernel->size ||
			      strcmp(found->kernel->name, loaded->kernel->name) != 0)) {
			gp_notice_add(code->notices,
				      "%s and %s were loaded at the same addresses, which are left unnamed; give only the one that ran",
				      loaded->kernel->name, found->kernel->name);
			return NULL;
		}
		found = loaded;
	}
	return found;
}

static int describe_address(struct gp_code *code, struct known_address *known)
{
	const struct loaded *loaded = find_loaded(code, known->address);
	struct gpuperf_place *place = &known->place;
	const struct gp_kernel *kernel;

	if (!loaded)
		return 0;
	kernel = loaded->kernel;
	place->kernel = kernel->name;
	place->offset = known->address - loaded->start;
	if (!kernel->lines)
		return gp_dwarf_describe(kernel->scopes, kernel->dwarf_start + place->offset,
					 place);
	place->instruction = gp_dump_instruction(gp_dump_find(kernel, known->address));
	return place->instruction ? 0 : gp_no_memory();
}

static int compare_addresses(const void *left, const void *right)
{
	const struct known_address *a = left, *b = right;

	return (a->address > b->address) - (a->address < b->address);
}

int gp_code_find(struct gp_code *code, uint64_t address, const struct gpuperf_place **place)
{
	void **node = (void **)tfind(&(struct known_address){ address }, &code->known,
				     compare_addresses);
	struct known_address *known = node ? *node : calloc(1, sizeof(*known));
	int err = 0;

	if (!known)
		return gp_no_memory();
	if (!node) {
		known->address = address;
		if (!tsearch(known, &code->known, compare_addresses)) {
			free(known);
			return gp_no_memory();
		}
		err = describe_address(code, known);
	}
	*place = known->place.kernel ? &known->place : NULL;
	return err;
}

static void free_known_address(void *known)
{
	gp_place_release(&((struct known_address *)known)->place);
	free(known);
}

void gp_code_free(struct gp_code *code)
{
	if (!code)
		return;

	tdestroy(code->known, free_known_address);
	for (struct gp_code_file *file = code->files; code->nr_files--; file++) {
		for (size_t i = 0; i < file->nr_kernels; i++) {
			free(file->kernels[i].name);
			free(file->kernels[i].lines);
		}
		gp_elf_close(file);
		free(file->kernels);
		free(file->data);
		free(file->path);
	}
	free(code->files);
	free(code->loaded);
	free(code->list);
	free(code);
}
