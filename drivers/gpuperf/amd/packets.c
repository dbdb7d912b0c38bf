// SPDX-License-Identifier: GPL-2.0-only
/*
 * A program as PM4 packets for the graphics queue, and the gate in front of them.
 *
 * User space submits only the gate: one fetch that chains to the packets. So a single
 * store takes a job back, however late it is submitted or run.
 */
#include <asm/barrier.h>
#include <linux/kernel.h>

#include "packets.h"
#include "regs.h"

#define PACKET(opcode, words)	(0xc0000000 | ((words) - 1) << 16 | (opcode) << 8)
#define PADDING			0xffff1000

#define OP_NOP			0x10
#define OP_WRITE_DATA		0x37
#define   WRITE_ONE_ADDRESS	BIT(16)
#define   WRITE_CONFIRM		BIT(20)
#define OP_INDIRECT_BUFFER	0x3f
#define   IB_CHAIN		BIT(20)
#define   IB_VALID		BIT(23)
#define OP_COPY_DATA		0x40
#define   COPY_IMMEDIATE	5
#define   COPY_TO_PERF		(4 << 8)
#define OP_EVENT_WRITE		0x46
#define   CS_PARTIAL_FLUSH	0x407
#define   PS_PARTIAL_FLUSH	0x410
#define   PERFCOUNTER_START	0x017
#define OP_SET_SH_REG		0x76
#define   SH_BASE		0x0b000
#define OP_SET_UCONFIG_REG	0x79
#define   UCONFIG_BASE		0x30000
#define   RESET_FILTER_CAM	BIT(2)

#define LINE_WORDS		(SPM_LINE_SIZE / sizeof(u32))
/* A chain has to be the last packet of its buffer. */
#define GATE_HEADER		(SPM_FETCH_WORDS - 4)

/**
 * struct packet_buffer - packets being built
 * @words: room for them, or NULL to count them only
 * @count: words so far
 */
struct packet_buffer {
	__le32 *words;
	u32 count;
};

static void put_word(struct packet_buffer *buffer, u32 word)
{
	if (buffer->words)
		buffer->words[buffer->count] = cpu_to_le32(word);
	buffer->count++;
}

static void put_event(struct packet_buffer *buffer, u32 event)
{
	put_word(buffer, PACKET(OP_EVENT_WRITE, 1));
	put_word(buffer, event);
}

/*
 * The command processor drops a value that it wrote to the same register before. It knows
 * neither of the index nor of our stop by MMIO, so every write bypasses that filter.
 */
static void put_uconfig_write(struct packet_buffer *buffer, u32 reg, u32 value)
{
	put_word(buffer, PACKET(OP_SET_UCONFIG_REG, 2) | RESET_FILTER_CAM);
	put_word(buffer, (reg - UCONFIG_BASE) / sizeof(u32));
	put_word(buffer, value);
}

/* For GFX10's copy engines, whose selects lie outside the user's registers. */
static void put_perf_write(struct packet_buffer *buffer, u32 reg, u32 value)
{
	put_word(buffer, PACKET(OP_COPY_DATA, 5));
	put_word(buffer, COPY_IMMEDIATE | COPY_TO_PERF);
	put_word(buffer, value);
	put_word(buffer, 0);
	put_word(buffer, reg / sizeof(u32));
	put_word(buffer, 0);
}

static void put_muxsel_line(struct packet_buffer *buffer, const struct spm_write *line)
{
	put_word(buffer, PACKET(OP_WRITE_DATA, 3 + LINE_WORDS));
	put_word(buffer, WRITE_ONE_ADDRESS | WRITE_CONFIRM);
	put_word(buffer, line->reg / sizeof(u32));
	put_word(buffer, 0);
	for (u32 i = 0; i < LINE_WORDS; i++)
		put_word(buffer, line[i].value);
}

/* Returns how many writes of the list the packet stands for. */
static u32 put_writes(struct packet_buffer *buffer, const struct spm_generation *gen,
		      const struct spm_write *write)
{
	if (write->reg == gen->global_mux.data || write->reg == gen->se_mux.data) {
		put_muxsel_line(buffer, write);
		return LINE_WORDS;
	}
	if (write->reg < UCONFIG_BASE)
		put_perf_write(buffer, write->reg, write->value);
	else
		put_uconfig_write(buffer, write->reg, write->value);
	return 1;
}

static void put_program(struct packet_buffer *buffer, const struct spm_program *program)
{
	const struct spm_write *write = program->writes, *end = write + program->nr_writes;

	while (write < end) {
		u32 index = write->index;

		put_uconfig_write(buffer, GRBM_GFX_INDEX, index);
		while (write < end && write->index == index)
			write += put_writes(buffer, program->gpu->chip->gen, write);
	}
	put_uconfig_write(buffer, GRBM_GFX_INDEX, INDEX_BROADCAST);
}

static void put_window_opening(struct packet_buffer *buffer)
{
	put_event(buffer, PERFCOUNTER_START);
	put_word(buffer, PACKET(OP_SET_SH_REG, 2));
	put_word(buffer, (COMPUTE_PERFCOUNT_ENABLE - SH_BASE) / sizeof(u32));
	put_word(buffer, 1);
}

/**
 * spm_packets_build() - encode a job that programs the unit and starts it
 * @program: built, for a GPU with &spm_gpu.by_job
 * @words: room for the job, or NULL to count it only
 *
 * Return: its length in words, a multiple of %SPM_FETCH_WORDS.
 */
u32 spm_packets_build(const struct spm_program *program, __le32 *words)
{
	struct packet_buffer buffer = { words };

	put_event(&buffer, PS_PARTIAL_FLUSH);
	put_event(&buffer, CS_PARTIAL_FLUSH);
	put_program(&buffer, program);
	put_uconfig_write(&buffer, CP_PERFMON_CNTL, CP_PERFMON_SPM_START);
	put_window_opening(&buffer);
	while (buffer.count % SPM_FETCH_WORDS)
		put_word(&buffer, PADDING);
	return buffer.count;
}

/**
 * spm_gate_open() - make a gate lead to a job
 * @gate: %SPM_FETCH_WORDS words
 * @address: the GPU's address of the job, which is complete
 * @nr_words: its length
 */
void spm_gate_open(__le32 *gate, u64 address, u32 nr_words)
{
	struct packet_buffer buffer = { gate };

	while (buffer.count < GATE_HEADER)
		put_word(&buffer, PADDING);
	put_word(&buffer, PACKET(OP_NOP, 3));
	put_word(&buffer, lower_32_bits(address));
	put_word(&buffer, upper_32_bits(address));
	put_word(&buffer, nr_words | IB_CHAIN | IB_VALID);

	/* The GPU must not see the gate open before it sees all that lies behind it. */
	wmb();
	WRITE_ONCE(gate[GATE_HEADER], cpu_to_le32(PACKET(OP_INDIRECT_BUFFER, 3)));
}

/**
 * spm_gate_shut() - make a gate do nothing
 * @gate: opened before. A job that has passed it already runs on
 */
void spm_gate_shut(__le32 *gate)
{
	WRITE_ONCE(gate[GATE_HEADER], cpu_to_le32(PACKET(OP_NOP, 3)));
	/* Shut it before looking for fences: a job submitted after that look finds it shut. */
	mb();
}
