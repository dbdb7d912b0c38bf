/* SPDX-License-Identifier: MIT */
#ifndef LIB_CAPTURE_BACKENDS_I915_I915_H
#define LIB_CAPTURE_BACKENDS_I915_I915_H

#include <i915_drm.h>

#include "capture/backends/stock/stock.h"

/* These are newer than the i915_drm.h of Debian 12. */
#define GP_I915_PARAM_OA_FREQUENCY	57
#define GP_I915_PROP_ENGINE_CLASS	9
#define GP_I915_PROP_ENGINE_INSTANCE	10
#define GP_I915_FORMAT_A24U40		12
#define GP_I915_FORMAT_MPEC8U64		13
#define GP_I915_FORMAT_MPEC8U32		14

/* The revision of the stream interface that has the media unit. */
#define GP_I915_MEDIA_REVISION		7

extern const struct gp_stock_driver gp_i915_driver;

#endif /* LIB_CAPTURE_BACKENDS_I915_I915_H */
