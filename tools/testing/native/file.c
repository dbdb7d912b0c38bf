// SPDX-License-Identifier: GPL-2.0-only
/* System calls on a native GPU, and stand-ins for the core's mmap.c and debugfs.c. */

#include "core/core.h"
#include "gpu.h"

struct file *native_open(struct native_gpu *gpu)
{
	struct file *file = calloc(1, sizeof(*file));

	file->f_op = &gpuperf_fops;
	file->f_flags = O_NONBLOCK;
	file->inode.i_cdev = &gpu->gdev->cdev;
	if (file->f_op->open(&file->inode, file))
		abort();
	return file;
}

void native_close(struct file *file)
{
	file->f_op->release(&file->inode, file);
	free(file);
}

long native_ioctl(struct file *file, unsigned int command, void *arg)
{
	return file->f_op->unlocked_ioctl(file, command, (unsigned long)arg);
}

ssize_t native_read(struct file *file, void *buffer, size_t size)
{
	return file->f_op->read(file, buffer, size, NULL);
}

bool native_readable(struct file *file)
{
	return file->f_op->poll(file, NULL) & EPOLLIN;
}

struct gpuperf_cursor *native_map(struct file *file, struct gpuperf_view *view)
{
	struct gpuperf_reader *reader = file->private_data;

	*view = reader->stream->ring.view;
	gpuperf_reader_share_cursor(reader, malloc(sizeof(reader->cursor)));
	return reader->shared_cursor;
}

int gpuperf_mmap(struct file *file, struct vm_area_struct *vma)
{
	return -ENODEV;
}

void gpuperf_mmap_open(struct gpuperf_reader *reader, struct inode *inode, struct file *file) {}
void gpuperf_mmap_revoke(struct gpuperf_reader *reader) {}
void gpuperf_debugfs_init(void) {}
void gpuperf_debugfs_exit(void) {}
void gpuperf_debugfs_add(struct gpuperf_device *gdev) {}
void gpuperf_debugfs_remove(struct gpuperf_device *gdev) {}
