/* SPDX-License-Identifier: MIT */
#ifndef LIB_BASE_LOAD_H
#define LIB_BASE_LOAD_H

#include <endian.h>
#include <stdint.h>
#include <string.h>

/* A little-endian number of up to 8 bytes, at any alignment. */
static __always_inline uint64_t gp_load(const uint8_t *bytes, size_t size)
{
	uint64_t value = 0;

	memcpy(&value, bytes, size);
	return le64toh(value);
}

#endif /* LIB_BASE_LOAD_H */
