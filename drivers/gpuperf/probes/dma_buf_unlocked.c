// SPDX-License-Identifier: GPL-2.0-only
#include <linux/dma-buf.h>

typeof(dma_buf_vmap_unlocked) *probe;
