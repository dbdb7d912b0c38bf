/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GPUPERF_AMD_CHIPS_H
#define GPUPERF_AMD_CHIPS_H

#include <linux/types.h>

#define SPM_MAX_SES	6
#define SPM_SAS_PER_SE	2
#define SPM_TICK_MHZ	100

enum spm_gfx { GFX10, GFX10_3, GFX11, GFX11_5, GFX12, SPM_NR_GFX };

/**
 * struct spm_field - bits of one register
 * @reg: the register
 * @mask: the bits
 */
struct spm_field {
	u32 reg;
	u32 mask;
};

/**
 * struct spm_mux_ram - one kind of muxsel RAM
 * @addr: its address register
 * @data: its data register
 * @max_lines: the longest segment that it can describe
 */
struct spm_mux_ram {
	u32 addr;
	u32 data;
	u32 max_lines;
};

/**
 * struct spm_generation - what the chips of one graphics version share
 * @gfx: its column in the block tables
 * @ip_version: &gpuperf_device_info.ip_version
 * @stages: its &enum gpuperf_stage bits, which are also the hardware's
 * @clock: the upper half of the reference clock; the lower half follows it
 * @user_sa_disable: firmware's mask of disabled shader arrays; 0 if there is none
 * @user_array_config: firmware's mask of disabled workgroup processors
 * @mc_cntl: the register that names the ring's address space
 * @segment_size: RLC_SPM_PERFMON_SEGMENT_SIZE
 * @global_mux: the global segment's RAM
 * @se_mux: each shader engine's RAM
 * @max_lines: the longest sample
 * @clock_on: bits that keep the counters' clocks running
 * @sqg_events: bits that send wave events to the sequencer's counters
 * @pointer_unit: bytes in one step of the write pointer
 * @packed: GFX10's sample: each segment has its own length, and muxsels have
 *	the instance on top. Otherwise all engines' segments are as long as the longest
 * @global_pads: the global segment counts among those when finding the longest
 * @has_wrptr: the write pointer survives a reset, and has to be rewound
 * @has_sqg_ctrl: SQG has a stage mask apart from SQ's
 * @can_stop: the stop state is safe. On GFX10 it kills SQ counters until reboot
 * @stop_when_sampling: older firmware must be stopped in its sampling state
 * @clear_sq_counters: selecting an SQ_WGP event does not clear its counter
 */
struct spm_generation {
	enum spm_gfx gfx;
	u32 ip_version;
	u32 stages;
	u32 clock;
	u32 user_sa_disable;
	u32 user_array_config;
	u32 mc_cntl;
	u32 segment_size;
	struct spm_mux_ram global_mux;
	struct spm_mux_ram se_mux;
	u32 max_lines;
	struct spm_field clock_on;
	struct spm_field sqg_events;
	u32 pointer_unit;
	bool packed;
	bool global_pads;
	bool has_wrptr;
	bool has_sqg_ctrl;
	bool can_stop;
	bool stop_when_sampling;
	bool clear_sq_counters;
};

/**
 * struct spm_chip - one die, with nothing fused off
 * @name: &gpuperf_device_info.platform
 * @gen: its generation
 * @device_ids: its PCI ids, ended by 0
 * @max_mhz: highest shader clock
 * @ses: shader engines
 * @wgps: workgroup processors in each shader array
 * @wgps_above: how many of them lie on the first side of the SPI
 * @rbs: render back ends in each shader array
 * @gl2as: L2 arbiters
 * @gl2cs: L2 slices, and as many memory interfaces
 * @sdmas: copy engines that can stream
 * @overruns: at a wrap, lines that belong at the ring's start can land past its end
 * @last_events: blocks whose last event differs from the generation's
 * @last_events.block: an &enum gpuperf_block, or 0
 * @last_events.event: its last event
 */
struct spm_chip {
	const char *name;
	const struct spm_generation *gen;
	const u16 *device_ids;
	u16 max_mhz;
	u8 ses;
	u8 wgps;
	u8 wgps_above;
	u8 rbs;
	u8 gl2as;
	u8 gl2cs;
	u8 sdmas;
	bool overruns;
	struct {
		u16 block;
		u16 event;
	} last_events[2];
};

const struct spm_chip *spm_chip_find(u16 device_id);

#endif /* GPUPERF_AMD_CHIPS_H */
