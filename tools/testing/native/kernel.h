/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * As much of the kernel as it takes to run the driver's sources, unchanged, in
 * one user-space thread. The build puts this before each of them, and makes
 * the kernel's own headers empty.
 */
#ifndef NATIVE_KERNEL_H
#define NATIVE_KERNEL_H

#include "kernel/base.h"
#include "kernel/bits.h"
#include "kernel/sync.h"
#include "kernel/memory.h"
#include "kernel/device.h"

#endif
