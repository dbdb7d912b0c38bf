/* SPDX-License-Identifier: GPL-2.0-only */
/* The calls that rules.mk diverts in the command. The linker gives these their names. */
#ifndef NATIVE_WRAPPED_H
#define NATIVE_WRAPPED_H

#include <poll.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

struct gp_machine;

int __real_main(int argc, char **argv);
ssize_t __real_read(int fd, void *buffer, size_t size);
int __real_ioctl(int fd, unsigned long command, void *arg);
int __real_close(int fd);
int __wrap_main(int argc, char **argv);
int __wrap_gp_machine_find(struct gp_machine *machine);
int __wrap_gp_node_open(unsigned int index);
int __wrap_gp_poll(struct pollfd *fds, size_t count, int64_t timeout_ns);
ssize_t __wrap_read(int fd, void *buffer, size_t size);
int __wrap_ioctl(int fd, unsigned long command, void *arg);
int __wrap_close(int fd);

/* For driver_regions, which has a main() of its own, and also diverts the clock. */
struct native_gpu *wrapped_gpu(void);
int __real_clock_gettime(clockid_t clock, struct timespec *time);
int __wrap_clock_gettime(clockid_t clock, struct timespec *time);

#endif /* NATIVE_WRAPPED_H */
