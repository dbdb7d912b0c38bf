// SPDX-License-Identifier: GPL-2.0-only
/* Linked into every cmocka program, so that "scripts/test -t" can pick one of its tests. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

static void __attribute__((constructor)) pick_test(void)
{
	cmocka_set_test_filter(getenv("GPUPERF_TEST"));
}
