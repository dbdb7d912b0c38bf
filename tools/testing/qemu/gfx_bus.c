// SPDX-License-Identifier: GPL-2.0-only
/* The graphics driver's side of the PCI function: registers, the aperture and power states. */
#include "gfx.h"

#include "hw/core/cpu.h"
#include "qapi/error.h"

#define APERTURE_BAR		2
#define APERTURE_SIZE		(256 * MiB)
#define POWER_CAPABILITY	0xd0
#define POWER_VERSION		3
#define POWER_D3HOT		3

/* xe writes here four times before each read. */
#define DUMMY_REGISTER		0x130030

/*
 * Both drivers use one BAR, so only the program counter tells them apart. While
 * it runs translated code, QEMU keeps just the page of that up to date.
 */
bool gfx_is_owner_access(struct gpu *gpu)
{
	vaddr pc;

	if (!gpu->gfx)
		return false;

	pc = current_cpu ? CPU_GET_CLASS(current_cpu)->get_pc(current_cpu) : 0;
	return pc < gpu->code_start || pc >= gpu->code_end;
}

u64 gfx_bar_read(struct gfx *gfx, u32 offset, unsigned int size)
{
	u64 value;

	if (offset >= GFX_GGTT_OFFSET)
		return model_owner_read64(gfx->gpu->model, offset & ~7) >> offset % 8 * 8;

	gpu_catch_up(gfx->gpu);
	value = gfx_read(gfx, offset);
	if (size == 8)
		value |= (u64)gfx_read(gfx, offset + 4) << 32;
	gpu_schedule(gfx->gpu);
	return value;
}

static void write_entry(struct gfx *gfx, u32 offset, u64 value, unsigned int size)
{
	struct model *model = gfx->gpu->model;
	u64 entry = model_owner_read64(model, offset & ~7);

	model_owner_write64(model, offset & ~7, deposit64(entry, offset % 8 * 8, size * 8, value));
}

void gfx_bar_write(struct gfx *gfx, u32 offset, u64 value, unsigned int size)
{
	if (offset == DUMMY_REGISTER)
		return;

	gpu_catch_up(gfx->gpu);
	if (offset >= GFX_GGTT_OFFSET) {
		write_entry(gfx, offset, value, size);
		return;
	}
	gfx_write(gfx, offset, value);
	if (size == 8)
		gfx_write(gfx, offset + 4, value >> 32);
	engines_run_due(gfx);
}

/* No fence register tiles the aperture, so it shows each buffer as it lies in memory. */
static uint64_t aperture_read(void *gfx, hwaddr offset, unsigned int size)
{
	u64 value = 0;

	gfx_load(gfx, GFX_GGTT, offset, &value, size);
	return value;
}

static void aperture_write(void *gfx, hwaddr offset, uint64_t value, unsigned int size)
{
	gfx_store(gfx, GFX_GGTT, offset, &value, size);
}

static const MemoryRegionOps aperture_ops = {
	.read = aperture_read,
	.write = aperture_write,
	.endianness = DEVICE_LITTLE_ENDIAN,
	.valid = { .min_access_size = 1, .max_access_size = 8, .unaligned = true },
	.impl = { .min_access_size = 1, .max_access_size = 8, .unaligned = true },
};

/*
 * In D3hot the counters lose their programming. The GGTT and the GuC keep their
 * state, since i915 restores neither after a runtime suspend.
 */
void gfx_config_written(struct gfx *gfx)
{
	struct gpu *gpu = gfx->gpu;
	u16 control = pci_get_word(gpu->pci.config + POWER_CAPABILITY + PCI_PM_CTRL);
	bool off = (control & PCI_PM_CTRL_STATE_MASK) == POWER_D3HOT;

	if (off && !gpu->off) {
		gpu_catch_up(gpu);
		gpu_require_stopped(gpu, "still sampling when its owner powered it off");
		model_set(gpu->model, "reset");
	}
	gpu->off = off;
}

void gfx_add_to_function(struct gfx *gfx)
{
	PCIDevice *pci = &gfx->gpu->pci;

	memory_region_init_io(&gfx->aperture, OBJECT(pci), &aperture_ops, gfx, "gpuperf-aperture",
			      APERTURE_SIZE);
	pci_register_bar(pci, APERTURE_BAR,
			 PCI_BASE_ADDRESS_MEM_TYPE_64 | PCI_BASE_ADDRESS_MEM_PREFETCH,
			 &gfx->aperture);

	pci_add_capability(pci, PCI_CAP_ID_PM, POWER_CAPABILITY, PCI_PM_SIZEOF, &error_abort);
	pci_set_word(pci->config + POWER_CAPABILITY + PCI_PM_PMC, POWER_VERSION);
	pci_set_word(pci->config + POWER_CAPABILITY + PCI_PM_CTRL, PCI_PM_CTRL_NO_SOFT_RESET);
	pci_set_word(pci->wmask + POWER_CAPABILITY + PCI_PM_CTRL, PCI_PM_CTRL_STATE_MASK);
}
