/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The whole driver and the model in one user-space thread, on a stepped clock,
 * for benchmarks, fuzzers and soak tests. Calls that stand for system calls
 * return a negative errno. The others abort on failure, as does a violation
 * that the model was not told to expect.
 */
#ifndef NATIVE_H
#define NATIVE_H

#include <sys/types.h>

#include <gpuperf/cursor.h>

struct file;
struct native_gpu;

/* @spec is "MODEL[:PCIID][,key=value...]". A bare GPU has no driver until it is plugged. */
struct native_gpu *native_bare(const char *spec);
void native_plug(struct native_gpu *gpu);
struct native_gpu *native_create(const char *spec);
void native_destroy(struct native_gpu *gpu);

/* The model's knobs and truth. */
__attribute__((__format__(__printf__, 2, 3)))
void native_set(struct native_gpu *gpu, const char *format, ...);
__attribute__((__format__(__printf__, 2, 3)))
__u64 native_get(struct native_gpu *gpu, const char *format, ...);
__u64 native_now(const struct native_gpu *gpu);

/* Let time pass for the GPU alone; the driver's timers and interrupt wait. */
void native_advance(struct native_gpu *gpu, __u64 ns);
/* Run the interrupt and the timers that are due. Returns how many ran. */
unsigned int native_service(struct native_gpu *gpu);
/* Let time pass up to the next timer or interrupt, @ns at most, and service that. */
unsigned int native_next(struct native_gpu *gpu, __u64 ns);
/* Let @ns pass, servicing all on the way. */
void native_step(struct native_gpu *gpu, __u64 ns);
void native_suspend(struct native_gpu *gpu, bool suspended);

/* Non-blocking files. Close them before the GPU is destroyed. */
struct file *native_open(struct native_gpu *gpu);
void native_close(struct file *file);
long native_ioctl(struct file *file, unsigned int command, void *arg);
ssize_t native_read(struct file *file, void *buffer, size_t size);
bool native_readable(struct file *file);
/* What mapping the ring and the cursor gives. */
struct gpuperf_cursor *native_map(struct file *file, struct gpuperf_view *view);

size_t native_pages_in_use(void);
/* AddressSanitizer's count of the heap, for which GCC has no header. */
size_t __sanitizer_get_current_allocated_bytes(void);

/**
 * struct native_hooks - a program's own part in what the GPU does; each may be NULL
 * @data: first argument of each
 * @read: sees each register read, and returns what the driver is to get
 * @write: sees each register write
 * @dma: sees each piece of memory that the GPU has just written, and may change it
 * @model: called with true before the model runs for the driver, and false after
 * @late_timers: a timer that the driver cancels fires first, as it may on another CPU
 */
struct native_hooks {
	void *data;
	__u32 (*read)(void *data, __u32 offset, __u32 value);
	void (*write)(void *data, __u32 offset, __u32 value);
	void (*dma)(void *data, void *bytes, size_t size);
	void (*model)(void *data, bool entering);
	bool late_timers;
};

void native_hook(struct native_gpu *gpu, const struct native_hooks *hooks);

/* For code that stands where the driver does. */
struct gpuperf_host *native_host(struct native_gpu *gpu);

#endif /* NATIVE_H */
