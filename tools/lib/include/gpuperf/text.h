/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_TEXT_H
#define LIBGPUPERF_TEXT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * struct gpuperf_text - a short string, returned by value
 * @text: the string
 */
struct gpuperf_text {
	char text[128];
};

/**
 * gpuperf_parse_duration() - read a duration such as "1.5s" or "100us"
 * @text: a decimal number and one of ns, us, ms, s, min, h and d
 * @ns: set to the duration
 *
 * Return: 0 or a negative errno. Only 0 may go without a unit.
 */
int gpuperf_parse_duration(const char *text, uint64_t *ns);

/**
 * gpuperf_parse_size() - read a size such as "16M" or "512KiB"
 * @text: a decimal number of bytes, or of K, M, G or T, which are powers of 1024
 * @bytes: set to the size
 *
 * Return: 0 or a negative errno.
 */
int gpuperf_parse_size(const char *text, uint64_t *bytes);

/**
 * gpuperf_duration_text() - write a duration in its most natural unit
 * @ns: the duration
 *
 * Return: text that gpuperf_parse_duration() takes, cut to three decimals.
 */
struct gpuperf_text gpuperf_duration_text(uint64_t ns);

/**
 * gpuperf_date_text() - write a moment of the wall clock
 * @wall_ns: nanoseconds since 1970
 *
 * Return: the time in UTC, such as "2025-03-09T14:05:00.250000Z".
 */
struct gpuperf_text gpuperf_date_text(uint64_t wall_ns);

/**
 * gpuperf_size_text() - write a size in its most natural unit
 * @bytes: the size
 *
 * Return: text that gpuperf_parse_size() takes, cut to three decimals.
 */
struct gpuperf_text gpuperf_size_text(uint64_t bytes);

/**
 * gpuperf_quantity_text() - write a value for people, with a unit that suits its size
 * @value: a finite number
 * @units: as in &struct gpuperf_metric, with "/s" after it for a rate
 *
 * It has four significant digits. Prefixes are powers of 1,000, for bytes too.
 *
 * Return: printable text such as "38.12 GB/s", "293.5 ms", "1.2 M threads" or "46.5%".
 */
struct gpuperf_text gpuperf_quantity_text(double value, const char *units);

/**
 * gpuperf_quantity_units() - the units to write where there is no room for a word
 * @units: as for gpuperf_quantity_text()
 *
 * Return: @units if they are written as a symbol, such as "%" or "ms"; else "".
 */
const char *gpuperf_quantity_units(const char *units);

/**
 * gpuperf_printable() - copy text so that a terminal can only display it
 * @buffer: where to put the copy, which is cut to fit
 * @size: bytes in @buffer; at least 1
 * @text: any bytes
 *
 * Control characters and bytes that are not UTF-8 are spelled like "\x1b".
 *
 * Return: @buffer.
 */
char *gpuperf_printable(char *buffer, size_t size, const char *text);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_TEXT_H */
