/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GPUPERF_AMD_PACKETS_H
#define GPUPERF_AMD_PACKETS_H

#include "program.h"

/* The graphics queue fetches this many words at a time. */
#define SPM_FETCH_WORDS		8

u32 spm_packets_build(const struct spm_program *program, __le32 *words);
void spm_gate_open(__le32 *gate, u64 address, u32 nr_words);
void spm_gate_shut(__le32 *gate);

#endif /* GPUPERF_AMD_PACKETS_H */
