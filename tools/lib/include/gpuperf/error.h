/* SPDX-License-Identifier: MIT */
#ifndef LIBGPUPERF_ERROR_H
#define LIBGPUPERF_ERROR_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * gpuperf_error() - say why the calling thread's last call failed
 *
 * A function that can fail returns a negative errno, and leaves a sentence
 * here that names the cause and, where there is one, the remedy.
 *
 * Return: the sentence, valid until the thread's next failure.
 */
const char *gpuperf_error(void);

/**
 * gpuperf_version() - the library's version
 *
 * Return: such as "1.2.3".
 */
const char *gpuperf_version(void);

/**
 * gpuperf_error_reason() - the driver's code for that failure
 *
 * Return: an &enum gpuperf_reason; 0 if the failure did not come from the driver.
 */
uint32_t gpuperf_error_reason(void);

#ifdef __cplusplus
}
#endif

#endif /* LIBGPUPERF_ERROR_H */
