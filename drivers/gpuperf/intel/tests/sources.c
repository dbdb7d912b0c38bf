// SPDX-License-Identifier: GPL-2.0-only
/*
 * The back end exports nothing for tests, so as a module they have their own
 * copy of the files that touch no hardware.
 */
#ifdef MODULE
#include "intel/fuses.c"
#include "intel/landing.c"
#include "intel/layout.c"
#include "intel/oa_config.c"
#endif
