/* SPDX-License-Identifier: MIT */
#ifndef COMMON_ATTRIBUTE_H
#define COMMON_ATTRIBUTE_H

#include <stddef.h>

/* Both return 0 or a negative errno, and set no message. A value is read without its newline. */
__attribute__((format(__printf__, 3, 4)))
int gp_attribute_read(char *value, size_t size, const char *path_format, ...);
__attribute__((format(__printf__, 2, 3)))
int gp_attribute_write(const char *value, const char *path_format, ...);

/* The last part of where a symbolic link leads, cut to fit. Returns as those above do. */
__attribute__((format(__printf__, 3, 4)))
int gp_link_name(char *name, size_t size, const char *path_format, ...);

#endif /* COMMON_ATTRIBUTE_H */
