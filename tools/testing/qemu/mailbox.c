// SPDX-License-Identifier: GPL-2.0-only
/* The side channel: knobs, truth, stepped time and the GPU's page table. */
#include "device.h"

#include "qapi/error.h"

static u64 get(struct gpu *gpu, char *text)
{
	g_autofree char *key = g_strdup(text);

	return model_get(gpu->model, key, text);
}

/* The graphics ring names an indirect buffer with this packet. */
static bool run_job(struct gpu *gpu, u64 address, u32 words)
{
	const u32 packet[] = { 0xc0023f00, address, address >> 32, words | BIT(20) | BIT(23) };

	return model_run_packets(gpu->model, packet, ARRAY_SIZE(packet));
}

static void map_pages(struct gpu *gpu, u64 range, u64 bus_address, bool present)
{
	for (u64 i = 0; i < range % MODEL_PAGE_SIZE; i++, bus_address += MODEL_PAGE_SIZE) {
		void *page = GSIZE_TO_POINTER(range / MODEL_PAGE_SIZE + i);

		if (present)
			g_hash_table_insert(gpu->pages, page, GSIZE_TO_POINTER(bus_address));
		else
			g_hash_table_remove(gpu->pages, page);
	}
}

static u64 execute(struct gpu *gpu, u64 command)
{
	char *text = memory_region_get_ram_ptr(&gpu->text);

	text[MAILBOX_TEXT_SIZE - 1] = '\0';
	switch (command) {
	case MAILBOX_NAME:
		return g_strlcpy(text, gpu->name, MAILBOX_TEXT_SIZE);
	case MAILBOX_RENEW:
		gpu_renew(gpu, gpu->arguments[0], gpu->arguments[1]);
		return 0;
	case MAILBOX_SET:
		return model_set(gpu->model, text);
	case MAILBOX_GET:
		return get(gpu, text);
	case MAILBOX_NEXT_EVENT:
		return model_next_event(gpu->model);
	case MAILBOX_ADVANCE:
		return model_advance(gpu->model, gpu->arguments[0]);
	case MAILBOX_INTERRUPT:
		return gpu_send_msi(gpu);
	case MAILBOX_MAP:
	case MAILBOX_UNMAP:
		map_pages(gpu, gpu->arguments[0], gpu->arguments[1], command == MAILBOX_MAP);
		return 0;
	case MAILBOX_JOB:
		return run_job(gpu, gpu->arguments[0], gpu->arguments[1]);
	case MAILBOX_POWER:
		gpu->off = !gpu->arguments[0];
		if (gpu->off)
			gpu_lose_power(gpu, "still sampling when its owner powered it off");
		return 0;
	case MAILBOX_CODE:
		gpu->code_start = QEMU_ALIGN_DOWN(gpu->arguments[0], MODEL_PAGE_SIZE);
		gpu->code_end = QEMU_ALIGN_UP(gpu->arguments[1], MODEL_PAGE_SIZE);
		return 0;
	default:
		gpu_violation(gpu, "unknown mailbox command");
		return 0;
	}
}

static uint64_t mailbox_read(void *opaque, hwaddr offset, unsigned int size)
{
	struct gpu *gpu = opaque;
	bool held = gpu->held;

	if (offset != MAILBOX_HELD)
		return gpu->result;

	gpu->held = false;
	return held;
}

static void mailbox_write(void *opaque, hwaddr offset, uint64_t value, unsigned int size)
{
	struct gpu *gpu = opaque;

	if (offset != MAILBOX_COMMAND) {
		gpu->arguments[offset == MAILBOX_ARGUMENT2] = value;
		return;
	}
	gpu_catch_up(gpu);
	gpu->result = execute(gpu, value);
	gpu_schedule(gpu);
}

static const MemoryRegionOps mailbox_ops = {
	.read = mailbox_read,
	.write = mailbox_write,
	.endianness = DEVICE_LITTLE_ENDIAN,
	.valid = { .min_access_size = 8, .max_access_size = 8 },
	.impl = { .min_access_size = 8, .max_access_size = 8 },
};

void gpu_add_mailbox(struct gpu *gpu)
{
	_Static_assert(MAILBOX_TEXT_SIZE >= MODEL_REPLY_SIZE, "a reply must fit");
	memory_region_init_io(&gpu->mailbox, OBJECT(gpu), &mailbox_ops, gpu, "gpuperf-mailbox",
			      MAILBOX_SIZE);
	memory_region_init_ram_nomigrate(&gpu->text, OBJECT(gpu), "gpuperf-text", MAILBOX_TEXT_SIZE,
					 &error_fatal);
	memory_region_add_subregion(&gpu->mailbox, MAILBOX_TEXT, &gpu->text);
	pci_register_bar(&gpu->pci, MAILBOX_BAR, PCI_BASE_ADDRESS_SPACE_MEMORY, &gpu->mailbox);
}
