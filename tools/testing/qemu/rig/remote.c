// SPDX-License-Identifier: GPL-2.0-only
/* As much of model.h as the simulator's clock and settings use, forwarded to QEMU. */
#include <linux/io.h>

#include "rig.h"

static struct sim_gpu *sim_of(struct model *m)
{
	return &container_of(m, struct rig, model)->sim;
}

/* A device that has been unplugged answers anything. */
static enum model_status status(u64 result)
{
	return result > MODEL_WRITE_ONLY ? MODEL_NO_KEY : result;
}

/* The models are those of the guest's devices, which a name picks from. */
const char *model_name(unsigned int index)
{
	return NULL;
}

u64 model_now(const struct model *m)
{
	return m->now;
}

/* In real time QEMU runs the model, and the guest has nothing to do. */
u64 model_next_event(struct model *m)
{
	return sim_of(m)->stepped ? mailbox_call(m->mailbox, MAILBOX_NEXT_EVENT, 0, 0) :
				    MODEL_NEVER;
}

u64 model_advance(struct model *m, u64 ns)
{
	if (!sim_of(m)->stepped)
		return ns;

	m->now = mailbox_call(m->mailbox, MAILBOX_ADVANCE, ns, 0);
	if (readq(m->mailbox + MAILBOX_HELD))
		sim_of(m)->irq_pending = true;
	return m->now;
}

enum model_status model_set(struct model *m, const char *setting)
{
	return status(mailbox_text(m->mailbox, MAILBOX_SET, setting, NULL, 0));
}

enum model_status model_get(struct model *m, const char *key, char reply[MODEL_REPLY_SIZE])
{
	if (!strcasecmp(key, "pci_address")) {
		scnprintf(reply, MODEL_REPLY_SIZE, "%s\n",
			  pci_name(container_of(m, struct rig, model)->pdev));
		return MODEL_OK;
	}
	return status(mailbox_text(m->mailbox, MAILBOX_GET, key, reply, MODEL_REPLY_SIZE));
}
