// SPDX-License-Identifier: GPL-2.0-only
/*
 * One table sizes, copies in and copies out every ioctl argument.
 */

#include <linux/nospec.h>
#include <linux/uaccess.h>

#include "core.h"

union gpuperf_ioctl_arg {
	u32 size;
	struct gpuperf_device_info device_info;
	struct gpuperf_topology topology;
	struct gpuperf_unit_info unit_info;
	struct gpuperf_format_info format_info;
	struct gpuperf_clock_pair clock_pair;
	struct gpuperf_config config;
	struct gpuperf_attach attach;
	struct gpuperf_marker marker;
	struct gpuperf_stats stats;
	struct gpuperf_job job;
	struct gpuperf_claim claim;
};

/**
 * struct gpuperf_ioctl - one command
 * @run: does it
 * @finish: NULL, or follows a @run that succeeded, once the argument has been written back
 * @size: of its argument, or 0 if it has none
 * @min_size: of the argument's first release
 * @refusal: offset of the argument's &struct gpuperf_refusal, or 0
 * @locked: it runs under the reader's lock
 */
struct gpuperf_ioctl {
	int (*run)(struct gpuperf_reader *reader, void *arg);
	void (*finish)(void *arg, bool answered);
	u16 size;
	u16 min_size;
	u16 refusal;
	bool locked;
};

#define ARG(type, last)		.size = sizeof(struct type), \
				.min_size = offsetofend(struct type, last)
#define ARG_REFUSAL(type)	ARG(type, refusal), .refusal = offsetof(struct type, refusal)
#define NR(name)		_IOC_NR(GPUPERF_IOC_##name)

static const struct gpuperf_ioctl ioctls[] = {
	[NR(DEVICE_INFO)] = { gpuperf_ioctl_device_info, ARG(gpuperf_device_info, address) },
	[NR(TOPOLOGY)] = { gpuperf_ioctl_topology, ARG(gpuperf_topology, properties) },
	[NR(UNIT_INFO)] = { gpuperf_ioctl_unit_info, ARG(gpuperf_unit_info, name) },
	[NR(FORMAT_INFO)] = { gpuperf_ioctl_format_info, ARG(gpuperf_format_info, format) },
	[NR(CLOCK)] = { gpuperf_ioctl_clock, ARG_REFUSAL(gpuperf_clock_pair) },
	[NR(CONFIG)] = { gpuperf_ioctl_config, ARG_REFUSAL(gpuperf_config), .locked = true },
	[NR(ATTACH)] = { gpuperf_ioctl_attach, ARG_REFUSAL(gpuperf_attach), .locked = true },
	[NR(GET_CONFIG)] = { gpuperf_ioctl_get_config, ARG_REFUSAL(gpuperf_config),
			     .locked = true },
	[NR(START)] = { gpuperf_ioctl_start, .locked = true },
	[NR(STOP)] = { gpuperf_ioctl_stop, .locked = true },
	[NR(FLUSH)] = { gpuperf_ioctl_flush, .locked = true },
	[NR(MARKER)] = { gpuperf_ioctl_marker, ARG(gpuperf_marker, time_ns), .locked = true },
	[NR(STATS)] = { gpuperf_ioctl_stats, ARG(gpuperf_stats, failure), .locked = true },
	[NR(JOB_CLAIM)] = { gpuperf_ioctl_job_claim, ARG_REFUSAL(gpuperf_job), .locked = true,
			    .finish = gpuperf_handles_install },
	[NR(JOB_WRITE)] = { gpuperf_ioctl_job_write, ARG_REFUSAL(gpuperf_job), .locked = true },
	[NR(JOB_REPORT)] = { gpuperf_ioctl_job_report, ARG_REFUSAL(gpuperf_job), .locked = true },
};

static int run_ioctl(const struct gpuperf_ioctl *ioctl, struct gpuperf_reader *reader, void *arg)
{
	int err;

	if (!ioctl->locked)
		return ioctl->run(reader, arg);

	if (mutex_lock_interruptible(&reader->lock))
		return -ERESTARTSYS;
	err = ioctl->run(reader, arg);
	mutex_unlock(&reader->lock);
	return err;
}

static int run_with_arg(const struct gpuperf_ioctl *ioctl, struct gpuperf_reader *reader,
			u32 __user *user)
{
	struct gpuperf_refusal *why = NULL;
	union gpuperf_ioctl_arg arg;
	bool answered;
	u32 size;
	int err;

	if (get_user(size, user))
		return -EFAULT;
	if (size < ioctl->min_size)
		return -EINVAL;
	if (size > PAGE_SIZE)
		return -E2BIG;
	err = copy_struct_from_user(&arg, ioctl->size, user, size);
	if (err)
		return err;

	if (ioctl->refusal) {
		why = (void *)&arg + ioctl->refusal;
		*why = (struct gpuperf_refusal){ .index = GPUPERF_NO_INDEX };
	}
	err = run_ioctl(ioctl, reader, &arg);
	if (err && !why)
		return err;
	if (err && why->reason)
		gpuperf_refusal_record(reader->gdev, why);

	arg.size = size;
	answered = !copy_to_user(user, &arg, min_t(u32, size, ioctl->size));
	if (!err && ioctl->finish)
		ioctl->finish(&arg, answered);
	return answered ? err : -EFAULT;
}

long gpuperf_ioctl(struct file *file, unsigned int command, unsigned long arg)
{
	unsigned int number = _IOC_NR(command);
	const struct gpuperf_ioctl *ioctl;

	if (number >= ARRAY_SIZE(ioctls) || command != _IO(GPUPERF_IOC_TYPE, number))
		return -ENOTTY;

	ioctl = &ioctls[array_index_nospec(number, ARRAY_SIZE(ioctls))];
	if (!ioctl->size)
		return run_ioctl(ioctl, file->private_data, NULL);
	return run_with_arg(ioctl, file->private_data, (u32 __user *)arg);
}
