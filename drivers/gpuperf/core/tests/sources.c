// SPDX-License-Identifier: GPL-2.0-only
/* The code under test. A module needs its own copy, since the driver exports none of it. */
#ifdef MODULE
#include "core/clock.c"
#include "core/ring.c"
#include "core/timeline.c"
#endif
