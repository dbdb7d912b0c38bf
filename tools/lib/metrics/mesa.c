// SPDX-License-Identifier: MIT
/* The dialect of Mesa's and IGT's metric files, which recordings also use. */

#include <string.h>

#include "reader.h"

static int start_set(struct gp_reader *reader, const char **attributes)
{
	const char *format = gp_attribute(attributes, "oa_format");
	int err;

	err = gp_reader_check_chip(reader, gp_attribute(attributes, "chipset")) ?:
	      gp_reader_open_set(reader, gp_attribute(attributes, "symbol_name"),
				 gp_attribute(attributes, "name"),
				 gp_attribute(attributes, "hw_config_guid"));
	if (err)
		return err;

	reader->def->builtin = gp_is_word(gp_attribute(attributes, "builtin"), "true");
	reader->def->wide = gp_is_word(gp_attribute(attributes, "wide"), "true");
	reader->def->format = gp_reader_format(reader, format);
	if (!reader->def->format)
		return gp_reader_fail(reader, EINVAL, "this GPU has no report format '%s'",
				      format ?: "default");
	return 0;
}

static int add_counter(struct gp_reader *reader, const char **attributes)
{
	const char *type = gp_attribute(attributes, "data_type");
	struct gp_counter counter = { .line = gp_reader_line(reader) };

	counter.real = gp_is_word(type, "float") || gp_is_word(type, "double");
	if (!counter.real && !gp_is_word(type, "uint64") && !gp_is_word(type, "uint32") &&
	    !gp_is_word(type, "bool32"))
		return gp_reader_fail(reader, EINVAL, "data_type is '%s', not uint64 or float",
				      type ?: "");

	for (int i = 0; i < GP_TEXTS; i++)
		counter.text[i] = gp_attribute(attributes, gp_text_attributes[i]);
	return gp_definition_add(reader->def, &counter);
}

static int add_register(struct gp_reader *reader, const char **attributes)
{
	struct gpuperf_register entry;
	int err = gp_reader_register(reader, gp_attribute(attributes, "address"),
				     gp_attribute(attributes, "value"), &entry);

	if (err || reader->skip_registers)
		return err;
	return gp_definition_add_register(reader->def, entry.offset, entry.value);
}

int gp_mesa_start(struct gp_reader *reader, const char *element, const char **attributes)
{
	int ret;

	if (!strcmp(element, "set"))
		return start_set(reader, attributes);
	if (!reader->def || reader->def->lenient)
		return 0;
	if (!strcmp(element, "register"))
		return add_register(reader, attributes);
	if (!strcmp(element, "counter"))
		return add_counter(reader, attributes);
	if (strcmp(element, "register_config") != 0)
		return 0;

	ret = gp_reader_condition(reader, gp_attribute(attributes, "availability"));
	reader->skip_registers = !ret;
	return ret < 0 ? ret : 0;
}
