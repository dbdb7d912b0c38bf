// SPDX-License-Identifier: GPL-2.0-only
#include <linux/spinlock.h>

class_spinlock_bh_t *probe;
