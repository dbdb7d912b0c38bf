/* SPDX-License-Identifier: MIT */
#ifndef LIB_BASE_SIZED_H
#define LIB_BASE_SIZED_H

#include <stdint.h>
#include <string.h>

#include "error.h"

/* Copy a caller's structure that starts with its own size, from an older or a newer header. */
static inline int gp_copy_sized(void *to, size_t size, const void *from, const char *name)
{
	uint32_t given = *(const uint32_t *)from;

	if (given < 2 * sizeof(given))
		return gp_fail(EINVAL, "set the size field to sizeof(struct %s)", name);
	for (size_t i = size; i < given; i++)
		if (((const char *)from)[i])
			return gp_fail(E2BIG, "struct %s uses fields that this library lacks",
				       name);

	memset(to, 0, size);
	memcpy(to, from, given < size ? given : size);
	return 0;
}

#endif /* LIB_BASE_SIZED_H */
