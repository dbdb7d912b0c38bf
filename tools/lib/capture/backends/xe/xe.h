/* SPDX-License-Identifier: MIT */
#ifndef LIB_CAPTURE_BACKENDS_XE_XE_H
#define LIB_CAPTURE_BACKENDS_XE_XE_H

#include "capture/backends/stock/stock.h"
#include "uapi.h"

extern const struct gp_stock_driver gp_xe_driver;

#endif /* LIB_CAPTURE_BACKENDS_XE_XE_H */
