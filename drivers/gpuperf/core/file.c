// SPDX-License-Identifier: GPL-2.0-only
/*
 * Opening and closing the character device. An open file pins the device's
 * memory, through the cdev, but not its hardware or its back end.
 */

#include <linux/module.h>
#include <linux/slab.h>

#include "core.h"

static int gpuperf_open(struct inode *inode, struct file *file)
{
	struct gpuperf_reader *reader = kzalloc(sizeof(*reader), GFP_KERNEL_ACCOUNT);

	if (!reader)
		return -ENOMEM;

	reader->gdev = container_of(inode->i_cdev, struct gpuperf_device, cdev);
	init_waitqueue_head(&reader->wait);
	mutex_init(&reader->lock);
	spin_lock_init(&reader->cursor_lock);
	gpuperf_mmap_open(reader, inode, file);
	file->private_data = reader;
	return stream_open(inode, file);
}

static int gpuperf_release(struct inode *inode, struct file *file)
{
	struct gpuperf_reader *reader = file->private_data;

	if (reader->stream)
		gpuperf_reader_leave(reader);
	file->f_mapping = inode->i_mapping;
	free_page((unsigned long)reader->shared_cursor);
	kfree(reader);
	return 0;
}

const struct file_operations gpuperf_fops = {
	.owner = THIS_MODULE,
	.open = gpuperf_open,
	.release = gpuperf_release,
	.read = gpuperf_read,
	.poll = gpuperf_poll,
	.mmap = gpuperf_mmap,
	.unlocked_ioctl = gpuperf_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};
