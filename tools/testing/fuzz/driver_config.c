// SPDX-License-Identifier: GPL-2.0-only
/*
 * The config ioctl, given any bytes. A refusal must touch no register, and what
 * is accepted must run on the model with no violation.
 */

#include <assert.h>
#include <ctype.h>
#include <stdint.h>
#include <string.h>

#include "native/native.h"

/* Small fields, so that mutation finds valid values. The entries follow. */
struct request {
	uint8_t model;
	uint8_t unit;
	uint8_t format;
	uint8_t flags;
	uint8_t clock;
	uint8_t stages;
	uint8_t ring_shift;
	uint8_t period_shift;
	uint32_t period;
	uint32_t threshold;
	uint8_t deadline_shift;
	uint8_t label_length;
	uint8_t label_byte;
	uint8_t oddity;
	int32_t odd_value;
};

static const char *const models[] = {
	"tgl", "dg2", "pvc", "mtl", "lnl", "bmg", "ptl", "navi10", "navi21,se_mask=0xd", "navi31",
	"navi48",
};

#define NR_MODELS (sizeof(models) / sizeof(*models))

#define HOUR_NS	3600000000000ULL

/* Most values of these fields are refused, so a request sets one at most. */
static void add_oddity(struct gpuperf_config *config, const struct request *request)
{
	switch (request->oddity % 16) {
	case 1:
		config->ring_size += request->odd_value;
		break;
	case 2:
		config->ring_fd = request->odd_value;
		break;
	case 3:
		config->owner_fd = request->odd_value;
		break;
	case 4:
		config->ring_address = request->odd_value;
		break;
	case 5:
		config->wakeup.reserved = request->odd_value;
		break;
	}
}

/* No native unit takes handles. */
static void check_accepted(const struct gpuperf_config *config)
{
	assert(config->ring_size && !(config->ring_size & (config->ring_size - 1)));
	assert(!(config->flags & GPUPERF_CONFIG_HANDLES) && !config->wakeup.reserved);
	assert(!config->ring_fd && !config->owner_fd && !config->ring_address);
	assert(memchr(config->label, 0, sizeof(config->label)));
	for (const char *at = config->label; *at; at++)
		assert(!iscntrl((unsigned char)*at));
}

static void run_briefly(struct native_gpu *gpu, struct file *file, struct gpuperf_config *config)
{
	static char records[1 << 17];
	struct gpuperf_config applied = { .size = sizeof(applied) };
	__u64 deadline = config->wakeup.deadline_ns;
	ssize_t size;

	config->flags &= ~GPUPERF_CONFIG_VALIDATE;
	assert(!native_ioctl(file, GPUPERF_IOC_CONFIG, config));
	assert(!native_ioctl(file, GPUPERF_IOC_GET_CONFIG, &applied));
	assert(applied.wakeup.deadline_ns == (deadline < HOUR_NS ? deadline : HOUR_NS));
	assert(!strcmp(applied.label, config->label));
	assert(!native_ioctl(file, GPUPERF_IOC_START, NULL));
	native_step(gpu, config->period_ns < 20000 ? 3 * config->period_ns : 60000);
	assert(!native_ioctl(file, GPUPERF_IOC_STOP, NULL));
	size = native_read(file, records, sizeof(records));
	assert(size >= 0 && size % config->record_size == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct native_gpu *gpus[NR_MODELS];
	struct gpuperf_unit_info unit = { .size = sizeof(unit) };
	struct gpuperf_config config = { .size = sizeof(config) };
	struct native_gpu *gpu;
	struct request request;
	struct file *file;
	__u64 accesses;
	long err;

	if (size < sizeof(request))
		return -1;
	memcpy(&request, data, sizeof(request));
	request.model %= NR_MODELS;
	if (!gpus[request.model])
		gpus[request.model] = native_create(models[request.model]);
	gpu = gpus[request.model];
	file = native_open(gpu);

	unit.index = request.unit % 8;
	config.unit = native_ioctl(file, GPUPERF_IOC_UNIT_INFO, &unit) ? request.unit : unit.id;
	config.flags = request.flags | GPUPERF_CONFIG_VALIDATE;
	config.format = request.format;
	config.clock = request.clock;
	config.stages = request.stages;
	config.ring_size = 0x20000U << request.ring_shift % 16;
	config.period_ns = (__u64)request.period << request.period_shift % 64;
	config.native_period = request.period;
	config.wakeup.threshold = request.threshold;
	config.wakeup.deadline_ns = (__u64)request.odd_value << request.deadline_shift % 64;
	memset(config.label, request.label_byte, request.label_length % (sizeof(config.label) + 1));
	add_oddity(&config, &request);
	config.entries = (uintptr_t)(data + sizeof(request));
	config.nr_entries = (size - sizeof(request)) / sizeof(struct gpuperf_register);

	accesses = native_get(gpu, "reads") + native_get(gpu, "writes");
	err = native_ioctl(file, GPUPERF_IOC_CONFIG, &config);
	assert(accesses == native_get(gpu, "reads") + native_get(gpu, "writes"));
	assert(!err == !config.refusal.reason);
	assert(config.refusal.index == GPUPERF_NO_INDEX ||
	       config.refusal.index < config.nr_entries);
	if (!err)
		check_accepted(&config);

	/* Larger rings take too long to clear, and teach nothing new. */
	if (!err && config.ring_size <= 0x40000 &&
	    GPUPERF_UNIT_TYPE(config.unit) != GPUPERF_UNIT_STALL)
		run_briefly(gpu, file, &config);
	native_close(file);
	return 0;
}
