// SPDX-License-Identifier: GPL-2.0-only
/* A real kernel interrupt for each GPU. Stock kernels lack IRQ_SIM, so this makes its own. */
#include <linux/device.h>
#include <linux/irq.h>
#include <linux/irqdesc.h>

#include "sim.h"

static void sim_irq_fire(struct irq_work *work)
{
	generic_handle_irq_safe(container_of(work, struct sim_gpu, irq_work)->irq);
}

int sim_irq_init(struct sim_gpu *gpu)
{
	gpu->irq = irq_alloc_desc(NUMA_NO_NODE);
	if (gpu->irq < 0)
		return gpu->irq;

	irq_set_chip_and_handler(gpu->irq, &dummy_irq_chip, handle_simple_irq);
	/* Tests raise spurious interrupts, which must not get the line switched off. */
	irq_modify_status(gpu->irq, IRQ_NOREQUEST | IRQ_NOAUTOEN, IRQ_NOPROBE | IRQ_IS_POLLED);
	gpu->irq_work = IRQ_WORK_INIT_HARD(sim_irq_fire);
	return 0;
}

void sim_irq_fini(struct sim_gpu *gpu)
{
	irq_work_sync(&gpu->irq_work);
	irq_free_desc(gpu->irq);
}

/* From the model. A stepped clock delivers only in a step, so that tests are repeatable. */
void sim_interrupt(void *context)
{
	struct sim_gpu *gpu = context;

	if (gpu->stepped)
		gpu->irq_pending = true;
	else
		irq_work_queue(&gpu->irq_work);
}

/* Raises the interrupt, and waits until its thread has handled it. */
void sim_irq_deliver(struct sim_gpu *gpu)
{
	irq_work_queue(&gpu->irq_work);
	irq_work_sync(&gpu->irq_work);
	synchronize_irq(gpu->irq);
}

int sim_request_irq(struct gpuperf_host *host, irq_handler_t handler, void *data)
{
	return request_threaded_irq(to_sim(host)->irq, NULL, handler, IRQF_ONESHOT,
				    dev_name(host->dev), data);
}

void sim_free_irq(struct gpuperf_host *host, void *data)
{
	free_irq(to_sim(host)->irq, data);
}
