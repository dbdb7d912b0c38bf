// SPDX-License-Identifier: MIT
/*
 * A GPU with a /dev/gpuperfN has the number N. The others follow the highest of those, in order
 * of address, so that a GPU with a node stays the default.
 */

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "backend.h"
#include "common/attribute.h"
#include "machine.h"

static bool match_card_to_node(struct gp_machine *machine, const struct gp_card *card)
{
	char address[GPUPERF_NAME_SIZE];

	for (size_t i = 0; i < machine->count && machine->gpus[i].has_node; i++) {
		if (gp_link_name(address, sizeof(address), GP_NODE_CLASS_PATH "/gpuperf%u/device",
				 machine->gpus[i].index) || strcmp(address, card->address) != 0)
			continue;
		machine->gpus[i].card = card;
		return true;
	}
	return false;
}

int gp_machine_find(struct gp_machine *machine)
{
	unsigned int indices[GPUPERF_MAX_DEVICES], next = 0;
	int nodes = gp_node_list(indices);
	int cards = nodes < 0 ? nodes : gp_cards_find(&machine->cards);

	if (cards < 0)
		return cards;

	machine->count = 0;
	for (int i = 0; i < nodes; i++) {
		machine->gpus[machine->count++] = (struct gp_machine_gpu){ indices[i], true };
		next = indices[i] + 1;
	}
	for (int i = 0; i < cards; i++)
		if (!match_card_to_node(machine, &machine->cards[i]) &&
		    machine->count < GPUPERF_MAX_DEVICES)
			machine->gpus[machine->count++] = (struct gp_machine_gpu){
				next++, false, &machine->cards[i]
			};
	return 0;
}

void gp_machine_release(struct gp_machine *machine)
{
	free(machine->cards);
}
