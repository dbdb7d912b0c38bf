/* SPDX-License-Identifier: MIT */
#ifndef LIB_BASE_ARRAY_H
#define LIB_BASE_ARRAY_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define GP_COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline bool gp_extend_bytes(void *pointer, size_t count, size_t size)
{
	void *array;

	/* The room doubles, so the count alone tells when it is used up. */
	if (count & (count - 1))
		return true;

	memcpy(&array, pointer, sizeof(array));
	array = reallocarray(array, count ? 2 * count : 1, size);
	if (array)
		memcpy(pointer, &array, sizeof(array));
	return array;
}

/* Make room in *@array, which starts as NULL and has @count items, for one more. */
#define gp_extend(array, count) ({ \
	__auto_type array_ = (array); \
	gp_extend_bytes(array_, count, sizeof(**array_)); \
})

#endif /* LIB_BASE_ARRAY_H */
