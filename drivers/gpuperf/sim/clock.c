// SPDX-License-Identifier: GPL-2.0-only
/*
 * Time for the model and the driver. In real time the model catches up at each
 * register access and on a timer of its own. A stepped clock is the model's
 * time, and the driver's timers and waits follow it.
 */
#include <linux/sched/signal.h>
#include <linux/timekeeping.h>

#include "core/backend.h"
#include "sim.h"

/* The model may use half of a CPU. Idle time earns it credit, up to this much. */
#define MAX_CREDIT_NS		(20 * NSEC_PER_MSEC)
/* A longer gap between two looks at the clock was not the model's doing: the guest was paused. */
#define MAX_CHARGE_NS		NSEC_PER_MSEC
#define MIN_TICK_NS		(500 * NSEC_PER_USEC)

#define STEPPED_START_NS	(1000 * NSEC_PER_SEC)
#define EVENTS_PER_LOCK		64
#define MAX_ROUNDS_IN_PLACE	10000

bool sim_out_of_time(void *context)
{
	struct sim_gpu *gpu = context;
	u64 now = ktime_get_ns();

	gpu->credit_ns -= min3(now - gpu->credit_since, (u64)MAX_CHARGE_NS, gpu->credit_ns);
	gpu->credit_since = now;
	return !gpu->credit_ns;
}

static void sim_catch_up(struct sim_gpu *gpu)
{
	u64 now = ktime_get_ns();

	gpu->credit_ns = min_t(u64, gpu->credit_ns + now - gpu->credit_since, MAX_CREDIT_NS);
	gpu->credit_since = now;
	if (model_next_event(gpu->model) > now) {
		model_advance(gpu->model, now);
		return;
	}
	while (model_advance(gpu->model, now) < now)
		;
	sim_out_of_time(gpu);
}

unsigned long sim_enter(struct sim_gpu *gpu)
{
	unsigned long flags;

	spin_lock_irqsave(&gpu->lock, flags);
	if (!gpu->stepped)
		sim_catch_up(gpu);
	return flags;
}

static void sim_arm_tick(struct sim_gpu *gpu)
{
	u64 next = max_t(u64, model_next_event(gpu->model), gpu->credit_since + MIN_TICK_NS);

	if (next < gpu->tick_ns && next < KTIME_MAX) {
		gpu->tick_ns = next;
		hrtimer_start(&gpu->tick, next, HRTIMER_MODE_ABS_SOFT);
	}
}

void sim_leave(struct sim_gpu *gpu, unsigned long flags)
{
	if (!gpu->stepped)
		sim_arm_tick(gpu);
	spin_unlock_irqrestore(&gpu->lock, flags);
}

static enum hrtimer_restart sim_tick(struct hrtimer *tick)
{
	struct sim_gpu *gpu = container_of(tick, struct sim_gpu, tick);
	unsigned long flags = sim_enter(gpu);

	if (gpu->tick_ns)
		gpu->tick_ns = MODEL_NEVER;
	sim_leave(gpu, flags);
	return HRTIMER_NORESTART;
}

/* A stepped clock's other CPU clocks are offset, so that mixing them up shows. */
static u64 sim_stepped_now(struct gpuperf_host *host, enum gpuperf_cpu_clock clock)
{
	struct sim_gpu *gpu = to_sim(host);

	guard(spinlock_irqsave)(&gpu->lock);
	return model_now(gpu->model) + (u64)clock * 100 * NSEC_PER_SEC;
}

/* Runs a few of the events up to @ns, but none past an interrupt. */
static void sim_run_events(struct sim_gpu *gpu, u64 ns)
{
	bool pending = gpu->irq_pending;

	for (unsigned int i = 0; i < EVENTS_PER_LOCK && gpu->irq_pending == pending; i++)
		if (model_advance(gpu->model, min(model_next_event(gpu->model), ns)) >= ns)
			return;
}

static void sim_stepped_delay(struct gpuperf_host *host, u32 us, bool may_sleep)
{
	u64 until = gpuperf_now(host) + (u64)us * NSEC_PER_USEC;
	struct sim_gpu *gpu = to_sim(host);

	do {
		scoped_guard(spinlock_irqsave, &gpu->lock)
			sim_run_events(gpu, until);
		if (may_sleep)
			cond_resched();
	} while (gpuperf_now(host) < until);
}

static void sim_timer_start(struct gpuperf_host *host, struct gpuperf_timer *timer, u64 ns)
{
	struct sim_gpu *gpu = to_sim(host);

	guard(spinlock_irqsave)(&gpu->lock);
	list_move_tail(&timer->node, &gpu->timers);
	timer->expires_ns = ns;
	if (!gpu->stepped && !gpu->hold_timer)
		gpuperf_real_timer_start(host, timer, ns);
}

static void sim_timer_cancel(struct gpuperf_host *host, struct gpuperf_timer *timer)
{
	struct sim_gpu *gpu = to_sim(host);

	guard(mutex)(&gpu->expiring);
	if (!gpu->stepped)
		gpuperf_real_timer_cancel(host, timer);
	scoped_guard(spinlock_irqsave, &gpu->lock)
		list_del_init(&timer->node);
}

void sim_gpu_hold_timer(struct sim_gpu *gpu, bool hold)
{
	struct gpuperf_timer *timer;

	guard(mutex)(&gpu->expiring);
	guard(spinlock_irqsave)(&gpu->lock);
	if (!gpu->stepped && hold != gpu->hold_timer) {
		list_for_each_entry(timer, &gpu->timers, node) {
			if (hold && hrtimer_try_to_cancel(&timer->hrtimer) == 0)
				timer->expires_ns = MODEL_NEVER;
			else if (!hold && timer->expires_ns != MODEL_NEVER)
				gpuperf_real_timer_start(&gpu->host, timer, timer->expires_ns);
		}
	}
	gpu->hold_timer = hold;
}

static struct gpuperf_timer *sim_first_timer(struct sim_gpu *gpu)
{
	struct gpuperf_timer *timer, *first = NULL;

	list_for_each_entry(timer, &gpu->timers, node)
		if (!first || timer->expires_ns < first->expires_ns)
			first = timer;
	return gpu->hold_timer ? NULL : first;
}

static void sim_expire_timer(struct sim_gpu *gpu)
{
	struct gpuperf_timer *timer;

	guard(mutex)(&gpu->expiring);
	scoped_guard(spinlock_irqsave, &gpu->lock) {
		timer = sim_first_timer(gpu);
		if (!timer || timer->expires_ns > model_now(gpu->model))
			return;
		list_del_init(&timer->node);
		gpu->timers_fired++;
	}
	local_bh_disable();
	timer->expire(timer);
	local_bh_enable();
}

enum sim_due { SIM_EVENTS, SIM_INTERRUPT, SIM_TIMER, SIM_NOTHING };

/* Moves on towards @until, and says what is to be done next. */
static enum sim_due sim_approach(struct sim_gpu *gpu, u64 until, u64 *now)
{
	struct gpuperf_timer *timer;

	guard(spinlock_irqsave)(&gpu->lock);
	timer = sim_first_timer(gpu);
	if (!gpu->irq_pending)
		sim_run_events(gpu, timer ? min(timer->expires_ns, until) : until);

	*now = model_now(gpu->model);
	if (gpu->irq_pending) {
		gpu->irq_pending = false;
		return SIM_INTERRUPT;
	}
	/* A timer that is due only because a delay ran past @until waits for the next step. */
	if (timer && timer->expires_ns <= min(*now, until))
		return SIM_TIMER;
	return *now < until ? SIM_EVENTS : SIM_NOTHING;
}

static void sim_settle(struct sim_gpu *gpu)
{
	if (gpu->gdev)
		gpuperf_device_settle(gpu->gdev);
}

int sim_gpu_step(struct sim_gpu *gpu, u64 ns)
{
	u64 now = gpuperf_now(&gpu->host), before = now, until = now + ns;
	unsigned int in_place = 0;
	enum sim_due due;

	if (until < now || until > KTIME_MAX / 2)
		return -ERANGE;

	sim_settle(gpu);
	while ((due = sim_approach(gpu, until, &now)) != SIM_NOTHING) {
		if (due == SIM_INTERRUPT)
			sim_irq_deliver(gpu);
		else if (due == SIM_TIMER)
			sim_expire_timer(gpu);
		if (due != SIM_EVENTS)
			sim_settle(gpu);

		in_place = now == before ? in_place + 1 : 0;
		before = now;
		if (in_place > MAX_ROUNDS_IN_PLACE) {
			sim_violation(gpu, "a timer or the interrupt fires without end", false);
			return -ELOOP;
		}
		if (fatal_signal_pending(current))
			return -EINTR;
		cond_resched();
	}
	return 0;
}

/* Returns the time at which the model is to start. */
u64 sim_clock_init(struct sim_gpu *gpu)
{
	spin_lock_init(&gpu->lock);
	mutex_init(&gpu->expiring);
	INIT_LIST_HEAD(&gpu->timers);
	hrtimer_setup(&gpu->tick, sim_tick, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_SOFT);
	gpu->tick_ns = MODEL_NEVER;
	gpu->credit_since = ktime_get_ns();

	gpu->ops.now = gpu->stepped ? sim_stepped_now : gpuperf_real_now;
	gpu->ops.delay = gpu->stepped ? sim_stepped_delay : gpuperf_real_delay;
	gpu->ops.timer_start = sim_timer_start;
	gpu->ops.timer_cancel = sim_timer_cancel;
	return gpu->stepped ? STEPPED_START_NS : gpu->credit_since;
}

void sim_clock_fini(struct sim_gpu *gpu)
{
	/* Nothing is due before time 0, so the tick is never armed again. */
	scoped_guard(spinlock_irqsave, &gpu->lock)
		gpu->tick_ns = 0;
	hrtimer_cancel(&gpu->tick);
	mutex_destroy(&gpu->expiring);
}
