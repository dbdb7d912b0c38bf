// SPDX-License-Identifier: GPL-2.0-only
/* The peer as a character device, so that a guest can count its instructions. */

#include <linux/file.h>
#include <linux/miscdevice.h>
#include <linux/module.h>

#include "core/core.h"
#include "xe.c"

static long peer_ioctl(struct file *file, unsigned int command, unsigned long arg)
{
	struct xe_peer_request request;
	struct gpuperf_reader *reader;
	struct file *gpuperf;

	if (command != XE_PEER_IOC_START ||
	    copy_from_user(&request, (void __user *)arg, sizeof(request)))
		return -EINVAL;

	gpuperf = fget(request.gpuperf_fd);
	if (!gpuperf)
		return -EBADF;
	reader = gpuperf->private_data;
	file->private_data = xe_peer_start(reader->gdev->host, request.exponent);
	fput(gpuperf);
	return file->private_data ? 0 : -ENOMEM;
}

static int peer_open(struct inode *inode, struct file *file)
{
	file->private_data = NULL;
	return stream_open(inode, file);
}

static ssize_t peer_read(struct file *file, char __user *buffer, size_t size, loff_t *pos)
{
	return xe_peer_read(file->private_data, (void __force *)buffer, size);
}

static int peer_release(struct inode *inode, struct file *file)
{
	if (file->private_data)
		xe_peer_stop(file->private_data);
	return 0;
}

static const struct file_operations peer_fops = {
	.owner = THIS_MODULE,
	.open = peer_open,
	.release = peer_release,
	.read = peer_read,
	.unlocked_ioctl = peer_ioctl,
};

static struct miscdevice peer_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "xe-peer",
	.fops = &peer_fops,
};
module_misc_device(peer_device);

MODULE_DESCRIPTION("xe's OA read path on a simulated GPU, for benchmarks");
MODULE_LICENSE("GPL");
