// SPDX-License-Identifier: GPL-2.0-only
/*
 * The verbs that need a real kernel, start-up included. Under QEMU's instruction
 * counter, one nanosecond of CPU time is one instruction.
 *
 * vm: --icount
 */

#include "command.h"
#include "lib/pci.h"

int main(void)
{
	static const char * const commands[][2] = {
		{ "verb_version", "gpuperf --version" },
		{ "verb_list_devices", "gpuperf list devices" },
		{ "verb_list_sets", "gpuperf list sets" },
		{ "verb_list_metrics", "gpuperf list metrics -s RenderBasic" },
		{ "verb_stat", "gpuperf stat -d 1s" },
		{ "verb_top", "gpuperf top -I 100ms -n 10" },
		{ "verb_doctor", "gpuperf doctor" },
		{ "verb_detach", "gpuperf detach $ADDRESS" },
		{ "verb_attach", "gpuperf attach $ADDRESS" },
		{ "verb_sim_add", "modprobe gpuperf_sim; gpuperf sim add lnl" },
		{ "verb_sim_remove", "gpuperf sim remove 1" },
	};
	struct sim *sim = sim_create("dg2,clock=real");

	REQUIRE(!setenv("ADDRESS", pci_address(sim).text, 1));
	for (size_t i = 0; i < sizeof(commands) / sizeof(*commands); i++)
		bench_report(commands[i][0], command_run(commands[i][1], 1).cpu_ms, NAN, NAN,
			     "million instructions");
	sim_destroy(sim);
	return 0;
}
