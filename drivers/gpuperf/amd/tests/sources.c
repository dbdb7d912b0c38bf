// SPDX-License-Identifier: GPL-2.0-only
/* The code under test. A module needs its own copy, since the driver exports none of it. */
#ifdef MODULE
#include "amd/blocks.c"
#include "amd/chips.c"
#include "amd/config.c"
#include "amd/layout.c"
#include "amd/packets.c"
#include "amd/program.c"
#include "amd/ring.c"
#endif
