/* SPDX-License-Identifier: GPL-2.0-only */
/* The calls that rules.mk diverts in the command. The linker gives these their names. */
#ifndef NATIVE_WRAPPED_H
#define NATIVE_WRAPPED_H

#include <poll.h>
#include <stdint.h>
#include <sys/types.h>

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

#endif /* NATIVE_WRAPPED_H */
