// SPDX-License-Identifier: MIT
/* The dialect of Mesa's and IGT's metric files, which recordings also use. */

#include "common/c_locale.h"
#include "xml.h"

static int start_set(struct gp_xml *xml, const char **attributes)
{
	const char *format = gp_xml_attribute(attributes, "oa_format");
	const char *chip = gp_xml_attribute(attributes, "chipset");
	int err;

	err = gp_xml_check_chip(xml, chip) ?:
	      gp_xml_open_set(xml, gp_xml_attribute(attributes, "symbol_name"),
			      gp_xml_attribute(attributes, "name"),
			      gp_xml_attribute(attributes, "hw_config_guid"));
	if (err)
		return err;

	xml->def->other_events = gp_chip_has_other_events(xml->target.gpu, chip);
	xml->def->builtin = gp_is_word(gp_xml_attribute(attributes, "builtin"), "true");
	xml->def->wide = gp_is_word(gp_xml_attribute(attributes, "wide"), "true");
	xml->def->format = gp_xml_format(xml, format);
	if (!xml->def->format)
		return gp_xml_fail(xml, EINVAL, "this GPU has no report format '%s'",
				   format ?: "default");
	return gp_xml_set_condition(xml, gp_xml_attribute(attributes, "availability"));
}

static int add_counter(struct gp_xml *xml, const char **attributes)
{
	const char *type = gp_xml_attribute(attributes, "data_type");
	struct gp_counter counter = { .line = gp_xml_line(xml) };

	counter.real = gp_is_word(type, "float") || gp_is_word(type, "double");
	if (!counter.real && !gp_is_word(type, "uint64") && !gp_is_word(type, "uint32") &&
	    !gp_is_word(type, "bool32"))
		return gp_xml_fail(xml, EINVAL, "data_type is '%s', not uint64 or float",
				   type ?: "");

	for (int i = 0; i < GP_TEXTS; i++)
		counter.text[i] = gp_xml_attribute(attributes, gp_text_attributes[i]);
	return gp_definition_add(xml->def, &counter);
}

int gp_mesa_register(struct gp_xml *xml, const char **attributes, struct gpuperf_register *entry)
{
	return gp_xml_register(xml, gp_xml_attribute(attributes, "address"),
			       gp_xml_attribute(attributes, "value"), entry);
}

static int add_register(struct gp_xml *xml, const char **attributes)
{
	struct gpuperf_register entry;
	int err = gp_mesa_register(xml, attributes, &entry);

	if (err || xml->skip_registers)
		return err;
	return gp_definition_add_register(xml->def, entry.offset, entry.value);
}

static int start_registers(struct gp_xml *xml, const char **attributes)
{
	return gp_xml_register_condition(xml, gp_xml_attribute(attributes, "availability"));
}

/* MDAPI has neither, so these tell the dialects apart outside a set. */
bool gp_mesa_has_element(const char *element)
{
	return !gp_casecmp(element, "set") || !gp_casecmp(element, "counter");
}

int gp_mesa_start(struct gp_xml *xml, const char *element, const char **attributes)
{
	if (!gp_casecmp(element, "set"))
		return start_set(xml, attributes);
	if (!xml->def)
		return gp_xml_fail(xml, EINVAL, "a <%s> lies outside any <set>", element);
	if (!gp_casecmp(element, "register"))
		return add_register(xml, attributes);
	if (!gp_casecmp(element, "counter"))
		return add_counter(xml, attributes);
	if (!gp_casecmp(element, "register_config"))
		return start_registers(xml, attributes);

	if (!*xml->def->unknown_element)
		snprintf(xml->def->unknown_element, sizeof(xml->def->unknown_element), "%s",
			 element);
	return 0;
}
