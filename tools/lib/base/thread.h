/* SPDX-License-Identifier: MIT */
/* The library starts a thread only to save time, and does without if it cannot. */
#ifndef LIB_BASE_THREAD_H
#define LIB_BASE_THREAD_H

#include <pthread.h>
#include <stdbool.h>

bool gp_has_second_processor(void);
bool gp_thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *data);

#endif /* LIB_BASE_THREAD_H */
