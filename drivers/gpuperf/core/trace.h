/* SPDX-License-Identifier: GPL-2.0-only */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM gpuperf

#if !defined(GPUPERF_CORE_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define GPUPERF_CORE_TRACE_H

#include <linux/gpuperf.h>
#include <linux/tracepoint.h>

TRACE_EVENT(gpuperf_config,
	    TP_PROTO(u32 device, const struct gpuperf_config *config, int error),
	    TP_ARGS(device, config, error),
	    TP_STRUCT__entry(__field(u32, device)
			     __field(u32, unit)
			     __field(u64, period_ns)
			     __field(u32, entries)
			     __field(u32, generation)
			     __field(int, error)
			     __field(u32, reason)
			     __field(int, index)),
	    TP_fast_assign(__entry->device = device;
			   __entry->unit = config->unit;
			   __entry->period_ns = config->period_ns;
			   __entry->entries = config->nr_entries;
			   __entry->generation = config->generation;
			   __entry->error = error;
			   __entry->reason = config->refusal.reason;
			   __entry->index = config->refusal.index;),
	    TP_printk("device=%u unit=%#x period_ns=%llu entries=%u generation=%u error=%d reason=%u index=%d",
		      __entry->device, __entry->unit, __entry->period_ns, __entry->entries,
		      __entry->generation, __entry->error, __entry->reason, __entry->index));

TRACE_EVENT(gpuperf_drain,
	    TP_PROTO(u32 device, u32 unit, u32 cause, u32 reports, u64 seq),
	    TP_ARGS(device, unit, cause, reports, seq),
	    TP_STRUCT__entry(__field(u32, device)
			     __field(u32, unit)
			     __field(u32, cause)
			     __field(u32, reports)
			     __field(u64, head)),
	    TP_fast_assign(__entry->device = device;
			   __entry->unit = unit;
			   __entry->cause = cause;
			   __entry->reports = reports;
			   __entry->head = seq;),
	    TP_printk("device=%u unit=%#x cause=%s reports=%u head=%llu",
		      __entry->device, __entry->unit,
		      __print_symbolic(__entry->cause, { 0, "timer" }, { 1, "interrupt" },
				       { 2, "reader" }, { 3, "flush" }, { 4, "stop" }),
		      __entry->reports, __entry->head));

TRACE_EVENT(gpuperf_gap,
	    TP_PROTO(u32 device, u32 unit, u32 cause, u64 missed),
	    TP_ARGS(device, unit, cause, missed),
	    TP_STRUCT__entry(__field(u32, device)
			     __field(u32, unit)
			     __field(u32, cause)
			     __field(u64, missed)),
	    TP_fast_assign(__entry->device = device;
			   __entry->unit = unit;
			   __entry->cause = cause;
			   __entry->missed = missed;),
	    TP_printk("device=%u unit=%#x cause=%#x missed=%llu",
		      __entry->device, __entry->unit, __entry->cause, __entry->missed));

TRACE_EVENT(gpuperf_loss,
	    TP_PROTO(u32 device, u32 unit, u64 lost),
	    TP_ARGS(device, unit, lost),
	    TP_STRUCT__entry(__field(u32, device)
			     __field(u32, unit)
			     __field(u64, lost)),
	    TP_fast_assign(__entry->device = device;
			   __entry->unit = unit;
			   __entry->lost = lost;),
	    TP_printk("device=%u unit=%#x lost=%llu", __entry->device, __entry->unit,
		      __entry->lost));

#endif /* GPUPERF_CORE_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH core
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
