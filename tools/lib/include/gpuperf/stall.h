/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_STALL_H
#define LIBGPUPERF_STALL_H

#include <gpuperf/source.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GPUPERF_STALL_REASONS (GPUPERF_STALL_TDR + 1)

struct gpuperf_stalls;

/* The hardware counts its instruction pointer in steps of this many bytes. */
#define GPUPERF_STALL_IP_BYTES 8

/**
 * struct gpuperf_place - what lies at an address; valid until its analysis is freed
 * @kernel: the kernel's name, or a shader's stage and hash
 * @offset: bytes from the kernel's start
 * @instruction: its disassembly, or NULL
 * @file: the source file, or NULL
 * @line: with a @file, the line in it
 * @function: the function of that line, or NULL
 * @caller: if that was inlined, the place of the call; else NULL
 */
struct gpuperf_place {
	const char *kernel;
	uint64_t offset;
	const char *instruction;
	const char *file;
	uint32_t line;
	const char *function;
	const struct gpuperf_place *caller;
};

/**
 * struct gpuperf_hotspot - the EU stall samples at one instruction
 * @ip: the instruction pointer, as the hardware gives it
 * @total: the sum of @counts
 * @counts: samples by &enum gpuperf_stall_reason
 * @address: @ip in bytes, as Mesa's and Intel's disassembly have it
 * @place: with &gpuperf_query.code, what lies there; NULL if that is not known
 */
struct gpuperf_hotspot {
	uint64_t ip;
	uint64_t total;
	uint64_t counts[GPUPERF_STALL_REASONS];
	uint64_t address;
	const struct gpuperf_place *place;
};

/**
 * struct gpuperf_profile - EU stall samples by address
 * @hotspots: hottest first, and then by address
 * @nr_hotspots: their count
 * @total: the samples at all of them
 * @reasons: a bit for each &enum gpuperf_stall_reason that the format has
 * @counts: @total by reason
 * @kernels: with &gpuperf_query.code, the sums by kernel, hottest first; else NULL. Each
 *	has the address and place of its hottest instruction. One with no place holds the rest
 * @nr_kernels: their count
 * @lines: likewise by source line, leaving out what has none
 * @nr_lines: their count
 */
struct gpuperf_profile {
	const struct gpuperf_hotspot *hotspots;
	size_t nr_hotspots;
	uint64_t total;
	uint32_t reasons;
	uint64_t counts[GPUPERF_STALL_REASONS];
	const struct gpuperf_hotspot *kernels;
	size_t nr_kernels;
	const struct gpuperf_hotspot *lines;
	size_t nr_lines;
};

/**
 * gpuperf_stall_name() - name a stall reason
 * @reason: an &enum gpuperf_stall_reason
 *
 * Return: a word such as "sbid", or NULL if there is no such reason.
 */
const char *gpuperf_stall_name(unsigned int reason);

/**
 * gpuperf_stall_meaning() - explain a stall reason
 * @reason: an &enum gpuperf_stall_reason
 *
 * Return: a few words on what the thread was doing, or NULL if there is no such reason.
 */
const char *gpuperf_stall_meaning(unsigned int reason);

/**
 * gpuperf_stalls_new() - start summing EU stall records by address
 * @format: their layout
 * @stalls: set to the sums
 *
 * An analysis does this by itself for the stall units of its source.
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_stalls_new(const struct gpuperf_format *format, struct gpuperf_stalls **stalls);

/**
 * gpuperf_stalls_add() - add records
 * @stalls: the sums
 * @records: the first raw record
 * @stride: bytes from one to the next
 * @count: how many
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_stalls_add(struct gpuperf_stalls *stalls, const void *records, size_t stride,
		       size_t count);

/**
 * gpuperf_stalls_take() - take the sums, and start again from nothing
 * @stalls: the sums
 *
 * Return: the profile, valid until the next call with @stalls.
 */
const struct gpuperf_profile *gpuperf_stalls_take(struct gpuperf_stalls *stalls);

/**
 * gpuperf_stalls_free() - free the sums
 * @stalls: the sums, or NULL
 */
void gpuperf_stalls_free(struct gpuperf_stalls *stalls);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_STALL_H */
