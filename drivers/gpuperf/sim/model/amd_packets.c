// SPDX-License-Identifier: GPL-2.0-only
/* The command processor: the PM4 packets that a profiler sends to AMD's graphics queue. */
#include "amd.h"

#define PACKET_TYPE3		3
#define ONE_WORD_NOP		0xffff1000
#define RESET_FILTER_CAM	MODEL_BIT(2)

#define INDIRECT_BUFFER		0x3f
#define CHAIN_VALID		(MODEL_BIT(20) | MODEL_BIT(23))
#define MAX_CHAINS		16
#define FETCH_WORDS		8

#define SH_BASE			0xb000
#define COMPUTE_ENABLE		0xb82c

/* WRITE_DATA's control word. */
#define WRITE_TO_ONE_ADDRESS	MODEL_BIT(16)
#define WRITE_CONFIRM		MODEL_BIT(20)

/* Where WRITE_DATA and COPY_DATA take a value from, and put it. */
enum place {
	PLACE_REGISTER = 0,
	PLACE_COUNTERS = 4,
	PLACE_IMMEDIATE = 5,
};

enum event {
	CS_PARTIAL_FLUSH = 0x07,
	VS_PARTIAL_FLUSH = 0x0f,
	PS_PARTIAL_FLUSH = 0x10,
	PERFCOUNTER_START = 0x17,
	PERFCOUNTER_STOP = 0x18,
};

/* What is left of a job: at @words, or if that is NULL, in the GPU's memory. */
struct buffer {
	const u32 *words;
	u64 address;
	u32 left;
	u32 chains;
};

/* A packet: its header, and the @count words that follow that. */
struct packet {
	u32 header;
	const u32 *body;
	u32 count;
};

static void refuse_packet(struct amd *amd, const struct packet *packet, const char *rule)
{
	model_violation(&amd->m, rule, packet->header, packet->body[0]);
}

static void set_uconfig_registers(struct amd *amd, const struct packet *packet)
{
	u32 offset = AMD_UCONFIG_BASE + model_bits(packet->body[0], 15, 0) * 4;

	for (u32 i = 1; i < packet->count; i++, offset += 4)
		amd_packet_write(amd, offset, packet->body[i],
				 packet->header & RESET_FILTER_CAM ? AMD_DIRECT : AMD_FILTERED);
}

static void set_shader_registers(struct amd *amd, const struct packet *packet)
{
	if (packet->count != 2 || SH_BASE + packet->body[0] * 4 != COMPUTE_ENABLE) {
		refuse_packet(amd, packet, "write to a shader register that is no profiler's");
		return;
	}
	amd->regs[AMD_COMPUTE_ENABLE] = packet->body[1];
	amd->compute_shut = !(packet->body[1] & 1);
}

static void write_data(struct amd *amd, const struct packet *packet)
{
	u32 control = packet->body[0], offset = packet->body[1] * 4;

	if (model_bits(control, 11, 8) != PLACE_REGISTER || !(control & WRITE_CONFIRM)) {
		refuse_packet(amd, packet, "WRITE_DATA other than to a register, confirmed");
		return;
	}
	for (u32 i = 3; i < packet->count; i++, offset += control & WRITE_TO_ONE_ADDRESS ? 0 : 4)
		amd_packet_write(amd, offset, packet->body[i], AMD_DIRECT);
}

static void copy_data(struct amd *amd, const struct packet *packet)
{
	u32 from = model_bits(packet->body[0], 3, 0), to = model_bits(packet->body[0], 11, 8);

	if (from != PLACE_IMMEDIATE || (to != PLACE_REGISTER && to != PLACE_COUNTERS))
		refuse_packet(amd, packet, "COPY_DATA that is not of a value to a register");
	else
		amd_packet_write(amd, packet->body[3] * 4, packet->body[1],
				 to == PLACE_COUNTERS ? AMD_PRIVILEGED : AMD_DIRECT);
}

void amd_stop_event(struct amd *amd)
{
	amd->knobs.window = 0;
	amd->cb_stuck |= amd->chip->generation == AMD_GFX11;
}

static void write_event(struct amd *amd, const struct packet *packet)
{
	u32 index = model_bits(packet->body[0], 11, 8);

	switch (model_bits(packet->body[0], 5, 0)) {
	case CS_PARTIAL_FLUSH:
	case VS_PARTIAL_FLUSH:
	case PS_PARTIAL_FLUSH:
		if (index != 4)
			refuse_packet(amd, packet, "partial flush whose event index is not 4");
		break;
	case PERFCOUNTER_START:
		amd->knobs.window = 1;
		break;
	case PERFCOUNTER_STOP:
		amd_stop_event(amd);
		break;
	default:
		refuse_packet(amd, packet, "unknown event");
	}
}

/* Those with nothing to run wait for work to end, or flush caches. The model has neither. */
static const struct opcode {
	u8 code;
	u16 min_count, max_count;
	void (*run)(struct amd *amd, const struct packet *packet);
} opcodes[] = {
	{ 0x10, 1, AMD_MAX_PACKET },	/* NOP */
	{ 0x28, 2, 2 },		/* CONTEXT_CONTROL */
	{ 0x37, 4, AMD_MAX_PACKET, write_data },
	{ 0x3c, 6, 6 },		/* WAIT_REG_MEM */
	{ INDIRECT_BUFFER, 3, 3 },
	{ 0x40, 5, 5, copy_data },
	{ 0x42, 1, 1 },		/* PFP_SYNC_ME */
	{ 0x46, 1, 1, write_event },
	{ 0x58, 7, 7 },		/* ACQUIRE_MEM */
	{ 0x76, 2, AMD_MAX_PACKET, set_shader_registers },
	{ 0x79, 2, AMD_MAX_PACKET, set_uconfig_registers },
};

static const struct opcode *find_opcode(u32 header)
{
	for (unsigned int i = 0; i < MODEL_COUNT(opcodes); i++)
		if (header >> 30 == PACKET_TYPE3 && opcodes[i].code == model_bits(header, 15, 8))
			return &opcodes[i];
	return NULL;
}

static bool fetch_words(struct amd *amd, struct buffer *buffer, u32 *to, u32 count)
{
	const struct model_env *env = &amd->m.env;
	u32 size = count * sizeof(u32);

	buffer->left -= count;
	if (buffer->words) {
		__builtin_memcpy(to, buffer->words, size);
		buffer->words += count;
		return true;
	}
	for (u32 done = 0, part; done < size; done += part, buffer->address += part) {
		part = model_page_part(buffer->address, size - done);
		if (!env->gpu_read ||
		    !env->gpu_read(env->context, buffer->address, (u8 *)to + done, part)) {
			model_violation(&amd->m, "packets in an unmapped page", buffer->address, 0);
			return false;
		}
	}
	return true;
}

/* Goes on in another buffer, and never comes back. */
static bool follow_chain(struct amd *amd, const struct packet *packet, struct buffer *buffer)
{
	u64 address = (u64)packet->body[1] << 32 | packet->body[0];
	u32 control = packet->body[2], count = model_bits(control, 19, 0);

	if (buffer->left || (control & CHAIN_VALID) != CHAIN_VALID || count % FETCH_WORDS ||
	    address % (FETCH_WORDS * sizeof(u32)) || buffer->chains++ == MAX_CHAINS) {
		refuse_packet(amd, packet, "INDIRECT_BUFFER that is not a last, aligned chain");
		return false;
	}
	buffer->words = NULL;
	buffer->address = model_in_space(amd->knobs.job_space, address);
	buffer->left = count;
	return true;
}

/* Returns false if the queue would hang on the packet. */
static bool run_packet(struct amd *amd, struct buffer *buffer)
{
	struct packet packet = { .body = amd->packet };
	const struct opcode *opcode;

	if (!fetch_words(amd, buffer, &packet.header, 1))
		return false;
	if (packet.header == ONE_WORD_NOP)
		return true;

	packet.count = model_bits(packet.header, 29, 16) + 1;
	opcode = find_opcode(packet.header);
	if (!opcode || packet.count > buffer->left || packet.count < opcode->min_count ||
	    packet.count > opcode->max_count) {
		model_violation(&amd->m, "unknown packet, or one of the wrong length", buffer->left,
				packet.header);
		return false;
	}
	if (!fetch_words(amd, buffer, amd->packet, packet.count))
		return false;
	if (opcode->code == INDIRECT_BUFFER)
		return follow_chain(amd, &packet, buffer);
	if (opcode->run)
		opcode->run(amd, &packet);
	return true;
}

/* A job wakes a core that is powered down, for as long as it runs. */
void amd_run_packets(struct model *m, const u32 *words, u32 count)
{
	struct buffer buffer = { .words = words, .left = count };
	struct amd *amd = to_amd(m);

	while (buffer.left && run_packet(amd, &buffer))
		;
	if (amd->regs[AMD_GFX_INDEX] != AMD_BROADCAST && !amd->index_foreign)
		model_violation(m, "job that leaves GRBM_GFX_INDEX off broadcast", 0,
				amd->regs[AMD_GFX_INDEX]);
	amd->truth.jobs++;
	amd->plan.stale = true;
}
