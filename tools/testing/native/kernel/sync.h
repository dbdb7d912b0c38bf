/* SPDX-License-Identifier: GPL-2.0-only */
/* Ordering, locks, lists, waiting and deferred work. */

#define READ_ONCE(x)		(*(const volatile typeof(x) *)&(x))
#define WRITE_ONCE(x, value)	(*(volatile typeof(x) *)&(x) = (value))
#define data_race(expression)	(expression)
#define smp_load_acquire(p)	__atomic_load_n(p, __ATOMIC_ACQUIRE)
#define smp_store_release(p, x)	__atomic_store_n(p, x, __ATOMIC_RELEASE)
#define dma_rmb()		__atomic_thread_fence(__ATOMIC_ACQUIRE)
#define dma_wmb()		__atomic_thread_fence(__ATOMIC_RELEASE)
#define smp_mb()		__atomic_thread_fence(__ATOMIC_SEQ_CST)
#define mb			smp_mb
#define wmb			smp_mb

typedef struct { s64 counter; } atomic64_t;
#define atomic64_inc(p)		__atomic_add_fetch(&(p)->counter, 1, __ATOMIC_SEQ_CST)

/* A lock costs what an uncontended one does. With one thread, a wait is a deadlock. */
struct mutex { int held; };
typedef struct mutex spinlock_t;

static inline int mutex_lock(struct mutex *lock)
{
	int held = __atomic_exchange_n(&lock->held, 1, __ATOMIC_ACQUIRE);

	assert(!held);
	return 0;
}

static inline void mutex_unlock(struct mutex *lock)
{
	smp_store_release(&lock->held, 0);
}

static inline void native_unlock_guard(struct mutex **lock)
{
	mutex_unlock(*lock);
}

#define mutex_init(lock)		((lock)->held = 0)
#define mutex_destroy(lock)		assert(!(lock)->held)
#define mutex_lock_interruptible	mutex_lock
#define spin_lock_init			mutex_init
#define spin_lock_irqsave(lock, flags)	((flags) = mutex_lock(lock))
#define spin_unlock_irqrestore(lock, flags) ((void)(flags), mutex_unlock(lock))
#define lockdep_assert_held(lock)	assert((lock)->held)
#define preempt_disable()		((void)0)
#define preempt_enable()		((void)0)
#define cond_resched()			((void)0)
#define usleep_range(from, to)		((void)0)
#define might_sleep()			((void)0)

#define PASTE_(a, b)		a##b
#define PASTE(a, b)		PASTE_(a, b)
#define GUARDED(lock)		({ struct mutex *lock_ = (lock); mutex_lock(lock_); lock_; })
#define GUARD(name)		struct mutex *name __attribute__((__cleanup__(native_unlock_guard)))
#define guard(kind)		GUARD(PASTE(guard_, __COUNTER__)) __maybe_unused = GUARDED
#define scoped_guard(kind, lock) \
	for (GUARD(scope_) = GUARDED(lock), *once_ = scope_; once_; once_ = NULL)

struct kref { int count; };
#define kref_init(ref)		((ref)->count = 1)
#define kref_get(ref)		((ref)->count++)
#define kref_put(ref, release)	(--(ref)->count ? (void)0 : (release)(ref))

struct list_head { struct list_head *next, *prev; };

static inline void INIT_LIST_HEAD(struct list_head *list)
{
	*list = (struct list_head){ list, list };
}

static inline void list_add_tail(struct list_head *node, struct list_head *list)
{
	*node = (struct list_head){ list, list->prev };
	list->prev->next = node;
	list->prev = node;
}

static inline void list_del(struct list_head *node)
{
	node->prev->next = node->next;
	node->next->prev = node->prev;
	INIT_LIST_HEAD(node);
}

#define list_for_each_entry(at, list, member)				\
	for (struct list_head *node_ = (list)->next; node_ != (list) &&	\
	     ((at) = container_of(node_, typeof(*(at)), member)); node_ = node_->next)

/* Nothing sleeps, but every queue acts as if it had a sleeper, and counts its wake-ups. */
typedef struct { u64 wakeups; } wait_queue_head_t;
#define init_waitqueue_head(queue)		((queue)->wakeups = 0)
#define wq_has_sleeper(queue)			(smp_mb(), true)
#define wake_up(queue)				((queue)->wakeups++)
#define wake_up_interruptible			wake_up
#define wake_up_interruptible_poll(queue, mask)	wake_up(queue)
#define wait_event_interruptible(queue, ready)	((ready) ? 0 : -ERESTARTSYS)

/* Work runs when it is flushed, which a host does after each timer and interrupt. */
struct work_struct {
	void (*run)(struct work_struct *work);
	bool pending;
};

#define INIT_WORK(work, function)	(*(work) = (struct work_struct){ function })
#define schedule_work(work)		((work)->pending = true)
#define queue_work(queue, work)		schedule_work(work)
#define cancel_work_sync(work)		((work)->pending = false)

static inline void flush_work(struct work_struct *work)
{
	if (!work->pending)
		return;
	work->pending = false;
	work->run(work);
}

struct hrtimer { s64 expires; };
enum hrtimer_restart { HRTIMER_NORESTART, HRTIMER_RESTART };

typedef enum { IRQ_NONE, IRQ_HANDLED } irqreturn_t;
typedef irqreturn_t (*irq_handler_t)(int irq, void *data);
#define IRQ_RETVAL(handled)	((handled) ? IRQ_HANDLED : IRQ_NONE)
