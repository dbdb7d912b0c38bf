// SPDX-License-Identifier: GPL-2.0-only
/*
 * Time, for hosts that run in real time.
 */

#include <linux/delay.h>
#include <linux/export.h>
#include <linux/timekeeping.h>

#include "host.h"

u64 gpuperf_real_now(struct gpuperf_host *host, enum gpuperf_cpu_clock clock)
{
	switch (clock) {
	case GPUPERF_CLOCK_BOOTTIME:
		return ktime_get_boottime_ns();
	case GPUPERF_CLOCK_MONOTONIC_RAW:
		return ktime_get_raw_ns();
	default:
		return ktime_get_ns();
	}
}
EXPORT_SYMBOL_GPL(gpuperf_real_now);

void gpuperf_real_delay(struct gpuperf_host *host, u32 us, bool may_sleep)
{
	if (may_sleep)
		usleep_range(us, us + us / 8 + 1);
	else
		udelay(us);
}
EXPORT_SYMBOL_GPL(gpuperf_real_delay);

void gpuperf_real_timer_start(struct gpuperf_host *host, struct gpuperf_timer *timer, u64 ns)
{
	hrtimer_start(&timer->hrtimer, ns_to_ktime(ns), HRTIMER_MODE_ABS_SOFT);
}
EXPORT_SYMBOL_GPL(gpuperf_real_timer_start);

void gpuperf_real_timer_cancel(struct gpuperf_host *host, struct gpuperf_timer *timer)
{
	hrtimer_cancel(&timer->hrtimer);
}
EXPORT_SYMBOL_GPL(gpuperf_real_timer_cancel);

static enum hrtimer_restart gpuperf_hrtimer_expire(struct hrtimer *hrtimer)
{
	struct gpuperf_timer *timer = container_of(hrtimer, struct gpuperf_timer, hrtimer);

	timer->expire(timer);
	return HRTIMER_NORESTART;
}

/* The timer is soft, so that a drain never runs with interrupts off. */
void gpuperf_timer_init(struct gpuperf_timer *timer, void (*expire)(struct gpuperf_timer *))
{
	timer->expire = expire;
	INIT_LIST_HEAD(&timer->node);
	hrtimer_setup(&timer->hrtimer, gpuperf_hrtimer_expire, CLOCK_MONOTONIC,
		      HRTIMER_MODE_ABS_SOFT);
}
EXPORT_SYMBOL_GPL(gpuperf_timer_init);
