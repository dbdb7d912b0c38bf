/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The QEMU device's side channel, in a BAR that no real GPU has. The guest fills
 * in the text and the arguments, writes a command, and reads the result.
 */
#ifndef GPUPERF_QEMU_MAILBOX_H
#define GPUPERF_QEMU_MAILBOX_H

#define MAILBOX_BAR		4
#define MAILBOX_SIZE		0x2000

/* Registers of 64 bits. */
#define MAILBOX_COMMAND		0x00
#define MAILBOX_ARGUMENT	0x08
#define MAILBOX_ARGUMENT2	0x10
#define MAILBOX_RESULT		0x18
#define MAILBOX_HELD		0x20	/* 1 if an MSI has been held back since the last read */

#define MAILBOX_TEXT		0x1000
#define MAILBOX_TEXT_SIZE	0x1000

/**
 * enum mailbox_command - what the guest can ask for
 * @MAILBOX_NAME: the text becomes the name of the model
 * @MAILBOX_RENEW: start again with a new model, whose clock starts at the argument.
 *	If the second is 1, only %MAILBOX_ADVANCE moves it, and MSIs are held back
 * @MAILBOX_SET: model_set() of the text
 * @MAILBOX_GET: model_get() of the text, which the reply replaces
 * @MAILBOX_NEXT_EVENT: model_next_event()
 * @MAILBOX_ADVANCE: model_advance() to the argument
 * @MAILBOX_INTERRUPT: send an MSI; gives 0 if the function may not
 * @MAILBOX_MAP: the GPU's pages from the argument on go to the bus address in the second.
 *	The argument's offset within a page is their count
 * @MAILBOX_UNMAP: they go nowhere
 * @MAILBOX_JOB: run the packets at that GPU address; the second argument counts their words
 * @MAILBOX_POWER: switch the GPU on or off. To find it sampling then is a
 *	violation, and so is any access while it is off
 * @MAILBOX_CODE: gpuperf's accesses come from the code between these two kernel
 *	addresses. Beside a real graphics driver, all others count as that driver's
 */
enum mailbox_command {
	MAILBOX_NAME,
	MAILBOX_RENEW,
	MAILBOX_SET,
	MAILBOX_GET,
	MAILBOX_NEXT_EVENT,
	MAILBOX_ADVANCE,
	MAILBOX_INTERRUPT,
	MAILBOX_MAP,
	MAILBOX_UNMAP,
	MAILBOX_JOB,
	MAILBOX_POWER,
	MAILBOX_CODE,
};

#endif /* GPUPERF_QEMU_MAILBOX_H */
