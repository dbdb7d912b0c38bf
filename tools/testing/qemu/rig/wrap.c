// SPDX-License-Identifier: GPL-2.0-only
/*
 * Wrappers around the PCI host's operations. Time comes from the simulator's
 * clock. The rest pass through, and are counted or waited for on the way.
 */
#include <linux/dma-mapping.h>

#include "rig.h"

/* An emulated processor may stand still for long. */
#define MSI_TIMEOUT	(60 * HZ)

static struct rig *rig_for(struct gpuperf_host *host)
{
	return rig_of(to_gpuperf_pci(host)->pdev);
}

static u64 now(struct gpuperf_host *host, enum gpuperf_cpu_clock clock)
{
	struct sim_gpu *sim = &rig_for(host)->sim;

	return sim->ops.now(&sim->host, clock);
}

static void delay(struct gpuperf_host *host, u32 us, bool may_sleep)
{
	struct sim_gpu *sim = &rig_for(host)->sim;

	sim->ops.delay(&sim->host, us, may_sleep);
}

static void timer_start(struct gpuperf_host *host, struct gpuperf_timer *timer, u64 ns)
{
	struct sim_gpu *sim = &rig_for(host)->sim;

	sim->ops.timer_start(&sim->host, timer, ns);
}

static void timer_cancel(struct gpuperf_host *host, struct gpuperf_timer *timer)
{
	struct sim_gpu *sim = &rig_for(host)->sim;

	sim->ops.timer_cancel(&sim->host, timer);
}

static int power_get(struct gpuperf_host *host)
{
	struct rig *rig = rig_for(host);
	int err = READ_ONCE(rig->sim.power_error) ? -EIO : rig->real.power_get(host);

	if (!err)
		atomic64_inc(&rig->sim.power_refs);
	return err;
}

static void power_put(struct gpuperf_host *host)
{
	struct rig *rig = rig_for(host);

	atomic64_dec(&rig->sim.power_refs);
	rig->real.power_put(host);
}

static int dma_map(struct gpuperf_host *host, struct page *page, unsigned int bits,
		   dma_addr_t *address)
{
	struct rig *rig = rig_for(host);
	int err = rig->real.dma_map(host, page, bits, address);

	if (!err)
		atomic64_inc(&rig->sim.mapped_pages);
	return err;
}

static void dma_unmap(struct gpuperf_host *host, dma_addr_t address)
{
	struct rig *rig = rig_for(host);

	atomic64_dec(&rig->sim.mapped_pages);
	rig->real.dma_unmap(host, address);
}

static irqreturn_t handle(int irq, void *data)
{
	struct rig *rig = data;
	irqreturn_t result = rig->handler(irq, rig->data);

	complete(&rig->handled);
	return result;
}

static int request_vector(struct gpuperf_host *host, irq_handler_t handler, void *data)
{
	struct rig *rig = rig_for(host);

	rig->handler = handler;
	rig->data = data;
	return rig->real.request_irq(host, handle, rig);
}

static void free_vector(struct gpuperf_host *host, void *data)
{
	struct rig *rig = rig_for(host);

	rig->real.free_irq(host, rig);
}

/* A step has QEMU send the MSI that it held back, and waits until that is handled. */
void sim_irq_deliver(struct sim_gpu *gpu)
{
	struct rig *rig = container_of(gpu, struct rig, sim);

	reinit_completion(&rig->handled);
	if (mailbox_call(rig->model.mailbox, MAILBOX_INTERRUPT, 0, 0) &&
	    !wait_for_completion_timeout(&rig->handled, MSI_TIMEOUT))
		sim_violation(gpu, "an MSI was never handled", false);
}

/* What "gpuperf attach" would have asked amdgpu. */
static void describe_radeon(struct gpuperf_host *host, void __iomem *mailbox)
{
	char key[24];

	host->gc_version = mailbox_value(mailbox, "gc_version");
	host->amd = (struct gpuperf_amd_facts){
		.tick_khz = mailbox_value(mailbox, "chip.tick_khz"),
		.max_khz = mailbox_value(mailbox, "chip.mhz") * 1000,
		.l2_disabled = mailbox_value(mailbox, "l2_disabled"),
		.rb_disabled = mailbox_value(mailbox, "rb_disabled"),
		.ses = mailbox_value(mailbox, "chip.ses"),
	};
	for (u32 se = 0; se < GPUPERF_AMD_MAX_SES; se++) {
		for (u32 sa = 0; sa < GPUPERF_AMD_MAX_SAS; sa++) {
			snprintf(key, sizeof(key), "cus.%u.%u", se, sa);
			host->amd.cus[se][sa] = mailbox_value(mailbox, key);
		}
	}
}

void rig_wrap(struct gpuperf_pci *gpu)
{
	struct rig *rig = rig_of(gpu->pdev);
	struct gpuperf_host_ops *ops = &gpu->ops;

	rig->gpu = gpu;
	rig->real = *ops;
	gpu->host.revision = mailbox_value(rig->model.mailbox, "revision");
	if (gpu->host.vendor_id == PCI_VENDOR_ID_ATI)
		describe_radeon(&gpu->host, rig->model.mailbox);

	ops->now = now;
	ops->delay = delay;
	ops->timer_start = timer_start;
	ops->timer_cancel = timer_cancel;
	ops->power_get = power_get;
	ops->power_put = power_put;
	/* Beside the real xe, pages stay mapped for longer than a rig or this module lasts. */
	if (gpu->host.owner != GPUPERF_OWNER_XE || owner_is_stand_in(gpu->pdev)) {
		ops->dma_map = dma_map;
		ops->dma_unmap = dma_unmap;
	}
	if (ops->request_irq) {
		ops->request_irq = request_vector;
		ops->free_irq = free_vector;
	}
}
