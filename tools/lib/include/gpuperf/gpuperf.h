/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_GPUPERF_H
#define LIBGPUPERF_GPUPERF_H

#include <gpuperf/analysis.h>
#include <gpuperf/collector.h>
#include <gpuperf/device.h>
#include <gpuperf/diff.h>
#include <gpuperf/error.h>
#include <gpuperf/export.h>
#include <gpuperf/live.h>
#include <gpuperf/metrics.h>
#include <gpuperf/monitor.h>
#include <gpuperf/output.h>
#include <gpuperf/pci.h>
#include <gpuperf/recording.h>
#include <gpuperf/regions.h>
#include <gpuperf/sink.h>
#include <gpuperf/source.h>
#include <gpuperf/stall.h>
#include <gpuperf/stream.h>
#include <gpuperf/summary.h>
#include <gpuperf/text.h>

#endif /* LIBGPUPERF_GPUPERF_H */
