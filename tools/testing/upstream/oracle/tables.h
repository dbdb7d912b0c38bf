/* SPDX-License-Identifier: GPL-2.0-only */
/* cmocka tests of gpuperf's tables against upstream's. */
#ifndef ORACLE_TABLES_H
#define ORACLE_TABLES_H

void pci_ids_are_upstreams(void **state);
void replicated_registers_are_written_in_multicast(void **state);
void every_workaround_is_applied_or_excused(void **state);

#endif /* ORACLE_TABLES_H */
