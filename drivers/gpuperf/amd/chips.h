/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef GPUPERF_AMD_CHIPS_H
#define GPUPERF_AMD_CHIPS_H

#include <linux/types.h>

#define SPM_MAX_SES	6
#define SPM_MAX_SAS	2

#define GPUPERF_GC(major, minor, revision)	((major) << 16 | (minor) << 8 | (revision))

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
 * @unknown_die: why one of its dies that has no row is refused
 * @stages: its &enum gpuperf_stage bits, which are also the hardware's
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
	const char *unknown_die;
	u32 stages;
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
 * struct spm_last_event - a block whose last event differs from its generation's
 * @block: an &enum gpuperf_block; 0 ends a list
 * @event: its last event
 */
struct spm_last_event {
	u16 block;
	u16 event;
};

/**
 * struct spm_chip - one die, with nothing fused off
 * @name: &gpuperf_device_info.platform
 * @gc_version: the version of its graphics core, as by GPUPERF_GC()
 * @gen: its generation
 * @max_mhz: highest shader clock
 * @ses: shader engines
 * @sas: shader arrays in each engine
 * @wgps: workgroup processors in each array
 * @rbs: render back ends in each array
 * @gl2as: L2 arbiters; 0 if no source counts them, and then they are not offered
 * @gl2cs: L2 slices, and as many memory interfaces
 * @sdmas: copy engines that can stream
 * @wgps_above: where an array's processors lie on both sides of the SPI, those on the first
 * @apu: it shares the CPU's memory, and has no fabric interface of its own
 * @overruns: at a wrap, lines that belong at the ring's start can land past its end
 * @clock: the upper half of the reference clock; the lower half follows it
 * @tick_khz: the reference clock's rate
 * @last_events: a list, or NULL
 */
struct spm_chip {
	const char *name;
	u32 gc_version;
	const struct spm_generation *gen;
	u16 max_mhz;
	u8 ses;
	u8 sas;
	u8 wgps;
	u8 rbs;
	u8 gl2as;
	u8 gl2cs;
	u8 sdmas;
	u8 wgps_above;
	bool apu;
	bool overruns;
	u32 clock;
	u32 tick_khz;
	const struct spm_last_event *last_events;
};

/* Returns NULL, and a sentence in @why, for a die that is not known. */
const struct spm_chip *spm_chip_find(u32 gc_version, const char **why);

#endif /* GPUPERF_AMD_CHIPS_H */
