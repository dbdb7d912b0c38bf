// SPDX-License-Identifier: GPL-2.0-only
/* The batches, which are the same for both drivers. */
#include <glob.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#include "client.h"

/* A command's header holds its length in dwords, less two. */
#define MI(opcode, dwords)		((opcode) << 23 | ((dwords) - 2))
#define MI_ARB_CHECK			(0x05 << 23)
#define MI_ARB_OFF			(0x08 << 23)
#define MI_MATH(operations)		MI(0x1a, (operations) + 1)
#define MI_STORE_DATA_IMM		MI(0x20, 4)
#define MI_LOAD_REGISTER_IMM		MI(0x22, 3)
#define MI_STORE_REGISTER_MEM		MI(0x24, 4)
#define MI_LOAD_REGISTER_REG		MI(0x2a, 3)
#define MI_BATCH_BUFFER_START		(MI(0x31, 3) | 1 << 8)
/* Ends the batch unless the word in memory is greater than the one in the command. */
#define MI_CONDITIONAL_BATCH_BUFFER_END	(MI(0x36, 4) | 1 << 21)

/* The register, or the source of a copy, is relative to the engine. */
#define OF_ENGINE			(1 << 19)
#define FROM_ENGINE			(1 << 18)

#define CTX_TIMESTAMP			0x3a8
#define GPR(n)				(0x600 + 8 * (n))

#define ALU(opcode, first, second)	((opcode) << 20 | (first) << 10 | (second))
#define ALU_LOAD_A(gpr)			ALU(0x080, 0x20, gpr)
#define ALU_LOAD_B(gpr)			ALU(0x080, 0x21, gpr)
#define ALU_SUB				ALU(0x101, 0, 0)
#define ALU_STORE_INVERSE(gpr)		ALU(0x580, gpr, 0x31)

/* The word that a batch writes is past its commands. Addresses take two dwords. */
#define RESULT				(CLIENT_BATCH_SIZE / 8)
#define ADDRESS(dword)			(CLIENT_BATCH_ADDRESS + 4 * (dword))

#define PATIENCE_MS			60000

enum { GPR_START, GPR_NOW };

static int open_render_node(const char *node)
{
	glob_t nodes;
	int fd;

	node = node ?: "/dev/dri/renderD*";
	stream_require(!glob(node, 0, NULL, &nodes), node, __FILE__, __LINE__);
	fd = open(*nodes.gl_pathv, O_RDWR | O_CLOEXEC);
	stream_require(fd >= 0, *nodes.gl_pathv, __FILE__, __LINE__);
	globfree(&nodes);
	return fd;
}

void client_open(struct client *client, const char *node)
{
	char name[8] = "";
	struct drm_version version = { .name_len = sizeof(name) - 1, .name = name };
	struct drm_syncobj_create syncobj = {};

	*client = (struct client){ .fd = open_render_node(node) };
	CLIENT_IOCTL(client, DRM_IOCTL_VERSION, &version);
	client->driver = strcmp(name, client_xe.name) ? &client_i915 : &client_xe;
	REQUIRE(!strcmp(name, client->driver->name));

	CLIENT_IOCTL(client, DRM_IOCTL_SYNCOBJ_CREATE, &syncobj);
	client->syncobj = syncobj.handle;
	client->batch = mmap(NULL, CLIENT_BATCH_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED,
			     client->fd, client->driver->create(client));
	REQUIRE(client->batch != MAP_FAILED);
}

void client_close(struct client *client)
{
	munmap(client->batch, CLIENT_BATCH_SIZE);
	close(client->fd);
}

void client_wait(struct client *client)
{
	struct drm_syncobj_wait wait = {
		.handles = (uintptr_t)&client->syncobj,
		.count_handles = 1,
		.timeout_nsec = INT64_MAX,
	};

	CLIENT_IOCTL(client, DRM_IOCTL_SYNCOBJ_WAIT, &wait);
}

/* The context's timestamp starts at 0, and stands still while another context runs. */
__u64 client_run(struct client *client, __u64 ns)
{
	__u32 ticks = ns * client->timestamp_hz / SIM_SECOND;
	const __u32 loop[] = {
		MI_ARB_CHECK,
		MI_LOAD_REGISTER_IMM | OF_ENGINE, GPR(GPR_START), client->timestamp,
		MI_LOAD_REGISTER_REG | OF_ENGINE | FROM_ENGINE, CTX_TIMESTAMP, GPR(GPR_NOW),
		MI_MATH(4), ALU_LOAD_A(GPR_NOW), ALU_LOAD_B(GPR_START), ALU_SUB,
		ALU_STORE_INVERSE(GPR_NOW),
		MI_STORE_REGISTER_MEM | OF_ENGINE, GPR(GPR_NOW), ADDRESS(RESULT), 0,
		MI_CONDITIONAL_BATCH_BUFFER_END, ~ticks, ADDRESS(RESULT), 0,
		MI_BATCH_BUFFER_START, ADDRESS(0), 0,
	};

	client->batch[RESULT] = ~0U;
	memcpy(client->batch, loop, sizeof(loop));
	client->driver->submit(client);
	client_wait(client);
	/* A batch that the driver killed signals too. */
	REQUIRE(~client->batch[RESULT] >= ticks);
	ticks = ~client->batch[RESULT];
	client->timestamp += ticks;
	return ticks * SIM_SECOND / client->timestamp_hz;
}

void client_hang(struct client *client)
{
	static const __u32 loop[] = {
		MI_ARB_OFF,
		MI_STORE_DATA_IMM, ADDRESS(RESULT), 0, 1,
		MI_BATCH_BUFFER_START, ADDRESS(0), 0,
	};

	client->batch[RESULT] = 0;
	memcpy(client->batch, loop, sizeof(loop));
	client->driver->submit(client);
	for (int ms = 0; !__atomic_load_n(&client->batch[RESULT], __ATOMIC_RELAXED); ms++) {
		REQUIRE(ms < PATIENCE_MS);
		usleep(1000);
	}
}
