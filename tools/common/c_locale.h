/* SPDX-License-Identifier: MIT */
/*
 * A host program may set any locale: one with a decimal comma, or one in which
 * "I" is not the capital of "i". Names and numbers must mean the same in all.
 */
#ifndef COMMON_C_LOCALE_H
#define COMMON_C_LOCALE_H

#include <locale.h>
#include <stddef.h>
#include <stdint.h>

/* This locale is static, so nothing can fail, and nothing needs freeing. */
static inline locale_t gp_c_locale(void)
{
	return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

static inline char gp_lower(char c)
{
	return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline int gp_ncasecmp(const char *a, const char *b, size_t length)
{
	for (size_t i = 0; i < length && (a[i] || b[i]); i++)
		if (gp_lower(a[i]) != gp_lower(b[i]))
			return (unsigned char)gp_lower(a[i]) - (unsigned char)gp_lower(b[i]);
	return 0;
}

static inline int gp_casecmp(const char *a, const char *b)
{
	return gp_ncasecmp(a, b, SIZE_MAX);
}

static inline void gp_restore_locale(const locale_t *saved)
{
	uselocale(*saved);
}

/* Declare that the rest of this block is in the C locale, for printf()'s %f and the like. */
#define GP_IN_C_LOCALE \
	__attribute__((__cleanup__(gp_restore_locale), __unused__)) \
	const locale_t gp_saved_locale = uselocale(gp_c_locale())

#endif /* COMMON_C_LOCALE_H */
