// SPDX-License-Identifier: GPL-2.0-only
/* -device gpuperf,model=MODEL: a PCI Express GPU whose registers are the model's. */
#include "device.h"

#include "hw/pci/msi.h"
#include "hw/pci/pcie.h"
#include "hw/qdev-properties.h"
#include "qapi/error.h"
#include "qemu/module.h"
#include "qemu/units.h"

#define VENDOR_AMD		0x1002
#define AMD_REGISTER_BAR	5

/* Firmware says here where Intel's page table is in memory. That is the BAR's upper half. */
#define INTEL_GSM_BASE		0x108100
#define INTEL_TABLE_OFFSET	(8 * MiB)

/* Configuration space, laid out as on an Intel GPU. */
#define INTEL_GRAPHICS_CONTROL	0x50
#define  INTEL_TABLE_IS_8_MIB	0xc0
#define EXPRESS_CAPABILITY	0x70
#define MSI_CAPABILITY		0xac

static bool is_powered(struct gpu *gpu)
{
	if (gpu->off)
		gpu_violation(gpu, "register access while its owner has it powered off");
	return !gpu->off;
}

static uint64_t bar_read(void *opaque, hwaddr offset, unsigned int size)
{
	struct gpu *gpu = opaque;
	u64 value;

	if (gfx_is_owner_access(gpu))
		return gfx_bar_read(gpu->gfx, offset, size);
	if (!is_powered(gpu))
		return ~0ULL;
	if (offset == INTEL_GSM_BASE || offset == INTEL_GSM_BASE + 4)
		return (pci_get_bar_addr(&gpu->pci, 0) + INTEL_TABLE_OFFSET) >> offset % 8 * 8;

	gpu_catch_up(gpu);
	value = size == 8 ? model_read64(gpu->model, offset) : model_read32(gpu->model, offset);
	gpu_schedule(gpu);
	return value;
}

static void bar_write(void *opaque, hwaddr offset, uint64_t value, unsigned int size)
{
	struct gpu *gpu = opaque;

	if (gfx_is_owner_access(gpu)) {
		gfx_bar_write(gpu->gfx, offset, value, size);
		return;
	}
	if (!is_powered(gpu))
		return;

	gpu_catch_up(gpu);
	if (size == 8)
		model_write64(gpu->model, offset, value);
	else
		model_write32(gpu->model, offset, value);
	gpu_schedule(gpu);
}

static const MemoryRegionOps bar_ops = {
	.read = bar_read,
	.write = bar_write,
	.endianness = DEVICE_LITTLE_ENDIAN,
	.valid = { .min_access_size = 4, .max_access_size = 8 },
	.impl = { .min_access_size = 4, .max_access_size = 8 },
};

static void add_registers(struct gpu *gpu)
{
	const struct model_identity *id = model_identity(gpu->model);
	u8 *config = gpu->pci.config;

	pci_config_set_vendor_id(config, id->vendor_id);
	pci_config_set_device_id(config, id->device_id);
	pci_config_set_revision(config, id->revision);
	memory_region_init_io(&gpu->registers, OBJECT(gpu), &bar_ops, gpu, "gpuperf-registers",
			      id->mmio_size);
	if (id->vendor_id == VENDOR_AMD) {
		pci_register_bar(&gpu->pci, AMD_REGISTER_BAR, 0, &gpu->registers);
		return;
	}
	pci_register_bar(&gpu->pci, 0, PCI_BASE_ADDRESS_MEM_TYPE_64, &gpu->registers);
	pci_set_word(config + INTEL_GRAPHICS_CONTROL, INTEL_TABLE_IS_8_MIB);
}

static bool apply_settings(struct gpu *gpu, Error **errp)
{
	g_auto(GStrv) words = g_strsplit(gpu->spec, ",", 0);

	for (char **setting = words + 1; *setting; setting++) {
		enum model_status status = model_set(gpu->model, *setting);

		if (status != MODEL_OK) {
			error_setg(errp, "%s: %s", *setting, model_status_text(status));
			return false;
		}
	}
	return true;
}

/*
 * A real graphics driver must find the settings in the property applied. Otherwise
 * the guest applies them, as it does those that come later.
 */
static void realize(PCIDevice *pci, Error **errp)
{
	struct gpu *gpu = container_of(pci, struct gpu, pci);

	g_autoptr(GString) names = g_string_new(NULL);

	gpu->name = g_strndup(gpu->spec ?: "", gpu->spec ? strcspn(gpu->spec, ",") : 0);
	if (!model_size(gpu->name)) {
		for (unsigned int i = 0; model_name(i); i++)
			g_string_append_printf(names, " %s", model_name(i));
		error_setg(errp, "there is no model '%s'; the models are%s", gpu->name, names->str);
		return;
	}
	if (gpu->owner) {
		gpu->gfx = gfx_create(gpu, errp);
		if (!gpu->gfx)
			return;
	}
	if (msi_init(pci, MSI_CAPABILITY, 1, true, false, errp))
		return;

	pcie_endpoint_cap_init(pci, EXPRESS_CAPABILITY);
	gpu->timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, gpu_tick, gpu);
	gpu->pages = g_hash_table_new(NULL, NULL);
	gpu_renew(gpu, 0, false);
	if (gpu->gfx) {
		gfx_lose_power(gpu->gfx);
		if (!apply_settings(gpu, errp))
			return;
	}
	add_registers(gpu);
	gpu_add_mailbox(gpu);
	gpu_prepare_sleep(gpu);
}

static void unrealize(PCIDevice *pci)
{
	struct gpu *gpu = container_of(pci, struct gpu, pci);

	gpu_lose_power(gpu, "still sampling when it was unplugged");
	if (gpu->gfx)
		gfx_destroy(gpu->gfx);
	timer_free(gpu->timer);
	g_hash_table_destroy(gpu->pages);
	g_free(gpu->model);
	g_free(gpu->name);
	pcie_cap_exit(pci);
	msi_uninit(pci);
}

/* Waking from suspend to RAM resets every device. The first reset must spare the settings. */
static void reset(DeviceState *device)
{
	struct gpu *gpu = container_of(PCI_DEVICE(device), struct gpu, pci);

	if (gpu->started)
		gpu_lose_power(gpu, "still sampling when the machine slept or restarted");
	gpu->started = true;
}

static void write_config(PCIDevice *pci, uint32_t address, uint32_t value, int size)
{
	struct gpu *gpu = container_of(pci, struct gpu, pci);

	pci_default_write_config(pci, address, value, size);
	if (gpu->gfx)
		gfx_config_written(gpu->gfx);
}

static Property properties[] = {
	DEFINE_PROP_STRING("model", struct gpu, spec),
	DEFINE_PROP_STRING("owner", struct gpu, owner),
	DEFINE_PROP_END_OF_LIST()
};

/* The subsystem ids stay QEMU's, by which the driver knows that this is no GPU. */
static void class_init(ObjectClass *class, void *data)
{
	PCIDeviceClass *pci = PCI_DEVICE_CLASS(class);
	DeviceClass *device = DEVICE_CLASS(class);

	pci->realize = realize;
	pci->exit = unrealize;
	pci->config_write = write_config;
	pci->class_id = PCI_CLASS_DISPLAY_OTHER;
	device->desc = "gpuperf's register-level model of a GPU";
	device->reset = reset;
	device_class_set_props(device, properties);
}

static void register_type(void)
{
	static InterfaceInfo interfaces[] = { { INTERFACE_PCIE_DEVICE }, { } };
	static const TypeInfo info = {
		.name = "gpuperf",
		.parent = TYPE_PCI_DEVICE,
		.instance_size = sizeof(struct gpu),
		.class_init = class_init,
		.interfaces = interfaces,
	};

	type_register_static(&info);
}

type_init(register_type)
