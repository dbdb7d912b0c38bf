// SPDX-License-Identifier: MIT
/*
 * The kernels in what Intel's compilers write. A zebin has a section of code for each kernel.
 * The older kind of program has a section of debug data, which ocloc also saves as a ".dbg"
 * file, and that holds a small ELF file for each kernel.
 */

#include <gelf.h>

#include "base/array.h"
#include "base/error.h"
#include "base/load.h"
#include "kernel.h"

#define MACHINE_ZEBIN		205
#define MACHINE_KERNEL		182
#define SECTION_DEBUG_DATA	0xff000008

/* The bytes that each of a zebin's types of relocation fills, and from which bit on. */
static const struct {
	uint8_t size;
	uint8_t shift;
} relocations[] = { [1] = { 8, 0 }, [2] = { 4, 0 }, [3] = { 4, 32 } };

/* Debug data starts with seven words, the last a count. Each kernel starts with three sizes. */
#define DEBUG_DATA_MAGIC	"CTNI"
#define DEBUG_DATA_HEAD		28
#define KERNEL_HEAD		12

struct gp_open_elf {
	Elf *elf;
	struct gp_scopes *scopes;
};

static int refuse_damaged(const struct gp_code_file *file)
{
	return gp_fail(EINVAL, "%s is damaged or cut short; compile it again", file->path);
}

static int open_elf(struct gp_code_file *file, char *data, size_t size, GElf_Ehdr *head)
{
	Elf *elf;

	if (!gp_extend(&file->elves, file->nr_elves))
		return gp_no_memory();
	elf_version(EV_CURRENT);
	elf = elf_memory(data, size);
	file->elves[file->nr_elves++] = (struct gp_open_elf){ elf };
	return gelf_getehdr(elf, head) && elf_nextscn(elf, NULL) ? 0 : refuse_damaged(file);
}

/* Kernels that are not loaded all lie at 0, so tell them apart by their place in the file. */
static uint64_t address_in_dwarf(const GElf_Ehdr *head, const GElf_Shdr *section)
{
	return head->e_machine == MACHINE_ZEBIN && section->sh_flags & SHF_EXECINSTR &&
	       !section->sh_addr ? section->sh_offset : section->sh_addr;
}

static bool apply_relocation(Elf *elf, const GElf_Ehdr *head, Elf_Data *target, Elf_Data *symbols,
			     const GElf_Rela *change, bool addend_in_place)
{
	uint64_t type = GELF_R_TYPE(change->r_info), value;
	GElf_Shdr section;
	GElf_Sym symbol;
	uint8_t *place;

	if (type >= GP_COUNT(relocations) || !relocations[type].size)
		return true;
	if (change->r_offset > target->d_size ||
	    target->d_size - change->r_offset < relocations[type].size ||
	    !gelf_getsym(symbols, (int)GELF_R_SYM(change->r_info), &symbol))
		return false;
	if (!gelf_getshdr(elf_getscn(elf, symbol.st_shndx), &section))
		return true;
	/* A file that the runtime has placed is relocated already. */
	if (head->e_type == ET_EXEC)
		return true;

	place = (uint8_t *)target->d_buf + change->r_offset;
	value = address_in_dwarf(head, &section) + symbol.st_value + change->r_addend +
		(addend_in_place ? gp_load(place, relocations[type].size) : 0);
	value = htole64(value >> relocations[type].shift);
	memcpy(place, &value, relocations[type].size);
	return true;
}

/* libelf reads the headers in place, and trusts those that it has checked once. */
static bool overlaps_headers(Elf *elf, const GElf_Ehdr *head, size_t index)
{
	GElf_Shdr about;
	size_t count;

	if (elf_getshdrnum(elf, &count) || !gelf_getshdr(elf_getscn(elf, index), &about))
		return true;
	return about.sh_offset < gelf_fsize(elf, ELF_T_EHDR, 1, EV_CURRENT) ||
	       (about.sh_offset < head->e_shoff + gelf_fsize(elf, ELF_T_SHDR, count, EV_CURRENT) &&
		about.sh_offset + about.sh_size > head->e_shoff);
}

/* libdw relocates only for the processors that it knows. */
static bool relocate_section(Elf *elf, const GElf_Ehdr *head, Elf_Scn *list, const GElf_Shdr *about)
{
	Elf_Data *target = elf_getdata(elf_getscn(elf, about->sh_info), NULL);
	Elf_Data *symbols = elf_getdata(elf_getscn(elf, about->sh_link), NULL);
	Elf_Data *changes = elf_getdata(list, NULL);
	bool in_place = about->sh_type == SHT_REL;

	if (!target || !target->d_buf)
		return true;
	if (overlaps_headers(elf, head, about->sh_info))
		return false;

	for (int i = 0;; i++) {
		GElf_Rela change;
		GElf_Rel plain;

		if (in_place && gelf_getrel(changes, i, &plain))
			change = (GElf_Rela){ plain.r_offset, plain.r_info };
		else if (in_place || !gelf_getrela(changes, i, &change))
			break;
		if (!apply_relocation(elf, head, target, symbols, &change, in_place))
			return false;
	}
	return true;
}

/* The function that the kernel's first instruction belongs to, for a file that has no names. */
static char *name_from_dwarf(const struct gp_kernel *kernel)
{
	struct gpuperf_place place = { 0 };
	const struct gpuperf_place *outer = &place;
	char *name = NULL;

	if (!gp_dwarf_describe(kernel->scopes, kernel->dwarf_start, &place)) {
		while (outer->caller)
			outer = outer->caller;
		name = strdup(outer->function ?: "kernel");
	}
	gp_place_release(&place);
	return name;
}

static int add_kernels(struct gp_code_file *file, const GElf_Ehdr *head)
{
	struct gp_open_elf *open = &file->elves[file->nr_elves - 1];
	GElf_Shdr about;
	size_t names;
	Dwarf *dwarf;
	int err;

	for (Elf_Scn *at = NULL; (at = elf_nextscn(open->elf, at));)
		if (!gelf_getshdr(at, &about) ||
		    (head->e_machine == MACHINE_ZEBIN &&
		     (about.sh_type == SHT_REL || about.sh_type == SHT_RELA) &&
		     !relocate_section(open->elf, head, at, &about)))
			return refuse_damaged(file);
	if (elf_getshdrstrndx(open->elf, &names))
		return refuse_damaged(file);
	dwarf = dwarf_begin_elf(open->elf, DWARF_C_READ, NULL);
	err = dwarf ? gp_scopes_new(dwarf, file->path, &open->scopes) : 0;
	if (err)
		return err;

	for (Elf_Scn *at = NULL; (at = elf_nextscn(open->elf, at)) && gelf_getshdr(at, &about);) {
		const char *name = elf_strptr(open->elf, names, about.sh_name) ?: "";
		struct gp_kernel kernel = {
			/* The hardware gives an offset in a heap of 4 GiB. */
			.start = (uint32_t)about.sh_addr,
			.size = about.sh_size,
			.scopes = open->scopes,
			.dwarf_start = address_in_dwarf(head, &about),
		};

		if (!(about.sh_flags & SHF_EXECINSTR) || !about.sh_size)
			continue;
		if (gp_extend(&file->kernels, file->nr_kernels))
			kernel.name = strncmp(name, ".text.", 6) ? name_from_dwarf(&kernel) :
								   strdup(name + 6);
		if (!kernel.name)
			return gp_no_memory();
		file->kernels[file->nr_kernels++] = kernel;
	}
	return 0;
}

static int read_debug_data(struct gp_code_file *file, char *data, uint64_t size)
{
	uint64_t at = DEBUG_DATA_HEAD;
	int err = 0;

	if (size < at || memcmp(data, DEBUG_DATA_MAGIC, 4) != 0)
		return refuse_damaged(file);

	for (uint64_t left = gp_load((uint8_t *)data + at - 4, 4); !err && left; left--) {
		const uint8_t *sizes = (uint8_t *)data + at;
		size_t first = file->nr_kernels;
		uint64_t name_size, elf_size;
		GElf_Ehdr head;
		char *name;

		if (at + KERNEL_HEAD > size)
			return refuse_damaged(file);
		name = data + at + KERNEL_HEAD;
		name_size = gp_load(sizes, 4);
		elf_size = gp_load(sizes + 4, 4);
		at += KERNEL_HEAD + name_size + elf_size + gp_load(sizes + 8, 4);
		if (at > size)
			return refuse_damaged(file);
		if (!elf_size)
			continue;

		err = open_elf(file, name + name_size, elf_size, &head) ?: add_kernels(file, &head);
		/* This is the name that the program knows it by. */
		if (!err && file->nr_kernels > first) {
			free(file->kernels[first].name);
			file->kernels[first].name = strndup(name, name_size);
			err = file->kernels[first].name ? 0 : gp_no_memory();
		}
	}
	return err;
}

static int read_elf(struct gp_code_file *file)
{
	GElf_Shdr about;
	GElf_Ehdr head;
	int err = open_elf(file, file->data, file->size, &head);

	if (err || head.e_machine == MACHINE_ZEBIN || head.e_machine == MACHINE_KERNEL)
		return err ?: add_kernels(file, &head);
	if (head.e_machine != EM_NONE)
		return gp_fail(EINVAL,
			       "%s is not for an Intel GPU; give the kernel's own file, as ocloc writes it",
			       file->path);

	for (Elf_Scn *at = NULL; (at = elf_nextscn(file->elves->elf, at));) {
		if (!gelf_getshdr(at, &about) || about.sh_type != SECTION_DEBUG_DATA)
			continue;
		if (about.sh_offset > file->size || about.sh_size > file->size - about.sh_offset)
			return refuse_damaged(file);
		return read_debug_data(file, file->data + about.sh_offset, about.sh_size);
	}
	return 0;
}

bool gp_is_elf_or_debug_data(const struct gp_code_file *file)
{
	return !strncmp(file->data, ELFMAG, SELFMAG) || !strncmp(file->data, DEBUG_DATA_MAGIC, 4);
}

int gp_elf_read(struct gp_code_file *file)
{
	int err = *file->data == ELFMAG0 ? read_elf(file) :
					   read_debug_data(file, file->data, file->size);

	if (err || file->nr_kernels)
		return err;
	return gp_fail(EINVAL, "%s holds no kernel with debug information; compile it with -g",
		       file->path);
}

void gp_elf_close(struct gp_code_file *file)
{
	for (size_t i = 0; i < file->nr_elves; i++) {
		gp_scopes_free(file->elves[i].scopes);
		elf_end(file->elves[i].elf);
	}
	free(file->elves);
}
