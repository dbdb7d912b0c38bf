// SPDX-License-Identifier: GPL-2.0-only
/* The peer as a character device, so that a guest can count its instructions. */

#include <linux/file.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/timex.h>

#include "core/core.h"
#include "xe.c"

static struct gpuperf_host_ops metered_ops;
static const struct gpuperf_host_ops *model_ops;
/* Under QEMU's instruction counter, a cycle is an instruction. */
static cycles_t model_cost;

static u32 metered_read(struct gpuperf_host *host, u32 offset)
{
	cycles_t start = get_cycles();
	u32 value = model_ops->read32(host, offset);

	model_cost += get_cycles() - start;
	return value;
}

static void metered_write(struct gpuperf_host *host, u32 offset, u32 value)
{
	cycles_t start = get_cycles();

	model_ops->write32(host, offset, value);
	model_cost += get_cycles() - start;
}

static void meter(struct gpuperf_host *host)
{
	model_ops = host->ops;
	metered_ops = *model_ops;
	metered_ops.read32 = metered_read;
	metered_ops.write32 = metered_write;
	host->ops = &metered_ops;
}

static long peer_ioctl(struct file *file, unsigned int command, unsigned long arg)
{
	struct xe_peer_request request;
	struct gpuperf_reader *reader;
	struct file *gpuperf;

	if (command == XE_PEER_IOC_MODEL_COST)
		return xchg(&model_cost, 0);
	if (copy_from_user(&request, (void __user *)arg, sizeof(request)))
		return -EFAULT;

	gpuperf = fget(request.gpuperf_fd);
	if (!gpuperf)
		return -EBADF;
	reader = gpuperf->private_data;
	if (command == XE_PEER_IOC_START)
		file->private_data = xe_peer_start(reader->gdev->host, request.exponent);
	else
		meter(reader->gdev->host);
	fput(gpuperf);
	return command != XE_PEER_IOC_START || file->private_data ? 0 : -ENOMEM;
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
